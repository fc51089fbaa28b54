#include "traits/index.h"

/* Those of one list whose Self has one head. With no head: those whose Self can be anything. */
typedef struct {
    const void *key, *head;
    VfList defs;
} Bucket;

static guint bucket_hash(const void *key)
{
    const Bucket *bucket = key;
    return g_direct_hash(bucket->key) * 31 + g_direct_hash(bucket->head);
}

static gboolean bucket_equal(const void *left, const void *right)
{
    const Bucket *a = left;
    const Bucket *b = right;
    return a->key == b->key && a->head == b->head;
}

GHashTable *impl_index_new(void)
{
    return g_hash_table_new(bucket_hash, bucket_equal);
}

/* Whether a written type may mean one of any kind, once it is instantiated. */
static bool may_be_anything(const Type *written)
{
    switch (written->kind) {
    case TY_ERROR:
    case TY_PARAM:
    case TY_PROJECTION:
    case TY_ALIAS:
    case TY_IMPL:
    case TY_IMPL_RESULT:
    case TY_CONST_EXPR:
    case TY_OMITTED:
    case TY_UNKNOWN:
        return true;
    default:
        return false;
    }
}

/* What is behind any references, since a method's receiver may have more or fewer. */
static const void *head_of(Type *type)
{
    type = shallow_resolve(type);
    while (type->kind == TY_REF)
        type = type_arg(type, 0);

    if (is_variable(type) || may_be_anything(type))
        return NULL;
    if (type->def && type->kind != TY_DYN)
        return type->def;
    return GINT_TO_POINTER(type->kind);
}

static Bucket *bucket_of(Program *p, const void *key, const void *head)
{
    Bucket wanted = {.key = key, .head = head};
    Bucket *bucket = g_hash_table_lookup(p->impl_index, &wanted);
    if (bucket)
        return bucket;

    bucket = VF_NEW(p->session->arena, Bucket);
    *bucket = wanted;
    g_hash_table_add(p->impl_index, bucket);
    return bucket;
}

static void sort_into_buckets(Program *p, const void *key, VfList all)
{
    EACH (Def, def, all) {
        const Def *owner = def_is(def, N_IMPL) ? def : def->parent;
        Bucket *bucket = bucket_of(p, key, head_of(lower_self(p, owner)));
        vf_list_push(p->session->arena, &bucket->defs, def);
    }
}

VfList candidates_for(Program *p, const void *key, VfList all, Type *self)
{
    const void *head = head_of(self);
    if (!head)
        return all;

    bool is_sorted = g_hash_table_contains(p->impl_index, &(Bucket){.key = key});
    if (!is_sorted)
        sort_into_buckets(p, key, all);

    VfList found = list_copy(bucket_of(p, key, head)->defs);
    VfList blanket = bucket_of(p, key, NULL)->defs;
    EACH (Def, def, blanket)
        vf_list_push(p->session->arena, &found, def);
    return found;
}

static const char *builtin_head(const Type *type)
{
    if (type_is_primitive(type))
        return type->name;

    bool is_mutable = type->flags & F_MUTABLE;
    switch (type->kind) {
    case TY_TUPLE:
        return "()";
    case TY_REF:
        return is_mutable ? "&mut" : "&";
    case TY_POINTER:
        return is_mutable ? "*mut" : "*const";
    case TY_SLICE:
        return "[]";
    case TY_ARRAY:
        return "[;]";
    case TY_FN_POINTER:
        return "fn";
    default:
        return NULL;
    }
}

Head library_head(const Type *type)
{
    if (type->kind == TY_ADT || type->kind == TY_DYN)
        return (Head){.def = type->def};
    return (Head){.builtin = builtin_head(type)};
}

/* False only if no arguments make the written type the same as the other. It allocates nothing. */
static bool may_match(const Type *written, const Type *type)
{
    if (may_be_anything(written) || type->kind == TY_ERROR || type->kind == TY_VAR)
        return true;
    if (type->kind == TY_INT_VAR)
        return written->kind == TY_INT;
    if (type->kind == TY_FLOAT_VAR)
        return written->kind == TY_FLOAT;

    if (written->kind != type->kind)
        return false;
    if (written->kind == TY_DYN)
        return true;
    if (written->def != type->def || written->name != type->name || written->flags != type->flags)
        return false;

    /* An item's last arguments may be left to their defaults. */
    if (!written->def && written->args.len != type->args.len)
        return false;

    for (guint i = 0; i < written->args.len && i < type->args.len; i++)
        if (!may_match(written->args.at[i], type_arg(type, i)))
            return false;
    return true;
}

/* Such as the SIMD vectors, which stable code can't name. */
static bool names_omitted_type(const Type *written)
{
    EACH (Type, arg, written->args)
        if (names_omitted_type(arg))
            return true;
    return written->kind == TY_UNKNOWN;
}

/* The library implements several traits for any `F: FnPtr`. */
static bool is_for_fn_pointers(Program *p, const Def *impl)
{
    VfList predicates = lower_predicates(p, impl);
    EACH (Type, predicate, predicates)
        if (predicate->def && same_text(predicate->def->lang, "fn_ptr_trait"))
            return true;
    return false;
}

static bool may_apply(Program *p, const Def *impl, const Type *goal)
{
    const Type *header = lower_trait(p, impl->node->path, lower_self(p, impl));
    if (!may_match(header, goal))
        return false;
    if (def_is_external(impl) && names_omitted_type(header))
        return false;

    TypeKind kind = type_arg(goal, 0)->kind;
    bool is_blanket = def_is_external(impl) && lower_self(p, impl)->kind == TY_PARAM;
    if (is_blanket && kind != TY_FN_POINTER && kind != TY_VAR && is_for_fn_pointers(p, impl))
        return false;
    return !node_attribute(impl->node, "rustc_reservation_impl");
}

static void add_matching(Infer *in, VfList impls, const Type *goal, VfList *found)
{
    /* A blanket impl comes up again for each number type. */
    bool may_repeat = is_variable(type_arg(goal, 0));

    EACH (Def, impl, impls) {
        if (!may_apply(in->program, impl, goal))
            continue;
        if (!may_repeat || !vf_list_has(*found, impl))
            vf_list_push(in->session->arena, found, impl);
    }
}

VfList possible_impls(Infer *in, const Type *goal, guint numbers)
{
    static const char *const integers[] = {"i32", "usize", "i8",  "i16", "i64",  "i128", "isize",
                                           "u8",  "u16",   "u32", "u64", "u128", NULL};
    static const char *const floats[] = {"f64", "f32", "f16", "f128", NULL};

    const Def *trait = goal->def;
    Type *self = type_arg(goal, 0);
    VfList found = {0};
    add_matching(in, candidates_for(in->program, trait, trait->impls, self), goal, &found);
    if (!def_is_external(trait))
        return found;

    if (!is_variable(self)) {
        add_matching(in, library_impls(in->session, trait, library_head(self)), goal, &found);
        return found;
    }

    const char *const *names = is_integer(self) ? integers : floats;
    for (guint i = 0; i < numbers && names[i]; i++) {
        Head head = {.builtin = names[i]};
        add_matching(in, library_impls(in->session, trait, head), goal, &found);
    }
    return found;
}
