/* What the files that find fixtures share. */
#pragma once

#include "verdictfs/suite.h"

/* fixture.c */

/* What a fixture is made from. The fields are those of VfFixture. */
typedef struct {
    const char *name;
    const char *source;
    const char *entry;
    const char *variant;
    bool is_folder;
    const VfConfig *config;
} FixtureSpec;

VfFixture *vf_fixture_new(const FixtureSpec *spec);

/* node.c */

VfCorpusNode *vf_corpus_node_ref(const VfCorpusNode *node);
VfCorpusNode *vf_corpus_node_of_folder(const char *path, const char *source,
                                       const VfConfig *config);
VfCorpusNode *vf_corpus_node_of_fixture(const VfFixture *fixture);

/* A group if the config has variants, else a fixture. The spec's own variant is not used. */
VfCorpusNode *vf_corpus_node_of_source(const FixtureSpec *spec);

/* config_store.c: every config that was read so far. May be used from many threads. */

typedef struct ConfigStore ConfigStore;

/* Messages name a config below `root` by way of `root_as_given`. */
ConfigStore *vf_config_store_new(VfDisk *disk, const char *root, const char *root_as_given);
void vf_config_store_free(ConfigStore *store);

/* The config in this very folder, or NULL. */
const VfConfig *vf_config_in_folder(ConfigStore *store, const char *folder, VfGeneration *seen);

/* The nearest config in the root or above it, or else the default one. */
const VfConfig *vf_config_of_root(ConfigStore *store, VfGeneration *seen);

/* suite.c */

/* What a folder's entry is. `type` is its d_type, and `seen` may be NULL. Returns NULL for what is
 * neither folder nor fixture, and sets `why_not` if it might have been one. */
VfCorpusNode *vf_suite_child(VfSuite *suite, const VfCorpusNode *folder, const char *name,
                             unsigned char type, VfGeneration *seen, const char **why_not);
