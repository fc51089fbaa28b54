/* The places that expressions name and that patterns take apart, inside a closure. */
#include "typeck/closure_places.h"

/* A place with no variable is a temporary. */
static const Place NOWHERE = {0};

Place place_within(Walk *w, Place place, ProjectionKind kind, guint index, Type *type)
{
    if (!place.variable)
        return place;
    Projection *projection = VF_NEW(w->c->session->arena, Projection);
    *projection = (Projection){kind, index, type};
    place.projections = list_copy(place.projections);
    vf_list_push(w->c->session->arena, &place.projections, projection);
    return place;
}

static Place dereferenced(Walk *w, Place place, Type *target)
{
    return place_within(w, place, PROJECT_DEREF, 0, target);
}

void note_use(Walk *w, Place place, UseMode mode)
{
    if (!place.variable ||
        find_typed(w->c->session, place.variable->node)->closure_depth >= w->depth)
        return;
    if (mode == USE_VALUE &&
        implements_lang(w->c, "copy", place_type(&place, place.projections.len)))
        mode = USE_REF;
    Place *use = VF_NEW(w->c->session->arena, Place);
    *use = (Place){place.variable, place.projections, mode};
    vf_list_push(w->c->session->arena, &w->uses, use);
}

UseMode borrow_mode(guint32 flags)
{
    return flags & F_MUTABLE ? USE_REF_MUT : USE_REF;
}

Place unadjusted_place(Walk *w, Node *expr)
{
    const Def *target = find_typed(w->c->session, expr)->target;
    Type *type = find_typed(w->c->session, expr)->type;
    switch (expr->kind) {
    case N_NAME:
        return target && target->kind == DEF_LOCAL ? (Place){target} : NOWHERE;
    case N_FIELD_ACCESS:
        return place_within(w, place_of(w, expr->lhs), PROJECT_FIELD,
                            target ? target->index : g_ascii_strtoull(expr->name.text, NULL, 10),
                            type);
    case N_DEREF:
        return dereferenced(w, place_of(w, expr->lhs), type);
    case N_INDEX:
        return place_within(w, place_of(w, expr->lhs), PROJECT_INDEX, 0, type);
    default:
        return NOWHERE;
    }
}

Place place_of(Walk *w, Node *expr)
{
    expr = without_parentheses(expr);
    Place place =
        find_typed(w->c->session, expr)->is_reborrowed ? NOWHERE : unadjusted_place(w, expr);
    EACH (Adjustment, adjustment, find_typed(w->c->session, expr)->adjustments)
        place =
            adjustment->kind == ADJUST_DEREF ? dereferenced(w, place, adjustment->type) : NOWHERE;
    return place;
}

/* The first adjustment that is no plain `*` uses the place. */
void note_adjustments(Walk *w, Node *expr)
{
    if (find_typed(w->c->session, expr)->is_reborrowed) {
        Type *target = type_arg(shallow_resolve(find_typed(w->c->session, expr)->type), 0);
        note_use(w, dereferenced(w, unadjusted_place(w, expr), target), USE_REF);
        return;
    }
    Place place =
        find_typed(w->c->session, expr)->adjustments.len ? unadjusted_place(w, expr) : NOWHERE;
    EACH (Adjustment, adjustment, find_typed(w->c->session, expr)->adjustments) {
        if (adjustment->kind == ADJUST_DEREF) {
            place = dereferenced(w, place, adjustment->type);
            continue;
        }
        note_use(w, place,
                 adjustment->kind == ADJUST_BORROW
                     ? borrow_mode(shallow_resolve(adjustment->type)->flags)
                 : adjustment->kind == ADJUST_DEREF_CALL     ? USE_REF
                 : adjustment->kind == ADJUST_DEREF_MUT_CALL ? USE_REF_MUT
                                                             : USE_VALUE);
        return;
    }
}

/* Whether matching has to look at the value, and not only at its parts. */
static bool inspects(const Session *session, const Node *pattern)
{
    const Def *target = find_typed(session, pattern)->target;
    if (def_is(target, N_VARIANT))
        return target->parent->node->list.len > 1;
    if (pattern->kind == N_PAT_SLICE)
        return shallow_resolve(find_typed(session, pattern)->type)->kind == TY_SLICE &&
               !(pattern->list.len == 1 && is_slice_rest(pattern->list.at[0]));
    return def_is(target, N_CONST) || pattern->kind == N_PAT_LITERAL ||
           pattern->kind == N_PAT_RANGE;
}

static Type *matched_type(const Session *session, const Node *pattern)
{
    VfList references = find_typed(session, pattern)->adjustments;
    return references.len ? ((Adjustment *)references.at[0])->type
                          : find_typed(session, pattern)->type;
}

void note_pattern(Walk *w, const Node *pattern, Place place)
{
    if (!place.variable || pattern->kind == N_PAT_REST)
        return;
    EACH (Adjustment, reference, find_typed(w->c->session, pattern)->adjustments)
        place = dereferenced(w, place, type_arg(shallow_resolve(reference->type), 0));
    if (pattern->kind == N_PAT_BINDING)
        note_use(w, place,
                 find_typed(w->c->session, pattern)->mode & F_BY_REF
                     ? borrow_mode(find_typed(w->c->session, pattern)->mode)
                     : USE_VALUE);
    if (inspects(w->c->session, pattern))
        note_use(w, place, USE_REF);
    if (pattern->pat)
        note_pattern(w, pattern->pat,
                     pattern->kind == N_PAT_REF
                         ? dereferenced(w, place, matched_type(w->c->session, pattern->pat))
                         : place);
    EACH (Node, element, pattern->list) {
        bool is_named = element->kind == N_PAT_FIELD;
        const Node *inner = is_named ? element->pat : element;
        if (inner->kind == N_PAT_REST)
            continue;
        note_pattern(
            w, inner,
            pattern->kind == N_PAT_OR
                ? place
                : place_within(w, place,
                               pattern->kind == N_PAT_SLICE ? PROJECT_INDEX : PROJECT_FIELD,
                               is_named ? find_typed(w->c->session, element)->target->index
                                        : find_typed(w->c->session, inner)->position,
                               matched_type(w->c->session, inner)));
    }
}
