/* Reads a driver's JSON as a tree of nodes; compare.h says what a node is. */
#pragma once

#include "pairs.h"

/* Takes NULL too. */
static inline bool is_node(const VfJson *value)
{
    return value && value->type == VF_JSON_OBJECT && value->count == 1;
}

/* The key of an object's member as it is spelled, without its quotes. */
const char *vf_key_of(VfArena *arena, const VfJson *member);

/* The value itself if it has a key, else the nearest one above it that has; or NULL. */
const VfJson *vf_nearest_member(const VfJson *value);

const VfJson *vf_root_of(const VfJson *value);

/* The `where` of a VfSignature. */
const char *vf_where_is(VfArena *arena, const VfJson *value);

/* `other` is what the other side has there. Either may be NULL. */
VfShape vf_shape_of(VfArena *arena, const VfJson *value, const VfJson *other);

/* A node a few levels inside `outer` that has the same outline as `other`, or NULL. */
const VfJson *vf_find_wrapped(const VfJson *outer, const VfJson *other);
