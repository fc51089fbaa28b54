/* The attributes that the language builds in. They leave the program as it is, or are read by a
 * later pass. */
#include "expand/attributes.h"

#define ON(kind) (G_GUINT64_CONSTANT(1) << N_##kind)
#define ON_ADT (ON(STRUCT) | ON(ENUM) | ON(UNION))

static const struct {
    const char *names;
    const char *forms; /* how it may go on after its name: "=", "(", or "." for not at all */
    guint64 owners;    /* 0: anything */
} builtins[] = {
    {"allow expect warn deny forbid", "("},
    {"doc", "=("},
    {"deprecated", ".=("},
    {"must_use ignore should_panic", ".="},
    {"automatically_derived", ".", ON(IMPL)},
    {"cold track_caller", ".", ON(FN)},
    {"inline", ".(", ON(FN)},
    {"no_mangle", ".", ON(FN) | ON(STATIC)},
    {"export_name link_name link_section", "=", ON(FN) | ON(STATIC)},
    {"used", ".", ON(STATIC)},
    {"derive repr", "(", ON_ADT},
    {"default", ".", ON(VARIANT)},
    {"non_exhaustive", ".", ON(STRUCT) | ON(ENUM) | ON(VARIANT)},
    {"link", "(", ON(EXTERN_BLOCK)},
    {"macro_export collapse_debuginfo", ".(", ON(MACRO_RULES)},
    {"macro_use", ".(", ON(MOD) | ON(EXTERN_CRATE)},
    {"no_builtins no_implicit_prelude no_main no_std", ".", ON(MOD)},
    {"crate_name crate_type path recursion_limit type_length_limit windows_subsystem", "=",
     ON(MOD)},
};

static bool is_for_tool(const Node *attribute)
{
    const Node *first = attribute->path->list.at[0];
    return attribute->path->list.len > 1 &&
           vf_is_one_of(first->name.text, "rustfmt clippy diagnostic");
}

static void note_lint_level(Session *session, const Node *attribute, const char *name)
{
    if (vf_is_one_of(name, "deny forbid") && !session->lints_are_capped)
        session->missing_pass = "denied lints";
    for (const Token *token = attribute->tokens.begin; token < attribute->tokens.end; token++)
        session->may_allow_overflow |= token_is(token, "overflowing_literals");
}

void check_attribute(Session *session, const Node *attribute, const Node *owner)
{
    const char *name = path_text(session->arena, attribute->path);
    const char *form =
        attribute->tokens.begin < attribute->tokens.end ? attribute->tokens.begin->text : ".";
    note_lint_level(session, attribute, name);
    if (same_text(name, "crate_name"))
        session->names_itself = true;
    for (size_t i = 0; i < G_N_ELEMENTS(builtins); i++) {
        if (!vf_is_one_of(name, builtins[i].names))
            continue;
        bool is_placed =
            !builtins[i].owners || (owner->kind < 64 && builtins[i].owners >> owner->kind & 1);
        if (!is_placed || !strchr(builtins[i].forms, form[0]))
            session_leave_unchecked(
                session,
                vf_arena_printf(session->arena, "attribute `%s` in this form or place", name));
        return;
    }
    if (!is_for_tool(attribute))
        session_give_up(session, vf_arena_printf(session->arena, "attribute `%s`", name));
}
