/* The files of the mounted tree: one table for each directory, and one row for each file. */
#include "internal.h"

#define VERDICT_DIR_NAME ".verdict"

static void write_diff(GString *out, G_GNUC_UNUSED const VfEngine *engine, const VfVerdict *verdict)
{
    vf_report_diff(out, verdict);
}

static void write_status(GString *out, G_GNUC_UNUSED const VfEngine *engine,
                         const VfVerdict *verdict)
{
    g_string_append(out, vf_status_name(verdict->status));
    g_string_append_c(out, '\n');
}

static void write_stderr(GString *out, G_GNUC_UNUSED const VfEngine *engine,
                         const VfVerdict *verdict)
{
    const GString *errors = verdict->answers[vf_only_side(verdict->sides)].result->errors;
    g_string_append_len(out, errors->str, errors->len);
}

static bool write_explanation(GString *out, VfEngine *engine, VfVerdict *verdict,
                              const VfWait *wait)
{
    return vf_report_explanation(out, engine, verdict, /*causes=*/NULL, wait);
}

static void write_causes(GString *out, G_GNUC_UNUSED const VfEngine *engine,
                         const VfVerdictTable *table)
{
    vf_report_causes(out, table, G_MAXUINT);
}

// clang-format off

/* FIXTURE/ */
static const MountedFile FIXTURE_FILES[] = {
    {.name = "diff", .write_verdict = write_diff,
     .sides = VF_BOTH_SIDES, .detail = VF_WITH_TEXT, .agree_needs_no_detail = true},
    {.name = ".json", .write_verdict = vf_write_side_json,
     .sides = VF_ONLY_ORACLE, .detail = VF_WITH_TEXT},
    {.name = ".json", .write_verdict = vf_write_side_json,
     .sides = VF_ONLY_SUBJECT, .detail = VF_WITH_TEXT},
    {.name = VERDICT_DIR_NAME, .kind = NODE_VERDICT_DIR},
    {0},
};

/* FIXTURE/.verdict/ */
static const MountedFile FIXTURE_VERDICT_FILES[] = {
    {.name = "status", .write_verdict = write_status,
     .sides = VF_BOTH_SIDES, .detail = VF_STATUS_ONLY, .agree_needs_no_detail = true},
    {.name = "diff.json", .write_verdict = vf_write_diff_json,
     .sides = VF_BOTH_SIDES, .detail = VF_WITH_TEXT, .agree_needs_no_detail = true},
    {.name = "quickfix", .write_verdict = vf_write_quickfix,
     .sides = VF_BOTH_SIDES, .detail = VF_WITH_TEXT, .agree_needs_no_detail = true},
    /* It has no version, since a position may name any file, even one that no side has read. */
    {.name = "explain", .write_waiting = write_explanation, .sides = VF_BOTH_SIDES},
    {.name = "why", .write_verdict = vf_report_why,
     .sides = VF_BOTH_SIDES, .detail = VF_WITH_INPUTS},
    {.name = ".stderr", .write_verdict = write_stderr,
     .sides = VF_ONLY_ORACLE, .detail = VF_WITH_TEXT},
    {.name = ".stderr", .write_verdict = write_stderr,
     .sides = VF_ONLY_SUBJECT, .detail = VF_WITH_TEXT},
    {.name = ".txt", .write_waiting = vf_write_side_text, .version = vf_items_version,
     .sides = VF_ONLY_ORACLE},
    {.name = ".txt", .write_waiting = vf_write_side_text, .version = vf_items_version,
     .sides = VF_ONLY_SUBJECT},
    {.name = "items", .kind = NODE_FIXED_LINK, .target = ".items"},
    {.name = ".items", .kind = NODE_COMPUTED_ROOT, .tree = &VF_ITEMS, .is_unlisted = true},
    {.name = "source", .kind = NODE_SOURCE_LINK},
    {0},
};

/* FOLDER/, and likewise a group of variants. */
static const MountedFile FOLDER_FILES[] = {
    {.name = VERDICT_DIR_NAME, .kind = NODE_VERDICT_DIR},
    {0},
};

/* FOLDER/.verdict/ */
static const MountedFile FOLDER_VERDICT_FILES[] = {
    {.name = "summary", .write_table = vf_report_summary, .needs_reasons = true},
    {.name = "summary.json", .write_table = vf_write_summary_json, .needs_reasons = true},
    {.name = "score", .write_table = vf_report_score, .needs_items = true},
    {.name = "failing", .write_table = vf_write_failing},
    {.name = "causes", .write_table = write_causes, .needs_reasons = true},
    {.name = "causes.json", .write_table = vf_write_causes_json, .needs_reasons = true},
    {.name = "quickfix", .write_table = vf_report_quickfix, .needs_reasons = true},
    {.name = "by-status", .kind = NODE_FIXED_LINK, .target = ".by-status"},
    {.name = ".by-status", .kind = NODE_STATUS_DIR, .is_unlisted = true},
    {.name = "by-cause", .kind = NODE_FIXED_LINK, .target = ".by-cause"},
    {.name = ".by-cause", .kind = NODE_COMPUTED_ROOT, .tree = &VF_BY_CAUSE, .is_unlisted = true},
    {0},
};

/* FOLDER/.verdict/by-status/ */
static const MountedFile STATUS_FILES[] = {
    {.name = "agree", .kind = NODE_COMPUTED_ROOT, .tree = &VF_BY_STATUS},
    {.name = "partial", .kind = NODE_COMPUTED_ROOT, .tree = &VF_BY_STATUS},
    {.name = "differ", .kind = NODE_COMPUTED_ROOT, .tree = &VF_BY_STATUS},
    {.name = "skip", .kind = NODE_COMPUTED_ROOT, .tree = &VF_BY_STATUS},
    {.name = "error", .kind = NODE_COMPUTED_ROOT, .tree = &VF_BY_STATUS},
    {0},
};

// clang-format on

const MountedFile *vf_mounted_files(NodeKind directory, const VfCorpusNode *owner)
{
    bool is_fixture = owner->kind == VF_CORPUS_FIXTURE;
    if (directory == NODE_STATUS_DIR && !is_fixture)
        return STATUS_FILES;
    if (directory == NODE_VERDICT_DIR)
        return is_fixture ? FIXTURE_VERDICT_FILES : FOLDER_VERDICT_FILES;
    return is_fixture ? FIXTURE_FILES : FOLDER_FILES;
}

char *vf_mounted_file_name(const MountedFile *file, const VfConfig *config)
{
    bool is_about_one_side = file->sides == VF_ONLY_ORACLE || file->sides == VF_ONLY_SUBJECT;
    if (!is_about_one_side)
        return g_strdup(file->name);
    return g_strconcat(config->sides[vf_only_side(file->sides)].name, file->name, NULL);
}

const MountedFile *vf_mounted_file_find(NodeKind directory, const VfCorpusNode *owner,
                                        const char *name)
{
    for (const MountedFile *file = vf_mounted_files(directory, owner); file->name; file++) {
        /* This spares most rows the making of their full name. */
        if (!g_str_has_suffix(name, file->name))
            continue;

        g_autofree char *full_name = vf_mounted_file_name(file, owner->config);
        if (g_str_equal(full_name, name))
            return file;
    }
    return NULL;
}

GString *vf_render_fixture_file(VfEngine *engine, const MountedFile *file, VfVerdict *verdict,
                                const VfWait *wait)
{
    bool status_is_enough = file->agree_needs_no_detail && verdict->status == VF_STATUS_AGREE;
    if (!status_is_enough && !vf_engine_load(engine, verdict, file->detail, wait))
        return NULL;

    g_autoptr(GString) text = g_string_new(NULL);
    if (!file->write_waiting)
        file->write_verdict(text, engine, verdict);
    else if (!file->write_waiting(text, engine, verdict, wait))
        return NULL;
    return g_steal_pointer(&text);
}

GString *vf_render_folder_file(VfEngine *engine, const MountedFile *file,
                               const VfCorpusNode *folder, const VfWait *wait)
{
    g_autoptr(VfListing) listing = vf_listing_new();
    vf_suite_walk(vf_engine_suite(engine), folder, listing);

    const VfVerdictTableOptions options = {
        .wait = *wait, .with_reasons = file->needs_reasons, .with_items = file->needs_items};
    g_autoptr(VfVerdictTable) table = vf_verdict_table_new(engine, listing, &options);
    if (!table)
        return NULL;

    GString *text = g_string_new(NULL);
    file->write_table(text, engine, table);
    return text;
}
