/* Format strings. The template comes from the AST, because each release lowers it in its own way.
 */
#include "lowering.h"

#include <string.h>

typedef struct {
    const char *name, *text;
} Spelling;

static const Spelling SPELLINGS[] = {
    {"Left", "<"},     {"Center", "^"},   {"Right", ">"}, {"Plus", "+"},     {"Minus", "-"},
    {"Lower", "x"},    {"Upper", "X"},    {"Debug", "?"}, {"LowerHex", "x"}, {"UpperHex", "X"},
    {"LowerExp", "e"}, {"UpperExp", "E"}, {"Octal", "o"}, {"Binary", "b"},   {"Pointer", "p"},
};

static void append_word(GString *spec, const Dump *word)
{
    const Spelling *spelling = DUMP_ROW(word, SPELLINGS);
    g_string_append(spec, spelling ? spelling->text : "");
}

static void append_count(GString *spec, const char *prefix, const Dump *count)
{
    if (dump_is(count, "Literal"))
        g_string_append_printf(spec, "%s%s", prefix, dump_text(count->first));
    else if (count)
        g_string_append_printf(spec, "%s%s$", prefix, dump_text(dump_path(count, "0.index.0")));
}

/* spec = (fill? align)? sign? "#"? "0"? width? ("." precision)? type */
static RrNode *lower_hole(const Lowering *l, const Dump *hole)
{
    const Dump *options = dump_get(hole, "format_options");
    g_autoptr(GString) spec = g_string_new(NULL);
    dump_unquote(spec, dump_path(options, "fill.0"));
    append_word(spec, dump_path(options, "alignment.0"));
    append_word(spec, dump_path(options, "sign.0"));
    g_string_append(spec, dump_flag(options, "alternate") ? "#" : "");
    g_string_append(spec, dump_flag(options, "zero_pad") ? "0" : "");
    append_count(spec, "", dump_path(options, "width.0"));
    append_count(spec, ".", dump_path(options, "precision.0"));
    append_word(spec, dump_path(options, "debug_hex.0"));
    append_word(spec, dump_get(hole, "format_trait"));
    RrNode *node = rr_node(l->arena, RR_HOLE);
    rr_set_number(node, RR_F_INDEX, dump_number(dump_path(hole, "argument.index.0")));
    return rr_set_bytes(node, RR_F_SPEC, vf_arena_strndup(l->arena, spec->str, spec->len),
                        spec->len);
}

static void flush_text(const Lowering *l, RrNode *node, GString *text)
{
    if (text->len == 0)
        return;
    const char *bytes = vf_arena_strndup(l->arena, text->str, text->len);
    rr_push(l->arena, node, RR_F_PIECES,
            rr_set_bytes(rr_node(l->arena, RR_TEXT), RR_F_VALUE, bytes, text->len));
    g_string_truncate(text, 0);
}

typedef struct {
    const Lowering *l;
    VfList args;
} Search;

static bool wraps_one_argument(const Dump *kind)
{
    const Dump *qpath = dump_path(kind, "0.kind.0");
    const Dump *res = hir_res(dump_at(qpath, 0));
    return dump_is(kind, "Call") && strstr(dump_text(dump_at(res, 1)), "::fmt::rt::Argument)");
}

/* Every release has the arguments once each and in order: as `(&a, &b)`, or as `Argument::new(&a)`.
 */
static bool find_arguments(const Dump *node, void *data)
{
    Search *search = data;
    if (!dump_is(node, "Tup") && !wraps_one_argument(node))
        return true;
    DUMP_EACH (element, dump_last(node))
        if (dump_is(dump_get(element, "kind"), "AddrOf"))
            vf_list_push(search->l->arena, &search->args,
                         lower_expr(search->l, dump_path(element, "kind.2")));
    return false;
}

/* Before edition 2021, `unreachable!` joins a text of its own to the template. */
static void drop_library_prefix(const Dump *format, GString *text)
{
    static const char prefix[] = "internal error: entered unreachable code: ";
    if (is_in_library(format) && g_str_has_prefix(text->str, prefix))
        g_string_erase(text, 0, strlen(prefix));
}

RrNode *lower_format_args(const Lowering *l, const Dump *hir, const Dump *format)
{
    Search search = {l};
    dump_walk(hir, find_arguments, &search);
    if (search.args.len != dump_count(dump_path(format, "arguments.arguments")))
        return placeholder(l, "format_args in an unknown form");
    RrNode *node = rr_set_list(l->arena, rr_node(l->arena, RR_FORMAT_ARGS), RR_F_ARGS, search.args);
    g_autoptr(GString) text = g_string_new(NULL);
    DUMP_EACH (piece, dump_get(format, "template")) {
        if (dump_is(piece, "Literal")) {
            dump_unquote(text, piece->first);
            drop_library_prefix(format, text);
            continue;
        }
        flush_text(l, node, text);
        rr_push(l->arena, node, RR_F_PIECES, lower_hole(l, piece->first));
    }
    flush_text(l, node, text);
    return set_span(l, node, format);
}
