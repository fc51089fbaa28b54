/* `use` declarations. */
#include "syntax/parser.h"

/* prefix = ::? (segment ::)* segment?
 * Returns whether it ends with a segment. */
static bool use_prefix(Parser *p, Node *tree)
{
    if (token_fragment(p->token)) {
        tree->path = parse_path(p, PATH_MODULE);
        return !eat(p, "::");
    }

    tree->path = begin(p, N_PATH);
    eat_flag(p, tree->path, "::", F_GLOBAL);
    while (!at(p, "*") && !at(p, "{")) {
        add(p, tree->path, parse_segment(p, PATH_MODULE));
        if (at(p, ":"))
            emit_expecting(p, "`::`");
        if (!eat(p, "::") && !eat(p, ":")) {
            finish(p, tree->path);
            return true;
        }
    }
    return false;
}

/* use-tree = prefix (* | { use-tree,* }) | path (as name)? */
static Node *use_tree(Parser *p)
{
    Node *tree = begin(p, N_USE_NAME);
    descend(p);

    bool names_one_item = use_prefix(p, tree);
    if (names_one_item) {
        tree->name = path_segment(tree->path, 0)->name;
        if (eat(p, "as"))
            tree->name = expect_name_or_underscore(p);
    } else if (eat(p, "*")) {
        tree->kind = N_USE_GLOB;
    } else {
        tree->kind = N_USE_GROUP;
        comma_list(p, tree, "{", use_tree);
    }

    ascend(p);
    return finish(p, tree);
}

/* use = use use-tree ; */
void parse_use(Parser *p, Node *item)
{
    add(p, item, use_tree(p));
    expect_semicolon(p);
}
