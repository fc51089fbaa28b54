#include "verdictfs/base.h"

#include <getopt.h>

/* What getopt_long returns, besides an option's letter. */
enum {
    CODE_END = -1,
    CODE_OPERAND = 1,
    CODE_MISSING_VALUE = ':',
    CODE_FIRST_ROW = 256 /* plus the row's index, for a long option */
};

static bool takes_value(const VfOption *option)
{
    return option->type != VF_OPTION_FLAG && option->type != VF_OPTION_CONSTANT;
}

static int getopt_argument_kind(const VfSyntax *syntax, const VfOption *option)
{
    if (option->implied_count)
        return optional_argument;
    if (takes_value(option))
        return required_argument;
    return syntax->ignores_flag_values ? optional_argument : no_argument;
}

static struct option *getopt_table(const VfSyntax *syntax)
{
    const VfOption *options = syntax->options;
    int count = 0;
    while (options[count].name)
        count++;

    struct option *table = g_new0(struct option, count + 1);
    for (int i = 0; i < count; i++) {
        table[i].name = options[i].name;
        table[i].has_arg = getopt_argument_kind(syntax, &options[i]);
        table[i].val = CODE_FIRST_ROW + i;
    }
    return table;
}

static char *getopt_letters(const VfOption *options)
{
    /* '-' has operands returned in their order, and ':' leaves the error messages to us. */
    GString *letters = g_string_new("-:");
    for (const VfOption *option = options; option->name; option++) {
        if (!option->letter)
            continue;
        g_string_append_c(letters, option->letter);
        if (takes_value(option))
            g_string_append_c(letters, ':');
    }
    return g_string_free(letters, FALSE);
}

/* The row that getopt_long has just read, or NULL and an error. */
static const VfOption *find_option(const VfOption *options, int code, char **argv, GError **error)
{
    if (code >= CODE_FIRST_ROW)
        return &options[code - CODE_FIRST_ROW];
    for (const VfOption *option = options; option->name; option++)
        if (option->letter == code)
            return option;

    if (code == CODE_MISSING_VALUE)
        vf_fail(error, "%s needs a value", argv[optind - 1]);
    else if (optopt > 0 && optopt < CODE_FIRST_ROW)
        vf_fail(error, "unknown option '-%c'", optopt);
    else
        vf_fail(error, "unknown option '%s'", argv[optind - 1]);
    return NULL;
}

static void append_to_list(GStrv *list, const char *value)
{
    guint length = *list ? g_strv_length(*list) : 0;
    *list = g_renew(char *, *list, length + 2);
    (*list)[length] = g_strdup(value);
    (*list)[length + 1] = NULL;
}

static bool store_count(const VfOption *option, const char *value, GError **error)
{
    guint64 number = 0;
    if (!g_ascii_string_to_unsigned(value, 10, 1, option->max_count, &number, NULL))
        return vf_fail(error, "--%s takes a number from 1 to %d, not '%s'", option->name,
                       option->max_count, value);

    *option->count = (int)number;
    return true;
}

static bool store(const VfSyntax *syntax, const VfOption *option, const char *value, GError **error)
{
    if (option->implied_count && !value) {
        *option->count = option->implied_count;
        return true;
    }
    if (syntax->rejects_empty_values && takes_value(option) && !*value)
        return vf_fail(error, "--%s needs a value", option->name);

    switch (option->type) {
    case VF_OPTION_FLAG:
        *option->flag = true;
        break;
    case VF_OPTION_CONSTANT:
        *option->text = option->constant;
        break;
    case VF_OPTION_TEXT:
        *option->text = value;
        break;
    case VF_OPTION_LIST:
        append_to_list(option->list, value);
        break;
    case VF_OPTION_COUNT:
        return store_count(option, value, error);
    }
    return true;
}

GStrv vf_options_parse(const VfSyntax *syntax, char **argv, GError **error)
{
    g_autofree struct option *table = getopt_table(syntax);
    g_autofree char *letters = getopt_letters(syntax->options);
    g_autoptr(GStrvBuilder) operands = g_strv_builder_new();
    int argc = (int)g_strv_length(argv);

    optind = 0; /* makes getopt_long start afresh */
    bool options_ended = false;
    while (!options_ended) {
        int code = getopt_long(argc, argv, letters, table, NULL);
        if (code == CODE_END)
            break;
        if (code == CODE_OPERAND) {
            g_strv_builder_add(operands, optarg);
            options_ended = syntax->options_come_first;
            continue;
        }

        const VfOption *option = find_option(syntax->options, code, argv, error);
        if (!option || !store(syntax, option, optarg, error))
            return NULL;
        options_ended = option->ends_options;
    }

    for (int i = optind; i < argc; i++)
        g_strv_builder_add(operands, argv[i]);
    return g_strv_builder_end(operands);
}
