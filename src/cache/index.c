#include "index.h"

#include <string.h>
#include <sys/stat.h>

typedef struct {
    const char *path;
    gint64 read, size;
} Pack;

Index vf_index_new(void)
{
    return (Index){vf_arena_new(), g_hash_table_new(vf_hash_key, vf_hash_key_equal),
                   g_hash_table_new(vf_hash_key, vf_hash_key_equal),
                   g_hash_table_new(g_str_hash, g_str_equal)};
}

void vf_index_clear(Index *index)
{
    g_hash_table_unref(index->records);
    g_hash_table_unref(index->facts);
    g_hash_table_unref(index->packs);
    vf_arena_free(index->arena);
}

const Line *vf_index_fact(const Index *index, VfHash key)
{
    const char *found = g_hash_table_lookup(index->facts, &key);
    return found ? (const Line *)(found - offsetof(Line, key)) : NULL;
}

const Item *vf_index_records(const Index *index, VfHash key)
{
    return g_hash_table_lookup(index->records, &key);
}

static void add(Index *index, const Pack *pack, const Line *line)
{
    if (line->kind == LINE_FACT) {
        const Line *known = vf_index_fact(index, line->key);
        if (!known || known->time <= line->time)
            g_hash_table_add(index->facts, (void *)&line->key);
        return;
    }
    Item *item = VF_NEW(index->arena, Item);
    *item = (Item){line, pack->path, g_hash_table_lookup(index->records, &line->key)};
    g_hash_table_insert(index->records, (void *)&line->key, item);
}

static Pack *pack_at(Index *index, const char *index_path, const char *pack_path)
{
    Pack *pack = g_hash_table_lookup(index->packs, index_path);
    if (pack)
        return pack;
    g_autofree char *beside = pack_path ? NULL : vf_pack_of(index_path);
    pack = VF_NEW(index->arena, Pack);
    pack->path = vf_arena_strdup(index->arena, pack_path ? pack_path : beside);
    g_hash_table_insert(index->packs, vf_arena_strdup(index->arena, index_path), pack);
    return pack;
}

void vf_index_catch_up(Index *index, const char *index_path, const char *pack_path)
{
    Pack *pack = pack_at(index, index_path, pack_path);
    struct stat info;
    if (stat(index_path, &info) != 0 || info.st_size == pack->size)
        return;
    pack->size = info.st_size;
    g_autoptr(GPtrArray) lines = g_ptr_array_new();
    vf_index_read(index_path, &pack->read, index->arena, lines);
    for (guint i = 0; i < lines->len; i++)
        add(index, pack, lines->pdata[i]);
}

void vf_index_add_written(Index *index, const Writer *writer, const Line *line)
{
    Pack *pack = pack_at(index, writer->index_path, writer->pack_path);
    pack->read = pack->size = writer->index_size;
    add(index, pack,
        memcpy(vf_arena_alloc(index->arena, vf_line_size(line)), line, vf_line_size(line)));
}

bool vf_index_has_lost_packs(const Index *index, const GPtrArray *paths)
{
    guint still_there = 0;
    for (guint i = 0; i < paths->len; i++)
        still_there += g_hash_table_contains(index->packs, paths->pdata[i]);
    return still_there < g_hash_table_size(index->packs);
}

void vf_index_forget(Index *index, const Line *line)
{
    Item *newest = g_hash_table_lookup(index->records, &line->key);
    for (Item **link = &newest; *link; link = &(*link)->older) {
        if (memcmp((*link)->line, line, sizeof *line) == 0) {
            *link = (*link)->older;
            break;
        }
    }
    if (newest)
        g_hash_table_insert(index->records, (void *)&newest->line->key, newest);
    else
        g_hash_table_remove(index->records, &line->key);
}
