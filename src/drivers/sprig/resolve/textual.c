/* The textual scope of `macro_rules!`: from a definition to the end of its block or module. Calls
 * are not always expanded in the order of the text, so each definition keeps its position. */
#include "resolve/early.h"

typedef struct {
    Def *macro;
    const TextPosition *position;
} Definition;

static bool is_before(const TextPosition *a, const TextPosition *b)
{
    while (a->call != b->call) {
        if (a->depth >= b->depth)
            a = a->call;
        else
            b = b->call;
    }
    return a->index < b->index;
}

/* The definitions are in the order of the text. */
static guint count_before(VfList definitions, const TextPosition *position)
{
    guint low = 0;
    guint high = definitions.len;
    while (low < high) {
        guint middle = (low + high) / 2;
        const Definition *definition = definitions.at[middle];
        if (is_before(definition->position, position))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool passes_macros_on(const Def *scope)
{
    return def_is(scope, N_MOD) && scope->parent &&
           (node_attribute(scope->node, "macro_use") ||
            node_attribute(scope->node, "macro_escape"));
}

void define_macro_rules(Resolver *r, Def *macro, const TextPosition *position)
{
    g_hash_table_insert(r->macro_names, (void *)macro->name, macro);

    const Def *scope = macro->parent;
    while (passes_macros_on(scope))
        scope = scope->parent;

    Definition *definition = VF_NEW(r->session->arena, Definition);
    *definition = (Definition){.macro = macro, .position = position};

    VfList *definitions = &ensure_entry(r, scope, macro->name)->macro_rules;
    guint index = count_before(*definitions, position);
    vf_list_push(r->session->arena, definitions, NULL);
    for (guint i = definitions->len - 1; i > index; i--)
        definitions->at[i] = definitions->at[i - 1];
    definitions->at[index] = definition;
}

Def *lookup_macro_rules(Resolver *r, const Def *scope, const TextPosition *position, Symbol name)
{
    if (!g_hash_table_contains(r->macro_names, name))
        return NULL;

    for (; scope; scope = scope->parent) {
        const Entry *entry = find_entry(r, scope, name);
        if (!entry)
            continue;

        guint count = count_before(entry->macro_rules, position);
        if (count > 0) {
            const Definition *latest = entry->macro_rules.at[count - 1];
            return latest->macro;
        }
    }
    return NULL;
}
