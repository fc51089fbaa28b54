/* A check as JUnit XML. */
#include "internal.h"

typedef enum {
    CASE_PASSED,
    CASE_FAILURE,
    CASE_ERROR,
    CASE_SKIPPED, /* a known failure too */
    CASE_RESULT_COUNT
} CaseResult;

/* A case that passed has none. */
static const char *const ELEMENTS[CASE_RESULT_COUNT] = {
    [CASE_FAILURE] = "failure",
    [CASE_ERROR] = "error",
    [CASE_SKIPPED] = "skipped",
};

typedef struct {
    GString *xml;
    guint total;
    double seconds;
    guint counts[CASE_RESULT_COUNT];
} Cases;

static void put_attribute(GString *out, const char *name, const char *value)
{
    g_string_append_printf(out, " %s=\"", name);
    vf_append_markup(out, value, strlen(value), /*multiline=*/false);
    g_string_append_c(out, '"');
}

typedef struct {
    const char *path;
    CaseResult result;
    const char *message;
    const char *body;         /* XML, or NULL */
    const char *errors;       /* XML, or NULL */
    const VfVerdict *verdict; /* NULL if nothing ran */
} Case;

static void write_property(GString *out, VfSide side, const char *name, const char *value)
{
    g_string_append_printf(out, "<property name=\"%s.%s\"", vf_side_key(side), name);
    put_attribute(out, "value", value);
    g_string_append(out, "/>");
}

static void write_properties(GString *out, const VfVerdict *verdict)
{
    g_autoptr(GString) properties = g_string_new(NULL);
    for (VfSide side = 0; side < VF_SIDE_COUNT; side++) {
        double seconds = vf_side_seconds(verdict, side);
        if (seconds > 0) {
            VfSecondsText spelled = vf_seconds_text(seconds);
            write_property(properties, side, "seconds", spelled.text);
        }

        const VfSideConfig *filter = vf_side_filter(verdict->fixture->config, side);
        if (filter)
            write_property(properties, side, "filter", filter->command);
    }

    if (properties->len > 0)
        g_string_append_printf(out, "<properties>%s</properties>", properties->str);
}

static void write_result(GString *out, const Case *test)
{
    g_string_append_printf(out, "<%s", ELEMENTS[test->result]);
    put_attribute(out, "message", test->message);
    if (test->body)
        g_string_append_printf(out, ">%s</%s>", test->body, ELEMENTS[test->result]);
    else
        g_string_append(out, "/>");
}

static void put_place(GString *out, const VfFixture *fixture)
{
    g_autofree char *file = g_path_get_dirname(fixture->name);
    put_attribute(out, "file", file);
    g_string_append_printf(out, " line=\"%u\"", fixture->test_case->line);
}

static void add_case(Cases *cases, const Case *test)
{
    double seconds = test->verdict ? vf_verdict_seconds(test->verdict) : 0;
    cases->total++;
    cases->counts[test->result]++;
    cases->seconds += seconds;

    GString *out = cases->xml;
    g_autofree char *folder = g_path_get_dirname(test->path);
    g_string_append(out, "    <testcase");
    put_attribute(out, "classname", folder);
    put_attribute(out, "name", test->path);
    if (test->verdict && test->verdict->fixture->test_case)
        put_place(out, test->verdict->fixture);
    if (seconds > 0) {
        VfSecondsText spelled = vf_seconds_text(seconds);
        put_attribute(out, "time", spelled.text);
    }
    g_string_append_c(out, '>');

    if (test->verdict)
        write_properties(out, test->verdict);
    if (test->result != CASE_PASSED)
        write_result(out, test);
    if (test->errors)
        g_string_append_printf(out, "<system-err>%s</system-err>", test->errors);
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

static void append_stderr(GString *out, const VfEngine *engine, const VfVerdict *verdict)
{
    for (VfSide side = 0; side < VF_SIDE_COUNT; side++) {
        g_autofree char *errors = vf_stderr_excerpt(engine, verdict, side);
        if (!errors)
            continue;

        g_string_append_printf(out, "stderr of %s:\n", vf_side_phrase(side));
        vf_append_markup(out, errors, strlen(errors), /*multiline=*/true);
        if (!g_str_has_suffix(errors, "\n"))
            g_string_append_c(out, '\n');
    }
}

static void add_row(Cases *cases, const VfCheckReport *report, guint index)
{
    const VfRow *row = &report->table->rows[index];
    g_autoptr(GString) message = message_of(report, index);
    Case test = {
        .path = row->verdict.fixture->path,
        .result = result_of(report, index),
        .message = message->str,
        .verdict = &row->verdict,
    };
    if (test.result == CASE_PASSED || test.result == CASE_SKIPPED) {
        add_case(cases, &test);
        return;
    }

    g_autoptr(GString) errors = g_string_new(NULL);
    append_stderr(errors, report->engine, &row->verdict);
    if (errors->len > 0)
        test.errors = errors->str;

    g_autoptr(GString) diff = g_string_new(NULL);
    vf_append_markup_diff(diff, report->engine, row);
    test.body = diff->str;

    /* Loading may have evaluated the fixture again. */
    test.path = row->verdict.fixture->path;
    add_case(cases, &test);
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
            add_case(&cases, &(Case){.path = stale->fixture,
                                     .result = CASE_FAILURE,
                                     .message = "a known failure whose fixture is gone"});
    }

    for (guint i = 0; i < report->not_run->len; i++)
        add_case(&cases, &(Case){.path = report->not_run->pdata[i],
                                 .result = CASE_SKIPPED,
                                 .message = "not run, as the check stopped early"});

    VfSecondsText seconds = vf_seconds_text(cases.seconds);
    g_string_append_printf(
        out,
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
        "  <testsuite name=\"verdictfs\" tests=\"%u\" failures=\"%u\" "
        "errors=\"%u\" skipped=\"%u\" time=\"%s\">\n%s  </testsuite>\n</testsuites>\n",
        cases.total, cases.counts[CASE_FAILURE], cases.counts[CASE_ERROR],
        cases.counts[CASE_SKIPPED], seconds.text, xml->str);
}
