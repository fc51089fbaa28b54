/* Whether each side ran, what made it run, and what it depends on. */
#include "internal.h"

/* Every run depends on the folders on its way being no links, and on being able to create its
 * outputs. Listing that would hide the rest. */
static bool is_routine(const VfInput *input)
{
    if (input->query == VF_QUERY_WRITABLE)
        return input->type == VF_ABSENT;
    return input->query == VF_QUERY_LINK && input->type == VF_FOLDER;
}

static void write_remarks(GString *out, const VfResult *result)
{
    if (!result->remarks)
        return;

    g_auto(GStrv) lines = g_strsplit(result->remarks, "\n", -1);
    for (char **line = lines; *line && **line; line++)
        vf_append_line(out, "  ", *line);
}

/* `written` holds the names that are in the list already. */
static void append_inputs(GString *list, GHashTable *written, const VfEngine *engine,
                          const GPtrArray *inputs)
{
    const VfFolders *folders = vf_runner_folders(vf_engine_runner(engine));
    for (guint i = 0; i < inputs->len; i++) {
        const VfInput *input = inputs->pdata[i];
        if (is_routine(input))
            continue;

        char *name = vf_input_name(folders, input);
        bool is_new = g_hash_table_add(written, name);
        if (!is_new)
            continue;

        g_string_append(list, "    ");
        vf_append_visible(list, name);
        if (input->type == VF_ABSENT && input->base != VF_BASE_LABEL)
            g_string_append(list, " (absent)");
        g_string_append_c(list, '\n');
    }
}

/* Writes two groups of inputs as one list, or nothing if that is empty. */
static void write_inputs(GString *out, const VfEngine *engine, const char *heading,
                         const GPtrArray *first, const GPtrArray *second)
{
    g_autoptr(GHashTable) written = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GString) list = g_string_new(NULL);
    append_inputs(list, written, engine, first);
    append_inputs(list, written, engine, second);

    if (list->len > 0)
        g_string_append_printf(out, "  %s:\n%s", heading, list->str);
}

static void write_run_reason(GString *out, const VfAnswer *answer)
{
    const VfResult *result = answer->result;
    if (!result->run_reason)
        vf_append_line(out, ": did not run: ", result->reason ? result->reason : "");
    else if (answer->ran)
        vf_append_line(out, ": ran, because ", result->run_reason);
    else
        vf_append_line(out, ": cached; it was computed because ", result->run_reason);
}

static void write_side(GString *out, const VfEngine *engine, const VfSideConfig *config,
                       const VfAnswer *answer)
{
    vf_append_visible(out, config->name);
    if (config->snapshot) {
        vf_append_line(out, ": read from the snapshot ", config->snapshot);
        return;
    }
    if (answer->origin == VF_FROM_EXPECTED_FILE) {
        vf_append_line(out, ": read from the expected file ", config->expected);
        return;
    }

    write_run_reason(out, answer);
    vf_append_line(out, "  command: ", config->command);

    const VfResult *result = answer->result;
    GPtrArray *const *inputs = result->inputs;
    if (inputs[VF_OWN_FILES]->len == 0)
        return;

    write_remarks(out, result);
    if (result->cache_policy == VF_TRANSIENT && result->failure.kind != VF_FAILURE_FILTER)
        g_string_append(out, "  This result is not stored, so the side will run again.\n");

    write_inputs(out, engine, "depends on", inputs[VF_OWN_FILES], inputs[VF_TOOL_PARTS]);
    write_inputs(out, engine, result->observed ? "and was seen to use" : "and on",
                 inputs[VF_PROJECT_INPUTS], inputs[VF_SYSTEM_INPUTS]);
}

void vf_report_why(GString *out, const VfEngine *engine, const VfVerdict *verdict)
{
    for (VfSide side = 0; side < VF_SIDE_COUNT; side++) {
        write_side(out, engine, &verdict->fixture->config->sides[side], &verdict->answers[side]);

        const VfSideConfig *filter = vf_side_filter(verdict->fixture->config, side);
        if (filter)
            vf_append_line(out, "  filter: ", filter->command);
    }
}
