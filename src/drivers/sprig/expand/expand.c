#include "expand/expander.h"

/* A definition in textual scope, and the one of the same name that it hides. */
typedef struct {
    Symbol name;
    Macro *hidden;
} Definition;

static void expand_node(Expander *x, Node *node);
static void expand_into(Expander *x, const Node *owner, VfList nodes, VfList *out);

static void define(Expander *x, const Node *node)
{
    Macro *macro = macro_compile(x->session, node);
    if (!macro) {
        session_give_up(x->session, "malformed macro_rules");
        return;
    }
    Definition *definition = VF_NEW(x->session->arena, Definition);
    *definition = (Definition){node->name.text, g_hash_table_lookup(x->in_scope, node->name.text)};
    vf_list_push(x->session->arena, &x->definitions, definition);
    g_hash_table_insert(x->in_scope, (void *)node->name.text, macro);
    if (node_attribute(node, "macro_export"))
        g_hash_table_insert(x->exported, (void *)node->name.text, macro);
}

static void forget_definitions(Expander *x, guint keep)
{
    while (x->definitions.len > keep) {
        const Definition *definition = x->definitions.at[--x->definitions.len];
        g_hash_table_insert(x->in_scope, (void *)definition->name, definition->hidden);
    }
}

static const Token *run_macro(Expander *x, const Macro *macro, TokenRange input)
{
    x->macros.problem = NULL;
    EACH (MacroRule, rule, macro->rules) {
        const Capture *captures = macro_match(&x->macros, rule, input);
        if (captures)
            return macro_transcribe(&x->macros, macro, rule, captures);
        if (x->macros.problem)
            return NULL;
    }
    x->macros.problem = "macro call that no rule matches";
    return NULL;
}

/* The call's output, not yet expanded itself. On failure the call becomes a placeholder. */
static Node *call_macro(Expander *x, Node *call, Syntax syntax)
{
    VfArena *arena = x->session->arena;
    FoundMacro found = find_macro(x, call->path);
    const Macro *macro = found.macro;
    x->macros.call = call->span;
    if (x->macro_depth >= MAX_MACRO_DEPTH)
        session_give_up(x->session, "macro recursion limit");
    const Token *tokens = macro && !x->session->gave_up ? run_macro(x, macro, call->tokens) : NULL;
    if (x->macros.tokens_left < 0 || x->macros.steps_left < 0)
        session_give_up(x->session, "expansion limit");
    const char *problem = x->macros.problem;
    Node *output = tokens ? parse(x->session, syntax, token_all(tokens), &problem) : NULL;
    if (found.standard && !x->session->gave_up)
        output = expand_standard(x, found.standard, call, syntax);
    if (output)
        return output;
    if (!macro)
        problem = vf_arena_printf(arena, "macro `%s!`", path_text(arena, call->path));
    node_reset(call, N_UNSUPPORTED);
    call->name.text = problem;
    return NULL;
}

/* What a macro call in the `list` of this node stands for. */
static Syntax element_syntax(const Node *owner)
{
    switch (owner->kind) {
    case N_MOD:
    case N_TRAIT:
    case N_IMPL:
    case N_EXTERN_BLOCK:
        return SYNTAX_ITEMS;
    case N_BLOCK:
        return SYNTAX_STATEMENTS;
    case N_ARGUMENTS:
    case N_TYPE_TUPLE:
        return SYNTAX_TYPE;
    case N_PAT_TUPLE:
    case N_PAT_TUPLE_STRUCT:
    case N_PAT_SLICE:
    case N_PAT_OR:
        return SYNTAX_PATTERN;
    default:
        return SYNTAX_EXPR;
    }
}

Node *expand_one(Expander *x, Node *node, Syntax syntax)
{
    Node *output = node->kind == N_MACRO_CALL ? call_macro(x, node, syntax) : NULL;
    if (!output) {
        expand_node(x, node);
        return node;
    }
    if (output->attributes.len)
        session_give_up(x->session, "attribute on a macro's output");
    x->macro_depth++;
    output = expand_one(x, output, syntax);
    x->macro_depth--;
    return output;
}

static void splice(Expander *x, const Node *owner, Node *call, VfList *out)
{
    Node *output = call_macro(x, call, element_syntax(owner));
    if (!output) {
        vf_list_push(x->session->arena, out, call);
        return;
    }
    if (output->list.len)
        ((Node *)output->list.at[output->list.len - 1])->flags |= call->flags & F_SEMICOLON;
    x->macro_depth++;
    expand_into(x, owner, output->list, out);
    x->macro_depth--;
}

/* Loads the module's file, whose inner attributes may still remove it. */
static bool expand_module(Expander *x, Node *module)
{
    ModulePlace place;
    if (!enter_module(x->session, module, x->place, &place) || !configure(x->session, module))
        return false;
    x->place = &place;
    expand_node(x, module);
    x->place = place.outer;
    return true;
}

/* An expression's attributes decide on its statement. */
static bool is_configured(Expander *x, Node *node)
{
    return configure(x->session, node) &&
           (node->kind != N_STATEMENT || !node->lhs || configure(x->session, node->lhs));
}

static void expand_into(Expander *x, const Node *owner, VfList nodes, VfList *out)
{
    Syntax syntax = element_syntax(owner);
    EACH (Node, node, nodes) {
        if (x->session->gave_up || !is_configured(x, node))
            continue;
        if (node->kind == N_MACRO_CALL && (syntax == SYNTAX_ITEMS || syntax == SYNTAX_STATEMENTS))
            splice(x, owner, node, out);
        else if (node->kind != N_MOD)
            vf_list_push(x->session->arena, out, expand_one(x, node, syntax));
        else if (expand_module(x, node))
            vf_list_push(x->session->arena, out, node);
    }
}

static void expand_children(Expander *x, Node *node)
{
    for (Node **child = node->children; child < node->children + NODE_CHILDREN; child++) {
        if (!*child)
            continue;
        if (!configure(x->session, *child))
            session_give_up(x->session, "cfg on an operand");
        *child = expand_one(x, *child,
                            child == &node->type  ? SYNTAX_TYPE
                            : child == &node->pat ? SYNTAX_PATTERN
                                                  : SYNTAX_EXPR);
    }
    VfList expanded = {0};
    expand_into(x, node, node->list, &expanded);
    node->list = expanded;
}

static void expand_node(Expander *x, Node *node)
{
    if (x->depth >= MAX_NESTING)
        session_give_up(x->session, "nesting limit");
    if (x->session->gave_up)
        return;
    if (node->kind == N_MACRO_RULES)
        define(x, node);
    if (node->kind == N_EXTERN_CRATE)
        vf_list_push(x->session->arena, &x->crates, node);
    if (node->kind == N_USE)
        note_macro_imports(x, node);
    if (node->kind == N_ASSIGN)
        expand_destructuring(x->session, node);
    guint outer_definitions = x->definitions.len;
    MacroScope *outer_scope = x->scope;
    if (node->kind == N_MOD || node->kind == N_BLOCK)
        enter_macro_scope(x, node);
    x->depth++;
    expand_children(x, node);
    x->scope = outer_scope;
    x->depth--;
    if (node->kind == N_BLOCK || (node->kind == N_MOD && !node_attribute(node, "macro_use")))
        forget_definitions(x, outer_definitions);
}

Node *expand_crate(Session *session, const char *entry, GError **error)
{
    ModulePlace place;
    Node *root = load_root(session, entry, &place, error);
    if (!root)
        return NULL;
    if (!configure(session, root))
        session_give_up(session, "cfg that removes the crate");
    g_autoptr(GHashTable) in_scope = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) exported = g_hash_table_new(NULL, NULL);
    Expander x = {
        session, {session, MAX_MACRO_TOKENS, MAX_MATCH_STEPS}, in_scope, exported, .place = &place};
    g_autoptr(GHashTable) imported = g_hash_table_new(NULL, NULL);
    x.imported = imported;
    x.has_no_std = node_attribute(root, "no_std");
    find_exported_macros(&x, root, 0);
    expand_node(&x, root);
    return session->gave_up ? NULL : root;
}
