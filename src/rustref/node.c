/* Builds and reads the model's nodes. kinds.c says which fields each kind has. */
#include "shape.h"

#include <stdlib.h>
#include <string.h>

RrNode *rr_node(VfArena *arena, RrKind kind)
{
    const RrSlot *slots = rr_shape(kind)->slots;
    size_t count = 0;
    while (slots[count].field != RR_F_NONE)
        count++;

    RrNode *node = vf_arena_alloc(arena, sizeof(RrNode) + count * sizeof(RrValue));
    node->kind = kind;
    return node;
}

static const RrSlot *find_slot(const RrNode *node, RrField field)
{
    for (const RrSlot *slot = rr_shape(node->kind)->slots; slot->field != RR_F_NONE; slot++)
        if (slot->field == field)
            return slot;
    return NULL;
}

static bool slot_holds(const RrSlot *slot, RrHolds holds)
{
    /* A flag is read and written as a number. */
    if (slot->holds == RR_HOLDS_FLAG)
        return holds == RR_HOLDS_NUMBER;
    return slot->holds == holds;
}

static RrValue *value_of(const RrNode *node, RrField field, RrHolds holds)
{
    const RrSlot *slot = find_slot(node, field);
    if (!slot || !slot_holds(slot, holds))
        g_error("node kind %d has no field %d of type %d", node->kind, field, holds);

    size_t index = slot - rr_shape(node->kind)->slots;
    return (RrValue *)&node->values[index];
}

/* Shares the list's items, but has no spare capacity. So a push to the result moves it to memory of
 * its own, and never writes into that of `list`. */
static VfList borrow_list(VfList list)
{
    return (VfList){.at = list.at, .len = list.len, .capacity = list.len};
}

bool rr_has(const RrNode *node, RrField field)
{
    return find_slot(node, field) != NULL;
}

RrNode *rr_set(RrNode *node, RrField field, RrNode *child)
{
    value_of(node, field, RR_HOLDS_NODE)->node = child;
    return node;
}

RrNode *rr_set_bytes(RrNode *node, RrField field, const char *text, size_t length)
{
    *value_of(node, field, RR_HOLDS_TEXT) = (RrValue){.text = text, .length = length};
    return node;
}

RrNode *rr_set_text(RrNode *node, RrField field, const char *text)
{
    return rr_set_bytes(node, field, text, text ? strlen(text) : 0);
}

RrNode *rr_set_number(RrNode *node, RrField field, gint64 number)
{
    value_of(node, field, RR_HOLDS_NUMBER)->number = number;
    return node;
}

RrNode *rr_set_list(VfArena *arena, RrNode *node, RrField field, VfList children)
{
    VfList *list = VF_NEW(arena, VfList);
    *list = borrow_list(children);
    value_of(node, field, RR_HOLDS_LIST)->list = list;
    return node;
}

RrNode *rr_push(VfArena *arena, RrNode *node, RrField field, RrNode *child)
{
    RrValue *value = value_of(node, field, RR_HOLDS_LIST);
    if (!value->list)
        value->list = VF_NEW(arena, VfList);

    vf_list_push(arena, value->list, child);
    return node;
}

RrNode *rr_get(const RrNode *node, RrField field)
{
    return value_of(node, field, RR_HOLDS_NODE)->node;
}

const char *rr_get_text(const RrNode *node, RrField field)
{
    return value_of(node, field, RR_HOLDS_TEXT)->text;
}

gint64 rr_get_number(const RrNode *node, RrField field)
{
    return value_of(node, field, RR_HOLDS_NUMBER)->number;
}

VfList rr_get_list(const RrNode *node, RrField field)
{
    const VfList *list = value_of(node, field, RR_HOLDS_LIST)->list;
    return list ? borrow_list(*list) : (VfList){0};
}

RrNode *rr_unsupported(VfArena *arena, const char *construct)
{
    return rr_set_text(rr_node(arena, RR_UNSUPPORTED), RR_F_VALUE, construct);
}

RrNode *rr_primitive(VfArena *arena, const char *name)
{
    return rr_set_text(rr_node(arena, RR_PRIMITIVE), RR_F_VALUE, name);
}

RrNode *rr_ref_type(VfArena *arena, bool is_mutable, RrNode *target)
{
    RrNode *type = rr_node(arena, RR_REF_TYPE);
    rr_set_number(type, RR_F_MUTABLE, is_mutable);
    return rr_set(type, RR_F_TY, target);
}

RrNode *rr_def(VfArena *arena, const void *handle)
{
    RrNode *def = rr_node(arena, RR_HANDLE);
    def->handle = handle;
    return def;
}

RrNode *rr_external(VfArena *arena, const char *krate)
{
    return rr_set_text(rr_node(arena, RR_EXTERNAL), RR_F_KRATE, krate);
}

RrNode *rr_add_segment(VfArena *arena, RrNode *external, const char *kind, const char *name)
{
    RrNode *segment = rr_node(arena, RR_SEGMENT);
    rr_set_text(segment, RR_F_KIND, kind);
    rr_set_text(segment, RR_F_NAME, name);
    return rr_push(arena, external, RR_F_SEGMENTS, segment);
}

RrNode *rr_set_local(RrNode *node, const char *name, const void *handle)
{
    node->handle = handle;
    return rr_set_text(node, RR_F_NAME, name);
}

RrNode *rr_program(VfArena *arena, RrNode *root)
{
    return rr_set(rr_node(arena, RR_PROGRAM), RR_F_ROOT, root);
}

static int compare_numbers(guint a, guint b)
{
    if (a == b)
        return 0;
    return a < b ? -1 : 1;
}

static int compare_spans(const void *left, const void *right)
{
    const RrSpan *a = *(RrSpan *const *)left;
    const RrSpan *b = *(RrSpan *const *)right;

    int order = strcmp(a->file, b->file);
    if (order == 0)
        order = compare_numbers(a->line, b->line);
    if (order == 0)
        order = compare_numbers(a->column, b->column);
    if (order == 0)
        order = compare_numbers(a->end_line, b->end_line);
    if (order == 0)
        order = compare_numbers(a->end_column, b->end_column);
    if (order == 0)
        order = g_strcmp0(a->label, b->label);
    return order;
}

static RrNode *span_node(VfArena *arena, const RrSpan *span)
{
    RrNode *node = rr_node(arena, RR_SPAN);
    node->span = *span;

    rr_set_text(node, RR_F_FILE, span->file);
    rr_set_number(node, RR_F_LINE, span->line);
    rr_set_number(node, RR_F_COLUMN, span->column);
    rr_set_number(node, RR_F_END_LINE, span->end_line);
    return rr_set_number(node, RR_F_END_COLUMN, span->end_column);
}

RrNode *rr_errors(VfArena *arena, VfList spans)
{
    if (spans.len > 0)
        qsort(spans.at, spans.len, sizeof *spans.at, compare_spans);

    RrNode *errors = rr_node(arena, RR_ERRORS);
    for (guint i = 0; i < spans.len; i++)
        rr_push(arena, errors, RR_F_ERRORS, span_node(arena, spans.at[i]));
    return errors;
}
