/* The type of a struct's field: as written, but with aliases expanded and defaults filled in. */
#include "narrowing.h"

/* A chain of aliases can double a type at each link. */
enum {
    MAX_EXPANDED_TYPES = 1 << 16
};

/* `scope` has what stands for each parameter. A const argument is NULL, there and as a result. */
static RrNode *expand(Sage *sage, RrNode *written, VfList scope);

static VfList expand_each(Sage *sage, VfList written, VfList scope)
{
    VfList list = {0};
    for (guint i = 0; i < written.len; i++)
        vf_list_push(sage->arena, &list, expand(sage, written.at[i], scope));
    return list;
}

static RrNode *expand_in(Sage *sage, const HirDef *item, const Dump *written, VfList scope)
{
    Lowering inside = *sage->l;
    inside.item = item;
    return expand(sage, lower_hir_ty(&inside, written), scope);
}

static VfList with_defaults(Sage *sage, const HirDef *item, VfList args)
{
    while (args.len < item->params.len) {
        const HirDef *param = item->params.at[args.len];
        const Dump *value = dump_path(param->node, "kind.default.0");
        vf_list_push(sage->arena, &args,
                     dump_is(value, "Ty") ? expand_in(sage, item, value, args) : NULL);
    }
    return args;
}

static RrNode *applied(Sage *sage, RrKind kind, const RrNode *target, VfList args)
{
    RrNode *node = NODE(sage->l, kind, {RR_F_TARGET, sage_def_from_model(sage, target)});
    for (guint i = 0; i < args.len; i++)
        if (args.at[i])
            rr_push(sage->arena, node, RR_F_TYPE_ARGS, args.at[i]);
    return node;
}

static const char *path_of(Sage *sage, const RrNode *external)
{
    const char *path = rr_get_text(external, RR_F_KRATE);
    VfList segments = rr_get_list(external, RR_F_SEGMENTS);
    for (guint i = 0; i < segments.len; i++)
        path = vf_arena_printf(sage->arena, "%s::%s", path, rr_get_text(segments.at[i], RR_F_NAME));
    return path;
}

static RrNode *expand_external(Sage *sage, const RrNode *target, VfList args, bool is_alias)
{
    const char *path = path_of(sage, target);
    int arity = is_alias ? G_MAXINT : library_arity(sage->l->library, path, false);
    if (arity == (int)args.len)
        return applied(sage, RR_DEF_TYPE, target, args);
    const Ty *ty = arity < 0 ? NULL : sage_expand_library_type(sage->l->library, path, args.len);
    if (ty)
        return sage_type(sage, ty, &args);
    return sage_gap_type(sage, "a library type whose defaults rustc doesn't tell");
}

/* `<T as Add>::Output` has the trait's default argument, too. */
static RrNode *expand_projection(Sage *sage, const RrNode *target, VfList args)
{
    const HirDef *item = target->kind == RR_HANDLE ? target->handle : NULL;
    int wanted = item ? hir_inherited_params(item) + (int)item->params.len : 0;
    if (target->kind == RR_EXTERNAL) {
        Definition trait =
            definition_parent(sage->l, (Definition){.path = path_of(sage, target)}, "trait");
        wanted = 1 + library_arity(sage->l->library, trait.path, true);
    }
    RrNode *node = applied(sage, RR_ALIAS_TYPE, target, args);
    if (wanted != (int)args.len)
        rr_push(sage->arena, node, RR_F_TYPE_ARGS,
                sage_gap_type(sage, "a trait's default argument in a field's type"));
    return rr_set_text(node, RR_F_KIND, "associated");
}

static RrNode *expand_named(Sage *sage, RrNode *written, VfList scope)
{
    const RrNode *target = rr_get(written, RR_F_TARGET);
    VfList args = expand_each(sage, rr_get_list(written, RR_F_TYPE_ARGS), scope);
    bool is_alias = written->kind == RR_ALIAS_TYPE;
    if (is_alias && g_str_equal(rr_get_text(written, RR_F_KIND), "associated"))
        return expand_projection(sage, target, args);
    if (target->kind == RR_EXTERNAL)
        return expand_external(sage, target, args, is_alias);
    if (target->kind != RR_HANDLE)
        return sage_unknown_type(sage);
    const HirDef *item = target->handle;
    args = with_defaults(sage, item, args);
    return is_alias ? expand_in(sage, item, dump_find(item->kind, "Ty"), args)
                    : applied(sage, RR_DEF_TYPE, target, args);
}

/* Only the struct's own parameters are in no scope. */
static RrNode *expand_param(Sage *sage, gint64 index, VfList scope)
{
    if (index < scope.len)
        return scope.at[index];
    VfList own = sage->l->item->params;
    const HirDef *param = index < own.len ? own.at[index] : NULL;
    return param && dump_is(dump_get(param->node, "kind"), "Const") ? NULL
                                                                    : sage_unknown_type(sage);
}

static RrNode *expand(Sage *sage, RrNode *written, VfList scope)
{
    if (++sage->written_types > MAX_EXPANDED_TYPES)
        return sage_gap_type(sage, "a field's type that is past the limit of size");
    switch (written->kind) {
    case RR_UNIT:
    case RR_PRIMITIVE:
        return written;
    case RR_CONST_VALUE:
    case RR_CONST_EXPR:
        return NULL;
    case RR_PARAM_TYPE:
        return expand_param(sage, rr_get_number(written, RR_F_INDEX), scope);
    case RR_TUPLE_TYPE:
        return tuple_type(sage->l, expand_each(sage, rr_get_list(written, RR_F_VALUE), scope));
    case RR_REF_TYPE:
        return rr_ref_type(sage->arena, rr_get_number(written, RR_F_MUTABLE),
                           expand(sage, rr_get(written, RR_F_TY), scope));
    case RR_DEF_TYPE:
    case RR_ALIAS_TYPE:
        return expand_named(sage, written, scope);
    default:
        return sage_unknown_type(sage);
    }
}

RrNode *sage_field_type(Sage *sage, const Dump *written)
{
    sage->written_types = 0;
    return expand_in(sage, sage->l->item, written, (VfList){0});
}
