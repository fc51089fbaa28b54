/* scanf allocates for the modifier `m`.
 *
 *     conversion = "%" (position "$")? ("*" | "'" | "I")* width? "m"? size? (letter | "[" set "]")
 */
#include "runtime.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

typedef struct {
    long position; /* of its argument, from 1; 0 for the next one */
    long width;
    bool has_argument;
    bool allocates;
    bool is_wide;
    char letter;
} Conversion;

/* `text` follows the "%". Returns what follows the conversion. */
static const char *read_conversion(const char *text, Conversion *conversion)
{
    *conversion = (Conversion){0};
    size_t digits = strspn(text, "0123456789");
    if (text[digits] == '$') {
        conversion->position = strtol(text, NULL, 10);
        text += digits + 1;
    }

    size_t flags = strspn(text, "*'I");
    bool is_suppressed = memchr(text, '*', flags);
    text += flags;
    digits = strspn(text, "0123456789");
    if (digits > 0)
        conversion->width = strtol(text, NULL, 10);
    text += digits;

    size_t modifiers = strspn(text, "mhlqLjzt");
    conversion->letter = text[modifiers];
    conversion->allocates = memchr(text, 'm', modifiers);
    conversion->is_wide = memchr(text, 'l', modifiers) || strchr("SC", conversion->letter);
    conversion->has_argument = !is_suppressed && conversion->letter != '%';
    text += modifiers;

    if (*text == '[') {
        text += text[1] == '^' ? 2 : 1;
        /* A "]" that comes first is a member of the set. */
        text = strchrnul(text + (*text == ']'), ']');
    }
    return *text ? text + 1 : text;
}

static void *nth_argument(va_list arguments, long position)
{
    va_list rest;
    va_copy(rest, arguments);
    void *argument = NULL;
    for (long i = 0; i < position; i++)
        argument = va_arg(rest, void *);
    va_end(rest);
    return argument;
}

static void track_scanned(const Conversion *conversion, void *object)
{
    size_t character_size = conversion->is_wide ? sizeof(wchar_t) : 1;
    if (strchr("cC", conversion->letter))
        vf_track(object, (conversion->width ? conversion->width : 1) * character_size);
    else if (conversion->is_wide)
        vf_track(object, (wcslen(object) + 1) * character_size);
    else
        vf_track(object, strlen(object) + 1);
}

/* Returns `assigned`, the number of conversions that succeeded. */
static int track_conversions(const char *format, va_list arguments, int assigned)
{
    long taken = 0;
    int left = assigned;
    for (const char *at = strchr(format, '%'); at && left > 0; at = strchr(at, '%')) {
        Conversion conversion;
        at = read_conversion(at + 1, &conversion);
        if (!conversion.has_argument)
            continue;

        taken++;
        if (conversion.letter != 'n')
            left--;
        if (conversion.allocates) {
            void **target =
                nth_argument(arguments, conversion.position ? conversion.position : taken);
            track_scanned(&conversion, *target);
        }
    }
    return assigned;
}

/* Headers send each scanf to a variant for the C standard in use, so each has its own wrapper. The
 * variants for C23 are weak, since they came with glibc 2.38. */
#define WRAP_SCANNER(prefix, name, Source)                                                         \
    int prefix##real_v##name(Source, const char *, va_list) __asm__(#prefix "v" #name)             \
        __attribute__((weak));                                                                     \
    int __wrap_##prefix##v##name(Source source, const char *format, va_list arguments)             \
    {                                                                                              \
        va_list copy;                                                                              \
        va_copy(copy, arguments);                                                                  \
        int assigned = prefix##real_v##name(source, format, copy);                                 \
        va_end(copy);                                                                              \
        return track_conversions(format, arguments, assigned);                                     \
    }                                                                                              \
    int __wrap_##prefix##name(Source source, const char *format, ...)                              \
    {                                                                                              \
        RETURN_WITH_ARGUMENTS(__wrap_##prefix##v##name(source, format, arguments));                \
    }

#define WRAP_SCANNERS(prefix)                                                                      \
    WRAP_SCANNER(prefix, sscanf, const char *)                                                     \
    WRAP_SCANNER(prefix, fscanf, FILE *)                                                           \
    int __wrap_##prefix##vscanf(const char *format, va_list arguments)                             \
    {                                                                                              \
        return __wrap_##prefix##vfscanf(stdin, format, arguments);                                 \
    }                                                                                              \
    int __wrap_##prefix##scanf(const char *format, ...)                                            \
    {                                                                                              \
        RETURN_WITH_ARGUMENTS(__wrap_##prefix##vfscanf(stdin, format, arguments));                 \
    }

WRAP_SCANNERS()
WRAP_SCANNERS(__isoc99_)
WRAP_SCANNERS(__isoc23_)
