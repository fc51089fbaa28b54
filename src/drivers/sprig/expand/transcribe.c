/* Writes a rule's right side, with its variables put in and its own tokens marked. */
#include "expand/macro.h"

enum {
    NO_REPEATING_VARIABLE = -1,
    UNEQUAL_REPETITIONS = -2
};

typedef struct {
    Expander *x;
    const MacroCall *call;
    const MacroRule *rule;
    const Capture *captures;
    TokenBuffer *out;
    VfList marks;  /* those made for this expansion, one for each earlier mark */
    guint *rounds; /* which round each open repetition is in */
    guint depth;   /* how many are open */
    bool has_failed;
    const char *unsupported;
} Transcriber;

static void put_all(Transcriber *t, TokenRange tokens);

static void give_up(Transcriber *t, const char *construct)
{
    t->has_failed = true;
    t->unsupported = construct;
}

static const Mark *mark_after(Transcriber *t, const Mark *earlier)
{
    EACH (Mark, mark, t->marks) {
        if (mark->earlier == earlier)
            return mark;
    }

    VfArena *arena = t->x->session->arena;
    Mark *mark = VF_NEW(arena, Mark);
    *mark = (Mark){.earlier = earlier, .macro = t->call->macro->node, .call = t->call->node->span};
    vf_list_push(arena, &t->marks, mark);
    return mark;
}

static Span marked(Transcriber *t, Span span)
{
    span.mark = mark_after(t, span.mark);
    return span;
}

static void report(Transcriber *t, Span span, const char *message)
{
    t->has_failed = true;
    session_error(t->x->session, span, message);
}

static void put(Transcriber *t, Token token)
{
    t->x->tokens_left--;
    if (t->x->tokens_left < 0)
        give_up(t, "expansion limit");
    if (!t->has_failed)
        token_buffer_push(t->out, token);
}

static void put_own(Transcriber *t, const Token *token)
{
    Token copy = *token;
    copy.span = marked(t, token->span);
    put(t, copy);
}

/* The step that binds the `$name` that starts here, or -1. */
static int variable_at(const Transcriber *t, const Token *token)
{
    if (!token_is(token, "$") || token[1].kind != TOKEN_IDENT)
        return -1;
    return find_variable(t->rule, token + 1);
}

static const Capture *current_capture(const Transcriber *t, int variable)
{
    const Capture *capture = &t->captures[variable];
    for (guint level = 0; level < t->depth && capture->repeated; level++)
        capture = capture->rounds.at[t->rounds[level]];
    return capture;
}

/* The kind of the invisible delimiters around a fragment, if it gets any. The parser tells fewer
 * kinds apart than the matcher does. */
static Fragment delimiter_kind(Fragment fragment)
{
    switch (fragment) {
    case FRAGMENT_TT:
    case FRAGMENT_IDENT:
    case FRAGMENT_LIFETIME:
        return FRAGMENT_NONE;
    case FRAGMENT_EXPR_2021:
        return FRAGMENT_EXPR;
    case FRAGMENT_PAT_PARAM:
        return FRAGMENT_PAT;
    default:
        return fragment;
    }
}

static void put_captured(Transcriber *t, TokenRange tokens)
{
    for (const Token *token = tokens.begin; token < tokens.end; token++)
        put(t, *token);
}

static void put_variable(Transcriber *t, int variable, const Token *dollar)
{
    Span span = span_join(dollar->span, dollar[1].span);
    const Capture *capture = current_capture(t, variable);
    if (capture->repeated) {
        report(t, span, "macro variable that is still repeating");
        return;
    }

    const Step *step = t->rule->steps.at[variable];
    Fragment kind = delimiter_kind(step->fragment);
    TokenRange tokens = capture->tokens;
    if (kind == FRAGMENT_NONE) {
        put_captured(t, tokens);
        return;
    }

    /* A fragment that is passed on has delimiters already. */
    if (token_fragment(tokens.begin) == kind && token_skip(tokens.begin) == tokens.end)
        tokens = token_inside(tokens.begin);

    span = marked(t, span);
    put(t, (Token){.span = span, .text = "", .kind = TOKEN_OPEN, .fragment = kind});
    put_captured(t, tokens);
    put(t, (Token){.span = span, .text = "", .kind = TOKEN_CLOSE, .fragment = kind});
}

/* How often the variables inside repeat; or else one of the negative constants. */
static int count_rounds(Transcriber *t, TokenRange body)
{
    t->x->steps_left -= body.end - body.begin;

    int count = NO_REPEATING_VARIABLE;
    for (const Token *token = body.begin; token < body.end; token++) {
        int variable = variable_at(t, token);
        if (variable < 0)
            continue;

        const Capture *capture = current_capture(t, variable);
        if (!capture->repeated)
            continue;
        if (count != NO_REPEATING_VARIABLE && count != (int)capture->rounds.len)
            return UNEQUAL_REPETITIONS;
        count = (int)capture->rounds.len;
    }
    return count;
}

static void put_rounds(Transcriber *t, TokenRange body, const Token *separator, int count)
{
    t->depth++;
    for (int round = 0; round < count; round++) {
        t->rounds[t->depth - 1] = round;
        if (round > 0 && separator)
            put_own(t, separator);
        put_all(t, body);
    }
    t->depth--;
}

/* Returns the token after the repetition. */
static const Token *put_repetition(Transcriber *t, const Token *open)
{
    Repetition repetition = repetition_after(open);
    if (!repetition.after || t->depth == MAX_NESTING) {
        give_up(t, "malformed macro repetition");
        return open;
    }

    Span span = span_join(open->span, open[open->length].span);
    int count = count_rounds(t, token_inside(open));
    if (count == NO_REPEATING_VARIABLE)
        report(t, span, "repetition with no variable that repeats");
    else if (count == UNEQUAL_REPETITIONS)
        report(t, span, "variables that repeat unequally often");
    else if (count == 0 && repetition.repeat == '+')
        report(t, span, "repetition that must have a round");
    else
        put_rounds(t, token_inside(open), repetition.separator, count);
    return repetition.after;
}

static void put_all(Transcriber *t, TokenRange tokens)
{
    const Token *token = tokens.begin;
    while (token < tokens.end && !t->has_failed) {
        int variable = variable_at(t, token);
        bool is_dollar = token_is(token, "$");
        if (variable >= 0) {
            put_variable(t, variable, token);
            token += 2;
        } else if (is_dollar && token_is(token + 1, "(")) {
            token = put_repetition(t, token + 1);
        } else if (is_dollar && token_is(token + 1, "crate")) {
            /* This is our own crate: a snapshot has replaced the `$crate` of any other. */
            put_own(t, token + 1);
            token += 2;
        } else {
            put_own(t, token);
            token++;
        }
    }
}

Transcript macro_transcribe(Expander *x, const MacroCall *call, const MacroRule *rule,
                            const Capture *captures)
{
    g_auto(TokenBuffer) out = token_buffer_new();
    guint rounds[MAX_NESTING];
    Transcriber t = {
        .x = x,
        .call = call,
        .rule = rule,
        .captures = captures,
        .out = &out,
        .rounds = rounds,
    };
    put_all(&t, rule->output);

    if (t.has_failed)
        return (Transcript){.unsupported = t.unsupported};
    return (Transcript){.tokens = token_buffer_finish(&out, x->session->arena)};
}
