/* The options of all commands. */
#include "cli.h"

#include <getopt.h>

typedef enum {
    FLAG,
    TEXT,
    LIST,
    COUNT
} Type;

typedef struct {
    const char *name;
    char letter;
    Type type;
    size_t offset;
    const char *value, *help;
} Option;

#define AT(field) offsetof(Options, field)

static const Option OPTIONS[] = {
    {"foreground", 'f', FLAG, AT(foreground), NULL, "stay in front until unmounted"},
    {"option", 'o', LIST, AT(fuse_options), "OPTION",
     "pass an option to FUSE, such as allow_other"},
    {"json", 0, FLAG, AT(json), NULL, "print JSON"},
    {"verbose", 'v', FLAG, AT(verbose), NULL, "show all, and each difference in full"},
    {"status", 0, LIST, AT(statuses), "A,B", "show only fixtures with one of these statuses"},
    {"variant", 0, LIST, AT(variants), "NAME", "take only this variant of each fixture"},
    {"shard", 0, TEXT, AT(shard), "I/N", "take only the I-th of N parts of the corpus"},
    {"no-skips", 0, FLAG, AT(no_skips), NULL, "fail on a skip, unless the config excludes it"},
    {"strict", 0, FLAG, AT(strict), NULL, "fail on a hollow agree, which tested nothing"},
    {"flaky", 0, FLAG, AT(flaky), NULL, "run each side once more, and fail if it varies"},
    {"rerun", 0, FLAG, AT(rerun), NULL, "run the sides again, and replace what is stored"},
    {"junit", 0, TEXT, AT(junit), "FILE", "write a JUnit XML report"},
    {"html", 0, TEXT, AT(html), "FILE", "write an HTML report"},
    {"quickfix", 0, TEXT, AT(quickfix), "FILE", "write file:line:col lines for an editor"},
    {"accept-regressions", 0, FLAG, AT(accept_regressions), NULL,
     "record new and worse failures too"},
    {"output", 'o', TEXT, AT(output), "PATH",
     "where to write it (default: NAME.reduced.EXT, here)"},
    {"cause", 0, TEXT, AT(cause), "TEXT", "keep the cause with TEXT in it (default: the first)"},
    {"probe", 0, TEXT, AT(probe), "DIR", NULL},
    {"template", 0, TEXT, AT(template), "NAME", "rust, sage, text, exec, compile or debugger"},
    {"verify", 0, FLAG, AT(verify), NULL, "read every record, and drop the damaged ones"},
    {"trim", 0, TEXT, AT(trim), "SIZE", "drop the least used, down to SIZE (500M, 2G, 0)"},
    {"cache", 0, TEXT, AT(cache), "DIR", "keep results in DIR"},
    {"read-cache", 0, LIST, AT(read_caches), "DIR",
     "also take results from DIR, and never write to it"},
    {"jobs", 'j', COUNT, AT(jobs), "N", "run N sides at once (default: one for each core)"},
    {"help", 'h', FLAG, AT(help), NULL, "show this"},
};

enum {
    OPTION_COUNT = G_N_ELEMENTS(OPTIONS),
    FIRST_CODE = 256,
    MOST_JOBS = 4096
};

static bool takes(const Command *command, const Option *option)
{
    g_autofree char *all = g_strconcat(command->options, " cache jobs help", NULL);
    g_auto(GStrv) names = g_strsplit(all, " ", -1);
    return g_strv_contains((const char *const *)names, option->name);
}

static bool set(Options *options, const Option *option, const char *value, GError **error)
{
    void *field = (char *)options + option->offset;
    guint64 number = 0;
    if (option->type != FLAG && !*value)
        return vf_fail(error, "--%s needs a value", option->name);
    if (option->type == COUNT &&
        !g_ascii_string_to_unsigned(value, 10, 1, MOST_JOBS, &number, NULL))
        return vf_fail(error, "--%s takes a number from 1 to %d, not '%s'", option->name, MOST_JOBS,
                       value);
    if (option->type == LIST) {
        guint length = *(GStrv *)field ? g_strv_length(*(GStrv *)field) : 0;
        GStrv list = *(GStrv *)field = g_renew(char *, *(GStrv *)field, length + 2);
        list[length] = g_strdup(value);
        list[length + 1] = NULL;
    } else if (option->type == COUNT) {
        *(int *)field = (int)number;
    } else if (option->type == TEXT) {
        *(const char **)field = value;
    } else {
        *(bool *)field = true;
    }
    return true;
}

static const Option *option_of(const Command *command, int code)
{
    for (int i = 0; i < OPTION_COUNT; i++)
        if (code == FIRST_CODE + i || (code == OPTIONS[i].letter && takes(command, &OPTIONS[i])))
            return &OPTIONS[i];
    return NULL;
}

bool vf_parse_options(const Command *command, int argc, char **argv, Options *options,
                      GError **error)
{
    struct option known[OPTION_COUNT + 1] = {0}, *next = known;
    g_autoptr(GString) letters = g_string_new(":");
    for (int i = 0; i < OPTION_COUNT; i++) {
        if (!takes(command, &OPTIONS[i]))
            continue;
        *next++ = (struct option){OPTIONS[i].name, OPTIONS[i].type != FLAG, NULL, FIRST_CODE + i};
        if (OPTIONS[i].letter)
            g_string_append_printf(letters, "%c%s", OPTIONS[i].letter,
                                   OPTIONS[i].type == FLAG ? "" : ":");
    }
    for (int code; (code = getopt_long(argc, argv, letters->str, known, NULL)) != -1;) {
        if (code == '?' && optopt > 0 && optopt < FIRST_CODE)
            return vf_fail(error, "unknown option '-%c'", optopt);
        if (code == '?' || code == ':')
            return vf_fail(error, code == '?' ? "unknown option '%s'" : "%s needs a value",
                           argv[optind - 1]);
        if (!set(options, option_of(command, code), optarg, error))
            return false;
    }
    /* The first word that is no option is the command's name. */
    options->operands = argv + optind + 1;
    options->operand_count = argc - optind - 1;
    if (options->help || (options->operand_count >= command->least_operands &&
                          options->operand_count <= command->most_operands))
        return true;
    return vf_fail(error, "usage: verdictfs %s %s", command->name, command->operands);
}

void vf_options_clear(Options *options)
{
    for (int i = 0; i < OPTION_COUNT; i++)
        if (OPTIONS[i].type == LIST)
            g_strfreev(G_STRUCT_MEMBER(GStrv, options, OPTIONS[i].offset));
}

void vf_print_help(const Command *command)
{
    printf("Usage: verdictfs %s [OPTION...] %s\n\n%s\n\n", command->name, command->operands,
           command->details);
    for (const Option *option = OPTIONS; option < OPTIONS + OPTION_COUNT; option++) {
        g_autofree char *name = g_strjoin(" ", option->name, option->value, NULL);
        char letter[] = {'-', option->letter, ',', '\0'};
        if (option->help && takes(command, option))
            printf("  %3s --%-18s %s\n", option->letter ? letter : "", name, option->help);
    }
    printf("\nExample:\n  %s\n", command->example);
}
