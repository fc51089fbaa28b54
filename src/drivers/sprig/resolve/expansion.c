/* The fixed point of collecting items, resolving macro paths and expanding calls. */
#include "expand/attributes.h"
#include "resolve/early.h"

enum {
    DEFAULT_RECURSION_LIMIT = 128,
    STEPS_PER_RETRY = 20 /* of the budget for lookups, so that many rounds end soon */
};

static bool may_go_on(const Collector *c)
{
    return !c->is_stopped && !c->session->gave_up;
}

/* Moves what the collector has found onto the stack, so that the first of it is on top. */
static void push_found(Collector *c, VfList *stack)
{
    for (; c->found.len > 0; c->found.len--)
        vf_list_push(c->session->arena, stack, c->found.at[c->found.len - 1]);
}

/* What an import was found to mean may have been hidden since. */
static void forget_imports(Resolver *r)
{
    r->steps_left -= r->imports.len;
    EACH (Import, import, r->imports)
        memset(import->found, 0, sizeof import->found);
}

/* Tries each invocation in `found`, and those in its output before the next. Leaves the ones that
 * must wait in `found`. */
static void run_round(Collector *c)
{
    VfArena *arena = c->session->arena;
    VfList stack = {0};
    VfList waiting = {0};
    push_found(c, &stack);
    while (stack.len > 0 && may_go_on(c)) {
        stack.len--;
        Invocation *invocation = stack.at[stack.len];
        bool is_expanded = try_to_expand(c, invocation);
        vf_list_push(arena, is_expanded ? &c->expanded : &waiting, invocation);
        push_found(c, &stack);
    }

    c->found = waiting;
    c->r->steps_left -= (gint64)waiting.len * STEPS_PER_RETRY;
    forget_imports(c->r);
}

static void expand_all(Collector *c)
{
    c->round = ROUND_SETTLED;
    while (c->found.len > 0 && may_go_on(c)) {
        guint before = c->expanded.len;
        run_round(c);

        if (c->expanded.len > before)
            c->round = ROUND_SETTLED;
        else if (c->round == ROUND_SETTLED)
            c->round = ROUND_FOUND;
        else
            c->round = ROUND_FORCED;
    }
}

static void append_spliced(Collector *c, VfList elements, VfList *out)
{
    EACH (Node, element, elements) {
        const Node *output = node_map_get(&c->outputs, element);
        if (output)
            append_spliced(c, output->list, out);
        else
            vf_list_push(c->session->arena, out, element);
    }
}

/* Until now a list has kept its calls, so that the slots inside it stayed where they were. */
static void finish_lists(Collector *c)
{
    g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);
    EACH (Node, owner, c->spliced_owners) {
        bool is_new = g_hash_table_add(done, owner);
        if (!is_new)
            continue;

        VfList spliced = {0};
        append_spliced(c, owner->list, &spliced);
        owner->list = spliced;
    }

    EACH (Def, owner, c->member_owners) {
        c->r->scope = owner->parent;
        define_members(c->r, owner);
    }
}

/* A path must mean in the end what it did when it was expanded. */
static void check_expanded(Collector *c, const Invocation *invocation)
{
    if (invocation->macro && invocation->macro->kind == DEF_UNKNOWN)
        return;

    PathResult result = lookup_macro(c->r, invocation, invocation->path);
    const Def *macro = result.binding.def;
    bool has_failed = macro && macro->kind == DEF_ERROR;
    /* A call that sprig could not expand has left the scope in doubt since. */
    if (invocation->macro && result.binding.by_default && !has_failed)
        return;

    if (has_failed || !invocation->macro)
        report_missing_macro(c, invocation, result);
    else if (macro != invocation->macro)
        session_give_up(c->session, "macro whose name an expansion hides");
    else if (result.private)
        session_error(c->session, result.private->name.span, "private macro");
}

static guint recursion_limit(Session *session, const Node *root)
{
    const char *text = attribute_value(session, root, "recursion_limit");
    guint64 limit;
    if (!text || !g_ascii_string_to_unsigned(text, 10, 0, G_MAXUINT64, &limit, NULL))
        return DEFAULT_RECURSION_LIMIT;
    return MIN(limit, MAX_RECURSION_LIMIT);
}

static void collect_root(Collector *c, Node *root, const ModulePlace *place)
{
    Def *def = c->session->root;
    if (!def)
        def = VF_NEW(c->session->arena, Def);
    *def = (Def){.kind = DEF_ITEM, .node = root, .visible = def};
    set_node_def(c->session, root, def);
    c->r->crate->root = def;

    collect_node(c, (Site){.scope = def, .place = place}, root);
}

void collect_crate(Resolver *r, Node *root)
{
    Collector c = {.r = r, .session = r->session};
    collect_root(&c, root, NULL);
    finish_lists(&c);
    r->scope = NULL;
}

static void add_harness(Collector *c, Node *root, const ModulePlace *place)
{
    Session *session = c->session;
    Node *harness = proc_macro_harness(session, root->list, root->span);
    if (!harness) {
        session_give_up(session, "malformed attribute of a procedural macro");
        return;
    }

    VfList added = {0};
    vf_list_push(session->arena, &added, harness);
    collect_list(c, (Site){.scope = c->r->crate->root, .place = place}, root, &added);
    vf_list_push(session->arena, &root->list, harness);
}

bool expand_crate(Resolver *r, Node *root, const ModulePlace *place)
{
    Session *session = r->session;
    bool is_kept = configure(session, root);
    if (!is_kept)
        session_give_up(session, "cfg that removes the crate");
    session->no_std = node_attribute(root, "no_std") != NULL;

    Collector c = {.r = r, .session = session, .max_depth = recursion_limit(session, root)};
    c.expander = (Expander){
        .session = session,
        .root_folder = place->base,
        .tokens_left = MAX_MACRO_TOKENS,
        .steps_left = MAX_MATCH_STEPS,
        .expand_eagerly = expand_eagerly,
        .resolver = &c,
    };
    collect_root(&c, root, place);
    expand_all(&c);

    if (c.expander.has_fatal_error && r->crate->has_unknown_impls)
        session_give_up(session, "error beside a macro that sprig can't expand");
    if (c.expander.has_fatal_error)
        session_abort(session);
    if (session->gave_up)
        return false;

    r->is_expanded = true;
    finish_lists(&c);
    if (session->is_proc_macro)
        add_harness(&c, root, place);

    resolve_derives(&c);
    check_imports(r);
    r->is_settled = true;
    EACH (Invocation, invocation, c.expanded)
        check_expanded(&c, invocation);
    check_attribute_paths(&c);

    r->scope = NULL;
    return !session->gave_up;
}
