/* Gives each of the program's own Defs a path, which no other Def's number or body affects. */
#include "printer.h"

#include <string.h>

enum {
    MAX_NUMBER_LENGTH = 20,
    KEPT_LENGTH = MAX_LABEL / 2 /* of a text that is too long */
};

typedef struct {
    Printer *printer;
    VfList defs;        /* in printed order */
    GHashTable *counts; /* of each path */
} Collector;

const char *unique_name(VfArena *arena, GHashTable *counts, const char *name)
{
    guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, name)) + 1;
    g_hash_table_insert(counts, (char *)name, GUINT_TO_POINTER(count));
    if (count == 1)
        return name;
    return vf_arena_printf(arena, "%s'%u", name, count);
}

/* Copies the number of `{"local": 3}`, or returns false. */
static bool read_number(const VfJson *reference, char number[MAX_NUMBER_LENGTH + 1])
{
    const VfJson *content = content_of(reference, "local");
    if (!has_type(content, VF_JSON_NUMBER) || content->length > MAX_NUMBER_LENGTH)
        return false;

    memcpy(number, content->text, content->length);
    number[content->length] = '\0';
    return true;
}

const Def *defs_find(const Printer *printer, const VfJson *reference)
{
    char number[MAX_NUMBER_LENGTH + 1];
    if (!read_number(reference, number))
        return NULL;
    return g_hash_table_lookup(printer->defs, number);
}

const Def *defs_declared_by(const Printer *printer, const VfJson *object)
{
    const Def *def = defs_find(printer, member_of(object, "def"));
    return def && def->declaration == object ? def : NULL;
}

/* Of several declarations with one number, the first counts. */
static void find_declarations(Collector *collector, const VfJson *value, const Def *parent)
{
    Printer *printer = collector->printer;
    const VfJson *reference = member_of(value, "def");
    char number[MAX_NUMBER_LENGTH + 1];
    if (read_number(reference, number) && !defs_find(printer, reference)) {
        Def *def = VF_NEW(printer->arena, Def);
        *def = (Def){.declaration = value, .parent = parent, .path = "_"};

        /* Until it gets its path, it has the bare name by which an impl's label knows it. */
        const VfJson *name = member_of(value, "name");
        if (has_type(name, VF_JSON_STRING))
            def->path = spell_name(printer->arena, name->text, name->length);

        g_hash_table_insert(printer->defs, vf_arena_strdup(printer->arena, number), def);
        vf_list_push(printer->arena, &collector->defs, def);
        parent = def;
    }

    VF_JSON_EACH (child, value)
        find_declarations(collector, child, parent);
}

/* A path is printed at each use, so it must be short for the text's size to be linear. */
static const char *shorten(VfArena *arena, const char *text)
{
    size_t length = strlen(text);
    if (length <= MAX_LABEL)
        return text;

    const char *end = g_utf8_find_next_char(text + length - KEPT_LENGTH, NULL);
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    return vf_arena_printf(arena, "{%.16s}%s", hash, end);
}

static const char *label_of(Printer *printer, const char *sort, const VfJson *value)
{
    if (!value)
        return "_";

    g_string_truncate(printer->out, 0);
    printer->is_label = true;
    print_as(printer, sort, value);
    printer->is_label = false;

    g_autoptr(GString) line = g_string_new(NULL);
    layout_one_line(line, printer->out->str);
    return vf_arena_strdup(printer->arena, line->str);
}

static bool is_kind(const Def *def, const char *kind)
{
    return def && is_key(def->declaration, kind);
}

/* A Def's name, and the name for it in the paths of what it holds. */
typedef struct {
    const char *own, *as_prefix;
} Labels;

static Labels *labels_of(Printer *printer, const Def *def)
{
    VfArena *arena = printer->arena;
    Labels *labels = VF_NEW(arena, Labels);
    labels->own = def->path;
    if (!is_kind(def, "impl"))
        return labels;

    const VfJson *self_ty = member_of(def->declaration, "self_ty");
    const VfJson *trait = member_of(def->declaration, "trait");
    const char *type = label_of(printer, "type", self_ty);
    if (trait) {
        const char *bound = label_of(printer, "bound", trait);
        labels->own = vf_arena_printf(arena, "<impl %s for %s>", bound, type);
        labels->as_prefix = vf_arena_printf(arena, "<%s as %s>", type, bound);
        return labels;
    }

    labels->own = vf_arena_printf(arena, "<impl %s>", type);
    const VfJson *head = member_of(content_of(self_ty, "def"), "target");
    if (head)
        labels->as_prefix = label_of(printer, "def", head);
    else
        labels->as_prefix = vf_arena_printf(arena, "<%s>", type);
    return labels;
}

static const char *join(VfArena *arena, const Def *parent, const char *name)
{
    if (!parent->prefix)
        return shorten(arena, name);
    return shorten(arena, vf_arena_printf(arena, "%s::%s", parent->prefix, name));
}

static void set_path(Collector *collector, Def *def, const Labels *labels)
{
    VfArena *arena = collector->printer->arena;
    const Def *parent = def->parent;
    if (!parent) {
        def->path = unique_name(arena, collector->counts, "crate");
        return;
    }

    def->path = unique_name(arena, collector->counts, join(arena, parent, labels->own));
    def->prefix = def->path;
    if (labels->as_prefix)
        def->prefix = join(arena, parent, labels->as_prefix);

    bool is_member = is_kind(parent, "impl") || is_kind(parent, "trait") || is_kind(parent, "enum");
    if (is_member && parent->prefix && g_str_has_prefix(def->path, parent->prefix))
        def->owner_length = strlen(parent->prefix);
}

static void set_field_names(VfArena *arena, Def *def)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    const VfJson *fields = member_of(def->declaration, "fields");
    VF_JSON_EACH (field, fields) {
        const VfJson *token = member_of(field, "name");
        const char *name = NULL;
        if (has_type(token, VF_JSON_STRING) && !is_integer_string(token))
            name = shorten(arena, spell_name(arena, token->text, token->length));

        if (name && g_hash_table_contains(seen, name))
            name = NULL;
        if (name)
            g_hash_table_add(seen, (char *)name);
        vf_list_push(arena, &def->field_names, name);
    }
}

void defs_collect(Printer *printer, const VfJson *root)
{
    VfArena *arena = printer->arena;
    g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
    Collector collector = {.printer = printer, .counts = counts};
    g_hash_table_remove_all(printer->defs);

    /* Stands in for a root that declares no Def. */
    const Def *outermost = NULL;
    if (!content_of(member_of(root, "def"), "local")) {
        Def *def = VF_NEW(arena, Def);
        def->declaration = root;
        outermost = def;
    }
    find_declarations(&collector, root, outermost);

    VfList labels = {0};
    for (guint i = 0; i < collector.defs.len; i++) {
        Def *def = collector.defs.at[i];
        def->path = shorten(arena, def->path);
    }
    for (guint i = 0; i < collector.defs.len; i++)
        vf_list_push(arena, &labels, labels_of(printer, collector.defs.at[i]));

    for (guint i = 0; i < collector.defs.len; i++) {
        set_path(&collector, collector.defs.at[i], labels.at[i]);
        set_field_names(arena, collector.defs.at[i]);
    }
}
