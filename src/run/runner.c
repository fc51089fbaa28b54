/* Starts a side under observation. */
#include "filter.h"
#include "trail.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

static bool is_on_path(const char *folder)
{
    g_auto(GStrv) folders = g_strsplit(g_getenv("PATH") ? g_getenv("PATH") : "", ":", -1);
    return g_strv_contains((const char *const *)folders, folder);
}

VfRunner *vf_runner_new(VfDisk *disk, const char *memo)
{
    VfRunner *runner = g_new0(VfRunner, 1);
    const char *home = g_getenv("HOME");
    runner->disk = disk;
    runner->bin = vf_own_folder();
    runner->bin_joins_path = !is_on_path(runner->bin);
    runner->home = home && *home == '/' && home[1] ? g_canonicalize_filename(home, NULL) : NULL;
    runner->memo = g_strdup(memo);
    runner->cancel_fd = eventfd(0, EFD_CLOEXEC);
    runner->scratch_lock = -1;
    runner->spare_scratch = g_ptr_array_new_with_free_func(g_free);
    runner->spare_launchers = g_ptr_array_new_with_free_func((GDestroyNotify)vf_launcher_free);
    runner->tools = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)vf_tool_unref);
    runner->mentions = g_hash_table_new_full(vf_hash_key, vf_hash_key_equal, g_free, NULL);
    runner->libraries = g_hash_table_new_full(vf_hash_key, vf_hash_key_equal, g_free, g_free);
    return runner;
}

void vf_runner_free(VfRunner *runner)
{
    vf_scratch_remove_all(runner);
    g_ptr_array_unref(runner->spare_launchers);
    vf_filter_free(runner->filter);
    g_hash_table_unref(runner->tools);
    g_hash_table_unref(runner->mentions);
    g_hash_table_unref(runner->libraries);
    vf_close_fd(&runner->cancel_fd);
    g_free(runner->bin);
    g_free(runner->home);
    g_free(runner->memo);
    g_free(runner);
}

void vf_runner_cancel(VfRunner *runner)
{
    eventfd_write(runner->cancel_fd, 1);
}

static const Filter *get_filter(VfRunner *runner)
{
    VF_LOCK_TO_END_OF_BLOCK(&runner->lock);
    if (!runner->tried_filter && g_strcmp0(g_getenv("VERDICTFS_OBSERVE"), "0") != 0)
        runner->filter = vf_filter_new();
    runner->tried_filter = true;
    return runner->filter;
}

static VfLauncher *take_launcher(VfRunner *runner)
{
    const Filter *filter = get_filter(runner);
    g_mutex_lock(&runner->lock);
    GPtrArray *spares = runner->spare_launchers;
    VfLauncher *spare = spares->len ? g_ptr_array_steal_index(spares, spares->len - 1) : NULL;
    g_mutex_unlock(&runner->lock);
    return spare || !filter ? spare : vf_launcher_new(&filter->program, filter->pass);
}

static void give_back_launcher(VfRunner *runner, VfLauncher *launcher)
{
    VF_LOCK_TO_END_OF_BLOCK(&runner->lock);
    g_ptr_array_add(runner->spare_launchers, launcher);
}

static VfOutput *run_observed(VfCommand command, Trail *trail, GError **error)
{
    VfLauncher *launcher = command.launcher = take_launcher(trail->runner);
    command.own_group = true;
    vf_trail_exec(trail, command.program);
    if (!launcher) {
        trail->is_blind = true;
        return vf_process_run(&command, error);
    }
    vf_launcher_set_witness(launcher, vf_trail_witness, trail);
    VfOutput *output = vf_process_run(&command, error);
    vf_launcher_set_witness(launcher, NULL, NULL);
    /* What outlives this run would be taken for a part of the launcher's next. */
    if (output && !output->group_lingers && !trail->left_group && !trail->is_blind)
        give_back_launcher(trail->runner, launcher);
    else
        vf_launcher_free(launcher);
    return output;
}

bool vf_runner_observes(VfRunner *runner)
{
    if (g_once_init_enter(&runner->observes)) {
        g_auto(Trail) trail = vf_trail_start(runner, "/", "/dev/null");
        VfCommand probe = {.argv = (const char *[]){"sh", "-c", ":", NULL}, .program = "/bin/sh"};
        g_autoptr(VfOutput) output = run_observed(probe, &trail, NULL);
        g_once_init_leave(&runner->observes, 1 + (output && !trail.is_blind));
    }
    return runner->observes == 2;
}

static GStrv run_environment(const VfRunner *runner, const VfJob *job, const char *scratch,
                             const char *notes)
{
    GStrv environment = g_strdupv(job->tool->environment);
    environment = g_environ_setenv(environment, "TMPDIR", scratch, TRUE);
    environment = g_environ_setenv(environment, "VERDICTFS_NOTES", notes, TRUE);
    return g_environ_setenv(environment, "VERDICTFS_MEMO", runner->memo ? runner->memo : scratch,
                            TRUE);
}

/* Where nothing can be observed, a driver's own word on what it read is better than none. */
static void take_noted_inputs(Trail *trail, const GString *notes)
{
    g_autoptr(VfArena) arena = vf_arena_new();
    const VfJson *object = vf_json_parse(arena, notes->str, notes->len, NULL);
    VF_JSON_EACH (input, vf_json_get(object, "inputs")) {
        const char *path = vf_json_string(arena, input);
        if (path)
            vf_trail_read(trail, VF_ASK_CONTENTS, path);
    }
}

static void check_key_still_holds(VfRunner *runner, const VfJob *job, VfResult *result)
{
    g_auto(VfSource) source = vf_source_read(runner, job->fixture);
    if (!result->unsteady && (!vf_hash_equal(source.state, job->source.state) ||
                              !vf_hash_equal(source.stamp, job->source.stamp)))
        result->unsteady = g_strdup(job->fixture->local_path);
    vf_disk_refresh(runner->disk);
    VfTool *tool = vf_tool_get(runner, job->fixture, job->side);
    if (!result->unsteady && !vf_hash_equal(tool->key, job->tool->key))
        result->unsteady = g_strdup("its program or a declared input");
    vf_tool_unref(tool);
}

/* Declared inputs were looked at when the job was planned, which may be a while ago. */
static void note_declared(Trail *trail, const VfJob *job)
{
    for (guint i = 0; i < job->tool->parts->len; i++) {
        const VfInput *part = job->tool->parts->pdata[i];
        if (part->anchor != VF_AT_LABEL)
            vf_trail_read(trail, part->ask, part->path);
    }
}

static VfResult *run_in(VfRunner *runner, const VfJob *job, const char *scratch,
                        const char *notes_path)
{
    const VfConfig *config = job->fixture->config;
    g_auto(GStrv) argv = vf_command_words(job, scratch);
    g_auto(GStrv) environment = run_environment(runner, job, scratch, notes_path);
    VfCommand command = {
        .argv = (const char *const *)argv,
        .program = job->tool->program,
        .envp = (const char *const *)environment,
        .cwd = config->folder,
        .timeout = config->timeout,
        .stdout_limit = VF_OUTPUT_LIMIT,
        .stderr_limit = VF_STDERR_LIMIT,
        .cancel_fd = runner->cancel_fd,
    };
    g_autoptr(GError) error = NULL;
    g_auto(Trail) trail = vf_trail_start(runner, config->folder, scratch);
    note_declared(&trail, job);
    g_autoptr(VfOutput) output = run_observed(command, &trail, &error);
    if (!output)
        return vf_result_passing(VF_FAILED, "could not start: %s", error->message);
    g_autoptr(GString) notes = vf_read_file(notes_path, VF_OUTPUT_LIMIT, &error);
    if (!notes && errno != ENOENT)
        return vf_result_passing(VF_FAILED, "wrote notes that can't be read: %s",
                                 g_strerror(errno));
    VfResult *result = vf_result_new();
    vf_read_outcome(result, job, output, notes, scratch);
    result->observed = !trail.is_blind;
    if (trail.is_blind)
        take_noted_inputs(&trail, result->notes);
    vf_trail_finish(&trail, job, result);
    return result;
}

static void share(GPtrArray **into, GPtrArray *inputs)
{
    g_ptr_array_unref(*into);
    *into = g_ptr_array_ref(inputs);
}

VfResult *vf_job_run(VfRunner *runner, const VfJob *job)
{
    const char *name = job->fixture->config->sides[job->side].words.at[0];
    if (!job->tool->program)
        return vf_result_passing(VF_FAILED, "could not start: %s: not found on PATH", name);
    g_autoptr(GError) error = NULL;
    g_autofree char *scratch = vf_scratch_new(runner, &error);
    if (!scratch)
        return vf_result_passing(VF_FAILED, "could not start: %s", error->message);
    g_autofree char *notes = g_strconcat(scratch, ".notes", NULL);
    VfResult *result = run_in(runner, job, scratch, notes);
    unlink(notes);
    vf_scratch_give_back(runner, scratch);
    check_key_still_holds(runner, job, result);
    share(&result->inputs[VF_OWN_FILES], job->source.files);
    share(&result->inputs[VF_TOOL_PARTS], job->tool->parts);
    return result;
}
