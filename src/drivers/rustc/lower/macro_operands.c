/* Recovers the operands of a standard macro from its expansion. An operand keeps the span that it
 * has in the program, so the operands are the outermost nodes that the macro did not generate.
 *
 * The visitors here are for dump_walk: they return whether to look at the node's children. */
#include "lowering.h"

#include <string.h>

typedef struct {
    const Lowering *l;
    const Expansion *call;
    RrNode *node; /* the `macro` that gets the operands */
} OperandSearch;

static void add_operand(const OperandSearch *search, RrNode *operand)
{
    rr_push(search->l->arena, search->node, RR_F_ARGS, operand);
}

/* Whether the node comes from the macro's definition, and not from an operand. */
static bool is_generated(const OperandSearch *search, const Dump *hir)
{
    const Expansion *call = program_library_call(search->l->program, hir);
    if (call)
        return call == search->call;

    /* rustc wraps the condition of an `if` in a DropTemps, which has the condition's position. */
    return is_in_library(hir) || dump_is(dump_optional(hir, "kind"), "DropTemps");
}

/* A variant of StmtKind and one of PatKind are named Expr too, but they have no id. */
static bool is_hir_expr(const Dump *node)
{
    return dump_is(node, "Expr") && dump_optional(node, "hir_id");
}

/* Whether it calls a function whose DefId, as the dump prints it, contains `def_id_part`. */
static bool is_call_of(const Dump *hir, const char *def_id_part)
{
    const Dump *kind = dump_get(hir, "kind");
    if (!dump_is(kind, "Call"))
        return false;

    const Dump *def_id = dump_at(hir_res(kind->first), 1);
    return strstr(dump_text(def_id), def_id_part) != NULL;
}

/* `panic!("{}", x)` expands to `panic_display(&x)`, with no format string. This restores it. */
static RrNode *lower_panic_display(const Lowering *l, const Dump *call)
{
    const Dump *borrow = dump_path(call, "kind.1.0");
    const Dump *displayed = dump_path(borrow, "kind.2");

    RrNode *node = rr_node(l->arena, RR_FORMAT_ARGS);
    rr_push(l->arena, node, RR_F_PIECES, rr_node(l->arena, RR_HOLE));
    return rr_push(l->arena, node, RR_F_ARGS, lower_expr(l, displayed));
}

/* Whether the format string is the program's, as it is or with something joined on by `concat!`. */
static bool is_template_from_program(const OperandSearch *search, const Dump *format)
{
    if (!is_generated(search, format))
        return true;

    const Expansion *expansion = program_expansion(search->l->program, format);
    return expansion && g_str_equal(expansion->name, "concat");
}

static bool visit_nested_format(const Dump *node, void *data)
{
    const OperandSearch *search = data;
    if (!is_hir_expr(node))
        return true;

    const Dump *format = program_format_args(search->l->program, node);
    if (!format || !is_template_from_program(search, format))
        return true;

    add_operand(search, lower_format_args(search->l, node, format));
    return false;
}

static void add_format_operand(const OperandSearch *search, const Dump *hir, const Dump *format)
{
    if (is_template_from_program(search, format)) {
        add_operand(search, lower_format_args(search->l, hir, format));
        return;
    }

    /* `todo!("…")` is `panic!("not yet implemented: {}", format_args!("…"))`. */
    dump_walk(dump_get(hir, "kind"), visit_nested_format, (void *)search);
}

/* `offset_of!(T, a.b)` is OffsetOf(T, [a, b]). */
static void add_offset_of_operands(const OperandSearch *search, const Dump *offset_of)
{
    const Lowering *l = search->l;
    add_operand(search, lower_hir_ty(l, offset_of->first));
    DUMP_EACH (field, dump_at(offset_of, 1))
        add_operand(search, text_node(l, ident_name(l->arena, field)));
}

/* `thread_local!` puts its operand into an item of its own: `fn init() -> T { OPERAND }`, or for
 * `const { … }` a constant whose value is that block. */
static void add_thread_local_operand(const OperandSearch *search, const Dump *item_id)
{
    const Lowering *l = search->l;
    const HirDef *item = hir_def(l->hir, def_id_local_index(dump_text(item_id->first)));
    if (!item)
        return;

    const Dump *value = dump_get(hir_body(l->hir, item->kind), "value");
    const Dump *block = dump_path(value, "kind.0");
    if (!dump_is(block, "Block"))
        return;

    if (!is_generated(search, block)) {
        RrNode *node = lower_block_expr(l, peel_scopes(l, typed_expr_of(l, value)));
        add_operand(search, rr_set_number(node, RR_F_CONST, true));
        return;
    }

    const Dump *tail = dump_path(block, "expr.0");
    if (tail && !is_generated(search, tail))
        add_operand(search, lower_expr(l, tail));
}

/* `is_x86_feature_detected!("sse4.1")` keeps its operand only as the name of a function that it
 * calls, `__is_feature_detected::sse4_1`. */
static void add_feature_operand(const OperandSearch *search, const Dump *call)
{
    const Dump *def_id = dump_at(hir_res(dump_path(call, "kind.0")), 1);
    const char *path = def_id_read(search->l->arena, dump_text(def_id)).path;
    if (path)
        add_operand(search, text_node(search->l, last_segment(path)));
}

static bool visit_expr(const OperandSearch *search, const Dump *hir)
{
    const Lowering *l = search->l;
    if (!is_generated(search, hir)) {
        add_operand(search, lower_expr(l, hir));
        return false;
    }

    if (is_call_of(hir, "::panic_display)") || is_call_of(hir, "::panic_cold_display")) {
        add_operand(search, lower_panic_display(l, hir));
        return false;
    }

    const Dump *format = program_format_args(l->program, hir);
    if (format) {
        add_format_operand(search, hir, format);
        return false;
    }

    if (is_call_of(hir, "::__is_feature_detected::"))
        add_feature_operand(search, hir);

    /* `vec![x; n]` is `vec::from_elem(x, n)`. */
    if (is_call_of(hir, "]::vec::from_elem)"))
        rr_set_number(search->node, RR_F_REPEAT, true);
    return true;
}

static bool visit_node(const Dump *node, void *data)
{
    const OperandSearch *search = data;
    if (is_hir_expr(node))
        return visit_expr(search, node);

    /* The pattern of `matches!`. It is lowered as a whole, so the walk stays out of patterns. */
    if (dump_is(node, "Arm") && !is_generated(search, dump_get(node, "pat")))
        add_operand(search, lower_pattern_of(search->l, node));
    if (dump_is(node, "Pat"))
        return false;

    if (dump_is(node, "OffsetOf"))
        add_offset_of_operands(search, node);

    /* Items and const blocks have bodies of their own, which the walk would not reach. */
    const char *macro = search->call->name;
    if (dump_is(node, "ItemId") && g_str_equal(macro, "thread_local"))
        add_thread_local_operand(search, node);
    if (dump_is(node, "ConstBlock") && g_str_equal(macro, "offset_of"))
        dump_walk(hir_body(search->l->hir, node), visit_node, data);
    return true;
}

void add_macro_operands(const Lowering *l, RrNode *node, const Expansion *call, const Dump *hir)
{
    OperandSearch search = {.l = l, .call = call, .node = node};
    dump_walk(hir, visit_node, &search);
}
