/* The kernel's requests. A lookup never waits for a side, because the kernel holds the directory
 * meanwhile and can't be interrupted; it gives a pending node, which getattr fills. With
 * default_permissions, every open of a pending node starts with a getattr. */
#include "internal.h"

#include <errno.h>
#include <limits.h>
#include <sys/stat.h>

#define HIDDEN_NAME ".verdict"
#define SOURCE_NAME "source"

/* A node's attributes never change, so the kernel may keep them. Names it must ask for each time.
 */
enum {
    FOR_EVER = 1 << 30
};

static Node *node_of(fuse_req_t request, fuse_ino_t id)
{
    return id == FUSE_ROOT_ID ? ((VfMount *)fuse_req_userdata(request))->root
                              : (Node *)(uintptr_t)id;
}

static bool is_pending(const Node *node)
{
    return node->kind == NODE_FILE && !node->is_filled;
}

static VfCorpusNode *place_of(VfMount *mount, const Node *node)
{
    g_autofree char *path = vf_node_path(node);
    vf_engine_refresh(mount->engine);
    return vf_suite_find(vf_engine_suite(mount->engine), path);
}

static const VfFile *file_named(const VfCorpusNode *place, const Node *parent, const char *name)
{
    for (const VfFile *file = vf_files_of(place); file->name; file++) {
        if (file->is_hidden != (parent->kind == NODE_HIDDEN) || !g_str_has_suffix(name, file->name))
            continue;
        g_autofree char *its_name = vf_file_name(file, place);
        if (g_str_equal(its_name, name))
            return file;
    }
    return NULL;
}

static bool fill_from_verdict(VfMount *mount, Node *node, const VfFile *file, VfVerdict *verdict,
                              const VfWait *wait)
{
    g_autoptr(GString) text = vf_render_fixture_file(mount->engine, file, verdict, wait);
    if (text)
        vf_node_fill(mount, node, vf_verdict_version(verdict), text);
    return text;
}

static Node *look_up_file(VfMount *mount, Node *parent, const char *name, const VfCorpusNode *place,
                          const VfFile *file)
{
    const VfWait at_once = {VF_CACHED_ONLY};
    g_auto(VfVerdict) verdict = {0};
    bool is_cached =
        place->kind == VF_CORPUS_FIXTURE &&
        vf_engine_evaluate(mount->engine, place->fixture, file->sides, &at_once, &verdict);
    Node *node =
        is_cached ? vf_node_of_version(mount, parent, name, vf_verdict_version(&verdict)) : NULL;
    if (node)
        return node;
    node = vf_node_pending(mount, parent, name);
    if (is_cached)
        fill_from_verdict(mount, node, file, &verdict, &at_once);
    return node;
}

static Node *look_up(VfMount *mount, Node *parent, const char *name)
{
    g_autoptr(VfCorpusNode) place = place_of(mount, parent);
    if (!place)
        return NULL;
    if (parent->kind == NODE_PLACE && g_str_equal(name, HIDDEN_NAME))
        return vf_node_get(mount, parent, name, NODE_HIDDEN);
    if (parent->kind == NODE_HIDDEN && place->kind == VF_CORPUS_FIXTURE &&
        g_str_equal(name, SOURCE_NAME))
        return vf_node_get(mount, parent, name, NODE_SOURCE);
    const VfFile *file = file_named(place, parent, name);
    if (file)
        return look_up_file(mount, parent, name, place, file);
    g_autofree char *path = vf_path_join(place->path, name);
    g_autoptr(VfCorpusNode) child =
        parent->kind == NODE_PLACE ? vf_suite_find(vf_engine_suite(mount->engine), path) : NULL;
    return child ? vf_node_get(mount, parent, name, NODE_PLACE) : NULL;
}

static void on_lookup(fuse_req_t request, fuse_ino_t parent, const char *name)
{
    VfMount *mount = fuse_req_userdata(request);
    /* We look at what a side reads, and it may read here. Of all refusals, only this one leaves the
     * kernel's entry alone. */
    if (vf_is_own_thread(mount, request)) {
        fuse_reply_err(request, ENOMEM);
        return;
    }
    Node *node = strlen(name) <= NAME_MAX ? look_up(mount, node_of(request, parent), name) : NULL;
    if (!node) {
        fuse_reply_err(request, ENOENT);
        return;
    }
    struct fuse_entry_param entry = {.ino = (uintptr_t)node,
                                     .attr_timeout = is_pending(node) ? 0 : FOR_EVER};
    entry.attr = vf_node_stat(mount, node);
    if (fuse_reply_entry(request, &entry) != 0)
        vf_node_release(mount, node, 1);
}

static void on_forget(fuse_req_t request, fuse_ino_t id, uint64_t lookups)
{
    vf_node_release(fuse_req_userdata(request), node_of(request, id), lookups);
    fuse_reply_none(request);
}

static bool fill_from_folder(VfMount *mount, Node *node, const VfFile *file,
                             const VfCorpusNode *folder, const VfWait *wait)
{
    g_autoptr(GString) text = vf_render_folder_file(mount->engine, file, folder, wait);
    if (text)
        vf_node_fill(mount, node, (VfHash){0}, text);
    return text;
}

/* Returns 0 or an errno. */
static int await_contents(fuse_req_t request, Node *node)
{
    VfMount *mount = fuse_req_userdata(request);
    if (!is_pending(node))
        return 0;
    if (vf_is_own_side(mount, request))
        return EDEADLK;
    g_autoptr(VfCorpusNode) place = place_of(mount, node);
    const VfFile *file = place ? file_named(place, node->parent, node->name) : NULL;
    if (!file)
        return ENOENT;
    Reader reader = {mount, request};
    VfWait wait = {place->kind == VF_CORPUS_FIXTURE ? VF_URGENT : VF_BATCH, vf_reader_gave_up,
                   &reader};
    g_auto(VfVerdict) verdict = {0};
    if (place->kind == VF_CORPUS_FIXTURE)
        vf_engine_note_miss(mount->engine, place->fixture, file->sides);
    bool is_filled =
        place->kind == VF_CORPUS_FIXTURE
            ? vf_engine_evaluate(mount->engine, place->fixture, file->sides, &wait, &verdict) &&
                  fill_from_verdict(mount, node, file, &verdict, &wait)
            : fill_from_folder(mount, node, file, place, &wait);
    return is_filled ? 0 : reader.failure ? reader.failure : EIO;
}

static void on_getattr(fuse_req_t request, fuse_ino_t id, G_GNUC_UNUSED struct fuse_file_info *file)
{
    Node *node = node_of(request, id);
    int failure = await_contents(request, node);
    struct stat info = vf_node_stat(fuse_req_userdata(request), node);
    if (failure)
        fuse_reply_err(request, failure);
    else
        fuse_reply_attr(request, &info, FOR_EVER);
}

static void on_readlink(fuse_req_t request, fuse_ino_t id)
{
    VfMount *mount = fuse_req_userdata(request);
    g_autofree char *path = vf_node_path(node_of(request, id));
    g_autoptr(VfCorpusNode) place = vf_suite_find(vf_engine_suite(mount->engine), path);
    if (place)
        fuse_reply_readlink(request, place->source);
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
    Node *node = node_of(request, id);
    int failure = await_contents(request, node);
    g_autoptr(GString) text =
        failure ? NULL : vf_shelf_read(mount->shelf, &node->body, offset, (gint64)size);
    if (text)
        fuse_reply_buf(request, text->str, text->len);
    else
        fuse_reply_err(request, failure ? failure : EIO);
}

static void add_entry(fuse_req_t request, GString *listing, const Node *parent, const char *name,
                      mode_t type)
{
    struct stat info = {.st_ino = vf_inode_number(parent, name), .st_mode = type};
    size_t start = listing->len, size = fuse_add_direntry(request, NULL, 0, name, NULL, 0);
    g_string_set_size(listing, start + size);
    fuse_add_direntry(request, listing->str + start, size, name, &info, (off_t)listing->len);
}

static void list(fuse_req_t request, GString *listing, const Node *node, const VfCorpusNode *place)
{
    VfMount *mount = fuse_req_userdata(request);
    add_entry(request, listing, node, ".", S_IFDIR);
    add_entry(request, listing, node, "..", S_IFDIR);
    for (const VfFile *file = vf_files_of(place); file->name; file++) {
        g_autofree char *name = vf_file_name(file, place);
        if (file->is_hidden == (node->kind == NODE_HIDDEN))
            add_entry(request, listing, node, name, S_IFREG);
    }
    if (node->kind == NODE_HIDDEN && place->kind == VF_CORPUS_FIXTURE)
        add_entry(request, listing, node, SOURCE_NAME, S_IFLNK);
    if (node->kind == NODE_HIDDEN)
        return;
    g_autoptr(GPtrArray) children = vf_suite_children(vf_engine_suite(mount->engine), place);
    if (place->kind != VF_CORPUS_FIXTURE)
        vf_engine_note_listing(mount->engine, place);
    for (guint i = 0; i < children->len; i++) {
        const char *path = ((VfCorpusNode *)children->pdata[i])->path;
        add_entry(request, listing, node, vf_path_below(path, place->path), S_IFDIR);
    }
    /* Last, so that a walk gives its first results before it waits for the folder's summary. */
    add_entry(request, listing, node, HIDDEN_NAME, S_IFDIR);
}

static void on_opendir(fuse_req_t request, G_GNUC_UNUSED fuse_ino_t id, struct fuse_file_info *file)
{
    GString *listing = g_string_new(NULL);
    file->fh = (uintptr_t)listing;
    if (fuse_reply_open(request, file) != 0)
        vf_string_free(listing);
}

static void on_readdir(fuse_req_t request, fuse_ino_t id, size_t size, off_t offset,
                       struct fuse_file_info *file)
{
    VfMount *mount = fuse_req_userdata(request);
    GString *listing = (GString *)(uintptr_t)file->fh;
    if (offset == 0 || !listing->len) {
        g_autoptr(VfCorpusNode) place =
            vf_is_own_thread(mount, request) ? NULL : place_of(mount, node_of(request, id));
        g_string_truncate(listing, 0);
        if (place)
            list(request, listing, node_of(request, id), place);
    }
    size_t start = MIN((size_t)offset, listing->len);
    /* A copy, as the reader may close the directory before the reply has returned. */
    g_autoptr(GString) part =
        g_string_new_len(listing->str + start, MIN(size, listing->len - start));
    fuse_reply_buf(request, part->str, part->len);
}

static void on_releasedir(fuse_req_t request, G_GNUC_UNUSED fuse_ino_t id,
                          struct fuse_file_info *file)
{
    vf_string_free((GString *)(uintptr_t)file->fh);
    fuse_reply_err(request, 0);
}

static void on_ioctl(fuse_req_t request, G_GNUC_UNUSED fuse_ino_t id, unsigned command,
                     G_GNUC_UNUSED void *argument, G_GNUC_UNUSED struct fuse_file_info *file,
                     G_GNUC_UNUSED unsigned flags, G_GNUC_UNUSED const void *input,
                     G_GNUC_UNUSED size_t input_size, G_GNUC_UNUSED size_t output_size)
{
    if (command == VF_IOCTL_PID)
        fuse_reply_ioctl(request, ((VfMount *)fuse_req_userdata(request))->pid, NULL, 0);
    else
        fuse_reply_err(request, ENOTTY);
}

const struct fuse_lowlevel_ops VF_OPERATIONS = {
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
