#include "filter.h"

#include <errno.h>
#include <fcntl.h>
#include <seccomp.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static const Call CALLS[] = {
    {"open", CALL_OPEN, 0, 1, 2},        {"openat", CALL_OPEN, 1, 2, 3},
    {"openat2", CALL_OPEN_HOW, 1, 2, 3}, {"stat", CALL_STAT, 0, 1},
    {"stat64", CALL_STAT, 0, 1},         {"newfstatat", CALL_STAT, 1, 2, 4},
    {"fstatat64", CALL_STAT, 1, 2, 4},   {"statx", CALL_STAT, 1, 2, 3},
    {"access", CALL_STAT, 0, 1},         {"faccessat", CALL_STAT, 1, 2},
    {"faccessat2", CALL_STAT, 1, 2, 4},  {"lstat", CALL_LSTAT, 0, 1},
    {"lstat64", CALL_LSTAT, 0, 1},       {"readlink", CALL_READLINK, 0, 1},
    {"readlinkat", CALL_READLINK, 1, 2}, {"execve", CALL_EXEC, 0, 1},
    {"execveat", CALL_EXEC, 1, 2},       {"chdir", CALL_CHDIR, 0, 1},
    {"fchdir", CALL_CHDIR, 1},           {"getdents", CALL_LIST, 1},
    {"getdents64", CALL_LIST, 1},        {"creat", CALL_WRITE, 0, 1},
    {"truncate", CALL_WRITE, 0, 1},      {"unlink", CALL_WRITE, 0, 1},
    {"unlinkat", CALL_WRITE, 1, 2},      {"rmdir", CALL_WRITE, 0, 1},
    {"symlink", CALL_SYMLINK, 0, 2},     {"symlinkat", CALL_SYMLINK, 2, 3},
    {"mknodat", CALL_WRITE, 1, 2},       {"mkdir", CALL_MKDIR, 0, 1},
    {"mkdirat", CALL_MKDIR, 1, 2},       {"rename", CALL_MOVE, 0, 1},
    {"renameat", CALL_MOVE, 1, 2},       {"renameat2", CALL_MOVE, 1, 2},
    {"link", CALL_LINK, 0, 1},           {"linkat", CALL_LINK, 1, 2},
    {"rt_sigaction", CALL_SIGACTION},    {"setsid", CALL_REGROUP},
    {"setpgid", CALL_REGROUP},
};

static const Call OTHER_CALL = {"", CALL_OTHER};

/* libseccomp's level for a kernel that can let a stopped call go on. */
enum {
    NEEDED_API = 6
};

static int add_rule(scmp_filter_ctx rules, const Call *call, int number, guint32 pass)
{
    /* The calls that start a command are ours, and not the command's. */
    struct scmp_arg_cmp lacks_pass = SCMP_A5(SCMP_CMP_NE, pass);
    if (call->kind == CALL_SIGACTION)
        return seccomp_rule_add(rules, SCMP_ACT_NOTIFY, number, 3, SCMP_A0(SCMP_CMP_EQ, SIGCHLD),
                                SCMP_A1(SCMP_CMP_NE, 0), lacks_pass);
    if (g_strv_contains((const char *[]){"setsid", "chdir", "execve", NULL}, call->name))
        return seccomp_rule_add(rules, SCMP_ACT_NOTIFY, number, 1, lacks_pass);
    /* With AT_EMPTY_PATH, this is how the C library spells fstat. */
    if (call->kind == CALL_STAT && call->flags)
        return seccomp_rule_add(rules, SCMP_ACT_NOTIFY, number, 1,
                                SCMP_CMP(call->flags - 1, SCMP_CMP_MASKED_EQ, AT_EMPTY_PATH, 0));
    return seccomp_rule_add(rules, SCMP_ACT_NOTIFY, number, 0);
}

static bool export_program(scmp_filter_ctx rules, struct sock_fprog *program)
{
    VF_AUTO_FD int fd = memfd_create("filter", MFD_CLOEXEC);
    g_autoptr(GString) code = g_string_new(NULL);
    if (fd < 0 || seccomp_export_bpf(rules, fd) != 0 || lseek(fd, 0, SEEK_SET) != 0 ||
        !vf_read_all(fd, code, G_MAXINT))
        return false;
    *program = (struct sock_fprog){code->len / sizeof(struct sock_filter),
                                   g_memdup2(code->str, code->len)};
    return true;
}

static bool add_rules(scmp_filter_ctx rules, Filter *filter)
{
    /* A program for another architecture, such as a 32-bit one, is stopped at every call. */
    int failure = seccomp_attr_set(rules, SCMP_FLTATR_ACT_BADARCH, SCMP_ACT_NOTIFY);
    /* A tree of tests. On each install, the kernel tries the filter on every system call. */
    failure |= seccomp_attr_set(rules, SCMP_FLTATR_CTL_OPTIMIZE, 2);
    for (const Call *call = CALLS; call < CALLS + G_N_ELEMENTS(CALLS); call++) {
        int number = seccomp_syscall_resolve_name(call->name);
        if (number < 0)
            continue;
        failure |= add_rule(rules, call, number, filter->pass);
        g_hash_table_insert(filter->calls, GINT_TO_POINTER(number), (void *)call);
    }
    /* A ring opens files unseen. Programs that use one fall back on plain calls. */
    return !failure &&
           seccomp_rule_add(rules, SCMP_ACT_ERRNO(ENOSYS), SCMP_SYS(io_uring_setup), 0) == 0;
}

Filter *vf_filter_new(void)
{
    scmp_filter_ctx rules = seccomp_api_get() >= NEEDED_API ? seccomp_init(SCMP_ACT_ALLOW) : NULL;
    if (!rules)
        return NULL;
    Filter *filter = g_new0(Filter, 1);
    filter->pass = g_random_int() >> 1 | 0x40000001;
    filter->native = seccomp_arch_native();
    filter->calls = g_hash_table_new(NULL, NULL);
    if (!add_rules(rules, filter) || !export_program(rules, &filter->program))
        g_clear_pointer(&filter, vf_filter_free);
    seccomp_release(rules);
    return filter;
}

void vf_filter_free(Filter *filter)
{
    if (!filter)
        return;
    g_free(filter->program.filter);
    g_hash_table_unref(filter->calls);
    g_free(filter);
}

const Call *vf_filter_call(const Filter *filter, const struct seccomp_data *data)
{
    if (data->arch == filter->native)
        return g_hash_table_lookup(filter->calls, GINT_TO_POINTER(data->nr));
    g_autofree char *name =
        data->arch == SCMP_ARCH_X86 ? seccomp_syscall_resolve_num_arch(data->arch, data->nr) : NULL;
    for (size_t i = 0; name && i < G_N_ELEMENTS(CALLS); i++)
        if (g_str_equal(CALLS[i].name, name))
            return &CALLS[i];
    return name && !g_str_equal(name, "io_uring_setup") ? &OTHER_CALL : NULL;
}
