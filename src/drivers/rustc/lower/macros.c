/* Calls of the standard library's macros. What most of them expand to is undocumented and changes
 * between releases, so the model has only the operands that the program gave them. */
#include "lowering.h"

typedef enum {
    SHOW_EXPANSION,    /* the expansion is documented, and is lowered like any other code */
    SHOW_OPERANDS,     /* a `macro` node */
    SHOW_AS_DIVERGING, /* a `macro` node of type `!`, whatever the type of its expansion is */
} Treatment;

typedef struct {
    const char *name;
    Treatment treatment;
} MacroRule;

static const MacroRule RULES[] = {
    {.name = "assert", .treatment = SHOW_OPERANDS},
    {.name = "assert_eq", .treatment = SHOW_OPERANDS},
    {.name = "assert_ne", .treatment = SHOW_OPERANDS},
    {.name = "dbg", .treatment = SHOW_OPERANDS},
    {.name = "debug_assert", .treatment = SHOW_OPERANDS},
    {.name = "debug_assert_eq", .treatment = SHOW_OPERANDS},
    {.name = "debug_assert_ne", .treatment = SHOW_OPERANDS},
    {.name = "eprint", .treatment = SHOW_OPERANDS},
    {.name = "eprintln", .treatment = SHOW_OPERANDS},
    {.name = "format", .treatment = SHOW_OPERANDS},
    {.name = "is_x86_feature_detected", .treatment = SHOW_OPERANDS},
    {.name = "matches", .treatment = SHOW_OPERANDS},
    {.name = "offset_of", .treatment = SHOW_OPERANDS},
    {.name = "pin", .treatment = SHOW_OPERANDS},
    {.name = "print", .treatment = SHOW_OPERANDS},
    {.name = "println", .treatment = SHOW_OPERANDS},
    {.name = "ready", .treatment = SHOW_OPERANDS},
    {.name = "thread_local", .treatment = SHOW_OPERANDS},
    {.name = "try", .treatment = SHOW_OPERANDS},
    {.name = "vec", .treatment = SHOW_OPERANDS},

    {.name = "panic", .treatment = SHOW_AS_DIVERGING},
    {.name = "todo", .treatment = SHOW_AS_DIVERGING},
    {.name = "unimplemented", .treatment = SHOW_AS_DIVERGING},
    {.name = "unreachable", .treatment = SHOW_AS_DIVERGING},

    {.name = "addr_of", .treatment = SHOW_EXPANSION},
    {.name = "addr_of_mut", .treatment = SHOW_EXPANSION},
    {.name = "cfg", .treatment = SHOW_EXPANSION},
    {.name = "column", .treatment = SHOW_EXPANSION},
    {.name = "concat", .treatment = SHOW_EXPANSION},
    {.name = "concat_bytes", .treatment = SHOW_EXPANSION},
    {.name = "env", .treatment = SHOW_EXPANSION},
    {.name = "file", .treatment = SHOW_EXPANSION},
    {.name = "include", .treatment = SHOW_EXPANSION},
    {.name = "include_bytes", .treatment = SHOW_EXPANSION},
    {.name = "include_str", .treatment = SHOW_EXPANSION},
    {.name = "line", .treatment = SHOW_EXPANSION},
    {.name = "module_path", .treatment = SHOW_EXPANSION},
    {.name = "option_env", .treatment = SHOW_EXPANSION},
    {.name = "stringify", .treatment = SHOW_EXPANSION},
    {.name = "write", .treatment = SHOW_EXPANSION},
    {.name = "writeln", .treatment = SHOW_EXPANSION},
};

static const MacroRule *find_rule(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(RULES); i++)
        if (g_str_equal(RULES[i].name, name))
            return &RULES[i];
    return NULL;
}

/* A desugaring has a syntax context, as a macro's expansion has. To look the context up would cost
 * a run of rustc, so we recognise the common desugarings by their shape. */
static bool is_desugaring(const Lowering *l, const Dump *hir)
{
    const Dump *kind = dump_get(hir, "kind");
    if (dump_is(kind, "Match")) {
        const Dump *source = dump_at(kind, 2);
        return g_str_has_suffix(dump_text(source), "Desugar");
    }
    return dump_is(kind, "DropTemps") || dump_is(kind, "Loop") || is_range(l, hir);
}

/* `assert!` expands to an `if` or a `match`. In `(assert!(…))` that has the span of the
 * parentheses, so the first expression that we can trace to the macro is only a part of the
 * expansion. */
static bool is_fragment_of_assert(const MacroRule *rule, const Dump *hir)
{
    const Dump *kind = dump_get(hir, "kind");
    return g_str_equal(rule->name, "assert") && !dump_is(kind, "If") && !dump_is(kind, "Match");
}

static bool is_never_type(const Ty *ty)
{
    return ty->kind == TY_PRIMITIVE && ty->name[0] == '!';
}

static RrNode *lower_macro_call(const Lowering *l, TypedExpr expr, const Expansion *call,
                                const MacroRule *rule)
{
    RrNode *ty = lower_type_of(l, expr.thir);
    RrNode *node = NODE(l, RR_MACRO, {RR_F_TY, ty});
    rr_set_text(node, RR_F_NAME, rule->name);

    add_macro_operands(l, node, call, expr.hir);
    if (g_str_equal(rule->name, "thread_local") && rr_get_list(node, RR_F_ARGS).len != 1)
        return placeholder(l, "thread_local! in an unknown form");
    if (g_str_equal(rule->name, "is_x86_feature_detected") && rr_get_list(node, RR_F_ARGS).len != 1)
        return placeholder(l, "is_x86_feature_detected! in an unknown form");
    if (rule->treatment != SHOW_AS_DIVERGING || is_never_type(type_of(l, expr.thir)))
        return node;

    /* rustc coerced the `!` somewhere inside the expansion. The model has that around the call. */
    rr_set(node, RR_F_TY, rr_primitive(l->arena, "!"));
    set_expr_span(l, node, expr.hir);
    return NODE(l, RR_NEVER_TO_ANY, {RR_F_EXPR, node}, {RR_F_TY, ty});
}

RrNode *lower_macro(const Lowering *l, TypedExpr expr)
{
    if (is_desugaring(l, expr.hir))
        return NULL;

    const Expansion *call = program_library_call(l->program, expr.hir);
    if (!call)
        return NULL;

    /* A `format_args!` that the program wrote, or the one in the expansion of `write!`. */
    const MacroRule *rule = find_rule(call->name);
    const Dump *format = program_format_args(l->program, expr.hir);
    if (format && (!rule || rule->treatment == SHOW_EXPANSION))
        return lower_format_args(l, expr.hir, format);

    if (!rule || is_fragment_of_assert(rule, expr.hir))
        return placeholder(l, "macro %s!", call->name);
    if (rule->treatment == SHOW_EXPANSION)
        return NULL;
    return lower_macro_call(l, expr, call, rule);
}
