/* What the files that expand the standard library's macros share. */
#pragma once

#include "expand/expand.h"

/* A call of a standard macro, while its operands are read. */
typedef struct {
    Expander *x;
    Session *session;
    const Def *macro;
    const Def *scope;
    Symbol name; /* the macro's own, whatever the call calls it */
    Span span;
    TokenRange rest;
    const char *included_file;
    const Token *unexpected; /* where an operand or a comma is missing */
} Call;

/* Returns NULL for a call that sprig can't expand, as all that follows does. */
typedef Node *ExpandFn(Call *call);

static inline bool call_is_over(const Call *call)
{
    return call->rest.begin >= call->rest.end;
}

/* expand.c */
Node *as_statements(Session *session, Node *expr);

/* standard.c */
Expansion expand_standard(Expander *x, const MacroCall *call);

/* harness.c: parses tokens that stand apart in `words`. A string among them has no space. */
Node *parse_words(Session *session, Syntax syntax, const char *words, Span span);

/* operands.c */
Node *call_node(const Call *call, NodeKind kind);
Node *standard_macro_node(const Call *call);
/* Reports an error, drops the operands that are left, and returns an expression in error. */
Node *fail_call(Call *call, Span span, const char *message);
/* Takes the token if it comes next. */
bool take_token(Call *call, const char *text);
Node *take_fragment(Call *call, Fragment fragment, Syntax syntax);
/* The next expression, and the comma after it. */
Node *take_operand(Call *call);
/* The same, expanded if it is a macro call. */
Node *take_expanded(Call *call);

/* format.c: all the operands that are left, as an N_FORMAT_ARGS whose text ends with `ending`. */
Node *take_format(Call *call, const char *ending);
Node *format_of_text(const Call *call, const char *text);

/* literals.c: the macros that stand for a literal, or for what a file holds. */
ExpandFn expand_cfg, expand_concat, expand_file, expand_line, expand_column, expand_module_path,
    expand_include_str, expand_include_bytes, expand_compile_error;
Node *expand_include(Call *call, Syntax syntax);
Node *string_literal(const Call *call, const char *text, size_t length);
/* The value of a string literal, or NULL for any other expression. */
const char *string_value(Session *session, const Node *expr, size_t *length);

/* environment.c */
ExpandFn expand_env, expand_option_env, expand_feature_detected;

/* stringify.c */
ExpandFn expand_stringify;

/* thread_local.c: a const for each name, as the `list` of a node. */
ExpandFn expand_thread_local;
