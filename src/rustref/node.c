#include "shape.h"

#include <stdlib.h>
#include <string.h>

RrNode *rr_node(VfArena *arena, RrKind kind)
{
    size_t count = 0;
    while (rr_shape(kind)->slots[count].field)
        count++;
    RrNode *node = vf_arena_alloc(arena, sizeof(RrNode) + count * sizeof(RrValue));
    node->kind = kind;
    return node;
}

static const RrSlot *find_slot(const RrNode *node, RrField field)
{
    for (const RrSlot *slot = rr_shape(node->kind)->slots; slot->field; slot++)
        if (slot->field == field)
            return slot;
    return NULL;
}

static RrValue *value_of(const RrNode *node, RrField field, RrHolds holds)
{
    const RrSlot *slot = find_slot(node, field);
    if (!slot || (slot->holds == RR_HOLDS_FLAG ? RR_HOLDS_NUMBER : slot->holds) != holds)
        g_error("node kind %d has no field %d of type %d", node->kind, field, holds);
    return (RrValue *)&node->values[slot - rr_shape(node->kind)->slots];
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
    /* With no room to spare, a later push copies the items instead of writing into the caller's. */
    *list = (VfList){children.at, children.len, children.len};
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
    return list ? (VfList){list->at, list->len, list->len} : (VfList){0};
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
    RrNode *type = rr_set_number(rr_node(arena, RR_REF_TYPE), RR_F_MUTABLE, is_mutable);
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
    RrNode *segment = rr_set_text(rr_node(arena, RR_SEGMENT), RR_F_KIND, kind);
    return rr_push(arena, external, RR_F_SEGMENTS, rr_set_text(segment, RR_F_NAME, name));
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

static int compare_spans(const void *left, const void *right)
{
    const RrSpan *a = *(RrSpan *const *)left, *b = *(RrSpan *const *)right;
    const gint64 steps[] = {strcmp(a->file, b->file), (gint64)a->line - b->line,
                            (gint64)a->column - b->column, (gint64)a->end_line - b->end_line,
                            (gint64)a->end_column - b->end_column};
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++)
        if (steps[i])
            return steps[i] < 0 ? -1 : 1;
    return 0;
}

RrNode *rr_errors(VfArena *arena, VfList spans)
{
    RrNode *errors = rr_node(arena, RR_ERRORS);
    if (spans.len)
        qsort(spans.at, spans.len, sizeof *spans.at, compare_spans);
    for (guint i = 0; i < spans.len; i++) {
        const RrSpan *span = spans.at[i];
        RrNode *node = rr_set_text(rr_node(arena, RR_SPAN), RR_F_FILE, span->file);
        rr_set_number(node, RR_F_LINE, span->line);
        rr_set_number(node, RR_F_COLUMN, span->column);
        rr_set_number(node, RR_F_END_LINE, span->end_line);
        rr_set_number(node, RR_F_END_COLUMN, span->end_column);
        node->span = *span;
        rr_push(arena, errors, RR_F_ERRORS, node);
    }
    return errors;
}
