/* Which part of an item's use is blamed for one of its predicates: a generic argument, the one
 * argument or field that decides the parameter, or else the use as a whole. */
#include "traits/builtin.h"
#include "typeck/blame.h"

/* The parameters that a predicate has, in the order in which they are tried. Each may be NULL. */
enum {
    BOUNDED,   /* the one that is itself the predicate's Self */
    OWN,       /* the first that the item declares */
    INHERITED, /* the first that its impl or trait declares */
    SELF,
    CANDIDATE_COUNT
};

typedef struct {
    Checker *c;
    const Obligation *failed;
    const Cause *cause;
    const Def *candidates[CANDIDATE_COUNT];
    Span span; /* what is blamed so far */
} Blame;

static bool is_parameter(const Type *written)
{
    return written->kind == TY_PARAM || written->kind == TY_IMPL;
}

static bool is_self(const Def *parameter)
{
    return !parameter->node;
}

static void collect_candidates(Blame *blame, const Type *written)
{
    EACH (Type, arg, written->args)
        collect_candidates(blame, arg);
    if (!is_parameter(written))
        return;

    const Def *item = blame->cause->item;
    guint role = OWN;
    if (is_self(written->def))
        role = SELF;
    else if (def_is_associated(item) && written->def->index < item->inherited)
        role = INHERITED;

    if (!blame->candidates[role])
        blame->candidates[role] = written->def;
}

/* As the item's signature has it. The use of a trait's item implies `Self: Trait`. */
static Type *written_predicate(const Blame *blame)
{
    if (blame->failed->written)
        return (Type *)blame->failed->written;

    const Def *item = blame->cause->item;
    if (!def_is(item->parent, N_TRAIT))
        return NULL;
    return parent_predicate(blame->c->in, item, identity_args(blame->c->session, item));
}

static bool point_at(Blame *blame, Span span)
{
    blame->span = span_within(span, blame->span.mark);
    return true;
}

/* `arguments`, which may be NULL, are for the parameters from `first` on. */
static bool point_at_generic(Blame *blame, const Node *arguments, guint first, const Def *parameter)
{
    guint index = first;
    VfList list = list_of(arguments);
    EACH (Node, argument, list) {
        if (argument->kind == N_LIFETIME || argument->kind == N_CONSTRAINT)
            continue;
        if (index == parameter->index)
            return point_at(blame, argument->span);
        index++;
    }
    return false;
}

/* The `T` of `T::name`, `a::T<U>::name` or `<T as Trait>::name`. */
static Span qualifier_span(const Node *path)
{
    if (path->type)
        return path->type->span;

    const Node *segment = path_segment(path, 1);
    Span end = segment->generics ? segment->generics->span : segment->name.span;
    return span_join(path->span, end);
}

/* The segment that names the trait in `Trait::name` and `<T as Trait>::name`, or NULL. */
static const Node *trait_segment(const Session *session, const Node *path)
{
    if (path->path)
        return path_segment(path->path, 0);
    if (path->flags & F_RELATIVE && def_is(node_def(session, path), N_TRAIT))
        return path_segment(path, 1);
    return NULL;
}

static bool point_at_path(Blame *blame, const Def *parameter)
{
    const Node *path = blame->cause->node->path;
    const Def *item = blame->cause->item;
    const Node *trait = trait_segment(blame->c->session, path);
    if (is_self(parameter)) {
        bool names_self = path->type || (path->flags & F_RELATIVE && !trait);
        return names_self && point_at(blame, qualifier_span(path));
    }

    const Node *own_arguments = path_segment(path, 0)->generics;
    if (!def_is_associated(item)) {
        /* `Option::<u8>::None` */
        if (!own_arguments && def_is(item, N_VARIANT) && path->list.len > 1)
            own_arguments = path_segment(path, 1)->generics;
        return point_at_generic(blame, own_arguments, 0, parameter);
    }

    if (parameter->index >= item->inherited)
        return point_at_generic(blame, own_arguments, item->inherited, parameter);
    return trait && point_at_generic(blame, trait->generics, 1, parameter);
}

/* An error on the whole receiver moves to the method's name. A range is lowered to other code, and
 * so is not seen to be the receiver. */
static bool point_at_receiver(Blame *blame)
{
    const Node *call = blame->cause->node;
    const Node *receiver = without_parentheses(call->receiver);
    if (receiver->kind == N_RANGE && receiver->lhs && receiver->rhs)
        return point_at(blame, span_join(receiver->lhs->span, receiver->rhs->span));
    return point_at(blame, call->name.span);
}

static bool is_input_type(const Blame *blame, const Def *parameter)
{
    EACH (Node, input, blame->cause->item->node->list)
        if (mentions_parameter(lower_type(blame->c->program, input->type), parameter))
            return true;
    return false;
}

static bool point_at_argument(Blame *blame, const Def *parameter)
{
    const Cause *cause = blame->cause;
    const Type *declared = NULL;
    Node *argument = only_value_with(blame->c, cause->call, cause->item, parameter, &declared);
    if (!argument) {
        /* With several such arguments, the callee is blamed unless a better place is found. */
        if (cause->call->kind == N_CALL && is_input_type(blame, parameter))
            blame->span = cause->node->span;
        return false;
    }

    const Node *part = blamed_part(blame->c, blame->failed, argument);
    if (cause->call->kind == N_METHOD_CALL && part == cause->call->receiver)
        return point_at_receiver(blame);
    return point_at(blame, part->span);
}

static bool point_at_field(Blame *blame, const Def *parameter)
{
    const Cause *cause = blame->cause;
    if (def_is(cause->item, N_UNION))
        return false;

    const Type *declared = NULL;
    const Node *value = only_value_with(blame->c, cause->node, cause->item, parameter, &declared);
    return value && point_at(blame, value->span);
}

static bool point_at_turbofish(Blame *blame, const Def *parameter)
{
    const Cause *cause = blame->cause;
    return point_at_generic(blame, cause->node->generics, cause->item->inherited, parameter);
}

/* Each of the above says whether it has found the place. */
typedef bool Pointer(Blame *blame, const Def *parameter);

static bool try_candidates(Blame *blame, Pointer *pointer, guint first, guint last)
{
    bool found = false;
    for (guint i = first; i <= last && !found; i++)
        if (blame->candidates[i])
            found = pointer(blame, blame->candidates[i]);
    return found;
}

static bool blame_method_call(Blame *blame)
{
    return try_candidates(blame, point_at_turbofish, BOUNDED, BOUNDED) ||
           try_candidates(blame, point_at_argument, OWN, SELF) ||
           try_candidates(blame, point_at_turbofish, OWN, OWN);
}

static bool blame_call(Blame *blame)
{
    return try_candidates(blame, point_at_path, BOUNDED, BOUNDED) ||
           try_candidates(blame, point_at_argument, BOUNDED, SELF) ||
           try_candidates(blame, point_at_path, OWN, SELF);
}

static bool blame_struct_literal(Blame *blame)
{
    return try_candidates(blame, point_at_field, OWN, SELF) ||
           try_candidates(blame, point_at_path, BOUNDED, SELF);
}

Span default_span_of_use(const Cause *cause)
{
    if (cause->node->kind == N_METHOD_CALL)
        return cause->node->name.span;
    if (cause->node->kind == N_STRUCT_LITERAL)
        return cause->node->path->span;
    return cause->call ? cause->call->span : cause->node->span;
}

/* A closure's signature is blamed on the call that has the closure in it. */
static bool is_closure_inside_call(const Blame *blame)
{
    const Type *predicate = blame->failed->predicate;
    const Type *closure = subject_of(predicate);
    const Node *call = blame->cause->call;
    if (!call || closure->kind != TY_CLOSURE || kind_of_trait(predicate->def) == KIND_UNKNOWN)
        return false;
    return call->span.lo <= closure->expr->span.lo && closure->expr->span.hi <= call->span.hi;
}

Span span_in_use(Checker *c, const Obligation *failed)
{
    const Cause *cause = failed->cause;
    Blame blame = {.c = c, .failed = failed, .cause = cause, .span = default_span_of_use(cause)};
    Type *written = written_predicate(&blame);
    if (!written || !type_is_predicate(written))
        return (Span){0};
    if (is_closure_inside_call(&blame))
        return blame.span;

    collect_candidates(&blame, left_side(written));
    if (written->kind == TY_IMPLEMENTS && is_parameter(subject_of(written)))
        blame.candidates[BOUNDED] = subject_of(written)->def;

    bool is_called = cause->call && !def_is(cause->item, N_CONST);
    if (cause->node->kind == N_METHOD_CALL && is_called)
        blame_method_call(&blame);
    else if (cause->node->kind == N_STRUCT_LITERAL)
        blame_struct_literal(&blame);
    else if (cause->node->kind != N_NAME)
        return (Span){0};
    else if (is_called)
        blame_call(&blame);
    else
        try_candidates(&blame, point_at_path, BOUNDED, SELF);
    return blame.span;
}
