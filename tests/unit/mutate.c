#include "mutate.h"

#include <string.h>

int fuzz_rounds(int usual)
{
    const char *rounds = g_getenv("VERDICTFS_FUZZ_ROUNDS");
    return rounds ? (int)g_ascii_strtoll(rounds, NULL, 10) : usual;
}

typedef enum {
    FLIP_BIT,
    ERASE,
    REPEAT,
    TRUNCATE,
    INSERT,
    EDIT_COUNT
} Edit;

typedef enum {
    LEAF,
    OBJECT,
    ARRAY
} Shape;

enum {
    MAX_EDITS = 3,
    MAX_EDIT_LENGTH = 20,
    MAX_CHILDREN = 4
};

/* From `min` to `max`, both included. */
static int random_between(GRand *random, int min, int max)
{
    return g_rand_int_range(random, min, max + 1);
}

static int random_index(GRand *random, size_t count)
{
    return g_rand_int_range(random, 0, (int)count);
}

static void edit_once(GRand *random, GString *text, const char *insertions)
{
    int at = random_index(random, text->len);
    int length = random_between(random, 1, MIN(MAX_EDIT_LENGTH, (int)text->len - at));
    switch (random_index(random, EDIT_COUNT)) {
    case FLIP_BIT:
        text->str[at] ^= 1 << random_index(random, CHAR_BIT);
        break;
    case ERASE:
        g_string_erase(text, at, length);
        break;
    case REPEAT:
        g_string_insert_len(text, at, text->str + at, length);
        break;
    case TRUNCATE:
        g_string_truncate(text, at);
        break;
    case INSERT:
        /* The NUL that ends them is a candidate too. */
        g_string_insert_c(text, at, insertions[random_index(random, strlen(insertions) + 1)]);
        break;
    default:
        g_assert_not_reached();
    }
}

GString *mutate(GRand *random, const GString *original, const char *insertions)
{
    GString *text = g_string_new_len(original->str, original->len);
    int edits = random_between(random, 1, MAX_EDITS);
    for (int i = 0; i < edits && text->len > 0; i++)
        edit_once(random, text, insertions);
    return text;
}

static void append_random_container(GString *out, GRand *random, int depth, bool is_object)
{
    static const char *const KEYS[] = {"\"a\"", "\"b\"", "\"c d\"", "\"\\\"\""};

    g_string_append_c(out, is_object ? '{' : '[');
    int count = random_between(random, 0, MAX_CHILDREN);
    for (int i = 0; i < count; i++) {
        if (i > 0)
            g_string_append(out, ", ");
        if (is_object)
            g_string_append_printf(out, "%s:", KEYS[random_index(random, G_N_ELEMENTS(KEYS))]);
        append_random_json(out, random, depth - 1);
    }
    g_string_append_c(out, is_object ? '}' : ']');
}

void append_random_json(GString *out, GRand *random, int depth)
{
    static const char *const LEAVES[] = {"1",    "1.0",         "-2e5",  "true",
                                         "null", "\"\\u00e9\"", "\"é[\""};
    static const Shape SHAPES[] = {LEAF, OBJECT, ARRAY, ARRAY};

    Shape shape = depth > 0 ? SHAPES[random_index(random, G_N_ELEMENTS(SHAPES))] : LEAF;
    if (shape == LEAF)
        g_string_append(out, LEAVES[random_index(random, G_N_ELEMENTS(LEAVES))]);
    else
        append_random_container(out, random, depth, shape == OBJECT);
}
