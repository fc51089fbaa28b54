/* Records what a run does to files. Each write first records what its outcome depends on. It then
 * either replaces what is at the path, or edits it in place. A call that is sure to fail does
 * neither. */
#include "internal.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/statvfs.h>

enum {
    NEARLY_FULL_BYTES = 1 << 20,
    NEARLY_FULL_FRACTION = 16,
};

/* A path that a call is about to write to. */
typedef struct {
    ResolvedPath path;
    bool is_ignored;
    bool exists;
    struct stat status;
} Target;

static void target_clear(Target *target)
{
    vf_resolved_path_clear(&target->path);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Target, target_clear)

/* Without the ctime, which changes when another name of the file comes or goes. */
static VfHash identity_of(const char *real_path)
{
    struct stat status;
    if (lstat(real_path, &status) != 0)
        return (VfHash){0};

    gint64 fields[] = {(gint64)status.st_ino, status.st_mode & S_IFMT, 0, 0, 0};
    if (!S_ISDIR(status.st_mode)) {
        fields[2] = status.st_size;
        fields[3] = status.st_mtim.tv_sec;
        fields[4] = status.st_mtim.tv_nsec;
    }
    return vf_hash(fields, sizeof fields);
}

Write *vf_find_write(VfTrace *trace, const char *real_path)
{
    Write *write = g_hash_table_lookup(trace->writes, real_path);
    if (write && write->may_be_replaced && !write->is_replaced)
        write->is_replaced = !vf_hash_equal(write->identity_before, identity_of(real_path));
    return write;
}

static Write *get_write(VfTrace *trace, const char *real_path)
{
    Write *write = vf_find_write(trace, real_path);
    if (!write) {
        write = g_new0(Write, 1);
        g_hash_table_insert(trace->writes, g_strdup(real_path), write);
    }
    return write;
}

static Target find_target(VfTrace *trace, const char *path, bool follow)
{
    ResolveFlags flags = follow ? RESOLVE_FOR_WRITE | RESOLVE_FOLLOW : RESOLVE_FOR_WRITE;
    Target target = {.path = vf_resolve_path(trace, path, flags)};
    target.is_ignored = vf_trace_ignores(trace, target.path.real_path);
    target.exists = lstat(target.path.real_path, &target.status) == 0;
    if (vf_trace_is_in_scratch(trace, target.path.real_path))
        trace->writes_scratch = true;
    return target;
}

static bool is_folder(const Target *target)
{
    return target->exists && S_ISDIR(target->status.st_mode);
}

static bool is_file(const Target *target)
{
    return target->exists && S_ISREG(target->status.st_mode);
}

static bool is_nonempty_folder(const Target *target)
{
    if (!is_folder(target))
        return false;
    g_autoptr(GDir) folder = g_dir_open(target->path.real_path, 0, NULL);
    return folder && g_dir_read_name(folder);
}

/* Whether a name can be made or removed depends on its folder's mode. */
static void record_name_and_folder(VfTrace *trace, const Target *target)
{
    if (target->is_ignored)
        return;
    vf_record_access(trace, VF_QUERY_LINK, &target->path);

    /* All other folders are names on the way, which resolving has recorded. */
    if (!strchr(target->path.spelling, '/'))
        vf_record_read(trace, VF_QUERY_EXISTENCE, "");
}

static void log_name_change(VfTrace *trace, const Target *target)
{
    g_autofree char *folder = g_path_get_dirname(target->path.real_path);
    g_autofree char *key = vf_write_log_key(VF_QUERY_LISTING, folder);
    vf_logged_run_add(trace->logged, key, WRITE_CERTAIN);
}

/* A write to a file with several names shows under the others, so its old contents count. */
static void record_other_names(VfTrace *trace, const Target *target)
{
    if (!is_file(target) || target->status.st_nlink == 1)
        return;
    trace->writes_aliases = true;
    vf_record_access(trace, VF_QUERY_CONTENTS, &target->path);
}

static Write *replace(VfTrace *trace, const Target *target)
{
    if (target->is_ignored)
        return NULL;

    Write *write = get_write(trace, target->path.real_path);
    write->may_be_replaced = true;
    write->identity_before = identity_of(target->path.real_path);
    vf_logged_run_add(trace->logged, target->path.real_path, WRITE_CERTAIN);

    /* Paths that led through it now lead elsewhere. */
    if (target->exists && !is_file(target))
        trace->writes_aliases = true;
    return write;
}

static Write *replace_name(VfTrace *trace, const Target *target)
{
    if (!target->is_ignored)
        log_name_change(trace, target);
    return replace(trace, target);
}

static void edit(VfTrace *trace, const Target *target, WriteKind kind)
{
    if (target->is_ignored)
        return;

    Write *write = get_write(trace, target->path.real_path);
    vf_logged_run_add(trace->logged, target->path.real_path, kind);
    if (write->is_replaced || write->is_edited)
        return;

    /* Our own edit must not be taken for the effect of an earlier call, which has failed. */
    write->may_be_replaced = false;
    write->is_edited = true;
    g_autofree char *absolute = vf_path_from(trace->work, target->path.spelling);
    write->before_edit = vf_disk_query_now(trace->tracer->disk, VF_QUERY_STATUS, absolute);
}

static void record_open_for_reading(VfTrace *trace, const char *path, guint64 flags)
{
    VfQuery query = VF_QUERY_CONTENTS;
    if (flags & O_DIRECTORY)
        query = VF_QUERY_EXISTENCE;
    else if (flags & O_PATH)
        query = VF_QUERY_STATUS;

    if (flags & O_NOFOLLOW)
        vf_record_read(trace, VF_QUERY_LINK, path);
    Access *access = vf_record_read(trace, query, path);
    if (access && access->info.type == VF_FOLDER)
        vf_record_links(trace, access, path);
}

static void record_open_for_writing(VfTrace *trace, const char *path, guint64 flags)
{
    g_auto(Target) target = find_target(trace, path, !(flags & O_NOFOLLOW));
    bool can_read = (flags & O_ACCMODE) != O_WRONLY;
    if (can_read && !(flags & O_TRUNC))
        vf_record_access(trace, VF_QUERY_CONTENTS, &target.path);
    else if (!(flags & O_CREAT))
        vf_record_access(trace, VF_QUERY_EXISTENCE, &target.path);
    vf_record_access(trace, VF_QUERY_WRITABLE, &target.path);

    bool creates = !target.exists && (flags & O_CREAT);
    bool can_write = (flags & O_ACCMODE) != O_RDONLY || (flags & O_TRUNC);
    if (!creates && !(can_write && is_file(&target)))
        return;

    record_other_names(trace, &target);
    if (creates && !target.is_ignored)
        log_name_change(trace, &target);

    if (flags & O_TRUNC)
        replace(trace, &target);
    else if (creates || (flags & O_APPEND))
        edit(trace, &target, WRITE_CERTAIN);
    else
        edit(trace, &target, WRITE_POSSIBLE);
}

void vf_record_open(VfTrace *trace, const char *path, guint64 flags)
{
    bool may_write = (flags & O_ACCMODE) != O_RDONLY || (flags & (O_CREAT | O_TRUNC));

    /* O_TMPFILE includes O_DIRECTORY, and makes a file with no name. */
    if (!may_write || (flags & (O_PATH | O_DIRECTORY)))
        record_open_for_reading(trace, path, flags);
    else if ((flags & O_CREAT) && (flags & O_EXCL))
        vf_record_make(trace, path);
    else
        record_open_for_writing(trace, path, flags);
}

void vf_record_edit(VfTrace *trace, const char *path, bool follow)
{
    g_auto(Target) target = find_target(trace, path, follow);
    vf_record_access(trace, VF_QUERY_LINK, &target.path);
    if (!target.exists)
        return;

    vf_record_access(trace, VF_QUERY_WRITABLE, &target.path);
    record_other_names(trace, &target);
    edit(trace, &target, WRITE_POSSIBLE);
}

void vf_record_edit_of_open_file(VfTrace *trace, const char *real_path)
{
    if (!g_hash_table_contains(trace->writes, real_path))
        vf_record_edit(trace, real_path, /*follow=*/false);
}

Write *vf_record_make(VfTrace *trace, const char *path)
{
    /* `mkdir new/` makes "new", and follows no link there. */
    g_autofree char *name = g_strdup(path);
    while (name[1] && g_str_has_suffix(name, "/"))
        name[strlen(name) - 1] = '\0';

    g_auto(Target) target = find_target(trace, name, /*follow=*/false);
    record_name_and_folder(trace, &target);
    return target.exists ? NULL : replace_name(trace, &target);
}

void vf_check_free_space(VfTrace *trace, const char *real_path)
{
    struct statvfs space;
    if (statvfs(real_path, &space) != 0 || space.f_blocks == 0)
        return;

    guint64 total_bytes = (guint64)space.f_blocks * space.f_frsize;
    guint64 free_bytes = (guint64)space.f_bavail * space.f_frsize;
    if (free_bytes < MIN(NEARLY_FULL_BYTES, total_bytes / NEARLY_FULL_FRACTION))
        trace->report.disk_was_full = true;
    if (space.f_files > 0 && space.f_favail == 0)
        trace->report.disk_was_full = true;
}

static void record_emptiness(VfTrace *trace, const Target *target)
{
    if (is_folder(target))
        vf_record_access(trace, VF_QUERY_LISTING, &target->path);
}

void vf_record_remove(VfTrace *trace, const char *path)
{
    g_auto(Target) target = find_target(trace, path, /*follow=*/false);
    record_name_and_folder(trace, &target);
    record_emptiness(trace, &target);
    if (!target.exists || is_nonempty_folder(&target))
        return;

    /* A tool that has filled the disk removes its output, which hides the evidence. */
    vf_check_free_space(trace, target.path.real_path);
    replace_name(trace, &target);
}

/* What is at the source is about to show under another name. */
static void record_source(VfTrace *trace, const Target *source)
{
    record_name_and_folder(trace, source);
    if (is_file(source))
        vf_record_access(trace, VF_QUERY_CONTENTS, &source->path);
}

static void move_away(VfTrace *trace, const Target *source)
{
    Write *write = replace_name(trace, source);
    if (write && !write->is_replaced)
        write->moves_folder = is_folder(source);
}

static bool can_rename(const Target *source, const Target *destination, guint64 flags)
{
    if (!source->exists)
        return false;
    if (flags & RENAME_EXCHANGE)
        return destination->exists;
    if (!destination->exists)
        return true;
    if (flags & RENAME_NOREPLACE)
        return false;
    return is_folder(source) == is_folder(destination) && !is_nonempty_folder(destination);
}

void vf_record_rename(VfTrace *trace, const char *from, const char *to, guint64 flags)
{
    g_auto(Target) source = find_target(trace, from, /*follow=*/false);
    g_auto(Target) destination = find_target(trace, to, /*follow=*/false);
    record_source(trace, &source);

    if (flags & RENAME_EXCHANGE)
        record_source(trace, &destination);
    else if ((flags & RENAME_NOREPLACE) || is_folder(&source))
        record_name_and_folder(trace, &destination);
    vf_record_access(trace, VF_QUERY_WRITABLE, &destination.path);
    if (is_folder(&source))
        record_emptiness(trace, &destination);

    if (!can_rename(&source, &destination, flags))
        return;

    move_away(trace, &source);
    if (flags & RENAME_EXCHANGE)
        move_away(trace, &destination);
    else
        replace_name(trace, &destination);
}

void vf_record_hard_link(VfTrace *trace, const char *from, const char *to, bool follow)
{
    g_auto(Target) source = find_target(trace, from, follow);
    record_source(trace, &source);
    vf_record_make(trace, to);

    /* The source's ctime changes, and it can now be written to under the new name. */
    if (source.exists && !source.is_ignored) {
        edit(trace, &source, WRITE_POSSIBLE);
        trace->writes_aliases = true;
    }
}
