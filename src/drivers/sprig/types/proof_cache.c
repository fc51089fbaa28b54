#include "types/proof_cache.h"

typedef struct Proof {
    Type *predicate;
    guint hash;
    guint assumed;      /* how many bounds it could rest on */
    struct Proof *next; /* an earlier one in its bucket */
} Proof;

guint proof_hash(const Type *predicate)
{
    if (predicate->kind == TY_EQUALS)
        return proof_hash(type_arg(predicate, 0));

    guint hash = g_direct_hash(predicate->def) + g_direct_hash(predicate->name) +
                 predicate->kind * 7 + predicate->serial;
    if (predicate->kind == TY_CLOSURE)
        return hash;

    for (guint i = 0; i < predicate->args.len; i++)
        hash = hash * 31 + proof_hash(type_arg(predicate, i));
    return hash;
}

static Type *key_of(Type *predicate)
{
    if (predicate->kind == TY_EQUALS)
        return type_arg(predicate, 0);
    return predicate;
}

static Proof **bucket_of(Infer *in, guint hash)
{
    return &in->buckets[hash % in->bucket_count];
}

static void link_proof(Infer *in, Proof *proof)
{
    Proof **bucket = bucket_of(in, proof->hash);
    proof->next = *bucket;
    *bucket = proof;
}

static void grow_table(Infer *in)
{
    enum {
        FIRST_SIZE = 31,
        GROWTH = 4
    };

    in->bucket_count = in->bucket_count * GROWTH + FIRST_SIZE;
    in->buckets = VF_NEW_ARRAY(in->session->arena, Proof *, in->bucket_count);
    EACH (Proof, proof, in->proofs)
        link_proof(in, proof);
}

Type *recall_proof(Infer *in, Type *predicate, guint hash)
{
    if (!in->proofs.len)
        return NULL;

    for (const Proof *proof = *bucket_of(in, hash); proof; proof = proof->next) {
        if (proof->hash != hash || proof->assumed != in->assumed.len)
            continue;
        if (is_same_type(in, key_of(proof->predicate), key_of(predicate)))
            return proof->predicate;
    }
    return NULL;
}

void remember_proof(Infer *in, Type *predicate, guint hash)
{
    if (in->proofs.len >= in->bucket_count)
        grow_table(in);

    Proof *proof = VF_NEW(in->session->arena, Proof);
    *proof = (Proof){.predicate = predicate, .hash = hash, .assumed = in->assumed.len};
    link_proof(in, proof);
    vf_list_push(in->session->arena, &in->proofs, proof);
}

void forget_proofs(Infer *in, guint kept)
{
    while (in->proofs.len > kept) {
        in->proofs.len--;
        const Proof *proof = in->proofs.at[in->proofs.len];
        *bucket_of(in, proof->hash) = proof->next;
    }
}
