/* Whether a candidate still shows the fault that is being reduced. */
#include "reduce.h"

/* The lines of PREDICATE_FILE. The other causes follow the target. */
enum {
    KIND_LINE = 0,
    TARGET_LINE = 1
};

/* A candidate as a fixture, and what the oracle makes of it. */
typedef struct {
    VfFixture *fixture;
    VfResult *oracle;
    char *result_kind;
} Candidate;

static void candidate_clear(Candidate *candidate)
{
    g_clear_pointer(&candidate->oracle, vf_result_unref);
    g_clear_pointer(&candidate->fixture, vf_fixture_unref);
    g_free(candidate->result_kind);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Candidate, candidate_clear)

/* The result's top-level keys, which tell a program from a list of errors. For a side that prints
 * text, also its exit status. */
static char *result_kind(const VfResult *result, const VfSideConfig *side)
{
    g_autoptr(VfArena) arena = vf_arena_new();
    const VfJson *root = vf_json_parse(arena, result->text->str, result->text->len, NULL);

    GString *kind = g_string_new("kind ");
    VF_JSON_EACH (member, root) {
        g_string_append_len(kind, member->key, member->key_length);
        if (side->is_text && member->type == VF_JSON_NUMBER)
            g_string_append_len(kind, member->text, member->length);
    }
    return g_string_free(kind, FALSE);
}

/* Fills in a zeroed candidate from the flat copy in a folder. False if the oracle gives no result.
 */
static bool run_oracle(const Reduction *reduction, const char *folder, Candidate *candidate)
{
    g_autofree char *name = g_path_get_basename(reduction->fixture->source);
    g_autofree char *path = g_build_filename(folder, "copy", name, NULL);
    if (!vf_reduce_unflatten(reduction, folder, path, NULL))
        return false;

    candidate->fixture = vf_fixture_moved(reduction->fixture, path);
    candidate->oracle =
        vf_engine_run_uncached(reduction->session->engine, candidate->fixture, VF_ORACLE);
    if (!candidate->oracle || candidate->oracle->outcome != VF_PRINTED)
        return false;

    candidate->result_kind =
        result_kind(candidate->oracle, &candidate->fixture->config->sides[VF_ORACLE]);
    return true;
}

/* Runs the subject, and returns the causes of the candidate's failure, one line of text each. They
 * have no values, which may change as the fixture shrinks. If `wanted` is not NULL, it returns only
 * those that have this text, with or without their values. */
static GStrv find_causes(const Reduction *reduction, const Candidate *candidate, const char *wanted)
{
    g_autoptr(VfResult) subject =
        vf_engine_run_uncached(reduction->session->engine, candidate->fixture, VF_SUBJECT);
    VfResult *results[] = {[VF_ORACLE] = candidate->oracle, [VF_SUBJECT] = subject};
    g_auto(VfVerdict) verdict = {0};
    vf_verdict_of_results(candidate->fixture, results, &verdict);

    g_autoptr(GStrvBuilder) causes = g_strv_builder_new();
    g_autoptr(VfArena) arena = vf_arena_new();
    VfList differences = vf_differences_of(arena, &verdict);
    for (guint i = 0; i < differences.len; i++) {
        g_autofree char *text = vf_difference_kind_text(differences.at[i]);
        g_autofree char *line = vf_text_visible(text);
        g_autofree char *with_values = vf_difference_text(differences.at[i]);
        if (!wanted || strstr(line, wanted) || strstr(with_values, wanted))
            g_strv_builder_add(causes, line);
    }
    return g_strv_builder_end(causes);
}

bool vf_reduce_choose_target(const Reduction *reduction, const char *text, GError **error)
{
    const char *path = reduction->fixture->path;
    g_auto(Candidate) original = {0};
    if (!run_oracle(reduction, reduction->work, &original))
        return vf_fail(error, "%s: the oracle gives no result for a copy of it", path);

    g_auto(GStrv) causes = find_causes(reduction, &original, NULL);
    if (!causes[0])
        return vf_fail(error, "%s: a copy of it doesn't fail, so there is nothing to keep", path);

    g_auto(GStrv) matching = text ? find_causes(reduction, &original, text) : g_strdupv(causes);
    const char *target = matching[0];
    if (!target)
        return vf_fail(error, "%s: none of its causes has that text", path);
    fprintf(stderr, "keeping: %s\n", target);

    g_autofree char *cause_lines = g_strjoinv("\n", causes);
    g_autofree char *predicate = g_strjoin("\n", original.result_kind, target, cause_lines, NULL);
    return vf_reduce_write(reduction, PREDICATE_FILE, predicate, error);
}

bool vf_reduce_is_interesting(const Reduction *reduction, const char *folder)
{
    g_autofree char *predicate = vf_reduce_read(reduction, PREDICATE_FILE);
    g_auto(GStrv) lines = g_strsplit(predicate, "\n", -1);
    if (g_strv_length(lines) <= TARGET_LINE)
        return false;

    /* Most candidates fail here, and the subject need not run. */
    g_auto(Candidate) candidate = {0};
    if (!run_oracle(reduction, folder, &candidate))
        return false;
    if (!g_str_equal(candidate.result_kind, lines[KIND_LINE]))
        return false;

    g_auto(GStrv) causes = find_causes(reduction, &candidate, NULL);
    const char *const *original_causes = (const char *const *)lines + TARGET_LINE;
    for (char **cause = causes; *cause; cause++)
        if (!g_strv_contains(original_causes, *cause))
            return false;
    return g_strv_contains((const char *const *)causes, lines[TARGET_LINE]);
}
