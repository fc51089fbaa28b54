/* Patterns. HIR gives the shape, since THIR evaluates consts and ranges. THIR gives the types, the
 * binding modes, and the dereferences that default binding modes insert. */
#include "lowering.h"

/* One pattern in both trees: each tree's Pat, and the `kind` field of that. */
typedef struct {
    const Dump *hir, *hir_kind;
    const Dump *thir, *thir_kind;
    const Dump *const_id; /* the DefId of the const that it names, if THIR says */
} Pattern;

static const Dump *next_sibling(const Dump *node)
{
    return node ? node->next : NULL;
}

static RrNode *lower_wildcard(const Lowering *l, Pattern pattern G_GNUC_UNUSED)
{
    return rr_node(l->arena, RR_WILDCARD);
}

/* In HIR, `name @ subpattern` is Binding(mode, id, name, Some(subpattern)). */
static RrNode *lower_binding(const Lowering *l, Pattern pattern)
{
    /* Older releases have a binding with an empty name for the parameter in `fn f(u8) {}`. */
    const char *name = ident_name(l->arena, dump_at(pattern.hir_kind, 2));
    if (!*name)
        return lower_wildcard(l, pattern);

    RrNode *node = NODE(l, RR_BINDING, {RR_F_TY, lower_type_of(l, pattern.thir_kind)});
    rr_set_local(node, name, hir_id_key(dump_get(pattern.thir_kind, "var")));

    /* BindingMode(by_ref, mutability), where by_ref is No or Yes(…, mutability). */
    const Dump *mode = dump_get(pattern.thir_kind, "mode");
    const Dump *by_ref = dump_at(mode, 0);
    rr_set_number(node, RR_F_MUTABLE, dump_is(dump_at(mode, 1), "Mut"));
    if (dump_is(by_ref, "Yes"))
        rr_set_text(node, RR_F_BY_REF, dump_is(dump_last(by_ref), "Mut") ? "ref_mut" : "ref");

    const Dump *hir_subpattern = dump_some(dump_at(pattern.hir_kind, 3));
    const Dump *thir_subpattern = dump_path(pattern.thir_kind, "subpattern.0");
    if (hir_subpattern)
        rr_set(node, RR_F_PATTERN, lower_pattern(l, hir_subpattern, thir_subpattern));
    return node;
}

/* In braces, HIR has a PatField with a name. In parentheses it has the pattern alone, and THIR has
 * the field's number, which takes any `..` into account. */
static RrNode *lower_field_pattern(const Lowering *l, const Dump *hir_field, const Dump *thir_field)
{
    const Dump *hir_pattern = hir_field;
    const char *name = dump_text(dump_get(thir_field, "field"));
    if (dump_is(hir_field, "PatField")) {
        hir_pattern = dump_get(hir_field, "pat");
        name = ident_name(l->arena, dump_get(hir_field, "ident"));
    }

    RrNode *subpattern = lower_pattern(l, hir_pattern, dump_get(thir_field, "pattern"));
    RrNode *node = NODE(l, RR_FIELD_PAT, {RR_F_PATTERN, subpattern});
    return rr_set_text(node, RR_F_NAME, name);
}

static RrNode *add_fields_and_type(const Lowering *l, RrNode *node, const Dump *hir_fields,
                                   Pattern pattern)
{
    const Dump *thir_field = dump_path(pattern.thir_kind, "subpatterns.0");
    DUMP_EACH (hir_field, hir_fields) {
        rr_push(l->arena, node, RR_F_FIELDS, lower_field_pattern(l, hir_field, thir_field));
        thir_field = next_sibling(thir_field);
    }
    return rr_set(node, RR_F_TY, lower_type_of(l, pattern.thir));
}

/* `S { a }`, `S(a)` or `S`, for a struct or a variant. */
static RrNode *lower_struct(const Lowering *l, Pattern pattern)
{
    const Ty *ty = type_of(l, pattern.thir);
    int index = -1;
    if (!dump_is(pattern.thir_kind, "Leaf"))
        index = dump_number(dump_get(pattern.thir_kind, "variant_index"));
    Definition variant = definition_of_variant(l, ty, index, hir_qpath(pattern.hir));

    RrNode *node = NODE(l, RR_STRUCT_PAT, {RR_F_TARGET, lower_def(l, variant)});
    return add_fields_and_type(l, node, dump_at(pattern.hir_kind, 1), pattern);
}

static RrNode *lower_tuple(const Lowering *l, Pattern pattern)
{
    RrNode *node = rr_node(l->arena, RR_TUPLE_PAT);
    return add_fields_and_type(l, node, pattern.hir_kind->first, pattern);
}

/* Lowers two lists of patterns in step: HIR's at that position, and THIR's under that key. */
static VfList lower_subpatterns(const Lowering *l, Pattern pattern, guint hir_index,
                                const char *thir_key)
{
    VfList lowered = {0};
    const Dump *thir = dump_at(dump_get(pattern.thir_kind, thir_key), 0);
    DUMP_EACH (hir, dump_at(pattern.hir_kind, hir_index)) {
        vf_list_push(l->arena, &lowered, lower_pattern(l, hir, thir));
        thir = next_sibling(thir);
    }
    return lowered;
}

static RrNode *lower_or(const Lowering *l, Pattern pattern)
{
    VfList alternatives = lower_subpatterns(l, pattern, 0, "pats");
    return node_with_list(l, RR_OR_PAT, RR_F_ALTERNATIVES, alternatives);
}

/* In HIR, `[a, rest @ .., z]` is Slice([a], Some(rest), [z]). */
static RrNode *lower_slice(const Lowering *l, Pattern pattern)
{
    RrNode *node = NODE(l, RR_SLICE_PAT, {RR_F_TY, lower_type_of(l, pattern.thir)});
    rr_set_list(l->arena, node, RR_F_PREFIX, lower_subpatterns(l, pattern, 0, "prefix"));

    const Dump *rest = dump_some(dump_at(pattern.hir_kind, 1));
    if (rest)
        rr_set(node, RR_F_REST, lower_pattern(l, rest, dump_path(pattern.thir_kind, "slice.0")));

    return rr_set_list(l->arena, node, RR_F_SUFFIX, lower_subpatterns(l, pattern, 2, "suffix"));
}

/* For a Deref in THIR. `hir_subpattern` is what matches the referent. */
static RrNode *lower_deref_pattern(const Lowering *l, Pattern pattern, const Dump *hir_subpattern)
{
    const Dump *thir_subpattern = dump_get(pattern.thir_kind, "subpattern");
    RrNode *subpattern = lower_pattern(l, hir_subpattern, thir_subpattern);
    RrNode *ty = lower_type_of(l, pattern.thir);
    return NODE(l, RR_DEREF_PAT, {RR_F_PATTERN, subpattern}, {RR_F_TY, ty});
}

/* `&subpattern` */
static RrNode *lower_reference(const Lowering *l, Pattern pattern)
{
    return lower_deref_pattern(l, pattern, pattern.hir_kind->first);
}

/* `box subpattern` or `deref!(subpattern)` */
static RrNode *lower_smart_pointer(const Lowering *l, Pattern pattern)
{
    return lower_deref_pattern(l, pattern, pattern.hir_kind->first);
}

/* In HIR, `a..=b` is Range(Some(a), Some(b), Included). */
static RrNode *lower_range(const Lowering *l, Pattern pattern)
{
    const Dump *start = dump_path(pattern.hir_kind, "0.0");
    const Dump *end = dump_path(pattern.hir_kind, "1.0");
    RrNode *ty = lower_type_of(l, pattern.thir);

    RrNode *node = NODE(l, RR_RANGE_PAT, {RR_F_TY, ty});
    if (start)
        rr_set(node, RR_F_START, lower_pattern_value(l, start, NULL, ty));
    if (end) {
        rr_set(node, RR_F_END, lower_pattern_value(l, end, NULL, ty));
        rr_set_number(node, RR_F_INCLUSIVE, dump_is(dump_at(pattern.hir_kind, 2), "Included"));
    }
    return node;
}

/* For a literal or a path: the HIR node whose kind is Lit or Path. In older releases a path is a
 * kind of pattern itself; otherwise the pattern wraps an expression. */
static const Dump *value_of(Pattern pattern)
{
    return dump_is(pattern.hir_kind, "Path") ? pattern.hir : pattern.hir_kind->first;
}

static bool is_path(Pattern pattern)
{
    return dump_is(dump_get(value_of(pattern), "kind"), "Path");
}

static bool names_const(Pattern pattern)
{
    if (!is_path(pattern))
        return false;
    if (pattern.const_id)
        return true;

    const Dump *def_kind = dump_at(hir_res(hir_qpath(pattern.hir)), 0);
    return dump_is(def_kind, "Const") || dump_is(def_kind, "AssocConst");
}

static RrNode *lower_literal_or_path(const Lowering *l, Pattern pattern)
{
    /* Any other path names a unit struct or a unit variant. */
    if (is_path(pattern) && !names_const(pattern))
        return lower_struct(l, pattern);

    RrNode *ty = lower_type_of(l, pattern.thir);
    return lower_pattern_value(l, value_of(pattern), pattern.const_id, ty);
}

typedef struct {
    const char *name; /* of a variant of HIR's PatKind, in any release */
    RrNode *(*lower)(const Lowering *l, Pattern pattern);
} PatternRule;

static const PatternRule RULES[] = {
    {.name = "Binding", .lower = lower_binding},
    {.name = "Wild", .lower = lower_wildcard},
    {.name = "Missing", .lower = lower_wildcard},
    {.name = "Struct", .lower = lower_struct},
    {.name = "TupleStruct", .lower = lower_struct},
    {.name = "Tuple", .lower = lower_tuple},
    {.name = "Or", .lower = lower_or},
    {.name = "Slice", .lower = lower_slice},
    {.name = "Ref", .lower = lower_reference},
    {.name = "Box", .lower = lower_smart_pointer},
    {.name = "Deref", .lower = lower_smart_pointer},
    {.name = "Range", .lower = lower_range},
    {.name = "Expr", .lower = lower_literal_or_path},
    {.name = "Lit", .lower = lower_literal_or_path},
    {.name = "Path", .lower = lower_literal_or_path},
};

/* Whether THIR has a Deref that default binding modes inserted, as when `Some(x)` is matched
 * against an `&Option<T>`. */
static bool has_implicit_deref(const Lowering *l, Pattern pattern, const PatternRule *rule)
{
    if (rule->lower == lower_smart_pointer)
        return type_of(l, pattern.thir)->kind == TY_REF;
    if (dump_is(pattern.thir_kind, "DerefPattern"))
        return true;

    if (!dump_is(pattern.thir_kind, "Deref") || rule->lower == lower_reference)
        return false;
    if (rule->lower != lower_literal_or_path)
        return true;

    /* A string literal or a const may be a reference itself, which THIR can show as a Deref too.
     * For a string, only a reference to that reference is an implicit one. */
    const Dump *literal = dump_path(value_of(pattern), "kind.0.node");
    if (g_str_has_suffix(dump_text(literal), "Str")) {
        const Ty *referent = ty_arg(type_of(l, pattern.thir), 0);
        return referent->kind == TY_REF;
    }
    return !names_const(pattern);
}

/* Older releases wrap a pattern to record its type annotation, or the const that it came from. */
static bool is_thir_wrapper(const Dump *thir_kind)
{
    return dump_is(thir_kind, "AscribeUserType") || dump_is(thir_kind, "ExpandedConstant");
}

static Pattern read_pattern(const Dump *hir, const Dump *thir)
{
    Pattern pattern = {
        .hir = hir,
        .hir_kind = dump_get(hir, "kind"),
        .thir = thir,
        .thir_kind = dump_get(thir, "kind"),
    };

    while (is_thir_wrapper(pattern.thir_kind)) {
        if (!pattern.const_id && dump_is(pattern.thir_kind, "ExpandedConstant"))
            pattern.const_id = dump_get(pattern.thir_kind, "def_id");
        pattern.thir = dump_get(pattern.thir_kind, "subpattern");
        pattern.thir_kind = dump_get(pattern.thir, "kind");
    }

    /* Newer releases record the const in a field. */
    if (!pattern.const_id)
        pattern.const_id = dump_path(dump_optional(pattern.thir, "extra"), "0.expanded_const.0");
    return pattern;
}

RrNode *lower_pattern(const Lowering *l, const Dump *hir, const Dump *thir)
{
    Pattern pattern = read_pattern(hir, thir);
    const PatternRule *rule = DUMP_ROW(pattern.hir_kind, RULES);
    if (!rule || !pattern.thir_kind)
        return placeholder(l, "pattern %s", dump_text(pattern.hir_kind));

    /* HIR has no node for an implicit dereference, so the same HIR pattern goes inside it. */
    if (has_implicit_deref(l, pattern, rule))
        return set_span(l, lower_deref_pattern(l, pattern, hir), hir);
    return set_span(l, rule->lower(l, pattern), hir);
}

RrNode *lower_pattern_of(const Lowering *l, const Dump *let_or_arm)
{
    const Dump *thir = thir_find(l->program->thir, let_or_arm).node;
    return lower_pattern(l, dump_get(let_or_arm, "pat"), dump_get(thir, "pattern"));
}

bool is_plain_binding(const RrNode *pattern)
{
    if (pattern->kind != RR_BINDING)
        return false;
    return !rr_get_text(pattern, RR_F_BY_REF) && !rr_get(pattern, RR_F_PATTERN);
}

RrNode *declare_plain_binding(RrNode *node, const RrNode *pattern)
{
    rr_set_number(node, RR_F_MUTABLE, rr_get_number(pattern, RR_F_MUTABLE));
    return rr_set_local(node, rr_get_text(pattern, RR_F_NAME), pattern->handle);
}

/* A visitor for dump_walk. `ref mut` is BindingMode(Yes(…, Mut), …). */
static bool find_ref_mut(const Dump *node, void *data)
{
    bool *found = data;
    if (dump_is(node, "BindingMode") && dump_is(dump_last(node->first), "Mut"))
        *found = true;
    return true;
}

bool binds_by_ref_mut(const Dump *hir_pattern)
{
    bool found = false;
    dump_walk(hir_pattern, find_ref_mut, &found);
    return found;
}
