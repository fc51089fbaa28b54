#include "expand/modules.h"

#include "expand/attributes.h"
#include "syntax/parse.h"

static const char *join(Session *session, const char *folder, const char *name)
{
    return g_path_is_absolute(name) ? name : vf_arena_printf(session->arena, "%s/%s", folder, name);
}

static ModulePlace place_of_file(Session *session, const char *file, const ModulePlace *outer)
{
    g_autofree char *folder = g_path_get_dirname(file);
    const char *base = vf_arena_strdup(session->arena, folder);
    return (ModulePlace){outer, file, base, base};
}

static Node *load(Session *session, const char *path, GError **error)
{
    const SourceFile *file = session_load(session, path, error);
    const char *problem = NULL;
    Node *contents = file ? parse_file(session, file, &problem) : NULL;
    if (!contents)
        session_give_up(session, file ? problem : "module file that can't be read");
    return contents;
}

Node *load_root(Session *session, const char *entry, ModulePlace *place, GError **error)
{
    *place = place_of_file(session, entry, NULL);
    return load(session, entry, error);
}

static const char *find_file(Session *session, const Node *module, const char *path,
                             const ModulePlace *outer, ModulePlace *place)
{
    const char *folder = join(session, outer->children, module->name.text);
    const char *flat = vf_arena_printf(session->arena, "%s.rs", folder),
               *nested = join(session, folder, "mod.rs");
    bool is_flat = g_file_test(flat, G_FILE_TEST_EXISTS);
    *place = place_of_file(session,
                           path      ? join(session, outer->base, path)
                           : is_flat ? flat
                                     : nested,
                           outer);
    if (!path)
        place->children = folder;
    if (!path && is_flat == g_file_test(nested, G_FILE_TEST_EXISTS))
        return is_flat ? "module with two files" : "module with no file";
    for (; outer; outer = outer->outer)
        if (same_text(outer->file, place->file))
            return "module that includes itself";
    return session->files.len >= MAX_FILES ? "file limit" : NULL;
}

bool enter_module(Session *session, Node *module, const ModulePlace *outer, ModulePlace *place)
{
    const char *path = attribute_value(session, module, "path");
    if (!(module->flags & F_OUT_OF_LINE)) {
        const char *folder = path ? join(session, outer->base, path)
                                  : join(session, outer->children, module->name.text);
        *place = (ModulePlace){outer, outer->file, folder, folder};
        return true;
    }
    const char *problem = find_file(session, module, path, outer, place);
    if (problem)
        session_give_up(session, problem);
    const Node *contents = problem ? NULL : load(session, place->file, NULL);
    if (!contents)
        return false;
    module->list = contents->list;
    EACH (Node, attribute, contents->attributes)
        vf_list_push(session->arena, &module->attributes, attribute);
    return true;
}
