/* From a variant's name, DEBUGGER or DEBUGGER-TARGET, to an installed debugger. */
#include "debugger.h"

#include <stdlib.h>
#include <string.h>

/* Python that calls a module's `main`. The folder's name comes from the environment, so that it
 * needs no quoting. */
#define START_PYTHON(module)                                                                       \
    "import os, sys; folder = os.environ['" FOLDER_VARIABLE "']; "                                 \
    "sys.path.insert(0, folder); from " module " import main; main(folder)"

enum {
    MAX_RELEASE = 40 /* the highest N for which we look for a program such as lldb-N */
};

static const char GDB_START[] = "python " START_PYTHON("gdb_console");
static const char LLDB_START[] = "script " START_PYTHON("lldb_console");

static const Debugger DEBUGGERS[] = {
    {
        .name = "gdb",
        .arguments = {"--nx", "--batch-silent", "--eval-command", GDB_START},
    },
    {
        .name = "lldb",
        .arguments = {"--no-lldbinit", "--batch", "-Q", "-o", LLDB_START},
        .min_release = 19, /* earlier ones show Rust's enums as empty */
    },
};

static const char *const TARGETS[] = {"nonwindows", "windows_gnu", "windows_msvc", NULL};
static const char HOST_TARGET[] = "nonwindows";

static bool is_installed(const char *program)
{
    g_autofree char *path = g_find_program_in_path(program);
    return path != NULL;
}

/* The first number in its version, or 0. */
static int release_of(VfArena *arena, const char *program)
{
    const char *line = first_line_of(arena, program, "--version");
    if (!line)
        return 0;
    return (int)strtol(line + strcspn(line, G_CSET_DIGITS), NULL, 10);
}

/* The highest N above `release` for which NAME-N is installed, or 0. */
static int newest_numbered_release(const char *name, int release)
{
    for (int number = MAX_RELEASE; number > release; number--) {
        g_autofree char *program = g_strdup_printf("%s-%d", name, number);
        if (is_installed(program))
            return number;
    }
    return 0;
}

static int find_program(Job *job, const Debugger *debugger)
{
    bool is_users_choice = job->debugger != NULL;
    if (!is_users_choice)
        job->debugger = debugger->name;

    bool is_found = is_installed(job->debugger);
    int release = 0;
    if (is_found && debugger->min_release)
        release = release_of(job->arena, job->debugger);

    if (!is_users_choice && release < debugger->min_release) {
        int newer = newest_numbered_release(debugger->name, release);
        if (newer) {
            job->debugger = vf_arena_printf(job->arena, "%s-%d", debugger->name, newer);
            is_found = true;
            release = newer;
        }
    }

    if (!is_found)
        return vf_driver_skip("%s is not installed", job->debugger);
    if (release < debugger->min_release)
        return vf_driver_skip("%s is release %d, and %d or later is needed", debugger->name,
                              release, debugger->min_release);
    return 0;
}

int find_debugger(Job *job, const char *variant, const Debugger **debugger)
{
    const char *dash = strchrnul(variant, '-');
    g_autofree char *name = g_strndup(variant, dash - variant);
    const char *target = *dash ? dash + 1 : HOST_TARGET;

    if (!g_strv_contains(TARGETS, target))
        return vf_driver_trouble("unknown target '%s'; did you mean '%s'?", target,
                                 vf_text_nearest(target, TARGETS));
    if (!g_str_equal(target, HOST_TARGET))
        return vf_driver_skip("this machine's target is %s, not %s", HOST_TARGET, target);

    for (size_t i = 0; i < G_N_ELEMENTS(DEBUGGERS); i++) {
        if (g_str_equal(name, DEBUGGERS[i].name)) {
            *debugger = &DEBUGGERS[i];
            return find_program(job, *debugger);
        }
    }
    return vf_driver_trouble("the variant '%s' starts with neither gdb nor lldb", variant);
}
