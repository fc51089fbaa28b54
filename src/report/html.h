/* What the files of the HTML report share. */
#pragma once

#include "internal.h"

static inline void vf_append_html_name(GString *out, const char *name)
{
    vf_append_markup(out, name, strlen(name), /*multiline=*/false);
}

static inline void vf_write_html_pre(GString *out, const char *text)
{
    /* A parser drops the first newline of a `pre`, which must not be the text's. */
    g_string_append(out, "<pre>\n");
    vf_append_markup(out, text, strlen(text), /*multiline=*/true);
    g_string_append(out, "</pre>");
}

/* html_list.c: every row. `causes` holds each VfCause, and the page knows one by its name. */
void vf_write_html_list(GString *out, const VfCheckReport *report, const GPtrArray *causes);

/* html_fixture.c: what opens below a fixture's line. `causes` holds its own, or is NULL. */
void vf_write_html_details(GString *out, VfEngine *engine, const VfRow *row,
                           const GPtrArray *causes);

/* html_items.c: both sides' texts of the items that don't agree. */
void vf_write_html_items(GString *out, const VfConfig *config, const VfItems *items);
