#include "verdictfs/compare.h"
#include "../../src/compare/myers.h"
#include "../../src/compare/pairs.h"
#include "../../src/compare/paths.h"
#include "mutate.h"

#include <string.h>
#include <sys/mman.h>

/* The length of the longest common subsequence, by the textbook's table. */
static int longest_common(Sequence a, Sequence b)
{
    g_autofree int *row = g_new0(int, b.count + 1);
    for (int i = 0; i < a.count; i++) {
        int diagonal = 0;
        for (int j = 0; j < b.count; j++) {
            int best = a.items[i] == b.items[j] ? diagonal + 1 : MAX(row[j], row[j + 1]);
            diagonal = row[j + 1];
            row[j + 1] = best;
        }
    }
    return row[b.count];
}

static Sequence random_sequence(GRand *random, int max_count, int distinct_items)
{
    int count = g_rand_int_range(random, 0, max_count);
    guint32 *items = g_new(guint32, count + 1);
    for (int i = 0; i < count; i++)
        items[i] = g_rand_int_range(random, 0, distinct_items);
    return (Sequence){.items = items, .count = count, .changed = g_new0(bool, count + 1)};
}

static void clear_sequence(Sequence *sequence)
{
    g_free((void *)sequence->items);
    g_free(sequence->changed);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sequence, clear_sequence)

static GArray *unchanged_items(Sequence sequence)
{
    GArray *items = g_array_new(FALSE, FALSE, sizeof(guint32));
    for (int i = 0; i < sequence.count; i++)
        if (!sequence.changed[i])
            g_array_append_val(items, sequence.items[i]);
    return items;
}

typedef struct {
    guint found, possible;
} CommonItems;

/* Marks the changes between two random sequences, and checks that the rest is the same in both. */
static CommonItems mark_random_sequences(GRand *random, int max_count)
{
    int distinct_items = g_rand_int_range(random, 1, 6);
    g_auto(Sequence) a = random_sequence(random, max_count, distinct_items);
    g_auto(Sequence) b = random_sequence(random, max_count, distinct_items);
    vf_mark_changes(a, b, distinct_items);

    g_autoptr(GArray) of_a = unchanged_items(a);
    g_autoptr(GArray) of_b = unchanged_items(b);
    g_assert_cmpmem(of_a->data, of_a->len * sizeof(guint32), of_b->data,
                    of_b->len * sizeof(guint32));
    return (CommonItems){.found = of_a->len, .possible = longest_common(a, b)};
}

static void a_short_script_is_the_shortest(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    for (int round = 0; round < fuzz_rounds(5000); round++) {
        CommonItems common = mark_random_sequences(random, 40);
        g_assert_cmpint(common.found, ==, common.possible);
    }
}

static void a_script_past_the_cap_is_still_right(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    for (int round = 0; round < 12; round++) {
        CommonItems common = mark_random_sequences(random, 4000);
        g_assert_cmpint(common.found, >=, common.possible / 2);
    }
}

/* `expected` is what follows the line numbers in the first hunk's header. */
static void assert_header(const char *oracle, const char *subject, const char *notes,
                          const char *expected)
{
    g_autoptr(GString) a = vf_json_reindent(oracle, strlen(oracle), G_MAXINT, NULL);
    g_autoptr(GString) b = vf_json_reindent(subject, strlen(subject), G_MAXINT, NULL);
    g_autoptr(GString) both_notes = g_string_new(notes);
    g_autoptr(VfSpans) spans = vf_spans_new(both_notes, both_notes);

    g_autoptr(GString) diff = g_string_new(NULL);
    vf_write_diff(diff, (const char *[]){"a", "b"}, (const GString *[]){a, b}, spans);

    const char *start = strstr(diff->str, " @@ ") + strlen(" @@ ");
    g_autofree char *header = g_strndup(start, strcspn(start, "\n"));
    g_assert_cmpstr(header, ==, expected);
}

static void a_header_names_the_first_change(void)
{
    assert_header("1", "2", "", ".");
    assert_header("[[1],[2,3]]", "[[1],[2,4]]", "", ".[1][1]");
    assert_header("{\"a b\":{\"c\":[1]}}", "{\"a b\":{\"c\":[1,2]}}", "", ".[\"a b\"].c[1]");
    assert_header("[{\"a\":1}]", "[{\"a\":1},{\"b\":2}]", "", ".[1]");
    assert_header("{\"f\":[0,{\"x\":1}]}", "{\"f\":[0,{\"x\":2}]}",
                  "{\"spans\":{\".f\":\"m.rs:1:1\",\".f[1]\":\"m.rs:7:2\"}}", ".f[1].x m.rs:7:2");
}

static void append_whole_path(GString *path, const VfJson *value)
{
    if (!value->parent)
        return;
    append_whole_path(path, value->parent);
    vf_append_step(path, value);
}

static void assert_is_at(const VfJson *value, const char *path)
{
    g_autoptr(GString) whole = g_string_new(value->parent ? "" : ".");
    append_whole_path(whole, value);
    g_assert_cmpstr(whole->str, ==, path);
}

static void check_differing_path(const char *path, const VfJson *const values[VF_SIDE_COUNT],
                                 void *data)
{
    for (VfSide side = 0; side < VF_SIDE_COUNT; side++)
        if (values[side])
            assert_is_at(values[side], path);

    Pair pair = {.a = values[VF_ORACLE], .b = values[VF_SUBJECT]};
    g_assert_false(vf_same_text(pair, &(Mismatch){0}));

    guint *count = data;
    (*count)++;
}

static VfResult *random_result(GRand *random, int depth)
{
    g_autoptr(GString) printed = g_string_new(NULL);
    append_random_json(printed, random, depth);

    VfResult *result = vf_result_new();
    vf_result_take_json(result, printed, NULL);
    return result;
}

static void texts_that_differ_have_a_differing_path(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(6);
    const VfConfig config = {0};

    for (int round = 0; round < fuzz_rounds(5000); round++) {
        g_autoptr(VfResult) oracle = random_result(random, round % 4);
        g_autoptr(VfResult) subject = random_result(random, round % 4);
        const VfResult *results[] = {oracle, subject};

        g_autoptr(VfArena) arena = vf_arena_new();
        VfList differences = vf_find_differences(arena, &config, results);
        guint count = 0;
        vf_for_each_differing_path(differences, check_differing_path, &count);
        g_assert_cmpint(count == 0, ==, g_string_equal(oracle->text, subject->text));
    }
}

static void going_down_to_a_difference_reads_the_texts_once(void)
{
    const size_t depth = VF_JSON_MAX_DEPTH;
    const size_t length = 2 * depth + 1;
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
            assert_is_at(value, vf_path_cursor_move(&cursor, value));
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
