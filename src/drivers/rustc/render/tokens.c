/* Strings, numbers and flags, and JSON that has no form. */
#include "printer.h"
#include "verdictfs/base/text.h"

#include <string.h>

#define PRIMITIVES                                                                                 \
    "bool char str u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize f16 f32 f64 f128 !"

/* Words that mean something in the forms' texts. */
#define RESERVED_WORDS                                                                             \
    "as asm async await become break coerce const continue crate dyn else false fn for "           \
    "format_args if in json let literal loop match missing move mut needless never_to_any "        \
    "not_a_list return true undeclared unsafe unsupported use while yield"

/* The flags that are not written as their key and a space. */
static const struct {
    const char *key, *text;
} FLAGS[] = {
    {.key = "inclusive", .text = "="},       {.key = "labeled", .text = "'label: "},
    {.key = "maybe", .text = "?"},           {.key = "mutable", .text = "mut "},
    {.key = "naked", .text = "#[naked] "},   {.key = "negative", .text = "!"},
    {.key = "repeat", .text = "#[repeat] "}, {.key = "variadic", .text = ", ..."},
};

static bool is_quoted(const char *token, size_t length, const char *text)
{
    return length == strlen(text) + 2 && memcmp(token + 1, text, length - 2) == 0;
}

bool has_type(const VfJson *value, VfJsonType type)
{
    return value && value->type == type;
}

bool is_key(const VfJson *member, const char *key)
{
    return member && member->key && is_quoted(member->key, member->key_length, key);
}

bool is_string(const VfJson *value, const char *text)
{
    return has_type(value, VF_JSON_STRING) && is_quoted(value->text, value->length, text);
}

bool has_keys(const VfJson *value, const char *const *keys)
{
    if (!has_type(value, VF_JSON_OBJECT))
        return false;

    VF_JSON_EACH (member, value)
        if (!keys[member->index] || !is_key(member, keys[member->index]))
            return false;
    return !keys[value->count];
}

const VfJson *member_of(const VfJson *object, const char *key)
{
    VF_JSON_EACH (member, object)
        if (is_key(member, key))
            return member;
    return NULL;
}

const VfJson *content_of(const VfJson *value, const char *kind)
{
    if (!has_type(value, VF_JSON_OBJECT) || value->count != 1)
        return NULL;
    if (kind && !is_key(value->first, kind))
        return NULL;
    return value->first;
}

bool is_integer_string(const VfJson *value)
{
    if (!has_type(value, VF_JSON_STRING))
        return false;

    const char *digits = value->text + 1;
    if (*digits == '-')
        digits++;
    size_t count = strspn(digits, "0123456789");
    return count > 0 && digits[count] == '"';
}

bool is_primitive_name(const char *name)
{
    return vf_is_one_of(name, PRIMITIVES);
}

static bool is_identifier(const char *text)
{
    for (const char *at = text; *at; at++)
        if (vf_is_ascii(*at) && !g_ascii_isalnum(*at) && *at != '_')
            return false;
    return *text && !g_ascii_isdigit(*text);
}

const char *spell_name(VfArena *arena, const char *token, size_t length)
{
    const char *name = vf_arena_strndup(arena, token + 1, length - 2);
    if (!is_identifier(name))
        return vf_arena_printf(arena, "r#\"%s\"", name);
    if (vf_is_one_of(name, RESERVED_WORDS))
        return vf_arena_printf(arena, "r#%s", name);
    return name;
}

void put_token(Printer *printer, const VfJson *value)
{
    g_string_append_len(printer->out, value->text, value->length);
}

void put_unquoted(Printer *printer, const VfJson *string)
{
    g_string_append_len(printer->out, string->text + 1, string->length - 2);
}

bool print_name(Printer *printer, const VfJson *value)
{
    if (value->type != VF_JSON_STRING)
        return false;
    put(printer, spell_name(printer->arena, value->text, value->length));
    return true;
}

bool print_field_name(Printer *printer, const VfJson *value)
{
    if (!is_integer_string(value))
        return print_name(printer, value);
    put_unquoted(printer, value);
    return true;
}

bool print_string(Printer *printer, const VfJson *value)
{
    if (value->type != VF_JSON_STRING)
        return false;
    put_token(printer, value);
    return true;
}

bool print_number(Printer *printer, const VfJson *value)
{
    if (value->type != VF_JSON_NUMBER)
        return false;
    put_token(printer, value);
    return true;
}

bool print_constant(Printer *printer, const VfJson *value)
{
    if (!is_integer_string(value))
        return print_string(printer, value);
    put_unquoted(printer, value);
    return true;
}

bool print_primitive(Printer *printer, const VfJson *value)
{
    if (value->type != VF_JSON_STRING)
        return false;

    g_autofree char *name = g_strndup(value->text + 1, value->length - 2);
    if (is_primitive_name(name))
        put(printer, name);
    else
        g_string_append_printf(printer->out, "primitive!(\"%s\")", name);
    return true;
}

bool print_operator(Printer *printer, const VfJson *value)
{
    if (is_string(value, "and"))
        put(printer, "&&");
    else if (is_string(value, "or"))
        put(printer, "||");
    else
        return print_name(printer, value);
    return true;
}

static void put_flag(Printer *printer, const VfJson *flag)
{
    for (size_t i = 0; i < G_N_ELEMENTS(FLAGS); i++) {
        if (is_key(flag, FLAGS[i].key)) {
            put(printer, FLAGS[i].text);
            return;
        }
    }
    g_string_append_len(printer->out, flag->key + 1, flag->key_length - 2);
    put(printer, " ");
}

bool print_flag(Printer *printer, const VfJson *value)
{
    if (vf_json_is_true(value)) {
        put_flag(printer, value);
    } else if (value->type != VF_JSON_BOOL) {
        /* Flags stand side by side, so the text must say which one this is. */
        put(printer, "#[");
        g_string_append_len(printer->out, value->key, value->key_length);
        put(printer, ": ");
        print_json(printer, value);
        put(printer, "] ");
    }
    return true;
}

bool print_pointer_flag(Printer *printer, const VfJson *value)
{
    if (value->type != VF_JSON_BOOL)
        return false;
    put(printer, vf_json_is_true(value) ? "mut" : "const");
    return true;
}

bool print_placeholder(Printer *printer, const VfJson *value)
{
    const VfJson *name = content_of(value, "unsupported");
    if (!has_type(name, VF_JSON_STRING))
        return false;

    put(printer, "unsupported!(");
    put_token(printer, name);
    put(printer, ")");
    return true;
}

void print_json(Printer *printer, const VfJson *value)
{
    if (printer->is_label && printer->out->len > MAX_LABEL)
        return;
    if (print_placeholder(printer, value))
        return;
    if (defs_find(printer, value) && print_def(printer, value))
        return;

    bool is_object = value->type == VF_JSON_OBJECT;
    if (!is_object && value->type != VF_JSON_ARRAY) {
        put_token(printer, value);
        return;
    }

    put(printer, is_object ? "{" OPEN : "[" OPEN);
    VF_JSON_EACH (child, value) {
        if (child->index > 0)
            put(printer, "," BREAK);
        if (is_object) {
            g_string_append_len(printer->out, child->key, child->key_length);
            put(printer, ": ");
        }
        print_json(printer, child);
    }
    put(printer, is_object ? CLOSE "}" : CLOSE "]");
}
