/* The derives that the language builds in, and the impls that they stand for. */
#include "expand/attributes.h"
#include "library/library.h"
#include "signatures/signature.h"

static Node *path_to(Session *session, Def *def, Span span)
{
    Node *segment = node_new(session, N_SEGMENT, span);
    segment->name = (Ident){.text = def->name, .span = span};

    Node *path = node_new(session, N_PATH, span);
    vf_list_push(session->arena, &path->list, segment);
    set_node_def(session, path, def);
    return path;
}

static void declare_impl(Program *p, Def *adt, Def *trait, Span span)
{
    Session *s = p->session;
    Node *node = node_new(s, N_IMPL, span);
    node->generics = adt->node->generics;
    node->path = path_to(s, trait, span);
    node->type = node_new(s, N_TYPE_PATH, span);
    node->type->path = path_to(s, adt, span);
    typed(s, node->type)->type = lower_self(p, adt);

    Def *impl = VF_NEW(s->arena, Def);
    *impl = (Def){.kind = DEF_ITEM,
                  .node = node,
                  .parent = adt->parent,
                  .visible = adt->visible,
                  .generics = adt->generics,
                  .derived_for = adt};
    set_node_def(s, node, impl);

    vf_list_push(s->arena, &trait->impls, impl);
    vf_list_push(s->arena, &adt->impls, impl);
}

void declare_derived_impls(Program *p, const Def *adt)
{
    EACH (Derive, derive, adt->derives) {
        if (derive->trait)
            declare_impl(p, (Def *)adt, (Def *)derive->trait, derive->span);
    }
}

/* `T::Item`, but not `<T as Trait>::Item`. */
static bool is_projection_of_parameter(const Session *session, const Node *node)
{
    return node->kind == N_TYPE_PATH && node->path->flags & F_RELATIVE && !node->path->type &&
           path_starts_with(session, node->path, DEF_PARAM);
}

static void add_projections(Program *p, Node *node, VfList *types)
{
    if (!node || is_body_syntax(node))
        return;
    if (is_projection_of_parameter(p->session, node))
        vf_list_push(p->session->arena, types, lower_type(p, node));

    for (int i = 0; i < NODE_CHILDREN; i++)
        add_projections(p, node->children[i], types);
    EACH (Node, element, node->list)
        add_projections(p, element, types);
}

bool has_repr(const Node *adt, const char *hints)
{
    EACH (Node, attribute, adt->attributes) {
        if (!attribute_is(attribute, "repr"))
            continue;

        TokenRange given = attribute_arguments(attribute);
        for (const Token *hint = given.begin; hint < given.end; hint++)
            if (token_is_any(hint, hints))
                return true;
    }
    return false;
}

/* Whether the derived code has to copy the fields, since it can't borrow them. */
static bool copies_fields(const Node *adt, const Def *trait)
{
    if (adt->kind == N_UNION && same_text(trait->name, "Clone"))
        return true;
    return has_repr(adt, "packed") && !same_text(trait->name, "Default");
}

void add_derived_bounds(Program *p, const Def *impl, VfList *predicates)
{
    Session *s = p->session;
    const Node *adt = impl->derived_for->node;
    const Def *trait = node_def(s, impl->node->path);

    /* An enum's default is a variant without fields. */
    if (adt->kind == N_ENUM && same_text(trait->name, "Default"))
        return;

    VfList types = {0};
    EACH (Def, parameter, impl->generics)
        if (parameter->node->kind == N_TYPE_PARAM)
            vf_list_push(s->arena, &types, type_param(s, parameter));
    EACH (Node, member, adt->list)
        add_projections(p, member, &types);

    const Def *copy = library_lang_item(s, "copy");
    bool needs_copy = copy && copies_fields(adt, trait);
    EACH (Type, type, types) {
        vf_list_push(s->arena, predicates, simple_bound(p, trait, type));
        if (needs_copy)
            vf_list_push(s->arena, predicates, simple_bound(p, copy, type));
    }
}
