/* The differences as jq sees them: one path, and what each side has at that path. */
#include "pairs.h"
#include "paths.h"

static void visit_shifted(const VfDifference *shift, VfPathVisit *visit, void *data)
{
    g_autoptr(GString) path = g_string_new(shift->array_path);
    size_t array_path_length = path->len;
    Mismatch mismatch = {0};

    Pair pair = {.a = shift->values[VF_ORACLE], .b = shift->values[VF_SUBJECT]};
    for (guint i = 0; i < shift->shifted_count; i++) {
        if (!vf_same_text(pair, &mismatch)) {
            const VfJson *values[] = {[VF_ORACLE] = pair.a, [VF_SUBJECT] = pair.b};
            g_string_truncate(path, array_path_length);
            vf_append_step(path, pair_either(pair));
            visit(path->str, values, data);
        }
        pair = pair_next(pair);
    }
}

void vf_for_each_differing_path(VfList differences, VfPathVisit *visit, void *data)
{
    for (guint i = 0; i < differences.len; i++) {
        const VfDifference *difference = differences.at[i];
        if (difference->is_nested)
            continue;

        VfSide side = difference->values[VF_ORACLE] ? VF_ORACLE : VF_SUBJECT;
        if (difference->signature.kind == VF_DIFFERENCE_SHIFTED)
            visit_shifted(difference, visit, data);
        else
            visit(difference->paths[side], difference->values, data);
    }
}
