/* Writes expected files: a side's output as plain text. */
#include "internal.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

/* What a text side printed, or a JSON side's value. */
static GString *printed_text(const VfSideConfig *side, const VfResult *result)
{
    if (!side->is_text)
        return g_string_new_len(result->text->str, (gssize)result->text->len);

    g_autoptr(VfArena) arena = vf_arena_new();
    const VfJson *value = vf_json_parse(arena, result->text->str, result->text->len, NULL);
    GString *printed = g_string_new(NULL);
    VF_JSON_EACH (line, vf_json_get(value, "stdout"))
        vf_json_unquote(printed, line->text, line->length);
    return printed;
}

static gint64 exit_status(const VfResult *result)
{
    g_autoptr(VfArena) arena = vf_arena_new();
    const VfJson *value = vf_json_parse(arena, result->text->str, result->text->len, NULL);
    return vf_json_int(vf_json_get(value, "exit"), 0);
}

bool vf_check_expected_output(const VfConfig *config, VfSide source, const VfResult *result,
                              GError **error)
{
    if (result->outcome != VF_PRINTED)
        return vf_fail(error, "%s", result->reason);
    if (!config->sides[source].is_text)
        return true;

    gint64 status = exit_status(result);
    if (status != 0)
        return vf_fail(error, "exited with status %" G_GINT64_FORMAT, status);

    g_autoptr(GString) printed = printed_text(&config->sides[source], result);
    g_autoptr(VfResult) plain_run = vf_result_new();
    vf_result_take_stdout(plain_run, config->capture, printed);
    if (!g_string_equal(plain_run->text, result->text))
        return vf_fail(error, "gave more than its stdout, which is all that such a file holds");

    size_t length = printed->len;
    vf_text_clean(printed);
    if (printed->len != length && !vf_side_filter(config, source))
        return vf_fail(error, "printed CRLF or a BOM, which don't count in such a file; "
                              "a 'filter' can drop them");
    return true;
}

GString *vf_expected_text(const VfConfig *config, VfSide side, const VfResult *result)
{
    GString *text = printed_text(&config->sides[vf_snapshot_source(config, side)], result);
    vf_text_clean(text);
    return text;
}

/* Gives the text the BOM and the line endings of the file that it replaces. */
static void keep_form(GString *text, const GString *old)
{
    const char *newline = memchr(old->str, '\n', old->len);
    bool has_crlf = newline && newline > old->str && newline[-1] == '\r';

    g_autoptr(GString) formed = g_string_new(NULL);
    if (g_str_has_prefix(old->str, VF_UTF8_BOM))
        g_string_append(formed, VF_UTF8_BOM);
    for (size_t at = 0; at < text->len; at++) {
        if (has_crlf && text->str[at] == '\n')
            g_string_append_c(formed, '\r');
        g_string_append_c(formed, text->str[at]);
    }

    g_string_truncate(text, 0);
    g_string_append_len(text, formed->str, (gssize)formed->len);
}

static bool may_replace(const VfFixture *fixture, VfSide side, const char *path, const char *file,
                        GError **error)
{
    g_autofree char *entry = g_canonicalize_filename(fixture->entry, fixture->config->folder);
    if (g_str_equal(file, entry))
        return vf_fail(error, "%s is the fixture itself; change 'expected'", path);

    /* A fixture's own text, through {directive:NAME}, must not choose what else is replaced. */
    bool is_from_fixture = strstr(fixture->config->sides[side].expected, VF_VAR_DIRECTIVE);
    if (is_from_fixture && !vf_path_below(file, fixture->config->folder))
        return vf_fail(error, "%s is outside the config's folder, and is left as it is", path);

    struct stat info;
    if (lstat(file, &info) == 0 && !S_ISREG(info.st_mode))
        return vf_fail(error, "%s is a link or a folder, and is left as it is", path);
    return true;
}

bool vf_write_expected_file(const VfFixture *fixture, VfSide side, const VfResult *result,
                            GError **error)
{
    g_autofree char *path = vf_expected_path(fixture, side);
    g_autofree char *file = g_canonicalize_filename(path, fixture->config->folder);
    if (!may_replace(fixture, side, path, file, error))
        return false;

    g_autoptr(GString) old = vf_read_file(file, VF_OUTPUT_LIMIT, NULL);
    if (!old && errno != ENOENT)
        return vf_fail_errno(error, "%s", path);

    g_autoptr(GString) text = vf_expected_text(fixture->config, side, result);
    if (old)
        keep_form(text, old);
    return vf_replace_file(file, text->str, text->len, error);
}
