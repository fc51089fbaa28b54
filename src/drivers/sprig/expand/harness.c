/* rustc adds a table of its macros to a crate of procedural macros, and the model shows it:
 *
 *     const _: () = { static _DECLS: &[ProcMacro] = &[ProcMacro::bang("name", crate::name), …]; };
 */
#include "expand/attributes.h"
#include "expand/call.h"
#include "syntax/parse.h"

#define PROC_MACRO "$proc_macro :: bridge :: client :: ProcMacro"

static Token token_of_word(Session *session, const char *word)
{
    size_t length = strlen(word);
    if (word[0] == '"') {
        const char *text = intern_bytes(session, word + 1, length - 2);
        return (Token){.kind = TOKEN_STR, .text = text, .length = length - 2};
    }

    Token token = {.kind = TOKEN_IDENT, .text = intern(session, word)};
    if (word[0] == '\'')
        token.kind = TOKEN_LIFETIME;
    else if (strchr("([{", word[0]))
        token.kind = TOKEN_OPEN;
    else if (strchr(")]}", word[0]))
        token.kind = TOKEN_CLOSE;
    else if (strchr(":;,=&<>", word[0]))
        token.kind = TOKEN_PUNCT;
    else
        token.reserved = vf_is_one_of(word, "_ const crate static");
    return token;
}

Node *parse_words(Session *session, Syntax syntax, const char *words, Span span)
{
    g_auto(TokenBuffer) buffer = token_buffer_new();
    g_auto(GStrv) split = g_strsplit(words, " ", -1);
    for (char **word = split; *word; word++) {
        Token token = token_of_word(session, *word);
        token.span = span;
        token_buffer_push(&buffer, token);
    }

    const char *problem;
    const Token *tokens = token_buffer_finish(&buffer, session->arena);
    return tokens ? parse(session, syntax, token_all(tokens), &problem) : NULL;
}

/* #[proc_macro_derive(Name, attributes(helper,*))] */
static void describe_derive(GString *text, const Node *attribute)
{
    TokenRange arguments = attribute_arguments(attribute);
    if (arguments.begin == arguments.end || arguments.begin->kind != TOKEN_IDENT)
        return;

    g_string_append_printf(text, "custom_derive ( \"%s\" , & [ ", arguments.begin->text);
    int depth = 0;
    for (const Token *token = arguments.begin; token < arguments.end; token++) {
        if (token->kind == TOKEN_OPEN)
            depth++;
        else if (token->kind == TOKEN_IDENT && depth > 0)
            g_string_append_printf(text, "\"%s\" , ", token->text);
    }
    g_string_append(text, "] ");
}

static void describe_macro(GString *text, const Node *function)
{
    const char *name = function->name.text;
    const Node *derive = node_attribute(function, "proc_macro_derive");
    bool is_attribute = node_attribute(function, "proc_macro_attribute");
    if (!derive && !is_attribute && !node_attribute(function, "proc_macro"))
        return;

    g_string_append(text, PROC_MACRO " :: ");
    if (derive)
        describe_derive(text, derive);
    else
        g_string_append_printf(text, "%s ( \"%s\" ", is_attribute ? "attr" : "bang", name);
    g_string_append_printf(text, ", crate :: %s ) , ", name);
}

Node *proc_macro_harness(Session *session, VfList items, Span span)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_append(text, "const _ : ( ) = { static _DECLS : & [ " PROC_MACRO " ] = & [ ");
    EACH (Node, item, items) {
        if (item->kind == N_FN)
            describe_macro(text, item);
    }
    g_string_append(text, "] ; } ;");

    Node *parsed = parse_words(session, SYNTAX_ITEMS, text->str, span);
    return parsed ? parsed->list.at[0] : NULL;
}
