/* Expands one invocation, and puts its output in its place. */
#include "resolve/early.h"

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

Node *expand_eagerly(void *collector, Node *operand)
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
    if (macro && def_is_standard(macro) &&
        vf_is_one_of(macro->name, "asm concat global_asm stringify"))
        placeholder->flags |= F_ITEMLESS;

    if (!invocation->slot && !(placeholder->flags & F_ITEMLESS))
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
    /* What that adds prints nothing, but may be in error. */
    if (is_known_macro(macro) && same_text(macro->name, "global_allocator")) {
        session_leave_unchecked(c->session, describe_macro(c, invocation));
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

bool try_to_expand(Collector *c, Invocation *invocation)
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
