/* The attributes that the language builds in. They leave the program as it is, or are read by a
 * later pass. */
#include "expand/attributes.h"
#include "syntax/validate.h"

typedef struct {
    const char *names;
    const char *forms;  /* how it may go on after its name: "=", "(", or "." for not at all */
    NodeKind owners[4]; /* where it may stand, up to the first N_ATTRIBUTE; if none, anywhere */
    bool is_strict;     /* in other places it is an error, not a lint */
} BuiltinAttribute;

static const BuiltinAttribute BUILTINS[] = {
    {.names = "doc", .forms = "=("},
    {.names = "allow expect warn deny forbid", .forms = "("},
    {.names = "deprecated", .forms = ".=("},
    {.names = "must_use ignore", .forms = ".="},
    {.names = "should_panic", .forms = ".=("},
    {.names = "automatically_derived", .forms = ".", .owners = {N_IMPL}},
    {.names = "target_feature", .forms = "(", .owners = {N_FN}},
    {.names = "proc_macro_derive", .forms = "(", .owners = {N_FN}, .is_strict = true},
    {.names = "proc_macro proc_macro_attribute", .forms = ".", .owners = {N_FN}, .is_strict = true},
    {.names = "cold", .forms = ".", .owners = {N_FN, N_CLOSURE}},
    {.names = "track_caller", .forms = ".", .owners = {N_FN}, .is_strict = true},
    {.names = "inline", .forms = ".(", .owners = {N_FN, N_CLOSURE}, .is_strict = true},
    {.names = "no_mangle", .forms = ".", .owners = {N_FN, N_STATIC}},
    {.names = "export_name", .forms = "=", .owners = {N_FN, N_STATIC}, .is_strict = true},
    {.names = "link_name link_section", .forms = "=", .owners = {N_FN, N_STATIC}},
    {.names = "used", .forms = ".", .owners = {N_STATIC}, .is_strict = true},
    {.names = "repr", .forms = "("},
    {.names = "derive", .forms = "(", .owners = {N_STRUCT, N_ENUM, N_UNION}, .is_strict = true},
    {.names = "default", .forms = ".", .owners = {N_VARIANT}},
    {.names = "non_exhaustive",
     .forms = ".",
     .owners = {N_STRUCT, N_ENUM, N_VARIANT},
     .is_strict = true},
    {.names = "link", .forms = "(", .owners = {N_EXTERN_BLOCK}},
    {.names = "macro_export", .forms = ".(", .owners = {N_MACRO_RULES}},
    {.names = "collapse_debuginfo", .forms = "(", .owners = {N_MACRO_RULES}, .is_strict = true},
    {.names = "macro_use", .forms = ".(", .owners = {N_MOD, N_EXTERN_CRATE}},
    {.names = "macro_escape", .forms = ".", .owners = {N_MOD}},
    {.names = "no_builtins no_implicit_prelude no_main no_std", .forms = ".", .owners = {N_MOD}},
    {.names = "crate_name crate_type path recursion_limit type_length_limit windows_subsystem",
     .forms = "=",
     .owners = {N_MOD}},
};

static const char UNHANDLED[] =
    "cfg cfg_attr debugger_visualizer feature instruction_set link_ordinal naked no_link "
    "panic_handler reexport_test_harness_main unsafe";

static const char UNSTABLE[] =
    "rustc_* allow_internal_* cfi_encoding compiler_builtins const_continue coroutine coverage "
    "custom_mir default_lib_allocator deprecated_safe export_stable ffi_const ffi_pure "
    "force_target_feature fundamental lang linkage loop_match marker may_dangle move_size_limit "
    "must_not_suspend needs_allocator needs_panic_runtime no_core no_sanitize optimize "
    "panic_runtime patchable_function_entry pattern_complexity_limit pin_v2 prelude_import "
    "profiler_runtime register_tool sanitize stable test_runner thread_local type_const unstable "
    "unstable_feature_bound";

/* They are written `unsafe(name)`, as edition 2024 demands. */
static const char UNSAFE[] = "export_name ffi_const ffi_pure link_section naked no_mangle";

static const char TOOLS[] = "clippy diagnostic miri rust_analyzer rustfmt";

static const BuiltinAttribute *find_builtin(Symbol name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(BUILTINS); i++) {
        if (vf_is_one_of(name, BUILTINS[i].names))
            return &BUILTINS[i];
    }
    return NULL;
}

bool is_builtin_attribute_name(Symbol name)
{
    return find_builtin(name) || vf_is_one_of(name, UNHANDLED) || vf_is_one_of(name, UNSTABLE);
}

bool is_tool_name(Symbol name)
{
    return vf_is_one_of(name, TOOLS);
}

bool is_inert_attribute(const Node *attribute)
{
    const Node *first = attribute->path->list.at[0];
    if (attribute->path->list.len > 1)
        return is_tool_name(first->name.text);
    return is_builtin_attribute_name(first->name.text);
}

static bool may_stand_on(const BuiltinAttribute *builtin, const Node *owner)
{
    if (builtin->owners[0] == N_ATTRIBUTE)
        return true;

    for (const NodeKind *kind = builtin->owners; *kind != N_ATTRIBUTE; kind++) {
        if (*kind == owner->kind)
            return true;
    }
    return false;
}

/* "=", an opening delimiter, or "." for nothing. */
static char form_of(const Node *attribute)
{
    if (attribute->tokens.begin == attribute->tokens.end)
        return '.';
    return attribute->tokens.begin->text[0];
}

static void leave_unchecked(Session *session, Symbol name)
{
    session_leave_unchecked(
        session, vf_arena_printf(session->arena, "attribute `%s` in this form or place", name));
}

static void check_form(Session *session, const BuiltinAttribute *builtin, const Node *attribute,
                       const Node *owner)
{
    Symbol name = path_single_name(attribute->path)->text;
    const Token *first = attribute->tokens.begin;
    char form = form_of(attribute);

    if (form == '[' || form == '{') {
        session_sure_error(session, first->span, "expected parentheses");
        session_sure_error(session, first[first->length].span, "expected parentheses");
    } else if (!form || !strchr(builtin->forms, form)) {
        if (!form || vf_is_one_of(name, "macro_export used"))
            leave_unchecked(session, name);
        else if (vf_is_one_of(name, "doc ignore inline link"))
            session_buffer_lint(session, owner, "ill_formed_attribute_input", attribute->span);
        else
            reject_attribute(session, attribute);
    } else if (form == '(') {
        check_attribute_arguments(session, attribute, owner);
    } else if (form == '=' && token_is_literal(first + 1) && first[1].kind != TOKEN_STR) {
        if (same_text(name, "doc"))
            leave_unchecked(session, name);
        else
            reject_attribute(session, attribute);
    }
}

/* rustc still only warns of some misplaced attributes, since it once let them pass. */
static bool may_be_tolerated(const Node *owner)
{
    switch (owner->kind) {
    case N_FIELD:
    case N_ARM:
    case N_MACRO_RULES:
    case N_CONST:
    case N_CLOSURE:
    case N_FIELD_VALUE:
    case N_PAT_FIELD:
        return true;
    case N_STATEMENT:
        return !owner->operand || owner->operand->kind == N_CLOSURE;
    default:
        return false;
    }
}

/* A safe function with target features has rules of its own, which sprig doesn't check. */
static bool suits_function(const Session *session, Symbol name, const Node *function)
{
    if (same_text(name, "target_feature"))
        return function->flags & F_UNSAFE;
    if (g_str_has_prefix(name, "proc_macro"))
        return session->is_proc_macro;
    return true;
}

static void check_place(Session *session, const BuiltinAttribute *builtin, const Node *attribute,
                        const Node *owner)
{
    Symbol name = path_single_name(attribute->path)->text;
    if (owner->kind == N_PARAM && !vf_is_one_of(name, "allow expect warn deny forbid"))
        session_sure_error(session, attribute->span, "a parameter can't have this attribute");
    if (may_stand_on(builtin, owner)) {
        if (!suits_function(session, name, owner))
            leave_unchecked(session, name);
        return;
    }

    if (builtin->is_strict && !may_be_tolerated(owner))
        session_sure_error(session, attribute->span, "this attribute doesn't apply here");
    else if (owner->kind != N_PARAM)
        leave_unchecked(session, name);
}

static void check_safety(Session *session, const Node *attribute, Symbol name)
{
    bool needs_unsafe = vf_is_one_of(name, UNSAFE);
    if (attribute->flags & F_UNSAFE) {
        if (!needs_unsafe)
            session_sure_error(session, qualifier_span(session, attribute, "unsafe"),
                               "this attribute is not unsafe");
    } else if (needs_unsafe && session->edition >= 2024 && !attribute->path->span.mark) {
        session_sure_error(session, attribute->path->span, "this attribute must be `unsafe(…)`");
    }
}

static void check_unhandled(Session *session, const Node *attribute, Symbol name)
{
    /* The library's macros may use what the crate may not. */
    if (vf_is_one_of(name, UNSTABLE) && !attribute->span.mark) {
        session_gate_error(session, attribute->span, "this attribute is unstable");
        return;
    }

    if (same_text(name, "feature") && attribute->flags & F_INNER && !session->allows_features)
        session_sure_error(session, attribute->span, "`feature` needs a nightly compiler");
    session_give_up(session, vf_arena_printf(session->arena, "attribute `%s`", name));
}

void check_attribute(Session *session, const Node *attribute, const Node *owner)
{
    /* An attribute of a macro call is dropped unread. */
    if (owner->kind == N_MACRO_CALL)
        return;
    if (form_of(attribute) == '=' && !session->makes_snapshot)
        check_attribute_value(session, attribute);

    const Ident *single = path_single_name(attribute->path);
    if (!single)
        return;

    Symbol name = single->text;
    if (same_text(name, "crate_name"))
        session->names_itself = true;

    if (session->makes_snapshot || !is_builtin_attribute_name(name))
        return;
    check_safety(session, attribute, name);

    const BuiltinAttribute *builtin = find_builtin(name);
    if (!builtin) {
        check_unhandled(session, attribute, name);
        return;
    }
    check_form(session, builtin, attribute, owner);
    check_place(session, builtin, attribute, owner);
}
