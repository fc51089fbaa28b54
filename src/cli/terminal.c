/* Printing; with colour and progress on a terminal only. */
#include "cli.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

enum {
    BAR_WIDTH = 30,
    REDRAW_US = 100 * 1000,
    RATE_US = G_USEC_PER_SEC
};

#define PLAIN "\033[0m"
#define ERASE_LINE "\r\033[K"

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

static bool is_capable(int fd)
{
    return isatty(fd) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

bool vf_wants_colour(void)
{
    const char *refusal = g_getenv("NO_COLOR");
    return (!refusal || !*refusal) && is_capable(STDOUT_FILENO);
}

static void append_status(GString *out, VfStatus status, const char *word)
{
    static const char *const COLOURS[] = {"\033[32m", "\033[33m", "\033[31m", "\033[2m",
                                          "\033[1;31m"};
    bool colour = vf_wants_colour();
    g_string_append_printf(out, "%s%-7s%s ", colour ? COLOURS[status] : "", word,
                           colour ? PLAIN : "");
}

void vf_append_headline(GString *out, VfStatus status, const char *word, const char *path,
                        const char *remark)
{
    append_status(out, status, word ? word : vf_status_name(status));
    vf_text_append_visible(out, path, strlen(path), false);
    if (remark)
        vf_text_append_visible(g_string_append(out, ": "), remark, strlen(remark), false);
    g_string_append_c(out, '\n');
}

void vf_append_remedy(GString *out, const Session *session, const char *path, bool is_regression)
{
    g_autoptr(GString) command =
        g_string_new(is_regression ? "verdictfs bless --accept-regressions " : "verdictfs bless ");
    vf_text_append_shell_word(g_string_append(command, *session->corpus == '-' ? "./" : ""),
                              session->corpus);
    vf_text_append_shell_word(g_string_append(command, *path == '-' ? " ./" : " "), path);
    g_string_append(out, is_regression ? "    fix it, or accept it: " : "    to settle it: ");
    vf_text_append_visible(out, command->str, command->len, false);
    g_string_append_c(out, '\n');
}

void vf_append_diff(GString *out, VfEngine *engine, VfVerdict *verdict, guint most_lines)
{
    g_autoptr(GString) diff = g_string_new(NULL);
    if (vf_engine_load(engine, verdict, VF_WITH_TEXT, &(VfWait){VF_BATCH}))
        vf_report_diff(diff, verdict);
    vf_verdict_unload(verdict);
    bool colour = verdict->status == VF_STATUS_DIFFER && vf_wants_colour();
    guint count = 0;
    for (const char *line = diff->str, *end; (end = strchr(line, '\n')); line = end + 1) {
        if (count++ >= most_lines)
            continue;
        const char *ink = !colour        ? ""
                          : *line == '-' ? "\033[31m"
                          : *line == '+' ? "\033[32m"
                          : *line == '@' ? "\033[36m"
                                         : "";
        g_string_append(g_string_append(out, "    "), ink);
        vf_text_append_visible(out, line, end - line, true);
        g_string_append(out, *ink ? PLAIN "\n" : "\n");
    }
    if (count > most_lines)
        g_string_append_printf(out, "    ... %u more lines; --verbose shows all\n",
                               count - most_lines);
}

void vf_progress_start(Progress *progress, const Options *options, guint total)
{
    progress->cuts_lines = !options->verbose && !options->json;
    progress->is_wanted = is_capable(STDERR_FILENO);
    progress->total = total;
    progress->done = progress->done_at_mark = 0;
    progress->drawn = progress->mark = g_get_monotonic_time();
}

/* Cached fixtures go by in no time, so the rate of late counts for more than the average. */
static void measure(Progress *progress, gint64 now)
{
    if (now - progress->mark < RATE_US || progress->done == progress->done_at_mark)
        return;
    double pace =
        (double)(now - progress->mark) / G_USEC_PER_SEC / (progress->done - progress->done_at_mark);
    progress->pace = progress->pace > 0 ? 0.8 * progress->pace + 0.2 * pace : pace;
    progress->mark = now;
    progress->done_at_mark = progress->done;
}

static void draw(Progress *progress)
{
    gint64 now = g_get_monotonic_time();
    if (now - progress->drawn < REDRAW_US || progress->done == progress->total)
        return;
    measure(progress, now);
    g_autoptr(GString) line = g_string_new(ERASE_LINE "[");
    for (guint64 i = 0; i < BAR_WIDTH; i++)
        g_string_append_c(line,
                          i * progress->total < (guint64)progress->done * BAR_WIDTH ? '#' : '-');
    g_string_append_printf(line, "] %u/%u", progress->done, progress->total);
    int left = (int)(progress->pace * (progress->total - progress->done)) + 1;
    if (progress->pace > 0)
        g_string_append_printf(line, ", %d:%02d left", left / 60, left % 60);
    fputs(line->str, stderr);
    progress->drawn = now;
    progress->is_shown = true;
}

void vf_progress_advance(guint done, Progress *progress)
{
    if (!progress->is_wanted)
        return;
    VF_LOCK_TO_END_OF_BLOCK(&progress->lock);
    progress->done = MAX(progress->done, done);
    draw(progress);
}

bool vf_progress_tick(void *progress)
{
    vf_progress_advance(0, progress);
    return false;
}

bool vf_progress_print(Progress *progress, const GString *text)
{
    VF_LOCK_TO_END_OF_BLOCK(&progress->lock);
    if (progress->is_shown)
        fputs(ERASE_LINE, stderr);
    progress->is_shown = false;
    if (!progress->cuts_lines)
        return vf_print(text);

    g_autoptr(GString) cut = g_string_new(NULL);
    vf_text_append_cut(cut, text->str, text->len);
    return vf_print(cut);
}
