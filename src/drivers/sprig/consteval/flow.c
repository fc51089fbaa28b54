/* Blocks, branches, loops and jumps. A jump is a longjmp() to its target. */
#include "consteval/machine.h"

typedef Value Evaluator(Machine *m, Node *expr);

static Value unit(Machine *m)
{
    return aggregate(m, NULL, 0);
}

/* Leaves the expression's value, or that of a jump, in the target. */
static void run_until_jump(Machine *m, JumpTarget *target, Evaluator *evaluator, Node *expr)
{
    const int depth = m->in->depth;
    target->continues = false;
    if (setjmp(target->jump) == 0)
        target->value = evaluator(m, expr);
    m->in->depth = depth;
}

static G_NORETURN void jump_to(JumpTarget *target, Value value)
{
    target->value = value;
    longjmp(target->jump, 1);
}

/* Runs the evaluator again after each `continue`. */
static Value run_breakable(Machine *m, Evaluator *evaluator, Node *expr)
{
    JumpTarget target = {.outer = m->frame->breakable};
    do {
        m->frame->breakable = &target;
        run_until_jump(m, &target, evaluator, expr);
    } while (target.continues);

    m->frame->breakable = target.outer;
    return target.value;
}

Value evaluate_function_body(Machine *m, Node *body)
{
    JumpTarget target = {0};
    m->frame->function = &target;
    run_until_jump(m, &target, evaluate, body);
    m->frame->function = NULL;
    return target.value;
}

static G_NORETURN void evaluate_jump(Machine *m, Node *expr)
{
    Value value = expr->operand ? evaluate(m, expr->operand) : unit(m);

    JumpTarget *target = m->frame->function;
    if (expr->kind != N_RETURN) {
        target = m->frame->breakable;
        for (guint i = 0; i < find_typed(m->session, expr)->jump_depth && target; i++)
            target = target->outer;
    }
    if (!target)
        give_up(m);

    target->continues = expr->kind == N_CONTINUE;
    jump_to(target, value);
}

static void evaluate_let(Machine *m, const Node *let)
{
    if (!let->init)
        return;

    bool is_bound = matches(m, let->pat, evaluate_place(m, let->init));
    if (is_bound)
        return;

    /* The `else` block leaves by a jump. */
    if (let->body)
        evaluate(m, let->body);
    give_up(m);
}

static Value evaluate_statements(Machine *m, Node *block)
{
    const Node *tail = block_tail(block);
    EACH (Node, statement, block->list) {
        if (statement == tail)
            return evaluate(m, statement->operand);

        if (statement->kind == N_LET)
            evaluate_let(m, statement);
        else if (statement->kind == N_STATEMENT && statement->operand)
            evaluate(m, statement->operand);
    }
    return unit(m);
}

static Value evaluate_block(Machine *m, Node *block)
{
    if (block->flags & F_ASYNC)
        give_up(m);
    if (block->name.text)
        return run_breakable(m, evaluate_statements, block);
    return evaluate_statements(m, block);
}

static Value evaluate_loop(Machine *m, Node *loop)
{
    while (loop->kind == N_LOOP || evaluate_condition(m, loop->condition))
        evaluate(m, loop->body);
    return unit(m);
}

static Value evaluate_if(Machine *m, const Node *expr)
{
    if (evaluate_condition(m, expr->condition))
        return evaluate(m, expr->body);
    if (expr->else_branch)
        return evaluate(m, expr->else_branch);
    return unit(m);
}

static Value evaluate_logical(Machine *m, const Node *expr)
{
    bool left = evaluate_condition(m, expr->lhs);
    bool is_decided = same_text(expr->name.text, "||") ? left : !left;
    if (is_decided)
        return scalar(left);
    return evaluate(m, expr->rhs);
}

static bool takes_arm(Machine *m, const Node *arm, Value *place)
{
    /* A guard that fails is tried again with each further alternative. */
    if (arm->guard && holds_node_kind(arm->pat, N_PAT_OR))
        give_up(m);

    bool fits = matches(m, arm->pat, place);
    return fits && (!arm->guard || evaluate_condition(m, arm->guard));
}

static Value evaluate_match(Machine *m, const Node *expr)
{
    Value *place = evaluate_place(m, expr->scrutinee);
    EACH (Node, arm, expr->list)
        if (takes_arm(m, arm, place))
            return evaluate(m, arm->body);
    give_up(m);
}

/* A const may panic with nothing else. */
static bool is_text(const Machine *m, Node *payload)
{
    const Typed *result = find_typed(m->session, without_parentheses(payload));
    if (!result || !result->type)
        return false;

    const Type *type = shallow_resolve(result->type);
    return type->kind == TY_REF && type_arg(type, 0)->kind == TY_STR;
}

static Value evaluate_macro(Machine *m, const Node *macro)
{
    const char *name = macro->name.text;
    if (macro->flags & F_PAYLOAD && macro->list.len && !is_text(m, macro->list.at[0]))
        give_up(m);
    if (vf_is_one_of(name, "panic unreachable todo unimplemented"))
        fail_at(m, macro, "panic in a const");
    if (same_text(name, "matches"))
        return scalar(takes_arm(m, macro->list.at[1], evaluate_place(m, macro->list.at[0])));
    if (!vf_is_one_of(name, "assert debug_assert"))
        give_up(m);

    bool holds = evaluate_condition(m, macro->list.at[0]);
    if (holds)
        return unit(m);
    if (same_text(name, "debug_assert"))
        give_up(m);
    fail_at(m, macro, "assertion that fails in a const");
}

Value evaluate_flow(Machine *m, Node *expr)
{
    switch (expr->kind) {
    case N_BLOCK:
        return evaluate_block(m, expr);
    case N_IF:
        return evaluate_if(m, expr);
    case N_LOGICAL:
        return evaluate_logical(m, expr);
    case N_LET_CONDITION:
        return scalar(matches(m, expr->pat, evaluate_place(m, expr->init)));
    case N_MATCH:
        return evaluate_match(m, expr);
    case N_LOOP:
    case N_WHILE:
        return run_breakable(m, evaluate_loop, expr);
    case N_BREAK:
    case N_CONTINUE:
    case N_RETURN:
        evaluate_jump(m, expr);
    case N_STD_MACRO:
        return evaluate_macro(m, expr);
    default:
        give_up(m);
    }
}
