/* The patterns that take a value apart: tuples, structs and slices. */
#include "typeck/pattern.h"

static bool is_rest(const Node *pattern)
{
    return pattern->kind == N_PAT_REST;
}

static guint count_elements(const Node *pattern, bool (*counts)(const Node *element))
{
    guint count = 0;
    EACH (Node, element, pattern->list)
        if (counts(element))
            count++;
    return count;
}

static void report_field_count(Checker *c, const Node *pattern)
{
    EACH (Node, element, pattern->list)
        report(c, element->span, "wrong number of fields");
    if (pattern->list.len == 0)
        report(c, pattern->span, "wrong number of fields");
    skip_subpatterns(c, pattern);
}

/* Checks the elements against the first `count` types, and gives each its position. */
static void check_positions(Checker *c, const Node *pattern, VfList types, guint count,
                            guint32 mode)
{
    guint rests = count_elements(pattern, is_rest);
    guint written = pattern->list.len - rests;
    if (rests > 1 || (rests == 1 && written > count))
        abandon(c->in, "pattern with the wrong number of fields");
    if (rests == 0 && written != count) {
        report_field_count(c, pattern);
        return;
    }

    guint position = 0;
    EACH (Node, element, pattern->list) {
        if (is_rest(element)) {
            position += count - written;
            continue;
        }

        check_in_mode(c, element, types.at[position], mode);
        typed_of(c, element)->position = position;
        position++;
    }
}

/* With a `..`, only the matched type can tell the length. */
static Type *tuple_for(Checker *c, const Node *pattern, Type *matched)
{
    if (count_elements(pattern, is_rest) > 0)
        return structurally_resolve(c, matched);

    Type *tuple = type_unit(c->session);
    while (tuple->args.len < pattern->list.len)
        push(c, &tuple->args, next_ty_var(c));
    return tuple;
}

void check_tuple_pattern(Checker *c, Node *pattern, Type *type, guint32 mode)
{
    Type *tuple = tuple_for(c, pattern, type);
    if (tuple->kind != TY_TUPLE || has_error(c, type) || !unify(c->in, type, tuple))
        reject_pattern(c, pattern, type, "mismatched types");
    else
        check_positions(c, pattern, tuple->args, tuple->args.len, mode);
}

void check_tuple_struct_pattern(Checker *c, Node *pattern, Type *type, guint32 mode)
{
    const Type *constructor = check_value_path(c, pattern);
    if (constructor->kind == TY_ERROR) {
        skip_subpatterns(c, pattern);
        return;
    }
    if (constructor->kind != TY_FN_DEF || def_is(constructor->def, N_FN))
        abandon(c->in, "pattern that names no constructor");

    const Type *signature = signature_of(c, constructor->def, constructor->args);
    guint count = signature->args.len - 1;
    demand_pattern_type(c, pattern, type, type_arg(signature, count));
    check_positions(c, pattern, signature->args, count, mode);
}

static void require_all_fields(Checker *c, const Node *pattern, const Def *owner)
{
    guint needed = def_is(owner, N_UNION) ? 1 : owner->node->list.len;
    if (pattern->list.len == needed)
        return;

    if (owner->node->flags & F_TUPLE)
        abandon(c->in, "pattern with missing fields");
    report(c, pattern->span, "pattern with missing fields");
}

void check_struct_pattern(Checker *c, Node *pattern, Type *type, guint32 mode)
{
    Type *adt = check_struct_path(c, pattern);
    if (adt->kind == TY_ERROR) {
        skip_subpatterns(c, pattern);
        return;
    }
    demand_pattern_type(c, pattern, type, adt);

    const Def *owner = typed_of(c, pattern)->target;
    bool *seen = VF_NEW_ARRAY(c->session->arena, bool, owner->node->list.len + 1);
    for (guint i = 0; i < pattern->list.len; i++) {
        Node *element = pattern->list.at[i];
        bool is_last = i == pattern->list.len - 1;
        if (is_rest(element) && is_last)
            return;

        const Def *field = is_rest(element) ? NULL : named_field(c, owner, element, seen);
        if (!field)
            abandon(c->in, "pattern with an unknown field");
        check_in_mode(c, element->pat, field_type(c, field, adt), mode);
    }
    require_all_fields(c, pattern, owner);
}

/* A pattern with no `..` tells the length of an array. In a plain `let` it can only match one. */
static Type *infer_array(Checker *c, const Node *pattern, Type *type)
{
    if (type->kind == TY_VAR && c->in_plain_let)
        unify(c->in, type, type_pair(c->session, TY_ARRAY, next_ty_var(c), next_ty_var(c)));

    type = structurally_resolve(c, type);
    if (type->kind == TY_ARRAY && type_arg(type, 1)->kind == TY_VAR)
        unify(c->in, type_arg(type, 1), type_integer_const(c->session, pattern->list.len));
    return type;
}

/* The type of what the elements that are `written` leave over, or NULL if they don't fit. */
static Type *rest_type(Checker *c, Type *type, guint written, bool has_rest)
{
    if (type->kind == TY_SLICE)
        return type;
    if (type->kind != TY_ARRAY || type_arg(type, 1)->kind != TY_CONST)
        return NULL;

    guint64 length = g_ascii_strtoull(type_arg(type, 1)->name, NULL, 10);
    if (length < written || (length > written && !has_rest))
        return NULL;

    Type *rest_length = type_integer_const(c->session, length - written);
    return type_pair(c->session, TY_ARRAY, type_arg(type, 0), rest_length);
}

void check_slice_pattern(Checker *c, Node *pattern, Type *type, guint32 mode)
{
    guint rests = count_elements(pattern, is_slice_rest);
    if (rests == 0)
        type = infer_array(c, pattern, type);
    else
        type = structurally_resolve(c, type);
    if (rests > 1)
        abandon(c->in, "slice pattern with two rests");

    Type *rest = rest_type(c, type, pattern->list.len - rests, /*has_rest=*/rests > 0);
    if (!rest) {
        reject_pattern(c, pattern, type, "slice pattern of the wrong type or length");
        return;
    }

    Type *element_type = type_arg(type, 0);
    EACH (Node, element, pattern->list) {
        if (!is_slice_rest(element)) {
            check_in_mode(c, element, element_type, mode);
            continue;
        }

        const Node *dots = is_rest(element) ? element : element->pat;
        typed(c->session, dots)->type = rest;
        check_in_mode(c, element, rest, mode);
    }
}
