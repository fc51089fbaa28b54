/* `as`, which is checked once the types are final. */
#include "types/checker.h"

Type *check_cast(Checker *c, Node *expr, G_GNUC_UNUSED Expected expected)
{
    Type *target = body_type(c, expr->type);
    Type *source = check_expr(c, expr->lhs, (Expected){target, .hint = true});
    if (has_error(c, source) || has_error(c, target))
        return error_type(c);
    if (is_unsized(known(target)))
        abandon(c->in, "cast to an unsized type");
    vf_list_push(c->session->arena, &typed(c->session, expr)->args, source);
    return target;
}

static bool is_fieldless_enum(const Type *type)
{
    if (type->kind != TY_ADT || !def_is(type->def, N_ENUM))
        return false;
    EACH (Node, variant, type->def->node->list)
        if (!(variant->flags & F_UNIT))
            return false;
    return type->def->node->list.len;
}

/* A pointer to a struct or a parameter may be wide. */
static bool is_thin_pointer(const Type *type)
{
    const Type *target = type->kind == TY_POINTER ? type_arg(type, 0) : NULL;
    return target && !is_unsized(target) && target->kind != TY_PARAM &&
           target->kind != TY_PROJECTION;
}

static bool is_castable(const Type *from, const Type *to)
{
    if (to->kind == TY_CHAR)
        return same_text(from->name, "u8");
    if (to->kind == TY_FLOAT)
        return is_integer(from) || is_float(from);
    if (is_thin_pointer(to))
        return is_integer(from) || from->kind == TY_POINTER || from->kind == TY_FN_POINTER;
    return to->kind == TY_INT &&
           ((from->kind >= TY_BOOL && from->kind <= TY_FLOAT) || is_fieldless_enum(from) ||
            is_thin_pointer(from) || from->kind == TY_FN_POINTER);
}

void finish_cast(Checker *c, Node *cast)
{
    if (!cast->typed->args.len || try_coerce(c, cast->lhs, cast->typed->type))
        return;
    Type *from = known(cast->typed->args.at[0]), *to = known(cast->typed->type);
    if (from->kind == TY_FN_DEF) {
        from = signature_of(c, from->def, from->args);
        adjust(c, cast->lhs, ADJUST_REIFY, from);
    }
    if (!is_castable(from, to))
        abandon(c->in, "cast between these types");
}
