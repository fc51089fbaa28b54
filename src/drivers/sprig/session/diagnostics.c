/* The errors that were found, and the constructs that could not be checked. */
#include "session/session.h"

static void push_error(Session *session, VfList *errors, Span span, const char *message)
{
    Diagnostic *error = VF_NEW(session->arena, Diagnostic);
    *error = (Diagnostic){.span = span, .message = message};
    vf_list_push(session->arena, errors, error);
}

static void add_error(Session *session, VfList *errors, Span span, const char *message)
{
    if (span.lo == span.hi)
        session_give_up(session, "error that straddles a macro expansion");
    else
        push_error(session, errors, span, message);
}

void session_error(Session *session, Span span, const char *message)
{
    add_error(session, &session->errors, span, message);
}

void session_error_at_point(Session *session, Span point, const char *message)
{
    push_error(session, &session->errors, point, message);
}

void session_late_error(Session *session, Span span, const char *message)
{
    add_error(session, &session->late_errors, span, message);
}

void session_gate_error(Session *session, Span span, const char *message)
{
    if (!session->makes_snapshot)
        add_error(session, &session->gate_errors, span, message);
}

void session_syntax_error(Session *session, Span span, const char *message)
{
    if (session->errors.len >= MAX_SYNTAX_ERRORS) {
        session_give_up(session, "limit of syntax errors");
        return;
    }

    push_error(session, &session->errors, span, message);
    session->syntax_errors = session->errors.len;
}

void session_sure_error(Session *session, Span span, const char *message)
{
    session_error(session, span, message);
    session->syntax_errors = session->errors.len;
}

void session_buffer_lint(Session *session, const struct Node *node, const char *name, Span span)
{
    BufferedLint *lint = VF_NEW(session->arena, BufferedLint);
    *lint = (BufferedLint){.name = name, .node = node, .span = span};
    vf_list_push(session->arena, &session->buffered_lints, lint);
}

void session_abort(Session *session)
{
    if (session->gave_up)
        return;

    session_give_up(session, "fatal error");
    session->is_aborted = true;
}

bool session_settle_errors(Session *session)
{
    if (session->is_aborted)
        return true;
    if (!session->syntax_errors)
        return false;

    if (session->lost_syntax && session->errors.len > session->syntax_errors)
        session_give_up(session, "errors that may follow from a syntax error");
    if (!session->gave_up)
        return false;

    session->errors.len = session->syntax_errors;
    return true;
}

void session_give_up(Session *session, const char *construct)
{
    if (!session->gave_up && !session->makes_snapshot)
        session->gave_up = construct;
}

void session_leave_unchecked(Session *session, const char *construct)
{
    if (!session->unchecked)
        session->unchecked = construct;
}
