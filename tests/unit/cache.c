#include "../../src/cache/pack.h"
#include "../../src/cache/record.h"
#include "mutate.h"

static VfResult *sample(int number)
{
    VfResult *result = vf_result_new();
    g_string_printf(result->text, "%d\n", number);
    g_string_append_len(result->errors, "a\0b", 3);
    result->left_out = g_strdup("loops");
    for (int group = 0; group < VF_INPUT_GROUP_COUNT; group++)
        vf_inputs_add(result->inputs[group], VF_BASE_WORK, VF_QUERY_LISTING, "a/b",
                      (VfFileInfo){VF_FOLDER, {{group, number}}});
    return result;
}

static void a_damaged_record_is_whole_or_refused(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    g_autoptr(VfResult) original = sample(1);
    g_autoptr(GString) sound = vf_record_encode(original);
    g_autoptr(GString) packed = vf_compress(sound);
    int refused = 0;
    for (int round = 0; round < fuzz_rounds(10000); round++) {
        g_autoptr(GString) bytes = mutate(random, sound, "\x90\x95\xc0\xc4\xc5\xdc\xde\x01");
        g_autoptr(VfResult) result = vf_record_decode(bytes, &(VfHash){0});
        G_GNUC_UNUSED g_autoptr(GPtrArray) inputs = vf_inputs_decode(bytes);
        g_autoptr(GString) frame = mutate(random, packed, "\x01");
        vf_string_free(vf_decompress(frame));
        refused += !result;
        g_assert_true(!result || result->outcome == VF_PRINTED || result->reason);
    }
    g_assert_cmpint(refused, >, fuzz_rounds(10000) / 2);
}

enum {
    RESULTS = 8
};

static int count_right_results(const char *folder)
{
    g_autoptr(VfCache) cache =
        vf_cache_open((const char *[]){folder, NULL}, VF_DEFAULT_CACHE_LIMIT);
    int found = 0;
    for (int number = 0; number < RESULTS; number++) {
        g_autoptr(GArray) entries = vf_cache_entries(cache, (VfHash){{number, 1}});
        g_autoptr(VfResult) result =
            entries ? vf_cache_load(cache, (VfEntry *)entries->data, /*with_inputs=*/true) : NULL;
        g_autoptr(VfResult) expected = sample(number);
        g_assert_true(!result || (g_string_equal(result->text, expected->text) &&
                                  g_string_equal(result->errors, expected->errors)));
        found += result != NULL;
    }
    return found;
}

static void fill(const char *folder)
{
    g_autoptr(VfCache) cache =
        vf_cache_open((const char *[]){folder, NULL}, VF_DEFAULT_CACHE_LIMIT);
    for (int number = 0; number < RESULTS; number++) {
        g_autoptr(VfResult) result = sample(number);
        VfEntry entry = vf_entry_of((VfHash){{number, 1}}, result);
        vf_cache_put_result(cache, &entry, result);
        vf_cache_put_last_key(cache, (VfHash){{number, 2}}, entry.key);
    }
}

static void damaged_files_give_the_right_result_or_none(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(8);
    g_autofree char *folder = g_dir_make_tmp("verdictfs-test-XXXXXX", NULL);
    g_autofree char *store = vf_store_of(folder);
    fill(folder);
    g_assert_cmpint(count_right_results(folder), ==, RESULTS);
    g_autoptr(GPtrArray) paths = vf_store_indexes(store);
    g_ptr_array_add(paths, vf_pack_of(paths->pdata[0]));
    int found = 0, rounds = fuzz_rounds(500);
    for (int round = 0; round < rounds; round++) {
        const char *path = paths->pdata[round % 2];
        g_autoptr(GString) sound = vf_read_file(path, G_MAXINT, NULL);
        g_autoptr(GString) damaged = mutate(random, sound, "\x01\x02\x03");
        vf_replace_file(path, damaged->str, damaged->len, NULL);
        found += count_right_results(folder);
        vf_replace_file(path, sound->str, sound->len, NULL);
    }
    g_assert_cmpint(found, >, 0);
    g_assert_cmpint(found, <, rounds * RESULTS);
    vf_remove_tree(folder);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    ADD_TEST(a_damaged_record_is_whole_or_refused);
    ADD_TEST(damaged_files_give_the_right_result_or_none);
    return g_test_run();
}
