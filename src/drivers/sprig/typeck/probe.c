#include "typeck/probe.h"

#include "traits/index.h"

typedef struct {
    const Def *item;
    Type *self; /* the type whose bound or impl it comes from; NULL for a trait in scope */
} Candidate;

static bool is_listed(VfList candidates, const Def *item, const Type *self)
{
    EACH (Candidate, earlier, candidates) {
        if (earlier->item != item)
            continue;
        if (earlier->self == self || def_is(item->parent, N_IMPL))
            return true;
    }
    return false;
}

/* `item` may be NULL. */
static void add_candidate(Probe *probe, VfList *candidates, const Def *item, Type *self)
{
    if (!item || def_is(item, N_ALIAS))
        return;
    if (probe->is_method && !takes_self(item->node))
        return;
    if (is_listed(*candidates, item, self))
        return;

    Candidate *candidate = VF_NEW(probe->c->session->arena, Candidate);
    *candidate = (Candidate){.item = item, .self = self};
    push(probe->c, candidates, candidate);
}

static const Def *item_of(const Probe *probe, const Def *trait)
{
    return crate_member(probe->c->program->crate, trait, probe->name, NS_VALUE);
}

static void add_from_own_impls(Probe *probe, Type *type)
{
    if (type->kind != TY_ADT && type->kind != TY_DYN)
        return;

    Program *program = probe->c->program;
    VfList named = crate_associated(program->crate, probe->name);
    VfList items = candidates_for(program, probe->name, named, type);
    EACH (Def, item, items) {
        bool is_inherent = def_is(item->parent, N_IMPL) && !item->parent->node->path;
        if (is_inherent)
            add_candidate(probe, &probe->inherent_candidates, item, type);
    }
}

static void add_from_external_impls(Probe *probe, Type *type)
{
    Head head = library_head(type);
    bool is_external = head.builtin || (head.def && def_is_external(head.def));
    if (!is_external)
        return;

    VfList items = library_inherent(probe->c->session, head, probe->name);
    EACH (Def, item, items)
        add_candidate(probe, &probe->inherent_candidates, item, type);
}

static void add_from_bounds(Probe *probe, Type *type, VfList bounds)
{
    EACH (Type, bound, bounds)
        if (bound->kind == TY_IMPLEMENTS && is_same_type(probe->c->in, type_arg(bound, 0), type))
            add_candidate(probe, &probe->inherent_candidates, item_of(probe, bound->def), type);
}

void probe_add_inherent(Probe *probe, Type *type)
{
    add_from_own_impls(probe, type);
    add_from_external_impls(probe, type);

    Infer *in = probe->c->in;
    if (type->kind == TY_DYN)
        add_from_bounds(probe, type, inherent_bounds(in, type));
    else if (type->kind == TY_PARAM)
        add_from_bounds(probe, type, in->assumed);
}

void probe_add_traits(Probe *probe, const Node *node)
{
    VfList traits = traits_in_scope(probe->c->session, node);
    EACH (Def, trait, traits)
        add_candidate(probe, &probe->trait_candidates, item_of(probe, trait), NULL);
}

/* The type of a method's `self`, or else `Self`, as it is written. */
static Type *compared_type(const Probe *probe, const Def *item)
{
    if (!probe->is_method)
        return lower_self(probe->c->program, item->parent);

    const Node *self = item->node->list.at[0];
    return lower_type(probe->c->program, self->type);
}

static bool bind_candidate(const Probe *probe, const Candidate *candidate, Type *type,
                           Member *member)
{
    Infer *in = probe->c->in;
    const Def *owner = candidate->item->parent;
    *member = (Member){.item = candidate->item, .args = fresh_args_for_item(in, owner)};
    if (candidate->self && def_is(owner, N_TRAIT))
        member->args.at[0] = candidate->self;

    /* The type of `self` may name the method's own parameters. */
    VfList args = list_copy(member->args);
    VfList parameters = candidate->item->generics;
    for (guint i = args.len; i < parameters.len; i++)
        vf_list_push(in->session->arena, &args, var_for_parameter(in, parameters.at[i]));

    Type *compared = instantiate(in, compared_type(probe, candidate->item), args);
    return unify(in, compared, type);
}

/* Older editions don't see `into_iter` on an array or a boxed slice. */
static bool is_hidden_by_edition(const Probe *probe, const Def *trait, const Type *self)
{
    if (!probe->is_method || !node_attribute(trait->node, "rustc_skip_during_method_dispatch"))
        return false;

    int edition = probe->c->session->edition;
    if (self->kind == TY_ARRAY)
        return edition < 2021;

    bool is_boxed_slice = is_box_type(self) && type_arg(self, 0)->kind == TY_SLICE;
    return is_boxed_slice && edition < 2024;
}

/* Leaves what the candidate's trait or impl asks for pending. */
static bool try_candidate(const Probe *probe, const Candidate *candidate, Type *type)
{
    Member member;
    if (!bind_candidate(probe, candidate, type, &member))
        return false;

    Infer *in = probe->c->in;
    const Def *owner = candidate->item->parent;
    if (!def_is(owner, N_TRAIT)) {
        require_predicates(in, owner, member.args);
        return true;
    }

    require(in, type_new(in->session, TY_IMPLEMENTS, owner, member.args));
    return !is_hidden_by_edition(probe, owner, shallow_resolve(member.args.at[0]));
}

/* It decides nothing. */
static bool applies(const Probe *probe, const Candidate *candidate, Type *type)
{
    Infer *in = probe->c->in;
    Snapshot before = snapshot(in);

    bool fits = try_candidate(probe, candidate, type);
    if (fits)
        fits = select_where_possible(in, before.pending) != FAILS;

    rollback_to(in, before);
    return fits;
}

static bool is_unstable(const Def *item)
{
    if (!def_is_external(item) || node_attribute(item->node, "stable"))
        return false;
    return node_attribute(item->node, "unstable") != NULL;
}

static bool is_private(const Probe *probe, const Def *item)
{
    if (!def_is(item->parent, N_IMPL) || !item->visible)
        return false;
    return !def_is_within(probe->c->item, item->visible);
}

/* Of the library's items, and of a type that is not yet known, rustc may rule out more. */
static void note_ambiguity(Probe *probe, const Candidate *a, const Candidate *b, Type *type)
{
    Infer *in = probe->c->in;
    if (def_is_external(a->item) || def_is_external(b->item) || contains_kind(in, type, TY_VAR) ||
        contains_kind(in, type, TY_ERROR))
        abandon(in, "ambiguous associated item");
    probe->is_ambiguous = true;
}

static const Candidate *pick_among(Probe *probe, VfList candidates, Type *type)
{
    const Candidate *found = NULL;
    EACH (Candidate, candidate, candidates) {
        if (!applies(probe, candidate, type))
            continue;

        if (is_private(probe, candidate->item))
            probe->private_item = candidate->item;
        else if (is_unstable(candidate->item))
            probe->met_unstable = true;
        else if (!found)
            found = candidate;
        else if (found->item != candidate->item)
            note_ambiguity(probe, found, candidate, type);
    }
    return found;
}

bool probe_pick(Probe *probe, Type *type, Member *member)
{
    if (probe->is_ambiguous)
        return false;

    const Candidate *found = pick_among(probe, probe->inherent_candidates, type);
    if (!found)
        found = pick_among(probe, probe->trait_candidates, type);
    if (!found || probe->is_ambiguous)
        return false;
    return bind_candidate(probe, found, type, member);
}

/* Whether something that sprig couldn't read may have the item. */
static bool may_have_missed_items(const Checker *c)
{
    if (crate_may_lack_impls(c->program->crate) || !library_lang_item(c->session, "sized"))
        return true;

    for (const Def *scope = c->item; scope; scope = scope->parent)
        if (scope->open)
            return true;
    return false;
}

Member probe_not_found(const Probe *probe, Span name)
{
    Checker *c = probe->c;
    bool is_from_macro = name.mark || name.lo == name.hi;
    if (may_have_missed_items(c) || (probe->met_unstable && !probe->is_method) || is_from_macro)
        abandon(c->in,
                vf_arena_printf(c->session->arena, "`%s`, which was not found", probe->name));

    if (probe->met_unstable) {
        report(c, name, "use of an unstable library item");
        return (Member){0};
    }

    if (probe->is_ambiguous) {
        report(c, name, "ambiguous associated item");
        return (Member){0};
    }

    /* rustc goes on with the private item, and may find more. */
    if (probe->private_item && !probe->is_method)
        abandon(c->in, "private associated item");

    report(c, name, probe->private_item ? "private method" : "no such associated item");
    return (Member){0};
}

Member find_associated(Checker *c, const Node *path, Type *self)
{
    const Ident *name = &path_segment(path, 0)->name;
    Probe probe = {.c = c, .name = name->text};
    probe_add_inherent(&probe, self);
    probe_add_traits(&probe, path);

    Member member;
    if (probe_pick(&probe, self, &member))
        return member;
    return probe_not_found(&probe, name->span);
}
