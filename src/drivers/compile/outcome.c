/* Tells a rejection of the code from a tool that is missing or unfit. */
#include "compile.h"

enum {
    MAX_QUOTED_REASON = 300
};

void check_result_clear(CheckResult *result)
{
    vf_string_free(result->message);
}

static void skip_with_message(CheckResult *result, const Language *language, const char *why,
                              const GString *message)
{
    g_autofree char *quote = g_strndup(message->str, MAX_QUOTED_REASON);
    g_strdelimit(g_strstrip(quote), "\n", ' ');

    result->outcome = CHECK_SKIPPED;
    g_string_printf(result->message, "%s is not checked: %s %s: %s", language->name, result->tool,
                    why, quote);
}

/* A tool that refuses the language's sample too has said nothing about the user's code. */
static bool skip_if_tool_is_unfit(const Workspace *used, CheckResult *result, GError **error)
{
    const Language *language = used->language;
    if (language->too_old && text_matches(language->too_old, result->message)) {
        skip_with_message(result, language, "is too old", result->message);
        return true;
    }
    if (!language->sample)
        return true;

    g_auto(Code) sample = {.arena = used->arena};
    g_autofree char *name = g_strconcat("main.", language->extensions[0], NULL);
    CodeFile *file = code_add_text(&sample, name, g_string_new(language->sample));
    file->role = ROLE_SOURCE;
    file->language = language;

    g_auto(Workspace) workspace = {
        .arena = used->arena,
        .language = language,
        .tool = used->tool,
        .is_package = used->is_package,
        .is_lone_file = used->is_lone_file,
    };
    g_auto(CheckResult) trial = {.message = g_string_new(NULL)};
    if (!check_in_workspace(&workspace, &sample, &trial, error))
        return false;

    if (trial.outcome == CHECK_REJECTED)
        skip_with_message(result, language, "is too old, or refuses our options", trial.message);
    return true;
}

bool check_language(Code *code, const Language *language, const Additions *additions,
                    CheckResult *result, GError **error)
{
    *result = (CheckResult){.outcome = CHECK_ACCEPTED, .message = g_string_new(NULL)};
    g_auto(Workspace) workspace = {
        .arena = code->arena,
        .language = language,
        .additions = *additions,
        .is_package = code->is_package,
        .is_lone_file = code->is_package && code->files.len == 1,
    };

    const VfList *checks = language_checks(language, code->is_package);
    if (!tool_find(code->arena, checks, &workspace.tool)) {
        g_autofree char *names = tool_names(checks);
        result->outcome = CHECK_SKIPPED;
        g_string_printf(result->message, "%s is not checked: no %s on PATH", language->name, names);
        return true;
    }

    result->tool = workspace.tool.words[0];
    if (!check_in_workspace(&workspace, code, result, error))
        return false;
    if (result->outcome == CHECK_REJECTED)
        return skip_if_tool_is_unfit(&workspace, result, error);
    return true;
}
