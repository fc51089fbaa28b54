/* The coercion of functions and closures to pointers. */
#include "typeck/coerce.h"

bool is_function(const Type *type)
{
    return type->kind == TY_FN_DEF || type->kind == TY_FN_POINTER ||
           (type->kind == TY_CLOSURE && !(type->flags & F_ASYNC));
}

Type *as_pointer(Checker *c, Type *function)
{
    if (function->kind == TY_CLOSURE)
        return type_arg(function, CLOSURE_SIGNATURE);
    return function->kind == TY_FN_DEF ? signature_of(c, function->def, function->args) : function;
}

/* Whether the code names a variable that is declared outside it. */
static bool uses_outer_variable(const Session *session, const Node *node, VfList *declared,
                                VfArena *arena)
{
    if (!node || node_is_item(node))
        return false;
    if (node->kind == N_PAT_BINDING)
        vf_list_push(arena, declared, node_def(session, node));
    if (node->kind == N_PATH && node_def(session, node) &&
        node_def(session, node)->kind == DEF_LOCAL) {
        EACH (Def, local, *declared)
            if (local == node_def(session, node))
                return false;
        return true;
    }
    bool found = false;
    for (guint i = 0; node->kind == N_CLOSURE && i < node->list.len; i++)
        found |= uses_outer_variable(session, node->list.at[i], declared, arena);
    for (int i = 0; i < NODE_CHILDREN; i++)
        found |= uses_outer_variable(session, node->children[i], declared, arena);
    for (guint i = 0; node->kind != N_CLOSURE && i < node->list.len; i++)
        found |= uses_outer_variable(session, node->list.at[i], declared, arena);
    return found;
}

static void require_no_captures(Checker *c, const Type *closure)
{
    VfList declared = {0};
    if (uses_outer_variable(c->session, closure->expr, &declared, c->session->arena))
        abandon(c->in, "closure with captures as a fn pointer");
}

bool coerce_function(Checker *c, Node *expr, Type *source, Type *target)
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
