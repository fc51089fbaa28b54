/* Where snapshots are. */
#include "verdictfs/suite.h"

#include <string.h>

#define JSON ".json"
#define NOTES ".notes.json"

/* The path before {fixture}, and the path after it. */
static GStrv pattern_of(const VfSideConfig *side, const char *variant)
{
    g_autoptr(GString) pattern = g_string_new(side->snapshot);
    if (!g_string_replace(pattern, "{variant}", variant ? variant : "", 0) && variant) {
        g_autofree char *with_variant = g_strconcat("{fixture}.", variant, NULL);
        g_string_replace(pattern, "{fixture}", with_variant, 1);
    }
    return g_strsplit(pattern->str, "{fixture}", 2);
}

char *vf_snapshot_path(const VfSideConfig *side, const char *fixture, const char *variant)
{
    g_auto(GStrv) pattern = pattern_of(side, variant);
    return g_strjoinv(fixture, pattern);
}

char *vf_snapshot_notes_path(const char *snapshot_path)
{
    size_t stem =
        strlen(snapshot_path) - (g_str_has_suffix(snapshot_path, JSON) ? strlen(JSON) : 0);
    return g_strdup_printf("%.*s" NOTES, (int)stem, snapshot_path);
}

char *vf_snapshot_owner(const VfSideConfig *side, const char *path, const char *variant)
{
    g_auto(GStrv) pattern = pattern_of(side, variant);
    size_t before = strlen(pattern[0]), around = before + strlen(pattern[1]);
    if (strlen(path) <= around || !g_str_has_prefix(path, pattern[0]) ||
        !g_str_has_suffix(path, pattern[1]) || g_str_has_suffix(path, NOTES))
        return NULL;
    return g_strndup(path + before, strlen(path) - around);
}

bool vf_is_snapshot(const VfConfig *config, const char *path)
{
    for (const VfSideConfig *side = config->sides; side < config->sides + VF_SIDES; side++) {
        for (guint i = 0; side->snapshot && i < MAX(config->variants.len, 1); i++) {
            g_autofree char *owner =
                vf_snapshot_owner(side, path, config->variants.len ? config->variants.at[i] : NULL);
            if (g_str_has_suffix(path, NOTES) || (owner && vf_fits_files(config, owner)))
                return true;
        }
    }
    return false;
}
