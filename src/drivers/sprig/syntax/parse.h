/* Token trees to syntax trees, for editions 2015 to 2024. */
#pragma once

#include "syntax/ast.h"

typedef enum {
    SYNTAX_FILE,  /* a module, with its inner attributes */
    SYNTAX_ITEMS, /* this and the next come as the `list` of a node */
    SYNTAX_STATEMENTS,
    SYNTAX_EXPR,
    SYNTAX_TYPE,
    SYNTAX_PATTERN,
    SYNTAX_ATTRIBUTE,
} Syntax;

/* Parses all the tokens. NULL and `problem` on a syntax error or past the nesting limit. */
Node *parse(Session *session, Syntax syntax, TokenRange tokens, const char **problem);
/* The same for what a macro of the crate itself wrote. It reports an error that sprig is sure of,
 * and then leaves `problem` NULL. */
Node *parse_macro_output(Session *session, Syntax syntax, TokenRange tokens, const char **problem);
/* Reports syntax errors, and recovers from them as rustc does. NULL and `problem` if it can't. */
Node *parse_file(Session *session, const SourceFile *file, const char **problem);

/* Whether a macro's matcher commits to this fragment on seeing the token. */
bool fragment_may_start(Fragment fragment, const Token *token);

/* The token after the fragment that starts at `token`, or NULL if it is malformed. */
const Token *fragment_end(Session *session, Fragment fragment, const Token *token);

/* The token whose last character is all that the fragment leaves of it, as with the `>>` of
 * `Box<Vec<u8>>` for a type that starts at `Vec`. NULL if it ends in any other way. */
const Token *fragment_split(Session *session, Fragment fragment, const Token *token);
