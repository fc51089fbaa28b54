/* The template variables that a side's command may hold. */
#include "shell.h"

enum {
    VARIABLE_COUNT = 5
};

typedef struct {
    VfTemplateVariable list[VARIABLE_COUNT + 1];
} CommandVariables;

static CommandVariables command_variables(const VfFixture *fixture, const char *scratch,
                                          const char *file)
{
    return (CommandVariables){
        .list =
            {
                {.name = VF_VAR_ENTRY, .value = fixture->entry},
                {.name = VF_VAR_FIXTURE, .value = fixture->local_path},
                {.name = VF_VAR_FILES, .value = file},
                {.name = VF_VAR_VARIANT, .value = fixture->variant ? fixture->variant : ""},
                {.name = VF_VAR_TMP, .value = scratch},
            },
    };
}

char *vf_expand_command_word(const char *word, const VfFixture *fixture, const char *scratch,
                             const char *file)
{
    CommandVariables variables = command_variables(fixture, scratch, file);
    return vf_template_expand_argument(word, variables.list);
}

const char *vf_command_variable_at(const char *text)
{
    const VfFixture no_fixture = {0};
    CommandVariables variables = command_variables(&no_fixture, NULL, NULL);
    const VfTemplateVariable *variable = vf_template_variable_at(text, variables.list);
    return variable ? variable->name : NULL;
}
