/* The table of the forms of a type, and the forms that are built from other types. */
#include "ty_reader.h"

#include <string.h>

static Ty *read_type(TyReader *reader);

static void read_one_arg(TyReader *reader, Ty *ty)
{
    vf_list_push(reader->arena, &ty->args, read_type(reader));
}

/* list = (type (", " type)* ","?)? closing-bracket */
void ty_read_list(TyReader *reader, Ty *ty)
{
    while (!reader_is_at(reader, ")]}>")) {
        if (reader_eat(reader, "...")) {
            ty->is_variadic = true;
            continue;
        }

        const char *start = reader->at;
        Ty *arg = read_type(reader);
        if (!reader_is_at(reader, ",)]}>")) {
            reader_skip_to(reader, ",");
            reader_set_unknown(reader, arg, start);
        }
        if (arg->kind != TY_LIFETIME)
            vf_list_push(reader->arena, &ty->args, arg);

        if (reader_eat(reader, ","))
            reader_eat(reader, " ");
    }
    reader_leave_bracket(reader);
}

/* For fields inside two brackets, as in `Alias(Opaque, AliasTy { args: […], def_id: … })`. */
static void read_nested_def_and_args(TyReader *reader, Ty *ty)
{
    ty_read_def_and_args(reader, ty);
    reader_leave_bracket(reader);
}

/* `Binder { value: T, … }` and `Trait(T)` both stand for T. */
static void read_wrapped(TyReader *reader, Ty *ty)
{
    const char *start = reader->at;
    *ty = *read_type(reader);
    if (!reader_is_at(reader, ",)"))
        reader_set_unknown(reader, ty, start);
    reader_leave_bracket(reader);
}

/* `Trait(std::iter::Iterator)` */
static void read_trait(TyReader *reader, Ty *ty)
{
    reader->trait_depth++;
    read_wrapped(reader, ty);
    reader->trait_depth--;
}

/* `'{erased}` or `'static` */
static void skip_lifetime(TyReader *reader, Ty *ty G_GNUC_UNUSED)
{
    reader_skip_to(reader, " ,;");
}

/* reference = "&" lifetime " " "mut "? type
 * pointer = "*" ("const " | "mut ") type */
static void read_pointee(TyReader *reader, Ty *ty)
{
    if (reader_eat(reader, "'")) {
        skip_lifetime(reader, ty);
        reader_eat(reader, " ");
    }
    if (!reader_eat(reader, "const "))
        ty->is_mutable = reader_eat(reader, "mut ");
    read_one_arg(reader, ty);
}

/* "[" type ("; " constant)? "]" */
static void read_slice_or_array(TyReader *reader, Ty *ty)
{
    read_one_arg(reader, ty);

    if (reader_eat(reader, "; ")) {
        ty->kind = TY_ARRAY;
        ty_read_list(reader, ty);
    } else if (!reader_eat(reader, "]")) {
        reader_set_unknown(reader, ty, "slice");
        reader_leave_bracket(reader);
    }
}

/* "fn(" list (" -> " type)? */
static void read_fn(TyReader *reader, Ty *ty)
{
    static const Ty unit = {.kind = TY_TUPLE};

    ty_read_list(reader, ty);
    if (reader_eat(reader, " -> "))
        read_one_arg(reader, ty);
    else
        vf_list_push(reader->arena, &ty->args, &unit);
}

static void read_unsafe_fn(TyReader *reader, Ty *ty)
{
    *ty = *read_type(reader);
    ty->is_unsafe = true;
}

/* `extern "C" fn(u8)` */
static void read_extern_fn(TyReader *reader, Ty *ty)
{
    const char *abi = reader_take(reader, strcspn(reader->at, "\""));
    reader_eat(reader, "\" ");

    *ty = *read_type(reader);
    ty->abi = abi_name(reader->arena, abi);
}

/* Older releases name a `dyn`'s associated type without its trait: `Projection(Item = u8)`. */
static void read_named_binding(TyReader *reader, Ty *ty)
{
    ty->name = reader_take(reader, strcspn(reader->at, " <"));
    reader_skip_to(reader, "=");
    reader_eat(reader, "= ");

    reader->trait_depth++;
    ty_read_list(reader, ty);
    reader->trait_depth--;
}

/* `dyn [Binder { value: Trait(std::fmt::Debug), bound_vars: [] }, …] + '{erased}` */
static void read_dyn(TyReader *reader, Ty *ty)
{
    ty_read_list(reader, ty);
    if (reader_eat(reader, " + '"))
        skip_lifetime(reader, ty);
}

/* Inside another `dyn`, one is spelled as in source: `dyn std::fmt::Debug + Send + 'static`. */
static void read_abridged_dyn(TyReader *reader, Ty *ty)
{
    ty->is_abridged = true;
    do {
        const Ty *bound = read_type(reader);
        if (bound->kind != TY_LIFETIME)
            vf_list_push(reader->arena, &ty->args, bound);
    } while (reader_eat(reader, " + "));
}

static void read_tuple(TyReader *reader, Ty *ty)
{
    ty_read_list(reader, ty);
    if (ty->args.len != 1)
        return;

    /* `(dyn A + B)` is only a type in parentheses. A tuple of one would end in ",)". */
    const Ty *only = ty_arg(ty, 0);
    bool has_trailing_comma = reader->at[-2] == ',';
    if (only->kind == TY_DYN && only->is_abridged && !has_trailing_comma)
        *ty = *only;
}

/* `ValTree(Leaf(0x0000000000000003): usize)` */
static void read_value(TyReader *reader, Ty *ty)
{
    ty->name = reader_take(reader, strspn(reader->at, "0123456789abcdef"));
    reader_eat(reader, "): ");
    ty_read_list(reader, ty);
}

/* `ValTree(Branch([ValTree(…), …]): (u8, bool))` */
static void read_branch(TyReader *reader, Ty *ty)
{
    ty_read_list(reader, ty);
    reader_eat(reader, "): ");
    ty_read_list(reader, ty);
}

/* range = constant ".." ("=" constant)? */
static Ty *read_range(TyReader *reader)
{
    const char *start = reader->at;
    Ty *range = VF_NEW(reader->arena, Ty);
    range->kind = TY_RANGE;
    read_one_arg(reader, range);

    if (reader_eat(reader, "..="))
        read_one_arg(reader, range);
    else if (!reader_eat(reader, ".."))
        reader_set_unknown(reader, range, start);
    return range;
}

/* "pattern_type!(" type " is " ("!null" | range | "(" range (" | " range)* ")") ")" */
static void read_pattern_type(TyReader *reader, Ty *ty)
{
    read_one_arg(reader, ty);
    bool is_non_null = reader_eat(reader, " is !null)");
    if (is_non_null)
        return;

    bool has_pattern = reader_eat(reader, " is ");
    bool has_several = reader_eat(reader, "(");
    do {
        vf_list_push(reader->arena, &ty->args, read_range(reader));
    } while (reader_eat(reader, " | "));

    if (!has_pattern || !reader_is_at(reader, ")"))
        reader_set_unknown(reader, ty, "pattern_type");
    if (has_several)
        reader_leave_bracket(reader);
    reader_leave_bracket(reader);
}

typedef struct {
    const char *prefix;
    TyKind kind;                            /* `read` may change it */
    void (*read)(TyReader *reader, Ty *ty); /* starts after the prefix */
} TyForm;

/* The first form whose prefix matches is used, and the last one matches any text. */
static const TyForm FORMS[] = {
    {.prefix = "&", .kind = TY_REF, .read = read_pointee},
    {.prefix = "'", .kind = TY_LIFETIME, .read = skip_lifetime},
    {.prefix = "(", .kind = TY_TUPLE, .read = read_tuple},
    {.prefix = "[", .kind = TY_SLICE, .read = read_slice_or_array},
    {.prefix = "*", .kind = TY_POINTER, .read = read_pointee},
    {.prefix = "fn(", .kind = TY_FN, .read = read_fn},
    {.prefix = "unsafe ", .kind = TY_FN, .read = read_unsafe_fn},
    {.prefix = "extern \"", .kind = TY_FN, .read = read_extern_fn},
    {.prefix = "impl ", .kind = TY_PARAM, .read = ty_read_impl_param},
    {.prefix = "dyn [", .kind = TY_DYN, .read = read_dyn},
    {.prefix = "dyn ", .kind = TY_DYN, .read = read_abridged_dyn},
    {.prefix = "Binder { value: ", .kind = TY_UNKNOWN, .read = read_wrapped},
    {.prefix = "Trait(", .kind = TY_UNKNOWN, .read = read_trait},
    {.prefix = "AutoTrait(", .kind = TY_AUTO_TRAIT, .read = ty_read_def_and_args},
    {.prefix = "Projection(ExistentialProjection { ",
     .kind = TY_BINDING,
     .read = read_nested_def_and_args},
    {.prefix = "Projection(", .kind = TY_BINDING, .read = read_named_binding},
    {.prefix = "FnDef(", .kind = TY_FN_DEF, .read = ty_read_def_and_args},
    {.prefix = "Foreign(", .kind = TY_FOREIGN, .read = ty_read_def_and_args},
    {.prefix = "Closure(", .kind = TY_CLOSURE, .read = ty_read_def_and_args},
    {.prefix = "Coroutine(", .kind = TY_COROUTINE, .read = ty_read_def_and_args},
    {.prefix = "CoroutineClosure(", .kind = TY_ASYNC_CLOSURE, .read = ty_read_def_and_args},
    {.prefix = "Alias(Projection, AliasTy { ",
     .kind = TY_PROJECTION,
     .read = read_nested_def_and_args},
    {.prefix = "Alias(Opaque, AliasTy { ", .kind = TY_OPAQUE, .read = read_nested_def_and_args},
    {.prefix = "Alias(AliasTy { ", .kind = TY_PROJECTION, .read = read_nested_def_and_args},
    {.prefix = "ValTree(Leaf(0x", .kind = TY_VALUE, .read = read_value},
    {.prefix = "ValTree(Branch([", .kind = TY_BRANCH, .read = read_branch},
    {.prefix = "UnevaluatedConst { ", .kind = TY_UNEVALUATED, .read = ty_read_def_and_args},
    {.prefix = "pattern_type!(", .kind = TY_PATTERN, .read = read_pattern_type},
    {.prefix = "", .kind = TY_PATH, .read = ty_read_path},
};

static Ty *read_type(TyReader *reader)
{
    const TyForm *form = FORMS;
    while (!reader_eat(reader, form->prefix))
        form++;

    Ty *ty = VF_NEW(reader->arena, Ty);
    ty->kind = form->kind;
    form->read(reader, ty);
    return ty;
}

const Ty *ty_read(VfArena *arena, const char *text)
{
    TyReader reader = {.arena = arena, .at = text};
    Ty *ty = read_type(&reader);

    bool has_text_left = *reader.at != '\0';
    if (has_text_left)
        reader_set_unknown(&reader, ty, text);
    return ty;
}

const Ty *ty_arg(const Ty *ty, int index)
{
    static const Ty missing = {.kind = TY_UNKNOWN, .name = "missing argument"};

    int count = (int)ty->args.len;
    if (index < 0)
        index += count;
    if (index < 0 || index >= count)
        return &missing;
    return ty->args.at[index];
}
