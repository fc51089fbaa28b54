/* Calls of the standard macros, and format strings. */
#include "output/signature.h"
#include "output/writer.h"

static RrNode *text_node(Writer *w, const char *text, size_t length)
{
    return rr_set_bytes(rr_node(w->arena, RR_TEXT), RR_F_VALUE, text, length);
}

static RrNode *write_hole(Writer *w, const Node *hole)
{
    RrNode *out = rr_set_number(rr_node(w->arena, RR_HOLE), RR_F_INDEX, hole->argument_index);
    return rr_set_bytes(out, RR_F_SPEC, hole->token->text, hole->token->length);
}

RrNode *write_format_args(Writer *w, const Node *expr)
{
    RrNode *out = rr_node(w->arena, RR_FORMAT_ARGS);
    EACH (Node, piece, expr->generics->list) {
        if (piece->kind == N_FORMAT_TEXT)
            rr_push(w->arena, out, RR_F_PIECES,
                    text_node(w, piece->token->text, piece->token->length));
        else if (piece->kind == N_FORMAT_HOLE)
            rr_push(w->arena, out, RR_F_PIECES, write_hole(w, piece));
    }
    EACH (Node, argument, expr->list)
        rr_push(w->arena, out, RR_F_ARGS, write_expr(w, argument));
    return out;
}

static void push_operand(Writer *w, RrNode *out, Node *operand)
{
    const char *name = operand->name.text;
    rr_push(w->arena, out, RR_F_ARGS,
            operand->kind == N_ARM       ? write_pattern(w, operand->pat)
            : operand->kind == N_SEGMENT ? text_node(w, name, strlen(name))
                                         : write_expr(w, operand));
    if (operand->kind == N_ARM && operand->lhs)
        rr_push(w->arena, out, RR_F_ARGS, write_expr(w, operand->lhs));
}

RrNode *write_macro(Writer *w, const Node *expr)
{
    Type *type = shallow_resolve(find_typed(w->session, expr)->type);
    RrNode *out = rr_set_text(rr_node(w->arena, RR_MACRO), RR_F_NAME, expr->name.text);
    rr_set_number(out, RR_F_REPEAT, expr->flags & F_REPEAT);
    if (expr->type)
        rr_push(w->arena, out, RR_F_ARGS, write_written_type(w, expr->type));
    EACH (Node, operand, expr->list)
        push_operand(w, out, operand);
    if (type->kind == TY_NEVER || !(expr->flags & F_PAYLOAD))
        return with_type(w, out, type);
    return wrapped(w, RR_NEVER_TO_ANY, with_type(w, out, type_primitive(w->session, "!")), type);
}
