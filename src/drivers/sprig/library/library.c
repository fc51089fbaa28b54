/* Answers questions about the library from the snapshot's keys. */
#include "library/format.h"

enum {
    MAX_KEY = 256 /* a longer name is never found */
};

typedef struct {
    char text[MAX_KEY];
} Key;

G_GNUC_PRINTF(1, 2) static Key key_of(const char *format, ...)
{
    Key key;
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(key.text, sizeof key.text, format, arguments);
    va_end(arguments);
    return key;
}

static Key head_key(Head head)
{
    return head.def ? key_of("%u", head.def->id) : key_of("%s", head.builtin ? head.builtin : "");
}

static void read_from(Library *library, Store *store, const char *key, VfList *defs)
{
    msgpack_object_array value = store_value(store, key);
    g_autofree guint32 *ids = g_new(guint32, value.size);
    for (guint i = 0; i < value.size; i++)
        ids[i] = value.ptr[i].via.u64;
    for (guint i = 0; i < value.size; i++) {
        Def *def = read_def(library, ids[i]);
        if (def)
            vf_list_push(library->session->arena, defs, def);
    }
}

static void read_all(Library *library, const char *key, VfList *defs)
{
    EACH (Layer, layer, library->layers)
        read_from(library, layer->store, key, defs);
}

/* The Defs of one key, and then those of another if it is given. */
static VfList defs_at(Session *session, Key key, const char *more)
{
    Library *library = session->library;
    VfList *defs = g_hash_table_lookup(library->answers, key.text);
    if (!defs) {
        defs = VF_NEW(session->arena, VfList);
        read_all(library, key.text, defs);
        if (more)
            read_all(library, more, defs);
        g_hash_table_insert(library->answers, vf_arena_strdup(session->arena, key.text), defs);
    }
    return list_copy(*defs);
}

static Def *def_at(Session *session, char letter, const char *name)
{
    Key key = {{letter}};
    g_strlcpy(key.text + 1, name, sizeof key.text - 1);
    VfList defs = defs_at(session, key, NULL);
    return defs.len ? defs.at[0] : NULL;
}

Def *library_lang_item(Session *session, const char *name)
{
    return def_at(session, 'l', name);
}

Def *library_diagnostic_item(Session *session, const char *name)
{
    return def_at(session, 'd', name);
}

VfList library_impls(Session *session, const Def *trait, Head self)
{
    if (!def_is_external(trait))
        return (VfList){0};
    return defs_at(session, key_of("i%u %s", trait->id, head_key(self).text),
                   key_of("i%u _", trait->id).text);
}

VfList library_all_impls(Session *session, const Def *trait)
{
    return defs_at(session, key_of("i%u *", trait->id), NULL);
}

guint library_impl_count(Session *session, const Def *trait)
{
    guint count = 0;
    EACH (Layer, layer, session->library->layers)
        count += store_value(layer->store, key_of("i%u *", trait->id).text).size;
    return count;
}

VfList library_inherent(Session *session, Head self, Symbol name)
{
    return defs_at(session, key_of("m%s %s", head_key(self).text, name), NULL);
}

VfList library_traits_with(Session *session, Symbol name)
{
    return defs_at(session, key_of("t%s", name), NULL);
}

static Def *name_in(Session *session, guint32 scope, const char *name, Namespace ns,
                    bool *is_public)
{
    msgpack_object_array value = {0};
    EACH (Layer, layer, session->library->layers)
        if (!value.size)
            value = store_value(layer->store, key_of("n%u %s", scope, name).text);
    guint32 number = ns < value.size ? value.ptr[ns].via.u64 : 0;
    if (is_public)
        *is_public = number & 1;
    return read_def(session->library, number >> 1);
}

Def *library_member(Session *session, const Def *scope, const char *name, Namespace ns,
                    bool *is_public)
{
    return name_in(session, scope->id, name, ns, is_public);
}

Def *library_root(Session *session, const char *name)
{
    return name_in(session, ID_EVERYWHERE, name + (name[0] == '$'), NS_TYPE, NULL);
}

Def *library_item(Session *session, const char *path, Namespace ns)
{
    g_auto(GStrv) names = g_strsplit(path, "::", -1);
    Def *def = names[0] ? library_root(session, names[0]) : NULL;
    for (guint i = 1; def && names[i]; i++)
        def = library_member(session, def, names[i], names[i + 1] ? NS_TYPE : ns, NULL);
    return def && def->kind != DEF_UNKNOWN ? def : NULL;
}

Def *library_prelude_module(Session *session)
{
    Def **prelude = &session->library->preludes[session->no_std];
    if (!*prelude)
        *prelude = library_item(
            session,
            key_of("%s::prelude::rust_%d", session->no_std ? "core" : "std", session->edition).text,
            NS_TYPE);
    return *prelude;
}

Def *library_macro(Session *session, const char *path)
{
    if (strstr(path, "::"))
        return library_item(session, path, NS_MACRO);
    const Def *prelude = library_prelude_module(session);
    Def *def = prelude ? library_member(session, prelude, path, NS_MACRO, NULL) : NULL;
    /* Older libraries supply their macros through `#[macro_use]` alone. */
    if (!def || def->kind == DEF_UNKNOWN)
        def = library_item(session, key_of("%s::%s", session->no_std ? "core" : "std", path).text,
                           NS_MACRO);
    return def;
}

void library_close(Library *library)
{
    EACH (Layer, layer, library->layers)
        store_close(layer->store);
    g_hash_table_unref(library->defs);
    g_hash_table_unref(library->answers);
}

bool library_is_damaged(const Library *library)
{
    return store_is_damaged(((const Layer *)library->layers.at[0])->store);
}
