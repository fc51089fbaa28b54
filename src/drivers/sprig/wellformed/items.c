/* Goes through the items: their bodies, and the rules for their signatures. */
#include "wellformed/items.h"
#include "checks/checks.h"
#include "traits/evaluate.h"
#include "traits/index.h"
#include "typeck/checker.h"
#include "wellformed/declaration.h"

static void forbid_omitted(Program *p, const Node *node)
{
    if (!node || node->kind >= N_LITERAL)
        return;
    if (node->kind == N_TYPE_INFER)
        session_error(p->session, node->span, "`_` in a signature");
    for (int i = 0; i < NODE_CHILDREN; i++)
        forbid_omitted(p, node->children[i]);
    EACH (Node, element, node->list)
        if (!node_is_item(element))
            forbid_omitted(p, element);
}

static const char *check_result_of_main(Program *p, const Def *entry)
{
    Infer in = {p, p->session};
    if (setjmp(in.abandoned))
        return "signature of `main`";
    Snapshot before = snapshot(&in);
    Node *result = entry->node->type;
    require(&in, simple_bound(p, lang_item(&in, "termination"),
                              instantiate(&in, lower_type(p, result), (VfList){0})));
    prove_or_report(&in, before, result->span);
    return NULL;
}

static void check_main(Program *p, const Def *entry)
{
    const Node *node = entry->node;
    if (def_is(entry, N_FN) && entry->generics.len && has_parameters(node)) {
        session_error(p->session, node->generics->span, "`main` with generic parameters");
        return;
    }
    bool is_plain = def_is(entry, N_FN) && !(node->generics && node->generics->list.len) &&
                    !node->list.len && !(node->flags & ~(F_CONST | F_SEMICOLON));
    const char *doubt = !is_plain    ? "signature of `main`"
                        : node->type ? check_result_of_main(p, entry)
                                     : NULL;
    if (doubt)
        session_leave_unchecked(p->session, doubt);
}

static void check_discriminants(Program *p, const Node *enumeration)
{
    Type *type = discriminant_type(p, enumeration);
    EACH (Node, variant, enumeration->list)
        if (variant->rhs)
            check_constant(p, variant->rhs, type);
}

/* With `--signatures`, the items inside a body are not. */
static bool is_shown(const Program *p, const Def *item)
{
    while (item && item->kind != DEF_BLOCK)
        item = item->parent;
    return !item || !p->session->signatures_only;
}

static void check_item(Program *p, const Def *item)
{
    Node *node = item->node;
    guint errors = p->session->errors.len;
    forbid_omitted(p, node);
    const char *doubt =
        unusable(p, item) || p->session->errors.len > errors ? NULL : check_signature(p, item);
    if (doubt && is_shown(p, item))
        session_leave_unchecked(p->session, doubt);
    if (node->kind == N_ENUM)
        check_discriminants(p, node);
    if (!node->body)
        return;
    const Type *problem = unusable(p, item);
    Typed *result = typed(p->session, node);
    const char *unchecked = p->session->unchecked;
    result->unsupported = problem ? problem->name : check_body(p, item, node->body);
    if (p->session->signatures_only)
        p->session->unchecked = unchecked;
}

static const Providers PROVIDERS = {
    .check_anonymous = check_anonymous,
    .constant_text = constant_text,
    .check_typed_body = check_rules,
};

void check_crate(Program *program)
{
    program->providers = &PROVIDERS;
    g_autoptr(GHashTable) impl_index = impl_index_new();
    program->impl_index = impl_index;
    program->steps_left = STEPS_IN_RESERVE;
    EACH (Def, item, program->crate->items)
        if (def_is_adt(item))
            declare_derived_impls(program, item);
    EACH (Def, item, program->crate->items) {
        program->steps_left = CLAMP(program->steps_left, 0, STEPS_IN_RESERVE) + STEPS_PER_NODE;
        check_item(program, item);
    }
    program->steps_left = STEPS_IN_RESERVE;
    if (program->crate->main)
        check_main(program, program->crate->main);
    if (!program->session->errors.len)
        program->session->errors = program->session->late_errors;
    program->impl_index = NULL;
}
