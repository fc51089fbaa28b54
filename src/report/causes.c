/* Causes as text: one alone, or a table with the best fix first. */
#include "internal.h"

static void write_example(GString *out, const VfCause *cause)
{
    g_string_append(out, "smallest: ");
    vf_append_visible(out, cause->example->verdict.fixture->path);
    if (cause->example_difference->position) {
        g_string_append(out, ", at ");
        vf_append_visible(out, cause->example_difference->position);
    }
    g_string_append_c(out, '\n');
}

void vf_report_cause(GString *out, const VfCause *cause)
{
    g_autofree char *text = vf_cause_text(cause);
    vf_append_line(out, "", text);
    g_string_append_printf(out, "name: %s\nfixtures: %u\nfixes: %u\n", cause->name,
                           cause->rows->len, cause->fixes);
    write_example(out, cause);
}

static void write_table_row(GString *out, const VfCause *cause)
{
    g_autofree char *text = vf_cause_text(cause);
    g_string_append_printf(out, "%6u %6u", cause->fixes, cause->rows->len);
    vf_append_line(out, "  ", text);

    g_string_append_printf(out, "%17s", "");
    write_example(out, cause);
}

void vf_report_causes(GString *out, const VfVerdictTable *table, guint max_causes)
{
    g_autoptr(GPtrArray) causes = vf_find_causes(table);
    if (causes->len == 0)
        return;

    g_string_append(out, " fixes     in  cause\n");
    for (guint i = 0; i < MIN(causes->len, max_causes); i++)
        write_table_row(out, causes->pdata[i]);
    if (causes->len > max_causes)
        g_string_append_printf(out, "%15s... and %u more\n", "", causes->len - max_causes);
}
