/* Directories whose very names depend on verdicts, such as `by-cause/`. All that is in and below
 * such a directory is worked out at once, as a tree. */
#pragma once

#include "internal.h"

#define CAUSE_FILE_NAME "cause"

typedef struct {
    char *name;
    NodeKind kind;
    GString *contents;   /* of a file, or a link's target */
    GPtrArray *children; /* of a directory: each TreeEntry, in order; NULL if it has none */
    GHashTable *by_name;

    /* The entry is still right while the fixture at this path has this version. With NULL, only a
     * new tree can tell. */
    char *fixture_path;
    VfHash version;
} TreeEntry;

/* These two take `name` over, and `contents`, which is NULL for a directory. */
TreeEntry *vf_tree_entry_new(char *name, NodeKind kind, GString *contents);
TreeEntry *vf_tree_entry_add(TreeEntry *directory, char *name, NodeKind kind, GString *contents);
void vf_tree_entry_free(TreeEntry *entry);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TreeEntry, vf_tree_entry_free)

/* NULL if there is none, or if `directory` is NULL. */
const TreeEntry *vf_tree_entry_child(const TreeEntry *directory, const char *name);

void vf_tree_entry_depends_on(TreeEntry *entry, const VfFixture *fixture, VfHash version);

/* Any text as a name in a directory, and a different name for each text. ASCII punctuation that is
 * not in `kept` is escaped as in a URL. */
char *vf_tree_entry_name(const char *text, const char *kept);

/* The functions that take a wait return false if it was given up. */
struct TreeType {
    /* Adds all entries below the root, which already has its name. */
    bool (*build)(TreeEntry *root, VfEngine *engine, const VfCorpusNode *owner, const VfWait *wait);
    bool (*find_version)(VfEngine *engine, VfVerdict *verdict, const VfWait *wait, VfHash *version);

    /* What an entry would be if it existed; a lookup can't wait to find out. The root's children
     * have depth 1. */
    NodeKind (*kind_at)(guint depth, const char *name);

    bool is_about_one_fixture; /* so a directory's version also covers which children it has */
};

/* The functions of a NodeType, for the root of a tree and all nodes below it. */
Node *vf_look_up_computed(VfMount *mount, Node *directory, const VfCorpusNode *owner,
                          const char *name);
int vf_list_computed(Reader *reader, const VfCorpusNode *owner, DirEntries *entries);
int vf_fill_computed(Reader *reader, Node *node, const VfCorpusNode *owner);
