/* The lint `unsafe_code`. */
#include "lints/linter.h"

static void check_linker_attributes(Linter *l, const Node *node)
{
    EACH (Node, attribute, node->attributes) {
        bool is_unsafe = attribute_is(attribute, "no_mangle") ||
                         attribute_is(attribute, "export_name") ||
                         attribute_is(attribute, "link_section");
        if (is_unsafe)
            doubt_lint(l, node);
    }
}

void check_unsafe_code(Linter *l, const Node *node)
{
    if (node->flags & F_FOREIGN)
        return;
    if (node->kind == N_FN || node->kind == N_STATIC)
        check_linker_attributes(l, node);

    bool may_be_unsafe = node->kind == N_BLOCK || node->kind == N_FN || node->kind == N_TRAIT ||
                         node->kind == N_IMPL || node->kind == N_EXTERN_BLOCK;
    if (may_be_unsafe && (node->flags & F_UNSAFE))
        report_lint(l, node, node->span);
}
