/* {directive:NAME}: what a fixture says about its own run, as in `// FLAGS: -O2 -lm`. */
#include "variables.h"

#include <string.h>

enum {
    MAX_ENTRY_SIZE = 256 << 20
};

static const struct {
    const char *open, *close;
} COMMENTS[] = {
    {.open = "/*", .close = "*/"},
    {.open = "(*", .close = "*)"},
    {.open = "{-", .close = "-}"},
    {.open = "<!--", .close = "-->"},
};

static bool is_name_character(char character)
{
    return g_ascii_isalnum(character) || character == '_';
}

/* `FLAGS` is not the end of `CFLAGS` or `LINK-FLAGS`, but may follow a comment's `--`. */
static bool starts_name(const char *text, const char *at)
{
    if (at > text && at[-1] == '-')
        at--;
    return at == text || !is_name_character(at[-1]);
}

static const char *find_label(const GString *text, const char *label)
{
    const char *end = text->str + text->len;
    for (const char *at = text->str; at < end; at++) {
        at = memmem(at, end - at, label, strlen(label));
        if (!at || starts_name(text->str, at))
            return at;
    }
    return NULL;
}

/* Ends the value where a comment that opens before the label closes. */
static void cut_comment_end(char *value, const char *text, const char *label)
{
    const char *line = label;
    while (line > text && line[-1] != '\n')
        line--;

    for (size_t i = 0; i < G_N_ELEMENTS(COMMENTS); i++) {
        char *close = g_strrstr(value, COMMENTS[i].close);
        if (close && g_strstr_len(line, label - line, COMMENTS[i].open))
            *close = '\0';
    }
}

/* NULL if it can't be read. */
static GString *read_entry(const VfFixture *fixture)
{
    if (fixture->test_case)
        return g_string_new_len(fixture->test_case->text, (gssize)fixture->test_case->length);

    g_autofree char *path = vf_path_from(fixture->config->folder, fixture->entry);
    return vf_read_file(path, MAX_ENTRY_SIZE, NULL);
}

char *vf_directive_text(const VfVariables *variables, const char *name)
{
    g_autoptr(GString) text = read_entry(variables->fixture);
    g_autofree char *label = g_strconcat(name, ":", NULL);
    const char *found = text ? find_label(text, label) : NULL;
    if (!found)
        return g_strdup("");

    const char *start = found + strlen(label);
    char *value = g_strndup(start, strcspn(start, "\r\n"));
    cut_comment_end(value, text->str, found);
    return g_strstrip(value);
}

GStrv vf_directive_words(const VfVariables *variables, const char *name)
{
    g_autofree char *text = vf_directive_text(variables, name);
    GStrv words = NULL;
    if (g_shell_parse_argv(text, NULL, &words, NULL))
        return words;

    /* A quote that is never closed is an apostrophe. */
    return g_regex_split_simple("[ \t]+", text, G_REGEX_RAW, 0);
}
