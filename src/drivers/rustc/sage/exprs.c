/* Bodies: the walk over HIR's expressions, with THIR's types and adjustments. */
#include "internal.h"

RrNode *sage_unsupported(Sage *sage, const char *what)
{
    sage_mark_partial(sage, what);
    RrNode *node = rr_set_text(rr_node(sage->arena, RR_LITERAL), RR_F_KIND, "str");
    return rr_set_text(node, RR_F_VALUE, "?unsupported");
}

static RrNode *convert_unsupported(Sage *sage, TypedExpr expr)
{
    const char *kind = dump_text(dump_get(expr.hir, "kind"));
    return sage_unsupported(sage, vf_arena_printf(sage->arena, "expression %s", kind));
}

RrNode *sage_declare(Sage *sage, RrNode *node, const Dump *pattern)
{
    /* `Binding(mode, HirId(…), x#0, subpattern)` */
    const Dump *binding = dump_get(pattern, "kind");
    if (!dump_is(binding, "Binding"))
        return rr_set_text(node, RR_F_NAME, "_");

    guint index = g_hash_table_size(sage->locals);
    g_hash_table_insert(sage->locals, hir_id_key(dump_at(binding, 1)), GUINT_TO_POINTER(index));
    if (rr_has(node, RR_F_INDEX))
        rr_set_number(node, RR_F_INDEX, index);
    return rr_set_text(node, RR_F_NAME, ident_name(sage->arena, dump_at(binding, 2)));
}

/* A node with one operand, and the type of `expr`. */
static RrNode *unary_node(Sage *sage, RrKind kind, RrNode *operand, TypedExpr expr)
{
    RrNode *ty = sage_type_of(sage, expr.thir);
    RrNode *node = NODE(sage->lowering, kind, {RR_F_EXPR, operand}, {RR_F_TY, ty});
    if (kind == RR_REF)
        rr_set_number(node, RR_F_MUTABLE, type_of(sage->lowering, expr.thir)->is_mutable);
    return node;
}

/* The type of the pattern as it is written, so without the Derefs that THIR adds for default
 * binding modes. For `ref x` it is the type of x. */
static RrNode *pattern_type(Sage *sage, const Dump *hir_pattern, const Dump *thir_pattern)
{
    const Dump *kind = dump_get(thir_pattern, "kind");
    bool is_implicit_deref =
        dump_is(kind, "Deref") && !dump_is(dump_get(hir_pattern, "kind"), "Ref");
    if (is_implicit_deref || dump_is(kind, "AscribeUserType"))
        return pattern_type(sage, hir_pattern, dump_get(kind, "subpattern"));

    if (dump_is(kind, "Binding"))
        return sage_type_of(sage, kind);
    return sage_type_of(sage, thir_pattern);
}

static RrNode *convert_let(Sage *sage, const Dump *let)
{
    const Dump *hir_pattern = dump_get(let, "pat");
    const Dump *thir_let = thir_find(sage->lowering->program->thir, let).node;
    RrNode *ty = pattern_type(sage, hir_pattern, dump_get(thir_let, "pattern"));
    RrNode *node = NODE(sage->lowering, RR_LET, {RR_F_TY, ty});
    sage_declare(sage, node, hir_pattern);

    const Dump *init = dump_some(dump_get(let, "init"));
    if (init)
        rr_set(node, RR_F_INIT, sage_expr(sage, init, SHOW_NONE));
    return node;
}

/* `kind` is `Let(…)`, `Expr(…)` or `Semi(…)`. */
static RrNode *convert_statement(Sage *sage, const Dump *kind)
{
    const Dump *content = dump_at(kind, 0);
    if (dump_is(kind, "Let"))
        return convert_let(sage, content);

    RrNode *value = sage_expr(sage, content, SHOW_NONE);
    return NODE(sage->lowering, RR_EXPR_STMT, {RR_F_VALUE, value});
}

/* HIR: `Block(Block { stmts: […], expr: Some(tail), … }, label)` */
static RrNode *convert_block(Sage *sage, TypedExpr expr)
{
    const Dump *block = dump_path(expr.hir, "kind.0");
    RrNode *node = NODE(sage->lowering, RR_BLOCK, {RR_F_TY, sage_type_of(sage, expr.thir)});

    DUMP_EACH (stmt, dump_get(block, "stmts")) {
        /* Items are listed with those of the module. */
        const Dump *kind = dump_get(stmt, "kind");
        if (dump_is(kind, "Item"))
            continue;

        RrNode *statement = convert_statement(sage, kind);
        set_span(sage->lowering, statement, stmt);
        rr_push(sage->arena, node, RR_F_STMTS, statement);
    }

    const Dump *tail = dump_some(dump_get(block, "expr"));
    if (tail)
        rr_set(node, RR_F_TAIL, sage_expr(sage, tail, SHOW_NONE));
    return node;
}

static RrNode *convert_literal(Sage *sage, TypedExpr expr)
{
    const Dump *literal = dump_path(expr.hir, "kind.0.node");
    RrNode *node = lower_literal(sage->lowering, literal, /*is_negative=*/false, NULL);
    if (node->kind != RR_LITERAL)
        return convert_unsupported(sage, expr);
    if (!dump_is(literal, "ByteStr") && !dump_is(literal, "CStr"))
        return node;

    sage_mark_partial(sage, "the contents of a byte string or C string");
    rr_set_text(node, RR_F_KIND, "str");
    return rr_set_text(node, RR_F_VALUE, dump_is(literal, "CStr") ? "<cstr>" : "<bytestr>");
}

/* HIR: `Field(base, ident)`. THIR: `Field { lhs: e1, name: INDEX, … }` */
static RrNode *convert_field(Sage *sage, TypedExpr expr)
{
    const Ty *base_ty = type_of(sage->lowering, operand_of(expr, "lhs").thir);
    if (base_ty->kind != TY_PATH)
        return sage_unsupported(sage, "a tuple's field, on which Sage aborts");

    RrNode *owner = sage_def(sage, definition_of_type(sage->lowering, base_ty));
    RrNode *field = NODE(sage->lowering, RR_FIELD_REF, {RR_F_OWNER, owner});
    rr_set_number(field, RR_F_INDEX, dump_number(dump_get(expr.kind, "name")));

    RrNode *base = sage_expr(sage, dump_path(expr.hir, "kind.0"), SHOW_DEREFS);
    RrNode *node = unary_node(sage, RR_FIELD, base, expr);
    return rr_set(node, RR_F_FIELD, field);
}

/* The operand comes last in both `Unary(op, operand)` and `AddrOf(kind, mutability, operand)`. */
static RrNode *last_operand(Sage *sage, TypedExpr expr)
{
    return sage_expr(sage, dump_last(dump_get(expr.hir, "kind")), SHOW_NONE);
}

static RrNode *convert_unary(Sage *sage, TypedExpr expr)
{
    if (!dump_is(dump_path(expr.hir, "kind.0"), "Deref"))
        return convert_unsupported(sage, expr);
    return unary_node(sage, RR_DEREF, last_operand(sage, expr), expr);
}

static RrNode *convert_borrow(Sage *sage, TypedExpr expr)
{
    return unary_node(sage, RR_REF, last_operand(sage, expr), expr);
}

typedef struct {
    const char *name;
    RrNode *(*convert)(Sage *sage, TypedExpr expr);
} ExprRule;

/* The kinds of HIR expression that Sage's format has. */
static const ExprRule EXPR_RULES[] = {
    {.name = "Path", .convert = sage_path},
    {.name = "Lit", .convert = convert_literal},
    {.name = "Binary", .convert = sage_binary},
    {.name = "Call", .convert = sage_call},
    {.name = "MethodCall", .convert = sage_method_call},
    {.name = "Struct", .convert = sage_struct_literal},
    {.name = "Field", .convert = convert_field},
    {.name = "Block", .convert = convert_block},
    {.name = "Unary", .convert = convert_unary},
    {.name = "AddrOf", .convert = convert_borrow},
};

static RrNode *convert_unadjusted(Sage *sage, TypedExpr expr)
{
    const ExprRule *rule = DUMP_ROW(dump_get(expr.hir, "kind"), EXPR_RULES);
    if (!rule || !expr.thir)
        return convert_unsupported(sage, expr);
    return rule->convert(sage, expr);
}

/* An operation that the compiler inserts around an expression. */
typedef struct {
    const char *name;    /* its kind in THIR */
    const char *operand; /* the field that refers to the adjusted expression */
    RrKind kind;         /* RR_UNSUPPORTED if Sage has no node for it */
} Adjustment;

static const Adjustment ADJUSTMENTS[] = {
    {.name = "NeverToAny", .operand = "source", .kind = RR_NEVER_TO_ANY},
    {.name = "Deref", .operand = "arg", .kind = RR_DEREF},
    {.name = "Borrow", .operand = "arg", .kind = RR_REF},
    {.name = "RawBorrow", .operand = "arg", .kind = RR_UNSUPPORTED},
    {.name = "PointerCoercion", .operand = "source", .kind = RR_UNSUPPORTED},
    {.name = "Call", .operand = "args.0", .kind = RR_UNSUPPORTED}, /* an overloaded deref */
};

static bool is_shown(const Adjustment *adjustment, ShownAdjustments shown)
{
    switch (adjustment->kind) {
    case RR_NEVER_TO_ANY:
        return true;
    case RR_DEREF:
        return shown == SHOW_DEREFS || shown == SHOW_DEREFS_AND_BORROWS;
    case RR_REF:
        return shown == SHOW_DEREFS_AND_BORROWS;
    default:
        return false;
    }
}

static RrNode *convert_adjusted(Sage *sage, TypedExpr expr, ShownAdjustments shown)
{
    const Adjustment *adjustment = is_adjustment(expr) ? DUMP_ROW(expr.kind, ADJUSTMENTS) : NULL;
    if (!adjustment)
        return convert_unadjusted(sage, expr);

    TypedExpr operand = operand_of(expr, adjustment->operand);
    if (is_shown(adjustment, shown))
        return unary_node(sage, adjustment->kind, convert_adjusted(sage, operand, shown), expr);
    if (shown == SHOW_NONE)
        return convert_adjusted(sage, operand, shown);
    return sage_unsupported(sage, "an overloaded deref or a coercion on which Sage aborts");
}

RrNode *sage_expr(Sage *sage, const Dump *hir, ShownAdjustments shown)
{
    const Lowering *lowering = sage->lowering;
    TypedExpr expr = peel_scopes(lowering, typed_expr_of(lowering, hir));
    expr.hir = hir;

    /* Sage would show a `never_to_any` that yields `!`, but THIR leaves those out. */
    const Ty *ty = type_of(lowering, expr.thir);
    if (ty->kind == TY_PRIMITIVE && g_str_equal(ty->name, "!"))
        sage_mark_partial(sage, "whether an expression is coerced from ! to !");

    RrNode *node = convert_adjusted(sage, expr, shown);
    return set_expr_span(lowering, node, hir);
}
