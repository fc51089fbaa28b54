#include "verdictfs/base.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

bool vf_fail(GError **error, const char *format, ...)
{
    if (!error)
        return false;

    int saved = errno;
    va_list args;
    va_start(args, format);
    g_propagate_error(error, g_error_new_valist(VF_ERROR, 0, format, args));
    va_end(args);
    errno = saved;
    return false;
}

bool vf_fail_errno(GError **error, const char *format, ...)
{
    int cause = errno;
    va_list args;
    va_start(args, format);
    char *message = g_strdup_vprintf(format, args);
    va_end(args);

    g_set_error(error, VF_ERROR, cause, "%s: %s", message, g_strerror(cause));
    g_free(message);
    errno = cause;
    return false;
}

void vf_warn(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    /* One write, so that the warnings of two threads don't mix. */
    g_autoptr(GString) line = g_string_new("verdictfs: ");
    vf_text_append_visible(line, message, strlen(message), /*multiline=*/true);
    g_string_append_c(line, '\n');
    fputs(line->str, stderr);
}
