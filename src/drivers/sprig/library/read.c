/* Reads the records of a snapshot; write.c is its mirror. A Def and its node exist, blank, from
 * when they are first referred to, so records can be read one at a time and in any order. */
#include "library/format.h"

typedef struct {
    Library *library;
    Session *session;
    const msgpack_object *next, *end;
} Reader;

static Def *refer_to(Library *library, guint32 id)
{
    VfArena *arena = library->session->arena;
    if (id == ID_NONE || id == ID_EVERYWHERE)
        return id ? library->session->root : NULL;
    Def *def = g_hash_table_lookup(library->defs, GUINT_TO_POINTER(id));
    if (def)
        return def;
    def = VF_NEW(arena, Def);
    def->id = id;
    g_hash_table_insert(library->defs, GUINT_TO_POINTER(id), def);
    vf_list_push(arena, &library->unread, def);
    return def;
}

static Node *node_of(Reader *in, Def *def)
{
    if (!def->node)
        def->node = node_new(in->session, N_UNSUPPORTED, (Span){0});
    return def->node;
}

static guint32 get_number(Reader *in)
{
    return in->next < in->end ? (guint32)(in->next++)->via.u64 : 0;
}

static Symbol get_text(Reader *in)
{
    const msgpack_object *text = in->next < in->end ? in->next++ : NULL;
    if (!text || text->type != MSGPACK_OBJECT_STR)
        return NULL;
    return intern_bytes(in->session, text->via.str.ptr, text->via.str.size);
}

static Def *get_def(Reader *in)
{
    return refer_to(in->library, get_number(in));
}

static TokenRange get_tokens(Reader *in)
{
    guint count = get_number(in);
    Token *tokens = VF_NEW_ARRAY(in->session->arena, Token, count + 1);
    for (Token *token = tokens; token < tokens + count; token++) {
        guint bits = get_number(in);
        *token = (Token){.kind = bits >> 2, .raw = bits & 2, .reserved = bits & 1};
        token->length = get_number(in);
        token->text = get_text(in);
        token->suffix = get_text(in);
    }
    tokens[count] = (Token){.kind = TOKEN_END, .text = ""};
    return (TokenRange){tokens, tokens + count};
}

static void get_node(Reader *in, Node *node, const Def *item);

static Node *get_part(Reader *in, const Def *item)
{
    NodeKind kind = get_number(in);
    if ((int)kind == NODE_OF_DEF)
        return node_of(in, get_def(in));
    Node *node = node_new(in->session, kind, (Span){0});
    get_node(in, node, item);
    return node;
}

static VfList list_of(Reader *in)
{
    guint count = get_number(in);
    return (VfList){count ? VF_NEW_ARRAY(in->session->arena, void *, count) : NULL, count, count};
}

static VfList get_list(Reader *in, const Def *item)
{
    VfList list = list_of(in);
    for (guint i = 0; i < list.len; i++)
        list.at[i] = get_part(in, item);
    return list;
}

static void get_node(Reader *in, Node *node, const Def *item)
{
    guint parts = get_number(in);
    node->flags = parts & HAS_FLAGS ? get_number(in) : 0;
    node->name.text = parts & HAS_NAME ? get_text(in) : NULL;
    set_node_def(in->session, node, parts & HAS_DEF ? get_def(in) : NULL);
    set_node_owner(in->session, node, parts & HAS_ITEM ? get_def(in) : item);
    if (parts & (HAS_TOKEN | HAS_TOKENS))
        node->tokens = get_tokens(in);
    for (int i = 0; i < NODE_CHILDREN; i++)
        if (parts & 1U << i)
            node->children[i] = get_part(in, node_owner(in->session, node));
    if (parts & HAS_LIST)
        node->list = get_list(in, node_owner(in->session, node));
    if (parts & HAS_ATTRIBUTES)
        node->attributes = get_list(in, node_owner(in->session, node));
}

static void read_record(Library *library, Def *def)
{
    const Layer *layer = library->layers.at[0];
    EACH (Layer, later, library->layers)
        layer = later->first_id <= def->id ? later : layer;
    msgpack_object_array record = store_record(layer->store, def->id - layer->first_id);
    if (!record.size) {
        def->unsupported = LEFT_OUT;
        return;
    }
    Reader *in = &(Reader){library, library->session, record.ptr, record.ptr + record.size};
    def->kind = get_number(in);
    def->name = get_text(in);
    def->crate_name = get_text(in);
    def->lang = get_text(in);
    def->open = get_text(in);
    def->parent = get_def(in);
    def->visible = get_def(in);
    def->owner = get_def(in);
    Def *block = get_def(in);
    def->block = block ? node_of(in, block) : NULL;
    def->index = get_number(in);
    def->inherited = get_number(in);
    def->generics = list_of(in);
    for (guint i = 0; i < def->generics.len; i++)
        def->generics.at[i] = get_def(in);
    if (in->next < in->end) {
        node_of(in, def)->kind = get_number(in);
        get_node(in, def->node, NULL);
    }
}

Def *read_def(Library *library, guint32 id)
{
    Def *def = refer_to(library, id);
    while (library->unread.len)
        read_record(library, library->unread.at[--library->unread.len]);
    /* Half an item is not safe to look at. */
    return library_is_damaged(library) ? NULL : def;
}
