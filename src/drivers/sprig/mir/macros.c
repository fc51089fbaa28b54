/* Lowers the standard macros, as far as their operands can tell what their expansions do. */
#include "mir/builder.h"

void lower_format_args(Builder *b, const Node *expr)
{
    EACH (Node, argument, expr->list)
        emit_borrow(b, lower_place(b, argument), 0, argument->span);
}

static void lower_operands_from(Builder *b, const Node *macro, guint first)
{
    for (guint i = first; i < macro->list.len; i++)
        lower_value(b, macro->list.at[i]);
}

static void lower_operands(Builder *b, const Node *macro)
{
    lower_operands_from(b, macro, 0);
}

/* A use that the expansion makes is blamed on the whole call. */
static void borrow_operand(Builder *b, const Node *macro, guint index)
{
    emit_borrow(b, lower_place(b, macro->list.at[index]), 0, macro->span);
}

static void lower_panic(Builder *b, const Node *macro)
{
    lower_operands(b, macro);
    emit_stop(b);
}

/* A lone operand is displayed, and not thrown. */
static void lower_unreachable(Builder *b, const Node *macro)
{
    if (macro->list.len)
        borrow_operand(b, macro, 0);
    emit_stop(b);
}

static void lower_assert(Builder *b, const Node *macro)
{
    Label *fails = new_label(b);
    Label *holds = new_label(b);
    lower_condition(b, macro->list.at[0], fails);
    emit_jump(b, MIR_GOTO, holds);

    place_label(b, fails);
    lower_operands_from(b, macro, 1);
    emit_stop(b);
    place_label(b, holds);
}

static void lower_comparison(Builder *b, const Node *macro)
{
    borrow_operand(b, macro, 0);
    borrow_operand(b, macro, 1);

    Label *holds = new_label(b);
    emit_jump(b, MIR_BRANCH, holds)->is_target_first = true;
    lower_operands_from(b, macro, 2);
    emit_stop(b);
    place_label(b, holds);
}

static void lower_matches(Builder *b, const Node *macro)
{
    const Scrutinee *scrutinee = lower_scrutinee(b, macro->list.at[0]);
    const Node *arm = macro->list.at[1];
    Label *end = new_label(b);

    test_pattern(b, arm->pat, scrutinee);
    emit_jump(b, MIR_BRANCH, end);
    if (arm->guard) {
        bind_for_guard(b, arm->pat, scrutinee);
        lower_condition(b, arm->guard, end);
    }
    bind_pattern(b, arm->pat, scrutinee);
    place_label(b, end);
}

static void lower_dbg(Builder *b, const Node *macro)
{
    EACH (Node, operand, macro->list)
        emit_consume(b, lower_place(b, operand), macro->span);
}

/* These match on their operand, and go on with the field of its first variant. */
static void lower_unwrapping(Builder *b, const Node *macro)
{
    Node *operand = macro->list.at[0];
    const MirPlace *place = lower_place(b, operand);
    emit(b, MIR_DISCRIMINANT, place, operand->span);

    const Def *variant = node_def(b->c->session, place->type->def->node->list.at[0]);
    emit_consume(b, field_place(b, place, variant, 0, type_arg(place->type, 0)), macro->span);
}

static const struct {
    const char *names;
    void (*lower)(Builder *b, const Node *macro);
} MACROS[] = {
    {.names = "print println eprint eprintln format vec pin thread_local", .lower = lower_operands},
    {.names = "assert_eq assert_ne debug_assert_eq debug_assert_ne", .lower = lower_comparison},
    {.names = "assert debug_assert", .lower = lower_assert},
    {.names = "panic todo unimplemented", .lower = lower_panic},
    {.names = "unreachable", .lower = lower_unreachable},
    {.names = "matches", .lower = lower_matches},
    {.names = "dbg", .lower = lower_dbg},
    {.names = "try ready", .lower = lower_unwrapping},
};

/* One that has no row uses no place. */
void lower_macro(Builder *b, const Node *macro)
{
    Label *end = new_label(b);
    if (g_str_has_prefix(macro->name.text, "debug_"))
        emit_jump(b, MIR_BRANCH, end);

    for (size_t i = 0; i < G_N_ELEMENTS(MACROS); i++) {
        if (vf_is_one_of(macro->name.text, MACROS[i].names)) {
            MACROS[i].lower(b, macro);
            break;
        }
    }
    place_label(b, end);
}
