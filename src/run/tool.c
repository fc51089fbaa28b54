/* Works out what a side's command stands for, once for all the fixtures that share it. */
#include "runner.h"

#include <string.h>
#include <unistd.h>

static void clear_tool(void *data)
{
    VfTool *tool = data;
    g_free(tool->program);
    g_strfreev(tool->environment);
    g_ptr_array_unref(tool->parts);
}

void vf_tool_unref(VfTool *tool)
{
    g_atomic_rc_box_release_full(tool, clear_tool);
}

static void add_label(VfTool *tool, const char *label, VfHash state)
{
    vf_inputs_add(tool->parts, VF_BASE_LABEL, VF_QUERY_CONTENTS, label,
                  (VfFileInfo){.state = state});
}

static bool try_program(VfRunner *runner, VfTool *tool, const char *work, const char *folder,
                        const char *name)
{
    g_autofree char *spelled = vf_path_join(folder, name);
    g_autofree char *path = *spelled == '/' ? g_strdup(spelled) : vf_path_join(work, spelled);
    VfFileInfo look = vf_disk_query(runner->disk, VF_QUERY_CONTENTS, path, &tool->generation);
    if (!strchr(name, '/') && (look.type != VF_FILE || access(path, X_OK) != 0))
        return false;
    g_autofree char *label = g_strconcat("the program ", name, NULL);
    add_label(tool, label, look.state);
    tool->program = g_steal_pointer(&path);
    return true;
}

static bool is_bundled(const char *name)
{
    return g_str_has_prefix(name, "verdictfs") || g_str_equal(name, "sprig");
}

static void find_program(VfRunner *runner, VfTool *tool, const char *work, const char *name)
{
    if (strchr(name, '/')) {
        try_program(runner, tool, work, "", name);
        return;
    }
    if (is_bundled(name) && try_program(runner, tool, work, runner->folders.bin, name))
        return;
    g_auto(GStrv) folders = g_strsplit(g_environ_getenv(tool->environment, "PATH"), ":", -1);
    for (char **folder = folders; *folder && !try_program(runner, tool, work, *folder, name);)
        folder++;
}

static void add_command(VfTool *tool, const VfSideConfig *config, VfSide side)
{
    VfHash command = {{side, config->is_text}};
    for (guint i = 0; i < config->words.len; i++)
        vf_hash_add_string(&command, config->words.at[i]);
    add_label(tool, "the command", command);
}

static void add_variables(const VfRunner *runner, VfTool *tool)
{
    for (char **variable = tool->environment; *variable; variable++) {
        const char *equals = strchr(*variable, '=');
        g_autofree char *label = g_strdup_printf("$%.*s", (int)(equals - *variable), *variable);
        add_label(tool, label, vf_portable_value(runner, equals + 1));
    }
}

static VfTool *make_tool(VfRunner *runner, const VfFixture *fixture, VfSide side)
{
    const VfSideConfig *config = &fixture->config->sides[side];
    const char *work = fixture->config->folder;
    VfTool *tool = g_atomic_rc_box_new0(VfTool);
    tool->generation = vf_disk_begin(runner->disk);
    tool->parts = vf_inputs_new();
    tool->environment = vf_side_environment(runner, config);
    add_command(tool, config, side);
    g_autofree char *name = vf_fill_word(config->words.at[0], fixture, NULL);
    find_program(runner, tool, work, name);
    add_variables(runner, tool);
    add_label(tool, "the set of resource limits and the umask", vf_inherited_limits(runner));
    for (guint i = 0; i < config->inputs.len; i++) {
        g_autofree char *word = vf_fill_word(config->inputs.at[i], fixture, NULL);
        vf_add_declared(runner, work, word, tool->parts, &tool->generation);
    }
    tool->key = vf_inputs_id(tool->parts);
    return tool;
}

static bool varies_by_fixture(const VfSideConfig *config)
{
    for (guint i = 0; i < config->inputs.len; i++)
        if (strchr(config->inputs.at[i], '{'))
            return true;
    return strchr(config->words.at[0], '{');
}

static VfTool *recall_tool(VfRunner *runner, const VfSideConfig *config)
{
    VF_LOCK_TO_END_OF_BLOCK(&runner->lock);
    VfTool *tool = g_hash_table_lookup(runner->tools, config);
    return tool && vf_disk_unchanged(runner->disk, tool->generation) ? g_atomic_rc_box_acquire(tool)
                                                                     : NULL;
}

VfTool *vf_tool_get(VfRunner *runner, const VfFixture *fixture, VfSide side)
{
    const VfSideConfig *config = &fixture->config->sides[side];
    VfTool *tool = recall_tool(runner, config);
    if (tool)
        return tool;
    tool = make_tool(runner, fixture, side);
    if (varies_by_fixture(config))
        return tool;
    VF_LOCK_TO_END_OF_BLOCK(&runner->lock);
    g_hash_table_replace(runner->tools, (void *)config, g_atomic_rc_box_acquire(tool));
    return tool;
}
