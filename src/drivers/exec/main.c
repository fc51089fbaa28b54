/* verdictfs-exec: runs one program on one engine, and prints the record. See docs/exec.md. */
#include "c_engine.h"
#include "record.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

extern const char EXEC_INI[];

static const char HELP[] =
    "Usage: verdictfs-exec FILE -- COMMAND...\n"
    "       verdictfs-exec --engine NAME [OPTION...] FILE.c\n"
    "Runs a program in a fresh scratch folder, and prints what it did as JSON.\n"
    "FILE.stdin is its input, and FILE.world/ holds the files that it starts with.\n"
    "In COMMAND, the word @ stands for FILE; without one, FILE comes last.\n"
    "\n"
    "  --engine NAME    native (or ir-oracle): clang's IR, compiled\n"
    "                   jit (ir-subject): the same IR in lli\n"
    "                   gcc (cc-oracle): gcc -O0\n"
    "                   clang (cc-subject): clang -O2\n"
    "  --cc COMMAND     another compiler for that engine, with its options\n"
    "  --cflags WORDS   more options for it, such as -I\n"
    "  --lli COMMAND    another lli\n"
    "  --template       print a verdictfs.ini\n"
    "  --help, --version\n"
    "\n"
    "Example: verdictfs-exec --engine jit hello.c\n";

static const char VERSION[] = "verdictfs-exec " VF_VERSION "\n";

typedef struct {
    const char *engine, *compiler, *flags, *lli;
    const char *fixture, *scratch;
    char **command;
    const char *reply; /* a fixed text that is all there is to print */
} Request;

static int finish(const Request *request, GString *made, const GError *error)
{
    g_autoptr(GString) record = made;
    if (!record)
        return vf_driver_trouble("%s: %s", request->fixture, error->message);
    return vf_driver_finish(record, NULL);
}

/* Makes the first word absolute, since the command will run in another folder. */
static bool locate(char **words)
{
    g_autofree char *found = g_find_program_in_path(words[0]);
    if (!found)
        return false;
    g_free(words[0]);
    words[0] = g_canonicalize_filename(found, NULL);
    return true;
}

static char **split(const char *text, GError **error)
{
    char **words = NULL;
    if (!g_shell_parse_argv(text, NULL, &words, error))
        g_prefix_error(error, "'%s': ", text);
    return words;
}

static int run_c(const Request *request)
{
    const VfCEngine *engine = vf_c_engine_find(request->engine);
    if (!engine)
        return vf_driver_trouble("unknown engine '%s'; there are native, jit, gcc and clang",
                                 request->engine);
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) compiler =
        split(request->compiler ? request->compiler : engine->compiler, &error);
    g_auto(GStrv) lli = error ? NULL : split(request->lli, &error);
    g_auto(GStrv) flags =
        error || !*request->flags ? g_new0(char *, 1) : split(request->flags, &error);
    if (error)
        return vf_driver_trouble("%s", error->message);
    if (!locate(compiler))
        return vf_driver_skip("%s is not installed", compiler[0]);
    if (engine->uses_jit && !locate(lli))
        return vf_driver_skip("%s is not installed", lli[0]);
    g_autofree char *runtime_compiler = g_find_program_in_path("cc");
    if (!runtime_compiler)
        return vf_driver_skip("cc is not installed");
    VfCJob job = {engine, request->fixture, request->scratch, compiler, flags, lli};
    GString *record = vf_c_engine_run(&job, &error);
    return finish(request, record, error);
}

static char **expand_command(char **command, const char *program)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    for (char **word = command; *word; word++) {
        bool is_path = g_str_has_prefix(*word, "./") || g_str_has_prefix(*word, "../");
        g_autofree char *path = is_path ? g_canonicalize_filename(*word, NULL) : NULL;
        g_strv_builder_add(words, g_str_equal(*word, "@") ? program : path ? path : *word);
    }
    if (!g_strv_contains((const char *const *)command, "@"))
        g_strv_builder_add(words, program);
    return g_strv_builder_end(words);
}

/* So that no record tells where the corpus is. */
static void hide_folder(GString *record, const char *program)
{
    g_autoptr(GString) token = g_string_new("");
    size_t length = basename(program) - program;
    vf_json_quote(token, program, length);
    g_string_truncate(token, token->len - 1);
    if (length > 1)
        g_string_replace(record, token->str + 1, "$SOURCE/", 0);
}

static int run_command(const Request *request)
{
    g_autofree char *program = g_canonicalize_filename(request->fixture, NULL);
    g_auto(GStrv) words = expand_command(request->command, program);
    g_autofree char *name = g_strdup(words[0]);
    if (!g_str_equal(name, program) && !locate(words)) {
        /* A path is the user's own build, whose absence must not pass as a skip. */
        if (strchr(name, '/'))
            return vf_driver_trouble("%s: no such program", request->command[0]);
        return vf_driver_skip("%s is not installed", name);
    }
    g_autoptr(GError) error = NULL;
    VfLaunch launch = {request->scratch, request->fixture, words[0], (const char *const *)words};
    g_autoptr(VfRun) run = vf_world_run(&launch, &error);
    GString *record = run ? vf_record_make(run, request->scratch, NULL, &error) : NULL;
    if (record)
        hide_folder(record, program);
    return finish(request, record, error);
}

static int run_in_scratch(Request request)
{
    if (access(request.fixture, R_OK) != 0)
        return vf_driver_trouble("%s: %s", request.fixture, g_strerror(errno));
    g_autoptr(GError) error = NULL;
    VF_AUTO_TEMP_FOLDER char *scratch = vf_temp_folder_new("verdictfs-exec", &error);
    if (!scratch)
        return vf_driver_trouble("%s", error->message);
    request.scratch = scratch;
    return request.engine ? run_c(&request) : run_command(&request);
}

static int print(const char *text)
{
    return fputs(text, stdout) < 0 ? VF_EXIT_TROUBLE : 0;
}

/* Ends argv at its first `--`, and returns the words after that. */
static char **cut_off_command(char **argv)
{
    char **word = argv + 1;
    while (*word && !g_str_equal(*word, "--"))
        word++;
    if (!*word)
        return word;

    *word = NULL;
    return word + 1;
}

/* Returns the operands. */
static GStrv parse_options(char **argv, Request *request, GError **error)
{
    const VfOption options[] = {
        {.name = "engine", .type = VF_OPTION_TEXT, .text = &request->engine},
        {.name = "cc", .type = VF_OPTION_TEXT, .text = &request->compiler},
        {.name = "cflags", .type = VF_OPTION_TEXT, .text = &request->flags},
        {.name = "lli", .type = VF_OPTION_TEXT, .text = &request->lli},
        {.name = "template",
         .type = VF_OPTION_CONSTANT,
         .text = &request->reply,
         .constant = EXEC_INI,
         .ends_options = true},
        {.name = "help",
         .type = VF_OPTION_CONSTANT,
         .text = &request->reply,
         .constant = HELP,
         .ends_options = true},
        {.name = "version",
         .type = VF_OPTION_CONSTANT,
         .text = &request->reply,
         .constant = VERSION,
         .ends_options = true},
        {0},
    };
    return vf_options_parse(&(VfSyntax){.options = options}, argv, error);
}

int main(int argc G_GNUC_UNUSED, char **argv)
{
    Request request = {.flags = "", .lli = "lli", .command = cut_off_command(argv)};
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) files = parse_options(argv, &request, &error);
    if (!files)
        return vf_driver_trouble("%s; see --help", error->message);
    if (request.reply)
        return print(request.reply);

    bool has_engine = request.engine != NULL;
    bool has_command = request.command[0] != NULL;
    if (g_strv_length(files) != 1 || has_engine == has_command)
        return vf_driver_trouble("give one file, and either --engine or a command; see --help");
    if (!has_engine && (request.compiler || *request.flags))
        return vf_driver_trouble("--cc and --cflags need --engine");

    request.fixture = files[0];
    return run_in_scratch(request);
}
