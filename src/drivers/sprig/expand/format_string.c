#include "expand/format_string.h"

enum {
    MAX_COUNT = 65535
};

typedef struct {
    Session *session;
    const char *start, *at, *end;
    guint next_argument;
    FormatString out;
} Scanner;

static TextRange range_from(const Scanner *s, const char *begin)
{
    return (TextRange){.begin = begin - s->start, .end = s->at - s->start};
}

/* Keeps the first fault. */
static void fail(Scanner *s, const char *begin, const char *error)
{
    if (s->out.is_malformed)
        return;

    s->out.is_malformed = true;
    s->out.error = error;
    s->out.error_range = range_from(s, begin);
}

static bool take(Scanner *s, char wanted)
{
    if (s->at == s->end || *s->at != wanted)
        return false;

    s->at++;
    return true;
}

static void skip_spaces(Scanner *s)
{
    while (g_ascii_isspace(*s->at))
        s->at++;
}

/* NULL if no name comes next. */
static Symbol read_name(Scanner *s)
{
    const char *begin = s->at;
    if (g_ascii_isdigit(*begin))
        return NULL;

    while (*s->at == '_' || g_unichar_isalnum(g_utf8_get_char(s->at)))
        s->at = g_utf8_next_char(s->at);
    if (s->at == begin)
        return NULL;

    Symbol name = intern_bytes(s->session, begin, s->at - begin);
    bool is_raw = same_text(name, "r") && *s->at == '#';
    if (is_raw || same_text(name, "_"))
        fail(s, begin, NULL);
    return name;
}

/* reference = integer | identifier */
static Reference read_reference(Scanner *s)
{
    const char *begin = s->at;
    if (g_ascii_isdigit(*begin)) {
        guint64 number = g_ascii_strtoull(begin, (char **)&s->at, 10);
        if (number > MAX_COUNT)
            fail(s, begin, NULL);
        return (Reference){
            .kind = REFERENCE_INDEX, .number = number, .range = range_from(s, begin)};
    }

    Symbol name = read_name(s);
    if (!name)
        return (Reference){.kind = REFERENCE_NONE};
    return (Reference){.kind = REFERENCE_NAME, .name = name, .range = range_from(s, begin)};
}

static Reference next_argument(Scanner *s)
{
    return (Reference){.kind = REFERENCE_NEXT, .number = s->next_argument++};
}

/* count = integer | reference $ */
static Reference read_count(Scanner *s)
{
    const char *begin = s->at;
    Reference count = read_reference(s);
    if (count.kind == REFERENCE_NONE || take(s, '$'))
        return count;

    if (count.kind == REFERENCE_INDEX) {
        count.kind = REFERENCE_VALUE;
        return count;
    }

    /* A name with no `$` is the type. */
    s->at = begin;
    return (Reference){.kind = REFERENCE_NONE};
}

static bool is_alignment(char c)
{
    return c == '<' || c == '^' || c == '>';
}

/* options = (fill? alignment)? sign? #? 0? */
static const char *read_options(Scanner *s)
{
    const char *begin = s->at;
    if (s->at < s->end && is_alignment(*g_utf8_next_char(s->at)))
        s->at = g_utf8_next_char(s->at);
    if (is_alignment(*s->at))
        s->at++;
    if (*s->at == '+' || *s->at == '-')
        s->at++;
    take(s, '#');
    if (s->at[0] == '0' && s->at[1] != '$')
        s->at++;
    return vf_arena_strndup(s->session->arena, begin, s->at - begin);
}

/* type = (x | X)? ?? | identifier */
static void read_type(Scanner *s, FormatPiece *hole)
{
    const char *begin = s->at;
    if (*s->at == 'x' || *s->at == 'X') {
        s->at++;
        take(s, '?');
    } else if (*s->at == '?') {
        s->at++;
    } else {
        read_name(s);
    }

    hole->type = vf_arena_strndup(s->session->arena, begin, s->at - begin);
    hole->type_range = range_from(s, begin);
}

/* spec = options count? (. (count | *))? type? */
static void read_spec(Scanner *s, FormatPiece *hole)
{
    hole->options = read_options(s);
    hole->width = read_count(s);
    if (take(s, '.')) {
        if (take(s, '*'))
            hole->precision = next_argument(s);
        else
            hole->precision = read_count(s);
    }
    read_type(s, hole);
}

/* `{a.b}` and `{a.0}` */
static bool is_field_access(Scanner *s, const FormatPiece *hole)
{
    bool follows_name =
        hole->value.kind == REFERENCE_NAME && s->at == s->start + hole->value.range.end;
    if (!follows_name || !take(s, '.'))
        return false;
    return read_reference(s).kind != REFERENCE_NONE && *s->at == '}';
}

static void expect_closing_brace(Scanner *s, const FormatPiece *hole)
{
    skip_spaces(s);
    if (take(s, '}'))
        return;

    /* In these cases rustc guesses what was meant, and then points elsewhere. */
    bool is_guessed = s->at < s->end && (strchr("?.<^>=#,", *s->at) || *hole->type == '?');
    if (!is_guessed)
        fail(s, s->at, "format string that lacks a `}`");
    else if (is_field_access(s, hole))
        fail(s, s->start + hole->value.range.begin, "field access in a format string");
    else
        fail(s, s->at, NULL);
}

static FormatPiece *add_piece(Scanner *s)
{
    FormatPiece *piece = VF_NEW(s->session->arena, FormatPiece);
    vf_list_push(s->session->arena, &s->out.pieces, piece);
    return piece;
}

/* hole = { reference? (: spec)? } */
static void read_hole(Scanner *s)
{
    const char *begin = s->at;
    FormatPiece *hole = add_piece(s);
    *hole = (FormatPiece){.is_hole = true, .options = "", .type = ""};

    take(s, '{');
    hole->value = read_reference(s);
    skip_spaces(s);
    if (take(s, ':'))
        read_spec(s, hole);
    expect_closing_brace(s, hole);

    if (hole->value.kind == REFERENCE_NONE)
        hole->value = next_argument(s);
    hole->range = range_from(s, begin);
}

static bool is_at_hole(const Scanner *s)
{
    return s->at[0] == '{' && s->at[1] != '{';
}

static void read_text(Scanner *s)
{
    g_autoptr(GString) text = g_string_new(NULL);
    while (s->at < s->end && !is_at_hole(s)) {
        const char *next = s->at++;
        g_string_append_c(text, *next);
        if (*next != '{' && *next != '}')
            continue;

        bool is_doubled = take(s, *next);
        if (!is_doubled)
            fail(s, next, "format string with an unmatched `}`");
    }

    FormatPiece *piece = add_piece(s);
    piece->text = vf_arena_strndup(s->session->arena, text->str, text->len);
    piece->length = text->len;
}

FormatString parse_format_string(Session *session, const char *text, size_t length)
{
    Scanner s = {.session = session, .start = text, .at = text, .end = text + length};
    while (s.at < s.end && !s.out.is_malformed) {
        if (is_at_hole(&s))
            read_hole(&s);
        else
            read_text(&s);
    }
    return s.out;
}
