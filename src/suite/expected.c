/* Where a fixture's expected file is, and whether a side is read from a file at all. */
#include "variables.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

const VfCasePart *vf_expected_part(const VfFixture *fixture, VfSide side)
{
    const char *expected = fixture->config->sides[side].expected;
    if (!fixture->test_case || !expected)
        return NULL;
    if (g_str_equal(expected, VF_VAR_ENTRY) || g_str_equal(expected, VF_VAR_FIXTURE))
        return vf_case_part(fixture->test_case, VF_CASE_INPUT);
    if (!g_str_has_prefix(expected, VF_VAR_CASE))
        return NULL;

    const char *start = expected + strlen(VF_VAR_CASE);
    g_autofree char *group = g_strndup(start, strcspn(start, "}"));
    return vf_case_part(fixture->test_case, group);
}

char *vf_expected_path(const VfFixture *fixture, VfSide side)
{
    if (vf_expected_part(fixture, side))
        return g_strdup(fixture->entry);
    return vf_expand_lasting_path(fixture->config->sides[side].expected, fixture);
}

/* `variant` may be NULL. */
static bool has_form(const char *path, const char *expected, const char *variant)
{
    const VfTemplateVariable variables[] = {
        {.name = VF_VAR_ENTRY, .value = "?*"},
        {.name = VF_VAR_FIXTURE, .value = "?*"},
        {.name = VF_VAR_STEM, .value = "?*"},
        {.name = VF_VAR_DIR, .value = "?*"},
        {.name = VF_VAR_VARIANT, .value = variant ? variant : ""},
        {0},
    };
    g_autofree char *glob = vf_template_expand(expected, variables);

    /* Every path has the form of `{entry}` or `{stem}` alone. */
    if (g_str_equal(glob, "?*"))
        return false;
    if (g_pattern_match_simple(glob, path))
        return true;

    /* In the config's own folder, {dir} is ".". */
    g_autofree char *dotted = g_strconcat("./", path, NULL);
    return g_pattern_match_simple(glob, dotted);
}

static bool is_expected_file_of(const VfConfig *config, const char *variant, const char *path)
{
    const VfSideConfig *sides = vf_config_for_variant(config, variant)->sides;
    for (VfSide side = 0; side < VF_SIDE_COUNT; side++)
        if (sides[side].expected && has_form(path, sides[side].expected, variant))
            return true;
    return false;
}

bool vf_is_expected_file(const VfConfig *config, const char *path)
{
    /* Those of cases are in folders of their own, which no walk enters. */
    if (config->cases)
        return false;

    if (config->variants.len == 0)
        return is_expected_file_of(config, NULL, path);

    for (guint i = 0; i < config->variants.len; i++)
        if (is_expected_file_of(config, config->variants.at[i], path))
            return true;
    return false;
}

/* A file that can't be read, or a link that leads nowhere, is not absent: that is an error. */
static bool is_expected_file_absent(const VfFixture *fixture, VfSide side)
{
    const VfCasePart *part = vf_expected_part(fixture, side);
    if (part)
        return !part->is_matched;

    g_autofree char *path = vf_expected_path(fixture, side);
    g_autofree char *file = vf_path_from(fixture->config->folder, path);

    struct stat info;
    if (lstat(file, &info) == 0)
        return false;
    return errno == ENOENT || errno == ENOTDIR || errno == ENAMETOOLONG;
}

VfOrigin vf_side_origin(const VfFixture *fixture, VfSide side)
{
    const VfSideConfig *config = &fixture->config->sides[side];
    if (config->snapshot)
        return VF_FROM_SNAPSHOT;
    if (!config->expected)
        return VF_FROM_COMMAND;
    if (config->has_command && is_expected_file_absent(fixture, side))
        return VF_FROM_COMMAND;
    return VF_FROM_EXPECTED_FILE;
}

char *vf_side_file(const VfFixture *fixture, VfSide side)
{
    const VfSideConfig *config = &fixture->config->sides[side];
    if (config->snapshot)
        return vf_snapshot_path(config, fixture);
    if (config->expected)
        return vf_expected_path(fixture, side);
    return NULL;
}

bool vf_blesses_file(const VfConfig *config, VfSide side)
{
    const VfSideConfig *own = &config->sides[side];
    return own->snapshot || (own->expected && !own->has_command);
}
