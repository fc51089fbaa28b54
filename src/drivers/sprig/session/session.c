#include "session/session.h"

Session *session_new(int edition)
{
    VfArena *arena = vf_arena_new();
    Session *session = VF_NEW(arena, Session);
    session->arena = arena;
    session->symbols = g_hash_table_new(g_str_hash, g_str_equal);
    session->edition = edition;
    session->crate_name = "fixture";
    return session;
}

void session_free(Session *session)
{
    g_hash_table_unref(session->symbols);
    vf_arena_free(session->arena);
}

Symbol intern(Session *session, const char *text)
{
    char *symbol = g_hash_table_lookup(session->symbols, text);
    if (!symbol) {
        symbol = vf_arena_strdup(session->arena, text);
        g_hash_table_add(session->symbols, symbol);
    }
    return symbol;
}

Symbol intern_bytes(Session *session, const char *text, size_t length)
{
    char small[64];
    if (length >= sizeof small)
        return intern(session, vf_arena_strndup(session->arena, text, length));

    memcpy(small, text, length);
    small[length] = '\0';
    return intern(session, small);
}

bool has_given_cfg(const Session *session, const char *name, const char *value)
{
    g_autofree char *cfg = NULL;
    if (value)
        cfg = g_strdup_printf("%s=\"%s\"", name, value);
    else
        cfg = g_strdup(name);

    for (guint i = 0; i < session->cfgs.len; i++) {
        if (g_str_equal(session->cfgs.at[i], cfg))
            return true;
    }
    return false;
}
