#include "verdictfs/compare.h"
#include "../../src/compare/members.h"
#include "../../src/compare/myers.h"
#include "../../src/compare/paths.h"
#include "mutate.h"

#include <string.h>
#include <sys/mman.h>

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
        GString *texts[VF_SIDE_COUNT];
        for (int side = 0; side < VF_SIDE_COUNT; side++) {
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

static void going_down_to_a_difference_reads_the_texts_once(void)
{
    const size_t depth = VF_JSON_MAX_DEPTH, length = 2 * depth + 1;
    g_autoptr(VfArena) arena = vf_arena_new();
    char *texts[VF_SIDE_COUNT];
    const VfJson *roots[VF_SIDE_COUNT];
    for (int side = 0; side < VF_SIDE_COUNT; side++) {
        texts[side] =
            mmap(NULL, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        memset(texts[side], '[', depth);
        texts[side][depth] = (char)('1' + side);
        memset(texts[side] + depth + 1, ']', depth);
        roots[side] = vf_json_parse(arena, texts[side], length, NULL);
    }

    Mismatch mismatch = {0};
    Pair pair = {.a = roots[0], .b = roots[1]};
    g_assert_false(vf_same_text(pair, &mismatch));

    /* From here on, a read of either text is a crash. */
    for (int side = 0; side < VF_SIDE_COUNT; side++)
        g_assert_cmpint(mprotect(texts[side], length, PROT_NONE), ==, 0);
    for (; pair.a; pair = (Pair){.a = pair.a->first, .b = pair.b->first})
        g_assert_false(vf_same_text(pair, &mismatch));

    for (int side = 0; side < VF_SIDE_COUNT; side++)
        munmap(texts[side], length);
}

static void list_values(GPtrArray *values, const VfJson *value)
{
    g_ptr_array_add(values, (void *)value);
    VF_JSON_EACH (child, value)
        list_values(values, child);
}

static GPtrArray *values_in(VfArena *arena, const GString *text)
{
    GPtrArray *values = g_ptr_array_new();
    list_values(values, vf_json_parse(arena, text->str, text->len, NULL));
    return values;
}

static const VfJson *any_of(const GPtrArray *values, GRand *random)
{
    return values->pdata[g_rand_int_range(random, 0, (int)values->len)];
}

static void an_earlier_mismatch_changes_no_answer(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    g_autoptr(VfArena) arena = vf_arena_new();
    g_autoptr(GString) a = g_string_new("[[[1],[1],[2]],[[1],[2],[2]],[[2],[1],[1]]]");
    g_autoptr(GString) b = g_string_new("[[[1],[2],[2]],[[1],[2],[2]],[[1],[1],[2]]]");
    g_autoptr(GPtrArray) in_a = values_in(arena, a);
    g_autoptr(GPtrArray) in_b = values_in(arena, b);

    Mismatch mismatch = {0};
    for (int round = 0; round < fuzz_rounds(20000); round++) {
        Pair pair = {.a = any_of(in_a, random), .b = any_of(in_b, random)};
        bool is_same = pair.a->length == pair.b->length &&
                       memcmp(pair.a->text, pair.b->text, pair.a->length) == 0;
        g_assert_cmpint(vf_same_text(pair, &mismatch), ==, is_same);
    }
}

static void append_whole_path(GString *path, const VfJson *value)
{
    if (!value->parent)
        return;
    append_whole_path(path, value->parent);
    vf_append_step(path, value);
}

static void a_path_is_the_same_wherever_the_cursor_was(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(8);
    for (int round = 0; round < fuzz_rounds(500); round++) {
        g_autoptr(VfArena) arena = vf_arena_new();
        g_autoptr(GString) text = g_string_new(NULL);
        append_random_json(text, random, 5);
        g_autoptr(GPtrArray) values = values_in(arena, text);

        PathCursor cursor = vf_path_cursor_at(values->pdata[0]);
        for (guint i = 0; i < values->len; i++) {
            const VfJson *value = any_of(values, random);
            g_autoptr(GString) whole = g_string_new(value->parent ? "" : ".");
            append_whole_path(whole, value);
            g_assert_cmpstr(vf_path_cursor_move(&cursor, value), ==, whole->str);
        }
        vf_path_cursor_clear(&cursor);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    ADD_TEST(a_short_script_is_the_shortest);
    ADD_TEST(a_script_past_the_cap_is_still_right);
    ADD_TEST(a_header_names_the_first_change);
    ADD_TEST(texts_that_differ_have_a_differing_path);
    ADD_TEST(going_down_to_a_difference_reads_the_texts_once);
    ADD_TEST(an_earlier_mismatch_changes_no_answer);
    ADD_TEST(a_path_is_the_same_wherever_the_cursor_was);
    return g_test_run();
}
