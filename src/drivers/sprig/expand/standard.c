/* Calls of the standard library's macros. The model keeps their operands and not their expansion,
 * so most become an N_STD_MACRO, which types/macros.c checks. */
#include "expand/expander.h"

Node *call_node(const Call *call, NodeKind kind)
{
    return node_new(call->session, kind, call->span);
}

static Node *macro_node(const Call *call)
{
    Node *node = call_node(call, N_STD_MACRO);
    node->name = (Ident){call->name, call->span};
    return node;
}

static Node *with_operand(const Call *call, Node *node, Node *operand)
{
    if (!node || !operand)
        return NULL;
    vf_list_push(call->session->arena, &node->list, operand);
    return node;
}

static bool skip(Call *call, const char *text)
{
    bool is_next = !call_is_over(call) && token_is(call->rest.begin, text);
    call->rest.begin += is_next;
    return is_next;
}

static Node *take(Call *call, Fragment fragment, Syntax syntax)
{
    const Token *begin = call->rest.begin;
    const Token *end = call_is_over(call) ? NULL : fragment_end(call->session, fragment, begin);
    const char *problem;
    if (!end)
        return NULL;
    call->rest.begin = end;
    return parse(call->session, syntax, (TokenRange){begin, end}, &problem);
}

Node *take_operand(Call *call)
{
    Node *operand = take(call, FRAGMENT_EXPR, SYNTAX_EXPR);
    return call_is_over(call) || skip(call, ",") ? operand : NULL;
}

Node *take_expanded(Call *call)
{
    Node *operand = take_operand(call);
    call->x->macro_depth++;
    operand = operand ? expand_one(call->x, operand, SYNTAX_EXPR) : NULL;
    call->x->macro_depth--;
    return operand;
}

static Node *with_format(Call *call, Node *node, const char *ending)
{
    return call_is_over(call) ? node : with_operand(call, node, take_format(call, ending));
}

/* Before edition 2021 a lone message is no format string. */
static Node *with_message(Call *call, Node *node)
{
    Call lone = *call;
    Node *message = call->session->edition < 2021 ? take_operand(&lone) : NULL;
    if (!message || !call_is_over(&lone))
        return with_format(call, node, "");
    *call = lone;
    return with_operand(call, node, message);
}

/* Before edition 2021, std's bare `panic!()` is a block. */
static Node *expand_panic(Call *call)
{
    Node *node = macro_node(call);
    if (call_is_over(call) && same_text(call->name, "panic") && call->session->edition < 2021 &&
        !call->is_of_core)
        node->flags = F_PAYLOAD;
    return with_message(call, node);
}

static Node *expand_todo(Call *call)
{
    return with_format(call, macro_node(call), "");
}

static Node *expand_print(Call *call)
{
    return with_operand(call, macro_node(call), take_format(call, ""));
}

static Node *expand_println(Call *call)
{
    return with_format(call, macro_node(call), "\n");
}

static Node *expand_format_args(Call *call)
{
    return take_format(call, "");
}

static Node *expand_unary(Call *call)
{
    return with_operand(call, macro_node(call), take_operand(call));
}

static Node *expand_assert(Call *call)
{
    return with_message(call, expand_unary(call));
}

static Node *expand_comparison(Call *call)
{
    Node *node = expand_unary(call);
    return with_format(call, with_operand(call, node, take_operand(call)), "");
}

static Node *with_operands(Call *call, Node *node)
{
    while (node && !call_is_over(call))
        node = with_operand(call, node, take_operand(call));
    return node;
}

static Node *expand_dbg(Call *call)
{
    return with_operands(call, macro_node(call));
}

static Node *expand_vec(Call *call)
{
    Node *node = macro_node(call);
    if (call_is_over(call))
        return node;
    if (!with_operand(call, node, take(call, FRAGMENT_EXPR, SYNTAX_EXPR)))
        return NULL;
    if (!skip(call, ";"))
        return skip(call, ",") ? with_operands(call, node) : node;
    node->flags = F_REPEAT;
    return with_operand(call, node, take(call, FRAGMENT_EXPR, SYNTAX_EXPR));
}

/* The second operand is an arm with no body. */
static Node *expand_matches(Call *call)
{
    Node *node = expand_unary(call), *arm = call_node(call, N_ARM);
    arm->pat = take(call, FRAGMENT_PAT, SYNTAX_PATTERN);
    if (skip(call, "if") && !(arm->lhs = take(call, FRAGMENT_EXPR, SYNTAX_EXPR)))
        return NULL;
    skip(call, ",");
    return arm->pat ? with_operand(call, node, arm) : NULL;
}

static Node *expand_write(Call *call)
{
    bool ends_line = same_text(call->name, "writeln");
    Node *node = call_node(call, N_METHOD_CALL);
    node->name = (Ident){intern(call->session, "write_fmt"), call->span};
    if (!(node->lhs = take_operand(call)))
        return NULL;
    return with_operand(call, node,
                        ends_line && call_is_over(call) ? format_of_text(call, "\n")
                                                        : take_format(call, ends_line ? "\n" : ""));
}

static Node *expand_address(Call *call)
{
    Node *node = call_node(call, N_RAW_BORROW);
    node->flags = same_text(call->name, "addr_of_mut") ? F_MUTABLE : 0;
    node->lhs = take(call, FRAGMENT_EXPR, SYNTAX_EXPR);
    return node->lhs ? node : NULL;
}

/* Each field is a segment. `0.1` is one token, and two fields. */
static Node *expand_offset_of(Call *call)
{
    Node *node = macro_node(call);
    node->type = take(call, FRAGMENT_TYPE, SYNTAX_TYPE);
    if (!node->type || !skip(call, ","))
        return NULL;
    for (bool more = true; more && !call_is_over(call);
         more = g_str_has_suffix(call->rest.begin[-1].text, ".") || skip(call, ".")) {
        const Token *token = call->rest.begin++;
        if (!token_is_name(token) && token->kind != TOKEN_INT && token->kind != TOKEN_FLOAT)
            return NULL;
        g_auto(GStrv) names = g_strsplit(token->text, ".", 0);
        for (char **name = names; *name && **name; name++) {
            Node *field = call_node(call, N_SEGMENT);
            field->name = (Ident){intern(call->session, *name), token->span};
            with_operand(call, node, field);
        }
    }
    skip(call, ",");
    return node->list.len ? node : NULL;
}

static const struct {
    const char *names;
    Expansion *expand;
} expansions[] = {
    {"assert_eq assert_ne debug_assert_eq debug_assert_ne", expand_comparison},
    {"println eprintln", expand_println},
    {"assert debug_assert", expand_assert},
    {"panic unreachable", expand_panic},
    {"todo unimplemented", expand_todo},
    {"print eprint format", expand_print},
    {"format_args", expand_format_args},
    {"write writeln", expand_write},
    {"vec", expand_vec},
    {"dbg", expand_dbg},
    {"matches", expand_matches},
    {"try pin ready", expand_unary},
    {"addr_of addr_of_mut", expand_address},
    {"offset_of", expand_offset_of},
    {"cfg", expand_cfg},
    {"concat", expand_concat},
    {"line column file", expand_position},
    {"module_path", expand_module_path},
    {"stringify", expand_stringify},
    {"include_str include_bytes", expand_included_text},
};

static Node *as_syntax(const Call *call, Node *expr, Syntax syntax)
{
    if (syntax == SYNTAX_EXPR)
        return expr;
    Node *outer = call_node(call, syntax == SYNTAX_PATTERN ? N_PAT_LITERAL : N_STATEMENT);
    outer->lhs = expr;
    if (syntax == SYNTAX_STATEMENTS)
        return with_operand(call, call_node(call, N_BLOCK), outer);
    return syntax == SYNTAX_PATTERN && expr->kind == N_LITERAL ? outer : NULL;
}

Node *expand_standard(Expander *x, Symbol name, const Node *node, Syntax syntax)
{
    Call call = {x, x->session, name, node->span, node->tokens};
    if (same_text(name, "thread_local") && (syntax == SYNTAX_ITEMS || syntax == SYNTAX_STATEMENTS))
        return expand_thread_local(&call);
    if (same_text(name, "include") && syntax != SYNTAX_STATEMENTS)
        return expand_include(&call, syntax);
    call.is_of_core =
        x->has_no_std || same_text(((Node *)node->path->list.at[0])->name.text, "core");
    for (size_t i = 0; i < G_N_ELEMENTS(expansions); i++) {
        Node *expr = vf_is_one_of(name, expansions[i].names) ? expansions[i].expand(&call) : NULL;
        if (expr)
            return call_is_over(&call) ? as_syntax(&call, expr, syntax) : NULL;
    }
    return NULL;
}
