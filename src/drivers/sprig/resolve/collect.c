/* Walks a file or a macro's output: applies `cfg`, loads modules, gives each item a Def, and finds
 * the invocations. While a snapshot is made, rustc has done all but the Defs. */
#include "expand/attributes.h"
#include "resolve/early.h"

static bool is_expanding(const Collector *c)
{
    return !c->session->makes_snapshot;
}

static const TextPosition *next_position(Collector *c, Site site)
{
    TextPosition *position = VF_NEW(c->session->arena, TextPosition);
    *position = (TextPosition){.call = site.call, .index = c->positions++};
    if (site.call)
        position->depth = site.call->depth + 1;
    return position;
}

Invocation *invocation_new(Collector *c, Site site, MacroKind kind, const Node *path, Node *node)
{
    Invocation *invocation = VF_NEW(c->session->arena, Invocation);
    *invocation = (Invocation){
        .kind = kind,
        .path = path,
        .node = node,
        .site = site,
        .position = next_position(c, site),
    };
    return invocation;
}

/* What a macro call in the `list` of this node stands for. */
static Syntax element_syntax(const Node *owner)
{
    switch (owner->kind) {
    case N_MOD:
    case N_TRAIT:
    case N_IMPL:
    case N_EXTERN_BLOCK:
        return SYNTAX_ITEMS;
    case N_BLOCK:
        return SYNTAX_STATEMENTS;
    case N_ARGUMENTS:
    case N_TYPE_TUPLE:
        return SYNTAX_TYPE;
    case N_PAT_TUPLE:
    case N_PAT_TUPLE_STRUCT:
    case N_PAT_SLICE:
    case N_PAT_OR:
        return SYNTAX_PATTERN;
    default:
        return SYNTAX_EXPR;
    }
}

static Syntax child_syntax(const Node *node, Node *const *child)
{
    if (child == &node->type)
        return SYNTAX_TYPE;
    if (child == &node->pat)
        return SYNTAX_PATTERN;
    return SYNTAX_EXPR;
}

void collect_slot(Collector *c, Site site, Node **slot, Syntax syntax)
{
    Node *node = *slot;
    if (node->kind != N_MACRO_CALL) {
        collect_node(c, site, node);
        return;
    }

    note_attributes(c, site, node);
    Invocation *invocation = invocation_new(c, site, MACRO_BANG, node->path, node);
    invocation->syntax = syntax;
    invocation->slot = slot;
    vf_list_push(c->session->arena, &c->found, invocation);
}

/* The invocation's output will take its node's place in the owner's list. */
static void splice_later(Collector *c, const Node *owner, Invocation *invocation)
{
    invocation->syntax = element_syntax(owner);
    invocation->owner = owner;
    vf_list_push(c->session->arena, &c->found, invocation);
    vf_list_push(c->session->arena, &c->spliced_owners, owner);
}

static void collect_item(Collector *c, Site site, const Node *owner, Node *node)
{
    Resolver *r = c->r;
    r->scope = site.scope;
    Def *def = def_new(r, DEF_ITEM, node);
    if (owner->kind == N_EXTERN_BLOCK) {
        node->flags |= F_FOREIGN;
        def->block = owner;
    }
    define_item(r, def, next_position(c, site));
    if (node->kind == N_MACRO_RULES && is_expanding(c))
        check_macro_rules(&c->expander, node);

    Site inside = site;
    inside.item = def;
    if (node->kind == N_MOD) {
        inside.scope = def;
        def->is_incomplete = site.place && site.place->is_missing;
    }
    collect_node(c, inside, node);

    /* These depend on which parts `cfg` has kept. */
    r->scope = site.scope;
    def->unsupported = unsupported_item(def);
    if (def_is_adt(def))
        define_members(r, def);
    if (node->kind == N_TRAIT || node->kind == N_IMPL)
        vf_list_push(c->session->arena, &c->member_owners, def);
}

/* False if the inner attributes of the module's file remove it. */
static bool collect_module(Collector *c, Site site, const Node *owner, Node *module)
{
    site.place = enter_module(c->session, module, site.place);
    if (!site.place)
        return false;

    bool is_kept = configure(c->session, module);
    if (is_kept)
        collect_item(c, site, owner, module);
    return is_kept;
}

/* For an element of a module, a block, a trait, an impl or an extern block. False to drop it. */
static bool collect_declaration(Collector *c, Site site, const Node *owner, Node *node)
{
    bool is_call = node->kind == N_MACRO_CALL;
    const Node *attribute = NULL;
    if (is_expanding(c) && (is_call || node_is_item(node)))
        attribute = attribute_macro_of(node);

    bool is_member = owner->kind == N_TRAIT || owner->kind == N_IMPL;
    if (node->kind == N_UNSUPPORTED && !is_member && !(node->flags & F_ITEMLESS))
        open_scope(site.scope, node_describe(node));

    if (attribute)
        splice_later(c, owner, invocation_new(c, site, MACRO_ATTRIBUTE, attribute->path, node));
    else if (is_call)
        splice_later(c, owner, invocation_new(c, site, MACRO_BANG, node->path, node));
    else if (is_member || !node_is_item(node))
        collect_node(c, site, node);
    else if (node->kind == N_MOD && is_expanding(c))
        return collect_module(c, site, owner, node);
    else
        collect_item(c, site, owner, node);
    return true;
}

static bool is_configured(Collector *c, Node *node)
{
    if (!is_expanding(c))
        return true;

    bool is_kept = configure(c->session, node);
    /* An expression's attributes decide on its statement. */
    if (is_kept && node->kind == N_STATEMENT && node->operand)
        is_kept = configure(c->session, node->operand);
    return is_kept;
}

void collect_list(Collector *c, Site site, const Node *owner, VfList *elements)
{
    Syntax syntax = element_syntax(owner);
    guint kept = 0;
    for (guint i = 0; i < elements->len && !c->session->gave_up; i++) {
        Node **slot = (Node **)&elements->at[kept];
        *slot = elements->at[i];
        bool is_kept = is_configured(c, *slot);
        if (!is_kept)
            continue;

        if (syntax == SYNTAX_ITEMS || syntax == SYNTAX_STATEMENTS)
            is_kept = collect_declaration(c, site, owner, *slot);
        else
            collect_slot(c, site, slot, syntax);
        if (is_kept)
            kept++;
    }
    elements->len = kept;
}

static void collect_children(Collector *c, Site site, Node *node)
{
    for (Node **child = node->children; child < node->children + NODE_CHILDREN; child++) {
        if (!*child)
            continue;

        bool is_kept = is_configured(c, *child);
        if (!is_kept)
            session_give_up(c->session, "cfg on an operand");
        collect_slot(c, site, child, child_syntax(node, child));
    }
    collect_list(c, site, node, &node->list);
}

static bool may_have_items(const Node *block)
{
    EACH (Node, statement, block->list) {
        if (node_is_item(statement) || statement->kind == N_MACRO_CALL ||
            statement->kind == N_UNSUPPORTED)
            return true;
    }
    return false;
}

void collect_node(Collector *c, Site site, Node *node)
{
    if (site.nesting >= MAX_NESTING)
        session_give_up(c->session, "nesting limit");
    if (c->session->gave_up)
        return;

    if (is_expanding(c))
        note_attributes(c, site, node);
    if (node->kind == N_UNSUPPORTED && !(node->flags & F_ITEMLESS))
        c->r->crate->has_unknown_impls = true;
    if (node->kind == N_ASSIGN)
        expand_destructuring(c->session, node);

    if (node->kind == N_BLOCK && may_have_items(node)) {
        c->r->scope = site.scope;
        site.scope = def_new(c->r, DEF_BLOCK, node);
    }
    site.nesting++;
    collect_children(c, site, node);
}
