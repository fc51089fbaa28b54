/* The derives that the language builds in, and the impls that they stand for. */
#include "expand/attributes.h"
#include "library/library.h"
#include "signatures/signature.h"

static const struct {
    const char *module, *name;
} derives[] = {
    {"clone", "Clone"},     {"marker", "Copy"},    {"fmt", "Debug"},
    {"default", "Default"}, {"hash", "Hash"},      {"cmp", "PartialEq"},
    {"cmp", "Eq"},          {"cmp", "PartialOrd"}, {"cmp", "Ord"},
};

const Def *derived_trait(Program *p, TokenRange name)
{
    const char *words[3];
    guint count = 0;
    for (const Token *token = name.begin; token < name.end; token++) {
        if (token_fragment(token) || token->kind == TOKEN_CLOSE || token_is(token, "::"))
            continue;
        if (!token_is_name(token) || count == G_N_ELEMENTS(words))
            return NULL;
        words[count++] = token->text;
    }
    if (count != 1 && (count != 3 || !vf_is_one_of(words[0], "std core")))
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(derives); i++) {
        if (!same_text(words[count - 1], derives[i].name) ||
            (count == 3 && !same_text(words[1], derives[i].module)))
            continue;
        g_autofree char *path = g_strdup_printf("core::%s::%s", derives[i].module, derives[i].name);
        return library_item(p->session, path, NS_TYPE);
    }
    return NULL;
}

static Node *path_to(Session *session, const Def *def, Span span)
{
    Node *path = node_new(session, N_PATH, span), *segment = node_new(session, N_SEGMENT, span);
    segment->name = (Ident){def->name, span};
    vf_list_push(session->arena, &path->list, segment);
    set_node_def(session, path, (Def *)def);
    return path;
}

static void declare_impl(Program *p, const Def *adt, const Def *trait, Span span)
{
    VfArena *arena = p->session->arena;
    Node *node = node_new(p->session, N_IMPL, span);
    Def *impl = VF_NEW(arena, Def);
    *impl = (Def){.kind = DEF_ITEM,
                  .node = node,
                  .parent = adt->parent,
                  .visible = adt->visible,
                  .generics = adt->generics};
    set_node_def(p->session, node, impl);
    node->generics = adt->node->generics;
    node->lhs = adt->node;
    node->path = path_to(p->session, trait, span);
    node->type = node_new(p->session, N_TYPE_PATH, span);
    node->type->path = path_to(p->session, adt, span);
    typed(p->session, node->type)->type = lower_self(p, adt);
    vf_list_push(arena, &node_def(p->session, node->path)->impls, node_def(p->session, node));
    vf_list_push(arena, &((Def *)adt)->impls, node_def(p->session, node));
}

void declare_derived_impls(Program *p, const Def *adt)
{
    EACH (Node, attribute, adt->node->attributes) {
        TokenRange rest = attribute_arguments(attribute);
        while (attribute_is(attribute, "derive") && rest.begin < rest.end) {
            TokenRange name = take_argument(&rest);
            const Def *trait = derived_trait(p, name);
            if (trait)
                declare_impl(p, adt, trait, span_join(name.begin->span, name.end[-1].span));
        }
    }
}

/* Finds the types such as `T::Item` in the fields. */
static void add_projections(Program *p, Node *node, VfList *types)
{
    if (!node || node->kind >= N_PAT_BINDING)
        return;
    const Node *path = node->kind == N_TYPE_PATH ? node->path : NULL;
    if (path && path->flags & F_RELATIVE && !path->type &&
        node_def(p->session, path)->kind == DEF_PARAM)
        vf_list_push(p->session->arena, types, lower_type(p, node));
    for (int i = 0; i < NODE_CHILDREN; i++)
        add_projections(p, node->children[i], types);
    EACH (Node, element, node->list)
        add_projections(p, element, types);
}

bool has_repr(const Node *adt, const char *hints)
{
    EACH (Node, attribute, adt->attributes) {
        TokenRange rest = attribute_arguments(attribute);
        for (; attribute_is(attribute, "repr") && rest.begin < rest.end; rest.begin++)
            if (token_is_any(rest.begin, hints))
                return true;
    }
    return false;
}

void add_derived_bounds(Program *p, const Def *impl, VfList *predicates)
{
    const Node *adt = impl->node->lhs;
    const Def *trait = node_def(p->session, impl->node->path),
              *copy = library_lang_item(p->session, "copy");
    bool is_default = same_text(trait->name, "Default");
    /* An enum's default is a variant without fields. */
    if (is_default && adt->kind == N_ENUM)
        return;
    VfList types = {0};
    EACH (Def, parameter, impl->generics)
        if (parameter->node->kind == N_TYPE_PARAM)
            vf_list_push(p->session->arena, &types,
                         type_new(p->session, TY_PARAM, parameter, (VfList){0}));
    EACH (Node, member, adt->list)
        add_projections(p, member, &types);
    bool copies_fields = (has_repr(adt, "packed") && !is_default) ||
                         (adt->kind == N_UNION && same_text(trait->name, "Clone"));
    EACH (Type, type, types) {
        vf_list_push(p->session->arena, predicates, simple_bound(p, trait, type));
        if (copies_fields && copy)
            vf_list_push(p->session->arena, predicates, simple_bound(p, copy, type));
    }
}
