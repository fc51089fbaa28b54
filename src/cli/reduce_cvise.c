/* Running C-Vise, and showing how far it has come. */
#include "reduce.h"

#include <poll.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    PROGRESS_INTERVAL_MS = 200,
    PROBE_OVERHEAD_SECONDS = 10,
    RUNS_PER_PROBE = 2 * VF_SIDE_COUNT + 1, /* each side twice, and --require */
    MAX_TMPDIR_LENGTH = 59, /* C-Vise makes a socket there, and a socket's path can't be long */
    MAX_STDERR_SIZE = 4096
};

#define C_EXTENSIONS ".c .cc .cpp .cxx"
/* C-Vise's other passes know braces, and C's comments and tokens. */
#define C_LIKE_EXTENSIONS                                                                          \
    C_EXTENSIONS " .h .hpp .i .ii .m .cl .cs .d .dart .go .java .js .kt .rs .swift .ts .zig"

static bool has_extension(const char *path, const char *extensions)
{
    const char *extension = strrchr(path, '.');
    return extension && vf_is_one_of(extension, extensions);
}

bool vf_reduce_suits_cvise(const Reduction *reduction)
{
    g_autofree char *cvise = g_find_program_in_path("cvise");
    return cvise && has_extension(reduction->fixture->entry, C_LIKE_EXTENSIONS);
}

static void append_word(GString *script, const char *word)
{
    g_string_append_c(script, ' ');
    vf_text_append_shell_word(script, word);
}

static bool write_script(const Reduction *reduction, GError **error)
{
    /* A probe runs in another folder, so every path must be absolute. */
    const Options *options = reduction->session->options;
    const char *cache_option = options->cache;
    g_autofree char *cache = cache_option ? g_canonicalize_filename(cache_option, NULL)
                                          : vf_default_cache(reduction->fixture->config);
    g_autofree char *program = realpath("/proc/self/exe", NULL);
    const char *corpus = vf_suite_root(vf_engine_suite(reduction->session->engine));

    // clang-format off
    const char *words[] = {
        program, "reduce",
        "--probe", reduction->work,
        "--cache", cache,
        "-o", reduction->output,
    };
    // clang-format on
    g_autoptr(GString) script = g_string_new("#!/bin/sh\nexec");
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        append_word(script, words[i]);
    if (options->any_values)
        append_word(script, "--any-values");
    if (options->require) {
        append_word(script, "--require");
        append_word(script, options->require);
    }
    if (options->overrides.file) {
        g_autofree char *config = vf_overrides_file(&options->overrides);
        append_word(script, "--config");
        append_word(script, config);
    }
    for (char **assignment = options->overrides.assignments; assignment && *assignment;
         assignment++) {
        append_word(script, "--set");
        append_word(script, *assignment);
    }
    append_word(script, "--");
    append_word(script, corpus);
    append_word(script, reduction->fixture->path);
    g_string_append_c(script, '\n');

    if (!vf_reduce_write(reduction, SCRIPT_FILE, script->str, error))
        return false;
    g_autofree char *path = vf_path_join(reduction->work, SCRIPT_FILE);
    if (chmod(path, 0700) != 0)
        return vf_fail_errno(error, "%s", path);
    return true;
}

/* The words of the command, with NULL after them. */
static GPtrArray *cvise_words(const Reduction *reduction)
{
    int jobs = reduction->session->options->jobs;
    if (jobs == 0)
        jobs = (int)g_get_num_processors();

    const VfConfig *config = reduction->fixture->config;
    double longest = config->timeout;
    for (VfSide side = 0; side < VF_SIDE_COUNT; side++)
        longest = MAX(longest, config->sides[side].timeout);
    int timeout = (int)(RUNS_PER_PROBE * longest) + PROBE_OVERHEAD_SECONDS;

    GPtrArray *words = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(words, g_strdup("cvise"));
    g_ptr_array_add(words, g_strdup("--tidy"));
    g_ptr_array_add(words, g_strdup_printf("--n=%d", jobs));
    g_ptr_array_add(words, g_strdup_printf("--timeout=%d", timeout));
    if (!has_extension(reduction->fixture->entry, C_EXTENSIONS))
        g_ptr_array_add(words, g_strdup("--not-c"));

    g_ptr_array_add(words, vf_path_join(reduction->work, SCRIPT_FILE));
    for (guint i = 0; i < reduction->files->len; i++)
        g_ptr_array_add(words, vf_reduce_flat_name(reduction, i));
    g_ptr_array_add(words, NULL);
    return words;
}

/* Its temporary files go into the work folder if they can, so that they are removed with it. */
static GStrv cvise_environment(const Reduction *reduction)
{
    const char *folder = strlen(reduction->work) <= MAX_TMPDIR_LENGTH ? reduction->work : "/tmp";
    return g_environ_setenv(g_get_environ(), "TMPDIR", folder, TRUE);
}

/* A thread that prints each new best size, and cancels C-Vise when we are interrupted. */
typedef struct {
    const Reduction *reduction;
    int done_fd;   /* an eventfd that tells the thread that C-Vise has ended */
    int cancel_fd; /* an eventfd with which the thread ends C-Vise */
} Monitor;

static void *monitor_main(void *data)
{
    const Monitor *monitor = data;
    g_autoptr(GString) printed = g_string_new("");
    bool is_done = false;
    while (!is_done) {
        struct pollfd done = {.fd = monitor->done_fd, .events = POLLIN};
        is_done = poll(&done, 1, PROGRESS_INTERVAL_MS) > 0;
        if (monitor->reduction->session->signal)
            eventfd_write(monitor->cancel_fd, 1);

        vf_reduce_show_size(monitor->reduction, printed);
    }
    return NULL;
}

bool vf_reduce_run_cvise(const Reduction *reduction, GError **error)
{
    if (!write_script(reduction, error))
        return false;

    g_autoptr(GPtrArray) words = cvise_words(reduction);
    g_auto(GStrv) environment = cvise_environment(reduction);
    VF_AUTO_FD int done_fd = eventfd(0, EFD_CLOEXEC);
    VF_AUTO_FD int cancel_fd = eventfd(0, EFD_CLOEXEC);
    VfCommand command = {
        .argv = (const char *const *)words->pdata,
        .envp = (const char *const *)environment,
        .cwd = reduction->work,
        .stderr_limit = MAX_STDERR_SIZE,
        .own_group = true,
        .cancel_fd = cancel_fd,
    };

    Monitor monitor = {.reduction = reduction, .done_fd = done_fd, .cancel_fd = cancel_fd};
    GThread *thread = g_thread_new("progress", monitor_main, &monitor);
    g_autoptr(VfOutput) output = vf_process_run(&command, error);
    eventfd_write(done_fd, 1);
    g_thread_join(thread);

    if (!output)
        return false;
    if (!vf_output_succeeded(output) && output->ending != VF_CANCELLED)
        return vf_fail(error, "cvise failed:\n%s%s", output->out->str, output->err->str);
    return true;
}
