/* Cuts a mapped program down to its signatures. */
#include "shape.h"

typedef struct {
    GHashTable *visited;
    guint next_def;
} Stripper;

static bool has_body(RrKind kind)
{
    return kind == RR_FN || kind == RR_CONST || kind == RR_STATIC;
}

/* All references to a Def share one node, so its new number reaches every one of them. */
static void renumber_def(Stripper *stripper, RrNode *item)
{
    RrNode *def = rr_get(item, RR_F_DEF);
    if (!def || def->kind != RR_LOCAL_DEF)
        return;

    rr_set_number(def, RR_F_VALUE, stripper->next_def);
    stripper->next_def++;
}

static void strip_bodies(Stripper *stripper, RrNode *node)
{
    if (!node)
        return;
    bool is_first_visit = g_hash_table_add(stripper->visited, node);
    if (!is_first_visit)
        return;

    if (has_body(node->kind))
        rr_set(node, RR_F_BODY, NULL);
    if (rr_has(node, RR_F_DEF))
        renumber_def(stripper, node);

    const RrSlot *slots = rr_shape(node->kind)->slots;
    for (size_t i = 0; slots[i].field != RR_F_NONE; i++) {
        const RrValue *value = &node->values[i];
        if (slots[i].holds == RR_HOLDS_NODE) {
            strip_bodies(stripper, value->node);
        } else if (slots[i].holds == RR_HOLDS_LIST && value->list) {
            for (guint j = 0; j < value->list->len; j++)
                strip_bodies(stripper, value->list->at[j]);
        }
    }
}

void rr_keep_signatures(RrNode *program)
{
    g_autoptr(GHashTable) visited = g_hash_table_new(NULL, NULL);
    Stripper stripper = {.visited = visited};
    strip_bodies(&stripper, program);
}
