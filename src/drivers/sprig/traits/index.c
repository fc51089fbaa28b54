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
    type = known(type);
    while (type->kind == TY_REF)
        type = type_arg(type, 0);
    if (type->kind <= TY_FLOAT_VAR || type->kind >= TY_PARAM)
        return NULL;
    return type->def ? (const void *)type->def : GINT_TO_POINTER(type->kind);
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
            Type *own = written_self(p, def_is(def, N_IMPL) ? def : def->parent);
            vf_list_push(p->session->arena, &bucket_of(p, key, head_of(own))->defs, def);
        }
    }
    VfList found = list_copy(bucket_of(p, key, head_of(self))->defs),
           open = bucket_of(p, key, NULL)->defs;
    EACH (Def, def, open)
        vf_list_push(p->session->arena, &found, def);
    return found;
}
