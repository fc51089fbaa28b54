/* Bodies: the walk over HIR's expressions, with THIR's types and adjustments. */
#include "narrowing.h"

RrNode *sage_unsupported(Sage *sage, const char *what)
{
    sage_note_gap(sage, what);
    RrNode *node = rr_set_text(rr_node(sage->arena, RR_LITERAL), RR_F_KIND, "str");
    return rr_set_text(node, RR_F_VALUE, "?unsupported");
}

static RrNode *convert_other(Sage *sage, TypedExpr site)
{
    const char *kind = dump_text(dump_get(site.hir, "kind"));
    return sage_unsupported(sage, vf_arena_printf(sage->arena, "expression %s", kind));
}

RrNode *sage_declare(Sage *sage, RrNode *node, const Dump *pattern)
{
    const Dump *binding = dump_get(pattern, "kind");
    if (!dump_is(binding, "Binding"))
        return rr_set_text(node, RR_F_NAME, "_");
    guint index = g_hash_table_size(sage->locals);
    g_hash_table_insert(sage->locals, hir_id_key(dump_at(binding, 1)), GUINT_TO_POINTER(index));
    if (rr_has(node, RR_F_INDEX))
        rr_set_number(node, RR_F_INDEX, index);
    return rr_set_text(node, RR_F_NAME, ident_name(sage->arena, dump_at(binding, 2)));
}

static RrNode *typed(Sage *sage, RrKind kind, RrNode *operand, TypedExpr site)
{
    RrNode *node =
        NODE(sage->l, kind, {RR_F_EXPR, operand}, {RR_F_TY, sage_type_of(sage, site.thir)});
    if (kind == RR_REF)
        rr_set_number(node, RR_F_MUTABLE, type_of(sage->l, site.thir)->is_mutable);
    return node;
}

/* That of the pattern as written: before default binding modes, and for `ref x` the reference. */
static RrNode *pattern_type(Sage *sage, const Dump *written, const Dump *pattern)
{
    const Dump *kind = dump_get(pattern, "kind");
    if (dump_is(kind, "AscribeUserType") ||
        (dump_is(kind, "Deref") && !dump_is(dump_get(written, "kind"), "Ref")))
        return pattern_type(sage, written, dump_get(kind, "subpattern"));
    return sage_type_of(sage, dump_is(kind, "Binding") ? kind : pattern);
}

static RrNode *convert_let(Sage *sage, const Dump *let)
{
    const Dump *pattern = dump_get(let, "pat"), *init = dump_some(dump_get(let, "init"));
    const Dump *checked = dump_get(thir_find(sage->l->program->thir, let).node, "pattern");
    RrNode *node = NODE(sage->l, RR_LET, {RR_F_TY, pattern_type(sage, pattern, checked)});
    sage_declare(sage, node, pattern);
    return rr_set(node, RR_F_INIT, init ? sage_expr(sage, init, SHOWS_NONE) : NULL);
}

static RrNode *convert_block(Sage *sage, TypedExpr site)
{
    const Dump *block = dump_path(site.hir, "kind.0"), *tail = dump_some(dump_get(block, "expr"));
    RrNode *node = NODE(sage->l, RR_BLOCK, {RR_F_TY, sage_type_of(sage, site.thir)});
    DUMP_EACH (stmt, dump_get(block, "stmts")) {
        const Dump *kind = dump_get(stmt, "kind"), *content = dump_at(kind, 0);
        if (dump_is(kind, "Item"))
            continue;
        RrNode *statement =
            dump_is(kind, "Let")
                ? convert_let(sage, content)
                : NODE(sage->l, RR_EXPR_STMT, {RR_F_VALUE, sage_expr(sage, content, SHOWS_NONE)});
        rr_push(sage->arena, node, RR_F_STMTS, set_span(sage->l, statement, stmt));
    }
    return rr_set(node, RR_F_TAIL, tail ? sage_expr(sage, tail, SHOWS_NONE) : NULL);
}

static RrNode *convert_literal(Sage *sage, TypedExpr site)
{
    const Dump *literal = dump_path(site.hir, "kind.0.node");
    RrNode *node = lower_literal(sage->l, literal, false, NULL);
    if (node->kind != RR_LITERAL)
        return convert_other(sage, site);
    if (!dump_is(literal, "ByteStr") && !dump_is(literal, "CStr"))
        return node;
    sage_note_gap(sage, "the contents of a byte string or C string");
    rr_set_text(node, RR_F_KIND, "str");
    return rr_set_text(node, RR_F_VALUE, dump_is(literal, "CStr") ? "<cstr>" : "<bytestr>");
}

static RrNode *convert_field(Sage *sage, TypedExpr site)
{
    const Ty *owner = type_of(sage->l, operand_of(site, "lhs").thir);
    if (owner->kind != TY_PATH)
        return sage_unsupported(sage, "a tuple's field, on which Sage aborts");
    RrNode *field = NODE(sage->l, RR_FIELD_REF,
                         {RR_F_OWNER, sage_def(sage, definition_of_type(sage->l, owner))});
    rr_set_number(field, RR_F_INDEX, dump_number(dump_get(site.kind, "name")));
    RrNode *base = sage_expr(sage, dump_path(site.hir, "kind.0"), SHOWS_DEREFS);
    return rr_set(typed(sage, RR_FIELD, base, site), RR_F_FIELD, field);
}

static RrNode *last_operand(Sage *sage, TypedExpr site)
{
    return sage_expr(sage, dump_last(dump_get(site.hir, "kind")), SHOWS_NONE);
}

static RrNode *convert_unary(Sage *sage, TypedExpr site)
{
    if (!dump_is(dump_path(site.hir, "kind.0"), "Deref"))
        return convert_other(sage, site);
    return typed(sage, RR_DEREF, last_operand(sage, site), site);
}

static RrNode *convert_borrow(Sage *sage, TypedExpr site)
{
    return typed(sage, RR_REF, last_operand(sage, site), site);
}

typedef struct {
    const char *name;
    RrNode *(*convert)(Sage *sage, TypedExpr site);
} ExprRule;

static const ExprRule RULES[] = {
    {"Path", sage_path},        {"Lit", convert_literal},         {"Binary", sage_binary},
    {"Call", sage_call},        {"MethodCall", sage_method_call}, {"Struct", sage_struct_literal},
    {"Field", convert_field},   {"Block", convert_block},         {"Unary", convert_unary},
    {"AddrOf", convert_borrow},
};

typedef struct {
    const char *name, *operand;
    RrKind kind;
    Shows needs;
} Adjustment;

static const Adjustment ADJUSTMENTS[] = {
    {"NeverToAny", "source", RR_NEVER_TO_ANY, SHOWS_NONE},
    {"Deref", "arg", RR_DEREF, SHOWS_DEREFS},
    {"Borrow", "arg", RR_REF, SHOWS_BORROWS},
    {"RawBorrow", "arg", RR_UNSUPPORTED},
    {"PointerCoercion", "source", RR_UNSUPPORTED},
    {"Call", "args.0", RR_UNSUPPORTED},
};

static RrNode *convert_adjusted(Sage *sage, TypedExpr site, Shows shows)
{
    const Adjustment *step = is_adjustment(site) ? DUMP_ROW(site.kind, ADJUSTMENTS) : NULL;
    if (!step) {
        const ExprRule *rule = DUMP_ROW(dump_get(site.hir, "kind"), RULES);
        return rule && site.thir ? rule->convert(sage, site) : convert_other(sage, site);
    }
    TypedExpr operand = operand_of(site, step->operand);
    if (step->kind != RR_UNSUPPORTED && shows >= step->needs)
        return typed(sage, step->kind, convert_adjusted(sage, operand, shows), site);
    if (shows == SHOWS_NONE)
        return convert_adjusted(sage, operand, shows);
    return sage_unsupported(sage, "an overloaded deref or a coercion on which Sage aborts");
}

RrNode *sage_expr(Sage *sage, const Dump *hir, Shows shows)
{
    TypedExpr site = peel_scopes(sage->l, typed_expr_of(sage->l, hir));
    site.hir = hir;
    const Ty *ty = type_of(sage->l, site.thir);
    /* Sage would show a `never_to_any` that yields `!`, but THIR leaves those out. */
    if (ty->kind == TY_PRIMITIVE && g_str_equal(ty->name, "!"))
        sage_note_gap(sage, "whether an expression is coerced from ! to !");
    return set_expr_span(sage->l, convert_adjusted(sage, site, shows), hir);
}
