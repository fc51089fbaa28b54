/* `thread_local!(static N: T = e)` stands for a `const N: LocalKey<T>`. */
#include "expand/call.h"

static Node *key_type(const Call *call, Node *value_type)
{
    static const char *const names[] = {"$std", "thread", "LocalKey"};
    VfArena *arena = call->session->arena;

    Node *path = call_node(call, N_PATH);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        Node *segment = call_node(call, N_SEGMENT);
        segment->name = (Ident){.text = intern(call->session, names[i]), .span = call->span};
        vf_list_push(arena, &path->list, segment);
    }

    Node *arguments = call_node(call, N_ARGUMENTS);
    vf_list_push(arena, &arguments->list, value_type);
    path_segment(path, 0)->generics = arguments;

    Node *type = call_node(call, N_TYPE_PATH);
    type->path = path;
    return type;
}

static Node *parse_statics(const Call *call)
{
    g_auto(TokenBuffer) buffer = token_buffer_new();
    for (const Token *token = call->rest.begin; token < call->rest.end; token++)
        token_buffer_push(&buffer, *token);

    /* The last `;` may be left out. */
    if (!call_is_over(call) && !token_is(call->rest.end - 1, ";")) {
        Token end = {.span = call->span, .text = intern(call->session, ";"), .kind = TOKEN_PUNCT};
        token_buffer_push(&buffer, end);
    }

    const char *problem;
    const Token *tokens = token_buffer_finish(&buffer, call->session->arena);
    return parse(call->session, SYNTAX_ITEMS, token_all(tokens), &problem);
}

Node *expand_thread_local(Call *call)
{
    Node *items = parse_statics(call);
    if (!items)
        return NULL;

    EACH (Node, item, items->list) {
        if (item->kind != N_STATIC || !item->body || !item->type || item->flags & F_MUTABLE)
            return NULL;

        Node *key = standard_macro_node(call);
        vf_list_push(call->session->arena, &key->list, item->body);
        item->kind = N_CONST;
        item->type = key_type(call, item->type);
        item->body = key;
    }
    return items;
}
