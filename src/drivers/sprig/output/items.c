/* Items. */
#include "expand/attributes.h"
#include "output/signature.h"

/* A body that has errors is typed only in part, and is not printed anyway. */
static bool has_typed_body(const Writer *w, const Node *item)
{
    return item->body && !find_typed(w->session, item)->unsupported && !w->session->errors.len;
}

static void write_body(Writer *w, RrNode *out, const Node *item)
{
    if (has_typed_body(w, item))
        rr_set(out, RR_F_BODY, write_expr(w, item->body));
    else if (item->body && find_typed(w->session, item)->unsupported)
        rr_set(out, RR_F_BODY, placeholder(w, find_typed(w->session, item)->unsupported));
}

static RrNode *write_parameter(Writer *w, const Node *function, Node *parameter)
{
    Node *pattern = parameter->pat;
    RrNode *out =
        rr_set(rr_node(w->arena, RR_PARAM), RR_F_TY, write_written_type(w, parameter->type));
    if (pattern && is_plain_binding(pattern)) {
        rr_set_number(out, RR_F_MUTABLE, pattern->flags & F_MUTABLE);
        return rr_set_local(out, pattern->name.text, node_def(w->session, pattern));
    }
    if (pattern && pattern->kind != N_PAT_WILD && has_typed_body(w, function))
        rr_set(out, RR_F_PATTERN, write_pattern(w, pattern));
    return rr_set_text(out, RR_F_NAME, "_");
}

static void write_function(Writer *w, RrNode *out, Node *item)
{
    rr_set_number(out, RR_F_CONST, item->flags & F_CONST);
    if (item->flags & F_FOREIGN)
        rr_set_number(out, RR_F_UNSAFE, !(item->flags & F_SAFE));
    rr_set_text(out, RR_F_ABI, abi_of(item));
    rr_set_number(out, RR_F_ASYNC, item->flags & F_ASYNC);
    EACH (Node, parameter, item->list) {
        if (parameter->flags & F_VARIADIC)
            rr_set_number(out, RR_F_VARIADIC, true);
        else
            rr_push(w->arena, out, RR_F_PARAMS, write_parameter(w, item, parameter));
    }
    rr_set(out, RR_F_RETURN_TY, write_written_type(w, item->type));
    write_body(w, out, item);
}

static void write_constant(Writer *w, RrNode *out, Node *item)
{
    if (item->kind == N_STATIC)
        rr_set_number(out, RR_F_MUTABLE, item->flags & F_MUTABLE);
    rr_set(out, RR_F_TY, write_written_type(w, item->type));
    write_body(w, out, item);
}

static void write_fields(Writer *w, RrNode *out, const Node *owner)
{
    if (owner->flags & (F_TUPLE | F_UNIT) && rr_has(out, RR_F_SHAPE))
        rr_set_text(out, RR_F_SHAPE, owner->flags & F_TUPLE ? "tuple" : "unit");
    EACH (Node, field, owner->list) {
        RrNode *written = rr_set_text(rr_node(w->arena, RR_FIELD_DEF), RR_F_NAME,
                                      node_def(w->session, field)->name);
        rr_push(w->arena, out, RR_F_FIELDS,
                rr_set(written, RR_F_TY, write_written_type(w, field->type)));
    }
}

static RrNode *declared(Writer *w, RrKind kind, const Node *node)
{
    RrNode *out = located(w, rr_node(w->arena, kind), node);
    if (rr_has(out, RR_F_DEF))
        rr_set(out, RR_F_DEF, rr_def(w->arena, node_def(w->session, node)));
    return rr_has(out, RR_F_NAME) ? rr_set_text(out, RR_F_NAME, node->name.text) : out;
}

static void push_hints(Writer *w, RrNode *out, const Node *attribute)
{
    for (TokenRange rest = attribute_arguments(attribute); rest.begin < rest.end;) {
        g_autoptr(GString) hint = g_string_new(NULL);
        TokenRange tokens = take_argument(&rest);
        for (const Token *token = tokens.begin; token < tokens.end; token++)
            g_string_append(hint, token->text);
        rr_push(w->arena, out, RR_F_REPR,
                rr_set_text(rr_node(w->arena, RR_TEXT), RR_F_VALUE, intern(w->session, hint->str)));
    }
}

static void push_derives(Writer *w, RrNode *out, const Node *attribute)
{
    for (TokenRange rest = attribute_arguments(attribute); rest.begin < rest.end;) {
        const Def *trait = derived_trait(w->program, take_argument(&rest));
        rr_push(w->arena, out, RR_F_DERIVES,
                trait ? rr_def(w->arena, trait) : placeholder(w, "derive that is not built in"));
    }
}

static void write_adt(Writer *w, RrNode *out, Node *item)
{
    EACH (Node, attribute, item->attributes) {
        if (attribute_is(attribute, "derive"))
            push_derives(w, out, attribute);
        if (attribute_is(attribute, "repr"))
            push_hints(w, out, attribute);
    }
    if (item->kind != N_ENUM) {
        write_fields(w, out, item);
        return;
    }
    EACH (Node, variant, item->list) {
        RrNode *written = declared(w, RR_VARIANT, variant);
        write_fields(w, written, variant);
        if (variant->rhs)
            rr_set(written, RR_F_DISCRIMINANT, write_constant_body(w, variant->rhs));
        rr_push(w->arena, out, RR_F_VARIANTS, written);
    }
}

static void write_container(Writer *w, RrNode *out, Node *item)
{
    if (item->kind == N_EXTERN_BLOCK)
        rr_set_text(out, RR_F_ABI, abi_of(item) ? abi_of(item) : "Rust");
    if (item->kind == N_TRAIT && item->type)
        push_bounds(w, out, item->type->list, lower_self(w->program, node_def(w->session, item)));
    if (item->kind == N_IMPL) {
        Type *self = lower_self(w->program, node_def(w->session, item));
        rr_set(out, RR_F_TRAIT, item->path ? write_bound(w, item->path, self) : NULL);
        rr_set(out, RR_F_SELF_TY, write_type(w, self));
    }
    push_items(w, out, item->list);
}

static void write_alias(Writer *w, RrNode *out, Node *item)
{
    push_bounds(w, out, item->list,
                type_new(w->session, TY_PROJECTION, node_def(w->session, item),
                         identity_args(w->session, node_def(w->session, item))));
    rr_set(out, RR_F_TY, item->type ? write_written_type(w, item->type) : NULL);
}

static const struct {
    RrKind kind;
    void (*write)(Writer *w, RrNode *out, Node *item);
} forms[NODE_KIND_COUNT] = {
    [N_MOD] = {RR_MOD, write_container},
    [N_FN] = {RR_FN, write_function},
    [N_STRUCT] = {RR_STRUCT, write_adt},
    [N_UNION] = {RR_UNION, write_adt},
    [N_ENUM] = {RR_ENUM, write_adt},
    [N_TRAIT] = {RR_TRAIT, write_container},
    [N_IMPL] = {RR_IMPL, write_container},
    [N_ALIAS] = {RR_TYPE_ALIAS, write_alias},
    [N_CONST] = {RR_CONST, write_constant},
    [N_STATIC] = {RR_STATIC, write_constant},
    [N_EXTERN_BLOCK] = {RR_EXTERN, write_container},
};

RrNode *write_item(Writer *w, Node *item)
{
    if (item->kind == N_UNSUPPORTED)
        return placeholder(w, node_describe(item));
    if (node_def(w->session, item)->unsupported)
        return placeholder(w, node_def(w->session, item)->unsupported);
    if (!forms[item->kind].write)
        return NULL;
    RrNode *out = declared(w, forms[item->kind].kind, item);
    if (rr_has(out, RR_F_UNSAFE))
        rr_set_number(out, RR_F_UNSAFE, item->flags & F_UNSAFE);
    write_generics(w, out, item->generics);
    forms[item->kind].write(w, out, item);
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
