/* One fixture in the HTML report: its explanation, both texts, and its source beside its diff. */
#include "html.h"

enum {
    MAX_SOURCE_BYTES = 32 << 10,
    MAX_EXPLANATION_BYTES = 16 << 10,
    LINES_ABOVE_MARK = 15,
};

typedef struct {
    char *file;   /* absolute */
    guint64 line; /* to mark, or 0 */
} SourceMark;

/* The file and line of the first difference, if that is in the fixture; else its entry. */
static SourceMark find_mark(const VfRow *row)
{
    const VfFixture *fixture = row->verdict.fixture;
    const char *folder = fixture->config->folder;
    const VfDifference *first = vf_row_first_difference(row);
    const char *position = first && first->position ? first->position : "";

    g_autoptr(GPtrArray) files = vf_fixture_files(fixture);
    for (guint i = 0; i < files->len; i++) {
        const char *file = files->pdata[i];
        size_t length = strlen(file);
        if (!g_str_has_prefix(position, file) || position[length] != ':')
            continue;

        guint64 line = g_ascii_strtoull(position + length + 1, NULL, 10);
        return (SourceMark){.file = vf_path_join(folder, file), .line = line};
    }
    return (SourceMark){.file = vf_path_join(folder, fixture->entry)};
}

static void write_numbered_lines(GString *out, const char *text, size_t length,
                                 guint64 first_number, guint64 marked_number)
{
    size_t shown = MIN(length, MAX_SOURCE_BYTES);
    size_t start = 0;
    for (guint64 number = first_number; start < shown; number++) {
        size_t line_length = vf_first_line_length(text + start, shown - start);
        bool is_marked = number == marked_number;

        g_string_append_printf(out, "<small>%4u </small>", (guint)number);
        if (is_marked)
            g_string_append(out, "<mark>");
        vf_append_markup(out, text + start, line_length, /*multiline=*/true);
        if (is_marked)
            g_string_append(out, "</mark>");
        g_string_append_c(out, '\n');

        start += line_length + 1;
    }

    if (length > shown)
        g_string_append_printf(out, "[%zu more bytes]\n", length - shown);
}

/* What lies far above the marked line is folded, so that the line is in view. */
static void write_source(GString *out, const VfRow *row)
{
    SourceMark mark = find_mark(row);
    g_autofree char *file = mark.file;
    const VfCase *test_case = row->verdict.fixture->test_case;
    if (test_case) {
        write_numbered_lines(out, test_case->text, test_case->length, test_case->line, mark.line);
        return;
    }

    g_autoptr(GString) text = vf_read_file(file, VF_OUTPUT_LIMIT, NULL);
    if (!text)
        return;
    vf_text_clean(text);

    size_t folded_length = 0;
    guint64 first_shown = 1;
    while (first_shown + LINES_ABOVE_MARK < mark.line) {
        const char *newline = memchr(text->str + folded_length, '\n', text->len - folded_length);
        if (!newline)
            break;
        folded_length = newline + 1 - text->str;
        first_shown++;
    }

    if (folded_length > 0) {
        g_string_append(out, "<details><summary>earlier lines</summary>");
        write_numbered_lines(out, text->str, folded_length, 1, mark.line);
        g_string_append(out, "</details>");
    }
    write_numbered_lines(out, text->str + folded_length, text->len - folded_length, first_shown,
                         mark.line);
}

static const char *element_for_diff_line(const char *line)
{
    switch (line[0]) {
    case '-':
        return "del";
    case '+':
        return "ins";
    case '@':
        return "b";
    default:
        return NULL;
    }
}

static void write_diff(GString *out, VfEngine *engine, const VfRow *row)
{
    g_autoptr(GString) diff = g_string_new(NULL);
    vf_append_markup_diff(diff, engine, row);

    char *rest = diff->str;
    while (rest) {
        const char *line = strsep(&rest, "\n");
        const char *element = element_for_diff_line(line);
        if (element)
            g_string_append_printf(out, "<%s>%s</%s>\n", element, line, element);
        else
            g_string_append_printf(out, "%s\n", line);
    }
}

static void write_explanation_and_items(GString *out, VfEngine *engine, const VfRow *row,
                                        const GPtrArray *causes)
{
    /* The texts are loaded for just this moment, so that memory holds one fixture's at a time. */
    VfVerdict *verdict = (VfVerdict *)&row->verdict;
    const VfWait wait = {.priority = VF_BATCH};

    g_autoptr(GString) explanation = g_string_new(NULL);
    vf_report_explanation(explanation, engine, verdict, causes, &wait);
    g_autofree char *excerpt =
        vf_excerpt(explanation->str, explanation->len, MAX_EXPLANATION_BYTES);
    vf_write_html_pre(out, excerpt);

    if (vf_status_fails(verdict->status)) {
        g_autoptr(VfItems) items = vf_items_of(engine, verdict, &wait);
        if (items)
            vf_write_html_items(out, verdict->fixture->config, items);
    }
    vf_verdict_unload(verdict);
}

static void write_stderr(GString *out, const VfEngine *engine, const VfVerdict *verdict)
{
    for (VfSide side = 0; side < VF_SIDE_COUNT; side++) {
        g_autofree char *excerpt = vf_stderr_excerpt(engine, verdict, side);
        if (!excerpt)
            continue;

        g_string_append(out, "<details class=\"stderr\"><summary>stderr of ");
        vf_append_html_name(out, verdict->fixture->config->sides[side].name);
        g_string_append(out, "</summary>");
        vf_write_html_pre(out, excerpt);
        g_string_append(out, "</details>");
    }
}

void vf_write_html_details(GString *out, VfEngine *engine, const VfRow *row,
                           const GPtrArray *causes)
{
    write_explanation_and_items(out, engine, row, causes);
    write_stderr(out, engine, &row->verdict);

    g_string_append(out, "<h3>Source and diff</h3><div class=\"pair\"><div class=\"source\">");
    write_source(out, row);
    g_string_append(out, "</div><pre>");
    write_diff(out, engine, row);
    g_string_append(out, "</pre></div>");
}
