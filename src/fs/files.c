/* The files of the mounted tree. */
#include "internal.h"

static void write_diff(GString *out, G_GNUC_UNUSED const VfEngine *engine, const VfVerdict *verdict)
{
    vf_report_diff(out, verdict);
}

static void write_status(GString *out, G_GNUC_UNUSED const VfEngine *engine,
                         const VfVerdict *verdict)
{
    g_string_append_c(g_string_append(out, vf_status_name(verdict->status)), '\n');
}

static void write_stderr(GString *out, G_GNUC_UNUSED const VfEngine *engine,
                         const VfVerdict *verdict)
{
    const GString *errors = verdict->answers[verdict->sides == VF_ONLY_SUBJECT].result->errors;
    g_string_append_len(out, errors->str, errors->len);
}

static void write_causes(GString *out, G_GNUC_UNUSED const VfEngine *engine,
                         const VfVerdictTable *tally)
{
    vf_report_causes(out, tally, G_MAXUINT);
}

static const VfFile FIXTURE_FILES[] = {
    {"diff", false, VF_BOTH_SIDES, VF_WITH_TEXT, true, write_diff},
    {".json", false, VF_ONLY_ORACLE, VF_WITH_TEXT, false, vf_write_side_json},
    {".json", false, VF_ONLY_SUBJECT, VF_WITH_TEXT, false, vf_write_side_json},
    {"status", true, VF_BOTH_SIDES, VF_STATUS_ONLY, true, write_status},
    {"diff.json", true, VF_BOTH_SIDES, VF_WITH_TEXT, true, vf_write_diff_json},
    {"quickfix", true, VF_BOTH_SIDES, VF_WITH_TEXT, true, vf_write_quickfix},
    {"why", true, VF_BOTH_SIDES, VF_WITH_INPUTS, false, vf_report_why},
    {".stderr", true, VF_ONLY_ORACLE, VF_WITH_TEXT, false, write_stderr},
    {".stderr", true, VF_ONLY_SUBJECT, VF_WITH_TEXT, false, write_stderr},
    {0},
};

static const VfFile FOLDER_FILES[] = {
    {"summary", true, VF_BOTH_SIDES, .write_tally = vf_report_summary},
    {"summary.json", true, VF_BOTH_SIDES, .write_tally = vf_write_summary_json},
    {"failing", true, VF_BOTH_SIDES, .write_tally = vf_write_failing},
    {"causes", true, VF_BOTH_SIDES, .write_tally = write_causes, .explains = true},
    {"quickfix", true, VF_BOTH_SIDES, .write_tally = vf_report_quickfix, .explains = true},
    {0},
};

const VfFile *vf_files_of(const VfCorpusNode *place)
{
    return place->kind == VF_CORPUS_FIXTURE ? FIXTURE_FILES : FOLDER_FILES;
}

char *vf_file_name(const VfFile *file, const VfCorpusNode *place)
{
    return g_strconcat(file->sides == VF_BOTH_SIDES
                           ? ""
                           : place->config->sides[file->sides == VF_ONLY_SUBJECT].name,
                       file->name, NULL);
}

GString *vf_render_fixture_file(VfEngine *engine, const VfFile *file, VfVerdict *verdict,
                                const VfWait *wait)
{
    bool is_plain = file->is_plain_on_agree && verdict->status == VF_STATUS_AGREE;
    if (!is_plain && !vf_engine_load(engine, verdict, file->detail, wait))
        return NULL;
    GString *text = g_string_new(NULL);
    file->write_verdict(text, engine, verdict);
    return text;
}

GString *vf_render_folder_file(VfEngine *engine, const VfFile *file, const VfCorpusNode *folder,
                               const VfWait *wait)
{
    g_autoptr(VfListing) listing = vf_listing_new();
    vf_suite_walk(vf_engine_suite(engine), folder, listing);
    g_autoptr(VfVerdictTable) tally =
        vf_verdict_table_new(engine, listing, &(VfVerdictTableOptions){*wait, file->explains});
    if (!tally)
        return NULL;
    GString *text = g_string_new(NULL);
    file->write_tally(text, engine, tally);
    return text;
}
