/* Calls of the standard macros, and format strings. */
#include "output/writer.h"

static RrNode *write_hole(Writer *w, const Node *hole)
{
    RrNode *out = rr_node(w->arena, RR_HOLE);
    rr_set_number(out, RR_F_INDEX, hole->argument_index);
    rr_set_bytes(out, RR_F_SPEC, hole->token->text, hole->token->length);
    return out;
}

RrNode *write_format_args(Writer *w, const Node *expr)
{
    RrNode *out = rr_node(w->arena, RR_FORMAT_ARGS);
    const Node *template = expr->generics;
    EACH (Node, piece, template->list) {
        const Token *token = piece->token;
        if (piece->kind == N_FORMAT_TEXT)
            rr_push(w->arena, out, RR_F_PIECES, write_text(w, token->text, token->length));
        else if (piece->kind == N_FORMAT_HOLE)
            rr_push(w->arena, out, RR_F_PIECES, write_hole(w, piece));
    }

    push_exprs(w, out, RR_F_ARGS, expr->list);
    return out;
}

static void push_operand(Writer *w, RrNode *out, Node *operand)
{
    const char *name = operand->name.text;
    switch (operand->kind) {
    case N_ARM: /* of `matches!` */
        rr_push(w->arena, out, RR_F_ARGS, write_pattern(w, operand->pat));
        if (operand->guard)
            rr_push(w->arena, out, RR_F_ARGS, write_expr(w, operand->guard));
        break;
    case N_SEGMENT: /* a field in `offset_of!`, or a processor's feature */
        rr_push(w->arena, out, RR_F_ARGS, write_text(w, name, strlen(name)));
        break;
    default:
        rr_push(w->arena, out, RR_F_ARGS, write_expr(w, operand));
    }
}

RrNode *write_macro(Writer *w, const Node *expr)
{
    RrNode *out = rr_node(w->arena, RR_MACRO);
    rr_set_text(out, RR_F_NAME, expr->name.text);
    rr_set_number(out, RR_F_REPEAT, expr->flags & F_REPEAT);

    if (expr->type)
        rr_push(w->arena, out, RR_F_ARGS, write_written_type(w, expr->type));
    EACH (Node, operand, expr->list)
        push_operand(w, out, operand);

    /* A panic with a payload is a block, which has taken the type that was expected of it. */
    Type *type = node_type(w, expr);
    if (expr->flags & F_PAYLOAD && type->kind != TY_NEVER) {
        set_type(w, out, type_primitive(w->session, "!"));
        return write_unary(w, RR_NEVER_TO_ANY, out, type);
    }

    set_type(w, out, type);
    return out;
}
