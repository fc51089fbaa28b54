/* Parts a language's files into the runs of its tool: each, a folder at a time, or all at once. */
#include "compile.h"

#include <string.h>

/* With `roots`, the files that lead to the others; else the rest. */
static void add_units(VfList *list, const Workspace *workspace, const Code *code, Role role,
                      bool roots)
{
    VfArena *arena = code->arena;
    const char *const *words = workspace->tool.words;
    bool takes_folder = role == ROLE_SOURCE && command_uses(words, "{dir}");
    bool takes_all = role == ROLE_SOURCE && command_uses(words, "{files}");
    bool takes_one_source = role == ROLE_SOURCE && !takes_folder && !takes_all;

    g_autoptr(GHashTable) units = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < code->files.len; i++) {
        CodeFile *file = code->files.at[i];
        if (file->language != workspace->language || file->role != role)
            continue;
        bool is_root = takes_one_source && file_is_one_of(file, file->language->roots);
        if (is_root != roots)
            continue;

        const char *key = takes_all ? "" : file->name;
        if (takes_folder) {
            g_autofree char *folder = g_path_get_dirname(file->name);
            key = vf_arena_printf(arena, "./%s", folder);
        }

        Unit *unit = g_hash_table_lookup(units, key);
        if (!unit) {
            unit = VF_NEW(arena, Unit);
            unit->folder = takes_folder ? key : NULL;
            g_hash_table_insert(units, (char *)key, unit);
            vf_list_push(arena, list, unit);
        }
        vf_list_push(arena, &unit->files, file);
    }
}

VfList units_plan(const Workspace *workspace, const Code *code)
{
    VfList units = {0};
    add_units(&units, workspace, code, ROLE_SOURCE, /*roots=*/true);
    add_units(&units, workspace, code, ROLE_SOURCE, /*roots=*/false);
    add_units(&units, workspace, code, ROLE_HEADER, /*roots=*/false);
    return units;
}

/* Writes a source file that includes the header, and returns its path. */
static const char *write_includer(const Workspace *workspace, const CodeFile *header,
                                  GError **error)
{
    if (strpbrk(header->name, "\"\\\r\n")) {
        vf_fail(error, "%s: a file with this name can't be included", header->name);
        return NULL;
    }

    const Language *language = workspace->language;
    g_autofree char *included = vf_path_join("../src", header->name);
    const VfTemplateVariable variables[] = {{.name = "{file}", .value = included}, {0}};
    g_autofree char *text = vf_template_expand(language->includer, variables);

    const char *path = vf_arena_printf(workspace->arena, "%s/includer.%s", workspace->tmp,
                                       language->extensions[0]);
    return vf_replace_file(path, text, strlen(text), error) ? path : NULL;
}

static bool collect_paths(const Workspace *workspace, const Unit *unit, VfList *paths,
                          GError **error)
{
    if (unit->folder) {
        vf_list_push(workspace->arena, paths, unit->folder);
        return true;
    }

    for (guint i = 0; i < unit->files.len; i++) {
        const CodeFile *file = unit->files.at[i];
        const char *path = file->name;
        if (file->role == ROLE_HEADER)
            path = write_includer(workspace, file, error);
        if (!path)
            return false;
        vf_list_push(workspace->arena, paths, path);
    }
    return true;
}

VfOutput *unit_run(const Workspace *workspace, const char *const *words, const Unit *unit,
                   GError **error)
{
    VfList paths = {0};
    if (!collect_paths(workspace, unit, &paths, error))
        return NULL;
    return workspace_run(workspace, words, &paths, error);
}
