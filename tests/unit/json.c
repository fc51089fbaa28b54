#include "mutate.h"

#include <string.h>

static GString *reindent(const char *text)
{
    return vf_json_reindent(text, strlen(text), G_MAXINT, NULL);
}

static void layout_keeps_order_spelling_and_repeated_keys(void)
{
    g_autoptr(GString) text =
        reindent("\xef\xbb\xbf{\"b\":1.0,\r\n\"a\":[],\"b\":[1E3,\"\\u0041\\ud800\"]}");
    g_assert_cmpstr(
        text->str, ==,
        "{\n  \"b\": 1.0,\n  \"a\": [],\n  \"b\": [\n    1E3,\n    \"\\u0041\\ud800\"\n  ]\n}\n");
}

static void what_is_not_one_value_is_refused(void)
{
    const char *const bad[] = {"",    " ",      "{} {}",    "[1,]",    "{\"a\"}", "01", "1.",
                               "NaN", "\"\n\"", "\"\xff\"", "\"\\x\"", "[",       "tru"};
    for (size_t i = 0; i < G_N_ELEMENTS(bad); i++)
        g_assert_null(reindent(bad[i]));
}

static bool parses_nested_arrays(size_t depth)
{
    g_autofree char *text = g_strnfill(2 * depth, ']');
    memset(text, '[', depth);

    g_autoptr(VfArena) arena = vf_arena_new();
    return vf_json_parse(arena, text, strlen(text), NULL) != NULL;
}

static void nesting_is_refused_only_past_the_limit(void)
{
    g_assert_true(parses_nested_arrays(VF_JSON_MAX_DEPTH));
    g_assert_false(parses_nested_arrays(VF_JSON_MAX_DEPTH + 1));
}

static void any_bytes_survive_quoting(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GString) original = g_string_new("plain \"é€😀\" \\ \t\xed\xb2\x80");
    for (int round = 0; round < fuzz_rounds(5000); round++) {
        g_autoptr(GString) bytes = mutate(random, original, "\xff\xc3\x80\n");

        g_autoptr(GString) token = g_string_new(NULL);
        vf_json_quote(token, bytes->str, bytes->len);
        g_autoptr(GString) laid_out = reindent(token->str);
        g_assert_nonnull(laid_out);

        g_autoptr(GString) unquoted = g_string_new(NULL);
        vf_json_unquote(unquoted, token->str, token->len);
        g_assert_cmpmem(unquoted->str, unquoted->len, bytes->str, bytes->len);
    }
}

static void both_readers_agree_on_damaged_text(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int round = 0; round < fuzz_rounds(20000); round++) {
        g_autoptr(GString) original = g_string_new(NULL);
        append_random_json(original, random, 3);
        g_autoptr(GString) text = mutate(random, original, "{}[],:\"\\u0-e. ");

        /* Without a NUL after it, so that ASan sees a read past the end. */
        g_autofree char *exact = g_malloc(MAX(text->len, 1));
        memcpy(exact, text->str, text->len);

        g_autoptr(VfArena) arena = vf_arena_new();
        const VfJson *value = vf_json_parse(arena, exact, text->len, NULL);
        g_autoptr(GString) laid_out = vf_json_reindent(exact, text->len, G_MAXINT, NULL);
        g_assert_cmpint(!value, ==, !laid_out);
        if (!value)
            continue;

        g_autoptr(GString) written = g_string_new(NULL);
        vf_json_put_value(&(VfJsonWriter){.out = written}, value);
        g_assert_cmpstr(written->str, ==, laid_out->str);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    ADD_TEST(layout_keeps_order_spelling_and_repeated_keys);
    ADD_TEST(what_is_not_one_value_is_refused);
    ADD_TEST(nesting_is_refused_only_past_the_limit);
    ADD_TEST(any_bytes_survive_quoting);
    ADD_TEST(both_readers_agree_on_damaged_text);
    return g_test_run();
}
