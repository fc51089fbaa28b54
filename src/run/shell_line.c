/* A side's run as one line for a shell, so that a person can repeat it. */
#include "runner.h"

#include <string.h>

static void append_word(GString *out, const char *word)
{
    g_string_append_c(out, ' ');
    vf_text_append_shell_word(out, word);
}

/* Spells each `marker` in the word as the shell variable that holds the temporary folder. */
static void append_argument(GString *out, const char *word, const char *marker)
{
    if (!strstr(word, marker)) {
        append_word(out, word);
        return;
    }

    g_string_append_c(out, ' ');
    g_auto(GStrv) parts = g_strsplit(word, marker, -1);
    for (char **part = parts; *part; part++) {
        if (part != parts)
            g_string_append(out, "\"$tmp\"");
        if (**part)
            vf_text_append_shell_word(out, *part);
    }
}

/* What is inherited is named and not spelled out, since it may be long, or a secret. */
static void append_variable(GString *out, const char *variable, const VfFolders *folders)
{
    const char *equals = strchr(variable, '=');
    g_autofree char *name = g_strndup(variable, equals - variable);
    const char *value = equals + 1;
    const char *ours = g_getenv(name);
    bool is_shell_name = g_regex_match_simple("^[A-Za-z_][A-Za-z0-9_]*\\z", name, G_REGEX_RAW, 0);
    if (!ours || !is_shell_name) {
        append_word(out, variable);
        return;
    }

    g_autofree char *after_drivers = g_strconcat(folders->bin, ":", ours, NULL);
    if (g_str_equal(value, ours)) {
        g_string_append_printf(out, " %s=\"$%s\"", name, name);
    } else if (g_str_equal(value, after_drivers)) {
        g_string_append_printf(out, " %s=", name);
        vf_text_append_shell_word(out, folders->bin);
        g_string_append_printf(out, ":\"$%s\"", name);
    } else {
        append_word(out, variable);
    }
}

static void append_environment(GString *out, const VfRunner *runner, const VfJob *job)
{
    g_string_append(out, " env -i");
    for (char **variable = job->tool->environment; *variable; variable++)
        append_variable(out, *variable, &runner->folders);

    g_string_append(out, " TMPDIR=\"$tmp\" VERDICTFS_NOTES=\"$tmp.notes\" VERDICTFS_MEMO=");
    if (runner->folders.memo)
        vf_text_append_shell_word(out, runner->folders.memo);
    else
        g_string_append(out, "\"$tmp\"");
}

static void append_input(GString *out, const VfJob *job, const char *marker)
{
    g_autofree char *name = vf_job_stdin_path(job, marker);
    g_autofree char *file = name ? vf_path_from(job->fixture->config->folder, name) : NULL;

    g_string_append(out, " <");
    if (file && g_str_has_prefix(file, marker))
        append_argument(out, file, marker);
    else if (file && g_file_test(file, G_FILE_TEST_EXISTS))
        vf_text_append_shell_word(out, file);
    else
        g_string_append(out, "/dev/null");
}

char *vf_side_shell_line(VfRunner *runner, const VfFixture *fixture, VfSide side)
{
    g_auto(VfSource) source = vf_source_read(runner, fixture);
    g_auto(VfJob) job = vf_job_plan(runner, fixture, side, &source);

    /* No word of a config or name of a fixture holds this. Like the real folder, it is absolute. */
    g_autofree char *unique = g_uuid_string_random();
    g_autofree char *marker = g_strconcat("/", unique, NULL);
    g_auto(GStrv) words = vf_command_words(&job, marker);
    g_autofree char *workdir = vf_job_workdir(&job, marker);

    GString *out = g_string_new("(cd");
    append_word(out, fixture->config->folder);
    g_string_append(out, " && tmp=$(mktemp -d) &&");
    vf_append_case_commands(out, &job);
    if (workdir) {
        g_string_append(out, " cd");
        append_argument(out, workdir, marker);
        g_string_append(out, " &&");
    }
    if (job.config->memory > 0)
        g_string_append_printf(out, " ulimit -d %" G_GINT64_FORMAT " &&", job.config->memory >> 10);
    append_environment(out, runner, &job);

    /* A program's path is from the config's folder. */
    const char *program = words[0];
    if (workdir && strchr(program, '/') && job.tool->program)
        program = job.tool->program;

    /* `env` would take such a program for a variable. */
    if (strchr(program, '='))
        g_string_append(out, " sh -c 'exec \"$@\"' -");
    append_argument(out, program, marker);
    for (char **word = words + 1; *word; word++)
        append_argument(out, *word, marker);

    append_input(out, &job, marker);
    g_string_append_c(out, ')');
    return g_string_free(out, FALSE);
}
