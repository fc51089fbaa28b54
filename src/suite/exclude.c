/* The [exclude] section: its lines, and which fixtures they exclude. */
#include "glob.h"
#include "keys.h"

#include <string.h>

/* As in .gitignore, a space at the end stays only if it is escaped. */
static void trim_glob(char *glob)
{
    char *end = glob;
    for (char *at = glob; *at; at++) {
        bool is_space = g_ascii_isspace(*at);
        if (*at == '\\' && at[1])
            at++;
        if (!is_space)
            end = at + 1;
    }
    *end = '\0';
}

/* The '=' before the reason, or NULL. */
static char *find_equals(char *line)
{
    char *equals = (char *)vf_glob_find(line, '=');
    if (equals || *line == '!')
        return equals;

    /* A '[' in the name and a ']' in the reason may have hidden the '=' in a seeming class. */
    return strchr(line, '=');
}

bool vf_add_exclusion(Parser *parser, const VfIniLine *ini_line)
{
    /* A glob may hold a '=', so the line is split here, not as other keys and values are. */
    char *line = vf_arena_strdup(parser->arena, ini_line->text);
    const char *reason = "";
    char *equals = find_equals(line);
    if (equals) {
        *equals = '\0';
        reason = g_strstrip(equals + 1);
    }
    trim_glob(line);

    bool is_negated = *line == '!';
    if (is_negated && !line[1])
        return vf_fail(parser->error, "expected a glob after '!'");
    if (!is_negated && !*reason)
        return vf_fail(parser->error, "excluding '%s' needs a reason: write 'GLOB = reason'", line);

    VfExclusion *exclusion = VF_NEW(parser->arena, VfExclusion);
    *exclusion = (VfExclusion){
        .text = is_negated ? line + 1 : line,
        .reason = reason,
        .is_negated = is_negated,
        .line = ini_line->number,
    };
    vf_list_push(parser->arena, &parser->config->exclusions, exclusion);
    return true;
}

static const char *find_last_colon(const char *text)
{
    const char *last = NULL;
    for (const char *at = vf_glob_find(text, ':'); at; at = vf_glob_find(at + 1, ':'))
        last = at;
    return last;
}

void vf_finish_exclusions(VfArena *arena, VfConfig *config, const char *name)
{
    /* The same names, as a list that ends with NULL. */
    const char **variants = VF_NEW_ARRAY(arena, const char *, config->variants.len + 1);
    for (guint i = 0; i < config->variants.len; i++)
        variants[i] = config->variants.at[i];

    for (guint i = 0; i < config->exclusions.len; i++) {
        VfExclusion *exclusion = config->exclusions.at[i];
        const char *text = exclusion->text;

        /* In a config without variants, a ':' is a plain character. */
        const char *colon = config->variants.len > 0 ? find_last_colon(text) : NULL;
        if (colon) {
            exclusion->variant = colon + 1;
            text = vf_arena_strndup(arena, text, colon - text);
        }
        exclusion->glob = vf_glob_parse(arena, text);

        if (colon && !g_strv_contains(variants, exclusion->variant) && !config->problem)
            config->problem = vf_arena_printf(
                arena, "%s:%d: unknown variant '%s'; did you mean '%s'?", name, exclusion->line,
                exclusion->variant, vf_text_nearest(exclusion->variant, variants));
    }
}

/* Whether a line matches the first `depth` names of the fixture's path. */
static bool applies(const VfExclusion *exclusion, const VfFixture *fixture, char *const *names,
                    guint depth)
{
    if (exclusion->variant && g_strcmp0(exclusion->variant, fixture->variant) != 0)
        return false;

    bool is_fixture = names[depth] == NULL;
    bool is_folder = !is_fixture || fixture->is_folder;
    if (vf_glob_matches(exclusion->glob, names, depth, is_folder))
        return true;

    /* To exclude all that is in a fixture's folder is to exclude the fixture. */
    return is_fixture && fixture->is_folder && !exclusion->is_negated &&
           vf_glob_matches_all_inside(exclusion->glob, names, depth);
}

static const VfExclusion *last_that_applies(const VfFixture *fixture, char *const *names,
                                            guint depth)
{
    const VfList *exclusions = &fixture->config->exclusions;
    for (guint i = exclusions->len; i > 0; i--)
        if (applies(exclusions->at[i - 1], fixture, names, depth))
            return exclusions->at[i - 1];
    return NULL;
}

const char *vf_fixture_exclusion(const VfFixture *fixture)
{
    if (!fixture->config->exclusions.len)
        return NULL;

    /* From the top down, since nothing comes back from under an excluded folder. */
    g_auto(GStrv) names = g_strsplit(fixture->local_path, "/", -1);
    for (guint depth = 1; names[depth - 1]; depth++) {
        const VfExclusion *exclusion = last_that_applies(fixture, names, depth);
        if (exclusion && !exclusion->is_negated)
            return exclusion->reason;
    }
    return NULL;
}
