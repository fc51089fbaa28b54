/* The progress bar. */
#include "cli.h"

#include <unistd.h>

enum {
    BAR_WIDTH = 30,
    REDRAW_INTERVAL_US = 100 * 1000,
    MEASURE_INTERVAL_US = G_USEC_PER_SEC
};

/* Cached fixtures take no time, so the recent rate says more than the average since the start. */
static const double WEIGHT_OF_LATEST_RATE = 0.2;

void vf_progress_start(Progress *progress, const Options *options, guint total)
{
    progress->cuts_lines = !options->verbose && !options->json;
    progress->is_enabled = vf_is_smart_terminal(STDERR_FILENO);
    progress->total = total;
    progress->done = 0;
    progress->done_when_measured = 0;
    progress->drawn_at = g_get_monotonic_time();
    progress->measured_at = progress->drawn_at;
}

static void measure_rate(Progress *progress, gint64 now)
{
    gint64 elapsed = now - progress->measured_at;
    guint finished = progress->done - progress->done_when_measured;
    if (elapsed < MEASURE_INTERVAL_US || finished == 0)
        return;

    double latest = (double)elapsed / G_USEC_PER_SEC / finished;
    if (progress->seconds_per_fixture > 0)
        progress->seconds_per_fixture +=
            WEIGHT_OF_LATEST_RATE * (latest - progress->seconds_per_fixture);
    else
        progress->seconds_per_fixture = latest;

    progress->measured_at = now;
    progress->done_when_measured = progress->done;
}

static void append_bar(GString *line, const Progress *progress)
{
    g_string_append_c(line, '[');
    for (guint64 cell = 0; cell < BAR_WIDTH; cell++) {
        bool is_filled = cell * progress->total < (guint64)progress->done * BAR_WIDTH;
        g_string_append_c(line, is_filled ? '#' : '-');
    }
    g_string_append_printf(line, "] %u/%u", progress->done, progress->total);

    if (progress->seconds_per_fixture > 0) {
        guint remaining = progress->total - progress->done;
        int seconds = (int)(progress->seconds_per_fixture * remaining) + 1;
        g_string_append_printf(line, ", %d:%02d left", seconds / 60, seconds % 60);
    }
}

static void draw(Progress *progress)
{
    gint64 now = g_get_monotonic_time();
    if (now - progress->drawn_at < REDRAW_INTERVAL_US || progress->done == progress->total)
        return;

    measure_rate(progress, now);
    g_autoptr(GString) line = g_string_new(ERASE_LINE);
    append_bar(line, progress);
    fputs(line->str, stderr);

    progress->drawn_at = now;
    progress->is_on_screen = true;
}

void vf_progress_advance(guint done, Progress *progress)
{
    if (!progress->is_enabled)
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
    if (progress->is_on_screen)
        fputs(ERASE_LINE, stderr);
    progress->is_on_screen = false;

    if (!progress->cuts_lines)
        return vf_print(text);

    g_autoptr(GString) cut = g_string_new(NULL);
    vf_text_append_cut(cut, text->str, text->len);
    return vf_print(cut);
}
