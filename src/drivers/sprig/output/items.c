/* Items. */
#include "expand/attributes.h"
#include "output/writer.h"

/* A body that has errors is typed only in part, and is not printed anyway. */
static bool has_typed_body(const Writer *w, const Node *item)
{
    if (!item->body || w->session->errors.len)
        return false;
    return !find_typed(w->session, item)->unsupported;
}

static void set_body(Writer *w, RrNode *out, const Node *item)
{
    if (!item->body)
        return;

    const char *unsupported = typed(w->session, item)->unsupported;
    if (unsupported)
        rr_set(out, RR_F_BODY, placeholder(w, unsupported));
    else if (has_typed_body(w, item))
        rr_set(out, RR_F_BODY, write_expr(w, item->body));
}

static RrNode *write_parameter(Writer *w, const Node *function, Node *parameter)
{
    RrNode *out = write_typed(w, RR_PARAM, lower_type(w->program, parameter->type));
    Node *pattern = parameter->pat;
    if (pattern && is_plain_binding(pattern)) {
        set_plain_binding(w, out, pattern);
        return out;
    }

    rr_set_text(out, RR_F_NAME, "_");
    if (pattern && pattern->kind != N_PAT_WILD && has_typed_body(w, function))
        rr_set(out, RR_F_PATTERN, write_pattern(w, pattern));
    return out;
}

static void fill_function(Writer *w, RrNode *out, Node *item)
{
    rr_set_number(out, RR_F_CONST, item->flags & F_CONST);
    rr_set_number(out, RR_F_ASYNC, item->flags & F_ASYNC);
    rr_set_number(out, RR_F_UNSAFE, is_unsafe_item(item));
    rr_set_text(out, RR_F_ABI, abi_of(item));

    EACH (Node, parameter, item->list) {
        if (parameter->flags & F_VARIADIC)
            rr_set_number(out, RR_F_VARIADIC, true);
        else
            rr_push(w->arena, out, RR_F_PARAMS, write_parameter(w, item, parameter));
    }

    rr_set(out, RR_F_RETURN_TY, write_written_type(w, item->type));
    set_body(w, out, item);
}

static void fill_constant(Writer *w, RrNode *out, Node *item)
{
    if (item->kind == N_STATIC)
        rr_set_number(out, RR_F_MUTABLE, item->flags & F_MUTABLE);
    rr_set(out, RR_F_TY, write_written_type(w, item->type));
    set_body(w, out, item);
}

static void push_fields(Writer *w, RrNode *out, const Node *owner)
{
    if (rr_has(out, RR_F_SHAPE)) {
        if (owner->flags & F_TUPLE)
            rr_set_text(out, RR_F_SHAPE, "tuple");
        else if (owner->flags & F_UNIT)
            rr_set_text(out, RR_F_SHAPE, "unit");
    }

    EACH (Node, field, owner->list) {
        RrNode *written = write_typed(w, RR_FIELD_DEF, lower_type(w->program, field->type));
        rr_set_text(written, RR_F_NAME, node_def(w->session, field)->name);
        rr_push(w->arena, out, RR_F_FIELDS, written);
    }
}

/* With its Def and its name, if its kind has those. */
static RrNode *write_declaration(Writer *w, RrKind kind, const Node *node)
{
    RrNode *out = rr_node(w->arena, kind);
    set_span(w, out, node);
    if (rr_has(out, RR_F_DEF))
        set_def(w, out, RR_F_DEF, node_def(w->session, node));
    if (rr_has(out, RR_F_NAME))
        rr_set_text(out, RR_F_NAME, node->name.text);
    return out;
}

static RrNode *write_repr_hint(Writer *w, TokenRange tokens)
{
    g_autoptr(GString) hint = g_string_new(NULL);
    for (const Token *token = tokens.begin; token < tokens.end; token++)
        g_string_append(hint, token->text);
    return write_text(w, intern(w->session, hint->str), hint->len);
}

static RrNode *write_derive(Writer *w, const Derive *derive)
{
    if (!derive->trait)
        return placeholder(w, "derive that is not built in");
    return rr_def(w->arena, derive->trait);
}

static void push_adt_attributes(Writer *w, RrNode *out, const Node *item)
{
    EACH (Derive, derive, node_def(w->session, item)->derives)
        rr_push(w->arena, out, RR_F_DERIVES, write_derive(w, derive));

    EACH (Node, attribute, item->attributes) {
        if (!attribute_is(attribute, "repr"))
            continue;

        TokenRange hints = attribute_arguments(attribute);
        while (hints.begin < hints.end)
            rr_push(w->arena, out, RR_F_REPR, write_repr_hint(w, take_argument(&hints)));
    }
}

static void fill_struct(Writer *w, RrNode *out, Node *item)
{
    push_adt_attributes(w, out, item);
    push_fields(w, out, item);
}

static void fill_enum(Writer *w, RrNode *out, Node *item)
{
    push_adt_attributes(w, out, item);

    EACH (Node, variant, item->list) {
        RrNode *written = write_declaration(w, RR_VARIANT, variant);
        push_fields(w, written, variant);
        if (variant->discriminant)
            rr_set(written, RR_F_DISCRIMINANT, write_constant_body(w, variant->discriminant));
        rr_push(w->arena, out, RR_F_VARIANTS, written);
    }
}

static void fill_module(Writer *w, RrNode *out, Node *item)
{
    push_items(w, out, item->list);
}

static void fill_extern_block(Writer *w, RrNode *out, Node *item)
{
    const char *abi = abi_of(item);
    rr_set_text(out, RR_F_ABI, abi ? abi : "Rust");
    push_items(w, out, item->list);
}

static void fill_trait(Writer *w, RrNode *out, Node *item)
{
    const Node *supertraits = item->type;
    if (supertraits)
        push_bounds(w, out, supertraits->list, lower_self(w->program, node_def(w->session, item)));
    push_items(w, out, item->list);
}

static void fill_impl(Writer *w, RrNode *out, Node *item)
{
    Type *self = lower_self(w->program, node_def(w->session, item));
    if (item->path)
        rr_set(out, RR_F_TRAIT, write_bound(w, item->path, self));
    rr_set(out, RR_F_SELF_TY, write_type(w, self));
    push_items(w, out, item->list);
}

static void fill_alias(Writer *w, RrNode *out, Node *item)
{
    const Def *def = node_def(w->session, item);
    Type *projection = type_new(w->session, TY_PROJECTION, def, identity_args(w->session, def));
    push_bounds(w, out, item->list, projection);

    if (item->type)
        rr_set(out, RR_F_TY, write_written_type(w, item->type));
}

typedef struct {
    RrKind kind;
    void (*fill)(Writer *w, RrNode *out, Node *item);
} Form;

static const Form forms[NODE_KIND_COUNT] = {
    [N_MOD] = {.kind = RR_MOD, .fill = fill_module},
    [N_FN] = {.kind = RR_FN, .fill = fill_function},
    [N_STRUCT] = {.kind = RR_STRUCT, .fill = fill_struct},
    [N_UNION] = {.kind = RR_UNION, .fill = fill_struct},
    [N_ENUM] = {.kind = RR_ENUM, .fill = fill_enum},
    [N_TRAIT] = {.kind = RR_TRAIT, .fill = fill_trait},
    [N_IMPL] = {.kind = RR_IMPL, .fill = fill_impl},
    [N_ALIAS] = {.kind = RR_TYPE_ALIAS, .fill = fill_alias},
    [N_CONST] = {.kind = RR_CONST, .fill = fill_constant},
    [N_STATIC] = {.kind = RR_STATIC, .fill = fill_constant},
    [N_EXTERN_BLOCK] = {.kind = RR_EXTERN, .fill = fill_extern_block},
};

RrNode *write_item(Writer *w, Node *item)
{
    if (item->kind == N_UNSUPPORTED)
        return placeholder(w, node_describe(item));

    const Def *def = node_def(w->session, item);
    if (def->unsupported)
        return placeholder(w, def->unsupported);

    const Form *form = &forms[item->kind];
    if (!form->fill)
        return NULL;

    RrNode *out = write_declaration(w, form->kind, item);
    if (rr_has(out, RR_F_UNSAFE))
        rr_set_number(out, RR_F_UNSAFE, item->flags & F_UNSAFE);
    push_generics(w, out, item->generics);
    form->fill(w, out, item);
    return out;
}

void push_items(Writer *w, RrNode *out, VfList items)
{
    EACH (Node, item, items) {
        RrNode *written = write_item(w, item);
        if (written)
            rr_push(w->arena, out, RR_F_ITEMS, written);
    }
}
