/* Learns the target's command by standing in for rustc, as cargo's RUSTC_WRAPPER. The command goes
 * from the wrapper to the driver as {"argv": […], "environment": […]}. */
#include "internal.h"
#include "verdictfs/rustref/directives.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The flags whose value cargo may give as the next word. */
static const char FLAGS_WITH_VALUE[] =
    "-A -C -D -F -L -W -Z -l --allow --cap-lints --cfg --check-cfg --codegen --color --crate-name "
    "--crate-type --deny --edition --emit --error-format --extern --forbid --force-warn --json "
    "--out-dir --remap-path-prefix --sysroot --target --warn";

/* These say what rustc writes and where, which is for the driver to choose. */
static const char OUTPUT_FLAGS[] = "--color=* --diagnostic-width=* --emit=* --error-format=* "
                                   "--json=* --out-dir=* -Cextra-filename=* -Cincremental=*";

static void put_strings(VfJsonWriter *writer, const char *key, char **strings)
{
    vf_json_key(writer, key);
    vf_json_open(writer, '[');
    for (char **string = strings; *string; string++)
        vf_json_put_string(writer, *string);
    vf_json_close(writer, ']');
}

static void save_command(const char *path, char **arguments)
{
    g_autoptr(GString) text = g_string_new(NULL);
    VfJsonWriter writer = {.out = text, .compact = true};
    vf_json_open(&writer, '{');
    put_strings(&writer, "argv", arguments);
    put_strings(&writer, "environment", environ);
    vf_json_close(&writer, '}');

    g_autoptr(GError) error = NULL;
    if (!vf_replace_file(path, text->str, text->len, &error))
        vf_driver_trouble("%s", error->message);
}

/* Cargo moves the arguments to a file, one a line, if they are too long for a command. */
static GStrv expand_arguments(char **arguments)
{
    if (!arguments[0] || arguments[0][0] != '@' || arguments[1])
        return g_strdupv(arguments);

    g_autoptr(GString) text = vf_read_file(arguments[0] + 1, MAX_CARGO_FILE_SIZE, NULL);
    return text ? g_strsplit(g_strchomp(text->str), "\n", -1) : g_strdupv(arguments);
}

void rr_cargo_act_as_wrapper(char **argv)
{
    const char *path = g_getenv(COMMAND_FILE_VARIABLE);
    if (!path || !argv[1])
        return;

    char **command = argv + 1;
    g_auto(GStrv) arguments = expand_arguments(command + 1);
    if (g_strv_contains((const char *const *)arguments, TARGET_MARKER)) {
        /* To fail makes cargo ask again next time. */
        save_command(path, arguments);
        _Exit(EXIT_FAILURE);
    }

    execvp(command[0], command);
    _Exit(vf_driver_trouble("%s can't be started", command[0]));
}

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
    bool has_source_file = false;
    for (const VfJson *word = argv->first; word; word = word->next) {
        const char *flag = vf_json_string(arena, word);
        if (g_str_equal(flag, TARGET_MARKER))
            continue;
        if (flag[0] != '-' && !has_source_file) {
            has_source_file = true;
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

/* Keeps the variables that cargo has set, but for those that steer the build itself. */
static void read_environment(const Cargo *cargo, const VfJson *variables, RrCrate *crate)
{
    VF_JSON_EACH (variable, variables) {
        const char *text = vf_json_string(cargo->arena, variable);
        bool is_inherited = g_strv_contains((const char *const *)cargo->environment, text);
        if (!is_inherited && !vf_is_one_of(text, "CARGO_MAKEFLAGS=* RUSTC_BOOTSTRAP=*"))
            vf_list_push(cargo->arena, &crate->environment, text);
    }
}

bool cargo_read_command(const Cargo *cargo, const char *path, RrCrate *crate)
{
    g_autoptr(GString) text = vf_read_file(path, MAX_CARGO_FILE_SIZE, NULL);
    if (!text)
        return false;

    const VfJson *command = vf_json_parse(cargo->arena, text->str, text->len, NULL);
    const VfJson *argv = vf_json_get(command, "argv");
    if (!argv)
        return false;

    /* What rustc assumes where cargo names nothing. */
    crate->edition = rr_edition_named("2015");
    read_arguments(cargo->arena, argv, crate);
    if (!crate->crate_type)
        crate->crate_type = "bin";

    read_environment(cargo, vf_json_get(command, "environment"), crate);
    return crate->name && crate->edition;
}
