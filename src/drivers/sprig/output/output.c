/* The value as a whole: a program, or its errors. */
#include "library/library.h"
#include "output/writer.h"

RrNode *placeholder(Writer *w, const char *construct)
{
    if (!w->placeholder)
        w->placeholder = construct;
    return rr_unsupported(w->arena, construct);
}

void set_def(Writer *w, RrNode *out, RrField field, const Def *def)
{
    rr_set(out, field, rr_def(w->arena, def));
}

RrNode *write_text(Writer *w, const char *text, size_t length)
{
    return rr_set_bytes(rr_node(w->arena, RR_TEXT), RR_F_VALUE, text, length);
}

static RrSpan model_span(Writer *w, Span span)
{
    Position start = session_position(w->session, span.lo);
    Position end = session_position(w->session, span.hi);

    const char *file = vf_path_below(start.path, w->folder);
    if (!file)
        file = start.path;

    return (RrSpan){
        .file = file,
        .line = start.line,
        .column = start.column,
        .end_line = end.line,
        .end_column = end.column,
    };
}

/* Only the notes use these spans. */
void set_span(Writer *w, RrNode *out, const Node *node)
{
    if (w->wants_spans)
        out->span = model_span(w, node->span);
}

/* Prints each on stderr too. One that is reported twice counts once. */
static RrNode *write_errors(Writer *w)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    VfList spans = {0};

    EACH (Diagnostic, error, w->session->errors) {
        Span at = error->span;
        char *key = g_strdup_printf("%u %u %p %s", at.lo, at.hi, (void *)at.mark, error->message);
        bool is_new = g_hash_table_add(seen, key);
        if (!is_new)
            continue;

        RrSpan *span = VF_NEW(w->arena, RrSpan);
        *span = model_span(w, at);
        span->label = error->message;
        vf_list_push(w->arena, &spans, span);

        g_autofree char *file = vf_text_visible(span->file);
        g_printerr("%s:%u:%u: error: %s\n", file, span->line, span->column, error->message);
    }
    return rr_errors(w->arena, spans);
}

/* What sprig could not check may hold more errors, so the list then ends with a placeholder. */
static RrNode *write_rejection(Writer *w)
{
    /* No body has been written, so the items in one have yet to show their placeholders. */
    EACH (Def, item, w->program->crate->items)
        if (item->parent->kind == DEF_BLOCK)
            write_item(w, item->node);

    RrNode *errors = write_errors(w);
    const char *unchecked = w->placeholder;
    if (!unchecked)
        unchecked = w->session->missing_pass;
    if (unchecked)
        rr_push(w->arena, errors, RR_F_ERRORS, placeholder(w, unchecked));
    return errors;
}

/* The errors of a program that later passes have not seen, or not to its end. */
static RrNode *write_early_rejection(Writer *w)
{
    RrNode *errors = write_errors(w);
    if (!w->session->is_aborted)
        rr_push(w->arena, errors, RR_F_ERRORS, placeholder(w, w->session->gave_up));
    return errors;
}

static RrNode *write_root(Writer *w, const Def *root)
{
    RrNode *out = rr_node(w->arena, RR_ROOT);
    set_def(w, out, RR_F_DEF, root);
    rr_set_text(out, RR_F_NAME, "");

    push_items(w, out, root->node->list);
    if (w->session->unchecked)
        rr_push(w->arena, out, RR_F_ITEMS, placeholder(w, w->session->unchecked));
    return out;
}

static RrNode *write_undeclared_def(void *writer, const void *def)
{
    if (def_is_external(def))
        return write_external(writer, def);
    return placeholder(writer, "item inside a placeholder");
}

RrNode *output_program(Program *program, const char *entry)
{
    Session *session = program->session;
    g_autofree char *folder = g_path_get_dirname(entry);
    Writer w = {
        .program = program,
        .session = session,
        .arena = session->arena,
        .folder = folder,
        .types_left = MAX_TYPE_NODES,
        .wants_spans = vf_driver_wants_notes(),
    };

    bool is_cut_short = session_settle_errors(session);
    if (is_cut_short)
        return write_early_rejection(&w);
    if (session->gave_up)
        return rr_program(w.arena, placeholder(&w, session->gave_up));
    if (session->errors.len && program->crate->has_assumptions)
        return rr_program(w.arena, placeholder(&w, "error beside a procedural macro"));

    RrNode *root = write_root(&w, program->crate->root);
    if (session->errors.len)
        return write_rejection(&w);

    rr_map(w.arena, root, write_undeclared_def, &w);
    return rr_program(w.arena, root);
}
