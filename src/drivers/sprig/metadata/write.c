/* Writes the records of a snapshot; read.c is its mirror. */
#include "metadata/snapshot.h"

guint32 number_of(Writer *w, const Def *def)
{
    if (!def)
        return ID_NONE;
    if (def->kind <= DEF_ERROR)
        return ID_UNKNOWN;
    if (def == w->resolver->crate->root)
        return ID_EVERYWHERE;
    if (def->kind == DEF_PRIMITIVE && !g_hash_table_contains(w->primitives, def->name))
        g_hash_table_insert(w->primitives, (void *)def->name, (void *)def);
    Def *own =
        def->kind == DEF_PRIMITIVE ? g_hash_table_lookup(w->primitives, def->name) : (Def *)def;
    if (!own->id) {
        own->id = w->first_id + w->defs->len;
        g_ptr_array_add(w->defs, own);
    }
    return own->id;
}

const char *attribute_text(const Node *node, const char *name)
{
    const Node *attribute = node ? node_attribute(node, name) : NULL;
    if (!attribute || attribute->tokens.end - attribute->tokens.begin != 2)
        return NULL;
    const Token *value = attribute->tokens.begin + 1;
    return value->kind == TOKEN_STR ? value->text : NULL;
}

static bool defines(const Session *session, const Node *node)
{
    return node_def(session, node) && node_def(session, node)->node == node;
}

static bool is_private_macro(const Node *node)
{
    return node->kind == N_MACRO_RULES && !node_attribute(node, "macro_export");
}

/* Numbers follow the source, so that what is read together shares a frame. */
static void number_all(Writer *w, const Node *node)
{
    if (node->kind == N_USE || node->kind == N_EXTERN_CRATE || is_private_macro(node))
        return;
    if (defines(w->resolver->session, node) ||
        (node_def(w->resolver->session, node) &&
         node_def(w->resolver->session, node)->kind != DEF_ITEM))
        number_of(w, node_def(w->resolver->session, node));
    if (defines(w->resolver->session, node) &&
        node_def(w->resolver->session, node)->kind == DEF_ITEM) {
        node_def(w->resolver->session, node)->lang = attribute_text(node, "lang");
        EACH (Def, parameter, node_def(w->resolver->session, node)->generics)
            number_of(w, parameter);
    }
    for (int i = 0; i < NODE_CHILDREN; i++)
        if (node->children[i])
            number_all(w, node->children[i]);
    EACH (Node, element, node->list)
        number_all(w, element);
}

static void put_number(Writer *w, guint64 number)
{
    store_put_number(w->store, NULL, number);
}

static void put_text(Writer *w, const char *text)
{
    store_put_text(w->store, text, text ? strlen(text) : 0);
}

static void put_tokens(Writer *w, TokenRange tokens)
{
    put_number(w, tokens.end - tokens.begin);
    for (const Token *token = tokens.begin; token < tokens.end; token++) {
        put_number(w, token->kind << 2 | token->raw << 1 | token->reserved);
        put_number(w, token->length);
        store_put_text(w->store, token->text,
                       token_is_literal(token) ? token->length : strlen(token->text));
        put_text(w, token->suffix);
    }
}

static bool is_bound_on(const Session *session, const Node *node, const char *lang_names)
{
    const Def *trait = node->kind == N_BOUND ? node_def(session, node->path) : NULL;
    return trait && trait->lang && vf_is_one_of(trait->lang, lang_names);
}

static bool is_listed(const Session *session, const Node *owner, const Node *element)
{
    if (owner->kind == N_IMPL)
        return owner->path && element->kind == N_ALIAS;
    /* Every type meets these bounds. */
    if (is_bound_on(session, element,
                    owner->kind == N_TYPE_DYN ? "destruct pointee_sized meta_sized" : "destruct"))
        return false;
    return owner->kind != N_MOD && owner->kind != N_EXTERN_BLOCK;
}

static void put_node(Writer *w, const Node *written, const Def *item);

static void put_part(Writer *w, const Node *node, const Def *item)
{
    if (defines(w->resolver->session, node)) {
        put_number(w, NODE_OF_DEF);
        put_number(w, number_of(w, node_def(w->resolver->session, node)));
    } else {
        put_node(w, node, item);
    }
}

static void put_list(Writer *w, const Node *owner, VfList list)
{
    guint count = 0;
    EACH (Node, element, list)
        count += element->kind == N_ATTRIBUTE || is_listed(w->resolver->session, owner, element);
    put_number(w, count);
    EACH (Node, element, list)
        if (element->kind == N_ATTRIBUTE || is_listed(w->resolver->session, owner, element))
            put_part(w, element, node_owner(w->resolver->session, owner));
}

static guint parts_of(const Session *session, const Node *node, const Def *item)
{
    bool has_tokens = node->kind == N_ATTRIBUTE || node->kind == N_MACRO_RULES;
    guint parts = (node->flags ? HAS_FLAGS : 0) | (node->name.text ? HAS_NAME : 0) |
                  (node->list.len ? HAS_LIST : 0) | (node_def(session, node) ? HAS_DEF : 0) |
                  (node_owner(session, node) != item ? HAS_ITEM : 0) |
                  (node->attributes.len ? HAS_ATTRIBUTES : 0);
    for (int i = 0; i < NODE_CHILDREN; i++)
        parts |= node->children[i] ? 1U << i : 0;
    return parts | (has_tokens                                   ? HAS_TOKENS
                    : node->token && node->kind != N_UNSUPPORTED ? HAS_TOKEN
                                                                 : 0);
}

/* The node as stable Rust would say it. */
static Node plain_form(Writer *w, const Node *node)
{
    Node plain = *node;
    if (node->kind == N_BOUND || node->kind == N_IMPL || node->kind == N_TRAIT)
        plain.flags &= ~F_CONST;
    if (is_bound_on(w->resolver->session, node, "pointee_sized meta_sized")) {
        plain.flags |= F_MAYBE;
        set_node_def(w->resolver->session, node->path, w->sized);
    }
    if (node->kind == N_MACRO) {
        plain.kind = N_MACRO_RULES;
        plain.tokens = token_inside(node->tokens.begin);
    }
    return plain;
}

static void put_node(Writer *w, const Node *written, const Def *item)
{
    Node node = plain_form(w, written);
    guint parts = parts_of(w->resolver->session, &node, item);
    put_number(w, node.kind);
    put_number(w, parts);
    if (parts & HAS_FLAGS)
        put_number(w, node.flags);
    if (parts & HAS_NAME)
        put_text(w, node.name.text);
    if (parts & HAS_DEF)
        put_number(w, number_of(w, node_def(w->resolver->session, &node)));
    if (parts & HAS_ITEM)
        put_number(w, number_of(w, node_owner(w->resolver->session, &node)));
    if (parts & (HAS_TOKEN | HAS_TOKENS))
        put_tokens(w, parts & HAS_TOKEN ? (TokenRange){node.token, node.token + 1} : node.tokens);
    for (int i = 0; i < NODE_CHILDREN; i++)
        if (node.children[i])
            put_part(w, node.children[i], node_owner(w->resolver->session, &node));
    if (parts & HAS_LIST)
        put_list(w, &node, node.list);
    if (parts & HAS_ATTRIBUTES)
        put_list(w, &node, node.attributes);
}

/* Whether the module may have names that its keys don't list. */
static bool is_open(Resolver *r, Def *module)
{
    EACH (Import, glob, module->globs) {
        const Def *source = lookup_import(r, glob, NS_TYPE).def;
        if (source && def_is_external(source) && glob->visible == r->crate->root)
            return true;
    }
    return lookup_in(r, module, intern(r->session, "?"), NS_TYPE).def;
}

static void put_def(Writer *w, Def *def)
{
    Resolver *r = w->resolver;
    bool is_primitive = def->kind == DEF_PRIMITIVE;
    put_number(w, def->kind);
    put_text(w, def->name);
    put_text(w, is_primitive ? NULL : crate_root(r, def)->name);
    put_text(w, def->lang);
    put_text(w, def_is(def, N_MOD) && is_open(r, def) ? LEFT_OUT : NULL);
    put_number(w,
               is_primitive || def->parent == r->crate->root ? ID_NONE : number_of(w, def->parent));
    put_number(w, number_of(w, def->visible));
    put_number(w, number_of(w, def->owner));
    put_number(w, number_of(w, def->block ? node_def(w->resolver->session, def->block) : NULL));
    put_number(w, def->index);
    put_number(w, def->inherited);
    put_number(w, def->generics.len);
    EACH (Def, parameter, def->generics)
        put_number(w, number_of(w, parameter));
    if (def->node)
        put_node(w, def->node, NULL);
}

GBytes *snapshot_write(Resolver *resolver)
{
    g_autoptr(StoreWriter) store = store_writer_new();
    g_autoptr(GPtrArray) defs = g_ptr_array_new();
    g_autoptr(GHashTable) primitives = g_hash_table_new(NULL, NULL);
    const Library *earlier = resolver->session->library;
    Writer w = {resolver, store, earlier ? earlier->next_id : 0, defs, primitives};
    g_ptr_array_set_size(defs, FIRST_ID);
    number_all(&w, resolver->crate->root->node);
    write_keys(&w);
    for (guint id = 0; id < defs->len; id++) {
        if (defs->pdata[id])
            put_def(&w, defs->pdata[id]);
        store_end_record(store);
    }
    store_put_number(store, "end", w.first_id + defs->len);
    return store_finish(store);
}
