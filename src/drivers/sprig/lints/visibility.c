/* Which items another crate can name or reach, and the lints about that. */
#include "lints/linter.h"

#include "expand/attributes.h"
#include "wellformed/declaration.h"

/* A set of items that grows until nothing more follows from it. */
typedef struct {
    const Linter *l;
    GHashTable *items;
    GHashTable *opened; /* the modules whose public names are in the set */
    VfList waiting;
    bool follows_signatures;
} Spread;

static bool is_own_item(const Def *def)
{
    return def && def->kind == DEF_ITEM && !def_is_external(def);
}

const Def *impl_subject(const Linter *l, const Node *impl)
{
    const Type *type = lower_type(l->program, impl->type);
    for (int depth = 0; type->kind == TY_ALIAS && depth < MAX_NESTING; depth++)
        type = lower_type(l->program, type->def->node->type);

    if (type->kind == TY_DYN && type->args.len > 0)
        type = type_arg(type, 0);
    else if (type->kind != TY_ADT)
        return NULL;
    return is_own_item(type->def) ? type->def : NULL;
}

void for_each_named_item(const Linter *l, const Node *node, DefVisitor *visit, void *data)
{
    if (!node || node_is_item(node))
        return;

    const Def *def = node_def(l->session, node);
    if (node->kind == N_PATH && is_own_item(def))
        visit(data, def);

    for (int i = 0; i < NODE_CHILDREN; i++)
        for_each_named_item(l, node->children[i], visit, data);
    EACH (Node, element, node->list)
        for_each_named_item(l, element, visit, data);
}

static void add_item(Spread *spread, const Def *def)
{
    if (is_own_item(def) && g_hash_table_add(spread->items, (void *)def))
        vf_list_push(spread->l->session->arena, &spread->waiting, def);
}

static void add_members(Spread *spread, const Def *owner);

static void add_imported(Spread *spread, const Node *tree)
{
    EACH (Node, inner, tree->list)
        add_imported(spread, inner);

    const ImportUse *import = node_map_get(&spread->l->program->crate->imports, tree);
    if (!import)
        return;

    EACH (Def, target, import->targets) {
        if (tree->kind != N_USE_GLOB)
            add_item(spread, target);
        else if (is_own_item(target))
            add_members(spread, target);
    }
}

static void add_member(Spread *spread, const Def *owner, const Node *member)
{
    if (member->kind == N_EXTERN_BLOCK) {
        EACH (Node, item, member->list)
            add_member(spread, owner, item);
        return;
    }

    bool inherits = def_is(owner, N_ENUM) || def_is(owner, N_VARIANT) || def_is(owner, N_TRAIT) ||
                    is_trait_impl(owner->node);
    if (!inherits && !is_written_pub(member))
        return;

    if (member->kind == N_USE)
        add_imported(spread, member);
    else
        add_item(spread, node_def(spread->l->session, member));
}

static void add_members(Spread *spread, const Def *owner)
{
    if (def_is(owner, N_FN) || def_is(owner, N_ALIAS))
        return;
    if (!g_hash_table_add(spread->opened, (void *)owner))
        return;

    EACH (Node, member, owner->node->list)
        add_member(spread, owner, member);
}

/* A private type stays private, even where a public signature names it. */
static void add_if_pub(void *data, const Def *def)
{
    if (is_written_pub(def->node))
        add_item(data, def);
}

static void add_signature(Spread *spread, const Node *item)
{
    for_each_named_item(spread->l, item->generics, add_if_pub, spread);
    for_each_named_item(spread->l, item->path, add_if_pub, spread);
    for_each_named_item(spread->l, item->type, add_if_pub, spread);

    if (item->kind == N_FN || item->kind == N_ALIAS)
        EACH (Node, part, item->list)
            for_each_named_item(spread->l, part, add_if_pub, spread);
}

static bool is_in_or_foreign(const Spread *spread, const Def *def)
{
    return !is_own_item(def) || g_hash_table_contains(spread->items, def);
}

/* An impl is as public as its type and its trait. */
static void add_impls(Spread *spread)
{
    const Linter *l = spread->l;
    EACH (Def, item, l->program->crate->items) {
        if (!def_is(item, N_IMPL) || !is_in_or_foreign(spread, impl_subject(l, item->node)))
            continue;

        const Node *trait = item->node->path;
        if (!trait || is_in_or_foreign(spread, node_def(l->session, trait)))
            add_item(spread, item);
    }
}

static GHashTable *spread_from_root(const Linter *l, bool follows_signatures)
{
    g_autoptr(GHashTable) opened = g_hash_table_new(NULL, NULL);
    Spread spread = {
        .l = l,
        .items = g_hash_table_new(NULL, NULL),
        .opened = opened,
        .follows_signatures = follows_signatures,
    };
    add_item(&spread, l->program->crate->root);

    while (spread.waiting.len > 0) {
        const Def *def = spread.waiting.at[--spread.waiting.len];
        add_members(&spread, def);
        if (follows_signatures)
            add_signature(&spread, def->node);
        if (spread.waiting.len == 0)
            add_impls(&spread);
    }
    return spread.items;
}

void find_visibilities(Linter *l)
{
    l->exported = spread_from_root(l, /*follows_signatures=*/false);
    l->reachable = spread_from_root(l, /*follows_signatures=*/true);
}

bool is_exported(const Linter *l, const Def *def)
{
    return g_hash_table_contains(l->exported, def);
}

bool is_reachable(const Linter *l, const Def *def)
{
    return g_hash_table_contains(l->reachable, def);
}

static bool has_where_clause(const Node *item)
{
    if (item->generics)
        EACH (Node, part, item->generics->list)
            if (part->kind == N_PREDICATE)
                return true;
    return false;
}

/* As rustc's lints show an item: with the bounds after its name. */
static Span definition_span(const Linter *l, const Node *item)
{
    Span span = header_span(l->session, item);
    if (item->kind == N_TRAIT && item->type && item->type->list.len > 0) {
        const Node *last_bound = item->type->list.at[item->type->list.len - 1];
        return span_join(span, last_bound->span);
    }
    if (item->kind == N_ALIAS && item->list.len > 0)
        return span_join(span, ((const Node *)item->list.at[item->list.len - 1])->span);

    /* A function's where-clause counts, and sprig doesn't know where it ends. */
    if (item->kind == N_FN && item->body && has_where_clause(item))
        return (Span){0};
    return span;
}

static bool is_in_reachable_module(const Linter *l)
{
    const Node *parent = ancestor(l, 0);
    return parent->kind == N_MOD && is_reachable(l, node_def(l->session, parent));
}

static bool imports_only_exported(const Linter *l, const Node *tree)
{
    EACH (Node, inner, tree->list)
        if (!imports_only_exported(l, inner))
            return false;

    const ImportUse *import = node_map_get(&l->program->crate->imports, tree);
    if (!import)
        return tree->kind != N_EXTERN_CRATE;

    EACH (Def, target, import->targets) {
        bool is_opened = tree->kind == N_USE_GLOB && import->is_used;
        if (!is_opened && !is_exported(l, target))
            return false;
    }
    return true;
}

void check_unreachable_pub(Linter *l, const Node *node)
{
    if (!is_written_pub(node) || node->kind == N_FIELD)
        return;

    /* An import has a visibility of its own, which sprig doesn't follow through re-exports. */
    if (node->kind == N_USE || node->kind == N_EXTERN_CRATE) {
        if (!is_in_reachable_module(l) && !imports_only_exported(l, node))
            doubt_lint(l, node);
    } else if (!is_reachable(l, node_def(l->session, node))) {
        report_lint(l, node, definition_span(l, node));
    }
}

static bool is_hidden_from_docs(const Node *node)
{
    EACH (Node, attribute, node->attributes) {
        TokenRange arguments = attribute_arguments(attribute);
        if (attribute_is(attribute, "doc") && arguments.begin < arguments.end &&
            token_is(arguments.begin, "hidden"))
            return true;
    }
    return false;
}

static bool has_docs(const Node *node)
{
    EACH (Node, attribute, node->attributes) {
        TokenRange tokens = attribute->tokens;
        if (attribute_is(attribute, "doc") && tokens.begin < tokens.end &&
            token_is(tokens.begin, "="))
            return true;
    }
    return false;
}

static bool needs_docs(const Linter *l, const Node *node)
{
    const Node *parent = ancestor(l, 0);
    switch (node->kind) {
    case N_MACRO_RULES:
        return node_attribute(node, "macro_export") != NULL;
    case N_IMPL:
        return false;
    case N_FIELD:
        if (parent->flags & F_TUPLE)
            return false;
        break;
    default:
        if (is_trait_impl(parent) || node->kind == N_PATH)
            return false;
    }

    const Def *def = node_def(l->session, node);
    return def && def->node == node && is_exported(l, def);
}

static bool is_hidden_here(const Linter *l, const Node *node)
{
    EACH (Node, outer, l->ancestors) {
        if (is_hidden_from_docs(outer))
            return true;

        const Def *subject = outer->kind == N_IMPL ? impl_subject(l, outer) : NULL;
        if (subject && is_hidden_from_docs(subject->node))
            return true;
    }
    return is_hidden_from_docs(node);
}

void check_missing_docs(Linter *l, const Node *node)
{
    if (!needs_docs(l, node) || has_docs(node) || is_hidden_here(l, node))
        return;

    bool is_root = l->ancestors.len == 0;
    if (is_root)
        doubt_lint(l, node);
    else if (node->kind == N_FIELD)
        report_lint(l, node, node->span);
    else if (node->kind == N_VARIANT)
        report_lint(l, node, node->name.span);
    else
        report_lint(l, node, definition_span(l, node));
}
