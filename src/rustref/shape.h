/* How each kind of node is stored and printed. */
#pragma once

#include "verdictfs/rustref.h"

enum {
    RR_MAX_SLOTS = 14,
};

/* The JSON that a node becomes. */
typedef enum {
    RR_FORM_TAGGED,         /* {"tag": {fields}} */
    RR_FORM_PLAIN,          /* {fields} */
    RR_FORM_VALUE,          /* {"tag": its one field} */
    RR_FORM_UNTAGGED_VALUE, /* its one field */
    RR_FORM_TAG_ONLY,       /* "tag" */
} RrForm;

/* Which member of RrValue a field uses. A flag is a number that is printed as true or false. */
typedef enum {
    RR_HOLDS_NODE,
    RR_HOLDS_LIST,
    RR_HOLDS_TEXT,
    RR_HOLDS_NUMBER,
    RR_HOLDS_FLAG,
} RrHolds;

/* A field of one kind of node. A node's `values` are in the order of its kind's slots. */
typedef struct {
    RrField field;
    RrHolds holds;
    bool omit_if_empty;
    const char *name; /* the JSON key, but in upper case */
} RrSlot;

typedef struct {
    RrForm form;
    const char *tag;
    RrSlot slots[RR_MAX_SLOTS + 1]; /* they end with one whose field is RR_F_NONE */
} RrShape;

const RrShape *rr_shape(RrKind kind);
