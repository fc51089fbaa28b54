#include "verdictfs/base.h"

#include <string.h>

static void new_line(VfJsonWriter *writer)
{
    if (writer->compact)
        return;

    size_t start = writer->out->len;
    size_t indent = VF_JSON_INDENT * (size_t)writer->depth;
    g_string_set_size(writer->out, start + 1 + indent);
    writer->out->str[start] = '\n';
    memset(writer->out->str + start + 1, ' ', indent);
}

/* Writes what separates a key or a value from the one before it. */
static void begin_item(VfJsonWriter *writer)
{
    if (!writer->after_key && writer->depth > 0) {
        if (writer->has_members)
            g_string_append_c(writer->out, ',');
        new_line(writer);
    }
    writer->after_key = false;
}

static void end_value(VfJsonWriter *writer)
{
    writer->has_members = true;
    if (writer->depth == 0)
        g_string_append_c(writer->out, '\n');
}

static void end_key(VfJsonWriter *writer)
{
    g_string_append_c(writer->out, ':');
    if (!writer->compact)
        g_string_append_c(writer->out, ' ');
    writer->after_key = true;
}

void vf_json_open(VfJsonWriter *writer, char bracket)
{
    begin_item(writer);
    g_string_append_c(writer->out, bracket);
    writer->depth++;
    writer->has_members = false;
}

void vf_json_close(VfJsonWriter *writer, char bracket)
{
    writer->depth--;
    if (writer->has_members)
        new_line(writer);
    g_string_append_c(writer->out, bracket);
    end_value(writer);
}

void vf_json_key(VfJsonWriter *writer, const char *key)
{
    begin_item(writer);
    vf_json_quote(writer->out, key, strlen(key));
    end_key(writer);
}

void vf_json_spelled_key(VfJsonWriter *writer, const char *token, size_t length)
{
    begin_item(writer);
    g_string_append_len(writer->out, token, length);
    end_key(writer);
}

void vf_json_put_spelled(VfJsonWriter *writer, const char *token, size_t length)
{
    begin_item(writer);
    g_string_append_len(writer->out, token, length);
    end_value(writer);
}

static void put_word(VfJsonWriter *writer, const char *word)
{
    vf_json_put_spelled(writer, word, strlen(word));
}

void vf_json_put_bytes(VfJsonWriter *writer, const char *bytes, size_t length)
{
    begin_item(writer);
    vf_json_quote(writer->out, bytes, length);
    end_value(writer);
}

void vf_json_put_string(VfJsonWriter *writer, const char *text)
{
    if (text)
        vf_json_put_bytes(writer, text, strlen(text));
    else
        put_word(writer, "null");
}

void vf_json_put_int(VfJsonWriter *writer, gint64 number)
{
    char digits[sizeof "-9223372036854775808"];
    int length = g_snprintf(digits, sizeof digits, "%" G_GINT64_FORMAT, number);
    vf_json_put_spelled(writer, digits, length);
}

void vf_json_put_bool(VfJsonWriter *writer, bool truth)
{
    put_word(writer, truth ? "true" : "false");
}

void vf_json_put_value(VfJsonWriter *writer, const VfJson *value)
{
    if (value->type != VF_JSON_ARRAY && value->type != VF_JSON_OBJECT) {
        vf_json_put_spelled(writer, value->text, value->length);
        return;
    }

    vf_json_open(writer, value->text[0]);
    VF_JSON_EACH (child, value) {
        if (child->key)
            vf_json_spelled_key(writer, child->key, child->key_length);
        vf_json_put_value(writer, child);
    }
    vf_json_close(writer, value->text[value->length - 1]);
}

void vf_json_put_lines(VfJsonWriter *writer, const char *bytes, size_t length)
{
    vf_json_open(writer, '[');
    size_t at = 0;
    while (at < length) {
        const char *newline = memchr(bytes + at, '\n', length - at);
        size_t end = newline ? (size_t)(newline - bytes) + 1 : length;
        vf_json_put_bytes(writer, bytes + at, end - at);
        at = end;
    }
    vf_json_close(writer, ']');
}

void vf_json_member(VfJsonWriter *writer, const char *key, const char *text)
{
    vf_json_key(writer, key);
    vf_json_put_string(writer, text);
}

void vf_json_member_int(VfJsonWriter *writer, const char *key, gint64 number)
{
    vf_json_key(writer, key);
    vf_json_put_int(writer, number);
}
