/* `format_args!`: which argument each hole of the format string takes. */
#include "expand/call.h"
#include "expand/format_string.h"

typedef struct {
    Call *call;
    Session *session;
    Node *out;

    StringSource source;
    bool is_written; /* the call has the literal itself, and not a macro that makes it */
    Span made_at;    /* or else that macro's call, if it is a built-in one */

    GHashTable *named; /* an argument's name to its index + 1 */
    guint written;     /* how many arguments the call has; the captured ones follow */
    bool *used;        /* for each of those */
    VfList missing;    /* of Reference, to an index that no argument has */
    bool has_failed;   /* the whole call is in error */
    bool is_unsupported;
} Format;

static const struct {
    const char *type, *trait;
} TRAITS[] = {
    {.type = "", .trait = "Display"},   {.type = "?", .trait = "Debug"},
    {.type = "x?", .trait = "Debug"},   {.type = "X?", .trait = "Debug"},
    {.type = "x", .trait = "LowerHex"}, {.type = "X", .trait = "UpperHex"},
    {.type = "e", .trait = "LowerExp"}, {.type = "E", .trait = "UpperExp"},
    {.type = "o", .trait = "Octal"},    {.type = "b", .trait = "Binary"},
    {.type = "p", .trait = "Pointer"},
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

/* All zeroes if a macro made the string. */
static Span span_of(const Format *f, TextRange range)
{
    if (!f->is_written)
        return (Span){0};
    return span_in_string(&f->source, range);
}

static void report_in_string(Format *f, TextRange range, const char *message)
{
    Span span = f->is_written ? span_of(f, range) : f->made_at;
    if (span.hi == 0)
        session_give_up(f->session, message);
    else
        session_error_at_point(f->session, span, message);
}

/* Makes an argument of a variable that the string names. */
static void capture(Format *f, const Reference *reference)
{
    Span span = span_of(f, reference->range);
    if (span.hi == 0)
        span = f->source.literal->span;

    Ident name = {.text = reference->name, .span = span};
    Node *expr = node_new(f->session, N_NAME, span);
    expr->flags = F_CAPTURED;
    expr->path = single_segment_path(f->session, name, span);
    vf_list_push(f->session->arena, &f->out->list, expr);
    g_hash_table_insert(f->named, (void *)name.text, GUINT_TO_POINTER(f->out->list.len));

    if (!f->is_written)
        f->is_unsupported = true;
}

/* The index of the argument, or -1 if there is none. */
static int argument_of(Format *f, const Reference *reference)
{
    guint index = reference->number;
    if (reference->kind == REFERENCE_NAME) {
        if (!g_hash_table_contains(f->named, reference->name))
            capture(f, reference);
        index = GPOINTER_TO_UINT(g_hash_table_lookup(f->named, reference->name)) - 1;
    } else if (index >= f->written) {
        vf_list_push(f->session->arena, &f->missing, reference);
        return -1;
    }

    if (index < f->written)
        f->used[index] = true;
    return (int)index;
}

/* A width or a precision, as the model spells it. */
static const char *spell_count(Format *f, const char *prefix, const Reference *count)
{
    VfArena *arena = f->session->arena;
    if (count->kind == REFERENCE_NONE)
        return "";
    if (count->kind == REFERENCE_VALUE)
        return vf_arena_printf(arena, "%s%u", prefix, count->number);

    int index = argument_of(f, count);
    if (index < 0) {
        f->is_unsupported = true;
        return "";
    }

    add_piece(f->call, f->out, N_FORMAT_COUNT, "", 0)->argument_index = index;
    return vf_arena_printf(arena, "%s%d$", prefix, index);
}

static const char *trait_of(Format *f, const FormatPiece *hole)
{
    for (size_t i = 0; i < G_N_ELEMENTS(TRAITS); i++) {
        if (same_text(hole->type, TRAITS[i].type))
            return TRAITS[i].trait;
    }

    report_in_string(f, hole->type_range, "unknown format trait");
    return "Display";
}

static void add_hole(Format *f, const FormatPiece *hole)
{
    int index = argument_of(f, &hole->value);
    const char *trait = trait_of(f, hole);
    const char *precision = spell_count(f, ".", &hole->precision);
    const char *width = spell_count(f, "", &hole->width);
    if (index < 0)
        return;

    g_autofree char *spec = g_strconcat(hole->options, width, precision, hole->type, NULL);
    Node *node = add_piece(f->call, f->out, N_FORMAT_HOLE, spec, strlen(spec));
    node->span = span_of(f, hole->range);
    node->argument_index = index;
    node->name.text = trait;
}

static void add_pieces(Format *f, VfList pieces, const char *ending)
{
    g_autoptr(GString) text = g_string_new(NULL);
    EACH (FormatPiece, piece, pieces) {
        if (!piece->is_hole) {
            g_string_append_len(text, piece->text, (gssize)piece->length);
            continue;
        }

        if (text->len > 0)
            add_piece(f->call, f->out, N_FORMAT_TEXT, text->str, text->len);
        g_string_truncate(text, 0);
        add_hole(f, piece);
    }

    g_string_append(text, ending);
    if (text->len > 0)
        add_piece(f->call, f->out, N_FORMAT_TEXT, text->str, text->len);
}

static bool numbers_an_argument(const FormatPiece *hole)
{
    return hole->value.kind == REFERENCE_INDEX || hole->width.kind == REFERENCE_INDEX ||
           hole->precision.kind == REFERENCE_INDEX;
}

/* If the string numbers no argument, rustc blames every hole that takes the next one. */
static void report_missing_arguments(Format *f, VfList pieces)
{
    static const char message[] = "format string that needs more arguments";
    bool has_numbers = false;
    EACH (FormatPiece, piece, pieces) {
        if (numbers_an_argument(piece))
            has_numbers = true;
        if (piece->precision.kind == REFERENCE_NEXT)
            f->is_unsupported = true;
    }

    if (!has_numbers) {
        EACH (FormatPiece, piece, pieces) {
            if (piece->value.kind == REFERENCE_NEXT)
                report_in_string(f, piece->range, message);
        }
        return;
    }

    EACH (Reference, reference, f->missing) {
        if (reference->kind == REFERENCE_INDEX)
            report_in_string(f, reference->range, message);
        else
            f->is_unsupported = true;
    }
}

static void report_unused_arguments(Format *f)
{
    for (guint i = 0; i < f->written; i++) {
        const Node *argument = f->out->list.at[i];
        if (!f->used[i])
            session_error(f->session, argument->span, "argument that the format string never uses");
    }
}

static void add_argument(Format *f, const Token *name, Node *argument)
{
    if (!name && g_hash_table_size(f->named) > 0) {
        if (!f->has_failed)
            session_error(f->session, argument->span, "positional argument after a named one");
        f->has_failed = true;
        return;
    }
    if (name && g_hash_table_contains(f->named, name->text)) {
        session_error(f->session, name->span, "format argument that is named twice");
        return;
    }

    vf_list_push(f->session->arena, &f->out->list, argument);
    if (name)
        g_hash_table_insert(f->named, (void *)name->text, GUINT_TO_POINTER(f->out->list.len));
}

/* arguments = (expr ,)* (name = expr ,)* */
static bool take_arguments(Format *f)
{
    Call *call = f->call;
    while (!call_is_over(call)) {
        const Token *name = NULL;
        if (call->rest.begin->kind == TOKEN_IDENT && token_is(call->rest.begin + 1, "=")) {
            name = call->rest.begin;
            call->rest.begin += 2;
        }

        Node *argument = take_operand(call);
        if (!argument)
            return false;
        add_argument(f, name, argument);
    }

    f->written = f->out->list.len;
    f->used = VF_NEW_ARRAY(f->session->arena, bool, f->written + 1);
    return true;
}

static Node *apply_string(Format *f, const char *text, const char *ending)
{
    FormatString string = parse_format_string(f->session, text, f->source.length);
    if (string.is_malformed && !string.error)
        return NULL;
    if (string.is_malformed) {
        report_in_string(f, string.error_range, string.error);
        return error_output(f->session, SYNTAX_EXPR, f->call->span);
    }

    add_pieces(f, string.pieces, ending);
    if (f->missing.len > 0)
        report_missing_arguments(f, string.pieces);
    if (f->is_unsupported)
        return NULL;

    report_unused_arguments(f);
    return f->out;
}

Node *take_format(Call *call, const char *ending)
{
    if (call_is_over(call))
        return fail_call(call, call->span, "missing format string");

    Node *written = take_operand(call);
    if (!written)
        return NULL;
    Node *string = call->x->expand_eagerly(call->x->resolver, written);
    if (!string)
        return NULL;

    g_autoptr(GHashTable) named = g_hash_table_new(NULL, NULL);
    Format f = {
        .call = call,
        .session = call->session,
        .out = format_of_text(call, ""),
        .is_written = string == written,
        .named = named,
    };
    if (string->span.lo == written->span.lo)
        f.made_at = written->span;

    bool has_arguments = take_arguments(&f);
    if (!has_arguments)
        return NULL;
    if (f.has_failed || is_error_output(f.session, string))
        return error_output(f.session, SYNTAX_EXPR, call->span);

    bool is_string = string->kind == N_LITERAL && string->token->kind == TOKEN_STR;
    if (!is_string)
        return fail_call(call, string->span, "format string that is no string literal");

    size_t length;
    const char *text = string_value(f.session, string, &length);
    if (!text)
        return NULL;

    f.source = string_source(f.session->arena, string->token, length);
    return apply_string(&f, text, ending);
}
