/* The lists of known failures. */
#include "internal.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>

#define HEADER "# verdictfs known failures, version "
enum {
    VERSION = 1,
    SIZE_LIMIT = 1 << 30,
    LONGEST_REMARK = 100
};

typedef struct {
    VfStatus status;
    const char *fingerprint, *remark;
    guint count;
} Known;

typedef struct {
    const char *path;
    GHashTable *entries; /* name → Known */
    bool exists, is_due;
    int lock;
} List;

struct VfKnownFailures {
    VfArena *arena;
    GHashTable *lists; /* a config's folder → List */
};

static char *vf_local_name(const VfFixture *fixture)
{
    return vf_path_join(fixture->local_path, fixture->variant ? fixture->variant : "");
}

static const char *take_name(VfArena *arena, char **rest)
{
    char *start = *rest, *end = start + 1;
    if (*start != '"')
        return strsep(rest, " \t");
    while (*end && *end != '"')
        end += *end == '\\' && end[1] ? 2 : 1;
    *rest = end + (*end != '\0');
    return vf_json_string(arena, vf_json_parse(arena, start, *rest - start, NULL));
}

static const char *take_word(char **rest)
{
    if (*rest)
        *rest += strspn(*rest, " \t");
    return *rest ? strsep(rest, " \t") : "";
}

static bool parse_entry(VfArena *arena, List *list, char *line, GError **error)
{
    if (g_str_has_prefix(line, "<<<<<<<"))
        return vf_fail(error, "a merge conflict; keep either side, and run 'verdictfs bless'");
    const char *name = take_name(arena, &line), *status = take_word(&line);
    Known *known = VF_NEW(arena, Known);
    known->fingerprint = take_word(&line);
    while (known->status < VF_STATUS_COUNT && !g_str_equal(status, vf_status_name(known->status)))
        known->status++;
    guint64 count;
    if (!name || known->status == VF_STATUS_COUNT || !vf_status_fails(known->status) ||
        !g_ascii_string_to_unsigned(take_word(&line), 10, 0, G_MAXUINT, &count, NULL))
        return vf_fail(error, "expected 'FIXTURE STATUS FINGERPRINT COUNT'");
    known->count = count;
    known->remark = line ? g_strchug(line) : "";
    g_hash_table_insert(list->entries, (char *)name, known);
    return true;
}

static bool read_list(VfArena *arena, List *list, GError **error)
{
    g_autoptr(GError) failure = NULL;
    g_autoptr(GString) text = vf_read_file(list->path, SIZE_LIMIT, &failure);
    if (!text)
        return errno == ENOENT || vf_fail(error, "%s", failure->message);
    list->exists = true;
    vf_text_clean(text);
    if (strlen(text->str) < text->len)
        return vf_fail(error, "%s: holds NUL bytes; save it as UTF-8, not UTF-16", list->path);
    char *rest = vf_arena_strdup(arena, text->str);
    for (int number = 1; rest; number++) {
        char *line = g_strstrip(strsep(&rest, "\r\n"));
        if (g_str_has_prefix(line, HEADER) &&
            g_ascii_strtoll(line + strlen(HEADER), NULL, 10) > VERSION)
            return vf_fail(error, "%s:%d: written by a newer verdictfs", list->path, number);
        if (*line && *line != '#' && !parse_entry(arena, list, line, &failure))
            return vf_fail(error, "%s:%d: %s", list->path, number, failure->message);
    }
    return true;
}

static void close_list(void *list)
{
    g_hash_table_unref(((List *)list)->entries);
    vf_close_fd(&((List *)list)->lock);
}

VfKnownFailures *vf_known_failures_open(const VfListing *listing, bool for_writing, GError **error)
{
    g_autoptr(VfKnownFailures) ratchet = g_new0(VfKnownFailures, 1);
    *ratchet = (VfKnownFailures){vf_arena_new(),
                                 g_hash_table_new_full(g_str_hash, g_str_equal, NULL, close_list)};
    for (guint i = 0; i < listing->configs->len; i++) {
        const char *folder = ((VfConfig *)listing->configs->pdata[i])->folder;
        if (g_hash_table_contains(ratchet->lists, folder))
            continue;
        List *list = VF_NEW(ratchet->arena, List);
        *list = (List){vf_arena_printf(ratchet->arena, "%s/" VF_KNOWN_NAME, folder),
                       g_hash_table_new(g_str_hash, g_str_equal),
                       .lock = for_writing ? open(folder, O_RDONLY | O_CLOEXEC) : -1};
        g_hash_table_insert(ratchet->lists, (char *)folder, list);
        if (for_writing)
            flock(list->lock, LOCK_EX);
        if (!read_list(ratchet->arena, list, error))
            return NULL;
    }
    return g_steal_pointer(&ratchet);
}

void vf_known_failures_free(VfKnownFailures *ratchet)
{
    g_hash_table_unref(ratchet->lists);
    vf_arena_free(ratchet->arena);
    g_free(ratchet);
}

static List *list_of(const VfKnownFailures *ratchet, const VfConfig *config)
{
    return g_hash_table_lookup(ratchet->lists, config->folder);
}

VfBaselineStatus vf_known_failures_status(const VfKnownFailures *ratchet, const VfRow *row)
{
    const List *list = list_of(ratchet, row->verdict.fixture->config);
    VfStatus status = row->verdict.status;
    /* A skip may be this machine's affair, so it settles nothing. */
    if (!list->exists || status == VF_STATUS_SKIP)
        return row->failure ? VF_BASELINE_NO_LIST : VF_BASELINE_OK;
    g_autofree char *name = vf_local_name(row->verdict.fixture);
    const Known *known = g_hash_table_lookup(list->entries, name);
    if (!known || !row->failure)
        return known ? VF_BASELINE_FIXED : row->failure ? VF_BASELINE_NEW : VF_BASELINE_OK;
    if (known->status != status)
        return status > known->status ? VF_BASELINE_WORSE : VF_BASELINE_CHANGED;
    if (g_str_equal(known->fingerprint, row->failure->fingerprint))
        return VF_BASELINE_KNOWN;
    return row->failure->count > known->count ? VF_BASELINE_WORSE : VF_BASELINE_CHANGED;
}

void vf_known_failures_forget(VfKnownFailures *ratchet, const VfConfig *config, const char *name)
{
    List *list = list_of(ratchet, config);
    list->is_due |= g_hash_table_remove(list->entries, name);
}

void vf_known_failures_record(VfKnownFailures *ratchet, const VfRow *row, const char *cause)
{
    const VfConfig *config = row->verdict.fixture->config;
    List *list = list_of(ratchet, config);
    g_autofree char *name = vf_local_name(row->verdict.fixture);
    /* An empty list still makes the next failure a regression; snapshots do that by themselves. */
    list->is_due |=
        row->failure || (!list->exists && !config->sides[0].snapshot && !config->sides[1].snapshot);
    if (!row->failure) {
        vf_known_failures_forget(ratchet, config, name);
        return;
    }
    g_autoptr(GString) remark = g_string_new("# ");
    vf_text_append_visible(remark, cause, MIN(strlen(cause), LONGEST_REMARK), false);
    Known *known = VF_NEW(ratchet->arena, Known);
    *known =
        (Known){row->verdict.status, vf_arena_strdup(ratchet->arena, row->failure->fingerprint),
                g_strchomp(vf_arena_strdup(ratchet->arena, remark->str)), row->failure->count};
    g_hash_table_insert(list->entries, vf_arena_strdup(ratchet->arena, name), known);
}

static GPtrArray *names_in(const List *list)
{
    guint count;
    void **keys = g_hash_table_get_keys_as_array(list->entries, &count);
    GPtrArray *names = g_ptr_array_sized_new(count);
    for (guint i = 0; i < count; i++)
        g_ptr_array_add(names, keys[i]);
    g_free(keys);
    g_ptr_array_sort(names, vf_text_compare);
    return names;
}

GPtrArray *vf_known_failures_names(const VfKnownFailures *ratchet, const VfConfig *config)
{
    return names_in(list_of(ratchet, config));
}

static bool write_list(const List *list, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GPtrArray) names = names_in(list);
    g_string_printf(text, HEADER "%d. 'verdictfs bless' writes this file.\n", VERSION);
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        const Known *known = g_hash_table_lookup(list->entries, name);
        /* git can merge changes to two entries only if a line stands between them. */
        g_string_append_c(text, '\n');
        if (name[strspn(name, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_-+./")])
            vf_json_quote(text, name, strlen(name));
        else
            g_string_append(text, name);
        g_string_append_printf(text, " %s %s %u%s%s\n", vf_status_name(known->status),
                               known->fingerprint, known->count, *known->remark ? "  " : "",
                               known->remark);
    }
    return vf_replace_file(list->path, text->str, text->len, error);
}

bool vf_known_failures_save(VfKnownFailures *ratchet, GError **error)
{
    GHashTableIter each;
    void *list;
    for (g_hash_table_iter_init(&each, ratchet->lists); g_hash_table_iter_next(&each, NULL, &list);)
        if (((List *)list)->is_due && !write_list(list, error))
            return false;
    return true;
}
