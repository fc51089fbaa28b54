/* What lies outside the crate. sprig has no metadata of the standard library, so it knows only
 * which names the library may supply: enough not to call them unresolved. */
#include "resolve/resolver.h"

static const char crates[] = "std core alloc proc_macro test";

/* The preludes of all editions. */
static const char prelude[] =
    "AsMut AsRef AsyncFn AsyncFnMut AsyncFnOnce Box Clone Copy Default DoubleEndedIterator Drop Eq "
    "Err "
    "ExactSizeIterator Extend Fn FnMut FnOnce From FromIterator Future Into IntoFuture "
    "IntoIterator Iterator "
    "None Ok Option Ord PartialEq PartialOrd Result Send Sized Some String Sync ToOwned ToString "
    "TryFrom "
    "TryInto Unpin Vec align_of align_of_val drop size_of size_of_val f16 f128";

static const char primitives[] =
    "bool char str i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize f32 f64";

static Def *library_name(Resolver *r, Symbol name)
{
    return unknown_def(r, vf_arena_printf(r->session->arena, "library name `%s`", name));
}

Def *library_crate(Resolver *r, Symbol name)
{
    if (is_one_of(name, crates))
        return library_name(r, name);
    /* An `extern crate` at the root is in scope everywhere. */
    const Entry *entry = find_entry(r, r->crate->root, name, false);
    Def *def = entry ? entry->items[NS_TYPE].def : NULL;
    return def && (def->kind == DEF_UNKNOWN || def == r->crate->root) ? def : NULL;
}

Def *library_prelude(Resolver *r, Symbol name, Namespace ns)
{
    Def *crate = ns == NS_TYPE ? library_crate(r, name) : NULL;
    return crate ? crate : is_one_of(name, prelude) ? library_name(r, name) : NULL;
}

Def *primitive_def(Resolver *r, Symbol name)
{
    if (!is_one_of(name, primitives))
        return NULL;
    Def *def = def_new(r, DEF_PRIMITIVE, NULL);
    def->name = name;
    return def;
}
