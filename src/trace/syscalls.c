#include "syscalls.h"

#include <errno.h>
#include <linux/filter.h>
#include <seccomp.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Newer than some kernel headers that we build with. */
#define FILTER_FLAG_WAIT_KILLABLE_RECV (1UL << 5)     /* Linux 5.19 */
#define IOCTL_NOTIF_SET_FLAGS SECCOMP_IOW(4, guint64) /* Linux 6.6 */
#define NOTIF_FD_SYNC_WAKE_UP 1UL

enum {
    /* libseccomp's level for a kernel that can let a stopped call go on. */
    MIN_SECCOMP_API = 6,
    OPTIMIZE_AS_BINARY_TREE = 2,
};

static const Syscall SYSCALLS[] = {
    {"open", SYSCALL_OPEN, .path = 1, .flags = 2},
    {"openat", SYSCALL_OPEN, .dirfd = 1, .path = 2, .flags = 3},
    {"openat2", SYSCALL_OPEN_HOW, .dirfd = 1, .path = 2, .flags = 3},
    {"creat", SYSCALL_CREAT, .path = 1},

    {"stat", SYSCALL_STAT, .path = 1},
    {"stat64", SYSCALL_STAT, .path = 1},
    {"lstat", SYSCALL_STAT, .path = 1, .no_follow = true},
    {"lstat64", SYSCALL_STAT, .path = 1, .no_follow = true},
    {"newfstatat", SYSCALL_STAT, .dirfd = 1, .path = 2, .flags = 4},
    {"fstatat64", SYSCALL_STAT, .dirfd = 1, .path = 2, .flags = 4},
    {"statx", SYSCALL_STAT, .dirfd = 1, .path = 2, .flags = 3},

    {"access", SYSCALL_PROBE, .path = 1},
    {"faccessat", SYSCALL_PROBE, .dirfd = 1, .path = 2},
    {"faccessat2", SYSCALL_PROBE, .dirfd = 1, .path = 2, .flags = 4},
    {"statfs", SYSCALL_PROBE, .path = 1},
    {"statfs64", SYSCALL_PROBE, .path = 1},
    {"inotify_add_watch", SYSCALL_PROBE, .path = 2},
    {"name_to_handle_at", SYSCALL_PROBE, .dirfd = 1, .path = 2},
    {"getxattr", SYSCALL_PROBE, .path = 1},
    {"listxattr", SYSCALL_PROBE, .path = 1},
    {"lgetxattr", SYSCALL_PROBE, .path = 1, .no_follow = true},
    {"llistxattr", SYSCALL_PROBE, .path = 1, .no_follow = true},
    {"getxattrat", SYSCALL_PROBE, .dirfd = 1, .path = 2, .flags = 3, .number = 464},
    {"listxattrat", SYSCALL_PROBE, .dirfd = 1, .path = 2, .flags = 3, .number = 465},
    {"file_getattr", SYSCALL_PROBE, .dirfd = 1, .path = 2, .flags = 5, .number = 468},

    {"readlink", SYSCALL_READLINK, .path = 1},
    {"readlinkat", SYSCALL_READLINK, .dirfd = 1, .path = 2},
    {"execve", SYSCALL_EXEC, .path = 1},
    {"execveat", SYSCALL_EXEC, .dirfd = 1, .path = 2},
    {"chdir", SYSCALL_CHDIR, .path = 1},
    {"fchdir", SYSCALL_CHDIR, .dirfd = 1},
    {"getdents", SYSCALL_LIST, .dirfd = 1},
    {"getdents64", SYSCALL_LIST, .dirfd = 1},

    {"truncate", SYSCALL_TRUNCATE, .path = 1},
    {"truncate64", SYSCALL_TRUNCATE, .path = 1},
    {"chmod", SYSCALL_SET_METADATA, .path = 1},
    {"fchmod", SYSCALL_SET_METADATA, .dirfd = 1},
    {"fchmodat", SYSCALL_SET_METADATA, .dirfd = 1, .path = 2},
    {"fchmodat2", SYSCALL_SET_METADATA, .dirfd = 1, .path = 2, .flags = 4, .number = 452},
    {"chown", SYSCALL_SET_METADATA, .path = 1},
    {"fchown", SYSCALL_SET_METADATA, .dirfd = 1},
    {"lchown", SYSCALL_SET_METADATA, .path = 1, .no_follow = true},
    {"fchownat", SYSCALL_SET_METADATA, .dirfd = 1, .path = 2, .flags = 5},
    {"utime", SYSCALL_SET_METADATA, .path = 1},
    {"utimes", SYSCALL_SET_METADATA, .path = 1},
    {"futimesat", SYSCALL_SET_METADATA, .dirfd = 1, .path = 2},
    {"utimensat", SYSCALL_SET_METADATA, .dirfd = 1, .path = 2, .flags = 4},
    {"setxattr", SYSCALL_SET_METADATA, .path = 1},
    {"removexattr", SYSCALL_SET_METADATA, .path = 1},
    {"lsetxattr", SYSCALL_SET_METADATA, .path = 1, .no_follow = true},
    {"lremovexattr", SYSCALL_SET_METADATA, .path = 1, .no_follow = true},

    {"mkdir", SYSCALL_MAKE, .path = 1},
    {"mkdirat", SYSCALL_MAKE, .dirfd = 1, .path = 2},
    {"mknod", SYSCALL_MAKE, .path = 1},
    {"mknodat", SYSCALL_MAKE, .dirfd = 1, .path = 2},
    {"symlink", SYSCALL_MAKE, .path = 2},
    {"symlinkat", SYSCALL_MAKE, .dirfd = 2, .path = 3},
    {"unlink", SYSCALL_REMOVE, .path = 1},
    {"unlinkat", SYSCALL_REMOVE, .dirfd = 1, .path = 2},
    {"rmdir", SYSCALL_REMOVE, .path = 1},
    {"rename", SYSCALL_RENAME, .path = 1, .new_path = 2},
    {"renameat", SYSCALL_RENAME, .dirfd = 1, .path = 2, .new_dirfd = 3, .new_path = 4},
    {"renameat2", SYSCALL_RENAME, .dirfd = 1, .path = 2, .new_dirfd = 3, .new_path = 4, .flags = 5},
    {"link", SYSCALL_HARD_LINK, .path = 1, .new_path = 2},
    {"linkat", SYSCALL_HARD_LINK, .dirfd = 1, .path = 2, .new_dirfd = 3, .new_path = 4, .flags = 5},

    {"bind", SYSCALL_BIND},
    {"connect", SYSCALL_CONNECT},

    {"rt_sigaction", SYSCALL_SIGACTION},
    {"set_robust_list", SYSCALL_THREAD_START},
    {"exit", SYSCALL_EXIT_THREAD},
    {"exit_group", SYSCALL_EXIT_PROCESS},
    {"kill", SYSCALL_KILL, .flags = 2},
    {"tkill", SYSCALL_KILL, .flags = 2},
    {"tgkill", SYSCALL_KILL, .flags = 3},
    {"rt_sigqueueinfo", SYSCALL_SEND_SIGNAL, .flags = 2},
    {"rt_tgsigqueueinfo", SYSCALL_SEND_SIGNAL, .flags = 3},
    {"pidfd_send_signal", SYSCALL_SEND_SIGNAL, .flags = 2},
    {"alarm", SYSCALL_SET_TIMER},
    {"setitimer", SYSCALL_SET_TIMER},
    {"timer_create", SYSCALL_SET_TIMER},

    {"mount", SYSCALL_UNFOLLOWABLE},
    {"umount2", SYSCALL_UNFOLLOWABLE},
    {"move_mount", SYSCALL_UNFOLLOWABLE},
    {"open_tree", SYSCALL_UNFOLLOWABLE},
    {"open_tree_attr", SYSCALL_UNFOLLOWABLE, .number = 467},
    {"fsmount", SYSCALL_UNFOLLOWABLE},
    {"chroot", SYSCALL_UNFOLLOWABLE},
    {"pivot_root", SYSCALL_UNFOLLOWABLE},
    {"setns", SYSCALL_UNFOLLOWABLE},
    {"open_by_handle_at", SYSCALL_UNFOLLOWABLE},
};

static const Syscall HARMLESS_SYSCALL = {"", SYSCALL_HARMLESS};

struct SyscallTable {
    guint32 native_architecture;
    GHashTable *by_number;
};

/* Negative if this architecture has no such call. */
static int number_of(const Syscall *call)
{
    int number = seccomp_syscall_resolve_name(call->name);
    if (number < 0 && call->number)
        return call->number;
    return number;
}

/* The reaper is under the filter too, and must be able to kill when we are dead. So SIGKILL is let
 * through if it goes to a group, or by one of the rarer calls. */
static int add_signal_rules(scmp_filter_ctx rules, const Syscall *call, int number)
{
    struct scmp_arg_cmp is_not_sigkill = SCMP_CMP(call->flags - 1, SCMP_CMP_NE, SIGKILL);
    int failure = seccomp_rule_add(rules, SCMP_ACT_NOTIFY, number, 1, is_not_sigkill);
    if (failure || call->kind != SYSCALL_KILL)
        return failure;

    struct scmp_arg_cmp is_not_group = SCMP_A0(SCMP_CMP_MASKED_EQ, 1U << 31, 0);
    return seccomp_rule_add(rules, SCMP_ACT_NOTIFY, number, 1, is_not_group);
}

static int add_rule(scmp_filter_ctx rules, const Syscall *call, int number)
{
    if (call->kind == SYSCALL_SIGACTION) {
        struct scmp_arg_cmp sets_action = SCMP_A1(SCMP_CMP_NE, 0);
        return seccomp_rule_add(rules, SCMP_ACT_NOTIFY, number, 1, sets_action);
    }

    if (call->kind == SYSCALL_KILL || call->kind == SYSCALL_SEND_SIGNAL)
        return add_signal_rules(rules, call, number);

    return seccomp_rule_add(rules, SCMP_ACT_NOTIFY, number, 0);
}

static bool add_rules(scmp_filter_ctx rules)
{
    /* A program for another architecture, such as a 32-bit one, is stopped at every call. */
    if (seccomp_attr_set(rules, SCMP_FLTATR_ACT_BADARCH, SCMP_ACT_NOTIFY) != 0)
        return false;
    if (seccomp_attr_set(rules, SCMP_FLTATR_CTL_OPTIMIZE, OPTIMIZE_AS_BINARY_TREE) != 0)
        return false;

    for (size_t i = 0; i < G_N_ELEMENTS(SYSCALLS); i++) {
        int number = number_of(&SYSCALLS[i]);
        if (number >= 0 && add_rule(rules, &SYSCALLS[i], number) != 0)
            return false;
    }

    /* A ring opens files unseen. Programs that use one fall back on plain calls. */
    return seccomp_rule_add(rules, SCMP_ACT_ERRNO(ENOSYS), SCMP_SYS(io_uring_setup), 0) == 0;
}

static bool export_program(scmp_filter_ctx rules, GString *code)
{
    VF_AUTO_FD int fd = memfd_create("filter", MFD_CLOEXEC);
    if (fd < 0 || seccomp_export_bpf(rules, fd) != 0)
        return false;

    lseek(fd, 0, SEEK_SET);
    return vf_read_all(fd, code, G_MAXINT);
}

static bool compile_filter(GString *code)
{
    if (seccomp_api_get() < MIN_SECCOMP_API)
        return false;
    scmp_filter_ctx rules = seccomp_init(SCMP_ACT_ALLOW);
    if (!rules)
        return false;

    bool is_compiled = add_rules(rules) && export_program(rules, code);
    seccomp_release(rules);
    return is_compiled;
}

int vf_filter_install(void)
{
    g_autoptr(GString) code = g_string_new(NULL);
    if (!compile_filter(code))
        return -1;

    struct sock_fprog program = {.len = code->len / sizeof(struct sock_filter),
                                 .filter = (struct sock_filter *)code->str};
    unsigned long flags = SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_SPEC_ALLOW;
    prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L);

    /* With this flag, only a fatal signal interrupts a call that we have begun to handle. */
    long listener = syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER,
                            flags | FILTER_FLAG_WAIT_KILLABLE_RECV, &program);
    if (listener < 0 && errno == EINVAL)
        listener = syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &program);

    /* Each side waits for the other, so they are quickest on one core. Older kernels refuse. */
    syscall(SYS_ioctl, listener, IOCTL_NOTIF_SET_FLAGS, NOTIF_FD_SYNC_WAKE_UP);
    return (int)listener;
}

SyscallTable *vf_syscall_table_new(void)
{
    SyscallTable *table = g_new0(SyscallTable, 1);
    table->native_architecture = seccomp_arch_native();
    table->by_number = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(SYSCALLS); i++) {
        int number = number_of(&SYSCALLS[i]);
        if (number >= 0)
            g_hash_table_insert(table->by_number, GINT_TO_POINTER(number), (void *)&SYSCALLS[i]);
    }
    return table;
}

void vf_syscall_table_free(SyscallTable *table)
{
    g_hash_table_unref(table->by_number);
    g_free(table);
}

bool vf_syscall_is_native(const SyscallTable *table, const struct seccomp_data *data)
{
    return data->arch == table->native_architecture;
}

const Syscall *vf_syscall_find(const SyscallTable *table, const struct seccomp_data *data)
{
    if (vf_syscall_is_native(table, data))
        return g_hash_table_lookup(table->by_number, GINT_TO_POINTER(data->nr));
    if (data->arch != SCMP_ARCH_X86)
        return NULL;

    g_autofree char *name = seccomp_syscall_resolve_num_arch(data->arch, data->nr);
    if (!name || g_str_equal(name, "io_uring_setup"))
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(SYSCALLS); i++)
        if (g_str_equal(SYSCALLS[i].name, name))
            return &SYSCALLS[i];
    return &HARMLESS_SYSCALL;
}
