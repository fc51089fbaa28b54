/* The kernel's requests. A lookup never waits for a side, because the kernel holds the directory
 * meanwhile and can't be interrupted; it gives a pending node, which getattr fills. With
 * default_permissions, every open of a pending node starts with a getattr. */
#include "internal.h"

#include <errno.h>
#include <limits.h>

/* A node's attributes never change, so the kernel may keep them. A name may come to stand for
 * another node, so entries get no time at all, and the kernel asks for each name each time. */
enum {
    ATTRIBUTE_TIMEOUT_SECONDS = 1 << 30
};

/* But for the root's, the id that we give the kernel is the node's address. */
static Node *node_of(const VfMount *mount, fuse_ino_t id)
{
    if (id == FUSE_ROOT_ID)
        return mount->root;
    return (Node *)(uintptr_t)id;
}

/* The kernel sends each request only for a node of a fitting mode, so its type has the function. */
static const NodeType *type_of(const Node *node)
{
    return &VF_NODE_TYPES[node->kind];
}

/* The node's owner, in the light of every write that has returned. */
static VfCorpusNode *fresh_owner(VfMount *mount, const Node *node)
{
    vf_engine_refresh(mount->engine);
    return vf_node_owner(mount, node);
}

static Node *look_up(VfMount *mount, Node *directory, const char *name)
{
    if (strlen(name) > NAME_MAX)
        return NULL;

    g_autoptr(VfCorpusNode) owner = fresh_owner(mount, directory);
    if (!owner)
        return NULL;
    return type_of(directory)->look_up(mount, directory, owner, name);
}

static double attribute_timeout(const Node *node)
{
    return vf_node_is_pending(node) ? 0 : ATTRIBUTE_TIMEOUT_SECONDS;
}

static void on_lookup(fuse_req_t request, fuse_ino_t parent, const char *name)
{
    /* We check the files that a side has read, and some may be in this mount. To answer ourselves
     * could deadlock. ENOMEM is the one error after which the kernel keeps its entry for others. */
    VfMount *mount = fuse_req_userdata(request);
    if (vf_is_own_thread(mount, request)) {
        fuse_reply_err(request, ENOMEM);
        return;
    }

    Node *node = look_up(mount, node_of(mount, parent), name);
    if (!node) {
        fuse_reply_err(request, ENOENT);
        return;
    }

    struct fuse_entry_param entry = {
        .ino = (uintptr_t)node,
        .attr_timeout = attribute_timeout(node),
    };
    entry.attr = vf_node_stat(mount, node);

    /* If the reply doesn't arrive, the kernel will never tell us to forget this reference. */
    if (fuse_reply_entry(request, &entry) != 0)
        vf_node_unref(mount, node, 1);
}

static void on_forget(fuse_req_t request, fuse_ino_t id, uint64_t lookups)
{
    VfMount *mount = fuse_req_userdata(request);
    vf_node_unref(mount, node_of(mount, id), lookups);
    fuse_reply_none(request);
}

/* Returns 0 or an errno. */
static int wait_until_filled(VfMount *mount, fuse_req_t request, Node *node)
{
    if (!vf_node_is_pending(node))
        return 0;

    /* The side may be the very one whose result it asks for. */
    if (vf_is_own_side(mount, request))
        return EDEADLK;

    g_autoptr(VfCorpusNode) owner = fresh_owner(mount, node);
    if (!owner)
        return ENOENT;

    Reader reader = {.mount = mount, .request = request};
    return type_of(node)->fill(&reader, node, owner);
}

static void on_getattr(fuse_req_t request, fuse_ino_t id, G_GNUC_UNUSED struct fuse_file_info *file)
{
    VfMount *mount = fuse_req_userdata(request);
    Node *node = node_of(mount, id);
    int failure = wait_until_filled(mount, request, node);
    if (failure) {
        fuse_reply_err(request, failure);
        return;
    }

    struct stat info = vf_node_stat(mount, node);
    fuse_reply_attr(request, &info, attribute_timeout(node));
}

static void reply_with_contents(VfMount *mount, fuse_req_t request, Node *link)
{
    int failure = wait_until_filled(mount, request, link);
    if (failure) {
        fuse_reply_err(request, failure);
        return;
    }

    g_autoptr(GString) target =
        vf_blob_read(mount->spill_file, &link->contents, 0, link->contents.size);
    if (target)
        fuse_reply_readlink(request, target->str);
    else
        fuse_reply_err(request, EIO);
}

static void on_readlink(fuse_req_t request, fuse_ino_t id)
{
    VfMount *mount = fuse_req_userdata(request);
    Node *node = node_of(mount, id);
    if (!type_of(node)->link_target) {
        reply_with_contents(mount, request, node);
        return;
    }

    g_autoptr(VfCorpusNode) owner = vf_node_owner(mount, node);
    if (owner)
        fuse_reply_readlink(request, type_of(node)->link_target(owner));
    else
        fuse_reply_err(request, ENOENT);
}

/* This answer tells the kernel to open files without asking, and to keep their pages. */
static void on_open(fuse_req_t request, G_GNUC_UNUSED fuse_ino_t id,
                    G_GNUC_UNUSED struct fuse_file_info *file)
{
    fuse_reply_err(request, ENOSYS);
}

static void on_read(fuse_req_t request, fuse_ino_t id, size_t size, off_t offset,
                    G_GNUC_UNUSED struct fuse_file_info *file)
{
    VfMount *mount = fuse_req_userdata(request);
    Node *node = node_of(mount, id);
    int failure = wait_until_filled(mount, request, node);
    if (failure) {
        fuse_reply_err(request, failure);
        return;
    }

    g_autoptr(GString) text =
        vf_blob_read(mount->spill_file, &node->contents, offset, (gint64)size);
    if (text)
        fuse_reply_buf(request, text->str, text->len);
    else
        fuse_reply_err(request, EIO);
}

/* An open directory has a buffer with its entries, which the kernel reads in parts. */
typedef struct {
    GString *buffer;
    bool is_unread; /* the buffer has been filled, and no part of it has been read */
    GList link;     /* in the mount's `open_directories` */
} OpenDirectory;

static OpenDirectory *open_directory_of(const struct fuse_file_info *file)
{
    return (OpenDirectory *)(uintptr_t)file->fh;
}

static OpenDirectory *new_open_directory(VfMount *mount)
{
    OpenDirectory *open = g_new(OpenDirectory, 1);
    *open = (OpenDirectory){.buffer = g_string_new(NULL), .link = {.data = open}};

    VF_LOCK_TO_END_OF_BLOCK(&mount->directories_lock);
    g_queue_push_tail_link(&mount->open_directories, &open->link);
    return open;
}

static void free_open_directory(VfMount *mount, OpenDirectory *open)
{
    VF_LOCK_TO_END_OF_BLOCK(&mount->directories_lock);
    g_queue_unlink(&mount->open_directories, &open->link);
    vf_string_free(open->buffer);
    g_free(open);
}

/* Returns 0 or an errno. To our own threads, every directory is empty: see on_lookup. */
static int list_directory(fuse_req_t request, const Node *directory, OpenDirectory *open)
{
    VfMount *mount = fuse_req_userdata(request);
    g_string_truncate(open->buffer, 0);
    if (vf_is_own_thread(mount, request))
        return 0;
    if (type_of(directory)->listing_waits && vf_is_own_side(mount, request))
        return EDEADLK;

    g_autoptr(VfCorpusNode) owner = fresh_owner(mount, directory);
    if (!owner)
        return 0;

    DirEntries entries = {.request = request, .directory = directory, .buffer = open->buffer};
    vf_dir_entries_add(&entries, ".", NODE_CORPUS_DIR);
    vf_dir_entries_add(&entries, "..", NODE_CORPUS_DIR);

    Reader reader = {.mount = mount, .request = request};
    return type_of(directory)->list(&reader, owner, &entries);
}

static void on_opendir(fuse_req_t request, fuse_ino_t id, struct fuse_file_info *file)
{
    VfMount *mount = fuse_req_userdata(request);
    const Node *directory = node_of(mount, id);
    OpenDirectory *open = new_open_directory(mount);

    /* The kernel holds the directory during a readdir, so a wait there would block its other
     * readers. */
    int failure = 0;
    if (type_of(directory)->listing_waits) {
        failure = list_directory(request, directory, open);
        open->is_unread = true;
    }
    if (failure) {
        fuse_reply_err(request, failure);
        free_open_directory(mount, open);
        return;
    }

    file->fh = (uintptr_t)open;
    if (fuse_reply_open(request, file) != 0)
        free_open_directory(mount, open);
}

static void on_readdir(fuse_req_t request, fuse_ino_t id, size_t size, off_t offset,
                       struct fuse_file_info *file)
{
    OpenDirectory *open = open_directory_of(file);
    GString *buffer = open->buffer;
    bool starts_anew = (offset == 0 || buffer->len == 0) && !open->is_unread;
    open->is_unread = false;

    int failure = 0;
    if (starts_anew)
        failure = list_directory(request, node_of(fuse_req_userdata(request), id), open);
    if (failure) {
        fuse_reply_err(request, failure);
        return;
    }

    /* A copy, as the reader may close the directory before the reply has returned. */
    size_t start = MIN((size_t)offset, buffer->len);
    size_t length = MIN(size, buffer->len - start);
    g_autoptr(GString) part = g_string_new_len(buffer->str + start, length);
    fuse_reply_buf(request, part->str, part->len);
}

static void on_releasedir(fuse_req_t request, G_GNUC_UNUSED fuse_ino_t id,
                          struct fuse_file_info *file)
{
    free_open_directory(fuse_req_userdata(request), open_directory_of(file));
    fuse_reply_err(request, 0);
}

static void on_destroy(void *data)
{
    VfMount *mount = data;
    while (!g_queue_is_empty(&mount->open_directories))
        free_open_directory(mount, g_queue_peek_head(&mount->open_directories));
}

static void on_ioctl(fuse_req_t request, G_GNUC_UNUSED fuse_ino_t id, unsigned command,
                     G_GNUC_UNUSED void *argument, G_GNUC_UNUSED struct fuse_file_info *file,
                     G_GNUC_UNUSED unsigned flags, G_GNUC_UNUSED const void *input,
                     G_GNUC_UNUSED size_t input_size, G_GNUC_UNUSED size_t output_size)
{
    const VfMount *mount = fuse_req_userdata(request);
    if (command == VF_IOCTL_PID)
        fuse_reply_ioctl(request, mount->pid, NULL, 0);
    else
        fuse_reply_err(request, ENOTTY);
}

const struct fuse_lowlevel_ops VF_OPERATIONS = {
    .destroy = on_destroy,
    .lookup = on_lookup,
    .forget = on_forget,
    .getattr = on_getattr,
    .readlink = on_readlink,
    .open = on_open,
    .read = on_read,
    .opendir = on_opendir,
    .readdir = on_readdir,
    .releasedir = on_releasedir,
    .ioctl = on_ioctl,
};
