/* `ignore-*`, `only-*` and `needs-*`, for a released rustc whose target is this machine. A
 * condition that we can't decide makes the build a skip. */
#include "compiletest.h"

#include <string.h>

#ifdef __GLIBC__
#define LIBC "gnu"
#else
#define LIBC "musl"
#endif

#if defined(__x86_64__)
#define PROCESSOR "x86_64 x86_64-unknown-linux-" LIBC " "
#elif defined(__aarch64__)
#define PROCESSOR "aarch64 aarch64-unknown-linux-" LIBC " "
#else
#define PROCESSOR ""
#endif

#define POINTER_WIDTH (GLIB_SIZEOF_VOID_P == 8 ? "64bit" : "32bit")
#define ENDIANNESS (G_BYTE_ORDER == G_BIG_ENDIAN ? "endian-big" : "endian-little")

static const char TRUE_HERE[] = PROCESSOR LIBC " linux unix elf stage2 test auxiliary ";

/* On a processor that we don't know, none of these can be ruled out. */
static const char PROCESSORS[] =
    "aarch64* amdgpu arm* avr* bpf* csky hexagon i586* i686* loongarch* m68k mips* msp430 nvptx* "
    "powerpc* riscv* s390x* sparc* spirv thumb* x32 x86* xtensa ";

/* The other conditions that compiletest knows. */
static const char FALSE_UNLESS_TRUE_HERE[] =
    "16bit 32bit 64bit aix android apple asmjs beta cdb compare-mode-* coverage-* cross-compile "
    "cygwin debug dist dragonfly eabi eabihf emscripten endian-big endian-little espidf freebsd "
    "fuchsia gdb gnu haiku hermit horizon hurd illumos ios l4re lldb macabi macos msvc musl netbsd "
    "nightly none nto ohos openbsd parallel-frontend redox remote rustc-debug-assertions "
    "rustc_abi-* sgx solaris stable stage0 stage1 std-debug-assertions tvos uefi uwp visionos "
    "vita vxworks wasi wasm* watchos win7 windows* ";

static const char NEEDS_MET[] =
    "needs-crate-type needs-deterministic-layouts needs-dynamic-linking "
    "needs-relocation-model-pic needs-run-enabled needs-subprocess needs-symlink needs-target-std "
    "needs-threads needs-unwind ";

bool rr_is_host_target(const char *triple)
{
    return strchr(triple, '-') && vf_is_one_of(triple, PROCESSOR);
}

static bool is_true_here(const Directive *directive, const char *condition)
{
    const RrDebugger *debugger = directive->mode.debugger;
    if (debugger && g_str_equal(condition, debugger->name))
        return true;

    /* With unstable features on, any rustc acts as a nightly one. */
    if (g_str_equal(condition, "nightly"))
        return directive->mode.compiletest;
    if (g_str_equal(condition, "stable"))
        return !directive->mode.compiletest;

    return vf_is_one_of(condition, TRUE_HERE) || g_str_equal(condition, POINTER_WIDTH) ||
           g_str_equal(condition, ENDIANNESS);
}

static bool is_known_processor(void)
{
    return PROCESSOR[0] != '\0';
}

static bool value_has(const Directive *directive, const char *word)
{
    g_auto(GStrv) words = g_strsplit_set(directive->value, "," BLANKS, -1);
    return g_strv_contains((const char *const *)words, word);
}

const char *rr_apply_ignore(const Directive *directive)
{
    const char *condition = directive->name + strlen("ignore-");
    if (g_str_equal(condition, "backends"))
        return value_has(directive, "llvm") ? "ignored here" : NULL;
    if (is_true_here(directive, condition))
        return "ignored here";

    if (vf_is_one_of(condition, FALSE_UNLESS_TRUE_HERE))
        return NULL;
    if (is_known_processor() && vf_is_one_of(condition, PROCESSORS))
        return NULL;
    return "unknown condition";
}

const char *rr_apply_only(const Directive *directive)
{
    const char *condition = directive->name + strlen("only-");
    return is_true_here(directive, condition) ? NULL : "not known to hold here";
}

static bool is_met(const Directive *directive)
{
    if (g_str_equal(directive->name, "needs-backends"))
        return value_has(directive, "llvm");
    if (g_str_equal(directive->name, "needs-asm-support"))
        return is_known_processor();

    /* Whether there are 128-bit atomics depends on the processor's features. */
    if (g_str_equal(directive->name, "needs-target-has-atomic"))
        return is_known_processor() && !value_has(directive, "128");
    return vf_is_one_of(directive->name, NEEDS_MET);
}

const char *rr_apply_needs(const Directive *directive)
{
    return is_met(directive) ? NULL : "not known to be met here";
}
