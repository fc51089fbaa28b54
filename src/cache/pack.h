/* A pair of files that one process appends to: NAME.pack, of records, and NAME.idx, of lines. */
#pragma once

#include "verdictfs/cache.h"

typedef enum {
    LINE_FACT = 1,
    LINE_RESULT,
    LINE_BLOB
} LineKind;
enum {
    FLAG_PARTIAL = 1,
    FLAG_OBSERVED = 2,
    FLAG_FIXTURE_UNREAD = 4,
    FLAG_FAILED_SILENTLY = 8,
};

/* A fact's line ends before `project_inputs`. */
typedef struct {
    guint32 check; /* of the rest of the line */
    guint8 kind, outcome, flags;
    guint8 duration; /* of a result's run, on a logarithmic scale */
    gint64 time;
    VfHash key, value;
    VfHash project_inputs, system_inputs;
    guint64 offset;
    guint32 length, record_check;
} Line;

enum {
    SHORT_LINE = offsetof(Line, project_inputs)
};
_Static_assert(sizeof(Line) == 96 && SHORT_LINE == 48, "this is a file format");

size_t vf_line_size(const Line *line);

/* Adds the sound lines of an index, from `*offset` on, to `lines`; they are allocated from `arena`.
 * Moves the offset past the last sound one. Returns the number of damaged stretches. */
int vf_index_read(const char *path, gint64 *offset, VfArena *arena, GPtrArray *lines);

/* The compressed record that a line points to, or NULL if it is damaged or gone. */
GString *vf_pack_read(const char *pack_path, const Line *line);

/* The folder of this format's files in a cache folder. */
char *vf_store_of(const char *folder);

/* Makes a store, private to this user, unless it is there. */
bool vf_store_make(const char *store);

/* Opens a file of the store, which gets the store's permissions if it is new. */
int vf_store_open(const char *store, const char *name, int flags);

/* The paths of the store's indexes. */
GPtrArray *vf_store_indexes(const char *store);
char *vf_pack_of(const char *index_path);

typedef struct {
    char *index_path, *pack_path;
    int index, pack;
    gint64 index_size, pack_size;
    GHashTable *blobs; /* the keys of those that it holds */
} Writer;

/* With no store, the files are in memory. NULL, with errno, on failure. */
Writer *vf_writer_new(const char *store);
void vf_writer_free(Writer *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Writer, vf_writer_free)

/* Bracket appends with these. False if a trim has taken the files over. */
bool vf_writer_lock(const Writer *writer);
void vf_writer_unlock(const Writer *writer);

/* Completes the line, and appends it after its record, which a fact doesn't have. */
bool vf_writer_append(Writer *writer, Line *line, const GString *record);
