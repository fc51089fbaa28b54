/* The files in $VERDICTFS_MEMO, where a driver keeps what it has worked out about its tools. They
 * only save time: one that is missing, damaged or can't be written is never an error.
 *
 * A file is a list of blocks. It is mapped, and each block has its own checksum, so a reader pays
 * only for the blocks that it asks for. Hashes and numbers are in hex, with 8 digits a number, so
 * that a file whose blocks are text can be read as text.
 *
 *     file  = hash of the table, table, block...
 *     table = number of blocks, offset of each block's end
 *     block = bytes, the first 8 digits of their hash */
#pragma once

#include <glib.h>

/* Where the file or folder of this name is. */
char *vf_memo_path(const char *name);

/* The contents of a file with these blocks (GBytes). */
GBytes *vf_memo_file_pack(const GPtrArray *blocks);

/* Replaces the file of this name in one step, if it can. */
void vf_memo_file_save(const char *name, GBytes *contents);

/* Waits until no other process holds the name's lock, and takes it. Closing the descriptor releases
 * it. -1 if there can be no lock. */
int vf_memo_file_lock(const char *name);

typedef struct VfMemoFile VfMemoFile;

/* Both return NULL if there is no intact table. */
VfMemoFile *vf_memo_file_open(const char *name);
VfMemoFile *vf_memo_file_from_bytes(GBytes *contents);

void vf_memo_file_close(VfMemoFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VfMemoFile, vf_memo_file_close)

guint32 vf_memo_file_block_count(const VfMemoFile *file);

/* A block's bytes, which last until the file is closed. NULL if it is missing or damaged. */
const char *vf_memo_file_block(const VfMemoFile *file, guint32 index, size_t *length);
