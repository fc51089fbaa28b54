#include "mutate.h"

#include <string.h>

int fuzz_rounds(int usual)
{
    const char *rounds = g_getenv("VERDICTFS_FUZZ_ROUNDS");
    return rounds ? (int)g_ascii_strtoll(rounds, NULL, 10) : usual;
}

GString *mutate(GRand *random, const GString *sound, const char *spice)
{
    GString *text = g_string_new_len(sound->str, sound->len);
    for (int edits = g_rand_int_range(random, 1, 4); edits > 0 && text->len; edits--) {
        int at = g_rand_int_range(random, 0, (int)text->len);
        int length = g_rand_int_range(random, 1, MIN(20, (int)text->len - at) + 1);
        switch (g_rand_int_range(random, 0, 5)) {
        case 0:
            text->str[at] ^= 1 << g_rand_int_range(random, 0, 8);
            break;
        case 1:
            g_string_erase(text, at, length);
            break;
        case 2:
            g_string_insert_len(text, at, text->str + at, length);
            break;
        case 3:
            g_string_truncate(text, at);
            break;
        default:
            g_string_insert_c(text, at, spice[g_rand_int_range(random, 0, (int)strlen(spice) + 1)]);
        }
    }
    return text;
}

void append_random_json(GString *out, GRand *random, int depth)
{
    static const char *const LEAVES[] = {"1",    "1.0",         "-2e5",  "true",
                                         "null", "\"\\u00e9\"", "\"é[\""};
    static const char *const KEYS[] = {"\"a\"", "\"b\"", "\"c d\"", "\"\\\"\""};
    int kind = depth ? g_rand_int_range(random, 0, 4) : 0;
    if (kind == 0) {
        g_string_append(out, LEAVES[g_rand_int_range(random, 0, G_N_ELEMENTS(LEAVES))]);
        return;
    }
    g_string_append_c(out, kind == 1 ? '{' : '[');
    for (int i = 0, count = g_rand_int_range(random, 0, 5); i < count; i++) {
        g_string_append(out, i ? ", " : "");
        if (kind == 1)
            g_string_append_printf(out,
                                   "%s:", KEYS[g_rand_int_range(random, 0, G_N_ELEMENTS(KEYS))]);
        append_random_json(out, random, depth - 1);
    }
    g_string_append_c(out, kind == 1 ? '}' : ']');
}
