/* What both Rust drivers take from the command line and from the fixture itself. */
#pragma once

#include "verdictfs/base.h"

enum {
    RR_SOURCE_LIMIT = 64 << 20
};

typedef struct {
    const char *entry;
    int edition; /* the fixture's `//@ edition:` line, else its Cargo.toml, else the flag, else 2021
                  */
    const char *crate_type; /* NULL: a binary, or a library if there is no `main` */
    const char *source;     /* the entry's text, without a BOM and with LF line ends */
    size_t source_length;
    bool signatures; /* leave bodies out */
} RrOptions;

/* Parses --edition, --crate-type, the driver's `own` options (may be NULL) and the entry, and reads
 * the entry. Words after the entry are other files of the fixture, and are ignored. */
bool rr_options_parse(VfArena *arena, RrOptions *options, char **argv, const char *summary,
                      const GOptionEntry *own, GError **error);
