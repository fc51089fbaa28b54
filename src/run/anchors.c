/* Decides, for each absolute path that a side touched, where the side would look instead if the
 * corpus, the drivers or the home folder were elsewhere. When in doubt, it must hold in both
 * places. */
#include "trail.h"

#include <string.h>
#include <sys/stat.h>

enum {
    SCRIPT_LIMIT = 256 << 10,
    PROGRAM_LIMIT = 64 << 20
};

typedef struct {
    VfRunner *runner;
    const VfJob *job;
    const char *work;
    const GPtrArray *sightings;
    VfResult *result;
    GHashTable *own;     /* the fixture's files */
    GHashTable *pending; /* absolute path → Sighting of its contents that has no anchor yet */
    GHashTable *spelled; /* path → whether the side was told it */
} Anchoring;

static void add(Anchoring *anchoring, VfAnchor anchor, VfAsk ask, const char *path, VfLook look)
{
    if (anchor == VF_AT_WORK && g_hash_table_contains(anchoring->own, path))
        return;
    bool is_near = anchor == VF_AT_WORK || anchor == VF_AT_PLACE;
    vf_inputs_add(anchoring->result->inputs[is_near ? VF_NEAR_INPUTS : VF_FAR_INPUTS], anchor, ask,
                  path, look);
}

static void add_computed(Anchoring *anchoring, VfAnchor anchor, const char *path)
{
    add(anchoring, anchor, VF_ASK_CONTENTS, path,
        vf_anchored_look(anchoring->runner, anchoring->work, anchor, VF_ASK_CONTENTS, path, NULL));
}

static bool file_spells(Anchoring *anchoring, const Sighting *file, const char *path)
{
    VfRunner *runner = anchoring->runner;
    VfHash key = file->look.state;
    vf_hash_add_string(&key, path);
    VF_LOCK_TO_END_OF_BLOCK(&runner->lock);
    void *known;
    if (g_hash_table_lookup_extended(runner->mentions, &key, NULL, &known))
        return known;
    g_autofree char *whole = g_canonicalize_filename(file->path, anchoring->work);
    g_autoptr(GString) text =
        vf_read_file(whole, file->followed ? PROGRAM_LIMIT : SCRIPT_LIMIT, NULL);
    bool spells = text && memmem(text->str, text->len, path, strlen(path));
    const char *inside = vf_path_below(whole, anchoring->work);
    if (!inside || !g_hash_table_contains(anchoring->own, inside))
        g_hash_table_insert(runner->mentions, g_memdup2(&key, sizeof key), GINT_TO_POINTER(spells));
    return spells;
}

static bool find_spelling(Anchoring *anchoring, const char *path)
{
    const VfRunner *runner = anchoring->runner;
    if (strstr(anchoring->job->fixture->config->sides[anchoring->job->side].command, path))
        return true;
    /* A variable's paths in the home folder are known by their place in it. */
    bool is_at_home = runner->home && vf_path_below(path, runner->home);
    for (char **variable = anchoring->job->tool->environment; *variable && !is_at_home;
         variable++) {
        bool starts_with_bin = runner->bin_joins_path && g_str_has_prefix(*variable, "PATH=");
        if (strstr(*variable + (starts_with_bin ? strlen("PATH=") + strlen(runner->bin) : 0), path))
            return true;
    }
    for (guint i = 0; i < anchoring->sightings->len; i++) {
        const Sighting *file = anchoring->sightings->pdata[i];
        if (file->ask == VF_ASK_CONTENTS && file->look.type == VF_FILE &&
            !vf_path_below(file->path, runner->bin) && file_spells(anchoring, file, path))
            return true;
    }
    return false;
}

/* Whether the command, a variable, a program or a script holds the first `length` bytes of `path`.
 */
static bool is_spelled_out(Anchoring *anchoring, const char *path, size_t length)
{
    g_autofree char *start = g_strndup(path, length);
    void *known;
    if (g_hash_table_lookup_extended(anchoring->spelled, start, NULL, &known))
        return known;
    bool is_spelled = find_spelling(anchoring, start);
    g_hash_table_insert(anchoring->spelled, g_steal_pointer(&start), GINT_TO_POINTER(is_spelled));
    return is_spelled;
}

/* The length of the longest folder that holds both, "/" being 0. */
static size_t shared_length(const char *a, const char *b)
{
    size_t shared = 0;
    for (size_t i = 0;; i++) {
        if ((!a[i] || a[i] == '/') && (!b[i] || b[i] == '/'))
            shared = i;
        if (!a[i] || a[i] != b[i])
            return shared;
    }
}

static size_t with_next_step(const char *path, size_t length)
{
    return path[length] ? (size_t)(strchrnul(path + length + 1, '/') - path) : length;
}

/* Sharing only /tmp or the home folder with the corpus makes a path no neighbour of it. */
static bool is_neighbour(const Anchoring *anchoring, size_t shared)
{
    const char *home = anchoring->runner->home;
    return shared > with_next_step(anchoring->work, 0) &&
           (!home || shared > shared_length(home, anchoring->work));
}

static bool is_way_to(const char *path, const char *folder)
{
    return folder && vf_path_below(folder, path);
}

static void anchor_absolute(Anchoring *anchoring, const Sighting *sighting)
{
    const VfRunner *runner = anchoring->runner;
    const char *path = sighting->path, *work = anchoring->work;
    const char *in_work = vf_path_below(path, work);
    const char *in_bin = runner->bin_joins_path ? vf_path_below(path, runner->bin) : NULL;
    const char *in_home = runner->home ? vf_path_below(path, runner->home) : NULL;
    size_t shared = shared_length(path, work);
    if (sighting->ask != VF_ASK_LISTING && sighting->look.type == VF_FOLDER &&
        (is_way_to(path, work) || is_way_to(path, runner->home) || is_way_to(path, runner->bin) ||
         is_way_to(path, runner->scratch) || is_way_to(path, runner->memo)))
        return;
    if (in_bin && (!in_work || in_bin >= in_work)) {
        add(anchoring, VF_AT_BIN, sighting->ask, in_bin, sighting->look);
    } else if (in_work && !(in_home && in_home > in_work)) {
        add(anchoring, VF_AT_WORK, sighting->ask, in_work, sighting->look);
        if (is_spelled_out(anchoring, work, strlen(work)))
            add(anchoring, VF_AT_ROOT, sighting->ask, path, sighting->look);
    } else if (is_neighbour(anchoring, shared)) {
        add(anchoring, VF_AT_ROOT, sighting->ask, path, sighting->look);
        g_autofree char *relative = vf_path_relative(path, work);
        if (!is_spelled_out(anchoring, path, with_next_step(path, shared)))
            add(anchoring, VF_AT_WORK, sighting->ask, relative, sighting->look);
    } else if (in_home &&
               !is_spelled_out(anchoring, path, with_next_step(path, strlen(runner->home)))) {
        add(anchoring, VF_AT_HOME, sighting->ask, in_home, sighting->look);
    } else {
        add(anchoring, VF_AT_ROOT, sighting->ask, path, sighting->look);
    }
}

/* Tools look for a file such as rust-toolchain.toml here, then in each folder above. */
static void anchor_upward_search(Anchoring *anchoring, const char *name)
{
    g_autoptr(GPtrArray) steps = g_ptr_array_new();
    g_autofree char *folder = g_strdup(anchoring->work);
    bool found_none = true;
    while (folder[1]) {
        vf_path_go_up(folder);
        g_autofree char *path = vf_path_join(folder, name);
        Sighting *step = g_hash_table_lookup(anchoring->pending, path);
        found_none &= step && step->look.type == VF_ABSENT;
        if (!step)
            break;
        g_ptr_array_add(steps, step);
    }
    if (found_none && steps->len)
        add(anchoring, VF_AT_ABOVE, VF_ASK_CONTENTS, name, ((Sighting *)steps->pdata[0])->look);
    g_autoptr(GString) relative = g_string_new(name);
    for (guint i = 0; i < steps->len; i++) {
        const Sighting *step = steps->pdata[i];
        g_string_prepend(relative, "../");
        if (!found_none)
            add(anchoring, VF_AT_WORK, VF_ASK_CONTENTS, relative->str, step->look);
        /* It may have been wanted for its own sake too, as ~/.cargo/config.toml is. */
        if (step->look.type == VF_ABSENT)
            g_hash_table_remove(anchoring->pending, step->path);
    }
}

/* Installing any package rewrites the loader's index. Only its word on our libraries matters. */
static void anchor_libraries(Anchoring *anchoring)
{
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < anchoring->sightings->len; i++) {
        const char *name = strrchr(((Sighting *)anchoring->sightings->pdata[i])->path, '/');
        if (name && (g_str_has_suffix(name, ".so") || strstr(name, ".so.")) &&
            !g_str_has_prefix(name, "/ld.so.") && g_hash_table_add(names, (char *)name))
            add_computed(anchoring, VF_AT_LOADER, name + 1);
    }
}

static void anchor_output(Anchoring *anchoring, const char *name, const char *folder)
{
    const GString *text = anchoring->result->text;
    if (folder && folder[1] && memmem(text->str, text->len, folder, strlen(folder)))
        add_computed(anchoring, VF_AT_PLACE, name);
}

static int compare_inputs(const void *a, const void *b)
{
    const VfInput *x = *(VfInput *const *)a, *y = *(VfInput *const *)b;
    int order = x->anchor != y->anchor ? x->anchor - y->anchor : strcmp(x->path, y->path);
    return order ? order : x->ask - y->ask;
}

static void sort_uniquely(GPtrArray *inputs)
{
    g_ptr_array_sort(inputs, compare_inputs);
    for (guint i = inputs->len; i > 1; i--)
        if (compare_inputs(&inputs->pdata[i - 2], &inputs->pdata[i - 1]) == 0)
            g_ptr_array_remove_index(inputs, i - 1);
}

void vf_anchor_inputs(VfRunner *runner, const VfJob *job, const GPtrArray *sightings,
                      VfResult *result)
{
    g_autoptr(GHashTable) own = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) pending = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) spelled = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Anchoring anchoring = {runner,  job,    job->fixture->config->folder, sightings, result, own,
                           pending, spelled};
    for (guint i = 0; i < job->source.files->len; i++)
        g_hash_table_add(own, ((VfInput *)job->source.files->pdata[i])->path);
    for (guint i = 0; i < sightings->len; i++) {
        Sighting *sighting = sightings->pdata[i];
        if (*sighting->path == '/' && sighting->ask == VF_ASK_CONTENTS)
            g_hash_table_insert(pending, sighting->path, sighting);
    }
    if (g_hash_table_remove(pending, LOADER_INDEX))
        anchor_libraries(&anchoring);
    for (guint i = 0; i < sightings->len; i++) {
        const Sighting *sighting = sightings->pdata[i];
        const char *name =
            *sighting->path == '/' ? vf_path_below(sighting->path, anchoring.work) : sighting->path;
        if (name && *name && sighting->ask == VF_ASK_CONTENTS)
            anchor_upward_search(&anchoring, name);
    }
    for (guint i = 0; i < sightings->len; i++) {
        const Sighting *sighting = sightings->pdata[i];
        if (*sighting->path != '/')
            add(&anchoring, VF_AT_WORK, sighting->ask, sighting->path, sighting->look);
        else if (sighting->ask != VF_ASK_CONTENTS || g_hash_table_contains(pending, sighting->path))
            anchor_absolute(&anchoring, sighting);
    }
    anchor_output(&anchoring, "work", anchoring.work);
    anchor_output(&anchoring, "home", runner->home);
    sort_uniquely(result->inputs[VF_NEAR_INPUTS]);
    sort_uniquely(result->inputs[VF_FAR_INPUTS]);
}
