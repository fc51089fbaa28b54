/* Puts a fixture's names into a command's words. A name is put in once and never read again. */
#include "runner.h"

#include <string.h>

static void append_path(GString *word, const char *path)
{
    /* Else a program would take the name for an option, or for a file of options. */
    if (!word->len && (*path == '-' || *path == '@'))
        g_string_append(word, "./");
    g_string_append(word, path);
}

static char *fill(const char *word, const VfFixture *fixture, const char *scratch, const char *file)
{
    const struct {
        const char *name, *value;
    } placeholders[] = {
        {"{entry}", fixture->entry}, {"{fixture}", fixture->local_path},
        {"{files}", file},           {"{variant}", fixture->variant ? fixture->variant : ""},
        {"{tmp}", scratch},
    };
    GString *filled = g_string_new(NULL);
    while (*word) {
        size_t i = *word == '{' ? 0 : G_N_ELEMENTS(placeholders);
        while (i < G_N_ELEMENTS(placeholders) && !g_str_has_prefix(word, placeholders[i].name))
            i++;
        if (i < G_N_ELEMENTS(placeholders) && placeholders[i].value) {
            append_path(filled, placeholders[i].value);
            word += strlen(placeholders[i].name);
        } else {
            g_string_append_c(filled, *word++);
        }
    }
    return g_string_free(filled, FALSE);
}

char *vf_fill_word(const char *word, const VfFixture *fixture, const char *scratch)
{
    return fill(word, fixture, scratch, NULL);
}

GStrv vf_command_words(const VfJob *job, const char *scratch)
{
    const VfList *words = &job->fixture->config->sides[job->side].words;
    GPtrArray *filled = g_ptr_array_new();
    for (guint i = 0; i < words->len; i++) {
        if (i == 0 || !strstr(words->at[i], "{files}")) {
            g_ptr_array_add(filled, fill(words->at[i], job->fixture, scratch, NULL));
            continue;
        }
        for (guint j = 0; j < job->source.files->len; j++) {
            const VfInput *file = job->source.files->pdata[j];
            if (!g_str_equal(file->path, job->fixture->entry))
                g_ptr_array_add(filled, fill(words->at[i], job->fixture, scratch, file->path));
        }
    }
    g_ptr_array_add(filled, NULL);
    return (GStrv)g_ptr_array_free(filled, FALSE);
}
