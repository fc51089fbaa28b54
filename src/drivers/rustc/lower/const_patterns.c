/* Literals and consts in patterns. THIR has evaluated them, so their names come from HIR. */
#include "lowering.h"

/* `u8`, `char` and the like. The standard library capitalises its other types. */
static bool is_primitive_head(const char *head)
{
    return head && g_ascii_islower(*head);
}

/* The module of `core` that has the primitive's inherent impl. */
static const char *module_of_primitive(const char *head)
{
    if (head[0] == 'f')
        return head;
    if (head[0] == 'c')
        return "char::methods";
    return "num";
}

/* THIR doesn't name the ends of a range such as `0..=u8::MAX`. But a primitive's MIN and MAX are
 * inherent, so no trait's const can be meant. The impl's number is never printed. */
static Definition find_primitive_limit(const Lowering *l, const char *head, const char *name)
{
    bool is_limit = g_str_equal(name, "MIN") || g_str_equal(name, "MAX");
    if (!is_limit || !is_primitive_head(head))
        return (Definition){0};

    const char *module = module_of_primitive(head);
    const char *path = vf_arena_printf(l->arena, "core::%s::{impl#0}::%s", module, name);
    return (Definition){.path = path, .kind = "const"};
}

/* HIR resolves `CONST`, but leaves `Type::CONST` to the type checker. */
static Definition resolve_const(const Lowering *l, const Dump *qpath, const Dump *const_id,
                                const char *head)
{
    const Dump *res = hir_res(qpath);
    if (res)
        return definition_of_res(l, res);
    if (const_id)
        return definition_of_id(l, def_id_read(l->arena, dump_text(const_id)), "const");
    return find_primitive_limit(l, head, ident_name(l->arena, dump_path(qpath, "1.ident")));
}

/* Whether the type in `Type::CONST`, of another crate, is known to have no parameters. */
static bool is_qself_non_generic(const Lowering *l, const Dump *qpath, const char *head)
{
    if (!head)
        return false;
    if (is_primitive_head(head))
        return true;

    const char *type_path = definition_of_res(l, hir_res(qpath->first)).path;
    return type_path && library_arity(l->library, type_path, /*is_trait=*/false) == 0;
}

static bool may_have_type_args(const Lowering *l, Definition constant, const Dump *qpath,
                               const char *head)
{
    if (constant.local) {
        /* The model names a const of a trait impl at the trait, with Self as an argument. */
        const HirDef *parent = constant.local->parent;
        bool is_in_trait_impl = parent && hir_impl_trait(parent);
        return is_in_trait_impl || hir_inherited_params(constant.local) > 0;
    }

    if (!constant.path || is_external_trait_item(constant))
        return true;
    return is_external_impl_item(constant) && !is_qself_non_generic(l, qpath, head);
}

/* The `Type` of `Type::CONST` or `<Type as Trait>::CONST`, if it has no arguments; or NULL. */
static RrNode *lower_plain_qself(const Lowering *l, const Dump *qpath)
{
    const Dump *self = dump_is(qpath, "TypeRelative") ? qpath->first : dump_path(qpath, "0.0");
    if (!self)
        return NULL;

    /* Arguments that are left to inference are not in the dumps. */
    const HirDef *named = hir_res_def(l->hir, hir_res(self));
    bool is_primitive = dump_is(hir_res(self), "PrimTy");
    if (!is_primitive && (!named || named->params.len > 0))
        return NULL;

    RrNode *type = lower_hir_ty(l, self);
    if (type->kind == RR_PRIMITIVE)
        return type;
    if (type->kind == RR_DEF_TYPE && rr_get_list(type, RR_F_TYPE_ARGS).len == 0)
        return type;
    return NULL;
}

/* A const of one of the program's traits, if the path shows all of its arguments; or NULL. */
static RrNode *lower_trait_const(const Lowering *l, Definition constant, const Dump *qpath,
                                 RrNode *ty)
{
    const HirDef *trait = constant.local ? constant.local->parent : NULL;
    if (!trait || !dump_is(trait->kind, "Trait") || trait->params.len > 0)
        return NULL;

    RrNode *self = lower_plain_qself(l, qpath);
    if (!self)
        return NULL;

    VfList args = {0};
    vf_list_push(l->arena, &args, self);
    return set_trait_callee(l, NODE(l, RR_PATH, {RR_F_TY, ty}), constant, args);
}

static RrNode *lower_const(const Lowering *l, const Dump *qpath, const Dump *const_id, RrNode *ty)
{
    const char *head = qself_head(l, qpath);
    Definition constant = resolve_const(l, qpath, const_id, head);

    RrNode *of_trait = lower_trait_const(l, constant, qpath, ty);
    if (of_trait)
        return of_trait;

    /* THIR leaves out a const's type arguments, so we can show no other const that has any. */
    if (may_have_type_args(l, constant, qpath, head))
        return placeholder(l, "associated const in a pattern");
    return NODE(l, RR_PATH, {RR_F_TARGET, lower_def_in_impl(l, constant, head)}, {RR_F_TY, ty});
}

/* `hir` is a PatExpr, where `-1` is Lit { lit, negated: true }. In older releases it is an Expr,
 * where `-1` is Unary(Neg, 1). */
RrNode *lower_pattern_value(const Lowering *l, const Dump *hir, const Dump *const_id, RrNode *ty)
{
    const Dump *kind = dump_get(hir, "kind");
    if (dump_is(kind, "Path"))
        return lower_const(l, kind->first, const_id, ty);
    if (dump_is(kind, "Unary"))
        return lower_literal(l, dump_path(kind, "1.kind.0.node"), /*is_negative=*/true, ty);
    return lower_literal(l, dump_path(kind, "0.node"), dump_flag(kind, "negated"), ty);
}
