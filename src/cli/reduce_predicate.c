/* Whether a candidate still shows the fault that is being reduced. */
#include "reduce.h"

/* The lines of PREDICATE_FILE, after one for each side's kind of result. */
enum {
    TARGET_LINE = VF_SIDE_COUNT,
    FIRST_CAUSE_LINE
};

enum {
    MAX_REQUIRE_OUTPUT = 4096
};

/* A result's top-level keys tell a program from a list of errors. A text side's also give its exit
 * status, and if it failed, its message says why. */
static char *result_kind(const VfResult *result, const VfFixture *fixture, VfSide side)
{
    const VfSideConfig *config = &fixture->config->sides[side];
    if (result->outcome != VF_PRINTED)
        return g_strdup("no result");
    if (side == VF_SUBJECT && !config->is_text)
        return g_strdup("a result");

    g_autoptr(VfArena) arena = vf_arena_new();
    const VfJson *root = vf_json_parse(arena, result->text->str, result->text->len, NULL);

    GString *kind = g_string_new("a result");
    VF_JSON_EACH (member, root) {
        if (!member->key)
            break;
        if (config->is_text && member->type != VF_JSON_NUMBER)
            continue;

        g_string_append_printf(kind, " %.*s", (int)member->key_length, member->key);
        if (config->is_text)
            g_string_append_printf(kind, " %.*s", (int)member->length, member->text);
    }

    bool has_failed = config->is_text && vf_json_int(vf_json_get(root, "exit"), 0) != 0;
    const char *message = has_failed ? vf_failure_message(arena, fixture, result) : NULL;
    if (message) {
        g_string_append(kind, ": ");
        vf_text_append_visible(kind, message, strlen(message), /*multiline=*/false);
    }
    return g_string_free(kind, FALSE);
}

/* Without values, which may change as the fixture shrinks. */
static char *cause_line(const VfDifference *difference)
{
    g_autofree char *text = vf_difference_kind_text(difference);
    return vf_text_visible(text);
}

static bool is_line_of_output(const VfFixture *fixture, const VfDifference *difference, VfSide side)
{
    const VfJson *value = difference->values[side];
    if (!fixture->config->sides[side].is_text ||
        difference->signature.kind == VF_DIFFERENCE_MESSAGE)
        return false;
    return value && value->type == VF_JSON_STRING && !value->key;
}

/* With its values, unless the user lets them change. */
static char *target_line(const Reduction *reduction, const VfFixture *fixture,
                         const VfDifference *difference)
{
    if (reduction->session->options->any_values)
        return cause_line(difference);

    g_autofree char *text = vf_difference_text(difference);
    g_autoptr(GString) line = g_string_new(text);
    for (VfSide side = 0; side < VF_SIDE_COUNT; side++) {
        const VfJson *value = difference->values[side];
        if (is_line_of_output(fixture, difference, side))
            g_string_append_printf(line, "; %s prints %.*s", fixture->config->sides[side].name,
                                   (int)value->length, value->text);
    }

    /* A copy has another path, which a side may print. */
    g_string_replace(line, fixture->entry, reduction->fixture->entry, 0);
    return vf_text_visible(line->str);
}

static const VfDifference *find_target(VfList differences, const char *wanted)
{
    for (guint i = 0; i < differences.len; i++) {
        g_autofree char *plain = cause_line(differences.at[i]);
        g_autofree char *with_values = vf_difference_text(differences.at[i]);
        if (!wanted || strstr(plain, wanted) || strstr(with_values, wanted))
            return differences.at[i];
    }
    return NULL;
}

/* Whether the subject fails by itself, whatever the program should print. */
static bool is_subjects_failure(const VfDifference *difference)
{
    switch (difference->signature.kind) {
    case VF_DIFFERENCE_MESSAGE:
    case VF_DIFFERENCE_FAILURE:
    case VF_DIFFERENCE_TIMEOUT:
        return difference->signature.side == VF_SUBJECT;
    default:
        return difference->signature.kind == VF_DIFFERENCE_ENDING;
    }
}

bool vf_reduce_choose_target(const Reduction *reduction, GError **error)
{
    const VfFixture *fixture = reduction->fixture;
    VfEngine *engine = reduction->session->engine;
    const VfWait wait = {.priority = VF_URGENT};
    g_auto(VfVerdict) verdict = {0};
    if (!vf_engine_evaluate(engine, fixture, VF_BOTH_SIDES, &wait, &verdict) ||
        !vf_engine_load(engine, &verdict, VF_WITH_TEXT, &wait))
        return vf_fail(error, "interrupted");

    g_autoptr(VfArena) arena = vf_arena_new();
    VfList differences = vf_differences_of(arena, &verdict);
    if (differences.len == 0)
        return vf_fail(error, "%s: it doesn't fail, so there is nothing to keep", fixture->path);
    if (verdict.answers[VF_ORACLE].result->outcome != VF_PRINTED)
        return vf_fail(error, "%s: the oracle gives no result for it", fixture->path);
    const VfDifference *target = find_target(differences, reduction->session->options->cause);
    if (!target)
        return vf_fail(error, "%s: none of its causes has that text", fixture->path);
    if (verdict.answers[VF_ORACLE].origin == VF_FROM_EXPECTED_FILE && !is_subjects_failure(target))
        return vf_fail(error,
                       "%s: an expected file can't judge a changed program's output; only an "
                       "error or a crash can be kept",
                       fixture->path);

    g_autoptr(GString) lines = g_string_new(NULL);
    for (VfSide side = 0; side < VF_SIDE_COUNT; side++) {
        g_autofree char *kind = result_kind(verdict.answers[side].result, fixture, side);
        g_string_append_printf(lines, "%s\n", kind);
    }

    g_autofree char *kept = target_line(reduction, fixture, target);
    fprintf(stderr, "keeping: %s\n", kept);
    g_string_append(lines, kept);
    for (guint i = 0; i < differences.len; i++) {
        g_autofree char *cause = cause_line(differences.at[i]);
        g_string_append_printf(lines, "\n%s", cause);
    }
    return vf_reduce_write(reduction, PREDICATE_FILE, lines->str, error);
}

/* NULL unless the result is of the kind that the predicate's lines ask for. */
static VfResult *run_side(const Reduction *reduction, const VfFixture *candidate, VfSide side,
                          char *const *lines, GError **error)
{
    const VfSideConfig *config = &candidate->config->sides[side];
    g_autoptr(VfResult) result = vf_reduce_run(reduction, candidate, side);
    if (!result) {
        vf_fail(error, "was interrupted");
        return NULL;
    }

    g_autofree char *kind = result_kind(result, candidate, side);
    if (g_str_equal(kind, lines[side]))
        return g_steal_pointer(&result);

    vf_fail(error, "gets from %s %s, and not %s", config->name, kind, lines[side]);
    return NULL;
}

static bool fails_alike(const Reduction *reduction, const VfFixture *candidate, char *const *lines,
                        GError **error)
{
    /* Most candidates fail here, and the subject need not run. */
    g_autoptr(VfResult) oracle = run_side(reduction, candidate, VF_ORACLE, lines, error);
    if (!oracle)
        return false;
    g_autoptr(VfResult) subject = run_side(reduction, candidate, VF_SUBJECT, lines, error);
    if (!subject)
        return false;

    VfResult *results[] = {[VF_ORACLE] = oracle, [VF_SUBJECT] = subject};
    g_auto(VfVerdict) verdict = {0};
    vf_verdict_of_results(candidate, results, &verdict);
    g_autoptr(VfArena) arena = vf_arena_new();
    VfList differences = vf_differences_of(arena, &verdict);

    bool has_target = false;
    for (guint i = 0; i < differences.len; i++) {
        g_autofree char *cause = cause_line(differences.at[i]);
        if (!g_strv_contains((const char *const *)lines + FIRST_CAUSE_LINE, cause))
            return vf_fail(error, "has another cause: %s", cause);

        g_autofree char *target = target_line(reduction, candidate, differences.at[i]);
        if (g_str_equal(target, lines[TARGET_LINE]))
            has_target = true;
    }

    if (differences.len == 0)
        return vf_fail(error, "doesn't fail");
    if (!has_target)
        return vf_fail(error, "differs in other values; --any-values allows that");
    return true;
}

static bool is_blank(const Reduction *reduction, const char *folder)
{
    for (guint i = 0; i < reduction->files->len; i++) {
        g_autofree char *name = vf_reduce_flat_name(reduction, i);
        g_autofree char *path = vf_path_join(folder, name);
        g_autoptr(GString) text = vf_read_file(path, VF_OUTPUT_LIMIT, NULL);
        if (text && strspn(text->str, " \t\r\n") < text->len)
            return false;
    }
    return true;
}

static bool passes_requirement(const Reduction *reduction, const VfFixture *candidate,
                               GError **error)
{
    const char *requirement = reduction->session->options->require;
    if (!requirement)
        return true;

    VF_AUTO_TEMP_FOLDER char *parent = vf_temp_folder_new("verdictfs-require", error);
    if (!parent)
        return false;
    g_autofree char *scratch = vf_path_join(parent, "tmp");
    if (g_mkdir_with_parents(scratch, 0700) != 0)
        return vf_fail_errno(error, "%s", scratch);
    if (candidate->test_case && !vf_reduce_write_parts(candidate->test_case, scratch, error))
        return false;

    const VfSideConfig script = {.command = requirement, .is_shell = true};
    const VfVariables variables = {.fixture = candidate, .scratch = scratch};
    g_auto(GStrv) words = vf_expand_command(&script, &variables);
    VfCommand command = {
        .argv = (const char *const *)words,
        .cwd = candidate->config->folder,
        .timeout = candidate->config->timeout,
        .stdout_limit = VF_OUTPUT_LIMIT,
        .stderr_limit = MAX_REQUIRE_OUTPUT,
        .own_group = true,
    };
    g_autoptr(VfOutput) output = vf_process_run(&command, error);
    if (!output)
        return false;
    if (vf_output_succeeded(output))
        return true;

    g_autofree char *ending = vf_output_describe(output);
    return vf_fail(error, "doesn't pass --require, which %s\n%s", ending, output->err->str);
}

bool vf_reduce_is_interesting(const Reduction *reduction, const char *folder, GError **error)
{
    g_autofree char *predicate = vf_reduce_read(reduction, PREDICATE_FILE);
    g_auto(GStrv) lines = g_strsplit(predicate, "\n", -1);
    if (g_strv_length(lines) <= FIRST_CAUSE_LINE)
        return vf_fail(error, "has no cause to keep");
    if (is_blank(reduction, folder))
        return vf_fail(error, "is blank");

    g_autoptr(VfFixture) candidate = NULL;
    if (!vf_reduce_place(reduction, folder, &candidate, error))
        return false;
    if (!fails_alike(reduction, candidate, lines, error))
        return false;
    if (!passes_requirement(reduction, candidate, error))
        return false;

    /* One that fails only by chance would lead all later ones astray. */
    return fails_alike(reduction, candidate, lines, error);
}
