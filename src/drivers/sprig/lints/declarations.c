/* The lints on labels, lifetimes and attributes that are declared for nothing. */
#include "lints/linter.h"

#include "expand/attributes.h"

/* How many nodes of that kind and name are in the node. It keeps out of the items inside, unless
 * they are an impl's. */
static guint count_uses(const Node *node, NodeKind kind, Symbol name)
{
    if (!node)
        return 0;

    guint count = node->kind == kind && node->name.text == name ? 1 : 0;
    for (int i = 0; i < NODE_CHILDREN; i++)
        count += count_uses(node->children[i], kind, name);
    EACH (Node, element, node->list)
        if (node->kind == N_IMPL || !node_is_item(element))
            count += count_uses(element, kind, name);
    return count;
}

void check_label(Linter *l, const Node *node)
{
    bool may_have_label = node->kind == N_BLOCK || node->kind == N_LOOP || node->kind == N_WHILE ||
                          node->kind == N_FOR;
    Symbol label = node->name.text;
    if (!may_have_label || !label || g_str_has_prefix(label, "'_"))
        return;

    if (count_uses(node, N_BREAK, label) == 0 && count_uses(node, N_CONTINUE, label) == 0)
        report_lint(l, node, node->name.span);
}

/* A lifetime that is used once could be `'_`, except in a type's definition or in a result. */
void check_single_use_lifetime(Linter *l, const Node *node)
{
    if (node->kind != N_LIFETIME_PARAM)
        return;

    const Node *owner = ancestor(l, 1);
    if (node_is_item(owner) && owner->kind != N_FN && owner->kind != N_IMPL)
        return;

    Symbol name = node->name.text;
    bool is_in_result = owner->kind == N_FN && count_uses(owner->type, N_LIFETIME, name) > 0;
    if (count_uses(owner, N_LIFETIME, name) == 1 && !is_in_result)
        doubt_lint(l, node);
}

/* Whether it has an effect wherever it is allowed to stand, and may be repeated. */
static bool is_always_used(const Node *attribute)
{
    const Ident *name = path_single_name(attribute->path);
    bool is_for_tool = !name;
    if (is_for_tool || vf_is_one_of(name->text, "doc cfg crate_type"))
        return true;

    TokenRange arguments = attribute_arguments(attribute);
    return vf_is_one_of(name->text, "allow expect warn deny forbid derive repr") &&
           arguments.begin < arguments.end;
}

void check_attributes_used(Linter *l, const Node *node)
{
    EACH (Node, attribute, node->attributes)
        if (!is_always_used(attribute))
            doubt_lint(l, node);
}

void check_doc_comments(Linter *l, const Node *node)
{
    bool is_documentable = node->kind == N_FIELD || node->kind == N_VARIANT ||
                           (node_is_item(node) && node->kind != N_EXTERN_BLOCK);
    if (!is_documentable && node_attribute(node, "doc"))
        doubt_lint(l, node);
}

void check_extern_crate(Linter *l, const Node *node)
{
    if (node->kind == N_EXTERN_CRATE && !is_written_pub(node))
        doubt_lint(l, node);
}

void check_visibility_used(Linter *l, const Node *node)
{
    if (node->kind == N_CONST && node->visibility && same_text(node->name.text, "_"))
        report_lint(l, node, node->visibility->span);
}
