#include "verdictfs/base.h"

#include <string.h>

static const VfTemplateVariable *variable_at(const char *text, const VfTemplateVariable *variables)
{
    if (*text != '{')
        return NULL;

    for (const VfTemplateVariable *variable = variables; variable->name; variable++)
        if (g_str_has_prefix(text, variable->name))
            return variable;
    return NULL;
}

char *vf_template_expand(const char *text, const VfTemplateVariable *variables)
{
    GString *out = g_string_new(NULL);
    while (*text) {
        const VfTemplateVariable *variable = variable_at(text, variables);
        if (!variable || !variable->value) {
            g_string_append_c(out, *text);
            text++;
            continue;
        }

        g_string_append(out, variable->value);
        text += strlen(variable->name);
    }
    return g_string_free(out, FALSE);
}
