#include "mir.h"

#include <string.h>

enum {
    MAX_FILE_SIZE = 512 << 20
};

struct Mir {
    VfArena *arena;
    GHashTable *callees; /* "2:5: 2:8 name" → VfList of MirCallee */
};

static int depth_change(const char *at)
{
    if (*at == '>' && at[-1] == '-')
        return 0;
    return (strchr("([{<", *at) != NULL) - (strchr(")]}>", *at) != NULL);
}

/* Cuts `text` up in place at each `separator` outside brackets, and at a bracket that it didn't
 * open. */
static VfList split(VfArena *arena, char *text, const char *separator)
{
    VfList parts = {0};
    vf_list_push(arena, &parts, text);
    for (int depth = 0; *text; text++) {
        depth += depth_change(text);
        if (depth < 0) {
            *text = '\0';
            break;
        }
        if (depth == 0 && g_str_has_prefix(text, separator)) {
            *text = '\0';
            text += strlen(separator) - 1;
            vf_list_push(arena, &parts, text + 1);
        }
    }
    return parts;
}

static const char *head_of(VfArena *arena, char *type)
{
    if (*type == '[')
        return split(arena, type + 1, ";").len > 1 ? "array" : "slice";
    if (*type == '*')
        return g_str_has_prefix(type, "*mut") ? "mut_ptr" : "const_ptr";
    type += *type == '(';
    type += g_str_has_prefix(type, "dyn ") ? strlen("dyn ") : 0;
    type[strcspn(type, " <()>")] = '\0';
    const char *colon = strrchr(type, ':');
    return vf_arena_strdup(arena, colon ? colon + 1 : type);
}

/* holder = "<impl " type ">" | "<" type ">" | name ("::<" args ">")?  NULL for `<T as Trait>`. */
static const char *read_holder(VfArena *arena, VfList steps)
{
    char *step = steps.at[steps.len - 1];
    if (g_str_has_prefix(step, "<impl "))
        return head_of(arena, step + strlen("<impl "));
    if (*step != '<')
        return head_of(arena, step);
    if (steps.len > 1)
        return head_of(arena, steps.at[steps.len - 2]);
    return split(arena, step + 1, " as ").len > 1 ? NULL : head_of(arena, step + 1);
}

static void add_callee(Mir *mir, const char *key, MirCallee callee)
{
    VfList *known = g_hash_table_lookup(mir->callees, key);
    if (!known) {
        known = VF_NEW(mir->arena, VfList);
        g_hash_table_insert(mir->callees, (void *)key, known);
    }
    for (guint i = 0; i < known->len; i++)
        if (g_str_equal(((const MirCallee *)known->at[i])->head, callee.head))
            return;
    MirCallee *copy = VF_NEW(mir->arena, MirCallee);
    *copy = callee;
    vf_list_push(mir->arena, known, copy);
}

/* path = holder "::" name ("::<" args ">")? */
static void read_path(Mir *mir, const char *place, char *path)
{
    VfList steps = split(mir->arena, path, "::");
    MirCallee callee = {0};
    if (*(char *)steps.at[steps.len - 1] == '<') {
        VfList args = split(mir->arena, (char *)steps.at[--steps.len] + 1, ", ");
        for (guint i = 0; i < args.len; i++)
            callee.own_args += *(char *)args.at[i] != '\'';
    }
    if (steps.len < 2)
        return;
    const char *name = steps.at[--steps.len];
    callee.head = read_holder(mir->arena, steps);
    if (callee.head)
        add_callee(mir, vf_arena_printf(mir->arena, "%s %s", place, name), callee);
}

/* "ty: fn() -> T {" path "}, val: Value(…"  or  "ty: T, val: Unevaluated(" path ", [" … */
static char *find_path(VfArena *arena, char *line)
{
    static const char constant[] = ", val: Unevaluated(";
    char *at = strstr(line, constant);
    if (at)
        return split(arena, at + strlen(constant), ", ").at[0];
    at = strstr(line, "}, val: Value(");
    for (int depth = 0; at && at > line; at--) {
        depth += (*at == '}') - (*at == '{');
        if (depth == 0)
            return at + 1;
    }
    return NULL;
}

/* The "2:5: 2:8" that ends a line, whatever the file's name is. */
static const char *find_place(const char *line)
{
    const char *at = strchr(line, '\0');
    for (int colons = 0; at > line && colons < 4;)
        colons += *--at == ':';
    return at + 1;
}

static void read_body(Mir *mir, char *text)
{
    const char *place = "";
    while (text) {
        char *line = strsep(&text, "\n");
        line += strspn(line, " ");
        if (g_str_has_prefix(line, "// + span: "))
            place = find_place(line);
        char *path = g_str_has_prefix(line, "// + const_: ") ? find_path(mir->arena, line) : NULL;
        if (path)
            read_path(mir, place, path);
    }
}

Mir *mir_index(VfArena *arena, const char *folder)
{
    Mir *mir = VF_NEW(arena, Mir);
    *mir = (Mir){arena, g_hash_table_new(g_str_hash, g_str_equal)};
    g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
    for (const char *name; files && (name = g_dir_read_name(files));) {
        if (!g_str_has_suffix(name, ".built.after.mir"))
            continue;
        g_autofree char *path = vf_path_join(folder, name);
        g_autoptr(GString) text = vf_read_file(path, MAX_FILE_SIZE, NULL);
        if (text)
            read_body(mir, text->str);
    }
    return mir;
}

void mir_free(Mir *mir)
{
    g_hash_table_unref(mir->callees);
}

VfList mir_callees(const Mir *mir, Span span, const char *name)
{
    g_autofree char *key = g_strdup_printf("%d:%d: %d:%d %s", span.line, span.column, span.end_line,
                                           span.end_column, name);
    const VfList *callees = g_hash_table_lookup(mir->callees, key);
    return callees ? *callees : (VfList){0};
}
