/* Expands the standard library's aliases and default arguments. No dump shows the expanded type of
 * a struct's field. But THIR shows that of a parameter, so we compile a probe such as
 *
 *     fn f<P0,>(_: &std::vec::Vec<P0,>) {}
 *
 * and read `&std::vec::Vec<P0/#0, std::alloc::Global>` from its dump. */
#include "internal.h"

#include <string.h>

static bool resolves_to(Library *library, const char *candidate, const char *path)
{
    return g_strcmp0(library_resolve(library, candidate).path, path) == 0;
}

/* A probe must pass type checking, so it can't name a private module. The library re-exports an
 * item from a module above the defining one, or from one such as `hash_map` for `hash::map`.
 * Returns the first of those paths that works, or NULL. */
static const char *public_path(Library *library, const char *path)
{
    VfArena *arena = library->compiler->arena;
    g_auto(GStrv) segments = g_strsplit(path, "::", -1);
    const char *name = last_segment(path);

    VfList candidates = {0};
    const char *module = "std";
    for (guint i = 1; segments[i] && segments[i + 1]; i++) {
        if (i > 1)
            vf_list_push(arena, &candidates,
                         vf_arena_printf(arena, "%s_%s::%s", module, segments[i], name));
        module = vf_arena_printf(arena, "%s::%s", module, segments[i]);
        vf_list_push(arena, &candidates, vf_arena_printf(arena, "%s::%s", module, name));
    }

    /* Ask about all of them, so that one run of rustc answers them all. */
    const char *found = NULL;
    for (guint i = 0; i < candidates.len; i++) {
        bool works = resolves_to(library, candidates.at[i], path);
        if (works && !found)
            found = candidates.at[i];
    }
    return found;
}

/* How THIR spells `&path<params>`, or NULL if no probe for it compiles. The reference allows for
 * unsized types. */
static const char *probe_type(Library *library, const char *path, const char *params)
{
    Compiler *compiler = library->compiler;
    const char *type = public_path(library, path);
    if (!type)
        return NULL;

    g_autoptr(GString) source = g_string_new(NULL);
    g_string_printf(source, "fn f<%s>(_: &%s<%s>) {}\n", params, type, params);
    VfOutput *output = compiler_probe(compiler, RUN_THIR, source);
    if (!vf_output_succeeded(output))
        return NULL;

    const Dump *body = dump_find(dump_read(compiler->arena, output->out, &compiler->gap), "Thir");
    g_autoptr(GString) spelling = g_string_new(NULL);
    dump_flatten(spelling, dump_path(body, "params.0.ty"));
    if (spelling->len == 0)
        return NULL;
    return vf_arena_strdup(compiler->arena, spelling->str);
}

const Ty *sage_expand_library_type(Library *library, const char *path, guint count)
{
    VfArena *arena = library->compiler->arena;
    g_autoptr(GString) params = g_string_new(NULL);
    for (guint i = 0; i < count; i++)
        g_string_append_printf(params, "P%u,", i);

    const char *question = vf_arena_printf(arena, "expansion of &%s<%s>", path, params->str);
    const char *answer = memo_get(library->memo, question);
    if (!answer) {
        answer = probe_type(library, path, params->str);
        if (!answer)
            return NULL;
        memo_put(library->memo, question, answer);
    }

    const Ty *reference = ty_read(arena, answer);
    return ty_arg(reference, 0);
}
