#include "program.h"

#include "diagnostics.h"

#include <string.h>

enum {
    MAX_SOURCE_SIZE = 64 << 20
};

static bool file_mentions_repr(const Program *program, const Dump *place, GHashTable *seen)
{
    Span span = span_read(place);
    if (!span.file || library_file(span.file, span.file_length) ||
        !g_hash_table_add(seen, g_strndup(span.file, span.file_length)))
        return false;
    g_autofree char *path =
        g_strdup_printf("%s%.*s", *span.file == '/' ? "" : program->compiler->folder,
                        (int)span.file_length, span.file);
    g_autoptr(GString) source = vf_read_file(path, MAX_SOURCE_SIZE, NULL);
    return !source || memmem(source->str, source->len, "repr", strlen("repr"));
}

/* HIR is printed without attributes. Only a program that has the word somewhere pays for the AST.
 */
static bool mentions_repr(const Program *program)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    bool found =
        file_mentions_repr(program, dump_path(program->hir->root->node, "spans.inner_span"), seen);
    for (guint i = 0; !found && i < program->hir->items.len; i++) {
        const HirDef *item = program->hir->items.at[i];
        const Dump *contents = dump_path(dump_find(item->kind, "Mod"), "spans.inner_span");
        found = file_mentions_repr(program, dump_get(item->node, "span"), seen) ||
                file_mentions_repr(program, contents, seen);
    }
    return found;
}

void program_init(Program *program, Compiler *compiler, VfOutput *thir)
{
    *program = (Program){compiler, .macro_names = g_hash_table_new(g_str_hash, g_str_equal)};
    const Dump *bodies = dump_read(compiler->arena, thir->out);
    if (!bodies) {
        program->failure = "THIR dump";
        return;
    }
    program->thir = thir_index(compiler->arena, bodies);
    program->hir = hir_index(compiler->arena, compiler_dump(compiler, RUN_HIR));
    if (!program->hir) {
        program->failure = "HIR dump";
        return;
    }
    program->mentions_repr = mentions_repr(program);
    for (guint i = 0; i < program->hir->items.len; i++) {
        const HirDef *item = program->hir->items.at[i];
        if (dump_is(item->kind, "Macro"))
            g_hash_table_add(program->macro_names, (void *)item->name);
    }
}

void program_clear(Program *program)
{
    g_clear_pointer(&program->hir, hir_free);
    g_clear_pointer(&program->thir, thir_free);
    g_clear_pointer(&program->mir, mir_free);
    g_clear_pointer(&program->macro_names, g_hash_table_unref);
    g_clear_pointer(&program->ast_nodes, g_hash_table_unref);
}

/* Contexts are numbered alike in all runs. Those past the table are made later, by desugaring. */
static const Expansion *expansion_of(Program *program, int context)
{
    if (context <= 0)
        return NULL;
    if (!program->has_contexts) {
        const VfOutput *output = compiler_run(program->compiler, RUN_HYGIENE);
        program->contexts = expansions_read(program->compiler->arena, output->out->str);
        program->has_contexts = true;
        if (!vf_output_succeeded(output) || program->contexts.len == 0)
            program->failure = "hygiene dump";
    }
    return (guint)context < program->contexts.len ? program->contexts.at[context] : NULL;
}

const Expansion *program_expansion(Program *program, const Dump *node)
{
    return expansion_of(program, span_read(dump_get(node, "span")).context);
}

/* The tables don't say where a macro is defined, so this goes by its name. */
static bool is_own_macro(const Program *program, const Expansion *expansion)
{
    return expansion->is_macro_rules &&
           g_hash_table_contains(program->macro_names, expansion->name) &&
           !strstr(expansion->path, "std::") && !strstr(expansion->path, "core::");
}

const Expansion *program_library_call(Program *program, const Dump *node)
{
    Span span = span_read(dump_get(node, "span"));
    const Expansion *call = expansion_of(program, span.context);
    if (!call || (call->is_macro_rules && !library_file(span.file, span.file_length)))
        return NULL;
    for (const Expansion *caller = expansion_of(program, call->call_context);
         caller && !is_own_macro(program, caller);
         caller = expansion_of(program, call->call_context))
        call = caller;
    return call;
}

static bool index_ast_node(const Dump *node, void *nodes)
{
    void *span = (void *)dump_text(node->bracket == '{' ? dump_get(node, "span") : NULL);
    if (dump_is(node, "Item") && dump_count(dump_get(node, "attrs")) > 0)
        g_hash_table_insert(nodes, span, (void *)node);
    else if (dump_is(node, "Expr") && dump_is(dump_get(node, "kind"), "FormatArgs"))
        g_hash_table_insert(nodes, span, (void *)dump_path(node, "kind.0"));
    return true;
}

static const Dump *ast_node(Program *program, const Dump *hir_node)
{
    if (!program->ast_nodes) {
        program->ast_nodes = g_hash_table_new(g_str_hash, g_str_equal);
        const Dump *ast = compiler_dump(program->compiler, RUN_AST);
        if (!ast)
            program->failure = "AST dump";
        dump_walk(ast, index_ast_node, program->ast_nodes);
    }
    return g_hash_table_lookup(program->ast_nodes, dump_text(dump_get(hir_node, "span")));
}

const Dump *program_format_args(Program *program, const Dump *expr)
{
    const Expansion *expansion = program_expansion(program, expr);
    if (!expansion || expansion->is_macro_rules || !strstr(expansion->name, "format_args"))
        return NULL;
    const Dump *node = ast_node(program, expr);
    return dump_is(node, "FormatArgs") ? node : NULL;
}

VfList program_callees(Program *program, const Dump *node, const char *name)
{
    if (!program->mir)
        program->mir = mir_index(program->compiler->arena, program->compiler->scratch);
    return mir_callees(program->mir, span_read(dump_get(node, "span")), name);
}

static bool find_tokens(const Dump *node, void *found)
{
    const Dump **tokens = found;
    if (!*tokens && dump_is(node, "TokenStream"))
        *tokens = node->first;
    return !*tokens;
}

/* Spells the tokens of the first group below `node`. */
static void append_tokens(GString *out, const Dump *node)
{
    const Dump *tokens = NULL;
    dump_walk(node, find_tokens, (void *)&tokens);
    DUMP_EACH (tree, tokens) {
        const Dump *kind = dump_path(tree, "0.kind");
        if (dump_is(tree, "Delimited")) {
            bool is_visible = dump_find(tree, "Parenthesis");
            append_tokens(g_string_append(out, is_visible ? "(" : ""), tree);
            g_string_append(out, is_visible ? ")" : "");
        } else if (!dump_unquote(out, dump_at(kind, 0)) &&
                   !dump_unquote(out, dump_path(kind, "0.symbol"))) {
            g_string_append(out, dump_is(kind, "Comma") ? "," : "?");
        }
    }
}

VfList program_repr(Program *program, const HirDef *item)
{
    VfArena *arena = program->compiler->arena;
    const Dump *node = program->mentions_repr ? ast_node(program, item->node) : NULL;
    g_autoptr(GString) text = g_string_new(NULL);
    DUMP_EACH (attribute, dump_get(node, "attrs")) {
        const Dump *content = dump_path(attribute, "kind.0.item");
        if (g_str_equal(ident_name(arena, dump_path(content, "path.segments.0.ident")), "repr"))
            append_tokens(g_string_append_c(text, ','), dump_get(content, "args"));
    }
    VfList hints = {0};
    for (char *rest = vf_arena_strdup(arena, text->str); rest;) {
        const char *hint = strsep(&rest, ",");
        if (*hint)
            vf_list_push(arena, &hints, hint);
    }
    return hints;
}
