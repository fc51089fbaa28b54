/* The attributes that name a macro: derives, their helpers, and attribute macros. */
#include "expand/attributes.h"
#include "resolve/early.h"

const Node *attribute_macro_of(const Node *item)
{
    EACH (Node, attribute, item->attributes) {
        /* What follows a derive may be its helper. */
        if (attribute_is(attribute, "derive"))
            return NULL;
        if (!is_inert_attribute(attribute))
            return attribute;
    }
    return NULL;
}

static void note_derives(Collector *c, Site site, Node *type, const Node *attribute)
{
    TokenRange rest = attribute_arguments(attribute);
    while (rest.begin < rest.end) {
        const char *problem;
        TokenRange argument = take_argument(&rest);
        const Node *name = parse(c->session, SYNTAX_ATTRIBUTE, argument, &problem);
        if (!name || name->tokens.begin != name->tokens.end || token_is(argument.begin, "unsafe")) {
            session_give_up(c->session, "malformed derive");
            return;
        }

        Invocation *invocation = invocation_new(c, site, MACRO_DERIVE, name->path, type);
        vf_list_push(c->session->arena, &c->derives, invocation);
    }
}

void note_attributes(Collector *c, Site site, Node *node)
{
    bool is_type = def_is_adt(site.item) && site.item->node == node;
    EACH (Node, attribute, node->attributes) {
        if (is_type && attribute_is(attribute, "derive"))
            note_derives(c, site, node, attribute);
        if (is_inert_attribute(attribute))
            continue;

        Invocation *invocation = invocation_new(c, site, MACRO_ATTRIBUTE, attribute->path, node);
        vf_list_push(c->session->arena, &c->attributes, invocation);
    }
}

static void add_derive(Collector *c, const Invocation *invocation, const Def *trait)
{
    Derive *derive = VF_NEW(c->session->arena, Derive);
    *derive = (Derive){.trait = trait, .span = invocation->path->span};
    vf_list_push(c->session->arena, &invocation->site.item->derives, derive);
}

void resolve_derives(Collector *c)
{
    EACH (Invocation, invocation, c->derives)
        invocation->macro = lookup_macro(c->r, invocation, invocation->path).binding.def;

    EACH (Invocation, invocation, c->derives) {
        const Def *macro = invocation->macro;
        if (!macro || macro->kind == DEF_ERROR)
            continue;

        const Def *trait = builtin_derive_trait(c->session, macro);
        add_derive(c, invocation, trait);
        if (!trait) {
            open_scope(invocation->site.scope, PROCEDURAL_MACRO);
            c->r->crate->has_procedural_derives = true;
            c->r->crate->has_assumptions = true;
        }
    }
}

static void check_helper(Collector *c, const Invocation *invocation)
{
    Def *item = invocation->site.item;
    PathResult result = lookup_macro(c->r, invocation, invocation->path);
    const Def *macro = result.binding.def;
    bool is_named = macro && !result.binding.by_default;
    bool is_on_item = item && item->node == invocation->node;
    if (item && has_procedural_derive(item) && !(is_named && is_on_item))
        return;

    if (!macro || macro->kind == DEF_ERROR) {
        report_missing_macro(c, invocation, result);
    } else if (macro->kind == DEF_UNKNOWN && is_on_item) {
        /* It is an attribute macro after all, and may change the type. */
        item->unsupported = PROCEDURAL_MACRO;
        c->r->crate->has_unknown_impls = true;
    } else {
        const char *path = path_text(c->session->arena, invocation->path);
        session_give_up(c->session, vf_arena_printf(c->session->arena, "attribute `%s`", path));
    }
}

void check_attribute_paths(Collector *c)
{
    EACH (Invocation, invocation, c->derives) {
        if (!invocation->macro)
            report_missing_macro(c, invocation, lookup_macro(c->r, invocation, invocation->path));
    }
    EACH (Invocation, invocation, c->attributes)
        check_helper(c, invocation);
}
