/* Users' text: reading it as editors save it, and showing it with control characters escaped. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define VF_UTF8_BOM "\xEF\xBB\xBF"

static inline bool vf_is_ascii(unsigned char byte)
{
    return byte < 0x80;
}

/* The length of the UTF-8 character that starts these bytes, or 0 if none does. */
size_t vf_utf8_length(const char *bytes, size_t length);

/* Drops a leading BOM and turns CRLF into LF. */
void vf_text_clean(GString *text);

/* Appends text for a terminal or a line of a report: control characters and bytes that are not
 * UTF-8 become \xNN. Newlines and tabs stay only if `multiline`. */
void vf_text_append_visible(GString *out, const char *bytes, size_t length, bool multiline);

/* The same for one name, as a new string. */
char *vf_text_visible(const char *text);

/* Appends UTF-8 text. A line of more than 1000 bytes keeps its start and its end, in whole
 * characters, and says how much is left out between them. */
void vf_text_append_cut(GString *out, const char *text, size_t length);

/* Appends a word so that a shell would read it back, quoted only if it must be. */
void vf_text_append_shell_word(GString *out, const char *word);

/* Whether `word` is in a list of words with spaces between them. A listed word such as `arm*`, in
 * which `*` ends a longer word, stands for all words that start with `arm`. */
bool vf_is_one_of(const char *word, const char *list);

/* The candidate that is spelled most like `word`. The list ends with NULL and is not empty. */
const char *vf_text_nearest(const char *word, const char *const *candidates);

/* For sorting a GPtrArray of strings by their bytes. */
int vf_text_compare(const void *a, const void *b);

/* g_string_free with one argument, which may be NULL. */
static inline void vf_string_free(GString *string)
{
    if (string)
        g_string_free(string, TRUE);
}
