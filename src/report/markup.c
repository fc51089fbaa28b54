/* What the JUnit and HTML reports share. */
#include "internal.h"

enum {
    MAX_DIFF_BYTES = 32 << 10
};

void vf_append_markup(GString *out, const char *bytes, size_t length, bool multiline)
{
    g_autoptr(GString) visible = g_string_new(NULL);
    vf_text_append_visible(visible, bytes, length, multiline);

    g_autofree char *escaped = g_markup_escape_text(visible->str, (gssize)visible->len);
    g_string_append(out, escaped);
}

void vf_append_markup_diff(GString *out, VfEngine *engine, const VfRow *row)
{
    /* The texts are loaded for just this moment, so that memory holds one fixture's at a time. */
    VfVerdict *verdict = (VfVerdict *)&row->verdict;
    const VfWait wait = {.priority = VF_BATCH};
    g_autoptr(GString) diff = g_string_new(NULL);
    if (vf_engine_load(engine, verdict, VF_WITH_TEXT, &wait))
        vf_report_diff(diff, verdict);
    vf_verdict_unload(verdict);

    vf_append_markup(out, diff->str, MIN(diff->len, MAX_DIFF_BYTES), /*multiline=*/true);
    if (diff->len > MAX_DIFF_BYTES)
        g_string_append_printf(out, "\n[%zu more bytes]\n", diff->len - MAX_DIFF_BYTES);
}
