/* fnmatch matches one name. What git adds to it is here: anchors, "**" and the trailing slash. */
#include "glob.h"

#include <fnmatch.h>
#include <string.h>

#define ANY_NAMES "**"

/* `start` is at a '['. Returns the ']' that closes the class, or NULL. */
static const char *class_end(const char *start)
{
    const char *at = start + 1;
    if (*at == '!' || *at == '^')
        at++;

    /* A ']' that comes first is a member of the class, as in "[]x]". */
    if (*at == ']')
        at++;

    for (; *at && *at != ']'; at++) {
        const char *bracket = strchr(at, ']');
        bool starts_named_class = /* such as [:alpha:] */
            g_str_has_prefix(at, "[:") && bracket && bracket > at + 2 && bracket[-1] == ':';
        if (*at == '\\' && at[1])
            at++;
        else if (starts_named_class)
            at = bracket;
    }
    return *at ? at : NULL;
}

const char *vf_glob_find(const char *text, char wanted)
{
    for (const char *at = text; *at; at++) {
        if (*at == wanted)
            return at;

        if (*at == '\\' && at[1])
            at++;
        else if (*at == '[' && class_end(at))
            at = class_end(at);
    }
    return NULL;
}

static void add_part(VfArena *arena, VfGlob *glob, const char *text, size_t length)
{
    bool is_only_stars = strspn(text, "*") >= length;
    if (is_only_stars && length >= 2)
        vf_list_push(arena, &glob->parts, ANY_NAMES);
    else
        vf_list_push(arena, &glob->parts, vf_arena_strndup(arena, text, length));
}

static void add_parts(VfArena *arena, VfGlob *glob, const char *text)
{
    const char *start = text;
    for (const char *at = text; *at; at++) {
        bool is_escaped_slash = g_str_has_prefix(at, "\\/");
        if (*at == '/' || is_escaped_slash) {
            add_part(arena, glob, start, at - start);
            if (is_escaped_slash)
                at++;
            start = at + 1;
        } else if (*at == '\\' && at[1]) {
            at++;
        } else if (*at == '[' && class_end(at)) {
            at = class_end(at);
        }
    }
    add_part(arena, glob, start, strlen(start));
}

const VfGlob *vf_glob_parse(VfArena *arena, const char *text)
{
    VfGlob *glob = VF_NEW(arena, VfGlob);

    /* Git has no glob for the top folder. We have "./", and the empty glob in ":variant". */
    bool is_top = !*text || g_str_equal(text, "./");
    char *rest = vf_arena_strdup(arena, is_top ? ANY_NAMES : text);

    glob->folders_only = g_str_has_suffix(rest, "/");
    if (glob->folders_only)
        rest[strlen(rest) - 1] = '\0';

    bool is_anchored = strchr(rest, '/') != NULL;
    if (!is_anchored)
        vf_list_push(arena, &glob->parts, ANY_NAMES);
    else if (g_str_has_prefix(rest, "./"))
        rest += strlen("./");
    else if (*rest == '/')
        rest++;
    add_parts(arena, glob, rest);

    /* At the end, "**" stands for one name or more. */
    glob->matches_all_inside = g_str_equal(glob->parts.at[glob->parts.len - 1], ANY_NAMES);
    if (glob->matches_all_inside)
        vf_list_push(arena, &glob->parts, "*");
    return glob;
}

/* fnmatch takes a '[' that is never closed for a plain character, but git matches nothing. */
static bool has_open_class(const char *part)
{
    for (const char *at = vf_glob_find(part, '['); at; at = vf_glob_find(class_end(at), '['))
        if (!class_end(at))
            return true;
    return false;
}

static bool match_name(const char *part, const char *name)
{
    /* A name such as `a[1].rs` is also its own glob. */
    if (g_str_equal(part, name))
        return true;
    return fnmatch(part, name, 0) == 0 && !has_open_class(part);
}

/* On a mismatch, the latest "**" takes one more name. There is no need to go back to an earlier
 * one, so the time is never exponential. */
static bool match_names(void *const *parts, guint part_count, char *const *names, guint name_count)
{
    guint part = 0;
    guint name = 0;

    /* Where matching resumed after the latest "**". */
    bool can_retry = false;
    guint retry_part = 0;
    guint retry_name = 0;

    while (part < part_count || name < name_count) {
        if (part < part_count && g_str_equal(parts[part], ANY_NAMES)) {
            part++;
            can_retry = true;
            retry_part = part;
            retry_name = name;
        } else if (part < part_count && name < name_count && match_name(parts[part], names[name])) {
            part++;
            name++;
        } else if (can_retry && retry_name < name_count) {
            retry_name++;
            part = retry_part;
            name = retry_name;
        } else {
            return false;
        }
    }
    return true;
}

bool vf_glob_matches(const VfGlob *glob, char *const *names, guint count, bool is_folder)
{
    if (glob->folders_only && !is_folder)
        return false;
    return match_names(glob->parts.at, glob->parts.len, names, count);
}

bool vf_glob_matches_all_inside(const VfGlob *glob, char *const *names, guint count)
{
    if (!glob->matches_all_inside || glob->folders_only)
        return false;
    return match_names(glob->parts.at, glob->parts.len - 1, names, count);
}

bool vf_glob_covers(const char *text, const char *path)
{
    g_autoptr(VfArena) arena = vf_arena_new();
    const VfGlob *glob = vf_glob_parse(arena, text);
    g_auto(GStrv) names = g_strsplit(path, "/", -1);
    guint count = g_strv_length(names);

    for (guint depth = 1; depth <= count; depth++)
        if (vf_glob_matches(glob, names, depth, /*is_folder=*/true))
            return true;
    return vf_glob_matches_all_inside(glob, names, count);
}

/* A glob without a slash is for the file's own name, not for that of a folder above it. */
static bool matches_file(const char *glob, const char *path)
{
    if (strchr(glob, '/'))
        return vf_glob_covers(glob, path);

    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    return fnmatch(glob, name, 0) == 0;
}

bool vf_fits_files(const VfConfig *config, const char *path)
{
    for (guint i = 0; i < config->files.len; i++)
        if (matches_file(config->files.at[i], path))
            return true;
    return false;
}
