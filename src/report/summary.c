/* A folder's verdicts in a few lines, or as JSON. */
#include "internal.h"

char *vf_fixture_name(const VfFixture *fixture)
{
    size_t length = strlen(fixture->path);
    if (fixture->variant)
        length -= strlen("/") + strlen(fixture->variant);
    return g_strndup(fixture->path, length);
}

static const char *folder_in_corpus(const VfEngine *engine, const VfConfig *config)
{
    const char *path = vf_path_below(config->folder, vf_suite_root(vf_engine_suite(engine)));
    return path && *path ? path : ".";
}

/* A config that governs no fixture, such as the default one above two suites, is named only if it
 * is broken, or if there are no fixtures at all. */
static GPtrArray *configs_to_name(const VfListing *listing)
{
    GPtrArray *configs = g_ptr_array_new();
    g_autoptr(GHashTable) in_use = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < listing->fixtures->len; i++) {
        const VfFixture *fixture = listing->fixtures->pdata[i];
        bool is_new = g_hash_table_add(in_use, (void *)fixture->config);
        if (is_new)
            g_ptr_array_add(configs, (void *)fixture->config);
    }

    for (guint i = 0; i < listing->configs->len; i++) {
        const VfConfig *config = listing->configs->pdata[i];
        if (g_hash_table_contains(in_use, config))
            continue;
        if (config->problem || listing->fixtures->len == 0)
            g_ptr_array_add(configs, (void *)config);
    }
    return configs;
}

/* Either may be NULL. */
static bool is_same_filter(const VfSideConfig *a, const VfSideConfig *b)
{
    return a && b && g_str_equal(a->command, b->command);
}

/* Says what makes a pass mean more or less than the same exit status and stdout. */
static void write_comparison(GString *out, const VfConfig *config, const char *indent)
{
    if (config->capture != VF_DEFAULT_CAPTURE) {
        g_autofree char *capture = vf_capture_text(config->capture);
        g_string_append_printf(out, "%scapture: %s\n", indent, capture);
    }

    const VfSideConfig *oracle_filter = vf_side_filter(config, VF_ORACLE);
    if (is_same_filter(oracle_filter, vf_side_filter(config, VF_SUBJECT))) {
        g_string_append(out, indent);
        vf_append_line(out, "filter: ", oracle_filter->command);
        return;
    }

    for (VfSide side = 0; side < VF_SIDE_COUNT; side++) {
        const VfSideConfig *filter = vf_side_filter(config, side);
        if (!filter)
            continue;
        g_string_append_printf(out, "%sfilter of ", indent);
        vf_append_visible(out, config->sides[side].name);
        vf_append_line(out, ": ", filter->command);
    }
}

static void write_origin(GString *out, const VfSideConfig *side)
{
    if (side->snapshot) {
        vf_append_line(out, ": the snapshot ", side->snapshot);
    } else if (!side->expected) {
        vf_append_line(out, ": ", side->command);
    } else if (!side->has_command) {
        vf_append_line(out, ": the file ", side->expected);
    } else {
        g_autofree char *both = g_strconcat(side->expected, ", or else ", side->command, NULL);
        vf_append_line(out, ": the file ", both);
    }
}

static void write_config(GString *out, const VfConfig *config, const char *indent)
{
    if (config->problem) {
        g_string_append(out, indent);
        vf_append_line(out, "broken config: ", config->problem);
        return;
    }

    for (VfSide side = 0; side < VF_SIDE_COUNT; side++) {
        const VfSideConfig *side_config = &config->sides[side];
        g_string_append(out, indent);
        vf_append_visible(out, side_config->name);
        write_origin(out, side_config);
    }
    write_comparison(out, config, indent);
}

static void write_configs(GString *out, const VfEngine *engine, const VfListing *listing)
{
    g_autoptr(GPtrArray) configs = configs_to_name(listing);
    if (configs->len == 1) {
        write_config(out, configs->pdata[0], "");
        return;
    }

    for (guint i = 0; i < configs->len; i++) {
        const VfConfig *config = configs->pdata[i];
        g_string_append(out, "in ");
        vf_append_visible(out, folder_in_corpus(engine, config));
        if (config->variant) {
            g_string_append(out, ", for the variant ");
            vf_append_visible(out, config->variant);
        }
        g_string_append(out, ":\n");
        write_config(out, config, "  ");
    }
}

static void write_not_done(GString *out, const VfVerdictTable *table)
{
    if (table->not_done == 0)
        return;
    g_string_append_printf(out,
                           "not done: %u of %u `differ` only where a side left something out\n",
                           table->not_done, table->counts[VF_STATUS_DIFFER]);
}

void vf_report_summary(GString *out, const VfEngine *engine, const VfVerdictTable *table)
{
    const GPtrArray *left_out = table->listing->left_out;
    for (guint i = 0; i < left_out->len; i++)
        vf_append_line(out, "left out ", left_out->pdata[i]);

    write_configs(out, engine, table->listing);
    vf_report_hollow(out, table);
    if (table->has_items)
        vf_write_item_totals(out, table);
    write_not_done(out, table);
    vf_write_variant_counts(out, table);
    vf_report_counts(out, table);
}

void vf_report_counts(GString *out, const VfVerdictTable *table)
{
    g_string_append_printf(out, "%u fixture%s", table->row_count, table->row_count == 1 ? "" : "s");
    vf_write_status_counts(out, table->counts);
}

void vf_report_not_run(GString *out, const VfCheckReport *report)
{
    guint count = report->not_run->len;
    if (count > 0)
        g_string_append_printf(out, "stopped early: %u fixture%s not run\n", count,
                               count == 1 ? " was" : "s were");
}

void vf_write_status_counts(GString *out, const guint counts[VF_STATUS_COUNT])
{
    const char *separator = ": ";
    for (VfStatus status = 0; status < VF_STATUS_COUNT; status++) {
        g_string_append_printf(out, "%s%u %s", separator, counts[status], vf_status_name(status));
        separator = ", ";
    }
    g_string_append_c(out, '\n');
}

static void put_side(VfJsonWriter *writer, const VfSideConfig *side, const VfSideConfig *filter)
{
    vf_json_open(writer, '{');
    vf_json_member(writer, "name", side->name);
    vf_json_member(writer, "command", side->has_command ? side->command : NULL);
    if (side->snapshot)
        vf_json_member(writer, "snapshot", side->snapshot);
    if (side->expected)
        vf_json_member(writer, "expected", side->expected);
    if (filter)
        vf_json_member(writer, "filter", filter->command);
    vf_json_close(writer, '}');
}

void vf_put_filters(VfJsonWriter *writer, const VfConfig *config)
{
    if (!vf_side_filter(config, VF_ORACLE) && !vf_side_filter(config, VF_SUBJECT))
        return;

    vf_json_key(writer, "filter");
    vf_json_open(writer, '{');
    for (VfSide side = 0; side < VF_SIDE_COUNT; side++) {
        const VfSideConfig *filter = vf_side_filter(config, side);
        if (filter)
            vf_json_member(writer, vf_side_key(side), filter->command);
    }
    vf_json_close(writer, '}');
}

static void put_config(VfJsonWriter *writer, const VfEngine *engine, const VfConfig *config)
{
    vf_json_open(writer, '{');
    vf_json_member(writer, "folder", folder_in_corpus(engine, config));
    if (config->variant)
        vf_json_member(writer, "variant", config->variant);
    if (config->problem)
        vf_json_member(writer, "problem", config->problem);
    if (config->capture != VF_DEFAULT_CAPTURE) {
        g_autofree char *capture = vf_capture_text(config->capture);
        vf_json_member(writer, "capture", capture);
    }

    for (VfSide side = 0; side < VF_SIDE_COUNT; side++) {
        vf_json_key(writer, vf_side_key(side));
        put_side(writer, &config->sides[side], vf_side_filter(config, side));
    }
    vf_json_close(writer, '}');
}

void vf_write_summary_json(GString *out, const VfEngine *engine, const VfVerdictTable *table)
{
    VfJsonWriter writer = {.out = out};
    vf_json_open(&writer, '{');
    vf_json_member_int(&writer, "fixtures", table->row_count);
    for (VfStatus status = 0; status < VF_STATUS_COUNT; status++)
        vf_json_member_int(&writer, vf_status_name(status), table->counts[status]);
    if (table->not_done > 0)
        vf_json_member_int(&writer, "not_done", table->not_done);
    vf_put_hollow_counts(&writer, table);
    vf_put_variant_counts(&writer, table);

    g_autoptr(GPtrArray) configs = configs_to_name(table->listing);
    vf_json_key(&writer, "configs");
    vf_json_open(&writer, '[');
    for (guint i = 0; i < configs->len; i++)
        put_config(&writer, engine, configs->pdata[i]);
    vf_json_close(&writer, ']');

    const GPtrArray *left_out = table->listing->left_out;
    vf_json_key(&writer, "left_out");
    vf_json_open(&writer, '[');
    for (guint i = 0; i < left_out->len; i++)
        vf_json_put_string(&writer, left_out->pdata[i]);
    vf_json_close(&writer, ']');

    vf_json_close(&writer, '}');
}

void vf_write_failing(GString *out, G_GNUC_UNUSED const VfEngine *engine,
                      const VfVerdictTable *table)
{
    for (guint i = 0; i < table->row_count; i++) {
        const VfVerdict *verdict = &table->rows[i].verdict;
        if (vf_status_fails(verdict->status))
            vf_append_line(out, "", verdict->fixture->path);
    }
}
