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
    MAX_LINKS = 40,
    ZFS_MAGIC = 0x2FC12FC1,
};

struct Watcher {
    struct pollfd queue, mounts;
    GHashTable *names;   /* "descriptor/name" for each name that matters; "descriptor/" for all */
    GHashTable *folders; /* link-free path → descriptor, or -1; true until the next change */
};

Watcher *vf_watcher_new(void)
{
    int queue = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    if (queue < 0)
        return NULL;
    Watcher *watcher = g_new0(Watcher, 1);
    watcher->queue = (struct pollfd){.fd = queue, .events = POLLIN};
    /* Mounting over a folder raises no event, but it does wake a poll of this file. */
    watcher->mounts.fd = open("/proc/self/mountinfo", O_RDONLY | O_CLOEXEC);
    watcher->mounts.events = POLLPRI;
    watcher->names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    watcher->folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return watcher;
}

void vf_watcher_free(Watcher *watcher)
{
    if (!watcher)
        return;
    vf_close_fd(&watcher->queue.fd);
    vf_close_fd(&watcher->mounts.fd);
    g_hash_table_unref(watcher->names);
    g_hash_table_unref(watcher->folders);
    g_free(watcher);
}

/* Network and FUSE file systems change without this kernel's knowledge. */
static bool reports_changes(const char *path)
{
    static const unsigned long LOCAL[] = {
        EXT4_SUPER_MAGIC, XFS_SUPER_MAGIC,       BTRFS_SUPER_MAGIC, F2FS_SUPER_MAGIC, ZFS_MAGIC,
        TMPFS_MAGIC,      OVERLAYFS_SUPER_MAGIC, SQUASHFS_MAGIC,    RAMFS_MAGIC,
    };
    struct statfs info;
    if (statfs(path, &info) != 0)
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(LOCAL); i++)
        if ((unsigned long)info.f_type == LOCAL[i])
            return true;
    return false;
}

static int add_watch(Watcher *watcher, const char *path, guint32 events)
{
    return reports_changes(path) ? inotify_add_watch(watcher->queue.fd, path, events) : -1;
}

static bool watch_file(Watcher *watcher, VfQuery query, const char *path)
{
    bool reads_bytes = query == VF_QUERY_CONTENTS || query == VF_QUERY_STATUS;
    guint32 events = reads_bytes ? FILE_EVENTS | DATA_EVENTS : FILE_EVENTS;
    return add_watch(watcher, path, events | IN_MASK_ADD) >= 0;
}

static bool watch_name(Watcher *watcher, const char *folder, const char *name)
{
    void *descriptor;
    if (!g_hash_table_lookup_extended(watcher->folders, folder, NULL, &descriptor)) {
        descriptor = GINT_TO_POINTER(add_watch(watcher, folder, FOLDER_EVENTS));
        g_hash_table_insert(watcher->folders, g_strdup(folder), descriptor);
    }
    if (GPOINTER_TO_INT(descriptor) < 0)
        return false;
    g_hash_table_add(watcher->names, g_strdup_printf("%d/%s", GPOINTER_TO_INT(descriptor), name));
    return true;
}

static void go_up(GString *folder)
{
    size_t slash = strrchr(folder->str, '/') - folder->str;
    g_string_truncate(folder, MAX(slash, 1));
}

static void take_name(GString *rest, GString *name)
{
    size_t slashes = strspn(rest->str, "/"), length = strcspn(rest->str + slashes, "/");
    g_string_truncate(name, 0);
    g_string_append_len(name, rest->str + slashes, length);
    g_string_erase(rest, 0, slashes + length);
}

static bool follow_link(GString *reached, GString *rest)
{
    g_autofree char *target = g_file_read_link(reached->str, NULL);
    if (!target)
        return false;
    go_up(reached);
    if (*target == '/')
        g_string_assign(reached, "/");
    g_string_prepend(rest, target);
    return true;
}

/* Resolves the path as the kernel would, watching each name before it looks at it. */
bool vf_watcher_add(Watcher *watcher, VfQuery query, const char *path)
{
    g_autoptr(GString) reached = g_string_new("/");
    g_autoptr(GString) rest = g_string_new(path);
    g_autoptr(GString) name = g_string_new(NULL);
    for (int links = 0; take_name(rest, name), name->len;) {
        if (g_str_equal(name->str, ".."))
            go_up(reached);
        if (g_str_equal(name->str, "..") || g_str_equal(name->str, "."))
            continue;
        if (!watch_name(watcher, reached->str, name->str))
            return false;
        g_string_append(reached->len > 1 ? g_string_append_c(reached, '/') : reached, name->str);
        /* The folder's watch reports what happens to the name, and a change of its mode. */
        if (query == VF_QUERY_LINK && !rest->len)
            return true;
        if (g_hash_table_contains(watcher->folders, reached->str))
            continue;
        struct stat info;
        if (lstat(reached->str, &info) != 0)
            return errno == ENOENT;
        /* A change through another hard link reaches only a watch on the file itself. */
        if (!S_ISDIR(info.st_mode) && !S_ISLNK(info.st_mode))
            return watch_file(watcher, query, reached->str);
        if (S_ISLNK(info.st_mode) && (++links > MAX_LINKS || !follow_link(reached, rest)))
            return false;
    }
    return query != VF_QUERY_LISTING || watch_name(watcher, reached->str, "");
}

static bool matters(const Watcher *watcher, const struct inotify_event *event)
{
    /* An event with no name is about a watched file itself, or says that the queue overflowed. */
    if (event->len == 0)
        return true;
    g_autofree char *key = g_strdup_printf("%d/%s", event->wd, event->name);
    if (g_hash_table_contains(watcher->names, key))
        return true;
    strchr(key, '/')[1] = '\0';
    return g_hash_table_contains(watcher->names, key);
}

bool vf_watcher_saw_change(Watcher *watcher)
{
    struct pollfd sources[] = {watcher->queue, watcher->mounts};
    int ready = poll(sources, G_N_ELEMENTS(sources), 0);
    if (ready == 0)
        return false;
    bool changed = ready < 0 || sources[1].revents;
    _Alignas(struct inotify_event) char events[1 << 14];
    for (ssize_t got; (got = read(watcher->queue.fd, events, sizeof events)) > 0;) {
        for (const char *at = events; !changed && at < events + got;) {
            const struct inotify_event *event = (const struct inotify_event *)at;
            changed = matters(watcher, event);
            at += sizeof *event + event->len;
        }
    }
    if (changed)
        g_hash_table_remove_all(watcher->folders);
    return changed;
}
