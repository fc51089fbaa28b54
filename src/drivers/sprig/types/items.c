/* Goes through the items: their bodies, and the rules for their signatures. */
#include "expand/attributes.h"
#include "traits/index.h"
#include "types/checker.h"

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

static void check_main(Program *p, const Def *entry)
{
    const Node *node = entry->node;
    bool is_plain = def_is(entry, N_FN) && !node->generics && !node->list.len &&
                    !(node->flags & ~(F_CONST | F_SEMICOLON));
    const Type *result = is_plain ? written_type(p, node->type) : NULL;
    if (!result || !(is_unit(result) || result->kind == TY_NEVER))
        session_leave_unchecked(p->session, "signature of `main`");
}

static Type *discriminant_type(Program *p, const Node *enumeration)
{
    EACH (Node, attribute, enumeration->attributes) {
        TokenRange hints = attribute_arguments(attribute);
        for (const Token *hint = hints.begin; attribute_is(attribute, "repr") && hint < hints.end;
             hint++)
            if (token_is_any(hint, INTEGER_TYPES))
                return type_primitive(p->session, hint->text);
    }
    return type_primitive(p->session, "isize");
}

static void check_discriminants(Program *p, const Node *enumeration)
{
    Type *type = discriminant_type(p, enumeration);
    EACH (Node, variant, enumeration->list)
        if (variant->rhs)
            check_constant(p, variant->rhs, type);
}

static void check_item(Program *p, const Def *item)
{
    Node *node = item->node;
    forbid_omitted(p, node);
    const char *doubt = unusable(p, item) ? NULL : check_signature(p, item);
    if (doubt)
        session_leave_unchecked(p->session, doubt);
    if (node->kind == N_ENUM)
        check_discriminants(p, node);
    if (!node->body)
        return;
    const Type *problem = unusable(p, item);
    Typed *result = typed(p->session, node);
    result->unsupported = problem ? problem->name : check_body(p, item, node->body);
}

void check_crate(Program *program)
{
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
