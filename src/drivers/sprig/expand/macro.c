/* Compiles a macro_rules! definition. */
#include "expand/macro.h"

#include "library/library.h"

typedef struct {
    Session *session;
    const Def *def;
    Macro *macro;
    MacroRule *rule; /* the one being compiled */
} Compiler;

static const struct {
    const char *name;
    Fragment fragment;
} SPECIFIERS[] = {
    {.name = "tt", .fragment = FRAGMENT_TT},
    {.name = "ident", .fragment = FRAGMENT_IDENT},
    {.name = "lifetime", .fragment = FRAGMENT_LIFETIME},
    {.name = "block", .fragment = FRAGMENT_BLOCK},
    {.name = "expr", .fragment = FRAGMENT_EXPR},
    {.name = "expr_2021", .fragment = FRAGMENT_EXPR_2021},
    {.name = "item", .fragment = FRAGMENT_ITEM},
    {.name = "literal", .fragment = FRAGMENT_LITERAL},
    {.name = "meta", .fragment = FRAGMENT_META},
    {.name = "pat", .fragment = FRAGMENT_PAT},
    {.name = "pat_param", .fragment = FRAGMENT_PAT_PARAM},
    {.name = "path", .fragment = FRAGMENT_PATH},
    {.name = "stmt", .fragment = FRAGMENT_STMT},
    {.name = "ty", .fragment = FRAGMENT_TYPE},
    {.name = "vis", .fragment = FRAGMENT_VIS},
};

static void compile_matcher(Compiler *c, TokenRange tokens, guint depth);

static void report(Compiler *c, Span span, const char *message)
{
    session_error(c->session, span, message);
    c->macro->has_error = true;
}

static void give_up(Compiler *c)
{
    session_give_up(c->session, "malformed macro_rules");
    c->macro->has_error = true;
}

static int edition_of(const Compiler *c, const Token *token)
{
    if (def_is_external(c->def))
        return library_edition(c->session, c->def);
    return span_edition(c->session, token->span);
}

static Fragment fragment_named(const Token *specifier, int edition)
{
    if (same_text(specifier->text, "pat") && edition < 2021)
        return FRAGMENT_PAT_PARAM;
    if (same_text(specifier->text, "expr") && edition < 2024)
        return FRAGMENT_EXPR_2021;

    for (size_t i = 0; i < G_N_ELEMENTS(SPECIFIERS); i++) {
        if (same_text(specifier->text, SPECIFIERS[i].name))
            return SPECIFIERS[i].fragment;
    }
    return FRAGMENT_NONE;
}

static bool is_repeat_operator(const Token *token)
{
    return token_is_any(token, "* + ?");
}

Repetition repetition_after(const Token *open)
{
    const Token *token = token_skip(open);
    if (token->kind == TOKEN_OPEN || token->kind == TOKEN_CLOSE)
        return (Repetition){0};
    if (is_repeat_operator(token))
        return (Repetition){.after = token + 1, .repeat = token->text[0]};

    const Token *repeat = token + 1;
    if (!is_repeat_operator(repeat) || token_is(repeat, "?"))
        return (Repetition){0};
    return (Repetition){.separator = token, .after = repeat + 1, .repeat = repeat->text[0]};
}

int find_variable(const MacroRule *rule, const Token *name)
{
    for (guint i = 0; i < rule->steps.len; i++) {
        const Step *step = rule->steps.at[i];
        if (step->kind == STEP_FRAGMENT && step->token->text == name->text &&
            step->token->span.mark == name->span.mark)
            return (int)i;
    }
    return -1;
}

static Step *add_step(Compiler *c, Step step)
{
    Step *added = VF_NEW(c->session->arena, Step);
    *added = step;
    vf_list_push(c->session->arena, &c->rule->steps, added);
    return added;
}

/* Whether the steps in [first, end) are all `vis` fragments and optional repetitions. */
static bool may_match_nothing(const MacroRule *rule, guint first, guint end)
{
    for (guint i = first; i < end; i++) {
        const Step *step = rule->steps.at[i];
        if (step->kind == STEP_ENTER && step->repeat != '+')
            i = step->other;
        else if (step->fragment != FRAGMENT_VIS)
            return false;
    }
    return true;
}

/* rustc reports only the first. */
static void check_repetitions(Compiler *c)
{
    for (guint i = 0; i < c->rule->steps.len; i++) {
        const Step *step = c->rule->steps.at[i];
        if (step->kind != STEP_ENTER)
            continue;

        const Step *end = c->rule->steps.at[step->other];
        const Token *open = step->token;
        if (!end->token && may_match_nothing(c->rule, i + 1, step->other)) {
            report(c, span_join(open->span, open[open->length].span), "repetition of nothing");
            return;
        }
    }
}

/* The lexer has made an attribute of it. */
static bool is_doc_comment(const Session *session, const Token *token)
{
    return token_is(token, "#") && token->span.lo < token->span.hi &&
           *session_text(session, token->span.lo) == '/';
}

/* This and the next return the token after what they compiled, or NULL if sprig gave up. */
static const Token *compile_repetition(Compiler *c, const Token *open, guint depth)
{
    Repetition repetition = repetition_after(open);
    if (!repetition.after || depth >= MAX_NESTING) {
        give_up(c);
        return NULL;
    }

    guint start = c->rule->steps.len;
    Step *enter = add_step(
        c, (Step){.kind = STEP_ENTER, .token = open, .repeat = repetition.repeat, .depth = depth});
    compile_matcher(c, token_inside(open), depth + 1);

    enter->other = c->rule->steps.len;
    add_step(c, (Step){.kind = STEP_REPEAT,
                       .token = repetition.separator,
                       .repeat = repetition.repeat,
                       .other = start});
    return repetition.after;
}

static const Token *compile_variable(Compiler *c, const Token *dollar, guint depth)
{
    const Token *name = dollar + 1;
    if (!token_is(name + 1, ":")) {
        report(c, span_join(dollar->span, name->span), "missing fragment specifier");
        add_step(c, (Step){.kind = STEP_FRAGMENT, .token = name, .fragment = FRAGMENT_TT});
        return name + 1;
    }

    const Token *specifier = name + 2;
    if (specifier->kind != TOKEN_IDENT) {
        give_up(c);
        return NULL;
    }

    Fragment fragment = fragment_named(specifier, edition_of(c, specifier));
    if (fragment == FRAGMENT_NONE)
        report(c, span_join(dollar->span, specifier->span), "unknown fragment specifier");
    if (find_variable(c->rule, name) >= 0)
        report(c, span_join(dollar->span, specifier->span), "macro variable that is bound twice");

    add_step(c, (Step){.kind = STEP_FRAGMENT, .token = name, .fragment = fragment, .depth = depth});
    return specifier + 1;
}

/* matcher = (token | $ name : fragment | $ ( matcher ) separator? repeat)* */
static void compile_matcher(Compiler *c, TokenRange tokens, guint depth)
{
    const Token *token = tokens.begin;
    while (token && token < tokens.end) {
        bool is_dollar = token_is(token, "$");
        if (is_dollar && token_is(token + 1, "(")) {
            token = compile_repetition(c, token + 1, depth);
        } else if (is_dollar && token[1].kind == TOKEN_IDENT && !token_is(token + 1, "crate")) {
            token = compile_variable(c, token, depth);
        } else if (is_doc_comment(c->session, token)) {
            token = token_skip(token_is(token + 1, "!") ? token + 2 : token + 1);
        } else {
            add_step(c, (Step){.kind = STEP_TOKEN, .token = token});
            token++;
        }
    }
}

static void compile_rule(Compiler *c, const Token *matcher, const Token *output)
{
    c->rule = VF_NEW(c->session->arena, MacroRule);
    vf_list_push(c->session->arena, &c->macro->rules, c->rule);

    compile_matcher(c, token_inside(matcher), 0);
    add_step(c, (Step){.kind = STEP_ACCEPT});
    check_repetitions(c);

    if (output->kind == TOKEN_OPEN)
        c->rule->output = token_inside(output);
    else
        report(c, output->span, "macro output that is not in brackets");
}

/* rules = (token-tree => token-tree);+ */
static void compile_rules(Compiler *c, TokenRange tokens)
{
    const Token *token = tokens.begin;
    while (token < tokens.end) {
        const Token *arrow = token_skip(token);
        if (!token_is(arrow, "=>") || arrow + 1 == tokens.end) {
            give_up(c);
            return;
        }
        if (token->kind != TOKEN_OPEN) {
            report(c, token->span, "matcher that is not in brackets");
            return;
        }
        compile_rule(c, token, arrow + 1);

        token = token_skip(arrow + 1);
        if (token < tokens.end && !token_is(token, ";")) {
            report(c, token->span, "macro rule with no `;` before it");
            return;
        }
        token++;
    }
}

const Macro *macro_compile(Session *session, const Node *definition)
{
    Macro *macro = VF_NEW(session->arena, Macro);
    Compiler c = {.session = session, .def = node_def(session, definition), .macro = macro};
    if (definition->tokens.begin == definition->tokens.end)
        report(&c, definition->span, "macro with no rule");
    compile_rules(&c, definition->tokens);

    /* Another crate's macro has been checked. */
    if (session->gave_up || def_is_external(c.def))
        return macro;

    EACH (MacroRule, rule, macro->rules) {
        bool is_sound = check_follow_sets(session, rule);
        if (!is_sound)
            macro->has_error = true;
    }
    return macro;
}
