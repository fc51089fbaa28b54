/* The way into every pattern, with its default binding mode; bindings and references. */
#include "typeck/pattern.h"

static bool has_binding_with(const Node *pattern, guint32 flags)
{
    if (pattern->kind == N_PAT_BINDING && (pattern->flags & flags) == flags)
        return true;

    EACH (Node, element, pattern->list)
        if (has_binding_with(element, flags))
            return true;
    return pattern->pat && has_binding_with(pattern->pat, flags);
}

bool binds_by_reference(const Node *pattern)
{
    return has_binding_with(pattern, F_BY_REF);
}

bool borrows_mutably(const Node *pattern)
{
    return has_binding_with(pattern, F_BY_REF | F_MUTABLE);
}

void demand_pattern_type(Checker *c, const Node *pattern, Type *matched, Type *found)
{
    if (has_error(c, matched))
        return;
    if (!unify(c->in, matched, found))
        report(c, pattern->span, "mismatched types");
}

static void skip_element(Checker *c, Node *element)
{
    if (element->kind == N_PAT_FIELD || is_slice_rest(element))
        skip_subpatterns(c, element);
    else
        check_pattern(c, element, error_type(c));

    /* `name @ ..` was passed over. */
    if (element->kind == N_PAT_BINDING) {
        Def *variable = node_def(c->session, element);
        if (!variable->type)
            variable->type = error_type(c);
    }
}

void skip_subpatterns(Checker *c, const Node *pattern)
{
    if (pattern->pat && pattern->pat->kind != N_PAT_REST)
        check_pattern(c, pattern->pat, error_type(c));
    EACH (Node, element, pattern->list)
        skip_element(c, element);
    c->has_errors = true;
}

void reject_pattern(Checker *c, const Node *pattern, Type *matched, const char *message)
{
    if (!has_error(c, matched))
        report(c, pattern->span, message);
    skip_subpatterns(c, pattern);
}

static void check_binding(Checker *c, Node *pattern, Type *type, guint32 mode)
{
    Def *variable = node_def(c->session, pattern);
    if (variable->unsupported)
        abandon(c->in, variable->unsupported);

    guint32 written_mode = pattern->flags & (F_BY_REF | F_MUTABLE);
    if (written_mode && mode && c->session->edition >= 2024)
        abandon(c->in, "binding mode inside a default one");

    Typed *result = typed_of(c, pattern);
    result->body = c->body;
    result->closure_depth = c->closure_depth;
    result->mode = written_mode ? written_mode : mode;

    Type *variable_type = type;
    if (result->mode & F_BY_REF)
        variable_type = reference_to(c, result->mode & F_MUTABLE, type);

    /* An earlier alternative may have bound it. */
    if (variable->type)
        demand_pattern_type(c, pattern, variable->type, variable_type);
    else
        variable->type = variable_type;

    if (pattern->pat)
        check_in_mode(c, pattern->pat, type, mode);
}

static bool binds_object_by_value(const Node *pattern, Type *type)
{
    return pattern->kind == N_PAT_BINDING && !(pattern->flags & F_BY_REF) &&
           shallow_resolve(type)->kind == TY_DYN;
}

static void check_reference(Checker *c, Node *pattern, Type *type, guint32 mode)
{
    if (mode && c->session->edition >= 2024)
        abandon(c->in, "reference pattern inside a default binding mode");

    Type *referent = next_ty_var(c);
    Type *reference = reference_to(c, pattern->flags, referent);
    if (has_error(c, type) || !unify(c->in, type, reference))
        reject_pattern(c, pattern, type, "mismatched types");
    else if (binds_object_by_value(pattern->pat, referent))
        reject_pattern(c, pattern, type, "pattern that dereferences a dyn type");
    else
        check_pattern(c, pattern->pat, referent);
}

static void check_alternatives(Checker *c, Node *pattern, Type *type, guint32 mode)
{
    EACH (Node, alternative, pattern->list)
        check_in_mode(c, alternative, type, mode);
}

static const struct {
    PatternCheck *check;
    bool looks_through_references;
} FORMS[NODE_KIND_COUNT] = {
    [N_PAT_BINDING] = {.check = check_binding},
    [N_PAT_REF] = {.check = check_reference},
    [N_PAT_OR] = {.check = check_alternatives},
    [N_PAT_SLICE] = {.check = check_slice_pattern, .looks_through_references = true},
    [N_PAT_TUPLE] = {.check = check_tuple_pattern, .looks_through_references = true},
    [N_PAT_TUPLE_STRUCT] = {.check = check_tuple_struct_pattern, .looks_through_references = true},
    [N_PAT_STRUCT] = {.check = check_struct_pattern, .looks_through_references = true},
    [N_PAT_PATH] = {.check = check_path_pattern, .looks_through_references = true},
    [N_PAT_LITERAL] = {.check = check_value_pattern, .looks_through_references = true},
    [N_PAT_RANGE] = {.check = check_value_pattern, .looks_through_references = true},
};

/* Only trying tells what `Type::NAME` is. */
static bool names_const(Checker *c, Node *pattern)
{
    if (pattern->kind != N_PAT_PATH)
        return false;

    Snapshot before = snapshot(c->in);
    check_value_path(c, pattern);
    rollback_to(c->in, before);

    Typed *result = typed_of(c, pattern);
    result->args = (VfList){0};
    return def_is(result->target, N_CONST);
}

static bool is_string_pattern(const Node *pattern)
{
    if (pattern->kind != N_PAT_LITERAL || pattern->operand->kind != N_LITERAL)
        return false;

    TokenKind kind = pattern->operand->token->kind;
    return kind == TOKEN_STR || kind == TOKEN_BYTE_STR || kind == TOKEN_C_STR;
}

/* Whether the type is a reference that the pattern looks through. A const looks through none. */
static bool looks_through(Checker *c, Node *pattern, const Type *type)
{
    if (type->kind != TY_REF || !FORMS[pattern->kind].looks_through_references)
        return false;
    if (names_const(c, pattern))
        return false;

    /* A string literal is a reference itself, so it keeps the last one. */
    if (is_string_pattern(pattern))
        return type_arg(type, 0)->kind == TY_REF;
    return true;
}

/* Behind a shared reference, every binding is shared. */
static guint32 mode_behind(const Type *reference, guint32 mode)
{
    bool is_shared = mode == F_BY_REF || !is_mutable_pointer(reference);
    return is_shared ? F_BY_REF : F_BY_REF | F_MUTABLE;
}

void check_in_mode(Checker *c, Node *pattern, Type *type, guint32 mode)
{
    /* A `..` has a type already if it stands where it may. */
    const Typed *result = typed(c->session, pattern);
    if (pattern->kind == N_PAT_REST && result->type)
        return;
    c->program->steps_left += STEPS_PER_NODE;

    type = resolve_with_obligations(c, type);
    while (looks_through(c, pattern, type)) {
        adjust(c, pattern, ADJUST_DEREF, type);
        mode = mode_behind(type, mode);
        type = resolve_with_obligations(c, type_arg(type, 0));
    }

    record_type(c, pattern, type);
    if (pattern->kind == N_PAT_WILD)
        return;

    PatternCheck *check = FORMS[pattern->kind].check;
    if (!check)
        abandon(c->in, node_describe(pattern));
    check(c, pattern, type, mode);
}

void check_pattern(Checker *c, Node *pattern, Type *type)
{
    check_in_mode(c, pattern, type, /*mode=*/0);
}
