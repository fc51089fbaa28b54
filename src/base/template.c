#include "verdictfs/base.h"

#include <string.h>

const VfTemplateVariable *vf_template_variable_at(const char *text,
                                                  const VfTemplateVariable *variables)
{
    if (*text != '{')
        return NULL;

    for (const VfTemplateVariable *variable = variables; variable->name; variable++)
        if (g_str_has_prefix(text, variable->name))
            return variable;
    return NULL;
}

static bool looks_like_option(const char *text)
{
    return *text == '-' || *text == '@';
}

static char *expand(const char *text, const VfTemplateVariable *variables, bool is_argument)
{
    GString *out = g_string_new(NULL);
    while (*text) {
        const VfTemplateVariable *variable = vf_template_variable_at(text, variables);
        if (!variable || !variable->value) {
            g_string_append_c(out, *text);
            text++;
            continue;
        }

        if (is_argument && out->len == 0 && looks_like_option(variable->value))
            g_string_append(out, "./");
        g_string_append(out, variable->value);
        text += strlen(variable->name);
    }
    return g_string_free(out, FALSE);
}

char *vf_template_expand(const char *text, const VfTemplateVariable *variables)
{
    return expand(text, variables, /*is_argument=*/false);
}

char *vf_template_expand_argument(const char *text, const VfTemplateVariable *variables)
{
    return expand(text, variables, /*is_argument=*/true);
}
