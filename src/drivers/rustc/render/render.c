/* Splits a result into items, and prints the name and the text of each. */
#include "render.h"

#include "printer.h"
#include "verdictfs/base/driver.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    Printer printer;
    VfJsonWriter writer;
    GHashTable *name_counts;
    const char *revision; /* what the items' names start with */
} Renderer;

/* The kinds whose `items` are items of their own. */
static const char *const CONTAINERS[] = {"mod", "trait", "impl", "extern"};

/* Prints the value as this sort, or as JSON if that is NULL, but without the list `members`. */
static void add_item(Renderer *renderer, const char *name, const char *sort, const VfJson *value,
                     const VfJson *members)
{
    Printer *printer = &renderer->printer;
    g_string_truncate(printer->out, 0);
    names_reset(printer);
    printer->members = members;
    if (sort)
        print_as(printer, sort, value);
    else
        print_json(printer, value);

    g_autoptr(GString) text = g_string_new(NULL);
    layout_lines(text, printer->out->str);
    names_append_legend(printer, text);

    name = vf_arena_printf(printer->arena, "%s%s", renderer->revision, name);
    name = unique_name(printer->arena, renderer->name_counts, name);
    vf_json_member(&renderer->writer, name, text->str);
}

/* A key, cut short because it may be a part of many names. */
static const char *key_text(VfArena *arena, const VfJson *member)
{
    const char *key = vf_arena_strndup(arena, member->key + 1, member->key_length - 2);
    g_autofree char *start = g_utf8_substring(key, 0, MIN(g_utf8_strlen(key, -1), MAX_LABEL));
    return vf_arena_strdup(arena, start);
}

static const char *item_name(Printer *printer, const VfJson *item)
{
    VfArena *arena = printer->arena;
    const VfJson *content = content_of(item, NULL);
    if (!content)
        return "item";

    const char *kind = key_text(arena, content);
    if (is_key(content, "type_alias"))
        kind = "type";

    const Def *def = defs_declared_by(printer, content);
    if (def && is_key(content, "impl"))
        return def->path;
    if (def)
        return vf_arena_printf(arena, "%s %s", kind, def->path);

    const VfJson *name = member_of(content, "name");
    if (!has_type(name, VF_JSON_STRING))
        return kind;
    return vf_arena_printf(arena, "%s %s", kind, spell_name(arena, name->text, name->length));
}

/* The list of `items`, unless it is empty or no list. */
static const VfJson *items_in(const VfJson *object)
{
    const VfJson *items = member_of(object, "items");
    return has_type(items, VF_JSON_ARRAY) && items->count > 0 ? items : NULL;
}

static const VfJson *members_of(const VfJson *item)
{
    for (size_t i = 0; i < G_N_ELEMENTS(CONTAINERS); i++)
        if (content_of(item, CONTAINERS[i]))
            return items_in(item->first);
    return NULL;
}

static void add_items(Renderer *renderer, const VfJson *items)
{
    VF_JSON_EACH (item, items) {
        const VfJson *members = members_of(item);
        add_item(renderer, item_name(&renderer->printer, item), "item", item, members);
        add_items(renderer, members);
    }
}

static void add_root(Renderer *renderer, const VfJson *root)
{
    defs_collect(&renderer->printer, root);

    const VfJson *items = items_in(root);
    bool has_only_items = items && has_keys(root, (const char *[]){"def", "name", "items", NULL}) &&
                          defs_declared_by(&renderer->printer, root) &&
                          is_string(member_of(root, "name"), "");
    if (!has_only_items)
        add_item(renderer, "crate", "root", root, items);
    add_items(renderer, items);
}

static bool has_members(const VfJson *value)
{
    return value->type == VF_JSON_OBJECT && value->count > 0 && !content_of(value, "unsupported");
}

static void add_result(Renderer *renderer, const VfJson *result)
{
    if (!has_members(result)) {
        add_item(renderer, "result", NULL, result, NULL);
        return;
    }

    VfArena *arena = renderer->printer.arena;
    VF_JSON_EACH (member, result) {
        if (is_key(member, "root"))
            add_root(renderer, member);
        else if (is_key(member, "errors"))
            add_item(renderer, "errors", "errors", member, NULL);
        else
            add_item(renderer, vf_arena_printf(arena, ".%s", key_text(arena, member)), NULL, member,
                     NULL);
    }
}

static void add_program(Renderer *renderer, const VfJson *program)
{
    const VfJson *revisions = content_of(program, "revisions");
    if (!revisions || !has_members(revisions)) {
        add_result(renderer, program);
        return;
    }

    VfArena *arena = renderer->printer.arena;
    VF_JSON_EACH (result, revisions) {
        renderer->revision = vf_arena_printf(arena, "[%s] ", key_text(arena, result));
        g_hash_table_remove_all(renderer->printer.defs);
        add_result(renderer, result);
    }
}

static void render(GString *out, VfArena *arena, const VfJson *program)
{
    g_autoptr(GString) marked = g_string_new(NULL);
    g_autoptr(GPtrArray) legend = g_ptr_array_new();
    g_autoptr(GHashTable) sorts = grammar_new(arena);
    g_autoptr(GHashTable) defs = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) name_counts = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) locals = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) item_counts = g_hash_table_new(g_str_hash, g_str_equal);
    Renderer renderer = {
        .printer = {.arena = arena,
                    .out = marked,
                    .sorts = sorts,
                    .defs = defs,
                    .names = names,
                    .name_counts = name_counts,
                    .legend = legend,
                    .locals = locals},
        .writer = {.out = out},
        .name_counts = item_counts,
        .revision = "",
    };

    vf_json_open(&renderer.writer, '{');
    add_program(&renderer, program);
    vf_json_close(&renderer.writer, '}');
}

int render_run(void)
{
    g_autoptr(GString) input = g_string_new(NULL);
    char buffer[BUFSIZ];
    while (!feof(stdin) && !ferror(stdin))
        g_string_append_len(input, buffer, (gssize)fread(buffer, 1, sizeof buffer, stdin));
    if (ferror(stdin))
        return vf_driver_trouble("stdin: %s", g_strerror(errno));

    g_autoptr(VfArena) arena = vf_arena_new();
    g_autoptr(GError) error = NULL;
    const VfJson *program = vf_json_parse(arena, input->str, input->len, &error);
    if (!program)
        return vf_driver_trouble("stdin is not JSON: %s", error->message);

    g_autoptr(GString) out = g_string_new(NULL);
    render(out, arena, program);
    return vf_driver_finish(out, NULL);
}
