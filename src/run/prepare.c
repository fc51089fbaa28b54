/* A run's standard input and its folder. We open them, so the observer must be told of them. */
#include "runner.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>

static bool write_input(const char *path, GBytes *input, GError **error)
{
    gsize length = 0;
    const void *bytes = g_bytes_get_data(input, &length);
    VF_AUTO_FD int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    if (fd < 0 || !vf_write_all(fd, bytes, length))
        return vf_fail_errno(error, "can't write its input to %s", path);
    return true;
}

bool vf_prepare_stdin(const VfJob *job, const char *scratch, VfTrace *trace, char **path,
                      GError **error)
{
    if (job->input) {
        *path = vf_path_join(scratch, ".stdin");
        return write_input(*path, job->input, error);
    }

    g_autofree char *name = vf_job_stdin_path(job, scratch);
    if (!name)
        return true;

    /* Its absence is an input too. */
    vf_trace_open(trace, name);
    g_autofree char *file = vf_path_from(job->fixture->config->folder, name);
    struct stat status;
    if (stat(file, &status) != 0)
        return errno == ENOENT || errno == ENOTDIR || vf_fail_errno(error, "stdin: %s", name);

    /* To open a FIFO is to wait for a writer. */
    if (!S_ISREG(status.st_mode) && !S_ISCHR(status.st_mode))
        return vf_fail(error, "stdin: %s is not a file", name);
    *path = g_steal_pointer(&file);
    return true;
}

bool vf_check_workdir(const VfJob *job, const char *scratch, VfTrace *trace, GError **error)
{
    g_autofree char *name = vf_expand_path(job->config->workdir, job->fixture, scratch);
    vf_trace_open(trace, name);

    g_autofree char *workdir = vf_job_workdir(job, scratch);
    if (!g_file_test(workdir, G_FILE_TEST_IS_DIR))
        return vf_fail(error, "workdir: %s is not a folder", name);
    return true;
}
