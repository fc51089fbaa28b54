/* Finds the command on the command line, and runs it. */
#include "cli.h"

#include <signal.h>

static void print_overview(FILE *out)
{
    fputs("Usage: verdictfs COMMAND [OPTION...] [ARGUMENT...]\n\n"
          "Tests a compiler against one that you trust, and shows the verdicts as files.\n\n",
          out);
    for (const Command *command = VF_COMMANDS; command->name; command++)
        fprintf(out, "  %-8s %-18s %s\n", command->name, command->operands, command->summary);
    fputs("\nAll take --cache DIR and -j N. 'verdictfs COMMAND --help' says more.\n\n"
          "Example:\n  verdictfs mount fixtures/rust mnt && cat mnt/basics/hello.rs/diff\n",
          out);
}

static void warn_of_unknown_command(const char *name)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const Command *command = VF_COMMANDS; command->name; command++)
        g_ptr_array_add(names, (char *)command->name);
    g_ptr_array_add(names, NULL);

    vf_warn("unknown command '%s'; did you mean '%s'?", name,
            vf_text_nearest(name, (const char *const *)names->pdata));
}

/* NULL, after a warning, if there is none. */
static const Command *find_command(const char *name)
{
    for (const Command *command = VF_COMMANDS; command->name; command++)
        if (g_str_equal(command->name, name))
            return command;

    warn_of_unknown_command(name);
    return NULL;
}

/* --cache and --jobs may stand before the command's name. They are parsed later, with the rest. */
static char **skip_common_options(char **words)
{
    while (words[0] && vf_is_one_of(words[0], "--cache* --jobs* -j*")) {
        bool value_is_next_word = words[1] && vf_is_one_of(words[0], "--cache --jobs -j");
        words += value_is_next_word ? 2 : 1;
    }
    return words;
}

/* `verdictfs help [COMMAND]`, and the same with --help or -h. */
static int print_help(const char *name)
{
    if (!name) {
        print_overview(stdout);
        return EXIT_FINE;
    }

    const Command *command = find_command(name);
    if (!command)
        return EXIT_TROUBLE;
    vf_print_help(command);
    return EXIT_FINE;
}

static int run_command(const Command *command, char **argv)
{
    g_auto(Options) options = {0};
    g_autoptr(GError) error = NULL;
    if (!vf_parse_options(command, argv, &options, &error)) {
        vf_warn("%s\nTry 'verdictfs %s --help'.", error->message, command->name);
        return EXIT_TROUBLE;
    }

    if (options.help) {
        vf_print_help(command);
        return EXIT_FINE;
    }
    return command->run(&options);
}

static int dispatch(char **argv)
{
    char **words = skip_common_options(argv + 1);
    if (!words[0]) {
        print_overview(stderr);
        return EXIT_TROUBLE;
    }
    if (vf_is_one_of(words[0], "help --help -h"))
        return print_help(words[1]);
    if (g_str_equal(words[0], "--version")) {
        int written = puts("verdictfs " VF_VERSION);
        return written < 0 ? EXIT_TROUBLE : EXIT_FINE;
    }

    const Command *command = find_command(words[0]);
    if (!command)
        return EXIT_TROUBLE;
    return run_command(command, argv);
}

int main(int argc G_GNUC_UNUSED, char **argv)
{
    vf_reaper_main_if_asked(argv);
    vf_memory_init();

    /* A closed pipe and a limit on file size are errors to report, not reasons to die. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    /* If our parent left this ignored, we couldn't wait for our children. */
    signal(SIGCHLD, SIG_DFL);
    /* It would change how the tools that we start read their options. */
    g_unsetenv("POSIXLY_CORRECT");

    int status = dispatch(argv);
    return vf_flush() ? status : EXIT_TROUBLE;
}
