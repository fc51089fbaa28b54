/* A server's address is like a file that it writes and its clients read. What a server from outside
 * the run reads for it, we can't see. */
#include "internal.h"

#include <fcntl.h>
#include <netinet/in.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

enum {
    DNS_PORT = 53
};

/* The C library asks these for users' and hosts' names, and logs to them. */
static const char *const SYSTEM_SERVICES[] = {
    "/var/run/nscd", "/run/nscd", "/run/systemd", "/var/lib/sss", "/dev/log",
};

typedef union {
    struct sockaddr any;
    struct sockaddr_un local;
    struct sockaddr_in internet; /* IPv6 has the port at the same place */
    char zeroes[sizeof(struct sockaddr_un) + 1];
} RawAddress;

/* At most one is set; neither for an address that we don't follow. */
typedef struct {
    char *path;
    char *name; /* "port 80", or "@" and an abstract name */
} Address;

static void address_clear(Address *address)
{
    g_free(address->path);
    g_free(address->name);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Address, address_clear)

static bool is_system_service(const char *path)
{
    for (size_t i = 0; i < G_N_ELEMENTS(SYSTEM_SERVICES); i++)
        if (vf_path_below(path, SYSTEM_SERVICES[i]))
            return true;
    return false;
}

static Address read_address(VfTrace *trace, guint64 pointer, guint64 length)
{
    Address address = {0};
    RawAddress raw = {.zeroes = {0}};
    if (!vf_tracee_read(trace, pointer, &raw, MIN((guint32)length, sizeof raw.local)))
        return address;

    const char *path = raw.local.sun_path;
    if (raw.any.sa_family == AF_INET || raw.any.sa_family == AF_INET6) {
        int port = ntohs(raw.internet.sin_port);
        if (port != 0 && port != DNS_PORT)
            address.name = g_strdup_printf("port %d", port);
    } else if (raw.any.sa_family == AF_UNIX && !path[0] && path[1]) {
        address.name = g_strconcat("@", path + 1, NULL);
    } else if (raw.any.sa_family == AF_UNIX && path[0] && !is_system_service(path)) {
        address.path = vf_tracee_path(trace, AT_FDCWD, path);
    }
    return address;
}

void vf_record_bind(VfTrace *trace, guint64 pointer, guint64 length)
{
    g_auto(Address) address = read_address(trace, pointer, length);
    if (address.path) {
        Write *write = vf_record_make(trace, address.path);
        if (write)
            write->is_socket = true;
    } else if (address.name) {
        /* A read too, since binding fails while another run has the address. */
        g_hash_table_add(trace->read_keys, g_strdup(address.name));
        g_hash_table_add(trace->bound_sockets, g_strdup(address.name));
        vf_logged_run_add(trace->logged, address.name, WRITE_CERTAIN);
    }
}

static void note_server(VfTrace *trace, const char *name)
{
    if (!trace->report.server)
        trace->report.server = g_strdup(name);
}

void vf_record_connect(VfTrace *trace, guint64 pointer, guint64 length)
{
    g_auto(Address) address = read_address(trace, pointer, length);
    if (address.path) {
        const Access *access = vf_record_read(trace, VF_QUERY_CONTENTS, address.path);
        if (access && access->info.type == VF_SPECIAL)
            note_server(trace, address.path);
    } else if (address.name) {
        g_hash_table_add(trace->read_keys, g_strdup(address.name));
        if (!g_hash_table_contains(trace->bound_sockets, address.name))
            note_server(trace, address.name);
    }
}

void vf_remove_dead_sockets(VfTrace *trace)
{
    GHashTableIter each;
    void *path, *write;
    g_hash_table_iter_init(&each, trace->writes);
    while (g_hash_table_iter_next(&each, &path, &write)) {
        struct stat status;
        if (((const Write *)write)->is_socket && lstat(path, &status) == 0 &&
            S_ISSOCK(status.st_mode))
            unlink(path);
    }
}
