/* Operators, overloaded calls and adjustments: what is a call of a trait's method in the model. */
#include "library/library.h"
#include "output/writer.h"

static RrNode *trait_call(Writer *w, const Def *method, VfList args, RrNode *first, Type *result)
{
    if (!method)
        return placeholder(w, "operator without the library");
    RrNode *call = set_target(w, rr_node(w->arena, RR_CALL), method, args);
    return with_type(w, rr_push(w->arena, call, RR_F_ARGS, first), result);
}

/* For the traits whose method has the name of the lang item. */
static const Def *lang_method(Writer *w, const char *name)
{
    const Def *trait = library_lang_item(w->session, name);
    return trait ? crate_member(w->program->crate, trait, intern(w->session, name), NS_VALUE)
                 : NULL;
}

static Type *reference(Writer *w, bool mutably, Type *type)
{
    return type_around(w->session, TY_REF, mutably ? F_MUTABLE : 0, type);
}

static RrNode *write_place_operator(Writer *w, Node *expr, bool mutably)
{
    const Typed *result = find_typed(w->session, expr);
    const Def *method = result->target;
    if (!method && expr->kind == N_DEREF) {
        const Node *pointer = without_parentheses(expr->lhs);
        mutably =
            mutably && shallow_resolve(find_typed(w->session, pointer)->type)->kind != TY_POINTER;
        return wrapped(w, RR_DEREF, write_place(w, expr->lhs, mutably), result->type);
    }
    if (!result->args.len)
        return placeholder(w, "indexing that has an error");
    RrNode *base = method ? write_expr(w, expr->lhs)
                          : write_borrowed(w, expr->lhs, result->args.at[0], mutably);
    if (method)
        mutably = g_str_has_suffix(method->name, "_mut");
    else
        method = lang_method(w, mutably ? "index_mut" : "index");
    RrNode *call = trait_call(w, method, result->args, base, reference(w, mutably, result->type));
    if (expr->rhs && method)
        rr_push(w->arena, call, RR_F_ARGS, write_expr(w, expr->rhs));
    return wrapped(w, RR_DEREF, call, result->type);
}

RrNode *write_operator(Writer *w, Node *expr, bool mutably)
{
    const Typed *result = find_typed(w->session, expr);
    if (expr->kind == N_INDEX || expr->kind == N_DEREF)
        return write_place_operator(w, expr, mutably);
    RrNode *call =
        trait_call(w, result->target, result->args, write_expr(w, expr->lhs), result->type);
    if (!result->target)
        return call;
    if (expr->kind != N_CALL)
        return expr->rhs ? rr_push(w->arena, call, RR_F_ARGS, write_expr(w, expr->rhs)) : call;
    RrNode *tuple = with_type(w, rr_node(w->arena, RR_TUPLE_LIT), result->args.at[1]);
    EACH (Node, argument, expr->list)
        rr_push(w->arena, tuple, RR_F_ELEMENTS, write_expr(w, argument));
    return rr_push(w->arena, call, RR_F_ARGS, tuple);
}

/* An expression with some of its adjustments around it. */
typedef struct {
    RrNode *out;
    Type *type;
    RrNode *pointer; /* what `out` dereferences, if an adjustment does that */
    const Type *pointer_type;
} Adjusted;

static bool is_place_node(const RrNode *node)
{
    return node->kind == RR_LOCAL || node->kind == RR_PATH || node->kind == RR_FIELD ||
           node->kind == RR_TUPLE_FIELD || node->kind == RR_DEREF;
}

/* One that only borrows again what was there already is left out. */
static Adjusted borrowed(Writer *w, Adjusted place, Type *type)
{
    bool is_idle = place.pointer && type->kind == TY_REF && place.pointer_type->kind == TY_REF &&
                   type->flags == place.pointer_type->flags &&
                   !(type->flags && is_place_node(place.pointer));
    RrKind kind = type->kind == TY_REF ? RR_REF : RR_RAW_REF;
    return (Adjusted){is_idle ? place.pointer : wrapped(w, kind, place.out, type), type};
}

static Adjusted dereferenced(Writer *w, Adjusted pointer, Type *type)
{
    return (Adjusted){wrapped(w, RR_DEREF, pointer.out, type), type, pointer.out,
                      shallow_resolve(pointer.type)};
}

static Adjusted through_call(Writer *w, Adjusted value, Type *type, bool mutably)
{
    Type *self = reference(w, mutably, value.type), *result = reference(w, mutably, type);
    RrNode *call = trait_call(w, lang_method(w, mutably ? "deref_mut" : "deref"), self->args,
                              borrowed(w, value, self).out, result);
    return dereferenced(w, (Adjusted){call, result}, type);
}

static Adjusted adjusted(Writer *w, Adjusted value, const Adjustment *adjustment)
{
    static const char *const coercions[] = {
        [ADJUST_UNSIZE] = "unsize",         [ADJUST_REIFY] = "reify_fn",
        [ADJUST_UNSAFE_FN] = "unsafe_fn",   [ADJUST_MUT_TO_CONST] = "mut_to_const",
        [ADJUST_CLOSURE_FN] = "closure_fn", [ADJUST_ARRAY_TO_POINTER] = "array_to_ptr"};
    Type *type = shallow_resolve(adjustment->type);
    switch (adjustment->kind) {
    case ADJUST_DEREF:
        return dereferenced(w, value, type);
    case ADJUST_DEREF_CALL:
    case ADJUST_DEREF_MUT_CALL:
        return through_call(w, value, type, adjustment->kind == ADJUST_DEREF_MUT_CALL);
    case ADJUST_BORROW:
        return borrowed(w, value, type);
    case ADJUST_NEVER:
        return type->kind == TY_NEVER
                   ? value
                   : (Adjusted){wrapped(w, RR_NEVER_TO_ANY, value.out, type), type};
    default:
        return (Adjusted){rr_set_text(wrapped(w, RR_COERCE, value.out, type), RR_F_KIND,
                                      coercions[adjustment->kind]),
                          type};
    }
}

bool is_used_mutably(VfList adjustments, bool mutably)
{
    EACH (Adjustment, adjustment, adjustments) {
        if (adjustment->kind == ADJUST_BORROW)
            return shallow_resolve(adjustment->type)->flags & F_MUTABLE;
        if (adjustment->kind != ADJUST_DEREF)
            return adjustment->kind == ADJUST_DEREF_MUT_CALL;
    }
    return mutably;
}

RrNode *with_adjustments(Writer *w, RrNode *out, Type *type, VfList adjustments)
{
    Adjusted value = {out, type};
    EACH (Adjustment, adjustment, adjustments)
        value = adjusted(w, value, adjustment);
    return value.out;
}
