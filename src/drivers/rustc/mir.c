#include "mir.h"

#include <string.h>

/* Under -Zmir-include-spans, comments describe each constant operand, and a callee is one:
 *
 *     // + span: a.rs:3:25: 3:28
 *     // + const_: Const { ty: fn(u8, u32) -> u8 {core::num::<impl u8>::pow}, val: Value(…) }
 */
#define SPAN_COMMENT "// + span: "
#define CONSTANT_COMMENT "// + const_: "

enum {
    MAX_FILE_SIZE = 512 << 20
};

struct Mir {
    VfArena *arena;
    GHashTable *callees; /* "2:5: 2:8 name" → VfList of MirCallee */
};

/* 1 for an opening bracket, -1 for a closing one, else 0. The `>` of `->` is not a bracket. */
static int depth_change(const char *at)
{
    if (*at == '>' && at[-1] == '-')
        return 0;
    if (strchr("([{<", *at))
        return 1;
    if (strchr(")]}>", *at))
        return -1;
    return 0;
}

/* Splits `text` in place at each `separator` outside brackets. The last part ends at the first
 * closing bracket that has no opening one. There is always at least one part. */
static VfList split(VfArena *arena, char *text, const char *separator)
{
    VfList parts = {0};
    vf_list_push(arena, &parts, text);

    int depth = 0;
    for (; *text; text++) {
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

/* The name of a type's outermost constructor: "Vec" for `alloc::vec::Vec<T>`, "slice" for `[T]`. */
static const char *type_head(VfArena *arena, char *type)
{
    if (*type == '[') {
        bool has_length = split(arena, type + 1, ";").len > 1;
        return has_length ? "array" : "slice";
    }
    if (*type == '*')
        return g_str_has_prefix(type, "*mut") ? "mut_ptr" : "const_ptr";

    /* `(dyn Any + Send)` is named after its first trait. */
    if (*type == '(')
        type++;
    if (g_str_has_prefix(type, "dyn "))
        type += strlen("dyn ");

    type[strcspn(type, " <()>")] = '\0';
    const char *colon = strrchr(type, ':');
    return vf_arena_strdup(arena, colon ? colon + 1 : type);
}

/* The head of the self type in `steps`, the part of a path before the function's name. Returns NULL
 * for `<T as Trait>`. */
static const char *self_type_head(VfArena *arena, VfList steps)
{
    char *last = steps.at[steps.len - 1];

    /* core::num::<impl u8> */
    if (g_str_has_prefix(last, "<impl "))
        return type_head(arena, last + strlen("<impl "));
    /* std::string::String */
    if (*last != '<')
        return type_head(arena, last);
    /* std::option::Option::<T> */
    if (steps.len > 1)
        return type_head(arena, steps.at[steps.len - 2]);

    /* <[T]> or <T as Trait> */
    bool names_trait = split(arena, last + 1, " as ").len > 1;
    return names_trait ? NULL : type_head(arena, last + 1);
}

static void add_callee(Mir *mir, const char *key, MirCallee callee)
{
    VfList *callees = g_hash_table_lookup(mir->callees, key);
    if (!callees) {
        callees = VF_NEW(mir->arena, VfList);
        g_hash_table_insert(mir->callees, (void *)key, callees);
    }

    for (guint i = 0; i < callees->len; i++) {
        const MirCallee *other = callees->at[i];
        if (g_str_equal(other->head, callee.head))
            return;
    }

    MirCallee *copy = VF_NEW(mir->arena, MirCallee);
    *copy = callee;
    vf_list_push(mir->arena, callees, copy);
}

/* Counts the arguments in `<'a, T, 3>` that are not lifetimes. */
static guint count_generic_args(VfArena *arena, char *bracketed)
{
    VfList args = split(arena, bracketed + 1, ", ");
    guint count = 0;
    for (guint i = 0; i < args.len; i++) {
        const char *arg = args.at[i];
        if (*arg != '\'')
            count++;
    }
    return count;
}

/* path = self-type "::" name ("::<" args ">")? */
static void read_path(Mir *mir, const char *range, char *path)
{
    MirCallee callee = {0};
    VfList steps = split(mir->arena, path, "::");
    char *last = steps.at[steps.len - 1];
    if (*last == '<') {
        callee.own_args = count_generic_args(mir->arena, last);
        steps.len--;
    }
    if (steps.len < 2)
        return;

    const char *name = steps.at[steps.len - 1];
    steps.len--;
    callee.head = self_type_head(mir->arena, steps);
    if (callee.head)
        add_callee(mir, vf_arena_printf(mir->arena, "%s %s", range, name), callee);
}

/* Finds the PATH of a constant or of a function in its comment, or returns NULL:
 *
 *     Const { ty: u32, val: Unevaluated(PATH, […], …) }
 *     Const { ty: fn() -> T {PATH}, val: Value(…) }
 */
static char *find_path(VfArena *arena, char *line)
{
    static const char before_constant[] = ", val: Unevaluated(";
    char *constant = strstr(line, before_constant);
    if (constant)
        return split(arena, constant + strlen(before_constant), ", ").at[0];

    char *closing_brace = strstr(line, "}, val: Value(");
    if (!closing_brace)
        return NULL;

    int depth = 0;
    for (char *at = closing_brace; at > line; at--) {
        if (*at == '}')
            depth++;
        else if (*at == '{')
            depth--;
        if (depth == 0)
            return at + 1;
    }
    return NULL;
}

/* The "2:5: 2:8" that ends a span's line. The file's name may hold colons, so this goes back from
 * the end to the fourth one. */
static const char *find_range(const char *line)
{
    const char *at = line + strlen(line);
    int colons = 0;
    while (at > line && colons < 4) {
        at--;
        if (*at == ':')
            colons++;
    }
    return at + 1;
}

static void read_body(Mir *mir, char *text)
{
    const char *range = "";
    while (text) {
        char *line = strsep(&text, "\n");
        line += strspn(line, " ");

        if (g_str_has_prefix(line, SPAN_COMMENT)) {
            range = find_range(line);
        } else if (g_str_has_prefix(line, CONSTANT_COMMENT)) {
            char *path = find_path(mir->arena, line);
            if (path)
                read_path(mir, range, path);
        }
    }
}

Mir *mir_index(VfArena *arena, const char *folder)
{
    Mir *mir = VF_NEW(arena, Mir);
    *mir = (Mir){.arena = arena, .callees = g_hash_table_new(g_str_hash, g_str_equal)};

    g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
    if (!files)
        return mir;

    /* rustc writes one file for each body. */
    for (const char *name = g_dir_read_name(files); name; name = g_dir_read_name(files)) {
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
