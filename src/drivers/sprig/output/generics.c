/* Generic parameters, bounds and where-clauses, as they are written. */
#include "output/writer.h"

RrNode *write_assoc_binding(Writer *w, Type *projection, Type *value)
{
    if (projection->kind != TY_PROJECTION)
        return write_type(w, projection);

    RrNode *out = write_instance(w, RR_ASSOC_BINDING, projection, projection->def->inherited);
    if (value)
        set_type(w, out, value);
    return out;
}

static RrNode *write_constraint(Writer *w, Type *trait, Node *constraint)
{
    Type *projection = constrained_projection(w->program, trait, constraint);
    Type *value = NULL;
    if (constraint->type)
        value = lower_type(w->program, constraint->type);

    RrNode *out = write_assoc_binding(w, projection, value);
    if (out->kind == RR_ASSOC_BINDING)
        push_bounds(w, out, constraint->list, projection);
    return out;
}

/* The `R` of `Fn(A) -> R`. */
static RrNode *write_output_binding(Writer *w, Type *trait, const Node *arguments)
{
    Type *projection = project_written(w->program, trait, intern(w->session, "Output"), NULL);
    return write_assoc_binding(w, projection, lower_type(w->program, arguments->type));
}

RrNode *write_bound(Writer *w, Node *path, Type *self)
{
    Type *trait = lower_trait(w->program, path, self);
    if (trait->kind != TY_IMPLEMENTS)
        return write_type(w, trait);

    RrNode *out = write_instance(w, RR_BOUND, trait, 1);
    const Node *arguments = path_segment(path, 0)->generics;
    if (!arguments)
        return out;

    if (arguments->flags & F_PARENTHESIZED)
        rr_push(w->arena, out, RR_F_BINDINGS, write_output_binding(w, trait, arguments));
    EACH (Node, argument, arguments->list)
        if (argument->kind == N_CONSTRAINT)
            rr_push(w->arena, out, RR_F_BINDINGS, write_constraint(w, trait, argument));
    return out;
}

static RrNode *write_modified_bound(Writer *w, const Node *bound, Type *self)
{
    if (bound->flags & ~F_MAYBE)
        return placeholder(w, "bound with a modifier");

    RrNode *out = write_bound(w, bound->path, self);
    if (out->kind == RR_BOUND)
        rr_set_number(out, RR_F_MAYBE, bound->flags & F_MAYBE);
    return out;
}

void push_bounds(Writer *w, RrNode *out, VfList bounds, Type *self)
{
    EACH (Node, bound, bounds)
        if (bound->kind == N_BOUND)
            rr_push(w->arena, out, RR_F_BOUNDS, write_modified_bound(w, bound, self));
}

static RrNode *write_parameter(Writer *w, Node *parameter)
{
    const Def *def = node_def(w->session, parameter);
    RrNode *out;
    if (parameter->kind == N_TYPE_PARAM) {
        out = rr_node(w->arena, RR_TYPE_PARAM);
        push_bounds(w, out, parameter->list, type_new(w->session, TY_PARAM, def, (VfList){0}));
    } else {
        out = write_typed(w, RR_CONST_PARAM, lower_type(w->program, parameter->type));
    }
    rr_set_text(out, RR_F_NAME, parameter->name.text);

    Type *default_value = lower_default(w->program, def);
    if (default_value)
        rr_set(out, RR_F_DEFAULT, write_type(w, default_value));
    return out;
}

/* One that speaks only of lifetimes is left out. */
static void push_where_clause(Writer *w, RrNode *out, const Node *predicate)
{
    if (predicate->type->kind == N_LIFETIME)
        return;

    Type *self = lower_type(w->program, predicate->type);
    RrNode *clause = write_typed(w, RR_WHERE, self);
    push_bounds(w, clause, predicate->list, self);
    if (rr_get_list(clause, RR_F_BOUNDS).len)
        rr_push(w->arena, out, RR_F_WHERE, clause);
}

void push_generics(Writer *w, RrNode *out, const Node *generics)
{
    if (!generics)
        return;

    EACH (Node, node, generics->list) {
        if (node->kind == N_TYPE_PARAM || node->kind == N_CONST_PARAM)
            rr_push(w->arena, out, RR_F_GENERICS, write_parameter(w, node));
        else if (node->kind == N_PREDICATE)
            push_where_clause(w, out, node);
    }
}
