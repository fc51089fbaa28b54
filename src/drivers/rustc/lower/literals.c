/* Literals, and the values of const arguments. */
#include "lowering.h"

#include <string.h>

__extension__ typedef unsigned __int128 Bits;

static bool spell_int(GString *out, const Dump *value)
{
    return *g_string_append(out, dump_text(value && value->first ? value->first : value))->str;
}

static bool spell_bytes(GString *out, const Dump *value)
{
    DUMP_EACH (byte, value)
        g_string_append_printf(out, "%02x", dump_number(byte));
    return dump_count(value) > 0 || dump_is(value, "[]");
}

static bool spell_c_string(GString *out, const Dump *value)
{
    return spell_bytes(out, value) && out->len >= 2 && g_string_truncate(out, out->len - 2);
}

typedef struct {
    const char *name, *kind;
    bool (*spell)(GString *out, const Dump *value);
    bool has_type;
} LiteralRule;

static const LiteralRule RULES[] = {
    {"Int", "int", spell_int, true},        {"Byte", "int", spell_int, true},
    {"Float", "float", dump_unquote, true}, {"Bool", "bool", spell_int},
    {"Char", "char", dump_unquote},         {"Str", "str", dump_unquote},
    {"ByteStr", "byte_str", spell_bytes},   {"CStr", "c_str", spell_c_string},
};

static RrNode *set_value(const Lowering *l, RrNode *node, const GString *value)
{
    return rr_set_bytes(node, RR_F_VALUE, vf_arena_strndup(l->arena, value->str, value->len),
                        value->len);
}

RrNode *lower_literal(const Lowering *l, const Dump *literal, bool is_negative, RrNode *ty)
{
    const LiteralRule *rule = DUMP_ROW(literal, RULES);
    g_autoptr(GString) value = g_string_new(is_negative ? "-" : "");
    if (!rule || !rule->spell(value, literal->first))
        return placeholder(l, "literal %s", dump_text(literal));
    RrNode *node = NODE(l, RR_LITERAL, {RR_F_TY, rule->has_type ? ty : NULL});
    return set_value(l, rr_set_text(node, RR_F_KIND, rule->kind), value);
}

static void spell_number(GString *out, Bits bits, size_t hex_digits, bool is_signed)
{
    Bits sign = (Bits)1 << (hex_digits * 4 - 1);
    bool is_negative = is_signed && (bits & sign);
    if (is_negative)
        bits = (sign << 1) - bits;
    do
        g_string_prepend_c(out, (char)('0' + bits % 10));
    while (bits /= 10);
    g_string_prepend(out, is_negative ? "-" : "");
}

RrNode *lower_const_value(const Lowering *l, const Ty *value)
{
    const Ty *ty = ty_arg(value, 0);
    size_t hex_digits = strlen(value->name);
    if (ty->kind != TY_PRIMITIVE || hex_digits == 0 || hex_digits > 2 * sizeof(Bits))
        return placeholder(l, "const argument of an unusual type");
    Bits bits = 0;
    for (const char *digit = value->name; *digit; digit++)
        bits = bits << 4 | (guint)g_ascii_xdigit_value(*digit);
    g_autoptr(GString) text = g_string_new(NULL);
    if (g_str_equal(ty->name, "bool"))
        g_string_append(text, bits ? "true" : "false");
    else if (g_str_equal(ty->name, "char"))
        g_string_append_unichar(text, (gunichar)bits);
    else
        spell_number(text, bits, hex_digits, *ty->name == 'i');
    return set_value(l, rr_node(l->arena, RR_CONST_VALUE), text);
}
