/* Command lines, read by a table of options. The syntax is GNU's: `--name value`, `--name=value`,
 * any unique start of a name, `-x`, and `--` to end the options. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum {
    VF_OPTION_FLAG,     /* sets `*flag` */
    VF_OPTION_CONSTANT, /* sets `*text` to `constant` */
    VF_OPTION_TEXT,     /* sets `*text` to its value, which points into argv */
    VF_OPTION_LIST,     /* appends a copy of its value to `*list`, which starts as NULL */
    VF_OPTION_COUNT,    /* sets `*count` to its value, a number from 1 to `max_count` */
} VfOptionType;

/* A row of a table. A row without a name ends the table. */
typedef struct {
    const char *name; /* without the dashes */
    char letter;      /* 0 if it has no short form */
    VfOptionType type;
    union {
        bool *flag;
        const char **text;
        GStrv *list;
        int *count;
    };
    const char *constant;
    int max_count;
    int implied_count; /* if not 0, the count's value is optional, and must follow a `=` */
    bool ends_options; /* all words after this option are operands */

    /* For a program that prints its help from the table. */
    const char *value_name;
    const char *help;
    bool shares_line; /* with the row before it; then `help` is for the whole line */
} VfOption;

typedef struct {
    const VfOption *options;
    bool options_come_first; /* the first operand ends the options */
    bool rejects_empty_values;
    bool ignores_flag_values; /* `--flag=anything` means `--flag`, and is no error */
} VfSyntax;

/* Stores each option's value where its row points, and returns a copy of the operands. argv[0] is
 * the program's name. Not for two threads at once. */
GStrv vf_options_parse(const VfSyntax *syntax, char **argv, GError **error);
