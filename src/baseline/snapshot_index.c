/* Which fixture keeps its snapshot, its notes or its expected output in which file. */
#include "internal.h"

/* A fixture's use of a file. Only an expected file may have several. */
typedef struct FileUse {
    const VfFixture *fixture;
    VfSide side;
    const char *what;           /* "snapshot", "notes" or "expected output" */
    const struct FileUse *next; /* on the same file */
} FileUse;

struct VfSnapshotIndex {
    VfArena *arena;
    VfListing *listing;
    GHashTable *by_file; /* absolute and clean → FileUse */
};

static char *side_file(const VfFixture *fixture, VfSide side)
{
    /* Only the variants of a case share one of its parts. */
    const VfCasePart *part = vf_expected_part(fixture, side);
    if (part)
        return g_build_filename(fixture->source, fixture->test_case->name, part->group, NULL);

    g_autofree char *path = vf_side_file(fixture, side);
    return g_canonicalize_filename(path, fixture->config->folder);
}

static void add_use(VfSnapshotIndex *index, const char *file, const VfFixture *fixture, VfSide side,
                    const char *what)
{
    FileUse *use = VF_NEW(index->arena, FileUse);
    *use = (FileUse){
        .fixture = fixture,
        .side = side,
        .what = what,
        .next = g_hash_table_lookup(index->by_file, file),
    };
    g_hash_table_insert(index->by_file, vf_arena_strdup(index->arena, file), use);
}

static void add_uses(VfSnapshotIndex *index, const VfFixture *fixture, VfSide side)
{
    const VfSideConfig *config = &fixture->config->sides[side];
    if (config->expected) {
        g_autofree char *file = side_file(fixture, side);
        add_use(index, file, fixture, side, "expected output");
    } else if (config->snapshot) {
        g_autofree char *file = side_file(fixture, side);
        g_autofree char *notes_file = vf_snapshot_notes_path(file);
        add_use(index, file, fixture, side, "snapshot");
        add_use(index, notes_file, fixture, side, "notes");
    }
}

VfSnapshotIndex *vf_snapshot_index_new(VfSuite *suite)
{
    VfSnapshotIndex *index = g_new(VfSnapshotIndex, 1);
    *index = (VfSnapshotIndex){
        .arena = vf_arena_new(),
        .listing = vf_listing_new(),
        .by_file = g_hash_table_new(g_str_hash, g_str_equal),
    };

    g_autoptr(VfCorpusNode) root = vf_suite_find(suite, "");
    vf_suite_walk(suite, root, index->listing);

    for (guint i = 0; i < index->listing->fixtures->len; i++) {
        const VfFixture *fixture = index->listing->fixtures->pdata[i];
        for (VfSide side = 0; side < VF_SIDE_COUNT; side++)
            add_uses(index, fixture, side);
    }
    return index;
}

void vf_snapshot_index_free(VfSnapshotIndex *index)
{
    g_hash_table_unref(index->by_file);
    vf_listing_free(index->listing);
    vf_arena_free(index->arena);
    g_free(index);
}

bool vf_snapshot_index_has(const VfSnapshotIndex *index, const char *file)
{
    return g_hash_table_contains(index->by_file, file);
}

static bool check_file(const VfSnapshotIndex *index, const char *file, const VfFixture *fixture,
                       VfSide side, const char *what, GError **error)
{
    /* Look for a use other than this side's own. */
    const FileUse *other = g_hash_table_lookup(index->by_file, file);
    while (other && other->side == side && g_str_equal(other->fixture->path, fixture->path))
        other = other->next;
    if (!other)
        return true;

    g_autofree char *path = vf_path_relative(file, fixture->config->folder);
    if (g_str_equal(other->fixture->path, fixture->path))
        return vf_fail(error, "%s would hold both sides; give each its own 'snapshot'", path);
    return vf_fail(error,
                   "%s would hold both its %s and the %s of %s; rename one, or change 'snapshot'",
                   path, what, other->what, other->fixture->path);
}

bool vf_snapshot_index_check(const VfSnapshotIndex *index, const VfFixture *fixture, VfSide side,
                             GError **error)
{
    g_autofree char *file = side_file(fixture, side);
    g_autofree char *notes_file = vf_snapshot_notes_path(file);
    return check_file(index, file, fixture, side, "snapshot", error) &&
           check_file(index, notes_file, fixture, side, "notes", error);
}

const GPtrArray *vf_snapshot_index_fixtures(const VfSnapshotIndex *index)
{
    return index->listing->fixtures;
}

GPtrArray *vf_snapshot_index_sharers(const VfSnapshotIndex *index, const VfFixture *fixture,
                                     VfSide side)
{
    GPtrArray *sharers = g_ptr_array_new();
    g_autofree char *file = side_file(fixture, side);
    for (const FileUse *use = g_hash_table_lookup(index->by_file, file); use; use = use->next)
        if (!g_str_equal(use->fixture->path, fixture->path))
            g_ptr_array_add(sharers, (VfFixture *)use->fixture);
    return sharers;
}
