/* `format_args!`, which every macro that takes a format string goes through. */
#include "typeck/common.h"

/* A variable that the string captures is blamed with its braces. NULL if their span isn't known. */
static Node *blamed_for_piece(Node *piece, Node *argument)
{
    bool is_captured = argument->kind == N_NAME && (argument->flags & F_CAPTURED);
    if (!is_captured)
        return argument;
    return piece->span.hi > 0 ? piece : NULL;
}

static void check_count(Checker *c, const Node *format_args, Type *type)
{
    Node *borrowed = synthetic_expr(c, format_args, reference_to(c, 0, type));
    if (!try_coerce(c, borrowed, reference_to(c, 0, usize_type(c))))
        abandon(c->in, "width or precision that is no usize");
}

static void check_piece(Checker *c, const Node *format_args, Node *piece)
{
    Node *argument = format_args->list.at[piece->argument_index];
    Type *type = adjusted_type(c->session, argument);

    Cause *outer = blame_on(c, blamed_for_piece(piece, argument), NULL);
    if (piece->kind == N_FORMAT_HOLE) {
        const char *trait = vf_arena_printf(c->session->arena, "core::fmt::%s", piece->name.text);
        require_standard_trait(c, trait, type);
    } else {
        check_count(c, format_args, type);
    }
    restore_blame(c, outer);
}

Type *check_format_args(Checker *c, Node *expr, G_GNUC_UNUSED Expected expected)
{
    EACH (Node, argument, expr->list)
        check_expr(c, argument, ANY_TYPE);

    const Node *template = expr->generics;
    EACH (Node, piece, template->list)
        if (piece->kind != N_FORMAT_TEXT)
            check_piece(c, expr, piece);
    return standard_type(c, "core::fmt::Arguments", NULL);
}
