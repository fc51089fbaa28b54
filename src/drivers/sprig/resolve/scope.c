/* Looking a name up in one scope. Imports are followed on demand; one that leads back to itself
 * counts as finding nothing, so only what was found is remembered. */
#include "library/library.h"
#include "resolve/resolver.h"

static guint entry_hash(const void *key)
{
    const Entry *entry = key;
    return g_direct_hash(entry->scope) * 31 + g_direct_hash(entry->name);
}

static gboolean entry_equal(const void *left, const void *right)
{
    const Entry *a = left, *b = right;
    return a->scope == b->scope && a->name == b->name;
}

GHashTable *entry_table_new(void)
{
    return g_hash_table_new(entry_hash, entry_equal);
}

Entry *find_entry(Resolver *r, const Def *scope, Symbol name, bool create)
{
    Entry key = {scope, name}, *entry = g_hash_table_lookup(r->crate->entries, &key);
    if (!entry && create) {
        entry = VF_NEW(r->session->arena, Entry);
        *entry = key;
        g_hash_table_add(r->crate->entries, entry);
    }
    return entry;
}

Def *crate_member(const Crate *crate, const Def *owner, Symbol name, Namespace ns)
{
    if (def_is_external(owner))
        return library_member(crate->session, owner, name, ns, NULL);
    const Entry *entry = g_hash_table_lookup(crate->entries, &(Entry){owner, name});
    return entry ? entry->items[ns].def : NULL;
}

VfList crate_associated(const Crate *crate, Symbol name)
{
    const Entry *entry = g_hash_table_lookup(crate->entries, &(Entry){NULL, name});
    return entry ? entry->associated : (VfList){0};
}

Def *enclosing_module(Def *scope)
{
    while (scope->kind == DEF_BLOCK)
        scope = scope->parent;
    return scope;
}

static const Def *narrower(const Def *a, const Def *b)
{
    return def_is_within(a, b) ? a : b;
}

Binding lookup_import(Resolver *r, Import *import, Namespace ns)
{
    if (import->found[ns].def || import->busy[ns] || (import->types_only && ns != NS_TYPE))
        return import->found[ns];
    import->busy[ns] = true;
    PathResult result = lookup_path(r, import->scope, import->path, ns);
    import->busy[ns] = false;
    if (!result.binding.def || result.private)
        return (Binding){0};
    /* That is reported on the import, and not again on its uses. */
    if (result.ambiguous)
        result.binding.def = def_new(r, DEF_ERROR, NULL);
    Binding binding = {result.binding.def, narrower(import->visible, result.binding.visible),
                       result.binding.by_default};
    /* A default may give way to a name that a busy import hides for now. */
    if (!binding.by_default)
        import->found[ns] = binding;
    return binding;
}

static Binding lookup_glob(Resolver *r, Import *glob, Symbol name, Namespace ns)
{
    Def *source = lookup_import(r, glob, NS_TYPE).def;
    if (!source)
        return (Binding){0};
    if (!def_is(source, N_MOD) && !def_is(source, N_ENUM))
        return (Binding){source->kind <= DEF_ERROR ? source : unknown_def(r, "glob import"),
                         glob->visible, true};
    Binding binding = lookup_in(r, source, name, ns);
    if (!binding.def || !def_is_within(glob->scope, binding.visible))
        return (Binding){0};
    /* Passed on by another glob, an ambiguity may be no more than a lint. */
    if (binding.def == r->ambiguous)
        binding.def = unknown_def(r, "ambiguous name");
    binding.visible = narrower(binding.visible, glob->visible);
    return binding;
}

/* rustc is lenient with some ambiguities that involve another crate, or what a macro defined. */
static bool is_plain_item(const Def *def)
{
    return def->kind == DEF_ITEM && !def_is_external(def) && !def->node->span.mark;
}

/* Of two meanings that globs bring, a program that compiles uses only one. */
static Binding merge(Resolver *r, Binding a, Binding b)
{
    if (!a.def || !b.def)
        return a.def ? a : b;
    if (a.by_default != b.by_default)
        return a.by_default ? b : a;
    if (a.def != b.def && a.def->kind > DEF_ERROR)
        a.def = is_plain_item(a.def) && is_plain_item(b.def) ? r->ambiguous
                                                             : unknown_def(r, "ambiguous name");
    if (def_is_within(a.visible, b.visible))
        a.visible = b.visible;
    return a;
}

static Binding lookup_globs(Resolver *r, Def *scope, Symbol name, Namespace ns)
{
    Binding found = {0};
    Entry *entry = scope->globs.len ? find_entry(r, scope, name, true) : NULL;
    if (!entry || entry->searching[ns])
        return found;
    /* The globs' own paths first, since they may need this very search. */
    EACH (Import, glob, scope->globs)
        lookup_import(r, glob, NS_TYPE);
    entry->searching[ns] = true;
    EACH (Import, glob, scope->globs)
        found = merge(r, found, lookup_glob(r, glob, name, ns));
    entry->searching[ns] = false;
    return found;
}

static Binding lookup_named(Resolver *r, const Entry *entry, Namespace ns)
{
    Binding found = entry->items[ns];
    EACH (Import, import, entry->imports)
        if (!found.def || found.def->kind == DEF_UNKNOWN) {
            Binding imported = lookup_import(r, import, ns);
            found = imported.def ? imported : found;
        }
    return found;
}

static Binding lookup_external(Resolver *r, Def *scope, Symbol name, Namespace ns)
{
    bool is_public = false;
    Def *def = library_member(r->session, scope, name, ns, &is_public);
    if (!def && scope->open)
        return (Binding){unknown_def(r, scope->open), r->crate->root, true};
    return def ? (Binding){def, is_public ? r->crate->root : scope} : (Binding){0};
}

Binding lookup_in(Resolver *r, Def *scope, Symbol name, Namespace ns)
{
    bool is_past_limit = --r->steps_left < 0 || r->depth >= MAX_NESTING;
    if (is_past_limit)
        session_give_up(r->session, "import limit");
    if (is_past_limit || r->session->gave_up)
        return (Binding){0};
    if (def_is_external(scope))
        return lookup_external(r, scope, name, ns);
    r->depth++;
    const Entry *entry = find_entry(r, scope, name, false);
    Binding found = entry ? lookup_named(r, entry, ns) : (Binding){0};
    if (!found.def && scope->open)
        found = (Binding){unknown_def(r, scope->open), r->crate->root, true};
    if (!found.def || found.by_default)
        found = merge(r, found, lookup_globs(r, scope, name, ns));
    r->depth--;
    return found;
}
