/* The rules for an item's declaration that need no trait: mostly those of a type's layout. */
#include "wellformed/declaration.h"

#include "consteval/consteval.h"

typedef struct Holder {
    const struct Holder *outer;
    const Type *type;
} Holder;

/* A search for a type inside its own values. */
typedef struct {
    const Def *adt;
    const Holder *path;  /* the types that it has passed */
    bool passes_another; /* another type of the program is on the way */
} RecursionSearch;

static bool holds_inline(Infer *in, Type *type, RecursionSearch *search);

static bool fields_hold_inline(Infer *in, const Type *type, RecursionSearch *search)
{
    VfList fields = all_fields(in->session, type->def->node);
    EACH (Node, field, fields) {
        /* The library's hash tables, which it takes from another crate, are on the heap. */
        Type *written = lower_type(in->program, field->type);
        if (def_is_external(type->def) && written->kind == TY_UNKNOWN)
            continue;
        if (holds_inline(in, instantiate(in, written, type->args), search))
            return true;
    }
    return false;
}

/* A type with no arguments is walked once in all. */
static bool adt_holds_inline(Infer *in, const Type *type, RecursionSearch *search)
{
    if (type->def == search->adt)
        return true;

    /* A type that holds itself has an error of its own. */
    for (const Holder *outer = search->path; outer; outer = outer->outer)
        if (outer->type->def == type->def && !def_is_external(type->def) && !type->args.len)
            return false;

    Typed *known = typed(in->session, type->def->node);
    if (known->is_finite)
        return false;

    Holder holder = {.outer = search->path, .type = type};
    search->path = &holder;
    bool found = fields_hold_inline(in, type, search);
    search->path = holder.outer;

    if (found && !def_is_external(type->def))
        search->passes_another = true;
    known->is_finite = !found && !type->args.len;
    return found;
}

static bool holds_inline(Infer *in, Type *type, RecursionSearch *search)
{
    if (in->depth > MAX_NESTING / 2)
        abandon(in, "type that may hold itself");

    step_in(in);
    type = shallow_resolve(type);
    bool found = false;
    if (type->kind == TY_ADT) {
        found = adt_holds_inline(in, type, search);
    } else if (type->kind == TY_TUPLE || type->kind == TY_ARRAY) {
        for (guint i = 0; i < type->args.len && !found; i++)
            found = holds_inline(in, type->args.at[i], search);
    }
    step_out(in);
    return found;
}

static void check_representable(Infer *in, const Def *adt)
{
    RecursionSearch search = {.adt = adt};
    Snapshot before = snapshot(in);
    bool found = fields_hold_inline(in, lower_self(in->program, adt), &search);
    rollback_to(in, before);

    if (search.passes_another)
        abandon(in, "types that hold each other");
    if (found)
        session_error(in->session, header_span(in->session, adt->node), "type that holds itself");
}

static void check_discriminants_differ(Infer *in, const Node *item)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    Type *type = discriminant_type(in->program, item);
    Int128 value = -1;
    bool is_known = true;
    EACH (Node, variant, item->list) {
        value = (Int128)((Uint128)value + 1);
        if (variant->discriminant)
            is_known = constant_value(in->program, variant->discriminant, type, &value);
        if (!is_known)
            continue;

        Symbol text = intern(in->session, value_text(in->session, value));
        if (g_hash_table_contains(seen, text)) {
            session_error(in->session, header_span(in->session, item), "discriminant used twice");
            return;
        }
        g_hash_table_add(seen, (void *)text);
    }
}

static void check_enum(Infer *in, const Node *item)
{
    bool has_fields = false;
    bool has_discriminants = false;
    EACH (Node, variant, item->list) {
        if (!(variant->flags & F_UNIT))
            has_fields = true;
        if (variant->discriminant)
            has_discriminants = true;
    }

    if (has_fields && has_discriminants && !has_repr(item, INTEGER_TYPES))
        abandon(in, "enum that doesn't suit its `repr`");
    if (!item->list.len && has_repr(item, "C " INTEGER_TYPES))
        abandon(in, "enum that doesn't suit its `repr`");
    if (has_discriminants)
        check_discriminants_differ(in, item);
}

/* A cycle is reported once, on the first of its traits. */
static void check_supertraits_acyclic(Infer *in, const Def *trait)
{
    VfList bounds = supertrait_bounds(in->program, trait);
    EACH (Node, bound, bounds) {
        VfList above = supertrait_defs(in->program, node_def(in->session, bound->path));
        if (!vf_list_has(above, trait))
            continue;

        EACH (Def, other, above)
            if (typed(in->session, other->node)->is_in_reported_cycle)
                return;

        typed(in->session, trait->node)->is_in_reported_cycle = true;
        session_error(in->session, bound->span, "trait that is its own supertrait");
        return;
    }
}

void check_declaration(Infer *in, const Def *item)
{
    const Node *node = item->node;
    if (node->kind == N_TRAIT)
        check_supertraits_acyclic(in, item);

    const char *abi = abi_of(node);
    if (abi && !vf_is_one_of(abi, "C system C-unwind system-unwind"))
        abandon(in, "ABI that depends on the target");
    if (node->flags & F_FOREIGN && item->generics.len)
        abandon(in, "generic item in an extern block");

    if (node->kind == N_UNION && !node->list.len)
        session_error(in->session, node->span, "union without fields");
    if (node->kind == N_ENUM)
        check_enum(in, node);

    check_generic_parameters(in, item);
    if (def_is_adt(item))
        check_representable(in, item);
}
