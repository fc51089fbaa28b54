/* Types in messages. */
#include "types/type.h"

enum {
    MAX_TEXT_LENGTH = 200
};

static const char *head_text(const Type *type)
{
    switch (type->kind) {
    case TY_TUPLE:
        return "";
    case TY_REF:
        return type->flags & F_MUTABLE ? "&mut " : "&";
    case TY_POINTER:
        return type->flags & F_MUTABLE ? "*mut " : "*const ";
    case TY_SLICE:
        return "slice";
    case TY_ARRAY:
        return "array";
    case TY_FN_POINTER:
        return "fn";
    case TY_CLOSURE:
        return "{closure}";
    case TY_COROUTINE:
        return "{async}";
    case TY_OPAQUE:
        return "{impl}";
    default:
        break;
    }

    if (type->def && type->def->name)
        return type->def->name;
    return type->name ? type->name : "_";
}

static void append_type(GString *text, Type *type)
{
    type = shallow_resolve(type);
    g_string_append(text, head_text(type));
    if (type_is_anonymous(type) || type->kind == TY_DYN || text->len > MAX_TEXT_LENGTH)
        return;

    if (is_pointer_like(type)) {
        append_type(text, type_arg(type, 0));
        return;
    }
    if (!type->args.len && type->kind != TY_TUPLE)
        return;

    const char *brackets = type->kind == TY_TUPLE ? "()" : "<>";
    g_string_append_c(text, brackets[0]);
    for (guint i = 0; i < type->args.len && text->len <= MAX_TEXT_LENGTH; i++) {
        if (i > 0)
            g_string_append(text, ", ");
        append_type(text, type->args.at[i]);
    }
    g_string_append_c(text, brackets[1]);
}

const char *type_text(Session *session, Type *type)
{
    g_autoptr(GString) text = g_string_new(NULL);
    append_type(text, type);
    return vf_arena_strdup(session->arena, text->str);
}
