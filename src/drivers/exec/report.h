/* The C runtime's ledger, told as the report that any runtime may write. */
#pragma once

#include "runtime/ledger.h"
#include "sites.h"

/* `status` is as waitpid gives it. */
bool vf_ledger_shows_trap(const VfLedger *ledger, int status);

/* A trap's frames come from `traced`, which may be `ledger` itself, or NULL if there are none. */
GString *vf_ledger_report(const VfLedger *ledger, int status, const VfLedger *traced,
                          const VfSites *sites);
