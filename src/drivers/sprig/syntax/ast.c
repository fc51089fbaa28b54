#include "syntax/ast.h"

static const char *const kind_names[] = {
#define KIND(id, name) name,
#include "syntax/kinds.def"
#undef KIND
};

Node *node_new(Session *session, NodeKind kind, Span span)
{
    Node *node = VF_NEW(session->arena, Node);
    node->kind = kind;
    node->span = span;
    node->id = ++session->node_count;
    return node;
}

void node_reset(Node *node, NodeKind kind)
{
    *node = (Node){.kind = kind, .id = node->id, .span = node->span};
}

const char *node_describe(const Node *node)
{
    if (node->kind == N_UNSUPPORTED)
        return node->name.text;
    return kind_names[node->kind];
}

bool node_is_item(const Node *node)
{
    switch (node->kind) {
    case N_MOD:
    case N_FN:
    case N_STRUCT:
    case N_UNION:
    case N_ENUM:
    case N_TRAIT:
    case N_IMPL:
    case N_ALIAS:
    case N_CONST:
    case N_STATIC:
    case N_EXTERN_BLOCK:
    case N_EXTERN_CRATE:
    case N_USE:
    case N_USE_NAME:
    case N_USE_GLOB:
    case N_USE_GROUP:
    case N_MACRO_RULES:
    case N_MACRO:
        return true;
    default:
        return false;
    }
}

const Ident *path_single_name(const Node *path)
{
    if (path->list.len != 1 || path->type || path->flags & F_GLOBAL)
        return NULL;
    return &path_segment(path, 0)->name;
}

const char *path_text(VfArena *arena, const Node *path)
{
    g_autoptr(GString) text = g_string_new(NULL);
    EACH (Node, segment, path->list) {
        if (text->len)
            g_string_append(text, "::");
        g_string_append(text, segment->name.text);
    }
    return vf_arena_strdup(arena, text->str);
}

bool attribute_is(const Node *attribute, const char *name)
{
    const Ident *single = path_single_name(attribute->path);
    return single && same_text(single->text, name);
}

const Node *node_attribute(const Node *node, const char *name)
{
    EACH (Node, attribute, node->attributes)
        if (attribute_is(attribute, name))
            return attribute;
    return NULL;
}

Node *block_tail(const Node *block)
{
    if (!block->list.len)
        return NULL;

    Node *last = block->list.at[block->list.len - 1];
    if (last->kind != N_STATEMENT || !last->operand || last->flags & F_SEMICOLON)
        return NULL;
    return last;
}

bool node_is_expr(const Node *node)
{
    switch (node->kind) {
    case N_LITERAL:
    case N_NAME:
    case N_PAREN:
    case N_BLOCK:
    case N_CALL:
    case N_METHOD_CALL:
    case N_FIELD_ACCESS:
    case N_INDEX:
    case N_UNARY:
    case N_DEREF:
    case N_BORROW:
    case N_RAW_BORROW:
    case N_BINARY:
    case N_LOGICAL:
    case N_ASSIGN:
    case N_COMPOUND_ASSIGN:
    case N_RANGE:
    case N_CAST:
    case N_TUPLE:
    case N_ARRAY:
    case N_REPEAT:
    case N_STRUCT_LITERAL:
    case N_FIELD_VALUE:
    case N_IF:
    case N_LET_CONDITION:
    case N_MATCH:
    case N_ARM:
    case N_LOOP:
    case N_WHILE:
    case N_FOR:
    case N_BREAK:
    case N_CONTINUE:
    case N_RETURN:
    case N_CLOSURE:
    case N_TRY:
    case N_AWAIT:
    case N_UNDERSCORE:
    case N_STD_MACRO:
    case N_FORMAT_ARGS:
    case N_SYNTHETIC:
        return true;
    default:
        return false;
    }
}
