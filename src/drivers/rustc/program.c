#include "program.h"

#include "abridge.h"
#include "diagnostics.h"

#include <string.h>

enum {
    MAX_SOURCE_SIZE = 64 << 20,
    MIN_ABRIDGED_ITEMS = 200, /* with fewer, it doesn't repay a run for the hygiene dump */
};

/* Searches the file that a span is in, unless it is the library's or is already in `searched`. A
 * file that can't be read may have the word. */
static bool file_mentions_repr(const Program *program, const Dump *span_node, GHashTable *searched)
{
    Span span = span_read(span_node);
    if (!span.file || library_file(span.file, span.file_length))
        return false;

    g_autofree char *file = g_strndup(span.file, span.file_length);
    if (g_hash_table_contains(searched, file))
        return false;
    g_hash_table_add(searched, g_strdup(file));

    const char *folder = g_path_is_absolute(file) ? "" : program->compiler->folder;
    g_autofree char *path = g_strconcat(folder, file, NULL);
    g_autoptr(GString) source = vf_read_file(path, MAX_SOURCE_SIZE, NULL);
    if (!source)
        return true;
    return memmem(source->str, source->len, "repr", strlen("repr")) != NULL;
}

/* HIR is printed without attributes, so `#[repr]` has to come from the AST dump. That costs a run
 * of rustc, which we save if no source file has the word. */
static bool mentions_repr(const Program *program)
{
    const Hir *hir = program->hir;
    g_autoptr(GHashTable) searched = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (file_mentions_repr(program, dump_path(hir->root->node, "spans.inner_span"), searched))
        return true;

    for (guint i = 0; i < hir->items.len; i++) {
        const HirDef *item = hir->items.at[i];
        if (file_mentions_repr(program, dump_get(item->node, "span"), searched))
            return true;

        const Dump *module_contents = dump_path(dump_find(item->kind, "Mod"), "spans.inner_span");
        if (file_mentions_repr(program, module_contents, searched))
            return true;
    }
    return false;
}

void program_init(Program *program, Compiler *compiler, VfOutput *thir)
{
    *program = (Program){
        .compiler = compiler,
        .macro_names = g_hash_table_new(g_str_hash, g_str_equal),
    };

    const Dump *bodies = dump_read(compiler->arena, thir->out, &compiler->gap);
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
    program_check_fields(program);
}

void program_check_fields(Program *program)
{
    Compiler *compiler = program->compiler;
    const char *missing = dump_take_gap(compiler->arena, &compiler->gap);
    if (missing && !program->failure)
        program->failure = missing;
}

void program_clear(Program *program)
{
    g_clear_pointer(&program->hir, hir_free);
    g_clear_pointer(&program->thir, thir_free);
    g_clear_pointer(&program->mir, mir_free);
    g_clear_pointer(&program->macro_names, g_hash_table_unref);
    g_clear_pointer(&program->ast_nodes, g_hash_table_unref);
}

static bool defines_decl_macro(const Program *program, const char *name)
{
    if (!g_hash_table_contains(program->macro_names, name))
        return false;

    for (guint i = 0; i < program->hir->items.len; i++) {
        const HirDef *item = program->hir->items.at[i];
        if (dump_is(item->kind, "Macro") && g_str_equal(item->name, name) &&
            !dump_flag(dump_find(item->kind, "MacroDef"), "macro_rules"))
            return true;
    }
    return false;
}

/* A `macro` item has the hygiene of a built-in macro, but is the program's own as a `macro_rules`
 * is. */
static void mark_decl_macros(Program *program)
{
    for (guint i = 0; i < program->contexts.len; i++) {
        Expansion *expansion = program->contexts.at[i];
        if (expansion && !expansion->is_derive && defines_decl_macro(program, expansion->name))
            expansion->is_macro_rules = true;
    }
}

static void load_contexts(Program *program)
{
    const VfOutput *output = compiler_run(program->compiler, RUN_HYGIENE);
    program->contexts = expansions_read(program->compiler->arena, output->out->str);
    program->has_contexts = true;
    mark_decl_macros(program);
    if (!vf_output_succeeded(output) || program->contexts.len == 0)
        program->failure = "hygiene dump";

    /* The expanded program tells more exactly than its source. */
    const char *expanded = output->out->str;
    program->mentions_repr = strstr(expanded, "[repr") || strstr(expanded, "[r#repr");
}

/* Every run of rustc gives the syntax contexts the same numbers, so the hygiene dump's table fits
 * the spans of the other dumps. */
static const Expansion *expansion_of(Program *program, int context)
{
    if (context <= 0)
        return NULL;
    if (!program->has_contexts)
        load_contexts(program);

    /* Contexts past the table are made after expansion, by desugaring. */
    if ((guint)context >= program->contexts.len)
        return NULL;
    return program->contexts.at[context];
}

const Expansion *program_expansion(Program *program, const Dump *node)
{
    return expansion_of(program, span_read(dump_get(node, "span")).context);
}

/* The tables don't say where a macro is defined, so this goes by its name. */
static bool is_own_macro(const Program *program, const Expansion *expansion)
{
    if (!expansion->is_macro_rules)
        return false;
    if (strstr(expansion->path, "std::") || strstr(expansion->path, "core::"))
        return false;
    return g_hash_table_contains(program->macro_names, expansion->name);
}

/* Of the standard library's macros, those that a program can call and that call others. */
#define LIBRARY_MACROS                                                                             \
    "addr_of addr_of_mut assert_eq assert_matches assert_ne cfg_select dbg debug_assert* eprint "  \
    "eprintln format is_aarch64_feature_detected is_x86_feature_detected join matches offset_of "  \
    "panic pin print println ready thread_local todo try unimplemented unreachable vec write "     \
    "writeln"

/* Any other may be a helper of the library's, or another crate's macro. */
static bool is_library_macro(const Expansion *expansion)
{
    return !expansion->is_macro_rules || vf_is_one_of(expansion->name, LIBRARY_MACROS);
}

const Expansion *program_library_call(Program *program, const Dump *node)
{
    Span span = span_read(dump_get(node, "span"));
    const Expansion *call = expansion_of(program, span.context);
    if (!call)
        return NULL;
    if (call->is_macro_rules && !library_file(span.file, span.file_length))
        return NULL;

    /* Library macros call each other. Go outwards, to the call that the program wrote, or that a
     * macro of another crate wrote for it. */
    const Expansion *caller = expansion_of(program, call->call_context);
    while (caller && !is_own_macro(program, caller) && !is_procedural(caller)) {
        if (is_library_macro(caller))
            call = caller;
        caller = expansion_of(program, caller->call_context);
    }
    return call;
}

/* The AST has no HirIds, so its nodes are matched with HIR's by span. The items that one macro call
 * makes may share a span, so the key of an item has its name too. */
static char *ast_key(const Dump *node)
{
    const char *span = dump_text(dump_get(node, "span"));
    if (!dump_is(node, "Item"))
        return g_strdup(span);

    /* Newer releases keep the name with the kind. */
    const Dump *name = dump_optional(node, "ident");
    if (!name)
        name = dump_path(node, "kind.0");
    return g_strconcat(dump_text(name), " ", span, NULL);
}

/* Indexes the two kinds of AST node that hold something that HIR has lost:
 *
 *     Item { attrs: [Attribute { … }], span: a.rs:2:1: 2:14 (#0), … }
 *     Expr { kind: FormatArgs(FormatArgs { … }), span: …, … }
 */
static bool index_ast_node(const Dump *node, void *nodes)
{
    const Dump *wanted = NULL;
    if (dump_is(node, "Item") && dump_count(dump_get(node, "attrs")) > 0)
        wanted = node;
    else if (dump_is(node, "Expr") && dump_is(dump_get(node, "kind"), "FormatArgs"))
        wanted = dump_path(node, "kind.0");

    if (wanted)
        g_hash_table_insert(nodes, ast_key(node), (void *)wanted);
    return true;
}

static const Dump *dump_abridged_ast(Program *program)
{
    Compiler *compiler = program->compiler;
    if (!program->has_contexts && program->hir->items.len < MIN_ABRIDGED_ITEMS)
        return NULL;
    if (!program->has_contexts)
        load_contexts(program);

    const char *copy = abridge_program(compiler, program->hir, program->contexts);
    if (!copy)
        return NULL;

    const char *original = compiler->folder;
    compiler->folder = copy;
    const Dump *ast = compiler_dump(compiler, RUN_AST);
    compiler->folder = original;
    return ast;
}

static void load_ast(Program *program)
{
    program->ast_nodes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const Dump *ast = dump_abridged_ast(program);
    if (!ast)
        ast = compiler_dump(program->compiler, RUN_AST);
    if (!ast)
        program->failure = "AST dump";
    dump_walk(ast, index_ast_node, program->ast_nodes);
}

static const Dump *ast_node(Program *program, const Dump *hir_node)
{
    if (!program->ast_nodes)
        load_ast(program);

    g_autofree char *key = ast_key(hir_node);
    return g_hash_table_lookup(program->ast_nodes, key);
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

static bool find_first_token_stream(const Dump *node, void *result)
{
    const Dump **tokens = result;
    if (!*tokens && dump_is(node, "TokenStream"))
        *tokens = node->first;
    return *tokens == NULL;
}

/* `kind` is `Ident("C", No)`, `Literal(Lit { symbol: "8", … })`, `Comma` or the like. */
static void append_token(GString *out, const Dump *kind)
{
    /* A macro's `$name:ident` is `NtIdent(C#0, No)`. */
    if (dump_is(kind, "NtIdent")) {
        const char *ident = dump_text(kind->first);
        g_string_append_len(out, ident, (gssize)strcspn(ident, "#"));
        return;
    }

    bool is_identifier = dump_unquote(out, dump_at(kind, 0));
    if (is_identifier)
        return;
    bool is_literal = dump_unquote(out, dump_path(kind, "0.symbol"));
    if (is_literal)
        return;
    g_string_append_c(out, dump_is(kind, "Comma") ? ',' : '?');
}

/* Spells the first token stream below `node`, without spaces:
 *
 *     TokenStream([Token(Token { kind: … }, …), Delimited(…, Parenthesis, TokenStream([…]))])
 */
static void append_tokens(GString *out, const Dump *node)
{
    const Dump *tokens = NULL;
    dump_walk(node, find_first_token_stream, (void *)&tokens);

    DUMP_EACH (tree, tokens) {
        if (!dump_is(tree, "Delimited")) {
            append_token(out, dump_path(tree, "0.kind"));
        } else if (dump_find(tree, "Parenthesis")) {
            g_string_append_c(out, '(');
            append_tokens(out, tree);
            g_string_append_c(out, ')');
        } else {
            /* A macro's argument has invisible delimiters. */
            append_tokens(out, tree);
        }
    }
}

VfList program_repr(Program *program, const HirDef *item)
{
    VfArena *arena = program->compiler->arena;
    VfList hints = {0};

    /* A procedural macro may write an attribute that is in no source file. */
    if (program->compiler->runs_macros && !program->has_contexts)
        load_contexts(program);
    if (!program->mentions_repr)
        return hints;

    /* Join the arguments of all the attributes, as in "C,align(8),packed,". */
    g_autoptr(GString) joined = g_string_new(NULL);
    const Dump *ast_item = ast_node(program, item->node);
    DUMP_EACH (attribute, dump_get(ast_item, "attrs")) {
        const Dump *content = dump_path(attribute, "kind.0.item");
        const char *name = ident_name(arena, dump_path(content, "path.segments.0.ident"));
        if (g_str_equal(name, "repr")) {
            append_tokens(joined, dump_get(content, "args"));
            g_string_append_c(joined, ',');
        }
    }

    char *rest = vf_arena_strdup(arena, joined->str);
    while (rest) {
        const char *hint = strsep(&rest, ",");
        if (*hint)
            vf_list_push(arena, &hints, hint);
    }
    return hints;
}
