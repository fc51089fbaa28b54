/* Literals, and the values of const arguments. */
#include "lowering.h"

#include <string.h>

enum {
    BITS_PER_HEX_DIGIT = 4,
    HEX_DIGITS_PER_BYTE = 2,
    MAX_HEX_DIGITS = 32, /* of a u128 */
};

__extension__ typedef unsigned __int128 Uint128;

/* Each of these appends a literal's value as the model spells it. False if it can't read it. */

/* `true`, `97`, or an integer in its wrapper: `Pu128(97)`. */
static bool append_scalar(GString *out, const Dump *value)
{
    if (value && value->first)
        value = value->first;

    g_string_append(out, dump_text(value));
    return out->len > 0;
}

/* `[104, 105]` */
static bool append_bytes(GString *out, const Dump *value)
{
    DUMP_EACH (byte, value)
        g_string_append_printf(out, "%02x", dump_number(byte));
    return dump_count(value) > 0 || dump_is(value, "[]");
}

/* `[104, 105, 0]`. The model leaves out the final NUL. */
static bool append_c_string(GString *out, const Dump *value)
{
    bool has_bytes = append_bytes(out, value);
    if (!has_bytes || out->len < HEX_DIGITS_PER_BYTE)
        return false;

    g_string_truncate(out, out->len - HEX_DIGITS_PER_BYTE);
    return true;
}

typedef struct {
    const char *name; /* of a variant of rustc's LitKind */
    const char *kind; /* the model's */
    bool (*append_value)(GString *out, const Dump *value);
    bool has_type;
} LiteralRule;

static const LiteralRule RULES[] = {
    {.name = "Int", .kind = "int", .append_value = append_scalar, .has_type = true},
    {.name = "Byte", .kind = "int", .append_value = append_scalar, .has_type = true},
    {.name = "Float", .kind = "float", .append_value = dump_unquote, .has_type = true},
    {.name = "Bool", .kind = "bool", .append_value = append_scalar},
    {.name = "Char", .kind = "char", .append_value = dump_unquote},
    {.name = "Str", .kind = "str", .append_value = dump_unquote},
    {.name = "ByteStr", .kind = "byte_str", .append_value = append_bytes},
    {.name = "CStr", .kind = "c_str", .append_value = append_c_string},
};

RrNode *lower_literal(const Lowering *l, const Dump *literal, bool is_negative, RrNode *ty)
{
    const LiteralRule *rule = DUMP_ROW(literal, RULES);
    g_autoptr(GString) value = g_string_new(is_negative ? "-" : "");
    bool is_readable = false;
    if (rule)
        is_readable = rule->append_value(value, literal->first);
    if (!is_readable)
        return placeholder(l, "literal %s", dump_text(literal));

    RrNode *node = rr_node(l->arena, RR_LITERAL);
    rr_set_text(node, RR_F_KIND, rule->kind);
    if (rule->has_type)
        rr_set(node, RR_F_TY, ty);
    return set_text_copy(l, node, RR_F_VALUE, value);
}

static Uint128 parse_hex(const char *digits)
{
    Uint128 bits = 0;
    for (const char *digit = digits; *digit; digit++)
        bits = (bits << BITS_PER_HEX_DIGIT) | (guint)g_ascii_xdigit_value(*digit);
    return bits;
}

/* Fills the empty `out` with an integer of `width` bits, in decimal. printf stops at 64 bits. */
static void write_decimal(GString *out, Uint128 bits, size_t width, bool is_signed)
{
    Uint128 sign_bit = (Uint128)1 << (width - 1);
    bool is_negative = is_signed && (bits & sign_bit);

    /* In two's complement, a negative number's magnitude is 2^width less its bits. */
    Uint128 magnitude = is_negative ? (sign_bit << 1) - bits : bits;
    do {
        g_string_prepend_c(out, (char)('0' + magnitude % 10));
        magnitude /= 10;
    } while (magnitude > 0);

    if (is_negative)
        g_string_prepend_c(out, '-');
}

/* THIR gives a const argument as its bits in hexadecimal, padded to the width of its type. */
RrNode *lower_const_value(const Lowering *l, const Ty *value)
{
    const Ty *ty = ty_arg(value, 0);
    size_t hex_digits = strlen(value->name);
    if (ty->kind != TY_PRIMITIVE || hex_digits == 0 || hex_digits > MAX_HEX_DIGITS)
        return placeholder(l, "const argument of an unusual type");

    Uint128 bits = parse_hex(value->name);
    g_autoptr(GString) text = g_string_new(NULL);
    if (g_str_equal(ty->name, "bool")) {
        g_string_append(text, bits ? "true" : "false");
    } else if (g_str_equal(ty->name, "char")) {
        g_string_append_unichar(text, (gunichar)bits);
    } else {
        bool is_signed = ty->name[0] == 'i';
        write_decimal(text, bits, hex_digits * BITS_PER_HEX_DIGIT, is_signed);
    }
    return set_text_copy(l, rr_node(l->arena, RR_CONST_VALUE), RR_F_VALUE, text);
}
