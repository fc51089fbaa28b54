/* What the files that find fixtures share. */
#pragma once

#include "verdictfs/suite.h"

/* fixture.c */

/* What a fixture is made from. The fields are those of VfFixture, but `name` is without the case.
 */
typedef struct {
    const char *name;
    const char *source;
    const char *entry;
    const char *variant;
    bool is_folder;
    const VfConfig *config;
    const VfCase *test_case;
    const char *problem;
} FixtureSpec;

VfFixture *vf_fixture_new(const FixtureSpec *spec);

/* A copy of a fixture that is a case, with another case of the same name. */
VfFixture *vf_fixture_with_case(const VfFixture *fixture, const VfCase *test_case);

/* node.c */

VfCorpusNode *vf_corpus_node_ref(const VfCorpusNode *node);
VfCorpusNode *vf_corpus_node_of_folder(const char *path, const char *source,
                                       const VfConfig *config);
VfCorpusNode *vf_corpus_node_of_fixture(const VfFixture *fixture);

/* A group if the config has variants, else a fixture. The spec's own variant is not used. */
VfCorpusNode *vf_corpus_node_of_source(const FixtureSpec *spec);

/* A group with a member for each case. */
VfCorpusNode *vf_corpus_node_of_cases(const FixtureSpec *spec, const VfCaseFile *file);

/* NULL if the group has none at this path. */
VfCorpusNode *vf_corpus_node_member(const VfCorpusNode *group, const char *path);

/* case_store.c: every file of cases that was read so far. May be used from many threads. */

typedef struct CaseStore CaseStore;

CaseStore *vf_case_store_new(VfDisk *disk, const char *root_as_given);
void vf_case_store_free(CaseStore *store);

/* The group of the file's cases as it is now, or else one fixture with a `problem`. */
VfCorpusNode *vf_case_store_node(CaseStore *store, const FixtureSpec *spec);

/* config_store.c: every config that was read so far. May be used from many threads. */

typedef struct ConfigStore ConfigStore;

/* Messages name a config below `root` by way of `root_as_given`. */
ConfigStore *vf_config_store_new(VfDisk *disk, const char *root, const char *root_as_given,
                                 const VfOverrides *overrides);
void vf_config_store_free(ConfigStore *store);

/* The config in this very folder, or NULL. */
const VfConfig *vf_config_in_folder(ConfigStore *store, const char *folder, VfGeneration *seen);

/* The nearest config in the root or above it, or else the default one; or what stands in for it. */
const VfConfig *vf_config_of_root(ConfigStore *store, VfGeneration *seen);

/* suite.c */

/* What a folder's entry is. `type` is its d_type, and `seen` may be NULL. Returns NULL for what is
 * neither folder nor fixture, and sets `why_not` if it might have been one. */
VfCorpusNode *vf_suite_child(VfSuite *suite, const VfCorpusNode *folder, const char *name,
                             unsigned char type, VfGeneration *seen, const char **why_not);
