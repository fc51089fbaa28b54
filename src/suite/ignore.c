#include "ignore.h"
#include "glob.h"

struct IgnoreRule {
    const VfGlob *glob;
    bool is_negated;
};

IgnoreRule *vf_ignore_rule_parse(VfArena *arena, const char *word)
{
    IgnoreRule *rule = VF_NEW(arena, IgnoreRule);
    rule->is_negated = *word == '!';
    rule->glob = vf_glob_parse(arena, rule->is_negated ? word + 1 : word);
    return rule;
}

bool vf_is_ignored(const VfConfig *config, const char *local_path, bool is_folder)
{
    if (config->ignored.len == 0)
        return false;

    /* The last rule that matches decides. */
    g_auto(GStrv) names = g_strsplit(local_path, "/", -1);
    for (guint i = config->ignored.len; i > 0; i--) {
        const IgnoreRule *rule = config->ignored.at[i - 1];
        if (vf_glob_matches(rule->glob, names, g_strv_length(names), is_folder))
            return !rule->is_negated;
    }
    return false;
}
