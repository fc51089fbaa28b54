/* `file:line:col: message` lines, which editors can jump through. */
#include "internal.h"

enum {
    POSITION_NUMBERS = 2 /* the line and the column */
};

/* Drivers may leave out the column, or the line too. */
static int count_numbers_at_end(const char *position)
{
    const char *end = position + strlen(position);
    int count = 0;
    while (count < POSITION_NUMBERS) {
        const char *digits = end;
        while (digits > position && g_ascii_isdigit(digits[-1]))
            digits--;
        if (digits == end || digits == position || digits[-1] != ':')
            break;

        end = digits - 1;
        count++;
    }
    return count;
}

/* A difference without a position stands at the start of the fixture's entry, or of the case. */
static void write_position(GString *out, const VfFixture *fixture, const char *position)
{
    g_autofree char *start = vf_fixture_start(fixture);
    const char *relative = start;
    int numbers = fixture->test_case ? 1 : 0;
    if (position) {
        relative = position;
        numbers = count_numbers_at_end(position);
    }

    g_autofree char *absolute = g_canonicalize_filename(relative, fixture->config->folder);
    vf_append_visible(out, absolute);
    for (; numbers < POSITION_NUMBERS; numbers++)
        g_string_append(out, ":1");
}

static void write_line(GString *out, const VfVerdict *verdict, const VfDifference *difference)
{
    const VfFixture *fixture = verdict->fixture;
    write_position(out, fixture, difference->position);

    g_string_append_printf(out, ": %s: ", vf_status_name(verdict->status));
    if (fixture->variant)
        g_string_append_printf(out, "[%s] ", fixture->variant);

    g_autofree char *text = vf_difference_text(difference);
    vf_append_visible(out, text);
    g_string_append_c(out, '\n');
}

void vf_write_quickfix(GString *out, G_GNUC_UNUSED const VfEngine *engine, const VfVerdict *verdict)
{
    g_autoptr(VfArena) arena = vf_arena_new();
    VfList differences = vf_differences_of(arena, verdict);

    g_autoptr(GHashTable) written = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < differences.len; i++) {
        size_t start = out->len;
        write_line(out, verdict, differences.at[i]);

        bool is_new = g_hash_table_add(written, g_strdup(out->str + start));
        if (!is_new)
            g_string_truncate(out, start);
    }
}

void vf_report_quickfix(GString *out, G_GNUC_UNUSED const VfEngine *engine,
                        const VfVerdictTable *table)
{
    for (guint i = 0; i < table->row_count; i++) {
        const VfRow *row = &table->rows[i];
        const VfDifference *first = vf_row_first_difference(row);
        if (first)
            write_line(out, &row->verdict, first);
    }
}
