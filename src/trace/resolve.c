/* Follows a path name by name, as the kernel is about to for the caller.
 *
 * A path is normally stored as the run spelled it, since asking about that spelling later covers
 * each link on the way. That fails if the way leads through something that won't be there later:
 * /proc/self, the scratch folder, or whatever the run has written. Then each name on the way is an
 * input of its own, and the path is stored without its links. */
#include "internal.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

enum {
    MAX_LINKS = 40 /* the kernel's limit */
};

typedef enum {
    RECORD_NOTHING,
    RECORD_LINKS,
    RECORD_ALL_NAMES,
} Recording;

typedef struct {
    VfTrace *trace;
    ResolveFlags flags;
    Recording recording;
    GString *spelling, *real_path; /* of the place that we have reached */
    GString *rest;                 /* what is still to follow */
    bool visits_ignored_path;
} Walk;

static void push_name(GString *path, const char *name)
{
    if (path->len > 0 && path->str[path->len - 1] != '/')
        g_string_append_c(path, '/');
    g_string_append(path, name);
}

/* Only right for a path that has no link in it. */
static void pop_name(GString *path)
{
    const char *slash = strrchr(path->str, '/');
    const char *name = slash ? slash + 1 : path->str;
    if (path->len == 0 || g_str_equal(name, ".."))
        push_name(path, "..");
    else if (slash)
        g_string_truncate(path, MAX(slash - path->str, 1));
    else
        g_string_truncate(path, 0);
}

/* Drops "." and doubled slashes. ".." stays: after a link it doesn't undo the name before. */
static char *tidy(const char *path)
{
    bool has_dot = strstr(path, "./") || g_str_has_suffix(path, ".");
    if (!has_dot && !strstr(path, "//") && !g_str_has_suffix(path, "/"))
        return g_strdup(path);

    GString *tidied = g_string_new(*path == '/' ? "/" : "");
    g_auto(GStrv) names = g_strsplit(path, "/", -1);
    for (char **name = names; *name; name++)
        if (**name && !g_str_equal(*name, "."))
            push_name(tidied, *name);
    return g_string_free(tidied, FALSE);
}

/* Moves the next name from the rest into `name`. False at the end of the path. */
static bool take_name(Walk *walk, char name[PATH_MAX])
{
    size_t slashes = strspn(walk->rest->str, "/");
    size_t length = strcspn(walk->rest->str + slashes, "/");
    g_strlcpy(name, walk->rest->str + slashes, MIN(length + 1, PATH_MAX));
    g_string_erase(walk->rest, 0, (gssize)(slashes + length));
    return length > 0;
}

/* NULL if the place is no link; then `exists` says whether it is there at all. */
static char *read_link(const Walk *walk, bool *exists)
{
    VfTrace *trace = walk->trace;
    const char *path = walk->real_path->str;
    *exists = true;

    bool means_caller = g_str_equal(path, "/proc/self") || g_str_equal(path, "/proc/thread-self");
    if (means_caller && trace->caller)
        return g_strdup_printf("%d", trace->caller);

    bool is_cacheable =
        walk->rest->len > 0 && !walk->visits_ignored_path && !vf_trace_has_written(trace);
    void *known;
    if (is_cacheable && g_hash_table_lookup_extended(trace->folder_links, path, NULL, &known))
        return g_strdup(known);

    char buffer[PATH_MAX];
    ssize_t length = readlink(path, buffer, sizeof buffer);
    *exists = length >= 0 || errno == EINVAL;
    char *target = length > 0 ? g_strndup(buffer, length) : NULL;
    if (is_cacheable && *exists)
        g_hash_table_insert(trace->folder_links, g_strdup(path), g_strdup(target));
    return target;
}

static void record_name(const Walk *walk, bool is_link)
{
    if (walk->recording == RECORD_NOTHING)
        return;
    if (walk->recording == RECORD_LINKS && !is_link)
        return;

    /* What a write asks of its own target depends on the kind of write. */
    bool is_write_target = (walk->flags & RESOLVE_FOR_WRITE) && walk->rest->len == 0;
    if (is_write_target && !is_link)
        return;

    ResolvedPath place = {.spelling = walk->spelling->str, .real_path = walk->real_path->str};
    vf_record_access(walk->trace, VF_QUERY_LINK, &place);
}

static void go_up(Walk *walk)
{
    pop_name(walk->spelling);
    pop_name(walk->real_path);
}

static void follow_link(Walk *walk, const char *target)
{
    go_up(walk);
    if (*target == '/') {
        g_string_assign(walk->spelling, "/");
        g_string_assign(walk->real_path, "/");
    }
    g_string_prepend(walk->rest, target);
}

static void go_down(Walk *walk, const char *name)
{
    push_name(walk->spelling, name);
    push_name(walk->real_path, name);
}

static void walk_path(Walk *walk)
{
    char name[PATH_MAX];
    int links = 0;
    bool exists = true;
    while (take_name(walk, name)) {
        if (g_str_equal(name, "."))
            continue;
        if (g_str_equal(name, "..") && exists) {
            go_up(walk);
            continue;
        }

        go_down(walk, name);
        if (vf_trace_ignores(walk->trace, walk->real_path->str))
            walk->visits_ignored_path = true;
        bool is_last = walk->rest->len == 0;
        if (!exists || (is_last && !(walk->flags & RESOLVE_FOLLOW)))
            continue;

        g_autofree char *target = read_link(walk, &exists);
        record_name(walk, target != NULL);
        if (target && links == MAX_LINKS) {
            exists = false;
        } else if (target) {
            links++;
            follow_link(walk, target);
        }
    }
}

static ResolvedPath resolve(Walk *walk, const char *path)
{
    bool is_absolute = *path == '/';
    walk->spelling = g_string_new(is_absolute ? "/" : "");
    walk->real_path = g_string_new(is_absolute ? "/" : walk->trace->real_work);
    walk->rest = g_string_new(path);

    walk_path(walk);

    vf_string_free(walk->rest);
    return (ResolvedPath){.spelling = g_string_free(walk->spelling, FALSE),
                          .real_path = g_string_free(walk->real_path, FALSE)};
}

ResolvedPath vf_resolve_path(VfTrace *trace, const char *path, ResolveFlags flags)
{
    Walk walk = {.trace = trace, .flags = flags, .recording = RECORD_NOTHING};
    if (flags & RESOLVE_RECORD_LINKS)
        walk.recording = RECORD_LINKS;
    ResolvedPath resolved = resolve(&walk, path);

    /* Nothing is recorded of the usual way into the scratch folder or /dev. */
    if (vf_trace_ignores(trace, resolved.real_path) && vf_trace_ignores(trace, path))
        return resolved;

    if (walk.visits_ignored_path || vf_trace_has_written(trace) || (flags & RESOLVE_FOR_WRITE)) {
        vf_resolved_path_clear(&resolved);
        walk.recording = RECORD_ALL_NAMES;
        return resolve(&walk, path);
    }

    g_free(resolved.spelling);
    resolved.spelling = tidy(path);
    return resolved;
}

void vf_resolved_path_clear(ResolvedPath *resolved)
{
    g_clear_pointer(&resolved->spelling, g_free);
    g_clear_pointer(&resolved->real_path, g_free);
}
