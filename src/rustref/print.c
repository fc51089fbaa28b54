/* Writes a tree as JSON, and with it the notes: the placeholders that it has, and the span map,
 * which gives a source position for a jq path. */
#include "print.h"

#include "shape.h"

#include <string.h>

enum {
    INITIAL_BUFFER_SIZE = 1 << 16,

    /* A little under what verdictfs accepts from a side. */
    MAX_BYTES = 250 << 20,
    MAX_DEPTH = VF_JSON_MAX_DEPTH - 8,
};

typedef struct {
    VfJsonWriter value;
    VfJsonWriter notes; /* it is inside the span map for as long as the value is being written */
    GString *path;      /* the jq path of the current node */
    bool too_large;

    bool wants_spans;
    const char *folder;           /* the entry's, with a final slash, or "" */
    const RrSpan *enclosing_span; /* the nearest one above the current node that is in the map */

    /* Each list is in the order of first appearance, and its set keeps duplicates out of it. */
    GPtrArray *placeholders;
    GHashTable *placeholder_set;
    GPtrArray *inputs;
    GHashTable *span_file_set;

    GPtrArray *labels; /* a jq path and its label, in turns */
} Printer;

static void print_node(Printer *printer, const RrNode *node);

static void print_list(Printer *printer, const VfList *list)
{
    size_t path_length = printer->path->len;
    guint count = list ? list->len : 0;

    vf_json_open(&printer->value, '[');
    for (guint i = 0; i < count; i++) {
        vf_json_path_index(printer->path, i);
        print_node(printer, list->at[i]);
        g_string_truncate(printer->path, path_length);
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
    if (slot->holds == RR_HOLDS_NODE)
        return !value->node;
    return value->number == 0;
}

/* Writes `name` in lower case as the next key, and appends it to the path. */
static void enter_key(Printer *printer, const char *name)
{
    g_string_append_c(printer->path, '.');
    size_t key_start = printer->path->len;
    for (const char *c = name; *c; c++)
        g_string_append_c(printer->path, g_ascii_tolower(*c));

    vf_json_key(&printer->value, printer->path->str + key_start);
}

static void print_fields(Printer *printer, const RrNode *node)
{
    const RrSlot *slots = rr_shape(node->kind)->slots;
    size_t path_length = printer->path->len;

    vf_json_open(&printer->value, '{');
    for (size_t i = 0; slots[i].field != RR_F_NONE; i++) {
        if (slots[i].omit_if_empty && is_empty(&slots[i], &node->values[i]))
            continue;

        enter_key(printer, slots[i].name);
        print_value(printer, &slots[i], &node->values[i]);
        g_string_truncate(printer->path, path_length);
    }
    vf_json_close(&printer->value, '}');
}

static void note_position(Printer *printer, const char *path, const RrSpan *span)
{
    const char *folder = g_path_is_absolute(span->file) ? "" : printer->folder;
    g_autofree char *file = vf_path_join(folder, span->file);
    g_autofree char *position = g_strdup_printf("%s:%u:%u", file, span->line, span->column);
    vf_json_member(&printer->notes, *path ? path : ".", position);

    bool is_new_file = g_hash_table_add(printer->span_file_set, (void *)span->file);
    if (is_new_file)
        g_ptr_array_add(printer->inputs, g_steal_pointer(&file));
}

/* A result with errors is at its first error, and so is its list. */
static void note_first_error(Printer *printer, const RrNode *first_error)
{
    g_autofree char *list_path = g_strconcat(printer->path->str, ".errors", NULL);
    note_position(printer, printer->path->str, &first_error->span);
    note_position(printer, list_path, &first_error->span);
}

static bool is_on_same_line(const RrSpan *a, const RrSpan *b)
{
    return a->line == b->line && g_str_equal(a->file, b->file);
}

static void note_span(Printer *printer, const RrNode *node)
{
    if (node->kind == RR_ERRORS) {
        VfList errors = rr_get_list(node, RR_F_ERRORS);
        if (errors.len > 0) {
            note_first_error(printer, errors.at[0]);
            return;
        }
    }

    const RrSpan *span = &node->span;
    if (!span->file || span->line == 0)
        return;

    /* A path that the map lacks has the position of its nearest ancestor. So it is enough to have
     * an entry where the line changes. */
    if (printer->enclosing_span && is_on_same_line(printer->enclosing_span, span))
        return;

    printer->enclosing_span = span;
    note_position(printer, printer->path->str, span);
}

static void note_label(Printer *printer, const char *label)
{
    g_ptr_array_add(printer->labels, g_strdup(printer->path->str));
    g_ptr_array_add(printer->labels, g_strdup(label));
}

static void note_placeholder(Printer *printer, const char *construct)
{
    bool is_new = g_hash_table_add(printer->placeholder_set, (void *)construct);
    if (is_new)
        g_ptr_array_add(printer->placeholders, (void *)construct);
}

static void print_in_form(Printer *printer, const RrNode *node)
{
    const RrShape *shape = rr_shape(node->kind);
    if (shape->form == RR_FORM_TAG_ONLY) {
        vf_json_put_string(&printer->value, shape->tag);
        return;
    }

    size_t path_length = printer->path->len;
    bool has_tag = shape->form == RR_FORM_TAGGED || shape->form == RR_FORM_VALUE;
    if (has_tag) {
        vf_json_open(&printer->value, '{');
        enter_key(printer, shape->tag);
    }

    if (shape->form == RR_FORM_VALUE || shape->form == RR_FORM_UNTAGGED_VALUE)
        print_value(printer, &shape->slots[0], &node->values[0]);
    else
        print_fields(printer, node);

    if (has_tag)
        vf_json_close(&printer->value, '}');
    g_string_truncate(printer->path, path_length);
}

static void print_node(Printer *printer, const RrNode *node)
{
    if (printer->value.out->len > MAX_BYTES || printer->value.depth > MAX_DEPTH)
        printer->too_large = true;

    /* Output that is too large will be thrown away, so `null` is the quickest way to finish it. */
    if (!node || printer->too_large) {
        vf_json_put_string(&printer->value, NULL);
        return;
    }

    g_assert(node->kind != RR_HANDLE);
    if (node->kind == RR_UNSUPPORTED)
        note_placeholder(printer, rr_get_text(node, RR_F_VALUE));
    if (node->span.label)
        note_label(printer, node->span.label);

    const RrSpan *outer_span = printer->enclosing_span;
    if (printer->wants_spans)
        note_span(printer, node);
    print_in_form(printer, node);
    printer->enclosing_span = outer_span;
}

static void print_programs(Printer *printer, VfList programs, VfList revisions)
{
    if (revisions.len == 0) {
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

static void put_list_unless_empty(VfJsonWriter *writer, const char *key, const GPtrArray *texts)
{
    if (texts->len == 0)
        return;

    vf_json_key(writer, key);
    vf_json_open(writer, '[');
    for (guint i = 0; i < texts->len; i++)
        vf_json_put_string(writer, texts->pdata[i]);
    vf_json_close(writer, ']');
}

static void put_labels_unless_empty(VfJsonWriter *writer, const GPtrArray *labels)
{
    if (labels->len == 0)
        return;

    vf_json_key(writer, "labels");
    vf_json_open(writer, '{');
    for (guint i = 0; i < labels->len; i += 2)
        vf_json_member(writer, labels->pdata[i], labels->pdata[i + 1]);
    vf_json_close(writer, '}');
}

static void start_notes(Printer *printer)
{
    vf_json_open(&printer->notes, '{');
    vf_json_key(&printer->notes, "spans");
    vf_json_open(&printer->notes, '{');
}

static void finish_notes(Printer *printer, const RrNotes *notes)
{
    VfJsonWriter *writer = &printer->notes;
    vf_json_close(writer, '}'); /* the span map */
    put_labels_unless_empty(writer, printer->labels);

    for (guint i = 0; i < notes->unchecked.len; i++)
        note_placeholder(printer, notes->unchecked.at[i]);
    if (notes->partial)
        note_placeholder(printer, notes->partial);
    put_list_unless_empty(writer, "partial", printer->placeholders);

    for (guint i = 0; i < notes->inputs.len; i++)
        g_ptr_array_add(printer->inputs, g_strdup(notes->inputs.at[i]));
    put_list_unless_empty(writer, "inputs", printer->inputs);

    if (notes->renders) {
        vf_json_key(writer, "renders");
        vf_json_put_bool(writer, true);
    }

    if (notes->tool) {
        vf_json_key(writer, "meta");
        vf_json_open(writer, '{');
        vf_json_member(writer, notes->tool, notes->version);
        vf_json_close(writer, '}');
    }
    vf_json_close(writer, '}');
}

static VfList too_large_placeholders(VfArena *arena, guint count)
{
    const char *why = "a program whose model is past the limit of size or depth";
    VfList programs = {0};
    while (programs.len < count)
        vf_list_push(arena, &programs, rr_program(arena, rr_unsupported(arena, why)));
    return programs;
}

/* "a/b/" for "a/b/main.rs", and "" for "main.rs". */
static const char *folder_prefix(VfArena *arena, const char *path)
{
    const char *slash = strrchr(path, '/');
    if (!slash)
        return "";
    return vf_arena_strndup(arena, path, slash + 1 - path);
}

int rr_print_revisions(VfList programs, VfList revisions, const RrNotes *notes)
{
    g_autoptr(VfArena) arena = vf_arena_new();
    g_autoptr(GString) value_text = g_string_sized_new(INITIAL_BUFFER_SIZE);
    g_autoptr(GString) notes_text = g_string_new(NULL);
    g_autoptr(GString) path = g_string_new(NULL);
    g_autoptr(GPtrArray) placeholders = g_ptr_array_new();
    g_autoptr(GHashTable) placeholder_set = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) inputs = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) span_file_set = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) labels = g_ptr_array_new_with_free_func(g_free);
    Printer printer = {
        .value = {.out = value_text},
        .notes = {.out = notes_text, .compact = true},
        .path = path,
        .wants_spans = vf_driver_wants_notes(),
        .folder = folder_prefix(arena, notes->entry),
        .placeholders = placeholders,
        .placeholder_set = placeholder_set,
        .inputs = inputs,
        .span_file_set = span_file_set,
        .labels = labels,
    };

    start_notes(&printer);
    print_programs(&printer, programs, revisions);
    if (printer.too_large)
        return rr_print_revisions(too_large_placeholders(arena, programs.len), revisions, notes);

    finish_notes(&printer, notes);
    return vf_driver_finish(value_text, notes_text);
}

int rr_print(const RrNode *program, const RrNotes *notes)
{
    void *only_program = (void *)program;
    VfList programs = {.at = &only_program, .len = 1, .capacity = 1};
    VfList no_revisions = {0};
    return rr_print_revisions(programs, no_revisions, notes);
}
