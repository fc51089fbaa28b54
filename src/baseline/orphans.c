/* Snapshots whose fixture or variant is gone, and how sure we are that they are snapshots. */
#include "internal.h"

#include <string.h>
#include <unistd.h>

/* A search of one config's folders for the snapshots of one side. */
typedef struct {
    VfSuite *suite;
    const VfConfig *config;
    VfSide side;
    GPtrArray *stale_entries;
    GHashTable *found;      /* file → VfStaleEntry */
    VfSnapshotIndex *index; /* NULL until needed, as is the next */
    GHashTable *outlines;   /* of the side's snapshots that are in use */
} Search;

static const VfSideConfig *side_config(const Search *search)
{
    return &search->config->sides[search->side];
}

static const VfSnapshotIndex *index_of(Search *search)
{
    if (!search->index)
        search->index = vf_snapshot_index_new(search->suite);
    return search->index;
}

static bool is_fixture(const Search *search, const char *local_path)
{
    g_autofree char *source = g_canonicalize_filename(local_path, search->config->folder);
    const char *path = vf_path_below(source, vf_suite_root(search->suite));
    g_autoptr(VfCorpusNode) node = path ? vf_suite_find(search->suite, path) : NULL;
    return node && node->kind != VF_CORPUS_FOLDER;
}

/* A snapshot's path may fit several owners. Each of these tests one way for an owner to be gone. */
static bool is_gone_file(const Search *search, const VfSnapshotOwner *owner)
{
    return owner->is_configured && vf_fits_file_or_case(search->config, owner->fixture);
}

static bool is_gone_variant(const Search *search, const VfSnapshotOwner *owner)
{
    return !owner->is_configured && is_fixture(search, owner->fixture);
}

static bool is_gone_variant_of_gone_file(const Search *search, const VfSnapshotOwner *owner)
{
    return vf_fits_file_or_case(search->config, owner->fixture);
}

/* A folder may have any name, so its snapshot stands out only in a folder of snapshots. */
static bool is_gone_variant_of_gone_folder(const Search *search,
                                           G_GNUC_UNUSED const VfSnapshotOwner *owner)
{
    return search->config->entries.len &&
           vf_has_snapshot_folder(search->config, side_config(search));
}

static bool is_gone_folder(const Search *search, const VfSnapshotOwner *owner)
{
    return owner->is_configured && is_gone_variant_of_gone_folder(search, owner);
}

typedef bool OwnerTest(const Search *search, const VfSnapshotOwner *owner);

/* The likeliest first. */
static OwnerTest *const WAYS_TO_BE_GONE[] = {
    is_gone_file,
    is_gone_variant,
    is_gone_variant_of_gone_file,
    is_gone_folder,
    is_gone_variant_of_gone_folder,
};

static const VfSnapshotOwner *find_owner(const Search *search, const GPtrArray *owners,
                                         OwnerTest *test)
{
    for (guint i = 0; i < owners->len; i++)
        if (test(search, owners->pdata[i]))
            return owners->pdata[i];
    return NULL;
}

static const VfSnapshotOwner *find_gone_owner(const Search *search, const GPtrArray *owners)
{
    for (size_t i = 0; i < G_N_ELEMENTS(WAYS_TO_BE_GONE); i++) {
        const VfSnapshotOwner *owner = find_owner(search, owners, WAYS_TO_BE_GONE[i]);
        if (owner)
            return owner;
    }
    return NULL;
}

static bool is_on_disk(const Search *search, const VfSnapshotOwner *owner)
{
    g_autofree char *source = vf_path_join(search->config->folder, owner->fixture);
    return access(source, F_OK) == 0;
}

/* Both sides may keep snapshots in one folder, so a file can look like an orphan of one and be in
 * use by the other. */
static bool either_side_uses(const Search *search, const char *path)
{
    const VfConfig *config = search->config;
    for (VfSide side = 0; side < VF_SIDE_COUNT; side++) {
        if (!config->sides[side].snapshot)
            continue;

        g_autoptr(GPtrArray) owners =
            vf_snapshot_owners(config, &config->sides[side], path, /*of_any_variant=*/false);
        if (find_owner(search, owners, is_on_disk))
            return true;
    }
    return false;
}

/* A value's type with an object's keys, or with the outline of an array's first item. */
static char *outline_of(const VfJson *value)
{
    GString *outline = g_string_new(NULL);
    for (; value->type == VF_JSON_ARRAY && value->first; value = value->first)
        g_string_append_c(outline, '[');

    g_string_append_printf(outline, "%d", value->type);
    VF_JSON_EACH (member, value)
        g_string_append_len(outline, member->key, member->key_length);
    return g_string_free(outline, FALSE);
}

static GHashTable *read_outlines(Search *search)
{
    GHashTable *outlines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const GPtrArray *fixtures = vf_snapshot_index_fixtures(index_of(search));
    for (guint i = 0; i < fixtures->len; i++) {
        const VfFixture *fixture = fixtures->pdata[i];
        if (fixture->config->common != search->config)
            continue;

        g_autoptr(VfArena) arena = vf_arena_new();
        g_autofree char *path = vf_snapshot_path(side_config(search), fixture);
        g_autofree char *file = vf_path_join(search->config->folder, path);
        Inspection found = vf_inspect_snapshot(arena, search->config, search->side, file);
        if (found.kind == FILE_LAID_OUT)
            g_hash_table_add(outlines, outline_of(found.value));
    }
    return outlines;
}

static bool resembles_a_snapshot(Search *search, const VfJson *value)
{
    if (!search->outlines)
        search->outlines = read_outlines(search);

    g_autofree char *outline = outline_of(value);
    return g_hash_table_contains(search->outlines, outline);
}

/* True of `a.rs` under `*.rs`, and not of `tsconfig.base` under `*`. */
static bool has_fixture_extension(const VfConfig *config, const char *fixture)
{
    const char *dot = strrchr(fixture, '.');
    if (!dot || strchr(dot, '/') || !vf_fits_files(config, fixture))
        return false;

    g_autofree char *other = g_strdup_printf("%.*s.other", (int)(dot - fixture), fixture);
    return !vf_fits_files(config, other);
}

/* Whether an ordinary JSON file would not have this name. */
static bool is_named_like_a_snapshot(const Search *search, const VfSnapshotOwner *owner,
                                     const VfJson *value)
{
    /* Any word fits as a former variant, so `a.rs.schema.json` may be a document on `a.rs`. */
    bool may_be_document = value->type == VF_JSON_OBJECT || value->type == VF_JSON_ARRAY;
    if (!owner->is_configured && may_be_document)
        return false;
    if (!owner->is_configured && is_fixture(search, owner->fixture))
        return true;

    g_autofree char *ending = vf_snapshot_ending(side_config(search), owner->variant);
    if (!*ending)
        return false;
    if (owner->is_configured && !g_str_equal(ending, ".json"))
        return true;
    if (!search->config->cases)
        return has_fixture_extension(search->config, owner->fixture);

    g_autofree char *file = g_path_get_dirname(owner->fixture);
    return has_fixture_extension(search->config, file);
}

/* Fills in the entry's notes, and why either file may be the user's own. */
static void find_doubts(Search *search, const VfSnapshotOwner *owner, VfStaleEntry *stale)
{
    g_autoptr(VfArena) arena = vf_arena_new();
    Inspection snapshot = vf_inspect_snapshot(arena, search->config, search->side, stale->snapshot);
    if (snapshot.kind != FILE_LAID_OUT) {
        stale->doubt = snapshot.why ? snapshot.why : "it is empty";
        return;
    }

    g_autofree char *notes_file = vf_snapshot_notes_path(stale->snapshot);
    Inspection notes = {.kind = FILE_ABSENT};
    if (!vf_snapshot_index_has(index_of(search), notes_file))
        notes = vf_inspect_notes(arena, notes_file, NULL);

    bool is_ours = notes.kind == FILE_LAID_OUT || vf_is_text_value(snapshot.value) ||
                   is_named_like_a_snapshot(search, owner, snapshot.value) ||
                   resembles_a_snapshot(search, snapshot.value);
    if (!is_ours) {
        stale->doubt = "neither its name nor its contents are like a snapshot's";
        return;
    }

    if (notes.kind != FILE_ABSENT)
        stale->notes = g_steal_pointer(&notes_file);
    stale->notes_doubt = notes.why;
}

static void consider_file(Search *search, const char *path)
{
    if (vf_is_notes_path(path) || either_side_uses(search, path))
        return;

    g_autoptr(GPtrArray) owners =
        vf_snapshot_owners(search->config, side_config(search), path, /*of_any_variant=*/true);
    const VfSnapshotOwner *owner = find_gone_owner(search, owners);
    if (!owner || is_fixture(search, path))
        return;

    /* Another config may share the folder. */
    g_autofree char *file = g_canonicalize_filename(path, search->config->folder);
    if (vf_snapshot_index_has(index_of(search), file))
        return;

    /* It may fit the patterns of both sides, and only the second side's may settle the doubt. */
    VfStaleEntry *earlier = g_hash_table_lookup(search->found, file);
    if (earlier && earlier->doubt) {
        earlier->doubt = NULL;
        find_doubts(search, owner, earlier);
    }
    if (earlier)
        return;

    g_autofree char *name = vf_path_join(owner->fixture, owner->variant ? owner->variant : "");
    VfStaleEntry *stale =
        vf_add_stale_entry_if_gone(search->suite, search->config, name, search->stale_entries);
    if (!stale)
        return;

    stale->kind = VF_STALE_SNAPSHOT;
    stale->snapshot = g_steal_pointer(&file);
    g_hash_table_insert(search->found, stale->snapshot, stale);
    find_doubts(search, owner, stale);
}

/* Whether a folder is a fixture that the snapshots are not meant to be in. */
static bool is_fixture_without_snapshots(const Search *search, const char *path)
{
    return !strstr(side_config(search)->snapshot, "{fixture}/") && is_fixture(search, path);
}

static void search_folder(Search *search, const char *path)
{
    g_autofree char *folder = vf_path_join(search->config->folder, path);
    g_autofree char *config = vf_path_join(folder, VF_CONFIG_NAME);
    /* A folder with a config of its own is that config's to search. */
    if (*path && (vf_why_not_to_enter(folder) || access(config, F_OK) == 0))
        return;

    g_autoptr(GDir) stream = g_dir_open(folder, 0, NULL);
    if (!stream)
        return;

    for (const char *name = g_dir_read_name(stream); name; name = g_dir_read_name(stream)) {
        g_autofree char *inner = vf_path_join(path, name);
        g_autofree char *absolute = vf_path_join(folder, name);
        if (*name == '.' || g_file_test(absolute, G_FILE_TEST_IS_SYMLINK))
            continue;

        if (!g_file_test(absolute, G_FILE_TEST_IS_DIR))
            consider_file(search, inner);
        else if (!is_fixture_without_snapshots(search, inner))
            search_folder(search, inner);
    }
}

void vf_find_orphans(VfSuite *suite, const VfConfig *config, GPtrArray *stale_entries)
{
    g_autoptr(GHashTable) found = g_hash_table_new(g_str_hash, g_str_equal);
    Search search = {
        .suite = suite, .config = config, .stale_entries = stale_entries, .found = found};
    for (search.side = 0; search.side < VF_SIDE_COUNT; search.side++) {
        if (!side_config(&search)->snapshot)
            continue;

        g_autofree char *start = vf_snapshot_folder(side_config(&search));
        search_folder(&search, start);
        g_clear_pointer(&search.outlines, g_hash_table_unref);
    }
    g_clear_pointer(&search.index, vf_snapshot_index_free);
}
