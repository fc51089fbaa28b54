#include "checks/matrix.h"

const Row *row_prepend(Matrix *m, Row first, const Row *rest)
{
    /* Each cell counts against the limit of steps. */
    step_in(m->c->in);
    step_out(m->c->in);

    Row *row = VF_NEW(m->session->arena, Row);
    *row = first;
    row->next = rest;
    return row;
}

void assume_useful(const Row *row)
{
    while (row->next)
        row = row->next;
    if (row->candidate)
        row->candidate->is_useful = true;
}

static bool is_behind_reference(const Matrix *m, const Row *row)
{
    return row->peeled < find_typed(m->session, row->pattern)->adjustments.len;
}

void push_expanded(Matrix *m, VfList *rows, const Row *row, const Node *first)
{
    while (first && first->kind == N_PAT_BINDING)
        first = first->pat;
    if (first && first->kind == N_PAT_WILD)
        first = NULL;

    if (first && first->kind == N_PAT_OR) {
        EACH (Node, alternative, first->list)
            push_expanded(m, rows, row, alternative);
    } else if (first && is_opaque_pattern(m->c, first)) {
        m->is_in_doubt = true;
        assume_useful(row);
    } else {
        Row head = {.pattern = first, .peeled = row->peeled};
        vf_list_push(m->session->arena, rows, row_prepend(m, head, row->next));
    }
}

static guint count_fixed_elements(const Node *slice)
{
    guint count = 0;
    EACH (Node, element, slice->list)
        if (!is_slice_rest(element))
            count++;
    return count;
}

/* NULL if the element falls to the `..`. */
static const Node *slice_element(const Node *slice, guint index, guint length)
{
    guint position = 0;
    EACH (Node, element, slice->list) {
        if (is_slice_rest(element)) {
            position += length - count_fixed_elements(slice);
            continue;
        }

        if (position == index)
            return element;
        position++;
    }
    return NULL;
}

/* NULL if the pattern leaves the field out. */
static const Node *field_pattern(const Matrix *m, const Node *pattern, guint index)
{
    EACH (Node, element, pattern->list) {
        if (element->kind == N_PAT_REST)
            continue;

        const Typed *field = find_typed(m->session, element);
        if (element->kind == N_PAT_FIELD && field->target->index == index)
            return element->pat;
        if (element->kind != N_PAT_FIELD && field->position == index)
            return element;
    }
    return NULL;
}

bool row_admits(const Matrix *m, const Row *row, guint arity)
{
    const Node *pattern = row->pattern;
    if (!pattern || is_behind_reference(m, row))
        return true;
    if (pattern->kind != N_PAT_SLICE)
        return pattern->kind != N_PAT_LITERAL;

    guint fixed = count_fixed_elements(pattern);
    bool has_rest = fixed < pattern->list.len;
    return fixed == arity || (has_rest && fixed < arity);
}

Row row_field(const Matrix *m, const Row *row, guint index, guint arity)
{
    const Node *pattern = row->pattern;
    if (!pattern)
        return (Row){0};
    if (is_behind_reference(m, row))
        return (Row){.pattern = pattern, .peeled = row->peeled + 1};

    switch (pattern->kind) {
    case N_PAT_SLICE:
        return (Row){.pattern = slice_element(pattern, index, arity)};
    case N_PAT_REF:
        return (Row){.pattern = pattern->pat};
    default:
        return (Row){.pattern = field_pattern(m, pattern, index)};
    }
}
