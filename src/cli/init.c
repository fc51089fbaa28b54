/* `init`: writes a first config. */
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
    "build = cargo build -p sage-emit # run once before check, watch and bless\n"
    "command = {root}/target/debug/sage-emit {entry} {files}\n"
    "# Each of Sage's placeholders starts so.\n"
    "partial = \"?\n"
    EXCLUDE;

static const char COMPILETEST[] =
    "[suite]\n"
    "files = *.rs\n"
    "ignore = auxiliary/    # crates that the tests use, and no tests themselves\n"
    "timeout = 60    # seconds for one side\n\n"
    "# Your installed rustc, run as the Rust project runs tests/ui. Add --run-build-code to both\n"
    "# commands to let the tests' procedural macros run.\n"
    "[oracle]\n"
    "command = verdictfs-rustc --compiletest {entry}\n\n"
    "# The side under test. Put your own front end here.\n"
    "[subject]\n"
    "name = sage\n"
    "command = sprig --compiletest {entry}\n"
    EXCLUDE;

static const char CARGO[] =
    "[suite]\n"
    "entries = src/lib.rs src/main.rs    # each member with one of these is a fixture\n"
    "files = {other_roots}    # the roots of the members that have neither, or are this folder\n"
    "ignore = /target/ /vendor/\n"
    "timeout = 600    # seconds for one side; the first run builds the dependencies\n\n"
    "# Add --run-build-code to both commands to let build scripts and procedural macros run.\n\n"
    "{default_sides}"
    EXCLUDE;

static const char TEXT[] =
    "[suite]\n"
    "files = {glob}    # each such file is a fixture\n"
    "timeout = 60    # seconds for one side\n\n"
    "{text_oracle}"
    "format = text    # compare output and exit status; leave this out if it prints JSON\n\n"
    "# The side under test. For pipes or several steps, write 'shell' in place of 'command'.\n"
    "[subject]\n"
    "name = mine    # its file is mine.json\n"
    "command = my-compiler {entry}\n"
    "{stdin}"
    "format = text\n"
    "# build = make    # run once before check, watch and bless\n"
    EXCLUDE;

static const char COMMAND_ORACLE[] =
    "# The side that you trust. For files that 'verdictfs bless' writes from the subject's\n"
    "# output, put 'expected = {stem}.out' in place of the command.\n"
    "[oracle]\n"
    "command = trusted-compiler {entry}\n"
    "{stdin}";

static const char EXPECTED_ORACLE[] =
    "# What each fixture should print. 'verdictfs bless' writes the subject's output there,\n"
    "# unless you give it --keep-files.\n"
    "[oracle]\n"
    "expected = {expected}\n";

static const char MIXED_ORACLE[] =
    "# The side that you trust: a fixture's expected file, or where it has none, the command.\n"
    "[oracle]\n"
    "expected = {expected}\n"
    "command = trusted-compiler {entry}\n"
    "{stdin}";
// clang-format on

/* Any other name is that of a bundled driver, which prints its own. */
static const struct {
    const char *name, *text;
} TEMPLATES[] = {
    {.name = "rust", .text = RUST},
    {.name = "sage", .text = SAGE},
    {.name = "compiletest", .text = COMPILETEST},
    {.name = "text", .text = TEXT},
};

static bool exists(const char *folder, const char *name)
{
    g_autofree char *path = vf_path_join(folder, name);
    return access(path, F_OK) == 0;
}

static bool is_sage_checkout(const char *folder)
{
    return exists(folder, SAGE_FIXTURES) && exists(folder, "Cargo.toml");
}

/* The top of the checkout of Sage that the folder is in, or NULL. */
static char *find_sage_checkout(const char *folder)
{
    g_autofree char *ancestor = g_canonicalize_filename(folder, NULL);
    while (!is_sage_checkout(ancestor)) {
        vf_path_go_up(ancestor);
        if (g_str_equal(ancestor, "/"))
            return NULL;
    }
    return g_steal_pointer(&ancestor);
}

static const char *builtin_template(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(TEMPLATES); i++)
        if (g_str_equal(name, TEMPLATES[i].name))
            return TEMPLATES[i].text;
    return NULL;
}

/* What the bundled driver of this name prints for --template, or NULL. */
static GString *driver_template(const char *name)
{
    if (strchr(name, '/'))
        return NULL;

    g_autofree char *folder = vf_own_folder();
    g_autofree char *driver = g_strdup_printf("%s/verdictfs-%s", folder, name);
    VfCommand command = {.argv = (const char *[]){driver, "--template", NULL}};
    g_autoptr(VfOutput) output = vf_process_run(&command, NULL);
    if (!output || !vf_output_succeeded(output))
        return NULL;
    return g_steal_pointer(&output->out);
}

static const char *default_template_name(const char *glob, const char *sage_checkout)
{
    if (sage_checkout)
        return "sage";
    return g_str_equal(glob, "*.rs") ? "rust" : "text";
}

static char *text_oracle(const Survey *survey, const char *stdin_line)
{
    const char *text = COMMAND_ORACLE;
    if (survey->expected)
        text = survey->is_mostly_expected ? EXPECTED_ORACLE : MIXED_ORACLE;

    const VfTemplateVariable variables[] = {
        {.name = "{expected}", .value = survey->expected},
        {.name = "{stdin}", .value = stdin_line},
        {0},
    };
    return vf_template_expand(text, variables);
}

static GString *fill_in(const char *text, const char *folder, const Survey *survey,
                        const char *sage_checkout)
{
    g_autofree char *stdin_line =
        survey->input ? g_strdup_printf("stdin = %s\n", survey->input) : g_strdup("");
    g_autofree char *oracle = text_oracle(survey, stdin_line);

    /* Without a checkout, we assume that the folder will be SAGE_FIXTURES in one. */
    g_autofree char *absolute = g_canonicalize_filename(folder, NULL);
    g_autofree char *root =
        sage_checkout ? vf_path_relative(sage_checkout, absolute) : g_strdup("../..");

    const VfTemplateVariable variables[] = {
        {.name = "{default_suite}", .value = VF_DEFAULT_SUITE},
        {.name = "{default_sides}", .value = VF_DEFAULT_SIDES},
        {.name = "{root}", .value = root},
        {.name = "{glob}", .value = survey->glob},
        {.name = "{text_oracle}", .value = oracle},
        {.name = "{stdin}", .value = stdin_line},
        {0},
    };
    g_autofree char *config = vf_template_expand(text, variables);
    return g_string_new(config);
}

static GString *workspace_config(const char *folder, GError **error)
{
    g_autofree char *other_roots = vf_workspace_root_files(folder, error);
    if (!other_roots)
        return NULL;

    const VfTemplateVariable variables[] = {
        {.name = "{default_sides}", .value = VF_DEFAULT_SIDES},
        {.name = "{other_roots}", .value = other_roots},
        {0},
    };
    g_autofree char *config = vf_template_expand(CARGO, variables);
    return g_string_new(config);
}

/* `name` and `sage_checkout` may be NULL. */
static GString *config_for(const char *folder, const char *name, const char *sage_checkout,
                           GError **error)
{
    if (!name && !sage_checkout && exists(folder, "Cargo.toml"))
        return workspace_config(folder, error);

    g_autoptr(VfArena) arena = vf_arena_new();
    Survey survey = {.glob = "*.rs"};
    if (!sage_checkout)
        survey = vf_survey_folder(arena, folder);
    if (!name)
        name = default_template_name(survey.glob, sage_checkout);

    const char *text = builtin_template(name);
    if (text)
        return fill_in(text, folder, &survey, sage_checkout);

    GString *config = driver_template(name);
    if (!config)
        vf_fail(error, "there is no template '%s'; 'verdictfs init --help' lists them", name);
    return config;
}

static bool print_next_step(const char *file, const char *folder)
{
    g_autoptr(GString) message = g_string_new(NULL);
    g_string_printf(message, "Wrote %s. Look at its commands, then:\n  verdictfs check ", file);
    vf_text_append_shell_word(message, folder);
    g_string_append_c(message, '\n');

    g_autoptr(GString) visible = g_string_new(NULL);
    vf_text_append_visible(visible, message->str, message->len, /*multiline=*/true);
    return vf_print(visible);
}

int vf_run_init(const Options *options)
{
    const char *operand = options->operand_count ? options->operands[0] : ".";
    g_autofree char *sage_checkout = NULL;
    if (!options->template || g_str_equal(options->template, "sage"))
        sage_checkout = find_sage_checkout(operand);

    /* At the top of a checkout, Sage's own source would be taken for fixtures. */
    bool is_top_of_checkout = sage_checkout && exists(operand, SAGE_FIXTURES);
    g_autofree char *folder = vf_path_join(operand, is_top_of_checkout ? SAGE_FIXTURES : "");

    g_autoptr(GError) error = NULL;
    g_autoptr(GString) config = config_for(folder, options->template, sage_checkout, &error);
    if (!config)
        return vf_trouble(error);

    g_autofree char *file = vf_path_join(folder, VF_CONFIG_NAME);
    if (exists(folder, VF_CONFIG_NAME)) {
        vf_warn("%s is there already", file);
        return EXIT_TROUBLE;
    }
    if (!vf_replace_file(file, config->str, config->len, &error))
        return vf_trouble(error);

    return print_next_step(file, folder) ? EXIT_FINE : EXIT_TROUBLE;
}
