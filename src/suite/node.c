/* The nodes of the corpus's tree, and how one source becomes one fixture or several. */
#include "corpus.h"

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

VfCorpusNode *vf_corpus_node_of_source(const FixtureSpec *spec)
{
    const VfList *variants = &spec->config->variants;
    if (variants->len == 0) {
        g_autoptr(VfFixture) fixture = vf_fixture_new(spec);
        return vf_corpus_node_of_fixture(fixture);
    }

    VfCorpusNode *group = new_node(VF_CORPUS_GROUP, spec->name, spec->source, spec->config);
    group->is_folder = spec->is_folder;
    group->members = g_ptr_array_new_full(variants->len, (GDestroyNotify)vf_fixture_unref);
    for (guint i = 0; i < variants->len; i++) {
        FixtureSpec member = *spec;
        member.variant = variants->at[i];
        g_ptr_array_add(group->members, vf_fixture_new(&member));
    }
    return group;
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
