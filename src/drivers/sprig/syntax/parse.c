/* The ways into the parser: files, the output of macros, and their fragments. */
#include "syntax/parser.h"

static Node *items(Parser *p)
{
    Node *module = begin(p, N_MOD);
    parse_items(p, module);
    return module;
}

static Node *file_contents(Parser *p)
{
    Node *module = begin(p, N_MOD);
    parse_inner_attributes(p, module);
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

/* With `end`, the rule must use up all the tokens before it. */
static Node *run(Parser *p, Rule *rule, const Token *end)
{
    if (setjmp(p->failure))
        return NULL;
    Node *node = rule(p);
    if (end && p->token != end)
        syntax_error(p, "the end");
    return node;
}

Node *parse(Session *session, Syntax syntax, TokenRange tokens, const char **problem)
{
    Parser parser = {.session = session, .token = tokens.begin, .source = tokens.begin};
    Node *node = run(&parser, syntax_rules[syntax], tokens.end);
    *problem = parser.problem;
    return node;
}

Node *parse_file(Session *session, const SourceFile *file, const char **problem)
{
    const Token *tokens = lex(session, file, problem);
    return tokens ? parse(session, SYNTAX_FILE, token_all(tokens), problem) : NULL;
}

const Token *fragment_end(Session *session, Fragment fragment, const Token *token)
{
    Parser parser = {.session = session, .token = token, .source = token};
    run(&parser, fragment_rules[fragment], NULL);
    return parser.problem || parser.token != parser.source ? NULL : parser.token;
}

static bool may_be_a_name(Fragment inner)
{
    return inner && inner != FRAGMENT_ITEM && inner != FRAGMENT_BLOCK && inner != FRAGMENT_VIS;
}

bool fragment_may_start(Fragment fragment, const Token *token, int edition)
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
            return fragment == FRAGMENT_EXPR && edition >= 2024;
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
