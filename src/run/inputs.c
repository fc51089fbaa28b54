/* What an anchored input stands for here and now. */
#include "trail.h"

#include <string.h>

enum {
    LOADER_INDEX_LIMIT = 64 << 20
};

static char *path_of(const VfRunner *runner, const char *work, VfAnchor anchor, const char *path)
{
    const char *start = anchor == VF_AT_WORK   ? work
                        : anchor == VF_AT_BIN  ? runner->bin
                        : anchor == VF_AT_HOME ? runner->home
                                               : "";
    return vf_path_join(start ? start : "/", path);
}

static VfLook look_above(VfRunner *runner, const char *work, const char *name, VfSeen *seen)
{
    g_autofree char *folder = g_strdup(work);
    VfLook look;
    do {
        vf_path_go_up(folder);
        g_autofree char *path = vf_path_join(folder, name);
        look = vf_disk_look(runner->disk, VF_ASK_CONTENTS, path, seen);
    } while (folder[1] && look.type == VF_ABSENT);
    return look;
}

/* Every format of the index holds its paths as C strings. */
static VfHash find_in_loader_index(const char *library)
{
    VfHash places = {0};
    g_autoptr(GString) index = vf_read_file(LOADER_INDEX, LOADER_INDEX_LIMIT, NULL);
    g_autofree char *ending = g_strconcat("/", library, NULL);
    for (const char *at = index ? index->str : NULL;
         at && (at = memmem(at, index->str + index->len - at, ending, strlen(ending) + 1)); at++) {
        const char *before = memrchr(index->str, 0, at - index->str);
        const char *path = strchr(before ? before + 1 : index->str, '/');
        VfHash place = vf_hash(path, at - path);
        for (size_t i = 0; i < sizeof place.bytes; i++)
            places.bytes[i] += place.bytes[i];
    }
    return places;
}

static VfLook look_at_library(VfRunner *runner, const char *library, VfSeen *seen)
{
    VfHash key = vf_disk_look(runner->disk, VF_ASK_CONTENTS, LOADER_INDEX, seen).state;
    vf_hash_add_string(&key, library);
    VF_LOCK_TO_END_OF_BLOCK(&runner->lock);
    VfHash *places = g_hash_table_lookup(runner->libraries, &key);
    if (!places) {
        VfHash found = find_in_loader_index(library);
        places = g_memdup2(&found, sizeof found);
        g_hash_table_insert(runner->libraries, g_memdup2(&key, sizeof key), places);
    }
    return (VfLook){VF_FILE, *places};
}

VfLook vf_anchored_look(VfRunner *runner, const char *work, VfAnchor anchor, VfAsk ask,
                        const char *path, VfSeen *seen)
{
    if (anchor == VF_AT_ABOVE)
        return look_above(runner, work, path, seen);
    if (anchor == VF_AT_LOADER)
        return look_at_library(runner, path, seen);
    if (anchor == VF_AT_PLACE) {
        const char *folder = g_str_equal(path, "work") ? work : runner->home ? runner->home : "";
        return (VfLook){VF_FOLDER, vf_hash(folder, strlen(folder))};
    }
    g_autofree char *whole = path_of(runner, work, anchor, path);
    return vf_disk_look(runner->disk, ask, whole, seen);
}

const VfInput *vf_runner_changed_input(VfRunner *runner, const VfConfig *config,
                                       const GPtrArray *inputs, VfSeen *seen)
{
    for (guint i = 0; i < inputs->len; i++) {
        const VfInput *input = inputs->pdata[i];
        VfLook look =
            vf_anchored_look(runner, config->folder, input->anchor, input->ask, input->path, seen);
        if (!vf_hash_equal(look.state, input->state))
            return input;
    }
    return NULL;
}

char *vf_runner_input_name(const VfRunner *runner, const VfInput *input)
{
    if (input->anchor == VF_AT_ABOVE)
        return g_strconcat(input->path, " in the folders above", NULL);
    if (input->anchor == VF_AT_LOADER)
        return g_strconcat("where the loader finds ", input->path, NULL);
    if (input->anchor == VF_AT_PLACE)
        return g_strdup_printf("the path of the %s folder, which it prints",
                               g_str_equal(input->path, "work") ? "config's" : "home");
    g_autofree char *path = path_of(runner, "", input->anchor, input->path);
    return g_strconcat(input->ask == VF_ASK_LISTING                          ? "the names in "
                       : input->ask == VF_ASK_LINK && input->type == VF_LINK ? "the link "
                                                                             : "",
                       *path ? path : ".", NULL);
}
