/* The key of a run: all that is known before it starts. */
#include "runner.h"

#include <string.h>

static void add_source_file(VfRunner *runner, VfSource *source, const char *work,
                            const char *local_path)
{
    g_autofree char *path = vf_path_join(work, local_path);
    VfFileInfo info = vf_disk_query_now(runner->disk, VF_QUERY_CONTENTS, path);

    /* Compilers resolve links, so where one leads is part of the file. */
    if (info.is_linked) {
        VfFileInfo link = vf_disk_query_now(runner->disk, VF_QUERY_LINK, path);
        vf_hash_add(&info.state, &link.state, sizeof link.state);
    }

    vf_inputs_add(source->files, VF_BASE_WORK, VF_QUERY_CONTENTS, local_path, info);
    vf_hash_add(&source->stamp, &info.stamp, sizeof info.stamp);
}

VfSource vf_source_read(VfRunner *runner, const VfFixture *fixture)
{
    VfSource source = {.files = vf_inputs_new(), .read_at = vf_tracer_now(runner->tracer)};

    /* A case's text is in its fixture, and each job takes the parts that it is given. */
    if (fixture->test_case)
        return source;

    g_autoptr(GPtrArray) paths = vf_fixture_files(fixture);
    for (guint i = 0; i < paths->len; i++)
        add_source_file(runner, &source, fixture->config->folder, paths->pdata[i]);

    source.state = vf_inputs_id(source.files);
    return source;
}

void vf_source_clear(VfSource *source)
{
    g_clear_pointer(&source->files, g_ptr_array_unref);
}

static VfHash key_of(const VfJob *job)
{
    const VfFixture *fixture = job->fixture;
    VfHash key = job->source.state;
    vf_hash_add(&key, &job->tool->key, sizeof job->tool->key);
    vf_hash_add_string(&key, fixture->entry);
    if (!fixture->test_case)
        vf_hash_add_string(&key, fixture->local_path);

    /* A side that is never told the variant has one result for all of them. */
    if (fixture->variant && vf_side_has_variable(job->config, VF_VAR_VARIANT))
        vf_hash_add_string(&key, fixture->variant);
    return key;
}

VfJob vf_job_plan(VfRunner *runner, const VfFixture *fixture, VfSide side, const VfSource *source)
{
    const VfSideConfig *config = &fixture->config->sides[side];
    VfJob job = {
        .kind = VF_JOB_SIDE,
        .fixture = vf_fixture_ref(fixture),
        .side = side,
        .config = config,
        .source = *source,
        .tool = vf_tool_get(runner, fixture, config),
    };
    g_ptr_array_ref(job.source.files);
    if (fixture->test_case)
        vf_add_case_files(&job);
    job.key = key_of(&job);
    return job;
}

VfJob vf_job_plan_filter(VfRunner *runner, const VfFixture *fixture, const VfSideConfig *config,
                         VfHash input)
{
    VfJob job = {
        .kind = VF_JOB_FILTER,
        .fixture = vf_fixture_ref(fixture),
        .config = config,
        .source = {.files = vf_inputs_new(), .read_at = vf_tracer_now(runner->tracer)},
        .tool = vf_tool_get(runner, fixture, config),
        .key = input,
    };
    vf_hash_add(&job.key, &job.tool->key, sizeof job.tool->key);

    if (fixture->test_case) {
        vf_add_case_files(&job);
        vf_hash_add(&job.key, &job.source.state, sizeof job.source.state);
    }

    g_auto(GStrv) words = vf_command_words(&job, /*scratch=*/NULL);
    for (char **word = words; *word; word++)
        vf_hash_add_string(&job.key, *word);
    return job;
}

VfJob vf_job_copy(const VfJob *job)
{
    vf_fixture_ref(job->fixture);
    g_ptr_array_ref(job->source.files);
    g_atomic_rc_box_acquire(job->tool);
    if (job->input)
        g_bytes_ref(job->input);
    return *job;
}

void vf_job_clear(VfJob *job)
{
    g_clear_pointer(&job->fixture, vf_fixture_unref);
    g_clear_pointer(&job->tool, vf_tool_unref);
    g_clear_pointer(&job->input, g_bytes_unref);
    vf_source_clear(&job->source);
}

GPtrArray *vf_job_tool_parts(const VfJob *job)
{
    return job->tool->parts;
}
