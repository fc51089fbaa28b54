/* From the places that a closure uses to those that it captures, by the rules that the Rust
 * Reference gives under "Closure types". */
#include "expand/attributes.h"
#include "typeck/bodies.h"

static const Projection *projection_at(const Place *place, guint index)
{
    return place->projections.at[index];
}

static bool is_deref_of(const Place *place, guint index, TypeKind kind)
{
    return projection_at(place, index)->kind == PROJECT_DEREF &&
           place_type(place, index)->kind == kind;
}

static bool is_packed(const Type *type)
{
    if (type->kind != TY_ADT)
        return false;
    EACH (Node, attribute, type->def->node->attributes) {
        TokenRange hints = attribute_arguments(attribute);
        for (const Token *hint = hints.begin; hint < hints.end; hint++)
            if (attribute_is(attribute, "repr") && token_is(hint, "packed"))
                return true;
    }
    return false;
}

/* Nothing is captured inside an array, a union or what a raw pointer points to. */
static void keep_safe_part(Place *place)
{
    for (guint i = 0; i < place->projections.len && place->mode != USE_VALUE; i++)
        if (is_deref_of(place, i, TY_POINTER))
            place->mode = USE_REF;
    for (guint i = 0; i < place->projections.len; i++) {
        const Type *type = place_type(place, i);
        if (projection_at(place, i)->kind == PROJECT_INDEX || type->kind == TY_POINTER ||
            (type->kind == TY_ADT && def_is(type->def, N_UNION)) ||
            (place->mode != USE_VALUE && is_packed(type)))
            place->projections.len = i;
    }
}

/* Behind a shared reference, a field is no better than the whole. */
static void stop_at_shared_reference(Place *place)
{
    for (guint i = place->projections.len; i--;) {
        if (projection_at(place, i)->kind != PROJECT_DEREF)
            continue;
        if (is_deref_of(place, i, TY_REF) && !(place_type(place, i)->flags & F_MUTABLE))
            place->projections.len = i + 1;
        return;
    }
}

static void keep_movable_part(Checker *c, Place *place)
{
    for (guint i = 0; i < place->projections.len; i++)
        if (projection_at(place, i)->kind == PROJECT_DEREF)
            place->projections.len = i;
    if (!place->projections.len ||
        implements_lang(c, "copy", place_type(place, place->projections.len)))
        return;
    for (guint i = 0; i < place->projections.len; i++)
        if (place_type(place, i)->kind == TY_ADT &&
            implements_lang(c, "drop", place_type(place, i)))
            place->projections.len = i;
}

/* By the first field in which they differ; 0 if one holds the other. */
static int compare_places(const Place *a, const Place *b)
{
    for (guint i = 0; i < MIN(a->projections.len, b->projections.len); i++) {
        guint left = projection_at(a, i)->index, right = projection_at(b, i)->index;
        if (left != right)
            return left < right ? -1 : 1;
    }
    return 0;
}

/* A variable's places stay together and in the order of their fields, and none holds another. */
static void add_capture(Checker *c, VfList *captures, Place *place)
{
    guint kept = 0, position = G_MAXUINT;
    c->program->steps_left -= captures->len;
    EACH (Place, other, *captures) {
        int order = other->variable == place->variable ? compare_places(other, place) : 2;
        if (order == 0) {
            place->projections.len = MIN(place->projections.len, other->projections.len);
            place->mode = MAX(place->mode, other->mode);
        }
        if (order < 0)
            position = kept + 1;
        else if (order < 2 && position == G_MAXUINT)
            position = kept;
        if (order != 0)
            captures->at[kept++] = other;
    }
    captures->len = kept;
    position = MIN(position, kept);
    vf_list_push(c->session->arena, captures, place);
    for (guint i = kept; i > position; i--)
        captures->at[i] = captures->at[i - 1];
    captures->at[position] = place;
}

static Type *captured_types(Checker *c, VfList captures)
{
    Type *tuple = type_unit(c->session);
    EACH (Place, place, captures) {
        Type *type = place_type(place, place->projections.len);
        guint32 flags = place->mode == USE_REF_MUT ? F_MUTABLE : 0;
        vf_list_push(c->session->arena, &tuple->args,
                     place->mode == USE_VALUE ? type
                                              : type_around(c->session, TY_REF, flags, type));
    }
    return tuple;
}

void infer_captures(Checker *c, Node *closure, VfList uses)
{
    static const ClosureKind kinds[] = {
        [USE_REF] = KIND_FN, [USE_REF_MUT] = KIND_FN_MUT, [USE_VALUE] = KIND_FN_ONCE};
    UseMode strongest = USE_REF;
    VfList *captures = &find_typed(c->session, closure)->captures;
    EACH (Place, place, uses) {
        step_in(c->in);
        keep_safe_part(place);
        stop_at_shared_reference(place);
        strongest = MAX(strongest, place->mode);
        if (closure->flags & F_MOVE)
            place->mode = USE_VALUE;
        if (place->mode == USE_VALUE)
            keep_movable_part(c, place);
        add_capture(c, captures, place);
        step_out(c->in);
    }
    const Type *type = shallow_resolve(find_typed(c->session, closure)->type);
    if (type->kind != TY_CLOSURE)
        return;
    if (closure_kind(type) == KIND_UNKNOWN)
        unify(c->in, type_arg(type, CLOSURE_KIND), closure_kind_type(c->session, kinds[strongest]));
    if (!unify(c->in, type_arg(type, CLOSURE_CAPTURES), captured_types(c, *captures)))
        abandon(c->in, "closure that captures itself");
}
