#include "lints/lints.h"

#include "lints/linter.h"

static const struct {
    const char *name;
    NodeLint *check;
    bool needs_types; /* which a program with errors may lack */
} NODE_LINTS[] = {
    {.name = "keyword_idents_2018", .check = check_keywords_2018},
    {.name = "keyword_idents_2024", .check = check_keywords_2024},
    {.name = "non_camel_case_types", .check = check_camel_case},
    {.name = "redundant_semicolons", .check = check_semicolons},
    {.name = "unsafe_code", .check = check_unsafe_code},
    {.name = "single_use_lifetimes", .check = check_single_use_lifetime},
    {.name = "unused_attributes", .check = check_attributes_used},
    {.name = "unused_braces", .check = check_braces},
    {.name = "unused_doc_comments", .check = check_doc_comments},
    {.name = "unused_extern_crates", .check = check_extern_crate},
    {.name = "unused_imports", .check = check_import_used},
    {.name = "unused_macro_rules", .check = check_macro_rules_used},
    {.name = "unused_macros", .check = check_macro_used},
    {.name = "unused_labels", .check = check_label},
    {.name = "unused_parens", .check = check_parens},
    {.name = "unused_visibilities", .check = check_visibility_used},

    {.name = "dead_code", .check = check_dead_code, .needs_types = true},
    {.name = "improper_ctypes", .check = check_foreign_types, .needs_types = true},
    {.name = "improper_ctypes_definitions", .check = check_extern_definition, .needs_types = true},
    {.name = "map_unit_fn", .check = check_map_unit, .needs_types = true},
    {.name = "missing_docs", .check = check_missing_docs, .needs_types = true},
    {.name = "non_snake_case", .check = check_snake_case, .needs_types = true},
    {.name = "non_upper_case_globals", .check = check_upper_case, .needs_types = true},
    {.name = "path_statements", .check = check_path_statement, .needs_types = true},
    {.name = "unreachable_pub", .check = check_unreachable_pub, .needs_types = true},
    {.name = "unused_allocation", .check = check_allocation, .needs_types = true},
    {.name = "unused_must_use", .check = check_must_use, .needs_types = true},
};

const Node *ancestor(const Linter *l, guint steps)
{
    if (steps >= l->ancestors.len)
        return NULL;
    return l->ancestors.at[l->ancestors.len - 1 - steps];
}

/* `thread_local!` makes an item that keeps the user's spans. */
static bool is_thread_local(const Node *node)
{
    const Node *body = node->body;
    return body && body->kind == N_STD_MACRO && same_text(body->name.text, "thread_local");
}

void report_lint(Linter *l, const Node *node, Span span)
{
    if (is_thread_local(node))
        doubt_lint(l, node);
    else
        lint_report(l->session, node, l->lint, span);
}

void doubt_lint(Linter *l, const Node *node)
{
    lint_doubt(l->session, node, l->lint);
}

const Type *final_type(const Linter *l, const Node *expr)
{
    const Typed *result = find_typed(l->session, without_parentheses((Node *)expr));
    if (!result || !result->type)
        return NULL;
    return shallow_resolve(result->type);
}

static void walk(Linter *l, const Node *node, NodeLint *check)
{
    if (!node)
        return;
    check(l, node);

    vf_list_push(l->session->arena, &l->ancestors, node);
    for (int i = 0; i < NODE_CHILDREN; i++)
        walk(l, node->children[i], check);
    EACH (Node, element, node->list)
        walk(l, element, check);
    l->ancestors.len--;
}

static void survey_node(Linter *l, const Node *node)
{
    const Def *def = node_def(l->session, node);
    if (node->kind == N_UNSUPPORTED || (def && (def->kind == DEF_UNKNOWN || def->unsupported)))
        l->is_complete = false;

    const Typed *result = find_typed(l->session, node);
    if (!result)
        return;
    if (result->unsupported)
        l->is_complete = false;

    bool is_by_name = node->kind == N_METHOD_CALL || node->path;
    if (is_by_name && result->target && def_is(result->target->parent, N_TRAIT))
        g_hash_table_add(l->used_traits, result->target->parent);
}

/* Done only once a lint is denied. */
static void survey(Linter *l)
{
    if (l->used_traits)
        return;

    const Crate *crate = l->program->crate;
    l->used_traits = g_hash_table_new(NULL, NULL);
    l->is_complete = !l->has_errors && !crate_may_lack_impls(crate) && !crate->has_assumptions;
    walk(l, crate->root->node, survey_node);
    find_visibilities(l);
}

static void run_lint(Linter *l, NodeLint *check, bool needs_types)
{
    if (needs_types && l->session->errors.len > 0)
        return;

    survey(l);
    if (needs_types && !l->is_complete)
        l->session->missing_pass = "denied lints";
    else
        walk(l, l->program->crate->root->node, check);
}

void check_lints(Program *program)
{
    Linter l = {
        .program = program,
        .session = program->session,
        .has_errors = program->session->errors.len > 0,
    };
    for (size_t i = 0; i < G_N_ELEMENTS(NODE_LINTS); i++) {
        l.lint = NODE_LINTS[i].name;
        if (lint_is_denied_anywhere(l.session, l.lint))
            run_lint(&l, NODE_LINTS[i].check, NODE_LINTS[i].needs_types);
    }

    g_clear_pointer(&l.exported, g_hash_table_unref);
    g_clear_pointer(&l.reachable, g_hash_table_unref);
    g_clear_pointer(&l.used_traits, g_hash_table_unref);
    g_clear_pointer(&l.live, g_hash_table_unref);
    g_clear_pointer(&l.live_names, g_hash_table_unref);
}
