/* Finding a debugger, and putting a request to the Python that runs inside it. */
#include "debugger.h"

#include <stdlib.h>
#include <string.h>

extern const char VIEW_PY[], RECORD_PY[], ANSWER_PY[], IN_GDB_PY[], IN_LLDB_PY[];

/* The folder's name goes by the environment, so that it needs no quoting. */
#define START                                                                                      \
    "import os, sys; folder = os.environ['VERDICTFS_DEBUGGER_FOLDER']; "                           \
    "sys.path.insert(0, folder); import adapter; adapter.main(folder)"

enum {
    ANSWER_LIMIT = 256 << 20,
    NEWEST_SOUGHT = 40,
};

struct Debugger {
    const char *name, *adapter;
    const char *arguments[6];
    int oldest; /* 0: any release will do, and none has a name such as lldb-19 */
};

static const char GDB_START[] = "python " START, LLDB_START[] = "script " START;

static const Debugger DEBUGGERS[] = {
    {"gdb", IN_GDB_PY, {"--nx", "--batch-silent", "--eval-command", GDB_START}},
    /* Before 19, LLDB shows Rust's enums as empty. */
    {"lldb", IN_LLDB_PY, {"--no-lldbinit", "--batch", "-Q", "-o", LLDB_START}, 19},
};

static const char *const TARGETS[] = {"nonwindows", "windows_gnu", "windows_msvc", NULL};
static const char OUR_TARGET[] = "nonwindows";

static bool is_installed(const char *program)
{
    g_autofree char *path = g_find_program_in_path(program);
    return path != NULL;
}

static int release_of(VfArena *arena, const char *program)
{
    const char *line = ask_tool(arena, program, "--version");
    return line ? (int)strtol(line + strcspn(line, "0123456789"), NULL, 10) : 0;
}

static int find_program(Job *job, const Debugger *debugger)
{
    bool chosen = job->debugger != NULL;
    const char *plain = job->debugger = chosen ? job->debugger : debugger->name;
    bool found = is_installed(plain);
    int release = found && debugger->oldest ? release_of(job->arena, plain) : 0;
    if (found && release >= debugger->oldest)
        return 0;
    for (int n = NEWEST_SOUGHT; !chosen && debugger->oldest && n > release; n--) {
        job->debugger = vf_arena_printf(job->arena, "%s-%d", plain, n);
        if (!is_installed(job->debugger))
            continue;
        if (n >= debugger->oldest)
            return 0;
        found = true;
        release = n;
    }
    if (!found)
        return vf_driver_skip("%s is not installed", plain);
    return vf_driver_skip("%s is release %d, and %d or later is needed", debugger->name, release,
                          debugger->oldest);
}

int find_debugger(Job *job, const char *variant, const Debugger **debugger)
{
    g_auto(GStrv) parts = g_strsplit(variant, "-", 2);
    const char *target = parts[0] && parts[1] ? parts[1] : OUR_TARGET;
    if (!g_strv_contains(TARGETS, target))
        return vf_driver_trouble("unknown target '%s'; did you mean '%s'?", target,
                                 vf_text_nearest(target, TARGETS));
    if (!g_str_equal(target, OUR_TARGET))
        return vf_driver_skip("this machine's target is %s, not %s", OUR_TARGET, target);
    for (size_t i = 0; i < G_N_ELEMENTS(DEBUGGERS); i++) {
        if (g_strcmp0(parts[0], DEBUGGERS[i].name) == 0) {
            *debugger = &DEBUGGERS[i];
            return find_program(job, *debugger);
        }
    }
    return vf_driver_trouble("the variant '%s' starts with neither gdb nor lldb", variant);
}

static GString *request_for(const Job *job)
{
    VfJsonWriter json = {.out = g_string_new(NULL)};
    /* A bare name would also match the standard library's file of that name. */
    g_autofree char *source = g_canonicalize_filename(job->entry, NULL);
    vf_json_open(&json, '{');
    vf_json_member(&json, "entry", job->entry);
    vf_json_member(&json, "source", source);
    vf_json_member(&json, "printers", job->printers);
    vf_json_key(&json, "commands");
    vf_json_open(&json, '[');
    for (GStrv command = job->commands; command && *command; command++)
        vf_json_put_string(&json, *command);
    vf_json_close(&json, ']');
    vf_json_key(&json, "variables");
    vf_json_open(&json, '[');
    for (guint i = 0; i < job->variables.len; i++) {
        const Variable *variable = job->variables.at[i];
        vf_json_open(&json, '{');
        vf_json_member(&json, "name", variable->name);
        vf_json_member(&json, "key", variable->key);
        vf_json_member_int(&json, "line", variable->line);
        vf_json_close(&json, '}');
    }
    vf_json_close(&json, ']');
    vf_json_close(&json, '}');
    return json.out;
}

static bool put_file(const Job *job, const char *name, const char *text, GError **error)
{
    g_autofree char *path = vf_path_join(job->folder, name);
    return vf_replace_file(path, text, strlen(text), error);
}

static const VfJson *read_answer(const Job *job)
{
    g_autofree char *path = vf_path_join(job->folder, "answer.json");
    g_autoptr(GString) text = vf_read_file(path, ANSWER_LIMIT, NULL);
    if (!text)
        return NULL;
    const char *kept = vf_arena_strndup(job->arena, text->str, text->len);
    return vf_json_parse(job->arena, kept, text->len, NULL);
}

int ask_debugger(const Job *job, const Debugger *debugger, const VfJson **answer)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GString) request = request_for(job);
    if (!put_file(job, "request.json", request->str, &error) ||
        !put_file(job, "view.py", VIEW_PY, &error) ||
        !put_file(job, "record.py", RECORD_PY, &error) ||
        !put_file(job, "answer.py", ANSWER_PY, &error) ||
        !put_file(job, "adapter.py", debugger->adapter, &error))
        return vf_driver_trouble("%s", error->message);

    g_setenv("VERDICTFS_DEBUGGER_FOLDER", job->folder, true);
    g_setenv("PYTHONDONTWRITEBYTECODE", "1", true); /* it would go into Rust's sysroot */
    g_setenv("LC_ALL", "C.UTF-8", true);
    g_unsetenv("DEBUGINFOD_URLS");
    const char *argv[1 + G_N_ELEMENTS(debugger->arguments)] = {job->debugger};
    memcpy(argv + 1, debugger->arguments, sizeof debugger->arguments);
    *answer = run_kept(argv) ? read_answer(job) : NULL;

    const char *trouble = vf_json_string(job->arena, vf_json_get(*answer, "trouble"));
    if (trouble)
        return vf_driver_trouble("%s", trouble);
    if (!vf_json_get(*answer, "variables"))
        return vf_driver_trouble("%s: %s gave no answer", job->entry, job->debugger);
    return 0;
}
