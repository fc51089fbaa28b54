#include "metadata/snapshot.h"

#include "metadata/encoder.h"
#include "metadata/trim.h"
#include "syntax/parse.h"

/* Kinds are written by number, so their order is part of the format. */
static const char KIND_NAMES[] =
#define KIND(id, ...) #id " "
#include "syntax/kinds.def"
#undef KIND
    ;

/* The resolver is to expand nothing. A call that is left stands for what is left out, or is of a
 * built-in macro such as `format_args!`. */
static void leave_out_macro_calls(Node *node)
{
    if (node->kind == N_MACRO_CALL) {
        node->kind = N_UNSUPPORTED;
        node->name.text = LEFT_OUT;
        node->path = NULL;
    }

    for (int i = 0; i < NODE_CHILDREN; i++) {
        if (node->children[i])
            leave_out_macro_calls(node->children[i]);
    }
    EACH (Node, element, node->list)
        leave_out_macro_calls(element);
}

/* Only a body has a use for them. */
static void drop_parameter_patterns(Node *item)
{
    bool has_body = item->body && item->body->list.len > 0;
    EACH (Node, element, item->list) {
        if (element->kind != N_PARAM)
            drop_parameter_patterns(element);
        else if (!has_body)
            element->pat = NULL;
    }
}

/* #[proc_macro_derive(Name, …)], or else #[proc_macro] or #[proc_macro_attribute] on `fn name` */
static VfList find_procedural_macros(Session *session, const Token *tokens)
{
    VfList names = {0};
    bool is_marked = false;
    for (const Token *token = tokens; token->kind != TOKEN_END; token = token_skip(token)) {
        if (token_is(token, "[") && token_is(token + 1, "proc_macro_derive"))
            vf_list_push(session->arena, &names, token[3].text);
        if (token_is(token, "[") && token_is_any(token + 1, "proc_macro proc_macro_attribute"))
            is_marked = true;

        if (is_marked && token_is(token, "fn")) {
            vf_list_push(session->arena, &names, token[1].text);
            is_marked = false;
        }
    }
    return names;
}

/* A procedural macro's crate comes as an empty module, and sets `procedural_macros`. */
static Node *read_crate(Session *session, const SnapshotRequest *request, const RrCrate *crate,
                        VfList *procedural_macros, GError **error)
{
    VF_AUTO_TEMP_FOLDER char *scratch = vf_temp_folder_new("sprig", error);
    if (!scratch)
        return NULL;

    const SourceFile *file = rustc_expand(session, request->toolchain, crate, scratch, error);
    if (!file)
        return NULL;

    const char *problem = NULL;
    const Token *tokens = lex(session, file, &problem);
    if (tokens && rr_crate_is_proc_macro(crate)) {
        *procedural_macros = find_procedural_macros(session, tokens);
        return node_new(session, N_MOD, (Span){0});
    }
    if (tokens) {
        const char *link_name = request->link_name ? request->link_name : crate->name;
        tokens = trim_tokens(session, tokens, link_name);
    }

    Node *module = NULL;
    if (tokens)
        module = parse(session, SYNTAX_FILE, token_all(tokens), &problem);
    if (!module) {
        vf_fail(error, "can't read the crate `%s` as %s expands it: %s", crate->name,
                request->toolchain->rustc, problem);
        return NULL;
    }

    leave_out_macro_calls(module);
    drop_parameter_patterns(module);
    return module;
}

GBytes *snapshot_make(Session *session, const SnapshotRequest *request, GError **error)
{
    session->makes_snapshot = true;

    VfList procedural_macros = {0};
    Node *root = node_new(session, N_MOD, (Span){0});
    EACH (RrCrate, crate, request->crates) {
        Node *module = read_crate(session, request, crate, &procedural_macros, error);
        if (!module)
            return NULL;

        module->name.text = intern(session, crate->name);
        module->visibility = node_new(session, N_VISIBILITY, module->span);
        vf_list_push(session->arena, &root->list, module);
    }

    g_auto(Resolver) resolver = resolver_new(session);
    collect_crate(&resolver, root);
    resolve_node(&resolver, root);

    GBytes *bytes = encode_crates(&resolver, request, procedural_macros);
    crate_free(resolver.crate);
    return bytes;
}

const char *snapshot_file_name(VfArena *arena, VfHash identity)
{
    vf_hash_add_string(&identity, KIND_NAMES);
    vf_hash_add_string(&identity, VF_VERSION);

    VfHashText digits = vf_hash_text(identity);
    return vf_arena_printf(arena, "sprig-%d-%s", SNAPSHOT_FORMAT, digits.text);
}

static Store *open_kept(const char *file_name, guint64 stamp)
{
    Store *store = store_open(vf_memo_file_open(file_name));
    if (!store)
        return NULL;

    SnapshotHeader header = snapshot_header(store);
    if (header.stamp != stamp || store_is_damaged(store)) {
        store_close(store);
        return NULL;
    }
    return store;
}

Store *snapshot_open(const char *file_name, guint64 stamp, bool renew, SnapshotMaker *make,
                     void *data, GError **error)
{
    Store *store = renew ? NULL : open_kept(file_name, stamp);
    if (store)
        return store;

    /* Runs that start together wait for the first one's snapshot. Where none can be kept, each
     * makes its own. */
    G_GNUC_UNUSED VF_AUTO_FD int lock = vf_memo_file_lock(file_name);
    store = renew ? NULL : open_kept(file_name, stamp);
    if (store)
        return store;

    g_autoptr(GBytes) bytes = make(data, error);
    if (!bytes)
        return NULL;

    vf_memo_file_save(file_name, bytes);
    return store_open(vf_memo_file_from_bytes(bytes));
}
