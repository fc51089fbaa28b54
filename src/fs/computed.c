/* Answers requests from computed trees. A lookup can't wait, so it accepts any name that may exist,
 * and the getattr that follows finds out.
 *
 * One command may walk many paths of a tree, as `ls -l` does. To build the
 * tree for each would take quadratic time. So the mount keeps the last few, and a path needs a new
 * tree only if the fixture that its entry depends on has changed. */
#include "computed.h"

#include <errno.h>

enum {
    MAX_KEPT_TREES = 8
};

/* Counted and immutable. */
typedef struct {
    ino_t root_inode;
    TreeEntry *root;
} Tree;

static void clear_tree(void *data)
{
    Tree *tree = data;
    vf_tree_entry_free(tree->root);
}

static void unref_tree(Tree *tree)
{
    g_atomic_rc_box_release_full(tree, clear_tree);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tree, unref_tree)

void vf_forget_trees(VfMount *mount)
{
    g_queue_clear_full(&mount->trees, (GDestroyNotify)unref_tree);
}

static Tree *find_kept_tree_locked(const VfMount *mount, ino_t root_inode)
{
    for (GList *link = mount->trees.head; link; link = link->next) {
        Tree *tree = link->data;
        if (tree->root_inode == root_inode)
            return tree;
    }
    return NULL;
}

static Tree *find_kept_tree(VfMount *mount, const Node *root)
{
    VF_LOCK_TO_END_OF_BLOCK(&mount->trees_lock);
    Tree *tree = find_kept_tree_locked(mount, vf_inode_number(root->parent, root->name));
    return tree ? g_atomic_rc_box_acquire(tree) : NULL;
}

static void keep_tree(VfMount *mount, Tree *tree)
{
    VF_LOCK_TO_END_OF_BLOCK(&mount->trees_lock);
    Tree *replaced = find_kept_tree_locked(mount, tree->root_inode);
    if (!replaced && mount->trees.length == MAX_KEPT_TREES)
        replaced = g_queue_peek_tail(&mount->trees);

    if (replaced) {
        g_queue_remove(&mount->trees, replaced);
        unref_tree(replaced);
    }
    g_queue_push_head(&mount->trees, g_atomic_rc_box_acquire(tree));
}

/* A node of a tree, and who asks about it. */
typedef struct {
    VfMount *mount;
    const VfCorpusNode *owner;
    const Node *root, *node;
    guint depth;
    const TreeType *type; /* NULL if the owner has no such directory any more */
    VfWait wait;
} Request;

/* `reader` is NULL for a request that doesn't wait. */
static Request request_for(VfMount *mount, Reader *reader, const Node *node,
                           const VfCorpusNode *owner)
{
    Request request = {.mount = mount, .owner = owner, .root = node, .node = node};
    while (request.root->kind != NODE_COMPUTED_ROOT) {
        request.root = request.root->parent;
        request.depth++;
    }

    const Node *root = request.root;
    const MountedFile *file = vf_mounted_file_find(root->parent->kind, owner, root->name);
    if (file)
        request.type = file->tree;

    VfPriority priority = owner->kind == VF_CORPUS_FIXTURE ? VF_URGENT : VF_BATCH;
    request.wait = (VfWait){.priority = priority, .gave_up = vf_reader_gave_up, .data = reader};
    return request;
}

/* NULL if the wait was given up. */
static Tree *build_tree(const Request *request)
{
    const Node *root = request->root;
    g_autoptr(Tree) tree = g_atomic_rc_box_new(Tree);
    tree->root_inode = vf_inode_number(root->parent, root->name);
    tree->root = vf_tree_entry_new(g_strdup(root->name), NODE_COMPUTED_ROOT, NULL);
    if (!request->type->build(tree->root, request->mount->engine, request->owner, &request->wait))
        return NULL;

    keep_tree(request->mount, tree);
    return g_steal_pointer(&tree);
}

static const TreeEntry *entry_of(const Tree *tree, const Node *node)
{
    if (node->kind == NODE_COMPUTED_ROOT)
        return tree->root;
    return vf_tree_entry_child(entry_of(tree, node->parent), node->name);
}

static bool is_still_right(const Request *request, const TreeEntry *entry)
{
    if (!entry || !entry->fixture_path)
        return false;

    VfEngine *engine = request->mount->engine;
    g_autoptr(VfFixture) fixture =
        vf_suite_find_fixture(vf_engine_suite(engine), entry->fixture_path);
    if (!fixture)
        return false;

    g_auto(VfVerdict) verdict = {0};
    VfHash version;
    return vf_engine_evaluate(engine, fixture, VF_BOTH_SIDES, &request->wait, &verdict) &&
           request->type->find_version(engine, &verdict, &request->wait, &version) &&
           vf_hash_equal(version, entry->version);
}

/* A tree that is right about the request's node. NULL if the wait was given up. */
static Tree *get_tree(const Request *request)
{
    g_autoptr(Tree) kept = find_kept_tree(request->mount, request->root);
    if (kept && is_still_right(request, entry_of(kept, request->node)))
        return g_steal_pointer(&kept);
    return build_tree(request);
}

Node *vf_look_up_computed(VfMount *mount, Node *directory, const VfCorpusNode *owner,
                          const char *name)
{
    /* No entry starts with a dot, and many a shell's prompt looks for `.git`. */
    Request request = request_for(mount, NULL, directory, owner);
    if (!request.type || name[0] == '.')
        return NULL;

    NodeKind kind = request.type->kind_at(request.depth + 1, name);
    if (kind == NODE_COMPUTED_DIR)
        return vf_node_get(mount, directory, name, kind);
    return vf_node_new_pending(mount, directory, name, kind);
}

int vf_list_computed(Reader *reader, const VfCorpusNode *owner, DirEntries *entries)
{
    Request request = request_for(reader->mount, reader, entries->directory, owner);
    if (!request.type)
        return ENOENT;

    g_autoptr(Tree) tree = NULL;
    if (request.type->is_about_one_fixture)
        tree = get_tree(&request);
    else
        tree = build_tree(&request);
    if (!tree)
        return vf_reader_errno(reader);

    const TreeEntry *directory = entry_of(tree, request.node);
    if (!directory)
        return ENOENT;

    for (guint i = 0; directory->children && i < directory->children->len; i++) {
        const TreeEntry *child = directory->children->pdata[i];
        vf_dir_entries_add(entries, child->name, child->kind);
    }
    return 0;
}

int vf_fill_computed(Reader *reader, Node *node, const VfCorpusNode *owner)
{
    Request request = request_for(reader->mount, reader, node, owner);
    if (!request.type)
        return ENOENT;

    g_autoptr(Tree) tree = get_tree(&request);
    if (!tree)
        return vf_reader_errno(reader);

    const TreeEntry *entry = entry_of(tree, node);
    if (!entry)
        return ENOENT;

    /* A directory stays pending, so the kernel asks each time whether it is still there. */
    if (entry->contents)
        vf_node_fill(reader->mount, node, entry->version, entry->contents);
    return 0;
}
