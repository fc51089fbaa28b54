/* What the files of this module share. */
#pragma once

#define FUSE_USE_VERSION 312

#include "spill_file.h"
#include "verdictfs/fs.h"

#include <fuse_lowlevel.h>
#include <sys/ioctl.h>

/* Asks a mount's root for the id of the process behind it. */
#define VF_IOCTL_PID _IO('V', 1)

typedef enum {
    NODE_FILE,        /* a row of files.c with a writer */
    NODE_CORPUS_DIR,  /* a folder, group or fixture of the corpus */
    NODE_VERDICT_DIR, /* the `.verdict` in one of those */
    NODE_SOURCE_LINK, /* a symbolic link to the fixture */
    NODE_FIXED_LINK,  /* a row of files.c with a target */
    NODE_STATUS_DIR,  /* `by-status` */

    /* See computed.h. */
    NODE_COMPUTED_ROOT,
    NODE_COMPUTED_DIR,
    NODE_COMPUTED_FILE,
    NODE_COMPUTED_LINK,

    NODE_KIND_COUNT
} NodeKind;

/* What the kernel knows as an inode. Each version of a file is a node of its own, so an open file
 * keeps its contents. A file's node starts out pending, and once filled it never changes. So does
 * a computed link's. */
typedef struct Node {
    struct Node *parent;
    guint64 references; /* the kernel's lookups, and our children */
    VfHash version;     /* of the verdict that a fixture's file shows */
    Blob contents;
    gint64 mtime;           /* in microseconds since 1970 */
    guint8 kind;            /* a NodeKind */
    _Atomic bool is_filled; /* set last; after it, contents and mtime need no lock */
    char name[];
} Node;

/* `lock` guards the two sets, and the nodes' references and versions. */
struct VfMount {
    VfEngine *engine;
    struct fuse_session *session;
    SpillFile *spill_file;
    Node *root;
    GMutex lock;
    GMutex mtime_lock;   /* so that two readers give new contents one mtime */
    GHashTable *current; /* the node that each parent and name stand for */
    GHashTable *others;  /* pending and outdated nodes, by address */
    GMutex trees_lock;
    GQueue trees; /* the computed trees that were built last, newest first */
    GMutex directories_lock;
    GQueue open_directories; /* an unmount drops the releases that are still on their way */
    pid_t pid;
    uid_t uid;
    gid_t gid;
    gint64 start_time; /* the mtime of all but files */
};

/* nodes.c: the nodes that the kernel holds. */

void vf_nodes_init(VfMount *mount);
void vf_nodes_clear(VfMount *mount);

/* These three return a node with one more reference. The first makes it if need be; the second
 * returns NULL unless the current node has this version. */
Node *vf_node_get(VfMount *mount, Node *parent, const char *name, NodeKind kind);
Node *vf_node_get_version(VfMount *mount, Node *parent, const char *name, VfHash version);
Node *vf_node_new_pending(VfMount *mount, Node *parent, const char *name, NodeKind kind);
void vf_node_unref(VfMount *mount, Node *node, guint64 count);

bool vf_node_is_pending(const Node *node);

/* Gives a pending node its contents, unless another thread was first, and makes it current. */
void vf_node_fill(VfMount *mount, Node *node, VfHash version, const GString *text);

/* The folder, group or fixture that the node is, or belongs to. NULL if that is gone. */
VfCorpusNode *vf_node_owner(const VfMount *mount, const Node *node);

struct stat vf_node_stat(const VfMount *mount, const Node *node);
ino_t vf_inode_number(const Node *parent, const char *name);

/* reader.c: the process behind a request. */

/* A request that waits. */
typedef struct {
    VfMount *mount;
    fuse_req_t request;
    _Atomic int failure; /* 0, or the errno for why it gave up */
} Reader;

/* A VfWait's `gave_up`. Sets the reader's failure. */
bool vf_reader_gave_up(void *reader);

/* The errno for a wait that was given up. */
int vf_reader_errno(const Reader *reader);

/* Whether this process itself, or a side that it runs, is asking. */
bool vf_is_own_thread(const VfMount *mount, fuse_req_t request);
bool vf_is_own_side(const VfMount *mount, fuse_req_t request);

/* kinds.c: what each kind of node does. `owner` is the node's vf_node_owner. */

/* The entries of a directory, in the form that the kernel reads. */
typedef struct {
    fuse_req_t request;
    const Node *directory;
    GString *buffer;
} DirEntries;

void vf_dir_entries_add(DirEntries *entries, const char *name, NodeKind kind);

typedef struct {
    mode_t mode;

    /* For directories. A lookup never waits. It gives a node with one more reference, or NULL. */
    Node *(*look_up)(VfMount *mount, Node *directory, const VfCorpusNode *owner, const char *name);
    int (*list)(Reader *reader, const VfCorpusNode *owner, DirEntries *entries); /* 0 or an errno */
    bool listing_waits;

    /* For the kinds that start out pending: waits for the contents. Returns 0 or an errno. */
    int (*fill)(Reader *reader, Node *node, const VfCorpusNode *owner);

    /* For links that are never pending. The text lives as long as the owner. */
    const char *(*link_target)(const VfCorpusNode *owner);
} NodeType;

extern const NodeType VF_NODE_TYPES[NODE_KIND_COUNT];

/* computed.c, and the kinds of tree that it serves. */

typedef struct TreeType TreeType;
extern const TreeType VF_BY_STATUS, VF_BY_CAUSE, VF_ITEMS;

void vf_forget_trees(VfMount *mount);

/* files.c: what the mount shows beside the corpus's own names. */

typedef struct {
    const char *name; /* for a file about one side, what follows the side's name */
    NodeKind kind;    /* NODE_FILE if left out */

    const TreeType *tree; /* for NODE_COMPUTED_ROOT */
    const char *target;   /* for NODE_FIXED_LINK */

    /* For a directory whose listing runs sides. Only a link to it is listed, so that `find` and
     * `grep -r` don't enter it on their way through the tree. */
    bool is_unlisted;

    /* For a file about a fixture. */
    void (*write_verdict)(GString *out, const VfEngine *engine, const VfVerdict *verdict);
    unsigned sides;             /* the sides that must have run */
    VfDetail detail;            /* what must be loaded */
    bool agree_needs_no_detail; /* if the sides agree, the writer needs only the status */

    /* In place of `write_verdict`, for a file that may have to wait for the renderer. The first
     * loads what it needs. The second covers all that the text follows from; if it is NULL, each
     * lookup makes the file anew. Both return false if the wait was given up. */
    bool (*write_waiting)(GString *out, VfEngine *engine, VfVerdict *verdict, const VfWait *wait);
    bool (*version)(VfEngine *engine, VfVerdict *verdict, const VfWait *wait, VfHash *version);

    /* For a file about all fixtures below a folder. */
    void (*write_table)(GString *out, const VfEngine *engine, const VfVerdictTable *table);
    bool needs_reasons; /* of each row that fails */
    bool needs_items;
} MountedFile;

/* Those in a directory of this kind. The list ends with one that has no name. */
const MountedFile *vf_mounted_files(NodeKind directory, const VfCorpusNode *owner);

/* NULL if the directory has none of this name. */
const MountedFile *vf_mounted_file_find(NodeKind directory, const VfCorpusNode *owner,
                                        const char *name);
char *vf_mounted_file_name(const MountedFile *file, const VfConfig *config);

/* Each returns NULL if the wait was given up. The first may change the verdict, as loading may. */
GString *vf_render_fixture_file(VfEngine *engine, const MountedFile *file, VfVerdict *verdict,
                                const VfWait *wait);
GString *vf_render_folder_file(VfEngine *engine, const MountedFile *file,
                               const VfCorpusNode *folder, const VfWait *wait);

/* operations.c */

extern const struct fuse_lowlevel_ops VF_OPERATIONS;

/* unmount.c */

/* The absolute path without links, also for a mount point that is dead or doesn't exist. */
char *vf_resolve_mountpoint(const char *mountpoint);
