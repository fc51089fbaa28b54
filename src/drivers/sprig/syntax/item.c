/* Tells the kinds of item apart. Those of traits, impls and extern blocks are parsed as any other.
 */
#include "syntax/parser.h"

typedef struct {
    const char *keyword;
    NodeKind kind;
    PartRule *parse_rest;
} ItemForm;

static const ItemForm forms[] = {
    {"mod", N_MOD, parse_module},
    {"struct", N_STRUCT, parse_struct},
    {"union", N_UNION, parse_struct},
    {"enum", N_ENUM, parse_enum},
    {"trait", N_TRAIT, parse_trait},
    {"impl", N_IMPL, parse_impl},
    {"type", N_ALIAS, parse_alias},
    {"const", N_CONST, parse_constant},
    {"static", N_STATIC, parse_constant},
    {"extern", N_EXTERN_BLOCK, parse_extern},
    {"use", N_USE, parse_use},
    {"macro_rules", N_MACRO_RULES, parse_macro_rules},
    {"macro", N_MACRO, parse_macro_item},
};

/* Each is a modifier only before one of these words. */
static const struct {
    const char *word, *before;
    guint32 flag;
} modifiers[] = {
    {.word = "default", .before = "fn const async unsafe extern type impl", .flag = F_DEFAULT},
    {.word = "const", .before = "trait impl", .flag = F_CONST},
    {.word = "unsafe", .before = "trait impl auto extern static mod", .flag = F_UNSAFE},
    {.word = "safe", .before = "static", .flag = F_SAFE},
    {.word = "auto", .before = "trait", .flag = F_AUTO},
};

/* The flag of the modifier that comes next, or 0. */
static guint32 modifier_at(const Parser *p)
{
    const Token *next = peek(p, 1);
    if (at(p, "const") && token_is(next, "unsafe") && !at_function(p))
        return F_CONST;

    for (size_t i = 0; i < G_N_ELEMENTS(modifiers); i++)
        if (at(p, modifiers[i].word) && token_is_any(next, modifiers[i].before))
            return modifiers[i].flag;
    return 0;
}

/* Some words that start an item can also start an expression. */
static bool is_used_otherwise(const Parser *p)
{
    const Token *next = peek(p, 1);
    if (at(p, "union"))
        return !token_is_name(next);
    if (at(p, "macro_rules"))
        return !token_is(next, "!") || peek(p, 2)->kind != TOKEN_IDENT;
    if (at(p, "const") || at(p, "static"))
        return token_is_any(next, "{ | || move") || token_fragment(next);
    return false;
}

static const ItemForm *form_at(const Parser *p)
{
    if (is_used_otherwise(p))
        return NULL;

    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++)
        if (at(p, forms[i].keyword))
            return &forms[i];
    return NULL;
}

bool at_item(const Parser *p)
{
    return at_fragment(p, FRAGMENT_ITEM) || at_fragment(p, FRAGMENT_VIS) || at(p, "pub") ||
           at_function(p) || modifier_at(p) || form_at(p);
}

/* Fails on `name(…)`, `name {…}` and `name<…>`, which lack `fn`, `struct` or `enum`. */
static void reject_missing_keyword(Parser *p)
{
    if (!token_is_name(p->token) || !token_is_any(peek(p, 1), "( { <"))
        return;

    Span span = p->token->span;
    if (p->last.lo < span.lo && token_is(p->source - 1, "pub"))
        span = span_join(p->last, span);
    fail_with(p, span, "expected `fn`, `struct` or `enum` before this name");
}

/* Fails on words that rustc reads as a keyword: unstable ones, and some slips. */
static void reject_other_keywords(Parser *p)
{
    if (p->token->kind != TOKEN_IDENT || token_is_any(peek(p, 1), "! ::"))
        return;

    char *lower = g_ascii_strdown(p->token->text, -1);
    Symbol word = intern(p->session, lower);
    g_free(lower);
    if (vf_is_one_of(word, "default final gen reuse builtin import using include require "
                           "macro_rules fn use static const pub async unsafe extern"))
        fail_unknown(p, "unstable or misspelled keyword of an item");
}

/* macro-item = macro-call ;? */
static Node *macro_call_item(Parser *p)
{
    Node *call = parse_macro_call(p, parse_path(p, PATH_MODULE));
    if (!(call->flags & F_BRACED) && !eat(p, ";")) {
        Span arguments = span_join(call->tokens.begin[-1].span, p->last);
        emit_error(p, arguments, "these delimiters need a `;` after them");
    }
    call->flags |= F_SEMICOLON;
    return call;
}

/* What is left when no keyword of an item comes next. */
static Node *item_without_keyword(Parser *p, const Node *item)
{
    if (item->visibility && at(p, "pub"))
        fail_expecting(p, "only one visibility");
    if (at(p, "default") && token_is(peek(p, 1), "pub")) {
        emit_error(p, bump(p)->span, "`default` belongs to no item");
        fail_expecting(p, "an item");
    }
    reject_other_keywords(p);
    reject_missing_keyword(p);
    if (item->flags)
        fail_unknown(p, "modifier without an item");

    if (item->visibility) {
        emit_error(p, item->visibility->span, "this visibility belongs to no item");
        if (!token_is_any(peek(p, 1), "! ::"))
            fail_expecting(p, "an item");
    }
    if (!starts_path(p->token) || at_char(p, '<'))
        fail_expecting(p, "an item");
    return macro_call_item(p);
}

/* item = visibility modifier* (function | keyword …) | macro-item */
static Node *bare_item(Parser *p)
{
    if (at_fragment(p, FRAGMENT_ITEM))
        return inside_fragment(p, parse_item);

    Node *item = begin(p, N_FN);
    item->visibility = parse_visibility(p);
    while (!at_function(p) && modifier_at(p)) {
        item->flags |= modifier_at(p);
        bump(p);
    }

    if (at(p, "final") && token_is(peek(p, 1), "fn"))
        gate_syntax(p, bump(p)->span, "`final` is unstable");
    if (at_function(p)) {
        parse_function(p, item);
        return finish(p, item);
    }

    const ItemForm *form = form_at(p);
    if (!form)
        return item_without_keyword(p, item);

    if (form->kind == N_MACRO_RULES && item->visibility)
        emit_error(p, item->visibility->span, "`macro_rules` takes no visibility");

    p->in_trait = false;
    bump(p);
    item->kind = form->kind;
    form->parse_rest(p, item);
    return finish(p, item);
}

Node *parse_item(Parser *p)
{
    descend(p);
    Node *item = parse_with_attributes(p, bare_item);
    ascend(p);
    return item;
}

void parse_items(Parser *p, Node *owner)
{
    while (!at_end(p)) {
        if (at(p, ";"))
            emit_error(p, bump(p)->span, "expected an item, not `;`");
        else
            add(p, owner, parse_item(p));
    }
}

static bool may_be_associated(const Node *item)
{
    return item->kind == N_FN || item->kind == N_CONST || item->kind == N_STATIC ||
           item->kind == N_ALIAS || item->kind == N_MACRO_CALL;
}

/* The item up to its first brace, if that is on its first line. */
static Span head_span(const Parser *p, const Node *item)
{
    Span span = item->span;
    const char *text = session_text(p->session, span.lo);
    const char *brace = memchr(text, '{', span.hi - span.lo);
    size_t length = brace ? (size_t)(brace - text) : span.hi - span.lo;
    while (length > 0 && g_ascii_isspace(text[length - 1]))
        length--;

    if (!memchr(text, '\n', length))
        span.hi = span.lo + length;
    return span;
}

static void associated_items(Parser *p, Node *owner)
{
    parse_inner_attributes(p, owner);
    while (!at_end(p)) {
        p->in_trait = owner->kind == N_TRAIT;
        Node *item = parse_item(p);
        if (item->kind == N_STATIC && owner->kind != N_EXTERN_BLOCK) {
            emit_error(p, item->span, "an associated item can't be `static`");
            item->kind = N_CONST;
        }

        if (may_be_associated(item))
            add(p, owner, item);
        else
            emit_error(p, head_span(p, item), "this kind of item is not allowed here");
    }
}

/* associated-items = { inner-attribute* item* } */
void parse_associated_items(Parser *p, Node *owner)
{
    if (at(p, ";")) {
        emit_error(p, bump(p)->span, "expected `{}`, not `;`");
        return;
    }

    recovering_group(p, owner, "{", associated_items);
    p->in_trait = false;
}
