#include "verdictfs/base.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

bool vf_driver_wants_notes(void)
{
    const char *path = g_getenv("VERDICTFS_NOTES");
    return path && *path;
}

int vf_driver_finish(const GString *value, const GString *notes)
{
    if (notes && vf_driver_wants_notes()) {
        const char *path = g_getenv("VERDICTFS_NOTES");
        VF_AUTO_FD int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
        if (fd < 0 || !vf_write_all(fd, notes->str, notes->len))
            return vf_driver_trouble("%s: %s", path, g_strerror(errno));
    }
    if (!vf_write_all(STDOUT_FILENO, value->str, value->len))
        return vf_driver_trouble("standard output: %s", g_strerror(errno));
    return 0;
}

static void say(const char *speaker, const char *format, va_list args)
{
    g_autofree char *message = g_strdup_vprintf(format, args);
    g_autofree char *visible = vf_text_visible(message);
    fprintf(stderr, "%s%s%s\n", speaker, *speaker ? ": " : "", visible);
}

int vf_driver_skip(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    say("", format, args);
    va_end(args);
    return VF_EXIT_SKIP;
}

int vf_driver_trouble(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    say(program_invocation_short_name, format, args);
    va_end(args);
    return VF_EXIT_TROUBLE;
}

typedef struct {
    int (*run)(char **argv);
    char **argv;
} DeepCall;

static void *call_deep(void *data)
{
    const DeepCall *call = data;
    return GINT_TO_POINTER(call->run(call->argv));
}

int vf_driver_run_deep(int (*run)(char **argv), char **argv, size_t stack_size)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack_size);
    pthread_t thread;
    void *status = NULL;
    DeepCall call = {run, argv};
    if (pthread_create(&thread, &attributes, call_deep, &call) == 0)
        pthread_join(thread, &status);
    else
        status = call_deep(&call);
    pthread_attr_destroy(&attributes);
    return GPOINTER_TO_INT(status);
}
