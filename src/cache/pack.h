/* A pack is a pair of files that one process appends to: NAME.pack holds compressed records, and
 * NAME.idx an entry for each. */
#pragma once

#include "store.h"

/* These numbers are stored. */
typedef enum {
    ENTRY_FACT = 1, /* has no record: its value is in the entry */
    ENTRY_RESULT = 2,
    ENTRY_BLOB = 3,
} EntryKind;

enum {
    FLAG_PARTIAL = 1,
    FLAG_OBSERVED = 2,
    FLAG_FIXTURE_UNREAD = 4,
    FLAG_FAILED_SILENTLY = 8,
    FLAG_HIDES_SCRATCH = 16,
};

/* As it is in the file. A fact's entry ends before `project_inputs`. */
typedef struct {
    guint32 checksum; /* of the rest of the entry */
    guint8 kind, outcome, flags;
    guint8 duration; /* of a result's run, on a logarithmic scale */
    gint64 time;
    VfHash key;
    VfHash value; /* a fact's value, or the hash of a result's text */
    VfHash project_inputs, system_inputs;
    guint64 record_offset;
    guint32 record_length, record_checksum;
} IndexEntry;

enum {
    FACT_ENTRY_SIZE = offsetof(IndexEntry, project_inputs)
};
_Static_assert(sizeof(IndexEntry) == 96 && FACT_ENTRY_SIZE == 48, "this is a file format");

size_t vf_index_entry_size(const IndexEntry *entry);

/* Adds the undamaged entries of an index file, from `*offset` on, to `entries`; they live in
 * `arena`. Moves the offset past the last of them. Returns the number of damaged stretches. */
int vf_pack_read_index(const char *index_path, gint64 *offset, VfArena *arena, GPtrArray *entries);

/* The compressed record that an entry points to, or NULL if it is damaged or gone. */
GString *vf_pack_read_record(const char *pack_path, const IndexEntry *entry);

typedef struct {
    char *index_path, *pack_path;
    int index_fd, pack_fd;
    gint64 index_size, pack_size;
    GHashTable *blob_keys; /* of the blobs that the pack holds */
} PackWriter;

/* Starts a new pack; with no store, in memory. NULL, with errno, on failure. */
PackWriter *vf_pack_writer_new(const char *store);

/* Removes the files, too, if the index is empty. */
void vf_pack_writer_free(PackWriter *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PackWriter, vf_pack_writer_free)

/* Call these around appends. False if a trim has taken the files over. */
bool vf_pack_writer_lock(const PackWriter *writer);
void vf_pack_writer_unlock(const PackWriter *writer);

/* Completes the entry, and appends it after its record, which is NULL for a fact. */
bool vf_pack_writer_append(PackWriter *writer, IndexEntry *entry, const GString *record);
