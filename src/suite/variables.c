/* The template variables of a config. Each is a row of the table below. */
#include "variables.h"
#include "shell.h"

#include <string.h>

#define ARGUMENT_CHARACTERS G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_-."

static char *case_value(const VfVariables *variables, const char *group)
{
    const VfCase *test_case = variables->fixture->test_case;
    const VfCasePart *part = test_case ? vf_case_part(test_case, group) : NULL;
    if (!part || !variables->scratch)
        return NULL;
    return vf_case_part_path(part, variables->scratch);
}

static char *entry_value(const VfVariables *variables, G_GNUC_UNUSED const char *argument)
{
    if (variables->case_entry)
        return g_strdup(variables->case_entry);
    if (variables->fixture->test_case)
        return case_value(variables, VF_CASE_INPUT);
    return g_strdup(variables->fixture->entry);
}

static char *fixture_value(const VfVariables *variables, const char *argument)
{
    if (variables->fixture->test_case)
        return entry_value(variables, argument);
    return g_strdup(variables->fixture->local_path);
}

static char *stem_value(const VfVariables *variables, const char *argument)
{
    g_autofree char *entry = entry_value(variables, argument);
    if (!entry)
        return NULL;

    const char *slash = strrchr(entry, '/');
    const char *name = slash ? slash + 1 : entry;
    const char *dot = strrchr(name, '.');
    if (!dot || dot == name)
        return g_strdup(entry);
    return g_strndup(entry, dot - entry);
}

static char *dir_value(const VfVariables *variables, G_GNUC_UNUSED const char *argument)
{
    return g_path_get_dirname(variables->fixture->entry);
}

static char *variant_value(const VfVariables *variables, G_GNUC_UNUSED const char *argument)
{
    const char *variant = variables->fixture->variant;
    return g_strdup(variant ? variant : "");
}

static char *tmp_value(const VfVariables *variables, G_GNUC_UNUSED const char *argument)
{
    return g_strdup(variables->scratch);
}

static char *no_value(G_GNUC_UNUSED const VfVariables *variables,
                      G_GNUC_UNUSED const char *argument)
{
    return NULL;
}

static GStrv files_words(const VfVariables *variables, G_GNUC_UNUSED const char *argument)
{
    if (!variables->files)
        return g_new0(char *, 1);
    return g_strdupv(variables->files);
}

static const Variable VARIABLES[] = {
    {.name = VF_VAR_ENTRY, .value = entry_value, .is_path = true, .is_original = true},
    {.name = VF_VAR_FIXTURE, .value = fixture_value, .is_path = true, .is_original = true},
    {.name = VF_VAR_VARIANT, .value = variant_value, .is_original = true},
    {.name = VF_VAR_TMP, .value = tmp_value, .is_original = true},
    {.name = VF_VAR_STEM, .value = stem_value, .is_path = true},
    {.name = VF_VAR_CASE, .value = case_value, .is_path = true},
    {.name = VF_VAR_DIR, .value = dir_value, .is_path = true},
    {
        .name = VF_VAR_FILES,
        .value = no_value,
        .words = files_words,
        .is_path = true,
        .is_original = true,
    },
    {
        .name = VF_VAR_DIRECTIVE,
        .value = vf_directive_text,
        .words = vf_directive_words,
        .may_be_option = true,
    },
};

VariableUse vf_variable_at(const char *text)
{
    if (*text != '{')
        return (VariableUse){0};

    for (size_t i = 0; i < G_N_ELEMENTS(VARIABLES); i++) {
        const Variable *variable = &VARIABLES[i];
        size_t length = strlen(variable->name);
        if (strncmp(text, variable->name, length) != 0)
            continue;

        if (g_str_has_suffix(variable->name, ":")) {
            size_t argument_length = strspn(text + length, ARGUMENT_CHARACTERS);
            if (argument_length == 0 || text[length + argument_length] != '}')
                continue;
            length += argument_length + strlen("}");
        }
        return (VariableUse){.variable = variable, .start = text, .length = length};
    }
    return (VariableUse){0};
}

/* The first variable at `from` or after it. In `sh -c 'echo ${dir}'`, the braces are the shell's.
 */
static VariableUse find_variable(const char *text, const char *from)
{
    for (const char *at = strchr(from, '{'); at; at = strchr(at + 1, '{')) {
        VariableUse use = vf_variable_at(at);
        bool follows_dollar = at > text && at[-1] == '$';
        if (use.variable && (use.variable->is_original || !follows_dollar))
            return use;
    }
    return (VariableUse){0};
}

#define EACH_VARIABLE(use, text)                                                                   \
    for (VariableUse use = find_variable(text, text); (use).variable;                              \
         (use) = find_variable(text, (use).start + (use).length))

bool vf_is_same_variable(VariableUse a, VariableUse b)
{
    return a.variable && a.length == b.length && memcmp(a.start, b.start, a.length) == 0;
}

static char *argument_of(VariableUse use)
{
    size_t name_length = strlen(use.variable->name);
    if (use.length == name_length)
        return g_strdup("");
    return g_strndup(use.start + name_length, use.length - name_length - strlen("}"));
}

GStrv vf_variable_words(VariableUse use, const VfVariables *variables)
{
    g_autofree char *argument = argument_of(use);
    return use.variable->words(variables, argument);
}

/* No ".." is used, since the way back from a link is not the way that led there. */
static char *path_from_workdir(const VfVariables *variables, const char *path)
{
    const char *folder = variables->fixture->config->folder;
    g_autofree char *absolute = g_canonicalize_filename(path, folder);
    const char *below = vf_path_below(absolute, variables->workdir);
    if (!below)
        return g_steal_pointer(&absolute);
    return g_strdup(*below ? below : ".");
}

char *vf_variable_value(VariableUse use, const VfVariables *variables, const char *word,
                        bool starts_argument)
{
    g_autofree char *argument = argument_of(use);
    g_autofree char *value = word ? g_strdup(word) : use.variable->value(variables, argument);
    if (!value)
        return NULL;

    if (use.variable->is_path && variables->workdir) {
        g_autofree char *from_config = value;
        value = path_from_workdir(variables, from_config);
    }

    bool looks_like_option = *value == '-' || *value == '@';
    if (starts_argument && looks_like_option && !use.variable->may_be_option)
        return g_strconcat("./", value, NULL);
    return g_steal_pointer(&value);
}

typedef struct {
    const VfVariables *variables;
    bool is_argument;
    VariableUse repeated; /* the variable that stands for `word` this time, if any */
    const char *word;
} Expansion;

static char *expand(const char *text, const Expansion *expansion)
{
    GString *out = g_string_new(NULL);
    const char *rest = text;
    EACH_VARIABLE (use, text) {
        g_string_append_len(out, rest, use.start - rest);
        rest = use.start + use.length;

        const char *word = vf_is_same_variable(expansion->repeated, use) ? expansion->word : NULL;
        bool starts_argument = expansion->is_argument && out->len == 0;
        g_autofree char *value =
            vf_variable_value(use, expansion->variables, word, starts_argument);
        if (value)
            g_string_append(out, value);
        else
            g_string_append_len(out, use.start, (gssize)use.length);
    }

    g_string_append(out, rest);
    return g_string_free(out, FALSE);
}

char *vf_expand_path(const char *text, const VfFixture *fixture, const char *scratch)
{
    const VfVariables variables = {.fixture = fixture, .scratch = scratch};
    return expand(text, &(Expansion){.variables = &variables});
}

char *vf_expand_lasting_path(const char *text, const VfFixture *fixture)
{
    const VfCase *test_case = fixture->test_case;
    if (!test_case)
        return vf_expand_path(text, fixture, /*scratch=*/NULL);

    /* {stem} takes off an extension, so there must be one that is no piece of the name. */
    const char *extension = strchr(test_case->parts[0].file_name, '.');
    g_autofree char *entry = g_strconcat(fixture->entry, VF_CASES_SUFFIX "/", test_case->name,
                                         extension ? extension : ".case", NULL);
    const VfVariables variables = {.fixture = fixture, .case_entry = entry};
    return expand(text, &(Expansion){.variables = &variables});
}

char *vf_expand_command_word(const char *word, const VfFixture *fixture, const char *scratch)
{
    const VfVariables variables = {.fixture = fixture, .scratch = scratch};
    return expand(word, &(Expansion){.variables = &variables, .is_argument = true});
}

static void add_arguments(GPtrArray *argv, const char *word, const VfVariables *variables)
{
    Expansion expansion = {.variables = variables, .is_argument = true};
    EACH_VARIABLE (use, word)
        if (use.variable->words && !expansion.repeated.variable)
            expansion.repeated = use;

    if (!expansion.repeated.variable) {
        g_ptr_array_add(argv, expand(word, &expansion));
        return;
    }

    g_auto(GStrv) values = vf_variable_words(expansion.repeated, variables);
    for (char **value = values; *value; value++) {
        expansion.word = *value;
        g_ptr_array_add(argv, expand(word, &expansion));
    }
}

GStrv vf_expand_command(const VfSideConfig *side, const VfVariables *variables)
{
    if (side->is_shell)
        return vf_shell_words(side->command, variables);

    /* The program is one word, whatever it holds. */
    GPtrArray *argv = g_ptr_array_new();
    const Expansion program = {.variables = variables, .is_argument = true};
    g_ptr_array_add(argv, expand(side->words.at[0], &program));
    for (guint i = 1; i < side->words.len; i++)
        add_arguments(argv, side->words.at[i], variables);

    g_ptr_array_add(argv, NULL);
    return (GStrv)g_ptr_array_free(argv, FALSE);
}

bool vf_has_variable(const char *text)
{
    return find_variable(text, text).variable != NULL;
}

bool vf_has_later_variable(const char *text)
{
    EACH_VARIABLE (use, text)
        if (!use.variable->is_original)
            return true;
    return false;
}

bool vf_side_has_variable(const VfSideConfig *side, const char *name)
{
    const char *const texts[] = {side->command, side->stdin_path, side->workdir};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        if (texts[i] && strstr(texts[i], name))
            return true;
    return false;
}
