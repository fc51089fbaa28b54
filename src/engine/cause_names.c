/* A cause's name is the words of its pattern, for people, and then the start of the pattern's hash,
 * which tells apart patterns whose words are alike. */
#include "cause_names.h"

enum {
    MAX_WORDS_LENGTH = 44,
    SHORT_HASH_LENGTH = 4,
    LONG_HASH_LENGTH = 16, /* for those whose short names are the same */
};

static const char *const KIND_WORDS[VF_DIFFERENCE_KIND_COUNT] = {
    [VF_DIFFERENCE_ORDER] = "order",           [VF_DIFFERENCE_WRAPPER] = "extra",
    [VF_DIFFERENCE_PLACEHOLDER] = "left-out",  [VF_DIFFERENCE_FAILURE] = "failed",
    [VF_DIFFERENCE_TIMEOUT] = "timeout",       [VF_DIFFERENCE_ERROR] = "error",
    [VF_DIFFERENCE_REFERENCE] = "other",       [VF_DIFFERENCE_WHITE_SPACE] = "white-space",
    [VF_DIFFERENCE_LINE_ORDER] = "line-order", [VF_DIFFERENCE_EXTRA_LINE] = "extra-line",
    [VF_DIFFERENCE_WORD_ORDER] = "word-order",
};

static void end_word(GString *words)
{
    if (words->len > 0 && words->str[words->len - 1] != '-')
        g_string_append_c(words, '-');
}

/* `text` may be NULL. */
static void add_text(GString *words, VfHash *hash, const char *text)
{
    vf_hash_add_string(hash, text ? text : "");
    for (const char *next = text; next && *next; next++) {
        if (g_ascii_isalnum(*next))
            g_string_append_c(words, g_ascii_tolower(*next));
        else
            end_word(words);
    }
    end_word(words);
}

static void add_number(VfHash *hash, guint8 number)
{
    vf_hash_add(hash, &number, sizeof number);
}

static char *name_of(const VfPattern *pattern, int hash_length)
{
    const VfSignature *signature = &pattern->signature;
    g_autoptr(GString) words = g_string_new(NULL);
    VfHash hash = {0};

    add_number(&hash, pattern->open_part);
    add_number(&hash, signature->side);
    add_text(words, &hash, KIND_WORDS[signature->kind]);
    add_text(words, &hash, signature->crash_place);
    add_text(words, &hash, signature->crash_message);
    /* The name of a value's node is its `where` too. */
    add_text(words, &hash, signature->kind == VF_DIFFERENCE_VALUE ? NULL : signature->name);
    add_text(words, &hash, signature->where);
    for (VfSide side = 0; side < VF_SIDE_COUNT; side++) {
        add_number(&hash, signature->shapes[side].type);
        add_text(words, &hash, signature->shapes[side].node_kind);
        add_text(words, &hash, signature->labels[side]);
        add_text(words, &hash, signature->values[side]);
    }

    g_string_truncate(words, MAX_WORDS_LENGTH - 1);
    end_word(words);
    return g_strdup_printf("%s%.*s", words->str, hash_length, vf_hash_text(hash).text);
}

static void lengthen_name(VfCause *cause)
{
    g_free(cause->name);
    cause->name = name_of(&cause->pattern, LONG_HASH_LENGTH);
}

void vf_name_causes(GPtrArray *causes)
{
    g_autoptr(GHashTable) owners = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < causes->len; i++) {
        VfCause *cause = causes->pdata[i];
        cause->name = name_of(&cause->pattern, SHORT_HASH_LENGTH);

        VfCause *owner = g_hash_table_lookup(owners, cause->name);
        if (owner) {
            lengthen_name(owner);
            lengthen_name(cause);
        } else {
            g_hash_table_insert(owners, g_strdup(cause->name), cause);
        }
    }
}
