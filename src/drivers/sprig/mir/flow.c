/* Lowers blocks, branches, loops and jumps. */
#include "mir/builder.h"

static void lower_let(Builder *b, const Node *let)
{
    if (!let->init) {
        declare_pattern(b, let->pat);
        return;
    }

    /* A lone name takes the value as an assignment would. */
    const Node *pattern = let->pat;
    if (is_lone_name(pattern) && !let->body) {
        guint initializer = b->body->statements.len;
        lower_value(b, let->init);
        bind_new_value(b, pattern, let->init->span)->initializer = initializer;
        return;
    }

    const Scrutinee *scrutinee = lower_scrutinee(b, let->init);
    test_pattern(b, pattern, scrutinee);
    if (let->body) {
        Label *matched = new_label(b);
        emit_jump(b, MIR_BRANCH, matched);
        lower_value(b, let->body);
        emit_stop(b);
        place_label(b, matched);
    }
    bind_pattern(b, pattern, scrutinee);
}

void lower_block(Builder *b, const Node *block)
{
    JumpScope scope = {.outer = b->scope};
    if (block->name.text) {
        scope.end = new_label(b);
        b->scope = &scope;
    }

    EACH (Node, statement, block->list) {
        if (statement->kind == N_LET)
            lower_let(b, statement);
        else if (statement->kind == N_STATEMENT)
            lower_value(b, statement->operand);
    }

    b->scope = scope.outer;
    if (scope.end)
        place_label(b, scope.end);
}

static bool is_operator(const Node *expr, NodeKind kind, const char *sign)
{
    return expr->kind == kind && same_text(expr->name.text, sign);
}

/* Goes on if the condition fails, and to `holds` if not. */
static void lower_negated(Builder *b, Node *condition, const Label *holds)
{
    Label *fails = new_label(b);
    lower_condition(b, condition, fails);
    emit_jump(b, MIR_GOTO, holds);
    place_label(b, fails);
}

static bool is_bool(Builder *b, Node *expr)
{
    return shallow_resolve(type_of(b->c, expr))->kind == TY_BOOL;
}

void lower_condition(Builder *b, Node *condition, const Label *otherwise)
{
    Node *expr = without_parentheses(condition);
    if (is_operator(expr, N_LOGICAL, "&&")) {
        lower_condition(b, expr->lhs, otherwise);
        lower_condition(b, expr->rhs, otherwise);
    } else if (is_operator(expr, N_LOGICAL, "||")) {
        Label *holds = new_label(b);
        lower_negated(b, expr->lhs, holds);
        lower_condition(b, expr->rhs, otherwise);
        place_label(b, holds);
    } else if (is_operator(expr, N_UNARY, "!") && is_bool(b, expr->operand)) {
        lower_negated(b, expr->operand, otherwise);
    } else if (expr->kind == N_LET_CONDITION) {
        const Scrutinee *scrutinee = lower_scrutinee(b, expr->init);
        test_pattern(b, expr->pat, scrutinee);
        emit_jump(b, MIR_BRANCH, otherwise);
        bind_pattern(b, expr->pat, scrutinee);
    } else {
        lower_value(b, condition);
        emit_jump(b, MIR_BRANCH, otherwise)->is_target_first = true;
    }
}

void lower_logical(Builder *b, Node *expr)
{
    Label *end = new_label(b);
    lower_condition(b, expr, end);
    place_label(b, end);
}

void lower_if(Builder *b, const Node *expr)
{
    Label *otherwise = new_label(b);
    Label *end = new_label(b);

    lower_condition(b, expr->condition, otherwise);
    lower_value(b, expr->body);
    emit_jump(b, MIR_GOTO, end);

    place_label(b, otherwise);
    lower_value(b, expr->else_branch);
    place_label(b, end);
}

/* As in rustc, any arm may follow the failure of any before it, whatever their patterns are. */
void lower_match(Builder *b, Node *operand, VfList arms)
{
    const Scrutinee *scrutinee = lower_scrutinee(b, operand);
    if (!arms.len)
        emit(b, MIR_COPY, scrutinee->place, scrutinee->span);
    EACH (Node, arm, arms)
        test_pattern(b, arm->pat, scrutinee);

    Label *end = new_label(b);
    EACH (Node, arm, arms) {
        Label *next_arm = new_label(b);
        emit_jump(b, MIR_BRANCH, next_arm);
        if (arm->guard) {
            bind_for_guard(b, arm->pat, scrutinee);
            lower_condition(b, arm->guard, next_arm);
        }

        bind_pattern(b, arm->pat, scrutinee);
        lower_value(b, arm->body);
        emit_jump(b, MIR_GOTO, end);
        place_label(b, next_arm);
    }

    emit_stop(b);
    place_label(b, end);
}

void lower_loop(Builder *b, const Node *loop)
{
    if (loop->kind == N_FOR)
        lower_value(b, loop->operand);

    JumpScope scope = {.outer = b->scope, .start = new_label(b), .end = new_label(b)};
    b->scope = &scope;
    push(b->c, &b->loop_ends, scope.end);
    place_label(b, scope.start);

    if (loop->kind == N_WHILE)
        lower_condition(b, loop->condition, scope.end);
    if (loop->kind == N_FOR) {
        emit_jump(b, MIR_BRANCH, scope.end)->is_target_first = true;
        bind_new_value(b, loop->pat,
                       is_lone_name(loop->pat) ? loop->pat->span : loop->operand->span);
    }
    lower_value(b, loop->body);
    emit_jump(b, MIR_GOTO, scope.start);

    place_label(b, scope.end);
    b->loop_ends.len--;
    b->scope = scope.outer;
}

void lower_jump(Builder *b, const Node *jump)
{
    lower_value(b, jump->operand);
    if (jump->kind == N_RETURN) {
        emit_stop(b);
        return;
    }

    const JumpScope *scope = b->scope;
    for (guint depth = typed_of(b->c, jump)->jump_depth; scope && depth > 0; depth--)
        scope = scope->outer;
    if (!scope || (jump->kind == N_CONTINUE && !scope->start))
        abandon(b->c->in, "jump with no target");

    emit_jump(b, MIR_GOTO, jump->kind == N_BREAK ? scope->end : scope->start);
}
