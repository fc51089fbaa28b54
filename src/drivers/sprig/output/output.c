#include "library/library.h"
#include "output/signature.h"

RrNode *placeholder(Writer *w, const char *construct)
{
    if (!w->placeholder)
        w->placeholder = construct;
    return rr_unsupported(w->arena, construct);
}

static RrSpan model_span(Writer *w, Span span)
{
    Position start = session_position(w->session, span.lo),
             end = session_position(w->session, span.hi);
    const char *below = vf_path_below(start.path, w->folder);
    return (RrSpan){below ? below : start.path, start.line, start.column, end.line, end.column};
}

/* Only the notes use these spans. */
RrNode *located(Writer *w, RrNode *out, const Node *node)
{
    if (w->wants_spans)
        out->span = model_span(w, node->span);
    return out;
}

static RrNode *write_errors(Writer *w)
{
    VfList spans = {0};
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (Diagnostic, error, w->session->errors) {
        RrSpan *span = VF_NEW(w->arena, RrSpan);
        *span = model_span(w, error->span);
        span->label = error->message;
        g_autofree char *file = vf_text_visible(span->file);
        char *line = vf_arena_printf(w->arena, "%s:%u:%u: error: %s", file, span->line,
                                     span->column, error->message);
        if (!g_hash_table_add(seen,
                              vf_arena_printf(w->arena, "%p %u %s", (const void *)error->span.mark,
                                              error->span.hi, line)))
            continue;
        g_printerr("%s\n", line);
        vf_list_push(w->arena, &spans, span);
    }
    return rr_errors(w->arena, spans);
}

static RrNode *write_root(Writer *w, const Def *root)
{
    RrNode *out = rr_set(rr_node(w->arena, RR_ROOT), RR_F_DEF, rr_def(w->arena, root));
    push_items(w, rr_set_text(out, RR_F_NAME, ""), root->node->list);
    if (w->session->unchecked)
        rr_push(w->arena, out, RR_F_ITEMS, placeholder(w, w->session->unchecked));
    return out;
}

static RrNode *undeclared_def(void *writer, const void *def)
{
    return def_is_external(def) ? write_external(writer, def)
                                : placeholder(writer, "item inside a placeholder");
}

RrNode *output_program(Program *program, const char *entry)
{
    Session *session = program->session;
    g_autofree char *folder = g_path_get_dirname(entry);
    Writer w = {program,
                session,
                session->arena,
                folder,
                .types_left = MAX_TYPE_NODES,
                .wants_spans = vf_driver_wants_notes()};
    if (session->gave_up)
        return rr_program(w.arena, placeholder(&w, session->gave_up));
    RrNode *root = write_root(&w, program->crate->root);
    if (!session->errors.len) {
        rr_map(w.arena, root, undeclared_def, &w);
        return rr_program(w.arena, root);
    }
    /* What sprig could not check may hold more errors. */
    EACH (Def, item, program->crate->items)
        if (item->parent->kind == DEF_BLOCK)
            write_item(&w, item->node);
    RrNode *errors = write_errors(&w);
    if (!w.placeholder)
        w.placeholder = session->missing_pass;
    return w.placeholder ? rr_push(w.arena, errors, RR_F_ERRORS, placeholder(&w, w.placeholder))
                         : errors;
}
