/* The Defs of other crates. */
#include "output/signature.h"

static const char *const segment_kinds[NODE_KIND_COUNT] = {
    [N_MOD] = "mod",          [N_FN] = "fn",         [N_STRUCT] = "struct",
    [N_ENUM] = "enum",        [N_UNION] = "union",   [N_VARIANT] = "variant",
    [N_TRAIT] = "trait",      [N_IMPL] = "impl",     [N_CONST] = "const",
    [N_ALIAS] = "type_alias", [N_STATIC] = "static",
};

/* What an inherent impl for this type is called, or NULL. */
static const char *head_name(Program *p, const Type *self)
{
    switch (self->kind) {
    case TY_ALIAS:
        return head_name(p, lower_type(p, self->def->node->type));
    case TY_ADT:
    case TY_IMPLEMENTS:
        return self->def->name;
    case TY_DYN:
        return head_name(p, type_arg(self, 0));
    case TY_SLICE:
        return "slice";
    case TY_ARRAY:
        return "array";
    case TY_POINTER:
        return self->flags & F_MUTABLE ? "mut_ptr" : "const_ptr";
    default:
        return self->kind >= TY_NEVER && self->kind <= TY_FLOAT ? self->name : NULL;
    }
}

RrNode *write_external(Writer *w, const Def *def)
{
    if (!def->parent)
        return rr_external(w->arena, def->crate_name);
    RrNode *out = write_external(w, def->parent);
    if (out->kind != RR_EXTERNAL || def_is(def, N_EXTERN_BLOCK))
        return out;
    const char *kind = def->kind == DEF_ITEM ? segment_kinds[def->node->kind] : NULL;
    const char *name =
        def_is(def, N_IMPL) ? head_name(w->program, lower_self(w->program, def)) : def->name;
    return kind && name ? rr_add_segment(w->arena, out, kind, name)
                        : placeholder(w, "item in an unnamed part of another crate");
}
