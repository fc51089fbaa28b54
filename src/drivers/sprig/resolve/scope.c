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
    const Entry *a = left;
    const Entry *b = right;
    return a->scope == b->scope && a->name == b->name;
}

GHashTable *entry_table_new(void)
{
    return g_hash_table_new(entry_hash, entry_equal);
}

static Entry *entry_in(const Crate *crate, const Def *scope, Symbol name)
{
    /* Zeroing the rest of the key would cost more than the lookup. */
    Entry key;
    key.scope = scope;
    key.name = name;
    return g_hash_table_lookup(crate->entries, &key);
}

Entry *find_entry(const Resolver *r, const Def *scope, Symbol name)
{
    return entry_in(r->crate, scope, name);
}

Entry *ensure_entry(Resolver *r, const Def *scope, Symbol name)
{
    Entry *entry = find_entry(r, scope, name);
    if (entry)
        return entry;

    entry = VF_NEW(r->session->arena, Entry);
    entry->scope = scope;
    entry->name = name;
    g_hash_table_add(r->crate->entries, entry);
    return entry;
}

Def *crate_member(const Crate *crate, const Def *owner, Symbol name, Namespace ns)
{
    if (def_is_external(owner))
        return library_member(crate->session, owner, name, ns, NULL);

    const Entry *entry = entry_in(crate, owner, name);
    if (!entry)
        return NULL;
    return entry->items[ns].def;
}

VfList crate_associated(const Crate *crate, Symbol name)
{
    const Entry *entry = entry_in(crate, NULL, name);
    if (!entry)
        return (VfList){0};
    return entry->associated;
}

void open_scope(Def *scope, const char *construct)
{
    /* Any other macro is the greater doubt: see lookup_lexical(). */
    if (!scope->open || same_text(scope->open, PROCEDURAL_MACRO))
        scope->open = construct;
}

Binding public_binding(const Resolver *r, Def *def)
{
    return (Binding){.def = def, .visible = r->crate->root};
}

static Binding default_binding(Resolver *r, const Def *open_scope)
{
    Binding binding = public_binding(r, unknown_def(r, open_scope->open));
    binding.by_default = true;
    return binding;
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
    r->depth++;
    PathResult result = lookup_path(r, import->scope, import->path, ns);
    r->depth--;
    import->busy[ns] = false;
    if (!result.binding.def || result.private)
        return (Binding){0};

    Binding binding = result.binding;
    binding.visible = narrower(import->visible, binding.visible);
    binding.import = &import->use;
    /* That is reported on the import, and not again on its uses. */
    if (result.ambiguous)
        binding.def = def_new(r, DEF_ERROR, NULL);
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

    if (def_is(source, N_TRAIT))
        source = unknown_def(r, "glob import of a trait");
    if (!def_is_resolved(source))
        return (Binding){.def = source, .visible = glob->visible, .by_default = true};
    if (!def_is(source, N_MOD) && !def_is(source, N_ENUM))
        return (Binding){0};

    Binding binding = lookup_in(r, source, name, ns);
    if (!binding.def || !def_is_within(glob->scope, binding.visible))
        return (Binding){0};

    /* Passed on by another glob, an ambiguity may be no more than a lint. */
    if (binding.def == r->ambiguous)
        binding.def = unknown_def(r, "ambiguous name");
    binding.visible = narrower(binding.visible, glob->visible);

    record_use(binding);
    binding.import = &glob->use;
    return binding;
}

/* rustc is lenient with some ambiguities that involve another crate, or an item that only an
 * expansion brings to light. One with a `#[derive]` is such an item, if until then a glob may have
 * given its name another meaning. */
static bool is_plain_item(const Def *def)
{
    if (def->kind != DEF_ITEM || def_is_external(def))
        return false;

    for (const Def *item = def; item; item = item->parent) {
        bool may_hide_glob = item->parent && item->parent->globs.len > 0;
        if (item->node->span.mark || (may_hide_glob && node_attribute(item->node, "derive")))
            return false;
    }
    return true;
}

static Def *ambiguity_of(Resolver *r, const Def *a, const Def *b)
{
    if (is_plain_item(a) && is_plain_item(b))
        return r->ambiguous;
    return unknown_def(r, "ambiguous name");
}

/* rustc only warns if the `panic!` of `core` meets that of `std`. */
static bool are_both_panic(const Def *a, const Def *b)
{
    return def_is_standard(a) && def_is_standard(b) && def_is(a, N_MACRO_RULES) &&
           same_text(a->name, "panic") && a->name == b->name;
}

/* Of two meanings that globs bring, a program that compiles uses only one. */
static Binding merge(Resolver *r, Binding a, Binding b)
{
    if (!a.def)
        return b;
    if (!b.def)
        return a;
    if (a.by_default && !b.by_default)
        return b;
    if (b.by_default && !a.by_default)
        return a;

    /* Which of the two rustc counts as used is not known. */
    record_use(b);
    if (a.def != b.def && def_is_resolved(a.def) && !are_both_panic(a.def, b.def))
        a.def = ambiguity_of(r, a.def, b.def);
    if (def_is_within(a.visible, b.visible))
        a.visible = b.visible;
    return a;
}

static Binding lookup_globs(Resolver *r, Def *scope, Symbol name, Namespace ns)
{
    if (scope->globs.len == 0)
        return (Binding){0};

    Entry *entry = ensure_entry(r, scope, name);
    if (entry->searched[ns])
        return entry->from_globs[ns];
    if (entry->searching[ns])
        return (Binding){0};

    /* The globs' own paths first, since they may need this very search. */
    EACH (Import, glob, scope->globs)
        lookup_import(r, glob, NS_TYPE);

    Binding found = {0};
    entry->searching[ns] = true;
    EACH (Import, glob, scope->globs)
        found = merge(r, found, lookup_glob(r, glob, name, ns));
    entry->searching[ns] = false;

    /* A search inside another has not seen what that one is busy with. */
    entry->searched[ns] = r->is_settled && r->depth == 1;
    entry->from_globs[ns] = found;
    return found;
}

static Binding lookup_named(Resolver *r, const Def *scope, Symbol name, Namespace ns)
{
    const Entry *entry = find_entry(r, scope, name);
    if (!entry)
        return (Binding){0};

    Binding found = entry->items[ns];
    EACH (Import, import, entry->imports) {
        if (found.def && found.def->kind != DEF_UNKNOWN)
            break;

        Binding imported = lookup_import(r, import, ns);
        if (imported.def)
            found = imported;
    }
    return found;
}

static Binding lookup_external(Resolver *r, Def *scope, Symbol name, Namespace ns)
{
    bool is_public = false;
    Def *def = library_member(r->session, scope, name, ns, &is_public);
    if (!def && scope->open)
        return default_binding(r, scope);
    if (!def)
        return (Binding){0};
    if (is_public)
        return public_binding(r, def);
    return (Binding){.def = def, .visible = scope};
}

Binding lookup_in(Resolver *r, Def *scope, Symbol name, Namespace ns)
{
    r->steps_left--;
    /* Each import on the way is two levels. */
    if (r->steps_left < 0 || r->depth >= 2 * MAX_NESTING) {
        session_give_up(r->session, "import limit");
        return (Binding){0};
    }
    if (r->session->gave_up)
        return (Binding){0};
    if (def_is_external(scope))
        return lookup_external(r, scope, name, ns);

    r->depth++;
    Binding found = lookup_named(r, scope, name, ns);
    if (!found.def && scope->open)
        found = default_binding(r, scope);
    if (!found.def || found.by_default)
        found = merge(r, found, lookup_globs(r, scope, name, ns));
    r->depth--;
    return found;
}
