/* The one main difference between two text sides. What a side complained of says most, then how it
 * ended, and then the first line that differs. */
#include "message.h"
#include "nodes.h"
#include "paths.h"
#include "text_lines.h"

#include <string.h>

typedef struct {
    VfArena *arena;
    const VfFixture *fixture;
    const VfResult *const *results;
    Pair roots;
} Outputs;

static Pair members(Pair objects, const char *key)
{
    return (Pair){.a = vf_json_get(objects.a, key), .b = vf_json_get(objects.b, key)};
}

static bool are_equal(Pair pair)
{
    if (!pair.a || !pair.b)
        return pair.a == pair.b;
    return pair.a->length == pair.b->length &&
           memcmp(pair.a->text, pair.b->text, pair.a->length) == 0;
}

static bool are_differing_streams(Pair pair)
{
    if (!pair.a || !pair.b || pair.a->type != VF_JSON_ARRAY || pair.b->type != VF_JSON_ARRAY)
        return false;
    return pair_either(vf_first_differing_lines(pair)) != NULL;
}

/* Its signal, or else its exit status. NULL if it has neither. */
static const VfJson *ending_of(const VfJson *root)
{
    const VfJson *signal = vf_json_get(root, "signal");
    return signal ? signal : vf_json_get(root, "exit");
}

static bool is_failure(const VfJson *ending)
{
    return ending && vf_json_int(ending, 1) != 0;
}

static const char *ending_phrase(VfArena *arena, const VfJson *ending)
{
    if (!is_failure(ending))
        return "exits 0";
    if (ending->type == VF_JSON_STRING)
        return vf_arena_printf(arena, "dies of %s", vf_json_string(arena, ending));
    return vf_arena_printf(arena, "exits %.*s", (int)ending->length, ending->text);
}

static const char *message_of(const Outputs *outputs, VfSide side, MessageKind kind)
{
    return vf_find_message(outputs->arena, outputs->results[side]->errors->str, kind,
                           outputs->fixture);
}

/* Some tools print their errors on stdout, where they come after all that was right. */
static const char *message_in_stdout(const Outputs *outputs, VfSide side)
{
    Pair streams = members(outputs->roots, "stdout");
    if (!are_differing_streams(streams))
        return NULL;

    g_autoptr(GString) rest = vf_text_from(pair_side(vf_first_differing_lines(streams), side));
    return vf_find_message(outputs->arena, rest->str, ERROR_MESSAGE, outputs->fixture);
}

static void blame(const Outputs *outputs, VfSide side, const char *message,
                  VfDifference *difference)
{
    const VfJson *ending = ending_of(pair_side(outputs->roots, side));
    difference->signature = (VfSignature){
        .kind = VF_DIFFERENCE_MESSAGE,
        .side = side,
        .name = is_failure(ending) ? ending_phrase(outputs->arena, ending) : "says",
        .crash_message = message,
    };
    difference->position = vf_find_message_position(
        outputs->arena, outputs->results[side]->errors->str, outputs->fixture);
}

static VfDifference difference_of_endings(const Outputs *outputs, Pair endings)
{
    VfArena *arena = outputs->arena;
    VfDifference difference = {.values = {[VF_ORACLE] = endings.a, [VF_SUBJECT] = endings.b}};

    VfSide side = is_failure(endings.b) ? VF_SUBJECT : VF_ORACLE;
    const char *message = message_of(outputs, side, ANY_MESSAGE);
    if (!message)
        message = message_in_stdout(outputs, side);
    if (message) {
        blame(outputs, side, message, &difference);
        return difference;
    }

    difference.signature = (VfSignature){
        .kind = VF_DIFFERENCE_ENDING,
        .labels[VF_ORACLE] = ending_phrase(arena, endings.a),
        .labels[VF_SUBJECT] = ending_phrase(arena, endings.b),
    };
    return difference;
}

/* For sides that ended alike. An error explains the output if the subject alone has one, or if one
 * side stopped at its own before the other did. */
static void blame_any_error(const Outputs *outputs, VfDifference *difference)
{
    bool have_failed = is_failure(ending_of(outputs->roots.b));
    const char *oracle = message_of(outputs, VF_ORACLE, ERROR_MESSAGE);
    const char *subject = message_of(outputs, VF_SUBJECT, ERROR_MESSAGE);
    if (g_strcmp0(oracle, subject) == 0)
        return;

    if (!subject && have_failed)
        subject = message_in_stdout(outputs, VF_SUBJECT);

    bool only_subject_prints = !difference->values[VF_ORACLE];
    if (subject && (!oracle || !difference->values[VF_SUBJECT]))
        blame(outputs, VF_SUBJECT, subject, difference);
    else if (oracle && have_failed && only_subject_prints)
        blame(outputs, VF_ORACLE, oracle, difference);
}

/* False if both sides left the same files. */
static bool find_in_files(const Outputs *outputs, VfDifference *difference)
{
    VfArena *arena = outputs->arena;
    Pair lists = members(outputs->roots, "files");
    if (!lists.a || !lists.b || lists.a->type != VF_JSON_OBJECT || lists.b->type != VF_JSON_OBJECT)
        return false;

    bool is_reordered;
    g_autoptr(GArray) pairs = vf_pair_members(lists.a, lists.b, &is_reordered);
    for (guint i = 0; i < pairs->len; i++) {
        Pair files = g_array_index(pairs, Pair, i);
        if (are_equal(files))
            continue;

        g_autofree char *masked =
            vf_mask_line(vf_key_of(arena, pair_either(files)), outputs->fixture);
        const char *name = vf_arena_printf(arena, "the file %s", masked);
        Pair streams = members(files, "lines");
        if (are_differing_streams(streams)) {
            *difference = vf_difference_of_lines(arena, outputs->fixture, name, streams);
            return true;
        }

        Pair kinds = members(files, "kind");
        *difference = (VfDifference){
            .signature = {.kind = VF_DIFFERENCE_FILE, .where = name},
            .values = {[VF_ORACLE] = kinds.a, [VF_SUBJECT] = kinds.b},
        };
        difference->signature.labels[VF_ORACLE] = vf_json_string(arena, kinds.a);
        difference->signature.labels[VF_SUBJECT] = vf_json_string(arena, kinds.b);
        return true;
    }
    return false;
}

static bool find_difference(const Outputs *outputs, VfDifference *difference)
{
    Pair endings = {.a = ending_of(outputs->roots.a), .b = ending_of(outputs->roots.b)};
    if (!are_equal(endings)) {
        *difference = difference_of_endings(outputs, endings);
        return true;
    }

    static const char *const STREAMS[] = {"stdout", "stderr"};
    for (size_t i = 0; i < G_N_ELEMENTS(STREAMS); i++) {
        Pair streams = members(outputs->roots, STREAMS[i]);
        if (!are_differing_streams(streams))
            continue;

        *difference = vf_difference_of_lines(outputs->arena, outputs->fixture, STREAMS[i], streams);
        blame_any_error(outputs, difference);
        return true;
    }
    return find_in_files(outputs, difference);
}

VfDifference *vf_main_text_difference(VfArena *arena, const VfFixture *fixture,
                                      const VfResult *const results[VF_SIDE_COUNT])
{
    const VfSideConfig *configs = fixture->config->sides;
    if (!configs[VF_ORACLE].is_text && !configs[VF_SUBJECT].is_text)
        return NULL;

    const VfJson *roots[VF_SIDE_COUNT];
    for (VfSide side = 0; side < VF_SIDE_COUNT; side++)
        roots[side] =
            vf_json_parse(arena, results[side]->text->str, results[side]->text->len, NULL);

    const Outputs outputs = {.arena = arena,
                             .fixture = fixture,
                             .results = results,
                             .roots = {.a = roots[VF_ORACLE], .b = roots[VF_SUBJECT]}};
    VfDifference *difference = VF_NEW(arena, VfDifference);
    if (!find_difference(&outputs, difference))
        return NULL;

    for (VfSide side = 0; side < VF_SIDE_COUNT; side++) {
        if (!difference->values[side])
            continue;

        PathCursor cursor = vf_path_cursor_at(roots[side]);
        difference->paths[side] =
            vf_arena_strdup(arena, vf_path_cursor_move(&cursor, difference->values[side]));
        vf_path_cursor_clear(&cursor);
    }
    return difference;
}
