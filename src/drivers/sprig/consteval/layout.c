/* The sizes of types. Of the enums with fields, only an Option of a pointer is worked out. */
#include "consteval/machine.h"
#include "expand/attributes.h"
#include "traits/objects.h"

/* rustc refuses a larger type. */
#define MAX_OBJECT_SIZE ((guint64)1 << 61)

static Layout scalar_layout(guint64 size)
{
    return (Layout){.size = size, .align = size};
}

static guint64 round_up(guint64 size, guint64 align)
{
    return (size + align - 1) / align * align;
}

typedef enum {
    FIELDS_REORDERED, /* Rust's own order needs no padding between them */
    FIELDS_IN_ORDER,
    FIELDS_OVERLAID
} FieldOrder;

static Layout layout_of_fields(Machine *m, VfList types, FieldOrder order)
{
    Layout whole = {.align = 1};
    EACH (Type, type, types) {
        Layout field = layout_of(m, type);
        if (order == FIELDS_IN_ORDER)
            whole.size = round_up(whole.size, field.align);

        if (order == FIELDS_OVERLAID)
            whole.size = MAX(whole.size, field.size);
        else
            whole.size += field.size;
        whole.align = MAX(whole.align, field.align);
        if (whole.size >= MAX_OBJECT_SIZE)
            give_up(m);
    }

    whole.size = round_up(whole.size, whole.align);
    return whole;
}

static bool read_alignment(const Token *open, Uint128 *align)
{
    enum {
        MAX_ALIGNMENT = 1 << 29
    };

    if (!token_is(open, "(") || open[1].kind != TOKEN_INT || !literal_integer(open + 1, align))
        return false;
    return *align > 0 && *align <= MAX_ALIGNMENT;
}

/* The greatest `n` of the type's `#[repr(align(n))]`, or 1. */
static guint64 requested_alignment(Machine *m, const Node *adt)
{
    Uint128 greatest = 1;
    EACH (Node, attribute, adt->attributes) {
        if (!attribute_is(attribute, "repr"))
            continue;

        TokenRange hints = attribute_arguments(attribute);
        for (const Token *hint = hints.begin; hint < hints.end; hint++) {
            Uint128 align = 1;
            if (token_is(hint, "align") && !read_alignment(hint + 1, &align))
                give_up(m);
            greatest = MAX(greatest, align);
        }
    }
    return greatest;
}

static Layout layout_of_struct_or_union(Machine *m, const Type *type)
{
    const Node *node = type->def->node;
    VfList types = {0};
    EACH (Node, field, node->list)
        vf_list_push(m->session->arena, &types, instantiate_node(m->in, field->type, type->args));

    FieldOrder order = has_repr(node, "C") ? FIELDS_IN_ORDER : FIELDS_REORDERED;
    if (node->kind == N_UNION)
        order = FIELDS_OVERLAID;

    Layout layout = layout_of_fields(m, types, order);
    if (has_repr(node, "simd")) {
        bool is_power_of_two = layout.size > 0 && (layout.size & (layout.size - 1)) == 0;
        if (!is_power_of_two)
            give_up(m);
        layout.align = layout.size;
    }

    layout.align = MAX(layout.align, requested_alignment(m, node));
    layout.size = round_up(layout.size, layout.align);
    return layout;
}

static bool is_never_null(const Type *type)
{
    if (type->kind == TY_ADT)
        return is_lang(type->def, "owned_box") && type_arg(type, 1)->def &&
               def_is_external(type_arg(type, 1)->def);
    return type->kind == TY_REF || type->kind == TY_FN_POINTER;
}

static Layout layout_of_enum(Machine *m, const Type *type)
{
    const Node *node = type->def->node;
    if (is_lang(type->def, "Option") && is_never_null(type_arg(type, 0)))
        return layout_of(m, type_arg(type, 0));
    if (all_fields(m->session, node).len || has_repr(node, "C align") || !node->list.len)
        give_up(m);
    if (has_repr(node, INTEGER_TYPES))
        return layout_of(m, discriminant_type(m->program, node));

    EACH (Node, variant, node->list)
        if (variant->discriminant || node->list.len > G_MAXUINT8)
            give_up(m);
    return (Layout){.size = node->list.len > 1 ? 1 : 0, .align = 1};
}

static Layout layout_of_adt(Machine *m, const Type *type)
{
    if (type->def->unsupported || has_repr(type->def->node, "packed"))
        give_up(m);
    if (def_is(type->def, N_ENUM))
        return layout_of_enum(m, type);
    return layout_of_struct_or_union(m, type);
}

static Layout layout_of_array(Machine *m, const Type *type)
{
    const Type *length = type_arg(type, 1);
    if (length->kind != TY_CONST)
        give_up(m);

    Layout layout = layout_of(m, type_arg(type, 0));
    guint64 count = g_ascii_strtoull(length->name, NULL, 10);
    if (layout.size && count >= MAX_OBJECT_SIZE / layout.size)
        give_up(m);

    layout.size *= count;
    return layout;
}

static Layout layout_of_pointer(Machine *m, const Type *type)
{
    const Type *tail = tail_of(m->in, type_arg(type, 0));
    if (type_is_abstract(tail) || tail->kind == TY_VAR)
        give_up(m);

    Layout layout = scalar_layout(GLIB_SIZEOF_VOID_P);
    if (is_unsized(tail))
        layout.size *= 2;
    return layout;
}

static Layout layout_by_kind(Machine *m, const Type *type)
{
    switch (type->kind) {
    case TY_BOOL:
        return scalar_layout(1);
    case TY_CHAR:
        return scalar_layout(sizeof(gunichar));
    case TY_INT:
    case TY_FLOAT:
        return scalar_layout(integer_bits(type) / CHAR_BIT);
    case TY_FN_POINTER:
        return scalar_layout(GLIB_SIZEOF_VOID_P);
    case TY_REF:
    case TY_POINTER:
        return layout_of_pointer(m, type);
    case TY_TUPLE:
        return layout_of_fields(m, type->args, FIELDS_REORDERED);
    case TY_ARRAY:
        return layout_of_array(m, type);
    case TY_ADT:
        return layout_of_adt(m, type);
    default:
        give_up(m);
    }
}

Layout layout_of(Machine *m, Type *type)
{
    spend_steps(m, 1);
    step_in(m->in);
    Layout layout = layout_by_kind(m, shallow_resolve(type));
    step_out(m->in);
    return layout;
}
