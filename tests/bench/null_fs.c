/* The floor for a warm read: a filesystem that does nothing, but is asked for every name. Each name
 * is a directory, except `diff`, which is an empty file. */
#define FUSE_USE_VERSION 312

#include <fuse_lowlevel.h>
#include <stdlib.h>
#include <string.h>

enum {
    FOR_EVER = 1 << 30
};

static struct stat attributes(fuse_ino_t id)
{
    return (struct stat){
        .st_ino = id, .st_nlink = 1, .st_mode = id % 2 ? S_IFDIR | 0755 : S_IFREG | 0644};
}

static void on_lookup(fuse_req_t request, fuse_ino_t parent, const char *name)
{
    fuse_ino_t id = parent;
    for (const char *at = name; *at; at++)
        id = id * 1000003 + (unsigned char)*at;
    id = id * 2 + (strcmp(name, "diff") != 0);
    fuse_reply_entry(request, &(struct fuse_entry_param){
                                  .ino = id, .attr = attributes(id), .attr_timeout = FOR_EVER});
}

static void on_getattr(fuse_req_t request, fuse_ino_t id, struct fuse_file_info *file)
{
    (void)file;
    struct stat info = attributes(id);
    fuse_reply_attr(request, &info, FOR_EVER);
}

static void on_open(fuse_req_t request, fuse_ino_t id, struct fuse_file_info *file)
{
    (void)id;
    file->keep_cache = file->noflush = 1;
    fuse_reply_open(request, file);
}

static void on_read(fuse_req_t request, fuse_ino_t id, size_t size, off_t offset,
                    struct fuse_file_info *file)
{
    (void)id, (void)size, (void)offset, (void)file;
    fuse_reply_buf(request, NULL, 0);
}

int main(int argc, char **argv)
{
    const struct fuse_lowlevel_ops operations = {
        .lookup = on_lookup, .getattr = on_getattr, .open = on_open, .read = on_read};
    struct fuse_args arguments = FUSE_ARGS_INIT(1, argv);
    struct fuse_session *session =
        fuse_session_new(&arguments, &operations, sizeof operations, NULL);
    if (argc != 2 || !session || fuse_session_mount(session, argv[1]) != 0 ||
        fuse_daemonize(0) != 0)
        return EXIT_FAILURE;
    fuse_session_loop_mt(session, NULL);
    fuse_session_unmount(session);
    return EXIT_SUCCESS;
}
