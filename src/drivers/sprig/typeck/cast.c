/* `as`, which is checked once the types are final. */
#include "traits/objects.h"
#include "typeck/trait_uses.h"

Type *check_cast(Checker *c, Node *expr, G_GNUC_UNUSED Expected expected)
{
    Type *target = body_type(c, expr->type);
    Type *source = check_expr(c, expr->lhs, (Expected){target, .hint = true});
    if (has_error(c, source) || has_error(c, target))
        return error_type(c);
    if (is_unsized(shallow_resolve(target)))
        abandon(c->in, "cast to an unsized type");
    vf_list_push(c->session->arena, &typed(c->session, expr)->args, source);
    return target;
}

static bool is_fieldless_enum(const Type *type)
{
    if (type->kind != TY_ADT || !def_is(type->def, N_ENUM))
        return false;
    EACH (Node, variant, type->def->node->list)
        if (variant->list.len || (variant->rhs && !(variant->flags & F_UNIT)))
            return false;
    return true;
}

static bool is_thin_pointer(Checker *c, const Type *type)
{
    return type->kind == TY_POINTER && implements_lang(c, "sized", type_arg(type, 0));
}

static bool has_length(const Type *tail)
{
    return tail->kind == TY_SLICE || tail->kind == TY_STR;
}

static bool have_same_metadata(Checker *c, const Type *from, const Type *to)
{
    Type *a = tail_of(c->in, type_arg(from, 0)), *b = tail_of(c->in, type_arg(to, 0));
    return (has_length(a) && has_length(b)) || is_same_type(c->in, a, b);
}

static bool is_number(const Type *type)
{
    return is_integer(type) || is_float(type);
}

static bool is_castable(Checker *c, Type *from, const Type *to)
{
    if (to->kind == TY_CHAR)
        return same_text(from->name, "u8");
    if (to->kind == TY_FLOAT)
        return is_number(from);
    if (is_thin_pointer(c, to))
        return is_integer(from) || from->kind == TY_POINTER || from->kind == TY_FN_POINTER;
    if (to->kind == TY_POINTER)
        return from->kind == TY_POINTER && have_same_metadata(c, from, to);
    return to->kind == TY_INT && ((from->kind >= TY_BOOL && from->kind <= TY_FLOAT) ||
                                  (is_fieldless_enum(from) && !implements_lang(c, "drop", from)) ||
                                  is_thin_pointer(c, from) || from->kind == TY_FN_POINTER);
}

/* `&[T; N] as *const T` */
static bool cast_array(Checker *c, Node *operand, Type *from, const Type *to)
{
    if (from->kind != TY_REF || to->kind != TY_POINTER || to->flags & ~from->flags)
        return false;
    Type *array = type_arg(from, 0);
    return array->kind == TY_ARRAY && unify(c->in, type_arg(array, 0), type_arg(to, 0)) &&
           try_coerce(c, operand, type_around(c->session, TY_POINTER, from->flags, array));
}

void finish_cast(Checker *c, Node *cast)
{
    if (!find_typed(c->session, cast)->args.len ||
        try_coerce(c, cast->lhs, find_typed(c->session, cast)->type))
        return;
    Type *from = shallow_resolve(find_typed(c->session, cast)->args.at[0]),
         *to = shallow_resolve(find_typed(c->session, cast)->type);
    if (from->kind == TY_FN_DEF) {
        from = signature_of(c, from->def, from->args);
        adjust(c, cast->lhs, ADJUST_REIFY, from);
    }
    if (is_castable(c, from, to) || cast_array(c, cast->lhs, from, to))
        return;
    if (contains_kind(c->in, from, TY_VAR) || contains_kind(c->in, to, TY_VAR) ||
        (from->kind == TY_POINTER && to->kind == TY_POINTER))
        abandon(c->in, "cast between these types");
    report(c, cast->span, "cast that is not allowed");
}
