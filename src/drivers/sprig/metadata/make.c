/* Makes a snapshot: rustc expands each crate, and sprig parses and resolves them as the modules
 * of one root. */
#include "metadata/snapshot.h"
#include "syntax/parse.h"

#include <sys/utsname.h>

/* What `std` is built with. All of them are in the sysroot. */
static const char std_arguments[] =
    "--cfg=backtrace_in_libstd --extern=alloc --extern=libc --extern=hashbrown "
    "--extern=std_detect --extern=rustc_demangle --extern=unwind --extern=cfg_if "
    "--extern=addr2line --extern=object --extern=miniz_oxide";

static const struct {
    const char *name, *arguments;
} standard_crates[] = {{"core", ""}, {"alloc", ""}, {"std", std_arguments}};

typedef struct {
    Session *session;
    const Source *source;
    const char *scratch;
} Maker;

/* The pages come without a manifest, but a crate's root imports its own edition's prelude. */
static int edition_of(const char *library)
{
    g_autofree char *path = g_build_filename(library, "core/src/lib.rs", NULL);
    g_autoptr(GString) root = vf_read_file(path, MAX_FILE_BYTES, NULL);
    return root && strstr(root->str, "use prelude::rust_2024::*") ? 2024 : 2021;
}

static GStrv environment(void)
{
    struct utsname machine;
    uname(&machine);
    GStrv variables = g_environ_setenv(g_get_environ(), "RUSTC_BOOTSTRAP", "1", true);
    return g_environ_setenv(variables, "STD_ENV_ARCH", machine.machine, true);
}

VfList rustc_command(const Session *session, const Source *source, const CrateSource *crate)
{
    VfArena *arena = session->arena;
    const char *words[] = {
        source->rustc,          crate->path,
        "--crate-name",         crate->name,
        "--crate-type=lib",     "--cap-lints=allow",
        "--error-format=short", vf_arena_printf(arena, "--edition=%d", session->edition)};
    VfList argv = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        vf_list_push(arena, &argv, words[i]);
    EACH (char, word, crate->arguments)
        vf_list_push(arena, &argv, word);
    return argv;
}

/* rustc prints the whole crate even if it misses files that only the documentation includes, so
 * its output counts and its exit status doesn't. */
static const SourceFile *expand_with_rustc(const Maker *m, const CrateSource *crate, GError **error)
{
    VfArena *arena = m->session->arena;
    const char *path = vf_arena_printf(arena, "%s/%s.rs", m->scratch, crate->name);
    const char *words[] = {"-Zunpretty=expanded", "-o", path, NULL};
    VfList argv = rustc_command(m->session, m->source, crate);
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        vf_list_push(arena, &argv, words[i]);
    g_auto(GStrv) envp = environment();
    VfCommand command = {(const char *const *)argv.at, .envp = (const char *const *)envp,
                         .cwd = m->scratch};
    g_autoptr(VfOutput) output = vf_process_run(&command, error);
    if (!output)
        return NULL;
    const SourceFile *file =
        output->ending == VF_EXITED ? session_load(m->session, path, NULL) : NULL;
    if (!file)
        vf_fail(error, "%s could not expand %s: %.*s", m->source->rustc, crate->path,
                (int)strcspn(output->err->str, "\n"), output->err->str);
    return file;
}

/* Drops what the resolver should not see of an item. */
static void prune(Node *node, bool in_trait_impl)
{
    if (node->kind == N_MACRO_CALL) {
        node->kind = N_UNSUPPORTED;
        node->name.text = LEFT_OUT;
        node->path = NULL;
    }
    if (node->kind == N_PARAM)
        node->pat = NULL;
    if (node->kind == N_CONST && in_trait_impl && node->body)
        node_reset(node->body, N_BLOCK);
    for (int i = 0; i < NODE_CHILDREN; i++)
        if (node->children[i])
            prune(node->children[i], false);
    EACH (Node, element, node->list)
        prune(element, node->kind == N_IMPL && node->path);
}

static Node *read_crate(const Maker *m, const CrateSource *source, GError **error)
{
    const SourceFile *file = expand_with_rustc(m, source, error);
    if (!file)
        return NULL;
    const char *problem = NULL;
    const Token *tokens = lex(m->session, file, &problem);
    tokens = tokens ? trim_tokens(m->session, tokens, source->name) : NULL;
    Node *crate = tokens ? parse(m->session, SYNTAX_FILE, token_all(tokens), &problem) : NULL;
    if (!crate) {
        vf_fail(error, "can't read the crate `%s` as %s expands it: %s", source->name,
                m->source->rustc, problem);
        return NULL;
    }
    crate->name.text = intern(m->session, source->name);
    crate->visibility = node_new(m->session, N_VISIBILITY, crate->span);
    prune(crate, false);
    return crate;
}

GBytes *snapshot_of_crates(Session *session, const Source *source, const char *scratch,
                           const CrateSource *crates, guint count, GError **error)
{
    session->makes_snapshot = true;
    Maker m = {session, source, scratch};
    Node *root = node_new(session, N_MOD, (Span){0});
    for (guint i = 0; i < count; i++) {
        Node *crate = read_crate(&m, &crates[i], error);
        if (!crate)
            return NULL;
        vf_list_push(session->arena, &root->list, crate);
    }
    g_auto(Resolver) resolver = resolver_new(session);
    collect_crate(&resolver, root);
    resolve_node(&resolver, root);
    GBytes *bytes = snapshot_write(&resolver);
    crate_free(resolver.crate);
    return bytes;
}

static GBytes *make_in(const Source *source, const char *scratch, GError **error)
{
    if (source->is_html && !pages_to_source(source->folder, scratch, error))
        return NULL;
    const char *library = source->is_html ? scratch : source->folder;
    g_autoptr(Session) session = session_new(edition_of(library));
    CrateSource crates[G_N_ELEMENTS(standard_crates)];
    for (size_t i = 0; i < G_N_ELEMENTS(crates); i++) {
        const char *name = standard_crates[i].name;
        crates[i] =
            (CrateSource){name, vf_arena_printf(session->arena, "%s/%s/src/lib.rs", library, name)};
        g_auto(GStrv) words = g_strsplit(standard_crates[i].arguments, " ", -1);
        for (char **word = words; *word; word++)
            vf_list_push(session->arena, &crates[i].arguments, intern(session, *word));
    }
    return snapshot_of_crates(session, source, scratch, crates, G_N_ELEMENTS(crates), error);
}

GBytes *snapshot_make(const Source *source, GError **error)
{
    VF_AUTO_TEMP_FOLDER char *scratch = vf_temp_folder_new("sprig", error);
    return scratch ? make_in(source, scratch, error) : NULL;
}
