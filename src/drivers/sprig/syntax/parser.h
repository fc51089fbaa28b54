/* What the parser's files share. A rule that fails leaves by longjmp; it holds only arena memory.
 */
#pragma once

#include "syntax/parse.h"

#include <setjmp.h>

typedef struct {
    Session *session;
    const Token *token; /* the next one */
    const Token
        *source; /* where it stands in its array, also when it is the rest of a split `>>` */
    Token split;
    Span last; /* of the token before */
    int depth;
    const char *problem;
    jmp_buf failure;
} Parser;

typedef Node *Rule(Parser *p);

/* parser.c: the cursor */
G_NORETURN void syntax_error(Parser *p, const char *expected);
const Token *peek(const Parser *p, int ahead);
const Token *bump(Parser *p);
void skip_tree(Parser *p);
bool eat(Parser *p, const char *text);
void expect(Parser *p, const char *text);
/* These see the first character of glued punctuation such as `>>=` on its own. */
bool at_char(const Parser *p, char first);
bool eat_char(Parser *p, char first);
void expect_char(Parser *p, char first);
Ident take_ident(Parser *p);
Ident expect_name(Parser *p);
/* Every cycle of rules passes through these. */
void descend(Parser *p);
Node *ascend(Parser *p, Node *result);

static inline bool at(const Parser *p, const char *text)
{
    return token_is(p->token, text);
}

static inline bool at_end(const Parser *p)
{
    return p->token->kind == TOKEN_CLOSE || p->token->kind == TOKEN_END;
}

static inline bool at_fragment(const Parser *p, Fragment fragment)
{
    return token_fragment(p->token) == fragment;
}

static inline guint32 flag_if(Parser *p, const char *word, guint32 flag)
{
    return eat(p, word) ? flag : 0;
}

/* parser.c: building nodes */
Node *begin(Parser *p, NodeKind kind);
Node *begin_at(Parser *p, NodeKind kind, Span start);
Node *finish(Parser *p, Node *node);
void add(Parser *p, Node *node, Node *element);
/* Adds `open (element ,)* element? close` to the node's list. True if it ends with a comma. */
bool comma_list(Parser *p, Node *node, const char *open, Rule *element);
/* Applies the rule to all that is inside the invisible delimiters that come next. */
Node *inside_fragment(Parser *p, Rule *rule);

/* path.c. In an expression, generic arguments need `::` before them; a module path has none. */
typedef enum {
    PATH_MODULE,
    PATH_EXPR,
    PATH_TYPE
} PathStyle;
bool starts_segment(const Token *token);
bool starts_path(const Token *token);
Node *parse_segment(Parser *p, PathStyle style);
Node *parse_path(Parser *p, PathStyle style);
Node *path_of_name(Parser *p, Ident name);
Node *parse_arguments(Parser *p);
Node *parse_const_argument(Parser *p);
Node *parse_meta(Parser *p);
VfList parse_outer_attributes(Parser *p);
void parse_inner_attributes(Parser *p, Node *node);
Node *with_attributes(Parser *p, VfList outer, Node *node);
Node *parse_visibility(Parser *p);
bool at_macro_arguments(const Parser *p);
Node *parse_macro_call(Parser *p, Node *path);

/* type.c */
bool starts_type(const Token *token);
Node *parse_type(Parser *p);
Node *parse_type_without_plus(Parser *p);
Node *parse_lifetime(Parser *p);
void parse_bounds(Parser *p, Node *node, bool allow_plus);
Node *parse_binder(Parser *p);
Node *parse_generics(Parser *p);
void parse_where(Parser *p, Node *item);

/* pattern.c */
bool starts_pattern(const Token *token);
Node *parse_pattern(Parser *p);
Node *parse_single_pattern(Parser *p);

/* expr.c and primary.c. In a condition, `{` after a path starts the block, not a struct literal. */
typedef enum {
    ANYWHERE,
    IN_CONDITION
} ExprPlace;
bool starts_literal(const Token *token);
bool starts_expr(const Token *token);
Node *parse_expr(Parser *p);
Node *parse_expr_in(Parser *p, ExprPlace place);
Node *parse_scrutinee(Parser *p, ExprPlace place);
/* At the start of a statement, a block-like expression ends at its brace. `first` is the
 * leftmost operand if that is already parsed. */
Node *parse_statement_expr(Parser *p, Node *first);
bool is_block_like(const Node *expr);
Node *parse_primary(Parser *p, ExprPlace place);
Node *parse_signed_literal(Parser *p);
Ident parse_field_name(Parser *p);

/* statement.c */
Node *parse_block(Parser *p);
Node *parse_bare_statement(Parser *p);
void parse_statements(Parser *p, Node *block);

/* item.c and function.c */
bool at_item(const Parser *p);
Node *parse_item(Parser *p);
void parse_items(Parser *p, Node *owner);
bool at_function(const Parser *p);
void parse_function(Parser *p, Node *item);
void parse_abi(Parser *p, Node *node);
Node *parse_fn_pointer(Parser *p, Node *binder);
