/* Which forms an item may have in each place. */
#include "syntax/validate.h"

Span qualifier_span(const Session *session, const Node *item, const char *word)
{
    Span span = item->span;
    guint32 end = span.hi;
    if (item->name.text && item->name.span.mark == span.mark)
        end = MIN(end, item->name.span.lo);

    const char *text = session_text(session, span.lo);
    const char *found = end > span.lo ? g_strstr_len(text, end - span.lo, word) : NULL;
    if (!found)
        return span_end(span);

    span.lo += found - text;
    span.hi = span.lo + strlen(word);
    return span;
}

static void reject_qualifier(Session *session, Node *item, const char *word, const char *message)
{
    reject_item(session, item, qualifier_span(session, item, word), message);
}

static bool has_associated_items(const Node *node)
{
    return node->kind == N_TRAIT || node->kind == N_IMPL;
}

static void reject_visibility(Session *session, const Node *node)
{
    if (node->visibility)
        session_sure_error(session, node->visibility->span, "a visibility is not allowed here");
}

static bool is_plain_name(const Node *pattern)
{
    if (pattern->kind == N_PAT_BINDING)
        return !pattern->pat && !(pattern->flags & (F_BY_REF | F_MUTABLE));
    return pattern->kind == N_PAT_WILD || pattern->kind == N_UNSUPPORTED;
}

static void validate_parameters(Session *session, Node *function, bool allows_self)
{
    EACH (Node, parameter, function->list) {
        bool is_first = parameter == function->list.at[0];
        bool is_last = parameter == function->list.at[function->list.len - 1];
        if (parameter->flags & F_SELF && !(allows_self && is_first)) {
            reject_item(session, function, parameter->span, "`self` is not allowed here");
            parameter->flags &= ~F_SELF;
            node_reset(parameter->type, N_TYPE_ERROR);
            continue;
        }
        if (parameter->flags & F_VARIADIC && !is_last)
            session_sure_error(session, parameter->span, "`...` must come last");

        const Node *pattern = parameter->pat;
        if (!function->body && pattern && !(parameter->flags & F_SELF) && !is_plain_name(pattern)) {
            if (allows_self && pattern->kind == N_PAT_BINDING && pattern->flags == F_MUTABLE)
                session_buffer_lint(session, function, "patterns_in_fns_without_body",
                                    pattern->span);
            else
                reject_item(session, function, pattern->span, "a pattern needs a function body");
        }
    }
}

void validate_fn_pointer(Session *session, Node *type)
{
    validate_parameters(session, type, /*allows_self=*/false);
}

static void validate_foreign_function(Session *session, Node *function)
{
    if (function->body)
        reject_item(session, function, function->name.span, "a foreign function has no body");
    if (function->flags & F_CONST)
        reject_qualifier(session, function, "const", "a foreign function can't be `const`");
    if (function->flags & F_ASYNC)
        reject_qualifier(session, function, "async", "a foreign function can't be `async`");
    if (function->flags & F_EXTERN)
        session_leave_unchecked(session, "foreign function with an ABI");
}

static void validate_function(Session *session, Node *function, const Node *owner)
{
    validate_parameters(session, function, has_associated_items(owner));
    if (owner->kind == N_EXTERN_BLOCK) {
        validate_foreign_function(session, function);
        return;
    }

    if (function->flags & F_CONST && (owner->kind == N_TRAIT || is_trait_impl(owner)))
        reject_qualifier(session, function, "const", "a trait's function can't be `const`");
    if (function->flags & F_CONST && function->flags & F_ASYNC) {
        reject_qualifier(session, function, "const", "a function can't be `const` and `async`");
        reject_qualifier(session, function, "async", "a function can't be `const` and `async`");
    }
    if (!function->body && owner->kind != N_TRAIT)
        reject_item(session, function, function->span, "function without a body");
}

static void validate_constant(Session *session, Node *item, const Node *owner)
{
    if (owner->kind == N_EXTERN_BLOCK) {
        if (item->kind == N_CONST)
            reject_item(session, item, item->name.span, "a foreign item can't be `const`");
        else if (item->body)
            reject_item(session, item, item->name.span, "a foreign static has no value");
        return;
    }

    if (!item->body && owner->kind != N_TRAIT)
        reject_item(session, item, item->span, "const or static without a value");
    if (has_associated_items(owner) && same_text(item->name.text, "_"))
        session_sure_error(session, item->name.span, "an associated const needs a name");
    if (item->kind == N_STATIC && item->flags & F_UNSAFE)
        session_sure_error(session, item->span, "only a foreign static can be `unsafe`");
}

static void validate_alias(Session *session, Node *item, const Node *owner)
{
    if (owner->kind == N_EXTERN_BLOCK) {
        session_gate_error(session, item->span, "extern types are unstable");
        return;
    }
    if (owner->kind == N_TRAIT) {
        if (item->type)
            gate_item(session, item, item->span, "defaults of associated types are unstable");
        return;
    }

    if (!item->type) {
        reject_item(session, item, item->span, "type alias without a type");
        item->type = node_new(session, N_TYPE_ERROR, item->span);
    }
    if (item->list.len)
        session_sure_error(session, list_span(item->list), "bounds have no effect here");
    if (owner->kind == N_IMPL && !owner->path)
        gate_item(session, item, item->span, "inherent associated types are unstable");
}

static void validate_impl(Session *session, Node *impl)
{
    reject_visibility(session, impl);
    if (impl->path && impl->flags & F_NEGATIVE) {
        Span span = span_join(qualifier_span(session, impl, "!"), impl->path->span);
        session_gate_error(session, span, "negative impls are unstable");
    }
}

static void validate_enum(Session *session, const Node *item)
{
    EACH (Node, variant, item->list) {
        reject_visibility(session, variant);
        EACH (Node, field, variant->list)
            reject_visibility(session, field);
    }
}

static void validate_extern_block(Session *session, const Node *block)
{
    reject_visibility(session, block);
    if (block->flags & F_UNSAFE)
        return;

    if (session->edition >= 2024 && !block->span.mark)
        session_sure_error(session, block->span, "an extern block must be `unsafe`");
    EACH (Node, item, block->list)
        if (item->flags & (F_SAFE | F_UNSAFE))
            session_sure_error(session, item->span, "this qualifier needs `unsafe extern`");
}

void validate_item(Session *session, Node *item, const Node *owner)
{
    /* Only a macro's output gets here so; later passes leave a placeholder. */
    if (item->kind == N_STATIC && has_associated_items(owner))
        return;

    if (owner->kind == N_TRAIT || is_trait_impl(owner))
        reject_visibility(session, item);
    if (item->flags & F_SAFE && owner->kind != N_EXTERN_BLOCK)
        session_sure_error(session, item->span, "only a foreign item can be `safe`");
    if (item->flags & F_DEFAULT && (is_trait_impl(owner) || is_trait_impl(item)))
        gate_item(session, item, item->span, "specialization is unstable");

    switch (item->kind) {
    case N_FN:
        validate_function(session, item, owner);
        break;
    case N_CONST:
    case N_STATIC:
        validate_constant(session, item, owner);
        break;
    case N_ALIAS:
        validate_alias(session, item, owner);
        break;
    case N_IMPL:
        validate_impl(session, item);
        break;
    case N_ENUM:
        validate_enum(session, item);
        break;
    case N_EXTERN_BLOCK:
        validate_extern_block(session, item);
        break;
    case N_TRAIT:
        if (item->flags & (F_AUTO | F_ALIAS))
            gate_item(session, item, item->span, "auto traits and trait aliases are unstable");
        break;
    case N_MACRO:
        session_gate_error(session, item->span, "`macro` is unstable");
        break;
    case N_MOD:
        if (item->flags & F_UNSAFE)
            reject_qualifier(session, item, "unsafe", "a module can't be `unsafe`");
        break;
    default:
        break;
    }
}
