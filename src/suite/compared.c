/* The keys that say what is compared. */
#include "keys.h"

static const struct {
    const char *word;
    unsigned bit;
} CAPTURES[] = {
    {.word = "exit", .bit = VF_CAPTURE_EXIT},     {.word = "signal", .bit = VF_CAPTURE_SIGNAL},
    {.word = "stdout", .bit = VF_CAPTURE_STDOUT}, {.word = "stderr", .bit = VF_CAPTURE_STDERR},
    {.word = "files", .bit = VF_CAPTURE_FILES},
};

#define CAPTURE_CHOICES "exit, stdout, stderr, files or signal"

/* 0 for an unknown word. */
static unsigned capture_bit(const char *word)
{
    for (size_t i = 0; i < G_N_ELEMENTS(CAPTURES); i++)
        if (g_str_equal(word, CAPTURES[i].word))
            return CAPTURES[i].bit;
    return 0;
}

bool vf_read_capture(Parser *parser, const char *value, void *field)
{
    g_auto(GStrv) words = NULL;
    if (!g_shell_parse_argv(value, NULL, &words, NULL))
        return vf_fail(parser->error, "'capture' needs one or more of " CAPTURE_CHOICES);

    unsigned *capture = field;
    *capture = 0;
    for (char **word = words; *word; word++) {
        unsigned bit = capture_bit(*word);
        if (bit == 0)
            return vf_fail(parser->error, "can't capture '%s'; use " CAPTURE_CHOICES, *word);
        *capture |= bit;
    }

    /* With nothing else to compare, any two programs that end by themselves would agree. */
    if (*capture == VF_CAPTURE_SIGNAL)
        *capture |= VF_DEFAULT_CAPTURE;
    return true;
}

char *vf_capture_text(unsigned capture)
{
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(CAPTURES); i++) {
        if (!(capture & CAPTURES[i].bit))
            continue;
        if (text->len > 0)
            g_string_append_c(text, ' ');
        g_string_append(text, CAPTURES[i].word);
    }
    return g_string_free(text, FALSE);
}

/* One key serves sides of both formats. With an empty value, neither has a command. */
struct VfFilterKey {
    VfSideConfig of_json, of_text;
};

bool vf_read_filter(Parser *parser, const char *value, void *field)
{
    VfFilterKey *filter = VF_NEW(parser->arena, VfFilterKey);
    *(const VfFilterKey **)field = filter;
    if (!*value)
        return true;
    if (!vf_read_command(parser, value, &filter->of_json))
        return false;

    filter->of_text = filter->of_json;
    filter->of_text.is_text = true;
    return true;
}

const VfSideConfig *vf_side_filter(const VfConfig *config, VfSide side)
{
    const VfFilterKey *filter = config->sides[side].filter;
    if (!filter)
        filter = config->filter;
    if (!filter || !filter->of_json.has_command)
        return NULL;

    bool is_text = config->sides[vf_snapshot_source(config, side)].is_text;
    return is_text ? &filter->of_text : &filter->of_json;
}
