#include "library.h"

#include "diagnostics.h"
#include "hir.h"

#include <stdlib.h>
#include <string.h>

/* A probe is this line, and then one line for each question. */
#define PROBE_HEAD "extern crate alloc; extern crate proc_macro;\n"
#define FIRST_QUESTION_LINE 2

/* In the memo, a question about arity is one of these and a path. A bare path asks what it
 * resolves to, and the answer is a kind and a path, as in "Struct alloc::vec::Vec". */
#define TRAIT_ARITY "arity of trait "
#define TYPE_ARITY "arity of type "

#define TOO_MANY_ARGS "<T, T, T, T, T, T, T, T, T>"

/* Returns the memo's answer. If it has none, queues the question and returns "". */
static const char *ask(Library *library, VfList *queue, const char *question)
{
    const char *answer = memo_get(library->memo, question);
    if (answer)
        return answer;

    for (guint i = 0; i < queue->len; i++) {
        if (g_str_equal(queue->at[i], question))
            return "";
    }
    vf_list_push(library->compiler->arena, queue, question);
    return "";
}

LibraryDef library_resolve(Library *library, const char *path)
{
    /* A path with a step such as `{impl#0}` is a syntax error, which would fail the whole probe. */
    if (strpbrk(path, "{#"))
        return (LibraryDef){0};

    const char *answer = ask(library, &library->queued_paths, path);
    const char *space = strchr(answer, ' ');
    if (!space)
        return (LibraryDef){0};
    return (LibraryDef){
        .kind = vf_arena_strndup(library->compiler->arena, answer, space - answer),
        .path = space + 1,
    };
}

/* No dump shows supertraits. These are the stable traits that inherit an associated type; each
 * passes its own arguments on. */
static const struct {
    const char *suffix; /* of the trait's path */
    const char *supertrait;
} SUPERTRAITS[] = {
    {.suffix = "::Fn", .supertrait = "core::ops::function::FnOnce"},
    {.suffix = "::FnMut", .supertrait = "core::ops::function::FnOnce"},
    {.suffix = "::AsyncFn", .supertrait = "core::ops::async_function::AsyncFnOnce"},
    {.suffix = "::AsyncFnMut", .supertrait = "core::ops::async_function::AsyncFnOnce"},
    {.suffix = "::DerefMut", .supertrait = "core::ops::deref::Deref"},
    {.suffix = "::IndexMut", .supertrait = "core::ops::index::Index"},
    {.suffix = "::DoubleEndedIterator", .supertrait = "core::iter::traits::iterator::Iterator"},
    {.suffix = "::ExactSizeIterator", .supertrait = "core::iter::traits::iterator::Iterator"},
    {.suffix = "::FusedIterator", .supertrait = "core::iter::traits::iterator::Iterator"},
};

const char *library_associated_type(Library *library, const char *trait, const char *name)
{
    /* The library's associated types all have capitalized names. */
    if (!g_ascii_isupper(*name))
        return NULL;

    for (size_t i = 0; i < G_N_ELEMENTS(SUPERTRAITS); i++) {
        if (g_str_has_suffix(trait, SUPERTRAITS[i].suffix))
            trait = SUPERTRAITS[i].supertrait;
    }

    const char *path = vf_arena_printf(library->compiler->arena, "%s::%s", trait, name);
    LibraryDef def = library_resolve(library, path);
    return g_strcmp0(def.kind, "AssocTy") == 0 ? def.path : NULL;
}

int library_arity(Library *library, const char *path, bool is_trait)
{
    const char *prefix = is_trait ? TRAIT_ARITY : TYPE_ARITY;
    const char *question = vf_arena_printf(library->compiler->arena, "%s%s", prefix, path);
    const char *answer = ask(library, &library->queued_arities, question);
    if (!*answer)
        return -1;
    return (int)strtol(answer, NULL, 10);
}

/* The answer for one `type A0 = PATH;` of a probe, from PATH's `Def(KIND, DefId(…))`. It is "" if
 * PATH names nothing. */
static const char *describe_alias(VfArena *arena, const HirDef *alias)
{
    const Dump *ty = dump_find(alias->kind, "Ty");
    const Dump *res = hir_res(ty);
    /* A trait that is written as a type becomes `TraitObject([PolyTraitRef { … }], …)`. */
    if (dump_is(dump_get(ty, "kind"), "TraitObject"))
        res = dump_path(ty, "kind.0.0.trait_ref.path.res");

    const char *path = def_id_read(arena, dump_text(dump_at(res, 1))).path;
    if (!path)
        return "";
    return vf_arena_printf(arena, "%s %s", dump_text(dump_at(res, 0)), path);
}

/* The probe has errors, such as missing arguments, but rustc resolves its paths all the same. */
static bool learn_paths(Library *library, VfList paths)
{
    if (paths.len == 0)
        return false;

    VfArena *arena = library->compiler->arena;
    g_autoptr(GString) source = g_string_new(PROBE_HEAD);
    for (guint i = 0; i < paths.len; i++)
        g_string_append_printf(source, "type A%u = %s;\n", i, (char *)paths.at[i]);

    VfOutput *output = compiler_probe(library->compiler, RUN_HIR, source);
    DumpGap gap = {0};
    g_autoptr(Hir) hir = hir_index(arena, dump_read(arena, output->out, &gap));
    if (!hir)
        return false;

    /* The aliases are in the order of the questions. */
    guint answered = 0;
    for (guint i = 0; i < hir->root->members.len && answered < paths.len; i++) {
        const HirDef *item = hir->root->members.at[i];
        if (!dump_is(item->kind, "TyAlias"))
            continue;

        const char *answer = describe_alias(arena, item);
        if (gap.path)
            break;
        memo_put(library->memo, paths.at[answered], answer);
        answered++;
    }
    return answered > 0;
}

static void append_arity_probe(GString *source, guint number, const char *question)
{
    const char *path = strrchr(question, ' ') + 1;
    if (g_str_has_prefix(question, TRAIT_ARITY))
        g_string_append_printf(source, "fn f%u<T: %s" TOO_MANY_ARGS ">() {}\n", number, path);
    else
        g_string_append_printf(source, "type A%u<T> = %s" TOO_MANY_ARGS ";\n", number, path);
}

/* E0107 is also the code for a wrong number of lifetimes. */
static bool is_arity_error(const Diagnostic *diagnostic)
{
    return g_str_equal(diagnostic->code, "E0107") && diagnostic->spans.len > 0 &&
           strstr(diagnostic->message, " generic argument");
}

/* Gives each type or trait too many arguments, and reads the first number in rustc's error:
 * "trait takes at most 1 generic argument but 9 generic arguments were supplied". */
static bool learn_arities(Library *library, VfList questions)
{
    if (questions.len == 0)
        return false;

    VfArena *arena = library->compiler->arena;
    g_autoptr(GString) source = g_string_new(PROBE_HEAD);
    for (guint i = 0; i < questions.len; i++)
        append_arity_probe(source, i, questions.at[i]);

    const VfOutput *output = compiler_probe(library->compiler, RUN_CHECK, source);
    VfList diagnostics = diagnostics_read(arena, output->err);
    bool has_answers = false;
    for (guint i = 0; i < diagnostics.len; i++) {
        const Diagnostic *diagnostic = diagnostics.at[i];
        if (!is_arity_error(diagnostic))
            continue;

        const DiagnosticSpan *span = diagnostic->spans.at[0];
        guint question = span->line - FIRST_QUESTION_LINE;
        if (question >= questions.len)
            continue;

        const char *digits = diagnostic->message + strcspn(diagnostic->message, "0123456789");
        const char *answer = vf_arena_strndup(arena, digits, strcspn(digits, " "));
        memo_put(library->memo, questions.at[question], answer);
        has_answers = true;
    }
    return has_answers;
}

bool library_learn(Library *library)
{
    bool learnt_paths = learn_paths(library, library->queued_paths);
    bool learnt_arities = learn_arities(library, library->queued_arities);

    library->queued_paths = (VfList){0};
    library->queued_arities = (VfList){0};
    return learnt_paths || learnt_arities;
}

const char *library_version(Library *library)
{
    static const char question[] = "--version";
    const char *version = memo_get(library->memo, question);
    if (version)
        return version;

    version = compiler_version(library->compiler);
    if (version)
        memo_put(library->memo, question, version);
    return version;
}
