/* Shrinks a fixture with C-Vise. That calls us back, with --probe, for each candidate. It gets the
 * fixture's files side by side under numbers, and a probe puts them back in their places. */
#include "cli.h"

#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    REPORT_MS = 200,
    LONGEST_TMPDIR = 60
};

typedef struct {
    Session *session;
    const VfFixture *fixture;
    GPtrArray *files; /* from the config's folder */
    const char *work, *output;
} Reduction;

static char *flat_name(const Reduction *reduction, guint index)
{
    const char *ending = strrchr(reduction->files->pdata[index], '.');
    bool is_plain = ending && !ending[1 + strspn(ending + 1, G_CSET_A_2_Z G_CSET_a_2_z)];
    return g_strdup_printf("%u%s", index, is_plain ? ending : "");
}

/* Where a file goes in a copy of the fixture at `top`. */
static char *place_in(const Reduction *reduction, guint index, const char *top)
{
    const char *file = reduction->files->pdata[index],
               *inside = vf_path_below(file, reduction->fixture->local_path);
    return vf_path_join(top, inside ? inside : file);
}

typedef struct {
    gint64 bytes, lines;
} Size;

/* Copies the flat files in `from` to a fixture at `top`, or only measures them if that is NULL. */
static bool unflatten(const Reduction *reduction, const char *from, const char *top, Size *size,
                      GError **error)
{
    *size = (Size){0};
    for (guint i = 0; i < reduction->files->len; i++) {
        g_autofree char *name = flat_name(reduction, i);
        g_autofree char *flat = vf_path_join(from, name);
        g_autofree char *target = top ? place_in(reduction, i, top) : NULL;
        g_autoptr(GString) text = vf_read_file(flat, VF_OUTPUT_LIMIT, error);
        if (!text || (target && !vf_replace_file(target, text->str, text->len, error)))
            return false;
        size->bytes += (gint64)text->len;
        for (size_t at = 0; at < text->len; at++)
            size->lines += text->str[at] == '\n' || at == text->len - 1;
    }
    return true;
}

/* What sort of answer it is: a program or a list of errors; for a text side, its exit status. */
static char *sort_of(const VfResult *result, const VfSideConfig *side)
{
    g_autoptr(VfArena) arena = vf_arena_new();
    GString *sort = g_string_new("sort ");
    VF_JSON_EACH (member, vf_json_parse(arena, result->text->str, result->text->len, NULL)) {
        g_string_append_len(sort, member->key, member->key_length);
        if (side->is_text && member->type == VF_JSON_NUMBER)
            g_string_append_len(sort, member->text, member->length);
    }
    return g_string_free(sort, FALSE);
}

/* The oracle's sort, then the causes; NULL if the oracle gives no result, or not the `wanted` sort.
 */
static GPtrArray *essence_of(const Reduction *reduction, const char *folder, const char *wanted)
{
    g_autofree char *name = g_path_get_basename(reduction->fixture->source);
    g_autofree char *top = g_build_filename(folder, "copy", name, NULL);
    g_autoptr(VfFixture) copy = vf_fixture_moved(reduction->fixture, top);
    VfEngine *engine = reduction->session->engine;
    g_autoptr(VfResult) oracle = unflatten(reduction, folder, top, &(Size){0}, NULL)
                                     ? vf_engine_run_uncached(engine, copy, VF_ORACLE)
                                     : NULL;
    if (!oracle || oracle->outcome != VF_PRINTED)
        return NULL;
    g_autoptr(GPtrArray) essence = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(essence, sort_of(oracle, &copy->config->sides[VF_ORACLE]));
    if (wanted && !g_str_equal(wanted, essence->pdata[0]))
        return NULL;
    g_autoptr(VfResult) subject = vf_engine_run_uncached(engine, copy, VF_SUBJECT);
    g_auto(VfVerdict) verdict = {0};
    vf_verdict_of_results(copy, (VfResult *[]){oracle, subject}, &verdict);
    g_autoptr(VfArena) arena = vf_arena_new();
    VfList differences = vf_differences_of(arena, &verdict);
    for (guint i = 0; i < differences.len; i++) {
        g_autofree char *text = vf_difference_text(differences.at[i]);
        g_ptr_array_add(essence, vf_text_visible(text));
    }
    return g_steal_pointer(&essence);
}

static char *read_work_file(const Reduction *reduction, const char *name)
{
    g_autofree char *path = vf_path_join(reduction->work, name);
    GString *text = vf_read_file(path, VF_OUTPUT_LIMIT, NULL);
    return text ? g_string_free(text, FALSE) : g_strdup("");
}

static bool write_work_file(const Reduction *reduction, const char *name, const char *text,
                            GError **error)
{
    g_autofree char *path = vf_path_join(reduction->work, name);
    return vf_replace_file(path, text, strlen(text), error);
}

/* The output is written by whoever finds a better candidate, so no way of ending can lose it. */
static bool keep_if_best(const Reduction *reduction, const char *folder, GError **error)
{
    VF_AUTO_FD int lock = open(reduction->work, O_RDONLY | O_CLOEXEC);
    flock(lock, LOCK_EX);
    Size size;
    g_autofree char *best = read_work_file(reduction, "best");
    if (!unflatten(reduction, folder, NULL, &size, error) ||
        (*best && size.bytes > g_ascii_strtoll(best, NULL, 10)))
        return true;
    g_autofree char *text =
        g_strdup_printf("%lld bytes, %lld lines", (long long)size.bytes, (long long)size.lines);
    return unflatten(reduction, folder, reduction->output, &size, error) &&
           write_work_file(reduction, "best", text, error);
}

/* A candidate must keep the target, the first cause, and bring in no other bug. */
static int probe(const Reduction *reduction)
{
    g_autofree char *text = read_work_file(reduction, "essence");
    g_autofree char *here = g_get_current_dir();
    g_auto(GStrv) original = g_strsplit(text, "\n", -1);
    g_autoptr(GPtrArray) essence =
        g_strv_length(original) > 1 ? essence_of(reduction, here, original[0]) : NULL;
    if (!essence || !g_ptr_array_find_with_equal_func(essence, original[1], g_str_equal, NULL))
        return EXIT_FAILING;
    for (guint i = 0; i < essence->len; i++)
        if (!g_strv_contains((const char *const *)original, essence->pdata[i]))
            return EXIT_FAILING;
    return keep_if_best(reduction, here, NULL) ? EXIT_FINE : EXIT_TROUBLE;
}

static bool flatten(const Reduction *reduction, GError **error)
{
    for (guint i = 0; i < reduction->files->len; i++) {
        g_autofree char *source =
            vf_path_join(reduction->fixture->config->folder, reduction->files->pdata[i]);
        g_autofree char *name = flat_name(reduction, i);
        g_autofree char *flat = vf_path_join(reduction->work, name);
        g_autoptr(GString) text = vf_read_file(source, VF_OUTPUT_LIMIT, error);
        if (!text || !vf_replace_file(flat, text->str, text->len, error))
            return false;
    }
    return true;
}

static bool choose_target(const Reduction *reduction, const char *cause, GError **error)
{
    const char *path = reduction->fixture->path;
    g_autoptr(GPtrArray) essence = essence_of(reduction, reduction->work, NULL);
    if (!essence)
        return vf_fail(error, "%s: the oracle gives no result for a copy of it", path);
    guint target = 1;
    while (target < essence->len && cause && !strstr(essence->pdata[target], cause))
        target++;
    if (target == essence->len)
        return vf_fail(error,
                       essence->len == 1
                           ? "%s: a copy of it doesn't fail, so there is nothing to keep"
                           : "%s: none of its causes has that text",
                       path);
    g_ptr_array_insert(essence, 1, g_strdup(essence->pdata[target]));
    g_ptr_array_add(essence, NULL);
    fprintf(stderr, "keeping: %s\n", (char *)essence->pdata[1]);
    g_autofree char *text = g_strjoinv("\n", (char **)essence->pdata);
    return write_work_file(reduction, "essence", text, error);
}

static bool write_script(const Reduction *reduction, const Options *options, GError **error)
{
    g_autofree char *program = realpath("/proc/self/exe", NULL);
    g_autofree char *cache = options->cache ? g_canonicalize_filename(options->cache, NULL)
                                            : vf_default_cache(reduction->fixture->config);
    const char *words[] = {program,
                           "reduce",
                           "--probe",
                           reduction->work,
                           "--cache",
                           cache,
                           "-o",
                           reduction->output,
                           "--",
                           vf_suite_root(vf_engine_suite(reduction->session->engine)),
                           reduction->fixture->path};
    g_autoptr(GString) script = g_string_new("#!/bin/sh\nexec");
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        vf_text_append_shell_word(g_string_append_c(script, ' '), words[i]);
    g_autofree char *path = vf_path_join(reduction->work, "probe");
    return write_work_file(reduction, "probe", g_string_append_c(script, '\n')->str, error) &&
           (chmod(path, 0700) == 0 || vf_fail_errno(error, "%s", path));
}

typedef struct {
    const Reduction *reduction;
    int done_fd, cancel_fd;
} Reporter;

static void *report_progress(void *data)
{
    const Reporter *reporter = data;
    g_autofree char *shown = g_strdup("");
    for (bool is_done = false; !is_done;) {
        is_done = poll(&(struct pollfd){reporter->done_fd, POLLIN}, 1, REPORT_MS) > 0;
        if (reporter->reduction->session->signal)
            eventfd_write(reporter->cancel_fd, 1);
        char *best = read_work_file(reporter->reduction, "best");
        if (!g_str_equal(best, shown))
            fprintf(stderr, isatty(STDERR_FILENO) ? "\r\033[K%s" : "%s\n", best);
        g_free(shown);
        shown = best;
    }
    fputs(isatty(STDERR_FILENO) ? "\n" : "", stderr);
    return NULL;
}

static bool run_cvise(const Reduction *reduction, const Options *options, GError **error)
{
    const char *ending = strrchr(reduction->fixture->entry, '.');
    g_autoptr(GPtrArray) argv = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(argv, g_strdup("cvise"));
    g_ptr_array_add(argv, g_strdup("--tidy"));
    g_ptr_array_add(argv, g_strdup_printf("--n=%d", options->jobs ? options->jobs
                                                                  : (int)g_get_num_processors()));
    g_ptr_array_add(
        argv, g_strdup_printf("--timeout=%d", (int)(2 * reduction->fixture->config->timeout) + 10));
    if (!ending || !g_strv_contains((const char *[]){".c", ".cc", ".cpp", ".cxx", NULL}, ending))
        g_ptr_array_add(argv, g_strdup("--not-c"));
    g_ptr_array_add(argv, vf_path_join(reduction->work, "probe"));
    for (guint i = 0; i < reduction->files->len; i++)
        g_ptr_array_add(argv, flat_name(reduction, i));
    g_ptr_array_add(argv, NULL);
    /* C-Vise makes a socket there, and the path of one can't be long. */
    const char *temporary = strlen(reduction->work) < LONGEST_TMPDIR ? reduction->work : "/tmp";
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "TMPDIR", temporary, TRUE);
    VF_AUTO_FD int done_fd = eventfd(0, EFD_CLOEXEC);
    VF_AUTO_FD int cancel_fd = eventfd(0, EFD_CLOEXEC);
    Reporter reporter = {reduction, done_fd, cancel_fd};
    GThread *thread = g_thread_new("progress", report_progress, &reporter);
    VfCommand command = {.argv = (const char *const *)argv->pdata,
                         .envp = (const char *const *)environment,
                         .cwd = reduction->work,
                         .stderr_limit = 1 << 12,
                         .own_group = true,
                         .cancel_fd = cancel_fd};
    g_autoptr(VfOutput) output = vf_process_run(&command, error);
    eventfd_write(done_fd, 1);
    g_thread_join(thread);
    return output && (vf_output_succeeded(output) || output->ending == VF_CANCELLED ||
                      vf_fail(error, "cvise failed:\n%s%s", output->out->str, output->err->str));
}

static bool check_can_reduce(const Session *session, const char *output, GError **error)
{
    const VfFixture *fixture = session->listing->fixtures->pdata[0];
    g_autofree char *cvise = g_find_program_in_path("cvise");
    if (session->listing->fixtures->len > 1)
        return vf_fail(error, "name one fixture, such as %s", fixture->path);
    if (!fixture->config->sides[VF_ORACLE].has_command ||
        !fixture->config->sides[VF_SUBJECT].has_command)
        return vf_fail(error,
                       "%s: a snapshot can't judge a changed program; both sides need a command",
                       fixture->path);
    if (g_file_test(output, G_FILE_TEST_EXISTS))
        return vf_fail(error, "%s is there already; remove it, or name another with -o", output);
    return cvise || vf_fail(error, "reduce needs C-Vise; on Debian, install the package cvise");
}

static char *default_output(const VfFixture *fixture)
{
    g_autofree char *name = g_path_get_basename(fixture->source);
    const char *ending =
        fixture->is_folder || !strrchr(name, '.') ? name + strlen(name) : strrchr(name, '.');
    return g_strdup_printf("%.*s.reduced%s", (int)(ending - name), name, ending);
}

int vf_run_reduce(const Options *options)
{
    g_autoptr(GError) error = NULL;
    g_auto(Session) session = {.builds = !options->probe, .builds_all = true};
    if (!vf_session_open(&session, options, &error))
        return vf_trouble(error);
    const VfFixture *fixture = session.listing->fixtures->pdata[0];
    g_autoptr(GPtrArray) files = vf_fixture_files(fixture);
    g_autofree char *given = options->output ? g_strdup(options->output) : default_output(fixture);
    g_autofree char *output = g_canonicalize_filename(given, NULL);
    Reduction reduction = {&session, fixture, files, options->probe, output};
    if (options->probe)
        return probe(&reduction);
    if (!check_can_reduce(&session, given, &error))
        return vf_trouble(error);
    VF_AUTO_TEMP_FOLDER char *work = vf_temp_folder_new("verdictfs-reduce", &error);
    if (!(reduction.work = work))
        return vf_trouble(error);
    if (flatten(&reduction, &error) && choose_target(&reduction, options->cause, &error) &&
        write_script(&reduction, options, &error) && keep_if_best(&reduction, work, &error)) {
        run_cvise(&reduction, options, &error);
        g_autofree char *name = vf_text_visible(given);
        printf("%s\n", name);
    }
    return error ? vf_trouble(error) : EXIT_FINE;
}
