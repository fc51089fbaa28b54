/* Coercions, and the adjustments that record them. */
#include "traits/uses.h"

void adjust(Checker *c, Node *expr, AdjustmentKind kind, Type *type)
{
    Adjustment *adjustment = VF_NEW(c->session->arena, Adjustment);
    *adjustment = (Adjustment){kind, type};
    vf_list_push(c->session->arena, &without_parentheses(expr)->typed->adjustments, adjustment);
    if (kind == ADJUST_BORROW && known(type)->kind == TY_REF && known(type)->flags)
        use_mutably(c, expr);
}

static Type *type_of(Node *expr)
{
    return without_parentheses(expr)->typed->type;
}

Type *adjusted_type(Node *expr)
{
    const Typed *result = without_parentheses(expr)->typed;
    return result->adjustments.len
               ? ((Adjustment *)result->adjustments.at[result->adjustments.len - 1])->type
               : result->type;
}

static bool is_known_sized(Checker *c, Type *variable)
{
    VfList bounds = expected_bounds(c, variable);
    EACH (Type, bound, bounds)
        if (is_lang(bound->def, "sized"))
            return true;
    return false;
}

/* Follows the proof as far as it is about unsizing, and leaves the rest of it pending. */
static bool prove_unsizing(Checker *c, Type *goal)
{
    Infer *in = c->in;
    guint first = in->pending.len, kept = first;
    require(in, goal);
    for (guint i = first; i < in->pending.len; i++) {
        Obligation *next = in->pending.at[i];
        const Type *predicate = next->predicate;
        bool is_unsize = is_lang(predicate->def, "unsize");
        if (is_unsize || is_lang(predicate->def, "coerce_unsized")) {
            Outcome outcome = solve(in, next);
            if (outcome == HOLDS)
                continue;
            Type *from = type_arg(predicate, 0);
            if (outcome == FAILS || !is_unsize || from->kind != TY_VAR ||
                type_arg(predicate, 1)->kind != TY_DYN || !is_known_sized(c, from))
                return false;
        }
        in->pending.at[kept++] = next;
    }
    in->pending.len = kept;
    return true;
}

static bool may_be_unsized(const Type *type)
{
    return is_unsized(type) || (type->kind == TY_ADT && type->args.len);
}

static bool unsize(Checker *c, Node *expr, Type *source, Type *target)
{
    Infer *in = c->in;
    bool are_pointers = is_pointer_like(source) && is_pointer_like(target);
    if (!(are_pointers ? may_be_unsized(type_arg(target, 0))
                       : source->kind == TY_ADT && source->def == target->def &&
                             (contains_kind(in, target, TY_DYN) || contains_kind(in, target, TY_SLICE))))
        return false;
    Snapshot before = snapshot(in);
    Cause *outer = blame_on(c, expr, NULL);
    bool holds = prove_unsizing(
        c, are_pointers
               ? trait_predicate(in, lang_item(in, "unsize"), type_arg(source, 0), type_arg(target, 0))
               : trait_predicate(in, lang_item(in, "coerce_unsized"), source, target));
    in->origin.cause = outer;
    if (!holds) {
        roll_back(in, before);
        return false;
    }
    if (source->kind == TY_REF) {
        adjust_derefs(c, expr, 1);
        adjust(c, expr, ADJUST_BORROW,
               type_around(c->session, target->kind, target->flags, type_arg(source, 0)));
    }
    if (!is_same_type(in, adjusted_type(expr), target))
        adjust(c, expr, ADJUST_UNSIZE, target);
    return true;
}

static bool reborrow(Checker *c, Node *expr, Type *source, Type *target)
{
    guint steps = 1;
    for (Type *referent = type_arg(source, 0); !unify(c->in, referent, type_arg(target, 0));) {
        referent = target->kind == TY_POINTER ? NULL : next_deref(c, referent, &steps);
        if (!referent)
            return false;
    }
    if (steps == 1 && !source->flags && target->kind == TY_REF)
        return true;
    adjust_derefs(c, expr, steps);
    adjust(c, expr, ADJUST_BORROW, target);
    return true;
}

static bool coerce_pointer(Checker *c, Node *expr, Type *source, Type *target)
{
    if (target->flags & ~source->flags || (source->kind == TY_POINTER && target->kind == TY_REF))
        return false;
    if (unsize(c, expr, source, target))
        return true;
    if (source->kind == TY_REF)
        return reborrow(c, expr, source, target);
    if (!unify(c->in, type_arg(source, 0), type_arg(target, 0)))
        return false;
    if (source->flags != target->flags)
        adjust(c, expr, ADJUST_MUT_TO_CONST, target);
    return true;
}

static bool is_function(const Type *type)
{
    return type->kind == TY_FN_DEF || type->kind == TY_FN_POINTER ||
           (type->kind == TY_CLOSURE && !(type->flags & F_ASYNC));
}

static Type *as_pointer(Checker *c, Type *function)
{
    if (function->kind == TY_CLOSURE)
        return type_arg(function, CLOSURE_SIGNATURE);
    return function->kind == TY_FN_DEF ? signature_of(c, function->def, function->args) : function;
}

/* Whether the code names a variable that is declared outside it. */
static bool uses_outer_variable(const Node *node, VfList *declared,
                                VfArena *arena)
{
    if (!node || node_is_item(node))
        return false;
    if (node->kind == N_PAT_BINDING)
        vf_list_push(arena, declared, node->def);
    if (node->kind == N_PATH && node->def && node->def->kind == DEF_LOCAL) {
        EACH (Def, local, *declared)
            if (local == node->def)
                return false;
        return true;
    }
    bool found = false;
    for (guint i = 0; node->kind == N_CLOSURE && i < node->list.len; i++)
        found |= uses_outer_variable(node->list.at[i], declared, arena);
    for (int i = 0; i < NODE_CHILDREN; i++)
        found |= uses_outer_variable(node->children[i], declared, arena);
    for (guint i = 0; node->kind != N_CLOSURE && i < node->list.len; i++)
        found |= uses_outer_variable(node->list.at[i], declared, arena);
    return found;
}

static void require_no_captures(Checker *c, const Type *closure)
{
    VfList declared = {0};
    if (uses_outer_variable(closure->expr, &declared, c->session->arena))
        abandon(c->in, "closure with captures as a fn pointer");
}

static bool coerce_function(Checker *c, Node *expr, Type *source, Type *target)
{
    Type *pointer = as_pointer(c, source),
         *as_wanted = type_new(c->session, TY_FN_POINTER, NULL, pointer->args);
    as_wanted->name = pointer->name;
    as_wanted->flags = pointer->flags | (target->flags & F_UNSAFE);
    if (!unify(c->in, as_wanted, target))
        return false;
    if (source->kind == TY_CLOSURE)
        require_no_captures(c, source);
    if (source != pointer)
        adjust(c, expr, source->kind == TY_CLOSURE ? ADJUST_CLOSURE_FN : ADJUST_REIFY, target);
    else if (pointer->flags != target->flags)
        adjust(c, expr, ADJUST_UNSAFE_FN, target);
    return true;
}

static void coerce_never(Checker *c, Node *expr, Type *target)
{
    if (target->kind == TY_VAR)
        target->diverges = true;
    adjust(c, expr, ADJUST_NEVER, target);
}

bool try_coerce(Checker *c, Node *expr, Type *target)
{
    settle_body(c);
    Type *source = known(type_of(expr));
    target = known(target);
    if (source->kind == TY_NEVER) {
        coerce_never(c, expr, target);
        return true;
    }
    if (has_error(c, source) || has_error(c, target)) {
        unify(c->in, error_type(c), target);
        return true;
    }
    if (is_pointer_like(source) && is_pointer_like(target))
        return coerce_pointer(c, expr, source, target);
    if (target->kind == TY_FN_POINTER && is_function(source))
        return coerce_function(c, expr, source, target);
    return unsize(c, expr, source, target) || unify(c->in, source, target);
}

Type *mismatch(Checker *c, Span span, G_GNUC_UNUSED Type *found)
{
    if (c->in->meets_own_opaque)
        abandon(c->in, "recursion through an `impl Trait` result");
    return report(c, span, "mismatched types");
}

Type *coerce(Checker *c, Node *expr, Type *target)
{
    if (!try_coerce(c, expr, target))
        mismatch(c, expr->span, type_of(expr));
    return has_error(c, type_of(expr)) ? error_type(c) : target;
}

Type *check_coerced(Checker *c, Node *expr, Type *target)
{
    check_expr(c, expr, (Expected){target});
    return coerce(c, expr, target);
}

Type *check_exactly(Checker *c, Node *expr, Type *target)
{
    Type *type = current(c, check_expr(c, expr, (Expected){target}));
    if (type->kind == TY_NEVER)
        coerce_never(c, expr, known(target));
    else if (!unify(c->in, type, target))
        mismatch(c, expr->span, type);
    return type->kind == TY_NEVER ? target : type;
}

Merge merge_new(Checker *c, Expected expected)
{
    if (!expected.type || expected.hint)
        return (Merge){fresh(c->in, TY_VAR)};
    return (Merge){expected.type, .is_wanted = current(c, expected.type)->kind != TY_VAR};
}

/* The other way round: the earlier branches are coerced to the type of this one. Two different
 * functions both become pointers. */
static bool coerce_earlier(Checker *c, Merge *merge, Node *expr)
{
    Type *type = known(type_of(expr)), *earlier = known(merge->type);
    if (is_function(type) && is_function(earlier) && type->kind != TY_FN_POINTER) {
        type = as_pointer(c, type->kind == TY_CLOSURE ? earlier : type);
        if (!try_coerce(c, expr, type))
            return false;
    }
    EACH (Node, branch, merge->branches) {
        VfList *adjustments = &without_parentheses(branch)->typed->adjustments;
        if (known(type_of(branch))->kind == TY_NEVER || known(type_of(branch))->kind == TY_REF)
            adjustments->len = 0;
        if (adjustments->len)
            abandon(c->in, "branch that is coerced twice");
        if (!try_coerce(c, branch, type))
            return false;
    }
    if (merge->branches.len)
        merge->type = type;
    return merge->branches.len;
}

void merge_branch(Checker *c, Merge *merge, Node *expr, Span blamed)
{
    if (!try_coerce(c, expr, merge->type) &&
        (merge->is_wanted || !merge->count || !coerce_earlier(c, merge, expr)))
        merge->type = mismatch(c, blamed, type_of(expr));
    vf_list_push(c->session->arena, &merge->branches, expr);
    if (has_error(c, type_of(expr)))
        merge->type = error_type(c);
    merge->count++;
}

Type *merged(Checker *c, const Merge *merge)
{
    return merge->count ? merge->type : type_primitive(c->session, "!");
}
