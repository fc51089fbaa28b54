/* Format strings: their text, their holes, and which argument each hole takes. */
#include "expand/expander.h"

enum {
    NO_ARGUMENT = -1,
    MAX_COUNT = 65535
};

typedef struct {
    const Call *call;
    Node *out;
    const Token *literal;
    bool may_capture; /* not in a string that a macro made */
    const char *at, *end;
    bool has_escapes;
    GHashTable *named; /* Symbol to its index + 1 */
    guint written, next_implicit;
    bool *used, malformed;
} Format;

/* An argument as a hole refers to it: by name, or else by index. */
typedef struct {
    Symbol name;
    gint64 index;
} Reference;

typedef struct {
    bool is_present;
    Reference argument;
    gint64 value;
} Count;

static const struct {
    const char *spec, *trait;
} traits[] = {
    {"", "Display"},   {"?", "Debug"},    {"x?", "Debug"},   {"X?", "Debug"},
    {"x", "LowerHex"}, {"X", "UpperHex"}, {"e", "LowerExp"}, {"E", "UpperExp"},
    {"o", "Octal"},    {"b", "Binary"},   {"p", "Pointer"},
};

static Node *add_piece(const Call *call, Node *format, NodeKind kind, const char *text,
                       size_t length)
{
    VfArena *arena = call->session->arena;
    Token *token = VF_NEW(arena, Token);
    *token = (Token){.text = vf_arena_strndup(arena, text, length), .length = length};
    Node *piece = call_node(call, kind);
    piece->token = token;
    vf_list_push(arena, &format->generics->list, piece);
    return piece;
}

Node *format_of_text(const Call *call, const char *text)
{
    Node *format = call_node(call, N_FORMAT_ARGS);
    format->generics = call_node(call, N_TEMPLATE);
    if (*text)
        add_piece(call, format, N_FORMAT_TEXT, text, strlen(text));
    return format;
}

static bool skip(Format *f, char wanted)
{
    bool is_next = f->at < f->end && *f->at == wanted;
    f->at += is_next;
    return is_next;
}

static void skip_spaces(Format *f)
{
    while (g_ascii_isspace(*f->at))
        f->at++;
}

/* reference = integer | identifier */
static Reference read_reference(Format *f)
{
    const char *start = f->at;
    if (g_ascii_isdigit(*start)) {
        guint64 number = g_ascii_strtoull(start, (char **)&f->at, 10);
        f->malformed |= number > MAX_COUNT;
        return (Reference){NULL, (gint64)MIN(number, MAX_COUNT)};
    }
    while (*f->at == '_' || g_unichar_isalnum(g_utf8_get_char(f->at)))
        f->at = g_utf8_next_char(f->at);
    return (Reference){f->at > start ? intern_bytes(f->call->session, start, f->at - start) : NULL,
                       NO_ARGUMENT};
}

/* count = integer | reference $ */
static Count read_count(Format *f)
{
    const char *start = f->at;
    Reference reference = read_reference(f);
    if (f->at > start && skip(f, '$'))
        return (Count){true, reference};
    if (reference.name)
        f->at = start;
    return (Count){f->at > start, {NULL, NO_ARGUMENT}, reference.index};
}

static void capture(Format *f, Symbol name)
{
    VfArena *arena = f->call->session->arena;
    Span span = f->literal->span;
    const char *place = strstr(f->literal->text, vf_arena_printf(arena, "{%s", name));
    if (place && !f->literal->raw) {
        span.lo += place - f->literal->text + strlen("\"{");
        span.hi = span.lo + strlen(name);
    }
    Node *expr = node_new(f->call->session, N_NAME, span),
         *segment = node_new(f->call->session, N_SEGMENT, span);
    segment->name = (Ident){name, span};
    expr->flags = F_CAPTURED;
    expr->path = node_new(f->call->session, N_PATH, span);
    vf_list_push(arena, &expr->path->list, segment);
    vf_list_push(arena, &f->out->list, expr);
    g_hash_table_insert(f->named, (void *)name, GUINT_TO_POINTER(f->out->list.len));
    f->malformed |= !f->may_capture;
}

static guint index_of(Format *f, Reference reference)
{
    if (reference.name && !g_hash_table_contains(f->named, reference.name))
        capture(f, reference.name);
    guint index = reference.name
                      ? GPOINTER_TO_UINT(g_hash_table_lookup(f->named, reference.name)) - 1
                      : (guint)reference.index;
    if (index < f->written)
        f->used[index] = true;
    f->malformed |= !reference.name && index >= f->written;
    return index;
}

static const char *spell_count(Format *f, const char *prefix, Count count)
{
    VfArena *arena = f->call->session->arena;
    if (!count.is_present)
        return "";
    if (!count.argument.name && count.argument.index == NO_ARGUMENT)
        return vf_arena_printf(arena, "%s%d", prefix, (int)count.value);
    guint index = index_of(f, count.argument);
    add_piece(f->call, f->out, N_FORMAT_COUNT, "", 0)->argument_index = index;
    return vf_arena_printf(arena, "%s%u$", prefix, index);
}

static bool is_alignment(char c)
{
    return c == '<' || c == '^' || c == '>';
}

/* options = (fill? alignment)? sign? #? 0? */
static void skip_options(Format *f)
{
    if (f->at < f->end && is_alignment(*g_utf8_next_char(f->at)))
        f->at = g_utf8_next_char(f->at);
    f->at += is_alignment(*f->at);
    if (!skip(f, '+'))
        skip(f, '-');
    skip(f, '#');
    if (f->at[0] == '0' && f->at[1] != '$')
        f->at++;
}

static const char *trait_of(const char *type)
{
    for (size_t i = 0; i < G_N_ELEMENTS(traits); i++)
        if (same_text(type, traits[i].spec))
            return traits[i].trait;
    return NULL;
}

/* Up to where we are. Empty if escapes keep us from knowing. */
static Span span_from(const Format *f, const char *start)
{
    const Token *literal = f->literal;
    if (literal->raw || f->has_escapes)
        return (Span){0};
    guint32 end = literal->span.hi - 1;
    return (Span){end - (f->end - start), end - (f->end - f->at), literal->span.mark};
}

/* hole = { reference? (: options count? (. (count | *))? type)? } */
static void read_hole(Format *f)
{
    VfArena *arena = f->call->session->arena;
    const char *open = f->at - 1;
    Reference value = read_reference(f);
    Count width = {0}, precision = {0};
    const char *options = "", *type = "";
    skip_spaces(f);
    if (skip(f, ':')) {
        const char *start = f->at;
        skip_options(f);
        options = vf_arena_strndup(arena, start, f->at - start);
        width = read_count(f);
        if (skip(f, '.'))
            precision = skip(f, '*') ? (Count){true, {NULL, f->next_implicit++}} : read_count(f);
        type = vf_arena_strndup(arena, f->at, strspn(f->at, "?xXeEobp"));
        f->at += strlen(type);
    }
    skip_spaces(f);
    f->malformed |= !skip(f, '}') || !trait_of(type);
    if (!value.name && value.index == NO_ARGUMENT)
        value.index = f->next_implicit++;
    guint index = index_of(f, value);
    const char *after_dot = spell_count(f, ".", precision);
    const char *spec =
        vf_arena_printf(arena, "%s%s%s%s", options, spell_count(f, "", width), after_dot, type);
    Node *hole = add_piece(f->call, f->out, N_FORMAT_HOLE, spec, strlen(spec));
    hole->span = span_from(f, open);
    hole->argument_index = index;
    hole->name.text = trait_of(type);
}

static void flush_text(Format *f, GString *text)
{
    if (text->len)
        add_piece(f->call, f->out, N_FORMAT_TEXT, text->str, text->len);
    g_string_truncate(text, 0);
}

static void read_template(Format *f, const char *ending)
{
    g_autoptr(GString) text = g_string_new(NULL);
    while (f->at < f->end && !f->malformed) {
        char next = *f->at++;
        if (next == '{' && !skip(f, '{')) {
            flush_text(f, text);
            read_hole(f);
            continue;
        }
        f->malformed |= next == '}' && !skip(f, '}');
        g_string_append_c(text, next);
    }
    flush_text(f, g_string_append(text, ending));
}

/* arguments = (expr ,)* (name = expr ,)* */
static bool take_arguments(Format *f, Call *call)
{
    while (!call_is_over(call)) {
        const Token *name = call->rest.begin;
        bool is_named = name->kind == TOKEN_IDENT && token_is(name + 1, "=");
        call->rest.begin += is_named ? 2 : 0;
        Node *argument = take_operand(call);
        if (!argument)
            return false;
        vf_list_push(call->session->arena, &f->out->list, argument);
        if (is_named ? !g_hash_table_insert(f->named, (void *)name->text,
                                            GUINT_TO_POINTER(f->out->list.len))
                     : g_hash_table_size(f->named) > 0)
            return false;
    }
    f->written = f->out->list.len;
    f->used = VF_NEW_ARRAY(call->session->arena, bool, f->written + 1);
    return true;
}

Node *take_format(Call *call, const char *ending)
{
    Call ahead = *call;
    const Node *written = take_operand(&ahead), *literal = take_expanded(call);
    if (!literal || literal->kind != N_LITERAL || literal->token->kind != TOKEN_STR ||
        literal->token->suffix)
        return NULL;
    size_t length;
    const char *text = literal_text(call->session->arena, literal->token, &length);
    g_autoptr(GHashTable) named = g_hash_table_new(NULL, NULL);
    Format f = {call,           format_of_text(call, ""),
                literal->token, written->kind == N_LITERAL,
                text,           .named = named};
    if (!text || !take_arguments(&f, call))
        return NULL;
    f.end = text + length;
    f.has_escapes = length != literal->token->length;
    read_template(&f, ending);
    return f.malformed || memchr(f.used, false, f.written) ? NULL : f.out;
}
