/* The fixture as a value. */
#include "corpus.h"

static char *find_local_path(const char *source, const VfConfig *config)
{
    const char *below = vf_path_below(source, config->folder);
    if (!below)
        return vf_path_relative(source, config->folder);
    return g_strdup(*below ? below : ".");
}

static char *make_path(const FixtureSpec *spec)
{
    if (spec->variant)
        return vf_path_join(spec->name, spec->variant);
    return g_strdup(spec->name);
}

VfFixture *vf_fixture_new(const FixtureSpec *spec)
{
    VfFixture *fixture = g_atomic_rc_box_new(VfFixture);
    *fixture = (VfFixture){
        .path = make_path(spec),
        .name = g_strdup(spec->name),
        .source = g_strdup(spec->source),
        .local_path = find_local_path(spec->source, spec->config),
        .entry = g_strdup(spec->entry),
        .variant = spec->variant, /* the config owns it */
        .is_folder = spec->is_folder,
        .config = spec->config,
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
}

void vf_fixture_unref(VfFixture *fixture)
{
    g_atomic_rc_box_release_full(fixture, clear_fixture);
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
