/* Decides which language's tool is to check each file. */
#include "compile.h"

#include <fnmatch.h>
#include <string.h>

/* The program of a "#!" line, less its version, as the group. */
#define SHEBANG_PATTERN "\\A#! *\\S*/(?:env +(?:-S +)?)?([a-z]+)[\\d.]*\\s"

static bool has_extension(const char *path, const char *const *extensions)
{
    const char *dot = strrchr(path, '.');
    return dot && extensions && g_strv_contains(extensions, dot + 1);
}

const Language *language_of_file(const VfList *table, const char *path, GError **error)
{
    /* Backwards, so that a user's language can take an extension over. */
    for (guint i = table->len; i > 0; i--) {
        const Language *language = table->at[i - 1];
        if (has_extension(path, language->extensions))
            return language;
    }

    vf_fail(error, "%s: no language has this extension; name one with --language", path);
    return NULL;
}

static bool is_script_of(const CodeFile *file, const Language *language)
{
    if (!language->interpreters || !g_str_has_prefix(file->text->str, "#!"))
        return false;

    g_autoptr(GRegex) regex = g_regex_new(SHEBANG_PATTERN, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(regex, file->text->str, 0, &match))
        return false;

    g_autofree char *program = g_match_info_fetch(match, 1);
    return g_strv_contains(language->interpreters, program);
}

/* A pattern may match the whole path, or any name in it. */
static bool is_ignored(const CodeFile *file, const char *const *patterns)
{
    g_auto(GStrv) parts = g_strsplit(file->name, "/", -1);
    for (const char *const *pattern = patterns; pattern && *pattern; pattern++) {
        if (fnmatch(*pattern, file->name, FNM_PATHNAME | FNM_LEADING_DIR) == 0)
            return true;
        for (guint i = 0; parts[i]; i++)
            if (fnmatch(*pattern, parts[i], 0) == 0)
                return true;
    }
    return false;
}

static void assign(CodeFile *file, Role role, const Language *language)
{
    file->role = role;
    file->language = language;
}

static void add_once(VfArena *arena, VfList *languages, const Language *language)
{
    for (guint i = 0; i < languages->len; i++)
        if (languages->at[i] == language)
            return;
    vf_list_push(arena, languages, language);
}

/* A tool may pass over a file whose extension it doesn't know, so such an entry is renamed too. */
static bool assign_entry(Code *code, const Language *language, GError **error)
{
    CodeFile *entry = code->entry;
    if (code->is_package && has_extension(entry->name, language->headers)) {
        assign(entry, ROLE_HEADER, language);
        return true;
    }

    assign(entry, ROLE_SOURCE, language);
    if (code->is_package && has_extension(entry->name, language->extensions))
        return true;

    const char *slash = strrchr(entry->name, '/');
    int folder_length = slash ? slash + 1 - entry->name : 0;
    entry->name = vf_arena_printf(code->arena, "%.*smain.%s", folder_length, entry->name,
                                  language->extensions[0]);
    entry->is_named_by_us = true;

    for (guint i = 1; i < code->files.len; i++) {
        const CodeFile *other = code->files.at[i];
        if (g_str_equal(other->name, entry->name))
            return vf_fail(error, "%s: has the name that the copy of %s needs", other->path,
                           entry->path);
    }
    return true;
}

static void assign_by_extension(CodeFile *file, const RoleRules *rules)
{
    const Language *language = rules->language;
    if (!language || !has_extension(file->name, language->extensions))
        language = language_of_file(rules->table, file->name, NULL);

    if (is_ignored(file, rules->ignored))
        assign(file, ROLE_SUPPORT, NULL);
    else if (language)
        assign(file, ROLE_SOURCE, language);
}

/* The first of the languages that knows the file takes it. */
static void assign_by_claim(CodeFile *file, const VfList *languages)
{
    for (guint i = 0; file->role == ROLE_UNKNOWN && i < languages->len; i++) {
        const Language *language = languages->at[i];
        if (has_extension(file->name, language->headers))
            assign(file, ROLE_HEADER, language);
        else if (is_script_of(file, language))
            assign(file, ROLE_SOURCE, language);
    }
}

static void assign_manifest(CodeFile *file, const VfList *languages)
{
    for (guint i = 0; file->role == ROLE_UNKNOWN && i < languages->len; i++) {
        const Language *language = languages->at[i];
        if (file_is_one_of(file, language->manifests))
            assign(file, ROLE_SUPPORT, NULL);
    }
}

static bool assign_data(const Code *code, CodeFile *file, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(code->entry->name);
    if (!g_str_equal(folder, ".") && !vf_path_below(file->name, folder))
        return vf_fail(error, "%s: is no code, and is outside the folder of %s", file->path,
                       code->entry->path);

    assign(file, ROLE_SUPPORT, NULL);
    return true;
}

/* Most toolchains accept an empty file, which would pass for a working back end. */
static bool require_code(const Code *code, const Language *language, GError **error)
{
    bool has_code = false;
    for (guint i = 0; i < code->files.len; i++) {
        const CodeFile *file = code->files.at[i];
        if (!file->language)
            continue;

        if (!file_is_blank(file))
            has_code = has_code || !language || file->language == language;
        else if (!file_is_one_of(file, file->language->may_be_empty))
            return vf_fail(error, "%s: is empty", file->path ? file->path : file->name);
    }

    if (has_code)
        return true;
    if (language)
        return vf_fail(error, "%s: there is no %s code to check", code->fixture, language->name);
    return vf_fail(error, "%s: there is no code to check", code->fixture);
}

bool roles_assign(Code *code, const RoleRules *rules, VfList *languages, GError **error)
{
    if (rules->language)
        add_once(code->arena, languages, rules->language);
    if (code->entry && !assign_entry(code, rules->language, error))
        return false;

    for (guint i = 0; i < code->files.len; i++) {
        CodeFile *file = code->files.at[i];
        if (file->role == ROLE_UNKNOWN)
            assign_by_extension(file, rules);
        if (file->language)
            add_once(code->arena, languages, file->language);
    }

    /* A header belongs with the sources: "a.h" is C++ beside "a.cc". */
    for (guint i = 0; i < code->files.len; i++) {
        CodeFile *file = code->files.at[i];
        assign_by_claim(file, languages);
        assign_manifest(file, languages);
        if (file->role == ROLE_UNKNOWN && rules->allows_data && !assign_data(code, file, error))
            return false;

        assign_by_claim(file, rules->table);
        if (file->language)
            add_once(code->arena, languages, file->language);
    }
    return require_code(code, rules->language, error);
}
