/* Learns cargo's commands by standing in for rustc, as its RUSTC_WRAPPER. A command goes from the
 * wrapper to the driver as {"argv": […], "folder": "…", "environment": […]}. */
#include "internal.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void put_strings(VfJsonWriter *writer, const char *key, char **strings)
{
    vf_json_key(writer, key);
    vf_json_open(writer, '[');
    for (char **string = strings; *string; string++)
        vf_json_put_string(writer, *string);
    vf_json_close(writer, ']');
}

/* It has a hash of each variable that cargo was started with. */
static const char *inherited_file(VfArena *arena, const char *command_file)
{
    return vf_arena_printf(arena, "%s.inherited", command_file);
}

bool cargo_use_wrapper(Cargo *cargo, const char *command_file, GError **error)
{
    g_autofree char *this_program = g_file_read_link("/proc/self/exe", error);
    if (!this_program)
        return false;
    cargo_set_variable(cargo, "RUSTC_WRAPPER", this_program);
    cargo_set_variable(cargo, COMMAND_FILE_VARIABLE, command_file);

    g_autoptr(GString) text = g_string_new(NULL);
    for (char **variable = cargo->environment; *variable; variable++) {
        VfHashText hash = vf_hash_text(vf_hash(*variable, strlen(*variable)));
        g_string_append(text, hash.text);
    }
    return vf_replace_file(inherited_file(cargo->arena, command_file), text->str, text->len, error);
}

/* Those that cargo has set, but for those that steer the build itself. The user's own may be
 * secret, and so stay out of the memo. */
static GStrv variables_from_cargo(VfArena *arena, const char *command_file)
{
    const char *path = inherited_file(arena, command_file);
    g_autoptr(GString) inherited = vf_read_file(path, MAX_CARGO_FILE_SIZE, NULL);

    g_autoptr(GStrvBuilder) variables = g_strv_builder_new();
    for (char **variable = environ; inherited && *variable; variable++) {
        VfHashText digits = vf_hash_text(vf_hash(*variable, strlen(*variable)));
        bool steers_build = vf_is_one_of(*variable, "CARGO_MAKEFLAGS=* RUSTC_BOOTSTRAP=*");
        if (!steers_build && !strstr(inherited->str, digits.text))
            g_strv_builder_add(variables, *variable);
    }
    return g_strv_builder_end(variables);
}

static void save_command(const char *path, char **arguments, char **variables)
{
    g_autofree char *folder = g_get_current_dir();
    g_autoptr(GString) text = g_string_new(NULL);
    VfJsonWriter writer = {.out = text, .compact = true};
    vf_json_open(&writer, '{');
    put_strings(&writer, "argv", arguments);
    vf_json_key(&writer, "folder");
    vf_json_put_string(&writer, folder);
    put_strings(&writer, "environment", variables);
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

const char *cargo_command_file(VfArena *arena, const char *product)
{
    return vf_arena_printf(arena, "%s.command", product);
}

/* The .rmeta file of a crate that cargo only checks, or a procedural macro's shared library. NULL
 * for any other command. */
static const char *find_product(VfArena *arena, char **arguments)
{
    const char *extension = NULL;
    const char *name = NULL;
    const char *folder = NULL;
    const char *suffix = "";
    for (char **word = arguments; *word; word++) {
        if (g_str_equal(*word, "--crate-name"))
            name = word[1];
        else if (g_str_equal(*word, "--out-dir"))
            folder = word[1];
        else if (g_str_has_prefix(*word, "extra-filename="))
            suffix = strchr(*word, '=') + 1;
        else if (g_str_equal(*word, "--emit=dep-info,metadata"))
            extension = "rmeta";
        else if (g_str_equal(*word, "--crate-type") && g_strcmp0(word[1], "proc-macro") == 0)
            extension = "so";
    }

    if (!name || !folder || !extension)
        return NULL;
    return vf_arena_printf(arena, "%s/lib%s%s.%s", folder, name, suffix, extension);
}

void rr_cargo_act_as_wrapper(char **argv)
{
    const char *command_file = g_getenv(COMMAND_FILE_VARIABLE);
    if (!command_file || !argv[1])
        return;

    g_autoptr(VfArena) arena = vf_arena_new();
    char **command = argv + 1;
    g_auto(GStrv) arguments = expand_arguments(command + 1);
    g_auto(GStrv) variables = variables_from_cargo(arena, command_file);

    if (g_strv_contains((const char *const *)arguments, TARGET_MARKER)) {
        /* To fail makes cargo ask again next time. */
        save_command(command_file, arguments, variables);
        _Exit(EXIT_FAILURE);
    }

    const char *product = find_product(arena, arguments);
    if (product)
        save_command(cargo_command_file(arena, product), arguments, variables);

    execvp(command[0], command);
    _Exit(vf_driver_trouble("%s can't be started", command[0]));
}
