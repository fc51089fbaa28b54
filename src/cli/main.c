/* The table of commands. */
#include "cli.h"

#include <signal.h>

enum {
    ANY = G_MAXINT
};

static const Command COMMANDS[] = {
    {"mount", "CORPUS MOUNTPOINT", "show each fixture as a directory of results", 2, 2,
     "foreground option read-cache",
     "Shows each fixture of CORPUS as a directory that holds both sides' results and\n"
     "their diff. Nothing runs until a result is read. Returns once it is mounted.",
     "verdictfs mount fixtures/rust mnt && cat mnt/.verdict/summary", vf_run_mount},
    {"unmount", "MOUNTPOINT", "end a mount", 1, 1, "",
     "Ends a mount, also one whose process has died.", "verdictfs unmount mnt", vf_run_unmount},
    {"check", "CORPUS [PATH...]", "give the verdicts without a mount, for CI", 1, ANY,
     "json verbose status variant shard no-skips strict flaky rerun junit html quickfix read-cache",
     "Judges CORPUS, or what a PATH or a glob picks. Exits 1 on an error, differ or\n"
     "partial that is not known, or a known failure that has changed; 2 on trouble.",
     "verdictfs check fixtures/rust basics", vf_run_check},
    {"bless", "CORPUS [PATH...]", "record known failures, and write snapshots", 1, ANY,
     "accept-regressions verbose variant read-cache",
     "Writes each snapshot that has changed, and lists each fixture that fails, and\n"
     "how, in verdictfs.known. Exits 1 if it left out a regression or a flaky side.",
     "verdictfs bless fixtures/rust", vf_run_bless},
    {"watch", "CORPUS [PATH...]", "rerun on each change, and print what changed", 1, ANY,
     "verbose variant read-cache",
     "Reruns what a save or a rebuild affects, failures first, and prints what\n"
     "changed. Ctrl-C ends it.",
     "verdictfs watch fixtures/rust", vf_run_watch},
    {"reduce", "[CORPUS] FIXTURE", "shrink a failing fixture with C-Vise", 1, 2,
     "output cause probe",
     "Shrinks a copy of a failing fixture while the oracle accepts it and the cause\n"
     "stays the same. The output is the best so far, also after Ctrl-C.",
     "verdictfs reduce fixtures/rust/differences/use_after_move.rs -o small.rs", vf_run_reduce},
    {"init", "[CORPUS]", "write a commented config for what is there", 0, 1, "template",
     "Writes a verdictfs.ini for the files that it finds, or for a checkout of Sage.\n"
     "It never replaces one.",
     "verdictfs init tests", vf_run_init},
    {"why", "CORPUS [PATH...]", "say why a side ran, and what it depends on", 1, ANY,
     "variant read-cache",
     "Says of each side whether it was cached or ran, which input made it run, and\n"
     "what it depends on. A side with no result runs first.",
     "verdictfs why fixtures/rust basics/hello.rs", vf_run_why},
    {"cache", "[CORPUS]", "show, verify or trim the cache", 0, 1, "json verify trim",
     "Shows the size and the hit counts of CORPUS's cache, or of your own. Exits 1 if\n"
     "--verify finds damage.",
     "verdictfs cache --trim 500M", vf_run_cache},
    {0},
};

static void print_overview(FILE *out)
{
    fputs("Usage: verdictfs COMMAND [OPTION...] [ARGUMENT...]\n\n"
          "Tests a compiler against one that you trust, and shows the verdicts as files.\n\n",
          out);
    for (const Command *command = COMMANDS; command->name; command++)
        fprintf(out, "  %-8s %-18s %s\n", command->name, command->operands, command->summary);
    fputs("\nAll take --cache DIR and -j N. 'verdictfs COMMAND --help' says more.\n\n"
          "Example:\n  verdictfs mount fixtures/rust mnt && cat mnt/basics/hello.rs/diff\n",
          out);
}

static const Command *command_named(const char *name)
{
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (const Command *command = COMMANDS; command->name; command++) {
        if (g_str_equal(command->name, name))
            return command;
        g_ptr_array_add(known, (char *)command->name);
    }
    g_ptr_array_add(known, NULL);
    vf_warn("unknown command '%s'; did you mean '%s'?", name,
            vf_text_nearest(name, (const char *const *)known->pdata));
    return NULL;
}

static char **skip_common_options(char **word)
{
    while (*word && (g_str_has_prefix(*word, "--cache") || g_str_has_prefix(*word, "--jobs") ||
                     g_str_has_prefix(*word, "-j")))
        word += word[1] && g_strv_contains((const char *[]){"--cache", "--jobs", "-j", NULL}, *word)
                    ? 2
                    : 1;
    return word;
}

int vf_trouble(const GError *error)
{
    vf_warn("%s", error->message);
    return EXIT_TROUBLE;
}

static int dispatch(char **argv)
{
    char **word = skip_common_options(argv + 1);
    bool wants_help =
        *word && g_strv_contains((const char *[]){"help", "--help", "-h", NULL}, *word);
    if (!*word || (wants_help && !word[1])) {
        print_overview(wants_help ? stdout : stderr);
        return wants_help ? EXIT_FINE : EXIT_TROUBLE;
    }
    if (g_str_equal(*word, "--version"))
        return puts("verdictfs " VF_VERSION) < 0 ? EXIT_TROUBLE : EXIT_FINE;
    const Command *command = command_named(word[wants_help]);
    if (!command)
        return EXIT_TROUBLE;
    g_auto(Options) options = {.help = wants_help};
    g_autoptr(GError) error = NULL;
    if (!vf_parse_options(command, argv, &options, &error)) {
        vf_warn("%s\nTry 'verdictfs %s --help'.", error->message, command->name);
        return EXIT_TROUBLE;
    }
    if (options.help)
        vf_print_help(command);
    return options.help ? EXIT_FINE : command->run(&options);
}

int main(int argc G_GNUC_UNUSED, char **argv)
{
    vf_reaper_main_if_asked(argv);
    vf_memory_init();

    /* A closed pipe and a file size limit are errors to handle, and we must see our children end.
     */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGCHLD, SIG_DFL);
    g_unsetenv("POSIXLY_CORRECT");
    int status = dispatch(argv);
    return vf_flush() ? status : EXIT_TROUBLE;
}
