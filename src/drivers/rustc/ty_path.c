/* The types that name a definition: by its path, as a parameter, or by its DefId. */
#include "ty_reader.h"

#include <stdlib.h>
#include <string.h>

/* Stands between a parameter's name and its index, as in `T/#0`. */
#define PARAM_INDEX_MARK "/#"

static void read_def_id(TyReader *reader, Ty *ty)
{
    const char *start = reader->at;
    if (!reader_eat(reader, "DefId("))
        return;

    reader_leave_bracket(reader);
    ty->def = def_id_read(reader->arena, start);
}

/* Since 1.96, an alias has its kind among its fields: `kind: Opaque { def_id: … }`. */
static void read_alias_kind(TyReader *reader, Ty *ty)
{
    if (reader_eat(reader, "Opaque { def_id: "))
        ty->kind = TY_OPAQUE;
    else if (reader_eat(reader, "Projection { def_id: "))
        ty->kind = TY_PROJECTION;
    else
        return;

    read_def_id(reader, ty);
    reader_leave_bracket(reader);
}

/* Reads a field if it is a DefId, a list of types or an alias's kind. */
static void read_field(TyReader *reader, Ty *ty)
{
    if (reader_eat(reader, "def_id: ") || reader_eat(reader, "def: ") || *reader->at == 'D')
        read_def_id(reader, ty);
    else if (reader_eat(reader, "args: [") || reader_eat(reader, "[") ||
             reader_eat(reader, "term: Term::Ty("))
        ty_read_list(reader, ty);
    else if (reader_eat(reader, "kind: "))
        read_alias_kind(reader, ty);
}

/* Reads what is inside the outer brackets of either of these, and skips the fields that it doesn't
 * know:
 *
 *     FnDef(DefId(0:3 ~ fixture[77df]::f), [u8])
 *     AliasTy { args: [T/#0], def_id: DefId(2:9914 ~ core[c1f1]::…::Iterator::Item), .. }
 */
void ty_read_def_and_args(TyReader *reader, Ty *ty)
{
    const char *start = reader->at;
    do {
        read_field(reader, ty);
        reader_skip_to(reader, ",");
    } while (reader_eat(reader, ", "));
    reader_leave_bracket(reader);

    if (!ty->def.path)
        reader_set_unknown(reader, ty, start);
}

static void read_param_index(TyReader *reader, Ty *ty)
{
    const char *digits = reader_take(reader, strspn(reader->at, "0123456789"));
    ty->kind = TY_PARAM;
    ty->index = (int)strtol(digits, NULL, 10);
}

/* An `impl Trait` parameter is named by its source text: `impl Fn(u8) + Send/#1`. */
void ty_read_impl_param(TyReader *reader, Ty *ty)
{
    const char *start = reader->at;
    const char *end = strstr(start, PARAM_INDEX_MARK);
    if (!end) {
        reader_set_unknown(reader, ty, start);
        return;
    }

    ty->name = vf_arena_printf(reader->arena, "impl %.*s", (int)(end - start), start);
    reader->at = end + strlen(PARAM_INDEX_MARK);
    read_param_index(reader, ty);
}

static bool is_name_character(char c)
{
    bool is_ascii = (guchar)c < 0x80;
    return !is_ascii || g_ascii_isalnum(c) || c == '_' || c == '#';
}

/* step = "<" impl-header ">" | "{" kind "#" number "}" | name ("<" list)?
 *
 * Appends the step to `path`. Only the arguments of a path's last step are kept. */
static void read_step(TyReader *reader, Ty *ty, GString *path)
{
    ty->args = (VfList){0};
    if (reader_eat(reader, "<")) {
        reader_leave_bracket(reader);
        g_string_append(path, "{impl}");
        return;
    }

    reader_eat(reader, "r#");
    const char *start = reader->at;
    if (reader_eat(reader, "{"))
        reader_leave_bracket(reader);
    while (is_name_character(*reader->at))
        reader->at++;
    g_string_append_len(path, start, reader->at - start);

    if (reader_eat(reader, "<"))
        ty_read_list(reader, ty);
}

static bool is_primitive(const char *name)
{
    static const char *const names[] = {
        "bool", "char", "str", "i8",   "i16",   "i32", "i64", "i128", "isize", "u8",
        "u16",  "u32",  "u64", "u128", "usize", "f32", "f64", "!",    NULL,
    };
    return g_strv_contains(names, name);
}

/* The type of a constant ends as a path in an expression does: `Option::<u8>`. In the middle of a
 * path, `::<…>` is a step. */
static bool is_at_last_args(const TyReader *reader)
{
    TyReader ahead = *reader;
    bool has_bracket = reader_eat(&ahead, "<");
    if (!has_bracket)
        return false;

    reader_leave_bracket(&ahead);
    return !g_str_has_prefix(ahead.at, "::");
}

/* path = "!" | step ("::" step)* ("::<" list)? ("/#" index)? */
void ty_read_path(TyReader *reader, Ty *ty)
{
    const char *start = reader->at;
    g_autoptr(GString) path = g_string_new(NULL);
    if (reader_eat(reader, "!"))
        g_string_append_c(path, '!');

    read_step(reader, ty, path);
    while (reader_eat(reader, "::")) {
        if (is_at_last_args(reader)) {
            reader_eat(reader, "<");
            ty_read_list(reader, ty);
            break;
        }

        g_string_append(path, "::");
        read_step(reader, ty, path);
    }
    ty->name = vf_arena_strdup(reader->arena, path->str);
    ty->is_abridged = reader->trait_depth > 0;

    /* `Name(…)` and `Name { … }` are not paths, but forms that we don't know. */
    bool has_fields = *reader->at == '(' || g_str_has_prefix(reader->at, " {");
    if (reader_eat(reader, PARAM_INDEX_MARK)) {
        read_param_index(reader, ty);
    } else if (path->len == 0 || has_fields) {
        reader_skip_to(reader, ",;");
        reader_set_unknown(reader, ty, start);
    } else if (is_primitive(ty->name)) {
        ty->kind = TY_PRIMITIVE;
    }
}
