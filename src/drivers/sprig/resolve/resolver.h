/* What the resolver's files share. */
#pragma once

#include "resolve/resolve.h"

enum {
    MAX_LOOKUP_STEPS = 20000000,
    MAX_ERRORS = 100000,
    MAX_GENERICS = 1000
};

/* A name's meaning in a scope. `def` is NULL if it has none. */
typedef struct {
    Def *def;
    const Def *visible;
    bool by_default; /* DEF_UNKNOWN only because the scope may hold names that sprig can't see */
} Binding;

/* Segments, without the syntax: an import's are gathered from its nested groups. */
typedef struct {
    VfList segments;
    bool global, is_import;
} PathView;

typedef struct Entry Entry;

typedef struct {
    Def *scope;
    const Def *visible;
    const Node *tree;
    PathView path;
    bool types_only;     /* `{self}` */
    bool busy[NS_COUNT]; /* being resolved, further up the stack */
    Binding found[NS_COUNT];
    const Entry *entry; /* of the name that it binds */
} Import;

/* All that a scope says of one name. */
struct Entry {
    const Def *scope;
    Symbol name;
    Binding items[NS_COUNT];
    const Node *definitions[NS_COUNT];
    VfList imports;
    VfList associated; /* in the entry that has no scope */
    bool is_extern_crate;
    bool searching[NS_COUNT]; /* its globs, further up the stack */
};

typedef struct {
    Session *session;
    Crate *crate;
    GHashTable *locals[NS_COUNT]; /* Symbol to the latest local, generic parameter or lifetime */
    GHashTable *macro_names;      /* to the latest `macro_rules!` of that name */
    GHashTable *preludes;         /* in the library: a crate's root to its `#[prelude_import]` */
    VfList imports, declared;     /* `declared`: the locals in scope, oldest first */
    gint64 steps_left;
    int depth;
    guint clock, searches;
    Def *scope;
    Def *item;
    Def *ambiguous;       /* what a name means if globs give it two meanings */
    const Node *call;     /* the latest, or a tuple struct pattern */
    guint pattern_start;  /* where in `declared` the bindings of this pattern begin */
    guint constant_start; /* the clock when the constant expression that we are in began, or 0 */
    bool hides_generics;  /* that expression may not use the generic parameters around it */
    bool in_later_alternative;
    bool has_failed_glob; /* after one, rustc reports no more names */
    const char *doubt;    /* a construct, earlier in this item, that may have bound names */
} Resolver;

/* collect.c: enters every item and import in its scope. */
Def *def_new(Resolver *r, DefKind kind, Node *node);
Def *unknown_def(Resolver *r, const char *construct);
void collect_crate(Resolver *r, Node *root);

/* scope.c */
GHashTable *entry_table_new(void);
Entry *find_entry(Resolver *r, const Def *scope, Symbol name, bool create);
Def *enclosing_module(Def *scope);
Binding lookup_in(Resolver *r, Def *scope, Symbol name, Namespace ns);
Binding lookup_import(Resolver *r, Import *import, Namespace ns);

/* path.c */
typedef struct {
    Binding binding;
    const Node *missing;   /* the segment that names nothing, if there is no Def */
    const Node *private;   /* the first segment that may not be named from here */
    const Node *ambiguous; /* the segment to which globs give two meanings */
    bool relative;         /* the last segment is left for type checking */
} PathResult;
Binding lookup_lexical(Resolver *r, Def *scope, Ident name, Namespace ns, bool with_locals);
PathResult lookup_path(Resolver *r, Def *scope, PathView path, Namespace ns);

/* library.c: what lies outside the crate. NULL if the name is not there. */
Def *crate_named(Resolver *r, Symbol name);
Def *library_crate(Resolver *r, Def *scope, Symbol name);
Def *library_prelude(Resolver *r, Def *scope, Symbol name, Namespace ns);
Def *primitive_def(Resolver *r, Symbol name);

/* The crate that holds `def`. While a snapshot is made, `crate->root` is above all the crates. */
Def *crate_root(const Resolver *r, Def *def);

/* Whether a program needs a feature gate to name it. */
bool is_unstable(const Def *def);

/* support.c: the construct that sprig can't handle in an item's head, or NULL. */
const char *unsupported_item(const Def *item);

/* duplicates.c */
void report_duplicate(Resolver *r, const Node *one, const Node *other);
/* For an import that has a meaning in that namespace. */
void check_clash(Resolver *r, Import *import, Namespace ns);

/* expected.c. A path's place is the kind of the node that holds it. */
bool fits_place(const Def *def, NodeKind place);
Namespace namespace_of(NodeKind place);

/* imports.c: reports the imports that fail. */
void check_imports(Resolver *r);

/* locals.c */
Def *declare_local(Resolver *r, DefKind kind, Node *node, Symbol name);
void forget_locals(Resolver *r, guint keep);
Def *find_local(const Resolver *r, Ident name, Namespace ns);
void declare_generics(Resolver *r, Def *item);
/* Gives the current function a parameter for each `impl Trait` in the type. */
void declare_impl_parameters(Resolver *r, Node *type);
void declare_binder(Resolver *r, const Node *generics);

/* resolve.c. The resolver's crate outlives it. */
Resolver resolver_new(Session *session);
void resolver_clear(Resolver *r);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Resolver, resolver_clear)
void resolve_node(Resolver *r, Node *node);
/* An expression that is evaluated while compiling, in a node of kind `place`. */
void resolve_constant(Resolver *r, Node *expr, NodeKind place);
void resolve_children(Resolver *r, Node *node);

/* names.c: gives one path or lifetime its meaning, or reports that it has none. */
Def *report_name(Resolver *r, Span span, const char *message);
void resolve_path(Resolver *r, Node *path, NodeKind place);
void resolve_argument(Resolver *r, Node *argument);
void resolve_lifetime(Resolver *r, const Node *lifetime);

/* bindings.c */
void resolve_binding(Resolver *r, Node *node);
void resolve_alternatives(Resolver *r, const Node *pattern);

/* traits.c: gives the node the traits in scope that have an item of that name. */
void find_traits(Resolver *r, Node *node, Symbol name);

/* elision.c: reports the lifetimes that an item's signature may not leave out. */
void check_elision(Resolver *r, const Node *item);
