/* Sizes as people write them. */
#include "verdictfs/suite.h"

#include <string.h>

/* Well below what a gint64 holds. */
#define MAX_SIZE 1e18

/* Each is 1024 times the one before it. */
static const char PREFIXES[] = "KMGT";

bool vf_parse_size(const char *text, gint64 *bytes)
{
    if (!g_ascii_isdigit(*text))
        return false;

    char *unit;
    double size = g_ascii_strtod(text, &unit);
    unit += strspn(unit, " ");

    const char *prefix = *unit ? strchr(PREFIXES, g_ascii_toupper(*unit)) : NULL;
    if (prefix) {
        for (const char *step = PREFIXES; step <= prefix; step++)
            size *= 1024;
        unit++;
        if (*unit == 'i')
            unit++;
    }
    if (g_ascii_toupper(*unit) == 'B')
        unit++;

    if (*unit || size >= MAX_SIZE)
        return false;
    *bytes = (gint64)size;
    return true;
}
