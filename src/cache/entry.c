/* A result's entry, as callers see it and as an index file holds it. */
#include "internal.h"

#include <math.h>

enum {
    DURATION_STEPS_PER_DOUBLING = 8
};

/* In one byte, from a millisecond up, rounded down. */
static guint8 encode_duration(double seconds)
{
    double steps = log2(MAX(seconds * 1000, 1)) * DURATION_STEPS_PER_DOUBLING;
    return (guint8)MIN(steps, G_MAXUINT8);
}

static double decode_duration(guint8 steps)
{
    return steps ? exp2((double)steps / DURATION_STEPS_PER_DOUBLING) / 1000 : 0;
}

VfEntry vf_entry_of(VfHash key, const VfResult *result)
{
    return (VfEntry){
        .key = key,
        .text = vf_hash(result->text->str, result->text->len),
        .project_inputs = vf_inputs_id(result->inputs[VF_PROJECT_INPUTS]),
        .system_inputs = vf_inputs_id(result->inputs[VF_SYSTEM_INPUTS]),
        .outcome = result->outcome,
        .partial = result->left_out != NULL,
        .observed = result->observed,
        .fixture_unread = result->fixture_unread,
        .failed_silently = result->failed_silently,
        .min_seconds = result->seconds,
    };
}

double vf_entry_seconds(const VfEntry *entry)
{
    /* A decoded duration lies on the edge of its step, and must not be rounded to the one below. */
    const double nudge = 1 + 1e-9;
    double shortest = decode_duration(encode_duration(entry->min_seconds * nudge));
    double half_step = exp2(0.5 / DURATION_STEPS_PER_DOUBLING);
    return shortest * half_step;
}

VfHash vf_entry_id(const VfEntry *entry)
{
    const VfHash parts[] = {entry->key, entry->text, entry->project_inputs, entry->system_inputs};
    return vf_hash(parts, sizeof parts);
}

IndexEntry vf_index_entry_of(const VfEntry *entry)
{
    IndexEntry stored = {
        .kind = ENTRY_RESULT,
        .outcome = entry->outcome,
        .duration = encode_duration(entry->min_seconds),
        .key = entry->key,
        .value = entry->text,
        .project_inputs = entry->project_inputs,
        .system_inputs = entry->system_inputs,
    };

    if (entry->partial)
        stored.flags |= FLAG_PARTIAL;
    if (entry->observed)
        stored.flags |= FLAG_OBSERVED;
    if (entry->fixture_unread)
        stored.flags |= FLAG_FIXTURE_UNREAD;
    if (entry->failed_silently)
        stored.flags |= FLAG_FAILED_SILENTLY;
    if (!entry->may_spell_scratch)
        stored.flags |= FLAG_HIDES_SCRATCH;
    return stored;
}

VfEntry vf_entry_from_index(const IndexEntry *stored)
{
    return (VfEntry){
        .key = stored->key,
        .text = stored->value,
        .project_inputs = stored->project_inputs,
        .system_inputs = stored->system_inputs,
        .outcome = stored->outcome,
        .partial = stored->flags & FLAG_PARTIAL,
        .observed = stored->flags & FLAG_OBSERVED,
        .fixture_unread = stored->flags & FLAG_FIXTURE_UNREAD,
        .failed_silently = stored->flags & FLAG_FAILED_SILENTLY,
        .may_spell_scratch = !(stored->flags & FLAG_HIDES_SCRATCH),
        .min_seconds = decode_duration(stored->duration),
    };
}
