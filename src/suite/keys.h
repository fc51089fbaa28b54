/* What the files that read a config share. */
#pragma once

#include "verdictfs/suite.h"

typedef struct {
    VfArena *arena;
    VfConfig *config;
    const char *key; /* the one being read */
    GError **error;
} Parser;

/* Checks a value and stores it in `field`, in place of an earlier one. The value lives as long as
 * the config. */
typedef bool ReadValue(Parser *parser, const char *value, void *field);

typedef struct {
    const char *name;
    ReadValue *read;
    size_t offset; /* of its field, in the struct that its section fills */
} Key;

typedef struct {
    const char *name;
    const Key *keys; /* ends with a key that has no name; NULL if each line is an exclusion */
    size_t offset;   /* in VfConfig, of the struct that it fills */
} Section;

/* keys.c */

/* Ends with a section that has no name. */
extern const Section VF_SECTIONS[];

/* Into a whole VfSideConfig, as it sets several fields. */
bool vf_read_command(Parser *parser, const char *value, void *field);

/* The value without the quotes around it, if it has any. */
const char *vf_unquote(Parser *parser, const char *value);

/* The names of the keys that can't stand in a section for one variant. */
extern const char VF_KEYS_FOR_ALL_VARIANTS[];

/* exclude.c */

bool vf_add_exclusion(Parser *parser, const VfIniLine *line);

/* Reads each exclusion's glob and variant. Sets the config's `problem` if a variant is unknown. */
void vf_finish_exclusions(VfArena *arena, VfConfig *config, const char *name);

/* compared.c */

/* Into an unsigned. */
bool vf_read_capture(Parser *parser, const char *value, void *field);

/* Into a pointer to a VfFilterKey. */
bool vf_read_filter(Parser *parser, const char *value, void *field);

/* skip.c */

/* Into a VfSkipRule. */
bool vf_read_skip(Parser *parser, const char *value, void *field);
