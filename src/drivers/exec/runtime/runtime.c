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

#ifndef DIVISIONS_ARE_UNCHECKED
#define DIVISIONS_ARE_UNCHECKED 0
#endif

enum {
    MAX_EXIT_HANDLERS = 1024,
    SIGNAL_STACK_SIZE = 1 << 16,
    /* A large frame can step well past the end of the stack. So a fault counts as an overflow if it
     * is within this many stack sizes of the top. */
    OVERFLOW_RANGE_IN_STACKS = 8,
};

/* This is global because hooks and signal handlers have no argument for a context. */
static struct {
    uintptr_t stack_top;
    uintptr_t stack_size;
    void (*exit_handlers[MAX_EXIT_HANDLERS])(void);
    int exit_handler_count;
    char signal_stack[SIGNAL_STACK_SIZE];
} run;

VfSharedState *vf_state;
_Thread_local bool vf_is_main_thread __attribute__((tls_model("initial-exec")));

/* How a program ends */

static _Noreturn void stop(VfStop kind, const char *code, const char *message, const char *file,
                           unsigned line)
{
    snprintf(vf_state->code, VF_MAX_TEXT_SIZE, "%s", code);
    snprintf(vf_state->message, VF_MAX_TEXT_SIZE, "%s", message);
    snprintf(vf_state->file, VF_MAX_TEXT_SIZE, "%s", file);
    vf_state->line = line;
    vf_state->stop = kind;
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

/* The start of what the compiler passes to a sanitizer's handler. */
typedef struct {
    const char *file;
    uint32_t line;
} SourceLocation;

/* Called by the checks that -fsanitize=integer-divide-by-zero adds. */
void __ubsan_handle_divrem_overflow(const SourceLocation *location)
{
    vf_trap("divide-by-zero", "integer division by zero", location->file, location->line);
}

/* For a compiler that can't add those checks. The position is then unknown. */
static void on_arithmetic_fault(int number, siginfo_t *info, void *context __attribute__((unused)))
{
    if (info->si_code == FPE_INTDIV)
        __ubsan_handle_divrem_overflow(&(SourceLocation){.file = "", .line = 0});
    raise(number);
}

static void on_segfault(int number, siginfo_t *info, void *context __attribute__((unused)))
{
    /* A signal that a process sent has no address. */
    bool is_from_kernel = info->si_code > 0;
    uintptr_t distance_below_top = run.stack_top - (uintptr_t)info->si_addr;
    if (is_from_kernel && distance_below_top < OVERFLOW_RANGE_IN_STACKS * run.stack_size)
        vf_state->stop = VF_STOP_STACK_OVERFLOW;

    /* SA_RESETHAND has restored the default action, so this ends the program. */
    raise(number);
}

static void run_exit_handlers(void)
{
    while (run.exit_handler_count > 0) {
        run.exit_handler_count--;
        run.exit_handlers[run.exit_handler_count]();
    }
}

/* We keep the handlers ourselves because of lli. It would drop them when the program calls exit().
 * And when main returns, it frees their code before libc runs them; vf_leave_main covers that. */
int vf_atexit(void (*handler)(void))
{
    if (run.exit_handler_count == MAX_EXIT_HANDLERS)
        return -1;
    run.exit_handlers[run.exit_handler_count++] = handler;
    return atexit(run_exit_handlers);
}

/* Tracking the stack. sites.c adds calls of the next four hooks to the IR. A function gets its
 * depth from vf_enter and passes it to each later hook, so the stack is right again after a
 * longjmp. */

void vf_at(uint32_t depth, uint64_t site)
{
    if (!vf_is_main_thread || depth >= VF_MAX_STACK_DEPTH)
        return;
    vf_state->stack[depth] = site;
    vf_state->depth = depth + 1;
}

uint32_t vf_enter(uint64_t site)
{
    uint32_t depth = vf_state->depth;
    vf_state->has_started = true;
    vf_at(depth, site);
    return depth;
}

void vf_leave(uint32_t depth)
{
    if (vf_is_main_thread)
        vf_state->depth = depth;
}

void vf_leave_main(uint32_t depth)
{
    vf_leave(depth);
    if (depth == 0)
        run_exit_handlers();
}

/* Without IR, -finstrument-functions adds calls of these two. A site is then an address. */

void __cyg_profile_func_enter(void *function, void *caller __attribute__((unused)))
{
    vf_enter((uintptr_t)function);
}

void __cyg_profile_func_exit(void *function, void *caller __attribute__((unused)))
{
    /* Pop the function's frame, and any that a longjmp has left above it. */
    uint32_t depth = vf_state->depth;
    while (depth > 0) {
        depth--;
        if (vf_state->stack[depth] == (uintptr_t)function)
            break;
    }
    vf_leave(depth);
}

/* How a program starts */

static void map_shared_state(void)
{
    const char *path = getenv(VF_SHARED_STATE_VARIABLE);
    int fd = path ? open(path, O_RDWR | O_CLOEXEC) : -1;
    vf_state = mmap(NULL, sizeof(VfSharedState), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (vf_state == MAP_FAILED) {
        perror("verdictfs-exec: the runtime can't map its shared state");
        _exit(2);
    }
    close(fd);
}

/* What a forked child does is not part of the record, so it gets a private state. */
static void detach_child(void)
{
    vf_state = mmap(NULL, sizeof(VfSharedState), PROT_READ | PROT_WRITE,
                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    vf_reset_heap();
}

static void reset_signal_handlers(void)
{
    /* lli's own handlers would print addresses. */
    for (int number = 1; number <= SIGSYS; number++)
        signal(number, SIG_DFL);
}

static void detect_stack_overflow(uintptr_t stack_top)
{
    struct rlimit limit;
    getrlimit(RLIMIT_STACK, &limit);
    run.stack_top = stack_top;
    run.stack_size = limit.rlim_cur;

    /* The handler needs a stack of its own, since the program's is full. */
    sigaltstack(&(stack_t){.ss_sp = run.signal_stack, .ss_size = sizeof run.signal_stack}, NULL);
    struct sigaction action = {.sa_sigaction = on_segfault,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESETHAND};
    sigaction(SIGSEGV, &action, NULL);
}

__attribute__((constructor)) static void start(void)
{
    map_shared_state();
    vf_state->is_loaded = true;
    vf_is_main_thread = true;
    pthread_atfork(NULL, NULL, detach_child);

    /* Without buffers, a trap loses no output and no input is read ahead. */
    setvbuf(stdout, NULL, _IONBF, 0);
    setvbuf(stdin, NULL, _IONBF, 0);

    reset_signal_handlers();
    detect_stack_overflow((uintptr_t)__builtin_frame_address(0));
    if (DIVISIONS_ARE_UNCHECKED) {
        struct sigaction action = {.sa_sigaction = on_arithmetic_fault,
                                   .sa_flags = SA_SIGINFO | SA_RESETHAND};
        sigaction(SIGFPE, &action, NULL);
    }

    /* C promises that errno is 0 when the program starts. */
    errno = 0;
}
