/* Compares verdicts with the known failures, and updates those. */
#include "internal.h"
#include "known_file.h"

#include <fcntl.h>
#include <string.h>
#include <sys/file.h>

enum {
    MAX_COMMENT_LENGTH = 100
};

/* The known failures of one config. */
typedef struct {
    KnownFile file;
    bool needs_saving;
    int lock_fd; /* the config's folder, locked; or -1 */
} List;

struct VfKnownFailures {
    VfArena *arena;
    GHashTable *lists; /* a config's folder → List */
};

static void close_list(void *data)
{
    List *list = data;
    g_hash_table_unref(list->file.entries);
    vf_close_fd(&list->lock_fd);
}

static bool open_list(VfKnownFailures *known, const char *folder, bool for_writing, GError **error)
{
    List *list = VF_NEW(known->arena, List);
    list->file.path = vf_arena_printf(known->arena, "%s/" VF_KNOWN_NAME, folder);
    list->file.entries = g_hash_table_new(g_str_hash, g_str_equal);
    list->lock_fd = -1;
    g_hash_table_insert(known->lists, (char *)folder, list);

    /* The lock is on the folder, since the file may be absent, and saving replaces it. */
    if (for_writing) {
        list->lock_fd = open(folder, O_RDONLY | O_CLOEXEC);
        flock(list->lock_fd, LOCK_EX);
    }
    return vf_known_file_read(&list->file, known->arena, error);
}

VfKnownFailures *vf_known_failures_open(const VfListing *listing, bool for_writing, GError **error)
{
    g_autoptr(VfKnownFailures) known = g_new0(VfKnownFailures, 1);
    known->arena = vf_arena_new();
    known->lists = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, close_list);

    for (guint i = 0; i < listing->configs->len; i++) {
        const VfConfig *config = listing->configs->pdata[i];
        if (g_hash_table_contains(known->lists, config->folder))
            continue;
        if (!open_list(known, config->folder, for_writing, error))
            return NULL;
    }
    return g_steal_pointer(&known);
}

void vf_known_failures_free(VfKnownFailures *known)
{
    g_hash_table_unref(known->lists);
    vf_arena_free(known->arena);
    g_free(known);
}

static List *list_of(const VfKnownFailures *known, const VfConfig *config)
{
    return g_hash_table_lookup(known->lists, config->folder);
}

static char *entry_name(const VfFixture *fixture)
{
    return vf_path_join(fixture->local_path, fixture->variant ? fixture->variant : "");
}

/* For a status that fails. */
static int severity(VfStatus status)
{
    static const int SEVERITIES[VF_STATUS_COUNT] = {
        [VF_STATUS_PARTIAL] = 1,
        [VF_STATUS_DIFFER] = 2,
        [VF_STATUS_ERROR] = 3,
    };
    return SEVERITIES[status];
}

static VfBaselineStatus compare_with_entry(const VfRow *row, const KnownEntry *entry)
{
    VfStatus status = row->verdict.status;
    if (severity(status) > severity(entry->status))
        return VF_BASELINE_WORSE;
    if (status != entry->status)
        return VF_BASELINE_CHANGED;

    if (g_str_equal(row->failure->fingerprint, entry->fingerprint))
        return VF_BASELINE_KNOWN;
    if (row->failure->difference_count > entry->difference_count)
        return VF_BASELINE_WORSE;
    return VF_BASELINE_CHANGED;
}

VfBaselineStatus vf_known_failures_status(const VfKnownFailures *known, const VfRow *row)
{
    /* A skip may only mean that this machine lacks a tool, so it says nothing about the entry. */
    if (row->verdict.status == VF_STATUS_SKIP)
        return VF_BASELINE_OK;

    const VfFixture *fixture = row->verdict.fixture;
    const KnownFile *file = &list_of(known, fixture->config)->file;
    if (!file->exists)
        return row->failure ? VF_BASELINE_NO_LIST : VF_BASELINE_OK;

    g_autofree char *name = entry_name(fixture);
    const KnownEntry *entry = g_hash_table_lookup(file->entries, name);
    if (!row->failure)
        return entry ? VF_BASELINE_FIXED : VF_BASELINE_OK;
    if (!entry)
        return VF_BASELINE_NEW;
    return compare_with_entry(row, entry);
}

GPtrArray *vf_known_failures_names(const VfKnownFailures *known, const VfConfig *config)
{
    return vf_known_file_names(&list_of(known, config)->file);
}

void vf_known_failures_remove(VfKnownFailures *known, const VfConfig *config, const char *name)
{
    List *list = list_of(known, config);
    bool was_there = g_hash_table_remove(list->file.entries, name);
    if (was_there)
        list->needs_saving = true;
}

static const KnownEntry *new_entry(VfArena *arena, const VfRow *row, const char *comment)
{
    g_autoptr(GString) line_end = g_string_new("# ");
    vf_text_append_visible(line_end, comment, MIN(strlen(comment), MAX_COMMENT_LENGTH),
                           /*multiline=*/false);

    KnownEntry *entry = VF_NEW(arena, KnownEntry);
    *entry = (KnownEntry){
        .status = row->verdict.status,
        .fingerprint = vf_arena_strdup(arena, row->failure->fingerprint),
        .difference_count = row->failure->difference_count,
        .comment = g_strchomp(vf_arena_strdup(arena, line_end->str)),
    };
    return entry;
}

void vf_known_failures_record(VfKnownFailures *known, const VfRow *row, const char *comment)
{
    const VfConfig *config = row->verdict.fixture->config;
    List *list = list_of(known, config);

    /* Even an empty file makes the next failure a regression. Blessed files do that by themselves.
     */
    bool has_blessed_files =
        vf_blesses_file(config, VF_ORACLE) || vf_blesses_file(config, VF_SUBJECT);
    if (!list->file.exists && !has_blessed_files)
        list->needs_saving = true;

    g_autofree char *name = entry_name(row->verdict.fixture);
    if (!row->failure) {
        vf_known_failures_remove(known, config, name);
        return;
    }

    const KnownEntry *entry = new_entry(known->arena, row, comment);
    g_hash_table_insert(list->file.entries, vf_arena_strdup(known->arena, name), (void *)entry);
    list->needs_saving = true;
}

bool vf_known_failures_save(VfKnownFailures *known, GError **error)
{
    GHashTableIter each;
    void *value;
    g_hash_table_iter_init(&each, known->lists);
    while (g_hash_table_iter_next(&each, NULL, &value)) {
        const List *list = value;
        if (list->needs_saving && !vf_known_file_write(&list->file, error))
            return false;
    }
    return true;
}
