/* The snapshot of the standard library. */
#pragma once

#include "metadata/toolchain.h"

/* Gives the session a library that holds it, and makes it first if need be. With `renew`, the kept
 * one is not trusted. */
bool load_standard_library(Session *session, const Toolchain *toolchain, bool renew,
                           GError **error);
