/* The counts of each variant, for the summary. */
#include "internal.h"

typedef struct {
    const char *name;
    guint counts[VF_STATUS_COUNT];
} Variant;

static Variant *find_or_add(GArray *variants, const char *name)
{
    for (guint i = 0; i < variants->len; i++) {
        Variant *variant = &g_array_index(variants, Variant, i);
        if (g_str_equal(variant->name, name))
            return variant;
    }

    Variant added = {.name = name};
    g_array_append_val(variants, added);
    return &g_array_index(variants, Variant, variants->len - 1);
}

/* Each Variant, in order of appearance. */
static GArray *count_by_variant(const VfVerdictTable *table)
{
    GArray *variants = g_array_new(FALSE, FALSE, sizeof(Variant));
    for (guint i = 0; i < table->row_count; i++) {
        const VfVerdict *verdict = &table->rows[i].verdict;
        if (verdict->fixture->variant)
            find_or_add(variants, verdict->fixture->variant)->counts[verdict->status]++;
    }
    return variants;
}

void vf_write_variant_counts(GString *out, const VfVerdictTable *table)
{
    g_autoptr(GArray) variants = count_by_variant(table);
    for (guint i = 0; i < variants->len; i++) {
        const Variant *variant = &g_array_index(variants, Variant, i);
        g_string_append(out, "variant ");
        vf_append_visible(out, variant->name);
        vf_write_status_counts(out, variant->counts);
    }
}

void vf_put_variant_counts(VfJsonWriter *writer, const VfVerdictTable *table)
{
    g_autoptr(GArray) variants = count_by_variant(table);
    if (variants->len == 0)
        return;

    vf_json_key(writer, "variants");
    vf_json_open(writer, '{');
    for (guint i = 0; i < variants->len; i++) {
        const Variant *variant = &g_array_index(variants, Variant, i);
        vf_json_key(writer, variant->name);
        vf_json_open(writer, '{');
        for (VfStatus status = 0; status < VF_STATUS_COUNT; status++)
            vf_json_member_int(writer, vf_status_name(status), variant->counts[status]);
        vf_json_close(writer, '}');
    }
    vf_json_close(writer, '}');
}
