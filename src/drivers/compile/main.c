/* The command line of verdictfs-compile. */
#include "compile.h"

#include <getopt.h>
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

// clang-format off
static const struct option OPTIONS[] = {
    {"language", required_argument, NULL, 'l'},
    {"generate", no_argument, NULL, 'g'},
    {"output", required_argument, NULL, 'o'},
    {"fixture", required_argument, NULL, 'f'},
    {"table", required_argument, NULL, 't'},
    {"list", no_argument, NULL, 'L'},
    {"show-table", no_argument, NULL, 'S'},
    {"accepted", no_argument, NULL, 'A'},
    {"template", no_argument, NULL, 'T'},
    {"help", no_argument, NULL, 'H'},
    {"version", no_argument, NULL, 'V'},
    {0},
};
// clang-format on

typedef struct {
    const char *language, *output, *fixture;
    const char *reply; /* a fixed text that is all there is to print */
    VfList tables;
    bool generates, lists;
    const char *const *words; /* the files, or the generator */
} Request;

static bool parse_options(VfArena *arena, int argc, char **argv, Request *request)
{
    /* All after --generate is the generator's own. */
    for (int option;
         !request->generates && (option = getopt_long(argc, argv, "+", OPTIONS, NULL)) != -1;) {
        // clang-format off
        switch (option) {
        case 'l': request->language = optarg; break;
        case 'g': request->generates = true; break;
        case 'o': request->output = optarg; break;
        case 'f': request->fixture = optarg; break;
        case 't': vf_list_push(arena, &request->tables, optarg); break;
        case 'L': request->lists = true; break;
        case 'S': request->reply = LANGUAGES_INI; break;
        case 'A': request->reply = ACCEPTED; break;
        case 'T': request->reply = TEMPLATE_INI; break;
        case 'H': request->reply = HELP; break;
        case 'V': request->reply = "verdictfs-compile " VF_VERSION "\n"; break;
        default: return false;
        }
        // clang-format on
    }
    request->words = (const char *const *)argv + optind;
    return true;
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
    for (const char *const *word = request->words + 1; !request->generates && *word; word++)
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
    const char *const *words = request->words;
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

int main(int argc, char **argv)
{
    g_autoptr(VfArena) arena = vf_arena_new();
    Request request = {0};
    if (!parse_options(arena, argc, argv, &request))
        return vf_driver_trouble("see 'verdictfs-compile --help'");
    if (misuse(&request))
        return vf_driver_trouble("%s; see 'verdictfs-compile --help'", misuse(&request));
    if (request.reply)
        return print(request.reply);

    g_autoptr(GError) error = NULL;
    VfList table = {0};
    bool loaded = languages_parse(arena, &table, "the built-in table", LANGUAGES_INI, &error);
    for (guint i = 0; loaded && i < request.tables.len; i++)
        loaded = languages_load(arena, &table, request.tables.at[i], &error);
    if (!loaded)
        return vf_driver_trouble("%s", error->message);
    return request.lists ? list(arena, &table) : check(arena, &table, &request);
}
