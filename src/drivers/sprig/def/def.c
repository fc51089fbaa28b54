#include "def/def.h"

bool def_is_within(const Def *scope, const Def *module)
{
    while (scope && scope != module)
        scope = scope->parent;
    return scope != NULL;
}

Def *enclosing_module(Def *scope)
{
    while (scope->kind == DEF_BLOCK)
        scope = scope->parent;
    return scope;
}

bool def_is_standard(const Def *def)
{
    return def_is_external(def) && vf_is_one_of(def->crate_name, "core alloc std std_detect");
}

bool has_procedural_derive(const Def *type)
{
    EACH (Derive, derive, type->derives) {
        if (!derive->trait)
            return true;
    }
    return false;
}
