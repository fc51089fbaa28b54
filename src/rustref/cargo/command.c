/* Reads a command that the wrapper has saved. */
#include "internal.h"
#include "verdictfs/rustref/directives.h"

#include <string.h>

/* The flags whose value cargo may give as the next word. */
static const char FLAGS_WITH_VALUE[] =
    "-A -C -D -F -L -W -Z -l --allow --cap-lints --cfg --check-cfg --codegen --color --crate-name "
    "--crate-type --deny --edition --emit --error-format --extern --forbid --force-warn --json "
    "--out-dir --remap-path-prefix --sysroot --target --warn";

/* These say what rustc writes and where, which is for the driver to choose. */
static const char OUTPUT_FLAGS[] = "--color=* --diagnostic-width=* --emit=* --error-format=* "
                                   "--json=* --out-dir=* -Cextra-filename=* -Cincremental=*";

/* The rest of `flag` after `prefix`, or NULL. */
static const char *value_after(const char *flag, const char *prefix)
{
    return g_str_has_prefix(flag, prefix) ? flag + strlen(prefix) : NULL;
}

static void add_flag(VfArena *arena, RrCrate *crate, const char *flag)
{
    const char *name = value_after(flag, "--crate-name=");
    const char *edition = value_after(flag, "--edition=");
    const char *crate_type = value_after(flag, "--crate-type=");
    const char *cfg = value_after(flag, "--cfg=");

    if (name)
        crate->name = name;
    else if (edition)
        crate->edition = rr_edition_named(edition);
    else if (crate_type && !crate->crate_type)
        crate->crate_type = crate_type;
    else if (cfg)
        vf_list_push(arena, &crate->cfgs, cfg);
    else if (!vf_is_one_of(flag, OUTPUT_FLAGS))
        vf_list_push(arena, &crate->flags, flag);
}

static void read_arguments(VfArena *arena, const VfJson *argv, RrCrate *crate)
{
    for (const VfJson *word = argv->first; word; word = word->next) {
        const char *flag = vf_json_string(arena, word);
        if (g_str_equal(flag, TARGET_MARKER))
            continue;
        if (flag[0] != '-' && !crate->root_file) {
            crate->root_file = flag;
            continue;
        }

        if (vf_is_one_of(flag, FLAGS_WITH_VALUE) && word->next) {
            word = word->next;
            const char *separator = g_str_has_prefix(flag, "--") ? "=" : "";
            flag = vf_arena_printf(arena, "%s%s%s", flag, separator, vf_json_string(arena, word));
        }
        add_flag(arena, crate, flag);
    }
}

bool cargo_read_command(VfArena *arena, const char *path, RrCrate *crate)
{
    g_autoptr(GString) text = vf_read_file(path, MAX_CARGO_FILE_SIZE, NULL);
    if (!text)
        return false;

    const VfJson *command = vf_json_parse(arena, text->str, text->len, NULL);
    const VfJson *argv = vf_json_get(command, "argv");
    if (!argv)
        return false;

    /* What rustc assumes where cargo names nothing. */
    crate->edition = rr_edition_named("2015");
    read_arguments(arena, argv, crate);
    if (!crate->crate_type)
        crate->crate_type = "bin";

    crate->folder = vf_json_string(arena, vf_json_get(command, "folder"));
    const VfJson *variables = vf_json_get(command, "environment");
    VF_JSON_EACH (variable, variables)
        vf_list_push(arena, &crate->environment, vf_json_string(arena, variable));
    return crate->name && crate->edition;
}

static const RrCrate *built_crate(VfArena *arena, const char *file)
{
    RrCrate *crate = VF_NEW(arena, RrCrate);
    crate->metadata = file;
    if (!cargo_read_command(arena, cargo_command_file(arena, file), crate))
        crate->skip = "cargo has not said how it built this crate";
    return crate;
}

VfList rr_cargo_direct_dependencies(VfArena *arena, const RrCrate *crate)
{
    VfList dependencies = {0};
    for (guint i = 0; i < crate->flags.len; i++) {
        const char *name = value_after(crate->flags.at[i], "--extern=");
        const char *equals = name ? strchr(name, '=') : NULL;
        if (!equals)
            continue;

        RrDependency *dependency = VF_NEW(arena, RrDependency);
        *dependency = (RrDependency){
            .crate = built_crate(arena, equals + 1),
            .extern_name = vf_arena_strndup(arena, name, equals - name),
        };
        vf_list_push(arena, &dependencies, dependency);
    }
    return dependencies;
}
