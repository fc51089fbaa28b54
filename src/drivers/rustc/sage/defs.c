/* Defs: a number for what Sage numbers, and a path for all else. */
#include "narrowing.h"

#include <string.h>

void sage_note_gap(Sage *sage, const char *what)
{
    if (!g_ptr_array_find_with_equal_func(sage->gaps, what, g_str_equal, NULL))
        g_ptr_array_add(sage->gaps, (void *)what);
}

RrNode *sage_unknown_def(Sage *sage, const char *what)
{
    sage_note_gap(sage, what);
    return rr_external(sage->arena, "?");
}

static RrNode *unnameable(Sage *sage)
{
    return sage_unknown_def(sage, "a union, or another definition that Sage has no path for");
}

typedef struct {
    const char *name, *kind;
} SegmentKind;

static const SegmentKind KINDS[] = {
    {"Mod", "mod"},     {"Fn", "fn"},         {"Struct", "struct"},      {"Enum", "enum"},
    {"Trait", "trait"}, {"Static", "static"}, {"TyAlias", "type_alias"}, {"Type", "type_alias"},
    {"Const", "const"},
};

static RrNode *local_path(Sage *sage, const HirDef *item)
{
    RrNode *def = rr_external(sage->arena, sage->krate);
    for (const char *step = item->path; *step; step += strspn(step, ":")) {
        bool is_nameless = *step == '{';
        step += strcspn(step, ":");
        if (is_nameless)
            continue;
        g_autofree char *prefix = g_strndup(item->path, step - item->path);
        const HirDef *holder = *step ? g_hash_table_lookup(sage->paths, prefix) : item;
        const SegmentKind *kind = holder ? DUMP_ROW(holder->kind, KINDS) : NULL;
        if (!kind)
            return unnameable(sage);
        rr_add_segment(sage->arena, def, kind->kind, holder->name);
    }
    return def;
}

static RrNode *without_impls(Sage *sage, const RrNode *external)
{
    RrNode *def = rr_external(sage->arena, rr_get_text(external, RR_F_KRATE));
    VfList segments = rr_get_list(external, RR_F_SEGMENTS);
    for (guint i = 0; i < segments.len; i++) {
        const char *kind = rr_get_text(segments.at[i], RR_F_KIND);
        if (g_str_equal(kind, "union"))
            return unnameable(sage);
        if (!g_str_equal(kind, "impl"))
            rr_push(sage->arena, def, RR_F_SEGMENTS, segments.at[i]);
    }
    return def;
}

RrNode *sage_def_from_model(Sage *sage, const RrNode *def)
{
    if (def->kind == RR_HANDLE)
        return sage_def(sage, (Definition){def->handle});
    if (def->kind == RR_EXTERNAL)
        return without_impls(sage, def);
    return sage_unknown_def(sage, "a definition that rustc's dumps don't identify");
}

RrNode *sage_def_by_path(Sage *sage, Definition definition)
{
    if (definition.local)
        return local_path(sage, definition.local);
    /* Any name will do for an impl, as its segment is dropped. */
    return sage_def_from_model(sage, lower_def_in_impl(sage->l, definition, "impl"));
}

RrNode *sage_def(Sage *sage, Definition definition)
{
    guint position = GPOINTER_TO_UINT(g_hash_table_lookup(sage->numbers, definition.local));
    if (!position)
        return sage_def_by_path(sage, definition);
    return rr_set_number(rr_node(sage->arena, RR_LOCAL_DEF), RR_F_VALUE, position - 1);
}
