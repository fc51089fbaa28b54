/* What an operand names: a corpus, or a place in it. */
#include "cli.h"

#include <stdlib.h>

static bool has_config(const char *folder)
{
    g_autofree char *file = vf_path_join(folder, VF_CONFIG_NAME);
    g_autofree char *list = vf_path_join(folder, VF_KNOWN_NAME);
    return g_file_test(file, G_FILE_TEST_EXISTS) || g_file_test(list, G_FILE_TEST_EXISTS);
}

/* Links are resolved in the folders above only, as a fixture may itself be a link. */
static char *absolute_path(const char *operand)
{
    g_autofree char *clean = g_canonicalize_filename(operand, NULL);
    g_autofree char *above = g_path_get_dirname(clean);
    g_autofree char *real = realpath(above, NULL);
    return vf_path_join(real ? real : above, strrchr(clean, '/') + 1);
}

static bool is_fixture_folder(const char *above, const char *name)
{
    g_autoptr(VfDisk) disk = vf_disk_new(false);
    g_autoptr(VfSuite) suite = vf_suite_open(above, disk, NULL);
    g_autoptr(VfCorpusNode) node = suite ? vf_suite_find(suite, name) : NULL;
    return node && node->kind != VF_CORPUS_FOLDER;
}

/* For an operand that is a fixture, or a file of one: the folder of its config, or else its own. */
static char *corpus_around(const char *operand)
{
    g_autofree char *path = absolute_path(operand);
    g_autofree char *above = g_path_get_dirname(path);
    /* It may be a fixture's variant, which is not on disk. */
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return g_file_test(above, G_FILE_TEST_EXISTS) ? corpus_around(above) : NULL;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
        (has_config(path) || !is_fixture_folder(above, strrchr(path, '/') + 1)))
        return NULL;
    g_autofree char *folder = g_strdup(above);
    for (char *slash; !has_config(folder); *slash = '\0')
        if ((slash = strrchr(folder, '/')) == folder)
            return g_steal_pointer(&above);
    return g_steal_pointer(&folder);
}

char *vf_find_corpus(Session *session, const Options *options)
{
    char *around = corpus_around(options->operands[0]);
    session->paths = g_ptr_array_new_with_free_func(g_free);
    for (int i = around ? 0 : 1; i < options->operand_count; i++)
        g_ptr_array_add(session->paths, around ? absolute_path(options->operands[i])
                                               : g_strdup(options->operands[i]));
    return around ? around : g_strdup(options->operands[0]);
}

/* A file in a fixture's folder stands for the fixture. */
static VfCorpusNode *place_at(VfSuite *suite, const char *absolute)
{
    const char *inside = vf_path_below(absolute, vf_suite_root(suite));
    g_autofree char *path = g_strdup(inside);
    VfCorpusNode *place = path ? vf_suite_find(suite, path) : NULL;
    for (char *slash; path && !place && g_file_test(absolute, G_FILE_TEST_EXISTS) &&
                      (slash = strrchr(path, '/'));) {
        *slash = '\0';
        g_autoptr(VfCorpusNode) above = vf_suite_find(suite, path);
        if (above)
            return above->kind != VF_CORPUS_FOLDER ? g_steal_pointer(&above) : NULL;
    }
    return place;
}

VfCorpusNode *vf_place_named(VfSuite *suite, const char *operand)
{
    g_autofree char *from_corpus = g_canonicalize_filename(operand, vf_suite_root(suite));
    g_autofree char *from_here = absolute_path(operand);
    VfCorpusNode *place = place_at(suite, from_corpus);
    return place ? place : place_at(suite, from_here);
}

bool vf_operand_picks(VfSuite *suite, const char *operand, const char *path)
{
    g_autofree char *source = vf_path_join(vf_suite_root(suite), path);
    g_autofree char *from_corpus = g_canonicalize_filename(operand, vf_suite_root(suite));
    g_autofree char *from_here = absolute_path(operand);
    bool is_from_here =
        !g_file_test(from_corpus, G_FILE_TEST_EXISTS) && vf_path_below(source, from_here);
    return vf_path_below(source, from_corpus) || is_from_here ||
           (strpbrk(operand, "*?[") && vf_glob_covers(operand, path));
}
