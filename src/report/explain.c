/* A verdict for a person, in the manner of a compiler's diagnostic. */
#include "explain.h"

enum {
    MAX_DIFFERENCES = 5, /* of one fixture */
    STDERR_LINES = 30,
    OUTPUT_DIFF_LINES = 40,
    BRIEF_STDERR_LINES = 4, /* for a cause */
};

/* NULL if neither the notes nor a failed side's stderr give one. */
static const char *position_of(const Explanation *explanation, const VfDifference *difference)
{
    if (difference->signature.kind != VF_DIFFERENCE_FAILURE)
        return difference->position;

    const VfVerdict *verdict = explanation->verdict;
    const GString *errors = verdict->answers[difference->signature.side].result->errors;
    return vf_position_in_stderr(explanation->arena, errors, verdict->fixture);
}

/* Says where in the results a difference is that no item shows. */
static void append_place_in_result(const Explanation *explanation, const VfDifference *difference)
{
    VfSide side = difference->values[VF_ORACLE] ? VF_ORACLE : VF_SUBJECT;
    const VfJson *value = difference->values[side];
    if (!value || !value->parent)
        return;

    GString *out = explanation->out;
    const VfJson *list = value->parent;
    if (!explanation->verdict->fixture->config->sides[side].is_text) {
        g_string_append(out, ", at ");
        const char *path = difference->paths[side];
        vf_append_line_around(out, path, strlen(path), strlen(path));
    } else if (list->type == VF_JSON_ARRAY && list->key) {
        g_string_append_printf(out, ", in line %u of ", value->index + 1);
        vf_text_append_visible(out, list->key + 1, list->key_length - 2, /*multiline=*/false);
    }
}

static void write_place(const Explanation *explanation, const VfDifference *difference,
                        const VfItem *item)
{
    GString *out = explanation->out;
    const VfFixture *fixture = explanation->verdict->fixture;
    const char *position = position_of(explanation, difference);
    g_autofree char *start = vf_fixture_start(fixture);
    vf_append_visible(out, position ? position : start);
    if (item) {
        g_string_append(out, ", in ");
        vf_append_visible(out, item->name);
    } else {
        append_place_in_result(explanation, difference);
    }
    if (fixture->variant) {
        g_string_append(out, ", variant ");
        vf_append_visible(out, fixture->variant);
    }
    g_string_append_c(out, '\n');

    if (position)
        vf_write_source_line(out, fixture, vf_position_parse(explanation->arena, position));
    else if (explanation->verdict->status == VF_STATUS_ERROR || fixture->test_case)
        vf_write_source_start(out, fixture);
}

/* `cause` is NULL if the other fixtures are not known. */
static void write_cause(GString *out, const VfDifference *difference, const VfCause *cause)
{
    g_autofree char *text = cause ? vf_cause_text(cause) : vf_difference_text(difference);
    g_string_append(out, "cause: ");
    vf_append_visible(out, text);
    if (cause) {
        guint count = cause->rows->len;
        g_string_append_printf(out, " (%u fixture%s)", count, count == 1 ? "" : "s");
        if (cause->mark == VF_CAUSE_NEW)
            g_string_append(out, ", new");
        else if (cause->mark == VF_CAUSE_GROWN)
            g_string_append_printf(out, ", %u more than known", cause->unexpected);
    }
    g_string_append_c(out, '\n');
}

static bool is_about_any_errors(const VfDifference *difference)
{
    return vf_is_about_errors(difference, VF_ORACLE) || vf_is_about_errors(difference, VF_SUBJECT);
}

/* False if the wait was given up. */
static bool write_difference(const Explanation *explanation, const VfDifference *difference,
                             const VfCause *cause)
{
    VfItemPlace place = {0};
    if (!is_about_any_errors(difference) &&
        !vf_find_item_place(explanation->engine, explanation->verdict, explanation->items,
                            difference, explanation->wait, &place))
        return false;

    write_place(explanation, difference, place.item);
    vf_write_values(explanation, difference, &place);
    write_cause(explanation->out, difference, cause);
    return true;
}

/* Whether the side failed, or is a text side that complained or didn't exit 0. */
static bool has_failed(const Explanation *explanation, const VfDifference *difference, VfSide side)
{
    const VfVerdict *verdict = explanation->verdict;
    if (verdict->answers[side].entry.outcome == VF_FAILED)
        return true;
    if (!verdict->fixture->config->sides[side].is_text)
        return false;

    const VfSignature *signature = &difference->signature;
    if (signature->kind == VF_DIFFERENCE_MESSAGE && signature->side == side)
        return true;

    const GString *text = verdict->answers[side].result->text;
    const VfJson *root = vf_json_parse(explanation->arena, text->str, text->len, NULL);
    return vf_json_get(root, "signal") || vf_json_int(vf_json_get(root, "exit"), 0) != 0;
}

static void write_stderr(const Explanation *explanation, VfList differences)
{
    for (VfSide side = 0; side < VF_SIDE_COUNT; side++) {
        bool matters = false;
        for (guint i = 0; i < differences.len && !matters; i++)
            matters = has_failed(explanation, differences.at[i], side) ||
                      vf_is_about_errors(differences.at[i], side);
        if (matters)
            vf_write_stderr_lines(explanation, side, STDERR_LINES);
    }
}

static void write_commands(GString *out, VfEngine *engine, const VfFixture *fixture)
{
    for (VfSide side = 0; side < VF_SIDE_COUNT; side++) {
        const VfSideConfig *config = &fixture->config->sides[side];
        g_autofree char *name = vf_text_visible(config->name);
        VfOrigin origin = vf_side_origin(fixture, side);
        const VfCasePart *part = vf_expected_part(fixture, side);
        if (part && origin == VF_FROM_EXPECTED_FILE) {
            g_autofree char *place = g_strdup_printf("%s:%u", fixture->entry, part->line);
            g_string_append_printf(out, "%s is read from the case's '%s'", name, part->group);
            vf_append_line(out, ", at ", place);
        } else if (origin != VF_FROM_COMMAND) {
            const char *kind = origin == VF_FROM_SNAPSHOT ? "snapshot" : "expected file";
            g_autofree char *path = vf_side_file(fixture, side);
            g_string_append_printf(out, "%s is read from the %s", name, kind);
            vf_append_line(out, " ", path);
        }

        const VfSideConfig *filter = vf_side_filter(fixture->config, side);
        if (filter) {
            g_string_append(out, name);
            vf_append_line(out, " is shown after the filter ", filter->command);
        }
        if (!config->has_command)
            continue;

        g_autofree char *line = vf_side_shell_line(vf_engine_runner(engine), fixture, side);
        g_string_append_printf(out, "to run %s by hand:\n  %s\n", name, line);
    }
}

/* `causes` may be NULL. */
static const VfCause *cause_of(const GPtrArray *causes, const VfDifference *difference)
{
    for (guint i = 0; causes && i < causes->len; i++)
        if (vf_cause_covers(causes->pdata[i], difference))
            return causes->pdata[i];
    return NULL;
}

static bool is_like_any(VfList shown, const VfDifference *difference)
{
    VfSignature plain = vf_signature_without_values(&difference->signature);
    for (guint i = 0; i < shown.len; i++) {
        VfSignature other = vf_signature_without_values(&((VfDifference *)shown.at[i])->signature);
        if (vf_signature_equal(&plain, &other))
            return true;
    }
    return false;
}

/* The first difference of each kind. What is wrong comes before what was left out. */
static VfList choose_differences(VfArena *arena, VfList differences)
{
    VfList wrong = {0};
    VfList left_out = {0};
    for (guint i = 0; i < differences.len; i++) {
        const VfDifference *difference = differences.at[i];
        VfList *list = difference->signature.kind == VF_DIFFERENCE_PLACEHOLDER ? &left_out : &wrong;
        if (list->len < MAX_DIFFERENCES && !is_like_any(*list, difference))
            vf_list_push(arena, list, difference);
    }

    for (guint i = 0; i < left_out.len && wrong.len < MAX_DIFFERENCES; i++)
        vf_list_push(arena, &wrong, left_out.at[i]);
    return wrong;
}

/* Text sides have one cause, so the rest of what differs is shown as a diff of their outputs. */
static void write_output_diff(const Explanation *explanation)
{
    const VfSideConfig *configs = explanation->verdict->fixture->config->sides;
    const VfItems *items = explanation->items;
    if (!configs[VF_SUBJECT].is_text || items->is_rendered || items->items.len != 1)
        return;

    const VfItem *item = items->items.at[0];
    g_autoptr(GString) oracle = g_string_new(item->texts[VF_ORACLE]);
    g_autoptr(GString) subject = g_string_new(item->texts[VF_SUBJECT]);
    g_autofree char *oracle_name = vf_text_visible(configs[VF_ORACLE].name);
    g_autofree char *subject_name = vf_text_visible(configs[VF_SUBJECT].name);
    const GString *texts[] = {oracle, subject};
    const char *names[] = {oracle_name, subject_name};
    g_autoptr(GString) diff = g_string_new(NULL);
    vf_write_text_diff(diff, names, texts);

    size_t at = 0;
    for (int i = 0; i < OUTPUT_DIFF_LINES && at < diff->len; i++) {
        size_t length = vf_first_line_length(diff->str + at, diff->len - at);
        g_string_append(explanation->out, "  ");
        vf_text_append_cut(explanation->out, diff->str + at, length);
        g_string_append_c(explanation->out, '\n');
        at += length + 1;
    }
    if (at < diff->len)
        g_string_append(explanation->out, "  ... the diff has the rest\n");
}

static bool write_failure(const Explanation *explanation, const GPtrArray *causes)
{
    GString *out = explanation->out;
    VfList differences = vf_differences_of(explanation->arena, explanation->verdict);
    VfList shown = choose_differences(explanation->arena, differences);
    for (guint i = 0; i < shown.len; i++) {
        if (i > 0)
            g_string_append_c(out, '\n');
        if (!write_difference(explanation, shown.at[i], cause_of(causes, shown.at[i])))
            return false;
    }

    guint more = differences.len - shown.len;
    if (more > 0)
        g_string_append_printf(out, "... and %u more difference%s; the diff has all\n", more,
                               more == 1 ? "" : "s");
    write_output_diff(explanation);
    if (explanation->items->problem)
        vf_append_line(out, "note: ", explanation->items->problem);
    vf_write_version_notes(out, explanation->verdict);
    write_stderr(explanation, shown);
    return true;
}

static void write_agreement(GString *out, const VfVerdict *verdict)
{
    const char *hollow = vf_hollow_text(vf_hollow_kind(verdict));
    vf_append_line(out, "agree: ", hollow ? hollow : "both sides gave the same result");
}

bool vf_report_explanation(GString *out, VfEngine *engine, VfVerdict *verdict,
                           const GPtrArray *causes, const VfWait *wait)
{
    g_autoptr(VfItems) items = NULL;
    if (verdict->status != VF_STATUS_AGREE) {
        items = vf_items_of(engine, verdict, wait);
        if (!items)
            return false;
    }

    /* Neither side runs for a broken config or an excluded fixture. */
    if (vf_fixture_reason(verdict)) {
        vf_report_diff(out, verdict);
        return true;
    }

    g_autoptr(VfArena) arena = vf_arena_new();
    const Explanation explanation = {.out = out,
                                     .engine = engine,
                                     .wait = wait,
                                     .arena = arena,
                                     .verdict = verdict,
                                     .items = items};
    if (verdict->status == VF_STATUS_AGREE)
        write_agreement(out, verdict);
    else if (verdict->status == VF_STATUS_SKIP)
        vf_report_diff(out, verdict);
    else if (!write_failure(&explanation, causes))
        return false;

    g_string_append_c(out, '\n');
    write_commands(out, engine, verdict->fixture);
    return true;
}

static bool write_example(const Explanation *explanation, const VfCause *cause)
{
    VfList differences = vf_differences_of(explanation->arena, explanation->verdict);
    for (guint i = 0; i < differences.len; i++) {
        const VfDifference *difference = differences.at[i];
        if (!vf_signature_equal(&difference->signature, &cause->example_difference->signature))
            continue;
        if (!write_difference(explanation, difference, cause))
            return false;

        vf_write_version_notes(explanation->out, explanation->verdict);
        for (VfSide side = 0; side < VF_SIDE_COUNT; side++)
            if (has_failed(explanation, difference, side))
                vf_write_stderr_lines(explanation, side, BRIEF_STDERR_LINES);
        return true;
    }

    /* The example was run again, and no longer shows the cause. */
    write_cause(explanation->out, cause->example_difference, cause);
    return true;
}

bool vf_report_cause_explanation(GString *out, VfEngine *engine, const VfCause *cause,
                                 const VfWait *wait)
{
    /* The texts are loaded for just this moment, so that memory holds one fixture's at a time. */
    VfVerdict *verdict = (VfVerdict *)&cause->example->verdict;
    g_autoptr(VfItems) items = vf_items_of(engine, verdict, wait);
    g_autoptr(VfArena) arena = vf_arena_new();
    const Explanation explanation = {.out = out,
                                     .engine = engine,
                                     .wait = wait,
                                     .arena = arena,
                                     .verdict = verdict,
                                     .items = items};

    bool is_written = items && write_example(&explanation, cause);
    vf_verdict_unload(verdict);
    return is_written;
}
