/* The lookup, listing and contents of each kind of node. Their table is at the end. */
#include "computed.h"

#include <errno.h>
#include <sys/stat.h>

/* Files */

/* Zero for a file that has no version. False if the wait was given up. */
static bool get_version(VfEngine *engine, const MountedFile *file, VfVerdict *verdict,
                        const VfWait *wait, VfHash *version)
{
    if (file->version)
        return file->version(engine, verdict, wait, version);

    *version = file->write_waiting ? (VfHash){0} : vf_verdict_version(verdict);
    return true;
}

static bool fill_from_verdict(VfMount *mount, Node *node, const MountedFile *file,
                              VfVerdict *verdict, const VfWait *wait)
{
    VfHash before;
    if (!get_version(mount->engine, file, verdict, wait, &before))
        return false;

    g_autoptr(GString) text = vf_render_fixture_file(mount->engine, file, verdict, wait);
    if (!text)
        return false;

    /* If the verdict or the renderer has changed meanwhile, the text may be of either version. */
    const VfWait no_wait = {.priority = VF_CACHED_ONLY};
    VfHash after;
    bool has_version =
        get_version(mount->engine, file, verdict, &no_wait, &after) && vf_hash_equal(before, after);
    vf_node_fill(mount, node, has_version ? after : (VfHash){0}, text);
    return true;
}

static bool fill_fixture_file(Reader *reader, Node *node, const MountedFile *file,
                              const VfFixture *fixture)
{
    VfEngine *engine = reader->mount->engine;
    vf_engine_note_miss(engine, fixture, file->sides);

    const VfWait wait = {.priority = VF_URGENT, .gave_up = vf_reader_gave_up, .data = reader};
    g_auto(VfVerdict) verdict = {0};
    if (!vf_engine_evaluate(engine, fixture, file->sides, &wait, &verdict))
        return false;
    return fill_from_verdict(reader->mount, node, file, &verdict, &wait);
}

static bool fill_folder_file(Reader *reader, Node *node, const MountedFile *file,
                             const VfCorpusNode *folder)
{
    const VfWait wait = {.priority = VF_BATCH, .gave_up = vf_reader_gave_up, .data = reader};
    g_autoptr(GString) text = vf_render_folder_file(reader->mount->engine, file, folder, &wait);
    if (!text)
        return false;

    /* A folder's file has no version: each lookup makes it anew. */
    vf_node_fill(reader->mount, node, (VfHash){0}, text);
    return true;
}

static int fill_file(Reader *reader, Node *node, const VfCorpusNode *owner)
{
    /* The config may have changed since the lookup, and with it the names of the files. */
    const MountedFile *file = vf_mounted_file_find(node->parent->kind, owner, node->name);
    if (!file)
        return ENOENT;

    bool is_filled;
    if (owner->kind == VF_CORPUS_FIXTURE)
        is_filled = fill_fixture_file(reader, node, file, owner->fixture);
    else
        is_filled = fill_folder_file(reader, node, file, owner);

    return is_filled ? 0 : vf_reader_errno(reader);
}

/* Gives a filled node if the cache has the verdict, and else a pending one. */
static Node *get_fixture_file(VfMount *mount, Node *directory, const char *name,
                              const MountedFile *file, const VfFixture *fixture)
{
    const VfWait no_wait = {.priority = VF_CACHED_ONLY};
    g_auto(VfVerdict) verdict = {0};
    if (!vf_engine_evaluate(mount->engine, fixture, file->sides, &no_wait, &verdict))
        return vf_node_new_pending(mount, directory, name, NODE_FILE);

    VfHash version;
    if (!get_version(mount->engine, file, &verdict, &no_wait, &version))
        return vf_node_new_pending(mount, directory, name, NODE_FILE);

    bool has_version = !vf_hash_equal(version, (VfHash){0});
    Node *node = has_version ? vf_node_get_version(mount, directory, name, version) : NULL;
    if (node)
        return node;

    /* If this would have to wait after all, the node stays pending. */
    node = vf_node_new_pending(mount, directory, name, NODE_FILE);
    fill_from_verdict(mount, node, file, &verdict, &no_wait);
    return node;
}

static Node *get_fixed_link(VfMount *mount, Node *directory, const MountedFile *file)
{
    VfHash version = {0};
    vf_hash_add_string(&version, file->target);
    Node *node = vf_node_get_version(mount, directory, file->name, version);
    if (node)
        return node;

    node = vf_node_new_pending(mount, directory, file->name, NODE_FIXED_LINK);
    g_autoptr(GString) target = g_string_new(file->target);
    vf_node_fill(mount, node, version, target);
    return node;
}

/* Directories that hold only the rows of files.c */

static Node *look_up_mounted_file(VfMount *mount, Node *directory, const VfCorpusNode *owner,
                                  const char *name)
{
    const MountedFile *file = vf_mounted_file_find(directory->kind, owner, name);
    if (!file)
        return NULL;

    if (file->kind == NODE_FIXED_LINK)
        return get_fixed_link(mount, directory, file);
    if (file->kind != NODE_FILE)
        return vf_node_get(mount, directory, name, file->kind);
    if (owner->kind == VF_CORPUS_FIXTURE)
        return get_fixture_file(mount, directory, name, file, owner->fixture);
    return vf_node_new_pending(mount, directory, name, NODE_FILE);
}

void vf_dir_entries_add(DirEntries *entries, const char *name, NodeKind kind)
{
    const struct stat info = {
        .st_ino = vf_inode_number(entries->directory, name),
        .st_mode = VF_NODE_TYPES[kind].mode,
    };

    /* With no buffer, libfuse only measures the entry. Each entry holds the offset of the next. */
    GString *buffer = entries->buffer;
    size_t start = buffer->len;
    size_t size = fuse_add_direntry(entries->request, NULL, 0, name, NULL, 0);
    g_string_set_size(buffer, start + size);
    fuse_add_direntry(entries->request, buffer->str + start, size, name, &info, (off_t)buffer->len);
}

static int list_mounted_files(G_GNUC_UNUSED Reader *reader, const VfCorpusNode *owner,
                              DirEntries *entries)
{
    const MountedFile *files = vf_mounted_files(entries->directory->kind, owner);
    for (const MountedFile *file = files; file->name; file++) {
        if (file->is_unlisted)
            continue;

        g_autofree char *name = vf_mounted_file_name(file, owner->config);
        vf_dir_entries_add(entries, name, file->kind);
    }
    return 0;
}

/* Directories that also hold a part of the corpus */

static Node *look_up_in_corpus(VfMount *mount, Node *directory, const VfCorpusNode *owner,
                               const char *name)
{
    Node *node = look_up_mounted_file(mount, directory, owner, name);
    if (node)
        return node;

    g_autofree char *path = vf_path_join(owner->path, name);
    g_autoptr(VfCorpusNode) child = vf_suite_find(vf_engine_suite(mount->engine), path);
    if (!child)
        return NULL;
    return vf_node_get(mount, directory, name, NODE_CORPUS_DIR);
}

static int list_corpus(Reader *reader, const VfCorpusNode *owner, DirEntries *entries)
{
    VfMount *mount = reader->mount;
    g_autoptr(GPtrArray) children = vf_suite_children(vf_engine_suite(mount->engine), owner);
    for (guint i = 0; i < children->len; i++) {
        const VfCorpusNode *child = children->pdata[i];
        vf_dir_entries_add(entries, vf_path_below(child->path, owner->path), NODE_CORPUS_DIR);
    }

    /* These come last, so that a walk gives its first results before it waits for the summary. */
    list_mounted_files(reader, owner, entries);

    if (owner->kind != VF_CORPUS_FIXTURE)
        vf_engine_note_listing(mount->engine, owner);
    return 0;
}

/* Links */

static const char *source_of(const VfCorpusNode *owner)
{
    return owner->source;
}

const NodeType VF_NODE_TYPES[NODE_KIND_COUNT] = {
    [NODE_FILE] = {.mode = S_IFREG | 0644, .fill = fill_file},
    [NODE_CORPUS_DIR] = {.mode = S_IFDIR | 0755, .look_up = look_up_in_corpus, .list = list_corpus},
    [NODE_VERDICT_DIR] = {.mode = S_IFDIR | 0755,
                          .look_up = look_up_mounted_file,
                          .list = list_mounted_files},
    [NODE_SOURCE_LINK] = {.mode = S_IFLNK | 0777, .link_target = source_of},
    [NODE_FIXED_LINK] = {.mode = S_IFLNK | 0777},
    [NODE_STATUS_DIR] = {.mode = S_IFDIR | 0755,
                         .look_up = look_up_mounted_file,
                         .list = list_mounted_files},
    [NODE_COMPUTED_ROOT] = {.mode = S_IFDIR | 0755,
                            .look_up = vf_look_up_computed,
                            .list = vf_list_computed,
                            .listing_waits = true},
    [NODE_COMPUTED_DIR] = {.mode = S_IFDIR | 0755,
                           .look_up = vf_look_up_computed,
                           .list = vf_list_computed,
                           .listing_waits = true,
                           .fill = vf_fill_computed},
    [NODE_COMPUTED_FILE] = {.mode = S_IFREG | 0644, .fill = vf_fill_computed},
    [NODE_COMPUTED_LINK] = {.mode = S_IFLNK | 0777, .fill = vf_fill_computed},
};
