/* Reports the imports that fail, whether or not anything uses them. */
#include "expand/attributes.h"
#include "resolve/early.h"

/* What an import's path leads to, in all namespaces together. */
typedef struct {
    bool is_found;
    bool is_exportable;  /* something that it names is as visible as the import */
    bool is_lenient;     /* to re-export it though it is private may be only a lint */
    const Node *missing; /* segments, as in a PathResult */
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

static bool is_imported(const Resolver *r, const Def *scope, const Node *segment)
{
    const Entry *entry = find_entry(r, scope, segment->name.text);
    return entry && entry->imports.len > 0;
}

static bool leads_to_import(Resolver *r, const Import *import)
{
    PathView prefix = import->path;
    prefix.segments.len--;
    if (prefix.segments.len == 0)
        return false;

    const Node *last = prefix.segments.at[prefix.segments.len];
    const Def *module = lookup_path(r, import->scope, prefix, NS_TYPE).binding.def;
    return module && is_imported(r, module, last);
}

static void report_missing_name(Resolver *r, const Import *import, const Node *last)
{
    Symbol name = last->name.text;
    bool is_lone = import->path.segments.len == 1 && r->session->edition > 2015;
    if (leads_to_import(r, import))
        session_give_up(r->session, "import of an import that fails");
    else if (is_lone && (is_builtin_attribute_name(name) || is_tool_name(name)))
        session_give_up(r->session, "import of an attribute");
    else
        report_once(r, import->tree->span, "unresolved import");
}

static void report_missing(Resolver *r, const Import *import, const Node *segment)
{
    VfList segments = import->path.segments;
    if (import->tree->kind != N_USE_GLOB && segment == segments.at[segments.len - 1])
        report_missing_name(r, import, segment);
    else if (is_imported(r, import->scope, segment))
        session_give_up(r->session, "import through an import that fails");
    else
        report_once(r, segment->name.span, "unresolved import");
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
        session_leave_unchecked(session, "import of an unstable library item");
    if (def_is_resolved(def))
        check_clash(r, import, ns);
}

static void check_in_namespace(Resolver *r, Import *import, Namespace ns, Outcome *outcome)
{
    PathResult result = follow(r, import, ns);
    if (!outcome->missing)
        outcome->missing = result.missing;
    if (!outcome->private)
        outcome->private = result.private;

    const Def *def = result.binding.def;
    if (!def || result.private)
        return;

    outcome->is_found = true;
    vf_list_push(r->session->arena, &import->use.targets, def);
    if (def_is(def, N_MACRO_RULES))
        node_map_put(r->session, &r->crate->used_macros, def->node, def);

    if (def_is_within(import->visible, result.binding.visible))
        outcome->is_exportable = true;
    /* A crate, or what came through a glob. */
    if (def->kind != DEF_ITEM || !def->parent || result.binding.visible != def->visible)
        outcome->is_lenient = true;
    check_target(r, import, ns, result);
}

static void report_private_reexport(Resolver *r, const Import *import, const Outcome *outcome)
{
    if (outcome->is_lenient || import->types_only)
        session_give_up(r->session, "re-export of a private item");
    else
        session_error(r->session, import->tree->span, "re-export of a private item");
}

/* False if the import names nothing. */
static bool check_import(Resolver *r, Import *import)
{
    bool binds_name = import->tree->kind == N_USE_NAME;
    node_map_put(r->session, &r->crate->imports, import->tree, &import->use);

    Outcome outcome = {0};
    check_in_namespace(r, import, NS_TYPE, &outcome);
    if (binds_name && !import->types_only) {
        check_in_namespace(r, import, NS_VALUE, &outcome);
        check_in_namespace(r, import, NS_MACRO, &outcome);
    }

    if (outcome.is_found) {
        if (binds_name && !outcome.is_exportable)
            report_private_reexport(r, import, &outcome);
        return true;
    }

    if (outcome.private) {
        report_once(r, outcome.private->name.span, "private item");
        return false;
    }

    report_missing(r, import, outcome.missing);
    if (import->tree->kind == N_USE_GLOB)
        r->has_failed_glob = true;
    return false;
}

void check_imports(Resolver *r)
{
    VfList failed = {0};
    EACH (Import, import, r->imports) {
        bool is_found = check_import(r, import);
        if (!is_found)
            vf_list_push(r->session->arena, &failed, import);
    }

    /* Their uses are not reported again. */
    EACH (Import, import, failed) {
        Binding error = {.def = def_new(r, DEF_ERROR, NULL), .visible = import->visible};
        for (Namespace ns = 0; ns < NS_COUNT; ns++)
            import->found[ns] = error;
    }
}
