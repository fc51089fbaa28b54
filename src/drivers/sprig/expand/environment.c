/* The standard macros that ask about the compiler's environment, or about the processor. */
#include "expand/call.h"
#include "library/library.h"
#include "syntax/parse.h"

/* Whoever runs rustc sets or clears these for its own ends. */
static const char COMPILER_VARIABLES[] =
    "RUSTC_BOOTSTRAP RUSTC_ICE RUSTC_LOG RUST_BACKTRACE MAKEFLAGS MFLAGS CARGO_MAKEFLAGS";

/* NULL if it is not set. */
static const char *variable_value(const Session *session, const char *name)
{
    const char *value = g_getenv(name);
    size_t length = strlen(name);
    EACH (const char, change, session->environment) {
        if (strncmp(change, name, length) != 0)
            continue;

        if (change[length] == '=')
            value = change + length + 1;
        else if (change[length] == '\0')
            value = NULL;
    }
    return value;
}

/* False if the next operand names no variable whose value sprig can tell. */
static bool take_variable(Call *call, const char **value)
{
    size_t length;
    const char *name = string_value(call->session, take_expanded(call), &length);
    if (!name || strlen(name) != length || strchr(name, '='))
        return false;
    if (vf_is_one_of(name, COMPILER_VARIABLES))
        return false;

    *value = variable_value(call->session, name);
    return !*value || g_utf8_validate(*value, -1, NULL);
}

/* env!(name, message?) */
Node *expand_env(Call *call)
{
    const char *value = NULL;
    if (!take_variable(call, &value))
        return NULL;

    size_t length;
    if (!call_is_over(call) && !string_value(call->session, take_expanded(call), &length))
        return NULL;
    if (!call_is_over(call))
        return NULL;

    if (!value)
        return fail_call(call, call->span, "environment variable that is not set");
    return string_literal(call, value, strlen(value));
}

static Node *parse_path(const Call *call, const char *words)
{
    return parse_words(call->session, SYNTAX_EXPR, words, call->span);
}

Node *expand_option_env(Call *call)
{
    const char *value = NULL;
    if (!take_variable(call, &value))
        return NULL;
    if (!value)
        return parse_path(
            call, "$core :: option :: Option :: None :: < & 'static $core :: primitive :: str >");

    Node *some = call_node(call, N_CALL);
    some->callee = parse_path(call, "$core :: option :: Option :: Some");
    vf_list_push(call->session->arena, &some->list, string_literal(call, value, strlen(value)));
    return some;
}

static bool has_rule_for(const Def *macro, const Token *literal)
{
    TokenRange rules = macro->node->tokens;
    for (const Token *token = rules.begin; token + 1 < rules.end; token++) {
        bool is_lone_string = token_is(token, "(") && token[1].kind == TOKEN_STR;
        if (is_lone_string && same_text(token[1].text, literal->text))
            return true;
    }
    return false;
}

/* The model names the feature by the library's function for it: `sse4_1` for "sse4.1". */
Node *expand_feature_detected(Call *call)
{
    const Token *literal = call->rest.begin;
    if (call_is_over(call) || literal->kind != TOKEN_STR || !has_rule_for(call->macro, literal))
        return NULL;
    call->rest.begin++;
    take_token(call, ",");

    g_autofree char *name = g_strdelimit(g_strdup(literal->text), ".-", '_');
    g_autofree char *path = g_strconcat("std_detect::detect::__is_feature_detected::", name, NULL);
    const Def *function = library_item(call->session, path, NS_VALUE);
    if (!function || node_attribute(function->node, "unstable"))
        return NULL;

    Node *feature = call_node(call, N_SEGMENT);
    feature->name = (Ident){.text = function->name, .span = literal->span};

    Node *node = standard_macro_node(call);
    vf_list_push(call->session->arena, &node->list, feature);
    return node;
}
