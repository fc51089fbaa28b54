/* What the files of this module share. */
#pragma once

#define FUSE_USE_VERSION 312

#include "verdictfs/fs.h"

#include <fuse_lowlevel.h>
#include <sys/ioctl.h>

/* Asks a mount's root for the id of the process behind it. */
#define VF_IOCTL_PID _IO('V', 1)

/* The contents of files that the kernel may still read. They are compressed, and kept in a
 * temporary file, so that reading a whole tree takes little memory. */
typedef struct Shelf Shelf;

typedef struct {
    gint64 size, stored_size;
    union {
        gint64 offset;
        char *memory;
        char tiny[8];
    };
    bool is_in_memory;
} Body;

Shelf *vf_shelf_new(void);
void vf_shelf_free(Shelf *shelf);
Body vf_shelf_put(Shelf *shelf, const GString *text);
void vf_shelf_drop(Shelf *shelf, const Body *body);
/* NULL on failure. */
GString *vf_shelf_read(Shelf *shelf, const Body *body, gint64 offset, gint64 size);

typedef enum {
    NODE_PLACE,
    NODE_HIDDEN,
    NODE_SOURCE,
    NODE_FILE
} NodeKind;

/* What the kernel knows as an inode. Each version of a file is a node of its own, so an open file
 * keeps its contents. A file's node starts out pending, and once filled it never changes. */
typedef struct Node {
    struct Node *parent;
    guint64 holds; /* the kernel's lookups, and our children */
    VfHash version;
    Body body;
    gint64 mtime;
    guint8 kind;
    _Atomic bool is_filled;
    char name[];
} Node;

/* `lock` guards the tables, and the nodes' holds and versions. */
struct VfMount {
    VfEngine *engine;
    struct fuse_session *session;
    Shelf *shelf;
    Node *root;
    GMutex lock;
    GMutex clock_lock;   /* so that two readers give new contents one mtime */
    GHashTable *current; /* the node that each parent and name stand for */
    GHashTable *others;  /* pending and outdated nodes */
    pid_t pid;
    uid_t uid;
    gid_t gid;
    gint64 started;
};

void vf_nodes_start(VfMount *mount);
void vf_nodes_finish(VfMount *mount);

/* These three return a node with one more hold. The first makes it if need be; the second returns
 * NULL unless the current node has this version. */
Node *vf_node_get(VfMount *mount, Node *parent, const char *name, NodeKind kind);
Node *vf_node_of_version(VfMount *mount, Node *parent, const char *name, VfHash version);
Node *vf_node_pending(VfMount *mount, Node *parent, const char *name);

/* Gives a pending node its contents, unless another thread was first, and makes it current. */
void vf_node_fill(VfMount *mount, Node *node, VfHash version, const GString *text);
void vf_node_release(VfMount *mount, Node *node, guint64 holds);

/* The path in the corpus of the folder or fixture that the node is, or belongs to. */
char *vf_node_path(const Node *node);
struct stat vf_node_stat(const VfMount *mount, const Node *node);
ino_t vf_inode_number(const Node *parent, const char *name);

typedef struct {
    const char *name;
    bool is_hidden;
    unsigned sides;
    VfDetail detail;
    bool is_plain_on_agree;
    void (*write_verdict)(GString *out, const VfEngine *engine, const VfVerdict *verdict);
    void (*write_tally)(GString *out, const VfEngine *engine, const VfVerdictTable *tally);
    bool explains;
} VfFile;

const VfFile *vf_files_of(const VfCorpusNode *place);
char *vf_file_name(const VfFile *file, const VfCorpusNode *place);
GString *vf_render_fixture_file(VfEngine *engine, const VfFile *file, VfVerdict *verdict,
                                const VfWait *wait);
GString *vf_render_folder_file(VfEngine *engine, const VfFile *file, const VfCorpusNode *folder,
                               const VfWait *wait);

/* A request that waits. */
typedef struct {
    VfMount *mount;
    fuse_req_t request;
    _Atomic int failure;
} Reader;

/* A VfWait's `gave_up`. Sets the reader's failure. */
bool vf_reader_gave_up(void *reader);

/* Whether this process itself, or a side that it runs, is asking. */
bool vf_is_own_thread(const VfMount *mount, fuse_req_t request);
bool vf_is_own_side(const VfMount *mount, fuse_req_t request);

extern const struct fuse_lowlevel_ops VF_OPERATIONS;
