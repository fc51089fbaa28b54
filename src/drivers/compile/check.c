/* Has one language's tool check its files, and keeps track of which it has read. */
#include "compile.h"

#include <string.h>

typedef struct {
    Code *code;
    Workspace *workspace;
    VfList units;
    GHashTable *files_by_name;
} Check;

/* The name comes from the code, so it must not lead out of the folder or pass for an option. */
static bool is_safe_file_name(const char *name)
{
    return *name && !strchr("-@.", *name) && !strchr(name, '/');
}

/* The name that the tool wants the entry to have, or NULL. */
static const char *requested_name(const Check *check, const VfOutput *output)
{
    const Language *language = check->workspace->language;
    if (!language->rename || vf_output_succeeded(output))
        return NULL;

    g_autoptr(GRegex) regex = g_regex_new(language->rename, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match_full(regex, output->out->str, output->out->len, 0, 0, &match, NULL))
        return NULL;

    g_autofree char *last = g_match_info_fetch(match, 1);
    if (!last || !is_safe_file_name(last))
        return NULL;

    g_autofree char *folder = g_path_get_dirname(check->code->entry->name);
    g_autofree char *path = vf_path_join(g_str_equal(folder, ".") ? "" : folder, last);
    const char *name = vf_arena_strdup(check->code->arena, path);
    if (!strchr(last, '.'))
        name = vf_arena_printf(check->code->arena, "%s.%s", path, language->extensions[0]);
    return g_hash_table_contains(check->files_by_name, name) ? NULL : name;
}

/* Runs the tool, and once more if it asks for another name for a file that we have named. */
static VfOutput *run_tool(const Check *check, const Unit *unit, GError **error)
{
    const Workspace *workspace = check->workspace;
    g_autoptr(VfOutput) output = unit_run(workspace, workspace->tool.words, unit, error);
    CodeFile *first = unit->files.at[0];
    if (!output || !first->is_named_by_us)
        return g_steal_pointer(&output);

    const char *name = requested_name(check, output);
    if (!name)
        return g_steal_pointer(&output);

    first->name = name;
    if (!code_copy(check->code, workspace->work, workspace->language->omit, error))
        return NULL;
    return unit_run(workspace, workspace->tool.words, unit, error);
}

/* Keeps the message of a run that failed. Returns whether it did. */
static bool note_refusal(VfArena *arena, Unit *unit, const VfOutput *output)
{
    if (vf_output_succeeded(output))
        return false;

    unit->message = vf_arena_strndup(arena, output->out->str, output->out->len);
    unit->message_length = output->out->len;
    return true;
}

/* Refuses text that the tool would pass over. Returns whether there is any. */
static bool note_missing_code(VfArena *arena, const Language *language, Unit *unit)
{
    for (guint i = 0; language->require && i < unit->files.len; i++) {
        CodeFile *file = unit->files.at[i];
        if (text_matches(language->require, file->text))
            continue;

        unit->files = (VfList){0};
        vf_list_push(arena, &unit->files, file);
        unit->message = vf_arena_printf(arena, "there is no %s in it: nothing matches %s\n",
                                        language->name, language->require);
        unit->message_length = strlen(unit->message);
        return true;
    }
    return false;
}

static void mark_checked(const Check *check, const char *name)
{
    CodeFile *file = g_hash_table_lookup(check->files_by_name, name);
    if (!file)
        return;

    /* Rust can include a Python file as text, which is no check of it. */
    bool is_foreign = file->role == ROLE_SOURCE && file->language != check->workspace->language;
    if (!is_foreign)
        file->is_checked = true;
}

/* Asks the tool which files it has read, since it picks them itself. */
static bool mark_listed(const Check *check, const Unit *unit, GError **error)
{
    const char *const *command = check->workspace->language->list;
    g_autoptr(VfOutput) output = unit_run(check->workspace, command, unit, error);
    if (!output)
        return false;
    if (!vf_output_succeeded(output))
        return vf_fail(error, "%s can't list its files: %s", command[0], output->out->str);

    g_auto(GStrv) names = g_strsplit(output->out->str, "\n", -1);
    for (guint i = 0; names[i]; i++)
        mark_checked(check, names[i]);
    return true;
}

static bool check_unit(const Check *check, Unit *unit, GError **error)
{
    const Workspace *workspace = check->workspace;
    const Language *language = workspace->language;
    g_autoptr(VfOutput) output = run_tool(check, unit, error);
    if (!output)
        return false;
    if (note_refusal(workspace->arena, unit, output))
        return true;
    if (note_missing_code(workspace->arena, language, unit))
        return true;

    VfList included = {0};
    depends_read(workspace, &included);

    if (workspace->is_package && language->then) {
        g_autoptr(VfOutput) second = unit_run(workspace, language->then, unit, error);
        if (!second)
            return false;
        if (note_refusal(workspace->arena, unit, second))
            return true;
    }

    for (guint i = 0; i < included.len; i++)
        mark_checked(check, included.at[i]);
    if (workspace->is_package && language->list)
        return mark_listed(check, unit, error);

    for (guint i = 0; i < unit->files.len; i++) {
        CodeFile *file = unit->files.at[i];
        file->is_checked = true;
    }
    return true;
}

/* A header or a module that is good where it is included need not stand alone. */
static bool is_covered(const Unit *unit)
{
    for (guint i = 0; i < unit->files.len; i++) {
        const CodeFile *file = unit->files.at[i];
        if (!file->is_checked)
            return false;
    }
    return true;
}

/* Sets the result from the first unit that stays refused. */
static void find_refusal(const Check *check, CheckResult *result)
{
    for (guint i = 0; i < check->units.len; i++) {
        const Unit *unit = check->units.at[i];
        if (!unit->message || is_covered(unit))
            continue;

        result->outcome = CHECK_REJECTED;
        g_string_append_len(result->message, unit->message, unit->message_length);

        /* The way from an includer back to the copy is ours, and says nothing. */
        const CodeFile *first = unit->files.at[0];
        if (first->role == ROLE_HEADER)
            g_string_replace(result->message, "../src/", "", 0);

        result->file = rejection_find_file(&check->code->files, result->message);
        if (!result->file)
            result->file = first;
        return;
    }
}

bool check_in_workspace(Workspace *workspace, Code *code, CheckResult *result, GError **error)
{
    if (!workspace_open(workspace, error))
        return false;
    if (!code_copy(code, workspace->work, workspace->language->omit, error))
        return false;

    g_autoptr(GHashTable) files_by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < code->files.len; i++) {
        CodeFile *file = code->files.at[i];
        g_hash_table_insert(files_by_name, (char *)file->name, file);
    }

    Check check = {
        .code = code,
        .workspace = workspace,
        .units = units_plan(workspace, code),
        .files_by_name = files_by_name,
    };
    for (guint i = 0; i < check.units.len; i++) {
        Unit *unit = check.units.at[i];
        if (!is_covered(unit) && !check_unit(&check, unit, error))
            return false;
    }

    find_refusal(&check, result);
    return true;
}
