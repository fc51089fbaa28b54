#include "types/infer.h"

#include "types/proof_cache.h"

void abandon(Infer *in, const char *construct)
{
    in->unsupported = construct;
    longjmp(in->abandoned, 1);
}

void step_in(Infer *in)
{
    in->program->steps_left--;
    in->depth++;
    if (in->program->steps_left < 0 || in->depth > MAX_NESTING)
        abandon(in, "inference limit");
}

void step_out(Infer *in)
{
    in->depth--;
}

Type *next_var(Infer *in, TypeKind kind)
{
    Type *variable = type_named(in->session, kind, NULL);
    variable->serial = in->variables.len;
    vf_list_push(in->session->arena, &in->variables, variable);
    return variable;
}

Type *var_for_parameter(Infer *in, const Def *parameter)
{
    Type *variable = next_var(in, TY_VAR);
    variable->is_const = parameter->node && parameter->node->kind == N_CONST_PARAM;
    return variable;
}

VfList fresh_args_for_item(Infer *in, const Def *item)
{
    VfList args = {0};
    EACH (Def, parameter, item->generics)
        vf_list_push(in->session->arena, &args, var_for_parameter(in, parameter));
    return args;
}

Snapshot snapshot(const Infer *in)
{
    return (Snapshot){
        .trail = in->trail.len,
        .pending = in->pending.len,
        .variables = in->variables.len,
        .proofs = in->proofs.len,
        .woken = in->woken.len,
    };
}

void rollback_to(Infer *in, Snapshot to)
{
    for (guint i = to.trail; i < in->trail.len; i++) {
        Type *variable = in->trail.at[i];
        variable->value = NULL;
    }

    in->trail.len = to.trail;
    in->pending.len = to.pending;
    in->variables.len = to.variables;
    in->woken.len = to.woken;
    forget_proofs(in, to.proofs);
}

bool contains_kind(Infer *in, Type *type, TypeKind kind)
{
    step_in(in);
    type = shallow_resolve(type);
    bool found = type->kind == kind;
    for (guint i = 0; i < type->args.len && !found; i++)
        found = contains_kind(in, type->args.at[i], kind);
    step_out(in);
    return found;
}

static bool occurs_in(Infer *in, const Type *variable, Type *type)
{
    step_in(in);
    type = shallow_resolve(type);
    bool found = type == variable;
    for (guint i = 0; i < type->args.len && !found; i++)
        found = occurs_in(in, variable, type->args.at[i]);
    step_out(in);
    return found;
}

static bool may_assign(Infer *in, const Type *variable, Type *value)
{
    if (variable->kind == TY_INT_VAR)
        return is_integer(value);
    if (variable->kind == TY_FLOAT_VAR)
        return is_float(value);
    return !occurs_in(in, variable, value);
}

static bool assign(Infer *in, Type *variable, Type *value)
{
    if (!may_assign(in, variable, value))
        return value->kind == TY_ERROR;

    variable->value = value;
    if (variable->is_const && value->kind == TY_VAR)
        value->is_const = true;
    vf_list_push(in->session->arena, &in->trail, variable);
    if (variable->waiters)
        vf_list_push(in->session->arena, &in->woken, variable);
    return true;
}

static guint waiter_count(const Type *variable)
{
    return variable->waiters ? variable->waiters->len : 0;
}

/* This wakes the fewer obligations; and else the newer points to the older, for short chains. */
static bool should_point_to(const Type *variable, const Type *other)
{
    if (waiter_count(variable) != waiter_count(other))
        return waiter_count(variable) < waiter_count(other);
    return variable->serial > other->serial;
}

/* The variable for what the function's own opaque type hides, or NULL for any other type. */
static Type *definition_of(Infer *in, const Type *type)
{
    if (!in->defines_opaques || type->kind != TY_OPAQUE)
        return NULL;

    EACH (HiddenType, hidden, in->hidden_types) {
        if (hidden->opaque->def != type->def || hidden->opaque->serial != type->serial)
            continue;

        /* Only a use with the function's own parameters defines it. */
        for (guint i = 0; i < type->args.len; i++)
            if (type_arg(type, i)->def != type_arg(hidden->opaque, i)->def)
                return NULL;

        /* A recursive call that is returned as it is says nothing. */
        if (have_same_head(shallow_resolve(hidden->variable), type))
            hidden->variable = next_var(in, TY_VAR);
        return hidden->variable;
    }
    return NULL;
}

/* At least one of the two is a variable. */
static bool equate_variable(Infer *in, Type *a, Type *b)
{
    if (a->kind == b->kind && should_point_to(a, b))
        return assign(in, a, b);
    if (a->kind == b->kind)
        return assign(in, b, a);

    if (a->kind == TY_VAR || !is_variable(b))
        return assign(in, a, b);
    return assign(in, b, a);
}

static bool equate(Infer *in, Type *a, Type *b);

static bool define_opaque(Infer *in, const Type *opaque, Type *type)
{
    Type *variable = definition_of(in, opaque);
    if (!variable)
        return false;

    step_in(in);
    bool same = equate(in, variable, type);
    step_out(in);
    return same;
}

static bool equate(Infer *in, Type *a, Type *b)
{
    a = shallow_resolve(a);
    b = shallow_resolve(b);
    if (a == b)
        return true;
    if (is_variable(a) || is_variable(b))
        return equate_variable(in, a, b);
    if (a->kind == TY_ERROR || b->kind == TY_ERROR)
        return true;

    bool same = have_same_head(a, b);
    if (type_is_anonymous(a) && a->serial != b->serial)
        same = false;

    if (!same)
        return define_opaque(in, a, b) || define_opaque(in, b, a);

    step_in(in);
    for (guint i = 0; same && i < a->args.len; i++)
        same = equate(in, a->args.at[i], b->args.at[i]);
    step_out(in);
    return same;
}

bool unify(Infer *in, Type *a, Type *b)
{
    Snapshot before = snapshot(in);
    if (equate(in, a, b))
        return true;

    rollback_to(in, before);
    return false;
}

bool is_same_type(Infer *in, Type *a, Type *b)
{
    Snapshot before = snapshot(in);
    bool same = equate(in, a, b) && in->trail.len == before.trail;
    rollback_to(in, before);
    return same;
}

bool can_unify(Infer *in, Type *a, Type *b)
{
    Snapshot before = snapshot(in);
    bool fits = equate(in, a, b);
    rollback_to(in, before);
    return fits;
}

Type *without_args(Infer *in, const Type *type)
{
    return type_head(in->session, type);
}

Type *resolve_vars(Infer *in, Type *type)
{
    type = shallow_resolve(type);
    if (!type->args.len)
        return type;

    step_in(in);
    Type *copy = type_head(in->session, type);
    EACH (Type, arg, type->args)
        type_push_arg(in->session, copy, resolve_vars(in, arg));
    step_out(in);
    return copy;
}

static Type *diverging_fallback(Session *session)
{
    if (session->edition >= 2024)
        return type_primitive(session, "!");
    return type_unit(session);
}

void apply_fallback(Infer *in)
{
    Session *s = in->session;
    EACH (Type, variable, in->variables) {
        Type *open = shallow_resolve(variable);
        if (open->kind == TY_INT_VAR)
            open->value = type_primitive(s, "i32");
        else if (open->kind == TY_FLOAT_VAR)
            open->value = type_primitive(s, "f64");
        else if (open->kind == TY_VAR && variable->diverges)
            open->value = diverging_fallback(s);
    }
}
