/* Reports the imports that fail, whether or not anything uses them. */
#include "expand/attributes.h"
#include "resolve/early.h"

/* What an import's path leads to, in all namespaces together. */
typedef struct {
    bool is_found;
    PathResult results[NS_COUNT]; /* where it is found */
    const Node *missing;          /* segments, as in a PathResult */
    const Node *private;
} Outcome;

/* The imports of one group share the segments before it, and fail there once. */
static void report_once(Resolver *r, Span span, const char *message)
{
    const VfList *errors = &r->session->errors;
    if (errors->len > 0) {
        const Diagnostic *last = errors->at[errors->len - 1];
        if (last->span.lo == span.lo && last->span.mark == span.mark)
            return;
    }
    session_error(r->session, span, message);
}

static void report_missing(Resolver *r, const Import *import, const Node *segment)
{
    VfList segments = import->path.segments;
    if (import->tree->kind == N_USE_GLOB || segment != segments.at[segments.len - 1]) {
        report_once(r, segment->name.span, "unresolved import");
        return;
    }

    Symbol name = segment->name.text;
    bool is_lone = segments.len == 1 && r->session->edition > 2015;
    if (is_lone && (is_builtin_attribute_name(name) || is_tool_name(name)))
        session_give_up(r->session, "import of an attribute");
    else
        report_once(r, import->tree->span, "unresolved import");
}

/* Follows the path anew, since what is remembered of it doesn't say where it fails. */
static PathResult follow(Resolver *r, Import *import, Namespace ns)
{
    Binding remembered = import->found[ns];
    import->found[ns] = (Binding){0};
    import->busy[ns] = true;
    PathResult result = lookup_path(r, import->scope, import->path, ns);
    import->busy[ns] = false;
    import->found[ns] = remembered;
    return result;
}

static void check_unstable_import(Session *session, const Node *tree)
{
    if (tree->kind == N_USE_NAME && !tree->span.mark)
        session_error(session, tree->path->span, "use of an unstable library item");
    else
        session_leave_unchecked(session, "import of an unstable library item");
}

static void check_target(Resolver *r, Import *import, Namespace ns, PathResult result)
{
    Session *session = r->session;
    const Def *def = result.binding.def;
    /* Those leave a placeholder where they are used. */
    bool is_procedural = same_text(def->unsupported, PROCEDURAL_MACRO) || ns == NS_MACRO;
    if (result.ambiguous)
        report_once(r, result.ambiguous->name.span, "ambiguous name");
    else if (def->kind == DEF_UNKNOWN && !is_procedural)
        session_leave_unchecked(session,
                                vf_arena_printf(session->arena, "import of %s", def->unsupported));

    if (is_unstable(def) && ns != NS_MACRO)
        check_unstable_import(session, import->tree);
    if (def_is_resolved(def))
        check_clash(r, import, ns);

    vf_list_push(session->arena, &import->use.targets, def);
    if (def_is(def, N_MACRO_RULES))
        node_map_put(session, &r->crate->used_macros, def->node, def);
}

/* The crate's root stands both for `pub` and for `pub(crate)`, so this tells the two apart. */
static bool stays_in_crate(const Def *def)
{
    if (def->kind != DEF_ITEM || def_is_external(def) || !def->parent)
        return false;
    if (def_is(def, N_MACRO_RULES))
        return !node_attribute(def->node, "macro_export");
    if (def_is(def, N_VARIANT))
        return !is_written_pub(def->parent->node);
    return !is_written_pub(def->node);
}

static bool may_export(const Import *import, Binding binding)
{
    if (is_written_pub(import->item) && stays_in_crate(binding.def))
        return false;
    return def_is_within(import->visible, binding.visible);
}

static bool has_names_to_import(const Def *def)
{
    return !def_is_resolved(def) || def_is(def, N_MOD) || def_is(def, N_ENUM) ||
           def_is(def, N_TRAIT);
}

static Outcome outcome_of(Resolver *r, Import *import)
{
    bool is_glob = import->tree->kind == N_USE_GLOB;
    bool is_in_all = import->tree->kind == N_USE_NAME && !import->types_only;
    Outcome outcome = {0};
    for (Namespace ns = 0; ns < NS_COUNT; ns++) {
        if (ns != NS_TYPE && !is_in_all)
            continue;

        PathResult result = follow(r, import, ns);
        if (is_glob && result.binding.def && !has_names_to_import(result.binding.def)) {
            VfList segments = import->path.segments;
            result = (PathResult){.missing = segments.at[segments.len - 1]};
        }

        if (!outcome.missing)
            outcome.missing = result.missing;
        if (!outcome.private)
            outcome.private = result.private;
        if (result.binding.def && !result.private) {
            outcome.is_found = true;
            outcome.results[ns] = result;
        }
    }
    return outcome;
}

static void check_found(Resolver *r, Import *import, const Outcome *outcome)
{
    bool is_exportable = import->tree->kind != N_USE_NAME;
    bool is_lenient = import->types_only;
    for (Namespace ns = 0; ns < NS_COUNT; ns++) {
        Binding binding = outcome->results[ns].binding;
        if (!binding.def)
            continue;

        check_target(r, import, ns, outcome->results[ns]);
        if (may_export(import, binding))
            is_exportable = true;
        /* To re-export a crate, or what came through a glob, may be only a lint. */
        if (binding.def->kind != DEF_ITEM || !binding.def->parent ||
            binding.visible != binding.def->visible)
            is_lenient = true;
    }

    if (is_exportable)
        return;
    if (is_lenient)
        session_give_up(r->session, "re-export of a private item");
    else
        session_error(r->session, import->tree->span, "re-export of a private item");
}

/* Its uses are not reported again. */
static void bind_to_error(Resolver *r, Import *import)
{
    Binding error = {.def = def_new(r, DEF_ERROR, NULL), .visible = import->visible};
    for (Namespace ns = 0; ns < NS_COUNT; ns++)
        import->found[ns] = error;
}

/* False if it fails only because it leads to another import that does. */
static bool report_failure(Resolver *r, Import *import)
{
    Outcome outcome = outcome_of(r, import);
    if (outcome.is_found)
        return false;

    if (outcome.private) {
        report_once(r, outcome.private->name.span, "private item");
        return true;
    }

    report_missing(r, import, outcome.missing);
    if (import->tree->kind == N_USE_GLOB)
        r->has_failed_glob = true;
    return true;
}

static void report_failures(Resolver *r, VfList failed)
{
    EACH (Import, import, failed) {
        if (import->tree->kind != N_USE_GLOB)
            bind_to_error(r, import);
    }

    bool is_any_reported = false;
    EACH (Import, import, failed) {
        if (report_failure(r, import))
            is_any_reported = true;
    }
    if (!is_any_reported)
        session_give_up(r->session, "imports that lead to each other");

    EACH (Import, import, failed)
        bind_to_error(r, import);
}

void check_imports(Resolver *r)
{
    VfList failed = {0};
    EACH (Import, import, r->imports) {
        node_map_put(r->session, &r->crate->imports, import->tree, &import->use);

        Outcome outcome = outcome_of(r, import);
        if (outcome.is_found)
            check_found(r, import, &outcome);
        else
            vf_list_push(r->session->arena, &failed, import);
    }

    if (failed.len > 0)
        report_failures(r, failed);
}
