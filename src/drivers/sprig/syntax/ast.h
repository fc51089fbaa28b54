/* The syntax tree. One struct serves every kind of node, so that one walk serves every pass;
 * kinds.def says which fields each kind uses. The rest are zero. */
#pragma once

#include "syntax/token.h"

typedef enum {
#define KIND(id, name) N_##id,
#include "syntax/kinds.def"
#undef KIND
    NODE_KIND_COUNT
} NodeKind;

enum {
    F_MUTABLE = 1 << 0,
    F_BY_REF = 1 << 1,
    F_UNSAFE = 1 << 2,
    F_CONST = 1 << 3,
    F_ASYNC = 1 << 4,
    F_EXTERN = 1 << 5,
    F_MOVE = 1 << 6,
    F_GLOBAL = 1 << 7,
    F_PARENTHESIZED = 1 << 8,
    F_MAYBE = 1 << 9,
    F_NEGATIVE = 1 << 10,
    F_INCLUSIVE = 1 << 11,
    F_TUPLE = 1 << 12,
    F_UNIT = 1 << 13,
    F_SELF = 1 << 14,
    F_VARIADIC = 1 << 15,
    F_BRACED = 1 << 16,
    F_SEMICOLON = 1 << 17,
    F_OUT_OF_LINE = 1 << 18,
    F_DEFAULT = 1 << 19,
    F_AUTO = 1 << 20,
    F_SAFE = 1 << 21,
    F_FOREIGN = 1 << 22,  /* in an extern block */
    F_RELATIVE = 1 << 23, /* a path whose `def` is that of all but its last segment */
    F_ALIAS = 1 << 24,    /* `trait A = B;` */
    F_REPEAT = 1 << 25,   /* `vec![x; n]` */
    F_CAPTURED = 1 << 26, /* a format argument that the string itself names */
    F_PAYLOAD = 1 << 27,  /* `panic!(x)` before edition 2021, where x needn't be a format string */
    F_ITEMLESS = 1 << 28, /* a placeholder for what can declare no item */
    F_REPORTED = 1 << 29, /* validation has rejected its form */
    F_INNER = 1 << 30,    /* `#![…]` */
};

typedef struct {
    Symbol text; /* NULL: none */
    Span span;
} Ident;

enum {
    NODE_CHILDREN = 7
};

typedef struct Node {
    NodeKind kind;
    guint32 flags;
    guint32 id; /* the key of what later passes know of it; 0 in a temporary node */
    Span span;
    Ident name;
    union {
        struct {
            struct Node *generics, *path, *pat, *type;
            /* No kind has two of the names in one union. */
            union {
                struct Node *lhs, *operand, *callee, *receiver, *condition, *scrutinee, *guard;
                struct Node *lifetime;
            };
            union {
                struct Node *rhs, *init, *else_branch, *length, *discriminant, *default_value,
                    *base;
            };
            struct Node *body;
        };
        struct Node *children[NODE_CHILDREN];
    };
    VfList list;
    VfList attributes; /* outer, then inner */
    struct Node *visibility;
    union {
        const Token *token;
        TokenRange tokens;
    };
    guint argument_index; /* in a format string's hole or count */
} Node;

#define EACH(Type, item, items)                                                                    \
    for (Type * item, **item##_at = (Type **)(items).at,                                           \
                      **item##_end = item##_at ? item##_at + (items).len : NULL;                   \
         item##_at != item##_end && ((item) = *item##_at); item##_at++)

Node *node_new(Session *session, NodeKind kind, Span span);

/* Empties the node, but for its id and its span. */
void node_reset(Node *node, NodeKind kind);

/* The construct, as a placeholder names it. */
const char *node_describe(const Node *node);

bool node_is_item(const Node *node);
bool node_is_expr(const Node *node);

/* The only segment of a path such as `x`, or NULL. */
const Ident *path_single_name(const Node *path);

static inline Node *path_segment(const Node *path, guint from_end)
{
    return path->list.at[path->list.len - 1 - from_end];
}

/* The segments' names, joined by `::`. */
const char *path_text(VfArena *arena, const Node *path);

bool attribute_is(const Node *attribute, const char *name);
const Node *node_attribute(const Node *node, const char *name);

/* The statement that gives a block its value, or NULL. */
Node *block_tail(const Node *block);

/* `..` or `name @ ..` */
static inline bool is_slice_rest(const Node *pattern)
{
    if (pattern->kind == N_PAT_BINDING && pattern->pat)
        return pattern->pat->kind == N_PAT_REST;
    return pattern->kind == N_PAT_REST;
}

static inline bool takes_self(const Node *item)
{
    if (item->kind != N_FN || !item->list.len)
        return false;

    const Node *first = item->list.at[0];
    return first->flags & F_SELF;
}

static inline bool is_unsafe_item(const Node *item)
{
    if (item->flags & F_FOREIGN)
        return !(item->flags & F_SAFE);
    return item->flags & F_UNSAFE;
}

static inline Node *without_parentheses(Node *expr)
{
    while (expr->kind == N_PAREN)
        expr = expr->operand;
    return expr;
}

/* `node` may be NULL. */
static inline bool is_trait_impl(const Node *node)
{
    return node && node->kind == N_IMPL && node->path;
}

/* Plain `pub`, with no restriction. */
static inline bool is_written_pub(const Node *item)
{
    return item->visibility && !item->visibility->path;
}
