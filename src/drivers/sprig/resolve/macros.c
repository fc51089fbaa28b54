/* Which macro a path names. */
#include "expand/attributes.h"
#include "library/library.h"
#include "resolve/early.h"

typedef struct {
    Def *crate;
    const Node *attribute;
} MacroUse;

/* Each of the library's derives stands beside its trait, and has the trait's name. */
static const char BUILTIN_DERIVES[] = "Clone Copy Debug Default Eq Hash Ord PartialEq PartialOrd";
static const char STANDARD_ATTRIBUTES[] =
    "alloc_error_handler bench cfg_accessible cfg_eval define_opaque derive derive_const "
    "global_allocator test test_case";

MacroKind macro_kind(const Def *macro)
{
    if (macro->kind != DEF_ITEM)
        return MACRO_ANY;
    if (!def_is_standard(macro))
        return MACRO_BANG;
    if (g_ascii_isupper(macro->name[0]))
        return MACRO_DERIVE;
    if (vf_is_one_of(macro->name, STANDARD_ATTRIBUTES))
        return MACRO_ATTRIBUTE;
    return MACRO_BANG;
}

const Def *builtin_derive_trait(Session *session, const Def *macro)
{
    if (!def_is_standard(macro) || !vf_is_one_of(macro->name, BUILTIN_DERIVES))
        return NULL;

    /* Some stand in a private module inside the trait's. */
    for (const Def *module = macro->parent; module; module = module->parent) {
        const Def *trait = library_member(session, module, macro->name, NS_TYPE, NULL);
        if (def_is(trait, N_TRAIT))
            return trait;
    }
    return NULL;
}

static bool is_of_kind(const Def *macro, MacroKind wanted)
{
    if (!macro)
        return false;

    MacroKind kind = macro_kind(macro);
    if (kind == MACRO_ANY || wanted == MACRO_ANY)
        return true;
    return (kind == MACRO_BANG) == (wanted == MACRO_BANG);
}

void add_macro_use(Resolver *r, const Node *attribute, Def *crate)
{
    MacroUse *use = VF_NEW(r->session->arena, MacroUse);
    *use = (MacroUse){.crate = crate, .attribute = attribute};
    vf_list_push(r->session->arena, &r->macro_uses, use);
}

/* `#[macro_use(a, b)]` takes only those. */
static bool takes_name(const MacroUse *use, Symbol name)
{
    TokenRange names = attribute_arguments(use->attribute);
    for (const Token *token = names.begin; token < names.end; token++) {
        if (token->text == name)
            return true;
    }
    return use->attribute->tokens.begin == use->attribute->tokens.end;
}

static Binding lookup_macro_use(Resolver *r, const MacroUse *use, Symbol name)
{
    if (!takes_name(use, name))
        return (Binding){0};
    if (use->crate->kind == DEF_ITEM)
        return lookup_in(r, use->crate, name, NS_MACRO);
    return (Binding){.def = use->crate, .visible = r->crate->root, .by_default = true};
}

/* Returns whether the search ends with `found`. A name that a scope merely may have hides nothing:
 * if an expansion did hide a macro that is called, rustc would call that ambiguous. */
static bool ends_search(Binding found, MacroKind kind, Binding *fallback)
{
    if (found.by_default && !fallback->def)
        *fallback = found;
    return !found.by_default && is_of_kind(found.def, kind);
}

static Def *find_textual(Resolver *r, const Def *scope, const TextPosition *position, Symbol name)
{
    if (position)
        return lookup_macro_rules(r, scope, position, name);
    return g_hash_table_lookup(r->macro_names, name);
}

Binding lookup_macro_name(Resolver *r, Def *scope, const TextPosition *position, Symbol name,
                          MacroKind kind)
{
    Def *textual = find_textual(r, scope, position, name);
    if (position && is_of_kind(textual, kind))
        return public_binding(r, textual);

    Binding fallback = {0};
    for (Def *outer = scope;; outer = outer->parent) {
        Binding found = lookup_in(r, outer, name, NS_MACRO);
        if (ends_search(found, kind, &fallback))
            return found;
        if (outer->kind != DEF_BLOCK)
            break;
    }
    if (is_of_kind(textual, kind))
        return public_binding(r, textual);

    /* A later `#[macro_use]` hides an earlier one. */
    for (guint i = r->macro_uses.len; i > 0; i--) {
        Binding found = lookup_macro_use(r, r->macro_uses.at[i - 1], name);
        if (found.visible == r->crate->root && ends_search(found, kind, &fallback))
            return found;
    }

    Def *standard = library_prelude(r, enclosing_module(scope), name, NS_MACRO);
    if (is_of_kind(standard, kind))
        return public_binding(r, standard);
    return fallback;
}

/* A macro that is exported with `local_inner_macros` writes `name!` for `$crate::name!`. Returns
 * that crate, or NULL for any other name. */
static Def *crate_of_inner_macro(const Resolver *r, Ident name)
{
    const Mark *mark = name.span.mark;
    if (!mark)
        return NULL;

    const Node *export = node_attribute(mark->macro, "macro_export");
    if (!export)
        return NULL;

    TokenRange arguments = attribute_arguments(export);
    if (arguments.begin == arguments.end || !token_is(arguments.begin, "local_inner_macros"))
        return NULL;
    return crate_root(r, node_def(r->session, mark->macro));
}

/* `path` is the invocation's own, or that of a call in its operands. */
PathResult lookup_macro(Resolver *r, const Invocation *invocation, const Node *path)
{
    Def *scope = invocation->site.scope;
    const Ident *name = path_single_name(path);
    if (!name)
        return lookup_path(r, scope, path_view(path), NS_MACRO);

    PathResult result = {0};
    Def *crate = crate_of_inner_macro(r, *name);
    if (crate && invocation->kind == MACRO_BANG)
        result.binding = lookup_in(r, crate, name->text, NS_MACRO);
    else
        result.binding =
            lookup_macro_name(r, scope, invocation->position, name->text, invocation->kind);

    record_use(result.binding);
    if (!result.binding.def)
        result.missing = path_segment(path, 0);
    return result;
}

static bool is_resolved_import(Resolver *r, Import *import)
{
    for (Namespace ns = 0; ns < NS_COUNT; ns++) {
        Binding found = lookup_import(r, import, ns);
        if (found.def)
            return true;
    }
    return false;
}

bool has_unresolved_import(Resolver *r, const Invocation *invocation)
{
    const Ident *name = path_single_name(invocation->path);
    if (!name)
        return false;

    for (const Def *scope = invocation->site.scope;; scope = scope->parent) {
        const Entry *entry = find_entry(r, scope, name->text);
        for (guint i = 0; entry && i < entry->imports.len; i++) {
            if (!is_resolved_import(r, entry->imports.at[i]))
                return true;
        }
        if (scope->kind != DEF_BLOCK)
            return false;
    }
}

void report_missing_macro(Collector *c, const Invocation *invocation, PathResult result)
{
    /* An import of it has failed, and that has been reported. */
    const Def *macro = result.binding.def;
    if (macro && macro->kind == DEF_ERROR)
        return;

    const Node *first = invocation->path->list.at[0];
    bool is_tool = invocation->path->list.len > 1 && is_tool_name(first->name.text);
    if (macro || is_tool || c->has_unexpanded_items)
        session_give_up(c->session, "macro that sprig can't find");
    else
        session_error(c->session, result.missing->name.span, "unresolved macro");
}
