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

/* What the command line asks for. It has either an engine or a command. */
typedef struct {
    const char *fixture;
    const char *scratch;
    char **command;    /* the words after `--` */
    const char *reply; /* for --help and the like: the text to print, in place of a run */

    /* For C. */
    const char *engine;
    const char *compiler;
    const char *flags;
    const char *lli;
} Invocation;

/* Prints the record or, if that is NULL, the error. Returns the exit status. */
static int print_record(const Invocation *invocation, const GString *record, const GError *error)
{
    if (!record)
        return vf_driver_trouble("%s: %s", invocation->fixture, error->message);
    return vf_driver_finish(record, NULL);
}

/* Replaces the first word by the program's absolute path, since the command will run in another
 * folder. Returns false if there is no such program. */
static bool resolve_program(char **words)
{
    g_autofree char *found = g_find_program_in_path(words[0]);
    if (!found)
        return false;

    g_free(words[0]);
    words[0] = g_canonicalize_filename(found, NULL);
    return true;
}

static GStrv split_words(const char *text, GError **error)
{
    char **words = NULL;
    if (!g_shell_parse_argv(text, NULL, &words, error))
        g_prefix_error(error, "'%s': ", text);
    return words;
}

/* GLib takes an empty text for an error. */
static GStrv split_flags(const char *text, GError **error)
{
    if (*text == '\0')
        return g_new0(char *, 1);
    return split_words(text, error);
}

static int run_c_job(const Invocation *invocation, const VfCJob *job)
{
    if (!resolve_program(job->compiler))
        return vf_driver_skip("%s is not installed", job->compiler[0]);
    if (job->engine->uses_jit && !resolve_program(job->lli))
        return vf_driver_skip("%s is not installed", job->lli[0]);
    g_autofree char *runtime_compiler = g_find_program_in_path("cc");
    if (!runtime_compiler)
        return vf_driver_skip("cc is not installed");

    g_autoptr(GError) error = NULL;
    g_autoptr(GString) record = vf_c_engine_run(job, &error);
    return print_record(invocation, record, error);
}

static int run_c(const Invocation *invocation)
{
    const VfCEngine *engine = vf_c_engine_find(invocation->engine);
    if (!engine)
        return vf_driver_trouble("unknown engine '%s'; there are native, jit, gcc and clang",
                                 invocation->engine);

    g_autoptr(GError) error = NULL;
    const char *compiler_text = invocation->compiler ? invocation->compiler : engine->compiler;
    g_auto(GStrv) compiler = split_words(compiler_text, &error);
    if (!compiler)
        return vf_driver_trouble("%s", error->message);
    g_auto(GStrv) lli = split_words(invocation->lli, &error);
    if (!lli)
        return vf_driver_trouble("%s", error->message);
    g_auto(GStrv) flags = split_flags(invocation->flags, &error);
    if (!flags)
        return vf_driver_trouble("%s", error->message);

    VfCJob job = {
        .engine = engine,
        .fixture = invocation->fixture,
        .scratch = invocation->scratch,
        .compiler = compiler,
        .flags = flags,
        .lli = lli,
    };
    return run_c_job(invocation, &job);
}

/* Puts the fixture's absolute path in place of each `@`, or last. Makes relative paths absolute,
 * since the command will run in another folder. */
static GStrv expand_command(char **command, const char *fixture)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    for (char **word = command; *word; word++) {
        if (g_str_equal(*word, "@")) {
            g_strv_builder_add(words, fixture);
        } else if (g_str_has_prefix(*word, "./") || g_str_has_prefix(*word, "../")) {
            g_autofree char *path = g_canonicalize_filename(*word, NULL);
            g_strv_builder_add(words, path);
        } else {
            g_strv_builder_add(words, *word);
        }
    }

    if (!g_strv_contains((const char *const *)command, "@"))
        g_strv_builder_add(words, fixture);
    return g_strv_builder_end(words);
}

/* Replaces the fixture's folder by "$SOURCE/", so that no record tells where the corpus is. */
static void hide_source_folder(GString *record, const char *fixture)
{
    size_t folder_length = basename(fixture) - fixture;
    bool is_root = folder_length <= 1;
    if (is_root)
        return;

    /* The record is JSON, so look for the folder as a string spells it, without the quotes. */
    g_autoptr(GString) quoted = g_string_new("");
    vf_json_quote(quoted, fixture, folder_length);
    g_autofree char *escaped = g_strndup(quoted->str + 1, quoted->len - 2);
    g_string_replace(record, escaped, "$SOURCE/", 0);
}

static int run_command(const Invocation *invocation)
{
    g_autofree char *fixture = g_canonicalize_filename(invocation->fixture, NULL);
    g_auto(GStrv) words = expand_command(invocation->command, fixture);

    bool runs_fixture_itself = g_str_equal(words[0], fixture);
    if (!runs_fixture_itself && !resolve_program(words)) {
        /* A path is the user's own build, whose absence must not pass as a skip. */
        if (strchr(words[0], '/'))
            return vf_driver_trouble("%s: no such program", invocation->command[0]);
        return vf_driver_skip("%s is not installed", words[0]);
    }

    g_autoptr(GError) error = NULL;
    VfRunSpec spec = {
        .scratch = invocation->scratch,
        .fixture = invocation->fixture,
        .argv = (const char *const *)words,
    };
    g_autoptr(VfRun) run = vf_run_in_work_dir(&spec, &error);
    if (!run)
        return print_record(invocation, NULL, error);

    g_autoptr(GString) record = vf_record_make(run, invocation->scratch, NULL, &error);
    if (record)
        hide_source_folder(record, fixture);
    return print_record(invocation, record, error);
}

static int run_in_scratch(Invocation invocation)
{
    if (access(invocation.fixture, R_OK) != 0)
        return vf_driver_trouble("%s: %s", invocation.fixture, g_strerror(errno));

    g_autoptr(GError) error = NULL;
    VF_AUTO_TEMP_FOLDER char *scratch = vf_temp_folder_new("verdictfs-exec", &error);
    if (!scratch)
        return vf_driver_trouble("%s", error->message);
    invocation.scratch = scratch;

    if (invocation.engine)
        return run_c(&invocation);
    return run_command(&invocation);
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
static GStrv parse_options(char **argv, Invocation *invocation, GError **error)
{
    const VfOption options[] = {
        {.name = "engine", .type = VF_OPTION_TEXT, .text = &invocation->engine},
        {.name = "cc", .type = VF_OPTION_TEXT, .text = &invocation->compiler},
        {.name = "cflags", .type = VF_OPTION_TEXT, .text = &invocation->flags},
        {.name = "lli", .type = VF_OPTION_TEXT, .text = &invocation->lli},
        {.name = "template",
         .type = VF_OPTION_CONSTANT,
         .text = &invocation->reply,
         .constant = EXEC_INI,
         .ends_options = true},
        {.name = "help",
         .type = VF_OPTION_CONSTANT,
         .text = &invocation->reply,
         .constant = HELP,
         .ends_options = true},
        {.name = "version",
         .type = VF_OPTION_CONSTANT,
         .text = &invocation->reply,
         .constant = VERSION,
         .ends_options = true},
        {0},
    };
    return vf_options_parse(&(VfSyntax){.options = options}, argv, error);
}

int main(int argc G_GNUC_UNUSED, char **argv)
{
    Invocation invocation = {.flags = "", .lli = "lli", .command = cut_off_command(argv)};
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) files = parse_options(argv, &invocation, &error);
    if (!files)
        return vf_driver_trouble("%s; see --help", error->message);
    if (invocation.reply)
        return print(invocation.reply);

    bool has_engine = invocation.engine != NULL;
    bool has_command = invocation.command[0] != NULL;
    if (g_strv_length(files) != 1 || has_engine == has_command)
        return vf_driver_trouble("give one file, and either --engine or a command; see --help");
    if (!has_engine && (invocation.compiler || *invocation.flags))
        return vf_driver_trouble("--cc and --cflags need --engine");

    invocation.fixture = files[0];
    return run_in_scratch(invocation);
}
