/* What the files that build the graph share. */
#pragma once

#include "mir/mir.h"

/* A loop or a labelled block. */
typedef struct JumpScope {
    const struct JumpScope *outer;
    Label *start, *end;
} JumpScope;

typedef struct {
    Checker *c;
    Body *body;
    VfList *bodies; /* those that are finished */
    const JumpScope *scope;
    VfList loop_ends; /* the Label after each open loop, the outermost first */
} Builder;

/* builder.c */
Local *new_local(Builder *b, const Def *variable);
const MirPlace *whole_local(Builder *b, Local *local, Type *type);
/* A new local that has a value. */
const MirPlace *new_temporary(Builder *b, Type *type);
MirPlace *project_place(Builder *b, const MirPlace *base, PlaceKind kind, Type *type);
const MirPlace *field_place(Builder *b, const MirPlace *base, const Def *owner, guint index,
                            Type *type);
/* What a new reference points to. */
const MirPlace *behind_reference(Builder *b, guint32 mutability, Type *type);
/* The place that a variable's name stands for from here on. */
const MirPlace *variable_place(Builder *b, const Def *variable);
void set_variable_place(Builder *b, const Def *variable, const MirPlace *place);

Statement *emit(Builder *b, StatementKind kind, const MirPlace *place, Span span);
/* A move or a copy, as the type has it. */
Statement *emit_consume(Builder *b, const MirPlace *place, Span span);
Statement *emit_borrow(Builder *b, const MirPlace *place, guint32 mutability, Span span);
Statement *emit_jump(Builder *b, StatementKind kind, const Label *target);
void emit_stop(Builder *b);
Label *new_label(Builder *b);
/* Makes it lead to the next statement that is emitted. */
void place_label(Builder *b, Label *label);

/* operand.c: evaluates an expression, which may be NULL, for its value. */
void lower_value(Builder *b, Node *expr);
/* The place that it names, or a temporary with its value. */
const MirPlace *lower_place(Builder *b, Node *expr);
/* The same without the borrow that an operator adds. */
const MirPlace *lower_unborrowed_place(Builder *b, Node *operand);
Scrutinee *lower_scrutinee(Builder *b, Node *expr);
bool is_whole_temporary(const MirPlace *place);
/* emit_consume(), unless it is all of a temporary, which nothing else can use. */
void consume_place(Builder *b, const MirPlace *place, Span span);

/* expr.c: an expression that names no place. `span` includes its parentheses. */
void lower_rvalue(Builder *b, Node *expr, Span span);

/* flow.c */
void lower_block(Builder *b, const Node *block);
void lower_if(Builder *b, const Node *expr);
void lower_logical(Builder *b, Node *expr);
void lower_match(Builder *b, Node *operand, VfList arms);
void lower_loop(Builder *b, const Node *loop);
void lower_jump(Builder *b, const Node *jump);
/* Goes on if the condition holds, and to `otherwise` if not. */
void lower_condition(Builder *b, Node *condition, const Label *otherwise);

/* pattern.c: reads what decides whether the pattern matches. */
void test_pattern(Builder *b, const Node *pattern, const Scrutinee *scrutinee);
void bind_pattern(Builder *b, const Node *pattern, const Scrutinee *scrutinee);
/* A guard sees the variables through shared references; nothing is moved until it holds. */
void bind_for_guard(Builder *b, const Node *pattern, const Scrutinee *scrutinee);
void declare_pattern(Builder *b, const Node *pattern);
/* One binding by value. */
bool is_lone_name(const Node *pattern);
/* Binds a pattern that takes a new value: a parameter, or the item of a `for`. Returns the local
 * that holds the value. */
Local *bind_new_value(Builder *b, const Node *pattern, Span span);

/* macros.c */
void lower_macro(Builder *b, const Node *macro);
void lower_format_args(Builder *b, const Node *expr);

/* body.c: a closure or an `async` block. */
void lower_closure(Builder *b, const Node *closure);
