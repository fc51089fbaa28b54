/* How each kind of node is stored and printed. */
#pragma once

#include "verdictfs/rustref.h"

typedef enum {
    RR_FORM_TAGGED, /* {"tag": {fields}} */
    RR_FORM_PLAIN,  /* {fields} */
    RR_FORM_VALUE,  /* {"tag": its one field} */
    RR_FORM_NAKED,  /* its one field */
    RR_FORM_BARE,   /* "tag" */
} RrForm;

typedef enum {
    RR_HOLDS_NODE,
    RR_HOLDS_LIST,
    RR_HOLDS_TEXT,
    RR_HOLDS_NUMBER,
    RR_HOLDS_FLAG,
} RrHolds;

typedef struct {
    RrField field;
    RrHolds holds;
    bool omit_if_empty;
    const char *name; /* the JSON key, in upper case */
} RrSlot;

typedef struct {
    RrForm form;
    const char *tag;
    RrSlot slots[14]; /* ends at RR_F_NONE */
} RrShape;

const RrShape *rr_shape(RrKind kind);
