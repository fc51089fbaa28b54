/* `pub(in path)` must name a module around the item, so no other needs to be known yet. */
#include "resolve/early.h"

static Def *parent_module(Def *module)
{
    if (!module->parent)
        return NULL;
    return enclosing_module(module->parent);
}

/* The child of `ancestor` that is or holds `here`, if it has that name. */
static Def *child_towards(const Def *ancestor, Def *here, Symbol name)
{
    Def *module = here;
    while (module && parent_module(module) != ancestor)
        module = parent_module(module);

    if (!module || module->name != name)
        return NULL;
    return module;
}

static Def *starting_module(const Resolver *r, Def *here, Symbol first)
{
    if (vf_is_one_of(first, "self super"))
        return here;
    if (same_text(first, "crate") || r->session->edition == 2015)
        return crate_root(r, here);
    return NULL;
}

static Def *module_named(const Resolver *r, Def *here, const Node *path)
{
    const Node *first = path->list.at[0];
    Def *module = starting_module(r, here, first->name.text);
    for (guint i = 0; i < path->list.len && module; i++) {
        const Node *segment = path->list.at[i];
        Symbol name = segment->name.text;
        if (same_text(name, "super"))
            module = parent_module(module);
        else if (!vf_is_one_of(name, "self crate"))
            module = child_towards(module, here, name);
    }
    return module;
}

const Def *visibility_of(Resolver *r, const Node *node)
{
    Def *here = enclosing_module(r->scope);
    if (!node->visibility)
        return here;
    if (!node->visibility->path)
        return r->crate->root;

    const Def *module = module_named(r, here, node->visibility->path);
    if (module)
        return module;

    session_give_up(r->session, "visibility that names no enclosing module");
    return here;
}
