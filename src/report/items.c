/* Items: the diff of one, and the counts of many. */
#include "internal.h"

void vf_write_item_diff(GString *out, const VfConfig *config, const VfItem *item)
{
    if (item->status == VF_STATUS_AGREE)
        return;

    size_t start = out->len;
    for (VfSide side = 0; side < VF_SIDE_COUNT; side++) {
        if (!item->left_out[side])
            continue;
        g_string_append(out, "partial: ");
        vf_append_visible(out, config->sides[side].name);
        vf_append_line(out, " left out: ", item->left_out[side]);
    }

    g_autoptr(GString) oracle = g_string_new(item->texts[VF_ORACLE]);
    g_autoptr(GString) subject = g_string_new(item->texts[VF_SUBJECT]);
    if (g_string_equal(oracle, subject)) {
        if (out->len == start)
            g_string_append(out, "differ: the two texts look alike; see the fixture's diff\n");
        return;
    }

    g_autofree char *oracle_name = g_strconcat(config->sides[VF_ORACLE].name, ".txt", NULL);
    g_autofree char *subject_name = g_strconcat(config->sides[VF_SUBJECT].name, ".txt", NULL);
    const char *names[] = {oracle_name, subject_name};
    const GString *texts[] = {oracle, subject};
    vf_write_text_diff(out, names, texts);
}

void vf_put_item_counts(VfJsonWriter *writer, const VfItemCounts *counts)
{
    vf_json_key(writer, "items");
    vf_json_open(writer, '{');
    vf_json_member_int(writer, "agree", counts->agree);
    vf_json_member_int(writer, "partial", counts->partial);
    vf_json_member_int(writer, "differ", counts->differ);
    vf_json_close(writer, '}');
}

static void write_counts(GString *out, const VfItemCounts *counts)
{
    guint total = counts->agree + counts->partial + counts->differ;
    g_string_append_printf(out, "%u item%s: %u agree, %u partial, %u differ\n", total,
                           total == 1 ? "" : "s", counts->agree, counts->partial, counts->differ);
}

static void write_problems(GString *out, const VfVerdictTable *table)
{
    const VfFixture *first = NULL;
    guint count = 0;
    for (guint i = 0; i < table->row_count; i++) {
        if (!table->rows[i].items.has_problem)
            continue;
        if (!first)
            first = table->rows[i].verdict.fixture;
        count++;
    }
    if (!first)
        return;

    g_string_append_printf(out, "the renderer failed or hid a difference in %u fixture%s", count,
                           count == 1 ? "" : "s");
    vf_append_line(out, count == 1 ? ": " : ", such as ", first->path);
}

void vf_write_item_totals(GString *out, const VfVerdictTable *table)
{
    write_problems(out, table);

    guint without_items = table->counts[VF_STATUS_SKIP] + table->counts[VF_STATUS_ERROR];
    if (without_items > 0)
        g_string_append_printf(out,
                               "no items are counted for %u fixture%s with a skip or an error\n",
                               without_items, without_items == 1 ? "" : "s");
    write_counts(out, &table->items);
}

void vf_report_score(GString *out, G_GNUC_UNUSED const VfEngine *engine,
                     const VfVerdictTable *table)
{
    for (guint i = 0; i < table->row_count; i++) {
        const VfRow *row = &table->rows[i];
        if (row->items.partial == 0 && row->items.differ == 0)
            continue;

        vf_append_visible(out, row->verdict.fixture->path);
        g_string_append(out, ": ");
        write_counts(out, &row->items);
    }
    vf_write_item_totals(out, table);
}
