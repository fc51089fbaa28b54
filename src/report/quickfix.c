/* `file:line:col: message` lines, which editors can jump through. */
#include "internal.h"

/* Drivers may leave out the column, or the line too. */
static int numbers_at_end(const char *position)
{
    int count = 0;
    for (const char *end = position + strlen(position); count < 2; count++) {
        const char *start = end;
        while (start > position && g_ascii_isdigit(start[-1]))
            start--;
        if (start == end || start == position || start[-1] != ':')
            break;
        end = start - 1;
    }
    return count;
}

static void write_line(GString *out, const VfVerdict *verdict, const VfDifference *difference)
{
    const VfFixture *fixture = verdict->fixture;
    const char *position = *difference->position ? difference->position : fixture->entry;
    g_autofree char *absolute = g_canonicalize_filename(position, fixture->config->folder);
    g_autofree char *text = vf_difference_text(difference);
    vf_append_visible(out, absolute);
    for (int numbers = numbers_at_end(difference->position); numbers < 2; numbers++)
        g_string_append(out, ":1");
    g_string_append_printf(out, ": %s: ", vf_status_name(verdict->status));
    if (fixture->variant)
        g_string_append_printf(out, "[%s] ", fixture->variant);
    vf_append_visible(out, text);
    g_string_append_c(out, '\n');
}

void vf_write_quickfix(GString *out, G_GNUC_UNUSED const VfEngine *engine, const VfVerdict *verdict)
{
    if (!vf_status_fails(verdict->status))
        return;
    g_autoptr(VfArena) arena = vf_arena_new();
    g_autoptr(GHashTable) written = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    VfList differences = vf_differences_of(arena, verdict);
    for (guint i = 0; i < differences.len; i++) {
        size_t start = out->len;
        write_line(out, verdict, differences.at[i]);
        if (!g_hash_table_add(written, g_strdup(out->str + start)))
            g_string_truncate(out, start);
    }
}

void vf_report_quickfix(GString *out, G_GNUC_UNUSED const VfEngine *engine,
                        const VfVerdictTable *tally)
{
    for (const VfRow *row = tally->rows; row < tally->rows + tally->listing->fixtures->len; row++)
        if (row->failure && row->failure->kinds)
            write_line(out, &row->verdict, &row->failure->differences[0]);
}
