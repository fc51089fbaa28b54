/* Closures, and the blocks that start with the same keywords. */
#include "syntax/parser.h"

/* closure-parameter = attribute* pattern (: type)? */
static Node *closure_parameter(Parser *p)
{
    Node *node = begin(p, N_PARAM);
    node->attributes = parse_outer_attributes(p);
    node->pat = parse_single_pattern(p);
    if (eat(p, ":"))
        node->type = parse_type(p);
    return finish(p, node);
}

/* closure-rest = | closure-parameter,* | (expr | -> type block) */
static Node *closure_rest(Parser *p, Node *node, ExprPlace place)
{
    expect_char(p, '|');
    while (!at_char(p, '|')) {
        add(p, node, closure_parameter(p));
        if (!eat(p, ","))
            break;
    }
    expect_char(p, '|');

    if (eat(p, "->"))
        node->type = parse_type(p);
    node->name.span = span_join(node->span, p->last);

    if (node->type)
        node->body = parse_block(p);
    else
        node->body = parse_expr_in(p, place);
    return finish(p, node);
}

/* closure = binder async? move? closure-rest
 * block-expr = (unsafe | const | async move?)? block */
Node *parse_closure_or_block(Parser *p, ExprPlace place)
{
    Node *node = begin(p, N_CLOSURE);
    node->generics = parse_binder(p);
    if (node->generics)
        gate_syntax(p, span_join(node->span, p->last), "`for<…>` on a closure is unstable");

    eat_flag(p, node, "unsafe", F_UNSAFE);
    eat_flag(p, node, "const", F_CONST);
    eat_flag(p, node, "async", F_ASYNC);
    eat_flag(p, node, "move", F_MOVE);
    if (at_any(p, "async static use gen"))
        fail_unknown(p, "modifier of a closure");
    if (at_char(p, '|'))
        return closure_rest(p, node, place);

    Node *block = parse_block(p);
    block->flags |= node->flags;
    block->span = span_join(node->span, p->last);
    return block;
}
