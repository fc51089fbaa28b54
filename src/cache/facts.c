/* Each kind of fact, and how it is stored as a key and a value of 16 bytes. */
#include "internal.h"

#include <string.h>

/* How old the note of a result's last use may get before it is written again. */
#define LAST_KEY_REFRESH_US ((gint64)24 * 3600 * G_USEC_PER_SEC)

typedef struct {
    bool is_known;
    VfHash value;
    gint64 time;
} Fact;

static Fact get_fact(VfCache *cache, VfHash key)
{
    VF_LOCK_TO_END_OF_BLOCK(&cache->lock);
    const IndexEntry *entry = vf_index_fact(&cache->index, key);
    if (!entry)
        return (Fact){.is_known = false};
    return (Fact){.is_known = true, .value = entry->value, .time = entry->time};
}

static bool get_value(VfCache *cache, VfHash key, VfHash *value)
{
    Fact fact = get_fact(cache, key);
    if (fact.is_known)
        *value = fact.value;
    return fact.is_known;
}

/* Returns the fact's time, which is after that of the one before even if the clock was set back. */
static gint64 put_fact(VfCache *cache, VfHash key, VfHash value)
{
    gint64 earliest = get_fact(cache, key).time + 1;
    gint64 now = g_get_real_time();
    gint64 time = MAX(earliest, now);
    vf_cache_write_fact(cache, key, value, time);
    return time;
}

static VfHash with_suffix(VfHash key, const char *suffix)
{
    vf_hash_add_string(&key, suffix);
    return key;
}

bool vf_cache_get_file_state(VfCache *cache, VfHash stamp, VfHash *state)
{
    return get_value(cache, stamp, state);
}

void vf_cache_put_file_state(VfCache *cache, VfHash stamp, VfHash state)
{
    put_fact(cache, stamp, state);
}

bool vf_cache_get_last_key(VfCache *cache, VfHash fixture_side_id, VfHash *key)
{
    return get_value(cache, fixture_side_id, key);
}

void vf_cache_put_last_key(VfCache *cache, VfHash fixture_side_id, VfHash key)
{
    /* A warm check would otherwise write an entry for every side of every fixture. */
    Fact fact = get_fact(cache, fixture_side_id);
    bool is_same = fact.is_known && vf_hash_equal(fact.value, key);
    if (!is_same || g_get_real_time() - fact.time > LAST_KEY_REFRESH_US)
        put_fact(cache, fixture_side_id, key);
}

bool vf_cache_get_text_match(VfCache *cache, VfHash text, const char *pattern, bool *matches)
{
    Fact fact = get_fact(cache, with_suffix(text, pattern));
    *matches = fact.value.bytes[0] != 0;
    return fact.is_known;
}

void vf_cache_put_text_match(VfCache *cache, VfHash text, const char *pattern, bool matches)
{
    VfHash value = {.bytes = {matches}};
    put_fact(cache, with_suffix(text, pattern), value);
}

bool vf_cache_get_salt(VfCache *cache, VfHash key, VfHash *salt)
{
    return get_value(cache, with_suffix(key, "salt"), salt);
}

void vf_cache_renew_salt(VfCache *cache, VfHash key)
{
    g_autofree char *random = g_uuid_string_random();
    put_fact(cache, with_suffix(key, "salt"), vf_hash(random, strlen(random)));
}

gint64 vf_cache_mtime_of(VfCache *cache, VfHash file_id, VfHash contents)
{
    Fact fact = get_fact(cache, file_id);
    if (fact.is_known && vf_hash_equal(fact.value, contents))
        return fact.time;
    return put_fact(cache, file_id, contents);
}
