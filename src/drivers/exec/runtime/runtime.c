/* The runtime that every C engine shares. The driver builds it as a library for each run, and turns
 * the program's calls of NAME into calls of vf_NAME. */
#include "runtime.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    MAX_EXIT_HANDLERS = 1024,
};

/* Hooks and signal handlers take no argument to carry this. */
static struct {
    uintptr_t stack_top, stack_size;
    void (*exit_handlers[MAX_EXIT_HANDLERS])(void);
    int exit_handler_count;
    char signal_stack[1 << 16];
} run;

VfLedger *vf_ledger;
_Thread_local bool vf_is_main_thread __attribute__((tls_model("initial-exec")));

/* Endings */

static _Noreturn void stop(VfStop kind, const char *code, const char *message, const char *file,
                           unsigned line)
{
    snprintf(vf_ledger->code, VF_LEDGER_TEXT, "%s", code);
    snprintf(vf_ledger->message, VF_LEDGER_TEXT, "%s", message);
    snprintf(vf_ledger->file, VF_LEDGER_TEXT, "%s", file);
    vf_ledger->line = line;
    vf_ledger->stop = kind;
    _exit(1);
}

void vf_fail(const char *code, const char *message, const char *file, unsigned line)
{
    stop(VF_STOP_FAILURE, code, message, file, line);
}

void vf_trap(const char *code, const char *message, const char *file, unsigned line)
{
    stop(VF_STOP_TRAP, code, message, file, line);
}

void vf___assert_fail(const char *condition, const char *file, unsigned line)
{
    vf_fail("assertion", condition, file, line);
}

typedef struct {
    const char *file;
    uint32_t line;
} CheckedPlace;

void __ubsan_handle_divrem_overflow(const CheckedPlace *place)
{
    vf_trap("divide-by-zero", "integer division by zero", place->file, place->line);
}

static void on_bad_access(int number, siginfo_t *info, void *context __attribute__((unused)))
{
    /* A large frame can step well over the end of the stack. */
    if (info->si_code > 0 && run.stack_top - (uintptr_t)info->si_addr < 8 * run.stack_size)
        vf_ledger->stop = VF_STOP_STACK;
    raise(number);
}

static void run_exit_handlers(void)
{
    while (run.exit_handler_count > 0)
        run.exit_handlers[--run.exit_handler_count]();
}

/* lli would drop these on exit(), and frees the code before libc could run them. */
int vf_atexit(void (*handler)(void))
{
    if (run.exit_handler_count == MAX_EXIT_HANDLERS)
        return -1;
    run.exit_handlers[run.exit_handler_count++] = handler;
    return atexit(run_exit_handlers);
}

/* The stack. A function names its own depth at each step, which mends the stack after a longjmp. */

void vf_at(uint32_t depth, uint64_t site)
{
    if (!vf_is_main_thread || depth >= VF_LEDGER_DEPTH)
        return;
    vf_ledger->stack[depth] = site;
    vf_ledger->depth = depth + 1;
}

uint32_t vf_enter(uint64_t site)
{
    uint32_t depth = vf_ledger->depth;
    vf_ledger->has_entered = true;
    vf_at(depth, site);
    return depth;
}

void vf_leave(uint32_t depth)
{
    if (vf_is_main_thread)
        vf_ledger->depth = depth;
}

void vf_leave_main(uint32_t depth)
{
    vf_leave(depth);
    if (depth == 0)
        run_exit_handlers();
}

void __cyg_profile_func_enter(void *function, void *caller __attribute__((unused)))
{
    vf_enter((uintptr_t)function);
}

void __cyg_profile_func_exit(void *function, void *caller __attribute__((unused)))
{
    uint32_t depth = vf_ledger->depth;
    while (depth > 0 && vf_ledger->stack[--depth] != (uintptr_t)function)
        continue;
    vf_leave(depth);
}

/* The start */

static void map_ledger(void)
{
    const char *path = getenv(VF_LEDGER_VARIABLE);
    int fd = path ? open(path, O_RDWR | O_CLOEXEC) : -1;
    vf_ledger = mmap(NULL, sizeof(VfLedger), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (vf_ledger == MAP_FAILED) {
        perror("verdictfs-exec: the runtime can't map its ledger");
        _exit(2);
    }
    close(fd);
}

/* A child's doings are not the program's. */
static void leave_ledger_to_parent(void)
{
    vf_ledger = mmap(NULL, sizeof(VfLedger), PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    vf_forget_heap();
}

__attribute__((constructor)) static void start(void)
{
    map_ledger();
    vf_is_main_thread = true;
    pthread_atfork(NULL, NULL, leave_ledger_to_parent);
    /* So a trap loses no output, and no input is read ahead. */
    setvbuf(stdout, NULL, _IONBF, 0);
    setvbuf(stdin, NULL, _IONBF, 0);

    /* lli's own handlers would print addresses. */
    for (int number = 1; number <= SIGSYS; number++)
        signal(number, SIG_DFL);
    struct rlimit limit;
    getrlimit(RLIMIT_STACK, &limit);
    run.stack_top = (uintptr_t)__builtin_frame_address(0);
    run.stack_size = limit.rlim_cur;
    sigaltstack(&(stack_t){.ss_sp = run.signal_stack, .ss_size = sizeof run.signal_stack}, NULL);
    struct sigaction action = {.sa_sigaction = on_bad_access,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESETHAND};
    sigaction(SIGSEGV, &action, NULL);
    errno = 0;
}
