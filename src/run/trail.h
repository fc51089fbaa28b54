/* The paths that one run touched. A path here is absolute, or relative to the config's folder. */
#pragma once

#include "runner.h"

typedef struct {
    VfAsk ask;
    VfLook look; /* from just before the side's first look */
    bool followed;
    char path[];
} Sighting;

typedef struct {
    VfRunner *runner;
    const char *work, *scratch;
    GHashTable *seen[VF_ASK_COUNT]; /* path → Sighting */
    GHashTable *written; /* absolute path → its stamp before, or NULL if surely changed */
    bool changed_folder; /* some process has left the config's folder */
    bool left_group;     /* some process may be beyond the kill that ends the run */
    bool made_link;
    int links_followed; /* in a row, just now */
    bool is_blind;      /* some call could not be read */
} Trail;

Trail vf_trail_start(VfRunner *runner, const char *work, const char *scratch);
void vf_trail_clear(Trail *trail);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Trail, vf_trail_clear)

/* NULL for a path that is nobody's input, such as one in /proc. */
Sighting *vf_trail_read(Trail *trail, VfAsk ask, const char *path);

/* Also the links on the way, for what the side will go on to know by its real name. */
void vf_trail_resolve(Trail *trail, Sighting *sighting);

/* A program, and the interpreters that the kernel opens for it. */
void vf_trail_exec(Trail *trail, const char *path);

void vf_trail_write(Trail *trail, const char *path, bool surely);

/* Looks again at what was read, and fills in the result's observed inputs. */
void vf_trail_finish(Trail *trail, const VfJob *job, VfResult *result);

/* Its data is a Trail. */
VfWitness vf_trail_witness;

/* Adds the sightings to the result's inputs, each under the anchor that it follows in a move. */
void vf_anchor_inputs(VfRunner *runner, const VfJob *job, const GPtrArray *sightings,
                      VfResult *result);

/* What the path that an input stands for is like now. */
VfLook vf_anchored_look(VfRunner *runner, const char *work, VfAnchor anchor, VfAsk ask,
                        const char *path, VfSeen *seen);

#define LOADER_INDEX "/etc/ld.so.cache"
