/* Modules, traits, impls, aliases, constants, extern items and macro definitions. */
#include "syntax/parser.h"

Ident expect_name_or_underscore(Parser *p)
{
    if (at(p, "_"))
        return take_ident(p);
    return expect_name(p);
}

/* module = mod name (; | { inner-attribute* item* }) */
void parse_module(Parser *p, Node *item)
{
    item->name = expect_name(p);
    if (eat(p, ";")) {
        item->flags |= F_OUT_OF_LINE;
        return;
    }

    expect(p, "{");
    parse_inner_attributes(p, item);
    parse_items(p, item);
    expect(p, "}");
}

/* trait = trait name generics (: bounds)? where associated-items
 *       | trait name generics = bounds where ; */
void parse_trait(Parser *p, Node *item)
{
    item->name = expect_name(p);
    item->generics = parse_generics(p);

    eat_flag(p, item, "=", F_ALIAS);
    if (item->flags & F_ALIAS || eat(p, ":")) {
        item->type = begin(p, N_TYPE_DYN);
        parse_bounds(p, item->type, /*allow_plus=*/true);
    }
    parse_where(p, item);

    if (item->flags & F_ALIAS)
        expect_semicolon(p);
    else
        parse_associated_items(p, item);
}

/* After `impl`, a `<` may also start a type such as <T as Trait>::Name. */
static bool at_impl_generics(const Parser *p)
{
    if (!at(p, "<"))
        return false;

    const Token *first = peek(p, 1);
    if (token_is_any(first, "> # const") || first->kind == TOKEN_LIFETIME)
        return true;
    return first->kind == TOKEN_IDENT && token_is_any(peek(p, 2), "> , : =");
}

/* The `for type` of a trait's impl. What was parsed as the type is then the trait. */
static void impl_for(Parser *p, Node *item)
{
    if (!at(p, "for") && !starts_type(p->token))
        return;
    if (!eat(p, "for"))
        emit_error(p, span_between(p->last, p->token->span), "expected `for` after the trait");

    Node *trait = item->type;
    item->type = parse_type(p);
    if (trait->kind != N_TYPE_PATH || trait->path->type)
        fail_with(p, trait->span, "expected a trait, not a type");
    item->path = trait->path;
}

/* impl = impl generics const? (!? path for)? type where associated-items */
void parse_impl(Parser *p, Node *item)
{
    if (at_impl_generics(p))
        item->generics = parse_generics(p);
    if (eat(p, "const")) {
        item->flags |= F_CONST;
        gate_syntax(p, p->last, "const trait impls are unstable");
    }
    if (starts_type(peek(p, 1)))
        eat_flag(p, item, "!", F_NEGATIVE);
    if (at(p, "for") && !token_is(peek(p, 1), "<"))
        fail_with(p, span_between(p->last, p->token->span), "expected a trait before `for`");

    item->type = parse_type(p);
    impl_for(p, item);
    parse_where(p, item);
    parse_associated_items(p, item);
}

/* alias = type name generics (: bounds)? where (= type)? where ; */
void parse_alias(Parser *p, Node *item)
{
    item->name = expect_name(p);
    item->generics = parse_generics(p);
    if (eat(p, ":"))
        parse_bounds(p, item, /*allow_plus=*/true);
    parse_where(p, item);

    if (eat(p, "="))
        item->type = parse_type(p);
    parse_where(p, item);
    expect_semicolon(p);
}

/* constant = (const | static mut?) name (: type)? (= expr)? ; */
void parse_constant(Parser *p, Node *item)
{
    if (item->kind == N_CONST && at(p, "mut"))
        emit_error(p, bump(p)->span, "a const can't be mutable");
    if (item->kind == N_CONST && at(p, "let")) {
        emit_error(p, span_join(p->last, p->token->span), "an item can't be `const` and `let`");
        bump(p);
    }
    eat_flag(p, item, "mut", F_MUTABLE);
    item->name = expect_name_or_underscore(p);
    if (item->kind == N_CONST && at(p, "("))
        fail_with(p, item->name.span, "expected `fn` before this name");
    if (at_any(p, "< where"))
        fail_unknown(p, "generic const");

    if (eat(p, ":") && !at_any(p, "= ;")) {
        item->type = parse_type(p);
    } else {
        item->type = begin_at(p, N_TYPE_ERROR, span_end(p->last));
        emit_error(p, item->type->span, "missing type for a const or static");
    }

    if (eat(p, "="))
        item->body = parse_expr(p);
    if (at(p, "where"))
        fail_unknown(p, "generic const");
    expect_semicolon(p);
}

/* extern-crate = extern crate name (as name)? ; */
static void extern_crate(Parser *p, Node *item)
{
    item->kind = N_EXTERN_CRATE;
    if (at(p, "self"))
        item->name = take_ident(p);
    else
        item->name = expect_name(p);
    if (at(p, "-"))
        fail_unknown(p, "crate name with a dash");

    item->path = path_of_name(p, item->name);
    if (eat(p, "as"))
        item->name = expect_name_or_underscore(p);
    expect_semicolon(p);
}

/* extern = extern-crate | extern string? associated-items */
void parse_extern(Parser *p, Node *item)
{
    if (eat(p, "crate")) {
        extern_crate(p, item);
        return;
    }

    if (!at(p, "{"))
        item->token = parse_signed_literal(p)->token;
    parse_associated_items(p, item);
}

/* macro-rules = macro_rules ! name token-tree ;? */
void parse_macro_rules(Parser *p, Node *item)
{
    expect(p, "!");
    item->name = expect_name(p);
    if (at(p, "!"))
        emit_error(p, bump(p)->span, "a macro's name is defined without `!`");
    if (p->token->kind != TOKEN_OPEN)
        fail_expecting(p, "`{`");

    const Token *open = p->token;
    item->tokens = token_inside(open);
    skip_tree(p);
    if (!token_is(open, "{") && !eat(p, ";"))
        emit_error(p, span_join(open->span, p->last), "these delimiters need a `;` after them");
}

/* macro-item = macro name ( token* )? { token* } */
void parse_macro_item(Parser *p, Node *item)
{
    item->name = expect_name(p);
    item->tokens.begin = p->source;
    if (at(p, "("))
        skip_tree(p);
    if (!at(p, "{"))
        fail_expecting(p, "`{`");

    skip_tree(p);
    item->tokens.end = p->source;
}
