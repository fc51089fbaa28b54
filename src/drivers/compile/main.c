/* The command line of verdictfs-compile. */
#include "compile.h"

#include <string.h>

static const char HELP[] =
    "usage: verdictfs-compile [OPTION...] FILE [COMPANION...]\n"
    "       verdictfs-compile [OPTION...] --language NAME --generate COMMAND...\n"
    "\n"
    "Asks a language's toolchain whether it accepts the code, and runs none of it.\n"
    "Prints \"accepted\", or the rejection as JSON. Exits 77 if the tool is missing.\n"
    "\n"
    "  --language NAME   the default goes by the file's extension\n"
    "  --generate        the rest of the line is a command that prints the code\n"
    "  --output FILE     the generator writes this file instead\n"
    "  --fixture NAME    what a rejection calls the input\n"
    "  --table FILE      add languages, or change them; may be repeated\n"
    "  --list            show each language and the tool found for it\n"
    "  --show-table      print the built-in table\n"
    "  --accepted        print \"accepted\": the expected side\n"
    "  --template        print a verdictfs.ini to start from\n"
    "  --help, --version\n"
    "\n"
    "Example:\n"
    "  verdictfs-compile --language go --generate ./generator --target go door.in\n";

static const char ACCEPTED[] = "\"accepted\"\n";
static const char VERSION[] = "verdictfs-compile " VF_VERSION "\n";

/* The command line, parsed. */
typedef struct {
    const char *language;
    const char *output;
    const char *fixture;
    const char *reply; /* a fixed text that is all there is to print */
    GStrv tables;
    bool generates;
    bool lists;
    GStrv words; /* the files, or the generator */
} Request;

static void request_clear(Request *request)
{
    g_strfreev(request->tables);
    g_strfreev(request->words);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Request, request_clear)

static bool parse_options(char **argv, Request *request, GError **error)
{
    const char **reply = &request->reply;
    const VfOption options[] = {
        {.name = "language", .type = VF_OPTION_TEXT, .text = &request->language},
        {.name = "generate",
         .type = VF_OPTION_FLAG,
         .flag = &request->generates,
         .ends_options = true},
        {.name = "output", .type = VF_OPTION_TEXT, .text = &request->output},
        {.name = "fixture", .type = VF_OPTION_TEXT, .text = &request->fixture},
        {.name = "table", .type = VF_OPTION_LIST, .list = &request->tables},
        {.name = "list", .type = VF_OPTION_FLAG, .flag = &request->lists},
        {.name = "show-table",
         .type = VF_OPTION_CONSTANT,
         .text = reply,
         .constant = LANGUAGES_INI},
        {.name = "accepted", .type = VF_OPTION_CONSTANT, .text = reply, .constant = ACCEPTED},
        {.name = "template", .type = VF_OPTION_CONSTANT, .text = reply, .constant = TEMPLATE_INI},
        {.name = "help", .type = VF_OPTION_CONSTANT, .text = reply, .constant = HELP},
        {.name = "version", .type = VF_OPTION_CONSTANT, .text = reply, .constant = VERSION},
        {0},
    };

    VfSyntax syntax = {.options = options, .options_come_first = true};
    request->words = vf_options_parse(&syntax, argv, error);
    return request->words != NULL;
}

/* Fails if the options and words don't go together. */
static bool validate_request(const Request *request, GError **error)
{
    bool has_words = request->words[0] != NULL;
    if (request->reply || request->lists) {
        if (has_words)
            return vf_fail(error, "this option checks nothing, so it takes no file");
        return true;
    }

    if (request->generates) {
        if (!has_words)
            return vf_fail(error, "--generate needs a command");
        if (!request->language)
            return vf_fail(error, "--generate needs a --language before it");
        return true;
    }

    if (!has_words)
        return vf_fail(error, "no file to check");
    if (request->output)
        return vf_fail(error, "--output needs --generate");
    for (char **word = request->words + 1; *word; word++)
        if (g_str_has_prefix(*word, "--"))
            return vf_fail(error, "options go before the file");
    return true;
}

static bool load_tables(VfArena *arena, VfList *table, const Request *request, GError **error)
{
    if (!languages_parse(arena, table, "the built-in table", LANGUAGES_INI, error))
        return false;

    for (char **path = request->tables; path && *path; path++)
        if (!languages_load(arena, table, *path, error))
            return false;
    return true;
}

/* The functions from here on return an exit status, and have said why if it is not 0. */

static int print(const char *text)
{
    g_autoptr(GString) value = g_string_new(text);
    return vf_driver_finish(value, NULL);
}

static int list_languages(VfArena *arena, const VfList *table)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < table->len; i++) {
        const Language *language = table->at[i];
        g_string_append_printf(text, "%-11s ", language->name);

        Tool tool;
        if (tool_find(arena, language, &tool)) {
            vf_text_append_visible(text, tool.program, strlen(tool.program), /*multiline=*/false);
        } else {
            g_autofree char *names = tool_names(language);
            g_string_append(text, "missing: ");
            vf_text_append_visible(text, names, strlen(names), /*multiline=*/false);
        }
        g_string_append_c(text, '\n');
    }
    return print(text->str);
}

/* Runs the generator, or reads the file. The caller frees the code's text, also after a failure. */
static int load_code(const Request *request, Code *code)
{
    const char *const *words = (const char *const *)request->words;
    if (request->generates) {
        /* A generator's input is most often its last word. */
        const char *last_word = words[g_strv_length(request->words) - 1];
        code->fixture = request->fixture ? request->fixture : last_word;
        return code_generate(code, words, request->output);
    }

    g_autoptr(GError) error = NULL;
    code->fixture = request->fixture ? request->fixture : words[0];
    code->path = words[0];
    code->companions = words + 1;
    code->text = vf_read_file(code->path, MAX_CODE_SIZE, &error);
    if (!code->text)
        return vf_driver_trouble("%s", error->message);
    return 0;
}

static int check_code(VfArena *arena, const Language *language, const Tool *tool, const Code *code)
{
    g_autoptr(GError) error = NULL;
    CheckResult result;
    if (!tool_check(arena, tool, language, code, &result, &error))
        return vf_driver_trouble("%s", error->message);

    if (result.is_accepted) {
        vf_string_free(result.message);
        return print(ACCEPTED);
    }

    g_autoptr(GString) value = rejection_value(language, tool, code, &result);
    g_autoptr(GString) notes = rejection_notes(code, &result);
    vf_string_free(result.message);
    return vf_driver_finish(value, notes);
}

static int run_check(VfArena *arena, const VfList *table, const Request *request)
{
    g_autoptr(GError) error = NULL;
    const Language *language;
    if (request->language)
        language = language_named(table, request->language, &error);
    else
        language = language_of_file(table, request->words[0], &error);
    if (!language)
        return vf_driver_trouble("%s", error->message);

    Tool tool;
    if (!tool_find(arena, language, &tool)) {
        g_autofree char *names = tool_names(language);
        return vf_driver_skip("%s is not checked: no %s on PATH", language->name, names);
    }

    Code code = {0};
    int status = load_code(request, &code);
    if (status == 0)
        status = check_code(arena, language, &tool, &code);
    vf_string_free(code.text);
    return status;
}

int main(G_GNUC_UNUSED int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    g_auto(Request) request = {0};
    if (!parse_options(argv, &request, &error) || !validate_request(&request, &error))
        return vf_driver_trouble("%s; see 'verdictfs-compile --help'", error->message);
    if (request.reply)
        return print(request.reply);

    g_autoptr(VfArena) arena = vf_arena_new();
    VfList table = {0};
    if (!load_tables(arena, &table, &request, &error))
        return vf_driver_trouble("%s", error->message);

    if (request.lists)
        return list_languages(arena, &table);
    return run_check(arena, &table, &request);
}
