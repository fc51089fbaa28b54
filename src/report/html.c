/* A report in one file, with no script and nothing to fetch. */
#include "internal.h"

enum {
    LONGEST_SOURCE = 32 << 10,
    LINES_ABOVE_MARK = 15,
    MOST_CAUSES = 50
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

static void put(GString *out, const char *text, bool multiline)
{
    vf_append_markup(out, text, strlen(text), multiline);
}

static void write_folder(GString *out, const char *folder, const guint *counts)
{
    guint total = 0;
    put(g_string_append(out, "<tr><td>"), folder, false);
    for (int status = 0; status < VF_STATUS_COUNT; status++) {
        g_string_append_printf(out, "<td>%u", counts[status]);
        total += status == VF_STATUS_SKIP ? 0 : counts[status];
    }
    if (total)
        g_string_append_printf(out, "<td>%u%% <meter max=\"%u\" value=\"%u\"></meter>",
                               (guint)(100ULL * counts[VF_STATUS_AGREE] / total), total,
                               counts[VF_STATUS_AGREE]);
    g_string_append_c(out, '\n');
}

static void write_folders(GString *out, const VfVerdictTable *tally)
{
    g_autoptr(GHashTable) counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GPtrArray) folders = g_ptr_array_new();
    for (guint i = 0; i < tally->listing->fixtures->len; i++) {
        g_autofree char *path = vf_fixture_name(tally->rows[i].verdict.fixture);
        for (char *slash; (slash = strrchr(path, '/'));) {
            *slash = '\0';
            if (!g_hash_table_contains(counts, path)) {
                g_ptr_array_add(folders, g_strdup(path));
                g_hash_table_insert(counts, folders->pdata[folders->len - 1],
                                    g_new0(guint, VF_STATUS_COUNT));
            }
            ((guint *)g_hash_table_lookup(counts, path))[tally->rows[i].verdict.status]++;
        }
    }
    g_ptr_array_sort(folders, vf_text_compare);
    g_string_append(out, "<h2>Folders</h2>\n<table>\n<tr><th>folder");
    for (int status = 0; status < VF_STATUS_COUNT; status++)
        g_string_append_printf(out, "<th>%s", vf_status_name(status));
    write_folder(g_string_append(out, "<th>pass rate\n"), "(all)", tally->counts);
    for (guint i = 0; i < folders->len; i++)
        write_folder(out, folders->pdata[i], g_hash_table_lookup(counts, folders->pdata[i]));
    g_string_append(out, "</table>\n");
}

/* The file and line of the first difference, or else the entry. */
static char *source_of(const VfRow *row, guint64 *line)
{
    const VfFixture *fixture = row->verdict.fixture;
    const char *position =
        row->failure && row->failure->kinds ? row->failure->differences[0].position : "";
    g_autoptr(GPtrArray) files = vf_fixture_files(fixture);
    for (guint i = 0; i < files->len; i++) {
        const char *file = files->pdata[i];
        if (g_str_has_prefix(position, file) && position[strlen(file)] == ':') {
            *line = g_ascii_strtoull(position + strlen(file) + 1, NULL, 10);
            return vf_path_join(fixture->config->folder, file);
        }
    }
    return vf_path_join(fixture->config->folder, fixture->entry);
}

static void write_lines(GString *out, const char *start, size_t length, guint64 number,
                        guint64 marked)
{
    const char *end = start + MIN(length, LONGEST_SOURCE);
    for (const char *line = start, *next; line < end; line = next + 1, number++) {
        next = memchr(line, '\n', end - line);
        next = next ? next : end;
        g_string_append_printf(out, "<small>%4u </small>%s", (guint)number,
                               number == marked ? "<mark>" : "");
        vf_append_markup(out, line, next - line, true);
        g_string_append(out, number == marked ? "</mark>\n" : "\n");
    }
    if (length > LONGEST_SOURCE)
        g_string_append_printf(out, "[%zu more bytes]\n", length - LONGEST_SOURCE);
}

/* What lies far above the marked line is folded, so that the line is in view. */
static void write_source(GString *out, const VfRow *row)
{
    guint64 marked = 0, number = 1;
    g_autofree char *path = source_of(row, &marked);
    g_autoptr(GString) text = vf_read_file(path, VF_OUTPUT_LIMIT, NULL);
    if (!text)
        return;
    vf_text_clean(text);
    size_t folded = 0;
    for (const char *end; number + LINES_ABOVE_MARK < marked &&
                          (end = memchr(text->str + folded, '\n', text->len - folded));
         number++)
        folded = end + 1 - text->str;
    if (folded) {
        g_string_append(out, "<details><summary>earlier lines</summary>");
        write_lines(out, text->str, folded, 1, marked);
        g_string_append(out, "</details>");
    }
    write_lines(out, text->str + folded, text->len - folded, number, marked);
}

static void write_diff(GString *out, VfEngine *engine, const VfRow *row)
{
    g_autoptr(GString) diff = g_string_new(NULL);
    vf_append_markup_diff(diff, engine, row);
    for (char *rest = diff->str, *line; (line = strsep(&rest, "\n"));) {
        const char *element = *line == '-'   ? "del"
                              : *line == '+' ? "ins"
                              : *line == '@' ? "b"
                                             : NULL;
        if (element)
            g_string_append_printf(out, "<%s>%s</%s>\n", element, line, element);
        else
            g_string_append_printf(out, "%s\n", line);
    }
}

static void write_fixture(GString *out, const VfCheckReport *checkup, guint index)
{
    const VfRow *row = &checkup->table->rows[index];
    const char *remark = vf_check_report_remark(checkup, index);
    if (row->verdict.status == VF_STATUS_AGREE && !remark)
        return;
    g_string_append_printf(out, "<details><summary><b>%s</b> ",
                           vf_status_name(row->verdict.status));
    put(out, row->verdict.fixture->path, false);
    g_string_append_printf(
        out, " <small>%s</small></summary>\n<div class=\"pair\"><div class=\"source\">",
        remark ? remark : "");
    write_source(out, row);
    write_diff(g_string_append(out, "</div><pre>"), checkup->engine, row);
    g_string_append(out, "</pre></div></details>\n");
}

static void write_fixtures(GString *out, const VfCheckReport *checkup, bool failing,
                           const char *title)
{
    g_autoptr(GString) fixtures = g_string_new(NULL);
    for (guint i = 0; i < checkup->table->listing->fixtures->len; i++)
        if (vf_check_report_fails(checkup, i) == failing)
            write_fixture(fixtures, checkup, i);
    if (fixtures->len)
        g_string_append_printf(out, "<h2>%s</h2>\n%s", title, fixtures->str);
}

void vf_report_html(GString *out, const VfCheckReport *checkup)
{
    g_autoptr(GString) summary = g_string_new(NULL);
    g_autoptr(GString) causes = g_string_new(NULL);
    vf_report_summary(summary, checkup->engine, checkup->table);
    vf_report_causes(causes, checkup->table, MOST_CAUSES);
    put(g_string_append(g_string_append(out, HEAD), "<pre>"), summary->str, true);
    write_folders(g_string_append(out, "</pre>\n"), checkup->table);
    put(g_string_append(out, "<h2>Causes</h2>\n<pre>"), causes->len ? causes->str : "None.", true);
    g_string_append(out, "</pre>\n");
    write_fixtures(out, checkup, true, "Fixtures that fail the check");
    write_fixtures(out, checkup, false, "Known failures and skips");
    if (checkup->stale_entries->len)
        g_string_append(out, "<h2>Left behind</h2>\n");
    for (guint i = 0; i < checkup->stale_entries->len; i++)
        put(g_string_append(out, "<p><b>gone</b> "),
            ((VfStaleEntry *)checkup->stale_entries->pdata[i])->fixture, false);
    g_string_append(out, "\n</html>\n");
}
