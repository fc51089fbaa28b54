/* The bounds that the types in a signature must meet. */
#include "wellformed/declaration.h"

/* Only for the outermost part of the type. */
static void require_well_formed(Infer *in, Type *written, VfList args)
{
    Type *type = shallow_resolve(instantiate(in, written, args));
    if (type->kind == TY_ADT || type->kind == TY_IMPLEMENTS)
        require_predicates(in, type->def, type->args);
    if (written->kind == TY_ALIAS || written->kind == TY_PROJECTION)
        return;

    if (type->kind == TY_SLICE || type->kind == TY_ARRAY)
        require(in, lang_predicate(in, "sized", type_arg(type, 0)));

    /* Only a tuple's last field may be unsized. */
    if (type->kind == TY_TUPLE) {
        for (guint i = 0; i + 1 < type->args.len; i++)
            require(in, lang_predicate(in, "sized", type_arg(type, i)));
    }
}

static bool check_well_formed(Infer *in, Type *written, VfList args, Span span)
{
    Snapshot before = snapshot(in);
    require_well_formed(in, written, args);
    return prove_or_report(in, before, span);
}

static bool may_have_lifetime(const Session *session, const Node *node, const void *unused)
{
    if (node->kind == N_LIFETIME || node->kind == N_LIFETIME_PARAM || node->kind == N_TYPE_REF)
        return true;
    if (path_starts_with(session, node, DEF_SELF))
        return true;
    return any_child(session, node, may_have_lifetime, unused);
}

static bool is_binder(const Node *node)
{
    if (node->kind == N_BOUND || node->kind == N_PREDICATE)
        return node->generics || node->flags & F_PARENTHESIZED;
    return node->kind == N_TYPE_FN || node->flags & F_PARENTHESIZED;
}

/* rustc asks nothing of a type that has a lifetime from a binder around it. */
static bool may_bind_lifetimes(const Session *session, const Node *node)
{
    return is_binder(node) && may_have_lifetime(session, node, NULL);
}

/* Whether the node is a type that asks something of its parts. */
static bool has_requirements(const Session *session, const Node *node)
{
    const Def *owner = node_owner(session, node);
    switch (node->kind) {
    case N_TYPE_PATH:
    case N_TYPE_REF:
    case N_TYPE_POINTER:
    case N_TYPE_TUPLE:
    case N_TYPE_SLICE:
    case N_TYPE_ARRAY:
    case N_TYPE_FN:
        return true;
    case N_TYPE_DYN:
        /* A trait's supertraits have this form too. */
        return !def_is(owner, N_TRAIT) || owner->node->type != node;
    default:
        return false;
    }
}

/* False if there is an error, which is put on the innermost type that has it. */
static bool check_types(Infer *in, Node *node, VfList args)
{
    if (!node || is_body_syntax(node) || may_bind_lifetimes(in->session, node))
        return true;

    in->program->steps_left += STEPS_PER_NODE;
    bool is_sound = true;

    /* A default is checked where it is used. */
    if (node->kind != N_TYPE_PARAM) {
        for (int i = 0; i < NODE_CHILDREN; i++)
            is_sound = check_types(in, node->children[i], args) && is_sound;
    }
    EACH (Node, element, node->list)
        if (!node_is_item(element))
            is_sound = check_types(in, element, args) && is_sound;

    if (is_sound && has_requirements(in->session, node))
        return check_well_formed(in, lower_type(in->program, node), args, node->span);
    return is_sound;
}

/* What the traits in a clause ask of their arguments. */
static void check_clause(Infer *in, const Node *clause, VfList args)
{
    if (may_bind_lifetimes(in->session, clause))
        return;

    EACH (Node, bound, clause->list) {
        Type *trait = lowered_bound(in->session, bound);
        if (trait && !may_bind_lifetimes(in->session, bound))
            check_well_formed(in, trait, args, bound->span);
    }
}

/* A clause that no argument can change must hold as it stands. */
static void check_trivial_clause(Infer *in, const Node *clause, VfList args)
{
    if (clause->kind != N_PREDICATE || may_have_lifetime(in->session, clause, NULL))
        return;

    VfList predicates = {0};
    add_bounds(in->program, clause->list, lower_type(in->program, clause->type), &predicates);

    Snapshot before = snapshot(in);
    EACH (Type, predicate, predicates)
        if (!contains_kind(in, predicate, TY_PARAM) && !contains_kind(in, predicate, TY_IMPL))
            require(in, instantiate(in, predicate, args));
    prove_or_report(in, before, clause->span);
}

static void check_has_trait(Infer *in, const char *lang, Node *type, VfList args)
{
    Snapshot before = snapshot(in);
    require(in, lang_predicate(in, lang, instantiate_node(in, type, args)));
    prove_or_report(in, before, type->span);
}

static void check_fields_sized(Infer *in, const Node *adt, VfList args)
{
    /* Only a struct's last field may be unsized. */
    VfList fields = all_fields(in->session, adt);
    if (adt->kind == N_STRUCT && fields.len > 0)
        fields.len--;

    EACH (Node, field, fields)
        check_has_trait(in, "sized", field->type, args);
}

/* Of a const or a static. */
static void check_value_type(Infer *in, const Node *item, VfList args)
{
    if (!item->body)
        return;

    Snapshot before = snapshot(in);
    require(in, lang_predicate(in, "sized", instantiate_node(in, item->type, args)));
    Span blamed = item->kind == N_STATIC ? header_span(in->session, item) : item->type->span;
    prove_or_report(in, before, blamed);

    if (item->kind == N_STATIC && !(item->flags & F_MUTABLE))
        check_has_trait(in, "sync", item->type, args);
}

static bool is_smart_pointer(const Type *type)
{
    return type->kind == TY_ADT && def_is_external(type->def) && type->args.len &&
           vf_is_one_of(type->def->name, "Box Rc Arc Pin");
}

/* It must be Self, or lead to Self through references and the library's pointers. */
static void check_receiver(Infer *in, const Def *method, VfList args)
{
    Node *written = ((const Node *)method->node->list.at[0])->type;
    Snapshot before = snapshot(in);
    Type *self = instantiate(in, lower_self(in->program, method->parent), args);
    Type *type = shallow_resolve(instantiate_node(in, written, args));

    while (!can_unify(in, type, self) && (type->kind == TY_REF || is_smart_pointer(type)))
        type = type_arg(type, 0);

    /* Whether a type that has Deref may be one is up to a feature gate. */
    bool is_valid = can_unify(in, type, self);
    if (!is_valid && type->kind != TY_POINTER &&
        outcome_of(in, lang_predicate(in, "deref", type)) == FAILS)
        session_error(in->session, written->span, "type that `self` may not have");
    rollback_to(in, before);
}

static void check_derived_fields(Infer *in, const Def *trait, const Node *adt, VfList args)
{
    VfList fields = all_fields(in->session, adt);
    EACH (Node, field, fields) {
        Snapshot before = snapshot(in);
        Type *bound = simple_bound(in->program, trait, instantiate_node(in, field->type, args));
        add_defaults(in, trait, &bound->args);
        require(in, bound);

        Span blamed = is_lang(trait, "copy") ? adt->name.span : field->span;
        prove_or_report(in, before, blamed);
    }
}

/* A derived impl needs the same trait of each field, and its supertraits of the type. */
static void check_derived(Infer *in, const Def *impl, VfList args)
{
    const Def *trait = node_def(in->session, impl->node->path);
    const Node *adt = impl->derived_for->node;
    assume_own_predicates(in, impl, args);

    bool is_coherent = check_coherence(in, impl);
    if (!is_coherent)
        return;
    if (adt->kind == N_ENUM && same_text(trait->name, "Default"))
        return;

    if (adt->kind != N_UNION)
        check_derived_fields(in, trait, adt, args);

    Type *header = lower_trait(in->program, impl->node->path, lower_self(in->program, impl));
    check_well_formed(in, header, args, adt->name.span);
}

static void check_derives(Infer *in, const Def *adt, VfList args)
{
    guint assumed = in->assumed.len;
    EACH (Def, derived, adt->impls) {
        check_derived(in, derived, args);
        in->assumed.len = assumed;
    }
}

/* The item's own predicates are assumed, and its declaration has no error. */
static void check_requirements(Infer *in, const Def *item, VfList args)
{
    Node *node = item->node;
    if (def_is(item, N_IMPL)) {
        bool is_coherent = check_coherence(in, item);
        if (is_coherent)
            check_impl(in, item, args);
    }

    bool is_sound = check_types(in, node, args);
    if (def_is_adt(item))
        check_fields_sized(in, node, args);
    if (!is_sound)
        return;

    VfList clauses = list_of(node->generics);
    EACH (Node, clause, clauses)
        check_clause(in, clause, args);

    if (node->kind == N_TRAIT && node->type)
        check_clause(in, node->type, args);
    if (node->kind == N_CONST || node->kind == N_STATIC)
        check_value_type(in, node, args);
    if (takes_self(node) && def_is_associated(item))
        check_receiver(in, item, args);
    if (def_is_adt(item))
        check_derives(in, item, args);

    Outcome outcome = select_where_possible(in, 0);
    if (outcome != HOLDS)
        abandon(in, "bound that doesn't hold");
}

static void check_all(Infer *in, const Def *item)
{
    VfList args = identity_args(in->session, item);

    /* The bounds of a free alias are checked where it is used. */
    bool is_free_alias = def_is(item, N_ALIAS) && !def_is_associated(item);
    if (!is_free_alias) {
        VfList clauses = list_of(item->node->generics);
        EACH (Node, clause, clauses)
            check_trivial_clause(in, clause, args);
    }
    assume_predicates(in, item, args);

    guint errors = in->session->errors.len;
    check_declaration(in, item);
    if (!is_free_alias && in->session->errors.len == errors)
        check_requirements(in, item, args);
}

/* In a function of its own, so that longjmp() can't clobber the Infer. */
static void run(Infer *in, const Def *item)
{
    if (!setjmp(in->abandoned))
        check_all(in, item);
}

const char *check_signature(Program *program, const Def *item)
{
    Infer in = {.program = program, .session = program->session};
    run(&in, item);
    return in.unsupported;
}
