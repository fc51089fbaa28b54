/* What is on disk now, found out as cheaply as is safe. All of it may be used from many threads. */
#pragma once

#include "verdictfs/base.h"

/* The questions that a program can ask about a path. Stored in the cache: only add at the end. */
typedef enum {
    VF_ASK_CONTENTS, /* what is there, following links, and a file's bytes */
    VF_ASK_LINK,     /* whether the path itself is a link, and where it leads */
    VF_ASK_LISTING,  /* the names in a folder */
    VF_ASK_COUNT,
} VfAsk;

typedef enum {
    VF_ABSENT,
    VF_FILE,
    VF_FOLDER,
    VF_LINK,
    VF_SPECIAL,
    VF_UNREADABLE
} VfFileType;

typedef struct {
    VfFileType type;
    VfHash state;   /* the answer; the same wherever and whenever the same thing is there */
    VfHash stamp;   /* inode and times; also changes when an edit is undone */
    bool busy;      /* someone has the file open for writing */
    bool is_linked; /* the path's last step is a link, which was followed */
} VfLook;

/* When something was worked out from looks, and whether inotify stands guard over all of them. */
typedef struct {
    guint64 tick;
    bool watched;
} VfSeen;

/* Somewhere to keep the states of large files between runs, by their stamps. */
typedef struct {
    bool (*recall)(void *store, VfHash stamp, VfHash *state);
    void (*remember)(void *store, VfHash stamp, VfHash state);
    void *store;
} VfStateStore;

typedef struct VfDisk VfDisk;

/* A `live` disk watches what it has looked at, for a process that outlives edits. */
VfDisk *vf_disk_new(bool live);
void vf_disk_free(VfDisk *disk);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VfDisk, vf_disk_free)

/* Call before any other thread uses the disk. */
void vf_disk_set_store(VfDisk *disk, VfStateStore store);

/* After this, every look reflects each write that had returned before it. A disk that is not live
 * keeps its first answers, until vf_disk_look_now finds one wrong. */
void vf_disk_refresh(VfDisk *disk);

/* For an absolute path that many fixtures share: looks at most once between refreshes, and not at
 * all while its watch is silent. Takes the watch off `seen` (may be NULL) if the path has none. */
VfLook vf_disk_look(VfDisk *disk, VfAsk ask, const char *path, VfSeen *seen);

/* Always asks the file system, and sets no watch. */
VfLook vf_disk_look_now(VfDisk *disk, VfAsk ask, const char *path);

/* The stamp alone, which reads nothing. */
VfHash vf_disk_stamp(VfAsk ask, const char *path);

/* Take a VfSeen before a series of looks; what they gave holds while it is unchanged. */
VfSeen vf_disk_begin(VfDisk *disk);
bool vf_disk_unchanged(VfDisk *disk, VfSeen seen);

/* Whether a device is a verdictfs mount, which must never be taken for part of a corpus. */
bool vf_is_verdictfs_device(dev_t device);

/* Whether verdictfs, alive or dead, is mounted at this absolute, link-free path. */
bool vf_is_verdictfs_mount(const char *path);

/* Whether following an absolute path would enter a verdictfs mount, found out without entering. The
 * mount's own process must keep out: the kernel may hold a directory there until we have answered.
 */
bool vf_leads_into_mount(const char *path);
