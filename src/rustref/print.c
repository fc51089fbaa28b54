/* Writes a tree as JSON, and with it the notes: its placeholders and its span map. */
#include "print.h"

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
    GPtrArray *placeholders, *inputs;
    GHashTable *named, *files; /* what those two hold already */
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

static void note_position(Printer *printer, const char *path, const RrSpan *span)
{
    g_autofree char *file = vf_path_join(*span->file == '/' ? "" : printer->folder, span->file);
    g_autofree char *position = g_strdup_printf("%s:%u:%u", file, span->line, span->column);
    vf_json_member(&printer->spans, *path ? path : ".", position);
    if (g_hash_table_add(printer->files, (void *)span->file))
        g_ptr_array_add(printer->inputs, g_steal_pointer(&file));
}

/* A path inherits the position of the nearest one above it, so one entry for each line is enough.
 */
static void note_span(Printer *printer, const RrNode *node)
{
    const RrSpan *outer = printer->enclosing, *span = &node->span;
    VfList errors = node->kind == RR_ERRORS ? rr_get_list(node, RR_F_ERRORS) : (VfList){0};
    if (errors.len) {
        g_autofree char *path = g_strconcat(printer->path->str, ".errors", NULL);
        span = &((const RrNode *)errors.at[0])->span;
        note_position(printer, printer->path->str, span);
        note_position(printer, path, span);
    } else if (span->file && span->line &&
               !(outer && outer->line == span->line && g_str_equal(outer->file, span->file))) {
        printer->enclosing = span;
        note_position(printer, printer->path->str, span);
    }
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
    if (printer->wants_spans)
        note_span(printer, node);
    print_form(printer, node);
    printer->enclosing = outer;
}

static void print_programs(Printer *printer, VfList programs, VfList revisions)
{
    if (!revisions.len) {
        print_node(printer, programs.at[0]);
        return;
    }
    vf_json_open(&printer->value, '{');
    vf_json_key(&printer->value, "revisions");
    vf_json_open(&printer->value, '{');
    for (guint i = 0; i < programs.len; i++) {
        const char *name = revisions.at[i];
        vf_json_key(&printer->value, name);
        g_string_assign(printer->path, ".revisions");
        vf_json_path_key(printer->path, name, strlen(name));
        print_node(printer, programs.at[i]);
    }
    vf_json_close(&printer->value, '}');
    vf_json_close(&printer->value, '}');
}

static void put_texts(VfJsonWriter *writer, const char *key, const GPtrArray *texts)
{
    if (!texts->len)
        return;
    vf_json_key(writer, key);
    vf_json_open(writer, '[');
    for (guint i = 0; i < texts->len; i++)
        vf_json_put_string(writer, texts->pdata[i]);
    vf_json_close(writer, ']');
}

static void finish_notes(Printer *printer, const RrNotes *notes)
{
    VfJsonWriter *writer = &printer->spans;
    vf_json_close(writer, '}');
    if (notes->partial)
        note_placeholder(printer, notes->partial);
    put_texts(writer, "partial", printer->placeholders);
    for (guint i = 0; i < notes->inputs.len; i++)
        g_ptr_array_add(printer->inputs, g_strdup(notes->inputs.at[i]));
    put_texts(writer, "inputs", printer->inputs);
    if (notes->tool) {
        vf_json_key(writer, "meta");
        vf_json_open(writer, '{');
        vf_json_member(writer, notes->tool, notes->version);
        vf_json_close(writer, '}');
    }
    vf_json_close(writer, '}');
}

static VfList placeholders_for(VfArena *arena, guint count)
{
    const char *why = "a program whose model is past the limit of size or depth";
    VfList programs = {0};
    while (programs.len < count)
        vf_list_push(arena, &programs, rr_program(arena, rr_unsupported(arena, why)));
    return programs;
}

int rr_print_revisions(VfList programs, VfList revisions, const RrNotes *notes)
{
    g_autoptr(VfArena) arena = vf_arena_new();
    g_autoptr(GString) value = g_string_sized_new(1 << 16);
    g_autoptr(GString) said = g_string_new(NULL);
    g_autoptr(GString) path = g_string_new(NULL);
    g_autoptr(GPtrArray) placeholders = g_ptr_array_new();
    g_autoptr(GPtrArray) inputs = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) named = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) files = g_hash_table_new(g_str_hash, g_str_equal);
    const char *entry = notes->entry, *slash = strrchr(entry, '/');
    Printer printer = {.value = {.out = value},
                       .spans = {.out = said, .compact = true},
                       .path = path,
                       .placeholders = placeholders,
                       .inputs = inputs,
                       .named = named,
                       .files = files,
                       .folder = vf_arena_strndup(arena, entry, slash ? slash - entry + 1 : 0),
                       .wants_spans = vf_driver_wants_notes()};
    vf_json_open(&printer.spans, '{');
    vf_json_key(&printer.spans, "spans");
    vf_json_open(&printer.spans, '{');
    print_programs(&printer, programs, revisions);
    if (printer.too_large)
        return rr_print_revisions(placeholders_for(arena, programs.len), revisions, notes);
    finish_notes(&printer, notes);
    return vf_driver_finish(value, said);
}

int rr_print(const RrNode *program, const RrNotes *notes)
{
    void *only = (void *)program;
    return rr_print_revisions((VfList){&only, 1, 1}, (VfList){0}, notes);
}
