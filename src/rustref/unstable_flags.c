/* What becomes of each -Z option and each rarer -C option under --compiletest. An option that is in
 * neither list may write a file, load a program or replace the compiler's work. */
#include "compiletest.h"

/* These change a `cfg`, what rustc accepts, or the errors of a full build. */
static const char RELEVANT_UNSTABLE_OPTIONS[] =
    "allow-features assume-incomplete-release branch-protection cf-protection "
    "check-cfg-all-expected contract-checks crate-attr cross-crate-inline-threshold "
    "enforce-type-length-limit experimental-default-bounds extra-const-ub-checks fixed-x18 "
    "fmt-debug force-unstable-if-unmarked function-return higher-ranked-assumptions "
    "indirect-branch-cs-prefix inline-mir* layout-seed maximal-hir-to-mir-coverage "
    "mir-enable-passes mir-opt-level move-size-limit namespaced-crates next-solver "
    "no-implied-bounds-compat no-leak-check panic-abort-tests panic-in-drop parse-crate-root-only "
    "polonius randomize-layout reg-struct-return regparm retpoline* sanitizer sanitizer-cfi-* "
    "sanitizer-kcfi-arity strict-init-checks tiny-const-eval-limit typing-mode-borrowck ub-checks "
    "unleash-the-miri-inside-of-you unstable-options ";

/* These change only messages, reports, rustc's checks of itself, or machine code. */
static const char IGNORED_UNSTABLE_OPTIONS[] =
    "always-encode-mir annotate-moves coverage-options deduplicate-diagnostics dwarf-version "
    "dylib-lto export-executable-symbols flatten-format-args future-incompat-test identify-regions "
    "input-stats instrument-xray link-directives link-native-libraries lint-mir location-detail "
    "macro-backtrace macro-stats meta-stats mir-emit-retag no-profiler-runtime on-broken-pipe "
    "patchable-function-entry print-mono-items print-type-sizes proc-macro-backtrace "
    "share-generics span-debug staticlib-prefer-dynamic teach terminal-urls thinlto threads "
    "time-passes trace-macros track-diagnostics trim-diagnostic-paths ui-testing unsound-mir-opts "
    "validate-mir verbose-internals verify-llvm-ir virtual-function-elimination "
    "write-long-types-to-disk ";

static const char RELEVANT_CODEGEN_OPTIONS[] =
    "link-dead-code relocation-model target-cpu unsafe-allow-abi-mismatch ";

static const char IGNORED_CODEGEN_OPTIONS[] =
    "code-model default-linker-libraries dwarf-version instrument-coverage link-self-contained "
    "linker-features linker-flavor linker-plugin-lto passes remark ";

static OptionUse look_up(const char *option, const char *relevant, const char *ignored)
{
    if (vf_is_one_of(option, relevant))
        return OPTION_PASSED;
    if (vf_is_one_of(option, ignored))
        return OPTION_IGNORED;
    return OPTION_UNKNOWN;
}

OptionUse rr_unstable_option_use(const char *option)
{
    return look_up(option, RELEVANT_UNSTABLE_OPTIONS, IGNORED_UNSTABLE_OPTIONS);
}

OptionUse rr_rare_codegen_option_use(const char *option)
{
    return look_up(option, RELEVANT_CODEGEN_OPTIONS, IGNORED_CODEGEN_OPTIONS);
}
