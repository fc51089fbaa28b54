/* `as`, which is checked once the types are final. Until then, the operand's type is kept as the
 * cast's only argument. */
#include "traits/objects.h"
#include "typeck/common.h"

Type *check_cast(Checker *c, Node *expr, G_GNUC_UNUSED Expected expected)
{
    Type *target = body_type(c, expr->type);
    Type *source = check_expr(c, expr->operand, (Expected){.type = target, .hint = true});
    if (has_error(c, source) || has_error(c, target))
        return error_type(c);
    if (is_unsized(shallow_resolve(target)))
        abandon(c->in, "cast to an unsized type");

    push(c, &typed(c->session, expr)->args, source);
    return target;
}

static bool is_fieldless_enum(const Type *type)
{
    if (type->kind != TY_ADT || !def_is(type->def, N_ENUM))
        return false;

    EACH (Node, variant, type->def->node->list) {
        if (variant->list.len > 0)
            return false;
        if (variant->discriminant && !(variant->flags & F_UNIT))
            return false;
    }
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
    Type *from_tail = tail_of(c->in, type_arg(from, 0));
    Type *to_tail = tail_of(c->in, type_arg(to, 0));
    if (has_length(from_tail) && has_length(to_tail))
        return true;
    return is_same_type(c->in, from_tail, to_tail);
}

static bool casts_to_integer(Checker *c, Type *from)
{
    switch (from->kind) {
    case TY_BOOL:
    case TY_CHAR:
    case TY_INT:
    case TY_FLOAT:
    case TY_FN_POINTER:
        return true;
    case TY_ADT:
        return is_fieldless_enum(from) && !implements_lang(c, "drop", from);
    default:
        return is_thin_pointer(c, from);
    }
}

static bool casts_to_pointer(Checker *c, const Type *from, const Type *to)
{
    if (is_thin_pointer(c, to))
        return is_integer(from) || from->kind == TY_POINTER || from->kind == TY_FN_POINTER;
    return from->kind == TY_POINTER && have_same_metadata(c, from, to);
}

static bool is_castable(Checker *c, Type *from, const Type *to)
{
    switch (to->kind) {
    case TY_CHAR:
        return same_text(from->name, "u8");
    case TY_FLOAT:
        return is_integer(from) || is_float(from);
    case TY_INT:
        return casts_to_integer(c, from);
    case TY_POINTER:
        return casts_to_pointer(c, from, to);
    default:
        return false;
    }
}

/* `&[T; N] as *const T` */
static bool cast_array(Checker *c, Node *operand, Type *from, const Type *to)
{
    if (from->kind != TY_REF || to->kind != TY_POINTER)
        return false;
    if (is_mutable_pointer(to) && !is_mutable_pointer(from))
        return false;

    Type *array = type_arg(from, 0);
    if (array->kind != TY_ARRAY)
        return false;
    if (!unify(c->in, type_arg(array, 0), type_arg(to, 0)))
        return false;
    return try_coerce(c, operand, type_around(c->session, TY_POINTER, from->flags, array));
}

void finish_cast(Checker *c, Node *cast)
{
    const Typed *result = typed_of(c, cast);
    bool had_error = result->args.len == 0;
    if (had_error || try_coerce(c, cast->operand, result->type))
        return;

    Type *from = shallow_resolve(result->args.at[0]);
    Type *to = shallow_resolve(result->type);
    if (from->kind == TY_FN_DEF) {
        from = signature_of(c, from->def, from->args);
        adjust(c, cast->operand, ADJUST_REIFY, from);
    }
    if (is_castable(c, from, to) || cast_array(c, cast->operand, from, to))
        return;

    bool is_undecided = contains_kind(c->in, from, TY_VAR) || contains_kind(c->in, to, TY_VAR);
    bool are_pointers = from->kind == TY_POINTER && to->kind == TY_POINTER;
    if (is_undecided || are_pointers)
        abandon(c->in, "cast between these types");
    report(c, cast->span, "cast that is not allowed");
}
