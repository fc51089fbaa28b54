/* Struct literals and field accesses. */
#include "typeck/common.h"

Type *field_type(Checker *c, const Def *field, const Type *adt)
{
    return instantiate(c->in, lower_type(c->program, field->node->type), adt->args);
}

static bool is_field_visible(const Checker *c, const Def *field)
{
    return def_is_within(c->item, field->visible);
}

const Def *named_field(Checker *c, const Def *owner, Node *node, bool *seen)
{
    const Def *field = crate_member(c->program->crate, owner, node->name.text, NS_VALUE);
    if (!field || seen[field->index])
        return NULL;
    if (!is_field_visible(c, field))
        session_late_error(c->session, node->name.span, "private field");

    seen[field->index] = true;
    typed(c->session, node)->target = field;
    return field;
}

static void check_unwritten_fields(Checker *c, Node *literal, Type *type, const bool *seen)
{
    const Def *owner = typed_of(c, literal)->target;
    if (def_is(owner, N_UNION)) {
        if (literal->list.len != 1 || literal->base)
            abandon(c->in, "union literal without exactly one field");
        return;
    }

    EACH (Node, node, owner->node->list) {
        const Def *field = node_def(c->session, node);
        if (!seen[field->index] && !is_field_visible(c, field))
            abandon(c->in, "private field that a literal leaves out");
    }

    if (literal->base) {
        if (!def_is(owner, N_STRUCT))
            abandon(c->in, "base of a variant");
        check_exactly(c, literal->base, type);
    } else if (literal->list.len < owner->node->list.len) {
        report(c, literal->path->span, "missing fields");
    }
}

static void check_field_value(Checker *c, Node *value, const Def *field, const Type *type,
                              const Type *guide)
{
    Type *formal = field_type(c, field, type);
    Type *wanted = field_type(c, field, guide);

    /* `&S<dyn T>` may be wanted of a literal that is yet to be unsized. */
    if (!is_unsized(shallow_resolve(wanted)))
        unify(c->in, formal, wanted);
    check_coerced(c, value->operand, formal);
}

Type *check_struct_literal(Checker *c, Node *expr, Expected expected)
{
    Type *type = check_struct_path(c, expr);
    if (type->kind == TY_ERROR) {
        EACH (Node, value, expr->list)
            check_expr(c, value->operand, ANY_TYPE);
        return type;
    }

    const Type *guide = guided_by(c, type, type, expected);
    const Def *owner = typed_of(c, expr)->target;
    bool *seen = VF_NEW_ARRAY(c->session->arena, bool, owner->node->list.len + 1);
    bool has_unknown_field = false;

    EACH (Node, value, expr->list) {
        const Def *field = named_field(c, owner, value, seen);
        if (field) {
            check_field_value(c, value, field, type, guide);
        } else {
            Type *error = report(c, value->name.span, "unknown or repeated field");
            check_coerced(c, value->operand, error);
            has_unknown_field = true;
        }
    }

    if (!has_unknown_field)
        check_unwritten_fields(c, expr, type, seen);
    return type;
}

/* NULL if the name is not the number of one of its fields. */
static Type *tuple_field(const Type *tuple, Symbol name)
{
    bool has_leading_zero = name[0] == '0' && name[1] != '\0';
    if (tuple->args.len == 0 || has_leading_zero)
        return NULL;

    guint64 index;
    if (!g_ascii_string_to_unsigned(name, 10, 0, tuple->args.len - 1, &index, NULL))
        return NULL;
    return type_arg(tuple, index);
}

/* NULL if the type has no such field that may be named here. */
static Type *own_field(Checker *c, Node *access, Type *type)
{
    if (type->kind == TY_TUPLE)
        return tuple_field(type, access->name.text);
    if (type->kind != TY_ADT)
        return NULL;

    const Def *field = crate_member(c->program->crate, type->def, access->name.text, NS_VALUE);
    if (!def_is(field, N_FIELD) || !is_field_visible(c, field))
        return NULL;

    typed(c->session, access)->target = field;
    return field_type(c, field, type);
}

Type *check_field(Checker *c, Node *expr, G_GNUC_UNUSED Expected expected)
{
    Type *type = check_expr(c, expr->operand, ANY_TYPE);
    if (has_error(c, type))
        return error_type(c);

    for (guint steps = 0; type; type = next_deref(c, type, &steps)) {
        type = structurally_resolve(c, type);
        if (type->kind == TY_ERROR)
            return type;

        Type *found = own_field(c, expr, type);
        if (found) {
            adjust_derefs(c, expr->operand, steps);
            return found;
        }
    }
    return report(c, expr->name.span, "unknown or private field");
}
