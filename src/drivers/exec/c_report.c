/* A program with a wild pointer may have written anywhere in the shared state, so this file trusts
 * none of its lengths and counts. */
#include "c_report.h"

#include "record.h"

#include <string.h>
#include <sys/wait.h>

enum {
    MAX_REPORTED_FRAMES = 32
};

static const char *read_text(VfArena *arena, const char *field)
{
    return vf_arena_strndup(arena, field, strnlen(field, VF_MAX_TEXT_SIZE));
}

/* The FILE:LINE at which the runtime stopped the program, or NULL. */
static const char *stop_position(VfArena *arena, const VfSharedState *state)
{
    if (state->line == 0)
        return NULL;
    return vf_arena_printf(arena, "%s:%u", basename(read_text(arena, state->file)), state->line);
}

/* NULL if the program didn't end for lack of a resource. */
static const char *exhausted_resource(const VfSharedState *state, int wait_status)
{
    if (state->stop == VF_STOP_STACK_OVERFLOW)
        return "stack";
    if (state->was_refused_memory && WIFSIGNALED(wait_status))
        return "memory";
    return NULL;
}

bool vf_c_has_trapped(const VfSharedState *state, int wait_status)
{
    if (exhausted_resource(state, wait_status))
        return false;
    return state->stop == VF_STOP_TRAP || WIFSIGNALED(wait_status);
}

static void put_frames(VfJsonWriter *writer, const VfSharedState *state, const VfSites *sites)
{
    guint depth = MIN(state->depth, VF_MAX_STACK_DEPTH);
    guint reported = MIN(depth, MAX_REPORTED_FRAMES);
    const char *stopped_at = stop_position(sites->arena, state);

    vf_json_key(writer, "frames");
    vf_json_open(writer, '[');
    for (guint i = 0; i < reported; i++) {
        const VfSite *site = vf_sites_find(sites, state->stack[depth - 1 - i]);
        const char *position = site->position;
        if (i == 0 && stopped_at)
            position = stopped_at;

        vf_json_open(writer, '{');
        vf_json_member(writer, "function", site->function);
        vf_json_member(writer, "position", position);
        vf_json_close(writer, '}');
    }
    vf_json_close(writer, ']');
    vf_json_member_int(writer, "dropped", depth - reported);
}

static void put_code_and_message(VfJsonWriter *writer, VfArena *arena, const VfSharedState *state)
{
    vf_json_member(writer, "code", read_text(arena, state->code));
    vf_json_member(writer, "message", read_text(arena, state->message));
}

static void put_trap(VfJsonWriter *writer, const VfSharedState *state,
                     const VfSharedState *with_frames, const VfSites *sites)
{
    vf_json_key(writer, "trap");
    vf_json_open(writer, '{');
    /* For a signal, the record has the code and the message already. */
    if (state->stop == VF_STOP_TRAP)
        put_code_and_message(writer, sites->arena, state);
    if (with_frames)
        put_frames(writer, with_frames, sites);
    vf_json_close(writer, '}');
}

static void put_failure(VfJsonWriter *writer, VfArena *arena, const VfSharedState *state)
{
    vf_json_key(writer, "failure");
    vf_json_open(writer, '{');
    put_code_and_message(writer, arena, state);
    vf_json_member(writer, "origin", stop_position(arena, state));
    vf_json_close(writer, '}');
}

static void put_clock_reads(VfJsonWriter *writer, const VfSharedState *state)
{
    vf_json_key(writer, "world");
    vf_json_open(writer, '{');
    vf_json_member_int(writer, "clock_reads", state->clock_reads);
    vf_json_close(writer, '}');
}

/* The live objects that have one origin and one size. */
typedef struct {
    const char *origin;
    guint64 size;
    gint64 count;
} ObjectGroup;

static int compare_groups(const void *a, const void *b)
{
    const ObjectGroup *left = a;
    const ObjectGroup *right = b;

    int order = g_strcmp0(left->origin, right->origin);
    if (order != 0)
        return order;
    if (left->size == right->size)
        return 0;
    return left->size < right->size ? -1 : 1;
}

static GTree *group_live_objects(const VfSharedState *state, const VfSites *sites)
{
    GTree *groups = g_tree_new(compare_groups);
    guint object_count = MIN(state->object_count, VF_MAX_OBJECTS);
    for (guint i = 0; i < object_count; i++) {
        const VfObject *object = &state->objects[i];
        if (!object->is_alive)
            continue;

        ObjectGroup key = {.origin = vf_sites_find(sites, object->site)->position,
                           .size = object->size};
        ObjectGroup *group = g_tree_lookup(groups, &key);
        if (!group) {
            group = VF_NEW(sites->arena, ObjectGroup);
            *group = key;
            g_tree_insert(groups, group, group);
        }
        group->count++;
    }
    return groups;
}

/* The objects are grouped and sorted, since C leaves the order of many allocations unspecified. */
static void put_live(VfJsonWriter *writer, const VfSharedState *state, const VfSites *sites)
{
    g_autoptr(GTree) groups = group_live_objects(state, sites);

    vf_json_key(writer, "live");
    vf_json_open(writer, '[');
    for (GTreeNode *node = g_tree_node_first(groups); node; node = g_tree_node_next(node)) {
        const ObjectGroup *group = g_tree_node_value(node);
        vf_json_open(writer, '{');
        vf_json_member(writer, "origin", group->origin);
        vf_json_member_int(writer, "size", group->size);
        vf_json_member_int(writer, "count", group->count);
        vf_json_close(writer, '}');
    }
    vf_json_close(writer, ']');
}

GString *vf_c_report(const VfSharedState *state, int wait_status, const VfSharedState *with_frames,
                     const VfSites *sites)
{
    VfJsonWriter writer = {.out = g_string_new(""), .compact = true};
    vf_json_open(&writer, '{');

    const char *resource = exhausted_resource(state, wait_status);
    if (resource) {
        vf_record_put_end(&writer, "exhaustion", VF_NO_EXIT_STATUS, resource);
        vf_record_put_null(&writer, "trap");
    } else if (vf_c_has_trapped(state, wait_status)) {
        vf_record_put_end(&writer, "trap", VF_NO_EXIT_STATUS, NULL);
        put_trap(&writer, state, with_frames, sites);
    } else if (state->stop == VF_STOP_FAILURE) {
        vf_record_put_end(&writer, "error", VF_NO_EXIT_STATUS, NULL);
        put_failure(&writer, sites->arena, state);
    }

    /* How far a program gets before its stack overflows depends on the engine. */
    if (state->stop != VF_STOP_STACK_OVERFLOW) {
        put_clock_reads(&writer, state);
        put_live(&writer, state, sites);
    }

    vf_json_close(&writer, '}');
    return writer.out;
}
