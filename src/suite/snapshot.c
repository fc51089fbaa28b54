/* Where snapshots are. */
#include "verdictfs/suite.h"

#include <string.h>
#include <unistd.h>

#define JSON ".json"
#define NOTES ".notes.json"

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

char *vf_snapshot_path(const VfSideConfig *side, const char *fixture, const char *variant)
{
    g_auto(GStrv) pattern = split_pattern(side, variant);
    return g_strjoinv(fixture, pattern);
}

char *vf_snapshot_ending(const VfSideConfig *side, const char *variant)
{
    g_auto(GStrv) pattern = split_pattern(side, variant);
    return g_strdup(pattern[1]);
}

char *vf_snapshot_folder(const VfSideConfig *side)
{
    const char *slash = memrchr(side->snapshot, '/', strcspn(side->snapshot, "{"));
    return g_strndup(side->snapshot, slash ? slash - side->snapshot : 0);
}

bool vf_has_snapshot_folder(const VfConfig *config, const VfSideConfig *side)
{
    g_autofree char *folder = vf_snapshot_folder(side);
    g_autofree char *absolute = g_canonicalize_filename(folder, config->folder);
    return !vf_path_below(config->folder, absolute);
}

char *vf_snapshot_notes_path(const char *snapshot_path)
{
    size_t stem =
        strlen(snapshot_path) - (g_str_has_suffix(snapshot_path, JSON) ? strlen(JSON) : 0);
    return g_strdup_printf("%.*s" NOTES, (int)stem, snapshot_path);
}

bool vf_is_notes_path(const char *path)
{
    return g_str_has_suffix(path, NOTES);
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

static void add_owner(GPtrArray *owners, const VfConfig *config, const VfSideConfig *side,
                      const char *path, const char *variant)
{
    g_auto(GStrv) pattern = split_pattern(side, variant);
    size_t before = strlen(pattern[0]), around = before + strlen(pattern[1]);
    if (strlen(path) <= around || !g_str_has_prefix(path, pattern[0]) ||
        !g_str_has_suffix(path, pattern[1]))
        return;

    VfSnapshotOwner *owner = g_new(VfSnapshotOwner, 1);
    *owner = (VfSnapshotOwner){
        .fixture = g_strndup(path + before, strlen(path) - around),
        .variant = g_strdup(variant),
        .is_configured = has_variant(config, variant),
    };
    g_ptr_array_add(owners, owner);
}

/* Each text that may be a variant's name in the path. The pattern's outermost {variant} has a fixed
 * distance from one end of the path, so only the name's length is open. */
static GPtrArray *possible_variants(const VfSideConfig *side, const char *path)
{
    g_autofree char *pattern = full_pattern(side, true);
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

/* A quick test, which most files fail. */
static bool fits_both_ends(const VfSideConfig *side, const char *path)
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
    if (!fits_both_ends(side, path))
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
    if (!fits_both_ends(side, path))
        return false;

    /* Beside the fixtures, a name that needs a former variant or folder may well be a fixture's. */
    bool is_apart = vf_has_snapshot_folder(config, side);
    g_autoptr(GPtrArray) owners = vf_snapshot_owners(config, side, path, is_apart);
    for (guint i = 0; i < owners->len; i++) {
        const VfSnapshotOwner *owner = owners->pdata[i];
        bool may_be_folder =
            is_apart ? config->entries.len > 0 : has_entry_file(config, owner->fixture);
        if (may_be_folder || vf_fits_files(config, owner->fixture))
            return true;
    }
    return false;
}

static bool is_notes_of_side(const VfConfig *config, const VfSideConfig *side, const char *path)
{
    if (!vf_is_notes_path(path))
        return false;

    g_autofree char *stem = g_strndup(path, strlen(path) - strlen(NOTES));
    g_autofree char *json = g_strconcat(stem, JSON, NULL);
    return is_snapshot_of_side(config, side, stem) || is_snapshot_of_side(config, side, json);
}

bool vf_is_snapshot(const VfConfig *config, const char *path)
{
    for (const VfSideConfig *side = config->sides; side < config->sides + VF_SIDE_COUNT; side++) {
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
