/* The bounds that the types in a signature must meet. */
#include "typeck/checker.h"
#include "wellformed/declaration.h"

bool prove_or_report(Infer *in, Snapshot since, Span span)
{
    Outcome outcome = select_where_possible(in, since.pending);
    rollback_to(in, since);
    if (outcome == UNDECIDED)
        abandon(in, "bound that needs an annotation");
    if (outcome == FAILS)
        session_error(in->session, span, "bound that doesn't hold");
    return outcome == HOLDS;
}

static void require_trait(Infer *in, const char *lang, Type *type)
{
    require(in, simple_bound(in->program, lang_item(in, lang), type));
}

/* Only for the outermost part of the type. */
static void require_bounds(Infer *in, Type *written, VfList args)
{
    Type *type = shallow_resolve(instantiate(in, written, args));
    if (type->kind == TY_ADT || type->kind == TY_IMPLEMENTS)
        require_predicates(in, type->def, type->args);
    if (written->kind == TY_ALIAS || written->kind == TY_PROJECTION)
        return;
    if (type->kind == TY_SLICE || type->kind == TY_ARRAY)
        require_trait(in, "sized", type_arg(type, 0));
    for (guint i = 1; type->kind == TY_TUPLE && i < type->args.len; i++)
        require_trait(in, "sized", type_arg(type, i - 1));
}

static bool check_written(Infer *in, Type *written, VfList args, Span span)
{
    Snapshot before = snapshot(in);
    require_bounds(in, written, args);
    return prove_or_report(in, before, span);
}

static bool may_have_lifetime(const Session *session, const Node *node)
{
    if (!node || node->kind == N_LIFETIME || node->kind == N_LIFETIME_PARAM ||
        node->kind == N_TYPE_REF)
        return node;
    if (node->kind == N_PATH && node_def(session, node) &&
        node_def(session, node)->kind == DEF_SELF)
        return true;
    for (int i = 0; i < NODE_CHILDREN; i++)
        if (may_have_lifetime(session, node->children[i]))
            return true;
    EACH (Node, element, node->list)
        if (may_have_lifetime(session, element))
            return true;
    return false;
}

/* rustc asks nothing of a type that has a lifetime from a binder around it. */
static bool may_bind_lifetimes(const Session *session, const Node *node)
{
    bool is_binder = node->kind == N_TYPE_FN || node->flags & F_PARENTHESIZED ||
                     (node->generics && (node->kind == N_BOUND || node->kind == N_PREDICATE));
    return is_binder && may_have_lifetime(session, node);
}

/* False if there is an error, which is put on the innermost type that has it. */
static bool check_types(Infer *in, Node *node, VfList args)
{
    if (!node || node->kind >= N_PAT_BINDING || may_bind_lifetimes(in->session, node))
        return true;
    in->program->steps_left += STEPS_PER_NODE;
    bool is_sound = true;
    /* A default is checked where it is used. */
    for (int i = 0; i < NODE_CHILDREN && node->kind != N_TYPE_PARAM; i++)
        is_sound &= check_types(in, node->children[i], args);
    EACH (Node, element, node->list)
        if (!node_is_item(element))
            is_sound &= check_types(in, element, args);
    bool is_supertraits = node_owner(in->session, node) &&
                          node_owner(in->session, node)->node->kind == N_TRAIT &&
                          node_owner(in->session, node)->node->type == node;
    if (is_sound && node->kind >= N_TYPE_PATH && node->kind <= N_TYPE_DYN && !is_supertraits)
        return check_written(in, lower_type(in->program, node), args, node->span);
    return is_sound;
}

/* What the traits in a clause ask of their arguments. */
static void check_clause(Infer *in, const Node *clause, VfList args)
{
    EACH (Node, bound, clause->list) {
        Type *trait = bound->kind == N_BOUND && find_typed(in->session, bound->path)
                          ? find_typed(in->session, bound->path)->type
                          : NULL;
        if (trait && !(bound->flags & F_MAYBE) && !may_bind_lifetimes(in->session, clause) &&
            !may_bind_lifetimes(in->session, bound))
            check_written(in, trait, args, bound->span);
    }
}

/* A clause that no argument can change must hold as it stands. */
static void check_trivial_clause(Infer *in, const Node *clause, VfList args)
{
    if (clause->kind != N_PREDICATE || may_have_lifetime(in->session, clause))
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
    require_trait(in, lang, instantiate(in, lower_type(in->program, type), args));
    prove_or_report(in, before, type->span);
}

static void check_fields_sized(Infer *in, const Node *adt, VfList args)
{
    VfList fields = all_fields(in->session, adt);
    fields.len -= fields.len && adt->kind == N_STRUCT;
    EACH (Node, field, fields)
        check_has_trait(in, "sized", field->type, args);
}

static void check_value_type(Infer *in, const Def *item, VfList args)
{
    const Node *node = item->node;
    if (!node->body)
        return;
    check_has_trait(in, "sized", node->type, args);
    if (node->kind == N_STATIC && !(node->flags & F_MUTABLE))
        check_has_trait(in, "sync", node->type, args);
}

/* A derived impl needs the same trait of each field, and its supertraits of the type. */
static void check_derived(Infer *in, const Def *impl, VfList args)
{
    const Def *trait = node_def(in->session, impl->node->path);
    const Node *adt = impl->node->lhs;
    assume_own_predicates(in, impl, args);
    if (!check_coherence(in, impl) || (same_text(trait->name, "Default") && adt->kind == N_ENUM))
        return;
    VfList fields = adt->kind == N_UNION ? (VfList){0} : all_fields(in->session, adt);
    EACH (Node, field, fields) {
        Snapshot before = snapshot(in);
        Type *type = instantiate(in, lower_type(in->program, field->type), args);
        Type *bound = simple_bound(in->program, trait, type);
        add_defaults(in, trait, &bound->args);
        require(in, bound);
        prove_or_report(in, before, is_lang(trait, "copy") ? adt->name.span : field->span);
    }
    check_written(in, lower_trait(in->program, impl->node->path, lower_self(in->program, impl)),
                  args, adt->name.span);
}

static void check_all(Infer *in, const Def *item)
{
    Node *node = item->node;
    VfList args = identity_args(in->session, item);
    VfList clauses = node->generics ? node->generics->list : (VfList){0};
    /* The bounds of a free alias are checked where it is used. */
    bool is_free_alias = def_is(item, N_ALIAS) && !def_is_associated(item);
    EACH (Node, clause, clauses)
        if (!is_free_alias)
            check_trivial_clause(in, clause, args);
    assume_predicates(in, item, args);
    guint errors = in->session->errors.len;
    check_declaration(in, item);
    if (is_free_alias || in->session->errors.len > errors)
        return;
    if (def_is(item, N_IMPL) && check_coherence(in, item))
        check_impl(in, item, args);
    bool is_sound = check_types(in, node, args);
    if (def_is_adt(item))
        check_fields_sized(in, node, args);
    if (!is_sound)
        return;
    EACH (Node, clause, clauses)
        check_clause(in, clause, args);
    if (node->kind == N_TRAIT && node->type)
        check_clause(in, node->type, args);
    if (node->kind == N_CONST || node->kind == N_STATIC)
        check_value_type(in, item, args);
    if (def_is_adt(item)) {
        guint assumed = in->assumed.len;
        EACH (Def, derived, item->impls) {
            check_derived(in, derived, args);
            in->assumed.len = assumed;
        }
    }
    if (select_where_possible(in, 0) != HOLDS)
        abandon(in, "bound that doesn't hold");
}

static void run(Infer *in, const Def *item)
{
    if (!setjmp(in->abandoned))
        check_all(in, item);
}

const char *check_signature(Program *program, const Def *item)
{
    Infer in = {program, program->session};
    run(&in, item);
    return in.unsupported;
}
