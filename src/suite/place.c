#include "entries.h"

#include <string.h>

static const char *append(char **end, const char *text)
{
    char *start = *end;
    if (text)
        *end = stpcpy(start, text) + 1;
    return text ? start : NULL;
}

VfFixture *vf_place_new(const char *path, const char *source, const VfConfig *config,
                        const char *entry, bool is_folder)
{
    const char *below = vf_path_below(source, config->folder);
    g_autofree char *outside = below ? NULL : vf_path_relative(source, config->folder);
    size_t size = strlen(path) + strlen(source) + (entry ? strlen(entry) : 0) +
                  (outside ? strlen(outside) : 0) + 4;
    VfFixture *place = g_atomic_rc_box_alloc0(sizeof(VfFixture) + size);
    char *end = (char *)(place + 1);
    place->path = append(&end, path);
    place->source = append(&end, source);
    *(config->variants.len ? &place->forked_entry : &place->entry) = append(&end, entry);
    place->local_path = outside  ? append(&end, outside)
                        : *below ? place->source + (below - source)
                                 : ".";
    place->is_folder = is_folder;
    place->config = config;
    return place;
}

VfFixture *vf_fixture_ref(const VfFixture *place)
{
    return g_atomic_rc_box_acquire((VfFixture *)place);
}

void vf_fixture_unref(VfFixture *place)
{
    g_atomic_rc_box_release(place);
}

static VfFixture *with_variant(VfFixture *place, const char *variant)
{
    if (variant)
        place->entry = g_steal_pointer(&place->forked_entry);
    place->variant = variant;
    return place;
}

VfFixture *vf_place_variant(const VfFixture *fork, const char *variant)
{
    g_autofree char *path = vf_path_join(fork->path, variant);
    return with_variant(
        vf_place_new(path, fork->source, fork->config, fork->forked_entry, fork->is_folder),
        variant);
}

VfFixture *vf_fixture_moved(const VfFixture *fixture, const char *source)
{
    const char *inside = vf_path_below(fixture->entry, fixture->local_path);
    g_autofree char *file = vf_path_join(source, inside ? inside : fixture->entry);
    g_autofree char *entry = vf_path_relative(file, fixture->config->folder);
    return with_variant(
        vf_place_new(fixture->path, source, fixture->config, entry, fixture->is_folder),
        fixture->variant);
}
