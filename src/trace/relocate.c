/* Turns a trace's accesses into inputs that also hold in another checkout. For each absolute path,
 * it decides where the side would look instead if the corpus, the drivers or the home folder were
 * elsewhere. When in doubt, the path is an input in both places. */
#include "internal.h"

#include <string.h>

/* Larger files are not searched for paths. */
enum {
    MAX_SCRIPT_SIZE = 256 << 10,
    MAX_PROGRAM_SIZE = 64 << 20,
};

typedef struct {
    VfTrace *trace;
    const VfFolders *folders;
    const VfRunContext *context;
    GPtrArray *project_inputs, *system_inputs;
    GPtrArray *accesses;
    GHashTable *own_files;
    GHashTable *unplaced;      /* absolute path → Access of its contents, until it has a base */
    GHashTable *known_spelled; /* path → whether the side was told it */
} Relocation;

static void add_input(Relocation *relocation, VfPathBase base, VfQuery query, const char *path,
                      VfFileInfo info)
{
    bool is_in_key = base == VF_BASE_WORK && query != VF_QUERY_WRITABLE &&
                     g_hash_table_contains(relocation->own_files, path);
    if (is_in_key)
        return;

    if (base == VF_BASE_WORK || base == VF_BASE_PRINTED_FOLDER)
        vf_inputs_add(relocation->project_inputs, base, query, path, info);
    else
        vf_inputs_add(relocation->system_inputs, base, query, path, info);
}

static void add_access(Relocation *relocation, VfPathBase base, const char *path,
                       const Access *access)
{
    add_input(relocation, base, access->query, path, access->info);
}

static void add_computed(Relocation *relocation, VfPathBase base, const char *path)
{
    const VfTrace *trace = relocation->trace;
    VfFileInfo info =
        vf_query_input(trace->tracer, trace->work, base, VF_QUERY_CONTENTS, path, NULL);
    add_input(relocation, base, VF_QUERY_CONTENTS, path, info);
}

static bool file_spells(const Relocation *relocation, const Access *file, const char *path)
{
    VfTracer *tracer = relocation->trace->tracer;
    VfHash key = file->info.state;
    vf_hash_add_string(&key, path);

    VF_LOCK_TO_END_OF_BLOCK(&tracer->lock);
    void *known;
    if (g_hash_table_lookup_extended(tracer->mentions, &key, NULL, &known))
        return known;

    size_t limit = file->is_program ? MAX_PROGRAM_SIZE : MAX_SCRIPT_SIZE;
    g_autoptr(GString) text = vf_read_file(file->real_path, limit, NULL);
    bool spells = text && memmem(text->str, text->len, path, strlen(path));

    /* No other run will ask about this fixture's files. */
    const char *in_work = vf_path_below(file->real_path, relocation->trace->real_work);
    if (!in_work || !g_hash_table_contains(relocation->own_files, in_work))
        g_hash_table_insert(tracer->mentions, g_memdup2(&key, sizeof key), GINT_TO_POINTER(spells));
    return spells;
}

static bool environment_spells(const Relocation *relocation, const char *path)
{
    /* A variable's paths in the home folder are known by their place in it. */
    const VfFolders *folders = relocation->folders;
    if (folders->home && vf_path_below(path, folders->home))
        return false;

    for (char *const *variable = relocation->context->environment; *variable; variable++) {
        const char *text = *variable;
        if (folders->bin_joins_path && g_str_has_prefix(text, "PATH="))
            text += strlen("PATH=") + strlen(folders->bin);
        if (strstr(text, path))
            return true;
    }
    return false;
}

static bool any_file_spells(const Relocation *relocation, const char *path)
{
    for (guint i = 0; i < relocation->accesses->len; i++) {
        const Access *file = relocation->accesses->pdata[i];
        if (file->query != VF_QUERY_CONTENTS || file->info.type != VF_FILE)
            continue;
        if (vf_path_below(file->spelling, relocation->folders->bin))
            continue;
        if (file_spells(relocation, file, path))
            return true;
    }
    return false;
}

/* Whether the command, a variable, a program or a script holds the path's first `length` bytes. If
 * so, the side would use the same absolute path in another checkout. */
static bool is_spelled_out(Relocation *relocation, const char *path, size_t length)
{
    g_autofree char *prefix = g_strndup(path, length);
    void *known;
    if (g_hash_table_lookup_extended(relocation->known_spelled, prefix, NULL, &known))
        return known;

    bool is_spelled = strstr(relocation->context->command, prefix) ||
                      environment_spells(relocation, prefix) || any_file_spells(relocation, prefix);
    g_hash_table_insert(relocation->known_spelled, g_steal_pointer(&prefix),
                        GINT_TO_POINTER(is_spelled));
    return is_spelled;
}

static bool ends_name(char character)
{
    return character == '\0' || character == '/';
}

/* The length of the longest folder that holds both, "/" being 0. */
static size_t common_folder_length(const char *a, const char *b)
{
    size_t length = 0;
    for (size_t i = 0;; i++) {
        if (ends_name(a[i]) && ends_name(b[i]))
            length = i;
        if (!a[i] || a[i] != b[i])
            return length;
    }
}

/* The length of the path up to the end of the name that follows its first `length` bytes. */
static size_t with_next_name(const char *path, size_t length)
{
    if (!path[length])
        return length;
    return strchrnul(path + length + 1, '/') - path;
}

/* Having only /tmp or the home folder in common with the corpus makes a path no neighbour of it. */
static bool is_neighbour(const Relocation *relocation, size_t common_length)
{
    const char *work = relocation->trace->work;
    const char *home = relocation->folders->home;
    if (common_length <= with_next_name(work, 0))
        return false;
    return !home || common_length > common_folder_length(home, work);
}

/* The folders that lead to ours are there on any machine, under other names. */
static bool leads_to_our_folders(const Relocation *relocation, const Access *access)
{
    if (access->query == VF_QUERY_LISTING || access->info.type != VF_FOLDER)
        return false;

    const VfFolders *folders = relocation->folders;
    const char *const ours[] = {relocation->trace->work, relocation->trace->scratch, folders->home,
                                folders->bin, folders->memo};
    for (size_t i = 0; i < G_N_ELEMENTS(ours); i++)
        if (ours[i] && vf_path_below(ours[i], access->spelling))
            return true;
    return false;
}

static void add_absolute(Relocation *relocation, const Access *access)
{
    if (leads_to_our_folders(relocation, access))
        return;

    const VfFolders *folders = relocation->folders;
    const char *path = access->spelling;
    const char *work = relocation->trace->work;
    const char *in_work = vf_path_below(path, work);
    const char *in_bin = folders->bin_joins_path ? vf_path_below(path, folders->bin) : NULL;
    const char *in_home = folders->home ? vf_path_below(path, folders->home) : NULL;
    size_t common_length = common_folder_length(path, work);

    /* Where these folders are nested, the innermost counts, which leaves the shortest rest. */
    if (in_bin && (!in_work || in_bin >= in_work)) {
        add_access(relocation, VF_BASE_BIN, in_bin, access);
    } else if (in_work && (!in_home || in_work >= in_home)) {
        add_access(relocation, VF_BASE_WORK, in_work, access);
        if (is_spelled_out(relocation, work, strlen(work)))
            add_access(relocation, VF_BASE_ROOT, path, access);
    } else if (is_neighbour(relocation, common_length)) {
        add_access(relocation, VF_BASE_ROOT, path, access);
        g_autofree char *relative = vf_path_relative(path, work);
        if (!is_spelled_out(relocation, path, with_next_name(path, common_length)))
            add_access(relocation, VF_BASE_WORK, relative, access);
    } else if (in_home &&
               !is_spelled_out(relocation, path, with_next_name(path, strlen(folders->home)))) {
        add_access(relocation, VF_BASE_HOME, in_home, access);
    } else {
        add_access(relocation, VF_BASE_ROOT, path, access);
    }
}

/* Tools look for a file such as rust-toolchain.toml in the config's folder, then in each above. */
static void add_upward_search(Relocation *relocation, const char *name)
{
    g_autoptr(GPtrArray) steps = g_ptr_array_new();
    g_autofree char *folder = g_strdup(relocation->trace->work);
    bool is_nowhere = true;
    while (folder[1]) {
        vf_path_go_up(folder);
        g_autofree char *path = vf_path_join(folder, name);
        Access *step = g_hash_table_lookup(relocation->unplaced, path);
        if (!step || step->info.type != VF_ABSENT)
            is_nowhere = false;
        if (!step)
            break;
        g_ptr_array_add(steps, step);
    }

    if (is_nowhere && steps->len > 0)
        add_input(relocation, VF_BASE_ABOVE, VF_QUERY_CONTENTS, name,
                  (VfFileInfo){.type = VF_ABSENT});

    g_autoptr(GString) relative = g_string_new(name);
    for (guint i = 0; i < steps->len; i++) {
        const Access *step = steps->pdata[i];
        g_string_prepend(relative, "../");
        if (!is_nowhere)
            add_access(relocation, VF_BASE_WORK, relative->str, step);

        /* One that is there may be wanted for its own sake too, as ~/.cargo/config.toml is. */
        if (step->info.type == VF_ABSENT)
            g_hash_table_remove(relocation->unplaced, step->spelling);
    }
}

static void add_upward_searches(Relocation *relocation)
{
    for (guint i = 0; i < relocation->accesses->len; i++) {
        const Access *access = relocation->accesses->pdata[i];
        const char *name = access->spelling;
        if (*name == '/')
            name = vf_path_below(name, relocation->trace->work);

        bool is_lookup = access->query == VF_QUERY_CONTENTS || access->query == VF_QUERY_STATUS ||
                         access->query == VF_QUERY_EXISTENCE;
        if (name && *name && is_lookup)
            add_upward_search(relocation, name);
    }
}

static bool is_library_name(const char *name)
{
    if (g_str_has_prefix(name, "ld.so."))
        return false;
    return g_str_has_suffix(name, ".so") || strstr(name, ".so.");
}

/* Installing any package rewrites the loader's index. So the input is not the whole index, but its
 * entries for the libraries that the run looked for. */
static void add_loader_entries(Relocation *relocation)
{
    g_autoptr(GHashTable) added = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < relocation->accesses->len; i++) {
        const Access *access = relocation->accesses->pdata[i];
        const char *slash = strrchr(access->spelling, '/');
        if (!slash || !is_library_name(slash + 1) || g_hash_table_contains(added, slash))
            continue;
        g_hash_table_add(added, (char *)slash);
        add_computed(relocation, VF_BASE_LOADER, slash + 1);
    }
}

static void add_if_printed(Relocation *relocation, const char *which, const char *folder)
{
    const GString *output = relocation->context->output;
    if (folder && folder[1] && memmem(output->str, output->len, folder, strlen(folder)))
        add_computed(relocation, VF_BASE_PRINTED_FOLDER, which);
}

static int compare_inputs(const void *first, const void *second)
{
    const VfInput *a = *(VfInput *const *)first;
    const VfInput *b = *(VfInput *const *)second;
    if (a->base != b->base)
        return a->base - b->base;

    int order = strcmp(a->path, b->path);
    return order ? order : a->query - b->query;
}

static void sort_uniquely(GPtrArray *inputs)
{
    g_ptr_array_sort(inputs, compare_inputs);
    for (guint i = inputs->len; i > 1; i--)
        if (compare_inputs(&inputs->pdata[i - 2], &inputs->pdata[i - 1]) == 0)
            g_ptr_array_remove_index_fast(inputs, i - 1);
    g_ptr_array_sort(inputs, compare_inputs);
}

static void add_all(Relocation *relocation)
{
    for (guint i = 0; i < relocation->accesses->len; i++) {
        Access *access = relocation->accesses->pdata[i];
        if (*access->spelling == '/' && access->query == VF_QUERY_CONTENTS)
            g_hash_table_insert(relocation->unplaced, access->spelling, access);
    }

    bool used_loader_index = g_hash_table_remove(relocation->unplaced, LOADER_INDEX);
    if (used_loader_index)
        add_loader_entries(relocation);
    add_upward_searches(relocation);

    for (guint i = 0; i < relocation->accesses->len; i++) {
        const Access *access = relocation->accesses->pdata[i];
        if (*access->spelling != '/')
            add_access(relocation, VF_BASE_WORK, access->spelling, access);
        else if (access->query != VF_QUERY_CONTENTS ||
                 g_hash_table_contains(relocation->unplaced, access->spelling))
            add_absolute(relocation, access);
    }

    add_if_printed(relocation, "work", relocation->trace->work);
    add_if_printed(relocation, "home", relocation->folders->home);
}

void vf_trace_collect_inputs(VfTrace *trace, const VfRunContext *context, GPtrArray *project_inputs,
                             GPtrArray *system_inputs)
{
    g_autoptr(GPtrArray) accesses = vf_essential_accesses(trace);
    g_autoptr(GHashTable) own_files = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) unplaced = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) known_spelled =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < context->own_files->len; i++)
        g_hash_table_add(own_files, ((VfInput *)context->own_files->pdata[i])->path);

    Relocation relocation = {
        .trace = trace,
        .folders = trace->tracer->folders,
        .context = context,
        .project_inputs = project_inputs,
        .system_inputs = system_inputs,
        .accesses = accesses,
        .own_files = own_files,
        .unplaced = unplaced,
        .known_spelled = known_spelled,
    };
    add_all(&relocation);

    sort_uniquely(project_inputs);
    sort_uniquely(system_inputs);
}
