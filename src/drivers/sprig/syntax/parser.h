/* What the parser's files share. A rule that fails leaves by longjmp, so it may hold only arena
 * memory. The grammar above each rule writes `x,*` for a list that may end with a comma. */
#pragma once

#include "syntax/parse.h"

#include <setjmp.h>

typedef enum {
    FAILURE_ERROR,   /* rustc's error is known; an outer rule may recover from it */
    FAILURE_UNKNOWN, /* sprig can't tell what rustc makes of the tokens, and stops */
} FailureKind;

typedef struct {
    Session *session;
    const Token *token;  /* the next one */
    const Token *source; /* its place in the array, also when it is the rest of a split `>>` */
    Token split;
    Span last; /* of the token before */
    int depth;
    bool recovers; /* in a file; elsewhere every error ends the parse, and is not reported */
    bool is_trial; /* the tree is thrown away */
    bool in_trait; /* directly among a trait's items */
    jmp_buf *catcher;
    FailureKind failure_kind;
    Diagnostic failure;
} Parser;

typedef Node *Rule(Parser *p);
/* Parses a part of a node that is already begun. */
typedef void PartRule(Parser *p, Node *node);

/* recovery.c */
G_NORETURN void fail_with(Parser *p, Span span, const char *message);
G_NORETURN void fail_expecting(Parser *p, const char *expected);
G_NORETURN void fail_unknown(Parser *p, const char *construct);
/* An error after which rustc's parser goes on. */
void emit_error(Parser *p, Span span, const char *message);
void emit_expecting(Parser *p, const char *expected);
/* Syntax that is unstable even in code that `cfg` removes. */
void gate_syntax(Parser *p, Span span, const char *message);
/* False if the rule failed; the parser then stands where it did so. */
bool attempt_rule(Parser *p, PartRule *rule, Node *node);
/* Parses `open contents close`. After an error inside, skips the rest and returns false. */
bool recovering_group(Parser *p, Node *node, const char *open, PartRule *contents);
/* The same for one element of a list, whose rest is skipped up to the next comma. */
bool recovering_element(Parser *p, Node *node, PartRule *element);
/* False if it is missing, and rustc goes on as if it were there. */
bool expect_semicolon(Parser *p);
/* Returns only if another element of the list seems to follow. */
void recover_missing_comma(Parser *p);
void reject_conflict_marker(Parser *p);
bool starts_new_line(const Parser *p);

/* parser.c: the cursor */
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
void ascend(Parser *p);

static inline bool at(const Parser *p, const char *text)
{
    return token_is(p->token, text);
}

static inline bool at_any(const Parser *p, const char *texts)
{
    return token_is_any(p->token, texts);
}

static inline bool at_lifetime(const Parser *p)
{
    return p->token->kind == TOKEN_LIFETIME;
}

static inline bool at_end(const Parser *p)
{
    return p->token->kind == TOKEN_CLOSE || p->token->kind == TOKEN_END;
}

static inline bool at_fragment(const Parser *p, Fragment fragment)
{
    return token_fragment(p->token) == fragment;
}

/* Sets the flag if the word comes next. */
static inline void eat_flag(Parser *p, Node *node, const char *word, guint32 flag)
{
    if (eat(p, word))
        node->flags |= flag;
}

/* parser.c: building nodes */
Node *begin(Parser *p, NodeKind kind);
Node *begin_at(Parser *p, NodeKind kind, Span start);
Node *finish(Parser *p, Node *node);
void add(Parser *p, Node *node, Node *element);
/* A node for the next token, which it takes. */
Node *begin_after(Parser *p, NodeKind kind);
/* Adds `element,*` to the node's list, up to the closing delimiter. True if a comma is last. */
bool comma_separated(Parser *p, Node *node, Rule *element);
/* The same with the delimiters. */
bool comma_list(Parser *p, Node *node, const char *open, Rule *element);
/* Applies the rule to all that is inside the invisible delimiters that come next. */
Node *inside_fragment(Parser *p, Rule *rule);

/* path.c. In an expression, generic arguments need `::` before them; a module path has none. */
typedef enum {
    PATH_MODULE,
    PATH_EXPR,
    PATH_PATTERN,
    PATH_TYPE
} PathStyle;
bool starts_segment(const Token *token);
bool starts_path(const Token *token);
Node *parse_segment(Parser *p, PathStyle style);
Node *parse_path(Parser *p, PathStyle style);
Node *path_of_name(Parser *p, Ident name);
Node *parse_arguments(Parser *p);
Node *parse_const_argument(Parser *p);

/* attribute.c */
Node *parse_meta(Parser *p);
VfList parse_outer_attributes(Parser *p);
void parse_inner_attributes(Parser *p, Node *node);
Node *with_attributes(Parser *p, VfList outer, Node *node);
Node *parse_with_attributes(Parser *p, Rule *rule);
Node *parse_visibility(Parser *p);
bool at_macro_arguments(const Parser *p);
Node *parse_macro_call(Parser *p, Node *path);

/* type.c */
bool starts_type(const Token *token);
Node *parse_type(Parser *p);
Node *parse_type_without_plus(Parser *p);
/* NULL if there is no `->`. */
Node *parse_return_type(Parser *p, Rule *type);

/* generics.c */
Node *parse_lifetime(Parser *p);
bool starts_bound(const Token *token);
void parse_bounds(Parser *p, Node *node, bool allow_plus);
Node *parse_binder(Parser *p);
Node *parse_generics(Parser *p);
void parse_where(Parser *p, Node *item);

/* pattern.c */
bool starts_pattern(const Token *token);
Node *parse_pattern(Parser *p);
Node *parse_single_pattern(Parser *p);
/* The same for a `let` or a parameter, where alternatives are an error. */
Node *parse_pattern_without_bar(Parser *p);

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

/* postfix.c */
/* A node whose first operand is already parsed. */
Node *begin_around(Parser *p, NodeKind kind, Node *operand, Span start);
Node *parse_postfix(Parser *p, Node *node, Span start);
Ident parse_field_name(Parser *p);

/* closure.c */
Node *parse_closure_or_block(Parser *p, ExprPlace place);

/* control_flow.c */
Node *parse_if(Parser *p, ExprPlace place);
Node *parse_let_condition(Parser *p, ExprPlace place);
Node *parse_match(Parser *p, ExprPlace place);
void parse_arms(Parser *p, Node *match);
Node *parse_loop(Parser *p, ExprPlace place);
Node *parse_labelled(Parser *p, ExprPlace place);
Node *parse_jump(Parser *p, ExprPlace place);

/* statement.c */
Node *parse_block(Parser *p);
Node *parse_bare_statement(Parser *p);
void parse_statements(Parser *p, Node *block);

/* item.c */
bool at_item(const Parser *p);
Node *parse_item(Parser *p);
void parse_items(Parser *p, Node *owner);
void parse_associated_items(Parser *p, Node *owner);

/* declaration.c, adt.c and use.c: each parses what follows the item's keyword. */
PartRule parse_module, parse_trait, parse_impl, parse_alias, parse_constant, parse_extern;
PartRule parse_macro_rules, parse_macro_item, parse_struct, parse_enum, parse_use;
Ident expect_name_or_underscore(Parser *p);

/* function.c */
bool at_function(const Parser *p);
void parse_function(Parser *p, Node *item);
void parse_abi(Parser *p, Node *node);
Node *parse_fn_pointer(Parser *p, Node *binder);
