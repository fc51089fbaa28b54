/* What an operand names: a corpus, or something in one. */
#include "cli.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

/* A file of known failures marks the top of a corpus as well as a config does. */
static bool has_config(const char *folder)
{
    g_autofree char *config = vf_path_join(folder, VF_CONFIG_NAME);
    g_autofree char *known_failures = vf_path_join(folder, VF_KNOWN_NAME);
    return g_file_test(config, G_FILE_TEST_EXISTS) ||
           g_file_test(known_failures, G_FILE_TEST_EXISTS);
}

static const char *last_name(const char *absolute)
{
    return strrchr(absolute, '/') + 1;
}

/* Links are resolved in the folders above only, as a fixture may itself be a link. */
static char *absolute_path(const char *operand)
{
    g_autofree char *path = g_canonicalize_filename(operand, NULL);
    g_autofree char *parent = g_path_get_dirname(path);
    g_autofree char *real_parent = realpath(parent, NULL);
    return vf_path_join(real_parent ? real_parent : parent, last_name(path));
}

/* Whether an existing path is a file, or a folder that is a single fixture. */
static bool is_file_or_fixture(const char *path, const char *parent, const Options *options)
{
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return true;
    if (has_config(path))
        return false;

    g_autoptr(VfDisk) disk = vf_disk_new(/*live=*/false);
    g_autoptr(VfSuite) suite = vf_suite_open(parent, &options->overrides, disk, NULL);
    if (!suite)
        return false;

    g_autoptr(VfCorpusNode) node = vf_suite_find(suite, last_name(path));
    return node && node->kind != VF_CORPUS_FOLDER;
}

/* The nearest folder with a config, from this one upwards; this one if there is none. */
static char *nearest_corpus(const char *folder)
{
    g_autofree char *ancestor = g_strdup(folder);
    while (!g_str_equal(ancestor, "/")) {
        if (has_config(ancestor))
            return g_steal_pointer(&ancestor);
        vf_path_go_up(ancestor);
    }
    return g_strdup(folder);
}

/* The corpus of an operand that is a fixture or a file of one. NULL for any other operand. */
static char *corpus_around(const char *operand, const Options *options)
{
    g_autofree char *path = absolute_path(operand);
    g_autofree char *parent = g_path_get_dirname(path);

    if (access(path, F_OK) != 0) {
        /* It may be a variant, a case or a case's variant, none of which is on disk. */
        bool is_below_file = errno == ENOTDIR;
        if (is_below_file || g_file_test(parent, G_FILE_TEST_EXISTS))
            return corpus_around(parent, options);
        return NULL;
    }
    if (!is_file_or_fixture(path, parent, options))
        return NULL;
    return nearest_corpus(parent);
}

char *vf_find_corpus(Session *session, const Options *options)
{
    session->paths = g_ptr_array_new_with_free_func(g_free);

    /* FIXTURE... */
    char *corpus = corpus_around(options->operands[0], options);
    if (corpus) {
        for (int i = 0; i < options->operand_count; i++)
            g_ptr_array_add(session->paths, absolute_path(options->operands[i]));
        return corpus;
    }

    /* CORPUS [PATH...] */
    for (int i = 1; i < options->operand_count; i++)
        g_ptr_array_add(session->paths, g_strdup(options->operands[i]));
    return g_strdup(options->operands[0]);
}

/* A file in a fixture's folder stands for the fixture. */
static VfCorpusNode *node_at(VfSuite *suite, const char *absolute)
{
    const char *path = vf_path_below(absolute, vf_suite_root(suite));
    if (!path)
        return NULL;

    VfCorpusNode *node = vf_suite_find(suite, path);
    if (node)
        return node;

    /* A file that can't be split stands for each case that it may hold. */
    g_autoptr(VfCorpusNode) around = vf_suite_find_around(suite, path);
    bool is_unsplit = around && around->kind == VF_CORPUS_FIXTURE && around->fixture->problem;
    if (is_unsplit || g_file_test(absolute, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&around);
    return NULL;
}

VfCorpusNode *vf_operand_node(VfSuite *suite, const char *operand)
{
    g_autofree char *from_corpus = g_canonicalize_filename(operand, vf_suite_root(suite));
    VfCorpusNode *node = node_at(suite, from_corpus);
    if (node)
        return node;

    g_autofree char *from_here = absolute_path(operand);
    return node_at(suite, from_here);
}

bool vf_operand_is_glob(const char *operand)
{
    return strpbrk(operand, "*?[") != NULL;
}

bool vf_operand_picks(VfSuite *suite, const char *operand, const char *path)
{
    g_autofree char *source = vf_path_join(vf_suite_root(suite), path);
    g_autofree char *from_corpus = g_canonicalize_filename(operand, vf_suite_root(suite));
    if (vf_path_below(source, from_corpus))
        return true;

    /* The working directory counts only for an operand that names nothing in the corpus. */
    g_autofree char *from_here = absolute_path(operand);
    if (!g_file_test(from_corpus, G_FILE_TEST_EXISTS) && vf_path_below(source, from_here))
        return true;

    return vf_operand_is_glob(operand) && vf_glob_covers(operand, path);
}
