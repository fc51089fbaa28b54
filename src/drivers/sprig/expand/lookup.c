/* Which macro a path names: one in textual scope, an exported one, or one that `use` brings. */
#include "expand/expander.h"
#include "library/library.h"

enum {
    MAX_LOOKUP_STEPS = 10000,
    MAX_IMPORT_CHAIN = 16
};

typedef struct {
    Symbol name;          /* NULL for a glob */
    VfList path;          /* of segments */
    const Macro *textual; /* what `use name` meant where it stands */
} MacroImport;

typedef struct {
    Expander *x;
    int steps_left, depth;
} Lookup;

static void add_imports(Expander *x, const Node *tree, VfList prefix, bool in_place)
{
    VfArena *arena = x->session->arena;
    VfList path = list_copy(prefix);
    if (tree->path) {
        EACH (Node, segment, tree->path->list)
            vf_list_push(arena, &path, segment);
    }
    EACH (Node, inner, tree->list)
        add_imports(x, inner, path, in_place);
    if (!path.len || (tree->kind != N_USE_NAME && tree->kind != N_USE_GLOB))
        return;
    Symbol last = ((Node *)path.at[path.len - 1])->name.text;
    const Macro *textual =
        in_place && path.len == 1 ? g_hash_table_lookup(x->in_scope, last) : NULL;
    MacroImport *import = VF_NEW(arena, MacroImport);
    *import = (MacroImport){tree->kind == N_USE_GLOB ? NULL : tree->name.text, path, textual};
    vf_list_push(arena, import->name ? &x->scope->imports : &x->scope->globs, import);
    if (import->name)
        g_hash_table_add(x->imported, (void *)import->name);
}

void note_macro_imports(Expander *x, const Node *use)
{
    add_imports(x, use, (VfList){0}, true);
}

/* Imports are noted here, since a call may come before one, and again where they stand. */
void enter_macro_scope(Expander *x, const Node *node)
{
    MacroScope *scope = VF_NEW(x->session->arena, MacroScope);
    *scope = (MacroScope){x->scope, node};
    if (x->scope && node->kind == N_MOD)
        vf_list_push(x->session->arena, &x->scope->modules, scope);
    x->scope = scope;
    EACH (Node, item, node->list)
        if (item->kind == N_USE && !item->attributes.len)
            add_imports(x, item, (VfList){0}, false);
}

void find_exported_macros(Expander *x, const Node *node, int depth)
{
    if (!node || depth > MAX_NESTING || node_attribute(node, "cfg"))
        return;
    if (node->kind == N_MACRO_RULES && node_attribute(node, "macro_export"))
        g_hash_table_insert(x->exported, (void *)node->name.text, macro_compile(x->session, node));
    find_exported_macros(x, node->body, depth + 1);
    EACH (Node, inner, node->list)
        if (node_is_item(inner))
            find_exported_macros(x, inner, depth + 1);
}

static const MacroScope *module_of(const MacroScope *scope)
{
    while (scope && scope->node->kind != N_MOD)
        scope = scope->outer;
    return scope;
}

static const MacroScope *root_of(const MacroScope *scope)
{
    while (scope->outer)
        scope = scope->outer;
    return scope;
}

static const MacroScope *step_into(Lookup *l, const MacroScope *scope, Symbol name)
{
    if (vf_is_one_of(name, "crate $crate"))
        return root_of(scope);
    if (vf_is_one_of(name, "self super"))
        return module_of(same_text(name, "self") ? scope : module_of(scope)->outer);
    for (; scope; scope = scope->node->kind == N_MOD ? NULL : scope->outer) {
        EACH (MacroScope, module, scope->modules)
            if (l->steps_left-- > 0 && module->node->name.text == name)
                return module;
    }
    return NULL;
}

/* One that a crate other than the standard ones exports. */
static const Macro *find_foreign(Expander *x, Symbol crate, Symbol name)
{
    const Def *def =
        library_macro(x->session, vf_arena_printf(x->session->arena, "%s::%s", crate, name));
    if (def && !g_hash_table_contains(x->exported, def))
        g_hash_table_insert(x->exported, (void *)def, macro_compile(x->session, def->node));
    return def ? g_hash_table_lookup(x->exported, def) : NULL;
}

static FoundMacro find_in_crate(Lookup *l, Symbol crate, Symbol name)
{
    EACH (Node, item, l->x->crates)
        if (item->name.text == crate)
            crate = path_segment(item->path, 0)->name.text;
    /* The last two are modules of `core` that a program may have imported. */
    if (vf_is_one_of(crate + (*crate == '$'), "std core alloc ptr mem"))
        return (FoundMacro){.standard = name};
    return (FoundMacro){find_foreign(l->x, crate, name)};
}

static const Macro *find_macro_use(Expander *x, Symbol name)
{
    const Macro *macro = NULL;
    EACH (Node, item, x->crates) {
        Symbol crate = path_segment(item->path, 0)->name.text;
        if (!macro && node_attribute(item, "macro_use") && !vf_is_one_of(crate, "std core alloc"))
            macro = find_foreign(x, crate, name);
    }
    return macro;
}

static FoundMacro find_in(Lookup *l, const MacroScope *scope, Symbol name);

/* `name` in the module that the first `count` segments lead to. */
static FoundMacro find_below(Lookup *l, const MacroScope *scope, VfList path, guint count,
                             Symbol name)
{
    for (guint i = 0; i < count && scope; i++) {
        Symbol segment = ((Node *)path.at[i])->name.text;
        scope = step_into(l, scope, segment);
        if (!scope && !i)
            return find_in_crate(l, segment, name);
    }
    return scope ? find_in(l, scope, name) : (FoundMacro){0};
}

static FoundMacro follow(Lookup *l, const MacroScope *scope, const MacroImport *import, Symbol name)
{
    VfList path = import->path;
    Symbol first = ((Node *)path.at[0])->name.text,
           last = ((Node *)path.at[path.len - 1])->name.text;
    if (import->name && import->textual)
        return (FoundMacro){import->textual};
    if (l->x->session->edition == 2015 && !vf_is_one_of(first, "self super"))
        scope = root_of(scope);
    if (!import->name)
        return (FoundMacro){find_below(l, scope, path, path.len, name).macro};
    return path.len == 1 && last == name && scope->outer
               ? (FoundMacro){0}
               : find_below(l, scope, path, path.len - 1, last);
}

static FoundMacro find_in(Lookup *l, const MacroScope *scope, Symbol name)
{
    FoundMacro found = {scope->outer ? NULL : g_hash_table_lookup(l->x->exported, name)};
    /* The later note of an import knows more. Globs come last. */
    const VfList lists[] = {
        g_hash_table_contains(l->x->imported, name) ? scope->imports : (VfList){0}, scope->globs};
    l->depth++;
    for (size_t pass = 0; pass < G_N_ELEMENTS(lists) && l->depth < MAX_IMPORT_CHAIN; pass++) {
        for (guint i = lists[pass].len; i-- && !found.macro && !found.standard;) {
            const MacroImport *import = lists[pass].at[i];
            if ((!import->name || import->name == name) && l->steps_left-- > 0)
                found = follow(l, scope, import, name);
        }
    }
    l->depth--;
    return found;
}

FoundMacro find_macro(Expander *x, const Node *path)
{
    Lookup l = {x, MAX_LOOKUP_STEPS};
    Symbol name = path_segment(path, 0)->name.text;
    if (!path_single_name(path))
        return find_below(&l, path->flags & F_GLOBAL ? root_of(x->scope) : x->scope, path->list,
                          path->list.len - 1, name);
    FoundMacro found = {g_hash_table_lookup(x->in_scope, name)};
    for (const MacroScope *scope = x->scope; scope && !found.macro && !found.standard;
         scope = scope->node->kind == N_MOD ? NULL : scope->outer)
        found = find_in(&l, scope, name);
    /* `local_inner_macros` makes the names that a macro writes mean the exported ones. */
    const Mark *mark = path->span.mark;
    const Node *export = mark ? node_attribute(mark->macro, "macro_export") : NULL;
    if (!found.macro && !found.standard)
        found.macro = find_macro_use(x, name);
    if (!found.macro && export && export->tokens.begin < export->tokens.end)
        found.macro = g_hash_table_lookup(x->exported, name);
    if (!found.macro && !found.standard &&
        !vf_is_one_of(name, "addr_of addr_of_mut offset_of pin ready"))
        found.standard = name;
    return found;
}
