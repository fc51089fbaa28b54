/* Cuts a mapped program down to its signatures. */
#include "shape.h"

typedef struct {
    GHashTable *seen;
    guint next_def;
} Cutter;

/* One node stands for a Def wherever it is named, so a new number reaches every use. */
static void cut(Cutter *cutter, RrNode *node)
{
    if (!node || !g_hash_table_add(cutter->seen, node))
        return;
    if (node->kind == RR_FN || node->kind == RR_CONST || node->kind == RR_STATIC)
        rr_set(node, RR_F_BODY, NULL);
    RrNode *def = rr_has(node, RR_F_DEF) ? rr_get(node, RR_F_DEF) : NULL;
    if (def && def->kind == RR_LOCAL_DEF)
        rr_set_number(def, RR_F_VALUE, cutter->next_def++);
    const RrSlot *slots = rr_shape(node->kind)->slots;
    for (size_t i = 0; slots[i].field; i++) {
        const RrValue *value = &node->values[i];
        if (slots[i].holds == RR_HOLDS_NODE)
            cut(cutter, value->node);
        else if (slots[i].holds == RR_HOLDS_LIST)
            for (guint j = 0; value->list && j < value->list->len; j++)
                cut(cutter, value->list->at[j]);
    }
}

void rr_keep_signatures(RrNode *program)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    cut(&(Cutter){seen}, program);
}
