/* Whether patterns cover every value, and which of them are needed. Each row of a matrix is a list
 * of patterns; the first column is split by constructor, until no column is left. */
#include "checks/matrix.h"

enum {
    FIRST_SURROGATE = 0xd800,
    LAST_SURROGATE = 0xdfff
};

/* What is left of a row when no column is. */
static const Row END_OF_ROW = {0};

static bool covers(Matrix *m, const Column *columns, VfList rows);

/* Replaces the first column by the fields of one constructor. */
static bool covers_constructor(Matrix *m, const Column *columns, VfList rows, VfList fields)
{
    VfList specialized = {0};
    EACH (const Row, row, rows) {
        if (!row_admits(m, row, fields.len)) {
            if (row->pattern->kind == N_PAT_LITERAL)
                assume_useful(row);
            continue;
        }

        const Row *rest = row->next;
        for (guint i = fields.len; i > 0; i--)
            rest = row_prepend(m, row_field(m, row, i - 1, fields.len), rest);
        vf_list_push(m->session->arena, &specialized, rest);
    }

    columns = columns->next;
    for (guint i = fields.len; i > 0; i--) {
        Column *column = VF_NEW(m->session->arena, Column);
        *column = (Column){.next = columns, .type = fields.at[i - 1]};
        columns = column;
    }
    m->c->program->steps_left -= fields.len;
    return covers(m, columns, specialized);
}

static VfList field_types(Matrix *m, const Node *owner, const Type *adt)
{
    VfList types = {0};
    EACH (Node, field, owner->list)
        vf_list_push(m->session->arena, &types, field_type(m->c, node_def(m->session, field), adt));
    return types;
}

static bool covers_enum(Matrix *m, const Column *columns, VfList rows, const Type *adt)
{
    VfArena *arena = m->session->arena;
    VfList variants = adt->def->node->list;
    m->c->program->steps_left -= variants.len;

    VfList *by_variant = VF_NEW_ARRAY(arena, VfList, variants.len + 1);
    EACH (const Row, row, rows) {
        if (row->pattern) {
            const Def *variant = find_typed(m->session, row->pattern)->target;
            vf_list_push(arena, &by_variant[variant->index], row);
            continue;
        }
        for (guint i = 0; i < variants.len; i++)
            vf_list_push(arena, &by_variant[i], row);
    }

    EACH (Node, variant, variants) {
        VfList matching = by_variant[node_def(m->session, variant)->index];
        if (!covers_constructor(m, columns, matching, field_types(m, variant, adt)))
            return false;
    }
    return true;
}

/* Past twice the longest pattern, one length is like another. */
static bool covers_sequence(Matrix *m, const Column *columns, VfList rows, const Type *type)
{
    guint64 longest = 0;
    EACH (const Row, row, rows)
        if (row->pattern)
            longest = MAX(longest, 2 * row->pattern->list.len + 1);
    if (type->kind == TY_ARRAY)
        longest = MIN(longest, g_ascii_strtoull(type_arg(type, 1)->name, NULL, 10));

    VfList elements = {0};
    while (elements.len <= longest) {
        bool is_possible = type->kind == TY_SLICE || elements.len == longest;
        if (is_possible && !covers_constructor(m, columns, rows, elements))
            return false;
        vf_list_push(m->session->arena, &elements, type_arg(type, 0));
    }
    return true;
}

/* The rows that match `values->low`. It lowers `values->high` until they match all of `values`,
 * and no other row matches any. */
static VfList split_range(Matrix *m, VfList rows, const Type *type, IntRange *values)
{
    VfList matching = {0};
    m->c->program->steps_left -= rows.len;

    EACH (const Row, row, rows) {
        IntRange range = range_of_pattern(m->c, row->pattern, type);
        if (range.low > values->low) {
            values->high = MIN(values->high, range.low - 1);
        } else if (range.high >= values->low) {
            values->high = MIN(values->high, range.high);
            vf_list_push(m->session->arena, &matching, row->next);
        }
    }
    return matching;
}

static bool covers_values(Matrix *m, const Column *columns, VfList rows, const Type *type)
{
    IntRange remaining = range_of_type(type);
    while (true) {
        IntRange values = remaining;
        VfList matching = split_range(m, rows, type, &values);
        if (!covers(m, columns->next, matching))
            return false;
        if (values.high == remaining.high)
            return true;

        remaining.low = values.high + 1;
        if (type->kind == TY_CHAR && remaining.low == FIRST_SURROGATE)
            remaining.low = LAST_SURROGATE + 1;
    }
}

static bool covers_each_constructor(Matrix *m, const Column *columns, VfList rows)
{
    const Type *type = shallow_resolve(columns->type);
    switch (type->kind) {
    case TY_ADT:
        if (def_is(type->def, N_ENUM))
            return covers_enum(m, columns, rows, type);
        return covers_constructor(m, columns, rows, field_types(m, type->def->node, type));
    case TY_TUPLE:
    case TY_REF:
        return covers_constructor(m, columns, rows, type->args);
    case TY_ARRAY:
    case TY_SLICE:
        return covers_sequence(m, columns, rows, type);
    default:
        return covers_values(m, columns, rows, type);
    }
}

typedef enum {
    BEYOND_VARIANTS,
    BEYOND_MIN,
    BEYOND_MAX
} Beyond;

static bool reaches(const Node *pattern, Beyond beyond)
{
    if (!pattern)
        return true;
    if (pattern->kind != N_PAT_RANGE)
        return false;
    return beyond == BEYOND_MIN ? !pattern->lhs : !pattern->rhs;
}

static bool covers_beyond(Matrix *m, const Column *columns, VfList rows, Beyond beyond)
{
    VfList matching = {0};
    EACH (const Row, row, rows)
        if (reaches(row->pattern, beyond))
            push(m->c, &matching, row->next);
    return covers(m, columns->next, matching);
}

/* Another crate's `#[non_exhaustive]` enum may get more variants, and another target may have a
 * wider `usize`. */
static bool covers_unnamed_values(Matrix *m, const Column *columns, VfList rows)
{
    const Type *type = shallow_resolve(columns->type);
    if (def_is(type->def, N_ENUM) && def_is_external(type->def) &&
        node_attribute(type->def->node, "non_exhaustive"))
        return covers_beyond(m, columns, rows, BEYOND_VARIANTS);

    if (type->kind != TY_INT || !g_str_has_suffix(type->name, "size"))
        return true;
    if (type_is_signed(type) && !covers_beyond(m, columns, rows, BEYOND_MIN))
        return false;
    return covers_beyond(m, columns, rows, BEYOND_MAX);
}

static void visit_constructors(Matrix *m, const Column *columns, VfList rows, VfList wildcards)
{
    bool is_float_column = shallow_resolve(columns->type)->kind == TY_FLOAT;
    if (wildcards.len < rows.len && !is_float_column) {
        covers_each_constructor(m, columns, rows);
        covers_unnamed_values(m, columns, rows);
        return;
    }

    EACH (const Row, row, rows)
        if (row->pattern)
            assume_useful(row);
    covers(m, columns->next, wildcards);
}

static bool covers_column(Matrix *m, const Column *columns, VfList rows)
{
    if (!rows.len) {
        Inhabitedness values = inhabitedness(m->c, columns->type);
        if (values == UNINHABITED)
            return true;
        if (values == INHABITEDNESS_UNKNOWN)
            m->is_in_doubt = true;
    }

    VfList expanded = {0};
    EACH (const Row, row, rows)
        push_expanded(m, &expanded, row, row->pattern);

    VfList wildcards = {0};
    EACH (const Row, row, expanded)
        if (!row->pattern)
            vf_list_push(m->session->arena, &wildcards, row->next);

    if (m->finds_useful) {
        visit_constructors(m, columns, expanded, wildcards);
        return true;
    }

    bool has_catch_all = wildcards.len && !columns->next;
    bool is_float_column = shallow_resolve(columns->type)->kind == TY_FLOAT;
    if (wildcards.len == expanded.len || has_catch_all || is_float_column)
        return covers(m, columns->next, wildcards);
    return covers_each_constructor(m, columns, expanded) &&
           covers_unnamed_values(m, columns, expanded);
}

static bool are_all_useful(VfList rows)
{
    EACH (const Row, row, rows) {
        const Row *end = row;
        while (end->next)
            end = end->next;
        if (!end->candidate->is_useful)
            return false;
    }
    return true;
}

/* Of rows that all match, each is tried until one has no guard. */
static void mark_useful(VfList ends)
{
    EACH (const Row, end, ends) {
        end->candidate->is_useful = true;
        if (!end->candidate->has_guard)
            break;
    }
}

static bool covers(Matrix *m, const Column *columns, VfList rows)
{
    if (m->finds_useful && !columns)
        mark_useful(rows);
    if (m->finds_useful && (!columns || are_all_useful(rows)))
        return true;
    if (!columns)
        return rows.len > 0;

    step_in(m->c->in);
    bool covered = covers_column(m, columns, rows);
    step_out(m->c->in);
    return covered;
}

Coverage coverage_of(Checker *c, Type *type, VfList patterns)
{
    Matrix m = {.c = c, .session = c->session};
    VfList rows = {0};
    EACH (Node, pattern, patterns)
        vf_list_push(c->session->arena, &rows,
                     row_prepend(&m, (Row){.pattern = pattern}, &END_OF_ROW));

    if (covers(&m, &(Column){.type = type}, rows))
        return COVERS_ALL;
    if (m.is_in_doubt)
        return COVERAGE_UNKNOWN;
    return COVERS_SOME;
}

void find_useful(Checker *c, Type *type, VfList candidates)
{
    Matrix m = {.c = c, .session = c->session, .finds_useful = true};
    VfList rows = {0};
    EACH (Candidate, candidate, candidates) {
        const Row *end = row_prepend(&m, (Row){.candidate = candidate}, NULL);
        push(c, &rows, row_prepend(&m, (Row){.pattern = candidate->pattern}, end));
    }
    covers(&m, &(Column){.type = type}, rows);
}
