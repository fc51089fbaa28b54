/* Generic parameters, bounds and where-clauses, as they are written. */
#include "output/signature.h"

RrNode *write_binding(Writer *w, Type *projection, Type *value)
{
    if (projection->kind != TY_PROJECTION)
        return write_type(w, projection);
    RrNode *out = targeting(w, RR_ASSOC_BINDING, projection, projection->def->inherited);
    return rr_set(out, RR_F_TY, value ? write_type(w, value) : NULL);
}

static RrNode *write_constraint(Writer *w, Type *trait, Node *constraint)
{
    Type *projection = constrained_projection(w->program, trait, constraint);
    RrNode *out = write_binding(w, projection,
                                constraint->type ? lower_type(w->program, constraint->type) : NULL);
    if (out->kind == RR_ASSOC_BINDING)
        push_bounds(w, out, constraint->list, projection);
    return out;
}

RrNode *write_bound(Writer *w, Node *path, Type *self)
{
    Program *p = w->program;
    Type *trait = lower_trait(p, path, self);
    if (trait->kind != TY_IMPLEMENTS)
        return write_type(w, trait);
    RrNode *out = targeting(w, RR_BOUND, trait, 1);
    const Node *arguments = path_segment(path, 0)->generics;
    if (!arguments)
        return out;
    if (arguments->flags & F_PARENTHESIZED)
        rr_push(w->arena, out, RR_F_BINDINGS,
                write_binding(w, project_written(p, trait, intern(w->session, "Output"), NULL),
                              lower_type(p, arguments->type)));
    EACH (Node, constraint, arguments->list)
        if (constraint->kind == N_CONSTRAINT)
            rr_push(w->arena, out, RR_F_BINDINGS, write_constraint(w, trait, constraint));
    return out;
}

void push_bounds(Writer *w, RrNode *out, VfList bounds, Type *self)
{
    EACH (Node, bound, bounds) {
        if (bound->kind != N_BOUND)
            continue;
        RrNode *written = bound->flags & ~F_MAYBE ? placeholder(w, "bound with a modifier")
                                                  : write_bound(w, bound->path, self);
        if (written->kind == RR_BOUND)
            rr_set_number(written, RR_F_MAYBE, bound->flags & F_MAYBE);
        rr_push(w->arena, out, RR_F_BOUNDS, written);
    }
}

static RrNode *write_parameter(Writer *w, Node *node)
{
    RrNode *out =
        rr_set_text(rr_node(w->arena, node->kind == N_TYPE_PARAM ? RR_TYPE_PARAM : RR_CONST_PARAM),
                    RR_F_NAME, node->name.text);
    if (node->kind == N_TYPE_PARAM)
        push_bounds(w, out, node->list,
                    type_new(w->session, TY_PARAM, node_def(w->session, node), (VfList){0}));
    else
        rr_set(out, RR_F_TY, write_type(w, lower_type(w->program, node->type)));
    Type *fallback = lower_default(w->program, node_def(w->session, node));
    return rr_set(out, RR_F_DEFAULT, fallback ? write_type(w, fallback) : NULL);
}

void write_generics(Writer *w, RrNode *out, const Node *generics)
{
    if (!generics)
        return;
    EACH (Node, node, generics->list) {
        if (node->kind == N_TYPE_PARAM || node->kind == N_CONST_PARAM)
            rr_push(w->arena, out, RR_F_GENERICS, write_parameter(w, node));
        if (node->kind != N_PREDICATE || node->type->kind == N_LIFETIME)
            continue;
        Type *self = lower_type(w->program, node->type);
        RrNode *clause = rr_set(rr_node(w->arena, RR_WHERE), RR_F_TY, write_type(w, self));
        push_bounds(w, clause, node->list, self);
        if (rr_get_list(clause, RR_F_BOUNDS).len)
            rr_push(w->arena, out, RR_F_WHERE, clause);
    }
}
