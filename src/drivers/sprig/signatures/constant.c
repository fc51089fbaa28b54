/* Array lengths and const arguments. */
#include "signatures/signature.h"

#include "expand/attributes.h"

/* Checking a body takes far more stack than one level of a type does. */
enum {
    DEPTH_OF_A_BODY = MAX_NESTING / 10
};

Type *discriminant_type(Program *p, const Node *enumeration)
{
    EACH (Node, attribute, enumeration->attributes) {
        TokenRange hints = attribute_arguments(attribute);
        for (const Token *hint = hints.begin; attribute_is(attribute, "repr") && hint < hints.end;
             hint++)
            if (token_is_any(hint, INTEGER_TYPES))
                return type_primitive(p->session, hint->text);
    }
    return type_primitive(p->session, "isize");
}

const char *check_constant(Program *p, Node *expr, Type *type)
{
    Typed *result = typed(p->session, expr);
    if (result->type || result->unsupported)
        return result->unsupported;
    result->unsupported = "const that needs itself";
    p->depth += DEPTH_OF_A_BODY;
    result->unsupported =
        p->depth > MAX_NESTING ? "nesting limit" : p->providers->check_anonymous(p, expr, type);
    p->depth -= DEPTH_OF_A_BODY;
    return result->unsupported;
}

static const Def *lone_parameter(const Session *session, const Node *expr)
{
    if (expr->kind == N_BLOCK && expr->list.len == 1 && block_tail(expr))
        expr = block_tail(expr)->lhs;
    const Def *def = expr->kind == N_NAME && !(expr->path->flags & F_RELATIVE)
                         ? node_def(session, expr->path)
                         : NULL;
    return def && def->kind == DEF_PARAM ? def : NULL;
}

static Type *read_const(Program *p, Node *expr, Type *type)
{
    Session *s = p->session;
    if (expr->kind == N_TYPE_INFER || expr->kind == N_UNDERSCORE)
        return type_named(s, TY_OMITTED, NULL);
    if (lone_parameter(s, expr))
        return type_new(s, TY_PARAM, lone_parameter(s, expr), (VfList){0});
    guint errors = s->errors.len;
    const char *problem = node_owner(s, expr) && node_owner(s, expr)->crate_name
                              ? NULL
                              : check_constant(p, expr, type);
    if (s->errors.len > errors)
        return type_named(s, TY_ERROR, NULL);
    if (problem)
        return type_named(s, TY_UNKNOWN, problem);

    const Node *inner = without_parentheses(expr);
    size_t length;
    if (inner->kind == N_LITERAL) {
        const char *text = literal_value(s, inner->token, &length);
        return strlen(text) == length ? type_named(s, TY_CONST, text)
                                      : type_named(s, TY_UNKNOWN, "NUL in a const argument");
    }
    Type *result = type_named(s, TY_CONST_EXPR, p->providers->constant_text(p, expr, type));
    result->expr = expr;
    return result;
}

/* The first path that starts with a generic parameter, or NULL. */
static const Node *parameter_in(const Session *session, const Node *node)
{
    if (!node || node_is_item(node))
        return NULL;
    if (node->kind == N_PATH && node_def(session, node) &&
        node_def(session, node)->kind == DEF_PARAM)
        return node;
    const Node *found = NULL;
    for (int i = 0; i < NODE_CHILDREN && !found; i++)
        found = parameter_in(session, node->children[i]);
    for (guint i = 0; i < node->list.len && !found; i++)
        found = parameter_in(session, node->list.at[i]);
    return found;
}

Type *lower_const(Program *p, Node *expr, Type *type)
{
    const Node *path = lone_parameter(p->session, expr) ? NULL : parameter_in(p->session, expr);
    return path ? wrong_type(p, ((Node *)path->list.at[0])->name.span,
                             "generic parameter in a const operation")
                : read_const(p, expr, type);
}

Type *lower_length(Program *p, Node *expr)
{
    return read_const(p, expr, type_primitive(p->session, "usize"));
}
