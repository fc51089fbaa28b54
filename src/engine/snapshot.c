#include "internal.h"

#include <errno.h>

static VfResult *read_result(const char *folder, const char *path)
{
    g_autofree char *file = vf_path_join(folder, path);
    g_autofree char *notes_file = vf_snapshot_notes_path(file);
    g_autoptr(GString) text = vf_read_file(file, VF_TEXT_LIMIT, NULL);
    if (!text && errno == ENOENT) {
        VfResult *missing =
            vf_result_passing(VF_FAILED, "has no snapshot yet: 'verdictfs bless' writes %s", path);
        missing->is_unwritten = true;
        return missing;
    }
    g_autoptr(GString) notes = text ? vf_read_file(notes_file, VF_OUTPUT_LIMIT, NULL) : NULL;
    if (!text || (!notes && errno != ENOENT))
        return vf_result_passing(VF_FAILED, "has a snapshot that can't be read: %s: %s", path,
                                 g_strerror(errno));
    g_autoptr(VfResult) result = vf_result_new();
    vf_result_take_json(result, text, notes);
    if (result->outcome == VF_FAILED)
        return vf_result_passing(VF_FAILED, "has a damaged snapshot: %s: it %s", path,
                                 result->reason);
    result->observed = true;
    return g_steal_pointer(&result);
}

VfResult *vf_read_snapshot(const VfPlace *fixture, VfSide side, VfEntry *entry)
{
    g_autofree char *path =
        vf_snapshot_path(&fixture->config->sides[side], fixture->local_path, fixture->variant);
    VfResult *result = read_result(fixture->config->folder, path);
    *entry = vf_entry_of(vf_hash(result->notes->str, result->notes->len), result);
    return result;
}
