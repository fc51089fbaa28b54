/* Writes a first config. */
#include "cli.h"

#include <unistd.h>

#define EXCLUDE "\n[exclude]\n# slow/** = the reason\n"

#define SAGE_FIXTURES "test-fixtures/oracle"

// clang-format off
static const char RUST[] = "{default_suite}\n{default_sides}" EXCLUDE;

static const char SAGE[] =
    "{default_suite}\n"
    "# Your installed rustc, in the format that Sage prints.\n"
    "[oracle]\n"
    "command = verdictfs-rustc --sage {entry}\n\n"
    "# sage-emit has no standard library, so only fixtures that need none can agree.\n"
    "[subject]\n"
    "name = sage\n"
    "build = cargo build --bin sage-emit # run once before check, watch and bless\n"
    "command = {root}/target/debug/sage-emit {entry} {files}\n"
    "# Each of Sage's placeholders starts so.\n"
    "partial = \"?\n"
    EXCLUDE;

static const char TEXT[] =
    "[suite]\n"
    "files = {glob}    # each such file is a fixture\n"
    "timeout = 60    # seconds for one side\n\n"
    "# The side that you trust. For files that 'verdictfs bless' writes from the subject's\n"
    "# output, put 'snapshot = expected' in place of the command.\n"
    "[oracle]\n"
    "command = trusted-compiler {entry}\n"
    "format = text    # compare output and exit status; leave this out if it prints JSON\n\n"
    "# The side under test.\n"
    "[subject]\n"
    "name = mine    # its file is mine.json\n"
    "command = my-compiler {entry}\n"
    "format = text\n"
    "# build = make    # run once before check, watch and bless\n"
    EXCLUDE;
// clang-format on

static bool exists(const char *folder, const char *name)
{
    g_autofree char *path = vf_path_join(folder, name);
    return access(path, F_OK) == 0;
}

/* The top of the checkout of Sage that the folder is in, or NULL. */
static char *sage_checkout(const char *folder)
{
    char *above = g_canonicalize_filename(folder, NULL);
    while (*above && !(exists(above, SAGE_FIXTURES) && exists(above, "Cargo.toml")))
        *strrchr(above, '/') = '\0';
    if (!*above)
        g_clear_pointer(&above, g_free);
    return above;
}

static char *commonest_glob(const char *folder)
{
    g_autofree char *absolute = g_canonicalize_filename(folder, NULL);
    g_autoptr(GPtrArray) files = vf_folder_files(absolute);
    g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
    const char *best = ".rs";
    for (guint i = 0, most = 0; i < files->len; i++) {
        char *ending = strrchr(files->pdata[i], '.');
        if (!ending || !ending[1] ||
            ending[1 + strspn(ending + 1, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_+")] ||
            g_strv_contains((const char *[]){".md", ".stderr", ".stdout", ".out", ".expected",
                                             ".toml", ".lock", NULL},
                            ending))
            continue;
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, ending)) + 1;
        g_hash_table_insert(counts, ending, GUINT_TO_POINTER(count));
        best = count > most ? ending : best;
        most = MAX(most, count);
    }
    return g_strconcat("*", best, NULL);
}

/* A bundled driver knows best how it is set up. */
static GString *ask_driver(const char *template, GError **error)
{
    g_autofree char *bin = vf_own_folder();
    g_autofree char *driver = g_strdup_printf("%s/verdictfs-%s", bin, template);
    VfCommand command = {.argv = (const char *[]){driver, "--template", NULL}};
    g_autoptr(VfOutput) output = strchr(template, '/') ? NULL : vf_process_run(&command, NULL);
    if (output && vf_output_succeeded(output))
        return g_steal_pointer(&output->out);
    vf_fail(error, "there is no template '%s'; 'verdictfs init --help' lists them", template);
    return NULL;
}

static GString *config_for(const char *folder, const char *template, const char *sage,
                           GError **error)
{
    g_autofree char *glob = sage ? g_strdup("*.rs") : commonest_glob(folder);
    template = template ? template : sage ? "sage" : g_str_equal(glob, "*.rs") ? "rust" : "text";
    const char *text = g_str_equal(template, "rust")   ? RUST
                       : g_str_equal(template, "sage") ? SAGE
                       : g_str_equal(template, "text") ? TEXT
                                                       : NULL;
    if (!text)
        return ask_driver(template, error);
    g_autofree char *absolute = g_canonicalize_filename(folder, NULL);
    g_autofree char *root = sage ? vf_path_relative(sage, absolute) : g_strdup("../..");
    const VfTemplateVariable variables[] = {
        {.name = "{default_suite}", .value = VF_DEFAULT_SUITE},
        {.name = "{default_sides}", .value = VF_DEFAULT_SIDES},
        {.name = "{root}", .value = root},
        {.name = "{glob}", .value = glob},
        {0},
    };
    g_autofree char *config = vf_template_expand(text, variables);
    return g_string_new(config);
}

int vf_run_init(const Options *options)
{
    const char *given = options->operand_count ? options->operands[0] : ".";
    g_autofree char *sage =
        !options->template || g_str_equal(options->template, "sage") ? sage_checkout(given) : NULL;
    /* At the top of a checkout, Sage's own source would be taken for fixtures. */
    g_autofree char *folder =
        vf_path_join(given, sage && exists(given, SAGE_FIXTURES) ? SAGE_FIXTURES : "");
    g_autofree char *file = vf_path_join(folder, VF_CONFIG_NAME);
    g_autoptr(GError) error = NULL;
    g_autoptr(GString) config = config_for(folder, options->template, sage, &error);
    if (config && exists(folder, VF_CONFIG_NAME))
        vf_fail(&error, "%s is there already", file);
    if (error || !vf_replace_file(file, config->str, config->len, &error))
        return vf_trouble(error);
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GString) word = g_string_new(NULL);
    vf_text_append_shell_word(word, folder);
    g_autofree char *message = g_strdup_printf(
        "Wrote %s. Look at its two commands, then:\n  verdictfs check %s\n", file, word->str);
    vf_text_append_visible(text, message, strlen(message), true);
    return vf_print(text) ? EXIT_FINE : EXIT_TROUBLE;
}
