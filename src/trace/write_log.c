#include "write_log.h"

enum {
    /* Temporary names would otherwise pile up in a mount that runs for weeks. */
    MAX_IDLE_ENTRIES = 100000
};

typedef struct {
    int running_writers[WRITE_KIND_COUNT];
    VfWriteTime last_end[WRITE_KIND_COUNT];
    bool was_raced;
} Entry;

/* `lock` guards all. */
struct WriteLog {
    GMutex lock;
    GHashTable *entries; /* key → Entry */
    VfWriteTime now;
    int running;
};

struct LoggedRun {
    WriteLog *log;
    VfWriteTime start;
    GHashTable *written[WRITE_KIND_COUNT]; /* key → the log's Entry */
};

WriteLog *vf_write_log_new(void)
{
    WriteLog *log = g_new0(WriteLog, 1);
    log->entries = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    return log;
}

void vf_write_log_free(WriteLog *log)
{
    g_hash_table_unref(log->entries);
    g_free(log);
}

VfWriteTime vf_write_log_now(WriteLog *log)
{
    VF_LOCK_TO_END_OF_BLOCK(&log->lock);
    return log->now;
}

bool vf_write_log_written_since(WriteLog *log, const char *key, VfWriteTime since)
{
    VF_LOCK_TO_END_OF_BLOCK(&log->lock);
    const Entry *entry = g_hash_table_lookup(log->entries, key);
    for (int kind = 0; entry && kind < WRITE_KIND_COUNT; kind++)
        if (entry->running_writers[kind] > 0 || entry->last_end[kind] > since)
            return true;
    return false;
}

LoggedRun *vf_logged_run_begin(WriteLog *log)
{
    LoggedRun *run = g_new0(LoggedRun, 1);
    run->log = log;
    for (int kind = 0; kind < WRITE_KIND_COUNT; kind++)
        run->written[kind] = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    VF_LOCK_TO_END_OF_BLOCK(&log->lock);
    if (log->running == 0 && g_hash_table_size(log->entries) > MAX_IDLE_ENTRIES)
        g_hash_table_remove_all(log->entries);
    log->running++;
    run->start = log->now;
    return run;
}

void vf_logged_run_end(LoggedRun *run)
{
    WriteLog *log = run->log;
    VF_LOCK_TO_END_OF_BLOCK(&log->lock);
    log->now++;
    log->running--;

    for (int kind = 0; kind < WRITE_KIND_COUNT; kind++) {
        GHashTableIter each;
        void *value;
        g_hash_table_iter_init(&each, run->written[kind]);
        while (g_hash_table_iter_next(&each, NULL, &value)) {
            Entry *entry = value;
            entry->running_writers[kind]--;
            entry->last_end[kind] = log->now;
        }
        g_hash_table_unref(run->written[kind]);
    }
    g_free(run);
}

static Entry *get_entry(WriteLog *log, const char *key)
{
    Entry *entry = g_hash_table_lookup(log->entries, key);
    if (!entry) {
        entry = g_new0(Entry, 1);
        g_hash_table_insert(log->entries, g_strdup(key), entry);
    }
    return entry;
}

void vf_logged_run_add(LoggedRun *run, const char *key, WriteKind kind)
{
    if (g_hash_table_contains(run->written[kind], key))
        return;

    VF_LOCK_TO_END_OF_BLOCK(&run->log->lock);
    Entry *entry = get_entry(run->log, key);
    entry->running_writers[kind]++;
    g_hash_table_insert(run->written[kind], g_strdup(key), entry);
}

bool vf_logged_run_wrote(const LoggedRun *run, const char *key)
{
    return g_hash_table_contains(run->written[WRITE_CERTAIN], key) ||
           g_hash_table_contains(run->written[WRITE_POSSIBLE], key);
}

bool vf_logged_run_overlaps(const LoggedRun *run, const char *key, WriteKind kind)
{
    VF_LOCK_TO_END_OF_BLOCK(&run->log->lock);
    const Entry *entry = g_hash_table_lookup(run->log->entries, key);
    if (!entry)
        return false;

    int other_writers = entry->running_writers[kind];
    if (g_hash_table_contains(run->written[kind], key))
        other_writers--;
    return other_writers > 0 || entry->last_end[kind] > run->start;
}

void vf_logged_run_mark_raced(LoggedRun *run, const char *key)
{
    VF_LOCK_TO_END_OF_BLOCK(&run->log->lock);
    get_entry(run->log, key)->was_raced = true;
}

bool vf_logged_run_wrote_raced_key(const LoggedRun *run)
{
    VF_LOCK_TO_END_OF_BLOCK(&run->log->lock);
    for (int kind = 0; kind < WRITE_KIND_COUNT; kind++) {
        GHashTableIter each;
        void *entry;
        g_hash_table_iter_init(&each, run->written[kind]);
        while (g_hash_table_iter_next(&each, NULL, &entry))
            if (((const Entry *)entry)->was_raced)
                return true;
    }
    return false;
}
