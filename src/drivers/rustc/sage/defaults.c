/* The standard library's aliases and default arguments. No dump of a program shows them in a
 * struct's fields, so we have rustc spell the type of a parameter in a probe. */
#include "narrowing.h"

#include <string.h>

static bool leads_to(Library *library, const char *candidate, const char *path)
{
    return g_strcmp0(library_resolve(library, candidate).path, path) == 0;
}

/* A probe that is to be typed can't name a private module. The library re-exports an item from a
 * module above it, or from one such as `hash_map` for `hash::map`. NULL if we find neither. */
static const char *public_path(Library *library, const char *path)
{
    VfArena *arena = library->compiler->arena;
    g_auto(GStrv) steps = g_strsplit(path, "::", -1);
    const char *name = last_segment(path), *module = "std", *found = NULL;
    /* All are asked, so that one run of rustc answers them. */
    for (guint i = 1; steps[i] && steps[i + 1]; i++) {
        const char *joined = vf_arena_printf(arena, "%s_%s::%s", module, steps[i], name);
        module = vf_arena_printf(arena, "%s::%s", module, steps[i]);
        const char *nested = vf_arena_printf(arena, "%s::%s", module, name);
        if (i > 1 && leads_to(library, joined, path) && !found)
            found = joined;
        if (leads_to(library, nested, path) && !found)
            found = nested;
    }
    return found;
}

/* Appends nothing if rustc rejects the probe. */
static void probe(Compiler *compiler, const char *params, const char *type, GString *answer)
{
    g_autoptr(GString) source = g_string_new(NULL);
    g_string_printf(source, "fn f<%s>(_: &%s<%s>) {}\n", params, type, params);
    VfOutput *output = compiler_probe(compiler, RUN_THIR, source);
    if (!vf_output_succeeded(output))
        return;
    const Dump *body = dump_find(dump_read(compiler->arena, output->out), "Thir");
    dump_flatten(answer, dump_path(body, "params.0.ty"));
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
        const char *type = public_path(library, path);
        g_autoptr(GString) spelled = g_string_new(NULL);
        if (type)
            probe(library->compiler, params->str, type, spelled);
        if (spelled->len == 0)
            return NULL;
        answer = vf_arena_strdup(arena, spelled->str);
        memo_put(library->memo, question, answer);
    }
    return ty_arg(ty_read(arena, answer), 0);
}
