/* Writes snapshots, and only over files that `bless` wrote. */
#include "internal.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *const NOTES_KEYS[] = {"partial", "spans", "meta"};

/* What `capture` may put into a text side's value, in the order in which we write it. */
static const struct {
    const char *key;
    VfJsonType type;
} TEXT_MEMBERS[] = {
    {.key = "exit", .type = VF_JSON_NUMBER},  {.key = "signal", .type = VF_JSON_STRING},
    {.key = "stdout", .type = VF_JSON_ARRAY}, {.key = "stderr", .type = VF_JSON_ARRAY},
    {.key = "files", .type = VF_JSON_OBJECT},
};

static bool holds_only_strings(const VfJson *array)
{
    VF_JSON_EACH (line, array)
        if (line->type != VF_JSON_STRING)
            return false;
    return true;
}

bool vf_is_text_value(const VfJson *value)
{
    guint count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(TEXT_MEMBERS); i++) {
        const VfJson *member = vf_json_get(value, TEXT_MEMBERS[i].key);
        if (!member)
            continue;
        if (member->index != count || member->type != TEXT_MEMBERS[i].type)
            return false;
        if (member->type == VF_JSON_ARRAY && !holds_only_strings(member))
            return false;
        count++;
    }
    return count > 0 && count == value->count;
}

static Inspection foreign(const char *why)
{
    return (Inspection){.kind = FILE_FOREIGN, .why = why};
}

static Inspection inspect_text(VfArena *arena, GString *text)
{
    vf_text_clean(text);
    g_strdelimit(text->str, "\r", '\n');
    if (!text->len)
        return (Inspection){.kind = FILE_EMPTY};

    const char *kept = vf_arena_strndup(arena, text->str, text->len);
    const VfJson *value = vf_json_parse(arena, kept, text->len, NULL);
    if (!value)
        return foreign("it is not JSON");

    /* Blank lines at the end are an editor's doing. A missing last newline may be too, but it may
     * also mark another tool's JSON, so it is excused only in a text side's value. */
    size_t end = value->text + value->length - kept;
    if (end < text->len || vf_is_text_value(value)) {
        g_string_truncate(text, end);
        g_string_append_c(text, '\n');
    }

    g_autoptr(GString) laid_out = vf_json_reindent(text->str, text->len, VF_TEXT_LIMIT, NULL);
    if (!laid_out || !g_string_equal(laid_out, text))
        return foreign("its JSON is not laid out as bless writes it");
    return (Inspection){.kind = FILE_LAID_OUT, .value = value};
}

static Inspection inspect_file(VfArena *arena, const char *file)
{
    struct stat info;
    if (lstat(file, &info) != 0) {
        bool is_absent = errno == ENOENT || errno == ENOTDIR || errno == ENAMETOOLONG;
        return is_absent ? (Inspection){.kind = FILE_ABSENT} : foreign(g_strerror(errno));
    }
    if (S_ISLNK(info.st_mode))
        return foreign("it is a link");
    if (!S_ISREG(info.st_mode))
        return foreign("it is not a regular file");

    g_autoptr(GString) text = vf_read_file(file, VF_TEXT_LIMIT, NULL);
    if (!text)
        return foreign(g_strerror(errno));
    return inspect_text(arena, text);
}

Inspection vf_inspect_snapshot(VfArena *arena, const VfConfig *config, VfSide side,
                               const char *file)
{
    Inspection found = inspect_file(arena, file);
    bool is_text = config->sides[vf_snapshot_source(config, side)].is_text;
    if (found.kind == FILE_LAID_OUT && is_text && !vf_is_text_value(found.value))
        return foreign("it is not a text side's \"exit\" and \"stdout\"");
    return found;
}

static bool have_a_key_in_common(const VfJson *object, const VfJson *other)
{
    VF_JSON_EACH (member, object)
        VF_JSON_EACH (candidate, other)
            if (member->key_length == candidate->key_length &&
                memcmp(member->key, candidate->key, member->key_length) == 0)
                return true;
    return false;
}

Inspection vf_inspect_notes(VfArena *arena, const char *file, const VfJson *new_notes)
{
    Inspection found = inspect_file(arena, file);
    if (found.kind != FILE_LAID_OUT)
        return found;
    if (found.value->type != VF_JSON_OBJECT)
        return foreign("it is not a JSON object");

    for (size_t i = 0; i < G_N_ELEMENTS(NOTES_KEYS); i++)
        if (vf_json_get(found.value, NOTES_KEYS[i]))
            return found;
    if (have_a_key_in_common(found.value, new_notes))
        return found;
    return foreign("it has no key of a driver's notes");
}

/* The notes without "inputs", which holds this machine's paths. "meta" holds the versions of its
 * tools, which are written but not compared. Empty if nothing is left. */
static GString *portable_notes(const GString *notes, bool with_meta, bool with_labels)
{
    g_autoptr(VfArena) arena = vf_arena_new();
    const VfJson *object = vf_json_parse(arena, notes->str, notes->len, NULL);
    const VfJson *inputs = vf_json_get(object, "inputs");
    const VfJson *meta = vf_json_get(object, "meta");
    const VfJson *labels = vf_json_get(object, "labels");

    VfJsonWriter writer = {.out = g_string_new(NULL)};
    bool is_empty = true;
    vf_json_open(&writer, '{');
    VF_JSON_EACH (member, object) {
        if (member == inputs || (member == meta && !with_meta))
            continue;
        if (member == labels && !with_labels)
            continue;
        vf_json_spelled_key(&writer, member->key, member->key_length);
        vf_json_put_value(&writer, member);
        is_empty = false;
    }
    vf_json_close(&writer, '}');

    if (is_empty)
        g_string_truncate(writer.out, 0);
    return writer.out;
}

static bool has_labels(const GString *notes)
{
    g_autoptr(VfArena) arena = vf_arena_new();
    return vf_json_get(vf_json_parse(arena, notes->str, notes->len, NULL), "labels") != NULL;
}

bool vf_snapshot_is_up_to_date(const VfResult *snapshot, const VfResult *result)
{
    /* A snapshot from a driver that gave no labels yet is as good as it was. */
    bool with_labels = has_labels(snapshot->notes);
    g_autoptr(GString) old_notes =
        portable_notes(snapshot->notes, /*with_meta=*/false, with_labels);
    g_autoptr(GString) new_notes = portable_notes(result->notes, /*with_meta=*/false, with_labels);
    return snapshot->outcome == VF_PRINTED && g_string_equal(snapshot->text, result->text) &&
           g_string_equal(old_notes, new_notes);
}

static bool may_replace(const char *path, Inspection found, GError **error)
{
    if (found.kind != FILE_FOREIGN)
        return true;
    return vf_fail(error,
                   "%s is left as it is, since bless can't tell that it wrote it (%s); "
                   "move or delete it, or change 'snapshot', and bless again",
                   path, found.why);
}

static bool is_name_too_long(const char *file)
{
    g_autofree char *name = g_path_get_basename(file);
    return strlen(name) > NAME_MAX || (access(file, F_OK) != 0 && errno == ENAMETOOLONG);
}

static bool write_notes(const char *file, const GString *notes, GError **error)
{
    if (notes->len)
        return vf_replace_file(file, notes->str, notes->len, error);
    if (unlink(file) != 0 && errno != ENOENT)
        return vf_fail_errno(error, "%s", file);
    return true;
}

/* The order is such that a kill between the two writes never leaves a partial snapshot without the
 * notes that say so. */
static bool write_both(const char *file, const char *notes_file, const VfResult *result,
                       const GString *notes, GError **error)
{
    if (result->left_out && !write_notes(notes_file, notes, error))
        return false;
    if (!vf_replace_file(file, result->text->str, result->text->len, error))
        return false;
    if (result->left_out)
        return true;
    return write_notes(notes_file, notes, error);
}

/* Fails if the notes hold more than the versions of the side's tools. */
static bool write_without_notes(const char *file, const char *notes_path, const VfResult *result,
                                GError **error)
{
    g_autoptr(GString) needed =
        portable_notes(result->notes, /*with_meta=*/false, /*with_labels=*/false);
    if (needed->len)
        return vf_fail(error, "the name of its notes is too long; shorten the fixture's: %s",
                       notes_path);
    return vf_replace_file(file, result->text->str, result->text->len, error);
}

bool vf_write_snapshot(const VfFixture *fixture, VfSide side, const VfResult *result,
                       GError **error)
{
    const VfConfig *config = fixture->config;
    g_autofree char *path = vf_snapshot_path(&config->sides[side], fixture);
    g_autofree char *notes_path = vf_snapshot_notes_path(path);
    g_autofree char *file = vf_path_join(config->folder, path);
    g_autofree char *notes_file = vf_path_join(config->folder, notes_path);

    g_autoptr(VfArena) arena = vf_arena_new();
    if (!may_replace(path, vf_inspect_snapshot(arena, config, side, file), error))
        return false;
    if (is_name_too_long(notes_file))
        return write_without_notes(file, notes_path, result, error);

    g_autoptr(GString) notes =
        portable_notes(result->notes, /*with_meta=*/true, /*with_labels=*/true);
    const VfJson *new_notes = vf_json_parse(arena, notes->str, notes->len, NULL);
    if (!may_replace(notes_path, vf_inspect_notes(arena, notes_file, new_notes), error))
        return false;
    return write_both(file, notes_file, result, notes, error);
}
