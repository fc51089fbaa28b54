/* The names that are in scope without an import: other crates, the prelude and the primitives. */
#include "library/library.h"
#include "resolve/resolver.h"

static const char PRIMITIVES[] = "bool char str f32 f64 " INTEGER_TYPES;
static const char UNSTABLE_PRIMITIVES[] = "f16 f128";

Def *crate_root(const Resolver *r, Def *def)
{
    const Def *above = r->session->makes_snapshot ? r->crate->root : NULL;
    while (def->parent && def->parent != above)
        def = def->parent;
    return def;
}

static const ExternName *find_extern_name(const Session *session, Symbol name)
{
    EACH (ExternName, given, session->extern_names) {
        if (given->name == name)
            return given;
    }
    return NULL;
}

Def *crate_named(Resolver *r, Symbol name)
{
    Session *session = r->session;
    if (session->makes_snapshot) {
        EACH (Node, crate, r->crate->root->node->list) {
            if (crate->name.text == name)
                return node_def(session, crate);
        }
    }

    const ExternName *given = find_extern_name(session, name);
    if (given)
        return library_root(session, given->crate);
    if (!session->library)
        return NULL;
    return library_root(session, name);
}

static bool is_in_extern_prelude(const Session *session, Symbol name)
{
    /* The standard crates themselves are being read. */
    if (!session->library)
        return true;
    if (same_text(name, "std"))
        return !session->no_std;
    return same_text(name, "core") || find_extern_name(session, name);
}

Def *library_crate(Resolver *r, Def *scope, Symbol name)
{
    /* An `extern crate` at the root is in scope everywhere. */
    const Entry *entry = find_entry(r, crate_root(r, scope), name);
    if (entry && entry->is_extern_crate)
        return entry->items[NS_TYPE].def;

    if (!is_in_extern_prelude(r->session, name))
        return NULL;
    return crate_named(r, name);
}

static bool has_prelude(const Def *scope)
{
    for (; scope; scope = scope->parent) {
        if (def_is(scope, N_MOD) && node_attribute(scope->node, "no_implicit_prelude"))
            return false;
    }
    return true;
}

static Def *prelude_module(Resolver *r, Def *scope)
{
    if (!r->session->makes_snapshot)
        return library_prelude_module(r->session);

    Import *import = g_hash_table_lookup(r->preludes, crate_root(r, scope));
    if (!import)
        return NULL;
    return lookup_import(r, import, NS_TYPE).def;
}

Def *library_prelude(Resolver *r, Def *scope, Symbol name, Namespace ns)
{
    if (ns == NS_MACRO && !r->session->makes_snapshot)
        return library_macro(r->session, name);
    if (!has_prelude(scope))
        return NULL;

    if (ns == NS_TYPE) {
        Def *crate = library_crate(r, scope, name);
        if (crate)
            return crate;
        if (vf_is_one_of(name, UNSTABLE_PRIMITIVES))
            return unknown_def(r, "unstable primitive type");
    }

    Def *prelude = prelude_module(r, scope);
    if (!prelude)
        return NULL;

    Binding found = lookup_in(r, prelude, name, ns);
    if (found.visible != r->crate->root || found.by_default)
        return NULL;
    return found.def;
}

Def *primitive_def(Resolver *r, Symbol name)
{
    if (!vf_is_one_of(name, PRIMITIVES))
        return NULL;

    Def *def = def_new(r, DEF_PRIMITIVE, NULL);
    def->name = name;
    return def;
}

bool is_unstable(const Def *def)
{
    return def_is_external(def) && def->node && node_attribute(def->node, "unstable");
}
