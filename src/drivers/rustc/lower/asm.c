/* `asm!` and `naked_asm!`. HIR has the template and the operands as the program wrote them. */
#include "lowering.h"

/* `NOSTACK | PURE` gives "nostack|pure". */
static const char *lower_case_text(const Lowering *l, const Dump *dump)
{
    g_autoptr(GString) text = g_string_new(NULL);
    dump_flatten(text, dump);
    g_string_replace(text, " ", "", 0);
    return vf_arena_strdup(l->arena, g_string_ascii_down(text)->str);
}

/* String("add "), or Placeholder { operand_idx: 0, modifier: Some('e'), … }. */
static RrNode *lower_piece(const Lowering *l, const Dump *piece)
{
    g_autoptr(GString) text = g_string_new(NULL);
    if (dump_is(piece, "String")) {
        dump_unquote(text, piece->first);
        return set_text_copy(l, rr_node(l->arena, RR_TEXT), RR_F_VALUE, text);
    }

    RrNode *hole = rr_node(l->arena, RR_HOLE);
    rr_set_number(hole, RR_F_INDEX, dump_number(dump_get(piece, "operand_idx")));
    dump_unquote(text, dump_some(dump_get(piece, "modifier")));
    return set_text_copy(l, hole, RR_F_SPEC, text);
}

static RrNode *lower_output(const Lowering *l, const Dump *hir)
{
    if (!hir)
        return NULL;

    TypedExpr place = typed_expr_of(l, hir);
    place.is_mutated = true;
    return lower_typed_expr(l, place);
}

static RrNode *new_operand(const Lowering *l, const char *kind)
{
    return rr_set_text(rr_node(l->arena, RR_ASM_OPERAND), RR_F_KIND, kind);
}

/* `reg` is RegClass(X86(reg)) for a class, or Reg(X86(ax)) for one register. */
static RrNode *new_register_operand(const Lowering *l, const char *kind, const Dump *operand)
{
    RrNode *node = new_operand(l, kind);
    const Dump *reg = dump_get(operand, "reg");
    RrField field = dump_is(reg, "RegClass") ? RR_F_CLASS : RR_F_REGISTER;
    return rr_set_text(node, field, dump_text(dump_path(reg, "0.0")));
}

static RrNode *lower_in_out(const Lowering *l, const Dump *operand)
{
    bool is_late = dump_flag(operand, "late");
    RrNode *node = new_register_operand(l, is_late ? "inlateout" : "inout", operand);
    if (dump_is(operand, "InOut"))
        return rr_set(node, RR_F_PLACE, lower_output(l, dump_get(operand, "expr")));

    rr_set(node, RR_F_VALUE, lower_expr(l, dump_get(operand, "in_expr")));
    return rr_set(node, RR_F_PLACE, lower_output(l, dump_some(dump_get(operand, "out_expr"))));
}

static RrNode *lower_asm_operand(const Lowering *l, const Dump *operand)
{
    if (dump_is(operand, "InOut") || dump_is(operand, "SplitInOut"))
        return lower_in_out(l, operand);

    if (dump_is(operand, "In")) {
        RrNode *value = lower_expr(l, dump_get(operand, "expr"));
        return rr_set(new_register_operand(l, "in", operand), RR_F_VALUE, value);
    }
    if (dump_is(operand, "Out")) {
        const char *kind = dump_flag(operand, "late") ? "lateout" : "out";
        RrNode *place = lower_output(l, dump_some(dump_get(operand, "expr")));
        return rr_set(new_register_operand(l, kind, operand), RR_F_PLACE, place);
    }
    if (dump_is(operand, "Const")) {
        RrNode *value = lower_body(l, dump_get(operand, "anon_const"));
        if (value)
            return rr_set(new_operand(l, "const"), RR_F_VALUE, value);
    }
    if (dump_is(operand, "SymFn")) {
        RrNode *value = lower_expr(l, dump_get(operand, "expr"));
        return rr_set(new_operand(l, "sym"), RR_F_VALUE, value);
    }
    if (dump_is(operand, "SymStatic")) {
        Definition target = definition_of_res(l, hir_res(dump_get(operand, "path")));
        return rr_set(new_operand(l, "sym"), RR_F_TARGET, lower_def(l, target));
    }
    return placeholder(l, "asm operand %s", dump_text(operand));
}

RrNode *lower_asm(const Lowering *l, TypedExpr expr)
{
    const Dump *inline_asm = dump_path(expr.hir, "kind.0");
    RrNode *node = NODE(l, RR_ASM, {RR_F_TY, lower_type_of(l, expr.thir)});
    rr_set_number(node, RR_F_NAKED, dump_is(dump_get(inline_asm, "asm_macro"), "NakedAsm"));
    rr_set_text(node, RR_F_OPTIONS, lower_case_text(l, dump_get(inline_asm, "options")));

    DUMP_EACH (piece, dump_get(inline_asm, "template"))
        rr_push(l->arena, node, RR_F_PIECES, lower_piece(l, piece));

    /* Each is a pair of an operand and its span. */
    DUMP_EACH (pair, dump_get(inline_asm, "operands"))
        rr_push(l->arena, node, RR_F_ARGS, lower_asm_operand(l, pair->first));
    return node;
}
