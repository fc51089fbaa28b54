/* Finds a language's tool, and runs it in a scratch folder. */
#include "compile.h"

#include <string.h>
#include <unistd.h>

enum {
    /* How a shell, or a version manager's shim, says that the real tool isn't there. */
    EXIT_NOT_EXECUTABLE = 126,
    EXIT_NOT_FOUND = 127,
    MAX_MESSAGE_SIZE = 256 << 20,
    MAX_QUOTED_MESSAGE = 2000
};

/* The tool starts in another folder, so a relative path would not do. */
static const char *absolute_path(VfArena *arena, const char *path)
{
    if (g_path_is_absolute(path))
        return vf_arena_strdup(arena, path);

    g_autofree char *folder = g_get_current_dir();
    return vf_arena_printf(arena, "%s/%s", folder, path);
}

bool tool_find(VfArena *arena, const VfList *checks, Tool *tool)
{
    for (guint i = 0; i < checks->len; i++) {
        const char *const *words = checks->at[i];
        g_autofree char *program = g_find_program_in_path(words[0]);
        if (program) {
            *tool = (Tool){.words = words, .program = absolute_path(arena, program)};
            return true;
        }
    }
    return false;
}

char *tool_names(const VfList *checks)
{
    GString *names = g_string_new(NULL);
    for (guint i = 0; i < checks->len; i++) {
        const char *const *words = checks->at[i];
        if (i > 0)
            g_string_append(names, " or ");
        g_string_append(names, words[0]);
    }
    return g_string_free(names, FALSE);
}

const VfList *language_checks(const Language *language, bool is_package)
{
    if (is_package && language->package_checks.len > 0)
        return &language->package_checks;
    return &language->checks;
}

bool command_uses(const char *const *words, const char *variable)
{
    for (guint i = 0; words[i]; i++)
        if (strstr(words[i], variable))
            return true;
    return false;
}

bool workspace_open(Workspace *workspace, GError **error)
{
    workspace->scratch = vf_temp_folder_new("compile", error);
    if (!workspace->scratch)
        return false;

    /* Go looks for packages in "src" below a folder of its path. */
    workspace->work = vf_arena_printf(workspace->arena, "%s/src", workspace->scratch);
    workspace->tmp = vf_arena_printf(workspace->arena, "%s/tmp", workspace->scratch);
    workspace->depends = vf_arena_printf(workspace->arena, "%s/depends", workspace->scratch);
    if (g_mkdir_with_parents(workspace->tmp, 0700) != 0)
        return vf_fail_errno(error, "%s", workspace->tmp);
    return true;
}

void workspace_clear(Workspace *workspace)
{
    vf_temp_folder_clear(&workspace->scratch);
}

/* `path` and `inherited` may be NULL, where they have no meaning. */
static char *expand(const Workspace *workspace, const char *word, const char *path,
                    const char *inherited)
{
    /* Outside verdictfs, there is no folder that lasts. */
    const char *memo_root = g_getenv("VERDICTFS_MEMO");
    if (!memo_root || !*memo_root)
        memo_root = workspace->scratch;

    g_autofree char *memo = vf_path_join(memo_root, "compile");
    g_autofree char *folder = g_get_current_dir();
    const VfTemplateVariable variables[] = {
        {.name = "{file}", .value = path},
        {.name = "{files}", .value = path},
        {.name = "{dir}", .value = path},
        {.name = "{work}", .value = workspace->work},
        {.name = "{tmp}", .value = workspace->tmp},
        {.name = "{scratch}", .value = workspace->scratch},
        {.name = "{depends}", .value = workspace->depends},
        {.name = "{memo}", .value = memo},
        {.name = "{folder}", .value = folder},
        {.name = "{inherited}", .value = inherited},
        {0},
    };
    return vf_template_expand(word, variables);
}

static void add_flags(const Workspace *workspace, GPtrArray *argv)
{
    if (workspace->is_lone_file)
        for (const char **flag = workspace->language->lone_flags; flag && *flag; flag++)
            g_ptr_array_add(argv, g_strdup(*flag));

    for (const char *const *flag = workspace->additions.flags; flag && *flag; flag++)
        g_ptr_array_add(argv, expand(workspace, *flag, NULL, NULL));
}

static void add_paths(const Workspace *workspace, GPtrArray *argv, const char *word,
                      const VfList *paths)
{
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->at[i];
        bool looks_like_option = strchr("-+@", *path) != NULL;
        g_autofree char *plain = vf_path_join(looks_like_option ? "." : "", path);
        g_ptr_array_add(argv, expand(workspace, word, plain, NULL));
    }
}

static GStrv make_argv(const Workspace *workspace, const char *program, const char *const *words,
                       const VfList *paths)
{
    GPtrArray *argv = g_ptr_array_new();
    g_ptr_array_add(argv, g_strdup(program));

    /* The user's flags go before the code, unless the command has a place for them. A second
     * program would not know them. */
    bool is_tool = g_str_equal(words[0], workspace->tool.words[0]);
    bool flags_are_due = is_tool && !g_strv_contains(words, "{flags}");

    for (guint i = 1; words[i]; i++) {
        const char *word = words[i];
        if (g_str_equal(word, "{flags}")) {
            add_flags(workspace, argv);
        } else if (strstr(word, "{file}") || strstr(word, "{files}") || strstr(word, "{dir}")) {
            if (flags_are_due)
                add_flags(workspace, argv);
            flags_are_due = false;
            add_paths(workspace, argv, word, paths);
        } else {
            g_ptr_array_add(argv, expand(workspace, word, NULL, NULL));
        }
    }

    g_ptr_array_add(argv, NULL);
    return (GStrv)g_ptr_array_free(argv, FALSE);
}

/* `outer` has the values of {inherited}. */
static GStrv set_variables(const Workspace *workspace, GStrv env, const char *const *settings,
                           GStrv outer, const char *path)
{
    for (const char *const *word = settings; word && *word; word++) {
        const char *equals = strchr(*word, '=');
        g_autofree char *name = g_strndup(*word, equals - *word);
        const char *inherited = g_environ_getenv(outer, name);
        g_autofree char *value = expand(workspace, equals + 1, path, inherited ? inherited : "");
        env = g_environ_setenv(env, name, value, TRUE);
    }
    return env;
}

static GStrv make_environment(const Workspace *workspace, const char *path)
{
    g_auto(GStrv) own = g_get_environ();
    g_auto(GStrv) outer =
        set_variables(workspace, g_strdupv(own), workspace->additions.env, own, path);

    GStrv env = g_strdupv(outer);
    env = g_environ_setenv(env, "TMPDIR", workspace->tmp, TRUE);
    env = g_environ_setenv(env, "PWD", workspace->work, TRUE);
    env = g_environ_setenv(env, "LC_ALL", "C.UTF-8", TRUE);
    env = g_environ_unsetenv(env, "VERDICTFS_NOTES");

    env = set_variables(workspace, env, workspace->language->env, outer, path);
    if (workspace->is_package)
        env = set_variables(workspace, env, workspace->language->package_env, outer, path);
    return env;
}

/* The scratch folder has another name in each run, and a result must not depend on it. */
static GString *without_scratch_paths(const char *scratch, const GString *message)
{
    /* The first slash is optional, as a tool that has moved to the root folder leaves it out. */
    g_autofree char *escaped = g_regex_escape_string(scratch + 1, -1);
    g_autofree char *pattern = g_strdup_printf("(file://)?/?%s(/src|/tmp)?/?", escaped);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);

    /* g_regex_replace would lose what follows a NUL byte. */
    GString *out = g_string_new(NULL);
    int copied = 0;
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match_full(regex, message->str, message->len, 0, 0, &match, NULL);
    while (g_match_info_matches(match)) {
        int start, end;
        g_match_info_fetch_pos(match, 0, &start, &end);
        g_string_append_len(out, message->str + copied, start - copied);
        copied = end;
        g_match_info_next(match, NULL);
    }
    g_string_append_len(out, message->str + copied, message->len - copied);
    return out;
}

bool text_matches(const char *pattern, const GString *text)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    return g_regex_match_full(regex, text->str, text->len, 0, 0, NULL, NULL);
}

/* Whether the tool failed for a reason of its own, which says nothing about the code. */
static bool is_broken(const Language *language, const VfOutput *output)
{
    if (output->ending != VF_EXITED)
        return true;
    if (output->code == EXIT_NOT_EXECUTABLE || output->code == EXIT_NOT_FOUND)
        return true;
    return output->code != 0 && language->broken && text_matches(language->broken, output->out);
}

static void fail_as_broken(const char *name, const VfOutput *output, GError **error)
{
    g_autofree char *how = vf_output_describe(output);
    const char *message = g_strchomp(output->out->str);
    if (*message)
        vf_fail(error, "%s %s: %.*s", name, how, MAX_QUOTED_MESSAGE, message);
    else
        vf_fail(error, "%s %s", name, how);
}

VfOutput *workspace_run(const Workspace *workspace, const char *const *words, const VfList *paths,
                        GError **error)
{
    const char *program = words[0];
    if (g_str_equal(program, workspace->tool.words[0]))
        program = workspace->tool.program;

    unlink(workspace->depends);
    g_auto(GStrv) argv = make_argv(workspace, program, words, paths);
    g_auto(GStrv) env = make_environment(workspace, paths->at[0]);
    const VfCommand command = {
        .argv = (const char *const *)argv,
        .envp = (const char *const *)env,
        .cwd = workspace->work,
        .stdout_limit = MAX_MESSAGE_SIZE,
        .merge_stderr = true,
    };
    g_autoptr(VfOutput) output = vf_process_run(&command, error);
    if (!output)
        return NULL;

    g_autoptr(GString) printed = output->out;
    output->out = without_scratch_paths(workspace->scratch, printed);
    if (is_broken(workspace->language, output)) {
        fail_as_broken(words[0], output, error);
        return NULL;
    }
    return g_steal_pointer(&output);
}
