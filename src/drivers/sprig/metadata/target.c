#include "metadata/target.h"

static GBytes *ask_rustc(VfArena *arena, const Toolchain *toolchain, VfList flags)
{
    VfList argv = {0};
    vf_list_push(arena, &argv, toolchain->rustc);
    vf_list_push(arena, &argv, "--print=cfg");
    for (guint i = 0; i < flags.len; i++)
        vf_list_push(arena, &argv, flags.at[i]);
    vf_list_push(arena, &argv, NULL);

    /* With that variable, it would add the unstable ones. */
    g_auto(GStrv) environment = g_environ_unsetenv(g_get_environ(), "RUSTC_BOOTSTRAP");
    VfCommand command = {
        .argv = (const char *const *)argv.at,
        .envp = (const char *const *)environment,
    };
    g_autoptr(VfOutput) output = vf_process_run(&command, NULL);
    if (!output || !vf_output_succeeded(output))
        return NULL;
    return g_bytes_new(output->out->str, output->out->len);
}

static char *read_kept(VfArena *arena, const char *file_name)
{
    g_autoptr(VfMemoFile) file = vf_memo_file_open(file_name);
    if (!file)
        return NULL;

    size_t length = 0;
    const char *text = vf_memo_file_block(file, 0, &length);
    return text ? vf_arena_strndup(arena, text, length) : NULL;
}

/* One cfg a line. */
static char *find_listing(VfArena *arena, const Toolchain *toolchain, VfList flags)
{
    VfHash key = toolchain->identity;
    for (guint i = 0; i < flags.len; i++)
        vf_hash_add_string(&key, flags.at[i]);
    VfHashText digits = vf_hash_text(key);
    const char *file_name = vf_arena_printf(arena, "cfgs-%s", digits.text);

    char *kept = read_kept(arena, file_name);
    if (kept)
        return kept;

    g_autoptr(GBytes) answer = ask_rustc(arena, toolchain, flags);
    if (!answer)
        return NULL;

    g_autoptr(GPtrArray) blocks = g_ptr_array_new();
    g_ptr_array_add(blocks, answer);
    g_autoptr(GBytes) contents = vf_memo_file_pack(blocks);
    vf_memo_file_save(file_name, contents);

    return vf_arena_strndup(arena, g_bytes_get_data(answer, NULL), g_bytes_get_size(answer));
}

bool add_target_cfgs(VfArena *arena, const Toolchain *toolchain, VfList flags, VfList *cfgs)
{
    char *listing = find_listing(arena, toolchain, flags);
    if (!listing)
        return false;

    char *rest = NULL;
    for (char *line = strtok_r(listing, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
        vf_list_push(arena, cfgs, line);
    return true;
}
