#include "traits/builtin.h"

#include "traits/index.h"
#include "traits/objects.h"

/* One more answer beside those of Outcome. */
enum {
    ASK_IMPLS = FAILS + 1
};

typedef int Rule(Infer *in, Type *goal, Type *self);

static int require_of(Infer *in, const Type *goal, Type *part)
{
    require(in, trait_predicate(in, goal->def, part, NULL));
    return HOLDS;
}

static int require_of_all(Infer *in, const Type *goal, VfList parts)
{
    EACH (Type, part, parts)
        require_of(in, goal, part);
    return HOLDS;
}

static bool is_abstract(const Type *type)
{
    return type->kind == TY_PARAM || type->kind == TY_PROJECTION || type->kind == TY_OPAQUE;
}

bool is_plainly_sized(const Type *type)
{
    if (type->kind == TY_ADT)
        return !def_is(type->def, N_STRUCT) || !type->def->node->list.len;
    return type->kind == TY_TUPLE ? !type->args.len
                                  : type->kind > TY_VAR && !is_unsized(type) && !is_abstract(type);
}

static int sized(Infer *in, Type *goal, Type *self)
{
    if (is_plainly_sized(self))
        return HOLDS;
    if (self->kind == TY_TUPLE)
        return require_of(in, goal, type_arg(self, self->args.len - 1));
    return self->kind == TY_ADT ? require_of(in, goal, last_field(in, self)) : FAILS;
}

static int always(G_GNUC_UNUSED Infer *in, G_GNUC_UNUSED Type *goal, G_GNUC_UNUSED Type *self)
{
    return HOLDS;
}

static int by_captures(Infer *in, const Type *goal, const Type *closure)
{
    Type *captures = type_arg(closure, CLOSURE_CAPTURES);
    return captures->kind == TY_VAR ? UNDECIDED : require_of(in, goal, captures);
}

static int copyable(Infer *in, Type *goal, Type *self)
{
    if (self->kind == TY_TUPLE)
        return require_of_all(in, goal, self->args);
    if (self->kind == TY_CLOSURE)
        return by_captures(in, goal, self);
    return is_variable(self) || self->kind == TY_FN_DEF || self->kind == TY_FN_POINTER ? HOLDS
                                                                                       : ASK_IMPLS;
}

static int tuple(G_GNUC_UNUSED Infer *in, G_GNUC_UNUSED Type *goal, Type *self)
{
    return self->kind == TY_TUPLE ? HOLDS : FAILS;
}

static int fn_pointer(G_GNUC_UNUSED Infer *in, G_GNUC_UNUSED Type *goal, Type *self)
{
    return self->kind == TY_FN_POINTER ? HOLDS : FAILS;
}

static int future(G_GNUC_UNUSED Infer *in, G_GNUC_UNUSED Type *goal, Type *self)
{
    return self->kind == TY_COROUTINE ? HOLDS : ASK_IMPLS;
}

static int unsize(Infer *in, Type *goal, Type *self)
{
    return solve_unsize(in, self, type_arg(goal, 1));
}

Type *function_signature(Infer *in, const Def *function, VfList args)
{
    Program *p = in->program;
    const Node *node = function->node;
    Type *pointer = type_named(in->session, TY_FN_POINTER,
                               abi_of(node->flags & F_FOREIGN ? function->block : node));
    pointer->flags = is_unsafe_item(node) ? F_UNSAFE : 0;
    EACH (Node, parameter, node->list) {
        pointer->flags |= parameter->flags & F_VARIADIC;
        if (!(parameter->flags & F_VARIADIC))
            vf_list_push(in->session->arena, &pointer->args,
                         instantiate(in, lower_type(p, parameter->type), args));
    }
    Type *result = node->kind == N_FN
                       ? instantiate(in, lower_result(p, function), args)
                       : type_new(in->session, TY_ADT,
                                  node->kind == N_VARIANT ? function->parent : function, args);
    vf_list_push(in->session->arena, &pointer->args, result);
    return pointer;
}

static Type *signature_behind(Infer *in, Type *self)
{
    if (self->kind == TY_CLOSURE)
        return type_arg(self, CLOSURE_SIGNATURE);
    if (self->kind == TY_FN_DEF)
        return function_signature(in, self->def, self->args);
    return self->kind == TY_FN_POINTER ? self : NULL;
}

static Type *result_of(const Type *signature)
{
    return type_arg(signature, signature->args.len - 1);
}

ClosureKind kind_of_trait(const Def *trait)
{
    static const char *const names[] = {"fn async_fn", "fn_mut async_fn_mut",
                                        "fn_once async_fn_once"};
    ClosureKind kind = KIND_FN;
    while (kind < KIND_UNKNOWN && !(trait->lang && vf_is_one_of(trait->lang, names[kind])))
        kind++;
    return kind;
}

static int callable(Infer *in, Type *goal, Type *self)
{
    const Type *signature = signature_behind(in, self);
    if (!signature)
        return ASK_IMPLS;
    guint count = signature->args.len - 1;
    Type *inputs =
        type_new(in->session, TY_TUPLE, NULL, (VfList){signature->args.at, count, count});
    if (signature->flags || signature->name || !unify(in, inputs, type_arg(goal, 1)))
        return FAILS;
    ClosureKind wanted = kind_of_trait(goal->def);
    if (self->kind != TY_CLOSURE || wanted == KIND_FN_ONCE)
        return HOLDS;
    if (closure_kind(self) == KIND_UNKNOWN)
        return UNDECIDED;
    return closure_kind(self) <= wanted ? HOLDS : FAILS;
}

static int async_callable(Infer *in, Type *goal, Type *self)
{
    const Type *signature = signature_behind(in, self);
    int outcome = callable(in, goal, self);
    if (outcome == HOLDS)
        require(in, trait_predicate(in, lang_item(in, "future_trait"), result_of(signature), NULL));
    return outcome;
}

/* The hash tables wrap those of a crate that the snapshot leaves out. One that borrows nothing
 * holds values of its arguments' types. */
static bool owns_its_arguments(const Def *adt)
{
    const Node *generics = adt->node->generics;
    return def_is_external(adt) && generics && generics->list.len &&
           ((const Node *)generics->list.at[0])->kind != N_LIFETIME_PARAM;
}

static void require_of_fields(Infer *in, const Type *goal, const Node *owner, const Type *adt)
{
    EACH (Node, member, owner->list) {
        Type *written = lower_type(in->program, member->type);
        if (member->kind == N_VARIANT)
            require_of_fields(in, goal, member, adt);
        else if (written->kind == TY_UNKNOWN && owns_its_arguments(adt->def))
            require_of_all(in, goal, adt->args);
        else
            require_of(in, goal, instantiate(in, written, adt->args));
    }
}

/* Any impl for a type's head, even one that doesn't apply, turns the rule off. */
static int automatic(Infer *in, Type *goal, Type *self)
{
    if (is_variable(self))
        return HOLDS;
    if (self->kind == TY_OPAQUE || self->kind == TY_COROUTINE)
        abandon(in, "auto trait of a hidden type");
    if (is_abstract(self) || self->kind == TY_DYN || possible_impls(in, goal, 0).len)
        return ASK_IMPLS;
    if (self->kind == TY_CLOSURE)
        return by_captures(in, goal, self);
    if (self->kind == TY_ARRAY)
        return require_of(in, goal, type_arg(self, 0));
    if (self->kind == TY_ADT && !is_lang(self->def, "phantom_data"))
        require_of_fields(in, goal, self->def->node, self);
    else if (self->kind != TY_FN_DEF && self->kind != TY_FN_POINTER)
        require_of_all(in, goal, self->args);
    return HOLDS;
}

/* `trait A = B;` holds where its bounds do. */
static int alias(Infer *in, Type *goal, G_GNUC_UNUSED Type *self)
{
    require_predicates(in, goal->def, goal->args);
    return HOLDS;
}

static const struct {
    const char *traits;
    Rule *rule;
} rules[] = {
    {"sized", sized},
    {"copy clone", copyable},
    {"fn fn_mut fn_once", callable},
    {"meta_sized pointee_sized destruct discriminant_kind pointee_trait", always},
    {"async_fn async_fn_mut async_fn_once", async_callable},
    {"tuple_trait", tuple},
    {"fn_ptr_trait", fn_pointer},
    {"future_trait", future},
    {"unsize", unsize},
};

bool solve_builtin(Infer *in, Type *goal, Outcome *outcome)
{
    Rule *rule = goal->def->node->flags & F_AUTO ? automatic : NULL;
    if (goal->def->node->flags & F_ALIAS)
        rule = alias;
    for (guint i = 0; goal->def->lang && !rule && i < G_N_ELEMENTS(rules); i++)
        if (vf_is_one_of(goal->def->lang, rules[i].traits))
            rule = rules[i].rule;
    int answer = rule ? rule(in, goal, type_arg(goal, 0)) : ASK_IMPLS;
    if (answer != ASK_IMPLS)
        *outcome = (Outcome)answer;
    return answer != ASK_IMPLS;
}

static Type *pointer_metadata(Infer *in, Type *self)
{
    const Type *tail = tail_of(in, self);
    if (tail->kind == TY_STR || tail->kind == TY_SLICE)
        return type_primitive(in->session, "usize");
    if (outcome_of(in, trait_predicate(in, lang_item(in, "sized"), self, NULL)) != HOLDS)
        abandon(in, "metadata of such a pointer");
    return type_unit(in->session);
}

Type *builtin_projection(Infer *in, const Type *projection)
{
    const Def *trait = projection->def->parent;
    Type *self = type_arg(projection, 0);
    if (is_lang(trait, "future_trait") && self->kind == TY_COROUTINE)
        return type_arg(self, 0);
    if (is_lang(trait, "pointee_trait"))
        return pointer_metadata(in, self);
    const Type *signature =
        kind_of_trait(trait) != KIND_UNKNOWN ? signature_behind(in, self) : NULL;
    if (!signature)
        return NULL;
    if (!is_lang(projection->def, "async_fn_once_output"))
        return result_of(signature);
    Type *output = type_around(in->session, TY_PROJECTION, 0, result_of(signature));
    output->def = lang_item(in, "future_output");
    return normalize(in, output);
}
