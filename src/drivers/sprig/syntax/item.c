/* Items. Those of traits, impls and extern blocks are parsed as any other. */
#include "syntax/parser.h"

static void braced_items(Parser *p, Node *item)
{
    expect(p, "{");
    parse_inner_attributes(p, item);
    parse_items(p, item);
    expect(p, "}");
}

static Ident name_or_underscore(Parser *p)
{
    return at(p, "_") ? take_ident(p) : expect_name(p);
}

/* module = mod name (; | { item* }) */
static void module(Parser *p, Node *item)
{
    item->name = expect_name(p);
    if (eat(p, ";"))
        item->flags |= F_OUT_OF_LINE;
    else
        braced_items(p, item);
}

static Node *tuple_field(Parser *p)
{
    Node *field = begin(p, N_FIELD);
    field->visibility = parse_visibility(p);
    field->type = parse_type(p);
    return finish(p, field);
}

static Node *named_field(Parser *p)
{
    Node *field = begin(p, N_FIELD);
    field->visibility = parse_visibility(p);
    field->name = expect_name(p);
    expect(p, ":");
    field->type = parse_type(p);
    return finish(p, field);
}

/* fields = ({ named-field,* } | ( tuple-field,* ))? */
static void fields(Parser *p, Node *owner)
{
    owner->flags |= at(p, "{") ? 0 : at(p, "(") ? F_TUPLE : F_UNIT;
    if (!(owner->flags & F_UNIT))
        comma_list(p, owner, p->token->text, at(p, "{") ? named_field : tuple_field);
}

static void name_and_generics(Parser *p, Node *item)
{
    item->name = expect_name(p);
    item->generics = parse_generics(p);
}

/* struct = (struct | union) name generics where fields (where ;)? */
static void structure(Parser *p, Node *item)
{
    name_and_generics(p, item);
    parse_where(p, item);
    fields(p, item);
    if (item->flags & (F_TUPLE | F_UNIT)) {
        parse_where(p, item);
        expect(p, ";");
    }
}

/* variant = name fields (= expr)? */
static Node *variant(Parser *p)
{
    Node *node = begin(p, N_VARIANT);
    node->visibility = parse_visibility(p);
    node->name = expect_name(p);
    fields(p, node);
    node->rhs = eat(p, "=") ? parse_expr(p) : NULL;
    return finish(p, node);
}

static void enumeration(Parser *p, Node *item)
{
    name_and_generics(p, item);
    parse_where(p, item);
    comma_list(p, item, "{", variant);
}

/* trait = trait name generics (: bounds)? where { item* } | trait name generics = bounds where ; */
static void trait(Parser *p, Node *item)
{
    name_and_generics(p, item);
    bool is_alias = eat(p, "=");
    item->flags |= is_alias ? F_ALIAS : 0;
    if (is_alias || eat(p, ":")) {
        item->type = begin(p, N_TYPE_DYN);
        parse_bounds(p, item->type, true);
    }
    parse_where(p, item);
    if (is_alias)
        expect(p, ";");
    else
        braced_items(p, item);
}

/* After `impl`, a `<` may also start a type such as <T as Trait>::Name. */
static bool at_impl_generics(const Parser *p)
{
    const Token *first = peek(p, 1);
    return at(p, "<") && (token_is_any(first, "> # const") || first->kind == TOKEN_LIFETIME ||
                          (first->kind == TOKEN_IDENT && token_is_any(peek(p, 2), "> , : =")));
}

/* impl = impl generics (!? path for)? type where { item* } */
static void impl(Parser *p, Node *item)
{
    item->generics = at_impl_generics(p) ? parse_generics(p) : NULL;
    item->flags |= flag_if(p, "const", F_CONST);
    if (starts_type(peek(p, 1)))
        item->flags |= flag_if(p, "!", F_NEGATIVE);
    item->type = parse_type(p);
    if (item->type->kind == N_TYPE_PATH && eat(p, "for")) {
        item->path = item->type->path;
        item->type = parse_type(p);
    }
    parse_where(p, item);
    braced_items(p, item);
}

/* alias = type name generics (: bounds)? where (= type)? where ; */
static void alias(Parser *p, Node *item)
{
    name_and_generics(p, item);
    if (eat(p, ":"))
        parse_bounds(p, item, true);
    parse_where(p, item);
    item->type = eat(p, "=") ? parse_type(p) : NULL;
    parse_where(p, item);
    expect(p, ";");
}

/* constant = (const | static mut?) name : type (= expr)? ; */
static void constant(Parser *p, Node *item)
{
    item->flags |= flag_if(p, "mut", F_MUTABLE);
    item->name = name_or_underscore(p);
    expect(p, ":");
    item->type = parse_type(p);
    item->body = eat(p, "=") ? parse_expr(p) : NULL;
    expect(p, ";");
}

/* extern = extern crate name (as name)? ; | abi { item* } */
static void external(Parser *p, Node *item)
{
    if (!eat(p, "crate")) {
        item->token = at(p, "{") ? NULL : parse_signed_literal(p)->token;
        braced_items(p, item);
        return;
    }
    item->kind = N_EXTERN_CRATE;
    item->name = at(p, "self") ? take_ident(p) : expect_name(p);
    item->path = path_of_name(p, item->name);
    if (eat(p, "as"))
        item->name = name_or_underscore(p);
    expect(p, ";");
}

/* Reads `::? (segment ::)* segment?`, and returns whether it ends with a segment. */
static bool use_prefix(Parser *p, Node *tree)
{
    if (token_fragment(p->token)) {
        tree->path = parse_path(p, PATH_MODULE);
        return !eat(p, "::");
    }
    tree->path = begin(p, N_PATH);
    tree->path->flags = flag_if(p, "::", F_GLOBAL);
    while (!at(p, "*") && !at(p, "{")) {
        add(p, tree->path, parse_segment(p, PATH_MODULE));
        if (!eat(p, "::"))
            return finish(p, tree->path);
    }
    return false;
}

/* use-tree = prefix (* | { use-tree,* }) | path (as name)? */
static Node *use_tree(Parser *p)
{
    Node *tree = begin(p, N_USE_NAME);
    descend(p);
    if (use_prefix(p, tree)) {
        const Node *last = tree->path->list.at[tree->path->list.len - 1];
        tree->name = eat(p, "as") ? name_or_underscore(p) : last->name;
    } else if (eat(p, "*")) {
        tree->kind = N_USE_GLOB;
    } else {
        tree->kind = N_USE_GROUP;
        comma_list(p, tree, "{", use_tree);
    }
    return ascend(p, finish(p, tree));
}

static void use(Parser *p, Node *item)
{
    add(p, item, use_tree(p));
    expect(p, ";");
}

/* macro-rules = macro_rules ! name token-tree ;? */
static void macro_rules(Parser *p, Node *item)
{
    expect(p, "!");
    item->name = expect_name(p);
    if (p->token->kind != TOKEN_OPEN)
        syntax_error(p, "{");
    bool braced = at(p, "{");
    item->tokens = token_inside(p->token);
    skip_tree(p);
    if (!braced)
        expect(p, ";");
}

/* The standard library's `macro name(…) {…}`. */
static void macro_item(Parser *p, Node *item)
{
    item->name = expect_name(p);
    item->tokens.begin = p->source;
    if (at(p, "("))
        skip_tree(p);
    if (!at(p, "{"))
        syntax_error(p, "{");
    skip_tree(p);
    item->tokens.end = p->source;
}

typedef struct {
    const char *word;
    NodeKind kind;
    void (*parse_rest)(Parser *p, Node *item);
} ItemForm;

static const ItemForm forms[] = {
    {"mod", N_MOD, module},
    {"struct", N_STRUCT, structure},
    {"union", N_UNION, structure},
    {"enum", N_ENUM, enumeration},
    {"trait", N_TRAIT, trait},
    {"impl", N_IMPL, impl},
    {"type", N_ALIAS, alias},
    {"const", N_CONST, constant},
    {"static", N_STATIC, constant},
    {"extern", N_EXTERN_BLOCK, external},
    {"use", N_USE, use},
    {"macro_rules", N_MACRO_RULES, macro_rules},
    {"macro", N_MACRO, macro_item},
};

/* Each is a modifier only before one of these words. */
static const struct {
    const char *word, *before;
    guint32 flag;
} modifiers[] = {
    {"default", "fn const async unsafe extern type impl", F_DEFAULT},
    {"const", "trait impl", F_CONST},
    {"unsafe", "trait impl auto extern static mod", F_UNSAFE},
    {"safe", "static", F_SAFE},
    {"auto", "trait", F_AUTO},
};

static guint32 modifier_at(const Parser *p)
{
    if (at(p, "const") && token_is(peek(p, 1), "unsafe") && !at_function(p))
        return F_CONST;
    for (size_t i = 0; i < G_N_ELEMENTS(modifiers); i++)
        if (at(p, modifiers[i].word) && token_is_any(peek(p, 1), modifiers[i].before))
            return modifiers[i].flag;
    return 0;
}

static const ItemForm *form_at(const Parser *p)
{
    const Token *next = peek(p, 1);
    if ((at(p, "union") && !token_is_name(next)) ||
        (at(p, "macro_rules") && !(token_is(next, "!") && peek(p, 2)->kind == TOKEN_IDENT)) ||
        ((at(p, "const") || at(p, "static")) &&
         (next->kind != TOKEN_IDENT || token_is(next, "move"))))
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++)
        if (at(p, forms[i].word))
            return &forms[i];
    return NULL;
}

bool at_item(const Parser *p)
{
    return at_fragment(p, FRAGMENT_ITEM) || at_fragment(p, FRAGMENT_VIS) || at(p, "pub") ||
           at_function(p) || modifier_at(p) || form_at(p);
}

static Node *macro_call_item(Parser *p)
{
    if (!starts_path(p->token))
        syntax_error(p, "an item");
    Node *call = parse_macro_call(p, parse_path(p, PATH_MODULE));
    if (!(call->flags & F_BRACED))
        expect(p, ";");
    call->flags |= F_SEMICOLON;
    return call;
}

static Node *bare_item(Parser *p)
{
    if (at_fragment(p, FRAGMENT_ITEM))
        return inside_fragment(p, parse_item);
    Node *item = begin(p, N_FN);
    item->visibility = parse_visibility(p);
    for (; !at_function(p) && modifier_at(p); bump(p))
        item->flags |= modifier_at(p);
    const ItemForm *form = form_at(p);
    if (at_function(p)) {
        parse_function(p, item);
    } else if (form) {
        bump(p);
        item->kind = form->kind;
        form->parse_rest(p, item);
    } else if (item->visibility || item->flags) {
        syntax_error(p, "an item");
    } else {
        return macro_call_item(p);
    }
    return finish(p, item);
}

Node *parse_item(Parser *p)
{
    descend(p);
    VfList attributes = parse_outer_attributes(p);
    return ascend(p, with_attributes(p, attributes, bare_item(p)));
}

void parse_items(Parser *p, Node *owner)
{
    while (!at_end(p))
        add(p, owner, parse_item(p));
}
