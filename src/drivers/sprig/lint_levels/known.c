#include "lint_levels/known.h"

#define STYLE "nonstandard_style bad_style"

/* A group that is named here has all its members here. */
const Lint LINTS[] = {
    {.name = "bindings_with_variant_name", .is_denied_by_default = true},
    {.name = "dead_code", .groups = "unused", .is_late = true},
    {.name = "ill_formed_attribute_input", .is_denied_by_default = true},
    {.name = "improper_ctypes", .is_late = true},
    {.name = "improper_ctypes_definitions", .is_late = true},
    {.name = "keyword_idents_2018", .groups = "keyword_idents"},
    {.name = "keyword_idents_2024", .groups = "keyword_idents"},
    {.name = "map_unit_fn", .groups = "unused", .is_late = true},
    {.name = "missing_docs", .is_late = true},
    {.name = "non_camel_case_types", .groups = STYLE},
    {.name = "non_snake_case", .groups = STYLE, .is_late = true},
    {.name = "non_upper_case_globals", .groups = STYLE, .is_late = true},
    {.name = "overflowing_literals", .is_late = true, .is_denied_by_default = true},
    {.name = "path_statements", .groups = "unused", .is_late = true},
    {.name = "patterns_in_fns_without_body", .is_denied_by_default = true},
    {.name = "redundant_semicolons", .groups = "unused"},
    {.name = "semicolon_in_expressions_from_macros", .is_denied_by_default = true},
    {.name = "single_use_lifetimes"},
    {.name = "unreachable_code", .groups = "unused"},
    {.name = "unreachable_patterns", .groups = "unused"},
    {.name = "unreachable_pub", .is_late = true},
    {.name = "unsafe_code"},
    {.name = "unused_allocation", .groups = "unused", .is_late = true},
    {.name = "unused_assignments", .groups = "unused"},
    {.name = "unused_attributes", .groups = "unused"},
    {.name = "unused_braces", .groups = "unused"},
    {.name = "unused_doc_comments", .groups = "unused"},
    {.name = "unused_extern_crates", .groups = "unused"},
    {.name = "unused_imports", .groups = "unused"},
    {.name = "unused_labels", .groups = "unused"},
    {.name = "unused_macro_rules", .groups = "unused"},
    {.name = "unused_macros", .groups = "unused"},
    {.name = "unused_must_use", .groups = "unused", .is_late = true},
    {.name = "unused_mut", .groups = "unused"},
    {.name = "unused_parens", .groups = "unused"},
    {.name = "unused_unsafe", .groups = "unused"},
    {.name = "unused_variables", .groups = "unused"},
    {.name = "unused_visibilities", .groups = "unused"},
    {0},
};

const Lint *lint_named(const char *name)
{
    for (const Lint *lint = LINTS; lint->name; lint++)
        if (same_text(lint->name, name))
            return lint;
    return NULL;
}

bool lint_is_covered_by(const Lint *lint, const char *name)
{
    return same_text(lint->name, name) || (lint->groups && vf_is_one_of(name, lint->groups));
}
