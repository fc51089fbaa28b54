/* Records what a run finds out about files. What it has made itself is no input. */
#include "internal.h"

#include <string.h>

static Access *add_access(VfTrace *trace, VfQuery query, const ResolvedPath *path, VfFileInfo info)
{
    size_t spelling_size = strlen(path->spelling) + 1;
    size_t real_path_size = strlen(path->real_path) + 1;
    Access *access = g_malloc(sizeof *access + spelling_size + real_path_size);
    *access = (Access){.query = query, .info = info};
    memcpy(access->spelling, path->spelling, spelling_size);
    access->real_path = memcpy(access->spelling + spelling_size, path->real_path, real_path_size);

    g_hash_table_insert(trace->accesses[query], access->spelling, access);
    return access;
}

static bool is_in_own_folder(VfTrace *trace, const char *real_path)
{
    if (!vf_trace_has_written(trace))
        return false;

    g_autofree char *folder = g_strdup(real_path);
    while (folder[1]) {
        vf_path_go_up(folder);
        const Write *write = vf_find_write(trace, folder);
        if (write && write->is_replaced)
            return true;
    }
    return false;
}

static void note_for_races(VfTrace *trace, VfQuery query, const char *real_path)
{
    /* Two runs may overwrite one file, as long as neither reads it. */
    if (query == VF_QUERY_WRITABLE)
        return;

    g_hash_table_add(trace->read_keys, vf_write_log_key(query, real_path));
    if (query == VF_QUERY_CONTENTS)
        g_hash_table_add(trace->opened, g_strdup(real_path));
}

/* Whether the run's own writes account for what it finds at the path. */
static bool is_own_output(VfTrace *trace, VfQuery query, const ResolvedPath *path)
{
    const Write *write = vf_find_write(trace, path->real_path);
    if (!write)
        return false;
    if (query == VF_QUERY_WRITABLE)
        return write->is_replaced || write->is_edited;
    if (!write->is_edited || query == VF_QUERY_LISTING)
        return write->is_replaced;

    /* An edit keeps some of what was there, so the run now depends on that. */
    bool is_recorded = g_hash_table_contains(trace->accesses[VF_QUERY_STATUS], path->spelling);
    bool is_new_in_own_folder =
        write->before_edit.type == VF_ABSENT && is_in_own_folder(trace, path->real_path);
    if (!is_recorded && !is_new_in_own_folder)
        add_access(trace, VF_QUERY_STATUS, path, write->before_edit);
    return true;
}

Access *vf_record_access(VfTrace *trace, VfQuery query, const ResolvedPath *path)
{
    /* A case's files are there, and we tell whether they were read. */
    if (query == VF_QUERY_CONTENTS && vf_trace_is_in_scratch(trace, path->real_path))
        g_hash_table_add(trace->opened, g_strdup(path->real_path));

    if (vf_trace_ignores(trace, path->real_path))
        return NULL;
    note_for_races(trace, query, path->real_path);
    if (is_own_output(trace, query, path))
        return NULL;

    Access *known = g_hash_table_lookup(trace->accesses[query], path->spelling);
    if (known)
        return known;

    g_autofree char *absolute = vf_path_from(trace->work, path->spelling);
    VfFileInfo info = vf_disk_query_now(trace->tracer->disk, query, absolute);

    /* A folder that the run has made starts out empty. What others put in it is still an input. */
    if (info.type == VF_ABSENT && is_in_own_folder(trace, path->real_path))
        return NULL;
    return add_access(trace, query, path, info);
}

Access *vf_record_read(VfTrace *trace, VfQuery query, const char *path)
{
    /* Most calls name a path again: realpath goes over the same folders for each file in them. */
    Access *known = g_hash_table_lookup(trace->accesses[query], path);
    if (known && !vf_trace_has_written(trace))
        return known;

    /* A slash at the end makes every call follow a link. */
    bool ends_in_folder = g_str_has_suffix(path, "/") || g_str_has_suffix(path, "/.");
    if (query == VF_QUERY_LINK && ends_in_folder)
        query = VF_QUERY_EXISTENCE;

    ResolveFlags flags = query == VF_QUERY_LINK ? 0 : RESOLVE_FOLLOW;
    g_auto(ResolvedPath) resolved = vf_resolve_path(trace, path, flags);
    return vf_record_access(trace, query, &resolved);
}

void vf_record_read_no_follow(VfTrace *trace, VfQuery query, const char *path)
{
    const Access *link = vf_record_read(trace, VF_QUERY_LINK, path);
    if (link && link->info.type == VF_FILE && query != VF_QUERY_EXISTENCE)
        vf_record_read(trace, query, path);
}

void vf_record_links(VfTrace *trace, Access *access, const char *path)
{
    if (access->has_links_recorded)
        return;
    access->has_links_recorded = true;

    ResolvedPath resolved = vf_resolve_path(trace, path, RESOLVE_FOLLOW | RESOLVE_RECORD_LINKS);
    vf_resolved_path_clear(&resolved);
}

static bool was_found_absent(const VfTrace *trace, const char *spelling)
{
    const Access *access = g_hash_table_lookup(trace->accesses[VF_QUERY_CONTENTS], spelling);
    return access && access->info.type == VF_ABSENT;
}

/* The loader tries dozens of names in folders that it then finds missing. */
static bool is_in_absent_folder(const VfTrace *trace, const Access *access)
{
    const char *slash = strrchr(access->spelling, '/');
    if (access->info.type != VF_ABSENT || !slash)
        return false;

    g_autofree char *folder = g_strndup(access->spelling, slash - access->spelling);
    return was_found_absent(trace, folder);
}

static bool is_implied(const VfTrace *trace, const Access *access)
{
    bool has_contents = g_hash_table_contains(trace->accesses[VF_QUERY_CONTENTS], access->spelling);
    bool has_status = g_hash_table_contains(trace->accesses[VF_QUERY_STATUS], access->spelling);
    if (access->query == VF_QUERY_STATUS && has_contents)
        return true;
    if (access->query == VF_QUERY_EXISTENCE && (has_contents || has_status))
        return true;
    return is_in_absent_folder(trace, access);
}

/* That a path is absent is one fact, however the run asked. */
static void merge_absences(VfTrace *trace, VfQuery query)
{
    GHashTable *contents = trace->accesses[VF_QUERY_CONTENTS];
    GHashTableIter each;
    void *value;
    g_hash_table_iter_init(&each, trace->accesses[query]);
    while (g_hash_table_iter_next(&each, NULL, &value)) {
        Access *access = value;
        if (access->info.type != VF_ABSENT || g_hash_table_contains(contents, access->spelling))
            continue;

        g_hash_table_iter_steal(&each);
        access->query = VF_QUERY_CONTENTS;
        g_hash_table_insert(contents, access->spelling, access);
    }
}

GPtrArray *vf_essential_accesses(VfTrace *trace)
{
    merge_absences(trace, VF_QUERY_STATUS);
    merge_absences(trace, VF_QUERY_EXISTENCE);

    GPtrArray *accesses = g_ptr_array_new();
    for (int query = 0; query < VF_QUERY_COUNT; query++) {
        GHashTableIter each;
        void *access;
        g_hash_table_iter_init(&each, trace->accesses[query]);
        while (g_hash_table_iter_next(&each, NULL, &access))
            if (!is_implied(trace, access))
                g_ptr_array_add(accesses, access);
    }
    return accesses;
}
