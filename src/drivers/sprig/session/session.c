#include "session/session.h"

#include "verdictfs/base/files.h"
#include "verdictfs/base/text.h"

enum {
    BLOCK_BYTES = 64
};

static bool starts_character(char byte)
{
    return (byte & 0xc0) != 0x80;
}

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

static guint32 next_file_start(const Session *session)
{
    if (!session->files.len)
        return 0;
    const SourceFile *last = session->files.at[session->files.len - 1];
    return last->start + last->length + 1;
}

const SourceFile *session_load(Session *session, const char *path, GError **error)
{
    guint32 start = next_file_start(session);
    size_t room = start < MAX_SOURCE_BYTES ? MAX_SOURCE_BYTES - start : 0;
    g_autoptr(GString) text = vf_read_file(path, MIN(room, MAX_FILE_BYTES), error);
    if (!text)
        return NULL;
    vf_text_clean(text);

    SourceFile *file = VF_NEW(session->arena, SourceFile);
    file->path = vf_arena_strdup(session->arena, path);
    file->text = vf_arena_strndup(session->arena, text->str, text->len);
    file->start = start;
    file->length = text->len;
    vf_list_push(session->arena, &file->lines, file->text);
    file->characters = VF_NEW_ARRAY(session->arena, guint32, file->length / BLOCK_BYTES + 1);
    for (guint32 i = 0, count = 0; i <= file->length; count += starts_character(file->text[i++])) {
        if (i % BLOCK_BYTES == 0)
            file->characters[i / BLOCK_BYTES] = count;
        if (file->text[i] == '\n')
            vf_list_push(session->arena, &file->lines, file->text + i + 1);
    }
    vf_list_push(session->arena, &session->files, file);
    return file;
}

static const SourceFile *file_at(const Session *session, guint32 offset)
{
    guint index = session->files.len - 1;
    while (((const SourceFile *)session->files.at[index])->start > offset)
        index--;
    return session->files.at[index];
}

const char *session_text(const Session *session, guint32 offset)
{
    const SourceFile *file = file_at(session, offset);
    return file->text + (offset - file->start);
}

static int characters_before(const SourceFile *file, const char *place)
{
    size_t block = (place - file->text) / BLOCK_BYTES;
    int count = file->characters[block];
    for (const char *byte = file->text + block * BLOCK_BYTES; byte < place; byte++)
        count += starts_character(*byte);
    return count;
}

Position session_position(const Session *session, guint32 offset)
{
    const SourceFile *file = file_at(session, offset);
    const char *place = file->text + (offset - file->start);
    guint low = 0, high = file->lines.len;
    while (high - low > 1) {
        guint middle = (low + high) / 2;
        if ((const char *)file->lines.at[middle] <= place)
            low = middle;
        else
            high = middle;
    }
    int column = 1 + characters_before(file, place) - characters_before(file, file->lines.at[low]);
    return (Position){file->path, (int)low + 1, column};
}

static void add_error(Session *session, VfList *errors, Span span, const char *message)
{
    if (span.lo == span.hi) {
        session_give_up(session, "error that straddles a macro expansion");
        return;
    }
    Diagnostic *error = VF_NEW(session->arena, Diagnostic);
    *error = (Diagnostic){span, message};
    vf_list_push(session->arena, errors, error);
}

void session_error(Session *session, Span span, const char *message)
{
    add_error(session, &session->errors, span, message);
}

void session_late_error(Session *session, Span span, const char *message)
{
    add_error(session, &session->late_errors, span, message);
}

void session_give_up(Session *session, const char *construct)
{
    if (!session->gave_up && !session->makes_snapshot)
        session->gave_up = construct;
}

void session_leave_unchecked(Session *session, const char *construct)
{
    if (!session->unchecked)
        session->unchecked = construct;
}

Span span_join(Span first, Span last)
{
    bool whole =
        first.mark == last.mark && first.lo < first.hi && last.lo < last.hi && first.lo < last.hi;
    return (Span){first.lo, whole ? last.hi : first.lo, first.mark};
}

Span span_within(Span span, const Mark *mark)
{
    Span outer = span;
    while (outer.mark && outer.mark != mark)
        outer = outer.mark->call;
    return outer.mark == mark ? outer : span;
}

bool has_given_cfg(const Session *session, const char *name, const char *value)
{
    g_autofree char *cfg = value ? g_strdup_printf("%s=\"%s\"", name, value) : g_strdup(name);
    for (guint i = 0; i < session->cfgs.len; i++) {
        if (g_str_equal(session->cfgs.at[i], cfg))
            return true;
    }
    return false;
}
