/* Results and lists of inputs as msgpack, and the compression of all that goes into a pack. */
#pragma once

#include "verdictfs/cache.h"

GString *vf_record_encode(const VfResult *result);
GString *vf_inputs_encode(const GPtrArray *inputs);

/* These take any bytes, and return NULL for what is not a record of this version. */
VfResult *vf_record_decode(const GString *bytes, VfHash *tool_parts);
GPtrArray *vf_inputs_decode(const GString *bytes);

/* The bytes needed to encode and compress a result, and to decompress a record. */
size_t vf_record_cost(const VfResult *result);
size_t vf_decompression_cost(const GString *packed);

GString *vf_compress(const GString *plain);
GString *vf_decompress(const GString *packed);
