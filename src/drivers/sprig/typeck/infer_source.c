/* Where an annotation would best decide a variable: rustc's `FindInferSourceVisitor`. Each place
 * that could take one has a cost, for how much there would be to write. */
#include "typeck/common.h"

enum {
    COST_OF_ARGUMENTS = 10,
    COST_OF_VARIANT_ARGUMENTS = 15,
    COST_OF_QUALIFIED_CALL = 20,
    COST_OF_CLOSURE_RESULT = 30,
    COST_OF_BRACES = 10,

    COST_OF_CLOSURE = 1000,
    COST_OF_FN_ITEM = 150,
    COST_OF_FN_POINTER = 30,
    COST_OF_ADT_OR_TUPLE = 5,
    COST_OF_CONST = 3,
    COST_OF_REFERENCE = 2,
    COST_OF_OTHER_TYPE = 1
};

typedef struct {
    Checker *c;
    const Type *target;
    guint attempts; /* each adds to the cost of the next, so that earlier places win */
    guint best_cost;
    Span best;
} SourceSearch;

/* The target can't be written inside the type of a function, a closure or an `impl Trait`. */
static bool has_target(const SourceSearch *search, Type *type)
{
    type = shallow_resolve(type);
    if (type_is_anonymous(type) || type->kind == TY_FN_DEF)
        return false;

    EACH (Type, arg, type->args)
        if (has_target(search, arg))
            return true;
    return type == search->target;
}

static bool any_has_target(const SourceSearch *search, VfList types, guint from, guint to)
{
    for (guint i = from; i < to && i < types.len; i++)
        if (has_target(search, types.at[i]))
            return true;
    return false;
}

static guint type_cost(Checker *c, Type *type);

static guint list_cost(Checker *c, VfList types, guint from, guint to)
{
    guint cost = 0;
    for (guint i = from; i < to; i++)
        cost += type_cost(c, types.at[i]);
    return cost;
}

static bool is_default(Checker *c, const Def *item, VfList args, guint index)
{
    Type *written = lower_default(c->program, item->generics.at[index]);
    return written && is_same_type(c->in, instantiate_rigid(c->in, written, args), args.at[index]);
}

/* The first parameter that a segment for the item can give an argument for. */
static guint first_own_parameter(const Def *item)
{
    return def_is(item, N_TRAIT) ? 1 : item->inherited;
}

/* Of the item's own arguments, without the last ones that are as their defaults. */
static guint own_args_cost(Checker *c, const Def *item, VfList args)
{
    guint first = first_own_parameter(item);
    guint end = MIN(item->generics.len, args.len);
    while (end > first && is_default(c, item, args, end - 1))
        end--;
    return list_cost(c, args, first, end);
}

static guint type_cost(Checker *c, Type *type)
{
    type = shallow_resolve(type);
    switch (type->kind) {
    case TY_CLOSURE:
        return COST_OF_CLOSURE;
    case TY_FN_DEF:
        return COST_OF_FN_ITEM;
    case TY_FN_POINTER:
        return COST_OF_FN_POINTER;
    case TY_ADT:
        return COST_OF_ADT_OR_TUPLE + own_args_cost(c, type->def, type->args);
    case TY_TUPLE:
        return COST_OF_ADT_OR_TUPLE + list_cost(c, type->args, 0, type->args.len);
    case TY_REF:
        return COST_OF_REFERENCE + type_cost(c, type_arg(type, 0));
    case TY_CONST:
        return COST_OF_CONST;
    default:
        return is_variable(type) ? 0 : COST_OF_OTHER_TYPE;
    }
}

static void offer(SourceSearch *search, Span span, guint cost)
{
    bool is_from_macro = span.mark || span.lo == span.hi;
    if (is_from_macro)
        return;

    cost += search->attempts;
    search->attempts++;
    if (cost < search->best_cost) {
        search->best_cost = cost;
        search->best = span;
    }
}

/* A `let` or a closure's parameter. `holder` has its type. */
static void offer_pattern(SourceSearch *search, const Node *declaration, const Node *holder)
{
    const Typed *result = typed_of(search->c, holder);
    if (!declaration->type && result && result->type && has_target(search, result->type))
        offer(search, declaration->pat->span, type_cost(search->c, result->type));
}

static bool has_impl_parameter(const Def *item)
{
    return explicit_generics(item) < item->generics.len;
}

static void offer_arguments(SourceSearch *search, Span span, const Def *item, VfList args)
{
    const Def *owner = def_is(item, N_VARIANT) ? item->parent : item;
    if (has_impl_parameter(owner))
        return;
    if (!any_has_target(search, args, first_own_parameter(owner), owner->generics.len))
        return;

    guint base = def_is(item, N_VARIANT) ? COST_OF_VARIANT_ARGUMENTS : COST_OF_ARGUMENTS;
    offer(search, span, base + own_args_cost(search->c, owner, args));
}

/* The arguments of `Vec` in `Vec::new`, or of `Trait` in `Trait::name`. */
static void offer_qualifier(SourceSearch *search, const Node *expr, const Typed *result)
{
    Checker *c = search->c;
    const Def *parent = result->target->parent;
    const Def *named = node_def(c->session, expr->path);
    if (def_is(parent, N_TRAIT)) {
        if (expr->path->path || named == parent)
            offer_arguments(search, expr->span, parent, result->args);
        return;
    }

    const Type *self = instantiate_rigid(c->in, lower_self(c->program, parent), result->args);
    if (self->kind == TY_ADT && self->def == named)
        offer_arguments(search, expr->span, named, self->args);
}

static void offer_path(SourceSearch *search, const Node *expr, const Typed *result)
{
    const Def *item = result->target;
    const Def *named = node_def(search->c->session, expr->path);
    if (item->kind != DEF_ITEM)
        return;

    if (expr->kind == N_STRUCT_LITERAL && def_is(item, N_VARIANT))
        return;

    if (def_is_associated(item))
        offer_qualifier(search, expr, result);
    else if (named != item)
        return;

    /* A path through a type offers its last segment only if that has no arguments yet. */
    bool is_through_type = def_is_associated(item) && !expr->path->path && !def_is(named, N_TRAIT);
    if (!is_through_type || !path_segment(expr->path, 0)->generics)
        offer_arguments(search, expr->span, item, result->args);
}

static void offer_method_call(SourceSearch *search, const Node *call, const Typed *result)
{
    const Def *method = result->target;
    VfList args = result->args;
    offer_arguments(search, call->name.span, method, args);

    if (!def_is(method->parent, N_TRAIT) || has_impl_parameter(method))
        return;
    if (any_has_target(search, args, 0, args.len))
        offer(search, call->name.span,
              COST_OF_QUALIFIED_CALL + list_cost(search->c, args, 0, args.len));
}

/* From the start of a closure to the end of its parameters or its result. */
static Span closure_head_span(const Session *session, const Node *closure)
{
    if (closure->type)
        return span_join(closure->span, closure->type->span);

    Span head = closure->span;
    const char *text = session_text(session, head.lo);
    head.hi = closure->body->span.lo;
    if (closure->body->span.mark || head.hi <= head.lo || head.hi > closure->span.hi)
        return (Span){0};
    while (head.hi > head.lo && text[head.hi - head.lo - 1] != '|')
        head.hi--;
    return head;
}

static void offer_closure_result(SourceSearch *search, const Node *closure, const Type *type)
{
    if (type->kind != TY_CLOSURE || closure->span.mark || !has_target(search, closure_result(type)))
        return;

    guint cost = COST_OF_CLOSURE_RESULT + type_cost(search->c, closure_result(type));
    if (closure->body->kind != N_BLOCK)
        cost += COST_OF_BRACES;
    offer(search, closure_head_span(search->c->session, closure), cost);
}

static void visit(SourceSearch *search, const Node *node);

static void visit_parts(SourceSearch *search, const Node *node)
{
    /* A call's arguments come before its callee, and a struct's base after its fields. */
    bool is_list_first = node->kind == N_CALL || node->kind == N_STRUCT_LITERAL;
    if (!is_list_first)
        visit(search, node->lhs);

    EACH (Node, element, node->list) {
        if (node->kind == N_CLOSURE)
            offer_pattern(search, element, element->pat);
        else
            visit(search, element);
    }

    if (is_list_first)
        visit(search, node->lhs);
    visit(search, node->kind == N_IF ? node->body : node->rhs);
    visit(search, node->kind == N_IF ? node->else_branch : node->body);
}

static void visit(SourceSearch *search, const Node *node)
{
    if (!node || node_is_item(node))
        return;
    visit_parts(search, node);

    const Typed *result = typed_of(search->c, node);
    if (!result)
        return;

    if (node->kind == N_LET && !node->body)
        offer_pattern(search, node, node);
    else if (node->kind == N_CLOSURE && result->type)
        offer_closure_result(search, node, shallow_resolve(result->type));
    else if (node->kind == N_METHOD_CALL && result->target)
        offer_method_call(search, node, result);
    else if ((node->kind == N_NAME || node->kind == N_STRUCT_LITERAL) && result->target)
        offer_path(search, node, result);
}

Span find_infer_source(Checker *c, const Type *variable)
{
    SourceSearch search = {.c = c, .target = variable, .best_cost = G_MAXUINT};
    visit(&search, c->body);
    return search.best;
}
