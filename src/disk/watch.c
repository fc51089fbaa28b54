#include "watch.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <poll.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <unistd.h>

enum {
    FILE_EVENTS = IN_ATTRIB | IN_MOVE_SELF | IN_DELETE_SELF,
    DATA_EVENTS = IN_MODIFY | IN_CLOSE_WRITE,
    FOLDER_EVENTS = IN_CREATE | IN_DELETE | IN_MOVE | IN_ATTRIB | IN_ONLYDIR,
    EVENT_BUFFER_SIZE = 1 << 14,
    MAX_LINKS = 40,
    ZFS_MAGIC = 0x2FC12FC1,
};

/* Stands for every name in a folder. */
#define ANY_NAME ""

struct Watcher {
    int inotify_fd;
    int mount_table_fd;
    GHashTable *names;   /* "WATCH/NAME" for each name that matters in a watched folder */
    GHashTable *folders; /* link-free path → its watch, or -1; emptied at each change */
};

/* Following a path name by name. */
typedef struct {
    Watcher *watcher;
    VfQuery query;
    GString *reached; /* absolute and link-free */
    GString *rest;
    int links;
} Walk;

typedef enum {
    WALK_GOES_ON,
    WALK_IS_WATCHED,
    WALK_FAILED,
} Step;

Watcher *vf_watcher_new(void)
{
    int inotify_fd = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    if (inotify_fd < 0)
        return NULL;

    Watcher *watcher = g_new0(Watcher, 1);
    watcher->inotify_fd = inotify_fd;
    /* Mounting over a folder raises no event, but it does wake a poll of this file. */
    watcher->mount_table_fd = open("/proc/self/mountinfo", O_RDONLY | O_CLOEXEC);
    watcher->names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    watcher->folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return watcher;
}

void vf_watcher_free(Watcher *watcher)
{
    if (!watcher)
        return;
    vf_close_fd(&watcher->inotify_fd);
    vf_close_fd(&watcher->mount_table_fd);
    g_hash_table_unref(watcher->names);
    g_hash_table_unref(watcher->folders);
    g_free(watcher);
}

/* Network and FUSE file systems change without this kernel's knowledge. */
static bool is_on_local_file_system(const char *path)
{
    static const unsigned long LOCAL[] = {
        EXT4_SUPER_MAGIC, XFS_SUPER_MAGIC,       BTRFS_SUPER_MAGIC, F2FS_SUPER_MAGIC, ZFS_MAGIC,
        TMPFS_MAGIC,      OVERLAYFS_SUPER_MAGIC, SQUASHFS_MAGIC,    RAMFS_MAGIC,
    };

    struct statfs file_system;
    if (statfs(path, &file_system) != 0)
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(LOCAL); i++)
        if ((unsigned long)file_system.f_type == LOCAL[i])
            return true;
    return false;
}

/* Returns the watch's number, or -1. */
static int add_watch(Watcher *watcher, const char *path, guint32 events)
{
    if (!is_on_local_file_system(path))
        return -1;
    return inotify_add_watch(watcher->inotify_fd, path, events);
}

static bool watch_file(Watcher *watcher, VfQuery query, const char *path)
{
    guint32 events = FILE_EVENTS | IN_MASK_ADD;
    if (query == VF_QUERY_CONTENTS || query == VF_QUERY_STATUS)
        events |= DATA_EVENTS;
    return add_watch(watcher, path, events) >= 0;
}

static char *name_key(int watch, const char *name)
{
    return g_strdup_printf("%d/%s", watch, name);
}

static bool watch_name(Watcher *watcher, const char *folder, const char *name)
{
    if (!g_hash_table_contains(watcher->folders, folder)) {
        int new_watch = add_watch(watcher, folder, FOLDER_EVENTS);
        g_hash_table_insert(watcher->folders, g_strdup(folder), GINT_TO_POINTER(new_watch));
    }

    int watch = GPOINTER_TO_INT(g_hash_table_lookup(watcher->folders, folder));
    if (watch < 0)
        return false;
    g_hash_table_add(watcher->names, name_key(watch, name));
    return true;
}

static void go_up(GString *folder)
{
    size_t last_slash = strrchr(folder->str, '/') - folder->str;
    g_string_truncate(folder, MAX(last_slash, 1));
}

static void go_down(GString *folder, const char *name)
{
    if (folder->len > 1)
        g_string_append_c(folder, '/');
    g_string_append(folder, name);
}

/* NULL at the end of the path. */
static char *take_name(GString *rest)
{
    size_t slashes = strspn(rest->str, "/");
    size_t length = strcspn(rest->str + slashes, "/");
    char *name = length > 0 ? g_strndup(rest->str + slashes, length) : NULL;
    g_string_erase(rest, 0, (gssize)(slashes + length));
    return name;
}

static Step follow_link(Walk *walk)
{
    walk->links++;
    g_autofree char *target = g_file_read_link(walk->reached->str, NULL);
    if (!target || walk->links > MAX_LINKS)
        return WALK_FAILED;

    go_up(walk->reached);
    if (*target == '/')
        g_string_assign(walk->reached, "/");
    g_string_prepend(walk->rest, target);
    return WALK_GOES_ON;
}

/* The name is watched before we look at it, so that no change can slip in between. */
static Step enter(Walk *walk, const char *name)
{
    if (!watch_name(walk->watcher, walk->reached->str, name))
        return WALK_FAILED;
    go_down(walk->reached, name);

    /* The folder's watch reports what happens to the name, and a change of its mode. */
    if (walk->query == VF_QUERY_LINK && walk->rest->len == 0)
        return WALK_IS_WATCHED;
    if (g_hash_table_contains(walk->watcher->folders, walk->reached->str))
        return WALK_GOES_ON;

    struct stat status;
    if (lstat(walk->reached->str, &status) != 0)
        return errno == ENOENT ? WALK_IS_WATCHED : WALK_FAILED;
    if (S_ISDIR(status.st_mode))
        return WALK_GOES_ON;
    if (S_ISLNK(status.st_mode))
        return follow_link(walk);

    /* A change through another hard link reaches only a watch on the file itself. */
    bool is_watched = watch_file(walk->watcher, walk->query, walk->reached->str);
    return is_watched ? WALK_IS_WATCHED : WALK_FAILED;
}

static Step take_step(Walk *walk)
{
    g_autofree char *name = take_name(walk->rest);
    if (!name && walk->query != VF_QUERY_LISTING)
        return WALK_IS_WATCHED;
    if (!name)
        return watch_name(walk->watcher, walk->reached->str, ANY_NAME) ? WALK_IS_WATCHED
                                                                       : WALK_FAILED;

    if (g_str_equal(name, "."))
        return WALK_GOES_ON;
    if (g_str_equal(name, "..")) {
        go_up(walk->reached);
        return WALK_GOES_ON;
    }
    return enter(walk, name);
}

bool vf_watcher_add(Watcher *watcher, VfQuery query, const char *path)
{
    g_autoptr(GString) reached = g_string_new("/");
    g_autoptr(GString) rest = g_string_new(path);
    Walk walk = {.watcher = watcher, .query = query, .reached = reached, .rest = rest};

    Step step = WALK_GOES_ON;
    while (step == WALK_GOES_ON)
        step = take_step(&walk);
    return step == WALK_IS_WATCHED;
}

static bool event_matters(const Watcher *watcher, const struct inotify_event *event)
{
    /* An event with no name is about a watched file itself, or says that the queue overflowed. */
    if (event->len == 0)
        return true;

    g_autofree char *this_name = name_key(event->wd, event->name);
    g_autofree char *any_name = name_key(event->wd, ANY_NAME);
    return g_hash_table_contains(watcher->names, this_name) ||
           g_hash_table_contains(watcher->names, any_name);
}

/* Empties the queue. Returns whether any of its events matters. */
static bool read_events(const Watcher *watcher)
{
    bool matters = false;
    _Alignas(struct inotify_event) char buffer[EVENT_BUFFER_SIZE];
    for (;;) {
        ssize_t size = read(watcher->inotify_fd, buffer, sizeof buffer);
        if (size <= 0)
            return matters;

        const char *next = buffer;
        while (!matters && next < buffer + size) {
            const struct inotify_event *event = (const struct inotify_event *)next;
            matters = event_matters(watcher, event);
            next += sizeof *event + event->len;
        }
    }
}

bool vf_watcher_saw_change(Watcher *watcher)
{
    struct pollfd sources[] = {{.fd = watcher->mount_table_fd, .events = POLLPRI},
                               {.fd = watcher->inotify_fd, .events = POLLIN}};
    int ready = poll(sources, G_N_ELEMENTS(sources), 0);
    if (ready == 0)
        return false;

    bool mounts_may_have_changed = ready < 0 || sources[0].revents;
    bool has_changed = read_events(watcher) || mounts_may_have_changed;
    if (has_changed)
        g_hash_table_remove_all(watcher->folders);
    return has_changed;
}
