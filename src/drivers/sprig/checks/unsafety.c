/* The operations that need `unsafe`. */
#include "checks/checks.h"
#include "lint_levels/levels.h"

static bool calls_unsafe_function(Checker *c, const Node *node)
{
    const Type *callee = callee_type(c, node);
    if (!callee)
        return false;
    if (callee->kind == TY_FN_DEF)
        return is_unsafe_item(callee->def->node);
    return callee->flags & F_UNSAFE;
}

static bool is_unsafe_static(const Def *def)
{
    if (!def_is(def, N_STATIC))
        return false;
    return def->node->flags & F_MUTABLE || is_unsafe_item(def->node);
}

static bool is_unsafe_operation(Checker *c, const Node *node)
{
    const Typed *result = find_typed(c->session, node);
    switch (node->kind) {
    case N_DEREF:
        return shallow_resolve(adjusted_type(c->session, node->operand))->kind == TY_POINTER;
    case N_NAME:
        return is_unsafe_static(result->target);
    case N_FIELD_ACCESS:
        return result->target && def_is(result->target->parent, N_UNION);
    default:
        return calls_unsafe_function(c, node);
    }
}

static bool is_union_pattern(Checker *c, const Node *node)
{
    if (node->kind != N_PAT_STRUCT)
        return false;
    return def_is(shallow_resolve(find_typed(c->session, node)->type)->def, N_UNION);
}

/* Any pattern for the field reads it, but `_`. */
static void check_union_pattern(Checker *c, const Node *pattern)
{
    EACH (Node, field, pattern->list) {
        if (field->kind != N_PAT_FIELD || field->pat->kind == N_PAT_WILD)
            continue;
        if (field->pat->kind == N_PAT_OR)
            abandon(c->in, "operation that may need `unsafe`");
        report(c, field->pat->span, "unsafe operation");
    }
}

/* It is safe to write a union's field, or to take its raw address. */
static Node *without_fields(Node *place)
{
    place = without_parentheses(place);
    while (place->kind == N_FIELD_ACCESS)
        place = without_parentheses(place->operand);
    return place;
}

static void visit(Checker *c, Node *node);

/* It is also safe to take the raw address of a static, or of a pointer's target. */
static void visit_raw_borrow(Checker *c, Node *borrow)
{
    Node *place = without_parentheses(borrow->operand);
    if (place->kind == N_NAME || place->kind == N_DEREF)
        visit_children(c, place, visit);
    else
        visit(c, without_fields(place));
}

static void visit(Checker *c, Node *node)
{
    if (node->kind == N_BLOCK && node->flags & F_UNSAFE)
        return;

    if (is_unsafe_operation(c, node))
        report(c, node->span, "unsafe operation");
    if (is_union_pattern(c, node))
        check_union_pattern(c, node);

    if (node->kind == N_RAW_BORROW) {
        visit_raw_borrow(c, node);
    } else if (node->kind == N_ASSIGN) {
        visit(c, without_fields(node->lhs));
        visit(c, node->rhs);
    } else {
        visit_children(c, node, visit);
    }
}

typedef struct {
    bool has_operation;
    bool has_unsafe_block; /* then rustc may blame either */
} BlockContents;

static bool is_unsafe_block(const Node *node)
{
    return node->kind == N_BLOCK && (node->flags & F_UNSAFE);
}

static void lint_unsafe_block(Checker *c, const Node *block, BlockContents contents)
{
    Span keyword = block->span;
    keyword.hi = keyword.lo + strlen("unsafe");

    if (contents.has_unsafe_block)
        lint_doubt(c->session, block, "unused_unsafe");
    else if (!contents.has_operation)
        lint_report(c->session, block, "unused_unsafe", keyword);
}

static void find_unused_unsafe(Checker *c, const Node *node, BlockContents *outer)
{
    if (!node || node_is_item(node))
        return;

    BlockContents own = {0};
    BlockContents *contents = is_unsafe_block(node) ? &own : outer;
    const Typed *result = find_typed(c->session, node);
    if (result && result->type && (is_unsafe_operation(c, node) || is_union_pattern(c, node)))
        contents->has_operation = true;

    find_unused_unsafe(c, node->pat, contents);
    find_unused_unsafe(c, node->lhs, contents);
    find_unused_unsafe(c, node->rhs, contents);
    find_unused_unsafe(c, node->body, contents);
    EACH (Node, element, node->list)
        find_unused_unsafe(c, element, contents);

    if (is_unsafe_block(node)) {
        lint_unsafe_block(c, node, own);
        outer->has_unsafe_block = true;
    }
}

void check_unsafety(Checker *c, Node *body)
{
    if (lint_is_denied_anywhere(c->session, "unused_unsafe"))
        find_unused_unsafe(c, body, &(BlockContents){0});

    bool is_in_unsafe_item = !c->constant && c->item->node->flags & F_UNSAFE;
    if (!is_in_unsafe_item)
        visit(c, body);
}
