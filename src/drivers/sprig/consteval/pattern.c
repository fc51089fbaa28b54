/* Patterns, and the variables that they bind. */
#include "consteval/machine.h"

typedef struct {
    const Def *variable;
    Value value;
} Local;

Value *local_place(Machine *m, const Def *variable)
{
    enum {
        LOCALS_PER_STEP = 16
    };

    spend_steps(m, m->frame->locals.len / LOCALS_PER_STEP);
    EACH (Local, local, m->frame->locals)
        if (local->variable == variable)
            return &local->value;

    Local *added = VF_NEW(m->session->arena, Local);
    added->variable = variable;
    vf_list_push(m->session->arena, &m->frame->locals, added);
    return &added->value;
}

static bool matches_binding(Machine *m, const Node *pattern, Value *place)
{
    Value value = {.kind = VALUE_REFERENCE, .target = place};
    if (!(find_typed(m->session, pattern)->mode & F_BY_REF))
        value = copy_value(m, place);

    *local_place(m, node_def(m->session, pattern)) = value;
    return !pattern->pat || matches(m, pattern->pat, place);
}

static bool are_equal(Machine *m, const Value *a, const Value *b)
{
    spend_steps(m, 1);
    if (a->kind != b->kind || a->kind == VALUE_OPAQUE)
        give_up(m);
    if (a->kind == VALUE_SCALAR)
        return scalar_of(m, a) == scalar_of(m, b);

    step_in(m->in);
    bool equal = a->variant == b->variant && a->count == b->count;
    if (a->kind == VALUE_REFERENCE)
        equal = are_equal(m, a->target, b->target);
    for (guint i = 0; i < a->count && equal; i++)
        equal = are_equal(m, &a->fields[i], &b->fields[i]);
    step_out(m->in);
    return equal;
}

/* A missing end allows any value. */
static bool is_within(Machine *m, const Node *range, const char *op, Node *end, const Value *value)
{
    if (!end)
        return true;

    Value limit = evaluate(m, end);
    const Type *type = shallow_resolve(find_typed(m->session, range)->type);
    Int128 holds = 0;
    apply_operator(op, type, scalar_of(m, value), scalar_of(m, &limit), &holds);
    return holds;
}

static bool matches_range(Machine *m, const Node *range, const Value *value)
{
    const char *upper = range->flags & F_INCLUSIVE ? "<=" : "<";
    return is_within(m, range, ">=", range->lhs, value) &&
           is_within(m, range, upper, range->rhs, value);
}

static bool matches_field(Machine *m, Node *element, const Value *value)
{
    if (element->kind == N_PAT_REST)
        return true;

    const Typed *field = find_typed(m->session, element);
    if (element->kind == N_PAT_FIELD)
        return matches(m, element->pat, &value->fields[field->target->index]);
    return matches(m, element, &value->fields[field->position]);
}

static bool matches_fields(Machine *m, const Node *pattern, const Value *value)
{
    if (value->kind != VALUE_AGGREGATE)
        give_up(m);
    if (value->variant != find_typed(m->session, pattern)->target)
        return false;

    EACH (Node, element, pattern->list)
        if (!matches_field(m, element, value))
            return false;
    return true;
}

static bool is_mutable_borrow(const Machine *m, const Node *pattern)
{
    if (pattern->kind != N_PAT_BINDING)
        return false;

    guint32 mode = find_typed(m->session, pattern)->mode;
    return mode & F_BY_REF && mode & F_MUTABLE;
}

static bool matches_slice(Machine *m, const Node *pattern, const Value *value)
{
    if (value->kind != VALUE_AGGREGATE)
        give_up(m);

    guint fixed = 0;
    EACH (Node, element, pattern->list)
        if (!is_slice_rest(element))
            fixed++;

    bool has_rest = fixed < pattern->list.len;
    if (value->count < fixed || (!has_rest && value->count > fixed))
        return false;

    Value *next = value->fields;
    EACH (Node, element, pattern->list) {
        Value *part = next;
        guint count = 1;
        if (is_slice_rest(element)) {
            count = value->count - fixed;
            part = temporary(m, (Value){.kind = VALUE_AGGREGATE, .fields = next, .count = count});
        }

        /* To write the rest as a whole would part it from the elements that it shares. */
        if (is_slice_rest(element) && is_mutable_borrow(m, element))
            give_up(m);
        if (!matches(m, element, part))
            return false;
        if (count)
            next += count;
    }
    return true;
}

static bool matches_unadjusted(Machine *m, Node *pattern, const Typed *result, Value *place)
{
    if (def_is(result->target, N_CONST)) {
        VfList args = concrete_args(m, result->args);
        return are_equal(m, item_value(m, result->target, args, pattern), place);
    }

    switch (pattern->kind) {
    case N_PAT_BINDING:
        return matches_binding(m, pattern, place);
    case N_PAT_LITERAL:
        return are_equal(m, evaluate_place(m, pattern->operand), place);
    case N_PAT_RANGE:
        return matches_range(m, pattern, place);
    case N_PAT_REF:
        return matches(m, pattern->pat, referent(m, place));
    case N_PAT_SLICE:
        return matches_slice(m, pattern, place);
    case N_PAT_OR:
        EACH (Node, alternative, pattern->list)
            if (matches(m, alternative, place))
                return true;
        return false;
    default:
        return matches_fields(m, pattern, place);
    }
}

bool matches(Machine *m, Node *pattern, Value *place)
{
    if (!pattern || pattern->kind == N_PAT_WILD || pattern->kind == N_PAT_REST)
        return true;

    /* Its adjustments are the references that it looks through. */
    const Typed *result = find_typed(m->session, pattern);
    for (guint i = 0; i < result->adjustments.len; i++)
        place = referent(m, place);

    spend_steps(m, 1);
    step_in(m->in);
    bool fits = matches_unadjusted(m, pattern, result, place);
    step_out(m->in);
    return fits;
}
