/* Signatures as keys of hash tables. */
#include "verdictfs/compare.h"

enum {
    HASH_MULTIPLIER = 31
};

static guint mix_number(guint hash, guint number)
{
    return hash * HASH_MULTIPLIER + number;
}

static guint mix_text(guint hash, const char *text)
{
    return mix_number(hash, text ? g_str_hash(text) : 0);
}

guint vf_signature_hash(const void *data)
{
    const VfSignature *signature = data;

    guint hash = mix_number(signature->kind, signature->side);
    hash = mix_text(hash, signature->name);
    hash = mix_text(hash, signature->where);
    for (VfSide side = 0; side < VF_SIDE_COUNT; side++) {
        hash = mix_number(hash, signature->shapes[side].type);
        hash = mix_text(hash, signature->shapes[side].node_kind);
        hash = mix_text(hash, signature->labels[side]);
        hash = mix_text(hash, signature->values[side]);
    }
    hash = mix_text(hash, signature->crash_place);
    return mix_text(hash, signature->crash_message);
}

static bool same_text(const char *a, const char *b)
{
    return g_strcmp0(a, b) == 0;
}

static bool same_shape(VfShape a, VfShape b)
{
    return a.type == b.type && same_text(a.node_kind, b.node_kind);
}

gboolean vf_signature_equal(const void *first, const void *second)
{
    const VfSignature *a = first;
    const VfSignature *b = second;

    if (a->kind != b->kind || a->side != b->side)
        return false;
    if (!same_text(a->name, b->name) || !same_text(a->where, b->where))
        return false;
    for (VfSide side = 0; side < VF_SIDE_COUNT; side++) {
        if (!same_shape(a->shapes[side], b->shapes[side]))
            return false;
        if (!same_text(a->labels[side], b->labels[side]))
            return false;
        if (!same_text(a->values[side], b->values[side]))
            return false;
    }
    return same_text(a->crash_place, b->crash_place) &&
           same_text(a->crash_message, b->crash_message);
}

VfSignature vf_signature_without_values(const VfSignature *signature)
{
    VfSignature plain = *signature;
    for (VfSide side = 0; side < VF_SIDE_COUNT; side++)
        plain.values[side] = NULL;
    return plain;
}
