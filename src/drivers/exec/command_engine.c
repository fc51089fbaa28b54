#include "command_engine.h"

#include "command.h"
#include "engine_path.h"
#include "record.h"

#include <stdio.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    EXIT_CANNOT_EXECUTE = 126,
    EXIT_NOT_FOUND = 127,
    PROBE_SECONDS = 5,
};

/* How shells, env and the dynamic loader say that they couldn't start a command. */
static const char START_FAILURE[] = "not found|No such file|Permission denied|cannot execute|"
                                    "Exec format error|loading shared libraries|symbol lookup";

static const char MISSING_FILE[] = "No such file";

/* `was_opened` is false only if we know that no process opened the file during the run. */
static VfRun *run_and_watch(const VfExecJob *job, char **words, bool *was_opened, GError **error)
{
    VF_AUTO_FD int watch = inotify_init1(IN_CLOEXEC | IN_NONBLOCK);
    bool is_watched = g_file_test(job->files[0], G_FILE_TEST_IS_REGULAR) &&
                      inotify_add_watch(watch, job->files[0], IN_OPEN) >= 0;

    VfRun *run = vf_run_in_work_dir(job, (const char *const *)words, error);

    struct inotify_event event;
    *was_opened = !is_watched || read(watch, &event, sizeof event) > 0;
    return run;
}

static bool has_failed_without_output(const VfRun *run)
{
    return !run->timed_out && run->status != 0 && run->out->len == 0;
}

/* Whether a wrapper couldn't start the real engine. A message that names the program is about a
 * command in the program itself. */
static bool is_start_failure(const VfExecJob *job, const VfRun *run)
{
    if (!has_failed_without_output(run) || !WIFEXITED(run->status))
        return false;
    int status = WEXITSTATUS(run->status);
    if (status != EXIT_CANNOT_EXECUTE && status != EXIT_NOT_FOUND)
        return false;

    g_autofree char *position = g_strconcat(basename(job->files[0]), ": ", NULL);
    if (strstr(run->err->str, position))
        return false;
    return g_regex_match_simple(START_FAILURE, run->err->str, G_REGEX_RAW, 0);
}

/* inotify doesn't say who opened the program, and the other side runs at the same time. So we give
 * the engine an empty file that nobody else knows, and see if it fails alike without opening it.
 * A wrapper may open it, as with `<`, for an engine that then misses a file of its own. */
static bool fails_with_any_program(const VfExecJob *job, char **command, char **words,
                                   const VfRun *first)
{
    g_autofree char *scratch = vf_path_join(job->scratch, "probe");
    g_autofree char *folder = vf_path_join(scratch, "source");
    g_autofree char *empty = vf_path_join(folder, basename(job->files[0]));
    g_mkdir_with_parents(folder, 0700);
    if (!g_file_set_contents_full(empty, "", 0, G_FILE_SET_CONTENTS_NONE, 0755, NULL))
        return false;

    VfExecJob probe = *job;
    probe.scratch = scratch;
    probe.files = (char *[]){empty, NULL};
    probe.timeout = PROBE_SECONDS;
    g_auto(GStrv) probe_words = vf_expand_command(command, probe.files);
    g_free(probe_words[0]);
    probe_words[0] = g_strdup(words[0]);

    bool was_opened;
    g_autoptr(VfRun) run = run_and_watch(&probe, probe_words, &was_opened, NULL);
    if (!run)
        return false;
    if (was_opened && !strstr(run->err->str, MISSING_FILE))
        return false;
    return run->status == first->status && g_string_equal(run->err, first->err);
}

static bool has_run_program(const VfExecJob *job, char **command, char **words, const VfRun *run,
                            bool was_opened)
{
    if (vf_has_report(job))
        return true;
    if (is_start_failure(job, run))
        return false;
    if (g_str_equal(command[0], "@"))
        return true;

    if (!was_opened) {
        /* Record 1 allows an engine that runs something built from the program beforehand. */
        return job->record_version == 1 && run->status == 0 && run->out->len > 0;
    }
    if (has_failed_without_output(run))
        return !fails_with_any_program(job, command, words, run);
    return true;
}

GString *vf_command_engine_run(const VfExecJob *job, char **command, char **words, GError **error)
{
    bool was_opened;
    g_autoptr(VfRun) run = run_and_watch(job, words, &was_opened, error);
    if (!run)
        return NULL;

    if (!run->printed_too_much && !has_run_program(job, command, words, run, was_opened)) {
        fwrite(run->err->str, 1, run->err->len, stderr);
        vf_fail(error, "the engine never ran the program (it starts in a scratch folder, so a path "
                       "from the config's folder needs ./ in front)");
        return NULL;
    }

    vf_hide_engine_paths(run, command, words[0], job->record_version);
    return vf_record_make(job, run, NULL, error);
}
