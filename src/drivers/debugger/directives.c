/* What the `//@ NAME: VALUE` comments of a test mean. Those of other tools are ignored.
 * Under --compiletest, only `inspect` is read here. */
#include "debugger.h"

#include <string.h>

#define SEPARATORS " \t,"

enum {
    MAX_SOURCE_SIZE = 64 << 20
};

typedef struct {
    Job *job;
    GHashTable *mentions;  /* a variable's name to how often it has been named */
    VfDirective directive; /* the one being applied */
} Reader;

static int fail_at_directive(const Reader *reader, const char *message)
{
    return vf_driver_trouble("%s:%d: %s", reader->job->entry, reader->directive.line, message);
}

static void add_variable(Reader *reader, const char *word, size_t length)
{
    Job *job = reader->job;
    char *name = vf_arena_strndup(job->arena, word, length);
    int mentions = GPOINTER_TO_INT(g_hash_table_lookup(reader->mentions, name)) + 1;
    g_hash_table_insert(reader->mentions, name, GINT_TO_POINTER(mentions));

    Variable *variable = VF_NEW(job->arena, Variable);
    *variable = (Variable){
        .name = name,
        .key = name,
        .line = reader->directive.line,
        .column = reader->directive.column,
        .at_each_stop = g_str_equal(reader->directive.name, "inspect-each"),
    };
    if (mentions > 1)
        variable->key = vf_arena_printf(job->arena, "%s#%d", name, mentions);
    vf_list_push(job->arena, &job->variables, variable);
}

/* An expression ends at the first separator outside its brackets. */
static size_t expression_length(const char *text)
{
    int depth = 0;
    size_t length = 0;
    for (; text[length]; length++) {
        char c = text[length];
        if (depth <= 0 && strchr(SEPARATORS, c))
            break;

        if (strchr("([", c))
            depth++;
        else if (strchr(")]", c))
            depth--;
    }
    return length;
}

static int apply_inspect(Reader *reader, const char *value)
{
    if (strchr(value, '#'))
        return fail_at_directive(reader, "'inspect' takes only variables and expressions");

    guint count_before = reader->job->variables.len;
    value += strspn(value, SEPARATORS);
    while (*value) {
        size_t length = expression_length(value);
        add_variable(reader, value, length);
        value += length;
        value += strspn(value, SEPARATORS);
    }

    if (reader->job->variables.len == count_before)
        return fail_at_directive(reader, "'inspect' names no variable");
    return 0;
}

static int apply_compile_flags(Reader *reader, const char *value)
{
    if (!*value)
        return 0;

    g_auto(GStrv) words = NULL;
    g_autoptr(GError) error = NULL;
    if (!g_shell_parse_argv(value, NULL, &words, &error))
        return fail_at_directive(reader, error->message);

    Job *job = reader->job;
    for (char **word = words; *word; word++)
        vf_list_push(job->arena, &job->flags, vf_arena_strdup(job->arena, *word));
    return 0;
}

static int apply_edition(Reader *reader, const char *value)
{
    Job *job = reader->job;
    vf_list_push(job->arena, &job->flags, vf_arena_printf(job->arena, "--edition=%s", value));
    return 0;
}

static const struct {
    const char *name;
    int (*apply)(Reader *reader, const char *value);
    bool is_compiletests; /* and so under --compiletest left to its reader */
} HANDLERS[] = {
    {.name = "inspect", .apply = apply_inspect},
    {.name = "inspect-each", .apply = apply_inspect},
    {.name = "compile-flags", .apply = apply_compile_flags, .is_compiletests = true},
    {.name = "edition", .apply = apply_edition, .is_compiletests = true},
};

static int apply_directive(Reader *reader)
{
    const VfDirective *directive = &reader->directive;
    /* Our own directives belong to none of compiletest's revisions. */
    if (directive->revisions)
        return 0;

    for (size_t i = 0; i < G_N_ELEMENTS(HANDLERS); i++) {
        if (!g_str_equal(directive->name, HANDLERS[i].name))
            continue;
        if (reader->job->compiletest && HANDLERS[i].is_compiletests)
            continue;
        if (!directive->value)
            return fail_at_directive(reader, "a colon must follow the directive's name");
        return HANDLERS[i].apply(reader, directive->value);
    }
    return 0;
}

int read_directives(Job *job)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GString) source = vf_read_file(job->entry, MAX_SOURCE_SIZE, &error);
    if (!source)
        return vf_driver_trouble("%s", error->message);
    vf_text_clean(source);
    job->source = vf_arena_strdup(job->arena, source->str);

    g_autoptr(GHashTable) mentions = g_hash_table_new(g_str_hash, g_str_equal);
    Reader reader = {.job = job, .mentions = mentions};
    VfDirectiveReader lines = {.arena = job->arena, .rest = source->str, .may_follow_code = true};
    while (vf_directive_next(&lines, &reader.directive)) {
        int status = apply_directive(&reader);
        if (status)
            return status;
    }
    return 0;
}
