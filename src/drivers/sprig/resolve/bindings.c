/* The names in a pattern: which of them bind, and that its alternatives bind the same. */
#include "expand/expand.h"
#include "resolve/late.h"

static const char SHADOWS_ITEM[] = "binding that shadows an item";

static void become_path(Resolver *r, Node *binding, Def *def)
{
    binding->kind = N_PAT_PATH;
    binding->path = single_segment_path(r->session, binding->name, binding->span);
    set_node_def(r->session, binding->path, def);
}

/* The variable of that name which the current pattern has bound already, or NULL. */
static Def *find_in_pattern(const Resolver *r, Ident name)
{
    const LateState *late = &r->late;
    Def *earlier = find_local(r, name, NS_VALUE);
    if (!earlier || late->pattern_start >= late->declared.len)
        return NULL;

    const Def *first = late->declared.at[late->pattern_start];
    if (earlier->order < first->order || earlier->node->name.span.mark != name.span.mark)
        return NULL;
    return earlier;
}

static guint32 binding_mode(const Node *binding)
{
    return binding->flags & (F_BY_REF | F_MUTABLE);
}

static void bind(Resolver *r, Node *node)
{
    Def *earlier = find_in_pattern(r, node->name);
    if (earlier && !r->late.in_later_alternative)
        report_name(r, node->name.span, "name that is bound twice");
    else if (earlier && binding_mode(earlier->node) != binding_mode(node))
        report_name(r, node->name.span, "variable that alternatives bind in different ways");

    if (earlier)
        set_node_def(r->session, node, earlier);
    else
        declare_local(r, DEF_LOCAL, node, node->name.text);
    resolve_children(r, node);
}

static bool may_be_shadowed(const Def *def, Symbol name)
{
    if (!def)
        return true;
    /* By convention, constants and constructors have capitals. */
    if (def->kind == DEF_UNKNOWN)
        return !g_ascii_isupper(name[0]);
    return def->kind == DEF_LOCAL || def->kind == DEF_ERROR || def_is(def, N_FN);
}

static bool names_constant(const Node *binding, const Def *def)
{
    bool is_bare = !binding->flags && !binding->pat;
    return is_bare && def->kind == DEF_ITEM && (def_is(def, N_CONST) || def->node->flags & F_UNIT);
}

/* A name in a pattern binds, unless a constant or a constructor has it. */
void resolve_binding(Resolver *r, Node *node)
{
    Binding found = lookup_lexical(r, r->scope, node->name, NS_VALUE, /*with_locals=*/true);
    record_use(found);

    Def *def = found.def;
    if (may_be_shadowed(def, node->name.text)) {
        bind(r, node);
    } else if (names_constant(node, def)) {
        become_path(r, node, def);
    } else if (def->kind == DEF_ITEM && !r->late.doubt) {
        report_name(r, node->name.span, SHADOWS_ITEM);
        bind(r, node);
    } else {
        r->late.doubt = def->unsupported ? def->unsupported : SHADOWS_ITEM;
        become_path(r, node, unknown_def(r, r->late.doubt));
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

    g_autoptr(GList) variables = g_hash_table_get_keys(all);
    for (const GList *link = variables; link; link = link->next) {
        Def *variable = link->data;
        if (g_hash_table_contains(own, variable))
            continue;

        variable->may_be_unbound = true;
        const char *message = vf_arena_printf(r->session->arena,
                                              "alternative that doesn't bind `%s`", variable->name);
        report_name(r, alternative->span, message);
    }
}

/* A variable is declared by the first alternative that binds it. */
void resolve_alternatives(Resolver *r, const Node *pattern)
{
    bool outer = r->late.in_later_alternative;
    EACH (Node, alternative, pattern->list) {
        resolve_node(r, alternative);
        r->late.in_later_alternative = true;
    }
    r->late.in_later_alternative = outer;

    g_autoptr(GHashTable) all = g_hash_table_new(NULL, NULL);
    gather_variables(r, pattern, all);
    EACH (Node, alternative, pattern->list)
        report_unbound(r, alternative, all);
}
