/* macro_rules!: compiling a definition, matching a call against it, and writing the output. */
#pragma once

#include "expand/expand.h"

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
    const Token *token; /* the token, the variable's name, the separator, or the repetition's `(` */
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
    VfList rules;
    bool has_error; /* it has been reported, or sprig gave up */
} Macro;

/* What a variable matched: tokens, or inside a repetition one Capture for each round. */
typedef struct {
    bool repeated;
    VfList rounds;
    TokenRange tokens;
} Capture;

/* What follows `$( … )`. `after` is NULL if that is malformed. */
typedef struct {
    const Token *separator, *after;
    char repeat;
} Repetition;

/* macro.c */
const Macro *macro_compile(Session *session, const Node *definition);
Repetition repetition_after(const Token *open);
/* The index of the step that binds the variable, or -1. */
int find_variable(const MacroRule *rule, const Token *name);

/* follow.c: reports what may not follow a fragment, and returns whether the rule is sound. */
bool check_follow_sets(Session *session, const MacroRule *rule);

/* match.c. With neither `captures` nor `unsupported`, the next rule should be tried. */
typedef struct {
    const Capture *captures; /* by step */
    const char *unsupported;
    const Token *stopped_at; /* the token that the rule did not expect */
} Match;
Match macro_match(Expander *x, const MacroRule *rule, TokenRange input);

/* transcribe.c. With neither field, an error has been reported. */
typedef struct {
    const Token *tokens;
    const char *unsupported;
} Transcript;
Transcript macro_transcribe(Expander *x, const MacroCall *call, const MacroRule *rule,
                            const Capture *captures);
