/* Builds the tree of scopes. */
#include "resolve/resolver.h"

static void collect(Resolver *r, Node *node);

Def *def_new(Resolver *r, DefKind kind, Node *node)
{
    Def *def = VF_NEW(r->session->arena, Def);
    *def = (Def){kind, node ? node->name.text : NULL, node, r->scope};
    if (node)
        set_node_def(r->session, node, def);
    return def;
}

Def *unknown_def(Resolver *r, const char *construct)
{
    Def *def = def_new(r, DEF_UNKNOWN, NULL);
    def->unsupported = construct;
    return def;
}

static Def *child_towards(const Def *ancestor, Def *module, Symbol name)
{
    while (module->parent && enclosing_module(module->parent) != ancestor)
        module = enclosing_module(module->parent);
    return module->name == name ? module : NULL;
}

/* `pub(in path)` must name a module around the item, so no other needs to be known yet. */
static const Def *visibility_of(Resolver *r, const Node *node)
{
    Def *here = enclosing_module(r->scope);
    if (!node->visibility)
        return here;
    if (!node->visibility->path)
        return r->crate->root;
    Def *module = NULL;
    EACH (Node, segment, node->visibility->path->list) {
        Symbol name = segment->name.text;
        if (!module && r->session->edition > 2015 && !vf_is_one_of(name, "self super crate"))
            break;
        if (!module)
            module = vf_is_one_of(name, "self super") ? here : crate_root(r, here);
        if (same_text(name, "super"))
            module = module->parent ? enclosing_module(module->parent) : NULL;
        else if (!vf_is_one_of(name, "self crate"))
            module = child_towards(module, here, name);
        if (!module)
            break;
    }
    if (!module)
        session_give_up(r->session, "visibility that names no enclosing module");
    return module ? module : here;
}

static void define_as(Resolver *r, Def *scope, const Node *node, Namespace ns, Binding binding)
{
    Symbol name = node_def(r->session, node)->name;
    if (same_text(name, "_"))
        return;
    Entry *entry = find_entry(r, scope, name, true);
    if (entry->items[ns].def) {
        report_duplicate(r, entry->definitions[ns], node);
        return;
    }
    entry->items[ns] = binding;
    entry->definitions[ns] = node;
}

static void define(Resolver *r, Def *scope, Def *def, Namespace ns)
{
    define_as(r, scope, def->node, ns, (Binding){def, def->visible});
}

static void add_import(Resolver *r, const Node *tree, PathView path, const Def *visible,
                       bool nested)
{
    VfArena *arena = r->session->arena;
    Import *import = VF_NEW(arena, Import);
    *import = (Import){r->scope, visible, tree, path};
    vf_list_push(arena, &r->imports, import);
    if (tree->kind == N_USE_GLOB)
        vf_list_push(arena, &r->scope->globs, import);
    if (tree->kind != N_USE_NAME)
        return;

    Node **segments = (Node **)path.segments.at;
    guint last = path.segments.len - 1;
    if (nested && last && tree->path->list.len == 1 &&
        same_text(segments[last]->name.text, "self")) {
        import->types_only = true;
        import->path.segments.len = last--;
    }
    Symbol name = same_text(tree->name.text, "self") ? segments[last]->name.text : tree->name.text;
    if (vf_is_one_of(name, "self super crate Self") ||
        (last && same_text(segments[last]->name.text, "self")))
        session_give_up(r->session, "import of a path keyword");
    if (name != segments[last]->name.text)
        vf_list_push(arena, &r->scope->renames, import);
    if (same_text(name, "_"))
        return;
    Entry *entry = find_entry(r, r->scope, name, true);
    vf_list_push(arena, &entry->imports, import);
    import->entry = entry;
}

static void collect_use(Resolver *r, const Node *tree, PathView prefix, const Def *visible,
                        bool nested)
{
    PathView path = {.global = prefix.global || tree->path->flags & F_GLOBAL, .is_import = true};
    if (prefix.segments.len && tree->path->flags & F_GLOBAL)
        session_give_up(r->session, "`::` inside an import");
    EACH (Node, segment, prefix.segments)
        vf_list_push(r->session->arena, &path.segments, segment);
    EACH (Node, segment, tree->path->list)
        vf_list_push(r->session->arena, &path.segments, segment);
    if (!tree->list.len)
        add_import(r, tree, path, visible, nested);
    EACH (Node, inner, tree->list)
        collect_use(r, inner, path, visible, true);
}

/* A constructor may be named only where all the fields may. */
static void collect_fields(Resolver *r, Def *def)
{
    const Def *constructor = def->visible;
    guint index = 0;
    EACH (Node, node, def->node->list) {
        Def *field = def_new(r, DEF_ITEM, node);
        field->parent = def;
        field->visible = def_is(def, N_VARIANT) ? def->visible : visibility_of(r, node);
        if (!field->name)
            field->name = intern(r->session, vf_arena_printf(r->session->arena, "%u", index));
        field->index = index++;
        define(r, def, field, NS_VALUE);
        if (def_is_within(field->visible, constructor))
            constructor = field->visible;
    }
    if (def->node->flags & (F_TUPLE | F_UNIT))
        define_as(r, def->parent, def->node, NS_VALUE, (Binding){def, constructor});
}

/* The variants of an enum, or the items of a trait or an impl. */
static void collect_members(Resolver *r, Def *owner)
{
    guint index = 0;
    bool is_inherent = def_is(owner, N_IMPL) && !owner->node->path;
    EACH (Node, node, owner->node->list) {
        Def *def = def_new(r, DEF_ITEM, node);
        def->parent = owner;
        def->index = index++;
        def->visible = is_inherent ? visibility_of(r, node) : owner->visible;
        def->unsupported = unsupported_item(def);
        if (!is_inherent && node->visibility)
            session_give_up(r->session, "visibility that is not permitted");
        if (node->kind == N_UNSUPPORTED)
            owner->unsupported = node_describe(node);
        if (node->kind == N_UNSUPPORTED || !def->name)
            continue;
        define(r, owner, def,
               node->kind == N_VARIANT || node->kind == N_ALIAS ? NS_TYPE : NS_VALUE);
        if (node->kind == N_VARIANT)
            collect_fields(r, def);
        else
            vf_list_push(r->session->arena, &find_entry(r, NULL, def->name, true)->associated, def);
    }
}

static void collect_extern_crate(Resolver *r, const Def *def)
{
    Symbol name = path_single_name(def->node->path)->text;
    Def *target = same_text(name, "self") ? crate_root(r, r->scope) : crate_named(r, name);
    if (!target) {
        target = unknown_def(r, "extern crate");
        session_leave_unchecked(r->session, "extern crate");
    }
    if (same_text(def->name, "self"))
        session_give_up(r->session, "`extern crate self` without a name");
    define_as(r, r->scope, def->node, NS_TYPE, (Binding){target, def->visible});
    find_entry(r, r->scope, def->name, true)->is_extern_crate = true;
}

/* Only an exported `macro_rules!` has a path. Others can be imported by their name alone. */
static void collect_macro_rules(Resolver *r, Def *def)
{
    bool is_exported = node_attribute(def->node, "macro_export");
    def->visible = is_exported ? r->crate->root : crate_root(r, def);
    g_hash_table_insert(r->macro_names, (void *)def->name, def);
    if (is_exported)
        define(r, crate_root(r, def), def, NS_MACRO);
}

/* The library's own prelude is a glob import that counts in every module. */
static void collect_prelude(Resolver *r)
{
    g_hash_table_insert(r->preludes, r->scope, r->scope->globs.at[--r->scope->globs.len]);
}

static void collect_children(Resolver *r, Node *node)
{
    for (int i = 0; i < NODE_CHILDREN; i++)
        if (node->children[i])
            collect(r, node->children[i]);
    EACH (Node, element, node->list)
        collect(r, element);
}

static void collect_item(Resolver *r, Node *node);

static void collect_scope(Resolver *r, Def *scope)
{
    Def *outer = r->scope;
    r->scope = scope;
    EACH (Node, element, scope->node->list)
        collect_item(r, element);
    r->scope = outer;
}

/* Any element of a module, a block or an extern block. */
static void collect_item(Resolver *r, Node *node)
{
    if (node->kind == N_UNSUPPORTED && !r->scope->open)
        r->scope->open = node_describe(node);
    if (!node_is_item(node)) {
        collect(r, node);
        return;
    }
    Def *def = def_new(r, DEF_ITEM, node);
    def->visible = node->kind == N_IMPL ? r->crate->root : visibility_of(r, node);
    def->unsupported = unsupported_item(def);
    switch (node->kind) {
    case N_FN:
    case N_CONST:
    case N_STATIC:
        define(r, r->scope, def, NS_VALUE);
        break;
    case N_MOD:
    case N_STRUCT:
    case N_UNION:
    case N_ENUM:
    case N_TRAIT:
    case N_ALIAS:
        define(r, r->scope, def, NS_TYPE);
        break;
    case N_MACRO_RULES:
        collect_macro_rules(r, def);
        break;
    case N_MACRO:
        define(r, r->scope, def, NS_MACRO);
        break;
    case N_USE:
        collect_use(r, node->list.at[0], (PathView){0}, def->visible, false);
        if (r->session->makes_snapshot && node_attribute(node, "prelude_import"))
            collect_prelude(r);
        break;
    case N_EXTERN_CRATE:
        collect_extern_crate(r, def);
        break;
    default:
        break;
    }
    if (node->kind == N_STRUCT || node->kind == N_UNION)
        collect_fields(r, def);
    if (node->kind == N_ENUM || node->kind == N_TRAIT || node->kind == N_IMPL)
        collect_members(r, def);
    if (node->kind == N_MOD) {
        collect_scope(r, def);
    } else if (node->kind == N_EXTERN_BLOCK) {
        EACH (Node, inner, node->list) {
            inner->flags |= F_FOREIGN;
            collect_item(r, inner);
            if (node_def(r->session, inner))
                node_def(r->session, inner)->block = node;
        }
    } else {
        collect(r, node);
    }
}

static bool has_items(const Node *block)
{
    EACH (Node, statement, block->list)
        if (node_is_item(statement) || statement->kind == N_UNSUPPORTED)
            return true;
    return false;
}

static void collect(Resolver *r, Node *node)
{
    if (node->kind == N_UNSUPPORTED)
        r->crate->has_unknown_impls = true;
    if (node->kind == N_BLOCK && has_items(node))
        collect_scope(r, def_new(r, DEF_BLOCK, node));
    else
        collect_children(r, node);
}

void collect_crate(Resolver *r, Node *root)
{
    Def *def = r->session->root ? r->session->root : VF_NEW(r->session->arena, Def);
    *def = (Def){DEF_ITEM, .node = root, .visible = def};
    set_node_def(r->session, root, def);
    r->crate->root = def;
    collect_scope(r, r->crate->root);
}
