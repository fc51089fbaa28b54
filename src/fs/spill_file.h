/* The contents of files that the kernel may still read. They are compressed and kept in one
 * temporary file, so that reading a whole tree takes little memory. Safe for many threads. */
#pragma once

#include "verdictfs/base.h"

typedef struct SpillFile SpillFile;

typedef enum {
    BLOB_INLINE,    /* so small that the Blob holds it, as it is */
    BLOB_IN_FILE,   /* compressed */
    BLOB_IN_MEMORY, /* compressed, where the temporary file is missing or full */
} BlobStorage;

/* The contents of one file. All zeroes is an empty one. */
typedef struct {
    gint64 size;
    gint64 compressed_size;
    union {
        char bytes[8]; /* BLOB_INLINE */
        gint64 offset; /* BLOB_IN_FILE */
        char *memory;  /* BLOB_IN_MEMORY */
    };
    BlobStorage storage;
} Blob;

SpillFile *vf_spill_file_new(void);
void vf_spill_file_free(SpillFile *file);

Blob vf_blob_store(SpillFile *file, const GString *text);

/* Up to `size` bytes from `offset`. NULL on failure. */
GString *vf_blob_read(SpillFile *file, const Blob *blob, gint64 offset, gint64 size);

/* Frees the blob's memory or disk space. */
void vf_blob_free(SpillFile *file, const Blob *blob);
