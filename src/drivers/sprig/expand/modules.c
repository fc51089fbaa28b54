#include "expand/modules.h"

#include "expand/attributes.h"
#include "syntax/parse.h"

static const char *join(Session *session, const char *folder, const char *name)
{
    if (g_path_is_absolute(name))
        return name;
    return vf_arena_printf(session->arena, "%s/%s", folder, name);
}

static ModulePlace *place_of_file(Session *session, const char *file, const ModulePlace *outer)
{
    g_autofree char *folder = g_path_get_dirname(file);
    const char *base = vf_arena_strdup(session->arena, folder);

    ModulePlace *place = VF_NEW(session->arena, ModulePlace);
    *place = (ModulePlace){.outer = outer, .file = file, .base = base, .children = base};
    return place;
}

const ModulePlace *enter_file(Session *session, const char *file, const ModulePlace *outer)
{
    return place_of_file(session, file, outer);
}

Node *load_module_file(Session *session, const char *path, GError **error)
{
    const SourceFile *file = session_load(session, path, error);
    if (!file) {
        session_give_up(session, "module file that can't be read");
        return NULL;
    }

    const char *problem = NULL;
    Node *contents = parse_file(session, file, &problem);
    if (!contents)
        session_give_up(session, problem);
    return contents;
}

static const ModulePlace *give_up(Session *session, const char *construct)
{
    session_give_up(session, construct);
    return NULL;
}

static const ModulePlace *inline_place(Session *session, const Node *module,
                                       const ModulePlace *outer)
{
    const char *folder = join(session, outer->children, module->name.text);
    const char *path = attribute_value(session, module, "path");
    if (path)
        folder = join(session, outer->base, path);

    ModulePlace *place = VF_NEW(session->arena, ModulePlace);
    *place = (ModulePlace){.outer = outer, .file = outer->file, .base = folder, .children = folder};
    return place;
}

static const ModulePlace *report_missing_file(Session *session, const Node *module,
                                              const ModulePlace *outer)
{
    /* That is one more error. */
    if (!g_str_is_ascii(module->name.text))
        return give_up(session, "module with no file");

    session_error(session, module->span, "module with no file");
    ModulePlace *place = VF_NEW(session->arena, ModulePlace);
    *place = *outer;
    place->is_missing = true;
    return place;
}

/* The file of `mod name;` is name.rs or name/mod.rs, unless `#[path]` names another. */
static const ModulePlace *out_of_line_place(Session *session, const Node *module,
                                            const ModulePlace *outer)
{
    const char *path = attribute_value(session, module, "path");
    if (path)
        return place_of_file(session, join(session, outer->base, path), outer);

    const char *folder = join(session, outer->children, module->name.text);
    const char *flat = vf_arena_printf(session->arena, "%s.rs", folder);
    const char *nested = join(session, folder, "mod.rs");
    bool has_flat = g_file_test(flat, G_FILE_TEST_EXISTS);
    bool has_nested = g_file_test(nested, G_FILE_TEST_EXISTS);
    if (has_flat && has_nested)
        return give_up(session, "module with two files");
    if (!has_flat && !has_nested)
        return report_missing_file(session, module, outer);

    ModulePlace *place = place_of_file(session, has_flat ? flat : nested, outer);
    place->children = folder;
    return place;
}

static bool includes_itself(const ModulePlace *place)
{
    for (const ModulePlace *outer = place->outer; outer; outer = outer->outer) {
        if (same_text(outer->file, place->file))
            return true;
    }
    return false;
}

const ModulePlace *enter_module(Session *session, Node *module, const ModulePlace *outer)
{
    if (!(module->flags & F_OUT_OF_LINE))
        return inline_place(session, module, outer);

    const ModulePlace *place = out_of_line_place(session, module, outer);
    if (!place || place->is_missing)
        return place;
    if (includes_itself(place))
        return give_up(session, "module that includes itself");
    if (session->files.len >= MAX_FILES)
        return give_up(session, "file limit");

    const Node *contents = load_module_file(session, place->file, NULL);
    if (!contents)
        return NULL;

    module->list = contents->list;
    EACH (Node, attribute, contents->attributes)
        vf_list_push(session->arena, &module->attributes, attribute);
    return place;
}
