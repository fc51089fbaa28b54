/* The Defs of other crates. */
#include "output/writer.h"

static const char *const segment_kinds[NODE_KIND_COUNT] = {
    [N_MOD] = "mod",          [N_FN] = "fn",         [N_STRUCT] = "struct",
    [N_ENUM] = "enum",        [N_UNION] = "union",   [N_VARIANT] = "variant",
    [N_TRAIT] = "trait",      [N_IMPL] = "impl",     [N_CONST] = "const",
    [N_ALIAS] = "type_alias", [N_STATIC] = "static",
};

/* What an inherent impl for this type is called, or NULL. */
static const char *impl_name(Program *program, const Type *self)
{
    switch (self->kind) {
    case TY_NEVER:
    case TY_STR:
    case TY_BOOL:
    case TY_CHAR:
    case TY_INT:
    case TY_FLOAT:
        return self->name;
    case TY_ALIAS:
        return impl_name(program, lower_type(program, self->def->node->type));
    case TY_ADT:
    case TY_IMPLEMENTS:
        return self->def->name;
    case TY_DYN:
        return impl_name(program, type_arg(self, 0));
    case TY_SLICE:
        return "slice";
    case TY_ARRAY:
        return "array";
    case TY_POINTER:
        return self->flags & F_MUTABLE ? "mut_ptr" : "const_ptr";
    default:
        return NULL;
    }
}

static const char *segment_name(Program *program, const Def *def)
{
    if (def_is(def, N_IMPL))
        return impl_name(program, lower_self(program, def));
    return def->name;
}

RrNode *write_external(Writer *w, const Def *def)
{
    if (!def->parent)
        return rr_external(w->arena, def->crate_name);

    RrNode *parent = write_external(w, def->parent);
    bool is_placeholder = parent->kind != RR_EXTERNAL;
    if (is_placeholder || def_is(def, N_EXTERN_BLOCK))
        return parent;

    const char *name = segment_name(w->program, def);
    if (!name || def->kind != DEF_ITEM || !segment_kinds[def->node->kind])
        return placeholder(w, "item in an unnamed part of another crate");
    return rr_add_segment(w->arena, parent, segment_kinds[def->node->kind], name);
}
