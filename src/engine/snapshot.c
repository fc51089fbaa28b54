/* Reads a side from its snapshot, in place of a run. */
#include "internal.h"

#include <errno.h>

enum {
    MAX_SILENT_FAILURE_BYTES = 64 /* laid out; spares parsing the longer snapshots again */
};

/* Whether the value is that of a text side that exited non-zero and printed nothing. */
static bool is_silent_failure(const GString *text)
{
    if (text->len > MAX_SILENT_FAILURE_BYTES)
        return false;

    g_autoptr(VfArena) arena = vf_arena_new();
    const VfJson *value = vf_json_parse(arena, text->str, text->len, NULL);
    const VfJson *lines = vf_json_get(value, "stdout");
    if (!lines || lines->type != VF_JSON_ARRAY || lines->count > 0)
        return false;
    return vf_json_int(vf_json_get(value, "exit"), 0) != 0;
}

/* As opposed to an object or an array that is damaged. */
static bool is_plain_text(const GString *text)
{
    g_autoptr(GString) json = vf_json_reindent(text->str, text->len, VF_TEXT_LIMIT, NULL);
    return !json && text->len && *text->str != '{' && *text->str != '[';
}

static VfResult *read_result(const char *folder, const char *path)
{
    g_autofree char *file = vf_path_join(folder, path);
    g_autofree char *notes_file = vf_snapshot_notes_path(file);
    g_autoptr(GString) text = vf_read_file(file, VF_TEXT_LIMIT, NULL);
    if (!text && errno == ENOENT)
        return vf_result_failure(VF_FAILURE_NO_SNAPSHOT,
                                 "has no snapshot yet: 'verdictfs bless' writes %s", path);
    if (!text)
        return vf_result_failure(VF_FAILURE_UNREADABLE_SNAPSHOT,
                                 "has a snapshot that can't be read: %s: %s", path,
                                 g_strerror(errno));

    g_autoptr(GString) notes = vf_read_file(notes_file, VF_OUTPUT_LIMIT, NULL);
    /* A snapshot's name may fit where the longer one of its notes doesn't. */
    if (!notes && errno != ENOENT && errno != ENAMETOOLONG)
        return vf_result_failure(VF_FAILURE_UNREADABLE_SNAPSHOT,
                                 "has a snapshot whose notes can't be read: %s: %s", path,
                                 g_strerror(errno));

    g_autoptr(VfResult) result = vf_result_new();
    vf_result_take_json(result, text, notes);
    if (result->cache_policy == VF_TRANSIENT)
        return vf_result_failure(VF_FAILURE_OUT_OF_MEMORY,
                                 "has a snapshot that memory was too short for: %s", path);
    if (result->outcome == VF_FAILED && is_plain_text(text))
        return vf_result_failure(VF_FAILURE_DAMAGED_SNAPSHOT,
                                 "has a damaged snapshot: %s is not JSON; if it is plain output, "
                                 "name it with the key 'expected', not 'snapshot'",
                                 path);
    if (result->outcome == VF_FAILED)
        return vf_result_failure(VF_FAILURE_DAMAGED_SNAPSHOT, "has a damaged snapshot: %s: it %s",
                                 path, result->reason);
    result->observed = true;
    result->failed_silently = is_silent_failure(result->text);
    return g_steal_pointer(&result);
}

VfResult *vf_read_snapshot(const VfFixture *fixture, VfSide side)
{
    g_autofree char *path = vf_snapshot_path(&fixture->config->sides[side], fixture);
    return read_result(fixture->config->folder, path);
}
