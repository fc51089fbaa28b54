#include "report.h"

#include "record.h"

#include <sys/wait.h>

enum {
    FRAMES_KEPT = 32
};

/* A wild program may have written anywhere in the ledger, so no length or count is trusted. */
static const char *text_of(VfArena *arena, const char *field)
{
    return vf_arena_strndup(arena, field, strnlen(field, VF_LEDGER_TEXT));
}

static const char *stop_position(VfArena *arena, const VfLedger *ledger)
{
    if (!ledger->line)
        return NULL;
    return vf_arena_printf(arena, "%s:%u", basename(text_of(arena, ledger->file)), ledger->line);
}

static const char *exhausted_resource(const VfLedger *ledger, int status)
{
    if (ledger->stop == VF_STOP_STACK)
        return "stack";
    return ledger->was_refused_memory && WIFSIGNALED(status) ? "memory" : NULL;
}

bool vf_ledger_shows_trap(const VfLedger *ledger, int status)
{
    return !exhausted_resource(ledger, status) &&
           (ledger->stop == VF_STOP_TRAP || WIFSIGNALED(status));
}

static void put_frames(VfJsonWriter *writer, const VfLedger *ledger, const VfSites *sites)
{
    guint depth = MIN(ledger->depth, VF_LEDGER_DEPTH), kept = MIN(depth, FRAMES_KEPT);
    const char *innermost = stop_position(sites->arena, ledger);
    vf_json_key(writer, "frames");
    vf_json_open(writer, '[');
    for (guint i = 0; i < kept; i++) {
        const VfSite *site = vf_sites_find(sites, ledger->stack[depth - 1 - i]);
        vf_json_open(writer, '{');
        vf_json_member(writer, "function", site->function);
        vf_json_member(writer, "position", i == 0 && innermost ? innermost : site->position);
        vf_json_close(writer, '}');
    }
    vf_json_close(writer, ']');
    vf_json_member_int(writer, "dropped", depth - kept);
}

static void put_reason(VfJsonWriter *writer, VfArena *arena, const VfLedger *ledger)
{
    vf_json_member(writer, "code", text_of(arena, ledger->code));
    vf_json_member(writer, "message", text_of(arena, ledger->message));
}

typedef struct {
    const char *origin;
    guint64 size;
    gint64 count;
} Group;

static int compare_groups(const void *a, const void *b)
{
    const Group *left = a, *right = b;
    int order = g_strcmp0(left->origin, right->origin);
    return order ? order : (left->size > right->size) - (left->size < right->size);
}

/* Grouped and sorted, since C leaves the order of many allocations open. */
static void put_live(VfJsonWriter *writer, const VfLedger *ledger, const VfSites *sites)
{
    g_autoptr(GTree) groups = g_tree_new(compare_groups);
    for (guint i = 0; i < MIN(ledger->object_count, VF_LEDGER_OBJECTS); i++) {
        const VfObject *object = &ledger->objects[i];
        if (!object->is_alive)
            continue;
        Group key = {vf_sites_find(sites, object->site)->position, object->size};
        Group *group = g_tree_lookup(groups, &key);
        if (!group) {
            group = VF_NEW(sites->arena, Group);
            *group = key;
            g_tree_insert(groups, group, group);
        }
        group->count++;
    }
    vf_json_key(writer, "live");
    vf_json_open(writer, '[');
    for (GTreeNode *node = g_tree_node_first(groups); node; node = g_tree_node_next(node)) {
        const Group *group = g_tree_node_value(node);
        vf_json_open(writer, '{');
        vf_json_member(writer, "origin", group->origin);
        vf_json_member_int(writer, "size", group->size);
        vf_json_member_int(writer, "count", group->count);
        vf_json_close(writer, '}');
    }
    vf_json_close(writer, ']');
}

GString *vf_ledger_report(const VfLedger *ledger, int status, const VfLedger *traced,
                          const VfSites *sites)
{
    VfJsonWriter writer = {g_string_new(""), true};
    const char *resource = exhausted_resource(ledger, status);
    vf_json_open(&writer, '{');
    if (resource) {
        vf_record_put_end(&writer, "exhaustion", -1, resource);
        vf_record_put_null(&writer, "trap");
    } else if (vf_ledger_shows_trap(ledger, status)) {
        vf_record_put_end(&writer, "trap", -1, NULL);
        vf_json_key(&writer, "trap");
        vf_json_open(&writer, '{');
        if (ledger->stop == VF_STOP_TRAP)
            put_reason(&writer, sites->arena, ledger);
        if (traced)
            put_frames(&writer, traced, sites);
        vf_json_close(&writer, '}');
    } else if (ledger->stop == VF_STOP_FAILURE) {
        vf_record_put_end(&writer, "error", -1, NULL);
        vf_json_key(&writer, "failure");
        vf_json_open(&writer, '{');
        put_reason(&writer, sites->arena, ledger);
        vf_json_member(&writer, "origin", stop_position(sites->arena, ledger));
        vf_json_close(&writer, '}');
    }
    /* How far a program gets before its stack ends is up to the engine. */
    if (ledger->stop != VF_STOP_STACK) {
        vf_json_key(&writer, "world");
        vf_json_open(&writer, '{');
        vf_json_member_int(&writer, "clock_reads", ledger->clock_reads);
        vf_json_close(&writer, '}');
        put_live(&writer, ledger, sites);
    }
    vf_json_close(&writer, '}');
    return writer.out;
}
