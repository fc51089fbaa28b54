/* Goes through the items: their bodies, and the rules for their signatures. */
#include "wellformed/items.h"
#include "checks/checks.h"
#include "consteval/consteval.h"
#include "traits/index.h"
#include "typeck/checker.h"
#include "wellformed/declaration.h"

static void forbid_omitted(Program *p, const Node *node)
{
    if (!node || is_body_syntax(node))
        return;
    if (node->kind == N_TYPE_INFER)
        typed(p->session, node)->type = wrong_type(p, node->span, "`_` in a signature");

    for (int i = 0; i < NODE_CHILDREN; i++)
        forbid_omitted(p, node->children[i]);
    EACH (Node, element, node->list)
        if (!node_is_item(element))
            forbid_omitted(p, element);
}

static void check_discriminants(Program *p, const Node *enumeration)
{
    Type *type = discriminant_type(p, enumeration);
    EACH (Node, variant, enumeration->list)
        if (variant->discriminant)
            check_constant(p, variant->discriminant, type);
}

/* With `--signatures`, the items inside a body are not. */
static bool is_shown(const Program *p, const Def *item)
{
    if (!p->session->signatures_only)
        return true;

    while (item && item->kind != DEF_BLOCK)
        item = item->parent;
    return !item;
}

static void check_item_signature(Program *p, const Def *item)
{
    if (unusable(p, item))
        return;

    const char *unsupported = check_signature(p, item);
    if (unsupported && is_shown(p, item))
        session_leave_unchecked(p->session, unsupported);
}

static void check_item_body(Program *p, const Def *item)
{
    Typed *result = typed(p->session, item->node);
    if (result->is_started || p->depth + DEPTH_OF_A_BODY > MAX_NESTING)
        return;
    result->is_started = true;

    const Type *problem = unusable(p, item);
    if (problem) {
        result->unsupported = problem->name;
        return;
    }

    const char *unchecked = p->session->unchecked;
    p->depth += DEPTH_OF_A_BODY;
    result->unsupported = check_body(p, item, item->node->body);
    p->depth -= DEPTH_OF_A_BODY;
    if (p->session->signatures_only)
        p->session->unchecked = unchecked;
}

static void renew_steps(Program *p)
{
    p->steps_left = CLAMP(p->steps_left, 0, STEPS_IN_RESERVE) + STEPS_PER_NODE;
}

static bool has_unresolved_bound(const Session *session, const Node *node, const void *unused)
{
    /* A `dyn` type only loses the bound. */
    if (is_body_syntax(node) || node->kind == N_TYPE_DYN)
        return false;
    if (node->kind == N_BOUND && path_starts_with(session, node->path, DEF_ERROR))
        return true;
    return any_child(session, node, has_unresolved_bound, unused);
}

static bool has_unresolved_impl_trait(const Session *session, const Node *node, const void *unused)
{
    if (node->kind == N_TYPE_IMPL)
        return has_unresolved_bound(session, node, unused);
    return !is_body_syntax(node) && any_child(session, node, has_unresolved_impl_trait, unused);
}

/* rustc can't go on from a bound whose trait has not been found. */
static bool is_fatal(const Session *session, const Node *item)
{
    if (item->kind == N_TRAIT && any_node(session, list_of(item->type), has_unresolved_bound, NULL))
        return true;
    if (item->kind == N_IMPL && item->path && path_starts_with(session, item->path, DEF_ERROR))
        return true;
    if (item->kind == N_FN && any_node(session, item->list, has_unresolved_impl_trait, NULL))
        return true;
    return item->generics && has_unresolved_bound(session, item->generics, NULL);
}

/* False if nothing more is to be checked. */
static bool check_signatures(Program *p)
{
    EACH (Def, item, p->crate->items) {
        if (p->session->errors.len && is_fatal(p->session, item->node))
            return false;

        renew_steps(p);
        check_item_signature(p, item);
        if (def_is(item, N_ENUM))
            check_discriminants(p, item->node);
    }
    return true;
}

static void check_bodies(Program *p)
{
    EACH (Def, item, p->crate->items) {
        renew_steps(p);
        if (item->node->body)
            check_item_body(p, item);
    }

    EACH (Def, item, p->crate->items)
        if ((def_is(item, N_STATIC) || def_is(item, N_CONST)) && !def_is_associated(item))
            check_const_item(p, item);

    p->steps_left = STEPS_IN_RESERVE;
    if (p->crate->main)
        check_main(p, p->crate->main);
}

static const Providers PROVIDERS = {
    .check_anonymous = check_anonymous,
    .check_item_body = check_item_body,
    .constant_text = constant_text,
    .check_typed_body = check_typed_body,
};

void check_crate(Program *program, LintPass *check_lints)
{
    g_autoptr(GHashTable) impl_index = impl_index_new();
    program->impl_index = impl_index;
    program->providers = &PROVIDERS;
    program->steps_left = STEPS_IN_RESERVE;

    EACH (Def, item, program->crate->items) {
        if (!def_is(item, N_FIELD) && !def_is(item, N_VARIANT))
            forbid_omitted(program, item->node);
        if (def_is_adt(item))
            declare_derived_impls(program, item);
    }

    bool goes_on = check_signatures(program);
    if (goes_on)
        check_bodies(program);

    check_lints(program);
    if (!program->session->errors.len)
        program->session->errors = program->session->late_errors;
    program->impl_index = NULL;
}
