/* What the files that talk to cargo share. */
#pragma once

#include "verdictfs/rustref/cargo.h"

/* Its presence makes a driver act as rustc's wrapper. It names the file for the target's command.
 */
#define COMMAND_FILE_VARIABLE "VERDICTFS_RUSTC_COMMAND"

/* `cargo rustc` passes this to the target alone, which is how the wrapper knows it. */
#define TARGET_MARKER "--verdictfs-target"

enum {
    MAX_CARGO_FILE_SIZE = 64 << 20,
};

typedef struct {
    VfArena *arena;
    const RrCargoRequest *request;
    VfList *inputs;
    const char *program;
    const char *package_folder; /* absolute; cargo runs here, and so finds the package's config */
    const char *manifest;
    GStrv environment;

    /* What `cargo metadata` says. */
    const char *workspace_folder;
    const char *target_flag; /* `--lib`, `--bin=NAME` or the like; NULL if the entry is no target */

    const char *build_folder; /* in the memo: the lock file, cargo's home and all that is built */
    bool has_old_lock_file_flag; /* this cargo takes --lockfile-path */
} Cargo;

/* target.c */

/* The folder of the package that the entry may be a target of, or NULL. Runs nothing. */
const char *cargo_find_package(VfArena *arena, const char *entry, VfList *inputs);

/* Sets `workspace_folder` and `target_flag` from the output of `cargo metadata`. */
void cargo_read_metadata(Cargo *cargo, const VfJson *metadata);

bool cargo_list_has(const VfJson *strings, const char *word);

/* run.c */

/* Sets `program` and `environment`. False if there is no cargo. */
bool cargo_init(Cargo *cargo);
void cargo_clear(Cargo *cargo);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Cargo, cargo_clear)

void cargo_set_variable(Cargo *cargo, const char *name, const char *value);

/* Fills `build_folder`, and points cargo at it. The caller holds its lock. */
bool cargo_prepare_build_folder(Cargo *cargo, GError **error);

/* Both return NULL only if cargo can't be started. */
VfOutput *cargo_run_metadata(Cargo *cargo, GError **error);
/* Checks the target, with these further words, which end with NULL. */
VfOutput *cargo_run_check(Cargo *cargo, const char *const *words, GError **error);

/* Cargo's first error with its causes, on one line. */
const char *cargo_failure(VfArena *arena, const VfOutput *output);

/* freshness.c */

/* `messages` are the VfJson that a run of cargo printed. Removes each product that cargo kept
 * though its sources have changed, and returns whether there was one. */
bool cargo_remove_stale_products(const Cargo *cargo, VfList messages);

/* wrapper.c */

/* Has cargo start this program in place of rustc. The target's command will be in `command_file`,
 * and a dependency's in the file that cargo_command_file names. */
bool cargo_use_wrapper(Cargo *cargo, const char *command_file, GError **error);

/* Where the command that built this file is kept. */
const char *cargo_command_file(VfArena *arena, const char *product);

/* command.c */

/* Fills `crate` from a file that the wrapper wrote. False if there is none. */
bool cargo_read_command(VfArena *arena, const char *path, RrCrate *crate);
