/* What may follow a fragment in a matcher. The language restricts that, so that its grammar can
 * grow without changing what a macro matches. */
#include "expand/macro.h"

enum {
    MAX_FOLLOWERS = 1000000 /* in a rule, of all its fragments together */
};

typedef struct {
    Session *session;
    const MacroRule *rule;
    Fragment fragment; /* the one whose followers are being checked */
    guint followers;
    bool is_sound;
} Follow;

static bool may_be_followed_by_anything(Fragment fragment)
{
    switch (fragment) {
    case FRAGMENT_EXPR:
    case FRAGMENT_EXPR_2021:
    case FRAGMENT_STMT:
    case FRAGMENT_PAT:
    case FRAGMENT_PAT_PARAM:
    case FRAGMENT_PATH:
    case FRAGMENT_TYPE:
    case FRAGMENT_VIS:
        return false;
    default:
        return true;
    }
}

static bool token_may_follow(Fragment fragment, const Token *token)
{
    if (token->kind == TOKEN_CLOSE || token_is(token, ","))
        return true;

    switch (fragment) {
    case FRAGMENT_PAT:
        return token_is_any(token, "=> = if in");
    case FRAGMENT_PAT_PARAM:
        return token_is_any(token, "=> = | if in");
    case FRAGMENT_PATH:
    case FRAGMENT_TYPE:
        return token_is_any(token, "{ [ => > >> = : ; | as where");
    case FRAGMENT_VIS:
        if (token->kind == TOKEN_IDENT)
            return !token_is(token, "priv");
        return fragment_may_start(FRAGMENT_TYPE, token);
    default:
        return token_is_any(token, "=> ;");
    }
}

static bool fragment_may_follow(Fragment fragment, Fragment next)
{
    if (fragment == FRAGMENT_PATH || fragment == FRAGMENT_TYPE)
        return next == FRAGMENT_BLOCK;
    if (fragment == FRAGMENT_VIS)
        return next == FRAGMENT_IDENT || next == FRAGMENT_TYPE || next == FRAGMENT_PATH;
    return false;
}

static void report(Follow *f, Span span)
{
    session_error(f->session, span, "token that may not follow that fragment");
    f->is_sound = false;
}

static void check_token(Follow *f, const Token *token)
{
    if (!token_may_follow(f->fragment, token))
        report(f, token->span);
}

/* Checks each step that may be the next to match something, among those in [index, end). The
 * way back to the start of a repetition is exempt. */
static void check_from(Follow *f, guint index, guint end)
{
    for (; index < end; index++) {
        f->followers++;
        const Step *step = f->rule->steps.at[index];
        switch (step->kind) {
        case STEP_ACCEPT:
            return;
        case STEP_TOKEN:
            check_token(f, step->token);
            return;
        case STEP_FRAGMENT:
            if (!fragment_may_follow(f->fragment, step->fragment))
                report(f, span_join(step->token[-1].span, step->token[2].span));
            return;
        case STEP_REPEAT:
            if (step->token)
                check_token(f, step->token);
            break;
        case STEP_ENTER:
            if (step->repeat == '+')
                break;
            check_from(f, index + 1, step->other + 1);
            index = step->other;
            break;
        }
    }
}

bool check_follow_sets(Session *session, const MacroRule *rule)
{
    Follow f = {.session = session, .rule = rule, .is_sound = true};
    for (guint i = 0; i < rule->steps.len; i++) {
        const Step *step = rule->steps.at[i];
        if (step->kind != STEP_FRAGMENT || may_be_followed_by_anything(step->fragment))
            continue;

        f.fragment = step->fragment;
        check_from(&f, i + 1, rule->steps.len);
        if (f.followers > MAX_FOLLOWERS) {
            session_give_up(session, "expansion limit");
            return false;
        }
    }
    return f.is_sound;
}
