#include "library.h"

#include "diagnostics.h"
#include "hir.h"

#include <stdlib.h>
#include <string.h>

/* One line, so that the probe of question N is on line N + 2. */
#define PROBE_HEAD "extern crate alloc; extern crate proc_macro;\n"
#define TRAIT_ARITY "arity of trait "
#define TYPE_ARITY "arity of type "
#define TOO_MANY "<T, T, T, T, T, T, T, T, T>"

static const char *ask(Library *library, VfList *open, const char *question)
{
    const char *answer = memo_get(library->memo, question);
    if (answer)
        return answer;
    for (guint i = 0; i < open->len; i++)
        if (g_str_equal(open->at[i], question))
            return "";
    vf_list_push(library->compiler->arena, open, question);
    return "";
}

LibraryDef library_resolve(Library *library, const char *path)
{
    /* One probe that doesn't parse would take the answers of all the others with it. */
    const char *answer = strpbrk(path, "{#") ? "" : ask(library, &library->open_paths, path);
    const char *space = strchr(answer, ' ');
    if (!space)
        return (LibraryDef){0};
    return (LibraryDef){vf_arena_strndup(library->compiler->arena, answer, space - answer),
                        space + 1};
}

/* No dump shows supertraits. These are the stable traits that inherit an associated type; each
 * passes its own arguments on. */
static const struct {
    const char *name, *supertrait;
} HEIRS[] = {
    {"::Fn", "core::ops::function::FnOnce"},
    {"::FnMut", "core::ops::function::FnOnce"},
    {"::AsyncFn", "core::ops::async_function::AsyncFnOnce"},
    {"::AsyncFnMut", "core::ops::async_function::AsyncFnOnce"},
    {"::DerefMut", "core::ops::deref::Deref"},
    {"::IndexMut", "core::ops::index::Index"},
    {"::DoubleEndedIterator", "core::iter::traits::iterator::Iterator"},
    {"::ExactSizeIterator", "core::iter::traits::iterator::Iterator"},
    {"::FusedIterator", "core::iter::traits::iterator::Iterator"},
};

const char *library_associated_type(Library *library, const char *trait, const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(HEIRS); i++)
        if (g_str_has_suffix(trait, HEIRS[i].name))
            trait = HEIRS[i].supertrait;
    if (!g_ascii_isupper(*name))
        return NULL;
    const char *path = vf_arena_printf(library->compiler->arena, "%s::%s", trait, name);
    LibraryDef def = library_resolve(library, path);
    return g_strcmp0(def.kind, "AssocTy") == 0 ? def.path : NULL;
}

int library_arity(Library *library, const char *path, bool is_trait)
{
    const char *question = vf_arena_printf(library->compiler->arena, "%s%s",
                                           is_trait ? TRAIT_ARITY : TYPE_ARITY, path);
    const char *answer = ask(library, &library->open_arities, question);
    return *answer ? (int)strtol(answer, NULL, 10) : -1;
}

static const char *describe_alias(VfArena *arena, const HirDef *alias)
{
    const Dump *ty = dump_find(alias->kind, "Ty");
    const Dump *res = hir_res(ty) ? hir_res(ty) : dump_path(ty, "kind.0.0.trait_ref.path.res");
    const char *path = def_id_read(arena, dump_text(dump_at(res, 1))).path;
    return path ? vf_arena_printf(arena, "%s %s", dump_text(dump_at(res, 0)), path) : "";
}

/* The probe has errors, such as missing arguments, but rustc resolves its paths all the same. */
static bool learn_paths(Library *library, VfList paths)
{
    VfArena *arena = library->compiler->arena;
    g_autoptr(GString) source = g_string_new(PROBE_HEAD);
    for (guint i = 0; i < paths.len; i++)
        g_string_append_printf(source, "type A%u = %s;\n", i, (char *)paths.at[i]);
    VfOutput *output = compiler_probe(library->compiler, RUN_HIR, source);
    g_autoptr(Hir) hir = hir_index(arena, dump_read(arena, output->out));
    guint answered = 0;
    for (guint i = 0; hir && i < hir->root->members.len && answered < paths.len; i++) {
        const HirDef *item = hir->root->members.at[i];
        if (dump_is(item->kind, "TyAlias"))
            memo_put(library->memo, paths.at[answered++], describe_alias(arena, item));
    }
    return answered > 0;
}

/* Given too many arguments, rustc says "trait takes at most 1 generic argument but…". */
static bool learn_arities(Library *library, VfList questions)
{
    VfArena *arena = library->compiler->arena;
    g_autoptr(GString) source = g_string_new(PROBE_HEAD);
    for (guint i = 0; i < questions.len; i++) {
        const char *path = strrchr(questions.at[i], ' ') + 1;
        bool is_trait = g_str_has_prefix(questions.at[i], TRAIT_ARITY);
        g_string_append_printf(source,
                               is_trait ? "fn f%u<T: %s%s>() {}\n" : "type A%u<T> = %s%s;\n", i,
                               path, TOO_MANY);
    }
    VfList errors =
        diagnostics_read(arena, compiler_probe(library->compiler, RUN_CHECK, source)->err);
    bool learnt = false;
    for (guint i = 0; i < errors.len; i++) {
        const Diagnostic *error = errors.at[i];
        if (!g_str_equal(error->code, "E0107") || error->spans.len == 0 ||
            !strstr(error->message, " generic argument"))
            continue;
        guint question = ((const DiagnosticSpan *)error->spans.at[0])->line - 2;
        const char *digits = error->message + strcspn(error->message, "0123456789");
        if (question < questions.len) {
            memo_put(library->memo, questions.at[question],
                     vf_arena_strndup(arena, digits, strcspn(digits, " ")));
            learnt = true;
        }
    }
    return learnt;
}

bool library_learn(Library *library)
{
    bool learnt = library->open_paths.len > 0 && learn_paths(library, library->open_paths);
    learnt |= library->open_arities.len > 0 && learn_arities(library, library->open_arities);
    library->open_paths = library->open_arities = (VfList){0};
    return learnt;
}

const char *library_version(Library *library)
{
    static const char question[] = "--version";
    const char *version = memo_get(library->memo, question);
    if (!version && (version = compiler_version(library->compiler)))
        memo_put(library->memo, question, version);
    return version;
}
