/* A config's text as a list of keys with their values, before the values are read. */
#pragma once

#include "keys.h"

typedef struct {
    const Section *section;
    const char *variant; /* NULL unless the section is for one */
    const Key *key;
    const char *value;
    const char *origin; /* for messages: "file:line", or the option */
    bool is_override;   /* it comes from --set */
} Setting;

typedef struct {
    VfList settings;     /* Setting, in order */
    VfList exclusions;   /* VfIniLine */
    const char *problem; /* NULL, or the mistake at which the lists end */
} Settings;

/* `name` is the file's name in messages. */
Settings vf_settings_parse(VfArena *arena, const char *name, const char *text);

/* Takes "SECTION.KEY=VALUE" as if the text had it, in place of any value that the key has there. */
void vf_settings_override(VfArena *arena, Settings *settings, const char *assignment);
