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

static char *format_message(const char *format, va_list args)
{
    g_autofree char *message = g_strdup_vprintf(format, args);
    return vf_text_visible(message);
}

int vf_driver_skip(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *reason = format_message(format, args);
    va_end(args);

    fprintf(stderr, "%s\n", reason);
    return VF_EXIT_SKIP;
}

int vf_driver_trouble(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *message = format_message(format, args);
    va_end(args);

    fprintf(stderr, "%s: %s\n", program_invocation_short_name, message);
    return VF_EXIT_TROUBLE;
}

typedef struct {
    int (*run)(char **argv);
    char **argv;
    int status;
} Call;

static void *make_call(void *data)
{
    Call *call = data;
    call->status = call->run(call->argv);
    return NULL;
}

int vf_driver_run_deep(int (*run)(char **argv), char **argv, size_t stack_size)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack_size);

    Call call = {.run = run, .argv = argv};
    pthread_t thread;
    if (pthread_create(&thread, &attributes, make_call, &call) == 0)
        pthread_join(thread, NULL);
    else
        make_call(&call); /* our own stack is enough for most inputs */

    pthread_attr_destroy(&attributes);
    return call.status;
}
