/* Turns a front end's handles into the model's numbers and paths. */
#include "shape.h"

typedef struct {
    VfArena *arena;
    GHashTable *defs;   /* handle → the node that stands for it */
    GHashTable *locals; /* handle → index + 1 */
    GHashTable *seen;   /* shared types would otherwise be walked exponentially often */
    guint next_def, next_local;
    RrForeignDef *foreign;
    void *context;
} Mapper;

typedef RrNode *Visit(Mapper *mapper, RrNode *node);

static void replace_children(Mapper *mapper, RrNode *node, Visit *visit)
{
    const RrSlot *slots = rr_shape(node->kind)->slots;
    for (size_t i = 0; slots[i].field; i++) {
        RrValue *value = &node->values[i];
        if (slots[i].holds == RR_HOLDS_NODE && value->node)
            value->node = visit(mapper, value->node);
        for (guint j = 0; slots[i].holds == RR_HOLDS_LIST && value->list && j < value->list->len;
             j++)
            value->list->at[j] = visit(mapper, value->list->at[j]);
    }
}

static void declare_def(Mapper *mapper, const RrNode *def)
{
    RrNode *number = rr_node(mapper->arena, RR_LOCAL_DEF);
    rr_set_number(number, RR_F_VALUE, mapper->next_def++);
    g_hash_table_insert(mapper->defs, (void *)def->handle, number);
}

static bool declares_local(const RrNode *node)
{
    return node->handle &&
           (node->kind == RR_PARAM || node->kind == RR_LET || node->kind == RR_BINDING);
}

static RrNode *declare(Mapper *mapper, RrNode *node)
{
    if (!g_hash_table_add(mapper->seen, node))
        return node;
    if (declares_local(node) && !g_hash_table_contains(mapper->locals, node->handle))
        g_hash_table_insert(mapper->locals, (void *)node->handle,
                            GUINT_TO_POINTER(++mapper->next_local));
    bool is_item = rr_has(node, RR_F_DEF);
    if (is_item)
        declare_def(mapper, rr_get(node, RR_F_DEF));
    if (!is_item && node->kind != RR_CONST_EXPR) {
        replace_children(mapper, node, declare);
        return node;
    }
    guint outer = mapper->next_local;
    mapper->next_local = 0;
    replace_children(mapper, node, declare);
    mapper->next_local = outer;
    return node;
}

static RrNode *resolve_def(Mapper *mapper, const void *handle)
{
    RrNode *def = g_hash_table_lookup(mapper->defs, handle);
    if (def)
        return def;
    def = mapper->foreign ? mapper->foreign(mapper->context, handle) : NULL;
    if (!def)
        def = rr_unsupported(mapper->arena, "reference to an item that is not shown");
    g_hash_table_insert(mapper->defs, (void *)handle, def);
    return def;
}

static RrNode *resolve(Mapper *mapper, RrNode *node)
{
    if (node->kind == RR_HANDLE)
        return resolve_def(mapper, node->handle);
    if (node->handle && rr_has(node, RR_F_INDEX)) {
        guint position = GPOINTER_TO_UINT(g_hash_table_lookup(mapper->locals, node->handle));
        if (!position)
            return rr_unsupported(mapper->arena, "use of a binding that is not shown");
        rr_set_number(node, RR_F_INDEX, position - 1);
    }
    if (g_hash_table_remove(mapper->seen, node))
        replace_children(mapper, node, resolve);
    return node;
}

void rr_map(VfArena *arena, RrNode *root, RrForeignDef *foreign, void *context)
{
    g_autoptr(GHashTable) defs = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) locals = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    Mapper mapper = {arena, defs, locals, seen, .foreign = foreign, .context = context};
    declare(&mapper, root);
    resolve(&mapper, root);
}
