/* A check as one HTML file, with nothing to fetch. */
#include "html.h"

extern const char HTML_CSS[], HTML_FILTERS_HTML[], HTML_LIST_JS[], HTML_SIDES_JS[];

enum {
    MAX_OPEN_PANEL_LINES = 1000, /* a longer panel starts folded, since laying it out takes time */
    SHA256_BYTES = 32,
};

static char *sha256_in_base64(const char *text)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(checksum, (const guchar *)text, -1);

    guint8 digest[SHA256_BYTES];
    gsize length = sizeof digest;
    g_checksum_get_digest(checksum, digest, &length);
    return g_base64_encode(digest, length);
}

/* The policy lets no script run but ours, and lets nothing be fetched. */
static void write_head(GString *out)
{
    g_autofree char *script = g_strconcat(HTML_SIDES_JS, HTML_LIST_JS, NULL);
    g_autofree char *hash = sha256_in_base64(script);
    g_string_append_printf(
        out,
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
        "style-src 'unsafe-inline'; script-src 'sha256-%s'\">\n"
        "<meta name=\"viewport\" content=\"width=device-width\">\n"
        "<title>verdictfs report</title>\n<style>\n%s</style>\n<script>%s</script>\n",
        hash, HTML_CSS, script);
}

static void open_panel(GString *out, const char *id, const char *title, guint line_count)
{
    g_string_append_printf(out, "<details id=\"%s\"%s><summary>%s</summary><div>\n", id,
                           line_count <= MAX_OPEN_PANEL_LINES ? " open" : "", title);
}

/* `folder` is NULL for the whole corpus. */
static void write_folder(GString *out, const char *folder, const guint counts[VF_STATUS_COUNT])
{
    g_string_append(out, "<tr><td>");
    if (folder) {
        g_string_append(out, "<button name=\"folder\" value=\"");
        vf_append_html_name(out, folder);
        g_string_append(out, "\">");
        vf_append_html_name(out, folder);
        g_string_append(out, "</button>");
    } else {
        g_string_append(out, "<button name=\"folder\">(all)</button>");
    }

    guint tested = 0;
    for (VfStatus status = 0; status < VF_STATUS_COUNT; status++) {
        g_string_append_printf(out, "<td>%u", counts[status]);
        if (status != VF_STATUS_SKIP)
            tested += counts[status];
    }

    if (tested > 0) {
        guint agreeing = counts[VF_STATUS_AGREE];
        guint percent = (guint)(100ULL * agreeing / tested);
        g_string_append_printf(out, "<td>%u%% <meter max=\"%u\" value=\"%u\"></meter>", percent,
                               tested, agreeing);
    }
    g_string_append_c(out, '\n');
}

/* Maps the path of each folder to its counts by status, which take in all below it. */
static GHashTable *count_by_folder(const VfVerdictTable *table)
{
    GHashTable *by_folder = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (guint i = 0; i < table->row_count; i++) {
        const VfVerdict *verdict = &table->rows[i].verdict;
        g_autofree char *path = vf_fixture_name(verdict->fixture);

        for (char *slash = strrchr(path, '/'); slash; slash = strrchr(path, '/')) {
            *slash = '\0';
            guint *counts = g_hash_table_lookup(by_folder, path);
            if (!counts) {
                counts = g_new0(guint, VF_STATUS_COUNT);
                g_hash_table_insert(by_folder, g_strdup(path), counts);
            }
            counts[verdict->status]++;
        }
    }
    return by_folder;
}

static void write_folders(GString *out, const VfVerdictTable *table)
{
    g_autoptr(GHashTable) by_folder = count_by_folder(table);
    guint count;
    g_autofree void **folders = g_hash_table_get_keys_as_array(by_folder, &count);
    qsort(folders, count, sizeof *folders, vf_text_compare);

    open_panel(out, "folders", "Folders", count);
    g_string_append(out, "<table>\n<tr><th>folder");
    for (VfStatus status = 0; status < VF_STATUS_COUNT; status++)
        g_string_append_printf(out, "<th>%s", vf_status_name(status));
    g_string_append(out, "<th>pass rate\n");

    write_folder(out, NULL, table->counts);
    for (guint i = 0; i < count; i++)
        write_folder(out, folders[i], g_hash_table_lookup(by_folder, folders[i]));
    g_string_append(out, "</table></div></details>\n");
}

static void write_cause(GString *out, const VfCause *cause)
{
    g_string_append_printf(out, "<li><span>%u</span> <span>%u</span> <div>", cause->fixes,
                           cause->rows->len);
    if (cause->mark != VF_CAUSE_UNMARKED)
        g_string_append_printf(out, "<b class=\"error\">%s</b> ", vf_cause_mark_name(cause->mark));

    g_autofree char *text = vf_cause_text(cause);
    g_string_append(out, "<button name=\"cause\" value=\"");
    vf_append_html_name(out, cause->name);
    g_string_append(out, "\">");
    vf_append_html_name(out, text);
    g_string_append(out, "</button> <small>smallest: ");
    vf_append_html_name(out, cause->example->verdict.fixture->path);
    g_string_append(out, "</small></div>\n");
}

static void write_causes(GString *out, const GPtrArray *causes)
{
    if (causes->len == 0)
        return;

    open_panel(out, "causes", "Causes", causes->len);
    g_string_append(out, "<ul>\n<li><span>fixes</span> <span>in</span> <div>cause</div>\n");
    for (guint i = 0; i < causes->len; i++)
        write_cause(out, causes->pdata[i]);
    g_string_append(out, "</ul></div></details>\n");
}

static void write_path(GString *out, const char *label, const char *path)
{
    g_string_append_printf(out, "<p><b>%s</b> ", label);
    vf_append_html_name(out, path);
    g_string_append(out, "</p>\n");
}

static void write_fixtures_without_rows(GString *out, const VfCheckReport *report)
{
    const GPtrArray *stale_entries = report->stale_entries;
    if (stale_entries->len > 0) {
        open_panel(out, "stale", "Left behind", stale_entries->len);
        for (guint i = 0; i < stale_entries->len; i++)
            write_path(out, "gone", ((const VfStaleEntry *)stale_entries->pdata[i])->fixture);
        g_string_append(out, "</div></details>\n");
    }

    if (report->not_run->len > 0) {
        open_panel(out, "not-run", "Not run, as the check stopped early", report->not_run->len);
        for (guint i = 0; i < report->not_run->len; i++)
            write_path(out, "not run", report->not_run->pdata[i]);
        g_string_append(out, "</div></details>\n");
    }
}

void vf_report_html(GString *out, const VfCheckReport *report)
{
    g_autoptr(GPtrArray) causes = vf_known_failures_causes(report->known, report->table);
    g_autoptr(GString) summary = g_string_new(NULL);
    vf_report_summary(summary, report->engine, report->table);
    vf_report_slowest(summary, report->table);

    write_head(out);
    g_string_append(out, "<h1>verdictfs report</h1>\n");
    vf_write_html_pre(out, summary->str);

    g_string_append(out, "<div id=\"panels\">\n");
    write_causes(out, causes);
    write_folders(out, report->table);
    write_fixtures_without_rows(out, report);
    g_string_append(out, "</div>\n");

    g_string_append(out, HTML_FILTERS_HTML);
    vf_write_html_list(out, report, causes);
    g_string_append(out, "<button id=\"more\" hidden>Show more</button>\n</html>\n");
}
