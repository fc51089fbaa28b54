/* Array lengths and const arguments. */
#include "signatures/signature.h"

#include "expand/attributes.h"
#include "signatures/search.h"

Type *discriminant_type(Program *p, const Node *enumeration)
{
    EACH (Node, attribute, enumeration->attributes) {
        if (!attribute_is(attribute, "repr"))
            continue;

        TokenRange hints = attribute_arguments(attribute);
        for (const Token *hint = hints.begin; hint < hints.end; hint++)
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
    if (p->depth + DEPTH_OF_A_BODY > MAX_NESTING) {
        result->unsupported = "nesting limit";
        return result->unsupported;
    }

    /* This is what the const finds if it leads back to itself. */
    result->unsupported = "const that needs itself";

    p->depth += DEPTH_OF_A_BODY;
    result->unsupported = p->providers->check_anonymous(p, expr, type);
    p->depth -= DEPTH_OF_A_BODY;
    return result->unsupported;
}

/* The `N` of `N` or `{ N }`, or NULL. */
static const Def *lone_parameter(const Session *session, const Node *expr)
{
    if (expr->kind == N_BLOCK && expr->list.len == 1 && block_tail(expr))
        expr = block_tail(expr)->operand;
    if (expr->kind != N_NAME || expr->path->flags & F_RELATIVE)
        return NULL;
    if (!path_starts_with(session, expr->path, DEF_PARAM))
        return NULL;
    return node_def(session, expr->path);
}

static Type *lower_literal(Program *p, const Token *token)
{
    size_t length;
    const char *text = literal_value(p->session, token, &length);
    if (strlen(text) != length)
        return unknown_type(p, "NUL in a const argument");
    return type_named(p->session, TY_CONST, text);
}

static bool has_wrong_name(const Session *session, const Node *node, const void *unused)
{
    const Def *def = node->kind == N_PATH ? node_def(session, node) : NULL;
    if (def && def->kind == DEF_ERROR)
        return true;
    return any_child(session, node, has_wrong_name, unused);
}

static Type *lower_const_expr(Program *p, Node *expr, Type *type)
{
    Session *s = p->session;
    if (expr->kind == N_TYPE_INFER || expr->kind == N_UNDERSCORE) {
        Type *hole = type_named(s, TY_OMITTED, NULL);
        hole->is_const = true;
        return hole;
    }

    const Def *parameter = lone_parameter(s, expr);
    if (parameter)
        return type_param(s, parameter);

    if (!is_external_node(s, expr)) {
        guint errors = s->errors.len;
        const char *problem = check_constant(p, expr, type);
        if (s->errors.len > errors || (errors > 0 && has_wrong_name(s, expr, NULL)))
            return type_error(s);
        if (problem)
            return unknown_type(p, problem);
    }

    const Node *inner = without_parentheses(expr);
    if (inner->kind == N_LITERAL)
        return lower_literal(p, inner->token);

    guint errors = s->errors.len;
    const char *value = p->providers->constant_text(p, expr, type);
    if (!value && s->errors.len > errors)
        return type_error(s);

    Type *result = type_named(s, TY_CONST_EXPR, value);
    result->expr = expr;
    return result;
}

static bool names_parameter(const Session *session, const Node *node, const void *unused)
{
    return path_starts_with(session, node, DEF_PARAM) ||
           any_child(session, node, names_parameter, unused);
}

/* `Self` in an impl whose type has the impl's type or const parameters. */
static bool starts_with_generic_self(const Session *session, const Node *node)
{
    if (!path_starts_with(session, node, DEF_SELF))
        return false;

    const Def *owner = node_def(session, node)->owner;
    return def_is(owner, N_IMPL) && names_parameter(session, owner->node->type, NULL);
}

/* The first path that starts with a generic parameter, or with a `Self` that has one; or NULL. */
static const Node *parameter_in(const Session *session, const Node *node)
{
    if (!node || node_is_item(node))
        return NULL;
    if (path_starts_with(session, node, DEF_PARAM) || starts_with_generic_self(session, node))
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
    const Node *path = parameter_in(p->session, expr);
    if (!path || lone_parameter(p->session, expr))
        return lower_const_expr(p, expr, type);

    const Node *parameter = path->list.at[0];
    return wrong_type(p, parameter->name.span, "generic parameter in a const operation");
}

Type *lower_length(Program *p, Node *expr)
{
    return lower_const_expr(p, expr, type_primitive(p->session, "usize"));
}
