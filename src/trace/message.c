/* Bytes and descriptors over a Unix socket. */
#include "reaper.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>

typedef union {
    struct cmsghdr header;
    char space[CMSG_SPACE(MAX_PASSED_FDS * sizeof(int))];
} ControlBuffer;

bool vf_send_message(int socket, const void *data, size_t size, const int *fds, int fd_count)
{
    struct iovec rest = {.iov_base = (void *)data, .iov_len = size};
    struct msghdr message = {.msg_iov = &rest, .msg_iovlen = 1};
    ControlBuffer control = {.space = {0}};
    if (fd_count > 0) {
        size_t fds_size = fd_count * sizeof(int);
        control.header.cmsg_len = CMSG_LEN(fds_size);
        control.header.cmsg_level = SOL_SOCKET;
        control.header.cmsg_type = SCM_RIGHTS;
        memcpy(control.space + CMSG_LEN(0), fds, fds_size);
        message.msg_control = &control;
        message.msg_controllen = CMSG_SPACE(fds_size);
    }

    while (rest.iov_len > 0) {
        ssize_t sent = sendmsg(socket, &message, MSG_NOSIGNAL);
        if (sent < 0 && errno == EINTR)
            continue;
        if (sent < 0)
            return false;

        rest.iov_base = (char *)rest.iov_base + sent;
        rest.iov_len -= sent;
        message.msg_control = NULL;
        message.msg_controllen = 0;
    }
    return true;
}

bool vf_receive_message(int socket, void *data, size_t size, int *fds, int fd_count)
{
    for (int i = 0; i < fd_count; i++)
        fds[i] = -1;

    struct iovec rest = {.iov_base = data, .iov_len = size};
    while (rest.iov_len > 0) {
        ControlBuffer control = {.space = {0}};
        struct msghdr message = {.msg_iov = &rest,
                                 .msg_iovlen = 1,
                                 .msg_control = &control,
                                 .msg_controllen = sizeof control};
        ssize_t got = recvmsg(socket, &message, MSG_CMSG_CLOEXEC);
        if (got < 0 && errno == EINTR)
            continue;
        if (got <= 0)
            return false;

        if (fd_count > 0 && CMSG_FIRSTHDR(&message)) {
            size_t fds_size = MIN(control.header.cmsg_len - CMSG_LEN(0), fd_count * sizeof(int));
            memcpy(fds, control.space + CMSG_LEN(0), fds_size);
        }
        rest.iov_base = (char *)rest.iov_base + got;
        rest.iov_len -= got;
    }
    return true;
}
