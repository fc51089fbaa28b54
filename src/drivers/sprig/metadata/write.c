/* Writes the records of a snapshot; library/read.c is its mirror. */
#include "metadata/encoder.h"

/* The resolver makes a Def for each mention of a primitive. */
static Def *shared_primitive(Encoder *encoder, const Def *def)
{
    if (!g_hash_table_contains(encoder->primitives, def->name))
        g_hash_table_insert(encoder->primitives, (void *)def->name, (void *)def);
    return g_hash_table_lookup(encoder->primitives, def->name);
}

DefId id_of(Encoder *encoder, const Def *def)
{
    if (!def)
        return ID_NONE;
    if (def->id != ID_NONE)
        return def->id;
    if (def->kind == DEF_UNKNOWN || def->kind == DEF_ERROR)
        return ID_UNKNOWN;
    if (def == encoder->root)
        return ID_EVERYWHERE;

    Def *written = (Def *)def;
    if (def->kind == DEF_PRIMITIVE)
        written = shared_primitive(encoder, def);

    if (written->id == ID_NONE) {
        written->id = def_id(encoder->crate, encoder->defs->len);
        g_ptr_array_add(encoder->defs, written);
    }
    return written->id;
}

const char *attribute_text(const Node *node, const char *name)
{
    const Node *attribute = node_attribute(node, name);
    if (!attribute || attribute->tokens.end - attribute->tokens.begin != 2)
        return NULL;

    const Token *value = attribute->tokens.begin + 1;
    return value->kind == TOKEN_STR ? value->text : NULL;
}

static bool is_definition(const Encoder *encoder, const Node *node)
{
    const Def *def = node_def(encoder->session, node);
    return def && def->node == node;
}

static bool is_private_macro(const Node *node)
{
    return node->kind == N_MACRO_RULES && !node_attribute(node, "macro_export");
}

/* Ids follow the source, so that what is read together shares a frame. */
static void assign_ids(Encoder *encoder, const Node *node)
{
    if (node->kind == N_USE || node->kind == N_EXTERN_CRATE || is_private_macro(node))
        return;

    Def *def = node_def(encoder->session, node);
    if (def && def->kind != DEF_ITEM) {
        id_of(encoder, def);
    } else if (def && def->node == node) {
        id_of(encoder, def);
        def->lang = attribute_text(node, "lang");
        EACH (Def, parameter, def->generics)
            id_of(encoder, parameter);
    }

    for (int i = 0; i < NODE_CHILDREN; i++) {
        if (node->children[i])
            assign_ids(encoder, node->children[i]);
    }
    EACH (Node, element, node->list)
        assign_ids(encoder, element);
}

static void put_number(Encoder *encoder, guint64 number)
{
    store_put_number(encoder->store, number);
}

static void put_text(Encoder *encoder, const char *text)
{
    store_put_text(encoder->store, text, text ? strlen(text) : 0);
}

static void put_id(Encoder *encoder, const Def *def)
{
    put_number(encoder, id_of(encoder, def));
}

static void put_token(Encoder *encoder, const Token *token)
{
    guint bits = token->kind << TOKEN_FLAG_BITS;
    if (token->raw)
        bits |= TOKEN_IS_RAW;
    if (token->reserved)
        bits |= TOKEN_IS_RESERVED;
    put_number(encoder, bits);

    put_number(encoder, token->length);
    if (token_is_literal(token))
        store_put_text(encoder->store, token->text, token->length);
    else
        put_text(encoder, token->text);
    put_text(encoder, token->suffix);
}

/* In the rules of a macro that another macro has defined, rustc prints `$crate` as `crate`. A true
 * `crate` there would be the caller's, so it is told by naming nothing that this crate exports. */
static bool stands_for_dollar_crate(Encoder *encoder, const Token *token)
{
    if (!encoder->dollar_crate.text || !token_is(token, "crate") || !token_is(token + 1, "::"))
        return false;
    if (token[2].kind != TOKEN_IDENT)
        return true;

    Def *crate = node_def(encoder->session, encoder->root->node->list.at[0]);
    for (Namespace ns = 0; ns < NS_COUNT; ns++) {
        Binding found = lookup_in(encoder->resolver, crate, token[2].text, ns);
        if (found.def && found.visible == encoder->root)
            return true;
    }
    return false;
}

static void put_tokens(Encoder *encoder, const Token *begin, const Token *end)
{
    put_number(encoder, end - begin);
    for (const Token *token = begin; token < end; token++) {
        if (token + 2 < end && stands_for_dollar_crate(encoder, token))
            put_token(encoder, &encoder->dollar_crate);
        else
            put_token(encoder, token);
    }
}

static bool is_bound_on(const Encoder *encoder, const Node *node, const char *lang_names)
{
    if (node->kind != N_BOUND)
        return false;

    const Def *trait = node_def(encoder->session, node->path);
    return trait && trait->lang && vf_is_one_of(trait->lang, lang_names);
}

/* Whether an element of the node's `list` is written there. Keys lead to the members that aren't.
 */
static bool is_listed(const Encoder *encoder, const Node *node, const Node *element)
{
    switch (node->kind) {
    case N_MOD:
    case N_EXTERN_BLOCK:
        return false;
    case N_IMPL:
        return node->path && element->kind == N_ALIAS;
    /* Every type meets the bounds that are left out. */
    case N_TYPE_DYN:
        return !is_bound_on(encoder, element, "destruct pointee_sized meta_sized");
    default:
        return !is_bound_on(encoder, element, "destruct");
    }
}

/* The node as stable Rust would say it, and with only the elements that are written. */
static Node plain_form(Encoder *encoder, const Node *node)
{
    Node plain = *node;
    if (node->kind == N_BOUND || node->kind == N_IMPL || node->kind == N_TRAIT)
        plain.flags &= ~F_CONST;

    if (is_bound_on(encoder, node, "pointee_sized meta_sized")) {
        plain.flags |= F_MAYBE;
        set_node_def(encoder->session, node->path, encoder->sized);
    }

    if (node->kind == N_MACRO) {
        plain.kind = N_MACRO_RULES;
        plain.tokens = token_inside(node->tokens.begin);
    }

    plain.list = (VfList){0};
    EACH (Node, element, node->list) {
        if (is_listed(encoder, node, element))
            vf_list_push(encoder->session->arena, &plain.list, element);
    }
    return plain;
}

static guint parts_of(const Session *session, const Node *node, const Def *outer_owner)
{
    guint parts = 0;
    for (int i = 0; i < NODE_CHILDREN; i++) {
        if (node->children[i])
            parts |= 1U << i;
    }

    if (node->flags)
        parts |= HAS_FLAGS;
    if (node->name.text)
        parts |= HAS_NAME;
    if (node->list.len > 0)
        parts |= HAS_LIST;
    if (node->attributes.len > 0)
        parts |= HAS_ATTRIBUTES;
    if (node_def(session, node))
        parts |= HAS_DEF;
    if (node_owner(session, node) != outer_owner)
        parts |= HAS_OWNER;

    if (node->kind == N_ATTRIBUTE || node->kind == N_MACRO_RULES)
        parts |= HAS_TOKENS;
    else if (node->token && node->kind != N_UNSUPPORTED)
        parts |= HAS_TOKEN;
    return parts;
}

static void put_node(Encoder *encoder, const Node *original, const Def *outer_owner);

static void put_child(Encoder *encoder, const Node *node, const Def *owner)
{
    if (is_definition(encoder, node)) {
        put_number(encoder, NODE_OF_DEF);
        put_id(encoder, node_def(encoder->session, node));
    } else {
        put_node(encoder, node, owner);
    }
}

static void put_children(Encoder *encoder, VfList children, const Def *owner)
{
    put_number(encoder, children.len);
    EACH (Node, child, children)
        put_child(encoder, child, owner);
}

static void put_node(Encoder *encoder, const Node *original, const Def *outer_owner)
{
    Node node = plain_form(encoder, original);
    const Def *owner = node_owner(encoder->session, &node);
    guint parts = parts_of(encoder->session, &node, outer_owner);
    put_number(encoder, node.kind);
    put_number(encoder, parts);

    if (parts & HAS_FLAGS)
        put_number(encoder, node.flags);
    if (parts & HAS_NAME)
        put_text(encoder, node.name.text);
    if (parts & HAS_DEF)
        put_id(encoder, node_def(encoder->session, &node));
    if (parts & HAS_OWNER)
        put_id(encoder, owner);

    if (parts & HAS_TOKEN)
        put_tokens(encoder, node.token, node.token + 1);
    if (parts & HAS_TOKENS)
        put_tokens(encoder, node.tokens.begin, node.tokens.end);

    for (int i = 0; i < NODE_CHILDREN; i++) {
        if (node.children[i])
            put_child(encoder, node.children[i], owner);
    }
    if (parts & HAS_LIST)
        put_children(encoder, node.list, owner);
    if (parts & HAS_ATTRIBUTES)
        put_children(encoder, node.attributes, owner);
}

/* Whether it may have names that are not known. If so, even one that is no identifier is found. */
static bool is_open_module(Encoder *encoder, Def *def)
{
    if (!def_is(def, N_MOD))
        return false;

    Symbol no_name = intern(encoder->session, "?");
    return lookup_in(encoder->resolver, def, no_name, NS_TYPE).def;
}

static void put_def(Encoder *encoder, Def *def)
{
    const char *crate_name = NULL;
    const Def *parent = NULL;
    if (def->kind != DEF_PRIMITIVE) {
        crate_name = crate_root(encoder->resolver, def)->name;
        if (def->parent != encoder->root)
            parent = def->parent;
    }

    put_number(encoder, def->kind);
    put_text(encoder, def->name);
    put_text(encoder, crate_name);
    put_text(encoder, def->lang);
    put_text(encoder, is_open_module(encoder, def) ? LEFT_OUT : NULL);

    put_id(encoder, parent);
    put_id(encoder, def->visible);
    put_id(encoder, def->owner);
    put_id(encoder, def->block ? node_def(encoder->session, def->block) : NULL);

    put_number(encoder, def->index);
    put_number(encoder, def->inherited);
    put_number(encoder, def->generics.len);
    EACH (Def, parameter, def->generics)
        put_id(encoder, parameter);

    if (def->node)
        put_node(encoder, def->node, NULL);
}

GBytes *encode_crates(Resolver *resolver, const SnapshotRequest *request, VfList procedural_macros)
{
    g_autoptr(StoreWriter) store = store_writer_new();
    g_autoptr(GPtrArray) defs = g_ptr_array_new();
    g_autoptr(GHashTable) primitives = g_hash_table_new(NULL, NULL);
    SnapshotHeader header = request->header;
    Encoder encoder = {
        .session = resolver->session,
        .resolver = resolver,
        .root = resolver->crate->root,
        .store = store,
        .crate = header.crate,
        .defs = defs,
        .primitives = primitives,
    };

    if (request->link_name) {
        const char *text = vf_arena_printf(encoder.session->arena, "$%s", request->link_name);
        encoder.dollar_crate = (Token){.kind = TOKEN_IDENT, .text = text};
    }

    store_add_to_key(store, "crate", header.crate);
    store_add_to_key(store, "edition", header.edition);
    store_add_to_key(store, "stamp", header.stamp);

    g_ptr_array_set_size(defs, FIRST_RECORD);
    assign_ids(&encoder, encoder.root->node);
    write_keys(&encoder, request->link_name, procedural_macros);

    /* To write one record may add others. */
    for (guint i = 0; i < defs->len; i++) {
        if (defs->pdata[i])
            put_def(&encoder, defs->pdata[i]);
        store_end_record(store);
    }
    return store_finish(store);
}
