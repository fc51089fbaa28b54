/* The key of a run: all that is known before it starts. */
#include "runner.h"

#include <string.h>

VfSource vf_source_read(VfRunner *runner, const VfFixture *fixture)
{
    VfSource source = {.files = vf_inputs_new(), .read_at = vf_tracer_now(runner->tracer)};
    g_autoptr(GPtrArray) paths = vf_fixture_files(fixture);
    for (guint i = 0; i < paths->len; i++) {
        g_autofree char *path = vf_path_join(fixture->config->folder, paths->pdata[i]);
        VfFileInfo look = vf_disk_query_now(runner->disk, VF_QUERY_CONTENTS, path);
        vf_inputs_add(source.files, VF_BASE_WORK, VF_QUERY_CONTENTS, paths->pdata[i], look);
        vf_hash_add(&source.stamp, &look.stamp, sizeof look.stamp);
        /* Compilers resolve links, so where one leads is part of the file. */
        if (look.is_linked) {
            VfInput *file = source.files->pdata[i];
            VfFileInfo link = vf_disk_query_now(runner->disk, VF_QUERY_LINK, path);
            vf_hash_add(&file->state, &link.state, sizeof link.state);
        }
    }
    source.state = vf_inputs_id(source.files);
    return source;
}

void vf_source_clear(VfSource *source)
{
    g_clear_pointer(&source->files, g_ptr_array_unref);
}

VfJob vf_job_plan(VfRunner *runner, const VfFixture *fixture, VfSide side, const VfSource *source)
{
    VfJob job = {vf_fixture_ref(fixture), side, *source, vf_tool_get(runner, fixture, side),
                 source->state};
    g_ptr_array_ref(source->files);
    vf_hash_add(&job.key, &job.tool->key, sizeof job.tool->key);
    vf_hash_add_string(&job.key, fixture->entry);
    vf_hash_add_string(&job.key, fixture->local_path);
    /* A side that is never told the variant has one result for all of them. */
    if (fixture->variant && strstr(fixture->config->sides[side].command, "{variant}"))
        vf_hash_add_string(&job.key, fixture->variant);
    return job;
}

VfJob vf_job_copy(const VfJob *job)
{
    vf_fixture_ref(job->fixture);
    g_ptr_array_ref(job->source.files);
    g_atomic_rc_box_acquire(job->tool);
    return *job;
}

void vf_job_clear(VfJob *job)
{
    g_clear_pointer(&job->fixture, vf_fixture_unref);
    g_clear_pointer(&job->tool, vf_tool_unref);
    vf_source_clear(&job->source);
}

GPtrArray *vf_job_tool_parts(const VfJob *job)
{
    return job->tool->parts;
}
