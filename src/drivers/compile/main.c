/* The command line of verdictfs-compile. */
#include "compile.h"

#include <string.h>

static const char HELP[] =
    "usage: verdictfs-compile [OPTION...] FILE... | FOLDER\n"
    "       verdictfs-compile [OPTION...] --language NAME --generate COMMAND...\n"
    "\n"
    "Asks a language's toolchain whether it accepts the code, and runs none of it.\n"
    "Prints \"accepted\", or the rejection as JSON. Exits 77 if the tool is missing.\n"
    "\n"
    "  --language NAME   the default goes by the file's extension\n"
    "  --generate        the rest of the line is a command that prints the code\n"
    "  --output PATH     it writes this file or folder instead; PATH/ is made first\n"
    "  --flag WORD       a word for the tool, as -I{folder}/inc; may be repeated\n"
    "  --env NAME=VALUE  set a variable for the tool; may be repeated\n"
    "  --ignore PATTERN  files that need no check; may be repeated\n"
    "  --record N        2 checks a single file under its own name; the default is 1\n"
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
    int record;
    GStrv tables;
    GStrv flags;
    GStrv env;
    GStrv ignored;
    bool generates;
    bool lists;
    GStrv words; /* the files, or the generator */
} Request;

static void request_clear(Request *request)
{
    g_strfreev(request->tables);
    g_strfreev(request->flags);
    g_strfreev(request->env);
    g_strfreev(request->ignored);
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
        {.name = "flag", .type = VF_OPTION_LIST, .list = &request->flags},
        {.name = "env", .type = VF_OPTION_LIST, .list = &request->env},
        {.name = "ignore", .type = VF_OPTION_LIST, .list = &request->ignored},
        {.name = "record", .type = VF_OPTION_COUNT, .count = &request->record, .max_count = 2},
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

    for (char **word = request->env; word && *word; word++)
        if (**word == '=' || !strchr(*word, '='))
            return vf_fail(error, "--env: '%s' is not NAME=VALUE", *word);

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
        if (tool_find(arena, &language->checks, &tool)) {
            vf_text_append_visible(text, tool.program, strlen(tool.program), /*multiline=*/false);
        } else {
            g_autofree char *names = tool_names(&language->checks);
            g_string_append(text, "missing: ");
            vf_text_append_visible(text, names, strlen(names), /*multiline=*/false);
        }
        g_string_append_c(text, '\n');
    }
    return print(text->str);
}

static bool names_folder(const Request *request)
{
    return !request->generates && !request->words[1] &&
           g_file_test(request->words[0], G_FILE_TEST_IS_DIR);
}

/* Runs the generator, or reads the files. */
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
    if (names_folder(request))
        code_add_folder(code, words[0], &error);
    else
        code_add_files(code, words, &error);
    if (error)
        return vf_driver_trouble("%s", error->message);
    return 0;
}

/* The code passes only if a tool has read every file that needs a check. */
static int accept_code(const Code *code)
{
    for (guint i = 0; i < code->files.len; i++) {
        const CodeFile *file = code->files.at[i];
        if (!file->is_checked && file->role != ROLE_SUPPORT)
            return vf_driver_trouble("%s: no tool has checked this file; "
                                     "if it needs no check, name it with --ignore",
                                     file->name);
    }
    return print(ACCEPTED);
}

static int check_code(const Request *request, Code *code, const VfList *languages)
{
    g_autofree char *skip_reason = NULL;
    for (guint i = 0; i < languages->len; i++) {
        /* One tool's flags would mean nothing to another. */
        Additions additions = {0};
        if (i == 0) {
            additions.flags = (const char *const *)request->flags;
            additions.env = (const char *const *)request->env;
        }

        g_autoptr(GError) error = NULL;
        g_auto(CheckResult) result = {0};
        if (!check_language(code, languages->at[i], &additions, &result, &error))
            return vf_driver_trouble("%s", error->message);

        if (result.outcome == CHECK_REJECTED) {
            g_autoptr(GString) value = rejection_value(languages->at[i], code, &result);
            g_autoptr(GString) notes = rejection_notes(&result);
            return vf_driver_finish(value, notes);
        }
        if (result.outcome == CHECK_SKIPPED && !skip_reason)
            skip_reason = g_strdup(result.message->str);
    }

    if (skip_reason)
        return vf_driver_skip("%s", skip_reason);
    return accept_code(code);
}

static bool has_tool(VfArena *arena, const Language *language)
{
    Tool tool;
    return tool_find(arena, &language->checks, &tool) ||
           tool_find(arena, &language->package_checks, &tool);
}

static int run_check(VfArena *arena, const VfList *table, const Request *request)
{
    g_autoptr(GError) error = NULL;
    const Language *language = NULL;
    if (request->language)
        language = language_named(table, request->language, &error);
    else if (!names_folder(request))
        language = language_of_file(table, request->words[0], &error);
    if (error)
        return vf_driver_trouble("%s", error->message);

    /* Without the tool, there is no use in running the generator. */
    if (language && !has_tool(arena, language)) {
        g_autofree char *names = tool_names(&language->checks);
        return vf_driver_skip("%s is not checked: no %s on PATH", language->name, names);
    }

    g_auto(Code) code = {.arena = arena};
    int status = load_code(request, &code);
    if (status != 0)
        return status;

    code.is_package = request->record >= 2 || !code.entry || code.files.len > 1;
    const RoleRules rules = {
        .table = table,
        .language = language,
        .ignored = (const char *const *)request->ignored,
        .allows_data = request->record == 1 && code.entry,
    };
    VfList languages = {0};
    if (!roles_assign(&code, &rules, &languages, &error))
        return vf_driver_trouble("%s", error->message);

    if (!language && languages.len > 1 && (request->flags || request->env))
        return vf_driver_trouble("%s: holds several languages; say with --language which of them "
                                 "--flag and --env are for",
                                 request->words[0]);
    return check_code(request, &code, &languages);
}

int main(G_GNUC_UNUSED int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    g_auto(Request) request = {.record = 1};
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
