/* The sections and keys of a config. */
#pragma once

#include "verdictfs/suite.h"

typedef struct Section Section;

typedef struct {
    VfArena *arena;
    VfConfig *config;
    const Section *section;
    GHashTable *given; /* "section.key" */
    GError **error;
    int line;
} Parser;

typedef struct {
    const char *name;
    bool (*set)(Parser *parser, const char *value);
} Key;

struct Section {
    const char *name;
    const Key *keys; /* NULL: any key is a glob */
    VfSide side;
};

/* Ends with a section that has no name. */
extern const Section VF_SECTIONS[];

/* Takes a line of [exclude], which it may change and keeps. */
bool vf_add_exclusion(Parser *parser, char *line);

/* Reads each exclusion's glob and variant. Sets the config's `problem` if a variant is unknown. */
void vf_finish_exclusions(VfArena *arena, VfConfig *config, const char *name);
