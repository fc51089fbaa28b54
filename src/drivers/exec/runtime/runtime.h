/* What the runtime's parts share. It is global because libc's signatures can't carry it. */
#pragma once

#include "ledger.h"

#include <stdbool.h>

extern VfLedger *vf_ledger;
extern _Thread_local bool vf_is_main_thread __attribute__((tls_model("initial-exec")));

/* For the child of a fork, which starts a ledger of its own. */
void vf_forget_heap(void);
