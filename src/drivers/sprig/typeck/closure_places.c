/* The places that expressions name and that patterns take apart, inside a closure. */
#include "typeck/closure_places.h"

static const Place TEMPORARY = {.variable = NULL};

Place place_within(Walk *w, Place place, ProjectionKind kind, guint index, Type *type)
{
    if (!place.variable)
        return place;

    Projection *projection = VF_NEW(w->c->session->arena, Projection);
    *projection = (Projection){.kind = kind, .index = index, .type = type};
    place.projections = list_copy(place.projections);
    push(w->c, &place.projections, projection);
    return place;
}

static Place dereferenced(Walk *w, Place place, Type *target)
{
    return place_within(w, place, PROJECT_DEREF, 0, target);
}

void note_use(Walk *w, Place place, UseMode mode)
{
    if (!place.variable)
        return;
    bool is_declared_inside = typed_of(w->c, place.variable->node)->closure_depth >= w->depth;
    if (is_declared_inside)
        return;

    Type *type = place_type(&place, place.projections.len);
    if (mode == USE_VALUE && implements_lang(w->c, "copy", type))
        mode = USE_REF;

    Place *use = VF_NEW(w->c->session->arena, Place);
    *use = (Place){.variable = place.variable, .projections = place.projections, .mode = mode};
    push(w->c, &w->uses, use);
}

UseMode borrow_mode(guint32 flags)
{
    return (flags & F_MUTABLE) ? USE_REF_MUT : USE_REF;
}

/* A tuple's field has no Def. */
static guint field_index(const Node *access, const Def *field)
{
    if (field)
        return field->index;
    return g_ascii_strtoull(access->name.text, NULL, 10);
}

Place unadjusted_place(Walk *w, const Node *expr)
{
    const Typed *result = typed_of(w->c, expr);
    switch (expr->kind) {
    case N_NAME:
        if (result->target && result->target->kind == DEF_LOCAL)
            return (Place){.variable = result->target};
        return TEMPORARY;
    case N_FIELD_ACCESS:
        return place_within(w, place_of(w, expr->operand), PROJECT_FIELD,
                            field_index(expr, result->target), result->type);
    case N_DEREF:
        return dereferenced(w, place_of(w, expr->operand), result->type);
    case N_INDEX:
        return place_within(w, place_of(w, expr->lhs), PROJECT_INDEX, 0, result->type);
    default:
        return TEMPORARY;
    }
}

Place place_of(Walk *w, Node *expr)
{
    expr = without_parentheses(expr);
    const Typed *result = typed_of(w->c, expr);
    if (result->is_reborrowed)
        return TEMPORARY;

    Place place = unadjusted_place(w, expr);
    EACH (Adjustment, adjustment, result->adjustments) {
        if (adjustment->kind != ADJUST_DEREF)
            return TEMPORARY;
        place = dereferenced(w, place, adjustment->type);
    }
    return place;
}

static UseMode use_by_adjustment(const Adjustment *adjustment)
{
    switch (adjustment->kind) {
    case ADJUST_BORROW:
        return borrow_mode(shallow_resolve(adjustment->type)->flags);
    case ADJUST_DEREF_CALL:
        return USE_REF;
    case ADJUST_DEREF_MUT_CALL:
        return USE_REF_MUT;
    default:
        return USE_VALUE;
    }
}

/* The first adjustment that is no plain `*` uses the place. */
void note_adjustments(Walk *w, Node *expr)
{
    const Typed *result = typed_of(w->c, expr);
    if (result->is_reborrowed) {
        Type *referent = type_arg(shallow_resolve(result->type), 0);
        note_use(w, dereferenced(w, unadjusted_place(w, expr), referent), USE_REF);
        return;
    }
    if (result->adjustments.len == 0)
        return;

    Place place = unadjusted_place(w, expr);
    EACH (Adjustment, adjustment, result->adjustments) {
        if (adjustment->kind != ADJUST_DEREF) {
            note_use(w, place, use_by_adjustment(adjustment));
            return;
        }
        place = dereferenced(w, place, adjustment->type);
    }
}

/* Whether matching has to look at the value, and not only at its parts. */
static bool inspects(const Checker *c, const Node *pattern)
{
    const Typed *result = typed_of(c, pattern);
    if (def_is(result->target, N_VARIANT))
        return result->target->parent->node->list.len > 1;

    if (pattern->kind == N_PAT_SLICE) {
        bool fits_any_length = pattern->list.len == 1 && is_slice_rest(pattern->list.at[0]);
        return shallow_resolve(result->type)->kind == TY_SLICE && !fits_any_length;
    }
    return def_is(result->target, N_CONST) || pattern->kind == N_PAT_LITERAL ||
           pattern->kind == N_PAT_RANGE;
}

static void note_element(Walk *w, const Node *pattern, const Node *element, Place place)
{
    bool is_named = element->kind == N_PAT_FIELD;
    const Node *inner = is_named ? element->pat : element;
    if (inner->kind == N_PAT_REST)
        return;
    if (pattern->kind == N_PAT_OR) {
        note_pattern(w, inner, place);
        return;
    }

    guint index = typed_of(w->c, inner)->position;
    if (is_named)
        index = typed_of(w->c, element)->target->index;

    ProjectionKind kind = pattern->kind == N_PAT_SLICE ? PROJECT_INDEX : PROJECT_FIELD;
    note_pattern(w, inner, place_within(w, place, kind, index, matched_type(w->c->session, inner)));
}

void note_pattern(Walk *w, const Node *pattern, Place place)
{
    if (!place.variable || pattern->kind == N_PAT_REST)
        return;

    const Typed *result = typed_of(w->c, pattern);
    EACH (Adjustment, reference, result->adjustments)
        place = dereferenced(w, place, type_arg(shallow_resolve(reference->type), 0));

    if (pattern->kind == N_PAT_BINDING)
        note_use(w, place, (result->mode & F_BY_REF) ? borrow_mode(result->mode) : USE_VALUE);
    if (inspects(w->c, pattern))
        note_use(w, place, USE_REF);

    if (pattern->kind == N_PAT_REF)
        note_pattern(w, pattern->pat,
                     dereferenced(w, place, matched_type(w->c->session, pattern->pat)));
    else if (pattern->pat)
        note_pattern(w, pattern->pat, place);

    EACH (Node, element, pattern->list)
        note_element(w, pattern, element, place);
}
