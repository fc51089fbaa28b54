/* After a run: is each input still as the run found it, and if not, who changed it? */
#include "internal.h"

static void set_once(char **field, const char *value)
{
    if (!*field)
        *field = g_strdup(*value ? value : ".");
}

static void report_race(VfTrace *trace, const char *key)
{
    vf_logged_run_mark_raced(trace->logged, key);
    const char *in_work = vf_path_below(key, trace->real_work);
    set_once(&trace->report.raced_path, in_work ? in_work : key);
}

static void find_races(VfTrace *trace)
{
    GHashTableIter each;
    void *key;
    g_hash_table_iter_init(&each, trace->read_keys);
    while (g_hash_table_iter_next(&each, &key, NULL))
        if (vf_logged_run_overlaps(trace->logged, key, WRITE_CERTAIN))
            report_race(trace, key);
}

static bool other_run_wrote(const VfTrace *trace, const char *key)
{
    return vf_logged_run_overlaps(trace->logged, key, WRITE_CERTAIN) ||
           vf_logged_run_overlaps(trace->logged, key, WRITE_POSSIBLE);
}

static bool this_run_wrote(const VfTrace *trace, const char *key)
{
    return vf_logged_run_wrote(trace->logged, key);
}

/* Returns the key, or that of the nearest folder above it, for which `wrote` holds; or NULL. */
static char *find_written_key(const VfTrace *trace, const char *key,
                              bool (*wrote)(const VfTrace *, const char *))
{
    g_autofree char *candidate = g_strdup(key);
    for (; candidate[1]; vf_path_go_up(candidate))
        if (wrote(trace, candidate))
            return g_steal_pointer(&candidate);
    return NULL;
}

static void report_outside_change(VfTrace *trace, const Access *access)
{
    /* A shared folder may never be at rest, so running again would not help. */
    if (access->query == VF_QUERY_LISTING)
        set_once(&trace->report.busy_folder, access->spelling);
    else
        set_once(&trace->report.changed_input, access->spelling);
}

static void attribute_change(VfTrace *trace, const Access *access, const char *key)
{
    g_autofree char *by_other_run = find_written_key(trace, key, other_run_wrote);
    g_autofree char *by_this_run = find_written_key(trace, key, this_run_wrote);
    if (by_other_run)
        report_race(trace, by_other_run);

    if (by_this_run || trace->writes_aliases)
        set_once(&trace->report.overwritten_input, access->spelling);
    else if (!by_other_run)
        report_outside_change(trace, access);
}

/* The contents are as before, but the times are not. An edit may have been undone. */
static void attribute_touch(VfTrace *trace, const Access *access, const char *key)
{
    if (this_run_wrote(trace, key) || this_run_wrote(trace, access->real_path))
        return;
    if (other_run_wrote(trace, key) || trace->writes_aliases)
        return;
    report_outside_change(trace, access);
}

static void check_access(VfTrace *trace, const Access *access)
{
    g_autofree char *absolute = vf_path_from(trace->work, access->spelling);
    VfFileInfo now = vf_disk_query_now(trace->tracer->disk, access->query, absolute);
    bool has_same_state = vf_hash_equal(now.state, access->info.state);
    if (has_same_state && vf_hash_equal(now.stamp, access->info.stamp))
        return;

    g_autofree char *key = vf_write_log_key(access->query, access->real_path);
    if (has_same_state)
        attribute_touch(trace, access, key);
    else
        attribute_change(trace, access, key);
}

static void check_accesses(VfTrace *trace)
{
    for (int query = 0; query < VF_QUERY_COUNT; query++) {
        GHashTableIter each;
        void *access;
        g_hash_table_iter_init(&each, trace->accesses[query]);
        while (g_hash_table_iter_next(&each, NULL, &access))
            check_access(trace, access);
    }
}

static void check_writes(VfTrace *trace)
{
    if (trace->writes_scratch)
        vf_check_free_space(trace, trace->scratch);

    GHashTableIter each;
    void *path;
    g_hash_table_iter_init(&each, trace->writes);
    while (g_hash_table_iter_next(&each, &path, NULL)) {
        g_autofree char *folder = g_path_get_dirname(path);
        vf_check_free_space(trace, folder);

        const Write *write = vf_find_write(trace, path);
        if (write->moves_folder && write->is_replaced)
            vf_trace_set_unobserved(trace, "it moved the folder %s, and all in it", (char *)path);
    }
}

const VfTraceReport *vf_trace_finish(VfTrace *trace)
{
    check_accesses(trace);
    check_writes(trace);
    find_races(trace);
    trace->report.writes_raced_path = vf_logged_run_wrote_raced_key(trace->logged);

    trace->report.has_written = vf_trace_has_written(trace);
    if (trace->report.has_written)
        vf_disk_note_write(trace->tracer->disk);
    g_clear_pointer(&trace->logged, vf_logged_run_end);
    return &trace->report;
}
