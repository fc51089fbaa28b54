#pragma once

#include "verdictfs/base.h"

typedef struct {
    const VfCommand *command;
    const char *program;
    int stdio[3]; /* its standard files; it gets no others */
} VfLaunch;

/* Returns the child's pid, or -1 with errno. The child is killed if the calling thread ends. Until
 * it is the command, each of its system calls has `pass` as the sixth argument. */
pid_t vf_spawn(const VfLaunch *launch, guint32 pass);

/* The same, on the launcher's thread. */
pid_t vf_launcher_spawn(VfLauncher *launcher, const VfLaunch *launch);
