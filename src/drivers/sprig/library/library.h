/* The crates outside the program, the standard library and the dependencies, read on demand from
 * their snapshots.
 *
 * A library item is an ordinary Def of kind DEF_ITEM, with `parent`, `visible`, `generics` and
 * `inherited` as a local one has them, and with `crate_name` set. There is one Def for each item.
 * Its node has its paths resolved and keeps the attributes that bear on types (`lang`, `unstable`,
 * `fundamental`, `non_exhaustive`, `repr`, `rustc_*`). It has no spans. Of the bodies it has only
 * those of consts and of a dependency's `const fn`s, unless they are very long. An empty block
 * stands for any other, and the parameters then have no patterns. `const` and `[const]` bounds are
 * plain ones.
 *
 * The `list` of a struct, enum or trait is whole. That of an impl of a trait has only its
 * associated types, and that of a module or an inherent impl is empty; crate_member() finds any
 * member by its name. A library trait's `impls` are those of the program. */
#pragma once

#include "def/resolutions.h"

/* Each of these returns NULL if there is no such item. */

/* The item with `#[lang = "name"]`; it has that name in `lang`. Variants and methods too. */
Def *library_lang_item(Session *session, const char *name);

/* The item with `#[rustc_diagnostic_item = "name"]`. */
Def *library_diagnostic_item(Session *session, const char *name);
/* By a path such as "core::fmt::Debug", through modules, enums and traits. */
Def *library_item(Session *session, const char *path, Namespace ns);

/* The outermost part of a type: a struct, enum or union, or the principal trait of a `dyn`; or
 * else, in `builtin`, a primitive's name or one of
 *     &   &mut   *const   *mut   [] (slice)   [;] (array)   () (any tuple)   fn (pointer)   !
 * With neither: a type that only a blanket impl can fit, such as a parameter or a closure. */
typedef struct {
    const Def *def;
    const char *builtin;
} Head;

/* The library's impls of the trait that may fit a Self with that head, blanket ones last. Negative
 * impls (F_NEGATIVE) are among them. The answers are remembered: don't push to them. */
VfList library_impls(Session *session, const Def *trait, Head self);
/* All of them, for a Self that is not known. That may be many hundreds, so count them first. */
VfList library_all_impls(Session *session, const Def *trait);
guint library_impl_count(Session *session, const Def *trait);
/* The items of that name in the inherent impls for that head. Each one's `parent` is its impl. */
VfList library_inherent(Session *session, Head self, Symbol name);
/* The public traits that have an item of that name, in scope or not. */
VfList library_traits_with(Session *session, Symbol name);

/* An exported macro, by a path such as "std::vec" or "core::ptr::addr_of", or by its name alone in
 * the prelude. Its node is an N_MACRO_RULES (also for a `macro` item) with `tokens`, and has the
 * attribute `rustc_builtin_macro` if the rules are a dummy. `$crate` is already replaced, by one
 * identifier such as `$core`, which the resolver and these paths take for that crate's root. */
Def *library_macro(Session *session, const char *path);

/* For the resolver. The root of a standard crate, or of the one that an ExternName links to. */
Def *library_root(Session *session, const char *name);
/* A name in a library module or item, whether public or not. */
Def *library_member(Session *session, const Def *scope, const char *name, Namespace ns,
                    bool *is_public);
/* The module that the session's edition has as its prelude. */
Def *library_prelude_module(Session *session);

/* The edition of the crate that defines `def`. */
int library_edition(const Session *session, const Def *def);
/* The edition whose rules hold for that code: of the macro that wrote it, if one did. */
int span_edition(const Session *session, Span span);

void library_close(Library *library);
/* Whether any answer so far came from a damaged part of a snapshot, and so may be wrong. */
bool library_is_damaged(const Library *library);
