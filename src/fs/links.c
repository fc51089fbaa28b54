/* `by-status/STATUS/` and `by-cause/`, which hold links to the fixtures below a folder. */
#include "computed.h"

/* Each link is in a directory two levels below the folder's `.verdict`. */
#define UP_TO_FOLDER "../../../"

/* In a link's name, ':' stands for '/'. */
static char *link_name(const char *path)
{
    return g_strdelimit(vf_tree_entry_name(path, "/ +,=@()"), "/", ':');
}

static void add_link(TreeEntry *directory, const VfCorpusNode *folder, const VfVerdict *verdict)
{
    const char *path = vf_path_below(verdict->fixture->path, folder->path);
    GString *target = g_string_append(g_string_new(UP_TO_FOLDER), path);

    TreeEntry *link = vf_tree_entry_add(directory, link_name(path), NODE_COMPUTED_LINK, target);
    vf_tree_entry_depends_on(link, verdict->fixture, vf_verdict_version(verdict));
}

static bool find_version(G_GNUC_UNUSED VfEngine *engine, VfVerdict *verdict,
                         G_GNUC_UNUSED const VfWait *wait, VfHash *version)
{
    *version = vf_verdict_version(verdict);
    return true;
}

static bool build_by_status(TreeEntry *root, VfEngine *engine, const VfCorpusNode *folder,
                            const VfWait *wait)
{
    g_autoptr(VfListing) listing = vf_listing_new();
    vf_suite_walk(vf_engine_suite(engine), folder, listing);

    const VfVerdictTableOptions options = {.wait = *wait};
    g_autoptr(VfVerdictTable) table = vf_verdict_table_new(engine, listing, &options);
    if (!table)
        return false;

    for (guint i = 0; i < table->row_count; i++) {
        const VfVerdict *verdict = &table->rows[i].verdict;
        if (g_str_equal(vf_status_name(verdict->status), root->name))
            add_link(root, folder, verdict);
    }
    return true;
}

static NodeKind kind_by_status(G_GNUC_UNUSED guint depth, G_GNUC_UNUSED const char *name)
{
    return NODE_COMPUTED_LINK;
}

const TreeType VF_BY_STATUS = {
    .build = build_by_status,
    .find_version = find_version,
    .kind_at = kind_by_status,
};

static void add_cause(TreeEntry *root, const VfCorpusNode *folder, guint rank, const VfCause *cause)
{
    char *name = g_strdup_printf("%02u-%s", rank, cause->name);
    TreeEntry *directory = vf_tree_entry_add(root, name, NODE_COMPUTED_DIR, NULL);
    const VfVerdict *example = &cause->example->verdict;
    vf_tree_entry_depends_on(directory, example->fixture, vf_verdict_version(example));

    GString *text = g_string_new(NULL);
    vf_report_cause(text, cause);
    vf_tree_entry_add(directory, g_strdup(CAUSE_FILE_NAME), NODE_COMPUTED_FILE, text);

    for (guint i = 0; i < cause->rows->len; i++) {
        const VfRow *row = cause->rows->pdata[i];
        add_link(directory, folder, &row->verdict);
    }
}

static bool build_by_cause(TreeEntry *root, VfEngine *engine, const VfCorpusNode *folder,
                           const VfWait *wait)
{
    g_autoptr(VfListing) listing = vf_listing_new();
    vf_suite_walk(vf_engine_suite(engine), folder, listing);

    const VfVerdictTableOptions options = {.wait = *wait, .with_reasons = true};
    g_autoptr(VfVerdictTable) table = vf_verdict_table_new(engine, listing, &options);
    if (!table)
        return false;

    g_autoptr(GPtrArray) causes = vf_find_marked_causes(table);
    for (guint i = 0; i < causes->len; i++)
        add_cause(root, folder, i + 1, causes->pdata[i]);
    return true;
}

static NodeKind kind_by_cause(guint depth, const char *name)
{
    if (depth == 1)
        return NODE_COMPUTED_DIR;
    return g_str_equal(name, CAUSE_FILE_NAME) ? NODE_COMPUTED_FILE : NODE_COMPUTED_LINK;
}

const TreeType VF_BY_CAUSE = {
    .build = build_by_cause,
    .find_version = find_version,
    .kind_at = kind_by_cause,
};
