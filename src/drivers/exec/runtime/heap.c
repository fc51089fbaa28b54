/* Allocation, with a note in the ledger of each object. */
#include "runtime.h"

#include <errno.h>
#include <pthread.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    HEAP_BUDGET = 1 << 30
};

typedef struct Block {
    void *address;
    uint32_t slot;
    struct Block *next_spare;
} Block;

/* Guarded by `lock`, as are the ledger's objects. */
static struct {
    pthread_mutex_t lock;
    void *blocks;
    Block *spare;
    size_t size;
} heap = {.lock = PTHREAD_MUTEX_INITIALIZER};

void vf_forget_heap(void)
{
    pthread_mutex_init(&heap.lock, NULL);
    heap.blocks = heap.spare = NULL;
}

static int compare_blocks(const void *a, const void *b)
{
    uintptr_t left = (uintptr_t)((const Block *)a)->address;
    uintptr_t right = (uintptr_t)((const Block *)b)->address;
    return (left > right) - (left < right);
}

/* Returns the size that the object had; 0 for one that libc made by itself. */
static size_t forget(void *address)
{
    size_t size = 0;
    pthread_mutex_lock(&heap.lock);
    Block **found = tfind(&(Block){address}, &heap.blocks, compare_blocks);
    if (found) {
        Block *block = *found;
        tdelete(block, &heap.blocks, compare_blocks);
        size = vf_ledger->objects[block->slot].size;
        vf_ledger->objects[block->slot].is_alive = false;
        heap.size -= size;
        block->next_spare = heap.spare;
        heap.spare = block;
    }
    pthread_mutex_unlock(&heap.lock);
    return size;
}

static void *remember(void *address, size_t size)
{
    if (!address)
        return NULL;
    forget(address);
    pthread_mutex_lock(&heap.lock);
    VfLedger *ledger = vf_ledger;
    Block *block = heap.spare;
    if (block)
        heap.spare = block->next_spare;
    else if (ledger->object_count < VF_LEDGER_OBJECTS && (block = malloc(sizeof *block)))
        block->slot = ledger->object_count++;
    if (block) {
        block->address = address;
        tsearch(block, &heap.blocks, compare_blocks);
        uint32_t site = vf_is_main_thread && ledger->depth ? ledger->stack[ledger->depth - 1] : 0;
        ledger->objects[block->slot] = (VfObject){size, site, true};
        heap.size += size;
    }
    pthread_mutex_unlock(&heap.lock);
    return address;
}

/* A budget, so that memory runs out at the same call in every engine. */
static bool affords(size_t count, size_t size)
{
    size_t left = heap.size < HEAP_BUDGET ? HEAP_BUDGET - heap.size : 0;
    bool has_slot = heap.spare || vf_ledger->object_count < VF_LEDGER_OBJECTS;
    if (has_slot && (count == 0 || size <= left / count))
        return true;
    vf_ledger->was_refused_memory = true;
    errno = ENOMEM;
    return false;
}

void *vf_malloc(size_t size)
{
    return affords(1, size) ? remember(malloc(size), size) : NULL;
}

void *vf_calloc(size_t count, size_t size)
{
    return affords(count, size) ? remember(calloc(count, size), count * size) : NULL;
}

void *vf_aligned_alloc(size_t alignment, size_t size)
{
    return affords(1, size) ? remember(aligned_alloc(alignment, size), size) : NULL;
}

void *vf_realloc(void *address, size_t size)
{
    size_t old_size = forget(address);
    if (affords(1, size))
        return remember(realloc(address, size), size);
    remember(address, old_size);
    return NULL;
}

char *vf_strndup(const char *text, size_t limit)
{
    size_t size = strnlen(text, limit) + 1;
    return affords(1, size) ? remember(strndup(text, limit), size) : NULL;
}

char *vf_strdup(const char *text)
{
    return vf_strndup(text, strlen(text));
}

ssize_t vf_getdelim(char **line, size_t *size, int delimiter, FILE *stream)
{
    forget(*line);
    ssize_t length = getdelim(line, size, delimiter, stream);
    remember(*line, *size);
    return length;
}

ssize_t vf_getline(char **line, size_t *size, FILE *stream)
{
    return vf_getdelim(line, size, '\n', stream);
}

void vf_free(void *address)
{
    forget(address);
    free(address);
}
