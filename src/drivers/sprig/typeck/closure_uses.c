/* Finds how the body of a closure uses the variables around it: which places it reads, changes or
 * moves. */
#include "library/library.h"
#include "typeck/closure_places.h"

static void walk(Walk *w, Node *expr);

/* `expr` may be NULL. */
static void use(Walk *w, Node *expr, UseMode mode)
{
    if (!expr)
        return;

    note_use(w, place_of(w, expr), mode);
    walk(w, expr);
}

static void walk_arms(Walk *w, Node *scrutinee, VfList arms)
{
    if (arms.len == 0)
        note_use(w, place_of(w, scrutinee), USE_REF);
    walk(w, scrutinee);

    EACH (Node, arm, arms) {
        note_pattern(w, arm->pat, place_of(w, scrutinee));
        use(w, arm->guard, USE_VALUE);
        use(w, arm->body, USE_VALUE);
    }
}

static void walk_let(Walk *w, Node *let)
{
    if (!let->init)
        return;

    walk(w, let->init);
    use(w, let->body, USE_VALUE);
    note_pattern(w, let->pat, place_of(w, let->init));
}

static void walk_statements(Walk *w, const Node *block)
{
    EACH (Node, statement, block->list) {
        if (statement->kind == N_LET)
            walk_let(w, statement);
        else if (statement->kind == N_STATEMENT)
            use(w, statement->operand, USE_VALUE);
    }
}

static void use_field_of_base(Walk *w, const Node *literal, const Def *field)
{
    Type *type = field_type(w->c, field, shallow_resolve(typed_of(w->c, literal)->type));
    Place base = place_of(w, literal->base);
    note_use(w, place_within(w, base, PROJECT_FIELD, field->index, type), USE_VALUE);
}

/* The base gives only the fields that are not written. */
static void walk_struct_literal(Walk *w, const Node *literal)
{
    VfList fields = typed_of(w->c, literal)->target->node->list;
    bool *is_written = VF_NEW_ARRAY(w->c->session->arena, bool, fields.len + 1);
    EACH (Node, value, literal->list) {
        is_written[typed_of(w->c, value)->target->index] = true;
        use(w, value->operand, USE_VALUE);
    }
    if (!literal->base)
        return;

    EACH (Node, node, fields) {
        const Def *field = node_def(w->c->session, node);
        if (!is_written[field->index])
            use_field_of_base(w, literal, field);
    }
    walk(w, literal->base);
}

static bool borrows_operands(const Node *macro)
{
    if (macro->kind == N_FORMAT_ARGS)
        return true;
    return vf_is_one_of(macro->name.text,
                        "assert_eq assert_ne debug_assert_eq debug_assert_ne unreachable");
}

static void walk_macro(Walk *w, const Node *macro)
{
    if (same_text(macro->name.text, "matches")) {
        walk_arms(w, macro->list.at[0], arms_of_matches(macro));
        return;
    }

    /* After the type of `offset_of!` come names of fields, not expressions. */
    if (macro->type)
        return;

    UseMode mode = borrows_operands(macro) ? USE_REF : USE_VALUE;
    EACH (Node, operand, macro->list)
        use(w, operand, mode);
}

static void walk_operands(Walk *w, Node *expr)
{
    use(w, expr->lhs, USE_VALUE);
    use(w, expr->body, USE_VALUE);

    /* An array's length is a body of its own. */
    if (expr->kind != N_REPEAT)
        use(w, expr->rhs, USE_VALUE);
    EACH (Node, operand, expr->list)
        use(w, operand, USE_VALUE);
}

static void walk(Walk *w, Node *expr)
{
    expr = without_parentheses(expr);
    if (expr->kind == N_CALL)
        finish_call(w->c, expr);
    note_adjustments(w, expr);

    /* An inner closure has its captures already. */
    const Typed *result = typed_of(w->c, expr);
    if (result->closure_depth > 0) {
        EACH (Place, capture, result->captures)
            note_use(w, *capture, capture->mode);
        return;
    }

    switch (expr->kind) {
    case N_FIELD_ACCESS:
    case N_DEREF:
        walk(w, expr->operand);
        break;
    case N_INDEX:
        walk(w, expr->lhs);
        use(w, expr->rhs, USE_VALUE);
        break;
    case N_BORROW:
    case N_RAW_BORROW:
        use(w, expr->operand, borrow_mode(expr->flags));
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
        walk_arms(w, expr->scrutinee, expr->list);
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

static void note_mention(const Node *node, void *data)
{
    Walk *w = data;
    if (node->kind == N_NAME && find_typed(w->c->session, node))
        note_use(w, unadjusted_place(w, node), USE_REF);
}

VfList outer_uses(Checker *c, Node *closure)
{
    Walk w = {.c = c, .depth = typed_of(c, closure)->closure_depth};

    /* Before edition 2021, to name a variable is to capture all of it. */
    if (span_edition(c->session, closure->span) < 2021)
        for_each_expr(closure, note_mention, &w);

    if (closure->kind == N_BLOCK)
        walk_statements(&w, closure);
    else
        use(&w, closure->body, USE_VALUE);
    return w.uses;
}
