/* The names that are in scope without an import: other crates, the prelude and the primitives. */
#include "library/library.h"
#include "resolve/resolver.h"

static const char primitives[] =
    "bool char str i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize f32 f64";
static const char unstable_primitives[] = "f16 f128";

Def *crate_root(const Resolver *r, Def *def)
{
    const Def *above = r->session->makes_snapshot ? r->crate->root : NULL;
    while (def->parent && def->parent != above)
        def = def->parent;
    return def;
}

Def *crate_named(Resolver *r, Symbol name)
{
    if (r->session->makes_snapshot) {
        EACH (Node, crate, r->crate->root->node->list)
            if (crate->name.text == name)
                return node_def(r->session, crate);
    }
    EACH (ExternName, given, r->session->extern_names)
        if (given->name == name)
            return library_root(r->session, given->crate);
    return r->session->library ? library_root(r->session, name) : NULL;
}

Def *library_crate(Resolver *r, Def *scope, Symbol name)
{
    /* An `extern crate` at the root is in scope everywhere. */
    const Entry *entry = find_entry(r, crate_root(r, scope), name, false);
    if (entry && entry->is_extern_crate)
        return entry->items[NS_TYPE].def;
    bool is_given = same_text(name, "core") || (same_text(name, "std") && !r->session->no_std);
    EACH (ExternName, given, r->session->extern_names)
        is_given = is_given || given->name == name;
    return is_given || !r->session->library ? crate_named(r, name) : NULL;
}

static bool has_prelude(const Def *scope)
{
    for (; scope; scope = scope->parent)
        if (def_is(scope, N_MOD) && node_attribute(scope->node, "no_implicit_prelude"))
            return false;
    return true;
}

static Def *prelude_module(Resolver *r, Def *scope)
{
    if (!r->session->makes_snapshot)
        return library_prelude_module(r->session);
    Import *import = g_hash_table_lookup(r->preludes, crate_root(r, scope));
    return import ? lookup_import(r, import, NS_TYPE).def : NULL;
}

Def *library_prelude(Resolver *r, Def *scope, Symbol name, Namespace ns)
{
    if (ns == NS_MACRO && g_hash_table_contains(r->macro_names, name))
        return g_hash_table_lookup(r->macro_names, name);
    if (ns == NS_MACRO && !r->session->makes_snapshot)
        return library_macro(r->session, name);
    if (!has_prelude(scope))
        return NULL;
    Def *crate = ns == NS_TYPE ? library_crate(r, scope, name) : NULL;
    if (crate)
        return crate;
    if (ns == NS_TYPE && vf_is_one_of(name, unstable_primitives))
        return unknown_def(r, "unstable primitive type");
    Def *prelude = prelude_module(r, scope);
    Binding found = prelude ? lookup_in(r, prelude, name, ns) : (Binding){0};
    return found.visible == r->crate->root && !found.by_default ? found.def : NULL;
}

Def *primitive_def(Resolver *r, Symbol name)
{
    if (!vf_is_one_of(name, primitives))
        return NULL;
    Def *def = def_new(r, DEF_PRIMITIVE, NULL);
    def->name = name;
    return def;
}

bool is_unstable(const Def *def)
{
    return def_is_external(def) && def->node && node_attribute(def->node, "unstable");
}
