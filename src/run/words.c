/* Makes a job's command line, folder and input from its side's config. */
#include "runner.h"

char *vf_job_workdir(const VfJob *job, const char *scratch)
{
    if (!job->config->workdir)
        return NULL;

    g_autofree char *path = vf_expand_path(job->config->workdir, job->fixture, scratch);
    return g_canonicalize_filename(path, job->fixture->config->folder);
}

double vf_job_timeout(const VfJob *job)
{
    return vf_timeout_of(job->fixture->config, job->config);
}

char *vf_job_stdin_path(const VfJob *job, const char *scratch)
{
    if (!job->config->stdin_path)
        return NULL;
    return vf_expand_path(job->config->stdin_path, job->fixture, scratch);
}

/* What {files} stands for: all but the entry. */
static GPtrArray *other_files(const VfJob *job, const char *scratch)
{
    if (job->fixture->test_case)
        return vf_other_case_files(job, scratch);

    GPtrArray *files = g_ptr_array_new();
    for (guint i = 0; i < job->source.files->len; i++) {
        VfInput *file = job->source.files->pdata[i];
        if (!g_str_equal(file->path, job->fixture->entry))
            g_ptr_array_add(files, file->path);
    }
    return files;
}

GStrv vf_command_words(const VfJob *job, const char *scratch)
{
    g_autoptr(GPtrArray) files = other_files(job, scratch);
    g_ptr_array_add(files, NULL);

    g_autofree char *workdir = vf_job_workdir(job, scratch);
    const VfVariables variables = {
        .fixture = job->fixture,
        .scratch = scratch,
        .files = (char **)files->pdata,
        .workdir = workdir,
    };
    return vf_expand_command(job->config, &variables);
}
