/* The standard macros that stand for a literal, or for what a file holds. */
#include "expand/attributes.h"
#include "expand/call.h"
#include "expand/modules.h"

enum {
    BYTES_PER_TOKEN = 16 /* what a long text counts for, against the budget of tokens */
};

static Node *literal(const Call *call, Token value)
{
    VfArena *arena = call->session->arena;
    Token *token = VF_NEW(arena, Token);
    *token = value;
    token->span = call->span;
    token->text = vf_arena_strndup(arena, value.text, value.length);

    Node *node = call_node(call, N_LITERAL);
    node->token = token;
    return node;
}

Node *string_literal(const Call *call, const char *text, size_t length)
{
    return literal(call, (Token){.kind = TOKEN_STR, .text = text, .length = length, .raw = true});
}

const char *string_value(Session *session, const Node *expr, size_t *length)
{
    if (!expr || expr->kind != N_LITERAL || expr->token->kind != TOKEN_STR || expr->token->suffix)
        return NULL;
    return literal_text(session->arena, expr->token, length);
}

static Node *u32_literal(const Call *call, int value)
{
    g_autofree char *text = g_strdup_printf("%d", value);
    Symbol suffix = intern(call->session, "u32");
    return literal(
        call, (Token){.kind = TOKEN_INT, .text = text, .length = strlen(text), .suffix = suffix});
}

Node *expand_cfg(Call *call)
{
    bool is_valid = check_cfg(call->session, call->span, call->rest, /*allows_more=*/false);
    const char *text = is_valid && cfg_holds(call->session, call->rest) ? "true" : "false";
    call->rest.begin = call->rest.end;
    return literal(call, (Token){.kind = TOKEN_IDENT, .text = text, .length = strlen(text)});
}

static bool is_negative_number(const Node *expr)
{
    if (expr->kind != N_UNARY || !same_text(expr->name.text, "-"))
        return false;

    const Node *number = expr->operand;
    return number->kind == N_LITERAL &&
           (number->token->kind == TOKEN_INT || number->token->kind == TOKEN_FLOAT);
}

static bool may_be_concatenated(const Node *part)
{
    if (part->kind != N_LITERAL)
        return is_negative_number(part);

    TokenKind kind = part->token->kind;
    return kind != TOKEN_BYTE && kind != TOKEN_BYTE_STR && kind != TOKEN_C_STR;
}

/* False if the literal is malformed, or the text too long. */
static bool append_part(const Call *call, GString *text, const Node *part)
{
    if (is_negative_number(part)) {
        g_string_append_c(text, '-');
        part = part->operand;
    }

    size_t length;
    const char *value = literal_value(call->session, part->token, &length);
    if (!value)
        return false;

    g_string_append_len(text, value, (gssize)length);
    call->x->tokens_left -= (gint64)length / BYTES_PER_TOKEN;
    return call->x->tokens_left >= 0;
}

static Node *report_parts(Call *call, VfList parts)
{
    EACH (Node, part, parts) {
        if (!is_error_output(call->session, part))
            session_error(call->session, part->span, "operand of `concat!` that has no text");
    }
    return error_output(call->session, SYNTAX_EXPR, call->span);
}

Node *expand_concat(Call *call)
{
    g_autoptr(GString) text = g_string_new(NULL);
    VfList wrong_parts = {0};
    while (!call_is_over(call)) {
        const Node *part = take_expanded(call);
        if (!part)
            return NULL;

        /* rustc has expanded what is inside it, and sprig has not. */
        if (part->kind == N_UNARY && part->operand->kind == N_MACRO_CALL)
            return NULL;
        if (!may_be_concatenated(part)) {
            vf_list_push(call->session->arena, &wrong_parts, part);
            continue;
        }

        bool is_appended = append_part(call, text, part);
        if (!is_appended)
            return NULL;
    }

    if (wrong_parts.len > 0)
        return report_parts(call, wrong_parts);
    return string_literal(call, text->str, text->len);
}

Node *expand_compile_error(Call *call)
{
    size_t length;
    const char *message = string_value(call->session, take_expanded(call), &length);
    if (!message || !call_is_over(call))
        return NULL;
    return fail_call(call, call->span, "`compile_error!`");
}

/* Of the outermost macro call. */
static Position position_of(const Call *call)
{
    Span span = call->span;
    while (span.mark)
        span = span.mark->call;
    return session_position(call->session, span.lo);
}

Node *expand_file(Call *call)
{
    const char *path = position_of(call).path;
    const char *root = call->x->root_folder;
    if (g_str_has_prefix(path, root) && path[strlen(root)] == '/')
        path += strlen(root) + 1;
    return string_literal(call, path, strlen(path));
}

Node *expand_line(Call *call)
{
    return u32_literal(call, position_of(call).line);
}

Node *expand_column(Call *call)
{
    return u32_literal(call, position_of(call).column);
}

Node *expand_module_path(Call *call)
{
    if (call->session->names_itself)
        session_give_up(call->session, "`module_path!` under `#![crate_name]`");

    g_autoptr(GString) text = g_string_new(NULL);
    for (const Def *scope = call->scope; scope->parent; scope = scope->parent) {
        if (!def_is(scope, N_MOD))
            continue;
        g_string_prepend(text, scope->name);
        g_string_prepend(text, "::");
    }
    g_string_prepend(text, call->session->crate_name);
    return string_literal(call, text->str, text->len);
}

/* The file that the operand names, from the folder of the one that holds the call. */
static const SourceFile *take_file(Call *call)
{
    size_t length;
    const char *path = string_value(call->session, take_expanded(call), &length);
    if (!path || !call_is_over(call) || call->session->files.len >= MAX_FILES)
        return NULL;

    if (!g_path_is_absolute(path)) {
        g_autofree char *folder = g_path_get_dirname(position_of(call).path);
        path = vf_arena_printf(call->session->arena, "%s/%s", folder, path);
    }
    return session_load(call->session, path, NULL);
}

Node *expand_include(Call *call, Syntax syntax)
{
    /* Among statements, the file holds one expression. */
    if (syntax == SYNTAX_STATEMENTS) {
        Node *expr = expand_include(call, SYNTAX_EXPR);
        if (!expr)
            return NULL;
        return as_statements(call->session, expr);
    }

    const SourceFile *file = take_file(call);
    if (!file)
        return NULL;

    call->included_file = file->path;

    const char *problem;
    const Token *tokens = lex(call->session, file, &problem);
    if (!tokens)
        return NULL;

    TokenRange all = token_all(tokens);
    call->x->tokens_left -= all.end - all.begin;
    if (call->x->tokens_left < 0)
        return NULL;
    return parse(call->session, syntax, all, &problem);
}

static Node *include_as(Call *call, TokenKind kind)
{
    const SourceFile *file = take_file(call);
    if (!file)
        return NULL;

    /* As a source it is within the limits on size, but has lost a BOM and each CR of a CRLF. */
    g_autofree char *bytes = NULL;
    size_t length;
    if (!g_file_get_contents(file->path, &bytes, &length, NULL))
        return NULL;

    bool is_text = kind == TOKEN_STR;
    if (is_text && !g_utf8_validate_len(bytes, length, NULL))
        return NULL;

    g_autoptr(GString) escaped = g_string_new(NULL);
    for (size_t i = 0; i < length; i++) {
        guchar byte = bytes[i];
        if (is_text && byte >= 0x80)
            g_string_append_c(escaped, bytes[i]);
        else
            g_string_append_printf(escaped, "\\x%02x", byte);
    }
    return literal(call, (Token){.kind = kind, .text = escaped->str, .length = escaped->len});
}

Node *expand_include_str(Call *call)
{
    return include_as(call, TOKEN_STR);
}

Node *expand_include_bytes(Call *call)
{
    return include_as(call, TOKEN_BYTE_STR);
}
