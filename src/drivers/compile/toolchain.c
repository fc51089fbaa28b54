/* Finds a language's tool, and runs it on a copy of the code. */
#include "compile.h"

#include <string.h>

enum {
    /* How a shell, or a version manager's shim, says that the real tool isn't there. */
    EXIT_NOT_EXECUTABLE = 126,
    EXIT_NOT_FOUND = 127,
    MAX_MESSAGE_SIZE = 256 << 20,
    MAX_QUOTED_MESSAGE = 2000
};

/* One check of some code. */
typedef struct {
    VfArena *arena;
    const Tool *tool;
    const Language *language;
    const Code *code;
    const char *scratch; /* holds `work` and `tmp` */

    /* The values of the template variables. */
    const char *file;   /* the name of the code's copy */
    const char *work;   /* where the copy is, and where the tool starts */
    const char *tmp;    /* for the tool's output */
    const char *memo;   /* for the tool's cache */
    const char *folder; /* our own working directory */
} Invocation;

/* The tool starts in another folder, so a relative path would not do. */
static const char *absolute_path(VfArena *arena, const char *path)
{
    if (g_path_is_absolute(path))
        return vf_arena_strdup(arena, path);

    g_autofree char *folder = g_get_current_dir();
    return vf_arena_printf(arena, "%s/%s", folder, path);
}

bool tool_find(VfArena *arena, const Language *language, Tool *tool)
{
    for (guint i = 0; i < language->checks.len; i++) {
        const char *const *words = language->checks.at[i];
        g_autofree char *program = g_find_program_in_path(words[0]);
        if (program) {
            *tool = (Tool){.words = words, .program = absolute_path(arena, program)};
            return true;
        }
    }
    return false;
}

char *tool_names(const Language *language)
{
    GString *names = g_string_new(NULL);
    for (guint i = 0; i < language->checks.len; i++) {
        const char *const *words = language->checks.at[i];
        if (i > 0)
            g_string_append(names, " or ");
        g_string_append(names, words[0]);
    }
    return g_string_free(names, FALSE);
}

static char *expand(const Invocation *invocation, const char *word)
{
    const VfTemplateVariable variables[] = {
        {.name = "{file}", .value = invocation->file},
        {.name = "{work}", .value = invocation->work},
        {.name = "{tmp}", .value = invocation->tmp},
        {.name = "{memo}", .value = invocation->memo},
        {.name = "{folder}", .value = invocation->folder},
        {0},
    };
    return vf_template_expand(word, variables);
}

static GStrv make_argv(const Invocation *invocation)
{
    const Tool *tool = invocation->tool;
    GPtrArray *argv = g_ptr_array_new();
    g_ptr_array_add(argv, g_strdup(tool->program));
    for (guint i = 1; tool->words[i]; i++)
        g_ptr_array_add(argv, expand(invocation, tool->words[i]));

    g_ptr_array_add(argv, NULL);
    return (GStrv)g_ptr_array_free(argv, FALSE);
}

static GStrv make_environment(const Invocation *invocation)
{
    GStrv env = g_get_environ();
    env = g_environ_setenv(env, "TMPDIR", invocation->tmp, TRUE);
    env = g_environ_setenv(env, "PWD", invocation->work, TRUE);
    env = g_environ_setenv(env, "LC_ALL", "C.UTF-8", TRUE);
    env = g_environ_unsetenv(env, "VERDICTFS_NOTES");

    for (const char **word = invocation->language->env; word && *word; word++) {
        const char *equals = strchr(*word, '=');
        g_autofree char *name = g_strndup(*word, equals - *word);
        g_autofree char *value = expand(invocation, equals + 1);
        env = g_environ_setenv(env, name, value, TRUE);
    }
    return env;
}

static VfOutput *run_once(const Invocation *invocation, GError **error)
{
    vf_empty_folder(invocation->work);
    if (!code_copy(invocation->code, invocation->work, invocation->file, error))
        return NULL;

    g_auto(GStrv) argv = make_argv(invocation);
    g_auto(GStrv) env = make_environment(invocation);
    const VfCommand command = {
        .argv = (const char *const *)argv,
        .program = invocation->tool->program,
        .envp = (const char *const *)env,
        .cwd = invocation->work,
        .stdout_limit = MAX_MESSAGE_SIZE,
        .merge_stderr = true,
    };
    return vf_process_run(&command, error);
}

/* The name comes from the code, so it must not lead out of the folder or pass for an option. */
static bool is_safe_file_name(const char *name)
{
    return *name && !strchr("-@.", *name) && !strchr(name, '/');
}

/* The name that the tool wants the file to have, or NULL. */
static const char *requested_name(const Invocation *invocation, const VfOutput *output)
{
    const char *pattern = invocation->language->rename;
    if (!pattern || vf_output_succeeded(output))
        return NULL;

    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match_full(regex, output->out->str, output->out->len, 0, 0, &match, NULL))
        return NULL;

    g_autofree char *name = g_match_info_fetch(match, 1);
    if (!name || !is_safe_file_name(name))
        return NULL;
    return vf_arena_strdup(invocation->arena, name);
}

/* Runs the tool, and once more if it asks for another file name. */
static VfOutput *run_tool(Invocation *invocation, GError **error)
{
    g_autoptr(VfOutput) output = run_once(invocation, error);
    if (!output)
        return NULL;

    const char *name = requested_name(invocation, output);
    if (!name)
        return g_steal_pointer(&output);

    invocation->file = name;
    return run_once(invocation, error);
}

/* The scratch folder has another name in each run, and a result must not depend on it. */
static GString *without_scratch_paths(const char *scratch, const GString *message)
{
    /* The first slash is optional, as a tool that has moved to the root folder leaves it out. */
    g_autofree char *escaped = g_regex_escape_string(scratch + 1, -1);
    g_autofree char *pattern = g_strdup_printf("(file://)?/?%s(/work|/tmp)?/?", escaped);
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

static bool matches(const char *pattern, const GString *text)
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
    return output->code != 0 && language->broken && matches(language->broken, output->out);
}

static bool fail_as_broken(const Tool *tool, const VfOutput *output, GString *message,
                           GError **error)
{
    g_autofree char *how = vf_output_describe(output);
    if (message->len == 0)
        return vf_fail(error, "%s %s", tool->words[0], how);

    g_strchomp(message->str);
    return vf_fail(error, "%s %s: %.*s", tool->words[0], how, MAX_QUOTED_MESSAGE, message->str);
}

static bool check(Invocation *invocation, CheckResult *result, GError **error)
{
    if (g_mkdir_with_parents(invocation->tmp, 0700) != 0)
        return vf_fail_errno(error, "%s", invocation->tmp);

    g_autoptr(VfOutput) output = run_tool(invocation, error);
    if (!output)
        return false;

    const Language *language = invocation->language;
    g_autoptr(GString) message = without_scratch_paths(invocation->scratch, output->out);
    if (is_broken(language, output))
        return fail_as_broken(invocation->tool, output, message, error);

    bool is_accepted = output->code == 0;
    if (is_accepted && language->require && !matches(language->require, invocation->code->text)) {
        is_accepted = false;
        g_string_printf(message, "there is no %s in it: nothing matches %s\n", language->name,
                        language->require);
    }

    *result = (CheckResult){
        .is_accepted = is_accepted,
        .file = invocation->file,
        .message = g_steal_pointer(&message),
    };
    return true;
}

bool tool_check(VfArena *arena, const Tool *tool, const Language *language, const Code *code,
                CheckResult *result, GError **error)
{
    VF_AUTO_TEMP_FOLDER char *scratch = vf_temp_folder_new("compile", error);
    if (!scratch)
        return false;

    /* Outside verdictfs, there is no folder that lasts. */
    const char *memo = g_getenv("VERDICTFS_MEMO");
    if (!memo || !*memo)
        memo = scratch;

    g_autofree char *folder = g_get_current_dir();
    Invocation invocation = {
        .arena = arena,
        .tool = tool,
        .language = language,
        .code = code,
        .scratch = scratch,
        .file = vf_arena_printf(arena, "main.%s", language->extensions[0]),
        .work = vf_arena_printf(arena, "%s/work", scratch),
        .tmp = vf_arena_printf(arena, "%s/tmp", scratch),
        .memo = vf_arena_printf(arena, "%s/compile", memo),
        .folder = folder,
    };
    return check(&invocation, result, error);
}
