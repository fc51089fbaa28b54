/* Patterns. HIR gives the shape, since THIR evaluates consts and ranges; THIR gives the types, the
 * binding modes and the references that are matched through. */
#include "lowering.h"

#include <string.h>

typedef struct {
    const Dump *hir, *written; /* the Pat and its kind */
    const Dump *thir, *typed;  /* likewise */
    const Dump *constant;      /* the DefId of the const that it stands for, if THIR says */
} Pattern;

static RrNode *lower_wildcard(const Lowering *l, Pattern pattern G_GNUC_UNUSED)
{
    return rr_node(l->arena, RR_WILDCARD);
}

static RrNode *lower_binding(const Lowering *l, Pattern pattern)
{
    const char *name = ident_name(l->arena, dump_at(pattern.written, 2));
    /* In older releases, that is a parameter without a name. */
    if (!*name)
        return lower_wildcard(l, pattern);
    const Dump *mode = dump_get(pattern.typed, "mode"), *by_ref = dump_at(mode, 0);
    const Dump *inner = dump_some(dump_at(pattern.written, 3));
    RrNode *node = NODE(l, RR_BINDING, {RR_F_TY, lower_type_of(l, pattern.typed)});
    rr_set_number(node, RR_F_MUTABLE, dump_is(dump_at(mode, 1), "Mut"));
    if (dump_is(by_ref, "Yes"))
        rr_set_text(node, RR_F_BY_REF, dump_is(dump_last(by_ref), "Mut") ? "ref_mut" : "ref");
    if (inner)
        rr_set(node, RR_F_PATTERN,
               lower_pattern(l, inner, dump_path(pattern.typed, "subpattern.0")));
    return rr_set_local(node, name, hir_id_key(dump_get(pattern.typed, "var")));
}

static RrNode *with_fields(const Lowering *l, RrNode *node, const Dump *fields, Pattern pattern)
{
    const Dump *typed = dump_path(pattern.typed, "subpatterns.0");
    DUMP_EACH (field, fields) {
        bool is_named = dump_is(field, "PatField");
        RrNode *inner =
            lower_pattern(l, is_named ? dump_get(field, "pat") : field, dump_get(typed, "pattern"));
        const char *name = is_named ? ident_name(l->arena, dump_get(field, "ident"))
                                    : dump_text(dump_get(typed, "field"));
        rr_push(l->arena, node, RR_F_FIELDS,
                rr_set_text(NODE(l, RR_FIELD_PAT, {RR_F_PATTERN, inner}), RR_F_NAME, name));
        typed = typed ? typed->next : NULL;
    }
    return rr_set(node, RR_F_TY, lower_type_of(l, pattern.thir));
}

static RrNode *lower_struct(const Lowering *l, Pattern pattern)
{
    int index = dump_number(dump_get(pattern.typed, "variant_index"));
    Definition variant =
        definition_of_variant(l, type_of(l, pattern.thir), index, hir_qpath(pattern.hir));
    return with_fields(l, NODE(l, RR_STRUCT_PAT, {RR_F_TARGET, lower_def(l, variant)}),
                       dump_at(pattern.written, 1), pattern);
}

static RrNode *lower_tuple(const Lowering *l, Pattern pattern)
{
    return with_fields(l, rr_node(l->arena, RR_TUPLE_PAT), pattern.written->first, pattern);
}

static VfList lower_each(const Lowering *l, const Dump *written, const Dump *typed)
{
    VfList list = {0};
    typed = dump_at(typed, 0);
    DUMP_EACH (element, written) {
        vf_list_push(l->arena, &list, lower_pattern(l, element, typed));
        typed = typed ? typed->next : NULL;
    }
    return list;
}

static RrNode *lower_or(const Lowering *l, Pattern pattern)
{
    return rr_set_list(l->arena, rr_node(l->arena, RR_OR_PAT), RR_F_ALTERNATIVES,
                       lower_each(l, pattern.written->first, dump_get(pattern.typed, "pats")));
}

static RrNode *lower_slice(const Lowering *l, Pattern pattern)
{
    const Dump *rest = dump_some(dump_at(pattern.written, 1));
    RrNode *node = NODE(l, RR_SLICE_PAT, {RR_F_TY, lower_type_of(l, pattern.thir)});
    rr_set_list(l->arena, node, RR_F_PREFIX,
                lower_each(l, dump_at(pattern.written, 0), dump_get(pattern.typed, "prefix")));
    if (rest)
        rr_set(node, RR_F_REST, lower_pattern(l, rest, dump_path(pattern.typed, "slice.0")));
    return rr_set_list(
        l->arena, node, RR_F_SUFFIX,
        lower_each(l, dump_at(pattern.written, 2), dump_get(pattern.typed, "suffix")));
}

static RrNode *lower_deref_of(const Lowering *l, const Dump *inner, Pattern pattern)
{
    return NODE(l, RR_DEREF_PAT,
                {RR_F_PATTERN, lower_pattern(l, inner, dump_get(pattern.typed, "subpattern"))},
                {RR_F_TY, lower_type_of(l, pattern.thir)});
}

static RrNode *lower_reference(const Lowering *l, Pattern pattern)
{
    return lower_deref_of(l, pattern.written->first, pattern);
}

/* The end of a range is not named in THIR. The limits of the primitives are inherent, so no trait's
 * const can be meant. */
static Definition find_limit(const Lowering *l, const char *head, const char *name)
{
    if (!head || !g_ascii_islower(*head) ||
        (!g_str_equal(name, "MIN") && !g_str_equal(name, "MAX")))
        return (Definition){0};
    const char *module = *head == 'f' ? head : *head == 'c' ? "char::methods" : "num";
    return (Definition){.path = vf_arena_printf(l->arena, "core::%s::{impl#0}::%s", module, name),
                        .kind = "const"};
}

static bool is_of_plain_type(const Lowering *l, const Dump *qpath, const char *head)
{
    if (!head || g_ascii_islower(*head))
        return head != NULL;
    const char *type = definition_of_res(l, hir_res(qpath->first)).path;
    return type && library_arity(l->library, type, false) == 0;
}

/* THIR leaves out a const's type arguments, so only a const that has none can be shown. */
static RrNode *lower_const(const Lowering *l, const Dump *qpath, const Dump *id, RrNode *ty)
{
    const char *head = qself_head(l, qpath);
    Definition def = definition_of_res(l, hir_res(qpath));
    if (!hir_res(qpath))
        def = id ? definition_of_id(l, def_id_read(l->arena, dump_text(id)), "const")
                 : find_limit(l, head, ident_name(l->arena, dump_path(qpath, "1.ident")));
    const HirDef *holder = def.local ? def.local->parent : NULL;
    bool has_args = def.local
                        ? hir_inherited_params(def.local) > 0 || (holder && hir_impl_trait(holder))
                        : !def.path || is_external_trait_item(def) ||
                              (strstr(def.path, "{impl#") && !is_of_plain_type(l, qpath, head));
    if (has_args)
        return placeholder(l, "associated const in a pattern");
    return NODE(l, RR_PATH, {RR_F_TARGET, lower_def_in_impl(l, def, head)}, {RR_F_TY, ty});
}

/* A PatExpr, or in older releases an Expr. */
static RrNode *lower_value(const Lowering *l, const Dump *value, const Dump *constant, RrNode *ty)
{
    const Dump *kind = dump_get(value, "kind");
    if (dump_is(kind, "Path"))
        return lower_const(l, kind->first, constant, ty);
    if (dump_is(kind, "Unary"))
        return lower_literal(l, dump_path(kind, "1.kind.0.node"), true, ty);
    return lower_literal(l, dump_path(kind, "0.node"), dump_flag(kind, "negated"), ty);
}

static RrNode *lower_range(const Lowering *l, Pattern pattern)
{
    const Dump *start = dump_path(pattern.written, "0.0"), *end = dump_path(pattern.written, "1.0");
    RrNode *ty = lower_type_of(l, pattern.thir);
    RrNode *node =
        NODE(l, RR_RANGE_PAT, {RR_F_START, start ? lower_value(l, start, NULL, ty) : NULL},
             {RR_F_END, end ? lower_value(l, end, NULL, ty) : NULL}, {RR_F_TY, ty});
    return rr_set_number(node, RR_F_INCLUSIVE,
                         end && dump_is(dump_at(pattern.written, 2), "Included"));
}

/* What has the kind `Lit` or `Path`, for a pattern that is a literal or a path. */
static const Dump *value_of(Pattern pattern)
{
    return dump_is(pattern.written, "Path") ? pattern.hir : pattern.written->first;
}

static bool is_const(Pattern pattern)
{
    const Dump *kind = dump_at(hir_res(hir_qpath(pattern.hir)), 0);
    return dump_is(dump_get(value_of(pattern), "kind"), "Path") &&
           (pattern.constant || dump_is(kind, "Const") || dump_is(kind, "AssocConst"));
}

static RrNode *lower_literal_or_path(const Lowering *l, Pattern pattern)
{
    if (dump_is(dump_get(value_of(pattern), "kind"), "Path") && !is_const(pattern))
        return lower_struct(l, pattern);
    return lower_value(l, value_of(pattern), pattern.constant, lower_type_of(l, pattern.thir));
}

typedef struct {
    const char *name;
    RrNode *(*lower)(const Lowering *l, Pattern pattern);
} PatternRule;

static const PatternRule RULES[] = {
    {"Binding", lower_binding},
    {"Wild", lower_wildcard},
    {"Missing", lower_wildcard},
    {"Struct", lower_struct},
    {"TupleStruct", lower_struct},
    {"Tuple", lower_tuple},
    {"Or", lower_or},
    {"Slice", lower_slice},
    {"Ref", lower_reference},
    {"Range", lower_range},
    {"Expr", lower_literal_or_path},
    {"Lit", lower_literal_or_path},
    {"Path", lower_literal_or_path},
};

/* A const or a string is a reference itself, which THIR may spell as a Deref. */
static bool is_matched_through(const Lowering *l, Pattern pattern, const PatternRule *rule)
{
    if (!dump_is(pattern.typed, "Deref") || rule->lower == lower_reference)
        return false;
    if (rule->lower != lower_literal_or_path)
        return true;
    const Dump *literal = dump_path(value_of(pattern), "kind.0.node");
    if (g_str_has_suffix(dump_text(literal), "Str"))
        return ty_arg(type_of(l, pattern.thir), 0)->kind == TY_REF;
    return !is_const(pattern);
}

RrNode *lower_pattern(const Lowering *l, const Dump *hir, const Dump *thir)
{
    Pattern pattern = {hir, dump_get(hir, "kind"), thir, dump_get(thir, "kind")};
    while (dump_is(pattern.typed, "AscribeUserType") ||
           dump_is(pattern.typed, "ExpandedConstant")) {
        pattern.constant = pattern.constant ? pattern.constant : dump_get(pattern.typed, "def_id");
        pattern.thir = dump_get(pattern.typed, "subpattern");
        pattern.typed = dump_get(pattern.thir, "kind");
    }
    if (!pattern.constant)
        pattern.constant = dump_path(pattern.thir, "extra.0.expanded_const.0");
    const PatternRule *rule = DUMP_ROW(pattern.written, RULES);
    if (!rule || !pattern.typed)
        return placeholder(l, "pattern %s", dump_text(pattern.written));
    return set_span(l,
                    is_matched_through(l, pattern, rule) ? lower_deref_of(l, hir, pattern)
                                                         : rule->lower(l, pattern),
                    hir);
}

RrNode *lower_pattern_of(const Lowering *l, const Dump *holder)
{
    return lower_pattern(l, dump_get(holder, "pat"),
                         dump_get(thir_find(l->program->thir, holder).node, "pattern"));
}

bool is_plain_binding(const RrNode *pattern)
{
    return pattern->kind == RR_BINDING && !rr_get_text(pattern, RR_F_BY_REF) &&
           !rr_get(pattern, RR_F_PATTERN);
}

static bool find_ref_mut(const Dump *node, void *found)
{
    *(bool *)found |= dump_is(node, "BindingMode") && dump_is(dump_last(node->first), "Mut");
    return true;
}

bool binds_by_ref_mut(const Dump *hir_pattern)
{
    bool found = false;
    dump_walk(hir_pattern, find_ref_mut, &found);
    return found;
}
