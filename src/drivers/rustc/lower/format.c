/* Format strings. Each release of rustc lowers the template to HIR in its own way, so we take the
 * template from the AST, and only the arguments from HIR. */
#include "lowering.h"

#include <string.h>

/* How a format string writes an option that the AST has as a variant of an enum. */
typedef struct {
    const char *name;
    const char *text;
} Spelling;

static const Spelling SPELLINGS[] = {
    /* Alignment */
    {.name = "Left", .text = "<"},
    {.name = "Center", .text = "^"},
    {.name = "Right", .text = ">"},
    /* Sign */
    {.name = "Plus", .text = "+"},
    {.name = "Minus", .text = "-"},
    /* The `x` of `{:x?}` */
    {.name = "Lower", .text = "x"},
    {.name = "Upper", .text = "X"},
    /* Traits. Display has no letter. */
    {.name = "Debug", .text = "?"},
    {.name = "LowerHex", .text = "x"},
    {.name = "UpperHex", .text = "X"},
    {.name = "LowerExp", .text = "e"},
    {.name = "UpperExp", .text = "E"},
    {.name = "Octal", .text = "o"},
    {.name = "Binary", .text = "b"},
    {.name = "Pointer", .text = "p"},
};

static void append_option(GString *spec, const Dump *option)
{
    const Spelling *spelling = DUMP_ROW(option, SPELLINGS);
    if (spelling)
        g_string_append(spec, spelling->text);
}

/* A width or a precision is Literal(8) for `8`, or Argument({index: Ok(2)}) for `2$`. */
static void append_count(GString *spec, const char *prefix, const Dump *count)
{
    if (!count)
        return;

    g_string_append(spec, prefix);
    if (dump_is(count, "Literal"))
        g_string_append(spec, dump_text(count->first));
    else
        g_string_append_printf(spec, "%s$", dump_text(dump_path(count, "0.index.0")));
}

/* One `{…}`, where  spec = (fill? align)? sign? "#"? "0"? width? ("." precision)? type */
static RrNode *lower_hole(const Lowering *l, const Dump *hole)
{
    const Dump *options = dump_get(hole, "format_options");

    g_autoptr(GString) spec = g_string_new(NULL);
    dump_unquote(spec, dump_path(options, "fill.0"));
    append_option(spec, dump_path(options, "alignment.0"));
    append_option(spec, dump_path(options, "sign.0"));
    if (dump_flag(options, "alternate"))
        g_string_append_c(spec, '#');
    if (dump_flag(options, "zero_pad"))
        g_string_append_c(spec, '0');
    append_count(spec, "", dump_path(options, "width.0"));
    append_count(spec, ".", dump_path(options, "precision.0"));
    append_option(spec, dump_path(options, "debug_hex.0"));
    append_option(spec, dump_get(hole, "format_trait"));

    RrNode *node = rr_node(l->arena, RR_HOLE);
    rr_set_number(node, RR_F_INDEX, dump_number(dump_path(hole, "argument.index.0")));
    return set_text_copy(l, node, RR_F_SPEC, spec);
}

/* Moves `text` to a new piece of `node`, unless it is empty. */
static void flush_text(const Lowering *l, RrNode *node, GString *text)
{
    if (text->len == 0)
        return;

    RrNode *piece = set_text_copy(l, rr_node(l->arena, RR_TEXT), RR_F_VALUE, text);
    rr_push(l->arena, node, RR_F_PIECES, piece);
    g_string_truncate(text, 0);
}

/* Before edition 2021, `unreachable!` puts a text of its own in front of the program's template. */
static void drop_unreachable_prefix(const Dump *format, GString *text)
{
    static const char prefix[] = "internal error: entered unreachable code: ";
    if (is_in_library(format) && g_str_has_prefix(text->str, prefix))
        g_string_erase(text, 0, strlen(prefix));
}

/* The template is a list of Literal("text") and Placeholder(hole). Adjacent texts are joined. */
static void add_pieces(const Lowering *l, RrNode *node, const Dump *format)
{
    g_autoptr(GString) text = g_string_new(NULL);
    DUMP_EACH (piece, dump_get(format, "template")) {
        if (dump_is(piece, "Literal")) {
            dump_unquote(text, piece->first);
            drop_unreachable_prefix(format, text);
        } else {
            flush_text(l, node, text);
            rr_push(l->arena, node, RR_F_PIECES, lower_hole(l, piece->first));
        }
    }
    flush_text(l, node, text);
}

typedef struct {
    const Lowering *l;
    VfList args;
} ArgumentSearch;

/* A call such as `fmt::rt::Argument::new_display(&a)`. */
static bool is_argument_constructor(const Dump *kind)
{
    if (!dump_is(kind, "Call"))
        return false;

    const Dump *qpath = dump_path(kind, "0.kind.0");
    const Dump *type_res = hir_res(dump_at(qpath, 0));
    return strstr(dump_text(dump_at(type_res, 1)), "::fmt::rt::Argument)") != NULL;
}

/* A visitor for dump_walk. Every release borrows the arguments once each and in order: either in a
 * tuple, `(&a, &b)`, or one by one in the constructors of Argument. */
static bool collect_arguments(const Dump *node, void *data)
{
    ArgumentSearch *search = data;
    if (!dump_is(node, "Tup") && !is_argument_constructor(node))
        return true;

    DUMP_EACH (element, dump_last(node)) {
        /* AddrOf(borrow kind, mutability, operand) */
        const Dump *kind = dump_get(element, "kind");
        if (dump_is(kind, "AddrOf"))
            vf_list_push(search->l->arena, &search->args, lower_expr(search->l, dump_at(kind, 2)));
    }
    return false;
}

RrNode *lower_format_args(const Lowering *l, const Dump *hir, const Dump *format)
{
    ArgumentSearch search = {.l = l};
    dump_walk(hir, collect_arguments, &search);
    if (search.args.len != dump_count(dump_path(format, "arguments.arguments")))
        return placeholder(l, "format_args in an unknown form");

    RrNode *node = node_with_list(l, RR_FORMAT_ARGS, RR_F_ARGS, search.args);
    add_pieces(l, node, format);
    return set_span(l, node, format);
}
