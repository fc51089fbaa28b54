#include "expand/attributes.h"

#include "syntax/parse.h"

/* A key that is here with no values can't be answered for this machine. */
static const struct {
    const char *key, *values;
} target[] = {
    {"panic", "unwind"},
    {"target_family", "unix"},
    {"target_os", "linux"},
    {"target_vendor", "unknown"},
    {"target_endian", G_BYTE_ORDER == G_LITTLE_ENDIAN ? "little" : "big"},
    {"target_pointer_width", GLIB_SIZEOF_VOID_P == 8 ? "64" : "32"},
#if defined(__x86_64__)
    {"target_arch", "x86_64"},
#elif defined(__aarch64__)
    {"target_arch", "aarch64"},
#else
    {"target_arch", NULL},
#endif
    {"target_env", NULL},
    {"target_abi", NULL},
    {"target_feature", NULL},
    {"target_has_atomic", NULL},
};

static const char flags_set[] = "true unix debug_assertions";

static bool malformed(Session *session)
{
    session_give_up(session, "malformed cfg");
    return false;
}

TokenRange take_argument(TokenRange *rest)
{
    TokenRange first = {rest->begin, rest->begin};
    while (first.end < rest->end && !token_is(first.end, ","))
        first.end = token_skip(first.end);
    rest->begin = first.end + (first.end < rest->end);
    return first;
}

static TokenRange without_fragments(TokenRange tokens)
{
    while (tokens.begin < tokens.end && token_fragment(tokens.begin) &&
           token_skip(tokens.begin) == tokens.end)
        tokens = token_inside(tokens.begin);
    return tokens;
}

/* The text of `= "text"`. */
static const char *assigned_text(Session *session, TokenRange tokens)
{
    if (tokens.begin == tokens.end || !token_is(tokens.begin, "="))
        return NULL;
    tokens = without_fragments((TokenRange){tokens.begin + 1, tokens.end});
    size_t length;
    bool is_text =
        tokens.begin + 1 == tokens.end && tokens.begin->kind == TOKEN_STR && !tokens.begin->suffix;
    return is_text ? literal_text(session->arena, tokens.begin, &length) : NULL;
}

const char *attribute_value(Session *session, const Node *node, const char *name)
{
    const Node *attribute = node_attribute(node, name);
    return attribute ? assigned_text(session, attribute->tokens) : NULL;
}

static bool target_has(Session *session, const char *key, const char *value)
{
    for (size_t i = 0; i < G_N_ELEMENTS(target); i++) {
        if (!same_text(key, target[i].key))
            continue;
        if (target[i].values)
            return same_text(value, target[i].values);
        session_give_up(session, vf_arena_printf(session->arena, "cfg(%s)", key));
    }
    return false;
}

/* predicate = name | name = string | (all | any | not) ( predicate,* ) */
static bool holds(Session *session, TokenRange predicate, int depth)
{
    predicate = without_fragments(predicate);
    const Token *name = predicate.begin;
    if (name == predicate.end || depth > MAX_NESTING ||
        !(token_is_name(name) || token_is_any(name, "true false")))
        return malformed(session);
    if (name + 1 == predicate.end)
        return token_is_any(name, flags_set) || has_given_cfg(session, name->text, NULL);
    const char *value = assigned_text(session, (TokenRange){name + 1, predicate.end});
    if (value)
        return has_given_cfg(session, name->text, value) || target_has(session, name->text, value);
    if (!token_is(name + 1, "(") || token_skip(name + 1) != predicate.end)
        return malformed(session);

    int count = 0, held = 0;
    for (TokenRange rest = token_inside(name + 1); rest.begin < rest.end; count++)
        held += holds(session, take_argument(&rest), depth + 1);
    if (token_is(name, "all"))
        return held == count;
    if (token_is(name, "any"))
        return held > 0;
    return token_is(name, "not") && count == 1 ? !held : malformed(session);
}

TokenRange attribute_arguments(const Node *attribute)
{
    const Token *open = attribute->tokens.begin;
    return open < attribute->tokens.end && token_is(open, "(") ? token_inside(open)
                                                               : (TokenRange){open, open};
}

bool cfg_holds(Session *session, TokenRange operand)
{
    bool held = holds(session, take_argument(&operand), 0);
    return operand.begin == operand.end ? held : malformed(session);
}

/* Adds what the attribute stands for to `kept`. False if it removes its node. */
static bool apply(Session *session, Node *attribute, VfList *kept, int depth)
{
    TokenRange rest = attribute_arguments(attribute);
    if (attribute_is(attribute, "test"))
        return false;
    if (attribute_is(attribute, "cfg"))
        return cfg_holds(session, rest);
    if (!attribute_is(attribute, "cfg_attr")) {
        vf_list_push(session->arena, kept, attribute);
        return true;
    }
    for (bool held = holds(session, take_argument(&rest), depth); held && rest.begin < rest.end;) {
        const char *problem;
        Node *inner = parse(session, SYNTAX_ATTRIBUTE, take_argument(&rest), &problem);
        if (!inner)
            return malformed(session);
        if (!apply(session, inner, kept, depth + 1))
            return false;
    }
    return true;
}

bool configure(Session *session, Node *node)
{
    VfList kept = {0};
    EACH (Node, attribute, node->attributes)
        if (!apply(session, attribute, &kept, 0))
            return false;
    EACH (Node, attribute, kept)
        check_attribute(session, attribute, node);
    node->attributes = kept;
    return true;
}
