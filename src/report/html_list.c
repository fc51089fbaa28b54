/* The fixtures of the HTML report. Each is in a `noscript`, which a browser reads as one string and
 * the page's script draws when it is wanted. Where scripts are forbidden, all are shown. */
#include "html.h"

enum {
    /* Once the page is this large, only the examples of causes get more than their line. */
    MAX_PAGE_BYTES = 64 << 20
};

typedef enum {
    GROUP_FAILING,
    GROUP_ACCEPTED,
    GROUP_AGREEING,
    GROUP_COUNT,
} Group;

static const struct {
    const char *name, *title;
} GROUPS[] = {
    [GROUP_FAILING] = {.name = "failing", .title = "Fixtures that fail the check"},
    [GROUP_ACCEPTED] = {.name = "accepted", .title = "Known failures and skips"},
    [GROUP_AGREEING] = {.name = "agreeing", .title = "Fixtures that agree"},
};

static Group group_of(const VfCheckReport *report, guint index)
{
    if (vf_check_report_fails(report, index))
        return GROUP_FAILING;

    bool agrees = report->table->rows[index].verdict.status == VF_STATUS_AGREE;
    if (agrees && !vf_check_report_remark(report, index))
        return GROUP_AGREEING;
    return GROUP_ACCEPTED;
}

/* Maps each VfRow that has causes to an array of them. */
static GHashTable *index_by_row(const GPtrArray *causes)
{
    GHashTable *by_row = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < causes->len; i++) {
        VfCause *cause = causes->pdata[i];
        for (guint j = 0; j < cause->rows->len; j++) {
            GPtrArray *own = g_hash_table_lookup(by_row, cause->rows->pdata[j]);
            if (!own) {
                own = g_ptr_array_new();
                g_hash_table_insert(by_row, cause->rows->pdata[j], own);
            }
            g_ptr_array_add(own, cause);
        }
    }
    return by_row;
}

static bool is_example(const VfRow *row, const GPtrArray *causes)
{
    for (guint i = 0; causes && i < causes->len; i++)
        if (((const VfCause *)causes->pdata[i])->example == row)
            return true;
    return false;
}

static void write_data(GString *out, const char *key, const char *value)
{
    g_string_append_printf(out, " data-%s=\"", key);
    vf_append_html_name(out, value);
    g_string_append_c(out, '"');
}

/* What the filters go by. */
static void write_filter_data(GString *out, const VfVerdict *verdict, const GPtrArray *causes)
{
    g_autofree char *name = vf_fixture_name(verdict->fixture);
    write_data(out, "name", name);
    write_data(out, "status", vf_status_name(verdict->status));
    if (verdict->fixture->variant)
        write_data(out, "variant", verdict->fixture->variant);
    if (!causes)
        return;

    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < causes->len; i++)
        g_string_append_printf(names, "%s ", ((const VfCause *)causes->pdata[i])->name);
    write_data(out, "causes", g_strchomp(names->str));
}

static void write_times(GString *out, const VfVerdict *verdict)
{
    g_autoptr(GString) times = g_string_new(NULL);
    for (VfSide side = 0; side < VF_SIDE_COUNT; side++) {
        double seconds = vf_side_seconds(verdict, side);
        if (seconds == 0)
            continue;

        if (times->len > 0)
            g_string_append(times, ", ");
        g_string_append_printf(times, "%s %s s", verdict->fixture->config->sides[side].name,
                               vf_seconds_text(seconds).text);
    }
    write_data(out, "times", times->str);
}

static void write_line(GString *out, const VfCheckReport *report, guint index)
{
    const VfVerdict *verdict = &report->table->rows[index].verdict;
    const char *status = vf_status_name(verdict->status);
    const char *remark = vf_check_report_remark(report, index);

    g_string_append(out, "<summary");
    write_times(out, verdict);
    g_string_append_printf(out, "><b class=\"%s\">%s</b> ", status, status);
    vf_append_html_name(out, verdict->fixture->path);
    if (remark)
        g_string_append_printf(out, " <small>%s</small>", remark);
    g_string_append(out, "</summary>");
}

static void write_row(GString *out, const VfCheckReport *report, guint index, Group group,
                      const GPtrArray *causes)
{
    const VfRow *row = &report->table->rows[index];
    g_string_append_printf(out, "<noscript class=\"%s\"", GROUPS[group].name);
    write_filter_data(out, &row->verdict, causes);
    g_string_append(out, "><details>");
    write_line(out, report, index);

    if (group == GROUP_AGREEING)
        g_string_append(out, "<p>Both sides gave the same result.</p>");
    else if (out->len < MAX_PAGE_BYTES || is_example(row, causes))
        vf_write_html_details(out, report->engine, row, causes);
    else
        g_string_append(out,
                        "<p>[cut: the report is full; see <code>verdictfs explain</code>]</p>");
    g_string_append(out, "</details></noscript>\n");
}

void vf_write_html_list(GString *out, const VfCheckReport *report, const GPtrArray *causes)
{
    const VfVerdictTable *table = report->table;
    g_autoptr(GHashTable) causes_by_row = index_by_row(causes);
    g_autofree Group *groups = g_new(Group, table->row_count);
    for (guint i = 0; i < table->row_count; i++)
        groups[i] = group_of(report, i);

    for (Group group = 0; group < GROUP_COUNT; group++) {
        bool has_title = false;
        for (guint i = 0; i < table->row_count; i++) {
            if (groups[i] != group)
                continue;

            if (!has_title)
                g_string_append_printf(out, "<h2 id=\"%s\">%s</h2>\n", GROUPS[group].name,
                                       GROUPS[group].title);
            has_title = true;
            write_row(out, report, i, group, g_hash_table_lookup(causes_by_row, &table->rows[i]));
        }
    }
}
