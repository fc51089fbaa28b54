/* Calls of the standard library's macros. The model keeps their operands and not their expansion,
 * so most become an N_STD_MACRO, which typeck/macros.c checks. */
#include "expand/call.h"
#include "library/library.h"

/* Returns the node; or NULL if either is NULL. */
static Node *with_operand(const Call *call, Node *node, Node *operand)
{
    if (!node || !operand)
        return NULL;

    vf_list_push(call->session->arena, &node->list, operand);
    return node;
}

static Node *with_operands(Call *call, Node *node)
{
    while (node && !call_is_over(call))
        node = with_operand(call, node, take_operand(call));
    return node;
}

static Node *with_optional_format(Call *call, Node *node, const char *ending)
{
    if (!node || call_is_over(call))
        return node;
    return with_operand(call, node, take_format(call, ending));
}

static bool has_old_panic(const Call *call)
{
    return span_edition(call->session, call->span) < 2021;
}

/* Before edition 2021 a lone message is no format string. */
static Node *with_message(Call *call, Node *node)
{
    if (has_old_panic(call)) {
        Call lone = *call;
        Node *message = take_operand(&lone);
        if (message && call_is_over(&lone)) {
            *call = lone;
            return with_operand(call, node, message);
        }
    }
    return with_optional_format(call, node, "");
}

/* Before edition 2021, std's bare `panic!()` is a block. */
static Node *expand_panic(Call *call)
{
    Node *node = standard_macro_node(call);
    if (call_is_over(call) && has_old_panic(call) && same_text(call->macro->crate_name, "std"))
        node->flags = F_PAYLOAD;
    return with_message(call, node);
}

static Node *expand_unreachable(Call *call)
{
    return with_message(call, standard_macro_node(call));
}

static Node *expand_todo(Call *call)
{
    return with_optional_format(call, standard_macro_node(call), "");
}

static Node *expand_print(Call *call)
{
    return with_operand(call, standard_macro_node(call), take_format(call, ""));
}

static Node *expand_println(Call *call)
{
    return with_optional_format(call, standard_macro_node(call), "\n");
}

static Node *expand_format_args(Call *call)
{
    return take_format(call, "");
}

static Node *expand_unary(Call *call)
{
    return with_operand(call, standard_macro_node(call), take_operand(call));
}

static Node *expand_assert(Call *call)
{
    return with_message(call, expand_unary(call));
}

static Node *expand_comparison(Call *call)
{
    Node *node = expand_unary(call);
    node = with_operand(call, node, take_operand(call));
    return with_optional_format(call, node, "");
}

static Node *expand_dbg(Call *call)
{
    return with_operands(call, standard_macro_node(call));
}

static Node *take_expr(Call *call)
{
    return take_fragment(call, FRAGMENT_EXPR, SYNTAX_EXPR);
}

static Node *expand_vec(Call *call)
{
    Node *node = standard_macro_node(call);
    if (call_is_over(call))
        return node;

    node = with_operand(call, node, take_expr(call));
    if (!node)
        return NULL;

    if (take_token(call, ";")) {
        node->flags = F_REPEAT;
        return with_operand(call, node, take_expr(call));
    }
    if (take_token(call, ","))
        return with_operands(call, node);
    return node;
}

/* The second operand is an arm with no body. */
static Node *expand_matches(Call *call)
{
    Node *node = expand_unary(call);
    Node *arm = call_node(call, N_ARM);
    arm->pat = take_fragment(call, FRAGMENT_PAT, SYNTAX_PATTERN);
    if (!arm->pat)
        return NULL;

    if (take_token(call, "if")) {
        arm->guard = take_expr(call);
        if (!arm->guard)
            return NULL;
    }
    take_token(call, ",");
    return with_operand(call, node, arm);
}

static Node *write_call(Call *call, const char *ending)
{
    Node *node = call_node(call, N_METHOD_CALL);
    node->name = (Ident){.text = intern(call->session, "write_fmt"), .span = call->span};
    node->receiver = take_operand(call);
    if (!node->receiver)
        return NULL;

    if (!call_is_over(call))
        return with_operand(call, node, take_format(call, ending));
    if (*ending)
        return with_operand(call, node, format_of_text(call, ending));
    return NULL;
}

static Node *expand_write(Call *call)
{
    return write_call(call, "");
}

static Node *expand_writeln(Call *call)
{
    return write_call(call, "\n");
}

static Node *expand_address(Call *call)
{
    Node *node = call_node(call, N_RAW_BORROW);
    if (same_text(call->name, "addr_of_mut"))
        node->flags = F_MUTABLE;

    node->operand = take_expr(call);
    if (!node->operand)
        return NULL;
    return node;
}

/* `0.1` is one token, and two fields. */
static void add_fields(const Call *call, Node *node, const Token *token)
{
    g_auto(GStrv) names = g_strsplit(token->text, ".", 0);
    for (char **name = names; *name && **name; name++) {
        Node *field = call_node(call, N_SEGMENT);
        field->name = (Ident){.text = intern(call->session, *name), .span = token->span};
        with_operand(call, node, field);
    }
}

/* Each field is a segment. */
static Node *expand_offset_of(Call *call)
{
    Node *node = standard_macro_node(call);
    node->type = take_fragment(call, FRAGMENT_TYPE, SYNTAX_TYPE);
    bool has_more = take_token(call, ",");
    if (!node->type)
        return NULL;

    while (has_more && !call_is_over(call)) {
        const Token *token = call->rest.begin++;
        if (!token_is_name(token) && token->kind != TOKEN_INT && token->kind != TOKEN_FLOAT)
            return NULL;

        add_fields(call, node, token);
        has_more = g_str_has_suffix(token->text, ".") || take_token(call, ".");
    }

    take_token(call, ",");
    if (node->list.len == 0)
        return NULL;
    return node;
}

/* The macros that stand for an expression. */
static const struct {
    const char *names;
    ExpandFn *expand;
} EXPRESSIONS[] = {
    {.names = "assert_eq assert_ne debug_assert_eq debug_assert_ne", .expand = expand_comparison},
    {.names = "println eprintln", .expand = expand_println},
    {.names = "assert debug_assert", .expand = expand_assert},
    {.names = "panic", .expand = expand_panic},
    {.names = "unreachable", .expand = expand_unreachable},
    {.names = "todo unimplemented", .expand = expand_todo},
    {.names = "print eprint format", .expand = expand_print},
    {.names = "format_args", .expand = expand_format_args},
    {.names = "write", .expand = expand_write},
    {.names = "writeln", .expand = expand_writeln},
    {.names = "vec", .expand = expand_vec},
    {.names = "dbg", .expand = expand_dbg},
    {.names = "matches", .expand = expand_matches},
    {.names = "try pin ready", .expand = expand_unary},
    {.names = "addr_of addr_of_mut", .expand = expand_address},
    {.names = "offset_of", .expand = expand_offset_of},
    {.names = "cfg", .expand = expand_cfg},
    {.names = "concat", .expand = expand_concat},
    {.names = "env", .expand = expand_env},
    {.names = "option_env", .expand = expand_option_env},
    {.names = "is_x86_feature_detected", .expand = expand_feature_detected},
    {.names = "file", .expand = expand_file},
    {.names = "line", .expand = expand_line},
    {.names = "column", .expand = expand_column},
    {.names = "module_path", .expand = expand_module_path},
    {.names = "stringify", .expand = expand_stringify},
    {.names = "include_str", .expand = expand_include_str},
    {.names = "include_bytes", .expand = expand_include_bytes},
    {.names = "compile_error", .expand = expand_compile_error},
};

static Node *expand_expression(Call *call)
{
    for (size_t i = 0; i < G_N_ELEMENTS(EXPRESSIONS); i++) {
        if (vf_is_one_of(call->name, EXPRESSIONS[i].names))
            return EXPRESSIONS[i].expand(call);
    }
    return NULL;
}

static Node *as_syntax(const Call *call, Node *expr, Syntax syntax)
{
    if (syntax == SYNTAX_EXPR)
        return expr;
    if (syntax == SYNTAX_STATEMENTS)
        return as_statements(call->session, expr);
    if (is_error_output(call->session, expr))
        return error_output(call->session, syntax, call->span);
    if (syntax != SYNTAX_PATTERN || expr->kind != N_LITERAL)
        return NULL;

    Node *pattern = call_node(call, N_PAT_LITERAL);
    pattern->operand = expr;
    return pattern;
}

static Node *report_unexpected(Call *call)
{
    /* These match their operands by rules, and rustc stops when no rule matches. */
    if (vf_is_one_of(call->name, "assert_eq assert_ne dbg debug_assert_eq debug_assert_ne vec"))
        call->x->has_fatal_error = true;
    return fail_call(call, call->unexpected->span, "expected an operand, or `,` after one");
}

static Node *output_of(Call *call, Syntax syntax)
{
    bool may_be_items = syntax == SYNTAX_ITEMS || syntax == SYNTAX_STATEMENTS;
    if (same_text(call->name, "thread_local") && may_be_items)
        return expand_thread_local(call);
    if (same_text(call->name, "include"))
        return expand_include(call, syntax);

    Node *expr = expand_expression(call);
    if (!expr && call->unexpected)
        expr = report_unexpected(call);
    if (!expr || !call_is_over(call))
        return NULL;
    return as_syntax(call, expr, syntax);
}

Expansion expand_standard(Expander *x, const MacroCall *macro_call)
{
    Call call = {
        .x = x,
        .session = x->session,
        .macro = macro_call->macro,
        .scope = macro_call->scope,
        .name = macro_call->macro->name,
        .span = macro_call->node->span,
        .rest = macro_call->node->tokens,
    };
    Node *output = output_of(&call, macro_call->syntax);
    if (output)
        return (Expansion){.output = output, .file = call.included_file};

    VfArena *arena = x->session->arena;
    const char *path = path_text(arena, macro_call->node->path);
    return (Expansion){.unsupported = vf_arena_printf(arena, "macro `%s!`", path)};
}
