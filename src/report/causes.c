/* The table of causes, with the best fix first. */
#include "internal.h"

typedef struct {
    const VfCause *cause;
    char *text;
} Line;

static void clear_line(void *data)
{
    Line *line = data;
    g_free(line->text);
}

static int best_fix_first(const void *first, const void *second)
{
    const Line *a = first;
    const Line *b = second;

    if (a->cause->fixes != b->cause->fixes)
        return a->cause->fixes > b->cause->fixes ? -1 : 1;
    if (a->cause->fixtures != b->cause->fixtures)
        return a->cause->fixtures > b->cause->fixtures ? -1 : 1;
    return strcmp(a->text, b->text);
}

static GArray *sorted_lines(const GPtrArray *causes)
{
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(Line));
    g_array_set_clear_func(lines, clear_line);

    for (guint i = 0; i < causes->len; i++) {
        const VfCause *cause = causes->pdata[i];
        Line line = {.cause = cause, .text = vf_pattern_text(&cause->pattern)};
        g_array_append_val(lines, line);
    }

    g_array_sort(lines, best_fix_first);
    return lines;
}

static void write_line(GString *out, const Line *line)
{
    const VfCause *cause = line->cause;
    g_string_append_printf(out, "%6u %6u  ", cause->fixes, cause->fixtures);
    vf_append_visible(out, line->text);

    g_string_append(out, "\n                 smallest: ");
    vf_append_visible(out, cause->example->verdict.fixture->path);
    if (cause->example_difference->position) {
        g_string_append(out, ", at ");
        vf_append_visible(out, cause->example_difference->position);
    }
    g_string_append_c(out, '\n');
}

void vf_report_causes(GString *out, const VfVerdictTable *table, guint max_causes)
{
    g_autoptr(GPtrArray) causes = vf_find_causes(table);
    if (causes->len == 0)
        return;

    g_autoptr(GArray) lines = sorted_lines(causes);
    g_string_append(out, " fixes     in  cause\n");
    for (guint i = 0; i < MIN(lines->len, max_causes); i++)
        write_line(out, &g_array_index(lines, Line, i));
    if (lines->len > max_causes)
        g_string_append_printf(out, "%15s... and %u more\n", "", lines->len - max_causes);
}
