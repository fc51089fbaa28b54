/* The late stage: walks signatures and bodies, when all items and imports are known. */
#pragma once

#include "resolve/resolver.h"

enum {
    MAX_ERRORS = 100000,
    MAX_GENERICS = 1000
};

/* late.c. A node's place is the kind of the node that holds it. */
void resolve_children(Resolver *r, Node *node);
/* For an expression that is evaluated while compiling. */
void resolve_constant(Resolver *r, Node *expr, NodeKind place);

/* names.c: gives one path or lifetime its meaning, or reports that it has none. */
Def *report_name(Resolver *r, Span span, const char *message);
void resolve_path(Resolver *r, Node *path, NodeKind place);
void resolve_argument(Resolver *r, Node *argument);
void resolve_lifetime(Resolver *r, const Node *lifetime);

/* reach.c */
bool is_of_outer_item(const Resolver *r, const Def *def);
/* Why a local or a generic parameter that is in scope may still not be used here, or NULL. */
const char *why_out_of_reach(const Resolver *r, const Def *def);

/* expected.c */
bool fits_place(const Def *def, NodeKind place);
Namespace namespace_of(NodeKind place);

/* locals.c */
Def *declare_local(Resolver *r, DefKind kind, Node *node, Symbol name);
void forget_locals(Resolver *r, guint keep);
void declare_generics(Resolver *r, Def *item);
/* Gives the current function a parameter for each `impl Trait` in the type. */
void declare_impl_parameters(Resolver *r, Node *type);
void declare_binder(Resolver *r, const Node *generics);

/* bindings.c */
void resolve_binding(Resolver *r, Node *node);
void resolve_alternatives(Resolver *r, const Node *pattern);

/* traits.c: gives the node the traits in scope that have an item of that name. */
void find_traits(Resolver *r, Node *node, Symbol name);

/* elision.c: reports the lifetimes that an item's signature may not leave out. */
void check_elision(Resolver *r, const Node *item);
/* The same for a fn pointer type, or the arguments of `Fn(A) -> R`. */
void check_result_elision(Resolver *r, const Node *function);

/* legacy_const_generics.c: for a call whose callee is resolved, and whose arguments are not yet. */
void move_legacy_const_generics(Resolver *r, Node *call);
