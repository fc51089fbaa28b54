/* What all runs of a process share. */
#include "runner.h"

#include <sys/eventfd.h>

static bool is_on_path(const char *folder)
{
    const char *path = g_getenv("PATH");
    g_auto(GStrv) folders = g_strsplit(path ? path : "", ":", -1);
    return g_strv_contains((const char *const *)folders, folder);
}

static char *find_home(void)
{
    /* With a home of "/", every path would count as inside it. */
    const char *home = g_getenv("HOME");
    if (!home || *home != '/' || g_str_equal(home, "/"))
        return NULL;
    return g_canonicalize_filename(home, NULL);
}

VfRunner *vf_runner_new(VfDisk *disk, const char *memo)
{
    VfRunner *runner = g_new0(VfRunner, 1);
    runner->disk = disk;
    runner->folders.bin = vf_own_folder();
    runner->folders.bin_joins_path = !is_on_path(runner->folders.bin);
    runner->folders.home = find_home();
    runner->folders.memo = g_strdup(memo);
    runner->tracer = vf_tracer_new(disk, &runner->folders);

    runner->cancel_fd = eventfd(0, EFD_CLOEXEC);
    runner->scratch_lock = -1;
    runner->spare_scratch = g_ptr_array_new_with_free_func(g_free);
    runner->tools = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)vf_tool_unref);
    runner->lone_sides = g_hash_table_new(NULL, NULL);
    return runner;
}

void vf_runner_free(VfRunner *runner)
{
    vf_tracer_free(runner->tracer);
    vf_scratch_remove_all(runner);
    g_hash_table_unref(runner->tools);
    g_hash_table_unref(runner->lone_sides);
    vf_close_fd(&runner->cancel_fd);

    g_free(runner->folders.bin);
    g_free(runner->folders.home);
    g_free(runner->folders.memo);
    g_free(runner);
}

void vf_runner_cancel(VfRunner *runner)
{
    eventfd_write(runner->cancel_fd, 1);
}

bool vf_runner_observes(VfRunner *runner)
{
    return vf_tracer_works(runner->tracer);
}

VfTracer *vf_runner_tracer(const VfRunner *runner)
{
    return runner->tracer;
}

const VfFolders *vf_runner_folders(const VfRunner *runner)
{
    return &runner->folders;
}
