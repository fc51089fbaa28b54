#include "def/def.h"

bool def_is_within(const Def *scope, const Def *module)
{
    while (scope && scope != module)
        scope = scope->parent;
    return scope;
}
