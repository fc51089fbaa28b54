/* JSON that keeps its spelling: key order, duplicate keys, numbers and escapes stay as printed. */
#pragma once

#include "verdictfs/base/arena.h"

#include <stdbool.h>

enum {
    VF_JSON_MAX_DEPTH = 10000,
    VF_JSON_INDENT = 2 /* spaces for each level, in laid-out text */
};

typedef enum {
    VF_JSON_NULL,
    VF_JSON_BOOL,
    VF_JSON_NUMBER,
    VF_JSON_STRING,
    VF_JSON_ARRAY,
    VF_JSON_OBJECT,
} VfJsonType;

/* A value. It points into the text that it was parsed from. */
typedef struct VfJson {
    const char *text;     /* as spelled, with its quotes or brackets */
    const char *key;      /* as spelled, with its quotes; NULL unless this is an object's member */
    struct VfJson *first; /* child */
    struct VfJson *next;  /* sibling */
    struct VfJson *parent;
    guint32 length, key_length;
    guint32 count; /* of children */
    guint32 index; /* among its parent's children */
    VfJsonType type;
} VfJson;

/* Loops over the children of a value, which may be NULL. */
#define VF_JSON_EACH(child, container)                                                             \
    for (const VfJson *child = (container) ? (container)->first : NULL; (child);                   \
         (child) = (child)->next)

/* Parses exactly one value, in UTF-8, after an optional BOM. An error gives line and column. */
const VfJson *vf_json_parse(VfArena *arena, const char *text, size_t length, GError **error);

/* Checks as vf_json_parse does, and lays the value out with two spaces a level, one member a line
 * and a final newline. Fails if the result would be longer than `limit`. */
GString *vf_json_reindent(const char *text, size_t length, size_t limit, GError **error);

/* Upper bounds for any text: the length of what vf_json_reindent makes, the number of values that
 * vf_json_parse makes, and the length of the lines that vf_json_put_lines writes in a member. */
size_t vf_json_max_indented_length(const char *text, size_t length);
size_t vf_json_max_values(const char *text, size_t length);
size_t vf_json_max_lines_length(const char *bytes, size_t length);

/* These take NULL, or a value of another type, and then return NULL or the fallback. */
const VfJson *vf_json_get(const VfJson *object, const char *key);
const char *vf_json_string(VfArena *arena, const VfJson *value);
gint64 vf_json_int(const VfJson *value, gint64 fallback);
bool vf_json_is_true(const VfJson *value);

/* Appends the bytes that a well-formed string token, quotes included, stands for. */
void vf_json_unquote(GString *out, const char *token, size_t length);

/* Appends a string token. A byte that is not UTF-8 becomes \udc80 to \udcff, as in Python, and
 * vf_json_unquote turns that back. */
void vf_json_quote(GString *out, const char *bytes, size_t length);

/* Appends one step of a jq path: `.name`, `["odd name"]` or `[3]`. The path so far may be empty. */
void vf_json_path_key(GString *path, const char *key, size_t length);
void vf_json_path_index(GString *path, guint index);

/* Writes to `out`, laid out as vf_json_reindent would, or on one line if `compact`. Set those two
 * and leave the rest zero. The outermost value is followed by a newline. */
typedef struct {
    GString *out;
    bool compact;
    int depth;
    bool has_members; /* the innermost open container is not empty */
    bool after_key;
} VfJsonWriter;

void vf_json_open(VfJsonWriter *writer, char bracket);
void vf_json_close(VfJsonWriter *writer, char bracket);
void vf_json_key(VfJsonWriter *writer, const char *key);
void vf_json_put_string(VfJsonWriter *writer, const char *text); /* NULL gives null */
void vf_json_put_bytes(VfJsonWriter *writer, const char *bytes, size_t length);
void vf_json_put_int(VfJsonWriter *writer, gint64 number);
void vf_json_put_bool(VfJsonWriter *writer, bool truth);
void vf_json_put_value(VfJsonWriter *writer, const VfJson *value);
/* An array with a string for each line, which keeps its line ending. */
void vf_json_put_lines(VfJsonWriter *writer, const char *bytes, size_t length);
/* A key and its value. */
void vf_json_member(VfJsonWriter *writer, const char *key, const char *text);
void vf_json_member_int(VfJsonWriter *writer, const char *key, gint64 number);
/* A key or a scalar that is already spelled as JSON. */
void vf_json_spelled_key(VfJsonWriter *writer, const char *token, size_t length);
void vf_json_put_spelled(VfJsonWriter *writer, const char *token, size_t length);
