/* The table of commands. To add one: a row here, and a file with its function (see cli.h). */
#include "cli.h"

enum {
    UNLIMITED = G_MAXINT
};

const Command VF_COMMANDS[] = {
    {
        .name = "mount",
        .operands = "CORPUS MOUNTPOINT",
        .summary = "show each fixture as a directory of results",
        .min_operands = 2,
        .max_operands = 2,
        .options = "foreground option read-cache config set",
        .details =
            "Shows each fixture of CORPUS as a directory that holds both sides' results and\n"
            "their diff. Nothing runs until a result is read. Returns once it is mounted.",
        .example = "verdictfs mount fixtures/rust mnt && cat mnt/.verdict/summary",
        .run = vf_run_mount,
    },
    {
        .name = "unmount",
        .operands = "MOUNTPOINT",
        .summary = "end a mount",
        .min_operands = 1,
        .max_operands = 1,
        .options = "",
        .details = "Ends a mount, also one whose process has died.",
        .example = "verdictfs unmount mnt",
        .run = vf_run_unmount,
    },
    {
        .name = "check",
        .operands = "CORPUS [PATH...]",
        .summary = "give the verdicts without a mount, for CI",
        .min_operands = 1,
        .max_operands = UNLIMITED,
        .options = "json verbose status variant shard no-skips strict flaky rerun junit html "
                   "fail-fast quickfix items read-cache config set",
        .details = "Judges CORPUS, or what a PATH or a glob picks. Exits 1 on an error, differ or\n"
                   "partial that is not known, or a known failure that has changed; 2 on trouble.",
        .example = "verdictfs check fixtures/rust basics",
        .run = vf_run_check,
    },
    {
        .name = "explain",
        .operands = "CORPUS [PATH...]",
        .summary = "say where and how a fixture fails",
        .min_operands = 1,
        .max_operands = UNLIMITED,
        .options = "variant read-cache config set",
        .details =
            "Shows, for each fixture that doesn't agree, the source line, what each side has\n"
            "there, the cause, and the commands that run the sides by hand.",
        .example = "verdictfs explain fixtures/rust differences",
        .run = vf_run_explain,
    },
    {
        .name = "bless",
        .operands = "CORPUS [PATH...]",
        .summary = "record known failures, and write snapshots",
        .min_operands = 1,
        .max_operands = UNLIMITED,
        .options = "accept-regressions keep-files review verbose variant read-cache config set",
        .details =
            "Writes each snapshot or expected file that has changed, and lists each fixture\n"
            "that fails, and how, in verdictfs.known. Exits 1 if it left out a regression\n"
            "or a flaky side.",
        .example = "verdictfs bless fixtures/rust",
        .run = vf_run_bless,
    },
    {
        .name = "watch",
        .operands = "CORPUS [PATH...]",
        .summary = "rerun on each change, and print what changed",
        .min_operands = 1,
        .max_operands = UNLIMITED,
        .options = "verbose variant read-cache config set",
        .details = "Reruns what a save or a rebuild affects, failures first, and prints what\n"
                   "changed. Ctrl-C ends it.",
        .example = "verdictfs watch fixtures/rust",
        .run = vf_run_watch,
    },
    {
        .name = "reduce",
        .operands = "[CORPUS] FIXTURE",
        .summary = "shrink a failing fixture",
        .min_operands = 1,
        .max_operands = 2,
        .options = "output cause require any-values probe config set",
        .details = "Shrinks a copy of a failing fixture while the oracle accepts it and the cause\n"
                   "stays the same. The output is the best so far, also after Ctrl-C.",
        .example = "verdictfs reduce fixtures/rust/differences/use_after_move.rs -o small.rs",
        .run = vf_run_reduce,
    },
    {
        .name = "init",
        .operands = "[CORPUS]",
        .summary = "write a commented config for what is there",
        .min_operands = 0,
        .max_operands = 1,
        .options = "template",
        .details = "Writes a verdictfs.ini for the files that it finds, for a Cargo workspace, or\n"
                   "for a checkout of Sage. It never replaces one. The templates are rust,\n"
                   "compiletest, sage, text, exec, compile and debugger.",
        .example = "verdictfs init tests",
        .run = vf_run_init,
    },
    {
        .name = "why",
        .operands = "CORPUS [PATH...]",
        .summary = "say why a side ran, and what it depends on",
        .min_operands = 1,
        .max_operands = UNLIMITED,
        .options = "variant read-cache config set",
        .details = "Says of each side whether it was cached or ran, which input made it run, and\n"
                   "what it depends on. A side with no result runs first.",
        .example = "verdictfs why fixtures/rust basics/hello.rs",
        .run = vf_run_why,
    },
    {
        .name = "cache",
        .operands = "[CORPUS]",
        .summary = "show, verify or trim the cache",
        .min_operands = 0,
        .max_operands = 1,
        .options = "json verify trim config set",
        .details =
            "Shows the size and the hit counts of CORPUS's cache, or of your own. Exits 1 if\n"
            "--verify finds damage.",
        .example = "verdictfs cache --trim 500M",
        .run = vf_run_cache,
    },
    {0},
};
