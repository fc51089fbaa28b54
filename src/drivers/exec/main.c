/* verdictfs-exec: runs one program on one engine, and prints the record. See docs/exec.md. */
#include "c_engine.h"
#include "command.h"
#include "command_engine.h"
#include "fields.h"
#include "invocation.h"
#include "record.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const char CUT_OUTPUT_NOTES[] = "{\"partial\": [\"endless output\"]}\n";

static int report_error(const VfExecJob *job, const GError *error)
{
    return vf_driver_trouble("%s: %s", job->fixture, error->message);
}

/* Returns the exit status. */
static int print_record(const VfInvocation *invocation, const VfExecJob *job, GString *record)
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

static int run_c_job(const VfInvocation *invocation, const VfCJob *job)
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

static int run_c(const VfInvocation *invocation, const VfExecJob *program)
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

static int run_command(const VfInvocation *invocation, const VfExecJob *job)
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
static int build(const VfInvocation *invocation, VfExecJob *job)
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

static int run_in_scratch(const VfInvocation *invocation, VfExecJob *job)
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

static int run_files(const VfInvocation *invocation)
{
    g_auto(VfExecJob) job = {
        .fixture = invocation->files[0],
        .files = vf_choose_sources(invocation->files),
        .timeout = invocation->timeout,
        .record_version = invocation->record_version,
    };

    for (char **file = invocation->files; *file; file++) {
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

int main(int argc G_GNUC_UNUSED, char **argv)
{
    g_auto(VfInvocation) invocation = {0};
    g_autoptr(GError) error = NULL;
    if (!vf_invocation_parse(&invocation, argv, &error))
        return vf_driver_trouble("%s; see --help", error->message);

    if (invocation.reply)
        return print(invocation.reply);
    return run_files(&invocation);
}
