/* The lints on types that cross to C. sprig tells only whether a type is sure to be fit for that.
 * It reports no other as unfit, but leaves the lint unchecked. */
#include "lints/linter.h"

#include "traits/solve.h"

typedef struct {
    Infer *in;
    bool is_definition; /* the other side may treat what a pointer points to as opaque */
    VfList entered;     /* the types that are being looked at */
} Ffi;

static bool is_ffi_safe(Ffi *ffi, Type *type);

static Type *type_in_full(Ffi *ffi, Node *written, VfList args)
{
    Type *type = instantiate(ffi->in, lower_type(ffi->in->program, written), args);
    select_where_possible(ffi->in, 0);
    return resolve_vars(ffi->in, type);
}

static Type *type_of_field(Ffi *ffi, const Node *field, const Type *adt)
{
    return type_in_full(ffi, field->type, adt->args);
}

/* PhantomData, or a struct for C that holds nothing else. */
static bool is_marker(Ffi *ffi, const Type *type)
{
    if (type->kind != TY_ADT)
        return false;
    if (is_lang(type->def, "phantom_data"))
        return true;

    const Node *node = type->def->node;
    if (node->kind != N_STRUCT || node->list.len == 0 || !has_repr(node, "C transparent"))
        return false;

    step_in(ffi->in);
    bool has_only_markers = true;
    EACH (Node, field, node->list)
        if (!is_marker(ffi, type_of_field(ffi, field, type)))
            has_only_markers = false;
    step_out(ffi->in);
    return has_only_markers;
}

/* How many fields hold something; -1 if one is not sure to be fit. */
static int count_safe_fields(Ffi *ffi, const Node *owner, const Type *adt)
{
    int count = 0;
    EACH (Node, field, owner->list) {
        Type *type = type_of_field(ffi, field, adt);
        if (is_marker(ffi, type))
            continue;

        while (type->kind == TY_ARRAY)
            type = type_arg(type, 0);
        if (!is_unit(type) && !is_ffi_safe(ffi, type))
            return -1;
        count++;
    }
    return count;
}

static bool is_never_null(const Type *type)
{
    if (type->kind == TY_ADT && def_is_external(type->def))
        return vf_is_one_of(type->def->name, "NonNull NonZero Box");
    return type->kind == TY_REF || type->kind == TY_FN_POINTER;
}

static bool is_enum_safe(Ffi *ffi, const Type *type)
{
    const Node *node = type->def->node;
    if (is_lang(type->def, "Option")) {
        Type *value = type_arg(type, 0);
        return is_never_null(value) && is_ffi_safe(ffi, value);
    }
    if (node->list.len == 0)
        return true;
    if (!has_repr(node, "C transparent " INTEGER_TYPES))
        return false;

    EACH (Node, variant, node->list)
        if (count_safe_fields(ffi, variant, type) < 0)
            return false;
    return true;
}

static bool is_adt_safe(Ffi *ffi, Type *type)
{
    const Def *def = type->def;
    if (def_is_external(def) && same_text(def->name, "NonZero"))
        return type_arg(type, 0)->kind == TY_INT;
    if (is_lang(def, "owned_box"))
        return ffi->is_definition && !is_unsized(type_arg(type, 0));

    EACH (Type, outer, ffi->entered)
        if (is_same_type(ffi->in, outer, type))
            return true;

    step_in(ffi->in);
    vf_list_push(ffi->in->session->arena, &ffi->entered, type);
    bool is_safe;
    if (def_is(def, N_ENUM))
        is_safe = is_enum_safe(ffi, type);
    else
        is_safe =
            has_repr(def->node, "C transparent") && count_safe_fields(ffi, def->node, type) > 0;
    ffi->entered.len--;
    step_out(ffi->in);
    return is_safe;
}

static bool is_result_safe(Ffi *ffi, Type *type)
{
    return is_unit(type) || is_ffi_safe(ffi, type);
}

static bool is_fn_pointer_safe(Ffi *ffi, const Type *pointer)
{
    bool has_rust_abi = !pointer->name;
    if (has_rust_abi)
        return false;

    guint count = pointer->args.len - 1;
    for (guint i = 0; i < count; i++)
        if (!is_ffi_safe(ffi, type_arg(pointer, i)))
            return false;
    return is_result_safe(ffi, type_arg(pointer, count));
}

static bool is_pointee_safe(Ffi *ffi, Type *type)
{
    bool is_plain_adt = type->kind == TY_ADT && type->args.len == 0 && def_is(type->def, N_ENUM);
    if (is_unit(type) || (ffi->is_definition && is_plain_adt))
        return true;
    if (type->kind == TY_ARRAY)
        return is_pointee_safe(ffi, type_arg(type, 0));
    return is_ffi_safe(ffi, type);
}

static bool is_ffi_safe(Ffi *ffi, Type *type)
{
    switch (type->kind) {
    case TY_BOOL:
    case TY_INT:
    case TY_FLOAT:
    case TY_NEVER:
        return true;
    case TY_REF:
    case TY_POINTER:
        return is_pointee_safe(ffi, type_arg(type, 0));
    case TY_FN_POINTER:
        return is_fn_pointer_safe(ffi, type);
    case TY_ADT:
        return is_adt_safe(ffi, type);
    default:
        return false;
    }
}

/* Of a function, a static or a function pointer's type. Inlined, its variables would be
 * exposed to its caller's setjmp(). */
G_NO_INLINE static bool is_signature_safe(Ffi *ffi, const Node *node, VfList args)
{
    EACH (Node, parameter, node->list)
        if (parameter->type && !is_ffi_safe(ffi, type_in_full(ffi, parameter->type, args)))
            return false;
    return is_result_safe(ffi, type_in_full(ffi, node->type, args));
}

static void check_signature_for_c(Linter *l, const Node *node, bool is_definition)
{
    const Def *owner =
        node_is_item(node) ? node_def(l->session, node) : node_owner(l->session, node);
    Infer in = {.program = l->program, .session = l->session};
    Ffi ffi = {.in = &in, .is_definition = is_definition};
    if (!owner) {
        doubt_lint(l, node);
        return;
    }

    if (setjmp(in.abandoned) != 0) {
        doubt_lint(l, node);
        return;
    }
    if (!is_signature_safe(&ffi, node, identity_args(l->session, owner)))
        doubt_lint(l, node);
}

void check_foreign_types(Linter *l, const Node *node)
{
    if ((node->flags & F_FOREIGN) && abi_of(ancestor(l, 0)))
        check_signature_for_c(l, node, /*is_definition=*/false);
}

void check_extern_definition(Linter *l, const Node *node)
{
    bool is_function = node->kind == N_FN || node->kind == N_TYPE_FN;
    if (is_function && !(node->flags & F_FOREIGN) && abi_of(node))
        check_signature_for_c(l, node, /*is_definition=*/true);
}
