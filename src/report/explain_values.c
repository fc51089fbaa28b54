/* What each side has at a difference, in words. */
#include "explain.h"

#define ERRORS_KEY "\"errors\""
#define REJECTED_KEY "\"rejected\""

enum {
    MAX_COMPARED_BYTES = 1 << 20 /* of a JSON value, of which one line is shown */
};

static VfSide other_side(VfSide side)
{
    return side == VF_ORACLE ? VF_SUBJECT : VF_ORACLE;
}

static bool has_key(const VfJson *value, const char *key)
{
    return value && value->key && value->key_length == strlen(key) &&
           memcmp(value->key, key, value->key_length) == 0;
}

/* {"errors": [...]} or {"rejected": ...} */
static bool is_rejection(const VfJson *value)
{
    if (!value || value->type != VF_JSON_OBJECT || value->count != 1)
        return false;
    return has_key(value->first, ERRORS_KEY) || has_key(value->first, REJECTED_KEY);
}

/* One element of {"errors": [...]}. */
static bool is_error(const VfJson *value)
{
    return value && has_key(value->parent, ERRORS_KEY) && is_rejection(value->parent->parent);
}

bool vf_is_about_errors(const VfDifference *difference, VfSide side)
{
    for (const VfJson *value = difference->values[side]; value; value = value->parent)
        if (is_rejection(value))
            return true;
    return false;
}

static const char *line_around(VfArena *arena, const char *line, size_t length, size_t offset)
{
    while (offset > 0 && offset < length && vf_utf8_length(line + offset, length - offset) == 0)
        offset--;

    g_autoptr(GString) shown = g_string_new(NULL);
    vf_append_line_around(shown, line, length, offset);
    return vf_arena_strdup(arena, shown->str);
}

/* Rendered text */

static bool is_word_byte(char byte)
{
    return g_ascii_isalnum(byte) || byte == '_' || !vf_is_ascii(byte);
}

/* The range, widened to whole words and cut at the end of its first line. */
static VfTextRange whole_words(VfTextRange range)
{
    const char *text = range.text;
    if (text[range.start] == '\0' && range.start > 0)
        range.start--;
    range.end = MIN(range.end, range.start + strcspn(text + range.start, "\n"));

    while (range.start > 0 && is_word_byte(text[range.start - 1]))
        range.start--;
    while (is_word_byte(text[range.end]))
        range.end++;
    return range;
}

static VfTextRange whole_line(VfTextRange range)
{
    const char *text = range.text;
    while (range.start > 0 && text[range.start - 1] != '\n')
        range.start--;
    range.start += strspn(text + range.start, " \t");
    range.end = range.start + strcspn(text + range.start, "\n");
    return range;
}

static const char *rendered_phrase(VfArena *arena, VfTextRange range)
{
    VfTextRange words = whole_words(range);
    VfTextRange shown = whole_line(words);
    size_t offset = MAX(words.start, shown.start) - shown.start;
    return line_around(arena, shown.text + shown.start, shown.end - shown.start, offset);
}

/* False unless the items' texts show the difference. */
static bool describe_rendered(VfArena *arena, const VfDifference *difference,
                              const VfItemPlace *place, const char *phrases[VF_SIDE_COUNT])
{
    for (VfSide side = 0; side < VF_SIDE_COUNT; side++) {
        if (place->ranges[side].text)
            phrases[side] = rendered_phrase(arena, place->ranges[side]);
        else if (!difference->values[side])
            phrases[side] = "(nothing here)";
        else
            return false;
    }
    return !g_str_equal(phrases[VF_ORACLE], phrases[VF_SUBJECT]);
}

/* JSON values, and a text side's output */

/* Laid-out JSON has a newline only between tokens, with the indentation after it. */
static void append_on_one_line(GString *out, const VfJson *value)
{
    const char *end = value->text + value->length;
    const char *at = value->text;
    while (at < end && out->len < MAX_COMPARED_BYTES) {
        size_t length = vf_first_line_length(at, end - at);
        g_string_append_len(out, at, (gssize)length);
        at += length;
        if (at == end)
            break;

        if (at[-1] == ',')
            g_string_append_c(out, ' ');
        at += strspn(at, "\n ");
    }
}

/* Takes the newline off. Returns words for what a reader could not see at the line's end. */
static const char *finish_output_line(GString *line)
{
    if (line->len == 0 || line->str[line->len - 1] != '\n')
        return " [no newline at the end]";

    g_string_truncate(line, line->len - 1);
    if (line->len == 0)
        return "[an empty line]";
    if (line->str[line->len - 1] == ' ')
        return "[the line ends here]";
    return "";
}

/* Appends the side's value. Returns words to put after it. */
static const char *append_value(GString *out, const VfSideConfig *config, const VfJson *value)
{
    bool is_output = config->is_text && value && value->type == VF_JSON_STRING && !value->key;
    if (is_output) {
        vf_json_unquote(out, value->text, value->length);
        const char *ending = finish_output_line(out);
        g_string_replace(out, "\t", "\\t", 0);
        return ending;
    }

    if (!value)
        return "(nothing here)";
    if (config->is_text && value->type == VF_JSON_STRING) {
        vf_json_unquote(out, value->text, value->length);
        return "";
    }
    if (config->is_text && has_key(value, "\"exit\""))
        g_string_append(out, "exit status ");
    append_on_one_line(out, value);
    return "";
}

static void describe_values(const Explanation *explanation, const VfDifference *difference,
                            const char *phrases[VF_SIDE_COUNT])
{
    g_autoptr(GString) oracle = g_string_new(NULL);
    g_autoptr(GString) subject = g_string_new(NULL);
    GString *texts[] = {oracle, subject};
    const char *endings[VF_SIDE_COUNT];
    const VfSideConfig *configs = explanation->verdict->fixture->config->sides;
    for (VfSide side = 0; side < VF_SIDE_COUNT; side++)
        endings[side] = append_value(texts[side], &configs[side], difference->values[side]);

    size_t shared = 0;
    while (shared < MIN(oracle->len, subject->len) && oracle->str[shared] == subject->str[shared])
        shared++;

    VfArena *arena = explanation->arena;
    for (VfSide side = 0; side < VF_SIDE_COUNT; side++) {
        const char *shown = line_around(arena, texts[side]->str, texts[side]->len, shared);
        phrases[side] = vf_arena_printf(arena, "%s%s", shown, endings[side]);
    }
}

/* Rejections and failures */

static const char *visible_line(VfArena *arena, const char *text)
{
    g_autoptr(GString) visible = g_string_new(NULL);
    vf_text_append_visible(visible, text, strcspn(text, "\n"), /*multiline=*/false);
    g_autoptr(GString) cut = g_string_new(NULL);
    vf_text_append_cut(cut, visible->str, visible->len);
    return vf_arena_strdup(arena, cut->str);
}

static const char *rejection_phrase(const Explanation *explanation, const VfDifference *difference,
                                    VfSide side)
{
    VfArena *arena = explanation->arena;
    Position position = vf_position_parse(arena, difference->position ? difference->position : "");
    const GString *errors = explanation->verdict->answers[side].result->errors;
    const char *message = vf_error_message(arena, errors, position);
    if (message)
        return message;

    /* The compile driver puts the toolchain's message into its value. */
    g_autoptr(GString) own = g_string_new(NULL);
    const VfJson *rejected = vf_json_get(difference->values[side], "rejected");
    VF_JSON_EACH (line, vf_json_get(rejected, "message")) {
        const char *text = vf_json_string(arena, line);
        g_string_append_printf(own, "%s\n", text ? text : "");
    }
    message = vf_error_message(arena, own, position);
    return message ? message : "rejects the program";
}

/* False unless one side has an error, or rejects the program, where the other doesn't. */
static bool describe_rejection(const Explanation *explanation, const VfDifference *difference,
                               const char *phrases[VF_SIDE_COUNT])
{
    VfDifferenceKind kind = difference->signature.kind;
    if (kind != VF_DIFFERENCE_ERROR && kind != VF_DIFFERENCE_SHAPE && kind != VF_DIFFERENCE_MESSAGE)
        return false;

    for (VfSide side = 0; side < VF_SIDE_COUNT; side++) {
        const VfJson *value = difference->values[side];
        const VfJson *other = difference->values[other_side(side)];
        if (is_rejection(value) && other && !is_rejection(other))
            phrases[other_side(side)] = "accepts the program";
        else if (is_error(value) && !other)
            phrases[other_side(side)] = "has no such error";
        else
            continue;

        phrases[side] = rejection_phrase(explanation, difference, side);
        return true;
    }
    return false;
}

/* For a difference that has no values: a failure, or a placeholder that only the notes name. */
static const char *outcome_phrase(const Explanation *explanation, const VfSignature *signature,
                                  VfSide side)
{
    VfArena *arena = explanation->arena;
    const VfResult *result = explanation->verdict->answers[side].result;
    if (result->outcome == VF_FAILED)
        return visible_line(arena, result->reason);
    if (result->outcome == VF_SKIPPED)
        return visible_line(arena, vf_arena_printf(arena, "skipped: %s", result->reason));
    if (signature->kind != VF_DIFFERENCE_PLACEHOLDER)
        return "gave a result";
    if (signature->side != side)
        return "printed the same text";
    return visible_line(arena, vf_arena_printf(arena, "left out: %s", signature->name));
}

static void describe(const Explanation *explanation, const VfDifference *difference,
                     const VfItemPlace *place, const char *phrases[VF_SIDE_COUNT])
{
    if (!difference->values[VF_ORACLE] && !difference->values[VF_SUBJECT]) {
        for (VfSide side = 0; side < VF_SIDE_COUNT; side++)
            phrases[side] = outcome_phrase(explanation, &difference->signature, side);
        return;
    }

    if (describe_rejection(explanation, difference, phrases))
        return;
    if (describe_rendered(explanation->arena, difference, place, phrases))
        return;
    describe_values(explanation, difference, phrases);
}

void vf_write_values(const Explanation *explanation, const VfDifference *difference,
                     const VfItemPlace *place)
{
    const char *phrases[VF_SIDE_COUNT] = {0};
    describe(explanation, difference, place, phrases);

    const VfSideConfig *configs = explanation->verdict->fixture->config->sides;
    g_autofree char *oracle = vf_text_visible(configs[VF_ORACLE].name);
    g_autofree char *subject = vf_text_visible(configs[VF_SUBJECT].name);
    const char *names[] = {oracle, subject};
    glong width = MAX(g_utf8_strlen(oracle, -1), g_utf8_strlen(subject, -1));
    for (VfSide side = 0; side < VF_SIDE_COUNT; side++) {
        int padding = (int)(width - g_utf8_strlen(names[side], -1));
        g_string_append_printf(explanation->out, "  %s: %*s%s\n", names[side], padding, "",
                               phrases[side]);
    }
}
