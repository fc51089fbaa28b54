/* From a fixture to the path of its snapshot, and back. */
#include "verdictfs/suite.h"

#include <string.h>
#include <unistd.h>

#define JSON_SUFFIX ".json"
#define NOTES_SUFFIX ".notes.json"

/* The side's pattern. For a fixture with a variant, it holds {variant} even if the user's doesn't.
 */
static char *full_pattern(const VfSideConfig *side, bool has_variant)
{
    if (!has_variant || strstr(side->snapshot, VF_VAR_VARIANT))
        return g_strdup(side->snapshot);

    const VfTemplateVariable variables[] = {
        {.name = VF_VAR_FIXTURE, .value = VF_VAR_FIXTURE "." VF_VAR_VARIANT},
        {0},
    };
    return vf_template_expand(side->snapshot, variables);
}

/* Two strings: the part of a snapshot's path before {fixture}, and the part after it. */
static GStrv split_pattern(const VfSideConfig *side, const char *variant)
{
    const VfTemplateVariable variables[] = {
        {.name = VF_VAR_VARIANT, .value = variant ? variant : ""},
        {0},
    };
    g_autofree char *pattern = full_pattern(side, variant != NULL);
    g_autofree char *expanded = vf_template_expand(pattern, variables);

    /* Without a variant, a folder named {variant} leaves a slash too many. */
    g_autoptr(GString) path = g_string_new(expanded);
    g_string_replace(path, "//", "/", 0);
    if (*path->str == '/')
        g_string_erase(path, 0, 1);

    return g_strsplit(path->str, VF_VAR_FIXTURE, 2);
}

char *vf_snapshot_path(const VfSideConfig *side, const VfFixture *fixture)
{
    g_auto(GStrv) pattern = split_pattern(side, fixture->variant);
    if (!fixture->test_case || vf_has_snapshot_folder(fixture->config, side))
        return g_strjoinv(fixture->local_path, pattern);

    g_autofree char *path =
        g_strconcat(fixture->entry, VF_CASES_SUFFIX "/", fixture->test_case->name, NULL);
    return g_strjoinv(path, pattern);
}

bool vf_is_case_snapshot_folder(const VfConfig *config, const char *path)
{
    if (!config->cases || !g_str_has_suffix(path, VF_CASES_SUFFIX))
        return false;

    g_autofree char *file = g_strndup(path, strlen(path) - strlen(VF_CASES_SUFFIX));
    return vf_fits_files(config, file);
}

bool vf_fits_file_or_case(const VfConfig *config, const char *path)
{
    if (!config->cases)
        return vf_fits_files(config, path);

    g_autofree char *file = g_path_get_dirname(path);
    return strchr(path, '/') && vf_fits_files(config, file);
}

/* The local path for what stands in the place of {fixture}. */
static char *owner_path(const VfConfig *config, const VfSideConfig *side, const char *text,
                        size_t length)
{
    GString *path = g_string_new_len(text, (gssize)length);
    g_autofree char *folder = g_path_get_dirname(path->str);
    if (vf_is_case_snapshot_folder(config, folder) && !vf_has_snapshot_folder(config, side))
        g_string_erase(path, (gssize)(strlen(folder) - strlen(VF_CASES_SUFFIX)),
                       strlen(VF_CASES_SUFFIX));
    return g_string_free(path, FALSE);
}

char *vf_snapshot_ending(const VfSideConfig *side, const char *variant)
{
    g_auto(GStrv) pattern = split_pattern(side, variant);
    return g_strdup(pattern[1]);
}

char *vf_snapshot_folder(const VfSideConfig *side)
{
    size_t fixed_length = strcspn(side->snapshot, "{");
    const char *slash = memrchr(side->snapshot, '/', fixed_length);
    if (!slash)
        return g_strdup("");
    return g_strndup(side->snapshot, slash - side->snapshot);
}

bool vf_has_snapshot_folder(const VfConfig *config, const VfSideConfig *side)
{
    g_autofree char *folder = vf_snapshot_folder(side);
    g_autofree char *absolute = g_canonicalize_filename(folder, config->folder);
    return !vf_path_below(config->folder, absolute);
}

char *vf_snapshot_notes_path(const char *snapshot_path)
{
    size_t stem = strlen(snapshot_path);
    if (g_str_has_suffix(snapshot_path, JSON_SUFFIX))
        stem -= strlen(JSON_SUFFIX);
    return g_strdup_printf("%.*s" NOTES_SUFFIX, (int)stem, snapshot_path);
}

bool vf_is_notes_path(const char *path)
{
    return g_str_has_suffix(path, NOTES_SUFFIX);
}

static void free_owner(void *data)
{
    VfSnapshotOwner *owner = data;
    g_free(owner->fixture);
    g_free(owner->variant);
    g_free(owner);
}

static bool has_variant(const VfConfig *config, const char *variant)
{
    if (!variant)
        return config->variants.len == 0;

    for (guint i = 0; i < config->variants.len; i++)
        if (g_str_equal(config->variants.at[i], variant))
            return true;
    return false;
}

/* Adds the fixture whose snapshot would have this path under this variant, if there can be one. */
static void add_owner(GPtrArray *owners, const VfConfig *config, const VfSideConfig *side,
                      const char *path, const char *variant)
{
    g_auto(GStrv) pattern = split_pattern(side, variant);
    const char *prefix = pattern[0];
    const char *suffix = pattern[1];
    size_t fixed_length = strlen(prefix) + strlen(suffix);
    if (strlen(path) <= fixed_length)
        return;
    if (!g_str_has_prefix(path, prefix) || !g_str_has_suffix(path, suffix))
        return;

    VfSnapshotOwner *owner = g_new(VfSnapshotOwner, 1);
    *owner = (VfSnapshotOwner){
        .fixture = owner_path(config, side, path + strlen(prefix), strlen(path) - fixed_length),
        .variant = g_strdup(variant),
        .is_configured = has_variant(config, variant),
    };
    g_ptr_array_add(owners, owner);
}

/* Each text that may be a variant's name in the path. The pattern's outermost {variant} has a fixed
 * distance from one end of the path, so only the name's length is open. */
static GPtrArray *possible_variants(const VfSideConfig *side, const char *path)
{
    g_autofree char *pattern = full_pattern(side, /*has_variant=*/true);
    const char *first = strstr(pattern, VF_VAR_VARIANT);
    bool is_before_fixture = first < strstr(pattern, VF_VAR_FIXTURE);

    /* The length of the fixed text between that {variant} and the nearer end. */
    size_t margin;
    if (is_before_fixture)
        margin = first - pattern;
    else
        margin = strlen(g_strrstr(first, VF_VAR_VARIANT) + strlen(VF_VAR_VARIANT));

    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    size_t total = strlen(path);
    for (size_t length = 1; margin + length < total; length++) {
        const char *start = is_before_fixture ? path + margin : path + total - margin - length;
        if (memchr(start, '/', length))
            break;
        if (*start != '.')
            g_ptr_array_add(names, g_strndup(start, length));
    }
    return names;
}

/* Whether the path starts and ends with the pattern's fixed text. It is quick, and rules out most
 * files. Slashes next to a variable are left aside, as an empty {variant} takes one with it. */
static bool matches_both_ends(const VfSideConfig *side, const char *path)
{
    const char *pattern = side->snapshot;
    const char *ending = strrchr(pattern, '}') + 1;
    if (*ending == '/')
        ending++;
    return strncmp(path, pattern, strcspn(pattern, "{/")) == 0 && g_str_has_suffix(path, ending);
}

GPtrArray *vf_snapshot_owners(const VfConfig *config, const VfSideConfig *side, const char *path,
                              bool of_any_variant)
{
    GPtrArray *owners = g_ptr_array_new_with_free_func(free_owner);
    if (!matches_both_ends(side, path))
        return owners;

    if (of_any_variant || !config->variants.len)
        add_owner(owners, config, side, path, NULL);

    if (of_any_variant) {
        g_autoptr(GPtrArray) variants = possible_variants(side, path);
        for (guint i = 0; i < variants->len; i++)
            add_owner(owners, config, side, path, variants->pdata[i]);
    } else {
        for (guint i = 0; i < config->variants.len; i++)
            add_owner(owners, config, side, path, config->variants.at[i]);
    }
    return owners;
}

static bool has_entry_file(const VfConfig *config, const char *folder)
{
    for (guint i = 0; i < config->entries.len; i++) {
        g_autofree char *file =
            g_build_filename(config->folder, folder, config->entries.at[i], NULL);
        if (access(file, F_OK) == 0)
            return true;
    }
    return false;
}

static bool is_snapshot_of_side(const VfConfig *config, const VfSideConfig *side, const char *path)
{
    if (!matches_both_ends(side, path))
        return false;

    /* In a folder of their own, we also count the snapshots of variants and folders that are gone.
     * Among the fixtures we don't, as a file with such a name may well be a fixture. */
    bool has_own_folder = vf_has_snapshot_folder(config, side);
    g_autoptr(GPtrArray) owners = vf_snapshot_owners(config, side, path, has_own_folder);
    for (guint i = 0; i < owners->len; i++) {
        const VfSnapshotOwner *owner = owners->pdata[i];
        if (vf_fits_file_or_case(config, owner->fixture))
            return true;
        if (has_own_folder && config->entries.len > 0)
            return true;
        if (!has_own_folder && has_entry_file(config, owner->fixture))
            return true;
    }
    return false;
}

static bool is_notes_of_side(const VfConfig *config, const VfSideConfig *side, const char *path)
{
    if (!vf_is_notes_path(path))
        return false;

    g_autofree char *stem = g_strndup(path, strlen(path) - strlen(NOTES_SUFFIX));
    g_autofree char *json = g_strconcat(stem, JSON_SUFFIX, NULL);
    return is_snapshot_of_side(config, side, stem) || is_snapshot_of_side(config, side, json);
}

bool vf_is_snapshot(const VfConfig *config, const char *path)
{
    for (VfSide i = 0; i < VF_SIDE_COUNT; i++) {
        const VfSideConfig *side = &config->sides[i];
        if (!side->snapshot)
            continue;
        if (is_snapshot_of_side(config, side, path) || is_notes_of_side(config, side, path))
            return true;
    }
    return false;
}

VfSide vf_snapshot_source(const VfConfig *config, VfSide side)
{
    if (config->sides[side].has_command)
        return side;
    return side == VF_ORACLE ? VF_SUBJECT : VF_ORACLE;
}
