/* What the core and the drivers share. Nothing here knows about fixtures or languages. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* The domain of every error of ours. Its message is for people: it names the file and the cause. */
#define VF_ERROR (g_quark_from_static_string("verdictfs"))

#define VF_LOCK_TO_END_OF_BLOCK(mutex)                                                             \
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(mutex)

/* Sets `error` and returns false, so that a failure is one statement. errno is kept. */
bool vf_fail(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* As vf_fail, with ": " and the text of the current errno after the message. */
bool vf_fail_errno(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Prints "verdictfs: " and the message on stderr, with control characters made visible. */
void vf_warn(const char *format, ...) G_GNUC_PRINTF(1, 2);

#include "verdictfs/base/arena.h"
#include "verdictfs/base/capture.h"
#include "verdictfs/base/directive.h"
#include "verdictfs/base/driver.h"
#include "verdictfs/base/files.h"
#include "verdictfs/base/hash.h"
#include "verdictfs/base/ini.h"
#include "verdictfs/base/json.h"
#include "verdictfs/base/memo.h"
#include "verdictfs/base/memory.h"
#include "verdictfs/base/options.h"
#include "verdictfs/base/path.h"
#include "verdictfs/base/process.h"
#include "verdictfs/base/template.h"
#include "verdictfs/base/text.h"
