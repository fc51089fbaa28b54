/* The early stage. Macros define items, imports bring macros, and so the two are found together:
 * collect the items, expand each call whose path resolves, collect its output, and repeat. */
#pragma once

#include "expand/expand.h"
#include "expand/modules.h"
#include "resolve/resolver.h"

enum {
    MAX_RECURSION_LIMIT = 4096
};

/* Where the collector is in the tree. */
typedef struct {
    Def *scope;
    const ModulePlace *place;
    const TextPosition *call; /* whose output is being collected, or NULL */
    int nesting;
    Def *item; /* the innermost */
} Site;

/* A use of a macro: a call, an attribute, or one name in a `#[derive]`. */
typedef struct {
    MacroKind kind;
    const Node *path;
    Node *node; /* the call, or what has the attribute */
    Site site;
    const TextPosition *position;

    /* What the output replaces: one node, or else `node` in the `list` of `owner`. */
    Syntax syntax;
    Node **slot;
    const Node *owner;

    const Def *macro; /* what the path meant when it was expanded; NULL if nothing */
} Invocation;

/* How sure a path's meaning must be for its invocation to be expanded. A round that gets nothing
 * done is followed by one that asks for less. */
typedef enum {
    ROUND_SETTLED, /* it names a macro, and no unresolved import may hide that */
    ROUND_FOUND,   /* it names a macro */
    ROUND_FORCED,  /* whatever it names, if anything */
} Round;

typedef struct {
    Resolver *r;
    Session *session;
    Expander expander;
    Round round;
    bool is_stopped; /* at the recursion limit */
    guint max_depth; /* of calls inside calls */
    guint positions; /* how many there are so far */

    /* Of Invocation */
    VfList found;      /* by the collector, and not yet tried */
    VfList expanded;   /* their paths are checked again at the end */
    VfList derives;    /* these and the next add no names that we could know, and so can wait */
    VfList attributes; /* those that can only be a derive's helpers */

    const Invocation *current; /* the call that is being expanded */
    guint eager_depth;         /* of the calls in its operands */
    bool must_wait;            /* one of those has no meaning yet */

    NodeMap outputs;           /* an element of a list, to the node whose `list` replaces it */
    VfList spliced_owners;     /* the nodes that have such elements */
    VfList member_owners;      /* traits and impls, whose members are defined once all are known */
    bool has_unexpanded_items; /* and so perhaps macros that we don't know of */
} Collector;

/* expansion.c: builds the scopes of the crate whose first file is `root`. False if it can't go on.
 */
bool expand_crate(Resolver *r, Node *root, const ModulePlace *place);

/* invoke.c. False if the invocation must wait for a later round. */
bool try_to_expand(Collector *c, Invocation *invocation);
/* For the Expander. */
Node *expand_eagerly(void *collector, Node *operand);

/* collect.c: applies `cfg`, loads modules, defines items and finds invocations. */
void collect_node(Collector *c, Site site, Node *node);
/* For the node in `slot`, which may be a macro call. */
void collect_slot(Collector *c, Site site, Node **slot, Syntax syntax);
/* For elements that belong in the list of `owner`. Drops those that `cfg` removes. */
void collect_list(Collector *c, Site site, const Node *owner, VfList *elements);
Invocation *invocation_new(Collector *c, Site site, MacroKind kind, const Node *path, Node *node);

/* define.c: enters names in their scopes. */
void define_item(Resolver *r, Def *item, const TextPosition *position);
/* A struct's or union's fields, an enum's variants, or the items of a trait or an impl. */
void define_members(Resolver *r, Def *owner);
/* For an item that a procedural macro rewrites. */
void define_unknown(Resolver *r, const Node *item);

/* use_trees.c */
void add_imports(Resolver *r, const Def *use, const TextPosition *position);

/* visibility.c: the module within which an item or a field of the current scope may be named. */
const Def *visibility_of(Resolver *r, const Node *node);

/* textual.c: a `macro_rules!` is in scope from its definition on. */
void define_macro_rules(Resolver *r, Def *macro, const TextPosition *position);
Def *lookup_macro_rules(Resolver *r, const Def *scope, const TextPosition *position, Symbol name);

/* macros.c */
void add_macro_use(Resolver *r, const Node *attribute, Def *crate);
PathResult lookup_macro(Resolver *r, const Invocation *invocation, const Node *path);
/* Whether an import of the invocation's name, which may hide what was found, resolves to nothing.
 */
bool has_unresolved_import(Resolver *r, const Invocation *invocation);
MacroKind macro_kind(const Def *macro);
/* The trait that a macro of the library derives, or NULL. */
const Def *builtin_derive_trait(Session *session, const Def *macro);
/* For a path that names no macro, when all is expanded. */
void report_missing_macro(Collector *c, const Invocation *invocation, PathResult result);

/* attributes.c */
/* The attribute of an item that must be expanded before the item is collected, or NULL. */
const Node *attribute_macro_of(const Node *item);
void note_attributes(Collector *c, Site site, Node *node);
/* Gives each type its `derives`. */
void resolve_derives(Collector *c);
/* When imports have been checked: reports the derives and attributes that name nothing. */
void check_attribute_paths(Collector *c);

/* imports.c: reports the imports that fail. */
void check_imports(Resolver *r);

/* duplicates.c */
void report_duplicate(Resolver *r, const Node *one, const Node *other);
/* For a node that defines a name in NS_TYPE. */
void check_injected_crate(Resolver *r, const Def *scope, const Node *node, Symbol name);
/* For an import that has a meaning in that namespace. */
void check_clash(Resolver *r, Import *import, Namespace ns);

/* support.c: the construct that sprig can't handle in an item's head, or NULL. */
const char *unsupported_item(const Def *item);
