/* Reports the imports that fail, whether or not anything uses them. */
#include "resolve/resolver.h"

/* The imports of one group share the segments before it, and fail there once. */
static void report_once(Resolver *r, Span span, const char *message)
{
    const VfList *errors = &r->session->errors;
    const Diagnostic *last = errors->len ? errors->at[errors->len - 1] : NULL;
    if (!last || last->span.lo != span.lo || last->span.mark != span.mark)
        session_error(r->session, span, message);
}

/* A path through an import that fails is not reported again. */
static bool is_imported(Resolver *r, const Def *scope, const Node *segment)
{
    const Entry *entry = find_entry(r, scope, segment->name.text, false);
    return entry && entry->imports.len;
}

static bool leads_to_import(Resolver *r, const Import *import)
{
    PathView prefix = import->path;
    const Node *last = prefix.segments.at[--prefix.segments.len];
    const Def *module =
        prefix.segments.len ? lookup_path(r, import->scope, prefix, NS_TYPE).binding.def : NULL;
    return module && is_imported(r, module, last);
}

static void report_missing(Resolver *r, const Import *import, const Node *segment)
{
    const VfList *segments = &import->path.segments;
    bool is_last = segment == segments->at[segments->len - 1] && import->tree->kind == N_USE_NAME;
    if (is_last && leads_to_import(r, import))
        session_give_up(r->session, "import of an import that fails");
    else if (is_last && segments->len == 1 && r->session->edition > 2015)
        session_give_up(r->session, "import that may name an attribute");
    else if (import->types_only || import->tree->kind == N_USE_GROUP ||
             (!is_last && is_imported(r, import->scope, segment)))
        session_give_up(r->session, "unresolved import");
    else
        report_once(r, is_last ? import->tree->span : segment->name.span, "unresolved import");
}

/* False if the import names nothing. */
static bool check_import(Resolver *r, Import *import)
{
    const Node *missing = NULL, *private = NULL;
    bool found = false, is_doubtful = false, exportable = import->tree->kind != N_USE_NAME;
    Namespace last = import->tree->kind == N_USE_NAME && !import->types_only ? NS_MACRO : NS_TYPE;
    for (Namespace ns = NS_TYPE; ns <= last; ns++) {
        import->busy[ns] = true;
        Binding remembered = import->found[ns];
        import->found[ns] = (Binding){0};
        PathResult result = lookup_path(r, import->scope, import->path, ns);
        import->found[ns] = remembered;
        import->busy[ns] = false;
        missing = missing ? missing : result.missing;
        private = private ? private : result.private;
        const Def *def = result.private ? NULL : result.binding.def;
        if (!def)
            continue;
        found = true;
        /* Those of a crate and through a glob may be only a lint. */
        is_doubtful = is_doubtful || def->kind != DEF_ITEM || !def->parent ||
                      result.binding.visible != def->visible;
        exportable = exportable || def_is_within(import->visible, result.binding.visible);
        if (result.ambiguous)
            report_once(r, result.ambiguous->name.span, "ambiguous name");
        else if (def->kind == DEF_UNKNOWN)
            session_leave_unchecked(
                r->session, vf_arena_printf(r->session->arena, "import of %s", def->unsupported));
        if (is_unstable(def) && ns != NS_MACRO)
            session_leave_unchecked(r->session, "import of an unstable library item");
        if (def->kind > DEF_ERROR)
            check_clash(r, import, ns);
    }
    if (found && !exportable && (is_doubtful || import->types_only))
        session_give_up(r->session, "re-export of a private item");
    else if (found && !exportable)
        session_error(r->session, import->tree->span, "re-export of a private item");
    else if (!found && private)
        report_once(r, private->name.span, "private item");
    else if (!found)
        report_missing(r, import, missing);
    r->has_failed_glob |= !found && !private && import->tree->kind == N_USE_GLOB;
    return found;
}

void check_imports(Resolver *r)
{
    VfList failed = {0};
    EACH (Import, import, r->imports)
        if (!check_import(r, import))
            vf_list_push(r->session->arena, &failed, import);
    /* Their uses are not reported again. */
    EACH (Import, import, failed)
        import->found[NS_TYPE] = import->found[NS_VALUE] = import->found[NS_MACRO] =
            (Binding){def_new(r, DEF_ERROR, NULL), import->visible};
}
