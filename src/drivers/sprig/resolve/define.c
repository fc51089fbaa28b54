/* Enters the names of items and their members in their scopes. */
#include "resolve/early.h"

static void define_as(Resolver *r, const Def *scope, const Node *node, Symbol name, Namespace ns,
                      Binding binding)
{
    if (same_text(name, "_"))
        return;

    if (ns == NS_TYPE)
        check_injected_crate(r, scope, node, name);

    Entry *entry = ensure_entry(r, scope, name);
    const Def *earlier = entry->items[ns].def;
    /* What a procedural macro makes of an item may have another name. */
    bool is_replaceable = !earlier || !entry->definitions[ns];
    if (!is_replaceable) {
        report_duplicate(r, entry->definitions[ns], node);
        return;
    }

    entry->items[ns] = binding;
    entry->definitions[ns] = node;
}

static void define(Resolver *r, const Def *scope, Def *def, Namespace ns)
{
    define_as(r, scope, def->node, def->name, ns, (Binding){.def = def, .visible = def->visible});
}

/* NS_COUNT for a kind of item that has no name, or a rule of its own. */
static Namespace namespace_of_item(NodeKind kind)
{
    switch (kind) {
    case N_FN:
    case N_CONST:
    case N_STATIC:
        return NS_VALUE;
    case N_MOD:
    case N_STRUCT:
    case N_UNION:
    case N_ENUM:
    case N_TRAIT:
    case N_ALIAS:
        return NS_TYPE;
    case N_MACRO:
        return NS_MACRO;
    default:
        return NS_COUNT;
    }
}

void define_unknown(Resolver *r, const Node *item)
{
    Namespace ns = namespace_of_item(item->kind);
    if (ns == NS_COUNT)
        return;

    Entry *entry = ensure_entry(r, r->scope, item->name.text);
    if (!entry->items[ns].def)
        entry->items[ns] = public_binding(r, unknown_def(r, PROCEDURAL_MACRO));
}

static Def *new_member(Resolver *r, Def *owner, Node *node, guint index)
{
    Def *member = def_new(r, DEF_ITEM, node);
    member->parent = owner;
    member->index = index;
    member->visible = owner->visible;
    return member;
}

static void define_fields(Resolver *r, Def *owner)
{
    Binding constructor = {.def = owner, .visible = owner->visible};
    VfList fields = owner->node->list;
    for (guint i = 0; i < fields.len; i++) {
        Def *field = new_member(r, owner, fields.at[i], i);
        if (!def_is(owner, N_VARIANT))
            field->visible = visibility_of(r, field->node);
        if (!field->name)
            field->name = intern(r->session, vf_arena_printf(r->session->arena, "%u", i));
        define(r, owner, field, NS_VALUE);

        /* A constructor may be named only where all the fields may. */
        if (def_is_within(field->visible, constructor.visible))
            constructor.visible = field->visible;
    }

    if (owner->node->flags & (F_TUPLE | F_UNIT))
        define_as(r, owner->parent, owner->node, owner->name, NS_VALUE, constructor);
}

static void define_variant(Resolver *r, Def *variant)
{
    define(r, variant->parent, variant, NS_TYPE);
    define_fields(r, variant);
}

static void define_associated_item(Resolver *r, Def *item)
{
    Def *owner = item->parent;
    const Node *node = item->node;
    bool is_inherent = def_is(owner, N_IMPL) && !owner->node->path;
    if (is_inherent)
        item->visible = visibility_of(r, node);

    item->unsupported = unsupported_item(item);
    if (node->kind == N_UNSUPPORTED)
        owner->unsupported = node_describe(node);
    if (node->kind == N_UNSUPPORTED || !item->name)
        return;

    define(r, owner, item, node->kind == N_ALIAS ? NS_TYPE : NS_VALUE);
    vf_list_push(r->session->arena, &ensure_entry(r, NULL, item->name)->associated, item);
}

void define_members(Resolver *r, Def *owner)
{
    if (def_is(owner, N_STRUCT) || def_is(owner, N_UNION)) {
        define_fields(r, owner);
        return;
    }

    VfList members = owner->node->list;
    for (guint i = 0; i < members.len; i++) {
        Def *member = new_member(r, owner, members.at[i], i);
        if (def_is(owner, N_ENUM))
            define_variant(r, member);
        else
            define_associated_item(r, member);
    }
}

static Def *crate_of_item(Resolver *r, const Node *item)
{
    Symbol name = path_single_name(item->path)->text;
    if (same_text(name, "self"))
        return crate_root(r, r->scope);

    Def *crate = crate_named(r, name);
    if (crate)
        return crate;

    session_leave_unchecked(r->session, "extern crate");
    return unknown_def(r, "extern crate");
}

static void define_extern_crate(Resolver *r, const Def *item)
{
    if (same_text(item->name, "self"))
        session_give_up(r->session, "`extern crate self` without a name");

    Def *crate = crate_of_item(r, item->node);
    Binding binding = {.def = crate, .visible = item->visible};
    define_as(r, r->scope, item->node, item->name, NS_TYPE, binding);
    ensure_entry(r, r->scope, item->name)->is_extern_crate = true;

    EACH (Node, attribute, item->node->attributes) {
        if (attribute_is(attribute, "macro_use"))
            add_macro_use(r, attribute, crate);
    }
}

/* Only an exported `macro_rules!` has a path. Others can be imported by their name alone. */
static void define_macro(Resolver *r, Def *macro, const TextPosition *position)
{
    Def *root = crate_root(r, macro);
    macro->visible = root;
    define_macro_rules(r, macro, position);

    if (node_attribute(macro->node, "macro_export")) {
        macro->visible = r->crate->root;
        define(r, root, macro, NS_MACRO);
    }
}

void define_item(Resolver *r, Def *item, const TextPosition *position)
{
    NodeKind kind = item->node->kind;
    item->visible = r->crate->root;
    if (kind != N_IMPL)
        item->visible = visibility_of(r, item->node);

    if (kind == N_MACRO_RULES)
        define_macro(r, item, position);
    else if (kind == N_USE)
        add_imports(r, item, position);
    else if (kind == N_EXTERN_CRATE)
        define_extern_crate(r, item);
    else if (namespace_of_item(kind) != NS_COUNT)
        define(r, r->scope, item, namespace_of_item(kind));
}
