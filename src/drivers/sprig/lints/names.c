/* The lints on how names are spelled. */
#include "lints/linter.h"

static bool has_case(gunichar letter)
{
    return g_unichar_islower(letter) || g_unichar_isupper(letter);
}

static bool has_letter(const char *name, gboolean (*is_wanted)(gunichar letter))
{
    for (const char *at = name; *at; at = g_utf8_next_char(at))
        if (is_wanted(g_utf8_get_char(at)))
            return true;
    return false;
}

/* Without a lifetime's quote, and without underscores at either end. */
static char *trimmed(const char *name)
{
    name += strspn(name, "'");
    name += strspn(name, "_");

    size_t length = strlen(name);
    while (length > 0 && name[length - 1] == '_')
        length--;
    return g_strndup(name, length);
}

/* An underscore may stand only between characters that have no case, such as digits. */
static bool is_camel_case(const char *written)
{
    g_autofree char *name = trimmed(written);
    if (g_unichar_islower(g_utf8_get_char(name)) || strstr(name, "__"))
        return false;

    for (const char *at = strchr(name, '_'); at; at = strchr(at + 1, '_'))
        if (has_case(g_utf8_get_char(g_utf8_prev_char(at))) || has_case(g_utf8_get_char(at + 1)))
            return false;
    return true;
}

static bool is_snake_case(const char *written)
{
    g_autofree char *name = trimmed(written);
    return !strstr(name, "__") && !has_letter(name, g_unichar_isupper);
}

static bool must_be_camel_case(const Linter *l, const Node *node)
{
    switch (node->kind) {
    case N_STRUCT:
    case N_ENUM:
    case N_UNION:
        return !has_repr(node, "C");
    case N_ALIAS:
        return !is_trait_impl(ancestor(l, 0));
    case N_TRAIT:
    case N_VARIANT:
    case N_TYPE_PARAM:
        return true;
    default:
        return false;
    }
}

void check_camel_case(Linter *l, const Node *node)
{
    if (must_be_camel_case(l, node) && !is_camel_case(node->name.text))
        report_lint(l, node, node->name.span);
}

static bool is_foreign(const Node *item)
{
    return item && (item->flags & F_FOREIGN);
}

/* In `S { Field }`, the field's declaration is to blame. */
static bool is_shorthand(const Node *binding, const Node *parent)
{
    return parent->kind == N_PAT_FIELD && parent->name.span.lo == binding->name.span.lo;
}

static bool must_be_snake_case(const Linter *l, const Node *node)
{
    const Node *parent = ancestor(l, 0);
    switch (node->kind) {
    case N_FN: {
        bool is_for_c = abi_of(node) && node_attribute(node, "no_mangle");
        return !is_trait_impl(parent) && !is_foreign(node) && !is_for_c;
    }
    case N_PAT_BINDING: {
        /* A function pointer's type and a foreign function only name their parameters. */
        const Node *owner = ancestor(l, 1);
        if (parent->kind == N_PARAM && (owner->kind == N_TYPE_FN || is_foreign(owner)))
            return false;
        return !is_shorthand(node, parent);
    }
    case N_MOD:
        return parent != NULL;
    case N_FIELD:
    case N_LIFETIME_PARAM:
        return true;
    default:
        return false;
    }
}

void check_snake_case(Linter *l, const Node *node)
{
    if (!must_be_snake_case(l, node) || !node->name.text || is_snake_case(node->name.text))
        return;

    report_lint(l, node, node->name.span);
}

/* The name that must be in upper case, or NULL. */
static const Ident *global_name(const Linter *l, const Node *node)
{
    switch (node->kind) {
    case N_CONST:
        return is_trait_impl(ancestor(l, 0)) ? NULL : &node->name;
    case N_STATIC: {
        bool is_for_c = node_attribute(node, "no_mangle") || node_attribute(node, "export_name");
        return is_for_c || is_foreign(node) ? NULL : &node->name;
    }
    case N_CONST_PARAM:
        return &node->name;
    case N_PAT_PATH:
        /* It looks like a binding. */
        if (!def_is(node_def(l->session, node->path), N_CONST))
            return NULL;
        return path_single_name(node->path);
    default:
        return NULL;
    }
}

void check_upper_case(Linter *l, const Node *node)
{
    const Ident *name = global_name(l, node);
    if (name && has_letter(name->text, g_unichar_islower))
        report_lint(l, node, name->span);
}

static bool is_raw(const Linter *l, const Ident *name)
{
    const char *text = session_text(l->session, name->span.lo);
    return g_str_has_prefix(text, "r#") || g_str_has_prefix(text, "'r#");
}

/* Whether a macro's own tokens have one of the words, other than as the name of a fragment. */
static bool has_word(TokenRange tokens, const char *words)
{
    for (const Token *token = tokens.begin; token < tokens.end; token++) {
        bool is_fragment = token > tokens.begin && token_is(token - 1, "$");
        if (token_is_any(token, words) && !is_fragment)
            return true;
    }
    return false;
}

/* `words` become keywords in that edition. */
static void check_keywords(Linter *l, const Node *node, int edition, const char *words)
{
    if (l->session->edition >= edition)
        return;

    if (node->kind == N_MACRO_RULES && has_word(node->tokens, words))
        doubt_lint(l, node);

    /* Some nodes repeat the name of another, so it is not known how often rustc reports one. */
    const Ident *name = &node->name;
    if (name->text && vf_is_one_of(name->text, words) && !is_raw(l, name))
        doubt_lint(l, node);
}

void check_keywords_2018(Linter *l, const Node *node)
{
    check_keywords(l, node, 2018, "async await try dyn 'async 'await 'try 'dyn");
}

void check_keywords_2024(Linter *l, const Node *node)
{
    check_keywords(l, node, 2024, "gen 'gen");
}
