/* Stands in for mount.c in a build without libfuse. */
#include "cli.h"

int vf_run_mount(G_GNUC_UNUSED const Options *options)
{
    vf_warn("this build has no libfuse. Install libfuse3-dev and build again, or use 'verdictfs "
            "check', which gives the same verdicts.");
    return EXIT_TROUBLE;
}

int vf_run_unmount(const Options *options)
{
    return vf_run_mount(options);
}
