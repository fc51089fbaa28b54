/* Memory that is handed out piece by piece and freed at once. An arena is for one thread. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct VfArena VfArena;

VfArena *vf_arena_new(void);
void vf_arena_free(VfArena *arena);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VfArena, vf_arena_free)

/* Returns zeroed memory, aligned for pointers and 64-bit numbers. Never NULL. */
void *vf_arena_alloc(VfArena *arena, size_t size);
#define VF_NEW(arena, Type) ((Type *)vf_arena_alloc(arena, sizeof(Type)))
#define VF_NEW_ARRAY(arena, Type, count) ((Type *)vf_arena_alloc(arena, sizeof(Type) * (count)))

/* Copies exactly `length` bytes, NULs too, and puts a NUL after them. */
char *vf_arena_strndup(VfArena *arena, const char *text, size_t length);
char *vf_arena_strdup(VfArena *arena, const char *text);
char *vf_arena_printf(VfArena *arena, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* A growing list of pointers in an arena. All zeroes is the empty list. */
typedef struct {
    void **at;
    guint len, capacity;
} VfList;

void vf_list_push(VfArena *arena, VfList *list, const void *item);

/* Compares the pointers, not what they point to. */
bool vf_list_has(VfList list, const void *item);
