/* How long the sides took when they ran, which may have been in an earlier check. */
#include "internal.h"

enum {
    MAX_SLOW_FIXTURES = 3,

    /* A fixture is worth a line if it takes this long, and this many times the mean. */
    MIN_SLOW_SECONDS = 2,
    MIN_SLOW_FACTOR = 2,
};

double vf_side_seconds(const VfVerdict *verdict, VfSide side)
{
    if (verdict->answers[side].origin != VF_FROM_COMMAND)
        return 0;
    return vf_entry_seconds(&verdict->answers[side].entry);
}

double vf_verdict_seconds(const VfVerdict *verdict)
{
    return vf_side_seconds(verdict, VF_ORACLE) + vf_side_seconds(verdict, VF_SUBJECT);
}

VfSecondsText vf_seconds_text(double seconds)
{
    VfSecondsText spelled;
    g_ascii_formatd(spelled.text, sizeof spelled.text, "%.3f", seconds);
    return spelled;
}

void vf_put_seconds(VfJsonWriter *writer, const VfVerdict *verdict)
{
    if (vf_verdict_seconds(verdict) == 0)
        return;

    vf_json_key(writer, "seconds");
    vf_json_open(writer, '{');
    for (VfSide side = 0; side < VF_SIDE_COUNT; side++) {
        double seconds = vf_side_seconds(verdict, side);
        if (seconds == 0)
            continue;

        VfSecondsText spelled = vf_seconds_text(seconds);
        vf_json_key(writer, vf_side_key(side));
        vf_json_put_spelled(writer, spelled.text, strlen(spelled.text));
    }
    vf_json_close(writer, '}');
}

static int slowest_first(const void *first, const void *second)
{
    double a = vf_verdict_seconds(*(const VfVerdict *const *)first);
    double b = vf_verdict_seconds(*(const VfVerdict *const *)second);
    if (a == b)
        return 0;
    return a > b ? -1 : 1;
}

/* The verdicts that are worth a line, slowest first. */
static GPtrArray *find_slow_verdicts(const VfVerdictTable *table)
{
    GPtrArray *slow = g_ptr_array_new();
    double total = 0;
    for (guint i = 0; i < table->row_count; i++) {
        VfVerdict *verdict = &table->rows[i].verdict;
        double seconds = vf_verdict_seconds(verdict);
        total += seconds;
        if (seconds >= MIN_SLOW_SECONDS)
            g_ptr_array_add(slow, verdict);
    }
    g_ptr_array_sort(slow, slowest_first);

    guint count = 0;
    while (count < MIN(slow->len, MAX_SLOW_FIXTURES) &&
           vf_verdict_seconds(slow->pdata[count]) >= MIN_SLOW_FACTOR * total / table->row_count)
        count++;
    g_ptr_array_set_size(slow, (int)count);
    return slow;
}

static void write_slow_verdict(GString *out, const VfVerdict *verdict)
{
    g_string_append(out, "slow: ");
    vf_append_visible(out, verdict->fixture->path);

    const char *separator = ": ";
    for (VfSide side = 0; side < VF_SIDE_COUNT; side++) {
        double seconds = vf_side_seconds(verdict, side);
        if (seconds == 0)
            continue;

        g_string_append(out, separator);
        vf_append_visible(out, verdict->fixture->config->sides[side].name);
        g_string_append_printf(out, " %.1f s", seconds);
        separator = ", ";
    }
    g_string_append_c(out, '\n');
}

void vf_report_slowest(GString *out, const VfVerdictTable *table)
{
    g_autoptr(GPtrArray) slow = find_slow_verdicts(table);
    for (guint i = 0; i < slow->len; i++)
        write_slow_verdict(out, slow->pdata[i]);
}
