/* What the renderer's files share. The rule for all of them: values that differ in more than the
 * numbers of their Defs print differently. So strings and numbers keep their JSON spelling. */
#pragma once

#include "layout.h"
#include "verdictfs/base/json.h"

enum {
    MAX_FIELDS = 16,
    MAX_LABEL = 120 /* bytes of a Def's path, or of a type in an impl's name */
};

typedef struct Printer Printer;
typedef struct Node Node;
typedef struct Sort Sort;

/* forms.c: how each kind of node is written. Its head explains the notation. */

typedef struct {
    const char *sort;   /* where it may stand, such as "expr" or "type" */
    const char *kind;   /* NULL for a plain object */
    const char *fields; /* NULL for a kind that is just a string */
    const char *text;
    /* Prints a shorter text, or returns false if the node has none. May be NULL. */
    bool (*shorthand)(Printer *printer, const Node *node);
} Form;

extern const Form FORMS[]; /* ends with a row of zeroes */

/* grammar.c: the forms, with their notation parsed. */

typedef enum {
    FIELD_REQUIRED,
    FIELD_OPTIONAL,    /* the JSON leaves it out when it is absent, empty or false */
    FIELD_NULLABLE,    /* null when it is absent */
    FIELD_UNLESS_UNIT, /* a type that the text leaves out when it is `()` */
} Presence;

typedef struct {
    char mark;
    const char *before_each, *between;
    const char *after_single; /* for a list of one */
} ListStyle;

typedef struct {
    const char *key; /* "" for the whole content of a node such as `primitive("u8")` */
    Presence presence;
    const Sort *sort;
    const ListStyle *list; /* NULL unless it is a list */
} Field;

typedef struct {
    const Form *form;
    Field fields[MAX_FIELDS];
    guint field_count;
} Rule;

/* Prints the value, or prints nothing and returns false if it is not of this sort. */
typedef bool PrintValue(Printer *printer, const VfJson *value);

struct Sort {
    VfList rules;      /* Rule */
    PrintValue *print; /* for a sort that has no rules */
};

/* Sorts by name. They are in the arena. */
GHashTable *grammar_new(VfArena *arena);

/* defs.c: the program's own Defs. */

typedef struct Def {
    const VfJson *declaration; /* the object with the `def` key */
    const struct Def *parent;
    const char *path;    /* unique in the program */
    size_t owner_length; /* of the type or trait that `path` starts with, or 0 */
    const char *prefix;  /* of the paths of what it holds */
    VfList field_names;  /* NULL for a field that goes by its index */
} Def;

/* Replaces the printer's Defs with those declared in `root`. */
void defs_collect(Printer *printer, const VfJson *root);
/* The Def that `{"local": 3}` stands for, or NULL. */
const Def *defs_find(const Printer *printer, const VfJson *reference);
/* The Def that an object declares, or NULL. */
const Def *defs_declared_by(const Printer *printer, const VfJson *object);
/* `name` at first, then `name'2`, `name'3`... `counts` keeps `name` as a key. */
const char *unique_name(VfArena *arena, GHashTable *counts, const char *name);

/* nodes.c: prints nodes by their rules. */

struct Printer {
    VfArena *arena;
    GString *out; /* with layout.h's marks */
    GHashTable *sorts;
    GHashTable *defs; /* by their number as spelled */

    /* While an impl is being named, the Defs have no paths yet, and the text is cut short. */
    bool is_label;

    /* Of the item being printed. */
    const VfJson *members;   /* a list whose elements are items of their own */
    GHashTable *names;       /* by what they stand for */
    GHashTable *name_counts; /* for unique_name */
    GPtrArray *legend;       /* its lines */
    GHashTable *locals;      /* the index of the latest binding of each name */
    gint64 next_local;
};

struct Node {
    const Rule *rule;
    const VfJson *values[MAX_FIELDS]; /* for each of the rule's fields; NULL if it is missing */
};

void put(Printer *printer, const char *text);
void print_as(Printer *printer, const char *sort, const VfJson *value);
/* Prints nothing and returns false if the value has no form in this sort. */
bool try_print_as(Printer *printer, const char *sort, const VfJson *value);
void print_text(Printer *printer, const Node *node, const char *text);
const VfJson *node_get(const Node *node, const char *key);

/* tokens.c: strings, numbers and flags, and JSON that has no form. These take NULL. */

bool is_key(const VfJson *member, const char *key);
bool is_string(const VfJson *value, const char *text);
bool has_type(const VfJson *value, VfJsonType type);
/* Whether it is an object with just these keys, in this order. The list ends with NULL. */
bool has_keys(const VfJson *value, const char *const *keys);
/* The first member whose key is spelled so, or NULL. */
const VfJson *member_of(const VfJson *object, const char *key);
/* The `x` of `{"kind": x}`, or NULL. A NULL `kind` stands for any. */
const VfJson *content_of(const VfJson *value, const char *kind);
/* Whether it is a string of digits, after a sign or none. */
bool is_integer_string(const VfJson *value);
bool is_primitive_name(const char *name);

/* A string token as a name: `x`, `r#match` or `r#"odd name"`. */
const char *spell_name(VfArena *arena, const char *token, size_t length);
void put_token(Printer *printer, const VfJson *value);
void put_unquoted(Printer *printer, const VfJson *string);
bool print_placeholder(Printer *printer, const VfJson *value);
void print_json(Printer *printer, const VfJson *value);

PrintValue print_name, print_field_name, print_string, print_number, print_flag, print_pointer_flag,
    print_primitive, print_constant, print_operator;

/* names.c: what Defs, generic parameters and locals are called within one item. */

typedef struct {
    const char *text;
    size_t owner_length; /* as in a Def */
} Name;

/* Starts an item. */
void names_reset(Printer *printer);
/* Appends the item's legend. It is sorted, so that it differs only where the names do. */
void names_append_legend(Printer *printer, GString *out);
/* NULL if the value is no Def, or one that nothing declares. */
const Name *name_of_def(Printer *printer, const VfJson *reference);

PrintValue print_def, print_declared_def, print_generic_param, print_parameter_name,
    print_bound_index, print_used_index;

/* shorthands.c: what a form's text can't say. */

bool shorten_literal(Printer *printer, const Node *node);
bool shorten_field(Printer *printer, const Node *node);
bool shorten_path(Printer *printer, const Node *node);
bool shorten_call(Printer *printer, const Node *node);
bool shorten_fn_def(Printer *printer, const Node *node);

PrintValue print_shape, print_fields, print_operand, print_branch, print_piece, print_macro_arg;
