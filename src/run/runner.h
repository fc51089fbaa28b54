/* What the files of this module share. */
#pragma once

#include "verdictfs/run.h"

typedef struct Filter Filter;

/* `lock` guards the tables and all that is made on first use. */
struct VfRunner {
    VfDisk *disk;
    char *bin, *home, *memo;
    bool bin_joins_path; /* false if PATH has it anyway */
    int cancel_fd;
    GMutex lock;
    GHashTable *tools;     /* VfSideConfig → VfTool */
    GHashTable *mentions;  /* hash of a file's state and a path → whether the file spells it */
    GHashTable *libraries; /* hash of the loader's index and a name → VfHash */
    Filter *filter;
    bool tried_filter;
    GPtrArray *spare_launchers;
    gsize observes; /* 0 until known, then 1 + the answer */
    char *scratch;
    GPtrArray *spare_scratch;
    int scratch_lock;
    guint scratch_count;
};

/* Counted and immutable. */
struct VfTool {
    char *program; /* absolute; NULL if there is none */
    GStrv environment;
    GPtrArray *parts; /* VfInput */
    VfHash key;
    VfSeen seen;
};

VfTool *vf_tool_get(VfRunner *runner, const VfPlace *fixture, VfSide side);
void vf_tool_unref(VfTool *tool);

/* The variables that a side sees, but for those that name its scratch files. */
GStrv vf_side_environment(const VfRunner *runner, const VfSideConfig *side);

/* A variable's value with the home and driver folders taken out. */
VfHash vf_portable_value(const VfRunner *runner, const char *value);

/* Adds the files that a word of `inputs` stands for. */
void vf_add_declared(VfRunner *runner, const char *work, const char *word, GPtrArray *inputs,
                     VfSeen *seen);

GStrv vf_command_words(const VfJob *job, const char *scratch);

/* A new, empty, private folder. */
char *vf_scratch_new(VfRunner *runner, GError **error);
void vf_scratch_give_back(VfRunner *runner, const char *folder);
void vf_scratch_remove_all(VfRunner *runner);

/* Turns how a command ended into a result. */
void vf_read_outcome(VfResult *result, const VfJob *job, VfOutput *output, const GString *notes,
                     const char *scratch);
