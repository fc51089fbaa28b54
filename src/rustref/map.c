/* Turns a front end's handles into the model's numbers and paths, in two passes. The first numbers
 * the declarations in printed order. The second resolves the references, which may point ahead. */
#include "shape.h"

typedef struct {
    VfArena *arena;
    GHashTable *defs;   /* handle → the node that replaces it */
    GHashTable *locals; /* handle → index */

    /* The first pass adds each node that it enters, and the second removes it. So each enters a
     * node once, where shared types would otherwise be walked exponentially often. */
    GHashTable *unresolved;

    guint next_def;
    guint next_local;
    RrForeignDef *foreign;
    void *context; /* for `foreign` */
} Mapper;

/* Returns the node that takes the place of `node`, which may be the same one. */
typedef RrNode *Visitor(Mapper *mapper, RrNode *node);

static void visit_children(Mapper *mapper, RrNode *node, Visitor *visit)
{
    const RrSlot *slots = rr_shape(node->kind)->slots;
    for (size_t i = 0; slots[i].field != RR_F_NONE; i++) {
        RrValue *value = &node->values[i];
        if (slots[i].holds == RR_HOLDS_NODE && value->node) {
            value->node = visit(mapper, value->node);
        } else if (slots[i].holds == RR_HOLDS_LIST && value->list) {
            for (guint j = 0; j < value->list->len; j++)
                value->list->at[j] = visit(mapper, value->list->at[j]);
        }
    }
}

static void declare_def(Mapper *mapper, const RrNode *def)
{
    RrNode *numbered = rr_node(mapper->arena, RR_LOCAL_DEF);
    rr_set_number(numbered, RR_F_VALUE, mapper->next_def);
    mapper->next_def++;

    g_hash_table_insert(mapper->defs, (void *)def->handle, numbered);
}

static bool declares_local(const RrNode *node)
{
    if (!node->handle)
        return false;
    return node->kind == RR_PARAM || node->kind == RR_LET || node->kind == RR_BINDING;
}

static void declare_local(Mapper *mapper, const void *handle)
{
    /* Each alternative of `A(x) | B(x)` declares the same local. */
    if (g_hash_table_contains(mapper->locals, handle))
        return;

    g_hash_table_insert(mapper->locals, (void *)handle, GUINT_TO_POINTER(mapper->next_local));
    mapper->next_local++;
}

static RrNode *number_declarations(Mapper *mapper, RrNode *node)
{
    bool is_first_visit = g_hash_table_add(mapper->unresolved, node);
    if (!is_first_visit)
        return node;

    bool is_item = rr_has(node, RR_F_DEF);
    if (is_item)
        declare_def(mapper, rr_get(node, RR_F_DEF));
    if (declares_local(node))
        declare_local(mapper, node->handle);

    /* An item, and a const expression in a type, count their own locals from 0. */
    if (is_item || node->kind == RR_CONST_EXPR) {
        guint outer_next_local = mapper->next_local;
        mapper->next_local = 0;
        visit_children(mapper, node, number_declarations);
        mapper->next_local = outer_next_local;
    } else {
        visit_children(mapper, node, number_declarations);
    }
    return node;
}

static RrNode *resolve_def(Mapper *mapper, const void *handle)
{
    RrNode *def = g_hash_table_lookup(mapper->defs, handle);
    if (def)
        return def;

    if (mapper->foreign)
        def = mapper->foreign(mapper->context, handle);
    if (!def)
        def = rr_unsupported(mapper->arena, "reference to an item that is not shown");

    g_hash_table_insert(mapper->defs, (void *)handle, def);
    return def;
}

static RrNode *resolve_references(Mapper *mapper, RrNode *node)
{
    if (node->kind == RR_HANDLE)
        return resolve_def(mapper, node->handle);

    bool names_local = node->handle && rr_has(node, RR_F_INDEX);
    if (names_local) {
        gpointer index = NULL;
        bool is_declared = g_hash_table_lookup_extended(mapper->locals, node->handle, NULL, &index);
        if (!is_declared)
            return rr_unsupported(mapper->arena, "use of a binding that is not shown");
        rr_set_number(node, RR_F_INDEX, GPOINTER_TO_UINT(index));
    }

    bool is_first_visit = g_hash_table_remove(mapper->unresolved, node);
    if (is_first_visit)
        visit_children(mapper, node, resolve_references);
    return node;
}

void rr_map(VfArena *arena, RrNode *root, RrForeignDef *foreign, void *context)
{
    g_autoptr(GHashTable) defs = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) locals = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) unresolved = g_hash_table_new(NULL, NULL);
    Mapper mapper = {
        .arena = arena,
        .defs = defs,
        .locals = locals,
        .unresolved = unresolved,
        .foreign = foreign,
        .context = context,
    };

    number_declarations(&mapper, root);
    resolve_references(&mapper, root);
}
