/* Some of the processors' intrinsics may be called as `f(a, 4)` for `f::<4>(a)`. Their attribute
 * `#[rustc_legacy_const_generics(1)]` lists the places of such arguments. */
#include "expand/attributes.h"
#include "resolve/late.h"

static guint count_places(TokenRange places)
{
    guint count = 0;
    for (const Token *token = places.begin; token < places.end; token++) {
        if (token->kind == TOKEN_INT)
            count++;
    }
    return count;
}

static bool has_place(TokenRange places, guint index)
{
    for (const Token *token = places.begin; token < places.end; token++) {
        Uint128 place;
        if (token->kind == TOKEN_INT && literal_integer(token, &place) && place == index)
            return true;
    }
    return false;
}

void move_legacy_const_generics(Resolver *r, Node *call)
{
    if (call->callee->kind != N_NAME)
        return;

    const Node *path = call->callee->path;
    const Def *function = node_def(r->session, path);
    Node *segment = path_segment(path, 0);
    if (!def_is(function, N_FN) || !def_is_standard(function) || segment->generics)
        return;

    const Node *attribute = node_attribute(function->node, "rustc_legacy_const_generics");
    if (!attribute)
        return;

    TokenRange places = attribute_arguments(attribute);
    if (call->list.len != function->node->list.len + count_places(places))
        return;

    VfArena *arena = r->session->arena;
    VfList values = {0};
    segment->generics = node_new(r->session, N_ARGUMENTS, segment->span);
    for (guint i = 0; i < call->list.len; i++) {
        VfList *list = has_place(places, i) ? &segment->generics->list : &values;
        vf_list_push(arena, list, call->list.at[i]);
    }

    call->list = values;
    resolve_node(r, segment->generics);
}
