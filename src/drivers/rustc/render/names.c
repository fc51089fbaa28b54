/* Short names within one item. A legend below the item says what they stand for. */
#include "printer.h"
#include "verdictfs/base/text.h"

#include <string.h>

/* These need no legend, nor do their variants, types and functions. Only an enum and its impl share
 * a name. */
static const char *const WELL_KNOWN[] = {
    "alloc::boxed::impl Box",
    "alloc::boxed::struct Box",
    "alloc::string::impl String",
    "alloc::string::struct String",
    "alloc::vec::impl Vec",
    "alloc::vec::struct Vec",
    "core::clone::trait Clone",
    "core::cmp::trait Eq",
    "core::cmp::trait Ord",
    "core::cmp::trait PartialEq",
    "core::cmp::trait PartialOrd",
    "core::convert::trait From",
    "core::convert::trait Into",
    "core::default::trait Default",
    "core::fmt::trait Debug",
    "core::fmt::trait Display",
    "core::iter::traits::collect::trait IntoIterator",
    "core::iter::traits::iterator::trait Iterator",
    "core::marker::trait Copy",
    "core::marker::trait Send",
    "core::marker::trait Sized",
    "core::marker::trait Sync",
    "core::ops::arith::trait Add",
    "core::ops::arith::trait AddAssign",
    "core::ops::arith::trait Div",
    "core::ops::arith::trait Mul",
    "core::ops::arith::trait Neg",
    "core::ops::arith::trait Rem",
    "core::ops::arith::trait Sub",
    "core::ops::arith::trait SubAssign",
    "core::ops::bit::trait Not",
    "core::ops::deref::trait Deref",
    "core::ops::deref::trait DerefMut",
    "core::ops::drop::trait Drop",
    "core::ops::function::trait Fn",
    "core::ops::function::trait FnMut",
    "core::ops::function::trait FnOnce",
    "core::ops::index::trait Index",
    "core::ops::index::trait IndexMut",
    "core::option::enum Option",
    "core::option::impl Option",
    "core::result::enum Result",
    "core::result::impl Result",
};

void names_reset(Printer *printer)
{
    g_hash_table_remove_all(printer->names);
    g_hash_table_remove_all(printer->name_counts);
    g_hash_table_remove_all(printer->locals);
    g_ptr_array_set_size(printer->legend, 0);
    printer->next_local = 0;
}

void names_append_legend(Printer *printer, GString *out)
{
    g_ptr_array_sort(printer->legend, vf_text_compare);
    for (guint i = 0; i < printer->legend->len; i++)
        g_string_append(out, printer->legend->pdata[i]);
}

/* `meaning` is unique to what is named. */
static const Name *introduce(Printer *printer, Name wanted, const char *meaning, bool is_evident)
{
    Name *name = g_hash_table_lookup(printer->names, meaning);
    if (name)
        return name;

    VfArena *arena = printer->arena;
    name = VF_NEW(arena, Name);
    *name = wanted;
    name->text = vf_arena_strdup(arena, wanted.text);
    if (printer->is_label)
        return name;

    if (is_primitive_name(name->text))
        name->text = vf_arena_printf(arena, "r#%s", name->text);
    name->text = unique_name(arena, printer->name_counts, name->text);
    g_hash_table_insert(printer->names, vf_arena_strdup(arena, meaning), name);

    if (!is_evident || !g_str_equal(name->text, wanted.text))
        g_ptr_array_add(printer->legend,
                        vf_arena_printf(arena, "// %s = %s\n", name->text, meaning));
    return name;
}

static bool starts_with_well_known_name(const char *path)
{
    size_t length = strcspn(path, ":");
    for (size_t i = 0; i < G_N_ELEMENTS(WELL_KNOWN); i++) {
        const char *name = strchr(WELL_KNOWN[i], ' ') + 1;
        if (strlen(name) == length && memcmp(name, path, length) == 0)
            return true;
    }
    return false;
}

/* Whether the short name tells the whole path: `Option`, `Option::Some` or `Option::map`. */
static bool is_well_known(const char *meaning)
{
    for (size_t i = 0; i < G_N_ELEMENTS(WELL_KNOWN); i++) {
        const char *owner = WELL_KNOWN[i];
        if (!g_str_has_prefix(meaning, owner))
            continue;

        const char *rest = meaning + strlen(owner);
        bool is_impl = strstr(owner, "::impl ");
        if (*rest == '\0')
            return !is_impl;
        if (*rest != ':' || strchr(rest + strlen("::"), ':'))
            continue;

        if (g_str_has_prefix(rest, "::fn ") && g_ascii_islower(rest[strlen("::fn ")]))
            return is_impl || strstr(owner, "::trait ");
        if (g_str_has_prefix(rest, "::type_alias ") &&
            g_ascii_isupper(rest[strlen("::type_alias ")]))
            return strstr(owner, "::trait ");
        if (g_str_has_prefix(rest, "::variant ") && g_ascii_isupper(rest[strlen("::variant ")]))
            return strstr(owner, "::enum ");
    }
    return false;
}

static const char *spell(Printer *printer, const VfJson *string)
{
    return spell_name(printer->arena, string->text, string->length);
}

static bool is_segment(const VfJson *segment)
{
    return has_keys(segment, (const char *[]){"kind", "name", NULL}) &&
           has_type(segment->first, VF_JSON_STRING) &&
           has_type(segment->first->next, VF_JSON_STRING);
}

/* The short name is the path after its last module. */
static const Name *name_of_external(Printer *printer, const VfJson *external)
{
    if (!has_keys(external, (const char *[]){"krate", "segments", NULL}))
        return NULL;
    const VfJson *krate = external->first;
    const VfJson *segments = krate->next;
    if (krate->type != VF_JSON_STRING || segments->type != VF_JSON_ARRAY)
        return NULL;

    g_autoptr(GString) meaning = g_string_new(spell(printer, krate));
    g_autoptr(GString) text = g_string_new(meaning->str);
    size_t owner_length = 0;
    bool follows_module = true;
    VF_JSON_EACH (segment, segments) {
        if (!is_segment(segment))
            return NULL;

        const VfJson *kind = segment->first;
        const char *name = spell(printer, kind->next);
        if (follows_module)
            g_string_truncate(text, 0);
        owner_length = text->len;
        g_string_append_printf(text, "%s%s", follows_module ? "" : "::", name);

        follows_module = is_string(kind, "mod");
        g_string_append(meaning, "::");
        if (!follows_module) {
            g_string_append_len(meaning, kind->text + 1, kind->length - 2);
            g_string_append_c(meaning, ' ');
        }
        g_string_append(meaning, name);
    }

    Name wanted = {.text = text->str, .owner_length = owner_length};
    return introduce(printer, wanted, meaning->str, is_well_known(meaning->str));
}

const Name *name_of_def(Printer *printer, const VfJson *reference)
{
    const Def *def = defs_find(printer, reference);
    if (!def)
        return name_of_external(printer, content_of(reference, "external"));

    g_autofree char *meaning = g_strconcat("crate::", def->path, NULL);
    Name wanted = {.text = def->path, .owner_length = def->owner_length};
    return introduce(printer, wanted, meaning, !starts_with_well_known_name(def->path));
}

bool print_def(Printer *printer, const VfJson *value)
{
    const Name *name = name_of_def(printer, value);
    if (name) {
        put(printer, name->text);
        return true;
    }

    const VfJson *number = content_of(value, "local");
    if (!has_type(number, VF_JSON_NUMBER))
        return false;
    put(printer, "undeclared!(");
    put_token(printer, number);
    put(printer, ")");
    return true;
}

bool print_declared_def(Printer *printer, const VfJson *value)
{
    if (!defs_declared_by(printer, value->parent)) {
        put(printer, " #[def = ");
        print_as(printer, "def", value);
        put(printer, "]");
    }
    return true;
}

bool print_generic_param(Printer *printer, const VfJson *value)
{
    if (!has_keys(value, (const char *[]){"name", "index", NULL}))
        return false;
    const VfJson *name = value->first;
    const VfJson *index = name->next;
    if (name->type != VF_JSON_STRING || index->type != VF_JSON_NUMBER)
        return false;

    Name wanted = {.text = spell(printer, name)};
    g_autofree char *meaning =
        g_strdup_printf("parameter %s#%.*s", wanted.text, (int)index->length, index->text);
    put(printer, introduce(printer, wanted, meaning, /*is_evident=*/false)->text);
    return true;
}

/* A local's index is shown only where it is not the expected one: the next for a binding, and that
 * of the name's latest binding for a use. */

static const char *local_name(Printer *printer, const VfJson *node)
{
    const VfJson *name = member_of(node, "name");
    return has_type(name, VF_JSON_STRING) ? spell(printer, name) : "";
}

static void bind_local(Printer *printer, const VfJson *node, gint64 index)
{
    const char *spelled = vf_arena_printf(printer->arena, "%" G_GINT64_FORMAT, index);
    g_hash_table_insert(printer->locals, (char *)local_name(printer, node), (char *)spelled);
    if (index >= printer->next_local && index < G_MAXINT32)
        printer->next_local = index + 1;
}

static void print_index_unless(Printer *printer, const VfJson *index, const char *expected)
{
    bool is_expected = expected && index->length == strlen(expected) &&
                       memcmp(index->text, expected, index->length) == 0;
    if (!is_expected) {
        put(printer, "#");
        print_as(printer, "number", index);
    }
}

bool print_parameter_name(Printer *printer, const VfJson *value)
{
    if (!is_string(value, "_"))
        bind_local(printer, value->parent, printer->next_local);
    return print_name(printer, value);
}

bool print_bound_index(Printer *printer, const VfJson *value)
{
    g_autofree char *next = g_strdup_printf("%" G_GINT64_FORMAT, printer->next_local);
    print_index_unless(printer, value, next);
    bind_local(printer, value->parent, vf_json_int(value, printer->next_local));
    return true;
}

bool print_used_index(Printer *printer, const VfJson *value)
{
    const char *name = local_name(printer, value->parent);
    print_index_unless(printer, value, g_hash_table_lookup(printer->locals, name));
    return true;
}
