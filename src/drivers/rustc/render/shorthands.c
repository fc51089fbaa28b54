/* Rust's own syntax for nodes whose fields fit together as the model says. */
#include "printer.h"

#include <string.h>

static bool is_any_string(const VfJson *value)
{
    return has_type(value, VF_JSON_STRING);
}

static bool is_float_string(const VfJson *value)
{
    if (!is_any_string(value) || is_integer_string(value))
        return false;
    size_t length = strspn(value->text + 1, "0123456789.eE+-");
    return length == value->length - 2 && length > 0 && !strchr(".eE", value->text[1]);
}

static bool is_bool_string(const VfJson *value)
{
    return is_string(value, "true") || is_string(value, "false");
}

static const struct {
    const char *kind, *before, *after;
    bool (*accepts)(const VfJson *value);
} LITERALS[] = {
    {.kind = "int", .before = "", .after = "", .accepts = is_integer_string},
    {.kind = "float", .before = "", .after = "", .accepts = is_float_string},
    {.kind = "bool", .before = "", .after = "", .accepts = is_bool_string},
    {.kind = "str", .before = "\"", .after = "\"", .accepts = is_any_string},
    {.kind = "char", .before = "'", .after = "'", .accepts = is_any_string},
};

bool shorten_literal(Printer *printer, const Node *node)
{
    const VfJson *value = node_get(node, "value");
    for (size_t i = 0; i < G_N_ELEMENTS(LITERALS); i++) {
        if (!is_string(node_get(node, "kind"), LITERALS[i].kind) || !LITERALS[i].accepts(value))
            continue;

        /* JSON escapes only double quotes. */
        if (*LITERALS[i].after == '\'' && memchr(value->text, '\'', value->length))
            return false;

        put(printer, LITERALS[i].before);
        put_unquoted(printer, value);
        put(printer, LITERALS[i].after);
        print_text(printer, node, "`: $ty`");
        return true;
    }
    return false;
}

bool shorten_field(Printer *printer, const Node *node)
{
    const Def *owner = defs_find(printer, node_get(node, "owner"));
    const VfJson *token = node_get(node, "index");
    gint64 index = vf_json_int(token, -1);
    if (!owner || index < 0 || index >= owner->field_names.len || !owner->field_names.at[index])
        return false;
    if (strspn(token->text, "0123456789") != token->length)
        return false;

    print_text(printer, node, "$owner::");
    put(printer, owner->field_names.at[index]);
    return true;
}

static bool is_same(const VfJson *a, const VfJson *b)
{
    if (!a || !b || a->type != b->type || a->count != b->count)
        return false;
    if (a->type != VF_JSON_OBJECT && a->type != VF_JSON_ARRAY)
        return a->length == b->length && memcmp(a->text, b->text, a->length) == 0;

    const VfJson *other = b->first;
    VF_JSON_EACH (child, a) {
        if (child->key_length != other->key_length)
            return false;
        if (child->key && memcmp(child->key, other->key, child->key_length) != 0)
            return false;
        if (!is_same(child, other))
            return false;
        other = other->next;
    }
    return true;
}

/* Whether the list `whole` has the elements of `part` from `first` on. */
static bool has_elements(const VfJson *first, const VfJson *part)
{
    VF_JSON_EACH (element, part) {
        if (!is_same(element, first))
            return false;
        first = first->next;
    }
    return true;
}

/* `member` has a name, so if it is external, it is well formed. */
static bool is_parent(const Printer *printer, const VfJson *parent, const VfJson *member)
{
    const Def *def = defs_find(printer, member);
    if (def)
        return def->parent == defs_find(printer, parent);

    const VfJson *outer = content_of(parent, "external");
    const VfJson *inner = content_of(member, "external");
    if (!has_keys(outer, (const char *[]){"krate", "segments", NULL}))
        return false;

    const VfJson *outer_segments = outer->first->next;
    const VfJson *inner_segments = inner->first->next;
    return is_same(outer->first, inner->first) && outer_segments->type == VF_JSON_ARRAY &&
           outer_segments->count + 1 == inner_segments->count &&
           has_elements(inner_segments->first, outer_segments);
}

/* Whether the dispatch only repeats the target's trait and the owner's arguments. */
static bool is_dispatch_implied(const Printer *printer, const Node *node)
{
    const VfJson *dispatch = content_of(node_get(node, "dispatch"), "static_trait");
    const VfJson *args = node_get(node, "owner_type_args");
    if (!has_type(args, VF_JSON_ARRAY) || args->count == 0)
        return false;

    const char *keys[] = {"self_ty", "trait_target", NULL, NULL};
    if (args->count > 1)
        keys[2] = "trait_type_args";
    if (!has_keys(dispatch, keys))
        return false;

    const VfJson *self_ty = dispatch->first;
    const VfJson *trait = self_ty->next;
    const VfJson *trait_args = trait->next;
    if (trait_args && (trait_args->type != VF_JSON_ARRAY || trait_args->count + 1 != args->count))
        return false;
    return is_same(self_ty, args->first) && has_elements(args->first->next, trait_args) &&
           is_parent(printer, trait, node_get(node, "target"));
}

/* `<Self as Trait<A>>` */
static void print_qualified_owner(Printer *printer, const Name *name, const VfJson *args)
{
    put(printer, "<");
    print_as(printer, "type", args->first);
    put(printer, " as ");
    g_string_append_len(printer->out, name->text, (gssize)name->owner_length);

    for (const VfJson *arg = args->first->next; arg; arg = arg->next) {
        put(printer, arg->index == 1 ? "<" : ", ");
        print_as(printer, "type", arg);
    }
    put(printer, args->count > 1 ? ">>" : ">");
}

/* `f::<T>`, `Wrapper<T>`, `Vec<T>::push` or `<T as Clone>::clone`, and then `rest`. */
static bool print_callee(Printer *printer, const Node *node, const char *before, const char *rest)
{
    const Name *name = name_of_def(printer, node_get(node, "target"));
    if (!name)
        return false;
    bool has_dispatch = node_get(node, "dispatch");
    if (has_dispatch && (name->owner_length == 0 || !is_dispatch_implied(printer, node)))
        return false;

    size_t owner_length = name->owner_length;
    if (owner_length == 0)
        owner_length = strlen(name->text);

    put(printer, before);
    if (has_dispatch) {
        print_qualified_owner(printer, name, node_get(node, "owner_type_args"));
    } else {
        g_string_append_len(printer->out, name->text, (gssize)owner_length);
        print_text(printer, node, "`<$owner_type_args>`");
    }

    put(printer, name->text + owner_length);
    print_text(printer, node, "`::<$method_type_args>`");
    print_text(printer, node, rest);
    return true;
}

bool shorten_path(Printer *printer, const Node *node)
{
    return print_callee(printer, node, "", ": $ty");
}

bool shorten_call(Printer *printer, const Node *node)
{
    return print_callee(printer, node, "", "(" OPEN "$args" CLOSE ")`: $ty`");
}

bool shorten_fn_def(Printer *printer, const Node *node)
{
    return print_callee(printer, node, "fn {", "}");
}

/* Whether a struct or a variant is a unit one, or a tuple one, with fields to match. */
static bool has_plain_shape(const VfJson *holder)
{
    const VfJson *shape = member_of(holder, "shape");
    const VfJson *fields = member_of(holder, "fields");
    if (!has_type(fields, VF_JSON_ARRAY))
        return false;
    if (is_string(shape, "unit"))
        return fields->count == 0;

    VF_JSON_EACH (field, fields) {
        g_autofree char *index = g_strdup_printf("%u", field->index);
        if (!has_keys(field, (const char *[]){"name", "ty", NULL}) ||
            !is_string(field->first, index))
            return false;
    }
    return is_string(shape, "tuple");
}

bool print_shape(Printer *printer, const VfJson *value)
{
    if (!has_plain_shape(value->parent)) {
        put(printer, " #[shape = ");
        print_as(printer, "name", value);
        put(printer, "]");
    }
    return true;
}

bool print_fields(Printer *printer, const VfJson *value)
{
    if (!has_plain_shape(value->parent))
        return try_print_as(printer, "braced_fields", value);
    if (is_string(member_of(value->parent, "shape"), "unit"))
        return true;

    put(printer, "(" OPEN);
    VF_JSON_EACH (field, value) {
        if (field->index > 0)
            put(printer, "," BREAK);
        print_as(printer, "type", member_of(field, "ty"));
    }
    put(printer, CLOSE ")");
    return true;
}

static bool print_in_parens(Printer *printer, const VfJson *expr)
{
    put(printer, "(");
    print_as(printer, "expr", expr);
    put(printer, ")");
    return true;
}

bool print_operand(Printer *printer, const VfJson *value)
{
    if (content_of(value, "local"))
        return try_print_as(printer, "expr", value);
    return print_in_parens(printer, value);
}

bool print_branch(Printer *printer, const VfJson *value)
{
    if (content_of(value, "block") || content_of(value, "never_to_any"))
        return try_print_as(printer, "expr", value);
    return print_in_parens(printer, value);
}

bool print_piece(Printer *printer, const VfJson *value)
{
    return print_string(printer, value) || try_print_as(printer, "hole", value);
}

bool print_macro_arg(Printer *printer, const VfJson *value)
{
    if (try_print_as(printer, "expr", value))
        return true;

    static const char *const OTHER_SORTS[] = {"pattern", "type", "string"};
    size_t start = printer->out->len;
    for (size_t i = 0; i < G_N_ELEMENTS(OTHER_SORTS); i++) {
        g_string_append_printf(printer->out, "#[%s] ", OTHER_SORTS[i]);
        if (try_print_as(printer, OTHER_SORTS[i], value))
            return true;
        g_string_truncate(printer->out, start);
    }
    return false;
}
