/* The differences as jq sees them: one path, and what each side has at that path. */
#include "nodes.h"
#include "paths.h"

typedef struct {
    VfPathVisit *visit;
    void *data;
} Visitor;

/* Visits the children of one container, `count` from `first` on, as they stand opposite each
 * other. */
static void visit_children(Visitor visitor, const char *container_path, Pair first, guint count)
{
    g_autoptr(GString) path = g_string_new(g_str_equal(container_path, ".") ? "" : container_path);
    size_t container_path_length = path->len;
    Mismatch mismatch = {0};

    Pair pair = first;
    for (guint i = 0; i < count; i++) {
        if (!vf_same_text(pair, &mismatch)) {
            const VfJson *values[] = {[VF_ORACLE] = pair.a, [VF_SUBJECT] = pair.b};
            g_string_truncate(path, container_path_length);
            vf_append_step(path, pair_either(pair));
            visitor.visit(path->str, values, visitor.data);
        }
        pair = pair_next(pair);
    }
}

static void visit_difference(Visitor visitor, const VfDifference *difference)
{
    VfDifferenceKind kind = difference->signature.kind;
    Pair pair = {.a = difference->values[VF_ORACLE], .b = difference->values[VF_SUBJECT]};
    const char *path = difference->paths[pair.a ? VF_ORACLE : VF_SUBJECT];

    if (kind == VF_DIFFERENCE_SHIFTED) {
        visit_children(visitor, difference->array_path, pair, difference->shifted_count);
    } else if (kind == VF_DIFFERENCE_ORDER && pair.a && pair.b && pair.a->type == VF_JSON_ARRAY) {
        Pair first = {.a = pair.a->first, .b = pair.b->first};
        visit_children(visitor, path, first, pair.a->count);
    } else if (is_node(pair.a) && is_node(pair.b) && !vf_same_key(pair.a->first, pair.b->first)) {
        /* To jq, nodes of two kinds are objects that each have a key that the other lacks. */
        visit_children(visitor, path, (Pair){.a = pair.a->first}, 1);
        visit_children(visitor, path, (Pair){.b = pair.b->first}, 1);
    } else {
        visitor.visit(path, difference->values, visitor.data);
    }
}

void vf_for_each_differing_path(VfList differences, VfPathVisit *visit, void *data)
{
    Visitor visitor = {.visit = visit, .data = data};
    for (guint i = 0; i < differences.len; i++) {
        const VfDifference *difference = differences.at[i];
        if (!difference->is_nested)
            visit_difference(visitor, difference);
    }
}
