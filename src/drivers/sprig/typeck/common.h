/* Short forms for what every file of this folder does often. */
#pragma once

#include "typeck/bodies.h"

/* Of a node that has been checked. */
static inline Typed *typed_of(const Checker *c, const Node *node)
{
    return find_typed(c->session, node);
}

/* Of a checked expression, before its adjustments. */
static inline Type *type_of(const Checker *c, Node *expr)
{
    return typed_of(c, without_parentheses(expr))->type;
}

static inline Expected expect_type(Type *type)
{
    return (Expected){.type = type};
}

/* Whether the context has a type that the expression will be coerced to. */
static inline bool is_firm(Expected expected)
{
    return expected.type && !expected.hint;
}

static inline Type *next_ty_var(Checker *c)
{
    return next_var(c->in, TY_VAR);
}

static inline Type *bool_type(Checker *c)
{
    return type_primitive(c->session, "bool");
}

static inline Type *usize_type(Checker *c)
{
    return type_primitive(c->session, "usize");
}

static inline Type *never_type(Checker *c)
{
    return type_primitive(c->session, "!");
}

/* `mutability` is F_MUTABLE or 0. */
static inline Type *reference_to(Checker *c, guint32 mutability, Type *target)
{
    return type_around(c->session, TY_REF, mutability, target);
}

static inline bool is_mutable_pointer(const Type *type)
{
    return type->flags & F_MUTABLE;
}

static inline bool is_box_type(const Type *type)
{
    return type->kind == TY_ADT && is_lang(type->def, "owned_box");
}

static inline bool is_negation_expr(const Node *expr)
{
    return expr->kind == N_UNARY && same_text(expr->name.text, "-");
}

static inline void push(Checker *c, VfList *list, const void *element)
{
    vf_list_push(c->session->arena, list, element);
}

/* Ends what blame_on() began. */
static inline void restore_blame(Checker *c, Cause *earlier)
{
    c->in->origin.cause = earlier;
}

/* coerce_many.c: a branch that is not written, and so is `()`. */
void coerce_forced_unit(Checker *c, CoerceMany *many, Span blamed);

/* arguments.c: checks a call's arguments against a TY_FN_POINTER, and returns its result. One wrong
 * argument is blamed itself; for anything worse, `callee` is. */
Type *check_arguments(Checker *c, const Node *call, Span callee, Type *signature,
                      Expected expected);

/* The same after an error in the callee. Returns TY_ERROR. */
Type *skip_arguments(Checker *c, const Node *call);

/* closure.c: calls `visit` on each statement and expression in `node`, and on `node` itself, in
 * the order of the source. */
typedef void ExprVisitor(const Node *node, void *data);
void for_each_expr(const Node *node, ExprVisitor *visit, void *data);

/* reify.c: the TY_FN_POINTER that a function or a closure can become. */
Type *as_pointer(Checker *c, Type *function);

/* trait_uses.c: requires a trait of the library that has no parameters, by its path. */
void require_standard_trait(Checker *c, const char *path, Type *self);

/* macros.c: the one arm of a `matches!`. */
VfList arms_of_matches(const Node *macro);
