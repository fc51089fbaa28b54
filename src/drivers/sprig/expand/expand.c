#include "expand/call.h"
#include "expand/macro.h"

Node *single_segment_path(Session *session, Ident name, Span span)
{
    Node *segment = node_new(session, N_SEGMENT, span);
    segment->name = name;

    Node *path = node_new(session, N_PATH, span);
    vf_list_push(session->arena, &path->list, segment);
    return path;
}

/* A node of that kind whose path is already resolved, to an error. */
static Node *error_name(Session *session, NodeKind kind, Span span)
{
    Def *def = VF_NEW(session->arena, Def);
    def->kind = DEF_ERROR;

    Ident name = {.text = intern(session, "{error}"), .span = span};
    Node *node = node_new(session, kind, span);
    node->path = single_segment_path(session, name, span);
    set_node_def(session, node->path, def);
    return node;
}

Node *as_statements(Session *session, Node *expr)
{
    Node *statement = node_new(session, N_STATEMENT, expr->span);
    statement->operand = expr;

    Node *block = node_new(session, N_BLOCK, expr->span);
    vf_list_push(session->arena, &block->list, statement);
    return block;
}

Node *error_output(Session *session, Syntax syntax, Span span)
{
    switch (syntax) {
    case SYNTAX_EXPR:
        return error_name(session, N_NAME, span);
    case SYNTAX_TYPE:
        return error_name(session, N_TYPE_PATH, span);
    case SYNTAX_PATTERN:
        return node_new(session, N_PAT_WILD, span);
    case SYNTAX_STATEMENTS:
        return as_statements(session, error_name(session, N_NAME, span));
    default:
        return node_new(session, N_MOD, span);
    }
}

bool is_error_output(const Session *session, const Node *node)
{
    return node->kind == N_NAME && node_def(session, node->path);
}

static const Macro *compiled(Expander *x, const Node *definition)
{
    const Macro *macro = node_map_get(&x->macros, definition);
    if (!macro) {
        macro = macro_compile(x->session, definition);
        node_map_put(x->session, &x->macros, definition, macro);
    }
    return macro;
}

void check_macro_rules(Expander *x, const Node *definition)
{
    compiled(x, definition);
}

/* `furthest` is the first token that no rule got past. */
static Expansion report_no_match(Expander *x, const Node *call, const Token *furthest)
{
    TokenRange input = call->tokens;
    x->has_fatal_error = true;
    if (input.begin == input.end) {
        session_error(x->session, call->span, "macro call that ends too early");
        return (Expansion){0};
    }

    const Token *blamed = MIN(furthest, input.end - 1);
    Span span = blamed->span;
    if (span.lo == span.hi)
        return (Expansion){.unsupported = "macro call that no rule matches"};

    if (furthest == input.end) {
        span.lo = span.hi;
        session_error_at_point(x->session, span, "macro call that ends too early");
    } else {
        session_error(x->session, span, "token that no rule of the macro expects");
    }
    return (Expansion){0};
}

static void lint_trailing_semicolon(Session *session, const Node *output, Span semicolon,
                                    bool is_own_macro)
{
    /* A call is replaced in its turn, and so has no level of its own. */
    if (!is_own_macro || output->kind == N_MACRO_CALL)
        semicolon = span_end(semicolon);
    session_buffer_lint(session, output, "semicolon_in_expressions_from_macros", semicolon);
}

static Expansion write_output(Expander *x, const MacroCall *call, const MacroRule *rule,
                              const Capture *captures)
{
    Transcript transcript = macro_transcribe(x, call, rule, captures);
    if (!transcript.tokens)
        return (Expansion){.unsupported = transcript.unsupported};

    TokenRange tokens = token_all(transcript.tokens);
    bool is_own = !def_is_external(call->macro);
    bool has_semicolon = call->syntax == SYNTAX_EXPR && tokens.end - tokens.begin > 1 &&
                         token_is(tokens.end - 1, ";");
    if (has_semicolon)
        tokens.end--;

    const char *problem;
    Node *output = NULL;
    if (is_own)
        output = parse_macro_output(x->session, call->syntax, tokens, &problem);
    else
        output = parse(x->session, call->syntax, tokens, &problem);
    if (!output)
        return (Expansion){.unsupported = problem};

    if (has_semicolon)
        lint_trailing_semicolon(x->session, output, tokens.end->span, is_own);
    return (Expansion){.output = output};
}

static Expansion expand_macro_rules(Expander *x, const MacroCall *call)
{
    const Macro *macro = compiled(x, call->macro->node);
    if (macro->has_error)
        return (Expansion){0};

    const Token *furthest = call->node->tokens.begin;
    EACH (MacroRule, rule, macro->rules) {
        Match match = macro_match(x, rule, call->node->tokens);
        if (match.unsupported)
            return (Expansion){.unsupported = match.unsupported};
        if (match.captures)
            return write_output(x, call, rule, match.captures);
        furthest = MAX(furthest, match.stopped_at);
    }
    return report_no_match(x, call->node, furthest);
}

Expansion expand_call(Expander *x, const MacroCall *call)
{
    Expansion expansion;
    if (def_is_standard(call->macro))
        expansion = expand_standard(x, call);
    else
        expansion = expand_macro_rules(x, call);

    if (x->tokens_left < 0 || x->steps_left < 0)
        session_give_up(x->session, "expansion limit");
    return expansion;
}
