/* verdictfs-exec: runs one program on one engine, and prints the record. See docs/exec.md. */
#include "c_engine.h"
#include "command.h"
#include "command_engine.h"
#include "fields.h"
#include "record.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

extern const char EXEC_INI[];

static const char HELP[] =
    "Usage: verdictfs-exec [OPTION...] FILE... -- COMMAND...\n"
    "       verdictfs-exec [OPTION...] --engine NAME FILE.c...\n"
    "Runs a program in a fresh scratch folder, and prints what it did as JSON.\n"
    "FILE.stdin is its input, and FILE.world/ holds the files that it starts with.\n"
    "In COMMAND, the word @ stands for FILE; without one, FILE comes last.\n"
    "\n"
    "  --record N       1 (the default), or 2, which adds modes and reads FILE.args\n"
    "  --fields LIST    print only these, such as transcript,end,world.files\n"
    "  --timeout SECS   stop the program then, and record that it ran out of time\n"
    "  --arg WORD       an argument for the program; may be repeated\n"
    "  --build COMMAND  run this on FILE first, and the engine on what it makes\n"
    "  --product NAME   the file to run, if the build makes several\n"
    "  --engine NAME    native (or ir-oracle): clang's IR, compiled\n"
    "                   jit (ir-subject): the same IR in lli\n"
    "                   gcc (cc-oracle): gcc -O0; clang (cc-subject): clang -O2\n"
    "  --cc COMMAND     another compiler for that engine, with its options\n"
    "  --cflags WORDS   more options for it, such as -I\n"
    "  --lli COMMAND    another lli\n"
    "  --template       print a verdictfs.ini\n"
    "  --help, --version\n"
    "\n"
    "Example: verdictfs-exec --engine jit hello.c\n";

enum {
    NEWEST_RECORD_VERSION = 2
};

static const char CUT_OUTPUT_NOTES[] = "{\"partial\": [\"endless output\"]}\n";

static const char VERSION[] = "verdictfs-exec " VF_VERSION "\n";

/* What the command line asks for. It has either an engine or a command. */
typedef struct {
    char **command;    /* the words after `--` */
    const char *reply; /* for --help and the like: the text to print, in place of a run */

    int record_version;
    const char *fields;
    const char *timeout;
    GStrv arguments;
    const char *build;
    const char *product;

    /* For C. */
    const char *engine;
    const char *compiler;
    const char *flags;
    const char *lli;
} Invocation;

static void clear_invocation(Invocation *invocation)
{
    g_strfreev(invocation->arguments);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Invocation, clear_invocation)

static int report_error(const VfExecJob *job, const GError *error)
{
    return vf_driver_trouble("%s: %s", job->fixture, error->message);
}

/* Returns the exit status. */
static int print_record(const Invocation *invocation, const VfExecJob *job, GString *record)
{
    if (!invocation->engine || job->record_version >= 2)
        vf_hide_source_folder(record, job->fixture);

    g_autoptr(GError) error = NULL;
    g_autoptr(VfArena) arena = vf_arena_new();
    const VfJson *parsed = vf_json_parse(arena, record->str, record->len, &error);
    if (!parsed)
        return report_error(job, error);

    g_autoptr(GString) notes = NULL;
    if (vf_json_is_true(vf_json_get(vf_json_get(parsed, "transcript"), "cut")))
        notes = g_string_new(CUT_OUTPUT_NOTES);
    if (!invocation->fields)
        return vf_driver_finish(record, notes);

    g_autoptr(GString) selected = vf_select_fields(parsed, invocation->fields, &error);
    if (!selected)
        return report_error(job, error);
    return vf_driver_finish(selected, notes);
}

static GStrv split_command(const char *text, GError **error)
{
    char **words = NULL;
    if (!g_shell_parse_argv(text, NULL, &words, error))
        g_prefix_error(error, "'%s': ", text);
    return words;
}

/* A compiler in the project is the one under test, whose absence must not pass as a skip. */
static int report_missing_tool(const char *word)
{
    if (vf_is_relative_path(word))
        return vf_report_missing_program(word);
    return vf_driver_skip("%s is not installed", word);
}

static int run_c_job(const Invocation *invocation, const VfCJob *job)
{
    if (!vf_resolve_program(job->compiler))
        return report_missing_tool(job->compiler[0]);
    if (job->engine->uses_jit && !vf_resolve_program(job->lli))
        return report_missing_tool(job->lli[0]);
    g_autofree char *runtime_compiler = g_find_program_in_path("cc");
    if (!runtime_compiler)
        return vf_driver_skip("cc is not installed");

    g_autoptr(GError) error = NULL;
    g_autoptr(GString) record = vf_c_engine_run(job, &error);
    if (!record)
        return report_error(job->program, error);
    return print_record(invocation, job->program, record);
}

static int run_c(const Invocation *invocation, const VfExecJob *program)
{
    const VfCEngine *engine = vf_c_engine_find(invocation->engine);
    if (!engine)
        return vf_driver_trouble("unknown engine '%s'; there are native, jit, gcc and clang",
                                 invocation->engine);

    g_autoptr(GError) error = NULL;
    const char *compiler_text = invocation->compiler ? invocation->compiler : engine->compiler;
    g_auto(GStrv) compiler = split_command(compiler_text, &error);
    if (!compiler)
        return vf_driver_trouble("%s", error->message);
    g_auto(GStrv) lli = split_command(invocation->lli, &error);
    if (!lli)
        return vf_driver_trouble("%s", error->message);
    g_auto(GStrv) flags = vf_split_words(invocation->flags, &error);
    if (!flags)
        return vf_driver_trouble("--cflags: %s", error->message);

    VfCJob job = {
        .engine = engine,
        .program = program,
        .has_own_compiler = invocation->compiler != NULL,
        .compiler = compiler,
        .flags = flags,
        .lli = lli,
    };
    return run_c_job(invocation, &job);
}

static int run_command(const Invocation *invocation, const VfExecJob *job)
{
    char **command = invocation->command;
    g_auto(GStrv) words = vf_expand_command(command, job->files);
    if (!g_str_equal(command[0], "@") && !vf_resolve_program(words))
        return vf_report_missing_program(command[0]);

    g_autoptr(GError) error = NULL;
    g_autoptr(GString) record = vf_command_engine_run(job, command, words, &error);
    if (!record)
        return report_error(job, error);
    return print_record(invocation, job, record);
}

/* Returns 0, or the status to exit with. */
static int build(const Invocation *invocation, VfExecJob *job)
{
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) command = split_command(invocation->build, &error);
    if (!command)
        return report_error(job, error);

    g_auto(GStrv) words = vf_expand_command(command, job->files);
    if (!vf_resolve_program(words))
        return vf_report_missing_program(command[0]);
    if (!vf_run_build_step(job, words, invocation->product, &error))
        return report_error(job, error);
    return 0;
}

static int run_in_scratch(const Invocation *invocation, VfExecJob *job)
{
    g_autoptr(GError) error = NULL;
    VF_AUTO_TEMP_FOLDER char *scratch = vf_temp_folder_new("verdictfs-exec", &error);
    if (!scratch)
        return vf_driver_trouble("%s", error->message);
    job->scratch = scratch;

    /* Neither the user's umask nor a set-group-ID bit of $TMPDIR may reach the record. */
    umask(022);
    chmod(scratch, 0700);

    if (invocation->build) {
        int status = build(invocation, job);
        if (status != 0)
            return status;
    }

    if (invocation->engine)
        return run_c(invocation, job);
    return run_command(invocation, job);
}

static bool parse_seconds(const char *text, double *seconds)
{
    char *end = NULL;
    *seconds = g_ascii_strtod(text, &end);
    return *end == '\0' && *seconds > 0;
}

static int run_files(const Invocation *invocation, char **operands)
{
    g_auto(VfExecJob) job = {
        .fixture = operands[0],
        .files = vf_choose_sources(operands),
        .record_version = invocation->record_version,
    };
    if (invocation->timeout && !parse_seconds(invocation->timeout, &job.timeout))
        return vf_driver_trouble("--timeout takes a number of seconds, not '%s'",
                                 invocation->timeout);

    for (char **file = operands; *file; file++) {
        if (access(*file, R_OK) != 0)
            return vf_driver_trouble("%s: %s", *file, g_strerror(errno));
    }

    g_autofree char *owner = vf_world_owner(job.fixture);
    if (owner)
        return vf_driver_skip("a file of %s, not a program; add `ignore = *.world/` to [suite]",
                              owner);

    g_autoptr(GError) error = NULL;
    job.arguments = vf_read_arguments(&job, invocation->arguments, &error);
    if (!job.arguments)
        return vf_driver_trouble("%s", error->message);
    return run_in_scratch(invocation, &job);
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
        {.name = "record",
         .type = VF_OPTION_COUNT,
         .count = &invocation->record_version,
         .max_count = NEWEST_RECORD_VERSION},
        {.name = "fields", .type = VF_OPTION_TEXT, .text = &invocation->fields},
        {.name = "timeout", .type = VF_OPTION_TEXT, .text = &invocation->timeout},
        {.name = "arg", .type = VF_OPTION_LIST, .list = &invocation->arguments},
        {.name = "build", .type = VF_OPTION_TEXT, .text = &invocation->build},
        {.name = "product", .type = VF_OPTION_TEXT, .text = &invocation->product},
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
    g_auto(Invocation) invocation = {
        .record_version = 1, .flags = "", .lli = "lli", .command = cut_off_command(argv)};
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) files = parse_options(argv, &invocation, &error);
    if (!files)
        return vf_driver_trouble("%s; see --help", error->message);
    if (invocation.reply)
        return print(invocation.reply);

    bool has_engine = invocation.engine != NULL;
    bool has_command = invocation.command[0] != NULL;
    if (!files[0] || has_engine == has_command)
        return vf_driver_trouble("give a file, and either --engine or a command; see --help");
    if (!has_engine && (invocation.compiler || *invocation.flags))
        return vf_driver_trouble("--cc and --cflags need --engine");
    if (invocation.product && !invocation.build)
        return vf_driver_trouble("--product needs --build");

    return run_files(&invocation, files);
}
