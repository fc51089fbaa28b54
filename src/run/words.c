/* Puts a fixture's names into a command's words. A name is put in once and never read again. */
#include "runner.h"

#include <string.h>

char *vf_fill_word(const char *word, const VfFixture *fixture, const char *scratch)
{
    return vf_expand_command_word(word, fixture, scratch, NULL);
}

GStrv vf_command_words(const VfJob *job, const char *scratch)
{
    const VfList *words = &job->fixture->config->sides[job->side].words;
    GPtrArray *filled = g_ptr_array_new();
    for (guint i = 0; i < words->len; i++) {
        if (i == 0 || !strstr(words->at[i], VF_VAR_FILES)) {
            g_ptr_array_add(filled,
                            vf_expand_command_word(words->at[i], job->fixture, scratch, NULL));
            continue;
        }
        for (guint j = 0; j < job->source.files->len; j++) {
            const VfInput *file = job->source.files->pdata[j];
            if (!g_str_equal(file->path, job->fixture->entry))
                g_ptr_array_add(filled, vf_expand_command_word(words->at[i], job->fixture, scratch,
                                                               file->path));
        }
    }
    g_ptr_array_add(filled, NULL);
    return (GStrv)g_ptr_array_free(filled, FALSE);
}
