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

static void leave_out(Node *node)
{
    node->kind = N_UNSUPPORTED;
    node->name.text = LEFT_OUT;
    node->path = NULL;
}

/* Drops what the resolver should not see of an item. */
static void prune(Node *node, bool is_in_trait_impl)
{
    if (node->kind == N_MACRO_CALL)
        leave_out(node);
    if (node->kind == N_PARAM)
        node->pat = NULL;
    if (node->kind == N_CONST && is_in_trait_impl && node->body)
        node_reset(node->body, N_BLOCK);

    for (int i = 0; i < NODE_CHILDREN; i++) {
        if (node->children[i])
            prune(node->children[i], /*is_in_trait_impl=*/false);
    }

    bool is_trait_impl = node->kind == N_IMPL && node->path;
    EACH (Node, element, node->list)
        prune(element, is_trait_impl);
}

static Node *unknown_module(Session *session)
{
    Node *contents = node_new(session, N_MACRO_CALL, (Span){0});
    leave_out(contents);

    Node *module = node_new(session, N_MOD, (Span){0});
    vf_list_push(session->arena, &module->list, contents);
    return module;
}

static Node *expand_and_parse(Session *session, const SnapshotRequest *request,
                              const RrCrate *crate, GError **error)
{
    VF_AUTO_TEMP_FOLDER char *scratch = vf_temp_folder_new("sprig", error);
    if (!scratch)
        return NULL;

    const SourceFile *file = rustc_expand(session, request->toolchain, crate, scratch, error);
    if (!file)
        return NULL;

    const char *problem = NULL;
    const Token *tokens = lex(session, file, &problem);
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

    prune(module, /*is_in_trait_impl=*/false);
    return module;
}

GBytes *snapshot_make(Session *session, const SnapshotRequest *request, GError **error)
{
    session->makes_snapshot = true;

    Node *root = node_new(session, N_MOD, (Span){0});
    EACH (RrCrate, crate, request->crates) {
        Node *module = NULL;
        if (rr_crate_is_proc_macro(crate))
            module = unknown_module(session);
        else
            module = expand_and_parse(session, request, crate, error);
        if (!module)
            return NULL;

        module->name.text = intern(session, crate->name);
        module->visibility = node_new(session, N_VISIBILITY, module->span);
        vf_list_push(session->arena, &root->list, module);
    }

    g_auto(Resolver) resolver = resolver_new(session);
    collect_crate(&resolver, root);
    resolve_node(&resolver, root);

    GBytes *bytes = encode_crates(&resolver, request->header, request->link_name);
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
