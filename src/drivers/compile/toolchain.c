/* Finds a language's tool, and runs it on a copy of the code. */
#include "compile.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* How a shell, or a version manager's shim, says that the real tool isn't there. */
    EXIT_NOT_EXECUTABLE = 126,
    EXIT_NOT_FOUND = 127,
    MAX_MESSAGE_SIZE = 256 << 20
};

/* One check. `scratch` holds `work`, where the copy is and the tool starts, and `tmp`. */
typedef struct {
    VfArena *arena;
    const Tool *tool;
    const Language *language;
    const char *scratch, *work, *tmp, *memo, *folder, *file;
} Bench;

bool tool_find(VfArena *arena, const Language *language, Tool *tool)
{
    for (guint i = 0; i < language->checks.len; i++) {
        const char *const *words = language->checks.at[i];
        g_autofree char *found = g_find_program_in_path(words[0]);
        if (!found)
            continue;
        g_autofree char *folder = g_get_current_dir();
        *tool = (Tool){words, *found == '/' ? vf_arena_strdup(arena, found)
                                            : vf_arena_printf(arena, "%s/%s", folder, found)};
        return true;
    }
    return false;
}

char *tool_names(const Language *language)
{
    GString *names = g_string_new(NULL);
    for (guint i = 0; i < language->checks.len; i++) {
        const char *const *words = language->checks.at[i];
        g_string_append_printf(names, "%s%s", i ? " or " : "", words[0]);
    }
    return g_string_free(names, FALSE);
}

static char *expand(const Bench *bench, const char *word)
{
    const VfTemplateVariable variables[] = {
        {.name = "{file}", .value = bench->file},     {.name = "{work}", .value = bench->work},
        {.name = "{tmp}", .value = bench->tmp},       {.name = "{memo}", .value = bench->memo},
        {.name = "{folder}", .value = bench->folder}, {0},
    };
    g_autofree char *expanded = vf_template_expand(word, variables);
    return vf_arena_strdup(bench->arena, expanded);
}

static char **environment(const Bench *bench)
{
    char **env = g_environ_setenv(g_get_environ(), "TMPDIR", bench->tmp, TRUE);
    env = g_environ_setenv(env, "PWD", bench->work, TRUE);
    env = g_environ_setenv(env, "LC_ALL", "C.UTF-8", TRUE);
    env = g_environ_unsetenv(env, "VERDICTFS_NOTES");
    for (const char **word = bench->language->env; word && *word; word++) {
        const char *equals = strchr(*word, '=');
        env = g_environ_setenv(env, vf_arena_strndup(bench->arena, *word, equals - *word),
                               expand(bench, equals + 1), TRUE);
    }
    return env;
}

static VfOutput *run(const Bench *bench, const Code *code, GError **error)
{
    vf_empty_folder(bench->work);
    if (!code_copy(code, bench->work, bench->file, error))
        return NULL;
    VfList argv = {0};
    vf_list_push(bench->arena, &argv, bench->tool->program);
    for (const char *const *word = bench->tool->words + 1; *word; word++)
        vf_list_push(bench->arena, &argv, expand(bench, *word));
    vf_list_push(bench->arena, &argv, NULL);
    g_auto(GStrv) env = environment(bench);
    return vf_process_run(&(VfCommand){.argv = (const char *const *)argv.at,
                                       .program = bench->tool->program,
                                       .envp = (const char *const *)env,
                                       .cwd = bench->work,
                                       .stdout_limit = MAX_MESSAGE_SIZE,
                                       .merge_stderr = true},
                          error);
}

/* The file name that the tool asks for, or NULL. */
static const char *wanted_name(const Bench *bench, const VfOutput *output)
{
    if (!bench->language->rename || vf_output_succeeded(output))
        return NULL;
    g_autoptr(GRegex) regex = g_regex_new(bench->language->rename, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match_full(regex, output->out->str, output->out->len, 0, 0, &match, NULL))
        return NULL;
    g_autofree char *name = g_match_info_fetch(match, 1);
    return name && *name && !strchr("-@.", *name) && !strchr(name, '/')
               ? vf_arena_strdup(bench->arena, name)
               : NULL;
}

/* A tool that has moved to the root folder leaves the first slash out. */
static GString *without_scratch_paths(const Bench *bench, const GString *message)
{
    g_autofree char *scratch = g_regex_escape_string(bench->scratch + 1, -1);
    g_autofree char *pattern = g_strdup_printf("(file://)?/?%s(/work|/tmp)?/?", scratch);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    GString *out = g_string_new(NULL);
    int done = 0, start, end;
    g_regex_match_full(regex, message->str, message->len, 0, 0, &match, NULL);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL), done = end) {
        g_match_info_fetch_pos(match, 0, &start, &end);
        g_string_append_len(out, message->str + done, start - done);
    }
    return g_string_append_len(out, message->str + done, message->len - done);
}

static bool matches(const char *pattern, const GString *text)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    return g_regex_match_full(regex, text->str, text->len, 0, 0, NULL, NULL);
}

/* Whether the tool failed for a reason of its own, which says nothing about the code. */
static bool is_broken(const Language *language, const VfOutput *output)
{
    return output->ending != VF_EXITED || output->code == EXIT_NOT_EXECUTABLE ||
           output->code == EXIT_NOT_FOUND ||
           (output->code != 0 && language->broken && matches(language->broken, output->out));
}

static bool ask(Bench *bench, const Code *code, Answer *answer, GError **error)
{
    if (g_mkdir_with_parents(bench->tmp, 0700) != 0)
        return vf_fail_errno(error, "%s", bench->tmp);
    g_autoptr(VfOutput) output = run(bench, code, error);
    const char *name = output ? wanted_name(bench, output) : NULL;
    if (name) {
        bench->file = name;
        vf_output_free(output);
        output = run(bench, code, error);
    }
    if (!output)
        return false;
    g_autoptr(GString) message = without_scratch_paths(bench, output->out);
    if (is_broken(bench->language, output)) {
        g_autofree char *ending = vf_output_describe(output);
        return vf_fail(error, "%s %s%s%.2000s", bench->tool->words[0], ending,
                       message->len ? ": " : "", g_strchomp(message->str));
    }
    *answer = (Answer){output->code == 0, bench->file, g_steal_pointer(&message)};
    return true;
}

bool tool_ask(VfArena *arena, const Tool *tool, const Language *language, const Code *code,
              Answer *answer, GError **error)
{
    VF_AUTO_TEMP_FOLDER char *scratch = vf_temp_folder_new("compile", error);
    if (!scratch)
        return false;
    g_autofree char *folder = g_get_current_dir();
    const char *memo = g_getenv("VERDICTFS_MEMO");
    Bench bench = {arena,
                   tool,
                   language,
                   scratch,
                   .work = vf_arena_printf(arena, "%s/work", scratch),
                   .tmp = vf_arena_printf(arena, "%s/tmp", scratch),
                   .memo = vf_arena_printf(arena, "%s/compile", memo && *memo ? memo : scratch),
                   .folder = folder,
                   .file = vf_arena_printf(arena, "main.%s", language->extensions[0])};
    bool answered = ask(&bench, code, answer, error);
    if (answered && answer->accepted && language->require &&
        !matches(language->require, code->text)) {
        answer->accepted = false;
        g_string_printf(answer->message, "there is no %s in it: nothing matches %s\n",
                        language->name, language->require);
    }
    return answered;
}
