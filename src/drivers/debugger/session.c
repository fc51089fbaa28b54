/* One run of the debugger. We write request.json and our Python into the job's folder, and that
 * Python, inside the debugger, writes answer.json beside them. */
#include "debugger.h"

#include <string.h>

extern const char ANSWER_PY[], GDB_CONSOLE_PY[], IN_GDB_PY[], IN_LLDB_PY[], INSPECTION_PY[],
    LAYOUT_PY[], LLDB_CONSOLE_PY[], LOOKUP_PY[], MASK_PY[], RECORD_PY[], SCRIPT_PY[], VIEW_PY[];

enum {
    MAX_ANSWER_SIZE = 256 << 20
};

static void put_variable(VfJsonWriter *json, const Variable *variable)
{
    vf_json_open(json, '{');
    vf_json_member(json, "name", variable->name);
    vf_json_member(json, "key", variable->key);
    vf_json_member_int(json, "line", variable->line);
    vf_json_member_int(json, "column", variable->column);
    vf_json_key(json, "at_each_stop");
    vf_json_put_bool(json, variable->at_each_stop);
    vf_json_close(json, '}');
}

/* The test's own commands. */
static void put_script(VfJsonWriter *json, const RrCrate *crate)
{
    vf_json_open(json, '[');
    for (guint i = 0; crate && i < crate->build->debugger_commands.len; i++) {
        const RrDebuggerCommand *command = crate->build->debugger_commands.at[i];
        vf_json_open(json, '{');
        vf_json_member(json, "text", command->text);
        vf_json_member_int(json, "line", command->line);
        vf_json_member_int(json, "column", command->column);
        vf_json_close(json, '}');
    }
    vf_json_close(json, ']');
}

static GString *request_for(const Job *job)
{
    /* In a breakpoint, a bare name would also match the standard library's file of that name. */
    g_autofree char *source = g_canonicalize_filename(job->entry, NULL);

    VfJsonWriter json = {.out = g_string_new(NULL)};
    vf_json_open(&json, '{');
    vf_json_member(&json, "entry", job->entry);
    vf_json_member(&json, "source", source);
    vf_json_member(&json, "printers", job->printers);
    vf_json_member(&json, "text", job->source);
    vf_json_member_int(&json, "record", job->record);
    vf_json_key(&json, "auto_loads");
    vf_json_put_bool(&json, job->auto_loads);
    vf_json_key(&json, "script");
    put_script(&json, job->crate);

    vf_json_key(&json, "commands");
    vf_json_open(&json, '[');
    for (char **command = job->commands; command && *command; command++)
        vf_json_put_string(&json, *command);
    vf_json_close(&json, ']');

    vf_json_key(&json, "variables");
    vf_json_open(&json, '[');
    for (guint i = 0; i < job->variables.len; i++)
        put_variable(&json, job->variables.at[i]);
    vf_json_close(&json, ']');

    vf_json_close(&json, '}');
    return json.out;
}

static bool write_files(const Job *job, GError **error)
{
    g_autoptr(GString) request = request_for(job);
    const struct {
        const char *name, *text;
    } files[] = {
        {.name = "request.json", .text = request->str},
        {.name = "answer.py", .text = ANSWER_PY},
        {.name = "gdb_console.py", .text = GDB_CONSOLE_PY},
        {.name = "in_gdb.py", .text = IN_GDB_PY},
        {.name = "in_lldb.py", .text = IN_LLDB_PY},
        {.name = "inspection.py", .text = INSPECTION_PY},
        {.name = "layout.py", .text = LAYOUT_PY},
        {.name = "lldb_console.py", .text = LLDB_CONSOLE_PY},
        {.name = "lookup.py", .text = LOOKUP_PY},
        {.name = "mask.py", .text = MASK_PY},
        {.name = "record.py", .text = RECORD_PY},
        {.name = "script.py", .text = SCRIPT_PY},
        {.name = "view.py", .text = VIEW_PY},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autofree char *path = vf_path_join(job->folder, files[i].name);
        if (!vf_replace_file(path, files[i].text, strlen(files[i].text), error))
            return false;
    }
    return true;
}

static bool run_debugger(const Job *job, const Debugger *debugger)
{
    g_setenv(FOLDER_VARIABLE, job->folder, true);
    g_setenv("PYTHONDONTWRITEBYTECODE", "1", true); /* it would go into Rust's sysroot */
    g_setenv("LC_ALL", "C.UTF-8", true);
    g_unsetenv("DEBUGINFOD_URLS"); /* so that nothing is downloaded */

    const char *argv[1 + G_N_ELEMENTS(debugger->arguments)] = {job->debugger};
    memcpy(argv + 1, debugger->arguments, sizeof debugger->arguments);
    return run_under_subreaper(argv);
}

static const VfJson *read_answer(const Job *job)
{
    g_autofree char *path = vf_path_join(job->folder, "answer.json");
    g_autoptr(GString) text = vf_read_file(path, MAX_ANSWER_SIZE, NULL);
    if (!text)
        return NULL;

    /* Parsed JSON points into its text. */
    const char *lasting_text = vf_arena_strndup(job->arena, text->str, text->len);
    return vf_json_parse(job->arena, lasting_text, text->len, NULL);
}

int ask_debugger(const Job *job, const Debugger *debugger, const VfJson **answer)
{
    g_autoptr(GError) error = NULL;
    if (!write_files(job, &error))
        return vf_driver_trouble("%s", error->message);

    *answer = NULL;
    if (run_debugger(job, debugger))
        *answer = read_answer(job);

    const char *message = vf_json_string(job->arena, vf_json_get(*answer, "error"));
    if (message)
        return vf_driver_trouble("%s", message);
    if (!vf_json_get(*answer, "variables"))
        return vf_driver_trouble("%s: %s gave no answer", job->entry, job->debugger);
    return 0;
}
