#include "trail.h"

#include <fcntl.h>
#include <link.h>
#include <string.h>
#include <unistd.h>

enum {
    MOST_LINKS = 40
};

Trail vf_trail_start(VfRunner *runner, const char *work, const char *scratch)
{
    Trail trail = {.runner = runner, .work = work, .scratch = scratch};
    for (int ask = 0; ask < VF_ASK_COUNT; ask++)
        trail.seen[ask] = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    trail.written = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    return trail;
}

void vf_trail_clear(Trail *trail)
{
    for (int ask = 0; ask < VF_ASK_COUNT; ask++)
        g_hash_table_unref(trail->seen[ask]);
    g_hash_table_unref(trail->written);
}

/* Drops "." and doubled slashes. ".." stays: after a link it doesn't undo the step before. */
static char *tidy(const char *path)
{
    GString *clean = g_string_new(*path == '/' ? "/" : "");
    for (size_t length; *(path += strspn(path, "/")); path += length) {
        length = strcspn(path, "/");
        if (length == 1 && *path == '.')
            continue;
        if (clean->len && clean->str[clean->len - 1] != '/')
            g_string_append_c(clean, '/');
        g_string_append_len(clean, path, length);
    }
    return g_string_free(clean, FALSE);
}

static char *absolute(const Trail *trail, const char *path)
{
    return *path == '/' ? g_strdup(path) : vf_path_join(trail->work, path);
}

static bool is_nobodys_input(const Trail *trail, const char *path)
{
    const char *memo = trail->runner->memo;
    if (*path != '/')
        return false;
    g_autofree char *clean = strstr(path, "/..") ? g_canonicalize_filename(path, "/") : NULL;
    path = clean ? clean : path;
    return vf_path_below(path, "/proc") || vf_path_below(path, "/sys") ||
           (vf_path_below(path, "/dev") && !vf_path_below(path, "/dev/shm")) ||
           g_str_has_prefix(path, trail->scratch) || (memo && vf_path_below(path, memo));
}

static bool is_output(const Trail *trail, const char *clean)
{
    g_autofree char *path = g_strdup(clean);
    for (char *slash; !g_hash_table_contains(trail->written, path); *slash = '\0')
        if (!(slash = strrchr(path, '/')))
            return false;
    return true;
}

/* A link that the side made is no input, but what it leads to may be one. Returns the path with the
 * first such link on it replaced by its target, or NULL. */
static char *past_own_link(const Trail *trail, VfAsk ask, const char *path)
{
    g_autofree char *whole = absolute(trail, path);
    for (const char *end = whole; *end;) {
        end = strchrnul(end + 1, '/');
        g_autofree char *step = g_strndup(whole, end - whole);
        g_autofree char *clean = g_canonicalize_filename(step, NULL);
        bool is_own = g_str_has_prefix(clean, trail->scratch) || is_output(trail, clean);
        g_autofree char *target =
            is_own && (*end || ask != VF_ASK_LINK) ? g_file_read_link(step, NULL) : NULL;
        if (target) {
            strrchr(step, '/')[1] = '\0';
            return g_strconcat(*target == '/' ? "" : step, target, end, NULL);
        }
    }
    return NULL;
}

Sighting *vf_trail_read(Trail *trail, VfAsk ask, const char *path)
{
    /* Most calls name a path again: realpath goes over the same folders for each file in them. */
    Sighting *known = trail->made_link ? NULL : g_hash_table_lookup(trail->seen[ask], path);
    if (known)
        return known;
    g_autofree char *clean = tidy(path);
    g_autofree char *beyond = trail->made_link && trail->links_followed < MOST_LINKS
                                  ? past_own_link(trail, ask, clean)
                                  : NULL;
    if (beyond) {
        trail->links_followed++;
        Sighting *target = vf_trail_read(trail, ask, beyond);
        trail->links_followed--;
        return target;
    }
    Sighting *sighting = g_hash_table_lookup(trail->seen[ask], clean);
    if (sighting || is_nobodys_input(trail, clean))
        return sighting;
    g_autofree char *whole = absolute(trail, clean);
    size_t size = strlen(clean) + 1;
    sighting = g_malloc(sizeof *sighting + size);
    *sighting = (Sighting){ask, vf_disk_look_now(trail->runner->disk, ask, whole)};
    memcpy(sighting->path, clean, size);
    g_hash_table_insert(trail->seen[ask], sighting->path, sighting);
    return sighting;
}

static void note_links(Trail *trail, const char *path)
{
    for (const char *end = path; *end;) {
        end = strchrnul(end + 1, '/');
        g_autofree char *step = g_strndup(path, end - path);
        g_autofree char *whole = absolute(trail, step);
        g_autofree char *target = g_file_read_link(whole, NULL);
        Sighting *link = target ? vf_trail_read(trail, VF_ASK_LINK, step) : NULL;
        if (!link || link->followed)
            continue;
        link->followed = true;
        g_autofree char *folder = g_path_get_dirname(step);
        g_autofree char *next = *target == '/' ? g_strdup(target) : vf_path_join(folder, target);
        note_links(trail, next);
    }
}

void vf_trail_resolve(Trail *trail, Sighting *sighting)
{
    if (!sighting->followed)
        note_links(trail, sighting->path);
    sighting->followed = true;
}

static char *elf_interpreter(int fd, const ElfW(Ehdr) * header)
{
    ElfW(Phdr) segments[32];
    ssize_t got = pread(fd, segments, sizeof segments, (off_t)header->e_phoff);
    for (ssize_t i = 0; i < MIN(got / (ssize_t)sizeof *segments, header->e_phnum); i++) {
        char name[256] = "";
        if (segments[i].p_type == PT_INTERP &&
            pread(fd, name, sizeof name - 1, (off_t)segments[i].p_offset) > 0)
            return g_strdup(name);
    }
    return NULL;
}

static char *interpreter_of(const char *program)
{
    VF_AUTO_FD int fd = open(program, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    union {
        char text[257];
        ElfW(Ehdr) elf;
    } start = {0};
    if (fd < 0 || read(fd, start.text, sizeof start.text - 1) < 4)
        return NULL;
    if (g_str_has_prefix(start.text, "#!")) {
        const char *name = start.text + 2 + strspn(start.text + 2, " \t");
        return g_strndup(name, strcspn(name, " \t\n"));
    }
    bool is_ours =
        g_str_has_prefix(start.text, ELFMAG) && start.elf.e_phentsize == sizeof(ElfW(Phdr));
    return is_ours ? elf_interpreter(fd, &start.elf) : NULL;
}

void vf_trail_exec(Trail *trail, const char *path)
{
    Sighting *program = vf_trail_read(trail, VF_ASK_CONTENTS, path);
    if (!program || program->followed || program->look.type != VF_FILE)
        return;
    vf_trail_resolve(trail, program);
    g_autofree char *whole = absolute(trail, path);
    g_autofree char *interpreter = interpreter_of(whole);
    if (interpreter)
        vf_trail_exec(trail, interpreter);
}

void vf_trail_write(Trail *trail, const char *path, bool surely)
{
    char *whole = g_canonicalize_filename(path, trail->work);
    if (is_nobodys_input(trail, whole) ||
        (!surely && g_hash_table_contains(trail->written, whole))) {
        g_free(whole);
        return;
    }
    VfHash before = surely ? (VfHash){0} : vf_disk_stamp(VF_ASK_CONTENTS, whole);
    g_hash_table_replace(trail->written, whole, surely ? NULL : g_memdup2(&before, sizeof before));
}

/* Leaves in `written` only what the run changed, and returns the folders that hold it. */
static GHashTable *settle_writes(Trail *trail)
{
    GHashTable *folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GHashTableIter each;
    void *path, *before;
    for (g_hash_table_iter_init(&each, trail->written);
         g_hash_table_iter_next(&each, &path, &before);) {
        if (before && vf_hash_equal(*(VfHash *)before, vf_disk_stamp(VF_ASK_CONTENTS, path)))
            g_hash_table_iter_remove(&each);
        else
            g_hash_table_add(folders, g_path_get_dirname(path));
    }
    return folders;
}

/* False if the path is the run's own output, and so no input. */
static bool look_again(const Trail *trail, GHashTable *written_folders, Sighting *sighting,
                       VfResult *result)
{
    g_autofree char *clean = g_hash_table_size(trail->written)
                                 ? g_canonicalize_filename(sighting->path, trail->work)
                                 : NULL;
    if (clean && is_output(trail, clean))
        return false;
    g_autofree char *whole = absolute(trail, sighting->path);
    VfLook before = sighting->look;
    VfLook after = sighting->look = vf_disk_look_now(trail->runner->disk, sighting->ask, whole);
    bool is_same = vf_hash_equal(before.state, after.state);
    bool is_untouched = is_same && vf_hash_equal(before.stamp, after.stamp);
    if (sighting->ask == VF_ASK_LISTING) {
        /* A shared folder may never be at rest, so its result is good for now, and not kept. */
        if (!is_untouched && !(clean && g_hash_table_contains(written_folders, clean)))
            result->life = VF_PASSING;
    } else if (!is_untouched && !result->unsteady) {
        result->unsteady = g_strdup(sighting->path);
    }
    /* A tool that is being rebuilt may fail in ways that it won't once it is whole. */
    if ((before.busy || after.busy) && result->outcome == VF_FAILED)
        result->life = VF_PASSING;
    return true;
}

/* The loader tries dozens of names in folders that it then finds missing. */
static bool is_in_missing_folder(const Trail *trail, const Sighting *sighting)
{
    const char *slash = sighting->look.type == VF_ABSENT ? strrchr(sighting->path, '/') : NULL;
    g_autofree char *folder = slash ? g_strndup(sighting->path, slash - sighting->path) : NULL;
    const Sighting *above =
        folder ? g_hash_table_lookup(trail->seen[VF_ASK_CONTENTS], folder) : NULL;
    return above && above->look.type == VF_ABSENT;
}

void vf_trail_finish(Trail *trail, const VfJob *job, VfResult *result)
{
    g_autoptr(GHashTable) written_folders = settle_writes(trail);
    g_autoptr(GPtrArray) sightings = g_ptr_array_new();
    for (int ask = 0; ask < VF_ASK_COUNT; ask++) {
        GHashTableIter each;
        void *sighting;
        for (g_hash_table_iter_init(&each, trail->seen[ask]);
             g_hash_table_iter_next(&each, NULL, &sighting);)
            if (!is_in_missing_folder(trail, sighting) &&
                look_again(trail, written_folders, sighting, result))
                g_ptr_array_add(sightings, sighting);
    }
    vf_anchor_inputs(trail->runner, job, sightings, result);
}
