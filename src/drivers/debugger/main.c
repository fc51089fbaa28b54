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

static const char VERSION[] = "verdictfs-debugger " VF_VERSION "\n";

static void put_versions(VfJsonWriter *json, const Job *job, const VfJson *answer)
{
    vf_json_open(json, '{');
    vf_json_member(json, "debugger", vf_json_string(job->arena, vf_json_get(answer, "debugger")));
    vf_json_member(json, "python", vf_json_string(job->arena, vf_json_get(answer, "python")));
    vf_json_member(json, "compiler", job->compiler_version);
    vf_json_close(json, '}');
}

/* Each variable's position is that of the directive that names it. */
static void put_spans(VfJsonWriter *json, const Job *job)
{
    vf_json_open(json, '{');
    for (guint i = 0; i < job->variables.len; i++) {
        const Variable *variable = job->variables.at[i];
        g_autoptr(GString) path = g_string_new(".variables");
        vf_json_path_key(path, variable->key, strlen(variable->key));
        g_autofree char *span =
            g_strdup_printf("%s:%d:%d", job->entry, variable->line, variable->column);
        vf_json_member(json, path->str, span);
    }
    vf_json_close(json, '}');
}

static GString *notes_for(const Job *job, const VfJson *answer)
{
    VfJsonWriter json = {.out = g_string_new(NULL)};
    vf_json_open(&json, '{');
    vf_json_key(&json, "meta");
    put_versions(&json, job, answer);
    vf_json_key(&json, "spans");
    put_spans(&json, job);
    vf_json_close(&json, '}');
    return json.out;
}

static int print_result(const Job *job, const VfJson *answer)
{
    g_autoptr(GString) value = g_string_new(NULL);
    VfJsonWriter json = {.out = value};
    vf_json_open(&json, '{');
    vf_json_key(&json, "variables");
    vf_json_put_value(&json, vf_json_get(answer, "variables"));
    vf_json_close(&json, '}');

    g_autoptr(GString) notes = notes_for(job, answer);
    return vf_driver_finish(value, notes);
}

static int inspect(Job *job, const char *variant)
{
    const Debugger *debugger = NULL;
    int status = find_debugger(job, variant, &debugger);
    if (status)
        return status;

    status = read_directives(job);
    if (status)
        return status;

    status = build_program(job);
    if (status)
        return status;

    const VfJson *answer = NULL;
    status = ask_debugger(job, debugger, &answer);
    if (status)
        return status;

    return print_result(job, answer);
}

static int inspect_in_scratch(Job *job, const char *variant)
{
    g_autoptr(GError) error = NULL;
    VF_AUTO_TEMP_FOLDER char *folder = vf_temp_folder_new("verdictfs-debugger", &error);
    if (!folder)
        return vf_driver_trouble("%s", error->message);

    /* So that the compiler and we spell the working directory alike, without links. */
    g_unsetenv("PWD");

    g_autoptr(VfArena) arena = vf_arena_new();
    job->arena = arena;
    job->folder = folder;
    return inspect(job, variant);
}

int main(int argc G_GNUC_UNUSED, char **argv)
{
    Job job = {0};
    const char *variant = "gdb";
    const char *reply = NULL; /* a fixed text that is all there is to print */
    g_auto(GStrv) commands = NULL;
    const VfOption options[] = {
        {.name = "variant", .type = VF_OPTION_TEXT, .text = &variant},
        {.name = "compiler", .type = VF_OPTION_TEXT, .text = &job.compiler},
        {.name = "debugger", .type = VF_OPTION_TEXT, .text = &job.debugger},
        {.name = "command", .type = VF_OPTION_LIST, .list = &commands},
        {.name = "template", .type = VF_OPTION_CONSTANT, .text = &reply, .constant = TEMPLATE_INI},
        {.name = "version", .type = VF_OPTION_CONSTANT, .text = &reply, .constant = VERSION},
        {.name = "help",
         .type = VF_OPTION_CONSTANT,
         .text = &reply,
         .constant = HELP,
         .ends_options = true},
        {0},
    };

    g_autoptr(GError) error = NULL;
    VfSyntax syntax = {.options = options, .ignores_flag_values = true};
    g_auto(GStrv) files = vf_options_parse(&syntax, argv, &error);
    if (!files)
        return vf_driver_trouble("%s; see --help", error->message);
    if (reply) {
        fputs(reply, stdout);
        return 0;
    }
    if (g_strv_length(files) != 1)
        return vf_driver_trouble("one test file is needed; see --help");

    job.entry = files[0];
    job.commands = commands;
    return inspect_in_scratch(&job, variant);
}
