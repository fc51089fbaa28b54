#include "record.h"

#include <sys/wait.h>
#include <unistd.h>

static const char *const FIELDS[] = {"transcript", "end", "failure", "trap", "world", "live", NULL};
static const char *const ENDINGS[] = {"success", "error", "trap", "exhaustion", "exit", NULL};

void vf_record_put_null(VfJsonWriter *writer, const char *key)
{
    vf_json_member(writer, key, NULL);
}

void vf_record_put_end(VfJsonWriter *writer, const char *kind, int status, const char *resource)
{
    vf_json_key(writer, "end");
    vf_json_open(writer, '{');
    vf_json_member(writer, "kind", kind);
    vf_json_member(writer, "resource", resource);
    if (status < 0)
        vf_record_put_null(writer, "status");
    else
        vf_json_member_int(writer, "status", status);
    vf_json_close(writer, '}');
}

static void put_ending(VfJsonWriter *writer, int status)
{
    vf_record_put_null(writer, "failure");
    if (WIFEXITED(status)) {
        int code = WEXITSTATUS(status);
        vf_record_put_end(writer, code ? "exit" : "success", code, NULL);
        vf_record_put_null(writer, "trap");
        return;
    }
    const char *name = sigabbrev_np(WTERMSIG(status));
    g_autofree char *code =
        name ? g_strconcat("SIG", name, NULL) : g_strdup_printf("SIG%d", WTERMSIG(status));
    vf_record_put_end(writer, "trap", -1, NULL);
    vf_json_key(writer, "trap");
    vf_json_open(writer, '{');
    vf_json_member(writer, "code", code);
    vf_json_member(writer, "message", sigdescr_np(WTERMSIG(status)));
    vf_record_put_null(writer, "frames");
    vf_record_put_null(writer, "dropped");
    vf_json_close(writer, '}');
}

static bool put_observations(VfJsonWriter *writer, const VfRun *run, const char *scratch,
                             GError **error)
{
    vf_json_open(writer, '{');
    vf_json_key(writer, "transcript");
    vf_json_open(writer, '{');
    vf_json_key(writer, "stdout");
    vf_json_put_lines(writer, run->out->str, run->out->len);
    vf_json_key(writer, "stderr");
    vf_json_put_lines(writer, run->err->str, run->err->len);
    vf_json_close(writer, '}');
    put_ending(writer, run->status);
    vf_json_key(writer, "world");
    vf_json_open(writer, '{');
    vf_json_key(writer, "files");
    if (!vf_world_put_files(writer, scratch, error))
        return false;
    vf_json_member_int(writer, "input_consumed", run->input_consumed);
    vf_record_put_null(writer, "clock_reads");
    vf_json_close(writer, '}');
    vf_record_put_null(writer, "live");
    vf_json_close(writer, '}');
    return true;
}

static void put_merged(VfJsonWriter *writer, VfArena *arena, const VfList *layers,
                       const char *const *leading);

static void put_member(VfJsonWriter *writer, VfArena *arena, const char *token,
                       const VfList *layers)
{
    vf_json_spelled_key(writer, token, strlen(token));
    put_merged(writer, arena, layers, NULL);
}

/* Two runtimes may escape the same text differently. */
static const char *respell(VfArena *arena, const char *token, size_t length)
{
    g_autoptr(GString) bytes = g_string_new("");
    g_autoptr(GString) spelled = g_string_new("");
    vf_json_unquote(bytes, token, length);
    vf_json_quote(spelled, bytes->str, bytes->len);
    return vf_arena_strdup(arena, spelled->str);
}

static void put_merged_objects(VfJsonWriter *writer, VfArena *arena, const VfList *layers,
                               const char *const *leading)
{
    guint first = layers->len;
    while (first > 0 && ((const VfJson *)layers->at[first - 1])->type == VF_JSON_OBJECT)
        first--;
    g_autoptr(GTree) members = g_tree_new((GCompareFunc)strcmp);
    for (guint i = first; i < layers->len; i++) {
        const VfJson *layer = layers->at[i];
        VF_JSON_EACH (member, layer) {
            const char *key = respell(arena, member->key, member->key_length);
            VfList *values = g_tree_lookup(members, key);
            if (!values)
                g_tree_insert(members, (char *)key, values = VF_NEW(arena, VfList));
            vf_list_push(arena, values, member);
        }
    }
    vf_json_open(writer, '{');
    for (; leading && *leading; leading++) {
        const char *key = vf_arena_printf(arena, "\"%s\"", *leading);
        put_member(writer, arena, key, g_tree_lookup(members, key));
        g_tree_remove(members, key);
    }
    for (GTreeNode *node = g_tree_node_first(members); node; node = g_tree_node_next(node))
        put_member(writer, arena, g_tree_node_key(node), g_tree_node_value(node));
    vf_json_close(writer, '}');
}

/* Objects merge, with the `leading` keys first and the others sorted. Otherwise the last wins. */
static void put_merged(VfJsonWriter *writer, VfArena *arena, const VfList *layers,
                       const char *const *leading)
{
    const VfJson *last = layers->at[layers->len - 1];
    if (last->type == VF_JSON_OBJECT) {
        put_merged_objects(writer, arena, layers, leading);
    } else if (last->type == VF_JSON_ARRAY) {
        vf_json_open(writer, '[');
        VF_JSON_EACH (item, last)
            put_merged(writer, arena, &(VfList){(void *[]){(void *)item}, 1, 1}, NULL);
        vf_json_close(writer, ']');
    } else if (last->type == VF_JSON_STRING) {
        const char *token = respell(arena, last->text, last->length);
        vf_json_put_spelled(writer, token, strlen(token));
    } else {
        vf_json_put_value(writer, last);
    }
}

static const char *find_flaw(VfArena *arena, const VfJson *report)
{
    if (report->type != VF_JSON_OBJECT)
        return "it must be a JSON object";
    const VfJson *end = vf_json_get(report, "end");
    const char *kind = vf_json_string(arena, vf_json_get(end, "kind"));
    if (end && !(kind && g_strv_contains(ENDINGS, kind)))
        return "end.kind must be success, error, trap, exhaustion or exit";
    return NULL;
}

static bool add_layer(VfArena *arena, VfList *layers, const GString *text, GError **error)
{
    const char *kept = vf_arena_strndup(arena, text->str, text->len);
    const VfJson *layer = vf_json_parse(arena, kept, text->len, error);
    if (!layer)
        return false;
    const char *flaw = find_flaw(arena, layer);
    if (flaw)
        g_set_error_literal(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, flaw);
    vf_list_push(arena, layers, layer);
    return !flaw;
}

static bool add_report(VfArena *arena, VfList *layers, const char *scratch, GError **error)
{
    const char *path = vf_arena_printf(arena, "%s/" VF_REPORT_NAME, scratch);
    if (access(path, F_OK) != 0)
        return true;
    g_autoptr(GString) report = vf_read_file(path, VF_MAX_WRITTEN, error);
    if (report)
        vf_world_hide_path(report, scratch);
    if (report && add_layer(arena, layers, report, error))
        return true;
    g_prefix_error(error, "the report in $VERDICTFS_EXEC_REPORT: ");
    return false;
}

GString *vf_record_make(const VfRun *run, const char *scratch, const GString *c_report,
                        GError **error)
{
    if (run->flooded) {
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_FAILED, "it printed more than %d MiB",
                    VF_MAX_WRITTEN >> 20);
        return NULL;
    }
    g_autoptr(VfArena) arena = vf_arena_new();
    g_autoptr(GString) seen = g_string_new("");
    VfList layers = {0};
    if (!put_observations(&(VfJsonWriter){seen, true}, run, scratch, error) ||
        !add_layer(arena, &layers, seen, error) ||
        (c_report && !add_layer(arena, &layers, c_report, error)) ||
        !add_report(arena, &layers, scratch, error))
        return NULL;
    GString *record = g_string_new("");
    put_merged(&(VfJsonWriter){record}, arena, &layers, FIELDS);
    return record;
}
