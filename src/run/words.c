/* Makes a job's command line from the words of the config's command. */
#include "runner.h"

#include <string.h>

/* A word with {files} in it is repeated for each of the fixture's files but the entry. */
static void add_word_for_each_file(GPtrArray *argv, const char *word, const VfJob *job,
                                   const char *scratch)
{
    for (guint i = 0; i < job->source.files->len; i++) {
        const VfInput *file = job->source.files->pdata[i];
        if (!g_str_equal(file->path, job->fixture->entry))
            g_ptr_array_add(argv, vf_expand_command_word(word, job->fixture, scratch, file->path));
    }
}

GStrv vf_command_words(const VfJob *job, const char *scratch)
{
    const VfList *words = &job->config->words;
    GPtrArray *argv = g_ptr_array_new();
    for (guint i = 0; i < words->len; i++) {
        const char *word = words->at[i];
        bool is_program = i == 0;
        if (!is_program && strstr(word, VF_VAR_FILES))
            add_word_for_each_file(argv, word, job, scratch);
        else
            g_ptr_array_add(argv, vf_expand_command_word(word, job->fixture, scratch, NULL));
    }

    g_ptr_array_add(argv, NULL);
    return (GStrv)g_ptr_array_free(argv, FALSE);
}
