/* Lists of inputs, and what a stored input stands for here and now. */
#include "internal.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_LOADER_INDEX_SIZE = 64 << 20
};

GPtrArray *vf_inputs_new(void)
{
    return g_ptr_array_new_with_free_func(g_free);
}

void vf_inputs_add(GPtrArray *inputs, VfPathBase base, VfQuery query, const char *path,
                   VfFileInfo info)
{
    size_t size = strlen(path) + 1;
    VfInput *input = g_malloc(sizeof *input + size);
    *input = (VfInput){.state = info.state, .base = base, .query = query, .type = info.type};
    memcpy(input->path, path, size);
    g_ptr_array_add(inputs, input);
}

VfHash vf_inputs_id(const GPtrArray *inputs)
{
    /* A VfInput is all bytes, so it has no padding. */
    VfHash id = {0};
    for (guint i = 0; i < inputs->len; i++) {
        const VfInput *input = inputs->pdata[i];
        vf_hash_add(&id, input, offsetof(VfInput, path) + strlen(input->path));
    }
    return id;
}

static char *path_from_base(const VfFolders *folders, const char *work, VfPathBase base,
                            const char *path)
{
    switch (base) {
    case VF_BASE_WORK:
        return vf_path_join(work, path);
    case VF_BASE_BIN:
        return vf_path_join(folders->bin, path);
    case VF_BASE_HOME:
        return vf_path_join(folders->home ? folders->home : "/", path);
    default:
        return g_strdup(path);
    }
}

static VfFileInfo query_folders_above(VfTracer *tracer, const char *work, const char *name,
                                      VfGeneration *generation)
{
    g_autofree char *folder = g_strdup(work);
    while (folder[1]) {
        vf_path_go_up(folder);
        g_autofree char *path = vf_path_join(folder, name);
        VfFileInfo info = vf_disk_query(tracer->disk, VF_QUERY_EXISTENCE, path, generation);
        if (info.type != VF_ABSENT)
            return info;
    }
    return (VfFileInfo){.type = VF_ABSENT};
}

/* Every format of the index holds its paths as C strings. Their order doesn't count. */
static VfHash hash_library_folders(const char *library)
{
    VfHash sum = {0};
    g_autoptr(GString) index = vf_read_file(LOADER_INDEX, MAX_LOADER_INDEX_SIZE, NULL);
    if (!index)
        return sum;

    g_autofree char *suffix = g_strconcat("/", library, NULL);
    const char *end = index->str + index->len;
    for (const char *text = index->str; text < end; text += strlen(text) + 1) {
        if (!g_str_has_suffix(text, suffix))
            continue;

        const char *path = strchr(text, '/');
        VfHash hash = vf_hash(path, strlen(path));
        for (size_t i = 0; i < sizeof hash.bytes; i++)
            sum.bytes[i] += hash.bytes[i];
    }
    return sum;
}

static VfFileInfo query_loader(VfTracer *tracer, const char *library, VfGeneration *generation)
{
    VfHash key = vf_disk_query(tracer->disk, VF_QUERY_CONTENTS, LOADER_INDEX, generation).state;
    vf_hash_add_string(&key, library);

    VF_LOCK_TO_END_OF_BLOCK(&tracer->lock);
    VfHash *state = g_hash_table_lookup(tracer->libraries, &key);
    if (!state) {
        state = g_new(VfHash, 1);
        *state = hash_library_folders(library);
        g_hash_table_insert(tracer->libraries, g_memdup2(&key, sizeof key), state);
    }
    return (VfFileInfo){.type = VF_FILE, .state = *state};
}

static VfFileInfo query_printed_folder(const VfTracer *tracer, const char *work, const char *which)
{
    const char *folder = g_str_equal(which, "work") ? work : tracer->folders->home;
    if (!folder)
        folder = "";
    return (VfFileInfo){.type = VF_FOLDER, .state = vf_hash(folder, strlen(folder))};
}

VfFileInfo vf_query_input(VfTracer *tracer, const char *work, VfPathBase base, VfQuery query,
                          const char *path, VfGeneration *generation)
{
    if (base == VF_BASE_ABOVE)
        return query_folders_above(tracer, work, path, generation);
    if (base == VF_BASE_LOADER)
        return query_loader(tracer, path, generation);
    if (base == VF_BASE_PRINTED_FOLDER)
        return query_printed_folder(tracer, work, path);

    g_autofree char *absolute = path_from_base(tracer->folders, work, base, path);
    return vf_disk_query(tracer->disk, query, absolute, generation);
}

bool vf_input_has_changed(VfTracer *tracer, const char *work, const VfInput *input,
                          VfGeneration *generation)
{
    VfFileInfo now =
        vf_query_input(tracer, work, input->base, input->query, input->path, generation);
    return !vf_hash_equal(now.state, input->state);
}

char *vf_write_log_key(VfQuery query, const char *real_path)
{
    return g_strconcat(real_path, query == VF_QUERY_LISTING ? "/" : "", NULL);
}

/* Walks up the path, since it may be gone, or a link or a folder on it may have been replaced. */
bool vf_input_was_written(VfTracer *tracer, const char *work, const VfInput *input,
                          VfWriteTime since)
{
    g_autofree char *path = path_from_base(tracer->folders, work, input->base, input->path);
    if (*path != '/')
        return false;

    g_autofree char *real_path = realpath(path, NULL);
    g_autofree char *key = real_path ? vf_write_log_key(input->query, real_path) : NULL;
    if (key && vf_write_log_written_since(tracer->write_log, key, since))
        return true;

    while (path[1]) {
        g_autofree char *name = g_path_get_basename(path);
        vf_path_go_up(path);
        g_autofree char *real_folder = realpath(path, NULL);
        g_autofree char *step = real_folder ? vf_path_join(real_folder, name) : NULL;
        if (step && vf_write_log_written_since(tracer->write_log, step, since))
            return true;
    }
    return false;
}

char *vf_input_name(const VfFolders *folders, const VfInput *input)
{
    if (input->base == VF_BASE_ABOVE)
        return g_strconcat(input->path, " in the folders above", NULL);
    if (input->base == VF_BASE_LOADER)
        return g_strconcat("where the loader finds ", input->path, NULL);
    if (input->base == VF_BASE_PRINTED_FOLDER)
        return g_strdup_printf("the path of the %s folder, which it prints",
                               g_str_equal(input->path, "work") ? "config's" : "home");

    const char *prefix = "";
    if (input->query == VF_QUERY_LISTING)
        prefix = "the names in ";
    else if (input->query == VF_QUERY_WRITABLE)
        prefix = "write access to ";
    else if (input->query == VF_QUERY_LINK && input->type == VF_LINK)
        prefix = "the link ";

    g_autofree char *path = path_from_base(folders, "", input->base, input->path);
    return g_strconcat(prefix, *path ? path : ".", NULL);
}
