/* What the files about items share. */
#pragma once

#include "internal.h"
#include "verdictfs/engine/items.h"

/* rendering.c */

/* Fills in a zeroed filter with the renderer's output for each side that printed JSON. Its `sides`
 * stay zero if there is nothing to render, or no renderer. With VF_WITH_TEXT, the verdict is loaded
 * too. False if the wait was given up. */
bool vf_render_verdict(VfEngine *engine, VfVerdict *verdict, VfDetail detail, const VfWait *wait,
                       Filter *rendering);

VfHash vf_rendering_version(const VfVerdict *verdict, const Filter *rendering);

/* side_text.c */

/* One side's part of an item. */
typedef struct {
    const char *name, *text;
} SideItem;

#define WHOLE_RESULT_NAME "result"

/* Lists each SideItem of a side, in order. Returns NULL, or why the renderer gave none. */
const char *vf_read_rendered_items(VfArena *arena, const Filter *rendering, VfSide side,
                                   VfList *items);

/* A loaded side's whole result: its JSON, or the output of a text side. */
const char *vf_unrendered_text(VfArena *arena, const VfVerdict *verdict, VfSide side);

/* items.c */

/* For a verdict and a rendering that are loaded VF_WITH_TEXT. */
VfItems *vf_items_new(const VfVerdict *verdict, const Filter *rendering);
