/* How the code that checks a body uses traits. A `lang` is the name of a lang item; the body is
 * abandoned if the library has none such. */
#pragma once

#include "typeck/checker.h"

/* Requires `self: lang<argument>`. `argument` may be NULL. */
void require_lang(Checker *c, const char *lang, Type *self, Type *argument);
/* Requires the trait, and returns its associated type `name`, or a variable that will be that. */
Type *project(Checker *c, const Def *trait, const char *name, Type *self, Type *argument);
Type *project_lang(Checker *c, const char *lang, const char *name, Type *self, Type *argument);
/* Whether `self: lang` is sure to hold, by what is known now. It decides nothing. */
bool implements_lang(Checker *c, const char *lang, Type *self);
/* Whether it could hold. */
bool may_implement(Checker *c, const Def *trait, Type *self, Type *argument);
const Def *trait_item(Checker *c, const Def *trait, const char *name, Namespace ns);
/* What is asked of a variable, or what comes with any other type. */
VfList expected_bounds(Checker *c, Type *type);

/* What is required from now on is blamed on `node` if it fails; with NULL, it abandons the body.
 * Returns the cause that was in force, to put back in `c->in->origin`. */
Cause *blame_on(Checker *c, Node *node, const Def *item);

/* Works on the pending predicates. One that fails is reported, or else abandons the body. */
Outcome select_body_obligations(Checker *c);

enum {
    MAX_FAILED_BOUNDS = 1000 /* in a body */
};

bool has_failed_bound_at(const Checker *c, Span span);

/* sized.c: reports a function's declared result if it is not Sized, and then returns false. */
bool check_result_is_sized(Checker *c, Type *result);
/* Once the types are final: variables, arguments and the results of calls must be Sized. */
void require_sized_values(Checker *c);

/* ambiguity.c: once nothing more can be learnt, reports the first variable that is still open. */
void require_all_decided(Checker *c);
/* Reports that variable, at `fallback` if there is no better place. Returns TY_ERROR. */
Type *report_unknown_type(Checker *c, Type *variable, Span fallback);
/* infer_source.c: that better place, or an empty span. */
Span find_infer_source(Checker *c, const Type *variable);

/* Makes every variable that is still open an error. */
void give_up_on_variables(Checker *c);

/* What the context asks of a closure: a TY_FN_POINTER or NULL, and a kind. */
typedef struct {
    Type *signature;
    ClosureKind kind;
} ExpectedClosure;

ExpectedClosure expected_closure(Checker *c, Expected expected);
/* What the context asks of an `async` block's output, or NULL. */
Type *expected_output(Checker *c, Expected expected);

/* Once the closure that an N_CALL calls has its kind, picks `call`, `call_mut` or `call_once` and
 * borrows the callee to suit. Harmless on any other call, and a second time. */
void finish_call(Checker *c, Node *call);
/* An N_CALL through the Fn traits has their method as its own `target`. */
static inline bool is_overloaded_call(const Session *session, const Node *call)
{
    return call->kind == N_CALL && find_typed(session, call)->target;
}

/* Turns the Deref and Index calls of a checked place into DerefMut and IndexMut. Assignments and
 * method calls do so themselves; `&mut` and `ref mut` must ask. */
void use_mutably(Checker *c, Node *place);

/* `a[i]` and `*a`. Where they are calls, the node has the method as its `target`, and the borrow of
 * `a` is among the adjustments of `a`. So are the borrows of an operator's operands. */
Check check_indexing, check_dereference;

/* Makes a node the call of a method of the trait of that TY_IMPLEMENTS. */
void use_trait_method(Checker *c, Node *node, const Type *predicate, const char *method);
/* autoderef(), which also counts the step and gives up on an endless chain. */
Type *next_deref(Checker *c, Type *type, guint *steps);
/* Adds the adjustment `&e` or `&mut e`. */
void adjust_borrow(Checker *c, Node *expr, guint32 flags);

/* A function's result as its own body sees it: each `impl Trait` is a variable with those bounds.
 * For an `async fn` it is the result as written. */
Type *revealed_result(Checker *c);
/* Once those variables are final, notes what they are, for other bodies to see. */
void record_hidden_types(Checker *c);

/* witness.c: notes what an `async` block, closure or function may hold across an `.await`. */
void record_witness(Checker *c, const Node *owner);
