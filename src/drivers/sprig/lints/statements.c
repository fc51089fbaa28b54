/* The lints on statements and expressions that have no effect. */
#include "lints/linter.h"

#include "traits/solve.h"

static bool has_must_use(const Def *def)
{
    return def && def->node && node_attribute(def->node, "must_use");
}

static bool has_must_use_trait(VfList predicates)
{
    EACH (Type, predicate, predicates) {
        if (predicate->kind != TY_IMPLEMENTS || !has_must_use(predicate->def))
            continue;

        /* In `impl Trait<Output: Future>`, the bound is about another type. */
        if (type_arg(predicate, 0)->kind != TY_PROJECTION)
            return true;
    }
    return false;
}

static bool must_be_used(Linter *l, Type *type)
{
    type = shallow_resolve(type);
    switch (type->kind) {
    case TY_ADT:
        if (is_lang(type->def, "owned_box") || is_lang(type->def, "pin"))
            return must_be_used(l, type_arg(type, 0));
        return has_must_use(type->def);
    case TY_TUPLE:
        EACH (Type, element, type->args)
            if (must_be_used(l, element))
                return true;
        return false;
    case TY_ARRAY: {
        const Type *length = type_arg(type, 1);
        bool has_elements = length->kind == TY_CONST && !same_text(length->name, "0");
        return has_elements && must_be_used(l, type_arg(type, 0));
    }
    case TY_DYN:
        return has_must_use_trait(type->args);
    case TY_OPAQUE:
        return has_must_use_trait(lower_opaque_bounds(l->program, type));
    default:
        return type->kind == TY_CLOSURE || type->kind == TY_COROUTINE;
    }
}

/* rustc passes over a type that has no value, or a Result whose error has none. */
static bool may_lack_values(const Type *type)
{
    if (type->kind == TY_NEVER || (def_is(type->def, N_ENUM) && type->def->node->list.len == 0))
        return true;

    EACH (Type, arg, type->args)
        if (may_lack_values(shallow_resolve(arg)))
            return true;
    return false;
}

static bool calls_must_use(const Linter *l, const Node *expr)
{
    if (expr->kind == N_CALL && without_parentheses(expr->callee)->kind == N_NAME)
        expr = without_parentheses(expr->callee);
    else if (expr->kind != N_METHOD_CALL)
        return false;

    const Def *target = find_typed(l->session, expr)->target;
    return def_is(target, N_FN) && has_must_use(target);
}

static bool is_pure_operator(const Node *expr)
{
    return expr->kind == N_BINARY || expr->kind == N_LOGICAL || expr->kind == N_UNARY ||
           expr->kind == N_DEREF || expr->kind == N_BORROW || expr->kind == N_RAW_BORROW;
}

/* The expression of `expr;`, or NULL. */
static Node *discarded_value(const Node *node)
{
    if (node->kind != N_STATEMENT || !(node->flags & F_SEMICOLON))
        return NULL;
    return node->operand;
}

void check_must_use(Linter *l, const Node *node)
{
    Node *value = discarded_value(node);
    if (!value)
        return;

    /* rustc looks at a block's last expression. */
    while (value->kind == N_BLOCK && !(value->flags & (F_ASYNC | F_CONST)) && block_tail(value))
        value = block_tail(value)->operand;

    const Node *bare = without_parentheses(value);
    Type *type = (Type *)final_type(l, bare);
    if (!type)
        return;

    bool is_unsure = bare->kind == N_AWAIT && bare->operand->kind != N_NAME &&
                     calls_must_use(l, without_parentheses(bare->operand));
    if (bare->kind == N_STD_MACRO && vf_is_one_of(bare->name.text, "format matches"))
        is_unsure = true;

    bool is_unused = must_be_used(l, type) || calls_must_use(l, bare) || is_pure_operator(bare);
    if (is_unsure || (is_unused && (may_lack_values(type) || bare->kind == N_TUPLE)))
        doubt_lint(l, node);
    else if (is_unused)
        report_lint(l, node, value->span);
}

void check_path_statement(Linter *l, const Node *node)
{
    Node *value = discarded_value(node);
    if (value && without_parentheses(value)->kind == N_NAME)
        report_lint(l, node, node->span);
}

static bool is_empty_statement(const Node *statement)
{
    return statement->kind == N_STATEMENT && !statement->operand;
}

/* A run of semicolons is reported as one. */
void check_semicolons(Linter *l, const Node *node)
{
    if (node->kind != N_BLOCK)
        return;

    guint i = 0;
    while (i < node->list.len) {
        const Node *first = node->list.at[i++];
        if (!is_empty_statement(first))
            continue;

        const Node *last = first;
        while (i < node->list.len && is_empty_statement(node->list.at[i]))
            last = node->list.at[i++];
        report_lint(l, node, span_join(first->span, last->span));
    }
}

/* `Box::new(x)`, whose contents are borrowed at once. */
void check_allocation(Linter *l, const Node *node)
{
    const Type *type = node->kind == N_CALL ? final_type(l, node) : NULL;
    if (!type || type->kind != TY_ADT || !is_lang(type->def, "owned_box"))
        return;

    const Def *callee = find_typed(l->session, without_parentheses(node->callee))->target;
    if (!def_is(callee, N_FN) || !def_is_external(callee) || !same_text(callee->name, "new"))
        return;

    /* A method may take `&Box<Self>`, which needs the box. */
    VfList adjustments = find_typed(l->session, node)->adjustments;
    for (guint i = 1; i < adjustments.len; i++) {
        const Adjustment *adjustment = adjustments.at[i];
        if (adjustment->kind == ADJUST_BORROW)
            report_lint(l, node, node->span);
    }
}

/* `iterator.map(f);` where `f` gives `()`. */
void check_map_unit(Linter *l, const Node *node)
{
    const Node *value = discarded_value(node);
    if (value && value->kind == N_METHOD_CALL && same_text(value->name.text, "map"))
        doubt_lint(l, node);
}
