/* The allocation functions. They call libc's, and record each object in the shared state. */
#include "runtime.h"

#include <errno.h>
#include <malloc.h>
#include <pthread.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_HEAP_SIZE = 1 << 30
};

/* Links an address to its object. A freed object's Block is kept as a spare, to reuse its slot. */
typedef struct Block {
    void *address;
    uint32_t slot; /* an index into vf_state->objects */
    struct Block *next_spare;
} Block;

/* Guarded by `lock`, as are the objects in the shared state. */
static struct {
    pthread_mutex_t lock;
    void *blocks; /* a tsearch tree of the live Blocks, by address */
    Block *spare;
    size_t size; /* of all live objects */
} heap = {.lock = PTHREAD_MUTEX_INITIALIZER};

void vf_reset_heap(void)
{
    pthread_mutex_init(&heap.lock, NULL);
    heap.blocks = NULL;
    heap.spare = NULL;
}

static int compare_blocks(const void *a, const void *b)
{
    uintptr_t left = (uintptr_t)((const Block *)a)->address;
    uintptr_t right = (uintptr_t)((const Block *)b)->address;
    if (left == right)
        return 0;
    return left < right ? -1 : 1;
}

size_t vf_untrack(void *address)
{
    size_t size = 0;
    pthread_mutex_lock(&heap.lock);

    Block **found = tfind(&(Block){.address = address}, &heap.blocks, compare_blocks);
    if (found) {
        Block *block = *found;
        VfObject *object = &vf_state->objects[block->slot];
        size = object->size;
        object->is_alive = false;
        heap.size -= size;

        tdelete(block, &heap.blocks, compare_blocks);
        block->next_spare = heap.spare;
        heap.spare = block;
    }

    pthread_mutex_unlock(&heap.lock);
    return size;
}

/* A Block with a free slot, or NULL. The caller holds the lock. */
static Block *take_block(void)
{
    Block *block = heap.spare;
    if (block) {
        heap.spare = block->next_spare;
        return block;
    }

    if (vf_state->object_count >= VF_MAX_OBJECTS)
        return NULL;
    block = malloc(sizeof *block);
    if (block)
        block->slot = vf_state->object_count++;
    return block;
}

/* Only the main thread's stack is tracked. */
static uint32_t current_site(void)
{
    if (!vf_is_main_thread || vf_state->depth == 0)
        return 0;
    return vf_state->stack[vf_state->depth - 1];
}

void *vf_track(void *address, size_t size)
{
    if (!address)
        return NULL;

    /* libc may have freed an earlier object at this address without our knowing. */
    vf_untrack(address);

    pthread_mutex_lock(&heap.lock);
    Block *block = take_block();
    if (block) {
        block->address = address;
        tsearch(block, &heap.blocks, compare_blocks);
        vf_state->objects[block->slot] =
            (VfObject){.size = size, .site = current_site(), .is_alive = true};
        heap.size += size;
    }
    pthread_mutex_unlock(&heap.lock);
    return address;
}

/* The heap has limits of our own, so that memory runs out at the same call in every engine. */
static bool has_room(size_t count, size_t size)
{
    bool has_slot = heap.spare || vf_state->object_count < VF_MAX_OBJECTS;
    size_t bytes_left = heap.size < MAX_HEAP_SIZE ? MAX_HEAP_SIZE - heap.size : 0;
    bool has_bytes = count == 0 || size <= bytes_left / count;
    return has_slot && has_bytes;
}

static void *refuse_allocation(void)
{
    vf_state->was_refused_memory = true;
    errno = ENOMEM;
    return NULL;
}

void *vf_malloc(size_t size)
{
    if (!has_room(1, size))
        return refuse_allocation();
    return vf_track(malloc(size), size);
}

void *vf_calloc(size_t count, size_t size)
{
    if (!has_room(count, size))
        return refuse_allocation();
    return vf_track(calloc(count, size), count * size);
}

void *vf_aligned_alloc(size_t alignment, size_t size)
{
    if (!has_room(1, size))
        return refuse_allocation();
    return vf_track(aligned_alloc(alignment, size), size);
}

void *vf_realloc(void *address, size_t size)
{
    /* The old object doesn't count against the limits, but it stays alive if there is no room. */
    size_t old_size = vf_untrack(address);
    if (!has_room(1, size)) {
        vf_track(address, old_size);
        return refuse_allocation();
    }
    return vf_track(realloc(address, size), size);
}

char *vf_strndup(const char *text, size_t limit)
{
    size_t size = strnlen(text, limit) + 1;
    if (!has_room(1, size))
        return refuse_allocation();
    return vf_track(strndup(text, limit), size);
}

char *vf_strdup(const char *text)
{
    return vf_strndup(text, strlen(text));
}

/* libc may allocate or move the buffer. */
ssize_t vf_getdelim(char **line, size_t *size, int delimiter, FILE *stream)
{
    vf_untrack(*line);
    ssize_t length = getdelim(line, size, delimiter, stream);
    vf_track(*line, *size);
    return length;
}

ssize_t vf_getline(char **line, size_t *size, FILE *stream)
{
    return vf_getdelim(line, size, '\n', stream);
}

void vf_free(void *address)
{
    vf_untrack(address);
    free(address);
}

void *__wrap_reallocarray(void *address, size_t count, size_t size)
{
    size_t total;
    if (__builtin_mul_overflow(count, size, &total))
        return refuse_allocation();
    return vf_realloc(address, total);
}

int __wrap_posix_memalign(void **address, size_t alignment, size_t size)
{
    if (!has_room(1, size)) {
        vf_state->was_refused_memory = true;
        return ENOMEM;
    }

    int result = posix_memalign(address, alignment, size);
    if (result == 0)
        vf_track(*address, size);
    return result;
}

void *__wrap_memalign(size_t alignment, size_t size)
{
    if (!has_room(1, size))
        return refuse_allocation();
    return vf_track(memalign(alignment, size), size);
}

void *__wrap_valloc(size_t size)
{
    if (!has_room(1, size))
        return refuse_allocation();
    return vf_track(valloc(size), size);
}

void *__wrap_pvalloc(size_t size)
{
    if (!has_room(1, size))
        return refuse_allocation();
    return vf_track(pvalloc(size), size);
}

/* With optimisation, stdio.h makes getline a call of this. */
ssize_t __wrap___getdelim(char **line, size_t *size, int delimiter, FILE *stream)
{
    return vf_getdelim(line, size, delimiter, stream);
}
