/* The attributes that the language builds in. They leave the program as it is, or are read by a
 * later pass. */
#include "expand/attributes.h"

typedef struct {
    const char *names;
    const char *forms;  /* how it may go on after its name: "=", "(", or "." for not at all */
    NodeKind owners[4]; /* where it may stand, up to the first N_ATTRIBUTE; if none, anywhere */
} BuiltinAttribute;

static const BuiltinAttribute BUILTINS[] = {
    {.names = "doc", .forms = "=("},
    {.names = "allow expect warn deny forbid", .forms = "("},
    {.names = "deprecated", .forms = ".=("},
    {.names = "must_use ignore should_panic", .forms = ".="},
    {.names = "automatically_derived", .forms = ".", .owners = {N_IMPL}},
    {.names = "cold track_caller", .forms = ".", .owners = {N_FN}},
    {.names = "target_feature proc_macro_derive", .forms = "(", .owners = {N_FN}},
    {.names = "proc_macro proc_macro_attribute", .forms = ".", .owners = {N_FN}},
    {.names = "inline", .forms = ".(", .owners = {N_FN, N_CLOSURE, N_MACRO_CALL}},
    {.names = "no_mangle", .forms = ".", .owners = {N_FN, N_STATIC}},
    {.names = "export_name link_name link_section", .forms = "=", .owners = {N_FN, N_STATIC}},
    {.names = "used", .forms = ".", .owners = {N_STATIC}},
    {.names = "derive repr", .forms = "(", .owners = {N_STRUCT, N_ENUM, N_UNION}},
    {.names = "default", .forms = ".", .owners = {N_VARIANT}},
    {.names = "non_exhaustive", .forms = ".", .owners = {N_STRUCT, N_ENUM, N_VARIANT}},
    {.names = "link", .forms = "(", .owners = {N_EXTERN_BLOCK}},
    {.names = "macro_export collapse_debuginfo", .forms = ".(", .owners = {N_MACRO_RULES}},
    {.names = "macro_use", .forms = ".(", .owners = {N_MOD, N_EXTERN_CRATE}},
    {.names = "macro_escape", .forms = ".", .owners = {N_MOD}},
    {.names = "no_builtins no_implicit_prelude no_main no_std", .forms = ".", .owners = {N_MOD}},
    {.names = "crate_name crate_type path recursion_limit type_length_limit windows_subsystem",
     .forms = "=",
     .owners = {N_MOD}},
};

/* Those that sprig doesn't handle. Most are unstable. */
static const char OTHER_BUILTINS[] =
    "rustc_* allow_internal_* cfg cfg_attr cfi_encoding compiler_builtins const_continue coroutine "
    "coverage custom_mir debugger_visualizer default_lib_allocator deprecated_safe export_stable "
    "feature ffi_const ffi_pure force_target_feature fundamental instruction_set lang "
    "link_ordinal linkage loop_match marker may_dangle move_size_limit must_not_suspend naked "
    "needs_allocator needs_panic_runtime no_core no_link no_sanitize optimize panic_handler "
    "panic_runtime patchable_function_entry pattern_complexity_limit pin_v2 prelude_import "
    "profiler_runtime reexport_test_harness_main "
    "register_tool sanitize stable test_runner thread_local type_const unsafe "
    "unstable unstable_feature_bound";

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
    return find_builtin(name) || vf_is_one_of(name, OTHER_BUILTINS);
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

static bool has_form(const BuiltinAttribute *builtin, const Node *attribute)
{
    char form = '.';
    if (attribute->tokens.begin < attribute->tokens.end)
        form = attribute->tokens.begin->text[0];
    return strchr(builtin->forms, form) != NULL;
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

void check_attribute(Session *session, const Node *attribute, const Node *owner)
{
    const Ident *single = path_single_name(attribute->path);
    if (!single)
        return;

    Symbol name = single->text;
    if (same_text(name, "crate_name"))
        session->names_itself = true;

    const BuiltinAttribute *builtin = find_builtin(name);
    if (!builtin) {
        if (vf_is_one_of(name, OTHER_BUILTINS))
            session_give_up(session, vf_arena_printf(session->arena, "attribute `%s`", name));
        return;
    }

    if (!may_stand_on(builtin, owner) || !has_form(builtin, attribute) ||
        !suits_function(session, name, owner))
        session_leave_unchecked(
            session, vf_arena_printf(session->arena, "attribute `%s` in this form or place", name));
}
