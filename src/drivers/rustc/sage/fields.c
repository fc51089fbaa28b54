/* The type of a struct's field: as written, but with aliases expanded and defaults filled in. */
#include "internal.h"

/* A chain of aliases can double a type at each link. */
enum {
    MAX_EXPANDED_TYPES = 1 << 16
};

/* Converts a type of the model. `scope` has the node to put in place of each generic parameter, by
 * index. Sage leaves const arguments out, so one is NULL, both in `scope` and as a result. */
static RrNode *expand(Sage *sage, RrNode *written, VfList scope);

static VfList expand_each(Sage *sage, VfList written, VfList scope)
{
    VfList list = {0};
    for (guint i = 0; i < written.len; i++)
        vf_list_push(sage->arena, &list, expand(sage, written.at[i], scope));
    return list;
}

/* Converts a HIR type that is written inside `item`. */
static RrNode *expand_in(Sage *sage, const HirDef *item, const Dump *written, VfList scope)
{
    Lowering inside = *sage->lowering;
    inside.item = item;
    return expand(sage, lower_hir_ty(&inside, written), scope);
}

/* Appends the default of each parameter that has no argument. A default may use earlier ones. */
static VfList with_defaults(Sage *sage, const HirDef *item, VfList args)
{
    while (args.len < item->params.len) {
        const HirDef *param = item->params.at[args.len];
        const Dump *default_value = dump_path(param->node, "kind.default.0");

        RrNode *arg = NULL;
        if (dump_is(default_value, "Ty"))
            arg = expand_in(sage, item, default_value, args);
        vf_list_push(sage->arena, &args, arg);
    }
    return args;
}

static RrNode *generic_type(Sage *sage, RrKind kind, const RrNode *target, VfList args)
{
    RrNode *node = NODE(sage->lowering, kind, {RR_F_TARGET, sage_def_from_model(sage, target)});
    for (guint i = 0; i < args.len; i++) {
        if (args.at[i])
            rr_push(sage->arena, node, RR_F_TYPE_ARGS, args.at[i]);
    }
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
    static const char unknown[] = "a library type whose defaults rustc doesn't tell";
    Library *library = sage->lowering->library;
    const char *path = path_of(sage, target);

    /* A struct or enum that is given all its arguments has nothing to expand. */
    if (!is_alias) {
        int arity = library_arity(library, path, /*is_trait=*/false);
        if (arity < 0)
            return sage_placeholder_type(sage, unknown);
        if (arity == (int)args.len)
            return generic_type(sage, RR_DEF_TYPE, target, args);
    }

    const Ty *ty = sage_expand_library_type(library, path, args.len);
    if (!ty)
        return sage_placeholder_type(sage, unknown);
    return sage_type(sage, ty, &args);
}

/* How many arguments an associated type takes, with Self and those of its trait. */
static int projection_arity(Sage *sage, const RrNode *target)
{
    if (target->kind == RR_EXTERNAL) {
        Definition associated_type = {.path = path_of(sage, target)};
        Definition trait = definition_parent(sage->lowering, associated_type, "trait");
        return 1 + library_arity(sage->lowering->library, trait.path, /*is_trait=*/true);
    }

    const HirDef *item = target->kind == RR_HANDLE ? target->handle : NULL;
    if (!item)
        return 0;
    return hir_inherited_params(item) + (int)item->params.len;
}

/* In `<T as Add>::Output`, Sage also shows the trait's default argument, which we don't know. */
static RrNode *expand_projection(Sage *sage, const RrNode *target, VfList args)
{
    int arity = projection_arity(sage, target);
    RrNode *node = generic_type(sage, RR_ALIAS_TYPE, target, args);
    if (arity != (int)args.len) {
        RrNode *missing =
            sage_placeholder_type(sage, "a trait's default argument in a field's type");
        rr_push(sage->arena, node, RR_F_TYPE_ARGS, missing);
    }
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
    if (is_alias)
        return expand_in(sage, item, dump_find(item->kind, "Ty"), args);
    return generic_type(sage, RR_DEF_TYPE, target, args);
}

static RrNode *expand_param(Sage *sage, gint64 index, VfList scope)
{
    if (index < scope.len)
        return scope.at[index];

    /* A parameter that is not in `scope` is one of the struct's own. */
    VfList own_params = sage->lowering->item->params;
    if (index < own_params.len) {
        const HirDef *param = own_params.at[index];
        if (dump_is(dump_get(param->node, "kind"), "Const"))
            return NULL;
    }
    return sage_unknown_type(sage);
}

static RrNode *expand(Sage *sage, RrNode *written, VfList scope)
{
    sage->expanded_types++;
    if (sage->expanded_types > MAX_EXPANDED_TYPES)
        return sage_placeholder_type(sage, "a field's type that is past the limit of size");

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
        return tuple_type(sage->lowering,
                          expand_each(sage, rr_get_list(written, RR_F_VALUE), scope));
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
    sage->expanded_types = 0;
    return expand_in(sage, sage->lowering->item, written, (VfList){0});
}
