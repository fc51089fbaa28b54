/* A check as JUnit XML. */
#include "internal.h"

typedef enum {
    CASE_PASSED,
    CASE_FAILURE,
    CASE_ERROR,
    CASE_SKIPPED, /* a known failure too */
    CASE_RESULT_COUNT
} CaseResult;

/* A case that passed has no element inside it. */
static const char *const ELEMENTS[CASE_RESULT_COUNT] = {
    [CASE_FAILURE] = "failure",
    [CASE_ERROR] = "error",
    [CASE_SKIPPED] = "skipped",
};

typedef struct {
    GString *xml;
    guint total;
    guint counts[CASE_RESULT_COUNT];
} Cases;

static void put_attribute(GString *out, const char *name, const char *value)
{
    g_string_append_printf(out, " %s=\"", name);
    vf_append_markup(out, value, strlen(value), /*multiline=*/false);
    g_string_append_c(out, '"');
}

/* `body` is XML, or NULL. */
static void add_case(Cases *cases, const char *path, CaseResult result, const char *message,
                     const char *body)
{
    cases->total++;
    cases->counts[result]++;

    GString *out = cases->xml;
    g_autofree char *folder = g_path_get_dirname(path);
    g_string_append(out, "    <testcase");
    put_attribute(out, "classname", folder);
    put_attribute(out, "name", path);
    if (result == CASE_PASSED) {
        g_string_append(out, "/>\n");
        return;
    }

    g_string_append_printf(out, "><%s", ELEMENTS[result]);
    put_attribute(out, "message", message);
    if (body)
        g_string_append_printf(out, ">%s</%s>", body, ELEMENTS[result]);
    else
        g_string_append(out, "/>");
    g_string_append(out, "</testcase>\n");
}

static CaseResult result_of(const VfCheckReport *report, guint index)
{
    VfStatus status = report->table->rows[index].verdict.status;
    if (vf_check_report_fails(report, index))
        return status == VF_STATUS_ERROR ? CASE_ERROR : CASE_FAILURE;
    return status == VF_STATUS_AGREE ? CASE_PASSED : CASE_SKIPPED;
}

static GString *message_of(const VfCheckReport *report, guint index)
{
    const VfRow *row = &report->table->rows[index];
    GString *message = g_string_new(vf_status_name(row->verdict.status));

    const char *remark = vf_check_report_remark(report, index);
    if (remark)
        g_string_append_printf(message, ", %s", remark);

    const VfDifference *first = vf_row_first_difference(row);
    if (row->reason) {
        g_string_append_printf(message, ": %s", row->reason);
    } else if (first) {
        g_autofree char *text = vf_difference_text(first);
        g_string_append_printf(message, ": %s", text);
    }
    return message;
}

static void add_row(Cases *cases, const VfCheckReport *report, guint index)
{
    const VfRow *row = &report->table->rows[index];
    const char *path = row->verdict.fixture->path;
    CaseResult result = result_of(report, index);
    g_autoptr(GString) message = message_of(report, index);
    if (result == CASE_PASSED || result == CASE_SKIPPED) {
        add_case(cases, path, result, message->str, NULL);
        return;
    }

    g_autoptr(GString) diff = g_string_new(NULL);
    vf_append_markup_diff(diff, report->engine, row);
    add_case(cases, path, result, message->str, diff->str);
}

void vf_report_junit(GString *out, const VfCheckReport *report)
{
    g_autoptr(GString) xml = g_string_new(NULL);
    Cases cases = {.xml = xml};
    for (guint i = 0; i < report->table->row_count; i++)
        add_row(&cases, report, i);

    for (guint i = 0; i < report->stale_entries->len; i++) {
        const VfStaleEntry *stale = report->stale_entries->pdata[i];
        if (stale->kind == VF_STALE_KNOWN_FAILURE)
            add_case(&cases, stale->fixture, CASE_FAILURE, "a known failure whose fixture is gone",
                     NULL);
    }

    g_string_append_printf(out,
                           "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
                           "  <testsuite name=\"verdictfs\" tests=\"%u\" failures=\"%u\" "
                           "errors=\"%u\" skipped=\"%u\">\n%s  </testsuite>\n</testsuites>\n",
                           cases.total, cases.counts[CASE_FAILURE], cases.counts[CASE_ERROR],
                           cases.counts[CASE_SKIPPED], xml->str);
}
