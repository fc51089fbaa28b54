/* Finds how the body of a closure uses the variables around it: which places it reads, changes or
 * moves. */
#include "typeck/closure_places.h"

static void walk(Walk *w, Node *expr);

static void use(Walk *w, Node *expr, UseMode mode)
{
    if (!expr)
        return;
    note_use(w, place_of(w, expr), mode);
    walk(w, expr);
}

static void walk_arms(Walk *w, Node *scrutinee, VfList arms)
{
    if (!arms.len)
        note_use(w, place_of(w, scrutinee), USE_REF);
    walk(w, scrutinee);
    EACH (Node, arm, arms) {
        note_pattern(w, arm->pat, place_of(w, scrutinee));
        use(w, arm->lhs, USE_VALUE);
        use(w, arm->body, USE_VALUE);
    }
}

static void walk_let(Walk *w, Node *let)
{
    if (!let->rhs)
        return;
    walk(w, let->rhs);
    use(w, let->body, USE_VALUE);
    note_pattern(w, let->pat, place_of(w, let->rhs));
}

static void walk_statements(Walk *w, const Node *block)
{
    EACH (Node, statement, block->list) {
        if (statement->kind == N_LET)
            walk_let(w, statement);
        else if (statement->kind == N_STATEMENT)
            use(w, statement->lhs, USE_VALUE);
    }
}

/* The base gives only the fields that are not written. */
static void walk_struct_literal(Walk *w, const Node *literal)
{
    VfList fields = find_typed(w->c->session, literal)->target->node->list;
    bool *written = VF_NEW_ARRAY(w->c->session->arena, bool, fields.len + 1);
    EACH (Node, value, literal->list) {
        written[find_typed(w->c->session, value)->target->index] = true;
        use(w, value->lhs, USE_VALUE);
    }
    if (!literal->rhs)
        return;
    EACH (Node, field, fields)
        if (!written[node_def(w->c->session, field)->index])
            note_use(
                w,
                place_within(w, place_of(w, literal->rhs), PROJECT_FIELD,
                             node_def(w->c->session, field)->index,
                             field_type(w->c, node_def(w->c->session, field),
                                        shallow_resolve(find_typed(w->c->session, literal)->type))),
                USE_VALUE);
    walk(w, literal->rhs);
}

static void walk_macro(Walk *w, const Node *macro)
{
    const char *name = macro->name.text;
    bool borrows = !name || strstr(name, "assert_") || same_text(name, "unreachable");
    if (same_text(name, "matches")) {
        walk_arms(w, macro->list.at[0], (VfList){macro->list.at + 1, 1, 1});
    } else if (!macro->type) {
        EACH (Node, operand, macro->list)
            use(w, operand, borrows ? USE_REF : USE_VALUE);
    }
}

static void walk_operands(Walk *w, Node *expr)
{
    use(w, expr->lhs, USE_VALUE);
    use(w, expr->body, USE_VALUE);
    use(w, expr->kind == N_REPEAT ? NULL : expr->rhs, USE_VALUE);
    EACH (Node, operand, expr->list)
        use(w, operand, USE_VALUE);
}

static void walk(Walk *w, Node *expr)
{
    expr = without_parentheses(expr);
    if (expr->kind == N_CALL)
        finish_call(w->c, expr);
    note_adjustments(w, expr);
    if (find_typed(w->c->session, expr)->closure_depth) {
        EACH (Place, capture, find_typed(w->c->session, expr)->captures)
            note_use(w, *capture, capture->mode);
        return;
    }
    switch (expr->kind) {
    case N_FIELD_ACCESS:
    case N_DEREF:
    case N_INDEX:
        walk(w, expr->lhs);
        use(w, expr->rhs, USE_VALUE);
        break;
    case N_BORROW:
    case N_RAW_BORROW:
        use(w, expr->lhs, borrow_mode(expr->flags));
        break;
    case N_ASSIGN:
    case N_COMPOUND_ASSIGN:
        use(w, expr->lhs, USE_REF_MUT);
        use(w, expr->rhs, USE_VALUE);
        break;
    case N_BLOCK:
        walk_statements(w, expr);
        break;
    case N_LET_CONDITION:
        walk_let(w, expr);
        break;
    case N_MATCH:
        walk_arms(w, expr->lhs, expr->list);
        break;
    case N_STRUCT_LITERAL:
        walk_struct_literal(w, expr);
        break;
    case N_STD_MACRO:
    case N_FORMAT_ARGS:
        walk_macro(w, expr);
        break;
    default:
        walk_operands(w, expr);
    }
}

/* Before edition 2021, to name a variable is to capture all of it. */
static void note_mentions(Walk *w, const Node *node)
{
    if (!node || node->kind < N_LET)
        return;
    if (node->kind == N_NAME && find_typed(w->c->session, node))
        note_use(w, unadjusted_place(w, (Node *)node), USE_REF);
    note_mentions(w, node->lhs);
    note_mentions(w, node->kind == N_IF ? node->body : node->rhs);
    note_mentions(w, node->kind == N_IF ? node->rhs : node->body);
    EACH (Node, element, node->list)
        note_mentions(w, element);
}

VfList outer_uses(Checker *c, Node *closure)
{
    Walk w = {c, find_typed(c->session, closure)->closure_depth};
    if (c->session->edition < 2021)
        note_mentions(&w, closure);
    if (closure->kind == N_BLOCK)
        walk_statements(&w, closure);
    else
        use(&w, closure->body, USE_VALUE);
    return w.uses;
}
