#include "memo.h"

#include "verdictfs/rustref/toolchain.h"

#include <string.h>

/* The file is a line with the checksum of the rest, and then lines of QUESTION, a tab and ANSWER.
 * Raise the format when the meaning of an answer changes. */
enum {
    FORMAT = 1,
    MAX_SIZE = 16 << 20,
    CHECKSUM_LINE = sizeof(VfHashText)
};

struct Memo {
    char *path;
    GHashTable *answers;
    bool learnt;
};

static char *memo_path(const char *identity)
{
    g_autofree char *folder = rr_memo_folder();
    g_autofree char *name = g_strdup_printf("rustc-%d-%s", FORMAT, identity);
    return g_build_filename(folder, name, NULL);
}

static void add(Memo *memo, const char *question, const char *answer)
{
    if (!g_hash_table_contains(memo->answers, question))
        g_hash_table_insert(memo->answers, g_strdup(question), g_strdup(answer));
}

static void load(Memo *memo)
{
    g_autoptr(GString) file = vf_read_file(memo->path, MAX_SIZE, NULL);
    if (!file || file->len < CHECKSUM_LINE)
        return;
    char *lines = file->str + CHECKSUM_LINE;
    VfHashText checksum = vf_hash_text(vf_hash(lines, file->len - CHECKSUM_LINE));
    if (!g_str_has_prefix(file->str, checksum.text))
        return;
    while (lines) {
        char *answer = strsep(&lines, "\n");
        const char *question = strsep(&answer, "\t");
        if (answer)
            add(memo, question, answer);
    }
}

/* Of two writers at once one loses its news, and finds them out again when it next needs them. */
static void save(Memo *memo)
{
    load(memo);
    g_autoptr(GString) file = g_string_new(NULL);
    GHashTableIter iter;
    gpointer question = NULL, answer = NULL;
    g_hash_table_iter_init(&iter, memo->answers);
    while (g_hash_table_iter_next(&iter, &question, &answer))
        g_string_append_printf(file, "%s\t%s\n", (char *)question, (char *)answer);
    VfHashText checksum = vf_hash_text(vf_hash(file->str, file->len));
    g_string_prepend(g_string_prepend_c(file, '\n'), checksum.text);
    vf_replace_file(memo->path, file->str, file->len, NULL);
}

Memo *memo_open(const char *identity)
{
    Memo *memo = g_new0(Memo, 1);
    memo->answers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    if (identity) {
        memo->path = memo_path(identity);
        load(memo);
    }
    return memo;
}

void memo_close(Memo *memo)
{
    if (memo->path && memo->learnt)
        save(memo);
    g_hash_table_unref(memo->answers);
    g_free(memo->path);
    g_free(memo);
}

const char *memo_get(const Memo *memo, const char *question)
{
    return g_hash_table_lookup(memo->answers, question);
}

void memo_put(Memo *memo, const char *question, const char *answer)
{
    add(memo, question, answer);
    memo->learnt = true;
}
