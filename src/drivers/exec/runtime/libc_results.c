/* The other functions of libc that give their caller memory to free. The program's calls of NAME
 * come to __wrap_NAME, which calls libc's and records the object. */
#include "runtime.h"

#include <argz.h>
#include <dirent.h>
#include <envz.h>
#include <errno.h>
#include <execinfo.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <wchar.h>

/* Strings */

int __wrap_vasprintf(char **text, const char *format, va_list arguments)
{
    int length = vasprintf(text, format, arguments);
    if (length >= 0)
        vf_track(*text, (size_t)length + 1);
    return length;
}

int __wrap_asprintf(char **text, const char *format, ...)
{
    RETURN_WITH_ARGUMENTS(__wrap_vasprintf(text, format, arguments));
}

/* _FORTIFY_SOURCE turns calls into these two. */

int __wrap___vasprintf_chk(char **text, int level __attribute__((unused)), const char *format,
                           va_list arguments)
{
    return __wrap_vasprintf(text, format, arguments);
}

int __wrap___asprintf_chk(char **text, int level __attribute__((unused)), const char *format, ...)
{
    RETURN_WITH_ARGUMENTS(__wrap_vasprintf(text, format, arguments));
}

wchar_t *__wrap_wcsdup(const wchar_t *text)
{
    return vf_track(wcsdup(text), (wcslen(text) + 1) * sizeof *text);
}

/* The length of a path, or of a backtrace, says where the run was. So these have the size 0. */

char *__wrap_realpath(const char *path, char *buffer)
{
    char *resolved = realpath(path, buffer);
    return buffer ? resolved : vf_track(resolved, 0);
}

char *__wrap_canonicalize_file_name(const char *path)
{
    return __wrap_realpath(path, NULL);
}

char *__wrap_getcwd(char *buffer, size_t size)
{
    char *path = getcwd(buffer, size);
    return buffer ? path : vf_track(path, size);
}

char *__wrap_get_current_dir_name(void)
{
    return vf_track(get_current_dir_name(), 0);
}

char *__wrap_tempnam(const char *folder, const char *prefix)
{
    return vf_track(tempnam(folder, prefix), 0);
}

char **__wrap_backtrace_symbols(void *const *addresses, int count)
{
    return vf_track(backtrace_symbols(addresses, count), 0);
}

/* CPU_ALLOC and CPU_FREE */

cpu_set_t *__wrap___sched_cpualloc(size_t count)
{
    return vf_track(CPU_ALLOC(count), CPU_ALLOC_SIZE(count));
}

void __wrap___sched_cpufree(cpu_set_t *set)
{
    vf_untrack(set);
    CPU_FREE(set);
}

/* Folders */

typedef int EntryFilter(const struct dirent64 *);
typedef int EntryOrder(const struct dirent64 **, const struct dirent64 **);

int __wrap_scandirat64(int folder, const char *path, struct dirent64 ***list, EntryFilter *filter,
                       EntryOrder *order)
{
    int count = scandirat64(folder, path, list, filter, order);
    for (int i = 0; i < count; i++)
        vf_track((*list)[i], (*list)[i]->d_reclen);
    if (count > 0)
        vf_track(*list, count * sizeof(void *));
    return count;
}

int __wrap_scandir64(const char *path, struct dirent64 ***list, EntryFilter *filter,
                     EntryOrder *order)
{
    return __wrap_scandirat64(AT_FDCWD, path, list, filter, order);
}

#define SAME_AS(name) __attribute__((alias(#name))) __typeof__(name)

_Static_assert(sizeof(struct dirent) == sizeof(struct dirent64), "one layout serves both names");
SAME_AS(__wrap_scandirat64) __wrap_scandirat;
SAME_AS(__wrap_scandir64) __wrap_scandir;

/* A memory stream's buffer is the caller's once the stream is closed. */

typedef struct MemoryStream {
    FILE *stream;
    void **buffer;
    const size_t *length;
    size_t character_size;
    struct MemoryStream *next;
} MemoryStream;

static struct {
    pthread_mutex_t lock; /* guards `first` */
    MemoryStream *first;
} memory_streams = {.lock = PTHREAD_MUTEX_INITIALIZER};

static FILE *remember_stream(MemoryStream opened)
{
    MemoryStream *entry = opened.stream ? malloc(sizeof *entry) : NULL;
    if (!entry)
        return opened.stream;

    pthread_mutex_lock(&memory_streams.lock);
    *entry = opened;
    entry->next = memory_streams.first;
    memory_streams.first = entry;
    pthread_mutex_unlock(&memory_streams.lock);
    return opened.stream;
}

FILE *__wrap_open_memstream(char **buffer, size_t *length)
{
    return remember_stream((MemoryStream){.stream = open_memstream(buffer, length),
                                          .buffer = (void **)buffer,
                                          .length = length,
                                          .character_size = 1});
}

FILE *__wrap_open_wmemstream(wchar_t **buffer, size_t *length)
{
    return remember_stream((MemoryStream){.stream = open_wmemstream(buffer, length),
                                          .buffer = (void **)buffer,
                                          .length = length,
                                          .character_size = sizeof(wchar_t)});
}

int __wrap_fclose(FILE *stream)
{
    pthread_mutex_lock(&memory_streams.lock);
    MemoryStream **link = &memory_streams.first;
    while (*link && (*link)->stream != stream)
        link = &(*link)->next;
    MemoryStream *entry = *link;
    if (entry)
        *link = entry->next;
    pthread_mutex_unlock(&memory_streams.lock);

    int result = fclose(stream);
    if (entry)
        vf_track(*entry->buffer, (*entry->length + 1) * entry->character_size);
    free(entry);
    return result;
}

/* The argz and envz functions allocate, move and free a vector. */

#define WRAP_VECTOR(name, parameters, call)                                                        \
    error_t __wrap_##name parameters                                                               \
    {                                                                                              \
        vf_untrack(*vector);                                                                       \
        error_t result = call;                                                                     \
        vf_track(*vector, *size);                                                                  \
        return result;                                                                             \
    }
#define VECTOR char **vector, size_t *size

WRAP_VECTOR(argz_add, (VECTOR, const char *text), argz_add(vector, size, text))
WRAP_VECTOR(argz_add_sep, (VECTOR, const char *text, int separator),
            argz_add_sep(vector, size, text, separator))
WRAP_VECTOR(argz_append, (VECTOR, const char *bytes, size_t length),
            argz_append(vector, size, bytes, length))
WRAP_VECTOR(argz_insert, (VECTOR, char *before, const char *text),
            argz_insert(vector, size, before, text))
WRAP_VECTOR(argz_replace, (VECTOR, const char *old, const char *text, unsigned *count),
            argz_replace(vector, size, old, text, count))
WRAP_VECTOR(argz_delete, (VECTOR, char *entry), (argz_delete(vector, size, entry), 0))
WRAP_VECTOR(envz_add, (VECTOR, const char *name, const char *value),
            envz_add(vector, size, name, value))
WRAP_VECTOR(envz_merge, (VECTOR, const char *other, size_t length, int overrides),
            envz_merge(vector, size, other, length, overrides))
WRAP_VECTOR(envz_remove, (VECTOR, const char *name), (envz_remove(vector, size, name), 0))

error_t __wrap_argz_create(char *const words[], VECTOR)
{
    error_t result = argz_create(words, vector, size);
    if (result == 0)
        vf_track(*vector, *size);
    return result;
}

error_t __wrap_argz_create_sep(const char *text, int separator, VECTOR)
{
    error_t result = argz_create_sep(text, separator, vector, size);
    if (result == 0)
        vf_track(*vector, *size);
    return result;
}
