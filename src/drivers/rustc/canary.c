#include "canary.h"

#include <string.h>

/* Set for the run on the canary itself. */
#define CANARY_VARIABLE "VERDICTFS_RUSTC_CANARY"

/* canary.rs, and what `verdictfs-rustc --edition 2021 canary.rs | jq -c .` prints. */
extern const char CANARY_RS[];
extern const char CANARY_JSON[];

typedef enum {
    CANARY_RIGHT,
    CANARY_WRONG,
    CANARY_NOT_RUN, /* says nothing lasting about the compiler */
} CanaryOutcome;

static VfOutput *describe_canary(const char *rustc)
{
    VF_AUTO_TEMP_FOLDER char *folder = vf_temp_folder_new("verdictfs-canary", NULL);
    if (!folder)
        return NULL;
    g_autofree char *file = vf_path_join(folder, "canary.rs");
    if (!vf_replace_file(file, CANARY_RS, strlen(CANARY_RS), NULL))
        return NULL;

    g_auto(GStrv) environment = g_get_environ();
    environment = g_environ_setenv(environment, CANARY_VARIABLE, "1", TRUE);
    environment = g_environ_unsetenv(environment, "VERDICTFS_NOTES");
    VfCommand command = {
        .program = "/proc/self/exe",
        .argv =
            (const char *[]){"verdictfs-rustc", "--rustc", rustc, "--edition", "2021", file, NULL},
        .envp = (const char *const *)environment,
    };
    return vf_process_run(&command, NULL);
}

static CanaryOutcome run_canary(const char *rustc)
{
    g_autoptr(VfOutput) output = describe_canary(rustc);
    if (!output || !vf_output_succeeded(output))
        return CANARY_NOT_RUN;

    g_autoptr(GString) expected =
        vf_json_reindent(CANARY_JSON, strlen(CANARY_JSON), G_MAXINT, NULL);
    g_autoptr(GString) got = vf_json_reindent(output->out->str, output->out->len, G_MAXINT, NULL);
    return got && g_string_equal(got, expected) ? CANARY_RIGHT : CANARY_WRONG;
}

static CanaryOutcome get_outcome(VfArena *arena, Memo *memo, const char *rustc)
{
    /* Another build of this driver may have another canary, or read the dumps better. */
    VfHashText text = vf_hash_text(vf_hash(CANARY_JSON, strlen(CANARY_JSON)));
    const char *question = vf_arena_printf(arena, "canary %s %s", VF_VERSION, text.text);
    const char *answer = memo_get(memo, question);
    if (answer)
        return g_str_equal(answer, "right") ? CANARY_RIGHT : CANARY_WRONG;

    CanaryOutcome outcome = run_canary(rustc);
    if (outcome != CANARY_NOT_RUN)
        memo_put(memo, question, outcome == CANARY_RIGHT ? "right" : "wrong");
    return outcome;
}

const char *canary_doubt(VfArena *arena, Memo *memo, const char *rustc, const char *version)
{
    if (g_getenv(CANARY_VARIABLE))
        return NULL;

    CanaryOutcome outcome = get_outcome(arena, memo, rustc);
    if (outcome == CANARY_RIGHT)
        return NULL;

    const char *what = outcome == CANARY_WRONG ? "gets a known program wrong"
                                               : "could not be tried on a known program";
    return vf_arena_printf(arena, "perhaps anything, since rustc %s is untested and %s",
                           version ? version : "of an unknown version", what);
}
