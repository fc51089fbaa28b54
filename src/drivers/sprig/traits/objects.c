/* The predicates of `dyn` types. */
#include "traits/objects.h"

static bool is_auto(const Type *predicate)
{
    return predicate->kind == TY_IMPLEMENTS && predicate->def->node->flags & F_AUTO;
}

static bool is_principal(const Type *predicate)
{
    return predicate->kind != TY_EQUALS && !is_auto(predicate);
}

/* The principal trait comes first, then the bindings, then the auto traits. */
static int rank(const Type *predicate)
{
    if (is_principal(predicate))
        return 0;
    if (predicate->kind == TY_EQUALS)
        return 1;
    return 2;
}

static int compare_predicates(const void *left, const void *right)
{
    Type *a = *(Type *const *)left;
    Type *b = *(Type *const *)right;
    if (rank(a) != rank(b))
        return rank(a) - rank(b);
    return strcmp(left_side(a)->def->name, left_side(b)->def->name);
}

static void add_once(Infer *in, Type *object, Type *predicate)
{
    if (!has_same_type(in, object->args, predicate))
        type_push_arg(in->session, object, predicate);
}

static bool binds(Infer *in, const Type *object, Type *projection)
{
    EACH (Type, given, object->args)
        if (given->kind == TY_EQUALS && is_same_type(in, type_arg(given, 0), projection))
            return true;
    return false;
}

/* The bindings that the principal's supertraits make, but for those that depend on Self. */
static void add_implied_bindings(Infer *in, Type *object, const Type *principal)
{
    Type *dummy_self = type_named(in->session, TY_OMITTED, NULL);
    VfList implied = {0};
    elaborate(in, with_self(in, principal, dummy_self), &implied);

    EACH (Type, bound, implied) {
        if (bound->kind != TY_EQUALS || subject_of(bound)->kind != TY_OMITTED)
            continue;

        Type *binding = with_self(in, bound, type_unit(in->session));
        if (contains_kind(in, binding, TY_OMITTED) || binds(in, object, type_arg(binding, 0)))
            continue;

        if (!in->keeps_projections)
            binding = normalized(in, binding);
        add_once(in, object, binding);
    }
}

Type *canonical_object(Infer *in, VfList predicates)
{
    Type *object = type_named(in->session, TY_DYN, NULL);
    EACH (Type, predicate, predicates) {
        if (predicate->kind == TY_ERROR)
            return predicate;

        add_once(in, object, predicate);
        if (is_principal(predicate))
            object->def = predicate->def;
    }

    EACH (Type, predicate, predicates)
        if (is_principal(predicate))
            add_implied_bindings(in, object, predicate);

    if (object->args.len > 1)
        qsort((void *)object->args.at, object->args.len, sizeof(void *), compare_predicates);
    return object;
}

Type *with_self(Infer *in, const Type *predicate, Type *self)
{
    Type *first = self;
    if (predicate->kind == TY_EQUALS)
        first = with_self(in, type_arg(predicate, 0), self);

    Type *copy = type_head(in->session, predicate);
    type_push_arg(in->session, copy, first);
    for (guint i = 1; i < predicate->args.len; i++)
        type_push_arg(in->session, copy, predicate->args.at[i]);
    return copy;
}
