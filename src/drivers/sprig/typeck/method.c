/* Looks up a method along the receiver's steps of auto-deref, in rustc's order. */
#include "typeck/probe.h"

/* One step of auto-deref. After the last, an array is tried as a slice. */
typedef struct {
    Type *type;
    guint derefs;
    bool unsizes;
} Step;

static bool pick_by_value(Probe *probe, Node *receiver, Step step, Member *member)
{
    if (step.unsizes || !probe_pick(probe, step.type, member))
        return false;

    /* A reference is reborrowed, not moved. */
    if (step.type->kind == TY_REF) {
        adjust_derefs(probe->c, receiver, step.derefs + 1);
        adjust_borrow(probe->c, receiver, step.type->flags);
    } else {
        adjust_derefs(probe->c, receiver, step.derefs);
    }
    return true;
}

static bool pick_by_reference(Probe *probe, Node *receiver, Step step, guint32 mutability,
                              Member *member)
{
    Checker *c = probe->c;
    Type *reference = reference_to(c, mutability, step.type);
    if (!probe_pick(probe, reference, member))
        return false;

    adjust_derefs(c, receiver, step.derefs);
    adjust_borrow(c, receiver, mutability);
    if (step.unsizes)
        adjust(c, receiver, ADJUST_UNSIZE, reference);
    return true;
}

static bool pick_as_const_pointer(Probe *probe, Node *receiver, Step step, Member *member)
{
    if (step.type->kind != TY_POINTER || !is_mutable_pointer(step.type))
        return false;

    Checker *c = probe->c;
    Type *pointer = type_around(c->session, TY_POINTER, 0, type_arg(step.type, 0));
    probe_add_inherent(probe, pointer);
    if (!probe_pick(probe, pointer, member))
        return false;

    adjust_derefs(c, receiver, step.derefs);
    adjust(c, receiver, ADJUST_MUT_TO_CONST, pointer);
    return true;
}

static bool pick_at_step(Probe *probe, Node *receiver, Step step, Member *member)
{
    if (pick_by_value(probe, receiver, step, member))
        return true;
    if (pick_by_reference(probe, receiver, step, 0, member))
        return true;
    if (pick_by_reference(probe, receiver, step, F_MUTABLE, member))
        return true;
    return pick_as_const_pointer(probe, receiver, step, member);
}

static void add_step(Probe *probe, VfList *steps, Step step)
{
    Step *kept = VF_NEW(probe->c->session->arena, Step);
    *kept = step;
    push(probe->c, steps, kept);
    probe_add_inherent(probe, step.type);
}

/* As the only `impl Deref for Foo<u8>` would for a `Foo<_>`. */
static bool deref_decides_variables(Checker *c, Type *type)
{
    if (type->kind != TY_ADT || def_is_external(type->def) || type->args.len == 0)
        return false;

    Type *unknown = resolve_vars(c->in, type);
    Snapshot before = snapshot(c->in);
    require_lang(c, "deref", type, NULL);
    Outcome outcome = select_where_possible(c->in, before.pending);
    Type *known = resolve_vars(c->in, type);
    rollback_to(c->in, before);
    return outcome != FAILS && !is_same_type(c->in, unknown, known);
}

/* Also adds each step's inherent items to the probe. None if a step's type has an error. Unless it
 * `may_decide`, it stops before a step that would decide a variable, and sets `is_cut`. */
static VfList steps_from(Probe *probe, Type *receiver, bool may_decide, bool *is_cut)
{
    Checker *c = probe->c;
    VfList steps = {0};
    Step step = {.type = receiver};

    for (;;) {
        step.type = structurally_resolve(c, step.type);
        if (step.type->kind == TY_ERROR)
            return (VfList){0};
        add_step(probe, &steps, step);

        *is_cut = !may_decide && deref_decides_variables(c, step.type);
        if (*is_cut)
            break;

        guint derefs = step.derefs;
        Type *next = next_deref(c, step.type, &derefs);
        if (!next)
            break;
        step = (Step){.type = next, .derefs = derefs};
    }

    if (step.type->kind == TY_ARRAY) {
        step.type = type_around(c->session, TY_SLICE, 0, type_arg(step.type, 0));
        step.unsizes = true;
        add_step(probe, &steps, step);
    }
    return steps;
}

static Member look_up(Checker *c, Node *call, bool may_decide)
{
    Probe probe = {.c = c, .name = call->name.text, .is_method = true};
    bool is_cut = false;
    VfList steps =
        steps_from(&probe, adjusted_type(c->session, call->receiver), may_decide, &is_cut);
    if (steps.len == 0)
        return (Member){0};
    probe_add_traits(&probe, call);

    Member member;
    EACH (Step, step, steps)
        if (pick_at_step(&probe, call->receiver, *step, &member))
            return member;

    if (is_cut)
        return look_up(c, call, /*may_decide=*/true);
    return probe_not_found(&probe, call->name.span);
}

/* A step of auto-deref that the method doesn't need must leave the receiver's type as it is. */
Member find_method(Checker *c, Node *call)
{
    return look_up(c, call, /*may_decide=*/false);
}
