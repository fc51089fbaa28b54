/* Instruments LLVM IR. The lines marked + are those that we add:
 *
 *       define i32 @f(i32 %0) !dbg !10 {
 *     +   %vf.depth = call i32 @vf_enter(i64 1)
 *     +   call void @vf_at(i32 %vf.depth, i64 2)
 *         %2 = call i32 @g(i32 %0), !dbg !14
 *     +   call void @vf_leave(i32 %vf.depth)
 *         ret i32 %2, !dbg !15
 *       }
 *
 * We rewrite the IR as text because libLLVM's C API would tie the driver to one release of LLVM:
 * the library that it links must read what the user's clang writes, and write what their lli reads.
 * The few forms of line that we look at change rarely, and all others are copied as they are. */
#include "sites.h"

#include <string.h>

static const char HOOK_DECLARATIONS[] = "declare i32 @vf_enter(i64)\n"
                                        "declare void @vf_at(i32, i64)\n"
                                        "declare void @vf_leave(i32)\n"
                                        "declare void @vf_leave_main(i32)\n";

/* The first words of the instructions that can trap or make a call. Each of those gets a site. */
static const char *const TRACKED_OPCODES[] = {"call",      "tail",    "notail", "invoke", "load",
                                              "store",     "sdiv",    "udiv",   "srem",   "urem",
                                              "atomicrmw", "cmpxchg", NULL};

typedef struct {
    VfSites *sites;
    GHashTable *metadata; /* metadata_key(N) → the line that defines !N */
    GString *out;
    const char *function;  /* the one that we are in, or NULL */
    bool follows_musttail; /* the next `ret` belongs to a musttail call */
} Rewrite;

static void add_site(VfSites *sites, gsize number, const char *function, const char *position)
{
    VfSite *site = VF_NEW(sites->arena, VfSite);
    *site = (VfSite){.function = function, .position = position};
    g_hash_table_insert(sites->by_number, GSIZE_TO_POINTER(number), site);
}

const VfSite *vf_sites_find(const VfSites *sites, guint64 number)
{
    static const VfSite unknown = {0};
    const VfSite *site = g_hash_table_lookup(sites->by_number, GSIZE_TO_POINTER(number));
    return site ? site : &unknown;
}

/* Each line is "NAME TYPE ADDRESS SIZE", as in "main T 401126 1f". */
void vf_sites_add_symbols(VfSites *sites, const char *listing)
{
    g_auto(GStrv) lines = g_strsplit(listing, "\n", 0);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) words = g_strsplit(*line, " ", 0);
        if (g_strv_length(words) < 3)
            continue;

        /* The types of local, global and weak functions. */
        bool is_function = strchr("tTW", words[1][0]) != NULL;
        if (is_function) {
            guint64 address = g_ascii_strtoull(words[2], NULL, 16);
            add_site(sites, address, vf_arena_strdup(sites->arena, words[0]), NULL);
        }
    }
}

/* NULL if `line` is NULL or lacks the label. */
static const char *text_after(const char *line, const char *label)
{
    const char *found = line ? strstr(line, label) : NULL;
    return found ? found + strlen(label) : NULL;
}

static void *metadata_key(const char *digits)
{
    return GSIZE_TO_POINTER(g_ascii_strtoull(digits, NULL, 10) + 1);
}

/* The line that defines the metadata whose number follows `label`, or NULL. */
static const char *follow_reference(const Rewrite *rewrite, const char *line, const char *label)
{
    const char *digits = text_after(line, label);
    if (!digits)
        return NULL;
    return g_hash_table_lookup(rewrite->metadata, metadata_key(digits));
}

/* Reads a string up to its closing quote. LLVM spells a special byte as \XX, and a backslash as
 * two. */
static char *unescape(VfArena *arena, const char *text)
{
    char *plain = vf_arena_strndup(arena, text, strcspn(text, "\""));
    char *to = plain;
    const char *from = plain;
    while (*from) {
        if (from[0] == '\\' && g_ascii_isxdigit(from[1]) && g_ascii_isxdigit(from[2])) {
            *to = g_ascii_xdigit_value(from[1]) * 16 + g_ascii_xdigit_value(from[2]);
            from += 3;
        } else if (from[0] == '\\' && from[1] == '\\') {
            *to = '\\';
            from += 2;
        } else {
            *to = *from;
            from++;
        }
        to++;
    }
    *to = '\0';
    return plain;
}

/* The FILE:LINE of an instruction or a function, or NULL. Its `!dbg` leads to one of the first two:
 *
 *     !14 = !DILocation(line: 3, column: 12, scope: !10)
 *     !10 = distinct !DISubprogram(name: "f", scope: !1, file: !1, line: 1, …)
 *     !1 = !DIFile(filename: "a.c", directory: "…")
 */
static const char *find_position(const Rewrite *rewrite, const char *line)
{
    const char *location = follow_reference(rewrite, line, "!dbg !");
    const char *file = follow_reference(rewrite, location, "file: !");
    if (!file) {
        const char *scope = follow_reference(rewrite, location, "scope: !");
        file = follow_reference(rewrite, scope, "file: !");
    }

    const char *digits = text_after(location, "line: ");
    const char *file_name = text_after(file, "filename: \"");
    if (!digits || !file_name)
        return NULL;

    VfArena *arena = rewrite->sites->arena;
    return vf_arena_printf(arena, "%s:%.*s", basename(unescape(arena, file_name)),
                           (int)strspn(digits, "0123456789"), digits);
}

/* Adds a site in the current function, and returns its number. 0 is left to mean "unknown". */
static guint new_site(Rewrite *rewrite, const char *position)
{
    guint number = g_hash_table_size(rewrite->sites->by_number) + 1;
    add_site(rewrite->sites, number, rewrite->function, position);
    return number;
}

/* instruction = ("%" name " = ")? opcode operands */
static const char *find_opcode(VfArena *arena, const char *line)
{
    const char *start = line + strspn(line, " ");
    if (*start == '%')
        start = text_after(start, " = ");
    if (!start)
        return "";
    return vf_arena_strndup(arena, start, strcspn(start, " "));
}

static void put_leave_hook(Rewrite *rewrite)
{
    const char *hook = g_str_equal(rewrite->function, "main") ? "vf_leave_main" : "vf_leave";
    g_string_append_printf(rewrite->out, "  call void @%s(i32 %%vf.depth)\n", hook);
}

static void put_site_hook(Rewrite *rewrite, const char *line)
{
    const char *position = find_position(rewrite, line);
    if (!position)
        return;

    guint site = new_site(rewrite, position);
    g_string_append_printf(rewrite->out, "  call void @vf_at(i32 %%vf.depth, i64 %u)\n", site);
}

static void put_hook_before(Rewrite *rewrite, const char *line)
{
    const char *opcode = find_opcode(rewrite->sites->arena, line);
    bool is_musttail = g_str_equal(opcode, "musttail");

    if (is_musttail || g_str_equal(opcode, "ret")) {
        /* Nothing may stand between a musttail call and its `ret`, so the hook goes before both. */
        if (!rewrite->follows_musttail)
            put_leave_hook(rewrite);
        rewrite->follows_musttail = is_musttail;
    } else if (g_strv_contains(TRACKED_OPCODES, opcode)) {
        put_site_hook(rewrite, line);
    }
}

/* From `define i32 @name(…` or `define i32 @"name"(…`. */
static const char *find_function_name(VfArena *arena, const char *line)
{
    const char *name = text_after(line, "@");
    if (*name == '"')
        return unescape(arena, name + 1);
    return vf_arena_strndup(arena, name, strcspn(name, "("));
}

static void copy_line(Rewrite *rewrite, const char *line)
{
    g_string_append_printf(rewrite->out, "%s\n", line);
}

/* Copies a `define` line, and adds the hook that enters the function. Returns how many lines it has
 * copied. */
static guint start_function(Rewrite *rewrite, const char *line, const char *next_line)
{
    rewrite->function = find_function_name(rewrite->sites->arena, line);
    guint site = new_site(rewrite, find_position(rewrite, line));
    copy_line(rewrite, line);

    /* Instructions are indented and labels are not. The hook goes after the first block's label. */
    bool has_label = next_line[0] != ' ';
    if (has_label)
        copy_line(rewrite, next_line);

    g_string_append_printf(rewrite->out, "  %%vf.depth = call i32 @vf_enter(i64 %u)\n", site);
    return has_label ? 2 : 1;
}

/* Copies the first of `lines`, or the first two, with their hooks. Returns how many. */
static guint rewrite_next(Rewrite *rewrite, char **lines)
{
    const char *line = lines[0];
    const char *next_line = lines[1];
    if (g_str_has_prefix(line, "define ") && strchr(line, '@') && next_line)
        return start_function(rewrite, line, next_line);

    if (line[0] == '}')
        rewrite->function = NULL;
    else if (rewrite->function && line[0] == ' ')
        put_hook_before(rewrite, line);
    copy_line(rewrite, line);
    return 1;
}

static GHashTable *index_metadata(char **lines)
{
    GHashTable *metadata = g_hash_table_new(NULL, NULL);
    for (; *lines; lines++) {
        char *line = *lines;
        if (line[0] == '!' && g_ascii_isdigit(line[1]))
            g_hash_table_insert(metadata, metadata_key(line + 1), line);
    }
    return metadata;
}

GString *vf_sites_instrument(VfSites *sites, const char *ir)
{
    g_auto(GStrv) lines = g_strsplit_set(ir, "\n", 0);
    g_autoptr(GHashTable) metadata = index_metadata(lines);
    Rewrite rewrite = {.sites = sites, .metadata = metadata, .out = g_string_new("")};

    char **rest = lines;
    while (*rest)
        rest += rewrite_next(&rewrite, rest);

    return g_string_append(rewrite.out, HOOK_DECLARATIONS);
}
