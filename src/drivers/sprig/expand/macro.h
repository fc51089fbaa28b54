/* macro_rules!: compiling a definition, matching a call against it, and writing the output. */
#pragma once

#include "syntax/ast.h"

/* A rule's left side, flattened into the steps of an automaton. */
typedef enum {
    STEP_TOKEN,
    STEP_FRAGMENT,
    STEP_ENTER,  /* a repetition */
    STEP_REPEAT, /* its end, with the separator if there is one */
    STEP_ACCEPT,
} StepKind;

typedef struct {
    StepKind kind;
    const Token *token; /* the token, the variable's name, or the separator */
    Fragment fragment;
    char repeat; /* `*`, `+` or `?` */
    guint other; /* the step at the repetition's other end */
    guint depth; /* how many repetitions are around it */
} Step;

typedef struct {
    VfList steps;
    TokenRange output;
} MacroRule;

typedef struct {
    const Node *definition;
    VfList rules;
} Macro;

/* What a variable matched: tokens, or inside a repetition one Capture for each round. */
typedef struct {
    bool repeated;
    VfList rounds;
    TokenRange tokens;
} Capture;

/* One crate's macro calls share a budget, so that they end however they recurse. */
typedef struct {
    Session *session;
    gint64 tokens_left, steps_left;
    const char *problem; /* why the last call returned NULL */
    Span call;           /* the one being expanded */
} MacroContext;

/* What follows `$( … )`. `after` is NULL if that is malformed. */
typedef struct {
    const Token *separator, *after;
    char repeat;
} Repetition;
Repetition repetition_after(const Token *open);

/* NULL if the definition is malformed. */
Macro *macro_compile(Session *session, const Node *definition);

/* The captures, by step. NULL with no `problem` means that the next rule should be tried. */
Capture *macro_match(MacroContext *context, const MacroRule *rule, TokenRange input);

const Token *macro_transcribe(MacroContext *context, const Macro *macro, const MacroRule *rule,
                              const Capture *captures);
