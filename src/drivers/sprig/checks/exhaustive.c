/* Whether patterns cover every value. Each row of a matrix is a list of patterns; the first column
 * is split by constructor, until no column is left. */
#include "checks/checks.h"
#include "traits/evaluate.h"
#include "typeck/checker.h"

/* A row, or the types of the columns. Rows share their tails. */
typedef struct Cell {
    const struct Cell *next;
    const Node *pattern; /* NULL matches anything */
    guint skipped;       /* how many of the references that it looks through are behind us */
    Type *type;
} Cell;

/* Signed numbers are shifted, so that all compare as unsigned ones. */
typedef struct {
    Uint128 low, high;
} Interval;

static bool covers(Checker *c, const Cell *columns, VfList rows);

static const Cell *prepend(Checker *c, Cell cell, const Cell *next)
{
    Cell *copy = VF_NEW(c->session->arena, Cell);
    step_in(c->in);
    *copy = cell;
    copy->next = next;
    step_out(c->in);
    return copy;
}

static bool is_behind_reference(const Session *session, const Cell *cell)
{
    return cell->skipped < find_typed(session, cell->pattern)->adjustments.len;
}

/* Of a path pattern, or of the end of a range. */
static bool const_value(Checker *c, const Node *user, Int128 *value)
{
    const Def *def = find_typed(c->session, user)->target;
    Type *type = shallow_resolve(find_typed(c->session, user)->type);
    return type->kind == TY_INT && def->node->body && !def_is(def->parent, N_TRAIT) &&
           constant_value(c->program, def->node->body, type, value);
}

static bool is_unknown(Checker *c, const Node *value)
{
    Int128 number;
    if (value && value->kind == N_LITERAL)
        return value->token->kind == TOKEN_BYTE_STR;
    return value && def_is(find_typed(c->session, value)->target, N_CONST) &&
           !const_value(c, value, &number);
}

/* Adds the row with no binding or alternatives in its first column. */
static void add_row(Checker *c, VfList *rows, const Cell *row, const Node *first)
{
    while (first && first->kind == N_PAT_BINDING)
        first = first->pat;
    if (first && first->kind == N_PAT_OR) {
        EACH (Node, alternative, first->list)
            add_row(c, rows, row, alternative);
        return;
    }
    if (first && (is_unknown(c, first) || is_unknown(c, first->lhs) || is_unknown(c, first->rhs))) {
        c->coverage_in_doubt = true;
        return;
    }
    Cell cell = {.pattern = first && first->kind != N_PAT_WILD ? first : NULL,
                 .skipped = row->skipped};
    vf_list_push(c->session->arena, rows, prepend(c, cell, row->next));
}

static guint fixed_elements(const Node *slice)
{
    guint count = 0;
    EACH (Node, element, slice->list)
        count += !is_slice_rest(element);
    return count;
}

static const Node *element_of(const Node *slice, guint index, guint length)
{
    guint position = 0;
    EACH (Node, element, slice->list) {
        if (is_slice_rest(element))
            position += length - fixed_elements(slice);
        else if (position++ == index)
            return element;
    }
    return NULL;
}

/* Whether the first pattern of a row can match a constructor with that many fields. */
static bool admits(const Session *session, const Cell *row, guint length)
{
    const Node *pattern = row->pattern;
    if (!pattern || is_behind_reference(session, row))
        return true;
    if (pattern->kind != N_PAT_SLICE)
        return pattern->kind != N_PAT_LITERAL;
    guint fixed = fixed_elements(pattern);
    return fixed == length || (fixed < length && fixed < pattern->list.len);
}

static Cell field_of(const Session *session, const Cell *row, guint index, guint count)
{
    const Node *pattern = row->pattern;
    if (!pattern)
        return (Cell){0};
    if (is_behind_reference(session, row))
        return (Cell){.pattern = pattern, .skipped = row->skipped + 1};
    if (pattern->kind == N_PAT_SLICE)
        return (Cell){.pattern = element_of(pattern, index, count)};
    if (pattern->kind == N_PAT_REF)
        return (Cell){.pattern = pattern->pat};
    EACH (Node, element, pattern->list) {
        if (element->kind == N_PAT_FIELD && find_typed(session, element)->target->index == index)
            return (Cell){.pattern = element->pat};
        if (element->kind != N_PAT_FIELD && element->kind != N_PAT_REST &&
            find_typed(session, element)->position == index)
            return (Cell){.pattern = element};
    }
    return (Cell){0};
}

static bool covers_constructor(Checker *c, const Cell *columns, VfList rows, VfList fields)
{
    VfList inner = {0};
    EACH (const Cell, row, rows) {
        if (!admits(c->session, row, fields.len))
            continue;
        const Cell *rest = row->next;
        for (guint i = fields.len; i--;)
            rest = prepend(c, field_of(c->session, row, i, fields.len), rest);
        vf_list_push(c->session->arena, &inner, rest ? rest : row);
    }
    columns = columns->next;
    for (guint i = fields.len; i--;)
        columns = prepend(c, (Cell){.type = fields.at[i]}, columns);
    return covers(c, columns, inner);
}

static VfList field_types(Checker *c, const Def *owner, const Type *adt)
{
    VfList types = {0};
    EACH (Node, field, owner->node->list)
        vf_list_push(c->session->arena, &types, field_type(c, node_def(c->session, field), adt));
    return types;
}

static bool covers_adt(Checker *c, const Cell *columns, VfList rows, const Type *adt)
{
    if (!def_is(adt->def, N_ENUM))
        return covers_constructor(c, columns, rows, field_types(c, adt->def, adt));
    guint count = adt->def->node->list.len;
    VfList *by_variant = VF_NEW_ARRAY(c->session->arena, VfList, count + 1);
    EACH (const Cell, row, rows) {
        guint first = row->pattern ? find_typed(c->session, row->pattern)->target->index : 0;
        guint end = row->pattern ? first + 1 : count;
        for (guint i = first; i < end; i++)
            vf_list_push(c->session->arena, &by_variant[i], row);
    }
    c->program->steps_left -= count;
    EACH (Node, variant, adt->def->node->list)
        if (!covers_constructor(c, columns, by_variant[node_def(c->session, variant)->index],
                                field_types(c, node_def(c->session, variant), adt)))
            return false;
    return true;
}

/* Past twice the longest pattern, one length is like another. */
static bool covers_sequence(Checker *c, const Cell *columns, VfList rows, const Type *type)
{
    guint64 longest = 0;
    EACH (const Cell, row, rows)
        longest = MAX(longest, row->pattern ? 2 * row->pattern->list.len + 1 : 0);
    if (type->kind == TY_ARRAY)
        longest = MIN(longest, g_ascii_strtoull(type_arg(type, 1)->name, NULL, 10));
    for (VfList elements = {0}; elements.len <= longest;
         vf_list_push(c->session->arena, &elements, type_arg(type, 0)))
        if ((type->kind == TY_SLICE || elements.len == longest) &&
            !covers_constructor(c, columns, rows, elements))
            return false;
    return true;
}

static Uint128 zero_of(const Type *type)
{
    return type->kind == TY_INT && type->name[0] == 'i' ? (Uint128)1 << (integer_bits(type) - 1)
                                                        : 0;
}

static Uint128 value_of(Checker *c, const Node *value, const Type *type)
{
    Int128 number = 0;
    if (def_is(find_typed(c->session, value)->target, N_CONST) && const_value(c, value, &number))
        return zero_of(type) + (Uint128)number;
    const Token *token = (value->kind == N_UNARY ? value->lhs : value)->token;
    size_t length;
    const char *text = literal_value(c->session, token, &length);
    if (type->kind != TY_INT)
        return type->kind == TY_BOOL ? same_text(text, "true") : g_utf8_get_char(text);
    Uint128 magnitude;
    literal_integer(&(Token){.text = text}, &magnitude);
    return value->kind == N_UNARY ? zero_of(type) - magnitude : zero_of(type) + magnitude;
}

static Interval interval_of(Checker *c, const Node *pattern, const Type *type)
{
    Interval range = {0, ~(Uint128)0};
    if (pattern && pattern->kind == N_PAT_PATH)
        range.low = range.high = value_of(c, pattern, type);
    if (pattern && pattern->lhs)
        range.low = value_of(c, pattern->lhs, type);
    if (pattern && pattern->kind == N_PAT_LITERAL)
        range.high = range.low;
    if (pattern && pattern->rhs)
        range.high = value_of(c, pattern->rhs, type) - !(pattern->flags & F_INCLUSIVE);
    if (range.low > range.high)
        abandon(c->in, "empty range pattern");
    return range;
}

/* From the lowest value up, in stretches that the same rows match. */
static bool covers_values(Checker *c, const Cell *columns, VfList rows, const Type *type)
{
    Uint128 last = type->kind == TY_BOOL   ? 1
                   : type->kind == TY_CHAR ? 0x10ffff
                                           : ~(Uint128)0 >> (128 - integer_bits(type));
    for (Uint128 value = 0, end = 0; end < last;
         value = type->kind == TY_CHAR && end == 0xd7ff ? 0xe000 : end + 1) {
        VfList inner = {0};
        end = last;
        EACH (const Cell, row, rows) {
            Interval range = interval_of(c, row->pattern, type);
            c->program->steps_left--;
            if (range.high < value || range.low > range.high)
                continue;
            end = MIN(end, range.low > value ? range.low - 1 : range.high);
            if (range.low <= value)
                vf_list_push(c->session->arena, &inner, row->next ? row->next : row);
        }
        if (!covers(c, columns->next, inner))
            return false;
    }
    return true;
}

static bool covers_column(Checker *c, const Cell *columns, VfList rows)
{
    const Type *type = shallow_resolve(columns->type);
    VfList plain = {0}, wild = {0};
    EACH (const Cell, row, rows)
        add_row(c, &plain, row, row->pattern);
    EACH (const Cell, row, plain)
        if (!row->pattern)
            vf_list_push(c->session->arena, &wild, row->next ? row->next : row);
    if (!rows.len && has_no_value(c, type))
        return true;
    if (wild.len == plain.len || (wild.len && !columns->next) || type->kind == TY_FLOAT)
        return covers(c, columns->next, wild);
    if (type->kind == TY_ADT)
        return covers_adt(c, columns, plain, type);
    if (type->kind == TY_TUPLE || type->kind == TY_REF)
        return covers_constructor(c, columns, plain, type->args);
    if (type->kind == TY_ARRAY || type->kind == TY_SLICE)
        return covers_sequence(c, columns, plain, type);
    return covers_values(c, columns, plain, type);
}

static bool covers(Checker *c, const Cell *columns, VfList rows)
{
    if (!columns)
        return rows.len;
    step_in(c->in);
    bool covered = covers_column(c, columns, rows);
    step_out(c->in);
    return covered;
}

void require_exhaustive(Checker *c, Type *type, VfList patterns, Span blamed)
{
    VfList rows = {0};
    EACH (Node, pattern, patterns)
        vf_list_push(c->session->arena, &rows, prepend(c, (Cell){.pattern = pattern}, NULL));
    c->coverage_in_doubt = false;
    if (covers(c, &(Cell){.type = type}, rows))
        return;
    if (c->coverage_in_doubt)
        abandon(c->in, "patterns that may not cover every value");
    report(c, blamed, "patterns that don't cover every value");
}
