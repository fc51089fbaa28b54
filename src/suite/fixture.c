/* The fixture as a value. */
#include "cases.h"
#include "corpus.h"

static char *find_local_path(const char *source, const VfConfig *config)
{
    const char *below = vf_path_below(source, config->folder);
    if (!below)
        return vf_path_relative(source, config->folder);
    return g_strdup(*below ? below : ".");
}

VfFixture *vf_fixture_new(const FixtureSpec *spec)
{
    const char *case_name = "";
    if (spec->test_case) {
        case_name = spec->test_case->name;
        vf_case_file_ref(spec->test_case->file);
    }

    char *name = vf_path_join(spec->name, case_name);
    g_autofree char *local_source = find_local_path(spec->source, spec->config);
    VfFixture *fixture = g_atomic_rc_box_new(VfFixture);
    *fixture = (VfFixture){
        .path = vf_path_join(name, spec->variant ? spec->variant : ""),
        .name = name,
        .source = g_strdup(spec->source),
        .local_path = vf_path_join(local_source, case_name),
        .entry = g_strdup(spec->entry),
        .variant = spec->variant, /* the config owns it */
        .is_folder = spec->is_folder,
        .config = vf_config_for_variant(spec->config, spec->variant),
        .test_case = spec->test_case,
        .problem = g_strdup(spec->problem),
    };
    return fixture;
}

VfFixture *vf_fixture_ref(const VfFixture *fixture)
{
    return g_atomic_rc_box_acquire((VfFixture *)fixture);
}

static void clear_fixture(void *data)
{
    VfFixture *fixture = data;
    g_free((char *)fixture->path);
    g_free((char *)fixture->name);
    g_free((char *)fixture->source);
    g_free((char *)fixture->local_path);
    g_free((char *)fixture->entry);
    g_free((char *)fixture->problem);
    if (fixture->test_case)
        vf_case_file_unref((VfCaseFile *)fixture->test_case->file);
}

void vf_fixture_unref(VfFixture *fixture)
{
    g_atomic_rc_box_release_full(fixture, clear_fixture);
}

const char *vf_fixture_problem(const VfFixture *fixture)
{
    if (fixture->config->problem)
        return fixture->config->problem;
    if (fixture->problem && !vf_fixture_exclusion(fixture))
        return fixture->problem;
    return NULL;
}

VfFixture *vf_fixture_with_case(const VfFixture *fixture, const VfCase *test_case)
{
    g_autofree char *file = g_path_get_dirname(fixture->name);
    return vf_fixture_new(&(FixtureSpec){
        .name = file,
        .source = fixture->source,
        .entry = fixture->entry,
        .variant = fixture->variant,
        .config = fixture->config,
        .test_case = test_case,
    });
}

VfFixture *vf_fixture_moved(const VfFixture *fixture, const char *source)
{
    /* If the source is the config's own folder, the entry is already relative to it. */
    const char *entry_in_source = vf_path_below(fixture->entry, fixture->local_path);
    if (!entry_in_source)
        entry_in_source = fixture->entry;

    g_autofree char *absolute_entry = vf_path_join(source, entry_in_source);
    g_autofree char *entry = vf_path_relative(absolute_entry, fixture->config->folder);
    return vf_fixture_new(&(FixtureSpec){
        .name = fixture->name,
        .source = source,
        .entry = entry,
        .variant = fixture->variant,
        .is_folder = fixture->is_folder,
        .config = fixture->config,
    });
}
