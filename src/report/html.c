/* A check as one HTML file, with no script and nothing to fetch. */
#include "internal.h"

enum {
    MAX_CAUSES = 50
};

static const char HEAD[] =
    "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src "
    "'unsafe-inline'\">\n"
    "<meta name=\"viewport\" content=\"width=device-width\">\n<title>verdictfs "
    "report</title>\n<style>\n"
    ":root { color-scheme: light dark; font-family: system-ui, sans-serif }\n"
    "body { margin: 2em }\n"
    "th, td { padding: .15em .8em; text-align: right }\n"
    "th:first-child, td:first-child { text-align: left; padding-left: 0 }\n"
    "pre, .source { overflow: auto; margin: .5em 0; padding: .6em; background: #8881 }\n"
    "summary { cursor: pointer; padding: .15em 0 }\n"
    "summary b { display: inline-block; width: 4.5em }\n"
    ".pair { display: grid; grid-template-columns: 1fr 1fr; gap: 1em }\n"
    ".pair > * { max-height: 40em; white-space: pre-wrap; overflow-wrap: anywhere }\n"
    ".source { font-family: monospace }\n"
    "del { background: #f003; text-decoration: none }\n"
    "ins { background: #0c03; text-decoration: none }\n"
    "mark { background: #fc05; color: inherit }\n"
    "small { opacity: .6; user-select: none }\n"
    "</style>\n<h1>verdictfs report</h1>\n";

static void append_name(GString *out, const char *name)
{
    vf_append_markup(out, name, strlen(name), /*multiline=*/false);
}

static void write_preformatted(GString *out, const char *text)
{
    g_string_append(out, "<pre>");
    vf_append_markup(out, text, strlen(text), /*multiline=*/true);
    g_string_append(out, "</pre>\n");
}

static void write_folder(GString *out, const char *folder, const guint counts[VF_STATUS_COUNT])
{
    g_string_append(out, "<tr><td>");
    append_name(out, folder);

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
    g_string_append(out, "<h2>Folders</h2>\n<table>\n<tr><th>folder");
    for (VfStatus status = 0; status < VF_STATUS_COUNT; status++)
        g_string_append_printf(out, "<th>%s", vf_status_name(status));
    g_string_append(out, "<th>pass rate\n");

    g_autoptr(GHashTable) by_folder = count_by_folder(table);
    guint count;
    g_autofree void **folders = g_hash_table_get_keys_as_array(by_folder, &count);
    qsort(folders, count, sizeof *folders, vf_text_compare);

    write_folder(out, "(all)", table->counts);
    for (guint i = 0; i < count; i++)
        write_folder(out, folders[i], g_hash_table_lookup(by_folder, folders[i]));
    g_string_append(out, "</table>\n");
}

static void write_causes(GString *out, const VfVerdictTable *table)
{
    g_autoptr(GString) causes = g_string_new(NULL);
    vf_report_causes(causes, table, MAX_CAUSES);

    g_string_append(out, "<h2>Causes</h2>\n");
    write_preformatted(out, causes->len > 0 ? causes->str : "None.");
}

static void write_section(GString *out, const char *title, const GString *body)
{
    if (body->len > 0)
        g_string_append_printf(out, "<h2>%s</h2>\n%s", title, body->str);
}

static void write_fixtures(GString *out, const VfCheckReport *report)
{
    g_autoptr(GString) failing = g_string_new(NULL);
    g_autoptr(GString) accepted = g_string_new(NULL);
    for (guint i = 0; i < report->table->row_count; i++) {
        GString *section = vf_check_report_fails(report, i) ? failing : accepted;
        vf_write_html_fixture(section, report, i);
    }

    write_section(out, "Fixtures that fail the check", failing);
    write_section(out, "Known failures and skips", accepted);
}

static void write_stale_entries(GString *out, const GPtrArray *stale_entries)
{
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; i < stale_entries->len; i++) {
        const VfStaleEntry *stale = stale_entries->pdata[i];
        g_string_append(list, "<p><b>gone</b> ");
        append_name(list, stale->fixture);
    }
    write_section(out, "Left behind", list);
}

void vf_report_html(GString *out, const VfCheckReport *report)
{
    g_autoptr(GString) summary = g_string_new(NULL);
    vf_report_summary(summary, report->engine, report->table);

    g_string_append(out, HEAD);
    write_preformatted(out, summary->str);
    write_folders(out, report->table);
    write_causes(out, report->table);
    write_fixtures(out, report);
    write_stale_entries(out, report->stale_entries);
    g_string_append(out, "\n</html>\n");
}
