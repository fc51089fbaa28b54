/* `reduce`, as the user starts it and as C-Vise does. reduce.h tells how they work together. */
#include "reduce.h"

#include <unistd.h>

static bool check_can_reduce(const Session *session, const char *output, GError **error)
{
    const VfFixture *fixture = session->listing->fixtures->pdata[0];
    if (session->listing->fixtures->len > 1)
        return vf_fail(error, "name one fixture, such as %s", fixture->path);

    if (vf_side_origin(fixture, VF_SUBJECT) == VF_FROM_EXPECTED_FILE)
        return vf_fail(error, "%s: the subject is an expected file, which no change affects",
                       fixture->path);

    const VfSideConfig *sides = fixture->config->sides;
    bool has_oracle = sides[VF_ORACLE].has_command || sides[VF_ORACLE].expected;
    if (!has_oracle || !sides[VF_SUBJECT].has_command)
        return vf_fail(error,
                       "%s: a snapshot can't judge a changed program; both sides need a command",
                       fixture->path);

    if (g_file_test(output, G_FILE_TEST_EXISTS))
        return vf_fail(error, "%s is there already; remove it, or name another with -o", output);
    return true;
}

/* NAME.reduced.EXT, or NAME.reduced for a folder or a name without an extension. */
static char *default_output(const VfFixture *fixture)
{
    g_autofree char *name = g_path_get_basename(fixture->source);
    const char *extension = strrchr(name, '.');
    if (fixture->is_folder || !extension)
        return g_strconcat(name, ".reduced", NULL);
    return g_strdup_printf("%.*s.reduced%s", (int)(extension - name), name, extension);
}

/* Fills the work folder. The output starts as a copy of the whole fixture. */
static bool prepare(const Reduction *reduction, GError **error)
{
    if (!vf_reduce_flatten(reduction, error))
        return false;
    if (!vf_reduce_choose_target(reduction, error))
        return false;
    if (!vf_reduce_find_companions(reduction, error))
        return false;
    if (!vf_reduce_is_interesting(reduction, reduction->work, error)) {
        g_prefix_error(error, "%s: can't be reduced, because a copy of it ",
                       reduction->fixture->path);
        return false;
    }

    if (!reduction->fixture->test_case && !vf_reduce_copy_namesakes(reduction, error))
        return false;
    return vf_reduce_keep_if_best(reduction, reduction->work, error);
}

static int reduce(Reduction reduction, const char *output_name)
{
    g_autoptr(GError) error = NULL;
    if (!check_can_reduce(reduction.session, output_name, &error))
        return vf_trouble(error);

    VF_AUTO_TEMP_FOLDER char *work = vf_temp_folder_new("verdictfs-reduce", &error);
    if (!work)
        return vf_trouble(error);
    reduction.work = work;
    if (!prepare(&reduction, &error))
        return vf_trouble(error);

    /* Even if the reducer fails, the output holds the best candidate until then. */
    bool has_succeeded = vf_reduce_suits_cvise(&reduction) ? vf_reduce_run_cvise(&reduction, &error)
                                                           : vf_reduce_text(&reduction, &error);
    if (isatty(STDERR_FILENO))
        fputc('\n', stderr);

    g_autofree char *visible_name = vf_text_visible(output_name);
    printf("%s\n", visible_name);
    return has_succeeded ? EXIT_FINE : vf_trouble(error);
}

/* C-Vise puts a candidate in our working directory, and keeps it if we exit with 0. */
static int probe(Reduction reduction, const char *work)
{
    reduction.work = work;
    g_autofree char *candidate = g_get_current_dir();
    if (!vf_reduce_is_interesting(&reduction, candidate, NULL))
        return EXIT_FAILING;
    if (!vf_reduce_keep_if_best(&reduction, candidate, NULL))
        return EXIT_TROUBLE;
    return EXIT_FINE;
}

int vf_run_reduce(const Options *options)
{
    g_autoptr(GError) error = NULL;
    g_auto(Session) session = {.builds = !options->probe, .builds_all = true};
    if (!vf_session_open(&session, options, &error))
        return vf_trouble(error);

    const VfFixture *fixture = session.listing->fixtures->pdata[0];
    g_autoptr(GPtrArray) files =
        fixture->test_case ? vf_reduce_case_files(fixture->test_case) : vf_fixture_files(fixture);
    g_autofree char *output_name =
        options->output ? g_strdup(options->output) : default_output(fixture);
    g_autofree char *output = g_canonicalize_filename(output_name, NULL);
    Reduction reduction = {
        .session = &session, .fixture = fixture, .files = files, .output = output};

    if (options->probe)
        return probe(reduction, options->probe);
    return reduce(reduction, output_name);
}
