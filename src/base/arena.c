#include "verdictfs/base.h"

#include <string.h>

enum {
    MIN_CHUNK_SIZE = 4096,
    MAX_CHUNK_SIZE = 1 << 20,
    ALIGNMENT = 8,
    MIN_LIST_CAPACITY = 4
};

typedef struct Chunk {
    struct Chunk *previous;
    char bytes[];
} Chunk;

struct VfArena {
    Chunk *chunks; /* the newest */
    char *next;    /* the free bytes of the chunk that is being handed out */
    size_t left;
    size_t next_chunk_size;
};

VfArena *vf_arena_new(void)
{
    VfArena *arena = g_new0(VfArena, 1);
    arena->next_chunk_size = MIN_CHUNK_SIZE;
    return arena;
}

void vf_arena_free(VfArena *arena)
{
    if (!arena)
        return;

    while (arena->chunks) {
        Chunk *chunk = arena->chunks;
        arena->chunks = chunk->previous;
        g_free(chunk);
    }
    g_free(arena);
}

static char *add_chunk(VfArena *arena, size_t size)
{
    Chunk *chunk = g_malloc0(sizeof(Chunk) + size);
    chunk->previous = arena->chunks;
    arena->chunks = chunk;
    return chunk->bytes;
}

static size_t round_up(size_t size)
{
    return (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

void *vf_arena_alloc(VfArena *arena, size_t size)
{
    size = round_up(MAX(size, 1));
    if (size > arena->left) {
        /* A large piece gets a chunk to itself, so the rest of the current one isn't wasted. */
        if (size > arena->next_chunk_size / 4)
            return add_chunk(arena, size);

        arena->next = add_chunk(arena, arena->next_chunk_size);
        arena->left = arena->next_chunk_size;
        arena->next_chunk_size = MIN(arena->next_chunk_size * 2, MAX_CHUNK_SIZE);
    }

    char *piece = arena->next;
    arena->next += size;
    arena->left -= size;
    return piece;
}

char *vf_arena_strndup(VfArena *arena, const char *text, size_t length)
{
    char *copy = vf_arena_alloc(arena, length + 1);
    if (length)
        memcpy(copy, text, length);
    return copy;
}

char *vf_arena_strdup(VfArena *arena, const char *text)
{
    return vf_arena_strndup(arena, text, strlen(text));
}

char *vf_arena_printf(VfArena *arena, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    return vf_arena_strdup(arena, text);
}

void vf_list_push(VfArena *arena, VfList *list, const void *item)
{
    if (list->len >= list->capacity) {
        list->capacity = MAX(list->len * 2, MIN_LIST_CAPACITY);
        void **grown = VF_NEW_ARRAY(arena, void *, list->capacity);
        if (list->len)
            memcpy(grown, list->at, list->len * sizeof(void *));
        list->at = grown;
    }

    list->at[list->len++] = (void *)item;
}

bool vf_list_has(VfList list, const void *item)
{
    for (guint i = 0; i < list.len; i++)
        if (list.at[i] == item)
            return true;
    return false;
}
