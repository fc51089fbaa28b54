/* The command line of verdictfs-compile. */
#include "compile.h"

#include <stdio.h>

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

typedef struct {
    const char *language, *output, *fixture;
    const char *reply; /* a fixed text that is all there is to print */
    GStrv tables;
    bool generates, lists;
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

/* NULL, or what is wrong with the request. */
static const char *misuse(const Request *request)
{
    if (request->reply || request->lists)
        return *request->words ? "this option checks nothing, so it takes no file" : NULL;
    if (!*request->words)
        return request->generates ? "--generate needs a command" : "no file to check";
    if (request->generates && !request->language)
        return "--generate needs a --language before it";
    if (request->output && !request->generates)
        return "--output needs --generate";
    for (char **word = request->words + 1; !request->generates && *word; word++)
        if (g_str_has_prefix(*word, "--"))
            return "options go before the file";
    return NULL;
}

static int print(const char *text)
{
    g_autoptr(GString) value = g_string_new(text);
    return vf_driver_finish(value, NULL);
}

static int list(VfArena *arena, const VfList *table)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < table->len; i++) {
        const Language *language = table->at[i];
        g_autofree char *names = tool_names(language);
        Tool tool;
        bool found = tool_find(arena, language, &tool);
        g_autofree char *shown = vf_text_visible(found ? tool.program : names);
        g_string_append_printf(text, "%-11s %s%s\n", language->name,
                               found ? "" : "missing: ", shown);
    }
    return print(text->str);
}

static int judge(VfArena *arena, const Language *language, const Tool *tool, const Code *code)
{
    g_autoptr(GError) error = NULL;
    Answer answer;
    if (!tool_ask(arena, tool, language, code, &answer, &error))
        return vf_driver_trouble("%s", error->message);
    G_GNUC_UNUSED g_autoptr(GString) message = answer.message;
    if (answer.accepted)
        return print(ACCEPTED);
    g_autoptr(GString) value = rejection_value(language, tool, code, &answer);
    g_autoptr(GString) notes = rejection_notes(code, &answer);
    return vf_driver_finish(value, notes);
}

static int check(VfArena *arena, const VfList *table, const Request *request)
{
    g_autoptr(GError) error = NULL;
    const char *const *words = (const char *const *)request->words;
    const Language *language = request->language ? language_named(table, request->language, &error)
                                                 : language_of_file(table, words[0], &error);
    if (!language)
        return vf_driver_trouble("%s", error->message);
    Tool tool;
    if (!tool_find(arena, language, &tool)) {
        g_autofree char *names = tool_names(language);
        return vf_driver_skip("%s is not checked: no %s on PATH", language->name, names);
    }
    /* A generator's input is most often its last word. */
    const char *input = words[request->generates ? g_strv_length((char **)words) - 1 : 0];
    Code code = {.fixture = request->fixture ? request->fixture : input};
    int status = 0;
    if (request->generates) {
        status = code_generate(&code, words, request->output);
    } else {
        code.path = words[0];
        code.companions = words + 1;
        code.text = vf_read_file(code.path, MAX_CODE_SIZE, &error);
        status = code.text ? 0 : vf_driver_trouble("%s", error->message);
    }
    if (status == 0)
        status = judge(arena, language, &tool, &code);
    vf_string_free(code.text);
    return status;
}

int main(int argc G_GNUC_UNUSED, char **argv)
{
    g_autoptr(VfArena) arena = vf_arena_new();
    g_autoptr(GError) error = NULL;
    g_auto(Request) request = {0};
    if (!parse_options(argv, &request, &error))
        return vf_driver_trouble("%s; see 'verdictfs-compile --help'", error->message);
    if (misuse(&request))
        return vf_driver_trouble("%s; see 'verdictfs-compile --help'", misuse(&request));
    if (request.reply)
        return print(request.reply);

    VfList table = {0};
    bool loaded = languages_parse(arena, &table, "the built-in table", LANGUAGES_INI, &error);
    for (char **path = request.tables; loaded && path && *path; path++)
        loaded = languages_load(arena, &table, *path, &error);
    if (!loaded)
        return vf_driver_trouble("%s", error->message);
    return request.lists ? list(arena, &table) : check(arena, &table, &request);
}
