/* The lower bound for the time of a warm read: a filesystem that does nothing, but is asked for
 * every name. Each name is a directory, except `diff`, which is an empty file. */
#define FUSE_USE_VERSION 312

#include <fuse_lowlevel.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum {
    ATTRIBUTE_TIMEOUT_SECONDS = 1 << 30,
    HASH_MULTIPLIER = 1000003
};

/* An id is a hash of the path. It is odd for a directory, as the root's is, and even for a file. */
static fuse_ino_t id_of(fuse_ino_t parent, const char *name)
{
    fuse_ino_t hash = parent;
    for (const char *at = name; *at; at++)
        hash = hash * HASH_MULTIPLIER + (unsigned char)*at;

    if (strcmp(name, "diff") == 0)
        return 2 * hash;
    return 2 * hash + 1;
}

static struct stat attributes(fuse_ino_t id)
{
    bool is_directory = id % 2 == 1;
    mode_t mode = is_directory ? S_IFDIR | 0755 : S_IFREG | 0644;
    return (struct stat){.st_ino = id, .st_nlink = 1, .st_mode = mode};
}

static void on_lookup(fuse_req_t request, fuse_ino_t parent, const char *name)
{
    fuse_ino_t id = id_of(parent, name);
    const struct fuse_entry_param entry = {
        .ino = id,
        .attr = attributes(id),
        .attr_timeout = ATTRIBUTE_TIMEOUT_SECONDS,
    };
    fuse_reply_entry(request, &entry);
}

static void on_getattr(fuse_req_t request, fuse_ino_t id, struct fuse_file_info *file)
{
    (void)file;
    struct stat info = attributes(id);
    fuse_reply_attr(request, &info, ATTRIBUTE_TIMEOUT_SECONDS);
}

static void on_open(fuse_req_t request, fuse_ino_t id, struct fuse_file_info *file)
{
    (void)id;
    file->keep_cache = 1;
    file->noflush = 1;
    fuse_reply_open(request, file);
}

static void on_read(fuse_req_t request, fuse_ino_t id, size_t size, off_t offset,
                    struct fuse_file_info *file)
{
    (void)id;
    (void)size;
    (void)offset;
    (void)file;
    fuse_reply_buf(request, NULL, 0);
}

int main(int argc, char **argv)
{
    if (argc != 2)
        return EXIT_FAILURE;
    const char *mountpoint = argv[1];

    const struct fuse_lowlevel_ops operations = {
        .lookup = on_lookup,
        .getattr = on_getattr,
        .open = on_open,
        .read = on_read,
    };
    struct fuse_args arguments = FUSE_ARGS_INIT(1, argv);
    struct fuse_session *session =
        fuse_session_new(&arguments, &operations, sizeof operations, NULL);
    if (!session)
        return EXIT_FAILURE;
    if (fuse_session_mount(session, mountpoint) != 0)
        return EXIT_FAILURE;
    if (fuse_daemonize(0) != 0)
        return EXIT_FAILURE;

    fuse_session_loop_mt(session, NULL);
    fuse_session_unmount(session);
    return EXIT_SUCCESS;
}
