/* The fixed point of collecting items, resolving macro paths and expanding calls. */
#include "expand/attributes.h"
#include "resolve/early.h"

enum {
    DEFAULT_RECURSION_LIMIT = 128,
    MAX_RECURSION_LIMIT = 4096,
    STEPS_PER_RETRY = 20 /* of the budget for lookups, so that many rounds end soon */
};

static bool is_known_macro(const Def *def)
{
    return def && def->kind == DEF_ITEM;
}

static bool is_procedural(const Def *def)
{
    return def && same_text(def->unsupported, PROCEDURAL_MACRO);
}

/* rustc stops at once. The library's macros call others, so it may stop inside one of those. */
static Expansion exceed_recursion_limit(Collector *c, const Node *call, const Def *macro)
{
    if (def_is_standard(macro) || c->max_depth == MAX_RECURSION_LIMIT)
        session_give_up(c->session, "macro recursion limit");
    else
        session_error(c->session, call->span, "macro calls beyond the recursion limit");

    c->expander.has_fatal_error = true;
    c->is_stopped = true;
    return (Expansion){0};
}

static Expansion call_macro(Collector *c, const Node *call, const Def *macro, Syntax syntax)
{
    if (macro_kind(macro) != MACRO_BANG)
        return (Expansion){.unsupported = "call of a derive or an attribute"};
    if (c->current->position->depth + c->eager_depth >= c->max_depth)
        return exceed_recursion_limit(c, call, macro);

    node_map_put(c->session, &c->r->crate->used_macros, macro->node, macro);
    MacroCall macro_call = {
        .node = call,
        .macro = macro,
        .syntax = syntax,
        .scope = c->current->site.scope,
    };
    return expand_call(&c->expander, &macro_call);
}

static Node *expand_eagerly(void *collector, Node *operand)
{
    Collector *c = collector;
    if (operand->kind != N_MACRO_CALL)
        return operand;

    const Def *macro = lookup_macro(c->r, c->current, operand->path).binding.def;
    if (!macro && c->round == ROUND_FORCED && !c->has_unexpanded_items) {
        Invocation *failed =
            invocation_new(c, c->current->site, MACRO_BANG, operand->path, operand);
        failed->position = c->current->position;
        vf_list_push(c->session->arena, &c->expanded, failed);
        return error_output(c->session, SYNTAX_EXPR, operand->span);
    }
    if (!is_known_macro(macro)) {
        c->must_wait = true;
        return NULL;
    }

    c->eager_depth++;
    Expansion expansion = call_macro(c, operand, macro, SYNTAX_EXPR);
    Node *output = NULL;
    if (expansion.output)
        output = expand_eagerly(c, expansion.output);
    else if (!expansion.unsupported)
        output = error_output(c->session, SYNTAX_EXPR, operand->span);
    c->eager_depth--;
    return output;
}

static void add_semicolon(Collector *c, const Invocation *invocation, Node *output)
{
    /* With an empty statement after it, a block before the call doesn't become the tail. */
    if (output->list.len == 0 && invocation->syntax == SYNTAX_STATEMENTS) {
        Node *empty = node_new(c->session, N_STATEMENT, invocation->node->span);
        vf_list_push(c->session->arena, &output->list, empty);
    }

    if (output->list.len > 0) {
        Node *last = output->list.at[output->list.len - 1];
        last->flags |= F_SEMICOLON;
    }
}

/* Puts the output in the invocation's place, and collects it. */
static void replace(Collector *c, const Invocation *invocation, Node *output)
{
    Site site = invocation->site;
    site.call = invocation->position;

    if (invocation->slot) {
        if (output->attributes.len > 0)
            session_give_up(c->session, "attribute on a macro's output");
        *invocation->slot = output;
        collect_slot(c, site, invocation->slot, invocation->syntax);
        return;
    }

    if (invocation->kind == MACRO_BANG && invocation->node->flags & F_SEMICOLON)
        add_semicolon(c, invocation, output);
    node_map_put(c->session, &c->outputs, invocation->node, output);
    collect_list(c, site, invocation->owner, &output->list);
}

static void replace_by_node(Collector *c, const Invocation *invocation, Node *node)
{
    if (invocation->slot) {
        replace(c, invocation, node);
        return;
    }

    Node *output = node_new(c->session, N_MOD, node->span);
    vf_list_push(c->session->arena, &output->list, node);
    replace(c, invocation, output);
}

static void replace_by_placeholder(Collector *c, const Invocation *invocation,
                                   const char *construct)
{
    Node *placeholder = node_new(c->session, N_UNSUPPORTED, invocation->node->span);
    placeholder->name.text = construct;

    const Def *macro = invocation->macro;
    if (macro && def_is_standard(macro) && vf_is_one_of(macro->name, "asm stringify"))
        placeholder->flags |= F_ITEMLESS;

    if (!invocation->slot)
        c->has_unexpanded_items = true;
    replace_by_node(c, invocation, placeholder);
}

static void replace_by_error(Collector *c, const Invocation *invocation)
{
    replace(c, invocation, error_output(c->session, invocation->syntax, invocation->node->span));
}

/* rustc goes on with the item as if it had no such attribute. */
static void drop_attribute(Collector *c, const Invocation *invocation)
{
    Node *item = node_new(c->session, invocation->node->kind, invocation->node->span);
    guint32 id = item->id;
    *item = *invocation->node;
    item->id = id;

    item->attributes = (VfList){0};
    EACH (Node, attribute, invocation->node->attributes) {
        if (attribute->path != invocation->path)
            vf_list_push(c->session->arena, &item->attributes, attribute);
    }
    replace_by_node(c, invocation, item);
}

static const char *describe_macro(const Collector *c, const Invocation *invocation)
{
    const char *path = path_text(c->session->arena, invocation->path);
    if (invocation->kind == MACRO_ATTRIBUTE)
        return vf_arena_printf(c->session->arena, "attribute `%s`", path);
    return vf_arena_printf(c->session->arena, "macro `%s!`", path);
}

static void expand_attribute(Collector *c, const Invocation *invocation, const Def *macro)
{
    if (!macro || macro->kind == DEF_ERROR) {
        drop_attribute(c, invocation);
        return;
    }
    if (is_known_macro(macro)) {
        session_give_up(c->session, describe_macro(c, invocation));
        return;
    }

    bool is_in_scope = invocation->owner->kind != N_TRAIT && invocation->owner->kind != N_IMPL;
    c->r->scope = invocation->site.scope;
    if (is_in_scope)
        define_unknown(c->r, invocation->node);
    replace_by_placeholder(c, invocation, PROCEDURAL_MACRO);
}

static void expand_unknown_call(Collector *c, const Invocation *invocation, const Def *macro)
{
    if (is_procedural(macro))
        replace_by_placeholder(c, invocation, PROCEDURAL_MACRO);
    else if (c->has_unexpanded_items || (macro && macro->kind == DEF_UNKNOWN))
        replace_by_placeholder(c, invocation, describe_macro(c, invocation));
    else
        replace_by_error(c, invocation);
}

/* False if it must wait for a macro in an operand. */
static bool expand_known_call(Collector *c, Invocation *invocation)
{
    c->current = invocation;
    c->must_wait = false;
    Expansion expansion = call_macro(c, invocation->node, invocation->macro, invocation->syntax);
    if (c->must_wait && c->round != ROUND_FORCED)
        return false;

    /* It is often why an item is missing, so rustc reports no name that the module lacks. */
    const Def *macro = invocation->macro;
    if (def_is_standard(macro) && same_text(macro->name, "compile_error") &&
        invocation->syntax == SYNTAX_ITEMS)
        invocation->site.scope->is_incomplete = true;

    if (expansion.file)
        invocation->site.place = enter_file(c->session, expansion.file, invocation->site.place);

    if (expansion.output)
        replace(c, invocation, expansion.output);
    else if (expansion.unsupported)
        replace_by_placeholder(c, invocation, expansion.unsupported);
    else
        replace_by_error(c, invocation);
    return true;
}

/* False if the invocation must wait for a later round. */
static bool try_to_expand(Collector *c, Invocation *invocation)
{
    Binding found = lookup_macro(c->r, invocation, invocation->path).binding;
    const Def *macro = found.def;
    bool is_found = is_known_macro(macro) || (is_procedural(macro) && !found.by_default);
    if (c->round != ROUND_FORCED && !is_found)
        return false;
    if (c->round == ROUND_SETTLED && has_unresolved_import(c->r, invocation))
        return false;

    invocation->macro = macro;
    if (invocation->kind == MACRO_ATTRIBUTE)
        expand_attribute(c, invocation, macro);
    else if (is_known_macro(macro))
        return expand_known_call(c, invocation);
    else
        expand_unknown_call(c, invocation, macro);
    return true;
}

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
