/* Remembers looks, and knows when each must be taken again. */
#include "look.h"
#include "watch.h"

#include <stdatomic.h>
#include <string.h>

/* Below this, reading a file costs no more than remembering it would. */
enum {
    WORTH_STORING = 1 << 15
};

typedef struct {
    Sight sight;
    VfSeen seen; /* tick 0: only ever asked for by vf_disk_look_now */
} Memory;

/* `lock` guards the memories, and `watch_lock` the watcher and all writes to the ticks. */
struct VfDisk {
    GMutex lock, watch_lock;
    GHashTable *memories[VF_ASK_COUNT];
    bool is_live;
    Watcher *watcher;
    VfStateStore store;
    _Atomic guint64 tick, last_change;
};

VfDisk *vf_disk_new(bool live)
{
    VfDisk *disk = g_new0(VfDisk, 1);
    for (int ask = 0; ask < VF_ASK_COUNT; ask++)
        disk->memories[ask] = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    disk->is_live = live;
    disk->watcher = live ? vf_watcher_new() : NULL;
    disk->tick = disk->last_change = 1;
    return disk;
}

void vf_disk_free(VfDisk *disk)
{
    for (int ask = 0; ask < VF_ASK_COUNT; ask++)
        g_hash_table_unref(disk->memories[ask]);
    vf_watcher_free(disk->watcher);
    g_free(disk);
}

void vf_disk_set_store(VfDisk *disk, VfStateStore store)
{
    disk->store = store;
}

static void advance(VfDisk *disk, bool changed)
{
    VF_LOCK_TO_END_OF_BLOCK(&disk->watch_lock);
    if ((disk->watcher && vf_watcher_saw_change(disk->watcher)) || changed)
        disk->last_change = disk->tick + 1;
    disk->tick++;
}

void vf_disk_refresh(VfDisk *disk)
{
    if (disk->is_live)
        advance(disk, false);
}

VfSeen vf_disk_begin(VfDisk *disk)
{
    return (VfSeen){.tick = disk->tick, .watched = true};
}

bool vf_disk_unchanged(VfDisk *disk, VfSeen seen)
{
    return seen.tick >= (seen.watched ? disk->last_change : disk->tick);
}

static Memory recall(VfDisk *disk, VfAsk ask, const char *path)
{
    VF_LOCK_TO_END_OF_BLOCK(&disk->lock);
    const Memory *memory = g_hash_table_lookup(disk->memories[ask], path);
    return memory ? *memory : (Memory){0};
}

static void remember(VfDisk *disk, VfAsk ask, const char *path, const Memory *memory)
{
    VF_LOCK_TO_END_OF_BLOCK(&disk->lock);
    g_hash_table_replace(disk->memories[ask], g_strdup(path), g_memdup2(memory, sizeof *memory));
}

static Sight look_again(VfDisk *disk, VfAsk ask, const char *path, const Sight *before)
{
    Sight sight = vf_look_glance(ask, path);
    if (before->settled && vf_hash_equal(before->look.stamp, sight.look.stamp))
        return *before;
    const VfStateStore *store = &disk->store;
    bool is_stored = store->store && ask == VF_ASK_CONTENTS && sight.size >= WORTH_STORING;
    if (is_stored && store->recall(store->store, sight.look.stamp, &sight.look.state))
        return sight;
    vf_look_read(ask, path, &sight);
    /* The path may have led to another file by the time that it was opened. */
    if (sight.settled && sight.size)
        sight.settled = vf_hash_equal(sight.look.stamp, vf_disk_stamp(ask, path));
    if (is_stored && sight.settled)
        store->remember(store->store, sight.look.stamp, sight.look.state);
    return sight;
}

static bool watch(VfDisk *disk, VfAsk ask, const char *path)
{
    if (!disk->watcher)
        return false;
    VF_LOCK_TO_END_OF_BLOCK(&disk->watch_lock);
    return vf_watcher_add(disk->watcher, ask, path);
}

VfLook vf_disk_look(VfDisk *disk, VfAsk ask, const char *path, VfSeen *seen)
{
    Memory memory = recall(disk, ask, path);
    if (!vf_disk_unchanged(disk, memory.seen)) {
        memory.seen = vf_disk_begin(disk);
        memory.seen.watched = watch(disk, ask, path);
        memory.sight = look_again(disk, ask, path, &memory.sight);
        memory.seen.watched &= !memory.sight.look.busy && memory.sight.look.type != VF_UNREADABLE;
        remember(disk, ask, path, &memory);
    }
    if (seen && !memory.seen.watched)
        seen->watched = false;
    return memory.sight.look;
}

VfLook vf_disk_look_now(VfDisk *disk, VfAsk ask, const char *path)
{
    Memory memory = recall(disk, ask, path);
    Sight before = memory.sight;
    memory.sight = look_again(disk, ask, path, &before);
    if (before.settled && vf_hash_equal(before.look.stamp, memory.sight.look.stamp))
        return memory.sight.look;
    remember(disk, ask, path, &memory);
    /* Whatever was worked out from the old answer is void, also where nothing is watched. */
    if (memory.seen.tick && !vf_hash_equal(before.look.state, memory.sight.look.state))
        advance(disk, true);
    return memory.sight.look;
}
