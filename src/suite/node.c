/* The nodes of the corpus's tree, and how one source becomes one fixture or several. */
#include "cases.h"
#include "corpus.h"

#include <stdlib.h>

static VfCorpusNode *new_node(VfCorpusKind kind, const char *path, const char *source,
                              const VfConfig *config)
{
    VfCorpusNode *node = g_atomic_rc_box_new(VfCorpusNode);
    *node = (VfCorpusNode){
        .kind = kind,
        .path = g_strdup(path),
        .source = g_strdup(source),
        .config = config,
    };
    return node;
}

VfCorpusNode *vf_corpus_node_of_folder(const char *path, const char *source, const VfConfig *config)
{
    VfCorpusNode *node = new_node(VF_CORPUS_FOLDER, path, source, config);
    node->is_folder = true;
    return node;
}

VfCorpusNode *vf_corpus_node_of_fixture(const VfFixture *fixture)
{
    VfCorpusNode *node =
        new_node(VF_CORPUS_FIXTURE, fixture->path, fixture->source, fixture->config);
    node->is_folder = fixture->is_folder;
    node->fixture = vf_fixture_ref(fixture);
    return node;
}

static VfCorpusNode *new_group(const FixtureSpec *spec, guint size)
{
    g_autofree char *path = vf_path_join(spec->name, spec->test_case ? spec->test_case->name : "");
    VfCorpusNode *group = new_node(VF_CORPUS_GROUP, path, spec->source, spec->config);
    group->is_folder = spec->is_folder;
    group->members = g_ptr_array_new_full(size, (GDestroyNotify)vf_corpus_node_unref);
    return group;
}

VfCorpusNode *vf_corpus_node_of_source(const FixtureSpec *spec)
{
    const VfList *variants = &spec->config->variants;
    if (variants->len == 0) {
        g_autoptr(VfFixture) fixture = vf_fixture_new(spec);
        return vf_corpus_node_of_fixture(fixture);
    }

    VfCorpusNode *group = new_group(spec, variants->len);
    for (guint i = 0; i < variants->len; i++) {
        FixtureSpec member = *spec;
        member.variant = variants->at[i];
        g_autoptr(VfFixture) fixture = vf_fixture_new(&member);
        g_ptr_array_add(group->members, vf_corpus_node_of_fixture(fixture));
    }
    return group;
}

static int compare_members(const void *first, const void *second)
{
    const VfCorpusNode *a = *(VfCorpusNode *const *)first;
    const VfCorpusNode *b = *(VfCorpusNode *const *)second;
    return strcmp(a->path, b->path);
}

VfCorpusNode *vf_corpus_node_of_cases(const FixtureSpec *spec, const VfCaseFile *file)
{
    VfCorpusNode *group = new_group(spec, file->cases.len);
    for (guint i = 0; i < file->cases.len; i++) {
        FixtureSpec member = *spec;
        member.test_case = file->cases.at[i];
        g_ptr_array_add(group->members, vf_corpus_node_of_source(&member));
    }

    g_ptr_array_sort(group->members, compare_members);
    return group;
}

VfCorpusNode *vf_corpus_node_member(const VfCorpusNode *group, const char *path)
{
    const VfCorpusNode *key = &(VfCorpusNode){.path = (char *)path};
    const GPtrArray *members = group->members;
    VfCorpusNode **found =
        bsearch(&key, members->pdata, members->len, sizeof *members->pdata, compare_members);
    return found ? vf_corpus_node_ref(*found) : NULL;
}

VfCorpusNode *vf_corpus_node_ref(const VfCorpusNode *node)
{
    return g_atomic_rc_box_acquire((VfCorpusNode *)node);
}

static void clear_node(void *data)
{
    VfCorpusNode *node = data;
    g_free(node->path);
    g_free(node->source);

    switch (node->kind) {
    case VF_CORPUS_FOLDER:
        break;
    case VF_CORPUS_GROUP:
        g_ptr_array_unref(node->members);
        break;
    case VF_CORPUS_FIXTURE:
        vf_fixture_unref(node->fixture);
        break;
    }
}

void vf_corpus_node_unref(VfCorpusNode *node)
{
    g_atomic_rc_box_release_full(node, clear_node);
}
