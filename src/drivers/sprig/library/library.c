/* Answers questions about the library from the snapshots' keys. */
#include "library/format.h"

enum {
    MAX_KEY = 256 /* a longer name is never found */
};

typedef struct {
    char text[MAX_KEY];
} Key;

G_GNUC_PRINTF(1, 2) static Key make_key(const char *format, ...)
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
    if (head.def)
        return make_key(DEF_ID_FORMAT, head.def->id);
    return make_key("%s", head.builtin ? head.builtin : "");
}

static Key impls_key(const Def *trait, const char *head)
{
    return make_key("i" DEF_ID_FORMAT " %s", trait->id, head);
}

static void add_defs_of_store(Library *library, Store *store, const Key *key, VfList *defs)
{
    /* To read a Def ends the life of the store's answer. */
    msgpack_object_array value = store_value(store, key->text);
    g_autofree DefId *ids = g_new(DefId, value.size);
    for (guint i = 0; i < value.size; i++)
        ids[i] = value.ptr[i].via.u64;

    for (guint i = 0; i < value.size; i++) {
        Def *def = read_def(library, ids[i]);
        if (def)
            vf_list_push(library->session->arena, defs, def);
    }
}

static void add_defs(Library *library, const Key *key, VfList *defs)
{
    EACH (LoadedSnapshot, snapshot, library->snapshots)
        add_defs_of_store(library, snapshot->store, key, defs);
}

/* The Defs of one key, and then those of `second_key` if it is given. */
static VfList find_defs(Session *session, const Key *key, const Key *second_key)
{
    Library *library = session->library;
    VfList *defs = g_hash_table_lookup(library->answers, key->text);
    if (defs)
        return list_copy(*defs);

    defs = VF_NEW(session->arena, VfList);
    add_defs(library, key, defs);
    if (second_key)
        add_defs(library, second_key, defs);

    g_hash_table_insert(library->answers, vf_arena_strdup(session->arena, key->text), defs);
    return list_copy(*defs);
}

/* This is asked very often, so it formats nothing. */
static Def *find_named_item(Session *session, char key_letter, const char *name)
{
    Key key;
    key.text[0] = key_letter;
    g_strlcpy(key.text + 1, name, sizeof key.text - 1);

    VfList defs = find_defs(session, &key, NULL);
    return defs.len > 0 ? defs.at[0] : NULL;
}

Def *library_lang_item(Session *session, const char *name)
{
    return find_named_item(session, 'l', name);
}

Def *library_diagnostic_item(Session *session, const char *name)
{
    return find_named_item(session, 'd', name);
}

VfList library_impls(Session *session, const Def *trait, Head self)
{
    if (!def_is_external(trait))
        return (VfList){0};

    Key head = head_key(self);
    Key for_head = impls_key(trait, head.text);
    Key blanket = impls_key(trait, "_");
    return find_defs(session, &for_head, &blanket);
}

VfList library_all_impls(Session *session, const Def *trait)
{
    Key key = impls_key(trait, "*");
    return find_defs(session, &key, NULL);
}

guint library_impl_count(Session *session, const Def *trait)
{
    Key key = impls_key(trait, "*");
    guint count = 0;
    EACH (LoadedSnapshot, snapshot, session->library->snapshots)
        count += store_value(snapshot->store, key.text).size;
    return count;
}

VfList library_inherent(Session *session, Head self, Symbol name)
{
    Key head = head_key(self);
    Key key = make_key("m%s %s", head.text, name);
    return find_defs(session, &key, NULL);
}

VfList library_traits_with(Session *session, Symbol name)
{
    Key key = make_key("t%s", name);
    return find_defs(session, &key, NULL);
}

typedef struct {
    Def *def;
    bool is_public;
} Member;

static Member find_listed(Session *session, Store *store, DefId scope, const char *name,
                          Namespace ns)
{
    Key key = make_key("n" DEF_ID_FORMAT " %s", scope, name);
    msgpack_object_array value = store_value(store, key.text);
    if (ns >= value.size)
        return (Member){0};

    guint64 number = value.ptr[ns].via.u64;
    return (Member){.def = read_def(session->library, number / 2), .is_public = number % 2 == 1};
}

/* A glob leads only to a crate that the scope's own depends on, so the search ends. */
static Member find_member(Session *session, const Def *scope, const char *name, Namespace ns)
{
    const LoadedSnapshot *snapshot = snapshot_of(session->library, scope->id);
    if (!snapshot)
        return (Member){0};

    Member member = find_listed(session, snapshot->store, scope->id, name, ns);
    if (member.def || snapshot->header.crate == 0)
        return member;

    Key key = make_key("g" DEF_ID_FORMAT, scope->id);
    VfList sources = find_defs(session, &key, NULL);
    EACH (Def, source, sources) {
        member = find_member(session, source, name, ns);
        if (member.def && member.is_public)
            return member;
    }
    return (Member){0};
}

Def *library_member(Session *session, const Def *scope, const char *name, Namespace ns,
                    bool *is_public)
{
    Member member = find_member(session, scope, name, ns);
    if (is_public)
        *is_public = member.is_public;
    return member.def;
}

Def *library_root(Session *session, const char *name)
{
    if (name[0] == '$')
        name++;

    EACH (LoadedSnapshot, snapshot, session->library->snapshots) {
        Member root = find_listed(session, snapshot->store, ID_EVERYWHERE, name, NS_TYPE);
        if (root.def)
            return root.def;
    }
    return NULL;
}

Def *library_item(Session *session, const char *path, Namespace ns)
{
    g_auto(GStrv) names = g_strsplit(path, "::", -1);
    if (!names[0])
        return NULL;

    Def *def = library_root(session, names[0]);
    for (guint i = 1; def && names[i]; i++) {
        bool is_last = !names[i + 1];
        def = library_member(session, def, names[i], is_last ? ns : NS_TYPE, NULL);
    }

    if (!def || def->kind == DEF_UNKNOWN)
        return NULL;
    return def;
}

static const char *prelude_crate(const Session *session)
{
    return session->no_std ? "core" : "std";
}

Def *library_prelude_module(Session *session)
{
    Library *library = session->library;
    Def **prelude = session->no_std ? &library->core_prelude : &library->std_prelude;
    if (!*prelude) {
        Key path = make_key("%s::prelude::rust_%d", prelude_crate(session), session->edition);
        *prelude = library_item(session, path.text, NS_TYPE);
    }
    return *prelude;
}

Def *library_macro(Session *session, const char *path)
{
    if (strstr(path, "::"))
        return library_item(session, path, NS_MACRO);

    const Def *prelude = library_prelude_module(session);
    if (prelude) {
        Def *def = library_member(session, prelude, path, NS_MACRO, NULL);
        if (def && def->kind != DEF_UNKNOWN)
            return def;
    }

    /* Older libraries supply their macros through `#[macro_use]` alone. */
    Key at_root = make_key("%s::%s", prelude_crate(session), path);
    return library_item(session, at_root.text, NS_MACRO);
}
