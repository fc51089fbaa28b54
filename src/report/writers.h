/* The writers behind the table of files. */
#pragma once

#include "verdictfs/report.h"

void vf_write_side_json(GString *out, const VfEngine *engine, const VfVerdict *verdict);
void vf_write_diff_json(GString *out, const VfEngine *engine, const VfVerdict *verdict);

void vf_write_summary_json(GString *out, const VfEngine *engine, const VfTally *tally);
void vf_write_failing(GString *out, const VfEngine *engine, const VfTally *tally);

/* The side of a verdict that was asked for one. */
static inline VfSide vf_only_side(unsigned sides)
{
    return sides == VF_ONLY_ORACLE ? VF_ORACLE : VF_SUBJECT;
}

/* Appends one line's worth of someone else's text. */
static inline void vf_append_visible(GString *out, const char *text)
{
    vf_text_append_visible(out, text, strlen(text), false);
}
