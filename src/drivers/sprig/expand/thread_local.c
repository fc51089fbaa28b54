/* `thread_local!(static N: T = e)` stands for a `const N: LocalKey<T>`. */
#include "expand/expander.h"

static Node *key_type(const Call *call, Node *value)
{
    static const char *const names[] = {"$std", "thread", "LocalKey"};
    VfArena *arena = call->session->arena;
    Node *type = call_node(call, N_TYPE_PATH), *arguments = call_node(call, N_ARGUMENTS);
    type->path = call_node(call, N_PATH);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        Node *segment = call_node(call, N_SEGMENT);
        segment->name = (Ident){intern(call->session, names[i]), call->span};
        vf_list_push(arena, &type->path->list, segment);
    }
    vf_list_push(arena, &arguments->list, value);
    path_segment(type->path, 0)->generics = arguments;
    return type;
}

/* The last `;` may be left out. */
static Node *parse_statics(const Call *call)
{
    g_auto(TokenBuffer) buffer = token_buffer_new();
    for (const Token *token = call->rest.begin; token < call->rest.end; token++)
        token_buffer_push(&buffer, *token);
    if (!call_is_over(call) && !token_is(call->rest.end - 1, ";"))
        token_buffer_push(&buffer,
                          (Token){call->span, intern(call->session, ";"), .kind = TOKEN_PUNCT});
    const char *problem;
    return parse(call->session, SYNTAX_ITEMS,
                 token_all(token_buffer_finish(&buffer, call->session->arena)), &problem);
}

Node *expand_thread_local(Call *call)
{
    Node *items = parse_statics(call);
    if (!items)
        return NULL;
    EACH (Node, item, items->list) {
        if (item->kind != N_STATIC || !item->body || !item->type || item->flags & F_MUTABLE)
            return NULL;
        Node *macro = call_node(call, N_STD_MACRO);
        macro->name = (Ident){call->name, call->span};
        vf_list_push(call->session->arena, &macro->list, item->body);
        item->kind = N_CONST;
        item->type = key_type(call, item->type);
        item->body = macro;
    }
    return items;
}
