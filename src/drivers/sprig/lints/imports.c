/* The lints on imports and macros that nothing uses. */
#include "lints/linter.h"

static bool is_trait_used(const Linter *l, const Def *trait)
{
    return g_hash_table_contains(l->used_traits, trait);
}

static bool names_used_trait(const Linter *l, const ImportUse *import)
{
    EACH (Def, target, import->targets)
        if (is_trait_used(l, target))
            return true;
    return false;
}

/* sprig doesn't note which import brings a trait into scope. */
static bool may_bring_used_trait(const Linter *l, const ImportUse *glob)
{
    const Def *source = glob->targets.at[0];
    return !def_is(source, N_ENUM) && g_hash_table_size(l->used_traits) > 0;
}

static const Node *enclosing_use(const Linter *l)
{
    guint steps = 0;
    while (ancestor(l, steps)->kind != N_USE)
        steps++;
    return ancestor(l, steps);
}

static const Def *enclosing_module_def(const Linter *l)
{
    guint steps = 0;
    while (ancestor(l, steps)->kind != N_MOD)
        steps++;
    return node_def(l->session, ancestor(l, steps));
}

void check_import_used(Linter *l, const Node *node)
{
    if (node->kind == N_USE_GROUP && node->list.len == 0)
        doubt_lint(l, node);
    if (node->kind == N_EXTERN_CRATE && node_attribute(node, "macro_use"))
        doubt_lint(l, node);

    const ImportUse *import = node_map_get(&l->program->crate->imports, node);
    if (!import || import->is_used || import->targets.len == 0 || names_used_trait(l, import))
        return;
    if (node->kind != N_USE_NAME && node->kind != N_USE_GLOB)
        return;

    const Node *use = enclosing_use(l);
    if (is_written_pub(use) && is_exported(l, enclosing_module_def(l)))
        return;

    bool is_unsure = node->kind == N_USE_GLOB && may_bring_used_trait(l, import);
    if (use->visibility || is_unsure || !l->is_complete)
        doubt_lint(l, node);
    else
        report_lint(l, node, node->span);
}

static bool is_macro_used(const Linter *l, const Node *macro)
{
    return node_map_get(&l->program->crate->used_macros, macro) != NULL;
}

void check_macro_used(Linter *l, const Node *node)
{
    if (node->kind != N_MACRO_RULES || node_attribute(node, "macro_export"))
        return;
    if (is_macro_used(l, node) || g_str_has_prefix(node->name.text, "_"))
        return;

    if (l->is_complete)
        report_lint(l, node, node->name.span);
    else
        doubt_lint(l, node);
}

/* sprig doesn't note which rule matches. */
void check_macro_rules_used(Linter *l, const Node *node)
{
    if (node->kind != N_MACRO_RULES || !is_macro_used(l, node))
        return;

    guint rule_count = 0;
    for (const Token *token = node->tokens.begin; token < node->tokens.end;
         token = token_skip(token))
        if (token_is(token, "=>"))
            rule_count++;
    if (rule_count != 1)
        doubt_lint(l, node);
}
