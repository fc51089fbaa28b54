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
    const Bucket *a = left, *b = right;
    return a->key == b->key && a->head == b->head;
}

GHashTable *impl_index_new(void)
{
    return g_hash_table_new(bucket_hash, bucket_equal);
}

/* What is behind any references, since a method's receiver may have more or fewer. */
static const void *head_of(Type *type)
{
    type = shallow_resolve(type);
    while (type->kind == TY_REF)
        type = type_arg(type, 0);
    if (type->kind <= TY_FLOAT_VAR || type->kind >= TY_PARAM)
        return NULL;
    return type->def && type->kind != TY_DYN ? (const void *)type->def
                                             : GINT_TO_POINTER(type->kind);
}

static Bucket *bucket_of(Program *p, const void *key, const void *head)
{
    Bucket wanted = {key, head}, *bucket = g_hash_table_lookup(p->impl_index, &wanted);
    if (!bucket) {
        bucket = VF_NEW(p->session->arena, Bucket);
        *bucket = wanted;
        g_hash_table_add(p->impl_index, bucket);
    }
    return bucket;
}

VfList candidates_for(Program *p, const void *key, VfList all, Type *self)
{
    if (!head_of(self))
        return all;
    if (!g_hash_table_contains(p->impl_index, &(Bucket){key})) {
        EACH (Def, def, all) {
            Type *own = lower_self(p, def_is(def, N_IMPL) ? def : def->parent);
            vf_list_push(p->session->arena, &bucket_of(p, key, head_of(own))->defs, def);
        }
    }
    VfList found = list_copy(bucket_of(p, key, head_of(self))->defs),
           open = bucket_of(p, key, NULL)->defs;
    EACH (Def, def, open)
        vf_list_push(p->session->arena, &found, def);
    return found;
}

Head library_head(const Type *type)
{
    static const char *const heads[TY_PARAM][2] = {
        [TY_TUPLE] = {"()"}, [TY_REF] = {"&", "&mut"}, [TY_POINTER] = {"*const", "*mut"},
        [TY_SLICE] = {"[]"}, [TY_ARRAY] = {"[;]"},     [TY_FN_POINTER] = {"fn"}};
    if (type->kind == TY_ADT || type->kind == TY_DYN)
        return (Head){type->def};
    if (type->kind >= TY_NEVER && type->kind <= TY_FLOAT)
        return (Head){.builtin = type->name};
    return (Head){.builtin =
                      type->kind < TY_PARAM ? heads[type->kind][type->flags & F_MUTABLE] : NULL};
}

/* False only if no arguments make the written type the same as the other. It allocates nothing. */
static bool may_match(const Type *written, const Type *type)
{
    if (written->kind >= TY_PARAM && written->kind != TY_IMPLEMENTS)
        return true;
    if (written->kind == TY_ERROR || type->kind <= TY_VAR)
        return true;
    if (is_variable(type))
        return written->kind == (type->kind == TY_INT_VAR ? TY_INT : TY_FLOAT);
    if (written->kind != type->kind || written->kind == TY_DYN)
        return written->kind == type->kind;
    if (written->def != type->def || written->name != type->name || written->flags != type->flags ||
        (!written->def && written->args.len != type->args.len))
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

static void add_matching(Infer *in, VfList impls, const Type *goal, VfList *found)
{
    Program *p = in->program;
    EACH (Def, impl, impls) {
        const Type *header = lower_trait(p, impl->node->path, lower_self(p, impl));
        bool is_new = may_match(header, goal) &&
                      !(def_is_external(impl) && names_omitted_type(header)) &&
                      !node_attribute(impl->node, "rustc_reservation_impl");
        for (guint i = 0; is_new && is_variable(type_arg(goal, 0)) && i < found->len; i++)
            is_new = found->at[i] != impl;
        if (is_new)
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
    if (!is_variable(self))
        add_matching(in, library_impls(in->session, trait, library_head(self)), goal, &found);
    for (const char *const *name = is_integer(self) ? integers : floats;
         is_variable(self) && *name && numbers--; name++)
        add_matching(in, library_impls(in->session, trait, (Head){.builtin = *name}), goal, &found);
    return found;
}
