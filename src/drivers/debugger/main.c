/* The command line, and the order of the steps. */
#include "debugger.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

extern const char TEMPLATE_INI[];

static const char HELP[] =
    "Usage: verdictfs-debugger [OPTION...] FILE\n"
    "Builds a Rust, C or C++ test, stops it at each '//@ inspect: NAME...' comment,\n"
    "and prints the type, providers, value and children of those variables as JSON.\n"
    "\n"
    "  --variant NAME      gdb (the default) or lldb, with an optional -TARGET\n"
    "  --record N          the record's version: 1 (the default), or the fuller 2\n"
    "  --compiletest       run a test of rustc's tests/debuginfo by its own commands\n"
    "  --allow-unreadable  let a value that the debugger can't read be blessed\n"
    "  --compiler PROGRAM  in place of rustc, cc or c++\n"
    "  --flag WORD         one more option for the compiler; may be repeated\n"
    "  --debugger PROGRAM  in place of gdb or lldb\n"
    "  --printers FOLDER   in place of the pretty-printers in rustc's sysroot\n"
    "  --command TEXT      a debugger command to run first; may be repeated\n"
    "  --template          print a verdictfs.ini\n"
    "  --version, --help\n"
    "\n"
    "Example:\n"
    "  verdictfs-debugger --variant lldb-nonwindows collections.rs\n";

static const char VERSION[] = "verdictfs-debugger " VF_VERSION "\n";

/* Adds a Result to `results`. */
static int build_and_debug(Job *job, const Debugger *debugger, VfList *results)
{
    int status = build_program(job);
    if (status)
        return status;

    Result *result = VF_NEW(job->arena, Result);
    if (job->crate)
        result->revision = job->crate->build->revision;
    vf_list_push(job->arena, results, result);
    return ask_debugger(job, debugger, &result->answer);
}

static int debug_revisions(Job *job, const Debugger *debugger, VfList *results)
{
    VfList crates = {0};
    int status = read_revisions(job, debugger, &crates);

    for (guint i = 0; i < crates.len && !status; i++) {
        Job revision = *job;
        revision.crate = crates.at[i];
        revision.record = LATEST_RECORD;
        revision.folder = vf_arena_printf(job->arena, "%s/%u", job->folder, i);
        if (mkdir(revision.folder, 0700) < 0)
            return vf_driver_trouble("%s: %s", revision.folder, g_strerror(errno));

        status = build_and_debug(&revision, debugger, results);
        job->compiler_version = revision.compiler_version;
    }
    return status;
}

static int skip_without_inspect(const Job *job)
{
    const char *hint = "";
    if (strstr(job->source, "db-command:"))
        hint = "; --compiletest follows its debugger commands";
    return vf_driver_skip("%s has no '//@ inspect: NAME' directive%s", job->entry, hint);
}

static int inspect(Job *job, const char *variant)
{
    const Debugger *debugger = NULL;
    int status = find_debugger(job, variant, &debugger);
    if (status)
        return status;

    status = read_directives(job);
    if (status)
        return status;

    VfList results = {0};
    if (job->compiletest)
        status = debug_revisions(job, debugger, &results);
    else if (job->variables.len > 0)
        status = build_and_debug(job, debugger, &results);
    else
        status = skip_without_inspect(job);
    if (status)
        return status;

    return print_results(job, results);
}

static int inspect_in_scratch(Job *job, const char *variant)
{
    g_autoptr(GError) error = NULL;
    VF_AUTO_TEMP_FOLDER char *folder = vf_temp_folder_new("verdictfs-debugger", &error);
    if (!folder)
        return vf_driver_trouble("%s", error->message);

    /* So that the compiler and we spell the working directory alike, without links. */
    g_unsetenv("PWD");

    g_autoptr(VfArena) arena = vf_arena_new();
    job->arena = arena;
    job->folder = folder;
    return inspect(job, variant);
}

int main(int argc G_GNUC_UNUSED, char **argv)
{
    Job job = {.record = 1};
    const char *variant = "gdb";
    const char *reply = NULL; /* a fixed text that is all there is to print */
    g_auto(GStrv) commands = NULL;
    g_auto(GStrv) flags = NULL;
    const VfOption options[] = {
        {.name = "variant", .type = VF_OPTION_TEXT, .text = &variant},
        {.name = "record",
         .type = VF_OPTION_COUNT,
         .count = &job.record,
         .max_count = LATEST_RECORD},
        {.name = "compiletest", .type = VF_OPTION_FLAG, .flag = &job.compiletest},
        {.name = "allow-unreadable", .type = VF_OPTION_FLAG, .flag = &job.allows_unreadable},
        {.name = "flag", .type = VF_OPTION_LIST, .list = &flags},
        {.name = "printers", .type = VF_OPTION_TEXT, .text = &job.printers},
        {.name = "compiler", .type = VF_OPTION_TEXT, .text = &job.compiler},
        {.name = "debugger", .type = VF_OPTION_TEXT, .text = &job.debugger},
        {.name = "command", .type = VF_OPTION_LIST, .list = &commands},
        {.name = "template", .type = VF_OPTION_CONSTANT, .text = &reply, .constant = TEMPLATE_INI},
        {.name = "version", .type = VF_OPTION_CONSTANT, .text = &reply, .constant = VERSION},
        {.name = "help",
         .type = VF_OPTION_CONSTANT,
         .text = &reply,
         .constant = HELP,
         .ends_options = true},
        {0},
    };

    g_autoptr(GError) error = NULL;
    VfSyntax syntax = {.options = options, .ignores_flag_values = true};
    g_auto(GStrv) files = vf_options_parse(&syntax, argv, &error);
    if (!files)
        return vf_driver_trouble("%s; see --help", error->message);
    if (reply) {
        fputs(reply, stdout);
        return 0;
    }
    if (g_strv_length(files) != 1)
        return vf_driver_trouble("one test file is needed; see --help");
    if (job.printers && !g_file_test(job.printers, G_FILE_TEST_IS_DIR))
        return vf_driver_trouble("--printers: %s is no folder", job.printers);

    /* compiletest has only Rust tests. */
    if (!g_str_has_suffix(files[0], ".rs"))
        job.compiletest = false;

    job.extra_flags = flags;
    job.entry = files[0];
    job.commands = commands;
    return inspect_in_scratch(&job, variant);
}
