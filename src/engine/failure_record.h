/* A VfFailureSummary as a blob in the cache. */
#pragma once

#include "verdictfs/engine/verdicts.h"

/* Part of a summary's key. Change it with the record's layout, with the enums in it, and with how
 * differences are found, so that no release reads a summary that another one wrote. */
#define SUMMARY_FORMAT "failure summary 6"

/* `reason` may be NULL. `examples` holds VfDifference. */
GString *vf_failure_record_encode(const char *reason, const char *fingerprint,
                                  guint difference_count, const GPtrArray *examples);

/* NULL if it is not such a record. */
VfFailureSummary *vf_failure_record_decode(const GString *record);
