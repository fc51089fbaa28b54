/* The ways into the parser: files, the output of macros, and their fragments. */
#include "syntax/parser.h"

static Node *items(Parser *p)
{
    Node *module = begin(p, N_MOD);
    parse_items(p, module);
    return module;
}

static bool mentions_feature(const Token *first, const Token *end)
{
    for (const Token *token = first; token < end; token++)
        if (token_is(token, "feature") && token_is(token + 1, "("))
            return true;
    return false;
}

/* file = inner-attribute* item* */
static Node *file_contents(Parser *p)
{
    const Token *first = p->source;
    Node *module = begin(p, N_MOD);
    parse_inner_attributes(p, module);

    /* With features, what looks like an error may be syntax that sprig doesn't know. */
    if (p->session->allows_features && mentions_feature(first, p->source))
        p->session->may_use_features = true;
    if (p->session->may_use_features)
        p->recovers = false;

    parse_items(p, module);
    return module;
}

static Node *statements(Parser *p)
{
    Node *block = begin(p, N_BLOCK);
    parse_statements(p, block);
    return block;
}

static Node *type_path(Parser *p)
{
    return parse_path(p, PATH_TYPE);
}

static Node *token_tree(Parser *p)
{
    skip_tree(p);
    return NULL;
}

static Rule *const syntax_rules[] = {
    [SYNTAX_FILE] = file_contents,   [SYNTAX_ITEMS] = items,     [SYNTAX_STATEMENTS] = statements,
    [SYNTAX_EXPR] = parse_expr,      [SYNTAX_TYPE] = parse_type, [SYNTAX_PATTERN] = parse_pattern,
    [SYNTAX_ATTRIBUTE] = parse_meta,
};

static Rule *const fragment_rules[] = {
    [FRAGMENT_TT] = token_tree,
    [FRAGMENT_IDENT] = token_tree,
    [FRAGMENT_LIFETIME] = token_tree,
    [FRAGMENT_BLOCK] = parse_block,
    [FRAGMENT_EXPR] = parse_expr,
    [FRAGMENT_EXPR_2021] = parse_expr,
    [FRAGMENT_ITEM] = parse_item,
    [FRAGMENT_LITERAL] = parse_signed_literal,
    [FRAGMENT_META] = parse_meta,
    [FRAGMENT_PAT] = parse_pattern,
    [FRAGMENT_PAT_PARAM] = parse_single_pattern,
    [FRAGMENT_PATH] = type_path,
    [FRAGMENT_STMT] = parse_bare_statement,
    [FRAGMENT_TYPE] = parse_type,
    [FRAGMENT_VIS] = parse_visibility,
};

static Parser parser_new(Session *session, const Token *first)
{
    return (Parser){.session = session, .token = first, .source = first, .last = first->span};
}

/* With `end`, the rule must use up all the tokens before it. */
static Node *run(Parser *p, Rule *rule, const Token *end)
{
    jmp_buf catcher;
    p->catcher = &catcher;
    if (setjmp(catcher)) {
        p->catcher = NULL;
        return NULL;
    }

    Node *node = rule(p);
    if (end && p->token != end)
        fail_expecting(p, "the end");
    p->catcher = NULL;
    return node;
}

/* The failure, as a placeholder names it. */
static const char *describe_failure(const Parser *p)
{
    if (!p->failure.message || p->failure_kind == FAILURE_UNKNOWN)
        return p->failure.message;

    Position place = session_position(p->session, p->failure.span.lo);
    return vf_arena_printf(p->session->arena, "syntax error at %d:%d, %s", place.line, place.column,
                           p->failure.message);
}

Node *parse(Session *session, Syntax syntax, TokenRange tokens, const char **problem)
{
    Parser parser = parser_new(session, tokens.begin);
    Node *node = run(&parser, syntax_rules[syntax], tokens.end);
    *problem = describe_failure(&parser);
    return node;
}

/* rustc reads a fragment again from its tokens, in more places than sprig does. */
static bool follows_fragment(const Parser *p, const Token *first)
{
    for (const Token *token = first; token <= p->source; token++)
        if (token_fragment(token))
            return true;
    return false;
}

Node *parse_macro_output(Session *session, Syntax syntax, TokenRange tokens, const char **problem)
{
    Parser parser = parser_new(session, tokens.begin);
    Node *node = run(&parser, syntax_rules[syntax], tokens.end);
    *problem = describe_failure(&parser);
    if (node || parser.failure_kind == FAILURE_UNKNOWN || session->may_use_features)
        return node;

    /* A `$name` that the macro doesn't bind is blamed whole. */
    bool is_unbound = at(&parser, "$") && peek(&parser, 1)->kind == TOKEN_IDENT;
    if (is_unbound)
        parser.failure.span = span_join(parser.token->span, peek(&parser, 1)->span);

    bool is_sure = is_unbound || !follows_fragment(&parser, tokens.begin);
    if (is_sure && parser.token->kind != TOKEN_END) {
        session_sure_error(session, parser.failure.span, parser.failure.message);
        session->lost_syntax = true;
        *problem = NULL;
    }
    return NULL;
}

Node *parse_file(Session *session, const SourceFile *file, const char **problem)
{
    const Token *tokens = lex(session, file, problem);
    if (!tokens)
        return NULL;

    Parser parser = parser_new(session, tokens);
    parser.recovers = true;
    Node *module = run(&parser, file_contents, token_all(tokens).end);
    if (module)
        return module;

    *problem = describe_failure(&parser);
    if (parser.failure_kind == FAILURE_UNKNOWN || !parser.recovers)
        return NULL;

    /* After a module's file, rustc goes on with the rest of the crate. */
    session_syntax_error(session, parser.failure.span, parser.failure.message);
    if (file == session->files.at[0])
        session_abort(session);
    return NULL;
}

const Token *fragment_split(Session *session, Fragment fragment, const Token *token)
{
    Parser parser = parser_new(session, token);
    parser.is_trial = true;
    run(&parser, fragment_rules[fragment], NULL);

    bool has_one_left = parser.token != parser.source && strlen(parser.token->text) == 1;
    if (parser.failure.message || !has_one_left)
        return NULL;
    return parser.source;
}

const Token *fragment_end(Session *session, Fragment fragment, const Token *token)
{
    Parser parser = parser_new(session, token);
    parser.is_trial = true;
    run(&parser, fragment_rules[fragment], NULL);

    bool ends_inside_a_token = parser.token != parser.source;
    if (parser.failure.message || ends_inside_a_token)
        return NULL;
    return parser.token;
}

static bool may_be_a_name(Fragment inner)
{
    return inner && inner != FRAGMENT_ITEM && inner != FRAGMENT_BLOCK && inner != FRAGMENT_VIS;
}

bool fragment_may_start(Fragment fragment, const Token *token)
{
    Fragment inner = token_fragment(token);
    if (token->kind == TOKEN_CLOSE || token->kind == TOKEN_END)
        return false;

    switch (fragment) {
    case FRAGMENT_IDENT:
        return token->kind == TOKEN_IDENT && !token_is(token, "_");
    case FRAGMENT_LIFETIME:
        return token->kind == TOKEN_LIFETIME;
    case FRAGMENT_BLOCK:
        return token_is(token, "{") || inner == FRAGMENT_BLOCK || inner == FRAGMENT_STMT ||
               inner == FRAGMENT_EXPR || inner == FRAGMENT_LITERAL;
    case FRAGMENT_EXPR:
    case FRAGMENT_EXPR_2021:
        if (token_is(token, "_") || token_is(token, "const"))
            return fragment == FRAGMENT_EXPR;
        return starts_expr(token) && !token_is(token, "let");
    case FRAGMENT_LITERAL:
        return starts_literal(token);
    case FRAGMENT_META:
    case FRAGMENT_PATH:
        return token->kind == TOKEN_IDENT || token_is(token, "::") || may_be_a_name(inner);
    case FRAGMENT_PAT:
    case FRAGMENT_PAT_PARAM:
        return starts_pattern(token) || (fragment == FRAGMENT_PAT && token_is(token, "|"));
    case FRAGMENT_TYPE:
        return starts_type(token);
    case FRAGMENT_VIS:
        return token_is(token, ",") || token->kind == TOKEN_IDENT || inner || starts_type(token);
    default:
        return true;
    }
}
