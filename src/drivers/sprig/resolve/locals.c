/* Local variables, and their hygiene. */
#include "resolve/resolver.h"

void declare_local(Resolver *r, Node *binding)
{
    Def *local = def_new(r, DEF_LOCAL, binding);
    local->order = ++r->clock;
    local->function = r->function;
    local->shadowed = g_hash_table_lookup(r->locals, local->name);
    g_hash_table_insert(r->locals, (void *)local->name, local);
    vf_list_push(r->session->arena, &r->declared, local);
}

void forget_locals(Resolver *r, guint keep)
{
    while (r->declared.len > keep) {
        const Def *local = r->declared.at[--r->declared.len];
        g_hash_table_insert(r->locals, (void *)local->name, local->shadowed);
    }
}

/* A name that a macro wrote sees the locals of the same expansion, and those that were in scope
 * where the macro was defined. */
Def *find_local(const Resolver *r, Ident name)
{
    const Mark *mark = name.span.mark;
    for (Def *local = g_hash_table_lookup(r->locals, name.text); local; local = local->shadowed) {
        while (mark && mark->macro->def && mark->macro->def->order > local->order) mark = mark->earlier;
        if (local->node->name.span.mark == mark) return local;
    }
    return NULL;
}
