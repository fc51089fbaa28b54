/* Source files, laid end to end so that one offset names a place in any of them. */
#include "session/session.h"

#include "verdictfs/base/files.h"

/* Characters are counted ahead for each block, so that a column in a long line is found quickly. */
enum {
    BLOCK_BYTES = 64
};

static bool starts_character(char byte)
{
    return (byte & 0xc0) != 0x80;
}

static guint32 next_file_start(const Session *session)
{
    if (!session->files.len)
        return 0;

    const SourceFile *last = session->files.at[session->files.len - 1];
    return last->start + last->length + 1;
}

static void index_text(VfArena *arena, SourceFile *file)
{
    vf_list_push(arena, &file->lines, file->text);
    file->characters = VF_NEW_ARRAY(arena, guint32, file->length / BLOCK_BYTES + 1);

    guint32 characters = 0;
    for (guint32 i = 0; i <= file->length; i++) {
        if (i % BLOCK_BYTES == 0)
            file->characters[i / BLOCK_BYTES] = characters;
        if (starts_character(file->text[i]))
            characters++;

        /* For rustc, the end of a file is on its last line, even after a line break. */
        if (file->text[i] == '\n' && i + 1 < file->length)
            vf_list_push(arena, &file->lines, file->text + i + 1);
    }
}

const SourceFile *session_load(Session *session, const char *path, GError **error)
{
    guint32 start = next_file_start(session);
    size_t room = MAX_SOURCE_BYTES - MIN(start, MAX_SOURCE_BYTES);
    g_autoptr(GString) text = vf_read_file(path, MIN(room, MAX_FILE_BYTES), error);
    if (!text)
        return NULL;
    vf_text_clean(text);

    SourceFile *file = VF_NEW(session->arena, SourceFile);
    file->path = vf_arena_strdup(session->arena, path);
    file->text = vf_arena_strndup(session->arena, text->str, text->len);
    file->start = start;
    file->length = text->len;
    index_text(session->arena, file);

    vf_list_push(session->arena, &session->files, file);
    return file;
}

static const SourceFile *file_at(const Session *session, guint32 offset)
{
    for (guint index = session->files.len - 1;; index--) {
        const SourceFile *file = session->files.at[index];
        if (file->start <= offset)
            return file;
    }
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
        if (starts_character(*byte))
            count++;
    return count;
}

/* Counts from 0. */
static guint line_of(const SourceFile *file, const char *place)
{
    guint low = 0;
    guint high = file->lines.len;
    while (high - low > 1) {
        guint middle = (low + high) / 2;
        if ((const char *)file->lines.at[middle] <= place)
            low = middle;
        else
            high = middle;
    }
    return low;
}

Position session_position(const Session *session, guint32 offset)
{
    const SourceFile *file = file_at(session, offset);
    const char *place = file->text + (offset - file->start);

    guint line = line_of(file, place);
    int column = characters_before(file, place) - characters_before(file, file->lines.at[line]);
    return (Position){.path = file->path, .line = (int)line + 1, .column = column + 1};
}

Span span_end(Span span)
{
    span.lo = span.hi;
    return span;
}

Span span_between(Span first, Span last)
{
    return (Span){.lo = first.hi, .hi = last.lo, .mark = first.mark};
}

Span span_join(Span first, Span last)
{
    Span joined = {.lo = first.lo, .hi = first.lo, .mark = first.mark};
    bool both_are_text = first.lo < first.hi && last.lo < last.hi;
    if (both_are_text && first.mark == last.mark && first.lo < last.hi)
        joined.hi = last.hi;
    return joined;
}

Span span_within(Span span, const Mark *mark)
{
    Span outer = span;
    while (outer.mark && outer.mark != mark)
        outer = outer.mark->call;
    return outer.mark == mark ? outer : span;
}
