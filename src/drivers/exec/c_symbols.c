#include "c_symbols.h"

static const char *const REPLACED[] = {
    "malloc", "calloc",       "realloc",      "aligned_alloc", "strdup", "strndup",
    "free",   "getline",      "getdelim",     "__assert_fail", "atexit", "time",
    "clock",  "gettimeofday", "timespec_get", "clock_gettime", NULL,
};

#define SCANNERS(prefix)                                                                           \
    prefix "scanf", prefix "fscanf", prefix "sscanf", prefix "vscanf", prefix "vfscanf",           \
        prefix "vsscanf"

/* clang-format off */
static const char *const WRAPPED[] = {
    "reallocarray", "posix_memalign", "memalign", "valloc", "pvalloc", "__getdelim",
    "asprintf", "vasprintf", "__asprintf_chk", "__vasprintf_chk", "wcsdup",
    "realpath", "canonicalize_file_name", "getcwd", "get_current_dir_name", "tempnam",
    "backtrace_symbols", "__sched_cpualloc", "__sched_cpufree",
    "scandir", "scandir64", "scandirat", "scandirat64",
    "open_memstream", "open_wmemstream", "fclose",
    SCANNERS(""), SCANNERS("__isoc99_"), SCANNERS("__isoc23_"),
    "argz_create", "argz_create_sep", "argz_add", "argz_add_sep", "argz_append", "argz_insert",
    "argz_replace", "argz_delete", "envz_add", "envz_merge", "envz_remove",
    NULL,
};
/* clang-format on */

void vf_add_rename_pragmas(GString *prelude)
{
    for (const char *const *name = REPLACED; *name; name++)
        g_string_append_printf(prelude, "#pragma redefine_extname %s vf_%s\n", *name, *name);
}

/* An optimiser may drop a call of a builtin such as malloc, and with it a live object. */
void vf_add_no_builtin_options(VfArena *arena, VfList *argv)
{
    for (const char *const *name = REPLACED; *name; name++)
        vf_list_push(arena, argv, vf_arena_printf(arena, "-fno-builtin-%s", *name));
    for (const char *const *name = WRAPPED; *name; name++)
        vf_list_push(arena, argv, vf_arena_printf(arena, "-fno-builtin-%s", *name));
}

void vf_add_wrap_options(VfArena *arena, VfList *argv)
{
    for (const char *const *name = WRAPPED; *name; name++)
        vf_list_push(arena, argv, vf_arena_printf(arena, "-Wl,--wrap=%s", *name));
}

void vf_add_objcopy_options(VfArena *arena, VfList *argv)
{
    for (const char *const *name = REPLACED; *name; name++)
        vf_list_push(arena, argv, vf_arena_printf(arena, "--redefine-sym=%s=vf_%s", *name, *name));
    for (const char *const *name = WRAPPED; *name; name++) {
        vf_list_push(arena, argv,
                     vf_arena_printf(arena, "--redefine-sym=%s=__wrap_%s", *name, *name));
    }
}

/* The names that the IR declares, such as `fclose` in "declare i32 @fclose(ptr)". */
static GHashTable *find_declared(const char *ir)
{
    GHashTable *names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GRegex) declaration =
        g_regex_new("^declare [^@\\n]*@(\\w+)\\(", G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(declaration, ir, 0, &match);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL))
        g_hash_table_add(names, g_match_info_fetch(match, 1));
    return names;
}

void vf_wrap_in_ir(GString *ir)
{
    g_autoptr(GHashTable) declared = find_declared(ir->str);
    for (const char *const *name = WRAPPED; *name; name++) {
        if (!g_hash_table_contains(declared, *name))
            continue;

        /* The first alternative passes over strings, in which a quote is always escaped. */
        g_autofree char *pattern =
            g_strdup_printf("\"[^\"\\n]*\"(*SKIP)(*FAIL)|@%s(?![\\w.$-])", *name);
        g_autoptr(GRegex) use = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
        g_autofree char *wrapper = g_strconcat("@__wrap_", *name, NULL);
        g_autofree char *renamed = g_regex_replace_literal(use, ir->str, -1, 0, wrapper, 0, NULL);
        g_string_assign(ir, renamed);
    }
}
