/* The resolver's state, and the lookups that both of its stages use. The early stage (early.h)
 * builds the scopes while it expands macros; the late one (late.h) walks signatures and bodies. */
#pragma once

#include "resolve/resolve.h"

enum {
    MAX_LOOKUP_STEPS = 20000000
};

/* The `unsupported` of what such a macro makes or changes, and of the macro itself. */
#define PROCEDURAL_MACRO "procedural macro"

/* A name's meaning in a scope. `def` is NULL if it has none. */
typedef struct {
    Def *def;
    const Def *visible;
    bool by_default;   /* DEF_UNKNOWN only because the scope may hold names that sprig can't see */
    ImportUse *import; /* that brought the name into the scope, or NULL */
} Binding;

static inline void record_use(Binding binding)
{
    if (binding.import)
        binding.import->is_used = true;
}

/* A place in the text of the crate, as that will be when all macro calls are expanded. */
typedef struct TextPosition {
    const struct TextPosition *call; /* the one whose output holds it, or NULL */
    guint depth;                     /* how many calls are around it */
    guint index;                     /* ascending within one call's output */
} TextPosition;

/* Segments, without the syntax: an import's are gathered from its nested groups. */
typedef struct {
    VfList segments;
    bool global, is_import;
    Span start;                   /* its edition says where the path starts */
    const TextPosition *position; /* decides which `macro_rules!` it sees; NULL for any */
} PathView;

typedef struct Entry Entry;

typedef struct {
    Def *scope;
    const Def *visible;
    const Node *item; /* the `use` */
    const Node *tree;
    PathView path;
    const Entry *entry;  /* of the name that it binds */
    bool types_only;     /* `{self}` */
    bool busy[NS_COUNT]; /* being resolved, further up the stack */
    Binding found[NS_COUNT];
    ImportUse use;
} Import;

/* All that a scope says of one name. */
struct Entry {
    const Def *scope;
    Symbol name;
    Binding items[NS_COUNT];
    const Node *definitions[NS_COUNT];
    VfList imports;
    VfList macro_rules; /* see textual.c */
    VfList associated;  /* in the entry that has no scope */
    bool is_extern_crate;

    /* What the scope's globs bring. */
    bool searching[NS_COUNT]; /* further up the stack */
    bool searched[NS_COUNT];
    Binding from_globs[NS_COUNT];
};

/* Where the late stage is. */
typedef struct {
    GHashTable *locals[NS_COUNT]; /* Symbol to the latest local, generic parameter or lifetime */
    VfList declared;              /* the locals in scope, oldest first */
    guint clock;                  /* gives each its `order` */
    Def *item;
    const Node *call;     /* the latest, or a tuple struct pattern */
    guint pattern_start;  /* where in `declared` the bindings of this pattern begin */
    guint constant_start; /* the clock when the constant expression that we are in began, or 0 */
    bool hides_generics;  /* that expression may not use the generic parameters around it */
    const Node
        *parameter; /* the generic one whose default we are in, or the const one whose type */
    bool in_default;
    bool in_later_alternative;
    const char *doubt; /* a construct, earlier in this item, that may have bound names */
} LateState;

typedef struct {
    Session *session;
    Crate *crate;
    Def *scope; /* the module or block that a walk is in */
    LateState late;

    VfList imports;
    VfList macro_uses;       /* the `#[macro_use] extern crate` items: see macros.c */
    GHashTable *macro_names; /* to the latest `macro_rules!` of that name */
    GHashTable *preludes;    /* in the library: a crate's root to its `#[prelude_import]` */
    Def *ambiguous;          /* what a name means if globs give it two meanings */

    gint64 steps_left;
    int depth;            /* of lookups inside each other */
    guint searches;       /* for a trait, so far */
    bool is_expanded;     /* no macro call is left */
    bool is_settled;      /* no scope or import will change any more */
    bool has_failed_glob; /* after one, rustc reports no more names */
} Resolver;

/* resolve.c. The resolver's crate outlives it. */
Resolver resolver_new(Session *session);
void resolver_clear(Resolver *r);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Resolver, resolver_clear)
Def *def_new(Resolver *r, DefKind kind, Node *node);
Def *unknown_def(Resolver *r, const char *construct);

/* expansion.c: builds the scopes of crates that rustc has expanded. */
void collect_crate(Resolver *r, Node *root);

/* late.c */
void resolve_node(Resolver *r, Node *node);

/* scope.c */
GHashTable *entry_table_new(void);
Entry *find_entry(const Resolver *r, const Def *scope, Symbol name);
Entry *ensure_entry(Resolver *r, const Def *scope, Symbol name);
Binding public_binding(const Resolver *r, Def *def);
Binding lookup_in(Resolver *r, Def *scope, Symbol name, Namespace ns);
Binding lookup_import(Resolver *r, Import *import, Namespace ns);
/* Notes that a macro which was not expanded may have added names. */
void open_scope(Def *scope, const char *construct);

/* path.c */
typedef struct {
    Binding binding;
    const Node *missing;   /* the segment that names nothing, if there is no Def */
    const Node *private;   /* the first segment that may not be named from here */
    const Node *ambiguous; /* the segment to which globs give two meanings */
    bool relative;         /* the last segment is left for type checking */
} PathResult;
/* In 2015 the root starts with an `extern crate std;`, or `core` without `std`. */
bool is_injected_crate(const Session *session, Symbol name);
PathView path_view(const Node *path);
Binding lookup_lexical(Resolver *r, Def *scope, Ident name, Namespace ns, bool with_locals);
PathResult lookup_path(Resolver *r, Def *scope, PathView path, Namespace ns);

/* macros.c. A macro hides only those that are called in the same way. */
typedef enum {
    MACRO_ANY,
    MACRO_BANG,
    MACRO_ATTRIBUTE,
    MACRO_DERIVE
} MacroKind;
Binding lookup_macro_name(Resolver *r, Def *scope, const TextPosition *position, Symbol name,
                          MacroKind kind);

/* locals.c */
Def *find_local(const Resolver *r, Ident name, Namespace ns);

/* library.c: what lies outside the crate. NULL if the name is not there. */
Def *crate_named(Resolver *r, Symbol name);
Def *library_crate(Resolver *r, Def *scope, Symbol name);
Def *library_prelude(Resolver *r, Def *scope, Symbol name, Namespace ns);
Def *primitive_def(Resolver *r, Symbol name);
/* The crate that holds `def`. While a snapshot is made, `crate->root` is above all the crates. */
Def *crate_root(const Resolver *r, Def *def);
/* Whether a program needs a feature gate to name it. */
bool is_unstable(const Def *def);
