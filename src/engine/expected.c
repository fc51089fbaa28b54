/* Reads a side from its expected file, in place of a run. */
#include "internal.h"

#include <errno.h>
#include <string.h>

static VfResult *failure_to_read(const VfSideConfig *config, const char *path)
{
    if (errno == ENOENT && !config->has_command)
        return vf_result_failure(VF_FAILURE_NO_SNAPSHOT,
                                 "has no expected file yet: 'verdictfs bless' writes %s", path);
    return vf_result_failure(VF_FAILURE_UNREADABLE_SNAPSHOT,
                             "has an expected file that can't be read: %s: %s", path,
                             g_strerror(errno));
}

static bool has_utf16_mark(const GString *text)
{
    return g_str_has_prefix(text->str, "\xFF\xFE") || g_str_has_prefix(text->str, "\xFE\xFF");
}

VfResult *vf_read_expected_file(const VfFixture *fixture, VfSide side)
{
    const VfSideConfig *config = &fixture->config->sides[side];
    g_autofree char *path = vf_expected_path(fixture, side);
    const VfCasePart *part = vf_expected_part(fixture, side);
    if (part && !part->is_matched)
        return vf_result_failure(VF_FAILURE_NO_SNAPSHOT,
                                 "has no expected output: the case has no '%s'", part->group);

    g_autofree char *file = vf_path_from(fixture->config->folder, path);
    g_autoptr(GString) text = part ? g_string_new_len(part->text, (gssize)part->length)
                                   : vf_read_file(file, VF_OUTPUT_LIMIT, NULL);
    if (!text)
        return failure_to_read(config, path);
    if (has_utf16_mark(text))
        return vf_result_failure(VF_FAILURE_DAMAGED_SNAPSHOT,
                                 "has an expected file in UTF-16: save %s as UTF-8", path);
    vf_text_clean(text);

    g_autoptr(VfResult) result = vf_result_new();
    VfSide source = vf_snapshot_source(fixture->config, side);
    if (fixture->config->sides[source].is_text)
        vf_result_take_stdout(result, fixture->config->capture, text);
    else
        vf_result_take_json(result, text, /*notes=*/NULL);

    if (result->outcome == VF_FAILED) {
        bool may_pass = result->cache_policy == VF_TRANSIENT;
        return vf_result_failure(may_pass ? VF_FAILURE_OUT_OF_MEMORY : VF_FAILURE_DAMAGED_SNAPSHOT,
                                 "is read from %s, as if it %s", path, result->reason);
    }
    result->observed = true;
    return g_steal_pointer(&result);
}
