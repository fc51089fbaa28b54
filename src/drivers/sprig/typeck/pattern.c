/* Patterns, and their default binding modes. */
#include "expand/attributes.h"
#include "library/library.h"
#include "typeck/bodies.h"

static void check_in_mode(Checker *c, Node *pattern, Type *type, guint32 mode);

bool binds_by_reference(const Node *pattern)
{
    if (pattern->kind == N_PAT_BINDING && pattern->flags & F_BY_REF)
        return true;
    EACH (Node, element, pattern->list)
        if (binds_by_reference(element))
            return true;
    return pattern->pat && binds_by_reference(pattern->pat);
}

bool borrows_mutably(const Node *pattern)
{
    if (pattern->kind == N_PAT_BINDING && pattern->flags & F_BY_REF && pattern->flags & F_MUTABLE)
        return true;
    EACH (Node, element, pattern->list)
        if (borrows_mutably(element))
            return true;
    return pattern->pat && borrows_mutably(pattern->pat);
}

static void demand(Checker *c, const Node *pattern, Type *type, Type *found)
{
    if (!has_error(c, type) && !unify(c->in, type, found))
        report(c, pattern->span, "mismatched types");
}

/* After an error, the bindings inside have a type that draws no more. */
static void skip_parts(Checker *c, const Node *pattern)
{
    if (pattern->pat && pattern->pat->kind != N_PAT_REST)
        check_in_mode(c, pattern->pat, error_type(c), 0);
    EACH (Node, element, pattern->list) {
        if (element->kind == N_PAT_FIELD || is_slice_rest(element))
            skip_parts(c, element);
        else
            check_in_mode(c, element, error_type(c), 0);
        if (element->kind == N_PAT_BINDING && !node_def(c->session, element)->type)
            node_def(c->session, element)->type = error_type(c);
    }
    c->has_errors = true;
}

static void reject(Checker *c, const Node *pattern, Type *type, const char *message)
{
    if (!has_error(c, type))
        report(c, pattern->span, message);
    skip_parts(c, pattern);
}

static void check_binding(Checker *c, Node *pattern, Type *type, guint32 mode)
{
    guint32 written = pattern->flags & (F_BY_REF | F_MUTABLE);
    if (node_def(c->session, pattern)->unsupported)
        abandon(c->in, node_def(c->session, pattern)->unsupported);
    if (written && mode && c->session->edition >= 2024)
        abandon(c->in, "binding mode inside a default one");
    find_typed(c->session, pattern)->closure_depth = c->closure_depth;
    find_typed(c->session, pattern)->mode = written ? written : mode;
    Type *variable =
        find_typed(c->session, pattern)->mode & F_BY_REF
            ? type_around(c->session, TY_REF, find_typed(c->session, pattern)->mode, type)
            : type;
    if (is_unsized(shallow_resolve(variable)))
        abandon(c->in, "value of an unsized type");
    if (node_def(c->session, pattern)->type)
        demand(c, pattern, node_def(c->session, pattern)->type, variable);
    else
        node_def(c->session, pattern)->type = variable;
    if (pattern->pat)
        check_in_mode(c, pattern->pat, type, mode);
}

static bool is_rest(const Node *pattern)
{
    return pattern->kind == N_PAT_REST;
}

/* Gives each element the position that it matches, as its `depth`. */
static void check_positions(Checker *c, const Node *pattern, VfList types, guint count,
                            guint32 mode)
{
    guint rests = 0, position = 0;
    EACH (Node, element, pattern->list)
        rests += is_rest(element);
    guint written = pattern->list.len - rests;
    if (rests > 1 || (rests && written > count))
        abandon(c->in, "pattern with the wrong number of fields");
    if (!rests && written != count) {
        EACH (Node, element, pattern->list)
            report(c, element->span, "wrong number of fields");
        if (!written)
            report(c, pattern->span, "wrong number of fields");
        skip_parts(c, pattern);
        return;
    }
    EACH (Node, element, pattern->list) {
        if (is_rest(element)) {
            position += count - written;
            continue;
        }
        check_in_mode(c, element, types.at[position], mode);
        find_typed(c->session, element)->position = position++;
    }
}

static void check_tuple(Checker *c, Node *pattern, Type *type, guint32 mode)
{
    Type *tuple = type_unit(c->session);
    EACH (Node, element, pattern->list) {
        if (is_rest(element))
            tuple = structurally_resolve(c, type);
        if (is_rest(element))
            break;
        vf_list_push(c->session->arena, &tuple->args, next_var(c->in, TY_VAR));
    }
    if (tuple->kind != TY_TUPLE || has_error(c, type) || !unify(c->in, type, tuple))
        reject(c, pattern, type, "mismatched types");
    else
        check_positions(c, pattern, tuple->args, tuple->args.len, mode);
}

static void check_tuple_struct(Checker *c, Node *pattern, Type *type, guint32 mode)
{
    const Type *constructor = check_value_path(c, pattern);
    if (constructor->kind == TY_ERROR) {
        skip_parts(c, pattern);
        return;
    }
    if (constructor->kind != TY_FN_DEF || def_is(constructor->def, N_FN))
        abandon(c->in, "pattern that names no constructor");
    const Type *signature = signature_of(c, constructor->def, constructor->args);
    guint count = signature->args.len - 1;
    demand(c, pattern, type, type_arg(signature, count));
    check_positions(c, pattern, signature->args, count, mode);
}

static void check_struct(Checker *c, Node *pattern, Type *type, guint32 mode)
{
    Type *adt = check_struct_path(c, pattern);
    if (adt->kind == TY_ERROR) {
        skip_parts(c, pattern);
        return;
    }
    demand(c, pattern, type, adt);
    const Def *owner = find_typed(c->session, pattern)->target;
    bool *seen = VF_NEW_ARRAY(c->session->arena, bool, owner->node->list.len + 1);
    EACH (Node, element, pattern->list) {
        if (is_rest(element) && element == pattern->list.at[pattern->list.len - 1])
            return;
        const Def *field = is_rest(element) ? NULL : named_field(c, owner, element, seen);
        if (!field)
            abandon(c->in, "pattern with an unknown field");
        check_in_mode(c, element->pat, field_type(c, field, adt), mode);
    }
    if (pattern->list.len == (def_is(owner, N_UNION) ? 1 : owner->node->list.len))
        return;
    if (owner->node->flags & F_TUPLE)
        abandon(c->in, "pattern with missing fields");
    report(c, pattern->span, "pattern with missing fields");
}

/* A const may be matched if its type compares field by field. */
static bool is_structural(Checker *c, Type *type)
{
    if (type->kind != TY_ADT || def_is_external(type->def))
        return type->kind != TY_PARAM && implements_lang(c, "sized", type);
    EACH (Node, attribute, type->def->node->attributes) {
        TokenRange traits = attribute_arguments(attribute);
        for (const Token *name = traits.begin; name < traits.end; name++)
            if (attribute_is(attribute, "derive") && token_is(name, "PartialEq"))
                return true;
    }
    return false;
}

static void check_path(Checker *c, Node *pattern, Type *type, G_GNUC_UNUSED guint32 mode)
{
    Type *found = check_value_path(c, pattern);
    const Def *target = find_typed(c->session, pattern)->target;
    if (found->kind == TY_FN_DEF || def_is(target, N_STATIC))
        abandon(c->in, "pattern that names no constant");
    if (def_is(target, N_CONST) && !is_structural(c, resolve_with_obligations(c, found)))
        abandon(c->in, "pattern with a constant that may not be matched");
    demand(c, pattern, type, found);
}

/* A byte string matches a slice too. */
static Type *check_value(Checker *c, Node *value, Type *type)
{
    Type *found = check_expr(c, value, ANY_TYPE);
    bool is_bytes = value->kind == N_LITERAL && value->token->kind == TOKEN_BYTE_STR;
    if (is_bytes && type->kind == TY_REF &&
        resolve_with_obligations(c, type_arg(type, 0))->kind == TY_SLICE)
        return type_around(c->session, TY_REF, 0,
                           type_around(c->session, TY_SLICE, 0, type_primitive(c->session, "u8")));
    if (value->kind == N_NAME && !def_is(find_typed(c->session, value)->target, N_CONST))
        abandon(c->in, "pattern that names no constant");
    return found;
}

static void check_values(Checker *c, Node *pattern, Type *type, G_GNUC_UNUSED guint32 mode)
{
    Node *ends[] = {pattern->lhs, pattern->rhs};
    for (size_t i = 0; i < G_N_ELEMENTS(ends); i++) {
        if (!ends[i])
            continue;
        const Node *value = ends[i]->kind == N_UNARY ? ends[i]->lhs : ends[i];
        if (value->kind != N_LITERAL && ends[i]->kind != N_NAME)
            abandon(c->in, "pattern with such a value");
        Type *found = check_value(c, ends[i], type);
        if (pattern->kind == N_PAT_RANGE && !is_integer(found) && !is_float(found) &&
            found->kind != TY_CHAR)
            abandon(c->in, "range pattern of such a type");
        demand(c, ends[i], type, found);
    }
}

static void check_reference(Checker *c, Node *pattern, Type *type, guint32 mode)
{
    Type *target = next_var(c->in, TY_VAR);
    if (mode && c->session->edition >= 2024)
        abandon(c->in, "reference pattern inside a default binding mode");
    if (has_error(c, type) ||
        !unify(c->in, type, type_around(c->session, TY_REF, pattern->flags, target)))
        reject(c, pattern, type, "mismatched types");
    else
        check_in_mode(c, pattern->pat, target, 0);
}

static void check_slice(Checker *c, Node *pattern, Type *type, guint32 mode)
{
    guint rests = 0;
    EACH (Node, element, pattern->list)
        rests += is_slice_rest(element);
    if (type->kind == TY_VAR && c->in_plain_let && !rests)
        unify(c->in, type,
              type_pair(c->session, TY_ARRAY, next_var(c->in, TY_VAR), next_var(c->in, TY_VAR)));
    type = structurally_resolve(c, type);
    if (type->kind == TY_ARRAY && !rests && type_arg(type, 1)->kind == TY_VAR)
        unify(c->in, type_arg(type, 1), type_integer_const(c->session, pattern->list.len));
    guint64 written = pattern->list.len - rests, length = written;
    bool has_length = type->kind == TY_ARRAY && type_arg(type, 1)->kind == TY_CONST;
    if (has_length)
        length = g_ascii_strtoull(type_arg(type, 1)->name, NULL, 10);
    if (rests > 1)
        abandon(c->in, "slice pattern with two rests");
    if ((!has_length && type->kind != TY_SLICE) || length < written ||
        (!rests && length > written)) {
        reject(c, pattern, type, "slice pattern of the wrong type or length");
        return;
    }
    Type *element_type = type_arg(type, 0);
    Type *rest = has_length ? type_pair(c->session, TY_ARRAY, element_type,
                                        type_integer_const(c->session, length - written))
                            : type;
    EACH (Node, element, pattern->list) {
        Node *dots = is_rest(element) ? element : element->pat;
        bool is_middle = is_slice_rest(element);
        if (is_middle)
            typed(c->session, dots)->type = rest;
        check_in_mode(c, element, is_middle ? rest : element_type, mode);
    }
}

static void check_alternatives(Checker *c, Node *pattern, Type *type, guint32 mode)
{
    EACH (Node, alternative, pattern->list)
        check_in_mode(c, alternative, type, mode);
}

static const struct {
    void (*check)(Checker *c, Node *pattern, Type *type, guint32 mode);
    bool looks_through_references;
} forms[NODE_KIND_COUNT] = {
    [N_PAT_BINDING] = {check_binding},      [N_PAT_REF] = {check_reference},
    [N_PAT_OR] = {check_alternatives},      [N_PAT_SLICE] = {check_slice, true},
    [N_PAT_TUPLE] = {check_tuple, true},    [N_PAT_TUPLE_STRUCT] = {check_tuple_struct, true},
    [N_PAT_STRUCT] = {check_struct, true},  [N_PAT_PATH] = {check_path, true},
    [N_PAT_LITERAL] = {check_values, true}, [N_PAT_RANGE] = {check_values, true},
};

/* Only trying tells what `Type::NAME` is. */
static bool names_const(Checker *c, Node *pattern)
{
    if (pattern->kind != N_PAT_PATH)
        return false;
    Snapshot before = snapshot(c->in);
    check_value_path(c, pattern);
    rollback_to(c->in, before);
    find_typed(c->session, pattern)->args = (VfList){0};
    return def_is(find_typed(c->session, pattern)->target, N_CONST);
}

/* A string literal is a reference itself, so it keeps the last one. A const keeps them all. */
static bool looks_through(Checker *c, Node *pattern, const Type *type)
{
    if (type->kind != TY_REF || !forms[pattern->kind].looks_through_references ||
        names_const(c, pattern))
        return false;
    bool is_string = pattern->kind == N_PAT_LITERAL && pattern->lhs->kind == N_LITERAL &&
                     pattern->lhs->token->kind >= TOKEN_STR;
    return !is_string || type_arg(type, 0)->kind == TY_REF;
}

static void check_in_mode(Checker *c, Node *pattern, Type *type, guint32 mode)
{
    /* A `..` has a type already if it stands where it may. */
    if (typed(c->session, pattern)->type && is_rest(pattern))
        return;
    c->program->steps_left += STEPS_PER_NODE;
    for (type = resolve_with_obligations(c, type); looks_through(c, pattern, type);
         type = resolve_with_obligations(c, type_arg(type, 0))) {
        adjust(c, pattern, ADJUST_DEREF, type);
        mode = F_BY_REF | (mode == F_BY_REF ? 0 : type->flags);
    }
    record_type(c, pattern, type);
    if (pattern->kind == N_PAT_WILD)
        return;
    if (!forms[pattern->kind].check)
        abandon(c->in, node_describe(pattern));
    forms[pattern->kind].check(c, pattern, type, mode);
}

void check_pattern(Checker *c, Node *pattern, Type *type)
{
    check_in_mode(c, pattern, type, 0);
}
