/* A reducer for any language. It removes indented blocks, runs of lines and runs of words, until
 * none can go. Each pass works from the end, since uses come after declarations. */
#include "reduce.h"

enum {
    MAX_SLIDING_RUN = 4 /* a run of at most so many pieces is tried at every place */
};

/* One file of the flat copy, while it shrinks. */
typedef struct {
    const Reduction *reduction;
    char *path;
    GString *text;        /* the smallest so far */
    GHashTable *rejected; /* the hashes of the texts that were tried in vain */
    GString *shown_size;
    GError *error;
} Shrinking;

/* Returns where the piece that starts at `at` ends. */
typedef size_t PieceEnd(const GString *text, size_t at);

static size_t line_end(const GString *text, size_t at)
{
    const char *newline = memchr(text->str + at, '\n', text->len - at);
    return newline ? (size_t)(newline - text->str) + 1 : text->len;
}

static bool is_word_byte(char byte)
{
    return g_ascii_isalnum(byte) || byte == '_' || !vf_is_ascii(byte);
}

/* A word or one other character, with the blanks after it. CRLF is one character. */
static size_t word_end(const GString *text, size_t at)
{
    const char *bytes = text->str;
    size_t end = at + 1;
    if (bytes[at] == '\r' && bytes[end] == '\n')
        return end + 1;
    if (bytes[at] == '\n')
        return end;

    while (is_word_byte(bytes[at]) && is_word_byte(bytes[end]))
        end++;
    return end + strspn(bytes + end, " \t");
}

/* The offset of each piece, and then the text's length. */
static GArray *split(const GString *text, PieceEnd *piece_end)
{
    GArray *starts = g_array_new(FALSE, FALSE, sizeof(size_t));
    for (size_t at = 0; at < text->len; at = piece_end(text, at))
        g_array_append_val(starts, at);
    g_array_append_val(starts, text->len);
    return starts;
}

static bool must_stop(const Shrinking *shrinking)
{
    return shrinking->error || shrinking->reduction->session->signal;
}

static bool write_text(Shrinking *shrinking, const GString *text)
{
    return !shrinking->error &&
           vf_replace_file(shrinking->path, text->str, text->len, &shrinking->error);
}

/* Puts `replacement` for these bytes, if the fixture then still fails in the same way. */
static bool try_replacing(Shrinking *shrinking, size_t start, size_t end, const char *replacement)
{
    const Reduction *reduction = shrinking->reduction;
    g_autoptr(GString) candidate =
        g_string_new_len(shrinking->text->str, (gssize)shrinking->text->len);
    g_string_erase(candidate, (gssize)start, (gssize)(end - start));
    g_string_insert(candidate, (gssize)start, replacement);

    VfHashText hash = vf_hash_text(vf_hash(candidate->str, candidate->len));
    if (g_hash_table_contains(shrinking->rejected, hash.text) || !write_text(shrinking, candidate))
        return false;
    if (!vf_reduce_is_interesting(reduction, reduction->work, NULL)) {
        g_hash_table_add(shrinking->rejected, g_strdup(hash.text));
        return false;
    }

    g_string_truncate(shrinking->text, 0);
    g_string_append_len(shrinking->text, candidate->str, (gssize)candidate->len);
    vf_reduce_keep_if_best(reduction, reduction->work, &shrinking->error);
    vf_reduce_show_size(reduction, shrinking->shown_size);
    return true;
}

static void remove_runs_of(Shrinking *shrinking, PieceEnd *piece_end, guint length)
{
    g_autoptr(GArray) starts = split(shrinking->text, piece_end);
    guint end = starts->len - 1;
    while (end > 0 && !must_stop(shrinking)) {
        guint first = end - MIN(length, end);
        bool is_removed = try_replacing(shrinking, g_array_index(starts, size_t, first),
                                        g_array_index(starts, size_t, end), "");
        if (is_removed || length > MAX_SLIDING_RUN)
            end = first;
        else
            end--;
    }
}

static void remove_long_runs(Shrinking *shrinking, PieceEnd *piece_end)
{
    g_autoptr(GArray) starts = split(shrinking->text, piece_end);
    for (guint length = starts->len - 1; length > MAX_SLIDING_RUN; length /= 2)
        remove_runs_of(shrinking, piece_end, length);
}

static void remove_short_runs(Shrinking *shrinking, PieceEnd *piece_end)
{
    for (guint length = 1; length <= MAX_SLIDING_RUN; length++)
        remove_runs_of(shrinking, piece_end, length);
}

/* The end of the lines after this one that are indented further or are blank. */
static size_t block_end(const GString *text, size_t start)
{
    size_t indent = strspn(text->str + start, " \t");
    size_t end = line_end(text, start);
    while (end < text->len) {
        size_t blanks = strspn(text->str + end, " \t");
        bool is_blank = text->str[end + blanks] == '\n' || text->str[end + blanks] == '\r';
        if (!is_blank && blanks <= indent)
            break;
        end = line_end(text, end);
    }
    return end;
}

/* The lines of the block that the line at `start` opens, indented as that line is. */
static char *unindented_body(const GString *text, size_t start, size_t end)
{
    size_t first = line_end(text, start);
    size_t indent = strspn(text->str + start, " \t");
    size_t body_indent = strspn(text->str + first, " \t");
    size_t extra = body_indent > indent ? body_indent - indent : 0;

    GString *body = g_string_new(NULL);
    for (size_t at = first; at < end; at = line_end(text, at)) {
        size_t from = at + MIN(extra, strspn(text->str + at, " \t"));
        g_string_append_len(body, text->str + from, (gssize)(line_end(text, at) - from));
    }
    return g_string_free(body, FALSE);
}

/* The block goes, or else leaves just its body. The line after it may be the one that closes it. */
static void remove_block(Shrinking *shrinking, size_t start)
{
    const GString *text = shrinking->text;
    size_t end = block_end(text, start);
    if (end == line_end(text, start))
        return;

    g_autofree char *body = unindented_body(text, start, end);
    const char *replacements[] = {"", body};
    for (size_t i = 0; i < G_N_ELEMENTS(replacements); i++) {
        if (try_replacing(shrinking, start, end, replacements[i]))
            return;
        if (try_replacing(shrinking, start, line_end(text, end), replacements[i]))
            return;
    }
}

static void remove_blocks(Shrinking *shrinking)
{
    g_autoptr(GArray) starts = split(shrinking->text, line_end);
    for (guint line = starts->len - 1; line > 0 && !must_stop(shrinking); line--)
        remove_block(shrinking, g_array_index(starts, size_t, line - 1));
}

/* Words are many, so they wait until no line can go. */
static void shrink(Shrinking *shrinking)
{
    size_t length = shrinking->text->len;
    remove_long_runs(shrinking, line_end);
    remove_blocks(shrinking);
    remove_short_runs(shrinking, line_end);
    if (shrinking->text->len < length)
        return;

    remove_long_runs(shrinking, word_end);
    remove_short_runs(shrinking, word_end);
}

/* One round on one file. Adds the number of bytes that went to `removed`. */
static bool shrink_file(const Reduction *reduction, guint index, GString *shown_size,
                        size_t *removed, GError **error)
{
    g_autofree char *name = vf_reduce_flat_name(reduction, index);
    g_autofree char *path = vf_path_join(reduction->work, name);
    g_autoptr(GString) text = vf_read_file(path, VF_OUTPUT_LIMIT, error);
    if (!text)
        return false;

    size_t length = text->len;
    g_autoptr(GHashTable) rejected = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Shrinking shrinking = {.reduction = reduction,
                           .path = path,
                           .text = text,
                           .rejected = rejected,
                           .shown_size = shown_size};
    shrink(&shrinking);
    *removed += length - text->len;

    if (write_text(&shrinking, text))
        return true;
    g_propagate_error(error, shrinking.error);
    return false;
}

bool vf_reduce_text(const Reduction *reduction, GError **error)
{
    g_autoptr(GString) shown_size = g_string_new(NULL);
    vf_reduce_show_size(reduction, shown_size);

    size_t removed;
    do {
        removed = 0;
        for (guint i = 0; i < reduction->files->len; i++)
            if (!shrink_file(reduction, i, shown_size, &removed, error))
                return false;
    } while (removed > 0);
    return true;
}
