/* The command line, the order of the steps, and the result. */
#include "debugger.h"

#include <stdio.h>

extern const char TEMPLATE_INI[];

static const char HELP[] =
    "Usage: verdictfs-debugger [OPTION...] FILE\n"
    "Builds a Rust or C test, stops it at each '//@ inspect: NAME...' comment, and\n"
    "prints the type, providers, value and children of those variables as JSON.\n"
    "\n"
    "  --variant NAME      gdb (the default) or lldb, with an optional -TARGET\n"
    "  --compiler PROGRAM  in place of rustc or cc\n"
    "  --debugger PROGRAM  in place of gdb or lldb\n"
    "  --command TEXT      a debugger command to run first; may be repeated\n"
    "  --template          print a verdictfs.ini\n"
    "  --version, --help\n"
    "\n"
    "Example:\n"
    "  verdictfs-debugger --variant lldb-nonwindows collections.rs\n";

static GString *notes_for(const Job *job, const VfJson *answer)
{
    VfJsonWriter json = {.out = g_string_new(NULL)};
    vf_json_open(&json, '{');
    vf_json_key(&json, "meta");
    vf_json_open(&json, '{');
    vf_json_member(&json, "debugger", vf_json_string(job->arena, vf_json_get(answer, "debugger")));
    vf_json_member(&json, "python", vf_json_string(job->arena, vf_json_get(answer, "python")));
    vf_json_member(&json, "compiler", job->compiler_version);
    vf_json_close(&json, '}');
    vf_json_key(&json, "spans");
    vf_json_open(&json, '{');
    for (guint i = 0; i < job->variables.len; i++) {
        const Variable *variable = job->variables.at[i];
        g_autoptr(GString) path = g_string_new(".variables");
        vf_json_path_key(path, variable->key, strlen(variable->key));
        g_autofree char *span =
            g_strdup_printf("%s:%d:%d", job->entry, variable->line, variable->column);
        vf_json_member(&json, path->str, span);
    }
    vf_json_close(&json, '}');
    vf_json_close(&json, '}');
    return json.out;
}

static int print_result(const Job *job, const VfJson *answer)
{
    g_autoptr(GString) value = g_string_new(NULL);
    g_autoptr(GString) notes = notes_for(job, answer);
    VfJsonWriter json = {.out = value};
    vf_json_open(&json, '{');
    vf_json_key(&json, "variables");
    vf_json_put_value(&json, vf_json_get(answer, "variables"));
    vf_json_close(&json, '}');
    return vf_driver_finish(value, notes);
}

static int inspect(Job *job, const char *variant)
{
    const Debugger *debugger = NULL;
    const VfJson *answer = NULL;
    int status = find_debugger(job, variant, &debugger);
    status = status ? status : read_directives(job);
    status = status ? status : build_program(job);
    status = status ? status : ask_debugger(job, debugger, &answer);
    return status ? status : print_result(job, answer);
}

static int inspect_in_scratch(Job *job, const char *variant)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *folder = g_dir_make_tmp("verdictfs-debugger-XXXXXX", &error);
    if (!folder)
        return vf_driver_trouble("%s", error->message);
    g_autoptr(VfArena) arena = vf_arena_new();
    job->arena = arena;
    job->folder = folder;
    /* So that the compiler and we spell the working directory alike, without links. */
    g_unsetenv("PWD");
    int status = inspect(job, variant);
    vf_remove_tree(folder);
    return status;
}

int main(int argc, char **argv)
{
    g_autofree char *variant = NULL;
    g_autofree char *compiler = NULL;
    g_autofree char *debugger = NULL;
    g_auto(GStrv) commands = NULL;
    gboolean template = false, version = false, help = false;
    /* As file names, the words are taken as they are, whatever the locale. */
    const GOptionEntry entries[] = {
        {"variant", .arg = G_OPTION_ARG_FILENAME, .arg_data = &variant},
        {"compiler", .arg = G_OPTION_ARG_FILENAME, .arg_data = &compiler},
        {"debugger", .arg = G_OPTION_ARG_FILENAME, .arg_data = &debugger},
        {"command", .arg = G_OPTION_ARG_FILENAME_ARRAY, .arg_data = &commands},
        {"template", .arg_data = &template},
        {"version", .arg_data = &version},
        {"help", .arg_data = &help},
        {NULL},
    };
    g_set_prgname("verdictfs-debugger");
    g_autoptr(GOptionContext) options = g_option_context_new(NULL);
    g_option_context_set_help_enabled(options, false);
    g_option_context_add_main_entries(options, entries, NULL);
    g_autoptr(GError) error = NULL;
    if (!g_option_context_parse(options, &argc, &argv, &error))
        return vf_driver_trouble("%s; see --help", error->message);
    if (help || template || version) {
        fputs(help       ? HELP
              : template ? TEMPLATE_INI
                         : "verdictfs-debugger " VF_VERSION "\n",
              stdout);
        return 0;
    }
    if (argc != 2)
        return vf_driver_trouble("one test file is needed; see --help");
    Job job = {.entry = argv[1], .compiler = compiler, .debugger = debugger, .commands = commands};
    return inspect_in_scratch(&job, variant ? variant : "gdb");
}
