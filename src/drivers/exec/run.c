#include "run.h"

#include "child.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    STACK_SIZE = 8 << 20,
};

void vf_run_free(VfRun *run)
{
    vf_string_free(run->out);
    vf_string_free(run->err);
    g_free(run);
}

/* The input is always a regular file, so that its offset tells how much of it the program read. */
static int open_input(const VfExecJob *job, GError **error)
{
    g_autofree char *given = g_strconcat(job->fixture, ".stdin", NULL);
    g_autofree char *copy = vf_path_join(job->scratch, "stdin");
    bool has_input = access(given, F_OK) == 0;
    if (has_input && !vf_copy_tree(given, copy, error))
        return -1;

    int fd = open(copy, O_RDONLY | O_CREAT | O_CLOEXEC, 0644);
    if (fd < 0)
        vf_fail_errno(error, "%s", given);
    return fd;
}

static GStrv make_environment(const char *scratch, const char *work_dir)
{
    g_autofree char *report = vf_path_join(scratch, VF_REPORT_NAME);
    g_autofree char *temporary = vf_path_join(scratch, "tmp");
    mkdir(temporary, 0700);

    /* The notes are the driver's to write, not the program's. */
    GStrv variables = g_environ_unsetenv(g_get_environ(), "VERDICTFS_NOTES");
    variables = g_environ_setenv(variables, "VERDICTFS_EXEC_REPORT", report, TRUE);
    variables = g_environ_setenv(variables, "TMPDIR", temporary, TRUE);
    return g_environ_setenv(variables, "PWD", work_dir, TRUE);
}

/* Runs in the child, before exec. It keeps the user's own limits out of the record. */
static void set_up_child(void *unused G_GNUC_UNUSED)
{
    struct rlimit stack;
    getrlimit(RLIMIT_STACK, &stack);
    stack.rlim_cur = MIN(stack.rlim_max, STACK_SIZE);
    setrlimit(RLIMIT_STACK, &stack);

    /* A core file would land in the work directory. */
    setrlimit(RLIMIT_CORE, &(struct rlimit){.rlim_cur = 0, .rlim_max = 0});
}

VfRun *vf_run_in_work_dir(const VfExecJob *job, const char *const *command, GError **error)
{
    g_autofree char *work_dir = vf_work_dir_path(job->scratch);
    if (!vf_work_dir_create(work_dir, job->fixture, error))
        return NULL;
    VF_AUTO_FD int input = open_input(job, error);
    if (input < 0)
        return NULL;

    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_addv(words, (const char **)command);
    g_strv_builder_addv(words, (const char **)job->arguments);
    g_auto(GStrv) argv = g_strv_builder_end(words);

    /* What the program leaves in the background becomes our child, so that we can end it. */
    prctl(PR_SET_CHILD_SUBREAPER, 1L, 0L, 0L, 0L);

    /* We can't use vf_process_run: it opens the input itself, and we need the input's offset. */
    g_auto(GStrv) environment = make_environment(job->scratch, work_dir);
    VF_AUTO_FD int out = -1;
    VF_AUTO_FD int err = -1;
    GPid pid;
    bool has_started = g_spawn_async_with_pipes_and_fds(
        work_dir, (const char *const *)argv, (const char *const *)environment,
        G_SPAWN_DO_NOT_REAP_CHILD, set_up_child, NULL, input, -1, -1, NULL, NULL, 0, &pid, NULL,
        &out, &err, error);
    if (!has_started)
        return NULL;

    VfRun *run = vf_finish_child(pid, out, err, job->timeout);
    run->input_consumed = lseek(input, 0, SEEK_CUR);
    vf_hide_scratch_path(run->out, vf_driver_scratch(job->scratch));
    vf_hide_scratch_path(run->err, vf_driver_scratch(job->scratch));
    return run;
}

bool vf_has_report(const VfExecJob *job)
{
    g_autofree char *path = vf_path_join(job->scratch, VF_REPORT_NAME);
    return access(path, F_OK) == 0;
}
