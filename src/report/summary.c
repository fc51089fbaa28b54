/* A folder's verdicts in a few lines. */
#include "internal.h"

static const char *config_place(const VfEngine *engine, const VfConfig *config)
{
    const char *place = vf_path_below(config->folder, vf_suite_root(vf_engine_suite(engine)));
    return place && *place ? place : ".";
}

/* A config that governs no fixture, such as the default one above two suites, is not worth naming.
 */
static GPtrArray *configs_in_use(const VfListing *listing)
{
    GPtrArray *configs = g_ptr_array_new();
    g_autoptr(GHashTable) used = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < listing->fixtures->len; i++) {
        const VfConfig *config = ((VfFixture *)listing->fixtures->pdata[i])->config;
        if (g_hash_table_add(used, (void *)config))
            g_ptr_array_add(configs, (void *)config);
    }
    for (guint i = 0; i < listing->configs->len; i++) {
        const VfConfig *config = listing->configs->pdata[i];
        if (!g_hash_table_contains(used, config) && (config->problem || !listing->fixtures->len))
            g_ptr_array_add(configs, (void *)config);
    }
    return configs;
}

static char *vf_side_text(const VfSideConfig *side)
{
    return side->snapshot ? g_strconcat("the snapshot ", side->snapshot, NULL)
                          : g_strdup(side->command);
}

static void write_config(GString *out, const VfEngine *engine, const VfConfig *config,
                         bool is_alone)
{
    if (!is_alone) {
        vf_append_visible(g_string_append(out, "in "), config_place(engine, config));
        g_string_append(out, ":\n");
    }
    for (int side = 0; side < (config->problem ? 1 : VF_SIDE_COUNT); side++) {
        g_autofree char *source = vf_side_text(&config->sides[side]);
        g_string_append(out, is_alone ? "" : "  ");
        vf_append_visible(out, config->problem ? "broken config" : config->sides[side].name);
        vf_append_visible(g_string_append(out, ": "), config->problem ? config->problem : source);
        g_string_append_c(out, '\n');
    }
}

void vf_report_summary(GString *out, const VfEngine *engine, const VfVerdictTable *tally)
{
    const VfListing *listing = tally->listing;
    g_autoptr(GPtrArray) configs = configs_in_use(listing);
    for (guint i = 0; i < listing->left_out->len; i++) {
        vf_append_visible(g_string_append(out, "left out "), listing->left_out->pdata[i]);
        g_string_append_c(out, '\n');
    }
    for (guint i = 0; i < configs->len; i++)
        write_config(out, engine, configs->pdata[i], configs->len == 1);
    vf_report_hollow(out, tally);
    vf_report_counts(out, tally);
}

void vf_report_counts(GString *out, const VfVerdictTable *tally)
{
    const VfListing *listing = tally->listing;
    g_string_append_printf(out, "%u fixture%s", listing->fixtures->len,
                           listing->fixtures->len == 1 ? "" : "s");
    for (int status = 0; status < VF_STATUS_COUNT; status++)
        g_string_append_printf(out, "%s %u %s", status ? "," : ":", tally->counts[status],
                               vf_status_name(status));
    g_string_append_c(out, '\n');
}

static void put_config(VfJsonWriter *writer, const VfEngine *engine, const VfConfig *config)
{
    vf_json_open(writer, '{');
    vf_json_member(writer, "folder", config_place(engine, config));
    if (config->problem)
        vf_json_member(writer, "problem", config->problem);
    for (int side = 0; side < VF_SIDE_COUNT; side++) {
        vf_json_key(writer, side == VF_ORACLE ? "oracle" : "subject");
        vf_json_open(writer, '{');
        vf_json_member(writer, "name", config->sides[side].name);
        vf_json_member(writer, "command",
                       config->sides[side].has_command ? config->sides[side].command : NULL);
        if (config->sides[side].snapshot)
            vf_json_member(writer, "snapshot", config->sides[side].snapshot);
        vf_json_close(writer, '}');
    }
    vf_json_close(writer, '}');
}

void vf_write_summary_json(GString *out, const VfEngine *engine, const VfVerdictTable *tally)
{
    VfJsonWriter writer = {.out = out};
    g_autoptr(GPtrArray) configs = configs_in_use(tally->listing);
    vf_json_open(&writer, '{');
    vf_json_member_int(&writer, "fixtures", tally->listing->fixtures->len);
    for (int status = 0; status < VF_STATUS_COUNT; status++)
        vf_json_member_int(&writer, vf_status_name(status), tally->counts[status]);
    vf_put_hollow_counts(&writer, tally);
    vf_json_key(&writer, "configs");
    vf_json_open(&writer, '[');
    for (guint i = 0; i < configs->len; i++)
        put_config(&writer, engine, configs->pdata[i]);
    vf_json_close(&writer, ']');
    vf_json_key(&writer, "left_out");
    vf_json_open(&writer, '[');
    for (guint i = 0; i < tally->listing->left_out->len; i++)
        vf_json_put_string(&writer, tally->listing->left_out->pdata[i]);
    vf_json_close(&writer, ']');
    vf_json_close(&writer, '}');
}

void vf_write_failing(GString *out, G_GNUC_UNUSED const VfEngine *engine,
                      const VfVerdictTable *tally)
{
    for (guint i = 0; i < tally->listing->fixtures->len; i++) {
        const VfVerdict *verdict = &tally->rows[i].verdict;
        if (!vf_status_fails(verdict->status))
            continue;
        vf_append_visible(out, verdict->fixture->path);
        g_string_append_c(out, '\n');
    }
}
