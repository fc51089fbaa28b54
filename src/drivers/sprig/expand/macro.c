/* Compiles a macro_rules! definition. */
#include "expand/macro.h"

static const char *const fragment_names[] = {
    [FRAGMENT_TT] = "tt",
    [FRAGMENT_IDENT] = "ident",
    [FRAGMENT_LIFETIME] = "lifetime",
    [FRAGMENT_BLOCK] = "block",
    [FRAGMENT_EXPR] = "expr",
    [FRAGMENT_EXPR_2021] = "expr_2021",
    [FRAGMENT_ITEM] = "item",
    [FRAGMENT_LITERAL] = "literal",
    [FRAGMENT_META] = "meta",
    [FRAGMENT_PAT] = "pat",
    [FRAGMENT_PAT_PARAM] = "pat_param",
    [FRAGMENT_PATH] = "path",
    [FRAGMENT_STMT] = "stmt",
    [FRAGMENT_TYPE] = "ty",
    [FRAGMENT_VIS] = "vis",
};

static Fragment fragment_named(const Token *token, int edition)
{
    for (Fragment fragment = FRAGMENT_TT; fragment <= FRAGMENT_VIS; fragment++)
        if (token->kind == TOKEN_IDENT && same_text(token->text, fragment_names[fragment]))
            return fragment == FRAGMENT_PAT && edition < 2021 ? FRAGMENT_PAT_PARAM : fragment;
    return FRAGMENT_NONE;
}

Repetition repetition_after(const Token *open)
{
    const Token *token = token_skip(open), *separator = NULL;
    if (token->kind == TOKEN_OPEN || token->kind == TOKEN_CLOSE)
        return (Repetition){0};
    if (!token_is_any(token, "* + ?"))
        separator = token++;
    if (!token_is_any(token, separator ? "* +" : "* + ?"))
        return (Repetition){0};
    return (Repetition){separator, token + 1, token->text[0]};
}

static Step *add_step(Session *session, MacroRule *rule, Step step)
{
    Step *added = VF_NEW(session->arena, Step);
    *added = step;
    vf_list_push(session->arena, &rule->steps, added);
    return added;
}

static bool compile_matcher(Session *session, MacroRule *rule, TokenRange tokens, guint depth);

/* This and the next return the token after what they compiled, or NULL. */
static const Token *compile_repetition(Session *session, MacroRule *rule, const Token *open,
                                       guint depth)
{
    Repetition repetition = repetition_after(open);
    guint start = rule->steps.len;
    Step *enter =
        add_step(session, rule, (Step){STEP_ENTER, .repeat = repetition.repeat, .depth = depth});
    if (open->length == 1 || depth >= MAX_NESTING ||
        !compile_matcher(session, rule, token_inside(open), depth + 1))
        return NULL;
    enter->other = rule->steps.len;
    add_step(
        session, rule,
        (Step){STEP_REPEAT, repetition.separator, .repeat = repetition.repeat, .other = start});
    return repetition.after;
}

static const Token *compile_variable(Session *session, MacroRule *rule, const Token *name,
                                     guint depth)
{
    Fragment fragment =
        token_is(name + 1, ":") ? fragment_named(name + 2, session->edition) : FRAGMENT_NONE;
    EACH (Step, earlier, rule->steps)
        if (earlier->kind == STEP_FRAGMENT && earlier->token->text == name->text &&
            earlier->token->span.mark == name->span.mark)
            return NULL;
    add_step(session, rule, (Step){STEP_FRAGMENT, name, fragment, .depth = depth});
    return fragment ? name + 3 : NULL;
}

/* matcher = (token | $ name : fragment | $ ( matcher ) separator? repeat)* */
static bool compile_matcher(Session *session, MacroRule *rule, TokenRange tokens, guint depth)
{
    const Token *token = tokens.begin;
    while (token && token < tokens.end) {
        bool dollar = token_is(token, "$");
        if (dollar && token_is(token + 1, "("))
            token = compile_repetition(session, rule, token + 1, depth);
        else if (dollar && token[1].kind == TOKEN_IDENT)
            token = compile_variable(session, rule, token + 1, depth);
        else
            add_step(session, rule, (Step){STEP_TOKEN, token++});
    }
    return token;
}

/* rules = (token-tree => token-tree);+ */
Macro *macro_compile(Session *session, const Node *definition)
{
    Macro *macro = VF_NEW(session->arena, Macro);
    macro->definition = definition;
    for (const Token *token = definition->tokens.begin; token < definition->tokens.end;) {
        const Token *arrow = token_skip(token);
        if (token->kind != TOKEN_OPEN || !token_is(arrow, "=>") || arrow[1].kind != TOKEN_OPEN)
            return NULL;
        MacroRule *rule = VF_NEW(session->arena, MacroRule);
        if (!compile_matcher(session, rule, token_inside(token), 0))
            return NULL;
        add_step(session, rule, (Step){STEP_ACCEPT});
        rule->output = token_inside(arrow + 1);
        vf_list_push(session->arena, &macro->rules, rule);
        token = token_skip(arrow + 1);
        if (token < definition->tokens.end && !token_is(token++, ";"))
            return NULL;
    }
    return macro->rules.len ? macro : NULL;
}
