/* Whether each side ran, what made it run, and what it depends on. */
#include "internal.h"

/* That a folder on the way is no link, or that an output can be written. */
static bool goes_without_saying(const VfInput *input)
{
    if (input->query == VF_QUERY_WRITABLE)
        return input->type == VF_ABSENT;
    return input->query == VF_QUERY_LINK && input->type == VF_FOLDER;
}

static void write_remarks(GString *out, const VfResult *result)
{
    g_auto(GStrv) lines = g_strsplit(result->remarks ? result->remarks : "", "\n", -1);
    for (char **line = lines; *line && **line; line++) {
        g_string_append(out, "  ");
        vf_append_visible(out, *line);
        g_string_append_c(out, '\n');
    }
}

static void write_inputs(GString *out, const VfEngine *engine, const char *heading,
                         GPtrArray *const *groups, int count)
{
    g_autoptr(GHashTable) written = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (int group = 0; group < count; group++) {
        for (guint i = 0; i < groups[group]->len; i++) {
            const VfInput *input = groups[group]->pdata[i];
            if (goes_without_saying(input))
                continue;
            char *name = vf_input_name(vf_runner_folders(vf_engine_runner(engine)), input);
            if (!g_hash_table_size(written))
                g_string_append_printf(out, "  %s:\n", heading);
            if (!g_hash_table_add(written, name))
                continue;
            vf_append_visible(g_string_append(out, "    "), name);
            g_string_append(out, input->type == VF_ABSENT && input->base != VF_BASE_LABEL
                                     ? " (absent)\n"
                                     : "\n");
        }
    }
}

static void write_side(GString *out, const VfEngine *engine, const VfSideConfig *config,
                       const VfAnswer *answer)
{
    const VfResult *result = answer->result;
    vf_append_visible(out, config->name);
    if (config->snapshot) {
        vf_append_visible(g_string_append(out, ": read from the snapshot "), config->snapshot);
        g_string_append_c(out, '\n');
        return;
    }
    if (!result->run_reason)
        vf_append_visible(g_string_append(out, ": did not run: "),
                          result->reason ? result->reason : "");
    else
        vf_append_visible(g_string_append(out, answer->ran ? ": ran, because "
                                                           : ": cached; it was computed because "),
                          result->run_reason);
    vf_append_visible(g_string_append(out, "\n  command: "), config->command);
    g_string_append_c(out, '\n');
    if (!result->inputs[VF_OWN_FILES]->len)
        return;
    write_remarks(out, result);
    if (result->cache_policy == VF_TRANSIENT)
        g_string_append(out, "  This result is not stored, so the side will run again.\n");
    write_inputs(out, engine, "depends on", result->inputs, VF_PROJECT_INPUTS);
    write_inputs(out, engine, result->observed ? "and was seen to use" : "and on",
                 result->inputs + VF_PROJECT_INPUTS, VF_INPUT_GROUP_COUNT - VF_PROJECT_INPUTS);
}

void vf_report_why(GString *out, const VfEngine *engine, const VfVerdict *verdict)
{
    for (int side = 0; side < VF_SIDE_COUNT; side++)
        write_side(out, engine, &verdict->fixture->config->sides[side], &verdict->answers[side]);
}
