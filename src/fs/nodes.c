/* The nodes that the kernel holds. */
#include "internal.h"

#include <limits.h>
#include <sys/stat.h>

/* A pending file's size is never shown, but if a read outruns it, too large is harmless. */
#define PENDING_SIZE ((off_t)1 << 32)

static unsigned hash_node(const void *node)
{
    return g_str_hash(((const Node *)node)->name) +
           (unsigned)((uintptr_t)((const Node *)node)->parent >> 4) * 2654435761U;
}

static int same_name(const void *a, const void *b)
{
    return ((const Node *)a)->parent == ((const Node *)b)->parent &&
           g_str_equal(((const Node *)a)->name, ((const Node *)b)->name);
}

static Node *node_new(Node *parent, const char *name, NodeKind kind)
{
    size_t size = strlen(name) + 1;
    Node *node = g_malloc0(MAX(sizeof *node, offsetof(Node, name) + size));
    node->parent = parent;
    node->holds = 1;
    node->kind = kind;
    memcpy(node->name, name, size);
    if (parent)
        parent->holds++;
    return node;
}

static void node_free(VfMount *mount, Node *node)
{
    vf_shelf_drop(mount->shelf, &node->body);
    g_free(node);
}

void vf_nodes_start(VfMount *mount)
{
    mount->shelf = vf_shelf_new();
    mount->root = node_new(NULL, "", NODE_PLACE);
    mount->current = g_hash_table_new(hash_node, same_name);
    mount->others = g_hash_table_new(NULL, NULL);
}

void vf_nodes_finish(VfMount *mount)
{
    GHashTable *tables[] = {mount->current, mount->others};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
        GHashTableIter each;
        void *node;
        for (g_hash_table_iter_init(&each, tables[i]); g_hash_table_iter_next(&each, &node, NULL);)
            if (((Node *)node)->body.is_in_memory)
                node_free(mount, node);
            else
                g_free(node);
        g_hash_table_unref(tables[i]);
    }
    g_free(mount->root);
    vf_shelf_free(mount->shelf);
}

static Node *current_node(const VfMount *mount, Node *parent, const char *name)
{
    _Alignas(Node) char space[sizeof(Node) + NAME_MAX + 1];
    Node *key = (Node *)space;
    key->parent = parent;
    g_strlcpy(space + offsetof(Node, name), name, NAME_MAX + 1);
    return g_hash_table_lookup(mount->current, key);
}

static void make_current(VfMount *mount, Node *node)
{
    Node *before = g_hash_table_lookup(mount->current, node);
    if (before)
        g_hash_table_add(mount->others, before);
    g_hash_table_remove(mount->others, node);
    g_hash_table_add(mount->current, node);
}

Node *vf_node_get(VfMount *mount, Node *parent, const char *name, NodeKind kind)
{
    VF_LOCK_TO_END_OF_BLOCK(&mount->lock);
    Node *node = current_node(mount, parent, name);
    if (node && node->kind == kind)
        node->holds++;
    else
        make_current(mount, node = node_new(parent, name, kind));
    return node;
}

Node *vf_node_of_version(VfMount *mount, Node *parent, const char *name, VfHash version)
{
    VF_LOCK_TO_END_OF_BLOCK(&mount->lock);
    Node *node = current_node(mount, parent, name);
    if (!node || node->kind != NODE_FILE || !vf_hash_equal(node->version, version))
        return NULL;
    node->holds++;
    return node;
}

Node *vf_node_pending(VfMount *mount, Node *parent, const char *name)
{
    VF_LOCK_TO_END_OF_BLOCK(&mount->lock);
    Node *node = node_new(parent, name, NODE_FILE);
    g_hash_table_add(mount->others, node);
    return node;
}

static VfHash path_hash(const Node *parent, const char *name)
{
    VfHash hash = vf_hash(name, strlen(name));
    for (; parent; parent = parent->parent)
        vf_hash_add_string(&hash, parent->name);
    return hash;
}

/* The time since which the file has had these contents, also over remounts. */
static gint64 time_of_contents(const VfMount *mount, const Node *node, const GString *text)
{
    VfCache *cache = vf_engine_cache(mount->engine);
    VfHash key = path_hash(node->parent, node->name), contents = vf_hash(text->str, text->len);
    vf_hash_add_string(&key, vf_suite_root(vf_engine_suite(mount->engine)));
    return vf_cache_mtime_of(cache, key, contents);
}

void vf_node_fill(VfMount *mount, Node *node, VfHash version, const GString *text)
{
    Body body = vf_shelf_put(mount->shelf, text);
    g_mutex_lock(&mount->clock_lock);
    gint64 mtime = time_of_contents(mount, node, text);
    g_mutex_unlock(&mount->clock_lock);
    VF_LOCK_TO_END_OF_BLOCK(&mount->lock);
    if (node->is_filled) {
        vf_shelf_drop(mount->shelf, &body);
        return;
    }
    node->version = version;
    node->body = body;
    node->mtime = mtime;
    node->is_filled = true;
    make_current(mount, node);
}

void vf_node_release(VfMount *mount, Node *node, guint64 holds)
{
    VF_LOCK_TO_END_OF_BLOCK(&mount->lock);
    while (node != mount->root && !(node->holds -= holds)) {
        Node *parent = node->parent;
        if (!g_hash_table_remove(mount->others, node))
            g_hash_table_remove(mount->current, node);
        node_free(mount, node);
        node = parent;
        holds = 1;
    }
}

char *vf_node_path(const Node *node)
{
    GString *path = g_string_new(NULL);
    for (; node->parent; node = node->parent)
        if (node->kind == NODE_PLACE)
            g_string_prepend(path->len ? g_string_prepend_c(path, '/') : path, node->name);
    return g_string_free(path, FALSE);
}

/* The same for all versions of a file, or cp and tar would take it for replaced while they read. */
ino_t vf_inode_number(const Node *parent, const char *name)
{
    guint64 number;
    VfHash hash = path_hash(parent, name);
    memcpy(&number, &hash, sizeof number);
    return number >> 1 | 2;
}

struct stat vf_node_stat(const VfMount *mount, const Node *node)
{
    static const mode_t MODES[] = {S_IFDIR | 0755, S_IFDIR | 0755, S_IFLNK | 0777, S_IFREG | 0644};
    bool is_filled = node->is_filled;
    gint64 time = is_filled ? node->mtime : mount->started;
    struct stat info = {
        .st_ino = vf_inode_number(node->parent, node->name),
        .st_mode = MODES[node->kind],
        .st_nlink = 1,
        .st_uid = mount->uid,
        .st_gid = mount->gid,
        .st_size = is_filled                 ? node->body.size
                   : node->kind == NODE_FILE ? PENDING_SIZE
                                             : 0,
        .st_mtim = {time / G_USEC_PER_SEC, time % G_USEC_PER_SEC * 1000},
    };
    info.st_blocks = (info.st_size + 511) / 512;
    info.st_atim = info.st_ctim = info.st_mtim;
    return info;
}
