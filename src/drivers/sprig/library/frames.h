/* The layout of a store's file.
 *
 *     file         = header, key frame..., record frame...
 *     header       = [number of key frames]
 *     key frame    = [key, value, key, value...]     each key in the frame that its hash picks
 *     record frame = [record...]
 *
 * A value or a record is wrapped as `bin`, so that unpacking a frame skips over it. */
#pragma once

#include "verdictfs/base.h"

#include <string.h>

enum {
    HEADER_FRAME = 0,
    FIRST_KEY_FRAME = 1,
    RECORDS_PER_FRAME = 24,
};

/* Counts from the first key frame. */
static inline guint frame_of_key(const char *key, guint key_frame_count)
{
    VfHash hash = vf_hash(key, strlen(key));
    guint number = hash.bytes[0] << 16 | hash.bytes[1] << 8 | hash.bytes[2];
    return number % key_frame_count;
}
