/* Turns a shell script with template variables into a command:
 *     cc {entry} && ./a.out    becomes    sh -c 'cc "$1" && ./a.out' - {entry} */
#include "shell.h"

#include <string.h>

#define WORD_ENDS " \t|&;<>()`"

typedef struct {
    const char *at;       /* in the user's script */
    GString *script;      /* the new one */
    GPtrArray *arguments; /* template variables, in the order of their first use */
    char *files_word;     /* the word with {files}, as spelled; it becomes the last arguments */
    bool has_files;
    bool has_two_files_words;
} Conversion;

size_t vf_shell_word_length(const char *text, const char *stops)
{
    const char *at = text;
    char quote = '\0';
    for (; *at && (quote || !strchr(stops, *at)); at++) {
        if (*at == '\\' && at[1] && quote != '\'')
            at++;
        else if (*at == quote)
            quote = '\0';
        else if (!quote && (*at == '\'' || *at == '"'))
            quote = *at;
    }
    return at - text;
}

/* The template variable that starts here, if it stands for one word, as all but {files} do. */
static const char *variable_at(const char *text)
{
    const char *name = vf_command_variable_at(text);
    if (name && g_str_equal(name, VF_VAR_FILES))
        return NULL;
    return name;
}

/* Appends a template variable's name without its braces. */
static void append_name(GString *out, const char *variable)
{
    g_string_append_len(out, variable + 1, (gssize)strlen(variable) - 2);
}

/* With {files}, "$@" must hold those alone, so the other arguments move into shell variables. */
static void append_parameter(Conversion *conversion, const char *variable)
{
    guint index = conversion->arguments->len;
    if (!g_ptr_array_find_with_equal_func(conversion->arguments, variable, g_str_equal, &index))
        g_ptr_array_add(conversion->arguments, (char *)variable);

    g_string_append_c(conversion->script, '$');
    if (conversion->has_files)
        append_name(conversion->script, variable);
    else
        g_string_append_printf(conversion->script, "%u", index + 1);
}

/* `quote` is the one that is open here, if any. False if no variable is next. */
static bool convert_variable(Conversion *conversion, char quote)
{
    GString *script = conversion->script;
    const char *variable = variable_at(conversion->at);
    if (!variable)
        return false;
    conversion->at += strlen(variable);

    if (quote == '"') {
        append_parameter(conversion, variable);
        /* Empty quotes keep the next letter out of the parameter's name. */
        if (g_ascii_isalnum(*conversion->at) || *conversion->at == '_')
            g_string_append(script, "\"\"");
    } else if (quote == '\'') {
        /* The shell expands nothing in single quotes, so close them, and open them again. */
        g_string_append(script, "'\"");
        append_parameter(conversion, variable);
        g_string_append(script, "\"'");
    } else {
        g_string_append_c(script, '"');
        append_parameter(conversion, variable);
        g_string_append_c(script, '"');
    }
    return true;
}

/* False if the next word has no {files}. */
static bool convert_files_word(Conversion *conversion)
{
    size_t length = vf_shell_word_length(conversion->at, WORD_ENDS);
    g_autofree char *word = g_strndup(conversion->at, length);
    if (!strstr(word, VF_VAR_FILES) || strstr(word, "$("))
        return false;

    if (!conversion->files_word)
        conversion->files_word = g_steal_pointer(&word);
    else if (!g_str_equal(conversion->files_word, word))
        conversion->has_two_files_words = true;

    g_string_append(conversion->script, "\"$@\"");
    conversion->at += length;
    return true;
}

static void copy_byte(Conversion *conversion)
{
    if (!*conversion->at)
        return;
    g_string_append_c(conversion->script, *conversion->at);
    conversion->at++;
}

/* Copies one character, with its backslash if it has one. */
static void copy_character(Conversion *conversion, char quote)
{
    char first = *conversion->at;
    bool is_special = quote != '\'' && (first == '\\' || first == '$');

    if (is_special && variable_at(conversion->at + 1)) {
        /* This character must not act on the "$1" that replaces the variable. */
        if (quote || first == '$')
            g_string_append_printf(conversion->script, "\\%c", first);
        conversion->at++;
        return;
    }

    copy_byte(conversion);
    if (is_special && first == '\\')
        copy_byte(conversion);
}

static void convert_unquoted(Conversion *conversion, char end);

static void convert_quoted(Conversion *conversion)
{
    char quote = *conversion->at;
    copy_byte(conversion);

    while (*conversion->at && *conversion->at != quote) {
        if (quote == '"' && g_str_has_prefix(conversion->at, "$(")) {
            copy_byte(conversion);
            copy_byte(conversion);
            convert_unquoted(conversion, ')');
        } else if (!convert_variable(conversion, quote)) {
            copy_character(conversion, quote);
        }
    }
    copy_byte(conversion);
}

/* Converts unquoted shell text, up to and including the first `end` outside any parentheses. */
static void convert_unquoted(Conversion *conversion, char end)
{
    int depth = 0;
    while (*conversion->at && (*conversion->at != end || depth > 0)) {
        char next = *conversion->at;
        if (next == '(')
            depth++;
        else if (next == ')')
            depth--;

        if (conversion->has_files && convert_files_word(conversion))
            continue;
        if (next == '\'' || next == '"')
            convert_quoted(conversion);
        else if (!convert_variable(conversion, '\0'))
            copy_character(conversion, '\0');
    }
    copy_byte(conversion);
}

/* Starts the script with "entry=$1; tmp=$2; shift 2; " or the like. */
static void prepend_variables(Conversion *conversion)
{
    const GPtrArray *arguments = conversion->arguments;
    g_autoptr(GString) start = g_string_new(NULL);
    for (guint i = 0; i < arguments->len; i++) {
        append_name(start, arguments->pdata[i]);
        g_string_append_printf(start, "=$%u; ", i + 1);
    }
    g_string_append_printf(start, "shift %u; ", arguments->len);
    g_string_prepend(conversion->script, start->str);
}

char *vf_shell_command(const char *script)
{
    g_autoptr(GString) converted = g_string_new(NULL);
    g_autoptr(GPtrArray) arguments = g_ptr_array_new();
    Conversion conversion = {
        .at = script,
        .script = converted,
        .arguments = arguments,
        .has_files = strstr(script, VF_VAR_FILES) != NULL,
    };
    convert_unquoted(&conversion, '\0');

    g_autofree char *files_word = conversion.files_word;
    if (conversion.has_two_files_words || strstr(converted->str, VF_VAR_FILES))
        return NULL;
    if (conversion.has_files && arguments->len)
        prepend_variables(&conversion);
    if (files_word)
        g_ptr_array_add(arguments, files_word);

    g_autofree char *quoted = g_shell_quote(converted->str);
    GString *command = g_string_new("sh -c ");
    g_string_append(command, quoted);
    if (arguments->len)
        g_string_append(command, " -");
    for (guint i = 0; i < arguments->len; i++)
        g_string_append_printf(command, " %s", (char *)arguments->pdata[i]);
    return g_string_free(command, FALSE);
}
