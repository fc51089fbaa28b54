/* The two sides' texts in the HTML report. The page's script aligns them and marks the words. */
#include "html.h"

enum {
    MAX_TEXT_BYTES = 16 << 10,  /* of one side of one item */
    CONTEXT_BYTES = 1 << 10,    /* before the first difference, in a text that is cut */
    MAX_ITEMS_BYTES = 48 << 10, /* of markup, after which no further item is written */
};

/* Where to start both texts, so that their first difference is not cut off. */
static size_t find_start(const char *oracle, const char *subject)
{
    if (MAX(strlen(oracle), strlen(subject)) <= MAX_TEXT_BYTES)
        return 0;

    size_t common = 0;
    while (oracle[common] && oracle[common] == subject[common])
        common++;
    if (common <= CONTEXT_BYTES)
        return 0;

    const char *start = oracle + common - CONTEXT_BYTES;
    const char *newline = memchr(start, '\n', CONTEXT_BYTES);
    if (newline)
        return newline + 1 - oracle;
    return g_utf8_find_next_char(start, NULL) - oracle;
}

/* How much of the text fits: whole lines, or else whole characters. */
static size_t shown_length(const char *text)
{
    size_t length = strlen(text);
    if (length <= MAX_TEXT_BYTES)
        return length;

    const char *newline = memrchr(text + CONTEXT_BYTES, '\n', MAX_TEXT_BYTES - CONTEXT_BYTES);
    if (newline)
        return newline + 1 - text;
    return g_utf8_find_prev_char(text, text + MAX_TEXT_BYTES) - text;
}

static void write_side(GString *out, const VfConfig *config, const VfItem *item, VfSide side,
                       size_t start)
{
    const char *text = item->texts[side] ? item->texts[side] + start : "";
    g_autofree char *shown = g_strndup(text, shown_length(text));
    size_t rest = strlen(text) - strlen(shown);

    g_string_append(out, "<h4>");
    vf_append_html_name(out, config->sides[side].name);
    if (item->left_out[side]) {
        g_string_append(out, " left out ");
        vf_append_html_name(out, item->left_out[side]);
    } else if (!item->texts[side]) {
        g_string_append(out, " has no such item");
    }
    if (start > 0 || rest > 0)
        g_string_append_printf(out, " [cut: %zu bytes before this, %zu after]", start, rest);
    g_string_append(out, "</h4>");
    vf_write_html_pre(out, shown);
}

static void write_item(GString *out, const VfConfig *config, const VfItem *item)
{
    size_t start = 0;
    if (item->texts[VF_ORACLE] && item->texts[VF_SUBJECT])
        start = find_start(item->texts[VF_ORACLE], item->texts[VF_SUBJECT]);

    g_string_append(out, "<h3>");
    vf_append_html_name(out, item->name);
    g_string_append(out, "</h3><div class=\"sides\">");
    for (VfSide side = 0; side < VF_SIDE_COUNT; side++)
        write_side(out, config, item, side, start);
    g_string_append(out, "</div>");
}

void vf_write_html_items(GString *out, const VfConfig *config, const VfItems *items)
{
    /* What is wrong comes before what was left out. */
    static const VfStatus ORDER[] = {VF_STATUS_DIFFER, VF_STATUS_PARTIAL};

    size_t limit = out->len + MAX_ITEMS_BYTES;
    guint cut = 0;
    for (size_t pass = 0; pass < G_N_ELEMENTS(ORDER); pass++) {
        for (guint i = 0; i < items->items.len; i++) {
            const VfItem *item = items->items.at[i];
            if (item->status != ORDER[pass])
                continue;

            if (out->len < limit)
                write_item(out, config, item);
            else
                cut++;
        }
    }

    if (cut > 0)
        g_string_append_printf(out, "<p>[cut: %u more item%s]</p>", cut, cut == 1 ? "" : "s");
}
