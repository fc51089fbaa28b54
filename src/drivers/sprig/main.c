/* sprig: prints a Rust program, resolved and typed, in the model of docs/model.md. */
#include "expand/expand.h"
#include "output/output.h"

#include <pthread.h>

/* Every pass recurses, at most MAX_NESTING deep; some run inside others. */
#define STACK_SIZE ((size_t)256 << 20)

static bool set_crate_type(Session *session, const char *name, GError **error)
{
    if (name && !is_one_of(name, "bin lib rlib dylib cdylib staticlib"))
        return vf_fail(error, "--crate-type: unknown type '%s'; use bin or lib", name);
    session->crate_type = !name                    ? CRATE_EITHER
                          : same_text(name, "bin") ? CRATE_BINARY
                                                   : CRATE_LIBRARY;
    return true;
}

static int run(char **argv)
{
    g_autoptr(VfArena) arena = vf_arena_new();
    g_autoptr(GError) error = NULL;
    RrOptions options;
    if (!rr_options_parse(arena, &options, argv,
                          "Prints a Rust program, resolved and typed, without the help of rustc.",
                          NULL, &error))
        return vf_driver_trouble("%s", error->message);
    g_autoptr(Session) session = session_new(options.edition);
    Node *root = set_crate_type(session, options.crate_type, &error)
                     ? expand_crate(session, options.entry, &error)
                     : NULL;
    if (error)
        return vf_driver_trouble("%s", error->message);

    g_autoptr(Crate) crate = root ? resolve_crate(session, root) : NULL;
    Program program = {session, crate};
    if (crate)
        check_crate(&program);
    RrNotes notes = {.entry = options.entry, .tool = "sprig", .version = VF_VERSION};
    RrNode *value = output_program(&program, options.entry);
    if (options.signatures) {
        rr_keep_signatures(value);
        notes.partial = "bodies";
    }
    return rr_print(value, &notes);
}

static void *run_in_thread(void *argv)
{
    return GINT_TO_POINTER(run(argv));
}

int main(int argc G_GNUC_UNUSED, char **argv)
{
    g_set_prgname("sprig");
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    pthread_t thread;
    void *status = NULL;
    if (pthread_create(&thread, &attributes, run_in_thread, (void *)argv) == 0)
        pthread_join(thread, &status);
    else
        status = run_in_thread((void *)argv);
    pthread_attr_destroy(&attributes);
    return GPOINTER_TO_INT(status);
}
