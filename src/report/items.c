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
