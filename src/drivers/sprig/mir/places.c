/* How places relate to each other. */
#include "mir/mir.h"

static bool is_same_step(const MirPlace *a, const MirPlace *b)
{
    if (a->kind != b->kind)
        return false;
    if (a->kind == PLACE_ELEMENTS)
        return a->from < b->to && b->from < a->to;
    return a->from == b->from && a->variant == b->variant;
}

static const MirPlace *prefix_at(const MirPlace *place, guint depth)
{
    while (place->depth > depth)
        place = place->base;
    return place;
}

bool is_prefix_of(const MirPlace *prefix, const MirPlace *place)
{
    if (prefix->local != place->local || prefix->depth > place->depth)
        return false;

    place = prefix_at(place, prefix->depth);
    for (; prefix; prefix = prefix->base, place = place->base)
        if (!is_same_step(prefix, place))
            return false;
    return true;
}

const MirPlace *move_path(const MirPlace *place)
{
    const MirPlace *path = place;
    for (; place->base; place = place->base)
        if (place->kind == PLACE_FIELD && def_is(place->base->type->def, N_UNION))
            path = place->base;
    return path;
}

static bool holds(const Place *capture, const MirPlace *place)
{
    if (capture->projections.len > place->depth)
        return false;

    for (place = prefix_at(place, capture->projections.len); place->base; place = place->base) {
        const Projection *step = capture->projections.at[place->depth - 1];
        if (step->kind == PROJECT_FIELD && step->index != place->from)
            return false;
    }
    return true;
}

const Place *find_capture(const MirPlace *place)
{
    EACH (Place, capture, place->local->captures)
        if (holds(capture, place))
            return capture;
    return NULL;
}

static const char *describe_field(VfArena *arena, const MirPlace *field)
{
    const MirPlace *base = field->base;
    const Def *owner = field->variant ? field->variant : base->type->def;
    while (base->kind == PLACE_DEREF)
        base = base->base;

    const Node *declaration = owner ? owner->node->list.at[field->from] : NULL;
    if (declaration && declaration->name.text)
        return vf_arena_printf(arena, "%s.%s", describe_place(arena, base), declaration->name.text);
    return vf_arena_printf(arena, "%s.%u", describe_place(arena, base), (guint)field->from);
}

const char *describe_place(VfArena *arena, const MirPlace *place)
{
    switch (place->kind) {
    case PLACE_LOCAL:
        return place->local->variable ? place->local->variable->name : "_";
    case PLACE_DEREF:
        return vf_arena_printf(arena, "*%s", describe_place(arena, place->base));
    case PLACE_FIELD:
        return describe_field(arena, place);
    default:
        return vf_arena_printf(arena, "%s[..]", describe_place(arena, place->base));
    }
}
