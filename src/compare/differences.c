/* The differing paths of two values. Array elements are compared by position, as jq would find
 * them. */
#include "members.h"
#include "paths.h"

typedef struct {
    VfJsonWriter *writer;
    GString *path;
    Mismatch mismatch;
} Walk;

static void write_difference(VfJsonWriter *writer, const GString *path, Pair pair)
{
    vf_json_open(writer, '{');
    vf_json_member(writer, "path", path->len ? path->str : ".");
    if (pair.a) {
        vf_json_key(writer, "oracle");
        vf_json_put_value(writer, pair.a);
    }
    if (pair.b) {
        vf_json_key(writer, "subject");
        vf_json_put_value(writer, pair.b);
    }
    vf_json_close(writer, '}');
}

static void compare(Walk *walk, Pair pair);

static void compare_child(Walk *walk, Pair child)
{
    if (vf_same_text(child, &walk->mismatch))
        return;

    size_t length = walk->path->len;
    vf_append_step(walk->path, child.a ? child.a : child.b);
    compare(walk, child);
    g_string_truncate(walk->path, length);
}

static void compare(Walk *walk, Pair pair)
{
    if (!pair.a || !pair.b || pair.a->type != pair.b->type || pair.a->type < VF_JSON_ARRAY) {
        write_difference(walk->writer, walk->path, pair);
    } else if (pair.a->type == VF_JSON_ARRAY) {
        for (Pair child = {pair.a->first, pair.b->first}; child.a || child.b;
             child = (Pair){child.a ? child.a->next : NULL, child.b ? child.b->next : NULL})
            compare_child(walk, child);
    } else {
        bool is_reordered;
        g_autoptr(GArray) members = vf_pair_members(pair.a, pair.b, &is_reordered);
        if (is_reordered)
            write_difference(walk->writer, walk->path, pair);
        for (guint i = 0; !is_reordered && i < members->len; i++)
            compare_child(walk, g_array_index(members, Pair, i));
    }
}

void vf_write_differences(VfJsonWriter *writer, const GString *const texts[VF_SIDE_COUNT])
{
    g_autoptr(VfArena) arena = vf_arena_new();
    g_autoptr(GString) path = g_string_new(NULL);
    Pair roots = {vf_json_parse(arena, texts[0]->str, texts[0]->len, NULL),
                  vf_json_parse(arena, texts[1]->str, texts[1]->len, NULL)};
    Walk walk = {.writer = writer, .path = path};

    vf_json_open(writer, '[');
    if (!vf_same_text(roots, &walk.mismatch))
        compare(&walk, roots);
    vf_json_close(writer, ']');
}
