/* Matches a call against one rule. All ways through the rule advance together, a token at a time,
 * with no backtracking: the language allows a fragment only where no other way is open. */
#include "expand/macro.h"

/* The repetitions entered and fragments taken along one way, the latest first. */
typedef struct Event {
    const struct Event *earlier;
    guint step;
    TokenRange tokens;
} Event;

typedef struct {
    guint step;
    const Event *history;
} Way;

typedef struct {
    Expander *x;
    const MacroRule *rule;
    VfArena *scratch;
    TokenRange rest;
    const char *unsupported;

    /* Of Way */
    VfList open;        /* still to be tried on the next token */
    VfList advanced;    /* past that token */
    VfList at_fragment; /* at a fragment that may start with it */
    VfList accepted;
    const Token *token_to_split; /* a fragment ends inside it */
} Matcher;

static void add_way(Matcher *m, VfList *list, guint step, const Event *history)
{
    Way *way = VF_NEW(m->scratch, Way);
    *way = (Way){.step = step, .history = history};
    vf_list_push(m->scratch, list, way);
}

static const Event *record(Matcher *m, const Way *way, TokenRange tokens)
{
    Event *event = VF_NEW(m->scratch, Event);
    *event = (Event){.earlier = way->history, .step = way->step, .tokens = tokens};
    return event;
}

static bool is_at_end(const Matcher *m)
{
    return m->rest.begin == m->rest.end;
}

static bool next_is(const Matcher *m, const Token *wanted)
{
    const Token *token = m->rest.begin;
    if (is_at_end(m) || token_fragment(token))
        return false;
    if (token->kind != wanted->kind || token->raw != wanted->raw)
        return false;
    if (!token_is_literal(token))
        return token->text == wanted->text;
    return token->suffix == wanted->suffix && token->length == wanted->length &&
           memcmp(token->text, wanted->text, token->length) == 0;
}

static void enter_repetition(Matcher *m, const Way *way, const Step *step)
{
    const Event *entered = record(m, way, (TokenRange){0});
    add_way(m, &m->open, way->step + 1, entered);
    if (step->repeat != '+')
        add_way(m, &m->open, step->other + 1, entered);
}

static void end_round(Matcher *m, const Way *way, const Step *step)
{
    add_way(m, &m->open, way->step + 1, way->history);

    const Token *separator = step->token;
    if (separator && next_is(m, separator))
        add_way(m, &m->advanced, step->other + 1, way->history);
    if (!separator && step->repeat != '?')
        add_way(m, &m->open, step->other + 1, way->history);
}

static void follow(Matcher *m, const Way *way)
{
    const Step *step = m->rule->steps.at[way->step];
    switch (step->kind) {
    case STEP_TOKEN:
        if (next_is(m, step->token))
            add_way(m, &m->advanced, way->step + 1, way->history);
        break;
    case STEP_FRAGMENT:
        if (!is_at_end(m) && fragment_may_start(step->fragment, m->rest.begin))
            add_way(m, &m->at_fragment, way->step, way->history);
        break;
    case STEP_ENTER:
        enter_repetition(m, way, step);
        break;
    case STEP_REPEAT:
        end_round(m, way, step);
        break;
    case STEP_ACCEPT:
        if (is_at_end(m))
            add_way(m, &m->accepted, way->step, way->history);
        break;
    }
}

static void take_fragment(Matcher *m, const Way *way)
{
    const Step *step = m->rule->steps.at[way->step];
    TokenRange tokens = {.begin = m->rest.begin};
    tokens.end = fragment_end(m->x->session, step->fragment, tokens.begin);
    if (!tokens.end) {
        m->token_to_split = fragment_split(m->x->session, step->fragment, tokens.begin);
        m->unsupported = "malformed macro argument";
        return;
    }

    /* Only a token tree is taken without being parsed. */
    if (step->fragment != FRAGMENT_TT)
        m->x->tokens_left -= tokens.end - tokens.begin;
    add_way(m, &m->open, way->step + 1, record(m, way, tokens));
    m->rest.begin = tokens.end;
}

static void take_token(Matcher *m)
{
    VfList emptied = m->open;
    m->open = m->advanced;
    m->advanced = emptied;
    m->rest.begin++;
}

static bool is_ambiguous(const Matcher *m)
{
    if (m->accepted.len > 1 || m->at_fragment.len > 1)
        return true;
    return m->at_fragment.len > 0 && m->advanced.len > 0;
}

/* Tries all open ways on the next token, and takes that token or one fragment if any fits. */
static void advance(Matcher *m)
{
    m->advanced.len = 0;
    m->at_fragment.len = 0;
    while (m->open.len > 0 && m->x->steps_left >= 0) {
        m->x->steps_left--;
        m->open.len--;
        follow(m, m->open.at[m->open.len]);
    }

    if (m->x->steps_left < 0)
        m->unsupported = "expansion limit";
    else if (is_ambiguous(m))
        m->unsupported = "ambiguous macro call";
    else if (m->at_fragment.len > 0)
        take_fragment(m, m->at_fragment.at[0]);
    else if (m->advanced.len > 0)
        take_token(m);
}

/* Puts a capture into the latest round at that depth. */
static void store(VfArena *arena, Capture *variable, guint depth, Capture capture)
{
    if (depth == 0) {
        *variable = capture;
        return;
    }

    for (guint level = 1; level < depth; level++)
        variable = variable->rounds.at[variable->rounds.len - 1];
    Capture *round = VF_NEW(arena, Capture);
    *round = capture;
    vf_list_push(arena, &variable->rounds, round);
}

static void replay_event(const Matcher *m, const Event *event, Capture *captures)
{
    VfArena *arena = m->x->session->arena;
    const Step *step = m->rule->steps.at[event->step];
    if (step->kind == STEP_FRAGMENT) {
        store(arena, &captures[event->step], step->depth, (Capture){.tokens = event->tokens});
        return;
    }

    /* Each variable inside the repetition starts with no rounds. */
    for (guint i = event->step + 1; i < step->other; i++) {
        const Step *inner = m->rule->steps.at[i];
        if (inner->kind == STEP_FRAGMENT)
            store(arena, &captures[i], step->depth, (Capture){.repeated = true});
    }
}

static const Capture *captures_of(const Matcher *m, const Way *way)
{
    VfList events = {0};
    for (const Event *event = way->history; event; event = event->earlier)
        vf_list_push(m->scratch, &events, event);

    Capture *captures = VF_NEW_ARRAY(m->x->session->arena, Capture, m->rule->steps.len);
    for (guint i = events.len; i > 0; i--)
        replay_event(m, events.at[i - 1], captures);
    return captures;
}

/* A copy of the input, in which the last character of `glued` is a token of its own. */
static TokenRange split_token(Expander *x, TokenRange input, const Token *glued)
{
    Session *session = x->session;
    g_auto(TokenBuffer) buffer = token_buffer_new();
    for (const Token *token = input.begin; token < input.end; token++) {
        Token rest = *token;
        if (token == glued) {
            size_t length = strlen(token->text) - 1;
            Token first = *token;
            first.text = intern_bytes(session, token->text, length);
            rest.text = intern(session, token->text + length);
            if (token->span.lo < token->span.hi) {
                first.span.hi--;
                rest.span.lo = first.span.hi;
            }
            token_buffer_push(&buffer, first);
        }
        token_buffer_push(&buffer, rest);
    }

    x->tokens_left -= input.end - input.begin;
    return token_all(token_buffer_finish(&buffer, session->arena));
}

static void run_matcher(Matcher *m)
{
    add_way(m, &m->open, 0, NULL);
    while (m->open.len > 0 && !m->unsupported)
        advance(m);
}

Match macro_match(Expander *x, const MacroRule *rule, TokenRange input)
{
    g_autoptr(VfArena) scratch = vf_arena_new();
    Matcher m = {.x = x, .rule = rule, .scratch = scratch, .rest = input};
    run_matcher(&m);

    TokenRange split_input = input;
    while (m.token_to_split && x->tokens_left >= 0) {
        split_input = split_token(x, split_input, m.token_to_split);
        m = (Matcher){.x = x, .rule = rule, .scratch = scratch, .rest = split_input};
        run_matcher(&m);
    }

    if (m.unsupported)
        return (Match){.unsupported = m.unsupported};
    if (m.accepted.len > 0)
        return (Match){.captures = captures_of(&m, m.accepted.at[0])};

    /* The caller compares where the rules stop, so that must be among its own tokens. */
    ptrdiff_t left = m.rest.end - m.rest.begin;
    return (Match){.stopped_at = input.end - MIN(left, input.end - input.begin)};
}
