/* The order of what `check` prints for a person. The causes are known only at the end, and their
 * explanations belong on the first screen. So only the first few rows are printed as they come. */
#include "check.h"

#include <unistd.h>

enum {
    MAX_EARLY_LINES = 8,
    MAX_EXPLANATIONS = 10,
    SCREEN_LINES = 24,
};

static guint count_lines(const GString *text)
{
    guint count = 0;
    for (size_t i = 0; i < text->len; i++)
        if (text->str[i] == '\n')
            count++;
    return count;
}

bool vf_print_or_hold_row(Printer *printer, const GString *row)
{
    printer->line_count += count_lines(row);
    if (printer->line_count <= MAX_EARLY_LINES)
        return vf_progress_print(printer->progress, row);

    g_string_append_len(printer->held, row->str, (gssize)row->len);
    return !vf_reader_is_gone();
}

static bool append_explanation(GString *out, const Session *session, const VfCause *cause)
{
    const VfWait wait = {.priority = VF_URGENT};
    g_string_append_c(out, '\n');
    if (!vf_report_cause_explanation(out, session->engine, cause, &wait))
        return false;

    vf_append_command(out, "more: verdictfs explain", session,
                      cause->example->verdict.fixture->path);
    return true;
}

bool vf_print_explanations(Printer *printer, const Session *session, const GPtrArray *causes)
{
    for (guint i = 0; i < MIN(causes->len, MAX_EXPLANATIONS); i++) {
        g_autoptr(GString) text = g_string_new(NULL);
        if (!append_explanation(text, session, causes->pdata[i]))
            return false;
        if (!vf_progress_print(printer->progress, text))
            return false;

        printer->line_count += count_lines(text);
        if (i == 0)
            g_string_assign(printer->first_explanation, text->str);
    }

    if (causes->len > 0 && printer->held->len > 0)
        g_string_prepend_c(printer->held, '\n');
    return true;
}

void vf_print_held_rows(Printer *printer)
{
    if (printer->held->len > 0)
        vf_progress_print(printer->progress, printer->held);
}

void vf_repeat_first_explanation(const Printer *printer, GString *out)
{
    bool has_scrolled_away = printer->line_count + count_lines(out) > SCREEN_LINES;
    if (!has_scrolled_away || !isatty(STDOUT_FILENO) || printer->first_explanation->len == 0)
        return;

    g_string_append_printf(out, "the first cause again:%s\n", printer->first_explanation->str);
}

void vf_printer_init(Printer *printer, Progress *progress)
{
    *printer = (Printer){
        .progress = progress,
        .held = g_string_new(NULL),
        .first_explanation = g_string_new(NULL),
    };
}

void vf_printer_clear(Printer *printer)
{
    g_clear_pointer(&printer->held, vf_string_free);
    g_clear_pointer(&printer->first_explanation, vf_string_free);
}
