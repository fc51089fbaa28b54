/* Writes a rule's right side, with its variables put in and its own tokens marked. */
#include "expand/macro.h"

typedef struct {
    MacroContext *context;
    const Macro *macro;
    const MacroRule *rule;
    const Capture *captures;
    TokenBuffer *out;
    VfList marks;                     /* those made for this expansion, one for each earlier mark */
    guint rounds[MAX_NESTING], depth; /* which round each open repetition is in */
} Writer;

static Span marked(Writer *w, Span span)
{
    VfArena *arena = w->context->session->arena;
    EACH (Mark, mark, w->marks)
        if (mark->earlier == span.mark)
            return (Span){span.lo, span.hi, mark};
    Mark *mark = VF_NEW(arena, Mark);
    *mark = (Mark){span.mark, w->macro->definition, w->context->call};
    vf_list_push(arena, &w->marks, mark);
    return (Span){span.lo, span.hi, mark};
}

static void put(Writer *w, Token token)
{
    if (--w->context->tokens_left < 0)
        w->context->problem = "expansion limit";
    if (!w->context->problem)
        token_buffer_push(w->out, token);
}

static void put_own(Writer *w, const Token *token)
{
    Token copy = *token;
    copy.span = marked(w, token->span);
    put(w, copy);
}

/* The step that binds the `$name` at `dollar`, or -1. */
static int variable_at(Writer *w, const Token *dollar)
{
    if (!token_is(dollar, "$") || dollar[1].kind != TOKEN_IDENT)
        return -1;
    for (guint i = 0; i < w->rule->steps.len; i++) {
        const Step *step = w->rule->steps.at[i];
        if (step->kind == STEP_FRAGMENT && step->token->text == dollar[1].text &&
            step->token->span.mark == dollar[1].span.mark)
            return (int)i;
    }
    return -1;
}

static const Capture *current_capture(const Writer *w, int variable)
{
    const Capture *capture = &w->captures[variable];
    for (guint level = 0; level < w->depth && capture->repeated; level++)
        capture = capture->rounds.at[w->rounds[level]];
    return capture;
}

/* The parser tells fewer kinds of fragment apart than the matcher does. */
static Fragment delimiter_kind(Fragment fragment)
{
    return fragment == FRAGMENT_EXPR_2021   ? FRAGMENT_EXPR
           : fragment == FRAGMENT_PAT_PARAM ? FRAGMENT_PAT
                                            : fragment;
}

static void put_variable(Writer *w, int variable, const Token *dollar)
{
    const Capture *capture = current_capture(w, variable);
    if (capture->repeated) {
        w->context->problem = "macro variable that is still repeating";
        return;
    }
    TokenRange tokens = capture->tokens;
    Fragment kind = delimiter_kind(((const Step *)w->rule->steps.at[variable])->fragment);
    bool wrapped = token_fragment(tokens.begin) == kind && token_skip(tokens.begin) == tokens.end;
    bool wrap = kind >= FRAGMENT_BLOCK && !wrapped;
    Span span = marked(w, span_join(dollar->span, dollar[1].span));
    if (wrap)
        put(w, (Token){span, "", .kind = TOKEN_OPEN, .fragment = kind});
    for (const Token *token = tokens.begin; token < tokens.end; token++) {
        Token copy = *token;
        if (wrapped && kind >= FRAGMENT_BLOCK && (token == tokens.begin || token + 1 == tokens.end))
            copy.span = span;
        put(w, copy);
    }
    if (wrap)
        put(w, (Token){span, "", .kind = TOKEN_CLOSE, .fragment = kind});
}

/* How often the variables inside repeat, or -1 if none does or they disagree. */
static int count_rounds(Writer *w, TokenRange body)
{
    int count = -1;
    w->context->steps_left -= body.end - body.begin;
    for (const Token *token = body.begin; token < body.end; token++) {
        int variable = variable_at(w, token);
        const Capture *capture = variable < 0 ? NULL : current_capture(w, variable);
        if (!capture || !capture->repeated)
            continue;
        if (count >= 0 && count != (int)capture->rounds.len)
            return -1;
        count = (int)capture->rounds.len;
    }
    return count;
}

static void put_all(Writer *w, TokenRange tokens);

static const Token *put_repetition(Writer *w, const Token *open)
{
    Repetition repetition = repetition_after(open);
    int count = count_rounds(w, token_inside(open));
    if (!repetition.after || count < (repetition.repeat == '+') || w->depth == MAX_NESTING) {
        w->context->problem = "malformed macro repetition";
        return open;
    }
    w->depth++;
    for (int round = 0; round < count; round++) {
        w->rounds[w->depth - 1] = round;
        if (round && repetition.separator)
            put_own(w, repetition.separator);
        put_all(w, token_inside(open));
    }
    w->depth--;
    return repetition.after;
}

static void put_all(Writer *w, TokenRange tokens)
{
    for (const Token *token = tokens.begin; token < tokens.end && !w->context->problem;) {
        int variable = variable_at(w, token);
        if (variable >= 0) {
            put_variable(w, variable, token);
            token += 2;
        } else if (token_is(token, "$") && token_is(token + 1, "(")) {
            token = put_repetition(w, token + 1);
        } else {
            /* Every macro is this crate's own, so `$crate` is `crate`. */
            token += token_is(token, "$") && token_is(token + 1, "crate");
            put_own(w, token++);
        }
    }
}

const Token *macro_transcribe(MacroContext *context, const Macro *macro, const MacroRule *rule,
                              const Capture *captures)
{
    g_auto(TokenBuffer) out = token_buffer_new();
    Writer writer = {context, macro, rule, captures, &out};
    put_all(&writer, rule->output);
    return context->problem ? NULL : token_buffer_finish(&out, context->session->arena);
}
