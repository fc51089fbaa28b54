#include "sites.h"

static const char HOOKS[] = "declare i32 @vf_enter(i64)\n"
                            "declare void @vf_at(i32, i64)\n"
                            "declare void @vf_leave(i32)\n"
                            "declare void @vf_leave_main(i32)\n";

/* The instructions that can trap, or can have a frame above them. */
static const char *const STEPS[] = {"call",      "tail",    "notail", "invoke", "load",
                                    "store",     "sdiv",    "udiv",   "srem",   "urem",
                                    "atomicrmw", "cmpxchg", NULL};

typedef struct {
    VfSites *sites;
    GHashTable *metadata; /* N + 1 to the line that defines !N */
    GString *out;
    const char *function; /* the one that we are in, or NULL */
    bool in_tail_call;
} Rewrite;

static void add_site(VfSites *sites, gsize number, const char *function, const char *position)
{
    VfSite *site = VF_NEW(sites->arena, VfSite);
    *site = (VfSite){function, position};
    g_hash_table_insert(sites->by_number, GSIZE_TO_POINTER(number), site);
}

const VfSite *vf_sites_find(const VfSites *sites, guint64 number)
{
    static const VfSite unknown = {0};
    const VfSite *site = g_hash_table_lookup(sites->by_number, GSIZE_TO_POINTER(number));
    return site ? site : &unknown;
}

void vf_sites_add_symbols(VfSites *sites, const char *listing)
{
    g_auto(GStrv) lines = g_strsplit(listing, "\n", 0);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) words = g_strsplit(*line, " ", 0); /* name, type, address */
        if (g_strv_length(words) >= 3 && strchr("tTW", words[1][0]))
            add_site(sites, g_ascii_strtoull(words[2], NULL, 16),
                     vf_arena_strdup(sites->arena, words[0]), NULL);
    }
}

static const char *after(const char *line, const char *label)
{
    const char *at = line ? strstr(line, label) : NULL;
    return at ? at + strlen(label) : NULL;
}

static void *metadata_key(const char *digits)
{
    return GSIZE_TO_POINTER(g_ascii_strtoull(digits, NULL, 10) + 1);
}

static const char *follow(const Rewrite *rewrite, const char *line, const char *label)
{
    const char *digits = after(line, label);
    return digits ? g_hash_table_lookup(rewrite->metadata, metadata_key(digits)) : NULL;
}

/* Reads up to the closing quote. LLVM spells an odd byte as \XX, and a backslash as two. */
static char *unescape(VfArena *arena, const char *text)
{
    char *plain = vf_arena_strndup(arena, text, strcspn(text, "\"")), *to = plain;
    for (const char *from = plain; *from; from++) {
        if (from[0] == '\\' && g_ascii_isxdigit(from[1]) && g_ascii_isxdigit(from[2])) {
            *to++ = g_ascii_xdigit_value(from[1]) * 16 + g_ascii_xdigit_value(from[2]);
            from += 2;
        } else {
            from += from[0] == '\\' && from[1] == '\\';
            *to++ = *from;
        }
    }
    *to = '\0';
    return plain;
}

static const char *find_position(const Rewrite *rewrite, const char *line)
{
    const char *place = follow(rewrite, line, "!dbg !");
    const char *digits = after(place, "line: ");
    const char *file = follow(rewrite, place, "file: !");
    if (!file)
        file = follow(rewrite, follow(rewrite, place, "scope: !"), "file: !");
    const char *name = after(file, "filename: \"");
    if (!digits || !name)
        return NULL;
    VfArena *arena = rewrite->sites->arena;
    return vf_arena_printf(arena, "%s:%.*s", basename(unescape(arena, name)),
                           (int)strspn(digits, "0123456789"), digits);
}

static guint number_site(Rewrite *rewrite, const char *position)
{
    guint number = g_hash_table_size(rewrite->sites->by_number) + 1;
    add_site(rewrite->sites, number, rewrite->function, position);
    return number;
}

/* `[%name =] opcode ...` */
static const char *find_opcode(VfArena *arena, const char *line)
{
    line += strspn(line, " ");
    const char *start = *line == '%' ? after(line, " = ") : line;
    return start ? vf_arena_strndup(arena, start, strcspn(start, " ")) : "";
}

static void put_hook_before(Rewrite *rewrite, const char *line)
{
    const char *opcode = find_opcode(rewrite->sites->arena, line);
    bool is_tail_call = g_str_equal(opcode, "musttail");
    if (is_tail_call || g_str_equal(opcode, "ret")) {
        /* Nothing may stand between a musttail call and its ret. */
        if (!rewrite->in_tail_call)
            g_string_append_printf(rewrite->out, "  call void @vf_leave%s(i32 %%vf.depth)\n",
                                   g_str_equal(rewrite->function, "main") ? "_main" : "");
        rewrite->in_tail_call = is_tail_call;
    } else if (g_strv_contains(STEPS, opcode)) {
        const char *position = find_position(rewrite, line);
        if (position)
            g_string_append_printf(rewrite->out, "  call void @vf_at(i32 %%vf.depth, i64 %u)\n",
                                   number_site(rewrite, position));
    }
}

static const char *find_function_name(VfArena *arena, const char *line)
{
    const char *name = after(line, "@");
    return *name == '"' ? unescape(arena, name + 1)
                        : vf_arena_strndup(arena, name, strcspn(name, "("));
}

GString *vf_sites_instrument(VfSites *sites, const char *ir)
{
    g_auto(GStrv) lines = g_strsplit_set(ir, "\n", 0);
    g_autoptr(GHashTable) metadata = g_hash_table_new(NULL, NULL);
    for (char **line = lines; *line; line++)
        if (**line == '!' && g_ascii_isdigit((*line)[1]))
            g_hash_table_insert(metadata, metadata_key(*line + 1), *line);

    Rewrite rewrite = {sites, metadata, g_string_new("")};
    for (char **line = lines; *line; line++) {
        if (**line == '}')
            rewrite.function = NULL;
        else if (rewrite.function && **line == ' ')
            put_hook_before(&rewrite, *line);
        g_string_append_printf(rewrite.out, "%s\n", *line);
        if (!g_str_has_prefix(*line, "define ") || !strchr(*line, '@') || !line[1])
            continue;
        rewrite.function = find_function_name(sites->arena, *line);
        guint site = number_site(&rewrite, find_position(&rewrite, *line));
        if (line[1][0] != ' ') /* the first block has a label */
            g_string_append_printf(rewrite.out, "%s\n", *++line);
        g_string_append_printf(rewrite.out, "  %%vf.depth = call i32 @vf_enter(i64 %u)\n", site);
    }
    return g_string_append(rewrite.out, HOOKS);
}
