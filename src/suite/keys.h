/* What the files that read a config share. */
#pragma once

#include "verdictfs/suite.h"

typedef struct Section Section;

typedef struct {
    VfArena *arena;
    VfConfig *config;
    const Section *section; /* NULL before the first header */
    const char *key;        /* the one being read */
    GHashTable *given;      /* "section.key" for each key that this text has set */
    GError **error;
} Parser;

/* Checks a value and stores it in `field`. The value lives as long as the config. */
typedef bool ReadValue(Parser *parser, const char *value, void *field);

typedef struct {
    const char *name;
    ReadValue *read;
    size_t offset; /* of its field, in the struct that its section fills */
} Key;

struct Section {
    const char *name;
    const Key *keys; /* ends with a key that has no name; NULL if each line is an exclusion */
    size_t offset;   /* in VfConfig, of the struct that it fills */
};

/* keys.c */

/* Ends with a section that has no name. */
extern const Section VF_SECTIONS[];

/* Into a whole VfSideConfig, as it sets several fields. */
bool vf_read_command(Parser *parser, const char *value, void *field);

/* exclude.c */

bool vf_add_exclusion(Parser *parser, const VfIniLine *line);

/* Reads each exclusion's glob and variant. Sets the config's `problem` if a variant is unknown. */
void vf_finish_exclusions(VfArena *arena, VfConfig *config, const char *name);

/* compared.c */

/* Into an unsigned. */
bool vf_read_capture(Parser *parser, const char *value, void *field);

/* Into a pointer to a VfFilterKey. */
bool vf_read_filter(Parser *parser, const char *value, void *field);
