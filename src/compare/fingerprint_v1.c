/* Version 1 of the fingerprint. Users' files of known failures hold it, so the text that is hashed
 * here must never change; a better fingerprint would be a version 2, in another file.
 *
 * That text takes two things from elsewhere, and tests/e2e/test_fingerprints.py pins them: what
 * a driver says that it left out, and what crash.c finds. */
#include "crash.h"
#include "pairs.h"
#include "paths.h"

#include <string.h>

typedef struct {
    VfJsonWriter writer;
    GString *path;
    Mismatch mismatch;
} Walk;

static void write_pair(Walk *walk, Pair pair)
{
    VfJsonWriter *writer = &walk->writer;
    vf_json_open(writer, '{');
    vf_json_member(writer, "path", walk->path->len ? walk->path->str : ".");
    if (pair.a) {
        vf_json_key(writer, "oracle");
        vf_json_put_value(writer, pair.a);
    }
    if (pair.b) {
        vf_json_key(writer, "subject");
        vf_json_put_value(writer, pair.b);
    }
    vf_json_close(writer, '}');
}

static void walk_unequal(Walk *walk, Pair pair);

static void walk_child(Walk *walk, Pair child)
{
    if (vf_same_text(child, &walk->mismatch))
        return;

    size_t length = walk->path->len;
    vf_append_step(walk->path, pair_either(child));
    walk_unequal(walk, child);
    g_string_truncate(walk->path, length);
}

/* Elements are paired by position. */
static void walk_arrays(Walk *walk, Pair arrays)
{
    Pair child = {.a = arrays.a->first, .b = arrays.b->first};
    for (; child.a || child.b; child = pair_next(child))
        walk_child(walk, child);
}

static void walk_objects(Walk *walk, Pair objects)
{
    bool is_reordered;
    g_autoptr(GArray) members = vf_pair_members(objects.a, objects.b, &is_reordered);
    if (is_reordered) {
        write_pair(walk, objects);
        return;
    }

    for (guint i = 0; i < members->len; i++)
        walk_child(walk, g_array_index(members, Pair, i));
}

static void walk_unequal(Walk *walk, Pair pair)
{
    bool have_same_type = pair.a && pair.b && pair.a->type == pair.b->type;
    if (have_same_type && pair.a->type == VF_JSON_ARRAY)
        walk_arrays(walk, pair);
    else if (have_same_type && pair.a->type == VF_JSON_OBJECT)
        walk_objects(walk, pair);
    else
        write_pair(walk, pair);
}

/* One line of JSON: an array with each differing path and its two values. */
static void append_differences(GString *text, VfArena *arena,
                               const VfResult *const results[VF_SIDE_COUNT])
{
    const GString *oracle = results[VF_ORACLE]->text;
    const GString *subject = results[VF_SUBJECT]->text;
    Pair roots = {
        .a = vf_json_parse(arena, oracle->str, oracle->len, NULL),
        .b = vf_json_parse(arena, subject->str, subject->len, NULL),
    };

    g_autoptr(GString) path = g_string_new(NULL);
    Walk walk = {.writer = {.out = text, .compact = true}, .path = path};
    vf_json_open(&walk.writer, '[');
    if (!vf_same_text(roots, &walk.mismatch))
        walk_unequal(&walk, roots);
    vf_json_close(&walk.writer, ']');
}

/* The spaces at the ends of some are part of the format. */
static char *failure_words(const VfResult *result)
{
    static const char *const WORDS[VF_FAILURE_KIND_COUNT] = {
        [VF_FAILURE_TIMED_OUT] = "ran out of time ",
        [VF_FAILURE_CANCELLED] = "was interrupted",
        [VF_FAILURE_NOT_STARTED] = "could not start",
        [VF_FAILURE_NO_JSON] = "printed no JSON",
        [VF_FAILURE_OUTPUT_TOO_LONG] = "printed more than the limit of 256 MiB",
        [VF_FAILURE_TEXT_TOO_LONG] = "printed more than the limit of 1024 MiB as JSON",
        [VF_FAILURE_OUT_OF_MEMORY] = "out of memory",
        [VF_FAILURE_UNREADABLE_NOTES] = "wrote notes that can't be read",
        [VF_FAILURE_MALFORMED_NOTES] = "wrote notes that are not a JSON object",
        [VF_FAILURE_NO_SNAPSHOT] = "has no snapshot yet",
        [VF_FAILURE_UNREADABLE_SNAPSHOT] = "has a snapshot that can't be read",
        [VF_FAILURE_DAMAGED_SNAPSHOT] = "has a damaged snapshot",
        [VF_FAILURE_NOT_CAPTURED] = "not captured",
        [VF_FAILURE_FILTER] = "filter failed",
    };

    VfFailure failure = result->failure;
    if (failure.kind == VF_FAILURE_EXITED)
        return g_strdup_printf("exited with status %d", failure.code);
    if (failure.kind == VF_FAILURE_SIGNALLED)
        return g_strdup_printf("was killed by signal %d ", failure.code);
    if (failure.kind != VF_FAILURE_CHANGING_INPUT)
        return g_strdup(WORDS[failure.kind] ? WORDS[failure.kind] : "");

    char *words =
        g_strdup_printf("ran 8 times, and each time %s changed under it", result->changed_input);
    words[strcspn(words, ":(")] = '\0';
    return words;
}

/* Leaves out what differs between machines or moves with every edit: the system's name for a
 * signal, the time limit, and the crash's folder and line. */
static void append_failure(GString *text, VfArena *arena, const VfFixture *fixture, VfSide side,
                           const VfResult *result)
{
    g_autofree char *words = failure_words(result);
    Crash crash = vf_find_crash(arena, result, fixture);
    const char *slash = strrchr(crash.file, '/');
    const char *file_name = slash ? slash + 1 : crash.file;

    g_string_append_printf(text, "%d %s %s %s\n", side, words, file_name, crash.message);
}

VfFingerprint vf_fingerprint_v1(const VfFixture *fixture, VfStatus status,
                                const VfResult *const results[VF_SIDE_COUNT])
{
    g_autoptr(VfArena) arena = vf_arena_new();
    g_autoptr(GString) text = g_string_new(NULL);
    if (status == VF_STATUS_DIFFER)
        append_differences(text, arena, results);

    for (VfSide side = 0; side < VF_SIDE_COUNT; side++) {
        const VfResult *result = results[side];
        if (result->outcome == VF_FAILED)
            append_failure(text, arena, fixture, side, result);
        else if (status == VF_STATUS_PARTIAL)
            g_string_append_printf(text, "%d %s\n", side, result->left_out ? result->left_out : "");
    }

    VfHashText hash = vf_hash_text(vf_hash(text->str, text->len));
    VfFingerprint fingerprint;
    g_strlcpy(fingerprint.text, hash.text, sizeof fingerprint.text);
    return fingerprint;
}
