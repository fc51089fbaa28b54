/* Lowers the syntax of types, bounds and signatures to types, as they are written: aliases stay,
 * and defaults are not filled in. Each is worked out once, on demand. What sprig can't handle is a
 * TY_UNKNOWN. */
#pragma once

#include "signatures/search.h"
#include "types/program.h"

/* lower.c */

Type *lower_type(Program *program, Node *node); /* NULL is `()` */
/* `Self` in an impl, a trait or a type's definition. */
Type *lower_self(Program *program, const Def *item);
/* The default of a generic parameter, or NULL. */
Type *lower_default(Program *program, const Def *parameter);
/* A TY_TUPLE of the types in the node's list. */
Type *lower_tuple(Program *program, const Node *node);
/* The type that a Def names with the arguments of `segment`. Where they are `optional`, as in an
 * expression, missing ones are TY_OMITTED. */
Type *lower_def(Program *program, const Def *def, const Node *segment, bool optional);
/* The `T` of `T::name` or `<T>::name`. */
Type *lower_qualifier(Program *program, Node *path, bool optional);
/* What a call of the function yields: for an `async fn`, its future. */
Type *lower_result(Program *program, const Def *function);
/* Puts `args` in for parameters, and does no more. */
Type *substitute(Program *program, Type *type, VfList args);
/* The TY_ERROR or TY_UNKNOWN for a Def that can't be used, or NULL. */
Type *unusable(Program *program, const Def *def);
/* NULL for Rust's own. */
const char *abi_of(const Node *node);

static inline Type *unknown_type(Program *program, const char *construct)
{
    return type_named(program->session, TY_UNKNOWN, construct);
}

/* arguments.c */

#define WRONG_ARGUMENT_COUNT "wrong number of generic arguments"
#define WRONG_LIFETIME_COUNT "wrong number of lifetime arguments"
#define MISPLACED_CONSTRAINT "constraint that is not allowed here"

/* Appends the type and const arguments of a segment, and returns why it can't, or NULL. */
const char *lower_args(Program *program, const Node *arguments, const Def *item, VfList *args);
/* Reports an error, and returns a TY_ERROR. */
Type *wrong_type(Program *program, Span span, const char *message);
/* The same for what lower_args() said of a segment, or else a TY_UNKNOWN. */
Type *wrong_arguments(Program *program, const Node *segment, const char *why);
/* The same for a segment that has arguments, though what it names takes none. */
Type *prohibit_generics(Program *program, const Node *segment);
/* The first `Name = T` or `Name: Bound` among a segment's arguments, or NULL. */
const Node *first_constraint(const Node *segment);
/* How many of an item's parameters can be given; those of `impl Trait` can't. */
guint explicit_generics(const Def *item);
/* Whether that many arguments leave out a parameter that has no default. */
bool lacks_arguments(Program *program, const Def *item, guint count);
/* Lifetimes count. */
bool has_parameters(const Node *item);

static inline bool is_impl_parameter(const Def *parameter)
{
    return parameter->node && parameter->node->kind == N_TYPE_IMPL;
}

/* bounds.c */

/* A TY_IMPLEMENTS for the path of a bound or an impl. */
Type *lower_trait(Program *program, Node *path, Type *self);
/* What lower_trait() made of a bound; NULL for a lifetime, `?Sized`, or one not lowered yet. */
Type *lowered_bound(const Session *session, const Node *bound);
/* `self: trait`, for a trait without parameters. */
Type *simple_bound(Program *program, const Def *trait, Type *self);
/* Appends the predicates that a list of bounds puts on `self`. */
void add_bounds(Program *program, VfList bounds, Type *self, VfList *predicates);
/* The bounds and where-clauses of an item, without its parent's. */
VfList lower_predicates(Program *program, const Def *item);
/* The predicates on an associated type's own projection, and on a TY_OPAQUE with its function's own
 * parameters as arguments. Like lower_predicates(), they include the implicit `Sized`. */
VfList lower_alias_bounds(Program *program, const Def *associated);
VfList lower_opaque_bounds(Program *program, const Type *opaque);

/* associated.c */

Type *lower_projection(Program *program, Node *path);
/* The N_BOUND nodes on a trait's `Self`: after its name, and in its where-clauses. */
VfList supertrait_bounds(Program *program, const Def *trait);
/* The associated type `name` of a trait or of one of its supertraits, or NULL. */
const Def *associated_type(Program *program, const Def *trait, Symbol name);
/* Its projection from a TY_IMPLEMENTS, with the arguments of `segment`, which may be NULL. */
Type *project_written(Program *program, Type *trait, Symbol name, const Node *segment);
/* The projection that an N_CONSTRAINT of that TY_IMPLEMENTS speaks of. */
Type *constrained_projection(Program *program, Type *trait, Node *constraint);

/* object.c: a `dyn` type, from an N_TYPE_DYN or from an N_TYPE_PATH that names a trait. */
Type *lower_object(Program *program, Node *node);

/* dyn_compatibility.c */

enum {
    MAX_SUPERTRAITS = 256
};

/* The trait and its supertraits, each once; no more than MAX_SUPERTRAITS. */
VfList supertrait_defs(Program *program, const Def *trait);
/* rustc finds two kinds of violation as it reads the trait's name, and the rest later. */
bool has_early_dyn_violation(Program *program, VfList traits);
bool has_late_dyn_violation(Program *program, VfList traits);
/* Whether an item of a trait has `where Self: Sized`, or a clause that implies it. */
bool asks_sized_self(Program *program, const Node *item);

/* constant.c */

Type *lower_const(Program *program, Node *expr, Type *type);
Type *lower_length(Program *program, Node *expr);
Type *discriminant_type(Program *program, const Node *enumeration);
/* Checks the body of an anonymous const, once. NULL, or why it could not be checked. */
const char *check_constant(Program *program, Node *expr, Type *type);

/* derive.c */

/* Gives each derived trait an impl without items. */
void declare_derived_impls(Program *program, const Def *adt);
/* Appends the bounds that a derive adds to those of its type. */
void add_derived_bounds(Program *program, const Def *impl, VfList *predicates);
/* Whether a `repr` attribute has one of the space-separated hints. */
bool has_repr(const Node *adt, const char *hints);
