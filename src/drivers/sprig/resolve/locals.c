/* What is in scope for a stretch of an item: generic parameters, and variables with their hygiene.
 */
#include "resolve/late.h"

static GHashTable *table_of(const Resolver *r, const Def *local)
{
    bool is_const = local->node && local->node->kind == N_CONST_PARAM;
    if (local->kind == DEF_LOCAL || is_const)
        return r->late.locals[NS_VALUE];
    return r->late.locals[NS_TYPE];
}

Def *declare_local(Resolver *r, DefKind kind, Node *node, Symbol name)
{
    Def *local = def_new(r, kind, node);
    local->name = name;
    local->order = ++r->late.clock;
    local->owner = r->late.item;

    GHashTable *table = table_of(r, local);
    local->shadowed = g_hash_table_lookup(table, name);
    g_hash_table_insert(table, (void *)name, local);
    vf_list_push(r->session->arena, &r->late.declared, local);
    return local;
}

void forget_locals(Resolver *r, guint keep)
{
    VfList *declared = &r->late.declared;
    for (; declared->len > keep; declared->len--) {
        const Def *local = declared->at[declared->len - 1];
        g_hash_table_insert(table_of(r, local), (void *)local->name, local->shadowed);
    }
}

static bool hides_own_parameter(const Resolver *r, const Def *parameter)
{
    const Def *hidden = parameter->shadowed;
    if (!hidden || hidden->kind == DEF_LOCAL)
        return false;
    return hidden->owner == r->late.item || hidden->owner == r->late.item->parent;
}

void declare_binder(Resolver *r, const Node *generics)
{
    if (!generics)
        return;

    EACH (Node, node, generics->list) {
        if (node->kind == N_PREDICATE)
            continue;

        const Def *parameter = declare_local(r, DEF_PARAM, node, node->name.text);
        if (!hides_own_parameter(r, parameter))
            continue;

        session_error(r->session, node->name.span, "generic parameter that is declared twice");
        if (node->kind == N_TYPE_PARAM)
            declare_local(r, DEF_ERROR, NULL, node->name.text);
    }
}

static void add_generic(Resolver *r, Def *item, Def *parameter)
{
    if (item->generics.len >= MAX_GENERICS)
        session_give_up(r->session, "generic parameter limit");

    parameter->index = item->generics.len;
    vf_list_push(r->session->arena, &item->generics, parameter);
}

void declare_impl_parameters(Resolver *r, Node *type)
{
    if (!type || type->kind == N_TYPE_FN || node_is_expr(type))
        return;

    for (int i = 0; i < NODE_CHILDREN; i++)
        declare_impl_parameters(r, type->children[i]);
    EACH (Node, element, type->list)
        declare_impl_parameters(r, element);

    if (type->kind == N_TYPE_IMPL) {
        Def *parameter = def_new(r, DEF_PARAM, type);
        parameter->name = intern(r->session, "impl");
        parameter->owner = r->late.item;
        add_generic(r, r->late.item, parameter);
    }
}

void declare_generics(Resolver *r, Def *item)
{
    if (def_is_associated(item)) {
        EACH (Def, parameter, item->parent->generics)
            add_generic(r, item, parameter);
    }
    item->inherited = item->generics.len;

    Symbol self = intern(r->session, "Self");
    if (def_is(item, N_TRAIT))
        add_generic(r, item, declare_local(r, DEF_PARAM, NULL, self));
    if (def_is(item, N_IMPL) || def_is_adt(item))
        declare_local(r, DEF_SELF, NULL, self);

    const Node *generics = item->node->generics;
    if (!generics)
        return;

    declare_binder(r, generics);
    EACH (Node, node, generics->list) {
        if (node->kind == N_TYPE_PARAM || node->kind == N_CONST_PARAM)
            add_generic(r, item, node_def(r->session, node));
    }
}

static bool is_defined_after(const Resolver *r, const Mark *mark, const Def *local)
{
    const Def *macro = node_def(r->session, mark->macro);
    return macro && macro->order > local->order;
}

/* A name that a macro wrote sees the locals of the same expansion, and those that were in scope
 * where the macro was defined. */
Def *find_local(const Resolver *r, Ident name, Namespace ns)
{
    const Mark *mark = name.span.mark;
    Def *local = g_hash_table_lookup(r->late.locals[ns], name.text);
    for (; local; local = local->shadowed) {
        if (local->kind != DEF_LOCAL)
            return local;

        while (mark && is_defined_after(r, mark, local))
            mark = mark->earlier;
        if (local->node->name.span.mark == mark)
            return local;
    }
    return NULL;
}
