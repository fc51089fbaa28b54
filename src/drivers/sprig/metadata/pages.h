/* The standard library's source, from a toolchain that has only its documentation. */
#pragma once

#include "verdictfs/base.h"

/* Turns the source pages back into files, laid out in `library` as in rust-src. */
bool pages_to_source(const char *pages, const char *library, GError **error);
