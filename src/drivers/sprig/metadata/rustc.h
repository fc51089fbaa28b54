/* The runs of rustc on the standard library and on dependencies. */
#pragma once

#include "metadata/toolchain.h"
#include "verdictfs/rustref/crates.h"

/* Both take the crate's name, root file, folder, edition, cfgs, flags and environment. */

/* Whether rustc accepts the crate as a library. It leaves libNAME.rmeta in `scratch`. */
bool rustc_check(const Toolchain *toolchain, const RrCrate *crate, const char *scratch);

/* The crate as one file, with its macros expanded. */
const SourceFile *rustc_expand(Session *session, const Toolchain *toolchain, const RrCrate *crate,
                               const char *scratch, GError **error);
