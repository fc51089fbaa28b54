/* How one fixture fails. That takes both results to work out, so it is cached too. */
#include "verdictfs/engine/verdicts.h"

enum {
    MOST_KINDS = 200,
    FINGERPRINT_LENGTH = 12,
    HEAD_FIELDS = 3,
    FIELDS = 6
};

/* Part of the key, so that a release which finds differences in another way finds them anew. */
#define ANALYSIS "findings 1"

char *vf_difference_text(const VfDifference *difference)
{
    if (*difference->phrase)
        return g_strdup(difference->phrase);
    return g_strdup_printf("at %s, the oracle has %s and the subject %s", difference->where,
                           difference->kinds[0], difference->kinds[1]);
}

static void add_phrase(VfArena *arena, VfList *list, const char *phrase)
{
    VfDifference *difference = VF_NEW(arena, VfDifference);
    *difference = (VfDifference){phrase, "", {"", ""}, "", ""};
    vf_list_push(arena, list, difference);
}

/* A reason's details, such as where the JSON broke off, follow a colon. */
static const char *gist(VfArena *arena, const char *reason)
{
    return vf_arena_strndup(arena, reason,
                            strcspn(reason, g_str_has_prefix(reason, "ran out") ? "(" : ":"));
}

static const char *failure_phrase(VfArena *arena, const VfVerdict *verdict, VfSide side)
{
    const VfResult *result = verdict->answers[side].result;
    VfCrash crash = vf_find_crash(arena, result, verdict->fixture);
    const char *start = g_strchomp(
        vf_arena_printf(arena, "%s %s", vf_side_phrase(side), gist(arena, result->reason)));
    if (*crash.file && result->cache_policy != VF_CACHEABLE_IN_MEMORY)
        return vf_arena_printf(arena, "%s at %s:%s", start, crash.file, crash.line);
    return *crash.message && result->cache_policy != VF_CACHEABLE_IN_MEMORY
               ? vf_arena_printf(arena, "%s: %s", start, crash.message)
               : start;
}

VfList vf_differences_of(VfArena *arena, const VfVerdict *verdict)
{
    const VfSideConfig *sides = verdict->fixture->config->sides;
    const VfResult *results[] = {verdict->answers[0].result, verdict->answers[1].result};
    if (verdict->status == VF_STATUS_DIFFER)
        return vf_find_differences(arena, results,
                                   (const char *[]){sides[0].partial, sides[1].partial});
    VfList list = {0};
    for (int side = 0; side < VF_SIDE_COUNT; side++) {
        if (verdict->status == VF_STATUS_ERROR && results[side]->outcome == VF_FAILED)
            add_phrase(arena, &list, failure_phrase(arena, verdict, side));
        if (verdict->status != VF_STATUS_PARTIAL || !verdict->answers[side].partial)
            continue;
        VfList names = vf_placeholders_of(arena, results[side]);
        for (guint i = 0; i < MAX(names.len, 1); i++)
            add_phrase(
                arena, &list,
                vf_left_out_phrase(arena, side,
                                   names.len ? (const char *)names.at[i] : sides[side].partial));
    }
    return list;
}

/* Known-failures files hold this, so what goes into it must never change. */
static VfHashText fingerprint_of(VfArena *arena, const VfVerdict *verdict)
{
    g_autoptr(GString) text = g_string_new(NULL);
    const VfResult *results[] = {verdict->answers[0].result, verdict->answers[1].result};
    if (verdict->status == VF_STATUS_DIFFER)
        vf_write_differences(&(VfJsonWriter){.out = text, .compact = true},
                             (const GString *[]){results[0]->text, results[1]->text});
    for (int side = 0; side < VF_SIDE_COUNT && verdict->status != VF_STATUS_DIFFER; side++) {
        const VfResult *result = results[side];
        if (result->outcome == VF_FAILED) {
            VfCrash crash = result->cache_policy == VF_CACHEABLE_IN_MEMORY
                                ? (VfCrash){"", "", ""}
                                : vf_find_crash(arena, result, verdict->fixture);
            const char *slash = strrchr(crash.file, '/');
            /* Without the system's name for a signal, and the line, which moves with every edit. */
            g_string_append_printf(text, "%d %.*s %s %s\n", side,
                                   (int)strcspn(result->reason, ":("), result->reason,
                                   slash ? slash + 1 : crash.file, crash.message);
        } else if (verdict->status == VF_STATUS_PARTIAL) {
            g_string_append_printf(text, "%d %s\n", side, result->partial ? result->partial : "");
        }
    }
    VfHashText fingerprint = vf_hash_text(vf_hash(text->str, text->len));
    fingerprint.text[FINGERPRINT_LENGTH] = '\0';
    return fingerprint;
}

static void pack(GString *packed, const char *field)
{
    g_string_append_len(packed, field, (gssize)strlen(field) + 1);
}

static GString *work_out(const VfVerdict *verdict)
{
    g_autoptr(VfArena) arena = vf_arena_new();
    g_autoptr(GHashTable) kinds = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *reason = vf_verdict_reason(verdict);
    VfList differences = vf_differences_of(arena, verdict);
    GString *packed = g_string_new(NULL);
    pack(packed, reason ? reason : "");
    pack(packed, fingerprint_of(arena, verdict).text);
    pack(packed, vf_arena_printf(arena, "%u", differences.len));
    for (guint i = 0; i < differences.len && g_hash_table_size(kinds) < MOST_KINDS; i++) {
        const VfDifference *one = differences.at[i];
        const char *fields[FIELDS] = {one->phrase,   one->where, one->kinds[0],
                                      one->kinds[1], one->path,  one->position};
        for (int j = 0, last = g_hash_table_add(kinds, vf_difference_text(one)) ? FIELDS : 0;
             j < last; j++)
            pack(packed, fields[j]);
    }
    return packed;
}

static VfFailureSummary *unpack(GString *packed)
{
    g_autoptr(GPtrArray) list = g_ptr_array_new();
    for (char *at = packed->str; at < packed->str + packed->len; at += strlen(at) + 1)
        g_ptr_array_add(list, at);
    while (list->len < HEAD_FIELDS)
        g_ptr_array_add(list, "");
    char **field = (char **)list->pdata;
    guint kinds = (list->len - HEAD_FIELDS) / FIELDS;
    VfFailureSummary *findings = g_malloc(sizeof *findings + kinds * sizeof(VfDifference));
    *findings =
        (VfFailureSummary){packed, field[0], field[1], g_ascii_strtoull(field[2], NULL, 10), kinds};
    field += HEAD_FIELDS;
    for (guint i = 0; i < kinds; i++, field += FIELDS)
        findings->differences[i] =
            (VfDifference){field[0], field[1], {field[2], field[3]}, field[4], field[5]};
    return findings;
}

/* An error is quick to explain, and may not be the same next time. */
static bool key_of(const VfVerdict *verdict, VfHash *key)
{
    *key = vf_hash(ANALYSIS, strlen(ANALYSIS));
    for (int side = 0; side < VF_SIDE_COUNT; side++) {
        const VfSideConfig *config = &verdict->fixture->config->sides[side];
        vf_hash_add(key, &verdict->answers[side].entry, offsetof(VfEntry, outcome));
        vf_hash_add_string(key, config->name);
        vf_hash_add_string(key, config->partial ? config->partial : "");
        key->bytes[0] ^= verdict->answers[side].partial;
    }
    return verdict->status != VF_STATUS_ERROR;
}

VfFailureSummary *vf_failure_summary_of(VfEngine *engine, VfVerdict *verdict, const VfWait *wait)
{
    VfHash key;
    GString *packed =
        key_of(verdict, &key) ? vf_cache_get_blob(vf_engine_cache(engine), key) : NULL;
    if (packed)
        return unpack(packed);
    if (!vf_engine_load(engine, verdict, VF_WITH_TEXT, wait) || !vf_status_fails(verdict->status))
        return NULL;
    packed = work_out(verdict);
    if (key_of(verdict, &key))
        vf_cache_put_blob(vf_engine_cache(engine), key, packed);
    return unpack(packed);
}

void vf_failure_summary_free(VfFailureSummary *findings)
{
    vf_string_free(findings->packed);
    g_free(findings);
}
