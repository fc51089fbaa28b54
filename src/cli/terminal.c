/* Printing to stdout, in colour if that is a terminal. */
#include "cli.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

#define RED "\033[31m"
#define BOLD_RED "\033[1;31m"
#define GREEN "\033[32m"
#define YELLOW "\033[33m"
#define CYAN "\033[36m"
#define DIM "\033[2m"
#define RESET "\033[0m"

static const char *const STATUS_COLOURS[] = {
    [VF_STATUS_AGREE] = GREEN, [VF_STATUS_PARTIAL] = YELLOW, [VF_STATUS_DIFFER] = RED,
    [VF_STATUS_SKIP] = DIM,    [VF_STATUS_ERROR] = BOLD_RED,
};

int vf_trouble(const GError *error)
{
    vf_warn("%s", error->message);
    return EXIT_TROUBLE;
}

static bool write_and_flush(const char *text, size_t length)
{
    if (ferror(stdout))
        return false;

    bool is_written = fwrite(text, 1, length, stdout) == length && fflush(stdout) == 0;
    if (!is_written && errno != EPIPE)
        vf_warn("can't write the output: %s", g_strerror(errno));
    return is_written;
}

bool vf_print(const GString *text)
{
    return write_and_flush(text->str, text->len);
}

bool vf_flush(void)
{
    return write_and_flush("", 0);
}

bool vf_reader_is_gone(void)
{
    struct pollfd output = {.fd = STDOUT_FILENO};
    return poll(&output, 1, 0) > 0 && (output.revents & (POLLERR | POLLHUP));
}

bool vf_is_smart_terminal(int fd)
{
    /* Emacs gives a compilation a terminal that takes no escapes, and may leave TERM as it was. */
    const char *emacs = g_getenv("INSIDE_EMACS");
    if (emacs && g_str_has_suffix(emacs, ",compile"))
        return false;
    return isatty(fd) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

bool vf_wants_colour(void)
{
    const char *no_color = g_getenv("NO_COLOR");
    if (no_color && *no_color)
        return false;
    return vf_is_smart_terminal(STDOUT_FILENO);
}

void vf_append_headline(GString *out, VfStatus status, const char *word, const char *path,
                        const char *remark)
{
    if (!word)
        word = vf_status_name(status);
    if (vf_wants_colour())
        g_string_append_printf(out, "%s%-7s" RESET " ", STATUS_COLOURS[status], word);
    else
        g_string_append_printf(out, "%-7s ", word);

    vf_text_append_visible(out, path, strlen(path), /*multiline=*/false);
    if (remark) {
        g_string_append(out, ": ");
        vf_text_append_visible(out, remark, strlen(remark), /*multiline=*/false);
    }
    g_string_append_c(out, '\n');
}

static void append_operand(GString *command, const char *path)
{
    g_string_append_c(command, ' ');
    /* So that it isn't taken for an option. */
    if (*path == '-')
        g_string_append(command, "./");
    vf_text_append_shell_word(command, path);
}

static void append_overrides(GString *line, const VfOverrides *overrides)
{
    if (overrides->file) {
        g_string_append(line, " --config ");
        vf_text_append_shell_word(line, overrides->file);
    }
    for (char **assignment = overrides->assignments; assignment && *assignment; assignment++) {
        g_string_append(line, " --set ");
        vf_text_append_shell_word(line, *assignment);
    }
}

void vf_append_command(GString *out, const char *start, const Session *session, const char *path)
{
    g_autoptr(GString) line = g_string_new(start);
    append_overrides(line, &session->options->overrides);
    append_operand(line, session->corpus);
    append_operand(line, path);

    vf_text_append_visible(out, line->str, line->len, /*multiline=*/false);
    g_string_append_c(out, '\n');
}

void vf_append_remedy(GString *out, const Session *session, const char *path, bool is_regression)
{
    const char *start = "    to settle it: verdictfs bless";
    if (is_regression)
        start = "    fix it, or accept it: verdictfs bless --accept-regressions";
    vf_append_command(out, start, session, path);
}

/* NULL for a line of context. */
static const char *diff_line_colour(const char *line)
{
    switch (*line) {
    case '-':
        return RED;
    case '+':
        return GREEN;
    case '@':
        return CYAN;
    default:
        return NULL;
    }
}

static void append_diff_line(GString *out, const char *line, size_t length, bool in_colour)
{
    const char *colour = in_colour ? diff_line_colour(line) : NULL;
    g_string_append(out, "    ");
    if (colour)
        g_string_append(out, colour);
    vf_text_append_visible(out, line, length, /*multiline=*/true);
    if (colour)
        g_string_append(out, RESET);
    g_string_append_c(out, '\n');
}

void vf_append_diff(GString *out, VfEngine *engine, VfVerdict *verdict, guint max_lines)
{
    g_autoptr(GString) diff = g_string_new(NULL);
    const VfWait wait = {.priority = VF_BATCH};
    if (vf_engine_load(engine, verdict, VF_WITH_TEXT, &wait))
        vf_report_diff(diff, verdict);
    vf_verdict_unload(verdict);

    bool in_colour = verdict->status == VF_STATUS_DIFFER && vf_wants_colour();
    vf_append_diff_text(out, diff->str, max_lines, in_colour);
}

void vf_append_diff_text(GString *out, const char *diff, guint max_lines, bool in_colour)
{
    guint count = 0;
    const char *line = diff;
    for (const char *end = strchr(line, '\n'); end; end = strchr(line, '\n')) {
        if (count < max_lines)
            append_diff_line(out, line, end - line, in_colour);
        count++;
        line = end + 1;
    }

    if (count > max_lines)
        g_string_append_printf(out, "    ... %u more lines; --verbose shows all\n",
                               count - max_lines);
}
