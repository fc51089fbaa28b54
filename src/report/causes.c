/* Causes as text and as JSON: one alone, or all with the new ones and the best fix first. */
#include "internal.h"

enum {
    EXAMPLE_INDENT = 17,
    FOLLOWERS_IN_TABLE = 2,
};

static const char *const MARK_NAMES[] = {
    [VF_CAUSE_UNMARKED] = NULL,
    [VF_CAUSE_NEW] = "new",
    [VF_CAUSE_GROWN] = "grown",
    [VF_CAUSE_CHANGED] = "changed",
};

const char *vf_cause_mark_name(VfCauseMark mark)
{
    return MARK_NAMES[mark];
}

static void write_followers(GString *out, const VfCause *cause, int indent, guint max_count)
{
    const GPtrArray *followers = cause->followers;
    for (guint i = 0; i < MIN(followers->len, max_count); i++) {
        g_autofree char *text = vf_cause_text(followers->pdata[i]);
        g_string_append_printf(out, "%*s", indent, "");
        vf_append_line(out, "with it: ", text);
    }
    if (followers->len > max_count)
        g_string_append_printf(out, "%*swith it: %u more\n", indent, "",
                               followers->len - max_count);
}

static void write_example(GString *out, const VfCause *cause)
{
    g_string_append(out, "smallest: ");
    vf_append_visible(out, cause->example->verdict.fixture->path);
    if (cause->example_difference->position) {
        g_string_append(out, ", at ");
        vf_append_visible(out, cause->example_difference->position);
    }
    g_string_append_c(out, '\n');
}

void vf_report_cause(GString *out, const VfCause *cause)
{
    g_autofree char *text = vf_cause_text(cause);
    vf_append_line(out, "", text);
    g_string_append_printf(out, "name: %s\nfixtures: %u\nfixes: %u\n", cause->name,
                           cause->rows->len, cause->fixes);
    write_example(out, cause);
    write_followers(out, cause, /*indent=*/0, G_MAXUINT);
}

static void write_table_row(GString *out, const VfCause *cause)
{
    g_autofree char *text = vf_cause_text(cause);
    g_string_append_printf(out, "%6u %6u", cause->fixes, cause->rows->len);
    if (cause->mark == VF_CAUSE_NEW)
        g_string_append(out, "  new:");
    else if (cause->mark == VF_CAUSE_GROWN)
        g_string_append_printf(out, "  %u more:", cause->unexpected);
    else if (cause->mark == VF_CAUSE_CHANGED)
        g_string_append_printf(out, "  %u changed:", cause->unexpected);
    else
        g_string_append_c(out, ' ');
    vf_append_line(out, " ", text);

    g_string_append_printf(out, "%*s", EXAMPLE_INDENT, "");
    write_example(out, cause);
    write_followers(out, cause, EXAMPLE_INDENT, FOLLOWERS_IN_TABLE);
}

void vf_report_causes(GString *out, const VfVerdictTable *table, guint max_causes)
{
    g_autoptr(GPtrArray) causes = vf_find_marked_causes(table);
    if (causes->len == 0)
        return;

    g_string_append(out, " fixes     in  cause\n");
    for (guint i = 0; i < MIN(causes->len, max_causes); i++)
        write_table_row(out, causes->pdata[i]);
    if (causes->len > max_causes)
        g_string_append_printf(out, "%15s... and %u more\n", "", causes->len - max_causes);
}

static void put_followers_unless_empty(VfJsonWriter *writer, const GPtrArray *followers)
{
    if (followers->len == 0)
        return;

    vf_json_key(writer, "with");
    vf_json_open(writer, '[');
    for (guint i = 0; i < followers->len; i++) {
        g_autofree char *text = vf_cause_text(followers->pdata[i]);
        vf_json_put_string(writer, text);
    }
    vf_json_close(writer, ']');
}

static void put_sides(VfJsonWriter *writer, const VfSignature *signature)
{
    for (VfSide side = 0; side < VF_SIDE_COUNT; side++) {
        const char *value = signature->values[side];
        const char *label = signature->labels[side];
        if (!value && !label)
            continue;

        vf_json_key(writer, vf_side_key(side));
        vf_json_open(writer, '{');
        if (value) {
            vf_json_key(writer, "value");
            vf_json_put_spelled(writer, value, strlen(value));
        }
        if (label)
            vf_json_member(writer, "label", label);
        vf_json_close(writer, '}');
    }
}

static void put_cause(VfJsonWriter *writer, const VfCause *cause)
{
    g_autofree char *text = vf_cause_text(cause);
    vf_json_open(writer, '{');
    vf_json_member(writer, "name", cause->name);
    vf_json_member(writer, "text", text);
    if (cause->mark != VF_CAUSE_UNMARKED) {
        vf_json_member(writer, "ratchet", vf_cause_mark_name(cause->mark));
        vf_json_member_int(writer, "unexpected", cause->unexpected);
    }
    put_sides(writer, &cause->pattern.signature);
    put_followers_unless_empty(writer, cause->followers);

    vf_json_member_int(writer, "fixes", cause->fixes);
    vf_json_member(writer, "example", cause->example->verdict.fixture->path);
    if (cause->example_difference->position)
        vf_json_member(writer, "position", cause->example_difference->position);

    vf_json_key(writer, "fixtures");
    vf_json_open(writer, '[');
    for (guint i = 0; i < cause->rows->len; i++) {
        const VfRow *row = cause->rows->pdata[i];
        vf_json_put_string(writer, row->verdict.fixture->path);
    }
    vf_json_close(writer, ']');
    vf_json_close(writer, '}');
}

void vf_write_causes_json(GString *out, G_GNUC_UNUSED const VfEngine *engine,
                          const VfVerdictTable *table)
{
    g_autoptr(GPtrArray) causes = vf_find_marked_causes(table);

    VfJsonWriter writer = {.out = out};
    vf_json_open(&writer, '[');
    for (guint i = 0; i < causes->len; i++)
        put_cause(&writer, causes->pdata[i]);
    vf_json_close(&writer, ']');
}
