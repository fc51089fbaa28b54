/* What is in scope for a stretch of an item: variables, with their hygiene, and generic parameters.
 */
#include "resolve/resolver.h"

static GHashTable *table_of(const Resolver *r, const Def *local)
{
    bool is_value = local->kind == DEF_LOCAL || (local->node && local->node->kind == N_CONST_PARAM);
    return r->locals[is_value ? NS_VALUE : NS_TYPE];
}

Def *declare_local(Resolver *r, DefKind kind, Node *node, Symbol name)
{
    Def *local = def_new(r, kind, node);
    local->name = name;
    local->order = ++r->clock;
    local->owner = r->item;
    local->shadowed = g_hash_table_lookup(table_of(r, local), name);
    g_hash_table_insert(table_of(r, local), (void *)name, local);
    vf_list_push(r->session->arena, &r->declared, local);
    return local;
}

void forget_locals(Resolver *r, guint keep)
{
    while (r->declared.len > keep) {
        const Def *local = r->declared.at[--r->declared.len];
        g_hash_table_insert(table_of(r, local), (void *)local->name, local->shadowed);
    }
}

void declare_binder(Resolver *r, const Node *generics)
{
    if (!generics)
        return;
    EACH (Node, node, generics->list) {
        if (node->kind == N_PREDICATE)
            continue;
        const Def *hidden = declare_local(r, DEF_PARAM, node, node->name.text)->shadowed;
        if (!hidden || hidden->kind == DEF_LOCAL ||
            (hidden->owner != r->item && hidden->owner != r->item->parent))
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
    if (!type || type->kind == N_TYPE_FN || type->kind >= N_LITERAL)
        return;
    for (int i = 0; i < NODE_CHILDREN; i++)
        declare_impl_parameters(r, type->children[i]);
    EACH (Node, element, type->list)
        declare_impl_parameters(r, element);
    if (type->kind == N_TYPE_IMPL) {
        add_generic(r, r->item, def_new(r, DEF_PARAM, type));
        node_def(r->session, type)->name = intern(r->session, "impl");
        node_def(r->session, type)->owner = r->item;
    }
}

void declare_generics(Resolver *r, Def *item)
{
    Symbol self = intern(r->session, "Self");
    if (def_is_associated(item)) {
        EACH (Def, parameter, item->parent->generics)
            add_generic(r, item, parameter);
    }
    item->inherited = item->generics.len;
    if (def_is(item, N_TRAIT))
        add_generic(r, item, declare_local(r, DEF_PARAM, NULL, self));
    if (def_is(item, N_IMPL) || def_is_adt(item))
        declare_local(r, DEF_SELF, NULL, self);
    if (!item->node->generics)
        return;
    declare_binder(r, item->node->generics);
    EACH (Node, node, item->node->generics->list)
        if (node->kind == N_TYPE_PARAM || node->kind == N_CONST_PARAM)
            add_generic(r, item, node_def(r->session, node));
}

/* A name that a macro wrote sees the locals of the same expansion, and those that were in scope
 * where the macro was defined. */
Def *find_local(const Resolver *r, Ident name, Namespace ns)
{
    const Mark *mark = name.span.mark;
    for (Def *local = g_hash_table_lookup(r->locals[ns], name.text); local;
         local = local->shadowed) {
        if (local->kind != DEF_LOCAL)
            return local;
        while (mark && node_def(r->session, mark->macro) &&
               node_def(r->session, mark->macro)->order > local->order)
            mark = mark->earlier;
        if (local->node->name.span.mark == mark)
            return local;
    }
    return NULL;
}
