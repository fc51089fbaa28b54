/* The coercion of functions and closures to pointers. */
#include "typeck/coerce.h"

bool is_function(const Type *type)
{
    if (type->kind == TY_CLOSURE)
        return !(type->flags & F_ASYNC);
    return type->kind == TY_FN_DEF || type->kind == TY_FN_POINTER;
}

Type *as_pointer(Checker *c, Type *function)
{
    if (function->kind == TY_CLOSURE)
        return type_arg(function, CLOSURE_SIGNATURE);
    if (function->kind == TY_FN_DEF)
        return signature_of(c, function->def, function->args);
    return function;
}

typedef struct {
    Checker *c;
    GHashTable *declared; /* the variables that the closure binds */
    VfList named;
} Variables;

static void collect_variables(Variables *variables, const Node *node)
{
    if (!node || node_is_item(node))
        return;

    Def *def = node_def(variables->c->session, node);
    if (node->kind == N_PAT_BINDING)
        g_hash_table_add(variables->declared, def);
    if (node->kind == N_PATH && def && def->kind == DEF_LOCAL)
        push(variables->c, &variables->named, def);

    for (int i = 0; i < NODE_CHILDREN; i++)
        collect_variables(variables, node->children[i]);
    EACH (Node, element, node->list)
        collect_variables(variables, element);
}

/* By names alone, since the captures are inferred only at the end. */
static bool uses_outer_variable(Checker *c, const Node *closure)
{
    g_autoptr(GHashTable) declared = g_hash_table_new(NULL, NULL);
    Variables variables = {.c = c, .declared = declared};
    collect_variables(&variables, closure);

    EACH (Def, variable, variables.named)
        if (!g_hash_table_contains(declared, variable))
            return true;
    return false;
}

bool coerce_function(Checker *c, Node *expr, Type *source, Type *target)
{
    /* A safe function may become an unsafe pointer. */
    Type *pointer = as_pointer(c, source);
    Type *as_wanted = type_new(c->session, TY_FN_POINTER, NULL, pointer->args);
    as_wanted->name = pointer->name;
    as_wanted->flags = pointer->flags | (target->flags & F_UNSAFE);
    if (!unify(c->in, as_wanted, target))
        return false;

    if (source->kind == TY_CLOSURE) {
        if (uses_outer_variable(c, source->expr))
            abandon(c->in, "closure with captures as a fn pointer");
        adjust(c, expr, ADJUST_CLOSURE_FN, target);
    } else if (source->kind == TY_FN_DEF) {
        adjust(c, expr, ADJUST_REIFY, target);
    } else if (source->flags != target->flags) {
        adjust(c, expr, ADJUST_UNSAFE_FN, target);
    }
    return true;
}
