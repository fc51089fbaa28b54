#include "memo.h"

#include <string.h>

/* The file has one block, with lines of QUESTION, a tab and ANSWER. Raise the format when the
 * meaning of an answer changes. */
enum {
    FORMAT = 2
};

struct Memo {
    char *file_name;
    GHashTable *answers;
    bool is_dirty;
};

static void add(Memo *memo, const char *question, const char *answer)
{
    if (!g_hash_table_contains(memo->answers, question))
        g_hash_table_insert(memo->answers, g_strdup(question), g_strdup(answer));
}

static void load(Memo *memo)
{
    g_autoptr(VfMemoFile) file = vf_memo_file_open(memo->file_name);
    size_t length = 0;
    const char *block = file ? vf_memo_file_block(file, 0, &length) : NULL;
    if (!block)
        return;

    g_autofree char *text = g_strndup(block, length);
    char *lines = text;
    while (lines) {
        char *answer = strsep(&lines, "\n");
        const char *question = strsep(&answer, "\t");
        if (answer)
            add(memo, question, answer);
    }
}

/* Takes in what other processes have saved meanwhile. If two save at once, the new answers of one
 * are lost, and are found out again when they are next needed. */
static void save(Memo *memo)
{
    load(memo);

    GString *lines = g_string_new(NULL);
    GHashTableIter iter;
    gpointer question = NULL;
    gpointer answer = NULL;
    g_hash_table_iter_init(&iter, memo->answers);
    while (g_hash_table_iter_next(&iter, &question, &answer))
        g_string_append_printf(lines, "%s\t%s\n", (char *)question, (char *)answer);

    g_autoptr(GPtrArray) blocks = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    g_ptr_array_add(blocks, g_string_free_to_bytes(lines));
    g_autoptr(GBytes) contents = vf_memo_file_pack(blocks);
    vf_memo_file_save(memo->file_name, contents);
}

Memo *memo_open(const char *identity)
{
    Memo *memo = g_new0(Memo, 1);
    memo->answers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    if (identity) {
        memo->file_name = g_strdup_printf("rustc-%d-%s", FORMAT, identity);
        load(memo);
    }
    return memo;
}

void memo_close(Memo *memo)
{
    if (memo->file_name && memo->is_dirty)
        save(memo);
    g_hash_table_unref(memo->answers);
    g_free(memo->file_name);
    g_free(memo);
}

const char *memo_get(const Memo *memo, const char *question)
{
    return g_hash_table_lookup(memo->answers, question);
}

void memo_put(Memo *memo, const char *question, const char *answer)
{
    add(memo, question, answer);
    memo->is_dirty = true;
}
