/* The names in a pattern: which of them bind, and that its alternatives bind the same. */
#include "resolve/resolver.h"

static void become_path(Resolver *r, Node *binding, Def *def)
{
    Node *segment = node_new(r->session, N_SEGMENT, binding->span);
    segment->name = binding->name;
    binding->kind = N_PAT_PATH;
    binding->path = node_new(r->session, N_PATH, binding->span);
    set_node_def(r->session, binding->path, def);
    vf_list_push(r->session->arena, &binding->path->list, segment);
}

static void bind(Resolver *r, Node *node)
{
    Def *earlier = find_local(r, node->name, NS_VALUE);
    bool is_repeated = earlier && r->pattern_start < r->declared.len &&
                       earlier->order >= ((const Def *)r->declared.at[r->pattern_start])->order &&
                       earlier->node->name.span.mark == node->name.span.mark;
    if (is_repeated && !r->in_later_alternative)
        report_name(r, node->name.span, "name that is bound twice");
    if (is_repeated)
        set_node_def(r->session, node, earlier);
    else
        declare_local(r, DEF_LOCAL, node, node->name.text);
}

/* A name in a pattern binds, unless a constant or a constructor has it. */
void resolve_binding(Resolver *r, Node *node)
{
    Def *def = lookup_lexical(r, r->scope, node->name, NS_VALUE, true).def;
    /* By the library's conventions its constants and constructors have capitals. */
    bool binds = !def || def->kind == DEF_LOCAL || def->kind == DEF_ERROR || def_is(def, N_FN) ||
                 (def->kind == DEF_UNKNOWN && !g_ascii_isupper(node->name.text[0]));
    if (binds) {
        bind(r, node);
        resolve_children(r, node);
    } else if (!node->flags && !node->pat && def->kind == DEF_ITEM &&
               (def_is(def, N_CONST) || def->node->flags & F_UNIT)) {
        become_path(r, node, def);
    } else if (def->kind == DEF_ITEM && !r->doubt) {
        report_name(r, node->name.span, "binding that shadows an item");
        bind(r, node);
        resolve_children(r, node);
    } else {
        r->doubt = def->unsupported ? def->unsupported : "binding that shadows an item";
        become_path(r, node, unknown_def(r, r->doubt));
    }
}

static void gather_variables(Resolver *r, const Node *pattern, GHashTable *variables)
{
    if (pattern->kind == N_PAT_BINDING)
        g_hash_table_add(variables, node_def(r->session, pattern));
    if (pattern->pat)
        gather_variables(r, pattern->pat, variables);
    EACH (Node, part, pattern->list)
        gather_variables(r, part, variables);
}

static void report_unbound(Resolver *r, const Node *alternative, GHashTable *all)
{
    g_autoptr(GHashTable) own = g_hash_table_new(NULL, NULL);
    gather_variables(r, alternative, own);
    if (g_hash_table_size(own) == g_hash_table_size(all))
        return;
    if (r->session->errors.len > MAX_ERRORS) {
        session_give_up(r->session, "error limit");
        return;
    }
    GHashTableIter iter;
    g_hash_table_iter_init(&iter, all);
    for (gpointer key = NULL; g_hash_table_iter_next(&iter, &key, NULL);) {
        Def *variable = key;
        if (g_hash_table_contains(own, variable))
            continue;
        variable->may_be_unbound = true;
        report_name(r, alternative->span,
                    vf_arena_printf(r->session->arena, "alternative that doesn't bind `%s`",
                                    variable->name));
    }
}

/* A variable is declared by the first alternative that binds it. */
void resolve_alternatives(Resolver *r, const Node *pattern)
{
    bool outer = r->in_later_alternative;
    EACH (Node, alternative, pattern->list) {
        resolve_node(r, alternative);
        r->in_later_alternative = true;
    }
    r->in_later_alternative = outer;
    g_autoptr(GHashTable) all = g_hash_table_new(NULL, NULL);
    gather_variables(r, pattern, all);
    EACH (Node, alternative, pattern->list)
        report_unbound(r, alternative, all);
}
