/* Pairs the two sides' items, and gives each its status. */
#include "rendering.h"

#include <string.h>

#define REST_NAME "rest of the result"

/* Something that a side left out, and the text by which it shows in that side's items. */
typedef struct {
    const char *name, *mark;
    bool is_shared; /* the other side left it out too */
} Placeholder;

typedef struct {
    VfArena *arena;
    const VfVerdict *verdict;
    bool is_rendered;
    VfList items;                       /* VfItem */
    VfList names[VF_SIDE_COUNT];        /* of what each side's notes say that it left out */
    VfList placeholders[VF_SIDE_COUNT]; /* Placeholder */
} Pairing;

static VfSide other_side(VfSide side)
{
    return side == VF_ORACLE ? VF_SUBJECT : VF_ORACLE;
}

static bool is_within_word(char before, char after)
{
    return (g_ascii_isalnum(before) || before == '_') && (g_ascii_isalnum(after) || after == '_');
}

/* `text` may be NULL. A mark that is only a part of a word doesn't count. */
static guint count_marks(const char *text, const char *mark)
{
    size_t length = strlen(mark);
    if (!text || length == 0)
        return 0;

    guint count = 0;
    for (const char *at = strstr(text, mark); at; at = strstr(at + 1, mark)) {
        bool starts_in_word = at > text && is_within_word(at[-1], at[0]);
        if (!starts_in_word && !is_within_word(at[length - 1], at[length]))
            count++;
    }
    return count;
}

/* A short name may occur by chance, but hardly in quotes. So if the side's text ever has it in
 * quotes, only that counts. */
static const char *choose_mark(const Pairing *pairing, VfSide side, const char *name)
{
    g_autoptr(GString) quoted = g_string_new(NULL);
    vf_json_quote(quoted, name, strlen(name));
    for (guint i = 0; i < pairing->items.len; i++) {
        const VfItem *item = pairing->items.at[i];
        if (item->texts[side] && strstr(item->texts[side], quoted->str))
            return vf_arena_strdup(pairing->arena, quoted->str);
    }

    g_autofree char *visible = vf_text_visible(name);
    return vf_arena_strdup(pairing->arena, visible);
}

static bool has_name(VfList names, const char *name)
{
    for (guint i = 0; i < names.len; i++)
        if (g_str_equal(names.at[i], name))
            return true;
    return false;
}

static void find_placeholders(Pairing *pairing, VfSide side)
{
    pairing->placeholders[side] = (VfList){0};
    for (guint i = 0; i < pairing->names[side].len; i++) {
        const char *name = pairing->names[side].at[i];
        Placeholder *placeholder = VF_NEW(pairing->arena, Placeholder);
        *placeholder = (Placeholder){
            .name = name,
            .mark = choose_mark(pairing, side, name),
            .is_shared = has_name(pairing->names[other_side(side)], name),
        };
        vf_list_push(pairing->arena, &pairing->placeholders[side], placeholder);
    }
}

/* The name of a placeholder in the side's text of the item, or NULL. */
static const char *placeholder_in(const Pairing *pairing, const VfItem *item, VfSide side)
{
    const char *text = item->texts[side];
    if (!text || !pairing->verdict->answers[side].partial)
        return NULL;

    for (guint i = 0; i < pairing->placeholders[side].len; i++) {
        const Placeholder *placeholder = pairing->placeholders[side].at[i];
        guint by_chance = 0;
        if (!placeholder->is_shared)
            by_chance = count_marks(item->texts[other_side(side)], placeholder->mark);
        if (count_marks(text, placeholder->mark) > by_chance)
            return placeholder->name;
    }

    const char *pattern = pairing->verdict->fixture->config->sides[side].placeholder_text;
    return pattern && strstr(text, pattern) ? pattern : NULL;
}

/* All that a side left out of the fixture, or NULL. */
static const char *all_left_out(const Pairing *pairing, VfSide side)
{
    const VfAnswer *answer = &pairing->verdict->answers[side];
    if (!answer->partial)
        return NULL;
    if (answer->result->left_out)
        return vf_arena_strdup(pairing->arena, answer->result->left_out);
    return pairing->verdict->fixture->config->sides[side].placeholder_text;
}

static void set_status(const Pairing *pairing, VfItem *item)
{
    for (VfSide side = 0; side < VF_SIDE_COUNT; side++) {
        if (item->texts[side])
            item->left_out[side] = placeholder_in(pairing, item, side);
        else if (pairing->verdict->answers[side].partial)
            item->left_out[side] = "the whole item";
    }

    if (item->left_out[VF_ORACLE] || item->left_out[VF_SUBJECT])
        item->status = VF_STATUS_PARTIAL;
    else if (g_strcmp0(item->texts[VF_ORACLE], item->texts[VF_SUBJECT]) == 0)
        item->status = VF_STATUS_AGREE;
    else
        item->status = VF_STATUS_DIFFER;
}

static VfItem *add_item(Pairing *pairing, const char *name)
{
    VfItem *item = VF_NEW(pairing->arena, VfItem);
    item->name = name;
    vf_list_push(pairing->arena, &pairing->items, item);
    return item;
}

static void pair_by_name(Pairing *pairing, const VfList rendered[VF_SIDE_COUNT])
{
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (VfSide side = 0; side < VF_SIDE_COUNT; side++) {
        for (guint i = 0; i < rendered[side].len; i++) {
            const SideItem *part = rendered[side].at[i];
            VfItem *item = g_hash_table_lookup(by_name, part->name);
            if (!item)
                item = add_item(pairing, part->name);

            item->texts[side] = part->text;
            g_hash_table_insert(by_name, (char *)part->name, item);
        }
    }
}

/* A placeholder for whole items is an item that only its side has. They are counted in its place.
 */
static void drop_whole_item_placeholders(Pairing *pairing, VfSide side)
{
    VfList kept = {0};
    bool lacks_item = false;
    for (guint i = 0; i < pairing->items.len; i++) {
        const VfItem *item = pairing->items.at[i];
        if (!item->texts[side])
            lacks_item = true;

        bool is_placeholder = !item->texts[other_side(side)] && item->left_out[side];
        if (!is_placeholder)
            vf_list_push(pairing->arena, &kept, item);
    }

    if (lacks_item)
        pairing->items = kept;
}

static void set_statuses(Pairing *pairing, guint first)
{
    for (VfSide side = 0; side < VF_SIDE_COUNT; side++)
        find_placeholders(pairing, side);
    for (guint i = first; i < pairing->items.len; i++)
        set_status(pairing, pairing->items.at[i]);
}

static void add_whole_result(Pairing *pairing, const char *name)
{
    const VfVerdict *verdict = pairing->verdict;
    VfItem *item = add_item(pairing, name);
    for (VfSide side = 0; side < VF_SIDE_COUNT; side++)
        item->texts[side] = vf_unrendered_text(pairing->arena, verdict, side);
    set_statuses(pairing, pairing->items.len - 1);

    /* What was left out may not show in the text, and two outputs may look alike. */
    if (item->status == VF_STATUS_AGREE)
        item->status = verdict->status;
    if (verdict->status == VF_STATUS_PARTIAL)
        for (VfSide side = 0; side < VF_SIDE_COUNT; side++)
            item->left_out[side] = all_left_out(pairing, side);
}

static bool all_agree(VfList items)
{
    for (guint i = 0; i < items.len; i++)
        if (((const VfItem *)items.at[i])->status != VF_STATUS_AGREE)
            return false;
    return true;
}

static const char *name_for_rest(const Pairing *pairing)
{
    VfList taken = {0};
    for (guint i = 0; i < pairing->items.len; i++)
        vf_list_push(pairing->arena, &taken, ((const VfItem *)pairing->items.at[i])->name);

    const char *name = REST_NAME;
    for (guint count = 2; has_name(taken, name); count++)
        name = vf_arena_printf(pairing->arena, REST_NAME " (%u)", count);
    return name;
}

/* Returns NULL, or why the renderer's items are not all that is shown. */
static const char *add_rendered_items(Pairing *pairing, const Filter *rendering)
{
    VfList rendered[VF_SIDE_COUNT] = {0};
    for (VfSide side = 0; side < VF_SIDE_COUNT; side++) {
        const char *problem =
            vf_read_rendered_items(pairing->arena, rendering, side, &rendered[side]);
        if (problem) {
            add_whole_result(pairing, WHOLE_RESULT_NAME);
            return problem;
        }
    }

    pairing->is_rendered = true;
    pair_by_name(pairing, rendered);
    set_statuses(pairing, /*first=*/0);
    drop_whole_item_placeholders(pairing, VF_SUBJECT);
    drop_whole_item_placeholders(pairing, VF_ORACLE);
    if (pairing->verdict->status == VF_STATUS_AGREE || !all_agree(pairing->items))
        return NULL;

    add_whole_result(pairing, name_for_rest(pairing));
    return "the renderer's items don't show why the sides don't agree, so the JSON is an item too";
}

VfItems *vf_items_new(const VfVerdict *verdict, const Filter *rendering)
{
    VfItems *items = g_new0(VfItems, 1);
    items->arena = vf_arena_new();
    items->version = vf_rendering_version(verdict, rendering);
    if (verdict->status == VF_STATUS_SKIP || verdict->status == VF_STATUS_ERROR)
        return items;

    Pairing pairing = {.arena = items->arena, .verdict = verdict};
    for (VfSide side = 0; side < VF_SIDE_COUNT; side++)
        pairing.names[side] = vf_placeholders_of(items->arena, verdict->answers[side].result);

    if (rendering->sides)
        items->problem = add_rendered_items(&pairing, rendering);
    else
        add_whole_result(&pairing, WHOLE_RESULT_NAME);
    items->items = pairing.items;
    items->is_rendered = pairing.is_rendered;
    return items;
}

VfItems *vf_items_of(VfEngine *engine, VfVerdict *verdict, const VfWait *wait)
{
    g_auto(Filter) rendering = {0};
    if (!vf_render_verdict(engine, verdict, VF_WITH_TEXT, wait, &rendering))
        return NULL;
    return vf_items_new(verdict, &rendering);
}

void vf_items_free(VfItems *items)
{
    if (!items)
        return;
    vf_arena_free(items->arena);
    g_free(items);
}
