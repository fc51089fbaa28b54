/* A cause leaves open the part of its signature that varies most among the differences that share
 * the other parts. */
#include "patterns.h"

enum {
    MIN_USUAL_COUNT = 3, /* of fixtures with the same two values */
    FEW_VALUES = 4,      /* pairs of them, in one place */
};

/* A part is left open only if it was seen with at least so many values. */
static const struct {
    VfOpenPart part;
    guint min_variety;
} OPEN_PARTS[] = {
    {.part = VF_OPEN_WHERE, .min_variety = 2},
    {.part = VF_OPEN_ORACLE_SHAPE, .min_variety = 3},
    {.part = VF_OPEN_SUBJECT_SHAPE, .min_variety = 3},
    {.part = VF_OPEN_VALUES, .min_variety = 2},
};

/* The signatures that fit one pattern. */
typedef struct {
    GHashTable *counts; /* VfSignature → how many fixtures show it */
    guint total;        /* the sum of those */
} Matches;

struct Patterns {
    GHashTable *matches; /* VfPattern → Matches */
};

guint vf_pattern_hash(const void *data)
{
    const VfPattern *pattern = data;
    return vf_signature_hash(&pattern->signature) + pattern->open_part;
}

gboolean vf_pattern_equal(const void *first, const void *second)
{
    const VfPattern *a = first;
    const VfPattern *b = second;
    return a->open_part == b->open_part && vf_signature_equal(&a->signature, &b->signature);
}

static bool has_two_values(const VfSignature *signature)
{
    return signature->kind == VF_DIFFERENCE_VALUE || signature->kind == VF_DIFFERENCE_REFERENCE;
}

static bool can_leave_open(const VfSignature *signature, VfOpenPart part)
{
    if (part == VF_OPEN_VALUES)
        return has_two_values(signature) || signature->kind == VF_DIFFERENCE_WRAPPER ||
               signature->kind == VF_DIFFERENCE_MESSAGE;

    /* "Nothing, whatever the other has" would put all that is left out or added in one cause. */
    if (signature->kind == VF_DIFFERENCE_WORDS)
        return part != VF_OPEN_WHERE && *signature->labels[VF_ORACLE] &&
               *signature->labels[VF_SUBJECT];
    if (signature->kind != VF_DIFFERENCE_SHAPE)
        return false;
    if (part != VF_OPEN_WHERE)
        return true;

    /* "A string for a number, anywhere" would say too little to be a cause. */
    return signature->shapes[VF_ORACLE].type == VF_SHAPE_NODE ||
           signature->shapes[VF_SUBJECT].type == VF_SHAPE_NODE;
}

/* The label of some words is their shape. */
static void clear_shape(VfSignature *signature, VfSide side)
{
    signature->shapes[side] = (VfShape){0};
    if (signature->kind == VF_DIFFERENCE_WORDS)
        signature->labels[side] = NULL;
}

static VfPattern leave_open(const VfSignature *signature, VfOpenPart part)
{
    VfPattern pattern = {.signature = *signature, .open_part = part};
    if (part == VF_OPEN_WHERE)
        pattern.signature.where = NULL;
    else if (part == VF_OPEN_ORACLE_SHAPE)
        clear_shape(&pattern.signature, VF_ORACLE);
    else if (part == VF_OPEN_SUBJECT_SHAPE)
        clear_shape(&pattern.signature, VF_SUBJECT);
    else if (part == VF_OPEN_VALUES)
        pattern.signature = vf_signature_without_values(signature);
    return pattern;
}

static guint count_of(const Matches *matches, const VfSignature *signature)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(matches->counts, signature));
}

static void note_matches(Patterns *patterns, const VfSignature *signature)
{
    for (size_t i = 0; i < G_N_ELEMENTS(OPEN_PARTS); i++) {
        if (!can_leave_open(signature, OPEN_PARTS[i].part))
            continue;

        VfPattern pattern = leave_open(signature, OPEN_PARTS[i].part);
        Matches *matches = g_hash_table_lookup(patterns->matches, &pattern);
        if (!matches) {
            matches = g_new0(Matches, 1);
            matches->counts = g_hash_table_new(vf_signature_hash, vf_signature_equal);
            g_hash_table_insert(patterns->matches, g_memdup2(&pattern, sizeof pattern), matches);
        }

        guint count = count_of(matches, signature) + 1;
        g_hash_table_insert(matches->counts, (void *)signature, GUINT_TO_POINTER(count));
        matches->total++;
    }
}

static void free_matches(void *data)
{
    Matches *matches = data;
    g_hash_table_unref(matches->counts);
    g_free(matches);
}

Patterns *vf_patterns_new(const VfVerdictTable *table)
{
    Patterns *patterns = g_new0(Patterns, 1);
    patterns->matches =
        g_hash_table_new_full(vf_pattern_hash, vf_pattern_equal, g_free, free_matches);

    for (guint i = 0; i < table->row_count; i++) {
        const VfFailureSummary *failure = table->rows[i].failure;
        if (!failure)
            continue;
        for (guint j = 0; j < failure->example_count; j++)
            note_matches(patterns, &failure->examples[j].signature);
    }
    return patterns;
}

void vf_patterns_free(Patterns *patterns)
{
    g_hash_table_unref(patterns->matches);
    g_free(patterns);
}

/* Two values that several fixtures show are a cause if their place has few others, or if they make
 * up most of what is seen there. One wrong rule leads to references of many names. */
static bool has_usual_values(const Matches *matches, const VfSignature *signature)
{
    guint count = count_of(matches, signature);
    if (count < MIN_USUAL_COUNT || signature->kind == VF_DIFFERENCE_REFERENCE)
        return false;
    return g_hash_table_size(matches->counts) <= FEW_VALUES || count > matches->total / 2;
}

VfPattern vf_best_pattern(const Patterns *patterns, const VfSignature *signature)
{
    bool has_long_values = has_two_values(signature) && !signature->values[VF_ORACLE];
    if (has_long_values)
        return leave_open(signature, VF_OPEN_VALUES);

    VfPattern best = leave_open(signature, VF_OPEN_NOTHING);
    guint best_variety = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(OPEN_PARTS); i++) {
        if (!can_leave_open(signature, OPEN_PARTS[i].part))
            continue;

        VfPattern pattern = leave_open(signature, OPEN_PARTS[i].part);
        const Matches *matches = g_hash_table_lookup(patterns->matches, &pattern);
        if (pattern.open_part == VF_OPEN_VALUES && has_usual_values(matches, signature))
            continue;

        guint variety = g_hash_table_size(matches->counts);
        if (variety >= OPEN_PARTS[i].min_variety && variety > best_variety) {
            best = pattern;
            best_variety = variety;
        }
    }
    return best;
}

bool vf_cause_covers(const VfCause *cause, const VfDifference *difference)
{
    VfPattern pattern = leave_open(&difference->signature, cause->pattern.open_part);
    return vf_pattern_equal(&pattern, &cause->pattern);
}
