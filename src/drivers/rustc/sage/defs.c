/* References to definitions. Sage gives some local items a number, and names the rest by path. */
#include "internal.h"

#include <string.h>

void sage_mark_partial(Sage *sage, const char *what)
{
    if (!g_ptr_array_find_with_equal_func(sage->omissions, what, g_str_equal, NULL))
        g_ptr_array_add(sage->omissions, (void *)what);
}

RrNode *sage_unknown_def(Sage *sage, const char *what)
{
    sage_mark_partial(sage, what);
    return rr_external(sage->arena, "?");
}

static RrNode *def_without_path(Sage *sage)
{
    return sage_unknown_def(sage, "a union, or another definition that Sage has no path for");
}

typedef struct {
    const char *name; /* the item's kind in HIR */
    const char *kind; /* Sage's word for it */
} SegmentKind;

static const SegmentKind SEGMENT_KINDS[] = {
    {.name = "Mod", .kind = "mod"},
    {.name = "Fn", .kind = "fn"},
    {.name = "Struct", .kind = "struct"},
    {.name = "Enum", .kind = "enum"},
    {.name = "Trait", .kind = "trait"},
    {.name = "Static", .kind = "static"},
    {.name = "TyAlias", .kind = "type_alias"},
    {.name = "Type", .kind = "type_alias"},
    {.name = "Const", .kind = "const"},
};

/* The item that a prefix of `item`'s path names, or NULL. The prefix ends at `end`. */
static const HirDef *item_at_prefix(const Sage *sage, const HirDef *item, const char *end)
{
    if (*end == '\0')
        return item;

    g_autofree char *prefix = g_strndup(item->path, end - item->path);
    return g_hash_table_lookup(sage->paths, prefix);
}

/* One segment for each step of a path such as "m::{impl#0}::f", but for the steps in braces. */
static RrNode *local_path(Sage *sage, const HirDef *item)
{
    RrNode *def = rr_external(sage->arena, sage->crate_name);
    const char *step = item->path;
    while (*step) {
        const char *end = step + strcspn(step, ":");
        bool has_name = *step != '{';
        step = end + strspn(end, ":");
        if (!has_name)
            continue;

        const HirDef *named = item_at_prefix(sage, item, end);
        const SegmentKind *kind = named ? DUMP_ROW(named->kind, SEGMENT_KINDS) : NULL;
        if (!kind)
            return def_without_path(sage);
        rr_add_segment(sage->arena, def, kind->kind, named->name);
    }
    return def;
}

/* Sage's path for a definition of another crate is the model's, without the impl segments. */
static RrNode *external_path(Sage *sage, const RrNode *external)
{
    RrNode *def = rr_external(sage->arena, rr_get_text(external, RR_F_KRATE));
    VfList segments = rr_get_list(external, RR_F_SEGMENTS);
    for (guint i = 0; i < segments.len; i++) {
        const char *kind = rr_get_text(segments.at[i], RR_F_KIND);
        if (g_str_equal(kind, "union"))
            return def_without_path(sage);
        if (!g_str_equal(kind, "impl"))
            rr_push(sage->arena, def, RR_F_SEGMENTS, segments.at[i]);
    }
    return def;
}

RrNode *sage_def_from_model(Sage *sage, const RrNode *def)
{
    if (def->kind == RR_HANDLE)
        return sage_def(sage, (Definition){.local = def->handle});
    if (def->kind == RR_EXTERNAL)
        return external_path(sage, def);
    return sage_unknown_def(sage, "a definition that rustc's dumps don't identify");
}

RrNode *sage_def_by_path(Sage *sage, Definition definition)
{
    if (definition.local)
        return local_path(sage, definition.local);

    /* Any name will do for an impl, as its segment is dropped. */
    return sage_def_from_model(sage, lower_def_in_impl(sage->lowering, definition, "impl"));
}

RrNode *sage_def(Sage *sage, Definition definition)
{
    gpointer entry = g_hash_table_lookup(sage->numbers, definition.local);
    if (!entry)
        return sage_def_by_path(sage, definition);

    guint number = GPOINTER_TO_UINT(entry) - 1;
    return rr_set_number(rr_node(sage->arena, RR_LOCAL_DEF), RR_F_VALUE, number);
}
