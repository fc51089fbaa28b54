/* Finds how the body of a closure uses the variables around it: which places it reads, changes or
 * moves. */
#include "types/bodies.h"

typedef struct {
    Checker *c;
    guint depth; /* the closure's */
    VfList uses;
} Walk;

/* A place with no variable is a temporary, or one of the closure's own. */
static const Place NOWHERE = {0};

static void walk(Walk *w, Node *expr);

static Place extended(Walk *w, Place place, ProjectionKind kind, guint index, Type *type)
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
    return extended(w, place, PROJECT_DEREF, 0, target);
}

static void note(Walk *w, Place place, UseMode mode)
{
    if (!place.variable || place.variable->node->typed->closure_depth >= w->depth)
        return;
    if (mode == USE_VALUE &&
        implements_lang(w->c, "copy", place_type(&place, place.projections.len)))
        mode = USE_REF;
    Place *use = VF_NEW(w->c->session->arena, Place);
    *use = (Place){place.variable, place.projections, mode};
    vf_list_push(w->c->session->arena, &w->uses, use);
}

static UseMode borrow_mode(guint32 flags)
{
    return flags & F_MUTABLE ? USE_REF_MUT : USE_REF;
}

static Place place_of(Walk *w, Node *expr);

static Place unadjusted_place(Walk *w, Node *expr)
{
    const Def *target = expr->typed->target;
    Type *type = expr->typed->type;
    switch (expr->kind) {
    case N_NAME:
        return target && target->kind == DEF_LOCAL ? (Place){target} : NOWHERE;
    case N_FIELD_ACCESS:
        return extended(w, place_of(w, expr->lhs), PROJECT_FIELD,
                        target ? target->index : g_ascii_strtoull(expr->name.text, NULL, 10), type);
    case N_DEREF:
        return dereferenced(w, place_of(w, expr->lhs), type);
    case N_INDEX:
        return extended(w, place_of(w, expr->lhs), PROJECT_INDEX, 0, type);
    default:
        return NOWHERE;
    }
}

static Place place_of(Walk *w, Node *expr)
{
    expr = without_parentheses(expr);
    Place place = unadjusted_place(w, expr);
    EACH (Adjustment, adjustment, expr->typed->adjustments)
        place =
            adjustment->kind == ADJUST_DEREF ? dereferenced(w, place, adjustment->type) : NOWHERE;
    return place;
}

/* The first adjustment that is no plain `*` uses the place. */
static void walk_adjustments(Walk *w, Node *expr)
{
    Place place = expr->typed->adjustments.len ? unadjusted_place(w, expr) : NOWHERE;
    EACH (Adjustment, adjustment, expr->typed->adjustments) {
        if (adjustment->kind == ADJUST_DEREF) {
            place = dereferenced(w, place, adjustment->type);
            continue;
        }
        note(w, place,
             adjustment->kind == ADJUST_BORROW       ? borrow_mode(known(adjustment->type)->flags)
             : adjustment->kind == ADJUST_DEREF_CALL ? USE_REF
             : adjustment->kind == ADJUST_DEREF_MUT_CALL ? USE_REF_MUT
                                                         : USE_VALUE);
        return;
    }
}

static void use(Walk *w, Node *expr, UseMode mode)
{
    if (!expr)
        return;
    Place place = place_of(w, expr);
    if (place.variable && without_parentheses(expr)->typed->is_reborrowed)
        note(w, dereferenced(w, place, type_arg(known(adjusted_type(expr)), 0)), USE_REF);
    else
        note(w, place, mode);
    walk(w, expr);
}

/* Whether matching has to look at the value, and not only at its parts. */
static bool inspects(const Node *pattern)
{
    const Def *target = pattern->typed->target;
    if (def_is(target, N_VARIANT))
        return target->parent->node->list.len > 1;
    if (pattern->kind == N_PAT_SLICE)
        return known(pattern->typed->type)->kind == TY_SLICE &&
               !(pattern->list.len == 1 && is_slice_rest(pattern->list.at[0]));
    return def_is(target, N_CONST) || pattern->kind == N_PAT_LITERAL ||
           pattern->kind == N_PAT_RANGE;
}

static Type *matched_type(const Node *pattern)
{
    VfList references = pattern->typed->adjustments;
    return references.len ? ((Adjustment *)references.at[0])->type : pattern->typed->type;
}

static void walk_pattern(Walk *w, const Node *pattern, Place place)
{
    if (!place.variable || pattern->kind == N_PAT_REST)
        return;
    EACH (Adjustment, reference, pattern->typed->adjustments)
        place = dereferenced(w, place, type_arg(known(reference->type), 0));
    if (pattern->kind == N_PAT_BINDING)
        note(w, place,
             pattern->typed->mode & F_BY_REF ? borrow_mode(pattern->typed->mode) : USE_VALUE);
    if (inspects(pattern))
        note(w, place, USE_REF);
    if (pattern->pat)
        walk_pattern(w, pattern->pat,
                     pattern->kind == N_PAT_REF ? dereferenced(w, place, matched_type(pattern->pat))
                                                : place);
    EACH (Node, element, pattern->list) {
        bool is_named = element->kind == N_PAT_FIELD;
        const Node *inner = is_named ? element->pat : element;
        if (inner->kind == N_PAT_REST)
            continue;
        walk_pattern(w, inner,
                     pattern->kind == N_PAT_OR
                         ? place
                         : extended(w, place,
                                    pattern->kind == N_PAT_SLICE ? PROJECT_INDEX : PROJECT_FIELD,
                                    is_named ? element->typed->target->index : inner->typed->depth,
                                    matched_type(inner)));
    }
}

static void walk_arms(Walk *w, Node *scrutinee, VfList arms)
{
    if (!arms.len)
        note(w, place_of(w, scrutinee), USE_REF);
    walk(w, scrutinee);
    EACH (Node, arm, arms) {
        walk_pattern(w, arm->pat, place_of(w, scrutinee));
        use(w, arm->lhs, USE_VALUE);
        use(w, arm->body, USE_VALUE);
    }
}

static void walk_let(Walk *w, Node *let)
{
    if (!let->rhs)
        return;
    walk(w, let->rhs);
    use(w, let->body, USE_VALUE);
    walk_pattern(w, let->pat, place_of(w, let->rhs));
}

static void walk_statements(Walk *w, const Node *block)
{
    EACH (Node, statement, block->list) {
        if (statement->kind == N_LET)
            walk_let(w, statement);
        else if (statement->kind == N_STATEMENT)
            use(w, statement->lhs, USE_VALUE);
    }
}

/* The base gives only the fields that are not written. */
static void walk_struct_literal(Walk *w, const Node *literal)
{
    VfList fields = literal->typed->target->node->list;
    bool *written = VF_NEW_ARRAY(w->c->session->arena, bool, fields.len + 1);
    EACH (Node, value, literal->list) {
        written[value->typed->target->index] = true;
        use(w, value->lhs, USE_VALUE);
    }
    if (!literal->rhs)
        return;
    EACH (Node, field, fields)
        if (!written[field->def->index])
            note(w,
                 extended(w, place_of(w, literal->rhs), PROJECT_FIELD, field->def->index,
                          field_type(w->c, field->def, known(literal->typed->type))),
                 USE_VALUE);
    walk(w, literal->rhs);
}

static void walk_macro(Walk *w, const Node *macro)
{
    const char *name = macro->name.text;
    bool borrows = !name || strstr(name, "assert_") || same_text(name, "unreachable");
    if (same_text(name, "matches")) {
        walk_arms(w, macro->list.at[0], (VfList){macro->list.at + 1, 1, 1});
    } else if (!macro->type) {
        EACH (Node, operand, macro->list)
            use(w, operand, borrows ? USE_REF : USE_VALUE);
    }
}

static void walk_operands(Walk *w, Node *expr)
{
    use(w, expr->lhs, USE_VALUE);
    use(w, expr->body, USE_VALUE);
    use(w, expr->kind == N_REPEAT ? NULL : expr->rhs, USE_VALUE);
    EACH (Node, operand, expr->list)
        use(w, operand, USE_VALUE);
}

static void walk(Walk *w, Node *expr)
{
    expr = without_parentheses(expr);
    if (expr->kind == N_CALL)
        finish_call(w->c, expr);
    walk_adjustments(w, expr);
    if (expr->typed->closure_depth) {
        EACH (Place, capture, expr->typed->captures)
            note(w, *capture, capture->mode);
        return;
    }
    switch (expr->kind) {
    case N_FIELD_ACCESS:
    case N_DEREF:
    case N_INDEX:
        walk(w, expr->lhs);
        use(w, expr->rhs, USE_VALUE);
        break;
    case N_BORROW:
    case N_RAW_BORROW:
        use(w, expr->lhs, borrow_mode(expr->flags));
        break;
    case N_ASSIGN:
    case N_COMPOUND_ASSIGN:
        use(w, expr->lhs, USE_REF_MUT);
        use(w, expr->rhs, USE_VALUE);
        break;
    case N_BLOCK:
        walk_statements(w, expr);
        break;
    case N_LET_CONDITION:
        walk_let(w, expr);
        break;
    case N_MATCH:
        walk_arms(w, expr->lhs, expr->list);
        break;
    case N_STRUCT_LITERAL:
        walk_struct_literal(w, expr);
        break;
    case N_STD_MACRO:
    case N_FORMAT_ARGS:
        walk_macro(w, expr);
        break;
    default:
        walk_operands(w, expr);
    }
}

/* Before edition 2021, to name a variable is to capture all of it. */
static void note_mentions(Walk *w, const Node *node)
{
    if (!node || node->kind < N_LET)
        return;
    if (node->kind == N_NAME && node->typed)
        note(w, unadjusted_place(w, (Node *)node), USE_REF);
    note_mentions(w, node->lhs);
    note_mentions(w, node->kind == N_IF ? node->body : node->rhs);
    note_mentions(w, node->kind == N_IF ? node->rhs : node->body);
    EACH (Node, element, node->list)
        note_mentions(w, element);
}

VfList outer_uses(Checker *c, Node *closure)
{
    Walk w = {c, closure->typed->closure_depth};
    if (c->session->edition < 2021)
        note_mentions(&w, closure);
    if (closure->kind == N_BLOCK)
        walk_statements(&w, closure);
    else
        use(&w, closure->body, USE_VALUE);
    return w.uses;
}
