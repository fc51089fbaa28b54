#include "types/proof_cache.h"

struct Proof {
    Type *predicate;
    guint hash;
    guint assumed;      /* how many bounds it could rest on */
    struct Proof *next; /* an earlier one in its bucket */
};

guint proof_hash(const Type *predicate)
{
    if (predicate->kind == TY_EQUALS)
        return proof_hash(type_arg(predicate, 0));
    guint hash = g_direct_hash(predicate->def) + g_direct_hash(predicate->name) +
                 predicate->kind * 7 + predicate->serial;
    for (guint i = 0; predicate->kind != TY_CLOSURE && i < predicate->args.len; i++)
        hash = hash * 31 + proof_hash(type_arg(predicate, i));
    return hash;
}

static Type *key_of(Type *predicate)
{
    return predicate->kind == TY_EQUALS ? type_arg(predicate, 0) : predicate;
}

Type *recall_proof(Infer *in, Type *predicate, guint hash)
{
    for (struct Proof *proof = in->buckets[hash % PROOF_BUCKETS]; proof; proof = proof->next)
        if (proof->hash == hash && proof->assumed == in->assumed.len &&
            is_same_type(in, key_of(proof->predicate), key_of(predicate)))
            return proof->predicate;
    return NULL;
}

void remember_proof(Infer *in, Type *predicate, guint hash)
{
    struct Proof *proof = VF_NEW(in->session->arena, struct Proof);
    *proof = (struct Proof){predicate, hash, in->assumed.len, in->buckets[hash % PROOF_BUCKETS]};
    in->buckets[hash % PROOF_BUCKETS] = proof;
    vf_list_push(in->session->arena, &in->proofs, proof);
}

void forget_proofs(Infer *in, guint kept)
{
    while (in->proofs.len > kept) {
        const struct Proof *proof = in->proofs.at[--in->proofs.len];
        in->buckets[proof->hash % PROOF_BUCKETS] = proof->next;
    }
}
