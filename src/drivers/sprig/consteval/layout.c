/* The sizes of types. An enum's depends on its niches, and is not worked out. */
#include "consteval/machine.h"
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

/* Rust's own order of fields needs no padding between them. */
static Layout layout_of_fields(Machine *m, VfList types, bool keeps_order)
{
    Layout whole = {.align = 1};
    EACH (Type, type, types) {
        Layout field = layout_of(m, type);
        if (keeps_order)
            whole.size = round_up(whole.size, field.align);

        whole.size += field.size;
        whole.align = MAX(whole.align, field.align);
        if (whole.size >= MAX_OBJECT_SIZE)
            give_up(m);
    }

    whole.size = round_up(whole.size, whole.align);
    return whole;
}

static Layout layout_of_struct(Machine *m, const Type *type)
{
    const Node *node = type->def->node;
    if (node->kind != N_STRUCT || has_repr(node, "packed align simd"))
        give_up(m);

    VfList types = {0};
    EACH (Node, field, node->list)
        vf_list_push(m->session->arena, &types, instantiate_node(m->in, field->type, type->args));
    return layout_of_fields(m, types, /*keeps_order=*/has_repr(node, "C"));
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
        return layout_of_fields(m, type->args, /*keeps_order=*/false);
    case TY_ARRAY:
        return layout_of_array(m, type);
    case TY_ADT:
        return layout_of_struct(m, type);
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

static bool try_layout(Machine *m, Type *type, Layout *layout)
{
    if (setjmp(m->in->abandoned))
        return false;

    *layout = layout_of(m, type);
    return true;
}

bool find_layout(Program *program, Type *type, Layout *layout)
{
    Infer in = {.program = program, .session = program->session};
    Machine m = {
        .in = &in,
        .program = program,
        .session = program->session,
        .steps_left = MAX_STEPS_OF_A_CONST,
    };
    return try_layout(&m, type, layout);
}
