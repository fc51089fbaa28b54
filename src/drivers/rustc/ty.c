#include "ty.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    VfArena *arena;
    const char *at;
    int trait_depth;
} Reader;

static Ty *read_type(Reader *reader);

static bool eat(Reader *reader, const char *text)
{
    size_t length = strlen(text);
    if (strncmp(reader->at, text, length) != 0)
        return false;
    reader->at += length;
    return true;
}

/* Skips whole brackets, up to one of `stops` or the end of the enclosing bracket. */
static void skip_to(Reader *reader, const char *stops)
{
    for (int depth = 0; *reader->at; reader->at++) {
        char c = *reader->at;
        if (c == '-' && reader->at[1] == '>')
            reader->at++;
        else if (depth == 0 && (strchr(stops, c) || strchr(")]}>", c)))
            return;
        else
            depth += (strchr("([{<", c) != NULL) - (strchr(")]}>", c) != NULL);
    }
}

static void leave_bracket(Reader *reader)
{
    skip_to(reader, "");
    reader->at += *reader->at != '\0';
}

static const char *take(Reader *reader, size_t length)
{
    reader->at += length;
    return vf_arena_strndup(reader->arena, reader->at - length, length);
}

static void make_unknown(Reader *reader, Ty *ty, const char *start)
{
    *ty = (Ty){TY_UNKNOWN, vf_arena_strndup(reader->arena, start, strcspn(start, " ,([{<>}])"))};
}

static void push_type(Reader *reader, Ty *ty)
{
    vf_list_push(reader->arena, &ty->args, read_type(reader));
}

/* list = (type (", " type)* ","?)? closing-bracket */
static void read_list(Reader *reader, Ty *ty)
{
    while (*reader->at && !strchr(")]}>", *reader->at)) {
        const char *start = reader->at;
        if (eat(reader, "...")) {
            ty->is_variadic = true;
            continue;
        }
        Ty *arg = read_type(reader);
        if (!strchr(",)]}>", *reader->at)) {
            skip_to(reader, ",");
            make_unknown(reader, arg, start);
        }
        if (arg->kind != TY_LIFETIME)
            vf_list_push(reader->arena, &ty->args, arg);
        if (eat(reader, ","))
            eat(reader, " ");
    }
    leave_bracket(reader);
}

static void read_def(Reader *reader, Ty *ty)
{
    const char *start = reader->at;
    if (!eat(reader, "DefId("))
        return;
    leave_bracket(reader);
    ty->def = def_id_read(reader->arena, start);
}

/* The fields of a struct, or the members of a tuple, of which we know a DefId and lists of types.
 */
/* Since 1.96, an alias has its kind among its fields: `kind: Opaque { def_id: … }`. */
static void read_alias_kind(Reader *reader, Ty *ty)
{
    bool is_opaque = eat(reader, "Opaque { def_id: ");
    if (!is_opaque && !eat(reader, "Projection { def_id: "))
        return;
    ty->kind = is_opaque ? TY_OPAQUE : TY_PROJECTION;
    read_def(reader, ty);
    leave_bracket(reader);
}

static void read_fields(Reader *reader, Ty *ty)
{
    const char *start = reader->at;
    do {
        if (eat(reader, "def_id: ") || eat(reader, "def: ") || *reader->at == 'D')
            read_def(reader, ty);
        else if (eat(reader, "args: [") || eat(reader, "[") || eat(reader, "term: Term::Ty("))
            read_list(reader, ty);
        else if (eat(reader, "kind: "))
            read_alias_kind(reader, ty);
        skip_to(reader, ",");
    } while (eat(reader, ", "));
    leave_bracket(reader);
    if (!ty->def.path)
        make_unknown(reader, ty, start);
}

static void read_wrapped_fields(Reader *reader, Ty *ty)
{
    read_fields(reader, ty);
    leave_bracket(reader);
}

/* The one type in `Binder { value: T, … }` or `Trait(T)`. */
static void read_wrapped(Reader *reader, Ty *ty)
{
    const char *start = reader->at;
    *ty = *read_type(reader);
    if (!strchr(",)", *reader->at))
        make_unknown(reader, ty, start);
    leave_bracket(reader);
}

static void read_trait(Reader *reader, Ty *ty)
{
    reader->trait_depth++;
    read_wrapped(reader, ty);
    reader->trait_depth--;
}

static void read_lifetime(Reader *reader, Ty *ty G_GNUC_UNUSED)
{
    skip_to(reader, " ,;");
}

/* reference = "&" lifetime " " "mut "? type;  pointer = "*" ("const " | "mut ") type */
static void read_target(Reader *reader, Ty *ty)
{
    if (eat(reader, "'")) {
        read_lifetime(reader, ty);
        eat(reader, " ");
    }
    ty->is_mutable = !eat(reader, "const ") && eat(reader, "mut ");
    push_type(reader, ty);
}

/* "[" type ("; " constant)? "]" */
static void read_slice(Reader *reader, Ty *ty)
{
    push_type(reader, ty);
    if (eat(reader, "; ")) {
        ty->kind = TY_ARRAY;
        read_list(reader, ty);
    } else if (!eat(reader, "]")) {
        make_unknown(reader, ty, "slice");
        leave_bracket(reader);
    }
}

/* "fn(" list (" -> " type)? */
static void read_fn(Reader *reader, Ty *ty)
{
    static const Ty unit = {TY_TUPLE};
    read_list(reader, ty);
    vf_list_push(reader->arena, &ty->args, eat(reader, " -> ") ? read_type(reader) : &unit);
}

static void read_unsafe_fn(Reader *reader, Ty *ty)
{
    *ty = *read_type(reader);
    ty->is_unsafe = true;
}

static void read_extern_fn(Reader *reader, Ty *ty)
{
    const char *abi = abi_name(reader->arena, take(reader, strcspn(reader->at, "\"")));
    eat(reader, "\" ");
    *ty = *read_type(reader);
    ty->abi = abi;
}

/* Older releases name a `dyn`'s associated type without its trait: "Projection(" name " = " type
 * ")" */
static void read_named_binding(Reader *reader, Ty *ty)
{
    ty->name = take(reader, strcspn(reader->at, " <"));
    skip_to(reader, "=");
    eat(reader, "= ");
    reader->trait_depth++;
    read_list(reader, ty);
    reader->trait_depth--;
}

/* "dyn [" list " + " lifetime */
static void read_dyn(Reader *reader, Ty *ty)
{
    read_list(reader, ty);
    if (eat(reader, " + '"))
        read_lifetime(reader, ty);
}

/* Inside another `dyn`: "dyn " path (" + " path)* (" + " lifetime)? */
static void read_abridged_dyn(Reader *reader, Ty *ty)
{
    ty->is_abridged = true;
    do {
        const Ty *part = read_type(reader);
        if (part->kind != TY_LIFETIME)
            vf_list_push(reader->arena, &ty->args, part);
    } while (eat(reader, " + "));
}

/* A tuple of one has a comma, which the brackets round a `dyn` lack. */
static void read_tuple(Reader *reader, Ty *ty)
{
    read_list(reader, ty);
    const Ty *first = ty_arg(ty, 0);
    if (ty->args.len == 1 && first->kind == TY_DYN && first->is_abridged && reader->at[-2] != ',')
        *ty = *first;
}

/* "ValTree(Leaf(0x" digits "): " type ")" */
static void read_value(Reader *reader, Ty *ty)
{
    ty->name = take(reader, strspn(reader->at, "0123456789abcdef"));
    eat(reader, "): ");
    read_list(reader, ty);
}

static void read_index(Reader *reader, Ty *ty)
{
    ty->kind = TY_PARAM;
    ty->index = (int)strtol(take(reader, strspn(reader->at, "0123456789")), NULL, 10);
}

/* An `impl Trait` parameter is named by its source text. */
static void read_impl_param(Reader *reader, Ty *ty)
{
    const char *start = reader->at;
    const char *end = strstr(start, "/#");
    if (!end) {
        make_unknown(reader, ty, start);
        return;
    }
    ty->name = vf_arena_printf(reader->arena, "impl %.*s", (int)(end - start), start);
    reader->at = end + strlen("/#");
    read_index(reader, ty);
}

static size_t name_length(const char *text)
{
    size_t length = 0;
    while (g_ascii_isalnum(text[length]) || text[length] == '_' || text[length] == '#' ||
           (guchar)text[length] >= 0x80)
        length++;
    return length;
}

/* step = "<" impl-header ">" | "{" kind "#" number "}" | name ("<" list)? */
static void read_step(Reader *reader, Ty *ty, GString *path)
{
    ty->args = (VfList){0};
    if (eat(reader, "<")) {
        leave_bracket(reader);
        g_string_append(path, "{impl}");
        return;
    }
    eat(reader, "r#");
    const char *start = reader->at;
    if (eat(reader, "{"))
        leave_bracket(reader);
    reader->at += name_length(reader->at);
    g_string_append_len(path, start, reader->at - start);
    if (eat(reader, "<"))
        read_list(reader, ty);
}

static bool is_primitive(const char *name)
{
    static const char *const names[] = {"bool", "char", "str",   "i8",  "i16", "i32", "i64",
                                        "i128", "u8",   "isize", "u16", "u32", "u64", "u128",
                                        "f32",  "f64",  "usize", "!",   NULL};
    return g_strv_contains(names, name);
}

/* path = step ("::" step)* ("/#" index)? */
static void read_path(Reader *reader, Ty *ty)
{
    const char *start = reader->at;
    g_autoptr(GString) path = g_string_new(eat(reader, "!") ? "!" : "");
    for (read_step(reader, ty, path); eat(reader, "::"); read_step(reader, ty, path))
        g_string_append(path, "::");
    ty->name = vf_arena_strdup(reader->arena, path->str);
    ty->is_abridged = reader->trait_depth > 0;

    if (eat(reader, "/#")) {
        read_index(reader, ty);
    } else if (path->len == 0 || *reader->at == '(' || g_str_has_prefix(reader->at, " {")) {
        skip_to(reader, ",;");
        make_unknown(reader, ty, start);
    } else if (is_primitive(ty->name)) {
        ty->kind = TY_PRIMITIVE;
    }
}

static const struct {
    const char *start;
    TyKind kind;
    void (*read)(Reader *reader, Ty *ty);
} forms[] = {
    {"&", TY_REF, read_target},
    {"'", TY_LIFETIME, read_lifetime},
    {"(", TY_TUPLE, read_tuple},
    {"[", TY_SLICE, read_slice},
    {"*", TY_POINTER, read_target},
    {"fn(", TY_FN, read_fn},
    {"unsafe ", TY_FN, read_unsafe_fn},
    {"extern \"", TY_FN, read_extern_fn},
    {"impl ", TY_PARAM, read_impl_param},
    {"dyn [", TY_DYN, read_dyn},
    {"dyn ", TY_DYN, read_abridged_dyn},
    {"Binder { value: ", TY_UNKNOWN, read_wrapped},
    {"Trait(", TY_UNKNOWN, read_trait},
    {"AutoTrait(", TY_AUTO_TRAIT, read_fields},
    {"Projection(ExistentialProjection { ", TY_BINDING, read_wrapped_fields},
    {"Projection(", TY_BINDING, read_named_binding},
    {"FnDef(", TY_FN_DEF, read_fields},
    {"Closure(", TY_CLOSURE, read_fields},
    {"Coroutine(", TY_COROUTINE, read_fields},
    {"CoroutineClosure(", TY_ASYNC_CLOSURE, read_fields},
    {"Alias(Projection, AliasTy { ", TY_PROJECTION, read_wrapped_fields},
    {"Alias(Opaque, AliasTy { ", TY_OPAQUE, read_wrapped_fields},
    {"Alias(AliasTy { ", TY_PROJECTION, read_wrapped_fields},
    {"ValTree(Leaf(0x", TY_VALUE, read_value},
    {"UnevaluatedConst { ", TY_UNEVALUATED, read_fields},
    {"", TY_PATH, read_path},
};

static Ty *read_type(Reader *reader)
{
    size_t form = 0;
    while (!eat(reader, forms[form].start))
        form++;
    Ty *ty = VF_NEW(reader->arena, Ty);
    ty->kind = forms[form].kind;
    forms[form].read(reader, ty);
    return ty;
}

const Ty *ty_read(VfArena *arena, const char *text)
{
    Reader reader = {arena, text};
    Ty *ty = read_type(&reader);
    if (*reader.at)
        make_unknown(&reader, ty, text);
    return ty;
}

const Ty *ty_arg(const Ty *ty, int index)
{
    static const Ty missing = {TY_UNKNOWN, "missing argument"};
    index += index < 0 ? (int)ty->args.len : 0;
    return index >= 0 && index < (int)ty->args.len ? ty->args.at[index] : &missing;
}
