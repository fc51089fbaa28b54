/* Looks inside an argument for the part that makes a bound fail: in `f((a, Some(b)))` that is `b`,
 * if the impls for the tuple and for Option pass the bound on to its type. */
#include "typeck/blame.h"

/* A search for a part. Once it is stuck, it stays where it is. */
typedef struct {
    Node *expr;
    bool is_stuck;
} Part;

bool mentions_parameter(const Type *written, const Def *parameter)
{
    if (written->kind == TY_PROJECTION)
        return false;

    EACH (Type, arg, written->args)
        if (mentions_parameter(arg, parameter))
            return true;
    return written->def == parameter;
}

/* False unless exactly one of the types has the parameter. */
static bool find_only_mention(VfList types, const Def *parameter, guint *index)
{
    guint count = 0;
    for (guint i = 0; i < types.len; i++) {
        if (mentions_parameter(types.at[i], parameter)) {
            *index = i;
            count++;
        }
    }
    return count == 1;
}

static Node *value_for_field(const Node *literal, const Node *field)
{
    EACH (Node, value, literal->list)
        if (value->name.text == field->name.text)
            return value->operand;
    return NULL;
}

static Node *value_at(const Node *call, guint index)
{
    if (call->kind == N_METHOD_CALL && index == 0)
        return call->receiver;
    if (call->kind == N_METHOD_CALL)
        index--;
    return index < call->list.len ? call->list.at[index] : NULL;
}

Node *only_value_with(Checker *c, const Node *expr, const Def *owner, const Def *parameter,
                      const Type **declared)
{
    VfList types = {0};
    EACH (Node, member, owner->node->list)
        push(c, &types, lower_type(c->program, member->type));

    guint index = 0;
    if (!find_only_mention(types, parameter, &index))
        return NULL;

    *declared = types.at[index];
    if (expr->kind == N_STRUCT_LITERAL)
        return value_for_field(expr, owner->node->list.at[index]);
    return value_at(expr, index);
}

/* The struct or variant that the expression builds, or NULL. */
static const Def *constructor_of(const Checker *c, Node *expr)
{
    if (expr->kind != N_CALL && expr->kind != N_STRUCT_LITERAL)
        return NULL;

    const Node *named = expr->kind == N_CALL ? without_parentheses(expr->callee) : expr;
    const Typed *result = typed_of(c, named);
    if (!result || (!def_is(result->target, N_STRUCT) && !def_is(result->target, N_VARIANT)))
        return NULL;
    return result->target;
}

static Part find_part(Checker *c, Node *expr, const Type *written, const Def *parameter);

static Part find_in_constructor(Checker *c, Node *expr, const Type *adt, guint index,
                                const Def *parameter)
{
    const Def *constructor = constructor_of(c, expr);
    if (!constructor || (constructor != adt->def && constructor->parent != adt->def))
        return (Part){.expr = expr, .is_stuck = true};

    const Def *own_parameter = adt->def->generics.at[index];
    const Type *field_type = NULL;
    Node *value = only_value_with(c, expr, constructor, own_parameter, &field_type);
    if (!value)
        return (Part){.expr = expr, .is_stuck = true};

    Part part = find_part(c, value, field_type, own_parameter);
    if (part.is_stuck)
        return part;
    return find_part(c, part.expr, adt->args.at[index], parameter);
}

/* The part of `expr` that stands where its type, as `written`, has the parameter. */
static Part find_part(Checker *c, Node *expr, const Type *written, const Def *parameter)
{
    if (written->def == parameter)
        return (Part){.expr = expr};

    Node *bare = without_parentheses(expr);
    guint index = 0;
    if (!find_only_mention(written->args, parameter, &index))
        return (Part){.expr = expr, .is_stuck = true};

    if (written->kind == TY_REF && bare->kind == N_BORROW)
        return find_part(c, bare->operand, written->args.at[index], parameter);
    if (written->kind == TY_TUPLE && bare->kind == N_TUPLE && bare->list.len == written->args.len)
        return find_part(c, bare->list.at[index], written->args.at[index], parameter);
    if (written->kind == TY_ADT)
        return find_in_constructor(c, bare, written, index, parameter);
    return (Part){.expr = expr, .is_stuck = true};
}

static Part follow_proof(Checker *c, const Obligation *obligation, Node *argument)
{
    if (!obligation->parent)
        return (Part){.expr = argument};

    Part part = follow_proof(c, obligation->parent, argument);
    const Type *condition = obligation->condition;
    if (part.is_stuck || !condition || condition->kind != TY_IMPLEMENTS ||
        subject_of(condition)->kind != TY_PARAM)
        return (Part){.expr = part.expr, .is_stuck = true};

    const Type *self = lower_self(c->program, obligation->impl);
    return find_part(c, part.expr, self, subject_of(condition)->def);
}

Node *blamed_part(Checker *c, const Obligation *failed, Node *argument)
{
    return follow_proof(c, failed, argument).expr;
}
