/* Writes a tree as JSON, and with it the notes: its placeholders and its span map. */
#include "shape.h"

#include <string.h>

/* A little under what verdictfs accepts from a side. */
enum {
    MAX_BYTES = 250 << 20,
    MAX_DEPTH = VF_JSON_MAX_DEPTH - 8
};

typedef struct {
    VfJsonWriter value, spans;
    GString *path;
    GPtrArray *placeholders;
    GHashTable *named;
    const RrSpan *enclosing;
    const char *folder;
    bool wants_spans, too_large;
} Printer;

static void print_node(Printer *printer, const RrNode *node);

static void print_list(Printer *printer, const VfList *list)
{
    vf_json_open(&printer->value, '[');
    size_t outer = printer->path->len;
    for (guint i = 0; list && i < list->len; i++) {
        vf_json_path_index(printer->path, i);
        print_node(printer, list->at[i]);
        g_string_truncate(printer->path, outer);
    }
    vf_json_close(&printer->value, ']');
}

static void print_value(Printer *printer, const RrSlot *slot, const RrValue *value)
{
    switch (slot->holds) {
    case RR_HOLDS_NODE:
        print_node(printer, value->node);
        break;
    case RR_HOLDS_LIST:
        print_list(printer, value->list);
        break;
    case RR_HOLDS_TEXT:
        vf_json_put_bytes(&printer->value, value->text, value->length);
        break;
    case RR_HOLDS_NUMBER:
        vf_json_put_int(&printer->value, value->number);
        break;
    case RR_HOLDS_FLAG:
        vf_json_put_bool(&printer->value, value->number);
        break;
    }
}

static bool is_empty(const RrSlot *slot, const RrValue *value)
{
    if (slot->holds == RR_HOLDS_LIST)
        return !value->list || value->list->len == 0;
    if (slot->holds == RR_HOLDS_TEXT)
        return value->length == 0;
    return slot->holds == RR_HOLDS_NODE ? !value->node : value->number == 0;
}

static void enter_key(Printer *printer, const char *name)
{
    size_t start = printer->path->len + 1;
    g_string_append_c(printer->path, '.');
    for (; *name; name++)
        g_string_append_c(printer->path, g_ascii_tolower(*name));
    vf_json_key(&printer->value, printer->path->str + start);
}

static void print_fields(Printer *printer, const RrNode *node)
{
    const RrSlot *slots = rr_shape(node->kind)->slots;
    size_t outer = printer->path->len;
    vf_json_open(&printer->value, '{');
    for (size_t i = 0; slots[i].field; i++) {
        if (slots[i].omit_if_empty && is_empty(&slots[i], &node->values[i]))
            continue;
        enter_key(printer, slots[i].name);
        print_value(printer, &slots[i], &node->values[i]);
        g_string_truncate(printer->path, outer);
    }
    vf_json_close(&printer->value, '}');
}

/* A path inherits the position of the nearest one above it, so one entry for each line is enough.
 */
static void note_span(Printer *printer, const RrSpan *span)
{
    const RrSpan *outer = printer->enclosing;
    if (!printer->wants_spans || !span->file || !span->line ||
        (outer && outer->line == span->line && g_str_equal(outer->file, span->file)))
        return;
    printer->enclosing = span;
    g_autofree char *file = vf_path_join(*span->file == '/' ? "" : printer->folder, span->file);
    g_autofree char *position = g_strdup_printf("%s:%u:%u", file, span->line, span->column);
    vf_json_member(&printer->spans, printer->path->len ? printer->path->str : ".", position);
}

static void note_placeholder(Printer *printer, const char *construct)
{
    if (g_hash_table_add(printer->named, (void *)construct))
        g_ptr_array_add(printer->placeholders, (void *)construct);
}

static void print_form(Printer *printer, const RrNode *node)
{
    const RrShape *shape = rr_shape(node->kind);
    bool has_tag = shape->form == RR_FORM_TAGGED || shape->form == RR_FORM_VALUE;
    size_t outer = printer->path->len;
    if (has_tag) {
        vf_json_open(&printer->value, '{');
        enter_key(printer, shape->tag);
    }
    if (shape->form == RR_FORM_BARE)
        vf_json_put_string(&printer->value, shape->tag);
    else if (shape->form == RR_FORM_VALUE || shape->form == RR_FORM_NAKED)
        print_value(printer, shape->slots, node->values);
    else
        print_fields(printer, node);
    if (has_tag)
        vf_json_close(&printer->value, '}');
    g_string_truncate(printer->path, outer);
}

static void print_node(Printer *printer, const RrNode *node)
{
    printer->too_large |= printer->value.out->len > MAX_BYTES || printer->value.depth > MAX_DEPTH;
    if (!node || printer->too_large) {
        vf_json_put_string(&printer->value, NULL);
        return;
    }
    g_assert(node->kind != RR_HANDLE);
    if (node->kind == RR_UNSUPPORTED)
        note_placeholder(printer, rr_get_text(node, RR_F_VALUE));
    const RrSpan *outer = printer->enclosing;
    note_span(printer, &node->span);
    print_form(printer, node);
    printer->enclosing = outer;
}

static void finish_notes(Printer *printer, const RrNotes *notes)
{
    VfJsonWriter *writer = &printer->spans;
    vf_json_close(writer, '}');
    if (notes->partial)
        note_placeholder(printer, notes->partial);
    if (printer->placeholders->len) {
        vf_json_key(writer, "partial");
        vf_json_open(writer, '[');
        for (guint i = 0; i < printer->placeholders->len; i++)
            vf_json_put_string(writer, printer->placeholders->pdata[i]);
        vf_json_close(writer, ']');
    }
    if (notes->tool) {
        vf_json_key(writer, "meta");
        vf_json_open(writer, '{');
        vf_json_member(writer, notes->tool, notes->version);
        vf_json_close(writer, '}');
    }
    vf_json_close(writer, '}');
}

int rr_print(const RrNode *program, const RrNotes *notes)
{
    g_autoptr(GString) value = g_string_sized_new(1 << 16);
    g_autoptr(GString) said = g_string_new(NULL);
    g_autoptr(GString) path = g_string_new(NULL);
    g_autoptr(GPtrArray) placeholders = g_ptr_array_new();
    g_autoptr(GHashTable) named = g_hash_table_new(g_str_hash, g_str_equal);
    const char *slash = strrchr(notes->entry, '/');
    g_autofree char *folder = g_strndup(notes->entry, slash ? slash - notes->entry + 1 : 0);
    Printer printer = {.value = {.out = value},
                       .spans = {.out = said, .compact = true},
                       .path = path,
                       .placeholders = placeholders,
                       .named = named,
                       .folder = folder,
                       .wants_spans = vf_driver_wants_notes()};
    vf_json_open(&printer.spans, '{');
    vf_json_key(&printer.spans, "spans");
    vf_json_open(&printer.spans, '{');
    print_node(&printer, program);
    if (printer.too_large) {
        g_autoptr(VfArena) arena = vf_arena_new();
        const char *why = "a program whose model is past the limit of size or depth";
        return rr_print(rr_program(arena, rr_unsupported(arena, why)), notes);
    }
    finish_notes(&printer, notes);
    return vf_driver_finish(value, said);
}
