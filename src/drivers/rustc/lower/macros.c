/* Calls of the standard library's macros. What most of them expand to is the library's own business
 * and changes between releases, so the model has only the operands that the program gave them. */
#include "lowering.h"

#include <string.h>

typedef enum {
    EXPANDED, /* its expansion is part of its documentation */
    OPERANDS,
    DIVERGING, /* as OPERANDS, and its type is `!` whatever its expansion's is */
} Treatment;

typedef struct {
    const char *name;
    Treatment treatment;
} MacroRule;

static const MacroRule RULES[] = {
    {"assert", OPERANDS},
    {"assert_eq", OPERANDS},
    {"assert_ne", OPERANDS},
    {"debug_assert", OPERANDS},
    {"debug_assert_eq", OPERANDS},
    {"debug_assert_ne", OPERANDS},
    {"print", OPERANDS},
    {"println", OPERANDS},
    {"eprint", OPERANDS},
    {"eprintln", OPERANDS},
    {"format", OPERANDS},
    {"vec", OPERANDS},
    {"matches", OPERANDS},
    {"dbg", OPERANDS},
    {"try", OPERANDS},
    {"pin", OPERANDS},
    {"offset_of", OPERANDS},
    {"thread_local", OPERANDS},
    {"ready", OPERANDS},
    {"panic", DIVERGING},
    {"unreachable", DIVERGING},
    {"todo", DIVERGING},
    {"unimplemented", DIVERGING},
    {"write", EXPANDED},
    {"writeln", EXPANDED},
    {"addr_of", EXPANDED},
    {"addr_of_mut", EXPANDED},
    {"cfg", EXPANDED},
    {"column", EXPANDED},
    {"concat", EXPANDED},
    {"env", EXPANDED},
    {"option_env", EXPANDED},
    {"file", EXPANDED},
    {"include", EXPANDED},
    {"include_bytes", EXPANDED},
    {"include_str", EXPANDED},
    {"line", EXPANDED},
    {"module_path", EXPANDED},
    {"stringify", EXPANDED},
};

typedef struct {
    const Lowering *l;
    const Expansion *call;
    RrNode *node;
} Search;

/* Its span has a context, but no macro made it. Knowing so saves a run of rustc. */
static bool is_desugaring(const Lowering *l, const Dump *hir)
{
    const Dump *kind = dump_get(hir, "kind");
    return dump_is(kind, "DropTemps") || dump_is(kind, "Loop") || is_range(l, hir) ||
           (dump_is(kind, "Match") && g_str_has_suffix(dump_text(dump_at(kind, 2)), "Desugar"));
}

static bool is_macros_own(const Search *search, const Dump *hir)
{
    const Expansion *call = program_library_call(search->l->program, hir);
    if (call)
        return call == search->call;
    return is_in_library(hir) || dump_is(dump_get(hir, "kind"), "DropTemps");
}

static bool calls(const Dump *hir, const char *function)
{
    const Dump *kind = dump_get(hir, "kind");
    return dump_is(kind, "Call") && strstr(dump_text(dump_at(hir_res(kind->first), 1)), function);
}

/* `panic!("{}", x)` takes a short cut past the format string. */
static RrNode *lower_displayed(const Lowering *l, const Dump *call)
{
    RrNode *node = rr_node(l->arena, RR_FORMAT_ARGS);
    rr_push(l->arena, node, RR_F_PIECES, rr_node(l->arena, RR_HOLE));
    return rr_push(l->arena, node, RR_F_ARGS, lower_expr(l, dump_path(call, "kind.1.0.kind.2")));
}

static bool has_programs_template(const Search *search, const Dump *format)
{
    const Expansion *maker = program_expansion(search->l->program, format);
    return !is_macros_own(search, format) || (maker && g_str_equal(maker->name, "concat"));
}

static bool is_expr(const Dump *node)
{
    return dump_is(node, "Expr") && dump_get(node, "hir_id");
}

static void add_operand(const Search *search, RrNode *operand)
{
    rr_push(search->l->arena, search->node, RR_F_ARGS, operand);
}

/* `todo!` has the program's message as an argument of its own. */
static bool find_nested_format(const Dump *node, void *data)
{
    const Search *search = data;
    const Dump *format = is_expr(node) ? program_format_args(search->l->program, node) : NULL;
    if (!format || !has_programs_template(search, format))
        return true;
    add_operand(search, lower_format_args(search->l, node, format));
    return false;
}

/* False if the expression is no `format_args!`. */
static bool take_format(const Search *search, const Dump *hir)
{
    const Dump *format = program_format_args(search->l->program, hir);
    if (format && has_programs_template(search, format))
        add_operand(search, lower_format_args(search->l, hir, format));
    else if (format)
        dump_walk(dump_get(hir, "kind"), find_nested_format, (void *)search);
    return format != NULL;
}

static void add_field_path(const Search *search, const Dump *offset_of)
{
    const Lowering *l = search->l;
    add_operand(search, lower_hir_ty(l, offset_of->first));
    DUMP_EACH (field, dump_at(offset_of, 1))
        add_operand(search, text_node(l, ident_name(l->arena, field)));
}

/* `thread_local!` puts its operand in a function, or if that is a `const` block in a constant. */
static void add_initialiser(const Search *search, const Dump *item_id)
{
    const Lowering *l = search->l;
    const HirDef *item = hir_def(l->hir, def_id_local_index(dump_text(item_id->first)));
    const Dump *value = item ? dump_get(hir_body(l->hir, item->kind), "value") : NULL;
    const Dump *block = dump_path(value, "kind.0"), *tail = dump_path(block, "expr.0");
    if (!dump_is(block, "Block"))
        return;
    if (!is_macros_own(search, block)) {
        RrNode *node = lower_block_expr(l, peel_scopes(l, typed_expr_of(l, value)));
        add_operand(search, rr_set_number(node, RR_F_CONST, true));
    } else if (tail && !is_macros_own(search, tail)) {
        add_operand(search, lower_expr(l, tail));
    }
}

static bool find_operands(const Dump *node, void *data)
{
    const Search *search = data;
    const Lowering *l = search->l;
    if (dump_is(node, "Arm") && !is_macros_own(search, dump_get(node, "pat")))
        add_operand(search, lower_pattern_of(l, node));
    if (dump_is(node, "OffsetOf"))
        add_field_path(search, node);
    if (dump_is(node, "ItemId") && g_str_equal(search->call->name, "thread_local"))
        add_initialiser(search, node);
    if (dump_is(node, "ConstBlock") && g_str_equal(search->call->name, "offset_of"))
        dump_walk(hir_body(l->hir, node), find_operands, data);
    if (!is_expr(node))
        return !dump_is(node, "Pat");
    if (calls(node, "]::vec::from_elem)") && is_macros_own(search, node))
        rr_set_number(search->node, RR_F_REPEAT, true);
    if (!is_macros_own(search, node))
        add_operand(search, lower_expr(l, node));
    else if (calls(node, "::panic_display)") || calls(node, "::panic_cold_display"))
        add_operand(search, lower_displayed(l, node));
    else
        return !take_format(search, node);
    return false;
}

static RrNode *lower_call_of(const Lowering *l, TypedExpr site, const Expansion *call,
                             const MacroRule *rule)
{
    RrNode *ty = lower_type_of(l, site.thir);
    RrNode *node = rr_set_text(NODE(l, RR_MACRO, {RR_F_TY, ty}), RR_F_NAME, rule->name);
    dump_walk(site.hir, find_operands, &(Search){l, call, node});
    if (g_str_equal(rule->name, "thread_local") && rr_get_list(node, RR_F_ARGS).len != 1)
        return placeholder(l, "thread_local! in an unknown form");
    const Ty *own = type_of(l, site.thir);
    if (rule->treatment != DIVERGING || (own->kind == TY_PRIMITIVE && *own->name == '!'))
        return node;
    rr_set(node, RR_F_TY, rr_primitive(l->arena, "!"));
    return NODE(l, RR_NEVER_TO_ANY, {RR_F_EXPR, set_expr_span(l, node, site.hir)}, {RR_F_TY, ty});
}

/* Parentheses take over the span of a built-in macro's expansion, so that we meet only its parts.
 */
static bool is_part_of_assert(const MacroRule *rule, const Dump *hir)
{
    const Dump *kind = dump_get(hir, "kind");
    return g_str_equal(rule->name, "assert") && !dump_is(kind, "If") && !dump_is(kind, "Match");
}

RrNode *lower_macro(const Lowering *l, TypedExpr site)
{
    const Expansion *call =
        is_desugaring(l, site.hir) ? NULL : program_library_call(l->program, site.hir);
    if (!call)
        return NULL;
    const Dump *format = program_format_args(l->program, site.hir);
    const MacroRule *rule = DUMP_ROW(&(Dump){.text = call->name}, RULES);
    if (format && (!rule || rule->treatment == EXPANDED))
        return lower_format_args(l, site.hir, format);
    if (!rule || is_part_of_assert(rule, site.hir))
        return placeholder(l, "macro %s!", call->name);
    return rule->treatment == EXPANDED ? NULL : lower_call_of(l, site, call, rule);
}
