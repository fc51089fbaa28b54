/* JUnit XML, and the escaping that the HTML report shares. */
#include "internal.h"

enum {
    LONGEST_DIFF = 32 << 10
};

void vf_append_markup(GString *out, const char *bytes, size_t length, bool multiline)
{
    g_autoptr(GString) visible = g_string_new(NULL);
    vf_text_append_visible(visible, bytes, length, multiline);
    g_autofree char *escaped = g_markup_escape_text(visible->str, (gssize)visible->len);
    g_string_append(out, escaped);
}

void vf_append_markup_diff(GString *out, VfEngine *engine, const VfRow *row)
{
    const VfWait wait = {VF_BATCH};
    VfVerdict *verdict = (VfVerdict *)&row->verdict;
    g_autoptr(GString) diff = g_string_new(NULL);
    if (vf_engine_load(engine, verdict, VF_WITH_TEXT, &wait))
        vf_report_diff(diff, verdict);
    vf_verdict_unload(verdict);
    vf_append_markup(out, diff->str, MIN(diff->len, LONGEST_DIFF), true);
    if (diff->len > LONGEST_DIFF)
        g_string_append_printf(out, "\n[%zu more bytes]\n", diff->len - LONGEST_DIFF);
}

static void put_attribute(GString *out, const char *name, const char *value)
{
    g_string_append_printf(out, " %s=\"", name);
    vf_append_markup(out, value, strlen(value), false);
    g_string_append_c(out, '"');
}

typedef enum {
    PASSED,
    FAILED,
    BROKEN,
    SKIPPED,
    ENDINGS
} Ending;

static void open_case(GString *out, const char *path, Ending ending, const char *message)
{
    static const char *const ELEMENTS[] = {NULL, "failure", "error", "skipped"};
    g_autofree char *folder = g_path_get_dirname(path);
    put_attribute(g_string_append(out, "    <testcase"), "classname", folder);
    put_attribute(out, "name", path);
    if (ending == PASSED)
        return;
    g_string_append_printf(out, "><%s", ELEMENTS[ending]);
    put_attribute(out, "message", message);
}

static Ending write_case(GString *out, const VfCheckReport *checkup, guint index)
{
    const VfRow *row = &checkup->table->rows[index];
    VfStatus status = row->verdict.status;
    Ending ending = vf_check_report_fails(checkup, index)
                        ? (status == VF_STATUS_ERROR ? BROKEN : FAILED)
                    : status == VF_STATUS_AGREE ? PASSED
                                                : SKIPPED;
    const char *remark = vf_check_report_remark(checkup, index);
    g_autofree char *cause = !row->reason && row->failure && row->failure->kinds
                                 ? vf_difference_text(row->failure->differences)
                                 : g_strdup(row->reason);
    g_autofree char *message = g_strconcat(vf_status_name(status), remark ? ", " : "",
                                           remark ? remark : "", cause ? ": " : "", cause, NULL);
    open_case(out, row->verdict.fixture->path, ending, message);
    if (ending == PASSED || ending == SKIPPED) {
        g_string_append(out, ending == PASSED ? "/>\n" : "/></testcase>\n");
        return ending;
    }
    vf_append_markup_diff(g_string_append_c(out, '>'), checkup->engine, row);
    g_string_append(out, ending == FAILED ? "</failure></testcase>\n" : "</error></testcase>\n");
    return ending;
}

void vf_report_junit(GString *out, const VfCheckReport *checkup)
{
    g_autoptr(GString) cases = g_string_new(NULL);
    guint counts[ENDINGS] = {0};
    for (guint i = 0; i < checkup->table->listing->fixtures->len; i++)
        counts[write_case(cases, checkup, i)]++;
    for (guint i = 0; i < checkup->stale_entries->len; i++) {
        const VfStaleEntry *leftover = checkup->stale_entries->pdata[i];
        if (!leftover->name)
            continue;
        open_case(cases, leftover->fixture, FAILED, "a known failure whose fixture is gone");
        g_string_append(cases, "/></testcase>\n");
        counts[FAILED]++;
    }
    g_string_append_printf(out,
                           "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
                           "  <testsuite name=\"verdictfs\" tests=\"%u\" failures=\"%u\" "
                           "errors=\"%u\" skipped=\"%u\">\n%s  </testsuite>\n</testsuites>\n",
                           counts[PASSED] + counts[FAILED] + counts[BROKEN] + counts[SKIPPED],
                           counts[FAILED], counts[BROKEN], counts[SKIPPED], cases->str);
}
