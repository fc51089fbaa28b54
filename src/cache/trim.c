/* Rewrites packs into one. The old ones go only when the new one is safely written. */
#include "upkeep.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MANY_PACKS = 32,
    PACKS_LEFT_ALONE = 8,
    PACKS_AT_ONCE = 512,
    TRIMMED_PERCENT = 80
};

typedef struct {
    char *index_path, *pack_path;
    gint64 size;
    int lock;
} Pack;

typedef struct {
    const Line *line;
    const Pack *pack;
    gint64 used;
    bool is_kept;
} Piece;

static gint64 size_of(const char *path)
{
    struct stat info;
    return stat(path, &info) == 0 ? info.st_size : 0;
}

static void clear_pack(void *data)
{
    Pack *pack = data;
    vf_close_fd(&pack->lock);
    g_free(pack->index_path);
    g_free(pack->pack_path);
}

static GArray *list_packs(const char *store, gint64 *total)
{
    g_autoptr(GPtrArray) paths = vf_store_indexes(store);
    GArray *packs = g_array_new(FALSE, FALSE, sizeof(Pack));
    g_array_set_clear_func(packs, clear_pack);
    *total = 0;
    for (guint i = 0; i < paths->len; i++) {
        Pack pack = {g_strdup(paths->pdata[i]), vf_pack_of(paths->pdata[i]), .lock = -1};
        *total += pack.size = size_of(pack.index_path) + size_of(pack.pack_path);
        g_array_append_val(packs, pack);
    }
    return packs;
}

/* A writer holds its lock for one append; if it can't get it, it starts another pack. */
static bool take_over(Pack *pack)
{
    pack->lock = open(pack->index_path, O_RDWR | O_CLOEXEC | O_NONBLOCK);
    for (int attempt = 0; pack->lock >= 0 && attempt < 50; attempt++) {
        if (flock(pack->lock, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
            return true;
        g_usleep(2000);
    }
    return false;
}

static void remove_pack(const Pack *pack)
{
    unlink(pack->pack_path);
    unlink(pack->index_path);
}

static VfHash identity(const Line *line)
{
    VfHash id = line->key;
    if (line->kind == LINE_RESULT) {
        vf_hash_add(&id, &line->project_inputs, 2 * sizeof(VfHash));
        vf_hash_add(&id, &line->flags, 1);
    }
    return id;
}

static bool is_sound(const Piece *piece)
{
    g_autoptr(GString) record =
        piece->line->kind == LINE_FACT ? NULL : vf_pack_read(piece->pack->pack_path, piece->line);
    return record || piece->line->kind == LINE_FACT;
}

/* Maps each identity to its latest Piece. */
static GHashTable *read_pieces(const GArray *packs, VfArena *arena)
{
    GHashTable *pieces = g_hash_table_new(vf_hash_key, vf_hash_key_equal);
    for (guint i = 0; i < packs->len; i++) {
        const Pack *pack = &g_array_index(packs, Pack, i);
        g_autoptr(GPtrArray) lines = g_ptr_array_new();
        vf_index_read(pack->index_path, &(gint64){0}, arena, lines);
        for (guint j = 0; j < lines->len; j++) {
            Piece *piece = VF_NEW(arena, Piece);
            VfHash *id = VF_NEW(arena, VfHash);
            *piece = (Piece){lines->pdata[j], pack, ((const Line *)lines->pdata[j])->time};
            *id = identity(piece->line);
            const Piece *twin = g_hash_table_lookup(pieces, id);
            if (!twin || (twin->used <= piece->used ? is_sound(piece) : !is_sound(twin)))
                g_hash_table_insert(pieces, id, piece);
        }
    }
    return pieces;
}

static int latest_first(const void *a, const void *b)
{
    const Piece *x = *(Piece *const *)a, *y = *(Piece *const *)b;
    if (x->used != y->used)
        return x->used < y->used ? 1 : -1;
    return (x->line->time < y->line->time) - (x->line->time > y->line->time);
}

static GPtrArray *by_last_use(GHashTable *pieces)
{
    GPtrArray *order = g_ptr_array_new();
    g_autoptr(GHashTable) uses = g_hash_table_new(vf_hash_key, vf_hash_key_equal);
    GHashTableIter each;
    void *value;
    for (g_hash_table_iter_init(&each, pieces); g_hash_table_iter_next(&each, NULL, &value);) {
        const Piece *piece = value, *use = g_hash_table_lookup(uses, &piece->line->value);
        g_ptr_array_add(order, value);
        if (piece->line->kind == LINE_FACT && (!use || use->used < piece->used))
            g_hash_table_insert(uses, (void *)&piece->line->value, value);
    }
    for (guint i = 0; i < order->len; i++) {
        Piece *piece = order->pdata[i];
        const Piece *use = g_hash_table_lookup(uses, &piece->line->key);
        piece->used = MAX(piece->used, use ? use->used : 0);
    }
    g_ptr_array_sort(order, latest_first);
    return order;
}

static gint64 cost(const Piece *piece)
{
    if (!piece || piece->is_kept)
        return 0;
    return (gint64)vf_line_size(piece->line) +
           (piece->line->kind == LINE_FACT ? 0 : piece->line->length);
}

static void choose(GHashTable *pieces, const GPtrArray *order, gint64 room)
{
    for (guint i = 0; i < order->len; i++) {
        Piece *group[3] = {order->pdata[i]};
        if (group[0]->line->kind == LINE_RESULT) {
            group[1] = g_hash_table_lookup(pieces, &group[0]->line->project_inputs);
            group[2] = g_hash_table_lookup(pieces, &group[0]->line->system_inputs);
        }
        gint64 needed = cost(group[0]) + cost(group[1]) + cost(group[2]);
        for (int j = 0; needed <= room && j < 3; j++)
            if (group[j])
                group[j]->is_kept = true;
        room -= needed <= room ? needed : 0;
    }
}

static bool copy_kept(const GPtrArray *order, Writer *writer)
{
    for (guint i = order->len; i-- > 0;) {
        const Piece *piece = order->pdata[i];
        if (!piece->is_kept)
            continue;
        Line line = {0};
        memcpy(&line, piece->line, vf_line_size(piece->line));
        g_autoptr(GString) record =
            line.kind == LINE_FACT ? NULL : vf_pack_read(piece->pack->pack_path, &line);
        if ((record || line.kind == LINE_FACT) && !vf_writer_append(writer, &line, record))
            return false;
    }
    return fdatasync(writer->pack) == 0 && fdatasync(writer->index) == 0;
}

static bool rewrite(const char *store, GArray *packs, gint64 room)
{
    g_autoptr(Writer) writer = vf_writer_new(store);
    if (!writer)
        return false;
    for (guint i = packs->len; i-- > 0;)
        if (!take_over(&g_array_index(packs, Pack, i)))
            g_array_remove_index(packs, i);
    g_autoptr(VfArena) arena = vf_arena_new();
    g_autoptr(GHashTable) pieces = read_pieces(packs, arena);
    g_autoptr(GPtrArray) order = by_last_use(pieces);
    choose(pieces, order, room);
    if (!copy_kept(order, writer)) {
        writer->index_size = 0;
        return false;
    }
    for (guint i = 0; i < packs->len; i++)
        remove_pack(&g_array_index(packs, Pack, i));
    return true;
}

static int smallest_first(const void *a, const void *b)
{
    const Pack *x = a, *y = b;
    return (x->size > y->size) - (x->size < y->size);
}

static bool merge_small_packs(const char *store)
{
    for (guint before = G_MAXUINT;;) {
        gint64 total;
        g_autoptr(GArray) packs = list_packs(store, &total);
        if (packs->len <= MANY_PACKS || packs->len >= before)
            return true;
        before = packs->len;
        g_array_sort(packs, smallest_first);
        g_array_set_size(packs, MIN(packs->len - PACKS_LEFT_ALONE, PACKS_AT_ONCE));
        if (!rewrite(store, packs, G_MAXINT64))
            return false;
    }
}

static bool trim(const char *store, gint64 room)
{
    gint64 total;
    merge_small_packs(store);
    g_autoptr(GArray) packs = list_packs(store, &total);
    if (!packs->len || rewrite(store, packs, room))
        return true;
    /* With no room for a copy, whole packs go, oldest first. */
    int failure = errno;
    for (guint i = 0; (failure == ENOSPC || failure == EDQUOT) && i < packs->len && total > room;
         i++) {
        remove_pack(&g_array_index(packs, Pack, i));
        total -= g_array_index(packs, Pack, i).size;
    }
    errno = failure;
    return total <= room && (failure == ENOSPC || failure == EDQUOT);
}

void vf_store_tidy(const char *store, gint64 limit)
{
    gint64 total;
    g_autoptr(GArray) packs = list_packs(store, &total);
    if (total <= limit && packs->len <= MANY_PACKS)
        return;
    VF_AUTO_FD int turn = vf_store_open(store, "trim", O_RDWR);
    if (turn < 0 || (flock(turn, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK))
        return;
    if (total > limit)
        trim(store, limit / 100 * TRIMMED_PERCENT);
    else
        merge_small_packs(store);
}

bool vf_cache_trim(const char *folder, gint64 limit, GError **error)
{
    g_autofree char *store = vf_store_of(folder);
    VF_AUTO_FD int turn = vf_store_open(store, "trim", O_RDWR);
    if (turn < 0 && errno == ENOENT)
        return true;
    if (turn >= 0)
        flock(turn, LOCK_EX);
    return trim(store, limit) || vf_fail_errno(error, "%s", store);
}
