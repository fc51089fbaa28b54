/* Structs, unions and enums. */
#include "syntax/parser.h"

/* tuple-field = visibility type */
static Node *tuple_field(Parser *p)
{
    Node *field = begin(p, N_FIELD);
    field->visibility = parse_visibility(p);
    field->type = parse_type(p);
    return finish(p, field);
}

/* named-field = visibility name : type */
static Node *named_field(Parser *p)
{
    Node *field = begin(p, N_FIELD);
    field->visibility = parse_visibility(p);
    if (p->token->reserved && !token_is(peek(p, 1), ":"))
        fail_unknown(p, "keyword in place of a field");
    field->name = expect_name(p);
    expect(p, ":");
    field->type = parse_type(p);

    if (at(p, "="))
        fail_unknown(p, "default value of a field");
    return finish(p, field);
}

static void after_named_field(Parser *p)
{
    if (at_end(p) || eat(p, ","))
        return;
    if (at(p, ";") || token_is_doc_comment(p->token))
        fail_expecting(p, "`,`");

    if (at_any(p, "> >>")) {
        Span start = p->token->span;
        while (at_any(p, "> >>"))
            bump(p);
        emit_error(p, span_join(start, p->last), "unmatched angle bracket");
        eat(p, ",");
    } else if (p->token->kind == TOKEN_IDENT || at(p, "#")) {
        emit_error(p, span_end(p->last), "expected `,`");
    } else {
        fail_with(p, span_end(p->last), "expected `,`");
    }
}

static void named_fields(Parser *p, Node *owner)
{
    while (!at_end(p)) {
        add(p, owner, parse_with_attributes(p, named_field));
        after_named_field(p);
    }
}

/* fields = ({ named-field,* } | ( tuple-field,* ))? */
static void fields(Parser *p, Node *owner)
{
    if (at(p, "{")) {
        if (!recovering_group(p, owner, "{", named_fields))
            p->session->lost_syntax = true;
    } else if (at(p, "(")) {
        owner->flags |= F_TUPLE;
        comma_list(p, owner, "(", tuple_field);
    } else {
        owner->flags |= F_UNIT;
    }
}

/* struct = (struct | union) name generics where fields (where ;)? */
void parse_struct(Parser *p, Node *item)
{
    item->name = expect_name(p);
    item->generics = parse_generics(p);
    parse_where(p, item);
    fields(p, item);

    if (item->flags & F_TUPLE) {
        parse_where(p, item);
        expect_semicolon(p);
    } else if (item->flags & F_UNIT) {
        expect(p, ";");
    }
}

/* variant = visibility name fields (= expr)? */
static Node *variant(Parser *p)
{
    Node *node = begin(p, N_VARIANT);
    node->visibility = parse_visibility(p);
    if (at_any(p, "enum struct") || token_is(peek(p, 1), "!"))
        fail_unknown(p, "item in place of a variant");

    node->name = expect_name(p);
    fields(p, node);
    if (eat(p, "="))
        node->discriminant = parse_expr(p);
    return finish(p, node);
}

static void variants(Parser *p, Node *item)
{
    comma_separated(p, item, variant);
}

/* enum = enum name generics where { variant,* } */
void parse_enum(Parser *p, Node *item)
{
    if (at(p, "struct"))
        emit_error(p, span_join(p->last, p->token->span), "an item can't be an enum and a struct");
    eat(p, "struct");

    item->name = expect_name(p);
    item->generics = parse_generics(p);
    parse_where(p, item);
    if (!recovering_group(p, item, "{", variants))
        p->session->lost_syntax = true;
}
