#include "c_engine.h"

#include "c_build.h"
#include "c_report.h"
#include "record.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

static const VfCEngine ENGINES[] = {
    {.name = "native", .alias = "ir-oracle", .compiler = "clang", .uses_ir = true},
    {.name = "jit", .alias = "ir-subject", .compiler = "clang", .uses_ir = true, .uses_jit = true},
    {.name = "gcc", .alias = "cc-oracle", .compiler = "gcc -O0"},
    {.name = "clang", .alias = "cc-subject", .compiler = "clang -O2"},
};

const VfCEngine *vf_c_engine_find(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(ENGINES); i++) {
        if (g_str_equal(name, ENGINES[i].name) || g_str_equal(name, ENGINES[i].alias))
            return &ENGINES[i];
    }
    return NULL;
}

static void unmap_state(VfSharedState *state)
{
    munmap(state, sizeof *state);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VfSharedState, unmap_state)

/* Makes the file that the next program to run will map, and maps it for reading. The file is
 * sparse: only what the program touches takes room. */
static VfSharedState *create_shared_state(const char *scratch, GError **error)
{
    g_autofree char *path = vf_path_join(scratch, VF_SHARED_STATE_FILE);
    VF_AUTO_FD int fd = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (fd < 0 || ftruncate(fd, sizeof(VfSharedState)) != 0) {
        vf_fail_errno(error, "%s", path);
        return NULL;
    }

    void *state = mmap(NULL, sizeof(VfSharedState), PROT_READ, MAP_SHARED, fd, 0);
    if (state == MAP_FAILED) {
        vf_fail_errno(error, "%s", path);
        return NULL;
    }

    g_setenv(VF_SHARED_STATE_VARIABLE, path, TRUE);
    return state;
}

static VfRun *run_program(const VfCBuild *build, const char *scratch, GError **error)
{
    VfExecJob program = *build->job->program;
    program.scratch = scratch;
    return vf_run_in_work_dir(&program, vf_c_build_command(build), error);
}

/* Tracking the stack would hold the optimiser back, so without IR the build under test doesn't. To
 * get a trap's frames, we build the program again with tracking and run that. Returns that run's
 * state if it traps in the same way as the first, else NULL. */
static VfSharedState *rerun_for_frames(VfCBuild *build, const VfSharedState *first,
                                       int first_status)
{
    g_autofree char *scratch = vf_path_join(build->job->program->scratch, "again");
    g_mkdir_with_parents(scratch, 0700);
    g_autoptr(VfSharedState) state = create_shared_state(scratch, NULL);
    if (!state)
        return NULL;
    if (!vf_c_rebuild_with_stack(build, NULL))
        return NULL;

    g_autoptr(VfRun) run = run_program(build, scratch, NULL);
    if (!run || run->status != first_status)
        return NULL;
    if (state->stop != first->stop || state->line != first->line)
        return NULL;
    return g_steal_pointer(&state);
}

static GString *make_report(VfCBuild *build, const VfRun *run, const VfSharedState *state)
{
    /* How far a program gets in its time depends on the engine. */
    if (run->timed_out)
        return NULL;
    if (build->job->engine->uses_ir)
        return vf_c_report(state, run->status, state, &build->sites);

    g_autoptr(VfSharedState) with_frames = NULL;
    if (build->is_like_gcc && !run->printed_too_much && vf_c_has_trapped(state, run->status))
        with_frames = rerun_for_frames(build, state, run->status);
    return vf_c_report(state, run->status, with_frames, &build->sites);
}

GString *vf_c_engine_run(const VfCJob *job, GError **error)
{
    g_autoptr(VfArena) arena = vf_arena_new();
    g_auto(VfCBuild) build = {0};
    vf_c_build_init(&build, job, arena);
    if (!vf_c_build(&build, error))
        return NULL;

    g_autoptr(VfSharedState) state = create_shared_state(job->program->scratch, error);
    if (!state)
        return NULL;
    g_autoptr(VfRun) run = run_program(&build, job->program->scratch, error);
    if (!run)
        return NULL;

    /* lli's own failure, such as an undefined symbol, must not pass for the program's. */
    if (job->engine->uses_jit && !state->has_started) {
        fwrite(run->err->str, 1, run->err->len, stderr);
        g_set_error(error, G_SPAWN_ERROR, G_SPAWN_ERROR_FAILED, "lli didn't start the program");
        return NULL;
    }

    if (!state->is_loaded) {
        fwrite(run->err->str, 1, run->err->len, stderr);
        vf_fail(error, "the program was built, but it didn't start");
        return NULL;
    }

    g_autoptr(GString) report = make_report(&build, run, state);
    return vf_record_make(job->program, run, report, error);
}
