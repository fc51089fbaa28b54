/* The standard macros that stand for a literal, or for what a file holds. */
#include "expand/expander.h"

enum {
    /* rustc breaks a longer text into lines. */
    MAX_STRINGIFIED = 70
};

static Node *literal(const Call *call, TokenKind kind, const char *text, size_t length,
                     const char *suffix)
{
    Token *token = VF_NEW(call->session->arena, Token);
    *token = (Token){call->span,
                     vf_arena_strndup(call->session->arena, text, length),
                     suffix ? intern(call->session, suffix) : NULL,
                     length,
                     kind,
                     .raw = kind == TOKEN_STR};
    Node *node = call_node(call, N_LITERAL);
    node->token = token;
    return node;
}

static Node *string(const Call *call, const char *text)
{
    return literal(call, TOKEN_STR, text, strlen(text), NULL);
}

Node *expand_cfg(Call *call)
{
    const char *value = cfg_holds(call->session, call->rest) ? "true" : "false";
    call->rest.begin = call->rest.end;
    return literal(call, TOKEN_IDENT, value, strlen(value), NULL);
}

Node *expand_concat(Call *call)
{
    g_autoptr(GString) text = g_string_new(NULL);
    while (!call_is_over(call)) {
        const Node *part = take_expanded(call);
        bool is_negative = part && part->kind == N_UNARY && same_text(part->name.text, "-");
        part = is_negative ? part->lhs : part;
        if (!part || part->kind != N_LITERAL || part->token->kind == TOKEN_BYTE ||
            part->token->kind > TOKEN_STR)
            return NULL;
        size_t length;
        const char *value = literal_value(call->session, part->token, &length);
        if (!value || (call->x->macros.tokens_left -= (gint64)length / 16) < 0)
            return NULL;
        g_string_append_len(g_string_append(text, is_negative ? "-" : ""), value, (gssize)length);
    }
    return literal(call, TOKEN_STR, text->str, text->len, NULL);
}

/* Of the outermost macro call. */
static Position position_of(const Call *call)
{
    Span span = call->span;
    while (span.mark)
        span = span.mark->call;
    return session_position(call->session, span.lo);
}

Node *expand_position(Call *call)
{
    Position position = position_of(call);
    if (same_text(call->name, "file")) {
        const ModulePlace *root = call->x->place;
        while (root->outer)
            root = root->outer;
        return g_str_has_prefix(position.path, root->base) &&
                       position.path[strlen(root->base)] == '/'
                   ? string(call, position.path + strlen(root->base) + 1)
                   : string(call, position.path);
    }
    const char *text =
        vf_arena_printf(call->session->arena, "%d",
                        same_text(call->name, "line") ? position.line : position.column);
    return literal(call, TOKEN_INT, text, strlen(text), "u32");
}

Node *expand_module_path(Call *call)
{
    if (call->session->names_itself)
        session_give_up(call->session, "`module_path!` under `#![crate_name]`");
    g_autoptr(GString) text = g_string_new(NULL);
    for (const MacroScope *scope = call->x->scope; scope->outer; scope = scope->outer)
        if (scope->node->kind == N_MOD)
            g_string_prepend(g_string_prepend(text, scope->node->name.text), "::");
    return string(call, g_string_prepend(text, call->session->crate_name)->str);
}

/* The file that the operand names, from the folder of the one that holds the call. */
static const SourceFile *take_file(Call *call)
{
    const Node *name = take_expanded(call);
    size_t length;
    const char *path = name && name->kind == N_LITERAL && name->token->kind == TOKEN_STR
                           ? literal_text(call->session->arena, name->token, &length)
                           : NULL;
    if (!path || !call_is_over(call))
        return NULL;
    g_autofree char *folder = g_path_get_dirname(position_of(call).path);
    if (!g_path_is_absolute(path))
        path = vf_arena_printf(call->session->arena, "%s/%s", folder, path);
    return call->session->files.len < MAX_FILES ? session_load(call->session, path, NULL) : NULL;
}

Node *expand_include(Call *call, Syntax syntax)
{
    const SourceFile *file = take_file(call);
    const char *problem;
    const Token *tokens = file ? lex(call->session, file, &problem) : NULL;
    if (!tokens)
        return NULL;
    TokenRange all = token_all(tokens);
    call->x->macros.tokens_left -= all.end - all.begin;
    return call->x->macros.tokens_left < 0 ? NULL : parse(call->session, syntax, all, &problem);
}

Node *expand_included_text(Call *call)
{
    /* As a source it is within the limits on size, but has lost a BOM and each CR of a CRLF. */
    const SourceFile *file = take_file(call);
    g_autofree char *bytes = NULL;
    size_t length;
    if (!file || !g_file_get_contents(file->path, &bytes, &length, NULL))
        return NULL;
    bool is_text = same_text(call->name, "include_str");
    if (is_text && !g_utf8_validate_len(bytes, length, NULL))
        return NULL;
    g_autoptr(GString) escaped = g_string_new(NULL);
    for (size_t i = 0; i < length; i++) {
        if ((guchar)bytes[i] < 0x80 || !is_text)
            g_string_append_printf(escaped, "\\x%02x", (guchar)bytes[i]);
        else
            g_string_append_c(escaped, bytes[i]);
    }
    Node *node =
        literal(call, is_text ? TOKEN_STR : TOKEN_BYTE_STR, escaped->str, escaped->len, NULL);
    ((Token *)node->token)->raw = false;
    return node;
}

/* Whether rustc keeps a space that the source has between the two. */
static bool keeps_space(const Token *left, const Token *right)
{
    if (left->kind == TOKEN_OPEN || right->kind == TOKEN_CLOSE)
        return false;
    if (token_is(left, ".") && right->kind != TOKEN_PUNCT)
        return false;
    if (left->kind != TOKEN_PUNCT && token_is_any(right, ", ; ."))
        return false;
    if (token_is(right, "("))
        return !token_is_name(left) && !token_is_any(left, "fn Self pub");
    return !(token_is(left, "#") && token_is(right, "["));
}

static bool append_token(GString *text, const Token *token)
{
    static const char *const quotes[] = {[TOKEN_CHAR] = "'", [TOKEN_STR] = "\"", [TOKEN_C_STR] = 0};
    const char *quote = quotes[token->kind] ? quotes[token->kind] : "";
    if (token->raw || token_fragment(token) || token_is_any(token, "{ $ $crate") ||
        token->kind == TOKEN_BYTE || token->kind > TOKEN_STR)
        return false;
    g_string_append_printf(text, "%s%s%s%s", quote, token->text, quote,
                           token->suffix ? token->suffix : "");
    return true;
}

/* Only for tokens that stand together in the source, whose spacing is then known. */
Node *expand_stringify(Call *call)
{
    TokenRange tokens = call->rest;
    while (tokens.begin < tokens.end && token_fragment(tokens.begin) &&
           token_skip(tokens.begin) == tokens.end)
        tokens = token_inside(tokens.begin);
    g_autoptr(GString) text = g_string_new(NULL);
    for (const Token *token = tokens.begin; token < tokens.end; token++) {
        const Token *left = token > tokens.begin ? token - 1 : NULL;
        if (left && (left->span.mark != token->span.mark || left->span.hi > token->span.lo))
            return NULL;
        if (left && left->span.hi < token->span.lo && keeps_space(left, token))
            g_string_append_c(text, ' ');
        if (!append_token(text, token) || text->len > MAX_STRINGIFIED)
            return NULL;
    }
    call->rest.begin = call->rest.end;
    return string(call, text->str);
}
