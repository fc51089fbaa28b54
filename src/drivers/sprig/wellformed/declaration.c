/* The rules for an item's declaration that need no trait: its parameters, and a type's layout. */
#include "wellformed/declaration.h"

#include "traits/evaluate.h"

static Span with_comma(const Session *session, Span span)
{
    EACH (SourceFile, file, session->files) {
        if (span.hi <= file->start || span.hi > file->start + file->length)
            continue;
        const char *rest = file->text + (span.hi - file->start);
        size_t gap = strspn(rest, " \t\n");
        span.hi += rest[gap] == ',' ? gap + 1 : 0;
        break;
    }
    return span;
}

static const Node *last_of(const Node *owner)
{
    return owner && owner->list.len ? owner->list.at[owner->list.len - 1] : NULL;
}

Span header_span(const Session *session, const Node *item)
{
    const Node *clause = last_of(item->generics);
    if (item->kind == N_IMPL && item->lhs)
        return item->span;
    if (item->kind == N_IMPL && clause && clause->kind == N_PREDICATE)
        return with_comma(session, span_join(item->span, clause->span));
    if (item->kind == N_IMPL || item->kind == N_CONST || item->kind == N_STATIC)
        return span_join(item->span, item->type->span);
    return span_join(item->span, has_parameters(item) ? item->generics->span : item->name.span);
}

VfList all_fields(Session *session, const Node *adt)
{
    if (adt->kind != N_ENUM)
        return adt->list;
    VfList fields = {0};
    EACH (Node, variant, adt->list)
        EACH (Node, field, variant->list)
            vf_list_push(session->arena, &fields, field);
    return fields;
}

static void check_order(Infer *in, const Def *item)
{
    bool after_type = false;
    const Node *defaulted = NULL;
    EACH (Node, node, item->node->generics->list) {
        if (node->kind == N_PREDICATE)
            continue;
        bool is_lifetime = node->kind == N_LIFETIME_PARAM,
             has_default = !is_lifetime && lower_default(in->program, node_def(in->session, node));
        if (is_lifetime && after_type)
            session_error(in->session, node->name.span, "lifetime after a type parameter");
        else if (defaulted && !has_default)
            session_error(in->session, defaulted->name.span, "default that is not among the last");
        if (has_default && (def_is(item, N_FN) || def_is(item, N_IMPL)))
            abandon(in, "default that is not allowed here");
        if (vf_is_one_of(node->name.text, "'static '_"))
            session_error(in->session, node->name.span, "reserved lifetime as a parameter");
        after_type |= !is_lifetime;
        defaulted = has_default ? node : defaulted;
    }
}

static void check_const_parameters(Infer *in, const Def *item)
{
    EACH (Node, node, item->node->generics->list) {
        if (node->kind != N_CONST_PARAM)
            continue;
        TypeKind kind =
            shallow_resolve(instantiate(in, lower_type(in->program, node->type), (VfList){0}))
                ->kind;
        if (kind != TY_INT && kind != TY_BOOL && kind != TY_CHAR && kind != TY_ERROR)
            session_error(in->session, node->type->span, "type that no const parameter may have");
    }
}

static bool mentions(const Session *session, const Node *node, const Node *parameter)
{
    if (!node)
        return false;
    if (node->kind == N_LIFETIME
            ? node->name.text == parameter->name.text
            : node->kind == N_PATH && node_def(session, node) == node_def(session, parameter))
        return true;
    /* It may stand for anything. */
    if (node->kind == N_UNSUPPORTED || (node->kind == N_PATH && node_def(session, node) &&
                                        node_def(session, node)->kind <= DEF_ERROR))
        return true;
    for (int i = 0; i < NODE_CHILDREN; i++)
        if (mentions(session, node->children[i], parameter))
            return true;
    EACH (Node, element, node->list)
        if (mentions(session, element, parameter))
            return true;
    return false;
}

static bool is_bound_by_equality(const Session *session, const Node *node, const Node *parameter)
{
    if (!node || node->kind == N_CONSTRAINT)
        return mentions(session, node, parameter);
    if (node->kind == N_ARGUMENTS && mentions(session, node->type, parameter))
        return true;
    EACH (Node, element, node->list)
        if (is_bound_by_equality(session, element, parameter))
            return true;
    return is_bound_by_equality(session, node->path, parameter) ||
           is_bound_by_equality(session, node->generics, parameter);
}

static bool is_used(const Session *session, const Node *item, const Node *parameter)
{
    if (is_bound_by_equality(session, item->generics, parameter))
        return true;
    if (item->kind != N_IMPL)
        return parameter->kind == N_CONST_PARAM ||
               mentions(session, &(Node){.list = item->list}, parameter);
    if (mentions(session, item->type, parameter) || mentions(session, item->path, parameter))
        return true;
    EACH (Node, member, item->list)
        if (member->kind == N_ALIAS && mentions(session, member->type, parameter))
            return false;
    return parameter->kind == N_LIFETIME_PARAM;
}

static bool has_projection(const Node *node)
{
    if (!node || (node->kind == N_PATH && node->flags & F_RELATIVE))
        return node;
    for (int i = 0; i < NODE_CHILDREN; i++)
        if (has_projection(node->children[i]))
            return true;
    EACH (Node, element, node->list)
        if (has_projection(element))
            return true;
    return false;
}

static void check_parameters_used(Infer *in, const Node *item)
{
    EACH (Node, node, item->generics->list) {
        if (node->kind == N_PREDICATE || is_used(in->session, item, node))
            continue;
        /* `T::Item` uses the arguments of its trait. */
        if (item->kind != N_IMPL && has_projection(&(Node){.list = item->list}))
            abandon(in, "generic parameter that may never be used");
        session_error(in->session, node->kind == N_CONST_PARAM ? node->span : node->name.span,
                      "generic parameter that is never used");
    }
}

/* Whether a value of the type has one of `adt` inside it. A type with no arguments is walked once
 * in all. `through` is set if another type of the program is on the way. */
static bool holds_inline(Infer *in, const Type *type, const Def *adt, bool *through)
{
    if (in->depth > MAX_NESTING / 2)
        abandon(in, "type that may hold itself");
    step_in(in);
    bool found = type->kind == TY_ADT && type->def == adt;
    if (!found && type->kind == TY_ADT && !typed(in->session, type->def->node)->is_finite) {
        VfList fields = all_fields(in->session, type->def->node);
        EACH (Node, field, fields) {
            Type *inner = lower_type(in->program, field->type);
            /* The library's hash tables, which it takes from another crate, are on the heap. */
            if (!found && !(type->def->crate_name && inner->kind == TY_UNKNOWN))
                found = holds_inline(in, shallow_resolve(instantiate(in, inner, type->args)), adt,
                                     through);
        }
        *through |= found && !type->def->crate_name;
        find_typed(in->session, type->def->node)->is_finite = !found && !type->args.len;
    } else if (type->kind == TY_TUPLE || type->kind == TY_ARRAY) {
        EACH (Type, part, type->args)
            found = found || holds_inline(in, shallow_resolve(part), adt, through);
    }
    step_out(in);
    return found;
}

static void check_finite(Infer *in, const Def *adt)
{
    VfList fields = all_fields(in->session, adt->node), args = identity_args(in->session, adt);
    Snapshot before = snapshot(in);
    bool found = false, through = false;
    EACH (Node, field, fields) {
        Type *type = instantiate(in, lower_type(in->program, field->type), args);
        found = found || holds_inline(in, shallow_resolve(type), adt, &through);
    }
    rollback_to(in, before);
    if (through)
        abandon(in, "types that hold each other");
    if (found)
        session_error(in->session, header_span(in->session, adt->node), "type that holds itself");
}

static void check_discriminants_differ(Infer *in, const Node *item)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    Int128 value = -1;
    EACH (Node, variant, item->list) {
        value++;
        if (variant->rhs && !constant_value(in->program, variant->rhs,
                                            discriminant_type(in->program, item), &value))
            return;
        if (!g_hash_table_add(seen, (void *)intern(in->session, value_text(in->session, value)))) {
            session_error(in->session, header_span(in->session, item), "discriminant used twice");
            return;
        }
    }
}

static void check_enum(Infer *in, const Node *item)
{
    bool has_fields = false, has_values = false;
    EACH (Node, variant, item->list) {
        has_fields |= !(variant->flags & F_UNIT);
        has_values |= variant->rhs != NULL;
    }
    if ((has_fields && has_values && !has_repr(item, INTEGER_TYPES)) ||
        (!item->list.len && has_repr(item, "C " INTEGER_TYPES)))
        abandon(in, "enum that doesn't suit its `repr`");
    if (has_values)
        check_discriminants_differ(in, item);
}

void check_declaration(Infer *in, const Def *item)
{
    const Node *node = item->node;
    if (abi_of(node) && !vf_is_one_of(abi_of(node), "C system C-unwind system-unwind"))
        abandon(in, "ABI that depends on the target");
    if (node->flags & F_FOREIGN && item->generics.len)
        abandon(in, "generic item in an extern block");
    if (node->kind == N_UNION && !node->list.len)
        session_error(in->session, node->span, "union without fields");
    if (node->kind == N_ENUM)
        check_enum(in, node);
    if (node->generics) {
        check_order(in, item);
        check_const_parameters(in, item);
    }
    if (node->generics && (def_is_adt(item) || def_is(item, N_IMPL)))
        check_parameters_used(in, node);
    if (def_is_adt(item))
        check_finite(in, item);
}
