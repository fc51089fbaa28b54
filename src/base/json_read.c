/* JSON's grammar. One reader serves parsing, where it builds nodes, and re-indenting, where it
 * feeds a writer. It keeps its own stack, so that depth costs no C stack. */
#include "json_scan.h"

typedef struct {
    JsonScanner scanner;
    char closers[VF_JSON_MAX_DEPTH]; /* the closing bracket of each open container */
    int depth;
    const char *key; /* the latest one */
    size_t key_length;

    /* When re-indenting. */
    VfJsonWriter *writer;
    size_t max_output_length;

    /* When parsing. */
    VfArena *arena;
    VfJson *container; /* the innermost open one */
    VfJson *last;      /* the node that was last added or closed */
} Reader;

static void append_child(Reader *reader, VfJson *node)
{
    VfJson *container = reader->container;
    if (container->count == 0)
        container->first = node;
    else
        reader->last->next = node;

    node->parent = container;
    node->index = container->count;
    container->count++;

    if (container->type == VF_JSON_OBJECT) {
        node->key = reader->key;
        node->key_length = reader->key_length;
    }
}

static void add_node(Reader *reader, VfJsonType type, const char *text)
{
    VfJson *node = VF_NEW(reader->arena, VfJson);
    node->type = type;
    node->text = text;
    node->length = reader->scanner.at - text;

    if (reader->container)
        append_child(reader, node);
    reader->last = node;
}

static bool is_in_object(const Reader *reader)
{
    return reader->depth > 0 && reader->closers[reader->depth - 1] == '}';
}

/* key = string ":" */
static bool read_key(Reader *reader)
{
    JsonScanner *scanner = &reader->scanner;
    vf_json_skip_space(scanner);
    if (peek(scanner) != '"')
        return vf_json_scan_fail(scanner, "expected a key in double quotes");

    reader->key = scanner->at;
    if (!vf_json_scan_string(scanner))
        return false;
    reader->key_length = scanner->at - reader->key;
    if (reader->writer)
        vf_json_spelled_key(reader->writer, reader->key, reader->key_length);

    vf_json_skip_space(scanner);
    if (!accept(scanner, ':'))
        return vf_json_scan_fail(scanner, "expected ':'");
    return true;
}

static bool open_container(Reader *reader)
{
    if (reader->depth == VF_JSON_MAX_DEPTH)
        return vf_json_scan_fail(&reader->scanner, "nested deeper than the limit of 10000 levels");

    const char *bracket = reader->scanner.at++;
    bool is_object = *bracket == '{';
    reader->closers[reader->depth] = is_object ? '}' : ']';
    reader->depth++;

    if (reader->writer) {
        vf_json_open(reader->writer, *bracket);
    } else {
        add_node(reader, is_object ? VF_JSON_OBJECT : VF_JSON_ARRAY, bracket);
        reader->container = reader->last;
    }
    return true;
}

static void close_container(Reader *reader)
{
    reader->depth--;
    if (reader->writer) {
        vf_json_close(reader->writer, reader->closers[reader->depth]);
        return;
    }

    VfJson *closed = reader->container;
    closed->length = reader->scanner.at - closed->text;
    reader->last = closed;
    reader->container = closed->parent;
}

/* Reads all the closing brackets that come next, and the space after them. */
static void close_containers(Reader *reader)
{
    JsonScanner *scanner = &reader->scanner;
    vf_json_skip_space(scanner);
    while (reader->depth > 0 && accept(scanner, reader->closers[reader->depth - 1])) {
        close_container(reader);
        vf_json_skip_space(scanner);
    }
}

static bool read_scalar(Reader *reader)
{
    const char *text = reader->scanner.at;
    VfJsonType type;
    if (!vf_json_scan_scalar(&reader->scanner, &type))
        return false;

    if (reader->writer)
        vf_json_put_spelled(reader->writer, text, reader->scanner.at - text);
    else
        add_node(reader, type, text);
    return true;
}

/* Reads a key if one is due, and then a scalar or an opening bracket. */
static bool read_start_of_value(Reader *reader)
{
    if (is_in_object(reader) && !read_key(reader))
        return false;

    vf_json_skip_space(&reader->scanner);
    char first = peek(&reader->scanner);
    if (first == '{' || first == '[')
        return open_container(reader);
    return read_scalar(reader);
}

static bool is_output_too_long(const Reader *reader)
{
    return reader->writer && reader->writer->out->len > reader->max_output_length;
}

static bool read_document(Reader *reader)
{
    JsonScanner *scanner = &reader->scanner;
    vf_json_skip_bom(scanner);

    while (!is_output_too_long(reader)) {
        int depth_before = reader->depth;
        if (!read_start_of_value(reader))
            return false;
        close_containers(reader);

        bool first_child_is_next = reader->depth > depth_before;
        if (first_child_is_next)
            continue;
        if (reader->depth == 0 && scanner->at < scanner->end)
            return vf_json_scan_fail(scanner, "more text after the value");
        if (reader->depth == 0)
            return true;
        if (!accept(scanner, ','))
            return vf_json_scan_fail(scanner, "expected ',' or a closing bracket");
    }
    return false;
}

static bool fail_at_position(const JsonScanner *scanner, const char *text, GError **error)
{
    size_t line = 1;
    size_t column = 1;
    for (const char *at = text; at < scanner->at; at++) {
        if (*at == '\n') {
            line++;
            column = 1;
        } else {
            column++;
        }
    }
    return vf_fail(error, "line %zu, column %zu: %s", line, column, scanner->problem);
}

static bool read_text(Reader *reader, const char *text, size_t length, GError **error)
{
    if (length > G_MAXINT32)
        return vf_fail(error, "longer than the limit of 2 GiB");

    reader->scanner = (JsonScanner){.at = text, .end = text + length};
    bool is_well_formed = read_document(reader);
    if (is_output_too_long(reader))
        return vf_fail(error, "once indented, longer than the limit of %zu MiB",
                       reader->max_output_length >> 20);
    if (!is_well_formed)
        return fail_at_position(&reader->scanner, text, error);
    return true;
}

const VfJson *vf_json_parse(VfArena *arena, const char *text, size_t length, GError **error)
{
    Reader reader = {.arena = arena};
    if (!read_text(&reader, text, length, error))
        return NULL;
    return reader.last;
}

GString *vf_json_reindent(const char *text, size_t length, size_t limit, GError **error)
{
    g_autoptr(GString) out = g_string_sized_new(length + 1);
    VfJsonWriter writer = {.out = out};
    Reader reader = {.writer = &writer, .max_output_length = limit};
    if (!read_text(&reader, text, length, error))
        return NULL;
    return g_steal_pointer(&out);
}
