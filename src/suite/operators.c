/* Tells an operator that is meant for a shell from the same characters in a program's argument. */
#include "shell.h"

#include <string.h>

#define OPERATORS "|&;<>"
#define BLANKS " \t"

/* Their arguments are patterns or programs, as in `a|b` and `s/a/b/;s/c/d/`. */
static const char *const PATTERN_PROGRAMS[] = {
    "awk", "egrep", "gawk", "gojq", "grep", "jq", "mawk", "perl", "rg", "sed", "yq", NULL,
};

/* They hand their arguments to a shell on another machine. */
static const char *const REMOTE_SHELLS[] = {"adb", "ssh", NULL};

/* The options of find and fd whose arguments end with a ';'. */
static const char *const EXEC_OPTIONS[] = {
    "-exec", "-execdir", "-ok", "-okdir", "--exec", "--exec-batch", NULL,
};

/* A word as it is spelled, with what stands around it. */
typedef struct {
    const char *text;
    const char *previous; /* "" for the first word */
    const char *next;     /* "" for the last */
    const char *program;  /* the pattern program or remote shell that gets it, or "" */
    bool is_after_exec_option;
} Word;

static bool matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

/* The word's first operator that is not quoted, or its end. */
static const char *find_operator(const char *word)
{
    return word + vf_shell_word_length(word, OPERATORS);
}

/* As in `--only=a|b` and `NAME=a;b`. */
static bool is_in_value(const Word *word)
{
    return matches("^(-[^=" OPERATORS "]+|\\w+)=", word->text);
}

/* As in `cut -d; -f1` and `cut -d | {entry}`, where no command follows. */
static bool is_separator(const Word *word)
{
    bool is_joined = matches("^-\\w[;|]$", word->text);
    bool is_apart = matches("^-\\w$", word->previous) && matches("^[;|]$", word->text);
    return (is_joined || is_apart) && matches("^(-|\\{(entry|fixture|files)\\})", word->next);
}

/* As in `host/?a=1&b=2`. */
static bool is_in_query(const Word *word)
{
    return matches("^[^" OPERATORS "]+\\?[^" OPERATORS "]+(&[^" OPERATORS "]+)+$", word->text);
}

/* As in `grep a|b` and `sed s;a;b;`, but not `grep a>{tmp}/out`. */
static bool is_in_pattern(const Word *word)
{
    if (!g_strv_contains(PATTERN_PROGRAMS, word->program))
        return false;

    bool is_substitution = matches("^[sy]([^\\w\\s]).*\\1.*\\1\\w*$", word->text);
    bool is_at_edge = matches("^[0-9]*[" OPERATORS "]|[" OPERATORS "]$", word->text);
    bool names_file = matches("\\{(entry|fixture|files|tmp)\\}|/dev/", word->text);
    return is_substitution || (!is_at_edge && !names_file);
}

static bool ends_exec_option(const Word *word)
{
    return word->is_after_exec_option && g_str_equal(word->text, ";");
}

static bool is_argument(const Word *word)
{
    return g_strv_contains(REMOTE_SHELLS, word->program) || ends_exec_option(word) ||
           is_in_value(word) || is_separator(word) || is_in_query(word) || is_in_pattern(word);
}

static GStrv split_as_spelled(const char *command)
{
    GPtrArray *words = g_ptr_array_new();
    const char *at = command + strspn(command, BLANKS);
    while (*at) {
        size_t length = vf_shell_word_length(at, BLANKS);
        g_ptr_array_add(words, g_strndup(at, length));
        at += length;
        at += strspn(at, BLANKS);
    }
    g_ptr_array_add(words, NULL);
    return (GStrv)g_ptr_array_free(words, FALSE);
}

static void append_quoted(GString *script, const char *word)
{
    g_autofree char *plain = g_shell_unquote(word, NULL);
    g_autofree char *quoted = g_shell_quote(plain ? plain : word);
    g_string_append(script, quoted);
}

/* Updates the context for the next word. */
static void advance_context(Word *word, bool is_operator)
{
    const char *slash = strrchr(word->text, '/');
    const char *name = slash ? slash + 1 : word->text;

    /* The program need not be the first word: `timeout 5 grep a|b`. */
    if (is_operator)
        word->program = "";
    else if (g_strv_contains(PATTERN_PROGRAMS, name) || g_strv_contains(REMOTE_SHELLS, name))
        word->program = name;

    /* The arguments of -exec end at a ';', however it is quoted, or at a '+'. */
    if (g_strv_contains(EXEC_OPTIONS, word->text))
        word->is_after_exec_option = true;
    else if (matches("^(\\\\?;|';'|\";\"|\\+)$", word->text))
        word->is_after_exec_option = false;
    word->previous = word->text;
}

/* Writes the command as a shell must read it, with the operators that are arguments in quotes.
 * Returns the first one that is not, or NULL. */
static char *write_script(GString *script, const char *command)
{
    g_auto(GStrv) words = split_as_spelled(command);
    Word word = {.previous = "", .program = ""};
    char *first = NULL;

    for (guint i = 0; words[i]; i++) {
        word.text = words[i];
        word.next = words[i + 1] ? words[i + 1] : "";
        const char *found = find_operator(word.text);
        bool is_operator = *found && !is_argument(&word);
        if (is_operator && !first)
            first = g_strndup(found, strspn(found, OPERATORS));

        if (i > 0)
            g_string_append_c(script, ' ');
        if (*found && !is_operator)
            append_quoted(script, word.text);
        else
            g_string_append(script, word.text);
        advance_context(&word, is_operator);
    }
    return first;
}

bool vf_refuse_shell_operators(const char *key, const char *command, GError **error)
{
    if (!strpbrk(command, OPERATORS))
        return true;

    g_autoptr(GString) script = g_string_new(NULL);
    g_autofree char *found = write_script(script, command);
    if (!found)
        return true;

    g_autofree char *problem = g_strdup_printf(
        "'%s' needs a shell, and '%s' runs without one. Quote it if it is an argument", found, key);
    if (g_str_equal(key, "command"))
        return vf_fail(error, "%s, or write: shell = %s", problem, script->str);

    /* In the script of `sh -c`, a variable's value would be code. */
    if (vf_has_variable(script->str))
        return vf_fail(error, "%s, or move the command into a script", problem);
    g_autofree char *quoted = g_shell_quote(script->str);
    return vf_fail(error, "%s, or write: %s = sh -c %s", problem, key, quoted);
}
