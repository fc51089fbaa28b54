/* The types of a signature, as they are written. inferred_types.c has those of a body. */
#include "lowering.h"

static VfList lower_hir_types(const Lowering *l, const Dump *types)
{
    VfList lowered = {0};
    DUMP_EACH (ty, types)
        vf_list_push(l->arena, &lowered, lower_hir_ty(l, ty));
    return lowered;
}

static RrNode *lower_path(const Lowering *l, const Dump *kind)
{
    return lower_path_ty(l, kind->first);
}

/* Ref(lifetime, MutTy { ty, mutbl }), or Ptr(MutTy { ty, mutbl }). */
static RrNode *lower_pointer(const Lowering *l, const Dump *kind)
{
    const Dump *mut_ty = dump_find(kind, "MutTy");
    bool is_mutable = dump_is(dump_get(mut_ty, "mutbl"), "Mut");
    RrNode *pointee = lower_hir_ty(l, dump_get(mut_ty, "ty"));

    RrKind pointer_kind = dump_is(kind, "Ref") ? RR_REF_TYPE : RR_PTR_TYPE;
    return pointer_type(l, pointer_kind, is_mutable, pointee);
}

static RrNode *lower_tuple(const Lowering *l, const Dump *kind)
{
    return tuple_type(l, lower_hir_types(l, kind->first));
}

static RrNode *lower_slice(const Lowering *l, const Dump *kind)
{
    return NODE(l, RR_SLICE_TYPE, {RR_F_TY, lower_hir_ty(l, kind->first)});
}

static RrNode *lower_array(const Lowering *l, const Dump *kind)
{
    RrNode *element = lower_hir_ty(l, dump_at(kind, 0));
    RrNode *length = lower_const_arg(l, dump_at(kind, 1));
    return NODE(l, RR_ARRAY_TYPE, {RR_F_TY, element}, {RR_F_LEN, length});
}

static RrNode *lower_never(const Lowering *l, const Dump *kind G_GNUC_UNUSED)
{
    return rr_primitive(l->arena, "!");
}

const char *lower_abi(const Lowering *l, const Dump *abi)
{
    if (dump_is(abi, "Rust"))
        return NULL;

    g_autoptr(GString) text = g_string_new(NULL);
    dump_flatten(text, abi);
    return abi_name(l->arena, text->str);
}

RrNode *lower_return_type(const Lowering *l, const Dump *fn_decl)
{
    const Dump *output = dump_get(fn_decl, "output");
    if (dump_is(output, "DefaultReturn"))
        return rr_node(l->arena, RR_UNIT);
    return lower_hir_ty(l, dump_at(output, 0));
}

static RrNode *lower_fn_pointer(const Lowering *l, const Dump *kind)
{
    const Dump *fn_ptr = dump_at(kind, 0);
    const Dump *decl = dump_get(fn_ptr, "decl");

    RrNode *node = NODE(l, RR_FN_PTR_TYPE, {RR_F_RETURN_TY, lower_return_type(l, decl)});
    rr_set_number(node, RR_F_UNSAFE, dump_is(dump_get(fn_ptr, "safety"), "Unsafe"));
    rr_set_text(node, RR_F_ABI, lower_abi(l, dump_get(fn_ptr, "abi")));
    rr_set_number(node, RR_F_VARIADIC, hir_is_variadic(decl));
    return rr_set_list(l->arena, node, RR_F_PARAMS, lower_hir_types(l, dump_get(decl, "inputs")));
}

static RrNode *lower_dyn(const Lowering *l, const Dump *kind)
{
    return node_with_list(l, RR_DYN_TYPE, RR_F_BOUNDS, lower_bounds(l, kind->first));
}

/* `impl Trait` in a function's result. */
static RrNode *lower_opaque(const Lowering *l, const Dump *kind)
{
    const Dump *bounds = dump_path(kind, "0.bounds");
    if (!dump_is(dump_path(kind, "0.origin"), "AsyncFn"))
        return node_with_list(l, RR_IMPL_TYPE, RR_F_BOUNDS, lower_bounds(l, bounds));

    /* `async fn f() -> T` is desugared to `fn f() -> impl Future<Output = T>`. The model has T. */
    const Dump *future = dump_path(bounds, "0.0.trait_ref.path.segments.0");
    const Dump *output = dump_path(future, "args.0.constraints.0");
    return lower_hir_ty(l, dump_path(output, "kind.term.0"));
}

/* Range(start, end), NotNull, or Or([TyPat]). False for any other. */
static bool add_ranges(const Lowering *l, RrNode *node, const Dump *pattern)
{
    const Dump *kind = dump_get(pattern, "kind");
    if (dump_is(kind, "Or")) {
        DUMP_EACH (alternative, kind->first) {
            bool is_known = add_ranges(l, node, alternative);
            if (!is_known)
                return false;
        }
        return true;
    }

    bool is_range = dump_is(kind, "Range") && dump_is(kind->first, "ConstArg");
    if (!is_range)
        return dump_is(kind, "NotNull");

    RrNode *start = lower_const_arg(l, dump_at(kind, 0));
    RrNode *end = lower_const_arg(l, dump_at(kind, 1));
    rr_push(l->arena, node, RR_F_ALTERNATIVES,
            NODE(l, RR_CONST_RANGE, {RR_F_START, start}, {RR_F_END, end}));
    return true;
}

/* `pattern_type!(u8 is 1..=9)` is Pat(ty, TyPat). */
static RrNode *lower_pattern_type(const Lowering *l, const Dump *kind)
{
    RrNode *node = NODE(l, RR_PATTERN_TYPE, {RR_F_TY, lower_hir_ty(l, dump_at(kind, 0))});
    bool is_known = add_ranges(l, node, dump_at(kind, 1));
    return is_known ? node : placeholder(l, "written type Pat");
}

typedef struct {
    const char *name; /* of a variant of HIR's TyKind, in any release */
    RrNode *(*lower)(const Lowering *l, const Dump *kind);
} TypeRule;

static const TypeRule RULES[] = {
    {.name = "Path", .lower = lower_path},         {.name = "Ref", .lower = lower_pointer},
    {.name = "Ptr", .lower = lower_pointer},       {.name = "Tup", .lower = lower_tuple},
    {.name = "Slice", .lower = lower_slice},       {.name = "Array", .lower = lower_array},
    {.name = "Never", .lower = lower_never},       {.name = "FnPtr", .lower = lower_fn_pointer},
    {.name = "BareFn", .lower = lower_fn_pointer}, {.name = "TraitObject", .lower = lower_dyn},
    {.name = "OpaqueDef", .lower = lower_opaque},  {.name = "Pat", .lower = lower_pattern_type},
};

RrNode *lower_hir_ty(const Lowering *l, const Dump *ty)
{
    const Dump *kind = dump_get(ty, "kind");
    const TypeRule *rule = DUMP_ROW(kind, RULES);
    RrNode *node = rule ? rule->lower(l, kind) : placeholder(l, "written type %s", dump_text(kind));

    /* The node for `Self` arrives with the span of the impl's self type. It gets its own. */
    node->span = (RrSpan){0};
    return set_span(l, node, ty);
}
