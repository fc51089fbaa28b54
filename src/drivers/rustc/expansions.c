#include "expansions.h"

#include <stdlib.h>
#include <string.h>

#define LOCAL_EXPANSION "crate0::{{expn"

static const char *after(const char *line, const char *label)
{
    const char *found = strstr(line, label);
    return found ? found + strlen(label) : NULL;
}

static int number_after(const char *line, const char *label)
{
    const char *digits = after(line, label);
    return digits ? (int)strtol(digits, NULL, 10) : -1;
}

/* crate0::{{expn3}}: parent: …, call_site_ctxt: #0, def_site_ctxt: #0, kind: Macro(Bang, "vec") */
static Expansion *read_expansion(VfArena *arena, const char *line)
{
    const char *path = strstr(line, "kind: Macro(") ? after(line, ", \"") : NULL;
    if (!path)
        return NULL;
    Expansion *expansion = VF_NEW(arena, Expansion);
    expansion->path = vf_arena_strndup(arena, path, strcspn(path, "\""));
    const char *colon = strrchr(expansion->path, ':');
    expansion->name = colon ? colon + 1 : expansion->path;
    expansion->name += g_str_has_prefix(expansion->name, "r#") ? strlen("r#") : 0;
    expansion->is_derive = strstr(line, "Macro(Derive") != NULL;
    expansion->call_context = number_after(line, "call_site_ctxt: #");
    return expansion;
}

/* #6: parent: #0, outer_mark: (crate0::{{expn3}}, SemiOpaque) */
static Expansion *read_context(GHashTable *expansions, const char *line)
{
    int number = number_after(line, "outer_mark: (" LOCAL_EXPANSION);
    Expansion *expansion = g_hash_table_lookup(expansions, GINT_TO_POINTER(number));
    if (expansion && strstr(line, ", Semi"))
        expansion->is_macro_rules = true;
    return expansion;
}

VfList expansions_read(VfArena *arena, const char *text)
{
    VfList contexts = {0};
    const char *tables = g_strrstr(text, "\nExpansions:\n");
    g_autofree char *copy = g_strdup(tables);
    g_autoptr(GHashTable) expansions = g_hash_table_new(NULL, NULL);
    for (char *rest = copy; rest;) {
        const char *line = strsep(&rest, "\n");
        if (g_str_has_prefix(line, LOCAL_EXPANSION))
            g_hash_table_insert(expansions, GINT_TO_POINTER(number_after(line, LOCAL_EXPANSION)),
                                read_expansion(arena, line));
        else if (*line == '#')
            vf_list_push(arena, &contexts, read_context(expansions, line));
    }
    return contexts;
}
