/* The reports that `check` writes to files. */
#include "check.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

typedef void ReportWriter(GString *out, const VfCheckReport *report);

static bool is_open_as(const char *path, int fd)
{
    struct stat file, stream;
    if (stat(path, &file) != 0 || fstat(fd, &stream) != 0)
        return false;
    return file.st_dev == stream.st_dev && file.st_ino == stream.st_ino;
}

/* The file is written in place, since it may be a link or a pipe. */
static int open_report(const char *path)
{
    /* Opening /dev/stdout anew would empty it of what we have printed. */
    if (is_open_as(path, STDOUT_FILENO))
        return dup(STDOUT_FILENO);
    if (is_open_as(path, STDERR_FILENO))
        return dup(STDERR_FILENO);

    g_autofree char *folder = g_path_get_dirname(path);
    g_mkdir_with_parents(folder, 0777);
    return open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
}

/* Does nothing if the path is NULL. */
static bool write_report(const char *path, ReportWriter *writer, const VfCheckReport *report,
                         GError **error)
{
    if (!path)
        return true;

    g_autoptr(GString) text = g_string_new(NULL);
    writer(text, report);

    VF_AUTO_FD int fd = open_report(path);
    if (fd < 0 || !vf_write_all(fd, text->str, text->len))
        return vf_fail_errno(error, "%s", path);
    return true;
}

static void write_quickfix(GString *out, const VfCheckReport *report)
{
    vf_report_quickfix(out, report->engine, report->table);
}

bool vf_write_report_files(const Options *options, const VfCheckReport *report, GError **error)
{
    return write_report(options->junit, vf_report_junit, report, error) &&
           write_report(options->html, vf_report_html, report, error) &&
           write_report(options->quickfix, write_quickfix, report, error);
}
