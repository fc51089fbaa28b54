/* Keeps results, in the format of docs/cache.md. Nothing here fails: what can't be read is absent,
 * and what can't be written stays in memory. Safe to use from many threads and processes. */
#pragma once

#include "verdictfs/run.h"

#define VF_DEFAULT_CACHE_LIMIT ((gint64)2 << 30)

/* What the index says of a result. It is enough for a status, with no record loaded. */
typedef struct {
    VfHash key;
    VfHash text;                          /* the hash of the result's text */
    VfHash project_inputs, system_inputs; /* the vf_inputs_id of each list */
    VfOutcome outcome;
    bool partial, observed, fixture_unread, failed_silently;
    bool may_spell_scratch; /* its writer left the temporary folder's path in a text side's value */
    double min_seconds;     /* its run took at least so long */
} VfEntry;

VfEntry vf_entry_of(VfHash key, const VfResult *result);

/* How long its run took, within 5%, and the same before and after it is stored. 0 if that is not
 * known, or is about a millisecond or less. */
double vf_entry_seconds(const VfEntry *entry);

/* Tells results apart: it covers the key, the text and the observed inputs. */
VfHash vf_entry_id(const VfEntry *entry);

typedef struct VfCache VfCache;

/* Writes to the first folder, and only reads the others. The list ends with NULL. */
VfCache *vf_cache_open(const char *const *folders, gint64 limit);
void vf_cache_close(VfCache *cache);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VfCache, vf_cache_close)

/* The folder in which drivers may keep things, or NULL if it can't be written. */
char *vf_cache_memo_folder(VfCache *cache);

/* Takes in what other processes have added. */
void vf_cache_refresh(VfCache *cache);

/* The VfEntry values with this key, newest first, or NULL. They differ in their observed inputs. */
GArray *vf_cache_entries(VfCache *cache, VfHash key);

/* NULL if the record is damaged, gone or too large for memory, and then the entry is forgotten.
 * Without `with_inputs`, the result lists only the fixture's own files. */
VfResult *vf_cache_load(VfCache *cache, const VfEntry *entry, bool with_inputs);

/* The inputs with this vf_inputs_id, or NULL. */
GPtrArray *vf_cache_inputs(VfCache *cache, VfHash id);

/* A result that is not VF_CACHEABLE stays in this process. One that there is no memory to encode
 * is not kept. */
void vf_cache_put_result(VfCache *cache, const VfEntry *entry, const VfResult *result);

/* Something that was worked out from results, under a key that covers all that it follows from. */
GString *vf_cache_get_blob(VfCache *cache, VfHash key);
void vf_cache_put_blob(VfCache *cache, VfHash key, const GString *blob);

/* Facts are small values, of which the latest counts. A getter returns false for an unknown one. */

/* The state of a large file, by its stamp. */
bool vf_cache_get_file_state(VfCache *cache, VfHash stamp, VfHash *state);
void vf_cache_put_file_state(VfCache *cache, VfHash stamp, VfHash state);

/* The key of the result that one side of one fixture used last. A trim spares such results. */
bool vf_cache_get_last_key(VfCache *cache, VfHash fixture_side_id, VfHash *key);
void vf_cache_put_last_key(VfCache *cache, VfHash fixture_side_id, VfHash key);

/* Whether the text with this hash holds a pattern. */
bool vf_cache_get_text_match(VfCache *cache, VfHash text, const char *pattern, bool *matches);
void vf_cache_put_text_match(VfCache *cache, VfHash text, const char *pattern, bool matches);

/* A pack is only ever added to. So a key's results are discarded by giving the key a salt: a random
 * value that the caller mixes into it from then on. */
bool vf_cache_get_salt(VfCache *cache, VfHash key, VfHash *salt);
void vf_cache_renew_salt(VfCache *cache, VfHash key);

/* Since when a mounted file has had these contents, in microseconds since 1970. New contents get
 * the time of now, and always a later one than the contents before. */
gint64 vf_cache_mtime_of(VfCache *cache, VfHash file_id, VfHash contents);

/* False while another process is computing this key. */
bool vf_cache_claim(VfCache *cache, VfHash key);
void vf_cache_release(VfCache *cache, VfHash key);

void vf_cache_count_hit(VfCache *cache);
void vf_cache_count_miss(VfCache *cache);

typedef struct {
    gint64 bytes, results, hits, misses;
    gint64 damaged; /* only counted by a verification */
} VfCacheStats;

VfCacheStats vf_cache_stats(const char *folder, bool verify);

/* Rewrites a cache without its damage, and without what was used least until it fits the limit. */
bool vf_cache_trim(const char *folder, gint64 limit, GError **error);
