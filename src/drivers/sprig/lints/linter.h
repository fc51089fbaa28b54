/* What the files of this folder share. */
#pragma once

#include "lint_levels/levels.h"
#include "signatures/signature.h"

typedef struct {
    Program *program;
    Session *session;
    const char *lint; /* the one that is being looked for */
    VfList ancestors; /* of the node that is being visited, the crate's root first */
    bool has_errors;  /* from the passes before */
    bool is_complete; /* sprig has understood the whole crate */
    GHashTable *exported, *reachable; /* see visibility.c */
    GHashTable *used_traits;          /* those with an item that some body names */
    GHashTable *live, *live_names;    /* see dead_code.c */
} Linter;

/* Is called on every node of the crate. */
typedef void NodeLint(Linter *l, const Node *node);

/* lints.c */

/* The node's parent for 0, and so on; NULL above the root. */
const Node *ancestor(const Linter *l, guint steps);
void report_lint(Linter *l, const Node *node, Span span);
void doubt_lint(Linter *l, const Node *node);

/* The type of an expression, or NULL if it has none. */
const Type *final_type(const Linter *l, const Node *expr);

/* visibility.c. An item is exported if another crate can name it, and reachable if another crate
 * can get at it at all, such as through an exported function's result. */
void find_visibilities(Linter *l);
bool is_exported(const Linter *l, const Def *def);
bool is_reachable(const Linter *l, const Def *def);

/* The struct, enum, union or trait of this crate that an impl is for, or NULL. */
const Def *impl_subject(const Linter *l, const Node *impl);

/* Calls `visit` on each item of this crate that a path in the node names. It keeps out of the
 * items inside. */
typedef void DefVisitor(void *data, const Def *def);
void for_each_named_item(const Linter *l, const Node *node, DefVisitor *visit, void *data);

NodeLint check_camel_case, check_snake_case, check_upper_case, check_keywords_2018,
    check_keywords_2024;
NodeLint check_missing_docs, check_unreachable_pub;
NodeLint check_unsafe_code, check_foreign_types, check_extern_definition;
NodeLint check_must_use, check_path_statement, check_semicolons, check_allocation, check_map_unit;
NodeLint check_parens, check_braces;
NodeLint check_label, check_single_use_lifetime, check_attributes_used, check_doc_comments;
NodeLint check_extern_crate, check_visibility_used;

NodeLint check_import_used, check_macro_used, check_macro_rules_used;
NodeLint check_dead_code;
