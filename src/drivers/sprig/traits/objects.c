#include "traits/objects.h"

static bool is_auto(const Type *predicate)
{
    return predicate->kind == TY_IMPLEMENTS && predicate->def->node->flags & F_AUTO;
}

static int rank(const Type *predicate)
{
    return predicate->kind == TY_EQUALS ? 1 : 2 * is_auto(predicate);
}

static const Def *subject_item(const Type *predicate)
{
    return predicate->kind == TY_EQUALS ? type_arg(predicate, 0)->def : predicate->def;
}

static int compare_predicates(const void *left, const void *right)
{
    const Type *a = *(Type *const *)left, *b = *(Type *const *)right;
    return rank(a) != rank(b) ? rank(a) - rank(b)
                              : strcmp(subject_item(a)->name, subject_item(b)->name);
}

static void add_once(Infer *in, Type *object, Type *predicate)
{
    EACH (Type, earlier, object->args)
        if (is_same_type(in, earlier, predicate))
            return;
    vf_list_push(in->session->arena, &object->args, predicate);
}

/* The bindings that the main trait's supertraits make, but for those that depend on Self. */
static void add_implied_bindings(Infer *in, Type *object, const Type *main)
{
    VfList implied = {0};
    elaborate(in, with_self(in, main, type_named(in->session, TY_OMITTED, NULL)), &implied);
    EACH (Type, bound, implied) {
        if (bound->kind != TY_EQUALS || subject_of(bound)->kind != TY_OMITTED)
            continue;
        Type *binding = with_self(in, bound, type_unit(in->session));
        bool is_wanted = !contains_kind(in, binding, TY_OMITTED);
        EACH (Type, given, object->args)
            is_wanted &= given->kind != TY_EQUALS ||
                         !is_same_type(in, type_arg(given, 0), type_arg(binding, 0));
        if (is_wanted)
            add_once(in, object, in->keeps_projections ? binding : normalized(in, binding));
    }
}

Type *canonical_object(Infer *in, VfList predicates)
{
    Type *object = type_named(in->session, TY_DYN, NULL);
    EACH (Type, predicate, predicates) {
        if (predicate->kind == TY_ERROR)
            return predicate;
        add_once(in, object, predicate);
        if (!rank(predicate))
            object->def = predicate->def;
    }
    EACH (Type, predicate, predicates)
        if (!rank(predicate))
            add_implied_bindings(in, object, predicate);
    if (object->args.len > 1)
        qsort((void *)object->args.at, object->args.len, sizeof(void *), compare_predicates);
    return object;
}

Type *with_self(Infer *in, const Type *predicate, Type *self)
{
    Type *copy = without_args(in, predicate);
    vf_list_push(in->session->arena, &copy->args,
                 predicate->kind == TY_EQUALS ? with_self(in, type_arg(predicate, 0), self) : self);
    for (guint i = 1; i < predicate->args.len; i++)
        vf_list_push(in->session->arena, &copy->args, predicate->args.at[i]);
    return copy;
}

static Type *lower_last_field(Infer *in, const Type *type)
{
    if (type->kind != TY_ADT || !def_is(type->def, N_STRUCT) || !type->def->node->list.len)
        return NULL;
    VfList fields = type->def->node->list;
    Type *last = lower_type(in->program, ((Node *)fields.at[fields.len - 1])->type);
    /* The library wraps a few types of crates that it keeps to itself, all of them sized. */
    return last->kind == TY_UNKNOWN && type->def->crate_name ? type_unit(in->session) : last;
}

Type *last_field(Infer *in, const Type *type)
{
    Type *written = lower_last_field(in, type);
    return written ? shallow_resolve(instantiate(in, written, type->args)) : NULL;
}

Type *tail_of(Infer *in, Type *type)
{
    type = shallow_resolve(type);
    Type *last = type->kind == TY_TUPLE && type->args.len ? type_arg(type, type->args.len - 1)
                                                          : last_field(in, type);
    if (!last)
        return type;
    step_in(in);
    last = tail_of(in, last);
    step_out(in);
    return last;
}

/* To fewer auto traits, or to a supertrait. */
static Outcome upcast(Infer *in, Type *from, const Type *to)
{
    VfList bounds = inherent_bounds(in, from);
    EACH (Type, predicate, to->args) {
        Type *wanted = with_self(in, predicate, from), *found = NULL;
        EACH (Type, bound, bounds) {
            if (bound->def != wanted->def || !can_unify(in, normalized(in, bound), wanted))
                continue;
            if (found)
                return UNDECIDED;
            found = bound;
        }
        if (!found || !unify(in, normalized(in, found), wanted))
            return FAILS;
    }
    return HOLDS;
}

static bool mentions(const Type *written, guint parameter)
{
    EACH (Type, arg, written->args)
        if (mentions(arg, parameter))
            return true;
    return written->kind == TY_PARAM && written->def->index == parameter;
}

/* Only parameters that nothing but the last field uses may differ. */
static Outcome unsize_struct(Infer *in, const Type *from, const Type *to)
{
    const Type *last = lower_last_field(in, from);
    VfList fields = from->def->node->list;
    bool may_differ = false;
    for (guint i = 0; last && i < from->args.len; i++) {
        bool is_free = mentions(last, i);
        for (guint k = 0; is_free && k + 1 < fields.len; k++)
            is_free = !mentions(lower_type(in->program, ((Node *)fields.at[k])->type), i);
        if (!is_free && !unify(in, from->args.at[i], to->args.at[i]))
            return FAILS;
        may_differ |= is_free;
    }
    if (!may_differ)
        return FAILS;
    require(in,
            trait_predicate(in, lang_item(in, "unsize"), last_field(in, from), last_field(in, to)));
    return HOLDS;
}

Outcome solve_unsize(Infer *in, Type *from, Type *to)
{
    if (to->kind == TY_DYN && from->kind == TY_DYN)
        return upcast(in, from, to);
    if (to->kind == TY_DYN) {
        EACH (Type, predicate, to->args)
            require(in, with_self(in, predicate, from));
        require(in, trait_predicate(in, lang_item(in, "sized"), from, NULL));
        return HOLDS;
    }
    if (to->kind == TY_VAR)
        return UNDECIDED;
    if (to->kind == TY_SLICE && from->kind == TY_ARRAY)
        return unify(in, type_arg(from, 0), type_arg(to, 0)) ? HOLDS : FAILS;
    return to->kind == TY_ADT && from->kind == TY_ADT && from->def == to->def
               ? unsize_struct(in, from, to)
               : FAILS;
}
