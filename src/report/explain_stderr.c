/* What an explanation takes from a side's stderr. */
#include "explain.h"

/* At the start of a line, or after a position or a program's name. */
#define ERROR_PATTERN "(?:^|: |fatal )error\\b"

static GStrv visible_lines(const GString *errors)
{
    g_autoptr(GString) clean = g_string_new_len(errors->str, (gssize)errors->len);
    vf_text_clean(clean);
    g_autoptr(GString) visible = g_string_new(NULL);
    vf_text_append_visible(visible, clean->str, clean->len, /*multiline=*/true);

    g_autoptr(GString) cut = g_string_new(NULL);
    vf_text_append_cut(cut, visible->str, visible->len);
    return g_strsplit(g_strchomp(cut->str), "\n", -1);
}

/* Tools spell the folder in their own ways, so only the file's name counts. */
static char *file_name_pattern(const char *file)
{
    g_autofree char *name = g_path_get_basename(file);
    g_autofree char *visible = vf_text_visible(name);
    g_autofree char *escaped = g_regex_escape_string(visible, -1);
    return g_strconcat("(?<![\\w.-])", escaped, NULL);
}

static GRegex *position_regex(Position position)
{
    g_autofree char *file = file_name_pattern(position.file);
    g_autoptr(GString) pattern = g_string_new(file);
    g_string_append_printf(pattern, ":%" G_GUINT64_FORMAT, position.line);
    if (position.column > 0)
        g_string_append_printf(pattern, ":%" G_GUINT64_FORMAT, position.column);
    g_string_append(pattern, "\\b");
    return g_regex_new(pattern->str, 0, 0, NULL);
}

const char *vf_error_message(VfArena *arena, const GString *errors, Position position)
{
    g_autoptr(GRegex) error = g_regex_new(ERROR_PATTERN, G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GRegex) place = position_regex(position);
    g_auto(GStrv) lines = visible_lines(errors);

    /* The position is on the error's own line, or on the next as rustc has it. */
    const char *first = NULL;
    for (char **line = lines; *line; line++) {
        if (!g_regex_match(error, *line, 0, NULL))
            continue;
        if (!first)
            first = *line;

        const char *next = line[1] && !g_regex_match(error, line[1], 0, NULL) ? line[1] : "";
        if (place && (g_regex_match(place, *line, 0, NULL) || g_regex_match(place, next, 0, NULL)))
            return vf_arena_strdup(arena, *line);
    }
    return first ? vf_arena_strdup(arena, first) : NULL;
}

const char *vf_position_in_stderr(VfArena *arena, const GString *errors, const VfFixture *fixture)
{
    g_auto(GStrv) lines = g_strsplit(errors->str, "\n", -1);
    for (char **line = lines; *line; line++) {
        const char *position = vf_position_in_line(arena, *line, fixture);
        if (position)
            return position;
    }
    return NULL;
}

void vf_write_stderr_lines(const Explanation *explanation, VfSide side, guint max_lines)
{
    GString *out = explanation->out;
    g_auto(GStrv) lines = visible_lines(explanation->verdict->answers[side].result->errors);
    guint count = g_strv_length(lines);
    if (count == 0)
        return;

    g_string_append(out, "stderr of ");
    vf_append_visible(out, explanation->verdict->fixture->config->sides[side].name);
    g_string_append(out, ":\n");

    /* A compiler's first lines matter most, and a traceback's last. */
    guint left_out = count > max_lines + 1 ? count - max_lines : 0;
    guint head = left_out > 0 ? (max_lines + 1) / 2 : count;
    for (guint i = 0; i < head; i++)
        g_string_append_printf(out, "  | %s\n", lines[i]);
    if (left_out > 0)
        g_string_append_printf(out, "  ... %u more lines\n", left_out);
    for (guint i = head + left_out; i < count; i++)
        g_string_append_printf(out, "  | %s\n", lines[i]);
}

void vf_report_text_stderr(GString *out, const VfEngine *engine, const VfVerdict *verdict)
{
    for (VfSide side = 0; side < VF_SIDE_COUNT; side++) {
        const VfSideConfig *config = &verdict->fixture->config->sides[side];
        if (verdict->status != VF_STATUS_DIFFER || !config->is_text)
            continue;
        g_autofree char *errors = vf_stderr_excerpt(engine, verdict, side);
        if (!errors)
            continue;

        g_autofree char *name = vf_text_visible(config->name);
        g_string_append_printf(out, "    stderr of %s:\n", name);
        g_auto(GStrv) lines = g_strsplit(g_strchomp(errors), "\n", -1);
        for (char **line = lines; *line; line++)
            g_string_append_printf(out, "      | %s\n", *line);
    }
}
