#include "thir.h"

struct Thir {
    VfArena *arena;
    GHashTable *nodes;  /* HirId → ThirNode */
    GHashTable *types;  /* text → Ty */
    GString *type_text; /* a buffer that thir_type reuses */
};

gpointer thir_hir_id(const Dump *node)
{
    const Dump *id = dump_optional(node, "hir_id");
    /* Older releases have `lint_level: Explicit(HirId(…))`. */
    if (!id)
        id = dump_get(node, "lint_level");
    return hir_id_key(id);
}

static void add_node(Thir *thir, gpointer id, const ThirBody *body, const Dump *node)
{
    if (!id)
        return;

    ThirNode *entry = VF_NEW(thir->arena, ThirNode);
    *entry = (ThirNode){.body = body, .node = node};
    g_hash_table_insert(thir->nodes, id, entry);
}

static void index_body(Thir *thir, const Dump *node)
{
    const Dump *exprs = dump_get(node, "exprs");
    ThirBody *body = VF_NEW(thir->arena, ThirBody);
    body->node = node;
    body->exprs = VF_NEW_ARRAY(thir->arena, const Dump *, dump_count(exprs));

    DUMP_EACH (expr, exprs) {
        body->exprs[body->expr_count++] = expr;
        const Dump *kind = dump_get(expr, "kind");
        if (dump_is(kind, "Scope"))
            add_node(thir, thir_hir_id(kind), body, expr);
    }
    DUMP_EACH (stmt, dump_get(node, "stmts")) {
        const Dump *kind = dump_get(stmt, "kind");
        if (!dump_is(kind, "Expr"))
            add_node(thir, thir_hir_id(kind), body, kind);
    }
    DUMP_EACH (arm, dump_get(node, "arms"))
        add_node(thir, thir_hir_id(arm), body, arm);
    DUMP_EACH (param, dump_get(node, "params"))
        add_node(thir, thir_hir_id(param), body, param);
}

Thir *thir_index(VfArena *arena, const Dump *dump)
{
    Thir *thir = VF_NEW(arena, Thir);
    *thir = (Thir){
        .arena = arena,
        .nodes = g_hash_table_new(NULL, NULL),
        .types = g_hash_table_new(g_str_hash, g_str_equal),
        .type_text = g_string_new(NULL),
    };

    DUMP_EACH (node, dump) {
        if (dump_is(node, "Thir"))
            index_body(thir, node);
    }
    return thir;
}

void thir_free(Thir *thir)
{
    g_hash_table_unref(thir->nodes);
    g_hash_table_unref(thir->types);
    g_string_free(thir->type_text, TRUE);
}

ThirNode thir_find(const Thir *thir, const Dump *hir_node)
{
    gpointer id = hir_id_key(dump_get(hir_node, "hir_id"));
    const ThirNode *found = g_hash_table_lookup(thir->nodes, id);
    return found ? *found : (ThirNode){0};
}

const Dump *thir_expr(const ThirBody *body, const Dump *reference)
{
    if (dump_is(reference, "Some"))
        reference = reference->first;

    int index = dump_number(reference);
    if (!body || index < 0 || (guint)index >= body->expr_count)
        return NULL;
    return body->exprs[index];
}

/* A program repeats few types many times, so each text is parsed once. */
const Ty *thir_type(Thir *thir, const Dump *node)
{
    g_string_truncate(thir->type_text, 0);
    dump_flatten(thir->type_text, node);
    const Ty *ty = g_hash_table_lookup(thir->types, thir->type_text->str);
    if (ty)
        return ty;

    char *text = vf_arena_strdup(thir->arena, thir->type_text->str);
    ty = ty_read(thir->arena, text);
    g_hash_table_insert(thir->types, text, (void *)ty);
    return ty;
}
