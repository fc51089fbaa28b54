/* What is on disk now, found out as cheaply as is safe. All of it may be used from many threads. */
#pragma once

#include "verdictfs/base.h"

/* What a program can find out about a path. All but VF_QUERY_LINK follow links. Stored in the
 * cache: only add at the end. */
typedef enum {
    VF_QUERY_CONTENTS,  /* its type and mode, and a file's bytes */
    VF_QUERY_LINK,      /* whether it is a link, and its target; else its type and mode */
    VF_QUERY_LISTING,   /* the names in a folder, less editors' temporary files */
    VF_QUERY_STATUS,    /* as the contents, but a large file is known by its size and mtime */
    VF_QUERY_EXISTENCE, /* its type and mode */
    VF_QUERY_WRITABLE,  /* whether overwriting it gives a file like a new one */
    VF_QUERY_COUNT,
} VfQuery;

/* Stored in the cache, too. */
typedef enum {
    VF_ABSENT,
    VF_FILE,
    VF_FOLDER,
    VF_LINK,
    VF_SPECIAL,
    VF_UNREADABLE,
    VF_FILE_TYPE_COUNT,
} VfFileType;

/* The answer to a query. */
typedef struct {
    VfFileType type; /* for VF_QUERY_WRITABLE, VF_ABSENT if nothing is in the way */
    VfHash state;    /* the same wherever and whenever the same thing is there */
    VfHash stamp;    /* inode and times; also changes when an edit is undone */
    bool is_linked;  /* the path's last name is a link, which was followed */
} VfFileInfo;

/* When something was worked out from queries, and whether inotify watches all of their paths. The
 * tick counts refreshes, from 1. */
typedef struct {
    guint64 tick;
    bool watched;
} VfGeneration;

/* Somewhere to keep the states of large files between runs, by their stamps. */
typedef struct {
    bool (*get)(void *store, VfHash stamp, VfHash *state);
    void (*put)(void *store, VfHash stamp, VfHash state);
    void *store;
} VfStateStore;

typedef struct VfDisk VfDisk;

/* A `live` disk watches the paths that it is asked about, for a process that outlives edits. */
VfDisk *vf_disk_new(bool live);
void vf_disk_free(VfDisk *disk);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VfDisk, vf_disk_free)

/* Call before any other thread uses the disk. */
void vf_disk_set_store(VfDisk *disk, VfStateStore store);

/* After this, every answer reflects each write that had returned before it. A disk that is not live
 * keeps its first answers, until vf_disk_query_now finds one wrong or a write is noted. */
void vf_disk_refresh(VfDisk *disk);

/* Tells the disk that a command of ours has written somewhere. One that is not live has no other
 * way to know, and forgets its answers. */
void vf_disk_note_write(VfDisk *disk);

/* For an absolute path that many fixtures share: asks the file system at most once between
 * refreshes, and not at all while the path's watch is silent. Clears `generation->watched` if the
 * path can't be watched; `generation` may be NULL. */
VfFileInfo vf_disk_query(VfDisk *disk, VfQuery query, const char *path, VfGeneration *generation);

/* Always asks the file system, and sets no watch. */
VfFileInfo vf_disk_query_now(VfDisk *disk, VfQuery query, const char *path);

/* Take a generation before a series of queries; their answers hold while it is unchanged. */
VfGeneration vf_disk_generation(VfDisk *disk);
bool vf_disk_unchanged(VfDisk *disk, VfGeneration generation);

/* The umask that this process started with. */
mode_t vf_disk_umask(const VfDisk *disk);

/* Whether a device is a verdictfs mount, which must never be taken for part of a corpus. */
bool vf_is_verdictfs_device(dev_t device);

/* Whether verdictfs, alive or dead, is mounted at this absolute, link-free path. */
bool vf_is_verdictfs_mount(const char *path);

/* Whether following an absolute path would enter a verdictfs mount, found out without entering. The
 * mount's own process must keep out: the kernel may hold a directory there until we have answered.
 */
bool vf_leads_into_mount(const char *path);
