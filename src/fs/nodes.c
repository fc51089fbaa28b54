/* The nodes that the kernel holds. */
#include "internal.h"

#include <limits.h>
#include <sys/stat.h>

/* No program sees a pending file's size. But the kernel may cut a read short by it, so it must not
 * be too small; too large is harmless. */
#define PENDING_SIZE ((off_t)1 << 32)

/* Spreads addresses over a hash table: a prime near 2^32 divided by the golden ratio. */
#define HASH_MULTIPLIER 2654435761U

enum {
    MALLOC_ALIGNMENT = 16,
    STAT_BLOCK_SIZE = 512,
    NANOSECONDS_PER_MICROSECOND = 1000
};

static unsigned hash_parent_and_name(const void *data)
{
    const Node *node = data;
    unsigned parent = (unsigned)((uintptr_t)node->parent / MALLOC_ALIGNMENT);
    return g_str_hash(node->name) + parent * HASH_MULTIPLIER;
}

static gboolean have_same_parent_and_name(const void *first, const void *second)
{
    const Node *a = first;
    const Node *b = second;
    return a->parent == b->parent && g_str_equal(a->name, b->name);
}

static Node *new_node(Node *parent, const char *name, NodeKind kind)
{
    size_t name_size = strlen(name) + 1;
    Node *node = g_malloc0(MAX(sizeof *node, offsetof(Node, name) + name_size));
    node->parent = parent;
    node->references = 1;
    node->kind = kind;
    memcpy(node->name, name, name_size);

    if (parent)
        parent->references++;
    return node;
}

void vf_nodes_init(VfMount *mount)
{
    mount->spill_file = vf_spill_file_new();
    mount->root = new_node(NULL, "", NODE_CORPUS_DIR);
    mount->current = g_hash_table_new(hash_parent_and_name, have_same_parent_and_name);
    mount->others = g_hash_table_new(NULL, NULL);
}

static void free_set_of_nodes(VfMount *mount, GHashTable *nodes)
{
    GHashTableIter iterator;
    void *key;
    g_hash_table_iter_init(&iterator, nodes);
    while (g_hash_table_iter_next(&iterator, &key, NULL)) {
        /* The spill file is about to go as a whole, so its blobs need not be freed one by one. */
        Node *node = key;
        if (node->contents.storage != BLOB_IN_FILE)
            vf_blob_free(mount->spill_file, &node->contents);
        g_free(node);
    }
    g_hash_table_unref(nodes);
}

void vf_nodes_clear(VfMount *mount)
{
    free_set_of_nodes(mount, mount->current);
    free_set_of_nodes(mount, mount->others);
    g_free(mount->root);
    vf_spill_file_free(mount->spill_file);
}

static Node *find_current(const VfMount *mount, Node *parent, const char *name)
{
    /* The set's keys are nodes, so we search with one that is built on the stack. */
    _Alignas(Node) char space[sizeof(Node) + NAME_MAX + 1];
    Node *key = (Node *)space;
    key->parent = parent;
    g_strlcpy(space + offsetof(Node, name), name, NAME_MAX + 1);
    return g_hash_table_lookup(mount->current, key);
}

static void make_current(VfMount *mount, Node *node)
{
    Node *outdated = g_hash_table_lookup(mount->current, node);
    if (outdated)
        g_hash_table_add(mount->others, outdated);

    g_hash_table_remove(mount->others, node);
    g_hash_table_add(mount->current, node);
}

Node *vf_node_get(VfMount *mount, Node *parent, const char *name, NodeKind kind)
{
    VF_LOCK_TO_END_OF_BLOCK(&mount->lock);
    Node *node = find_current(mount, parent, name);
    if (node && node->kind == kind) {
        node->references++;
        return node;
    }

    node = new_node(parent, name, kind);
    make_current(mount, node);
    return node;
}

Node *vf_node_get_version(VfMount *mount, Node *parent, const char *name, VfHash version)
{
    VF_LOCK_TO_END_OF_BLOCK(&mount->lock);
    Node *node = find_current(mount, parent, name);
    if (!node || node->kind != NODE_FILE || !vf_hash_equal(node->version, version))
        return NULL;

    node->references++;
    return node;
}

Node *vf_node_new_pending(VfMount *mount, Node *parent, const char *name, NodeKind kind)
{
    VF_LOCK_TO_END_OF_BLOCK(&mount->lock);
    Node *node = new_node(parent, name, kind);
    g_hash_table_add(mount->others, node);
    return node;
}

void vf_node_unref(VfMount *mount, Node *node, guint64 count)
{
    VF_LOCK_TO_END_OF_BLOCK(&mount->lock);
    while (node != mount->root) {
        node->references -= count;
        if (node->references > 0)
            return;

        bool was_current = !g_hash_table_remove(mount->others, node);
        if (was_current)
            g_hash_table_remove(mount->current, node);

        /* The node held one reference to its parent. */
        Node *parent = node->parent;
        vf_blob_free(mount->spill_file, &node->contents);
        g_free(node);
        node = parent;
        count = 1;
    }
}

bool vf_node_is_pending(const Node *node)
{
    return VF_NODE_TYPES[node->kind].fill && !node->is_filled;
}

static VfHash hash_path(const Node *parent, const char *name)
{
    VfHash hash = vf_hash(name, strlen(name));
    for (const Node *above = parent; above; above = above->parent)
        vf_hash_add_string(&hash, above->name);
    return hash;
}

/* The time since which the file has had these contents. The cache keeps it over remounts. */
static gint64 find_mtime(VfMount *mount, const Node *node, const GString *text)
{
    VfCache *cache = vf_engine_cache(mount->engine);
    VfHash contents = vf_hash(text->str, text->len);
    VfHash key = hash_path(node->parent, node->name);
    vf_hash_add_string(&key, vf_suite_root(vf_engine_suite(mount->engine)));

    VF_LOCK_TO_END_OF_BLOCK(&mount->mtime_lock);
    return vf_cache_mtime_of(cache, key, contents);
}

void vf_node_fill(VfMount *mount, Node *node, VfHash version, const GString *text)
{
    Blob contents = vf_blob_store(mount->spill_file, text);
    gint64 mtime = find_mtime(mount, node, text);

    VF_LOCK_TO_END_OF_BLOCK(&mount->lock);
    if (node->is_filled) {
        vf_blob_free(mount->spill_file, &contents);
        return;
    }

    node->version = version;
    node->contents = contents;
    node->mtime = mtime;
    node->is_filled = true;
    make_current(mount, node);
}

VfCorpusNode *vf_node_owner(const VfMount *mount, const Node *node)
{
    g_autoptr(GString) path = g_string_new(NULL);
    for (; node != mount->root; node = node->parent) {
        if (node->kind != NODE_CORPUS_DIR)
            continue;
        if (path->len > 0)
            g_string_prepend_c(path, '/');
        g_string_prepend(path, node->name);
    }
    return vf_suite_find(vf_engine_suite(mount->engine), path->str);
}

/* The same for all versions of a file, or cp and tar would take it for replaced while they read. */
ino_t vf_inode_number(const Node *parent, const char *name)
{
    guint64 number;
    VfHash hash = hash_path(parent, name);
    memcpy(&number, &hash, sizeof number);

    /* Positive also as a signed number, and never 0 or 1, which have special meanings. */
    return (number >> 1) | 2;
}

struct stat vf_node_stat(const VfMount *mount, const Node *node)
{
    gint64 mtime = mount->start_time;
    off_t size = 0;
    if (node->is_filled) {
        mtime = node->mtime;
        size = node->contents.size;
    } else if (S_ISREG(VF_NODE_TYPES[node->kind].mode)) {
        size = PENDING_SIZE;
    }

    const struct timespec time = {
        .tv_sec = mtime / G_USEC_PER_SEC,
        .tv_nsec = mtime % G_USEC_PER_SEC * NANOSECONDS_PER_MICROSECOND,
    };
    return (struct stat){
        .st_ino = vf_inode_number(node->parent, node->name),
        .st_mode = VF_NODE_TYPES[node->kind].mode,
        .st_nlink = 1,
        .st_uid = mount->uid,
        .st_gid = mount->gid,
        .st_size = size,
        .st_blocks = (size + STAT_BLOCK_SIZE - 1) / STAT_BLOCK_SIZE,
        .st_atim = time,
        .st_mtim = time,
        .st_ctim = time,
    };
}
