/* Matches a call against one rule. All ways through the rule advance together, a token at a time,
 * with no backtracking: the language allows a fragment only where no other way is open. */
#include "expand/macro.h"
#include "syntax/parse.h"

/* The repetitions entered and fragments taken along one way, the latest first. */
typedef struct Event {
    struct Event *earlier;
    guint step;
    TokenRange tokens;
} Event;

typedef struct {
    guint step;
    Event *history;
} Way;

typedef struct {
    MacroContext *context;
    const MacroRule *rule;
    VfArena *scratch;
    const Token *token;
    bool at_end;
    VfList open, advanced, at_fragment, accepted; /* of Way */
} Matcher;

static void add_way(Matcher *m, VfList *list, Way way)
{
    Way *added = VF_NEW(m->scratch, Way);
    *added = way;
    vf_list_push(m->scratch, list, added);
}

static Event *record(Matcher *m, const Way *way, TokenRange tokens)
{
    Event *event = VF_NEW(m->scratch, Event);
    *event = (Event){way->history, way->step, tokens};
    return event;
}

static bool next_is(const Matcher *m, const Token *wanted)
{
    const Token *token = m->token;
    if (m->at_end || token->kind != wanted->kind || token->raw != wanted->raw ||
        token_fragment(token))
        return false;
    if (!token_is_literal(token))
        return token->text == wanted->text;
    return token->suffix == wanted->suffix && token->length == wanted->length &&
           memcmp(token->text, wanted->text, token->length) == 0;
}

static void follow(Matcher *m, const Way *way)
{
    const Step *step = m->rule->steps.at[way->step];
    switch (step->kind) {
    case STEP_TOKEN:
        if (next_is(m, step->token))
            add_way(m, &m->advanced, (Way){way->step + 1, .history = way->history});
        break;
    case STEP_FRAGMENT:
        if (!m->at_end &&
            fragment_may_start(step->fragment, m->token, m->context->session->edition))
            add_way(m, &m->at_fragment, *way);
        break;
    case STEP_ENTER: {
        Event *entered = record(m, way, (TokenRange){0});
        add_way(m, &m->open, (Way){way->step + 1, .history = entered});
        if (step->repeat != '+')
            add_way(m, &m->open, (Way){step->other + 1, .history = entered});
        break;
    }
    case STEP_REPEAT:
        add_way(m, &m->open, (Way){way->step + 1, .history = way->history});
        if (step->token ? next_is(m, step->token) : step->repeat != '?')
            add_way(m, step->token ? &m->advanced : &m->open,
                    (Way){step->other + 1, .history = way->history});
        break;
    case STEP_ACCEPT:
        if (m->at_end)
            add_way(m, &m->accepted, *way);
        break;
    }
}

static bool fail(Matcher *m, const char *problem)
{
    m->context->problem = problem;
    return false;
}

static bool take_fragment(Matcher *m, const Way *way)
{
    const Step *step = m->rule->steps.at[way->step];
    const Token *end = fragment_end(m->context->session, step->fragment, m->token);
    if (!end)
        return fail(m, "malformed macro argument");
    m->context->tokens_left -= step->fragment == FRAGMENT_TT ? 0 : end - m->token;
    add_way(m, &m->open,
            (Way){way->step + 1, .history = record(m, way, (TokenRange){m->token, end})});
    m->token = end;
    return true;
}

/* Takes one token or fragment. False when there is no more to do. */
static bool advance(Matcher *m)
{
    m->advanced.len = m->at_fragment.len = 0;
    while (m->open.len) {
        if (--m->context->steps_left < 0)
            return fail(m, "expansion limit");
        follow(m, m->open.at[--m->open.len]);
    }
    if (m->accepted.len > 1 || (m->at_fragment.len && m->at_fragment.len + m->advanced.len > 1))
        return fail(m, "ambiguous macro call");
    if (m->at_fragment.len)
        return take_fragment(m, m->at_fragment.at[0]);
    VfList emptied = m->open;
    m->open = m->advanced;
    m->advanced = emptied;
    m->token++;
    return m->open.len;
}

/* Puts a capture into the latest round at that depth. */
static void store(VfArena *arena, Capture *variable, guint depth, Capture capture)
{
    for (guint level = 1; level < depth; level++)
        variable = variable->rounds.at[variable->rounds.len - 1];
    Capture *place = depth ? VF_NEW(arena, Capture) : variable;
    *place = capture;
    if (depth)
        vf_list_push(arena, &variable->rounds, place);
}

static Capture *replay(Matcher *m, Event *latest)
{
    VfArena *arena = m->context->session->arena;
    Capture *captures = VF_NEW_ARRAY(arena, Capture, m->rule->steps.len);
    VfList events = {0};
    for (Event *event = latest; event; event = event->earlier)
        vf_list_push(m->scratch, &events, event);
    while (events.len) {
        const Event *event = events.at[--events.len];
        const Step *step = m->rule->steps.at[event->step];
        if (step->kind == STEP_FRAGMENT)
            store(arena, &captures[event->step], step->depth, (Capture){.tokens = event->tokens});
        for (guint inner = event->step + 1; inner < step->other; inner++)
            if (((const Step *)m->rule->steps.at[inner])->kind == STEP_FRAGMENT)
                store(arena, &captures[inner], step->depth, (Capture){.repeated = true});
    }
    return captures;
}

Capture *macro_match(MacroContext *context, const MacroRule *rule, TokenRange input)
{
    g_autoptr(VfArena) scratch = vf_arena_new();
    Matcher m = {context, rule, scratch, input.begin};
    add_way(&m, &m.open, (Way){0});
    do
        m.at_end = m.token == input.end;
    while (advance(&m));
    return m.accepted.len && !context->problem ? replay(&m, ((Way *)m.accepted.at[0])->history)
                                               : NULL;
}
