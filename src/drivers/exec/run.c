#include "run.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    STACK_SIZE = 8 << 20,
    READ_SIZE = 1 << 16,
};

void vf_run_free(VfRun *run)
{
    vf_string_free(run->out);
    vf_string_free(run->err);
    g_free(run);
}

/* The input is always a regular file, so that its offset tells how much of it the program read. */
static int open_input(const VfRunSpec *spec, GError **error)
{
    g_autofree char *given = g_strconcat(spec->fixture, ".stdin", NULL);
    g_autofree char *copy = vf_path_join(spec->scratch, "stdin");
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

/* Runs in the child, before exec. It keeps the user's own limits and umask out of the record. */
static void set_up_child(void *unused G_GNUC_UNUSED)
{
    struct rlimit stack;
    getrlimit(RLIMIT_STACK, &stack);
    stack.rlim_cur = MIN(stack.rlim_max, STACK_SIZE);
    setrlimit(RLIMIT_STACK, &stack);

    /* A core file would land in the work directory. */
    setrlimit(RLIMIT_CORE, &(struct rlimit){.rlim_cur = 0, .rlim_max = 0});
    umask(022);
}

/* At the end of the stream, this sets the descriptor to -1, which poll ignores. */
static void read_if_ready(struct pollfd *source, GString *stream)
{
    if (!source->revents)
        return;

    char buffer[READ_SIZE];
    ssize_t length = read(source->fd, buffer, sizeof buffer);
    if (length > 0)
        g_string_append_len(stream, buffer, length);
    else if (length == 0 || errno != EINTR)
        source->fd = -1;
}

static void collect_output(VfRun *run, int out, int err)
{
    struct pollfd pipes[] = {{.fd = out, .events = POLLIN}, {.fd = err, .events = POLLIN}};
    while (pipes[0].fd >= 0 || pipes[1].fd >= 0) {
        if (poll(pipes, G_N_ELEMENTS(pipes), -1) < 0)
            continue;
        read_if_ready(&pipes[0], run->out);
        read_if_ready(&pipes[1], run->err);

        if (run->out->len > VF_MAX_WRITTEN || run->err->len > VF_MAX_WRITTEN) {
            run->printed_too_much = true;
            return;
        }
    }
}

static VfRun *finish_child(GPid pid, int out, int err)
{
    VfRun *run = g_new(VfRun, 1);
    *run = (VfRun){.out = g_string_new(""), .err = g_string_new("")};

    collect_output(run, out, err);
    if (run->printed_too_much)
        kill(pid, SIGKILL);
    while (waitpid(pid, &run->status, 0) < 0 && errno == EINTR)
        continue;
    return run;
}

VfRun *vf_run_in_work_dir(const VfRunSpec *spec, GError **error)
{
    g_autofree char *work_dir = vf_work_dir_path(spec->scratch);
    if (!vf_work_dir_create(work_dir, spec->fixture, error))
        return NULL;
    VF_AUTO_FD int input = open_input(spec, error);
    if (input < 0)
        return NULL;

    /* We can't use vf_process_run: it opens the input itself, and we need the input's offset. */
    g_auto(GStrv) environment = make_environment(spec->scratch, work_dir);
    VF_AUTO_FD int out = -1;
    VF_AUTO_FD int err = -1;
    GPid pid;
    bool has_started = g_spawn_async_with_pipes_and_fds(
        work_dir, spec->argv, (const char *const *)environment, G_SPAWN_DO_NOT_REAP_CHILD,
        set_up_child, NULL, input, -1, -1, NULL, NULL, 0, &pid, NULL, &out, &err, error);
    if (!has_started)
        return NULL;

    VfRun *run = finish_child(pid, out, err);
    run->input_consumed = lseek(input, 0, SEEK_CUR);
    vf_hide_scratch_path(run->out, vf_driver_scratch(spec->scratch));
    vf_hide_scratch_path(run->err, vf_driver_scratch(spec->scratch));
    return run;
}
