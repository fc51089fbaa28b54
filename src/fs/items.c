/* A fixture's `items/`, which holds a directory for each item. */
#include "verdictfs/engine/items.h"
#include "computed.h"

#define PUNCTUATION_IN_NAMES " !#&'()*+,:;<=>@[]{}"

static void add_file(TreeEntry *directory, const char *name, GString *text,
                     const VfFixture *fixture)
{
    TreeEntry *file = vf_tree_entry_add(directory, g_strdup(name), NODE_COMPUTED_FILE, text);
    vf_tree_entry_depends_on(file, fixture, directory->version);
}

static void add_item(TreeEntry *root, const VfFixture *fixture, const VfItem *item)
{
    char *name = vf_tree_entry_name(item->name, PUNCTUATION_IN_NAMES);
    TreeEntry *directory = vf_tree_entry_add(root, name, NODE_COMPUTED_DIR, NULL);
    vf_tree_entry_depends_on(directory, fixture, root->version);

    GString *status = g_string_new(vf_status_name(item->status));
    g_string_append_c(status, '\n');
    add_file(directory, "status", status, fixture);

    GString *diff = g_string_new(NULL);
    vf_write_item_diff(diff, fixture->config, item);
    add_file(directory, "diff", diff, fixture);
}

static bool build_items(TreeEntry *root, VfEngine *engine, const VfCorpusNode *owner,
                        const VfWait *wait)
{
    g_auto(VfVerdict) verdict = {0};
    if (!vf_engine_evaluate(engine, owner->fixture, VF_BOTH_SIDES, wait, &verdict))
        return false;

    g_autoptr(VfItems) items = vf_items_of(engine, &verdict, wait);
    if (!items)
        return false;

    vf_tree_entry_depends_on(root, owner->fixture, items->version);
    for (guint i = 0; i < items->items.len; i++)
        add_item(root, owner->fixture, items->items.at[i]);
    return true;
}

static NodeKind kind_in_items(guint depth, G_GNUC_UNUSED const char *name)
{
    return depth == 1 ? NODE_COMPUTED_DIR : NODE_COMPUTED_FILE;
}

const TreeType VF_ITEMS = {
    .build = build_items,
    .find_version = vf_items_version,
    .kind_at = kind_in_items,
    .is_about_one_fixture = true,
};
