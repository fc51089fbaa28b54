/* Which fixture keeps its snapshot or its notes in which file. */
#include "internal.h"

typedef struct Claim {
    const VfFixture *fixture;
    VfSide side;
    const char *what;
    const struct Claim *next; /* on the same file */
} Claim;

struct VfSnapshotIndex {
    VfArena *arena;
    VfListing *listing;
    GHashTable *by_file; /* absolute and clean → Claim */
};

static char *snapshot_file(const VfFixture *fixture, VfSide side)
{
    g_autofree char *path =
        vf_snapshot_path(&fixture->config->sides[side], fixture->local_path, fixture->variant);
    return g_canonicalize_filename(path, fixture->config->folder);
}

static void add_claim(VfSnapshotIndex *claims, const char *file, const VfFixture *fixture,
                      VfSide side, const char *what)
{
    Claim *claim = VF_NEW(claims->arena, Claim);
    *claim = (Claim){
        .fixture = fixture,
        .side = side,
        .what = what,
        .next = g_hash_table_lookup(claims->by_file, file),
    };
    g_hash_table_insert(claims->by_file, vf_arena_strdup(claims->arena, file), claim);
}

VfSnapshotIndex *vf_snapshot_index_new(VfSuite *suite)
{
    VfSnapshotIndex *claims = g_new(VfSnapshotIndex, 1);
    *claims = (VfSnapshotIndex){
        .arena = vf_arena_new(),
        .listing = vf_listing_new(),
        .by_file = g_hash_table_new(g_str_hash, g_str_equal),
    };
    g_autoptr(VfCorpusNode) root = vf_suite_find(suite, "");
    vf_suite_walk(suite, root, claims->listing);

    for (guint i = 0; i < claims->listing->fixtures->len; i++) {
        const VfFixture *fixture = claims->listing->fixtures->pdata[i];
        for (VfSide side = 0; side < VF_SIDE_COUNT; side++) {
            if (!fixture->config->sides[side].snapshot)
                continue;
            g_autofree char *file = snapshot_file(fixture, side);
            g_autofree char *notes_file = vf_snapshot_notes_path(file);
            add_claim(claims, file, fixture, side, "snapshot");
            add_claim(claims, notes_file, fixture, side, "notes");
        }
    }
    return claims;
}

void vf_snapshot_index_free(VfSnapshotIndex *claims)
{
    g_hash_table_unref(claims->by_file);
    vf_listing_free(claims->listing);
    vf_arena_free(claims->arena);
    g_free(claims);
}

bool vf_is_claimed(const VfSnapshotIndex *claims, const char *file)
{
    return g_hash_table_contains(claims->by_file, file);
}

static bool check_file(const VfSnapshotIndex *claims, const char *file, const VfFixture *fixture,
                       VfSide side, const char *what, GError **error)
{
    const Claim *rival = g_hash_table_lookup(claims->by_file, file);
    while (rival && rival->side == side && g_str_equal(rival->fixture->path, fixture->path))
        rival = rival->next;
    if (!rival)
        return true;

    g_autofree char *path = vf_path_relative(file, fixture->config->folder);
    if (g_str_equal(rival->fixture->path, fixture->path))
        return vf_fail(error, "%s would hold both sides; give each its own 'snapshot'", path);
    return vf_fail(error,
                   "%s would hold both its %s and the %s of %s; rename one, or change 'snapshot'",
                   path, what, rival->what, rival->fixture->path);
}

bool vf_snapshot_index_check(const VfSnapshotIndex *claims, const VfFixture *fixture, VfSide side,
                             GError **error)
{
    g_autofree char *file = snapshot_file(fixture, side);
    g_autofree char *notes_file = vf_snapshot_notes_path(file);
    return check_file(claims, file, fixture, side, "snapshot", error) &&
           check_file(claims, notes_file, fixture, side, "notes", error);
}

const GPtrArray *vf_snapshot_index_fixtures(const VfSnapshotIndex *claims)
{
    return claims->listing->fixtures;
}
