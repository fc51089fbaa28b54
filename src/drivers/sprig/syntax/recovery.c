/* Syntax errors, and the places where rustc's parser goes on after one. */
#include "syntax/parser.h"

enum {
    CONFLICT_MARKER_LENGTH = 7
};

static G_NORETURN void unwind(Parser *p)
{
    longjmp(*p->catcher, 1);
}

void fail_with(Parser *p, Span span, const char *message)
{
    p->failure_kind = FAILURE_ERROR;
    p->failure = (Diagnostic){.span = span, .message = message};
    unwind(p);
}

void fail_unknown(Parser *p, const char *construct)
{
    p->failure_kind = FAILURE_UNKNOWN;
    p->failure = (Diagnostic){.span = p->token->span, .message = construct};
    unwind(p);
}

void fail_expecting(Parser *p, const char *expected)
{
    reject_conflict_marker(p);
    fail_with(p, p->token->span, vf_arena_printf(p->session->arena, "expected %s", expected));
}

void emit_error(Parser *p, Span span, const char *message)
{
    if (!p->recovers)
        fail_with(p, span, message);
    session_syntax_error(p->session, span, message);
}

void emit_expecting(Parser *p, const char *expected)
{
    emit_error(p, p->token->span, vf_arena_printf(p->session->arena, "expected %s", expected));
}

void gate_syntax(Parser *p, Span span, const char *message)
{
    if (!p->is_trial)
        session_gate_error(p->session, span, message);
}

bool attempt_rule(Parser *p, PartRule *rule, Node *node)
{
    if (!p->recovers) {
        rule(p, node);
        return true;
    }

    jmp_buf *outer = p->catcher;
    int depth = p->depth;
    jmp_buf catcher;
    p->catcher = &catcher;
    if (setjmp(catcher) == 0) {
        rule(p, node);
        p->catcher = outer;
        return true;
    }

    p->catcher = outer;
    p->depth = depth;
    if (p->failure_kind == FAILURE_UNKNOWN)
        unwind(p);
    return false;
}

static void move_to(Parser *p, const Token *token)
{
    p->source = token;
    p->token = token;
    p->last = token[-1].span;
}

bool recovering_group(Parser *p, Node *node, const char *open, PartRule *contents)
{
    const Token *first = p->source;
    expect(p, open);

    bool is_whole = attempt_rule(p, contents, node);
    if (!is_whole)
        emit_error(p, p->failure.span, p->failure.message);

    move_to(p, first + first->length);
    bump(p);
    return is_whole;
}

bool recovering_element(Parser *p, Node *node, PartRule *element)
{
    const Token *next = p->source;
    if (attempt_rule(p, element, node))
        return true;
    emit_error(p, p->failure.span, p->failure.message);

    while (next->kind != TOKEN_CLOSE && (next < p->source || !token_is(next, ",")))
        next = token_skip(next);
    move_to(p, next);
    return false;
}

bool starts_new_line(const Parser *p)
{
    Position before = session_position(p->session, p->last.lo);
    Position here = session_position(p->session, p->token->span.lo);
    return before.line != here.line;
}

static bool may_start_statement(const Token *token)
{
    if (token_is(token, "#"))
        return token_is_doc_comment(token);
    return starts_expr(token) ||
           token_is_any(token, "} fn enum struct trait extern impl mod pub type use macro");
}

bool expect_semicolon(Parser *p)
{
    if (eat(p, ";"))
        return true;
    if (at(p, "?"))
        fail_unknown(p, "syntax error at a `?`");

    const Token *next = peek(p, 1);
    bool ends_line = next->kind != TOKEN_END && starts_new_line(p);
    if (at(p, ":") && may_start_statement(next) && !ends_line) {
        Position here = session_position(p->session, p->token->span.lo);
        ends_line = session_position(p->session, next->span.lo).line != here.line;
    }
    if (ends_line && at_any(p, ", :") && may_start_statement(next)) {
        emit_expecting(p, "`;`");
        bump(p);
        return false;
    }

    if (!starts_new_line(p) || !may_start_statement(p->token))
        fail_expecting(p, "`;`");
    reject_conflict_marker(p);
    emit_error(p, span_end(p->last), "expected `;`");
    return false;
}

void recover_missing_comma(Parser *p)
{
    if (at(p, ":"))
        fail_unknown(p, "syntax error at a `:` in a list");
    reject_conflict_marker(p);
    emit_expecting(p, "`,`");

    /* These are taken for a mistyped comma. */
    if (at_any(p, ". < ;"))
        bump(p);

    bool may_be_an_element = token_is_name(p->token) || token_is_literal(p->token) ||
                             p->token->kind == TOKEN_OPEN || at_any(p, "& self");
    if (!may_be_an_element)
        fail_unknown(p, "what follows a syntax error in a list");
}

/* Whether seven of the character stand here, as a version control system writes them. */
static bool at_marker(const Parser *p, const Token *token, char character)
{
    if (token->kind != TOKEN_PUNCT || token->text[0] != character)
        return false;

    const char *text = session_text(p->session, token->span.lo);
    for (int i = 0; i < CONFLICT_MARKER_LENGTH; i++)
        if (text[i] != character)
            return false;
    return true;
}

static void report_marker(Parser *p, const Token *token)
{
    Span span = token->span;
    span.hi = span.lo + CONFLICT_MARKER_LENGTH;
    session_syntax_error(p->session, span, "marker of a merge conflict");
}

void reject_conflict_marker(Parser *p)
{
    if (!p->recovers || !at_marker(p, p->source, '<'))
        return;
    report_marker(p, p->source);

    const Token *token = p->source;
    while (token->kind != TOKEN_END && !at_marker(p, token, '>'))
        token++;
    if (token->kind != TOKEN_END)
        report_marker(p, token);

    session_abort(p->session);
    fail_unknown(p, "merge conflict");
}
