#include "types/infer.h"

#include "types/proof_cache.h"

void abandon(Infer *in, const char *construct)
{
    in->unsupported = construct;
    longjmp(in->abandoned, 1);
}

void step_in(Infer *in)
{
    if (--in->program->steps_left < 0 || ++in->depth > MAX_NESTING)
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

VfList fresh_args_for_item(Infer *in, const Def *item)
{
    VfList args = {0};
    while (args.len < item->generics.len)
        vf_list_push(in->session->arena, &args, next_var(in, TY_VAR));
    return args;
}

Snapshot snapshot(const Infer *in)
{
    return (Snapshot){in->trail.len, in->pending.len, in->variables.len, in->proofs.len, in->woken};
}

void rollback_to(Infer *in, Snapshot to)
{
    while (in->trail.len > to.trail)
        ((Type *)in->trail.at[--in->trail.len])->value = NULL;
    in->pending.len = to.pending;
    in->variables.len = to.variables;
    in->woken = to.woken;
    forget_proofs(in, to.proofs);
}

/* Whether the type has a part that is `wanted`, or with no `wanted` one of that kind. */
static bool contains(Infer *in, Type *type, const Type *wanted, TypeKind kind)
{
    step_in(in);
    type = shallow_resolve(type);
    bool found = wanted ? type == wanted : type->kind == kind;
    for (guint i = 0; i < type->args.len && !found; i++)
        found = contains(in, type->args.at[i], wanted, kind);
    step_out(in);
    return found;
}

bool contains_kind(Infer *in, Type *type, TypeKind kind)
{
    return contains(in, type, NULL, kind);
}

static bool assign(Infer *in, Type *variable, Type *value)
{
    bool fits = variable->kind == TY_INT_VAR     ? is_integer(value)
                : variable->kind == TY_FLOAT_VAR ? is_float(value)
                                                 : !contains(in, value, variable, TY_VAR);
    if (!fits)
        return value->kind == TY_ERROR;
    variable->value = value;
    if (variable->waiter)
        in->woken = MIN(in->woken, variable->waiter);
    vf_list_push(in->session->arena, &in->trail, variable);
    return true;
}

static bool is_anonymous(const Type *type)
{
    return type->kind >= TY_CLOSURE && type->kind <= TY_OPAQUE;
}

static bool equate(Infer *in, Type *a, Type *b)
{
    a = shallow_resolve(a);
    b = shallow_resolve(b);
    if (a == b)
        return true;
    /* The newer variable points to the older, which keeps chains short. */
    if (is_variable(a) && a->kind == b->kind)
        return a->serial > b->serial ? assign(in, a, b) : assign(in, b, a);
    if (a->kind == TY_VAR)
        return assign(in, a, b);
    if (is_variable(b))
        return assign(in, b, a);
    if (is_variable(a))
        return assign(in, a, b);
    if (a->kind == TY_ERROR || b->kind == TY_ERROR)
        return true;
    bool same = a->kind == b->kind && a->flags == b->flags && a->name == b->name &&
                a->def == b->def && a->args.len == b->args.len &&
                (!is_anonymous(a) || a->serial == b->serial);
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
    Type *copy = VF_NEW(in->session->arena, Type);
    *copy = *type;
    copy->args = (VfList){0};
    return copy;
}

Type *resolve_vars(Infer *in, Type *type)
{
    type = shallow_resolve(type);
    if (!type->args.len)
        return type;
    step_in(in);
    Type *copy = without_args(in, type);
    EACH (Type, arg, type->args)
        vf_list_push(in->session->arena, &copy->args, resolve_vars(in, arg));
    step_out(in);
    return copy;
}

void apply_fallback(Infer *in)
{
    Session *s = in->session;
    in->woken = 0;
    EACH (Type, variable, in->variables) {
        Type *open = shallow_resolve(variable);
        if (open->kind == TY_INT_VAR)
            open->value = type_primitive(s, "i32");
        else if (open->kind == TY_FLOAT_VAR)
            open->value = type_primitive(s, "f64");
        else if (open->kind == TY_VAR && variable->diverges)
            open->value = s->edition >= 2024 ? type_primitive(s, "!") : type_unit(s);
    }
}
