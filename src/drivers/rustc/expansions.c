#include "expansions.h"

#include <stdlib.h>
#include <string.h>

/* The start of an expansion's name, if the macro was called in the crate that is being compiled. */
#define LOCAL_EXPANSION "crate0::{{expn"

static const char *text_after(const char *line, const char *label)
{
    const char *found = strstr(line, label);
    return found ? found + strlen(label) : NULL;
}

static int number_after(const char *line, const char *label)
{
    const char *digits = text_after(line, label);
    return digits ? (int)strtol(digits, NULL, 10) : -1;
}

static const char *macro_name(const char *path)
{
    const char *colon = strrchr(path, ':');
    const char *name = colon ? colon + 1 : path;
    if (g_str_has_prefix(name, "r#"))
        name += strlen("r#");
    return name;
}

/* Reads a line of the first table. Returns NULL if its kind is neither a macro nor the
 * test harness.
 *
 *     crate0::{{expn3}}: parent: …, call_site_ctxt: #0, def_site_ctxt: #0, kind: Macro(Bang, "vec")
 */
static Expansion *read_expansion(VfArena *arena, const char *line)
{
    if (strstr(line, "kind: AstPass(TestHarness)")) {
        Expansion *harness = VF_NEW(arena, Expansion);
        *harness = (Expansion){.path = "", .name = "", .is_test_harness = true};
        return harness;
    }

    if (!strstr(line, "kind: Macro("))
        return NULL;
    const char *path = text_after(line, ", \"");
    if (!path)
        return NULL;

    Expansion *expansion = VF_NEW(arena, Expansion);
    expansion->path = vf_arena_strndup(arena, path, strcspn(path, "\""));
    expansion->name = macro_name(expansion->path);
    expansion->is_derive = strstr(line, "Macro(Derive") != NULL;
    expansion->call_context = number_after(line, "call_site_ctxt: #");
    return expansion;
}

/* Reads a line of the second table, and returns the expansion that it refers to, or NULL.
 *
 *     #6: parent: #0, outer_mark: (crate0::{{expn3}}, SemiOpaque)
 */
static Expansion *read_context(GHashTable *expansions, const char *line)
{
    int number = number_after(line, "outer_mark: (" LOCAL_EXPANSION);
    Expansion *expansion = g_hash_table_lookup(expansions, GINT_TO_POINTER(number));

    /* The hygiene of `macro_rules` is SemiOpaque, which older releases call SemiTransparent. */
    if (expansion && strstr(line, ", Semi"))
        expansion->is_macro_rules = true;
    if (expansion && strstr(line, ", Transparent"))
        expansion->has_call_site = true;
    return expansion;
}

/* rustc makes a context of each hygiene before it runs a procedural macro, and for no other. */
bool is_procedural(const Expansion *expansion)
{
    return expansion->is_macro_rules && expansion->has_call_site;
}

VfList expansions_read(VfArena *arena, const char *text)
{
    /* The program comes first and may hold the same words, so search from the end. */
    g_autofree char *tables = g_strdup(g_strrstr(text, "\nExpansions:\n"));
    g_autoptr(GHashTable) expansions = g_hash_table_new(NULL, NULL); /* number → Expansion */
    VfList contexts = {0};

    char *rest = tables;
    while (rest) {
        const char *line = strsep(&rest, "\n");
        if (g_str_has_prefix(line, LOCAL_EXPANSION)) {
            int number = number_after(line, LOCAL_EXPANSION);
            g_hash_table_insert(expansions, GINT_TO_POINTER(number), read_expansion(arena, line));
        } else if (*line == '#') {
            vf_list_push(arena, &contexts, read_context(expansions, line));
        }
    }
    return contexts;
}
