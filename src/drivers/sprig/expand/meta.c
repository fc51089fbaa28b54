/* The arguments of built-in attributes: what rustc calls meta items. */
#include "expand/attributes.h"

typedef void ArgumentCheck(Session *session, const Node *attribute, const Node *owner);

Span tokens_span(TokenRange tokens)
{
    return span_join(tokens.begin->span, tokens.end[-1].span);
}

bool has_fragments(TokenRange tokens)
{
    for (const Token *token = tokens.begin; token < tokens.end; token++)
        if (token_fragment(token))
            return true;
    return false;
}

void reject_attribute(Session *session, const Node *attribute)
{
    session_sure_error(session, attribute->span, "malformed attribute");
}

static bool is_word(TokenRange tokens, const char *words)
{
    return tokens.begin + 1 == tokens.end && token_is_any(tokens.begin, words);
}

static bool is_path(TokenRange tokens)
{
    for (const Token *token = tokens.begin; token < tokens.end; token++)
        if (token->kind != TOKEN_IDENT && !token_is(token, "::"))
            return false;
    return true;
}

/* Whether the tokens are `key = "text"`, for one of the keys. */
static bool is_text_for(Session *session, TokenRange tokens, const char *keys)
{
    if (tokens.begin == tokens.end || !token_is_any(tokens.begin, keys))
        return false;

    tokens.begin++;
    return assigned_text(session, tokens) != NULL;
}

/* inline(always | never) */
static void check_inline(Session *session, const Node *attribute, G_GNUC_UNUSED const Node *owner)
{
    TokenRange rest = attribute_arguments(attribute);
    TokenRange first = take_argument(&rest);
    if (!is_word(first, "always never") || rest.begin < rest.end)
        reject_attribute(session, attribute);
}

/* deprecated((since | note) = string,*) */
static void check_deprecated(Session *session, const Node *attribute,
                             G_GNUC_UNUSED const Node *owner)
{
    for (TokenRange rest = attribute_arguments(attribute); rest.begin < rest.end;) {
        TokenRange argument = take_argument(&rest);
        if (is_text_for(session, argument, "since note"))
            continue;

        bool has_value = argument.end - argument.begin > 2 && token_is(argument.begin + 1, "=");
        if (has_value && !token_is_literal(argument.begin + 2)) {
            argument.begin += 2;
            session_sure_error(session, tokens_span(argument), "expected a literal");
        } else {
            reject_attribute(session, attribute);
        }
        return;
    }
}

/* allow((path | reason = string),*) */
static void check_lints(Session *session, const Node *attribute, G_GNUC_UNUSED const Node *owner)
{
    for (TokenRange rest = attribute_arguments(attribute); rest.begin < rest.end;) {
        TokenRange argument = take_argument(&rest);
        bool is_reason = is_text_for(session, argument, "reason") && rest.begin == rest.end;
        if (!is_path(argument) && !is_reason)
            session_sure_error(session, tokens_span(argument), "expected the name of a lint");
    }
}

/* macro_use(name,*) */
static void check_macro_use(Session *session, const Node *attribute, const Node *owner)
{
    bool is_valid = owner->kind != N_MOD;
    for (TokenRange rest = attribute_arguments(attribute); rest.begin < rest.end;) {
        TokenRange argument = take_argument(&rest);
        if (!is_path(argument))
            is_valid = false;
    }
    if (!is_valid)
        reject_attribute(session, attribute);
}

/* link(name = string, …) */
static void check_link(Session *session, const Node *attribute, G_GNUC_UNUSED const Node *owner)
{
    bool has_name = false;
    for (TokenRange rest = attribute_arguments(attribute); rest.begin < rest.end;) {
        TokenRange argument = take_argument(&rest);
        if (is_text_for(session, argument, "name wasm_import_module"))
            has_name = true;
        else if (!is_text_for(session, argument, "kind modifiers"))
            session_leave_unchecked(session, "argument of `link`");
    }
    if (!has_name)
        session_sure_error(session, attribute->span, "`link` needs a name");
}

static void check_doc(Session *session, const Node *attribute, G_GNUC_UNUSED const Node *owner)
{
    static const char unstable[] =
        "attribute cfg fake_variadic keyword masked notable_trait search_unbox";
    for (TokenRange rest = attribute_arguments(attribute); rest.begin < rest.end;) {
        TokenRange argument = take_argument(&rest);
        if (token_is_any(argument.begin, unstable))
            session_gate_error(session, attribute->span, "this form of `doc` is unstable");
    }
}

/* The `(n)` of `align` or `packed`: a power of two, up to 2^29. */
static void check_alignment(Session *session, TokenRange hint)
{
    const Token *open = hint.begin + 1;
    if (open == hint.end || !token_is(open, "(") || open->length != 2) {
        session_sure_error(session, tokens_span(hint), "expected one number in parentheses");
        return;
    }

    const Token *number = open + 1;
    Uint128 value = 0;
    bool is_integer = number->kind == TOKEN_INT && !number->suffix;
    if (is_integer)
        literal_integer(number, &value);
    if (value == 0 || (value & (value - 1)) != 0 || value > 1 << 29)
        session_sure_error(session, number->span, "expected a power of two, up to 2^29");
}

static bool hint_fits(const Token *hint, const Node *owner)
{
    if (token_is_any(hint, INTEGER_TYPES))
        return owner->kind == N_ENUM;
    if (token_is(hint, "packed"))
        return owner->kind == N_STRUCT || owner->kind == N_UNION;
    return owner->kind == N_STRUCT || owner->kind == N_UNION || owner->kind == N_ENUM;
}

/* repr((C | Rust | transparent | integer-type | align(n) | packed | packed(n)),*) */
static void check_repr(Session *session, const Node *attribute, const Node *owner)
{
    for (TokenRange rest = attribute_arguments(attribute); rest.begin < rest.end;) {
        TokenRange hint = take_argument(&rest);
        if (hint.begin == hint.end)
            continue;

        if (is_word(hint, "simd"))
            session_gate_error(session, attribute->span, "SIMD types are unstable");
        else if (!token_is_any(hint.begin, "align packed") &&
                 !is_word(hint, "C Rust transparent " INTEGER_TYPES))
            session_sure_error(session, tokens_span(hint), "unknown representation");
        else if (!hint_fits(hint.begin, owner))
            session_sure_error(session, tokens_span(hint), "representation for another kind");
        else if (token_is_any(hint.begin, "align packed") && !is_word(hint, "packed"))
            check_alignment(session, hint);
    }
}

static const struct {
    const char *names;
    ArgumentCheck *check;
} CHECKS[] = {
    {.names = "doc", .check = check_doc},
    {.names = "allow expect warn deny forbid", .check = check_lints},
    {.names = "inline", .check = check_inline},
    {.names = "repr", .check = check_repr},
    {.names = "deprecated", .check = check_deprecated},
    {.names = "link", .check = check_link},
    {.names = "macro_use", .check = check_macro_use},
};

void check_attribute_arguments(Session *session, const Node *attribute, const Node *owner)
{
    if (has_fragments(attribute->tokens))
        return;

    Symbol name = path_single_name(attribute->path)->text;
    for (size_t i = 0; i < G_N_ELEMENTS(CHECKS); i++)
        if (vf_is_one_of(name, CHECKS[i].names))
            CHECKS[i].check(session, attribute, owner);
}

void check_attribute_value(Session *session, const Node *attribute)
{
    TokenRange value = {.begin = attribute->tokens.begin + 1, .end = attribute->tokens.end};
    bool is_literal = token_is_literal(value.begin) || token_is_any(value.begin, "true false");
    if (is_literal && value.begin + 1 == value.end)
        return;

    /* A macro call may still give a literal. */
    bool may_call_macro = value.end - value.begin > 2 && value.end[-1].kind == TOKEN_CLOSE &&
                          (value.begin->kind == TOKEN_IDENT || token_is_any(value.begin, ":: $"));
    if (!may_call_macro && !has_fragments(value))
        session_sure_error(session, tokens_span(value), "an attribute's value must be a literal");
}
