/* The questions of `bless --review`. */
#include "bless.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

enum {
    SIGNAL_POLL_MS = 100
};

/* False at the end of the input, or after a signal. Another thread takes the signals, so none
 * would interrupt a plain read. */
static bool read_byte(const Session *session, char *byte)
{
    while (!session->signal) {
        struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
        if (poll(&input, 1, SIGNAL_POLL_MS) <= 0)
            continue;

        ssize_t count = read(STDIN_FILENO, byte, 1);
        if (count >= 0 || (errno != EINTR && errno != EAGAIN))
            return count == 1;
    }
    return false;
}

/* In lower case, without spaces around it. NULL if no more answers will come. */
static char *read_answer(const Session *session)
{
    g_autoptr(GString) line = g_string_new(NULL);
    char byte = '\0';
    while (read_byte(session, &byte) && byte != '\n')
        g_string_append_c(line, g_ascii_tolower(byte));

    bool has_ended = byte != '\n' && line->len == 0;
    if (has_ended || session->signal)
        return NULL;
    return g_strdup(g_strstrip(line->str));
}

/* Prints the text and the question, and empties the text. NULL as for read_answer. */
static char *ask(const Session *session, GString *text)
{
    g_autoptr(GString) prompt = g_string_new(NULL);
    if (session->options->verbose)
        g_string_append(prompt, text->str);
    else
        vf_text_append_cut(prompt, text->str, text->len);
    g_string_append(prompt, "accept it? [y]es, [n]o, [q]uit: ");
    g_string_truncate(text, 0);
    if (!vf_print(prompt))
        return NULL;

    /* A terminal shows the newline that was typed. */
    char *answer = read_answer(session);
    if (!answer || !isatty(STDIN_FILENO))
        putchar('\n');
    return answer;
}

bool vf_review_accepts(Blessing *blessing, GString *change)
{
    while (!blessing->has_review_ended) {
        g_autofree char *answer = ask(blessing->session, change);
        if (!answer || vf_is_one_of(answer, "q quit"))
            blessing->has_review_ended = true;
        else if (vf_is_one_of(answer, "y yes"))
            return true;
        else if (vf_is_one_of(answer, "n no"))
            return false;
    }
    return false;
}
