/* Flattens a `use` item into one Import for each name or glob. */
#include "resolve/early.h"

static Symbol last_name(PathView path)
{
    const Node *segment = path.segments.at[path.segments.len - 1];
    return segment->name.text;
}

/* `prefix::{self}` */
static bool imports_prefix(const Import *import, bool is_nested)
{
    return is_nested && import->path.segments.len > 1 && import->tree->path->list.len == 1 &&
           same_text(last_name(import->path), "self");
}

static void bind_name(Resolver *r, Import *import, bool is_nested)
{
    VfArena *arena = r->session->arena;
    if (imports_prefix(import, is_nested)) {
        import->types_only = true;
        import->path.segments.len--;
    }

    Symbol source = last_name(import->path);
    Symbol name = import->tree->name.text;
    if (same_text(name, "self"))
        name = source;

    bool ends_in_self = import->path.segments.len > 1 && same_text(source, "self");
    if (ends_in_self || vf_is_one_of(name, "self super crate Self"))
        session_give_up(r->session, "import of a path keyword");

    if (name != source)
        vf_list_push(arena, &r->scope->renames, import);
    if (same_text(name, "_"))
        return;

    Entry *entry = ensure_entry(r, r->scope, name);
    vf_list_push(arena, &entry->imports, import);
    import->entry = entry;
}

static void add_import(Resolver *r, const Def *use, const Node *tree, PathView path)
{
    VfArena *arena = r->session->arena;
    Import *import = VF_NEW(arena, Import);
    *import = (Import){
        .scope = r->scope, .visible = use->visible, .item = use->node, .tree = tree, .path = path};
    vf_list_push(arena, &r->imports, import);

    /* The library's own prelude is a glob import that counts in every module. */
    if (r->session->makes_snapshot && node_attribute(use->node, "prelude_import"))
        g_hash_table_insert(r->preludes, r->scope, import);
    else if (tree->kind == N_USE_GLOB)
        vf_list_push(arena, &r->scope->globs, import);
    else if (tree->kind == N_USE_NAME)
        bind_name(r, import, tree != use->node->list.at[0]);
}

static void add_tree(Resolver *r, const Def *use, const Node *tree, PathView prefix)
{
    PathView path = prefix;
    if (prefix.segments.len == 0 && !prefix.global)
        path.start = tree->span;
    if (tree->path->flags & F_GLOBAL) {
        path.global = true;
        if (prefix.segments.len > 0)
            session_give_up(r->session, "`::` inside an import");
    }

    path.segments = list_copy(prefix.segments);
    EACH (Node, segment, tree->path->list)
        vf_list_push(r->session->arena, &path.segments, segment);

    if (tree->list.len == 0)
        add_import(r, use, tree, path);
    EACH (Node, inner, tree->list)
        add_tree(r, use, inner, path);
}

void add_imports(Resolver *r, const Def *use, const TextPosition *position)
{
    PathView empty = {.is_import = true};
    /* A snapshot doesn't keep `#[macro_use]`, which says how far a macro is in scope. */
    if (!r->session->makes_snapshot)
        empty.position = position;
    add_tree(r, use, use->node->list.at[0], empty);
}
