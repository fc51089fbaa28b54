/* The options of all commands. To add one: a field in Options, a row here, and its name in the rows
 * of the commands that take it. */
#include "cli.h"

enum {
    MAX_JOBS = 4096
};

static const char OPTIONS_OF_EVERY_COMMAND[] = "cache jobs help";

static bool takes(const Command *command, const VfOption *option)
{
    return vf_is_one_of(option->name, command->options) ||
           vf_is_one_of(option->name, OPTIONS_OF_EVERY_COMMAND);
}

/* The table of the options that a command takes. Its rows point into `options`. */
static VfOption *table_for(const Command *command, Options *options)
{
    // clang-format off
    const VfOption all[] = {
        {.name = "foreground", .letter = 'f', .type = VF_OPTION_FLAG, .flag = &options->foreground,
         .help = "stay in front until unmounted"},
        {.name = "option", .letter = 'o', .type = VF_OPTION_LIST, .list = &options->fuse_options,
         .value_name = "OPTION", .help = "pass an option to FUSE, such as allow_other"},
        {.name = "json", .type = VF_OPTION_FLAG, .flag = &options->json,
         .help = "print JSON"},
        {.name = "verbose", .letter = 'v', .type = VF_OPTION_FLAG, .flag = &options->verbose,
         .help = "show all, and each difference in full"},
        {.name = "items", .type = VF_OPTION_FLAG, .flag = &options->items,
         .help = "also count the functions and other items that agree"},
        {.name = "status", .type = VF_OPTION_LIST, .list = &options->statuses,
         .value_name = "A,B", .help = "show only fixtures with one of these statuses"},
        {.name = "variant", .type = VF_OPTION_LIST, .list = &options->variants,
         .value_name = "NAME", .help = "take only this variant of each fixture"},
        {.name = "shard", .type = VF_OPTION_TEXT, .text = &options->shard,
         .value_name = "I/N", .shares_line = true,
         .help = "take only this variant; the I-th of N parts"},
        {.name = "no-skips", .type = VF_OPTION_FLAG, .flag = &options->no_skips,
         .help = "fail on a skip, unless the config excludes it"},
        {.name = "strict", .type = VF_OPTION_FLAG, .flag = &options->strict,
         .shares_line = true, .help = "fail on a skip not excluded; on a hollow agree"},
        {.name = "fail-fast", .type = VF_OPTION_COUNT, .count = &options->fail_fast,
         .max_count = G_MAXINT, .implied_count = 1,
         .value_name = "N", .help = "stop at the first failure, or the N-th"},
        {.name = "flaky", .type = VF_OPTION_FLAG, .flag = &options->flaky,
         .help = "run each side once more, and fail if it varies"},
        {.name = "rerun", .type = VF_OPTION_FLAG, .flag = &options->rerun,
         .help = "run the sides again, and replace what is stored"},
        {.name = "junit", .type = VF_OPTION_TEXT, .text = &options->junit,
         .value_name = "FILE", .help = "write a JUnit XML report"},
        {.name = "html", .type = VF_OPTION_TEXT, .text = &options->html,
         .value_name = "FILE", .shares_line = true, .help = "write such a report"},
        {.name = "quickfix", .type = VF_OPTION_TEXT, .text = &options->quickfix,
         .value_name = "FILE", .shares_line = true, .help = "write such a report"},
        {.name = "accept-regressions", .type = VF_OPTION_FLAG, .flag = &options->accept_regressions,
         .help = "record new and worse failures too"},
        {.name = "keep-files", .type = VF_OPTION_FLAG, .flag = &options->keep_files,
         .help = "only record failures; write no snapshot or the like"},
        {.name = "review", .type = VF_OPTION_FLAG, .flag = &options->review,
         .help = "show each change, and ask before making it"},
        {.name = "output", .letter = 'o', .type = VF_OPTION_TEXT, .text = &options->output,
         .value_name = "PATH", .help = "where to write it (default: NAME.reduced.EXT, here)"},
        {.name = "cause", .type = VF_OPTION_TEXT, .text = &options->cause,
         .value_name = "TEXT", .help = "keep the cause with TEXT in it (default: the first)"},
        {.name = "require", .type = VF_OPTION_TEXT, .text = &options->require,
         .value_name = "COMMAND", .help = "keep only versions on which this shell line passes"},
        {.name = "any-values", .type = VF_OPTION_FLAG, .flag = &options->any_values,
         .help = "let the differing values change, as a checksum must"},
        /* Without help, because only the script that `reduce` writes for C-Vise uses it. */
        {.name = "probe", .type = VF_OPTION_TEXT, .text = &options->probe},
        {.name = "template", .type = VF_OPTION_TEXT, .text = &options->template,
         .value_name = "NAME", .help = "one of those above"},
        {.name = "verify", .type = VF_OPTION_FLAG, .flag = &options->verify,
         .help = "read every record, and drop the damaged ones"},
        {.name = "trim", .type = VF_OPTION_TEXT, .text = &options->trim,
         .value_name = "SIZE", .help = "drop the least used, down to SIZE (500M, 2G, 0)"},
        {.name = "config", .type = VF_OPTION_TEXT, .text = &options->overrides.file,
         .value_name = "FILE", .help = "use FILE as the top config"},
        {.name = "set", .type = VF_OPTION_LIST, .list = &options->overrides.assignments,
         .value_name = "SECTION.KEY=VALUE", .shares_line = true,
         .help = "use this config; change one key"},
        {.name = "cache", .type = VF_OPTION_TEXT, .text = &options->cache,
         .value_name = "DIR", .help = "keep results in DIR"},
        {.name = "read-cache", .type = VF_OPTION_LIST, .list = &options->read_caches,
         .value_name = "DIR", .help = "also take results from DIR, and never write to it"},
        {.name = "jobs", .letter = 'j', .type = VF_OPTION_COUNT, .count = &options->jobs,
         .max_count = MAX_JOBS,
         .value_name = "N", .help = "run N sides at once (default: one for each core)"},
        {.name = "help", .letter = 'h', .type = VF_OPTION_FLAG, .flag = &options->help,
         .help = "show this"},
    };
    // clang-format on

    VfOption *table = g_new0(VfOption, G_N_ELEMENTS(all) + 1);
    size_t count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
        if (takes(command, &all[i]))
            table[count++] = all[i];
    return table;
}

bool vf_parse_options(const Command *command, char **argv, Options *options, GError **error)
{
    g_autofree VfOption *table = table_for(command, options);
    VfSyntax syntax = {.options = table, .rejects_empty_values = true};
    g_auto(GStrv) words = vf_options_parse(&syntax, argv, error);
    if (!words)
        return false;
    if (options->help)
        return true;

    /* The first word that is no option is the command's name. */
    options->operands = g_strdupv(words[0] ? words + 1 : words);
    options->operand_count = (int)g_strv_length(options->operands);
    if (options->operand_count < command->min_operands ||
        options->operand_count > command->max_operands)
        return vf_fail(error, "usage: verdictfs %s %s", command->name, command->operands);
    return true;
}

void vf_options_clear(Options *options)
{
    g_strfreev(options->operands);
    g_strfreev(options->fuse_options);
    g_strfreev(options->statuses);
    g_strfreev(options->variants);
    g_strfreev(options->overrides.assignments);
    g_strfreev(options->read_caches);
}

static void append_spelling(GString *line, const VfOption *option)
{
    if (option->letter)
        g_string_append_printf(line, "-%c, ", option->letter);
    else if (line->len == 0)
        g_string_append(line, "    ");

    g_string_append_printf(line, "--%s", option->name);
    if (option->implied_count)
        g_string_append_printf(line, "[=%s]", option->value_name);
    else if (option->value_name)
        g_string_append_printf(line, " %s", option->value_name);
}

/* packaging/from-help reads these lines. */
static void print_options(const VfOption *table)
{
    g_autoptr(GString) line = g_string_new(NULL);
    for (const VfOption *option = table; option->name; option++) {
        if (!option->help)
            continue;

        append_spelling(line, option);
        if (option[1].shares_line) {
            g_string_append(line, ", ");
            continue;
        }

        printf("  %-24s  %s\n", line->str, option->help);
        g_string_truncate(line, 0);
    }
}

void vf_print_help(const Command *command)
{
    printf("Usage: verdictfs %s [OPTION...] %s\n\n%s\n\n", command->name, command->operands,
           command->details);

    Options unused = {0};
    g_autofree VfOption *table = table_for(command, &unused);
    print_options(table);

    printf("\nExample:\n  %s\n", command->example);
}
