/* The `//@ NAME: WORDS` comments of a test. Those of other tools are passed over. */
#include "debugger.h"

#include <string.h>

enum {
    SOURCE_LIMIT = 64 << 20
};

typedef struct {
    Job *job;
    GHashTable *mentions; /* how often each variable has been named */
    int line, column;
} Reader;

static int complain(const Reader *reader, const char *message)
{
    return vf_driver_trouble("%s:%d: %s", reader->job->entry, reader->line, message);
}

static int read_inspect(Reader *reader, const char *text)
{
    Job *job = reader->job;
    guint before = job->variables.len;
    g_auto(GStrv) names = g_strsplit_set(text, " \t,", -1);
    for (GStrv each = names; *each; each++) {
        if (!**each)
            continue;
        char *name = vf_arena_strdup(job->arena, *each);
        if (strchr(name, '#'))
            return complain(reader, "'inspect' takes only the names of variables");
        int mention = GPOINTER_TO_INT(g_hash_table_lookup(reader->mentions, name)) + 1;
        g_hash_table_insert(reader->mentions, name, GINT_TO_POINTER(mention));
        const char *key = mention > 1 ? vf_arena_printf(job->arena, "%s#%d", name, mention) : name;
        Variable *variable = VF_NEW(job->arena, Variable);
        *variable = (Variable){name, key, reader->line, reader->column};
        vf_list_push(job->arena, &job->variables, variable);
    }
    return job->variables.len > before ? 0 : complain(reader, "'inspect' names no variable");
}

static int read_flags(Reader *reader, const char *text)
{
    Job *job = reader->job;
    g_auto(GStrv) words = NULL;
    g_autoptr(GError) error = NULL;
    if (*text && !g_shell_parse_argv(text, NULL, &words, &error))
        return complain(reader, error->message);
    for (GStrv word = words; word && *word; word++)
        vf_list_push(job->arena, &job->flags, vf_arena_strdup(job->arena, *word));
    return 0;
}

static int read_edition(Reader *reader, const char *text)
{
    Job *job = reader->job;
    vf_list_push(job->arena, &job->flags, vf_arena_printf(job->arena, "--edition=%s", text));
    return 0;
}

static const struct {
    const char *name;
    int (*read)(Reader *reader, const char *text);
} DIRECTIVES[] = {
    {"inspect", read_inspect},
    {"compile-flags", read_flags},
    {"edition", read_edition},
};

static int read_line(Reader *reader, char *line)
{
    char *mark = g_strrstr(line, "//@");
    if (!mark)
        return 0;
    reader->column = (int)(mark - line) + 1;
    char *name = g_strstrip(mark + strlen("//@"));
    size_t length = strcspn(name, ": \t");
    for (size_t i = 0; i < G_N_ELEMENTS(DIRECTIVES); i++) {
        if (strlen(DIRECTIVES[i].name) != length || !g_str_has_prefix(name, DIRECTIVES[i].name))
            continue;
        char *rest = g_strchug(name + length);
        if (*rest != ':')
            return complain(reader, "a colon must follow the directive's name");
        return DIRECTIVES[i].read(reader, g_strchug(rest + 1));
    }
    return 0;
}

int read_directives(Job *job)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GString) source = vf_read_file(job->entry, SOURCE_LIMIT, &error);
    if (!source)
        return vf_driver_trouble("%s", error->message);
    vf_text_clean(source);
    g_autoptr(GHashTable) mentions = g_hash_table_new(g_str_hash, g_str_equal);
    Reader reader = {job, mentions};
    for (char *rest = source->str; rest;) {
        reader.line++;
        int status = read_line(&reader, strsep(&rest, "\n"));
        if (status)
            return status;
    }
    if (!job->variables.len)
        return vf_driver_skip("%s has no '//@ inspect: NAME' directive", job->entry);
    return 0;
}
