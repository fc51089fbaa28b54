/* Reads the records of a snapshot; metadata/write.c is its mirror. A Def and its node exist, blank,
 * from when they are first referred to, so records can be read one at a time and in any order. */
#include "library/format.h"

typedef struct {
    Library *library;
    Session *session;
    const msgpack_object *next, *end;
} Decoder;

static Def *refer_to(Library *library, DefId id)
{
    if (id == ID_NONE)
        return NULL;
    if (id == ID_EVERYWHERE)
        return library->session->root;

    Def *def = g_hash_table_lookup(library->defs, &id);
    if (def)
        return def;

    VfArena *arena = library->session->arena;
    def = VF_NEW(arena, Def);
    def->id = id;
    g_hash_table_insert(library->defs, &def->id, def);
    vf_list_push(arena, &library->unread, def);
    return def;
}

static Node *node_of(Decoder *in, Def *def)
{
    if (!def->node)
        def->node = node_new(in->session, N_UNSUPPORTED, (Span){0});
    return def->node;
}

/* NULL at the record's end. */
static const msgpack_object *get_object(Decoder *in)
{
    if (in->next == in->end)
        return NULL;
    return in->next++;
}

static guint64 get_number(Decoder *in)
{
    const msgpack_object *number = get_object(in);
    return number ? number->via.u64 : 0;
}

static Symbol get_text(Decoder *in)
{
    const msgpack_object *text = get_object(in);
    if (!text || text->type != MSGPACK_OBJECT_STR)
        return NULL;
    return intern_bytes(in->session, text->via.str.ptr, text->via.str.size);
}

static Def *get_def(Decoder *in)
{
    return refer_to(in->library, get_number(in));
}

static void get_token(Decoder *in, Token *token)
{
    guint bits = get_number(in);
    token->kind = bits >> TOKEN_FLAG_BITS;
    token->raw = bits & TOKEN_IS_RAW;
    token->reserved = bits & TOKEN_IS_RESERVED;

    token->length = get_number(in);
    token->text = get_text(in);
    token->suffix = get_text(in);
}

static TokenRange get_tokens(Decoder *in)
{
    guint count = get_number(in);
    Token *tokens = VF_NEW_ARRAY(in->session->arena, Token, count + 1);
    for (guint i = 0; i < count; i++)
        get_token(in, &tokens[i]);

    tokens[count] = (Token){.kind = TOKEN_END, .text = ""};
    return (TokenRange){.begin = tokens, .end = tokens + count};
}

/* A list of the length that comes next, for the caller to fill. */
static VfList get_blank_list(Decoder *in)
{
    guint count = get_number(in);
    if (count == 0)
        return (VfList){0};

    VfList list = {.at = VF_NEW_ARRAY(in->session->arena, void *, count), .len = count};
    return list_copy(list);
}

static void fill_node(Decoder *in, Node *node, const Def *owner);

static Node *get_child(Decoder *in, const Def *owner)
{
    guint kind = get_number(in);
    if (kind == NODE_OF_DEF)
        return node_of(in, get_def(in));

    Node *node = node_new(in->session, kind, (Span){0});
    fill_node(in, node, owner);
    return node;
}

static VfList get_children(Decoder *in, const Def *owner)
{
    VfList list = get_blank_list(in);
    for (guint i = 0; i < list.len; i++)
        list.at[i] = get_child(in, owner);
    return list;
}

/* `owner` is that of the node around this one. */
static void fill_node(Decoder *in, Node *node, const Def *owner)
{
    guint parts = get_number(in);
    if (parts & HAS_FLAGS)
        node->flags = get_number(in);
    if (parts & HAS_NAME)
        node->name.text = get_text(in);
    if (parts & HAS_DEF)
        set_node_def(in->session, node, get_def(in));
    if (parts & HAS_OWNER)
        owner = get_def(in);
    set_node_owner(in->session, node, owner);

    if (parts & (HAS_TOKEN | HAS_TOKENS))
        node->tokens = get_tokens(in);

    for (int i = 0; i < NODE_CHILDREN; i++) {
        if (parts & 1U << i)
            node->children[i] = get_child(in, owner);
    }
    if (parts & HAS_LIST)
        node->list = get_children(in, owner);
    if (parts & HAS_ATTRIBUTES)
        node->attributes = get_children(in, owner);
}

static void fill_def(Decoder *in, Def *def)
{
    def->kind = get_number(in);
    def->name = get_text(in);
    def->crate_name = get_text(in);
    def->lang = get_text(in);
    def->open = get_text(in);

    def->parent = get_def(in);
    def->visible = get_def(in);
    def->owner = get_def(in);
    Def *extern_block = get_def(in);
    if (extern_block)
        def->block = node_of(in, extern_block);

    def->index = get_number(in);
    def->inherited = get_number(in);
    def->generics = get_blank_list(in);
    for (guint i = 0; i < def->generics.len; i++)
        def->generics.at[i] = get_def(in);

    bool has_node = in->next < in->end;
    if (has_node) {
        Node *node = node_of(in, def);
        node->kind = get_number(in);
        fill_node(in, node, NULL);
    }
}

static void read_record(Library *library, Def *def)
{
    if (def->id == ID_PROCEDURAL_MACRO) {
        def->unsupported = "procedural macro";
        return;
    }

    const LoadedSnapshot *snapshot = snapshot_of(library, def->id);
    msgpack_object_array record = {0};
    if (snapshot)
        record = store_record(snapshot->store, def->id % (1U << RECORD_BITS));

    if (record.size == 0) {
        def->unsupported = LEFT_OUT;
        return;
    }

    Decoder in = {
        .library = library,
        .session = library->session,
        .next = record.ptr,
        .end = record.ptr + record.size,
    };
    fill_def(&in, def);
}

Def *read_def(Library *library, DefId id)
{
    Def *def = refer_to(library, id);
    while (library->unread.len > 0) {
        library->unread.len--;
        read_record(library, library->unread.at[library->unread.len]);
    }

    /* Half an item is not safe to look at. */
    if (library_is_damaged(library))
        return NULL;
    return def;
}
