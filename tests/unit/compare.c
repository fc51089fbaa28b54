#include "verdictfs/compare.h"
#include "../../src/compare/myers.h"
#include "mutate.h"

#include <string.h>

static int longest_common(const guint32 *a, int a_count, const guint32 *b, int b_count)
{
    g_autofree int *row = g_new0(int, b_count + 1);
    for (int i = 0; i < a_count; i++) {
        for (int j = 0, diagonal = 0; j < b_count; j++) {
            int best = a[i] == b[j] ? diagonal + 1 : MAX(row[j], row[j + 1]);
            diagonal = row[j + 1];
            row[j + 1] = best;
        }
    }
    return row[b_count];
}

/* Returns how many items stay, having checked that they are the same in both. */
static guint mark_random(GRand *random, int longest, int *best)
{
    Sequence sides[2];
    GArray *kept[2];
    guint32 distinct = g_rand_int_range(random, 1, 6);
    for (int side = 0; side < 2; side++) {
        int count = g_rand_int_range(random, 0, longest);
        guint32 *items = g_new(guint32, count + 1);
        for (int i = 0; i < count; i++)
            items[i] = g_rand_int_range(random, 0, (int)distinct);
        sides[side] = (Sequence){items, count, g_new0(bool, count + 1)};
    }
    vf_mark_changes(sides[0], sides[1], distinct);
    *best = longest_common(sides[0].items, sides[0].count, sides[1].items, sides[1].count);
    for (int side = 0; side < 2; side++) {
        kept[side] = g_array_new(FALSE, FALSE, sizeof(guint32));
        for (int i = 0; i < sides[side].count; i++)
            if (!sides[side].changed[i])
                g_array_append_val(kept[side], sides[side].items[i]);
        g_free((void *)sides[side].items);
        g_free(sides[side].changed);
    }
    guint count = kept[0]->len;
    g_assert_cmpmem(kept[0]->data, count * sizeof(guint32), kept[1]->data,
                    kept[1]->len * sizeof(guint32));
    g_array_unref(kept[0]);
    g_array_unref(kept[1]);
    return count;
}

static void a_short_script_is_the_shortest(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    for (int round = 0, best; round < fuzz_rounds(5000); round++) {
        guint kept = mark_random(random, 40, &best);
        g_assert_cmpint(kept, ==, best);
    }
}

static void a_script_past_the_cap_is_still_right(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    for (int round = 0, best; round < 12; round++) {
        guint kept = mark_random(random, 4000, &best);
        g_assert_cmpint(kept, >=, best / 2);
    }
}

static char *first_header(const char *oracle, const char *subject, const char *notes)
{
    g_autoptr(GString) a = vf_json_reindent(oracle, strlen(oracle), G_MAXINT, NULL);
    g_autoptr(GString) b = vf_json_reindent(subject, strlen(subject), G_MAXINT, NULL);
    g_autoptr(GString) both_notes = g_string_new(notes);
    g_autoptr(VfSpans) spans = vf_spans_new(both_notes, both_notes);
    g_autoptr(GString) diff = g_string_new(NULL);
    vf_write_diff(diff, (const char *[]){"a", "b"}, (const GString *[]){a, b}, spans);
    const char *header = strstr(diff->str, " @@ ") + strlen(" @@ ");
    return g_strndup(header, strcspn(header, "\n"));
}

static void a_header_names_the_first_change(void)
{
    const char *const cases[][4] = {
        {"1", "2", "", "."},
        {"[[1],[2,3]]", "[[1],[2,4]]", "", ".[1][1]"},
        {"{\"a b\":{\"c\":[1]}}", "{\"a b\":{\"c\":[1,2]}}", "", ".[\"a b\"].c[1]"},
        {"[{\"a\":1}]", "[{\"a\":1},{\"b\":2}]", "", ".[1]"},
        {"{\"f\":[0,{\"x\":1}]}", "{\"f\":[0,{\"x\":2}]}",
         "{\"spans\":{\".f\":\"m.rs:1:1\",\".f[1]\":\"m.rs:7:2\"}}", ".f[1].x m.rs:7:2"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *header = first_header(cases[i][0], cases[i][1], cases[i][2]);
        g_assert_cmpstr(header, ==, cases[i][3]);
    }
}

static void texts_that_differ_have_a_differing_path(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(6);
    for (int round = 0; round < fuzz_rounds(5000); round++) {
        GString *texts[VF_SIDES];
        for (int side = 0; side < VF_SIDES; side++) {
            g_autoptr(GString) text = g_string_new(NULL);
            append_random_json(text, random, round % 4);
            texts[side] = vf_json_reindent(text->str, text->len, G_MAXINT, NULL);
        }
        g_autoptr(GString) list = g_string_new(NULL);
        vf_write_differences(&(VfJsonWriter){.out = list}, (const GString *const *)texts);
        g_assert_cmpint(g_str_equal(list->str, "[]\n"), ==, g_string_equal(texts[0], texts[1]));
        vf_string_free(texts[0]);
        vf_string_free(texts[1]);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    ADD_TEST(a_short_script_is_the_shortest);
    ADD_TEST(a_script_past_the_cap_is_still_right);
    ADD_TEST(a_header_names_the_first_change);
    ADD_TEST(texts_that_differ_have_a_differing_path);
    return g_test_run();
}
