/* Turns a shell script with template variables into a command:
 *     cc {entry} && ./a.out    becomes    sh -c 'vf_1=${1}; set --; cc "${vf_1}" && ./a.out' sh a.c
 * The values move into shell variables, so that they also hold in a function and after `shift`. */
#include "shell.h"
#include "variables.h"

#include <string.h>

#define WORD_ENDS " \t\n|&;<>()`"

/* What is open at a place in the script. */
typedef enum {
    TOP_LEVEL,
    SINGLE_QUOTES,
    DOUBLE_QUOTES,
    BACKQUOTES,
    PARENTHESES,
    ARITHMETIC, /* one for each open parenthesis of a $(( )) */
} Context;

typedef struct {
    const VfVariables *variables; /* NULL if the script is only checked */
    const char *at;               /* in the user's script */
    GByteArray *contexts;         /* Context, the innermost last */
    bool starts_word;             /* the word has nothing but quotes so far */
    VariableUse repeated;         /* the variable that stands for `word` this time, if any */
    const char *word;
    GString *script; /* the new one */
    GPtrArray *arguments;
    GHashTable *numbers; /* an argument → its place, from 1 */
    bool has_variable_in_arithmetic;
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

static Context context_of(const Conversion *conversion)
{
    const GByteArray *contexts = conversion->contexts;
    return contexts->len ? contexts->data[contexts->len - 1] : TOP_LEVEL;
}

static bool is_quoted(Context context)
{
    return context == SINGLE_QUOTES || context == DOUBLE_QUOTES;
}

static void enter(Conversion *conversion, Context context)
{
    const guint8 byte = context;
    g_byte_array_append(conversion->contexts, &byte, 1);
}

static void leave(Conversion *conversion)
{
    g_byte_array_set_size(conversion->contexts, conversion->contexts->len - 1);
}

static void enter_or_leave(Conversion *conversion, Context context)
{
    if (context_of(conversion) == context)
        leave(conversion);
    else
        enter(conversion, context);
}

static void copy(Conversion *conversion, size_t length)
{
    g_string_append_len(conversion->script, conversion->at, (gssize)length);
    conversion->at += length;
}

static guint add_argument(Conversion *conversion, const char *value)
{
    guint known = GPOINTER_TO_UINT(g_hash_table_lookup(conversion->numbers, value));
    if (known)
        return known;

    char *argument = g_strdup(value);
    g_ptr_array_add(conversion->arguments, argument);
    guint number = conversion->arguments->len;
    g_hash_table_insert(conversion->numbers, argument, GUINT_TO_POINTER(number));
    return number;
}

static void convert_variable(Conversion *conversion, VariableUse use)
{
    Context context = context_of(conversion);
    if (context == ARITHMETIC)
        conversion->has_variable_in_arithmetic = true;

    const char *word = vf_is_same_variable(conversion->repeated, use) ? conversion->word : NULL;
    g_autofree char *value = NULL;
    if (conversion->variables)
        value = vf_variable_value(use, conversion->variables, word, conversion->starts_word);
    conversion->starts_word = false;
    if (!value) {
        copy(conversion, use.length);
        return;
    }

    guint number = add_argument(conversion, value);
    conversion->at += use.length;

    /* The shell expands nothing in single quotes, so close them, and open them again. */
    if (context == SINGLE_QUOTES)
        g_string_append_printf(conversion->script, "'\"${vf_%u}\"'", number);
    else if (context == DOUBLE_QUOTES)
        g_string_append_printf(conversion->script, "${vf_%u}", number);
    else
        g_string_append_printf(conversion->script, "\"${vf_%u}\"", number);
}

/* Follows the quote or parenthesis that is next, if it is one here. */
static void update_context(Conversion *conversion)
{
    Context context = context_of(conversion);
    char next = *conversion->at;

    if (next == '\'' && context != DOUBLE_QUOTES)
        enter_or_leave(conversion, SINGLE_QUOTES);
    else if (next == '"' && context != SINGLE_QUOTES)
        enter_or_leave(conversion, DOUBLE_QUOTES);
    else if (next == '`' && context != SINGLE_QUOTES)
        enter_or_leave(conversion, BACKQUOTES);
    else if (next == '(' && context == ARITHMETIC)
        enter(conversion, ARITHMETIC);
    else if (next == '(' && !is_quoted(context))
        enter(conversion, PARENTHESES);
    else if (next == ')' && (context == PARENTHESES || context == ARITHMETIC))
        leave(conversion);
}

static void convert_character(Conversion *conversion)
{
    Context before = context_of(conversion);
    update_context(conversion);
    Context after = context_of(conversion);

    char next = *conversion->at;
    bool is_quote = before != after && (next == '\'' || next == '"');
    if (!is_quote)
        conversion->starts_word = !is_quoted(after) && strchr(WORD_ENDS, next);
    copy(conversion, 1);
}

/* What starts with a backslash or a dollar. Both keep a brace after them for the shell. */
static void convert_escape_or_expansion(Conversion *conversion)
{
    const char *at = conversion->at;
    conversion->starts_word = false;

    if (g_str_has_prefix(at, "$((")) {
        enter(conversion, ARITHMETIC);
        enter(conversion, ARITHMETIC);
        copy(conversion, strlen("$(("));
    } else if (g_str_has_prefix(at, "$(")) {
        enter(conversion, PARENTHESES);
        conversion->starts_word = true;
        copy(conversion, strlen("$("));
    } else if (at[1] == '{' || at[1] == '$' || (at[0] == '\\' && at[1])) {
        copy(conversion, 2);
    } else {
        copy(conversion, 1);
    }
}

static void convert_next(Conversion *conversion)
{
    char next = *conversion->at;
    VariableUse use = vf_variable_at(conversion->at);

    if (use.variable)
        convert_variable(conversion, use);
    else if ((next == '\\' || next == '$') && context_of(conversion) != SINGLE_QUOTES)
        convert_escape_or_expansion(conversion);
    else
        convert_character(conversion);
}

/* The variable for whose values the word is repeated, if any. Quotes make one argument of a
 * directive, as they do of a shell's variable; several paths are of no use as one. */
static VariableUse find_repeated(const char *word, size_t length)
{
    if (g_strstr_len(word, (gssize)length, "$(") || memchr(word, '`', length))
        return (VariableUse){0};

    char quote = '\0';
    for (const char *at = word; at < word + length; at++) {
        VariableUse use = vf_variable_at(at);
        if (use.variable && use.variable->words && (!quote || use.variable->is_path))
            return use;

        if (quote != '\'' && (*at == '\\' || g_str_has_prefix(at, "${")))
            at++;
        else if (*at == quote)
            quote = '\0';
        else if (!quote && (*at == '\'' || *at == '"'))
            quote = *at;
    }
    return (VariableUse){0};
}

/* False if the word that starts here is not one to repeat. */
static bool convert_repeated_word(Conversion *conversion)
{
    const char *start = conversion->at;
    const char *end = start + vf_shell_word_length(start, WORD_ENDS);
    VariableUse repeated = find_repeated(start, end - start);
    if (!repeated.variable)
        return false;

    g_auto(GStrv) values = vf_variable_words(repeated, conversion->variables);
    conversion->repeated = repeated;
    for (char **value = values; *value; value++) {
        if (value != values)
            g_string_append_c(conversion->script, ' ');
        conversion->word = *value;
        conversion->starts_word = true;
        for (conversion->at = start; conversion->at < end;)
            convert_next(conversion);
    }

    conversion->repeated = (VariableUse){0};
    conversion->at = end;
    return true;
}

static Conversion convert(const char *script, const VfVariables *variables)
{
    Conversion conversion = {
        .variables = variables,
        .at = script,
        .contexts = g_byte_array_new(),
        .starts_word = true,
        .script = g_string_new(NULL),
        .arguments = g_ptr_array_new_with_free_func(g_free),
        .numbers = g_hash_table_new(g_str_hash, g_str_equal),
    };
    while (*conversion.at) {
        bool may_repeat =
            variables && conversion.starts_word && !is_quoted(context_of(&conversion));
        if (!may_repeat || !convert_repeated_word(&conversion))
            convert_next(&conversion);
    }
    return conversion;
}

static void clear_conversion(Conversion *conversion)
{
    g_byte_array_unref(conversion->contexts);
    g_string_free(conversion->script, TRUE);
    g_hash_table_unref(conversion->numbers);
    g_ptr_array_unref(conversion->arguments);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Conversion, clear_conversion)

bool vf_check_shell_script(const char *script, GError **error)
{
    g_auto(Conversion) conversion = convert(script, NULL);
    if (conversion.has_variable_in_arithmetic)
        return vf_fail(error, "in $(( )), the shell would evaluate a template variable's value");
    if (conversion.contexts->len > 0)
        return vf_fail(error, "a quote or a parenthesis is not closed");
    return true;
}

GStrv vf_shell_words(const char *script, const VfVariables *variables)
{
    g_auto(Conversion) conversion = convert(script, variables);
    const GPtrArray *arguments = conversion.arguments;

    GString *code = g_string_new(NULL);
    for (guint number = 1; number <= arguments->len; number++)
        g_string_append_printf(code, "vf_%u=${%u}; ", number, number);
    if (arguments->len > 0)
        g_string_append(code, "set --; ");
    g_string_append(code, conversion.script->str);

    GPtrArray *argv = g_ptr_array_new();
    g_ptr_array_add(argv, g_strdup(VF_SHELL));
    g_ptr_array_add(argv, g_strdup("-c"));
    g_ptr_array_add(argv, g_string_free(code, FALSE));
    g_ptr_array_add(argv, g_strdup("sh"));
    for (guint i = 0; i < arguments->len; i++)
        g_ptr_array_add(argv, g_strdup(arguments->pdata[i]));
    g_ptr_array_add(argv, NULL);
    return (GStrv)g_ptr_array_free(argv, FALSE);
}
