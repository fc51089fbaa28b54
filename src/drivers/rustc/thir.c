#include "thir.h"

struct Thir {
    VfArena *arena;
    GHashTable *nodes; /* HirId → ThirNode */
    GHashTable *types; /* text → Ty */
    GString *flattened;
};

gpointer thir_hir_id(const Dump *node)
{
    const Dump *id = dump_get(node, "hir_id");
    return hir_id_key(id ? id : dump_get(node, "lint_level"));
}

static void add_node(Thir *thir, const ThirBody *body, const Dump *node, const Dump *holder_of_id)
{
    gpointer id = thir_hir_id(holder_of_id);
    if (!id)
        return;
    ThirNode *found = VF_NEW(thir->arena, ThirNode);
    *found = (ThirNode){body, node};
    g_hash_table_insert(thir->nodes, id, found);
}

static void index_body(Thir *thir, const Dump *node)
{
    const Dump *exprs = dump_get(node, "exprs");
    ThirBody *body = VF_NEW(thir->arena, ThirBody);
    *body = (ThirBody){node, VF_NEW_ARRAY(thir->arena, const Dump *, dump_count(exprs))};
    DUMP_EACH (expr, exprs) {
        body->exprs[body->expr_count++] = expr;
        if (dump_is(dump_get(expr, "kind"), "Scope"))
            add_node(thir, body, expr, dump_get(expr, "kind"));
    }
    DUMP_EACH (stmt, dump_get(node, "stmts"))
        add_node(thir, body, dump_get(stmt, "kind"), dump_get(stmt, "kind"));
    DUMP_EACH (arm, dump_get(node, "arms"))
        add_node(thir, body, arm, arm);
    DUMP_EACH (param, dump_get(node, "params"))
        add_node(thir, body, param, param);
}

Thir *thir_index(VfArena *arena, const Dump *dump)
{
    Thir *thir = VF_NEW(arena, Thir);
    *thir = (Thir){arena, g_hash_table_new(NULL, NULL), g_hash_table_new(g_str_hash, g_str_equal),
                   g_string_new(NULL)};
    DUMP_EACH (node, dump)
        if (dump_is(node, "Thir"))
            index_body(thir, node);
    return thir;
}

void thir_free(Thir *thir)
{
    g_hash_table_unref(thir->nodes);
    g_hash_table_unref(thir->types);
    g_string_free(thir->flattened, TRUE);
}

ThirNode thir_find(const Thir *thir, const Dump *hir_node)
{
    const ThirNode *found =
        g_hash_table_lookup(thir->nodes, hir_id_key(dump_get(hir_node, "hir_id")));
    return found ? *found : (ThirNode){0};
}

const Dump *thir_expr(const ThirBody *body, const Dump *reference)
{
    int index = dump_number(dump_is(reference, "Some") ? reference->first : reference);
    return body && index >= 0 && (guint)index < body->expr_count ? body->exprs[index] : NULL;
}

const Ty *thir_type(Thir *thir, const Dump *node)
{
    dump_flatten(g_string_truncate(thir->flattened, 0), node);
    const Ty *ty = g_hash_table_lookup(thir->types, thir->flattened->str);
    if (!ty) {
        char *text = vf_arena_strdup(thir->arena, thir->flattened->str);
        ty = ty_read(thir->arena, text);
        g_hash_table_insert(thir->types, text, (void *)ty);
    }
    return ty;
}
