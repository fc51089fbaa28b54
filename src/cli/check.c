#include "cli.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    DIFFS_SHOWN = 5,
    CAUSES_SHOWN = 10
};

typedef struct {
    const Options *options;
    Session *session;
    VfKnownFailures *ratchet;
    bool *is_flaky;
    unsigned statuses; /* to show; 0: those that need a look */
    Progress progress;
    guint rows_seen, diffs_shown, known;
} Check;

static bool parse_statuses(Check *check, GError **error)
{
    g_autofree char *joined =
        check->options->statuses ? g_strjoinv(",", check->options->statuses) : g_strdup("");
    g_auto(GStrv) names = g_strsplit(joined, ",", -1);
    for (char **name = names; *name; name++) {
        int status = 0;
        while (status < VF_STATUS_COUNT && !g_str_equal(*name, vf_status_name(status)))
            status++;
        if (status == VF_STATUS_COUNT)
            return vf_fail(error, "--status takes agree, partial, differ, skip or error, not '%s'",
                           *name);
        check->statuses |= 1U << status;
    }
    return true;
}

static void append_json(GString *out, const VfRow *row, VfBaselineStatus standing, bool is_flaky)
{
    VfJsonWriter writer = {.out = out, .compact = true};
    g_autofree char *name = vf_fixture_name(row->verdict.fixture);
    const char *const members[][2] = {
        {"fixture", name},
        {"variant", row->verdict.fixture->variant},
        {"status", vf_status_name(row->verdict.status)},
        {"reason", row->reason},
        {"hollow", vf_hollow_name(vf_hollow_kind(&row->verdict))},
        {"ratchet", is_flaky ? "flaky" : vf_baseline_status_name(standing)},
    };
    vf_json_open(&writer, '{');
    for (size_t i = 0; i < G_N_ELEMENTS(members); i++)
        if (members[i][1])
            vf_json_member(&writer, members[i][0], members[i][1]);
    vf_json_close(&writer, '}');
}

static void append_text(Check *check, GString *out, VfRow *row, VfBaselineStatus standing,
                        bool is_flaky)
{
    VfVerdict *verdict = &row->verdict;
    bool verbose = check->options->verbose;
    bool is_news = is_flaky || (standing != VF_BASELINE_KNOWN &&
                                (standing != VF_BASELINE_OK || verdict->status == VF_STATUS_SKIP));
    const char *hollow = vf_hollow_text(vf_hollow_kind(verdict));
    if (hollow && check->options->strict)
        is_news = true;
    if (!is_news && !verbose && !check->statuses)
        return;
    bool shows_diff = row->failure && (verbose || (is_news && check->diffs_shown++ < DIFFS_SHOWN));
    const char *remark =
        is_flaky ? "flaky: two runs of a side disagree" : vf_baseline_status_text(standing);
    if (!remark)
        remark = hollow;
    vf_append_headline(out, verdict->status, NULL, verdict->fixture->path,
                       remark       ? remark
                       : shows_diff ? NULL
                                    : row->reason);
    if (shows_diff)
        vf_append_diff(out, check->session->engine, verdict,
                       verbose ? G_MAXUINT : DIFF_LINES_SHOWN);
    if (standing >= VF_BASELINE_NEW && !is_flaky)
        vf_append_remedy(out, check->session, verdict->fixture->path,
                         standing == VF_BASELINE_NEW || standing == VF_BASELINE_WORSE);
}

static bool print_row(VfRow *row, void *data)
{
    Check *check = data;
    VfBaselineStatus standing = vf_known_failures_status(check->ratchet, row);
    bool is_flaky = check->is_flaky[check->rows_seen++];
    check->known += standing == VF_BASELINE_KNOWN;
    if (check->statuses && !(check->statuses & 1U << row->verdict.status))
        return true;
    g_autoptr(GString) text = g_string_new(NULL);
    if (check->options->json)
        append_json(text, row, standing, is_flaky);
    else
        append_text(check, text, row, standing, is_flaky);
    return !text->len || vf_progress_print(&check->progress, text);
}

static void show_progress(guint done, void *data)
{
    vf_progress_advance(done, &((Check *)data)->progress);
}

static bool repeat_sides(guint index, VfVerdict *verdict, void *data)
{
    Check *check = data;
    for (int side = 0; side < VF_SIDE_COUNT; side++)
        check->is_flaky[index] |= vf_engine_is_flaky(check->session->engine, verdict, side);
    vf_progress_advance(index, &check->progress);
    return true;
}

static const VfFixture *find_unobserved(const VfVerdictTable *tally)
{
    for (guint i = 0; i < tally->listing->fixtures->len; i++) {
        const VfVerdict *verdict = &tally->rows[i].verdict;
        for (int side = 0; side < VF_SIDE_COUNT; side++) {
            const VfEntry *entry = &verdict->answers[side].entry;
            if (entry->outcome == VF_PRINTED && !entry->observed)
                return verdict->fixture;
        }
    }
    return NULL;
}

static void warn_of_unobserved(const VfEngine *engine, const VfVerdictTable *tally)
{
    const VfFixture *fixture = find_unobserved(tally);
    if (!fixture)
        return;

    if (vf_runner_observes(vf_engine_runner(engine)))
        vf_warn("some runs could not be observed, and are not stored; 'verdictfs why' on %s says "
                "more",
                fixture->path);
    else
        vf_warn(UNOBSERVED_WARNING);
}

/* Returns how many of them make the check fail. */
static guint append_leftovers(GString *out, const Check *check, const GPtrArray *leftovers)
{
    guint entries = 0;
    for (guint i = 0; i < leftovers->len; i++) {
        const VfStaleEntry *leftover = leftovers->pdata[i];
        g_autofree char *remark =
            leftover->name ? g_strdup("a known failure whose fixture is gone")
                           : g_strconcat("its fixture or variant is gone, but not the snapshot ",
                                         leftover->snapshot, NULL);
        vf_append_headline(out, leftover->name ? VF_STATUS_DIFFER : VF_STATUS_PARTIAL,
                           leftover->name ? "gone" : "orphan", leftover->fixture, remark);
        vf_append_remedy(out, check->session, leftover->fixture, false);
        entries += leftover->name != NULL;
    }
    return entries;
}

/* In place, as it may be a link or a pipe. /dev/stdout must not be emptied of what we have printed.
 */
static int open_report(const char *path)
{
    struct stat file, stream;
    for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO && stat(path, &file) == 0; fd++)
        if (fstat(fd, &stream) == 0 && stream.st_dev == file.st_dev && stream.st_ino == file.st_ino)
            return dup(fd);
    g_autofree char *folder = g_path_get_dirname(path);
    g_mkdir_with_parents(folder, 0777);
    return open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
}

static bool write_reports(const Options *options, const VfCheckReport *checkup, GError **error)
{
    const char *paths[] = {options->junit, options->html, options->quickfix};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        if (!paths[i])
            continue;
        g_autoptr(GString) text = g_string_new(NULL);
        if (paths[i] == options->quickfix)
            vf_report_quickfix(text, checkup->engine, checkup->table);
        else
            (paths[i] == options->junit ? vf_report_junit : vf_report_html)(text, checkup);
        VF_AUTO_FD int fd = open_report(paths[i]);
        if (fd < 0 || !vf_write_all(fd, text->str, text->len))
            return vf_fail_errno(error, "%s", paths[i]);
    }
    return true;
}

static void print_ending(Check *check, GString *text, const VfVerdictTable *tally, guint unexpected)
{
    if (check->options->json) {
        vf_progress_print(&check->progress, &(GString){""});
        vf_report_hollow(text, tally);
        fputs(text->str, stderr);
        for (guint i = 0; i < tally->listing->left_out->len; i++)
            vf_warn("left out %s", (char *)tally->listing->left_out->pdata[i]);
        return;
    }
    size_t before = text->len;
    vf_report_causes(text, tally, check->options->verbose ? G_MAXUINT : CAUSES_SHOWN);
    if (text->len > before)
        g_string_append_c(g_string_insert_c(text, (gssize)before, '\n'), '\n');
    vf_report_summary(text, check->session->engine, tally);
    if (check->known)
        g_string_append_printf(text, "%u known failure%s, %u unexpected\n", check->known,
                               check->known == 1 ? "" : "s", unexpected);
    vf_progress_print(&check->progress, text);
}

static int conclude(Check *check, const VfVerdictTable *tally)
{
    g_autoptr(GPtrArray) leftovers = vf_select_stale_entries(check->session, check->ratchet);
    VfCheckReport checkup = {
        .engine = check->session->engine,
        .table = tally,
        .known = check->ratchet,
        .stale_entries = leftovers,
        .is_flaky = check->is_flaky,
        .skips_fail = check->options->no_skips,
        .hollow_fails = check->options->strict,
    };
    g_autoptr(GString) text = g_string_new(NULL);
    guint total = tally->listing->fixtures->len,
          unexpected = append_leftovers(text, check, leftovers);
    for (guint i = 0; i < total; i++)
        unexpected += vf_check_report_fails(&checkup, i);
    print_ending(check, text, tally, unexpected);
    warn_of_unobserved(check->session->engine, tally);
    g_autoptr(GError) error = NULL;
    if (!write_reports(check->options, &checkup, &error))
        return error->code == EPIPE ? EXIT_TROUBLE : vf_trouble(error);
    if (total && tally->counts[VF_STATUS_SKIP] == total && !unexpected) {
        vf_warn("every fixture was skipped");
        return EXIT_TROUBLE;
    }
    return unexpected ? EXIT_FAILING : EXIT_FINE;
}

int vf_run_check(const Options *options)
{
    g_autoptr(GError) error = NULL;
    g_auto(Session) session = {.builds = true};
    Check check = {options, &session};
    if (!parse_statuses(&check, &error) || !vf_session_open(&session, options, &error))
        return vf_trouble(error);
    g_autoptr(VfKnownFailures) ratchet = check.ratchet =
        vf_known_failures_open(session.listing, false, &error);
    if (!ratchet)
        return vf_trouble(error);
    const GPtrArray *fixtures = session.listing->fixtures;
    for (guint i = 0; options->rerun && i < fixtures->len; i++)
        vf_engine_discard_results(session.engine, fixtures->pdata[i]);

    g_autofree bool *is_flaky = g_new0(bool, fixtures->len + 1);
    check.is_flaky = is_flaky;
    vf_progress_start(&check.progress, options, fixtures->len);
    VfVerdictTableOptions how = {
        {VF_BATCH, vf_progress_tick, &check.progress}, true, print_row, show_progress, &check};
    if (options->flaky &&
        !vf_engine_for_each_verdict(session.engine, fixtures, &how.wait, repeat_sides, &check))
        return EXIT_TROUBLE;
    g_autoptr(VfVerdictTable) tally = vf_verdict_table_new(session.engine, session.listing, &how);
    return tally ? conclude(&check, tally) : EXIT_TROUBLE;
}
