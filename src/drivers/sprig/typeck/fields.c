/* Struct literals and field accesses. */
#include "typeck/trait_uses.h"

Type *field_type(Checker *c, const Def *field, const Type *adt)
{
    return instantiate(c->in, lower_type(c->program, field->node->type), adt->args);
}

static void require_visible(Checker *c, const Def *field)
{
    if (!def_is_within(c->item, field->visible))
        abandon(c->in, "private field that a literal leaves out");
}

const Def *named_field(Checker *c, const Def *owner, Node *node, bool *seen)
{
    const Def *field = crate_member(c->program->crate, owner, node->name.text, NS_VALUE);
    if (!field || seen[field->index])
        return NULL;
    if (!def_is_within(c->item, field->visible))
        session_late_error(c->session, node->name.span, "private field");
    seen[field->index] = true;
    typed(c->session, node)->target = field;
    return field;
}

static void check_rest(Checker *c, Node *literal, Type *type, const bool *seen)
{
    const Def *owner = find_typed(c->session, literal)->target;
    if (def_is(owner, N_UNION)) {
        if (literal->list.len != 1 || literal->rhs)
            abandon(c->in, "union literal without exactly one field");
        return;
    }
    EACH (Node, field, owner->node->list)
        if (!seen[node_def(c->session, field)->index])
            require_visible(c, node_def(c->session, field));
    if (literal->rhs && !def_is(owner, N_STRUCT))
        abandon(c->in, "base of a variant");
    if (literal->rhs)
        check_exactly(c, literal->rhs, type);
    else if (literal->list.len < owner->node->list.len)
        report(c, literal->path->span, "missing fields");
}

Type *check_struct_literal(Checker *c, Node *expr, Expected expected)
{
    Type *type = check_struct_path(c, expr);
    if (type->kind == TY_ERROR) {
        EACH (Node, value, expr->list)
            check_expr(c, value->lhs, ANY_TYPE);
        return type;
    }
    const Type *guide = guided_by(c, type, type, expected);
    const Def *owner = find_typed(c->session, expr)->target;
    bool *seen = VF_NEW_ARRAY(c->session->arena, bool, owner->node->list.len + 1), all_known = true;
    EACH (Node, value, expr->list) {
        const Def *field = named_field(c, owner, value, seen);
        Type *formal = field ? field_type(c, field, type)
                             : report(c, value->name.span, "unknown or repeated field");
        Type *wanted = field ? field_type(c, field, guide) : formal;
        /* `&S<dyn T>` may be wanted of a literal that is yet to be unsized. */
        if (!is_unsized(shallow_resolve(wanted)))
            unify(c->in, formal, wanted);
        check_coerced(c, value->lhs, formal);
        all_known = all_known && field;
    }
    if (all_known)
        check_rest(c, expr, type, seen);
    return type;
}

/* NULL if the type has no such field that may be named here. */
static Type *own_field(Checker *c, Node *access, Type *type)
{
    Symbol name = access->name.text;
    guint64 index;
    if (type->kind == TY_TUPLE && type->args.len && (name[0] != '0' || !name[1]) &&
        g_ascii_string_to_unsigned(name, 10, 0, type->args.len - 1, &index, NULL))
        return type_arg(type, index);
    const Def *field =
        type->kind == TY_ADT ? crate_member(c->program->crate, type->def, name, NS_VALUE) : NULL;
    if (!def_is(field, N_FIELD) || !def_is_within(c->item, field->visible))
        return NULL;
    typed(c->session, access)->target = field;
    return field_type(c, field, type);
}

Type *check_field(Checker *c, Node *expr, G_GNUC_UNUSED Expected expected)
{
    Type *type = check_expr(c, expr->lhs, ANY_TYPE);
    if (has_error(c, type))
        return error_type(c);
    for (guint steps = 0; type; type = next_deref(c, type, &steps)) {
        Type *found = own_field(c, expr, structurally_resolve(c, type));
        if (!found)
            continue;
        adjust_derefs(c, expr->lhs, steps);
        return found;
    }
    return report(c, expr->name.span, "unknown or private field");
}
