/* A case's parts as files. They exist only while a command runs, in a folder beside its scratch
 * folder, so they are neither observed as inputs nor captured as output. */
#include "runner.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

static bool names_part(const VfJob *job, const VfCasePart *part)
{
    g_autofree char *variable = g_strconcat(VF_VAR_CASE, part->group, "}", NULL);
    if (vf_side_has_variable(job->config, variable))
        return true;

    bool is_entry = part == &job->fixture->test_case->parts[0];
    return is_entry && (vf_side_has_variable(job->config, VF_VAR_ENTRY) ||
                        vf_side_has_variable(job->config, VF_VAR_FIXTURE) ||
                        vf_side_has_variable(job->config, VF_VAR_STEM));
}

/* A side may reach any part through another's folder. But it gets the expected output only if it
 * asks, so that `bless` reruns nothing. */
static bool is_given(const VfJob *job, const VfCasePart *part)
{
    if (job->kind == VF_JOB_SIDE && !vf_case_part_holds_expected(job->fixture->test_case, part))
        return true;
    return names_part(job, part);
}

/* A directive may stand in the case outside of any group. */
static void add_directives(GPtrArray *files, const VfJob *job)
{
    const VfSideConfig *config = job->config;
    const char *const texts[] = {config->command, config->stdin_path, config->workdir};
    VfFileInfo info = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autofree char *expanded = vf_expand_path(texts[i] ? texts[i] : "", job->fixture, NULL);
        vf_hash_add_string(&info.state, expanded);
    }
    vf_inputs_add(files, VF_BASE_LABEL, VF_QUERY_CONTENTS, "the case's directives", info);
}

void vf_add_case_files(VfJob *job)
{
    const VfCase *test_case = job->fixture->test_case;
    GPtrArray *files = vf_inputs_new();
    for (guint i = 0; i < test_case->part_count; i++) {
        const VfCasePart *part = &test_case->parts[i];
        if (!is_given(job, part))
            continue;

        g_autofree char *path = vf_case_part_path(part, /*scratch=*/NULL);
        VfFileInfo info = {.type = VF_FILE, .state = vf_hash(part->text, part->length)};
        vf_inputs_add(files, VF_BASE_LABEL, VF_QUERY_CONTENTS, path, info);
    }

    if (vf_side_has_variable(job->config, VF_VAR_DIRECTIVE))
        add_directives(files, job);

    g_ptr_array_unref(job->source.files);
    job->source.files = files;
    job->source.state = vf_inputs_id(files);
}

GPtrArray *vf_other_case_files(const VfJob *job, const char *scratch)
{
    const VfCase *test_case = job->fixture->test_case;
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 1; i < test_case->part_count; i++)
        if (is_given(job, &test_case->parts[i]))
            g_ptr_array_add(paths, vf_case_part_path(&test_case->parts[i], scratch));
    return paths;
}

static bool write_part(const VfCasePart *part, const char *scratch, GError **error)
{
    g_autofree char *path = vf_case_part_path(part, scratch);
    VF_AUTO_FD int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (fd < 0 || !vf_write_all(fd, part->text, part->length))
        return vf_fail_errno(error, "can't write the case to %s", path);
    return true;
}

bool vf_write_case_files(const VfJob *job, const char *scratch, GError **error)
{
    const VfCase *test_case = job->fixture->test_case;
    if (!test_case)
        return true;

    /* It is used again along with the scratch folder. */
    g_autofree char *folder = vf_case_folder(scratch);
    if (mkdir(folder, 0700) != 0 && errno != EEXIST)
        return vf_fail_errno(error, "can't make the folder %s", folder);

    for (guint i = 0; i < test_case->part_count; i++) {
        const VfCasePart *part = &test_case->parts[i];
        if (is_given(job, part) && !write_part(part, scratch, error))
            return false;
    }
    return true;
}

void vf_remove_case_files(const VfJob *job, const char *scratch)
{
    if (!job->fixture->test_case)
        return;

    g_autofree char *folder = vf_case_folder(scratch);
    vf_empty_folder(folder);
}

bool vf_has_opened_case(const VfJob *job, VfTrace *trace, const char *scratch)
{
    const VfCase *test_case = job->fixture->test_case;
    for (guint i = 0; i < test_case->part_count; i++) {
        g_autofree char *path = vf_case_part_path(&test_case->parts[i], scratch);
        if (vf_trace_has_opened(trace, path))
            return true;
    }
    return false;
}

/* In place, which works as `new` is the shorter. The text may hold NULs. */
static void replace_all(GString *text, const char *old, const char *new)
{
    char *kept_end = text->str;
    const char *rest = text->str;
    const char *end = text->str + text->len;
    for (;;) {
        const char *found = memmem(rest, end - rest, old, strlen(old));
        size_t length = (found ? found : end) - rest;
        if (kept_end != rest)
            memmove(kept_end, rest, length);
        kept_end += length;
        if (!found)
            break;

        kept_end = mempcpy(kept_end, new, strlen(new));
        rest = found + strlen(old);
    }
    g_string_truncate(text, kept_end - text->str);
}

void vf_mask_case_folder(const VfJob *job, const char *scratch, GString *text)
{
    if (!job->fixture->test_case || !text)
        return;

    g_autofree char *folder = vf_case_folder(scratch);

    /* Some tools give paths from their working directory. Either spelling may end in the other. */
    g_autofree char *relative = vf_path_relative(folder, job->fixture->config->folder);
    bool is_relative_longer = strlen(relative) > strlen(folder);
    replace_all(text, is_relative_longer ? relative : folder, VF_CASE_FOLDER);
    replace_all(text, is_relative_longer ? folder : relative, VF_CASE_FOLDER);
}

/* As the format of the shell's printf. */
static void append_format(GString *out, const VfCasePart *part)
{
    g_string_append_c(out, '\'');
    for (size_t i = 0; i < part->length; i++) {
        unsigned char byte = part->text[i];
        bool is_option = i == 0 && byte == '-';
        if (byte == '\n')
            g_string_append(out, "\\n");
        else if (byte == '%' || byte == '\\')
            g_string_append_printf(out, "%c%c", byte, byte);
        else if (byte == '\'' || is_option || !g_ascii_isprint(byte))
            g_string_append_printf(out, "\\%03o", byte);
        else
            g_string_append_c(out, (char)byte);
    }
    g_string_append_c(out, '\'');
}

void vf_append_case_commands(GString *out, const VfJob *job)
{
    const VfCase *test_case = job->fixture->test_case;
    if (!test_case)
        return;

    g_string_append(out, " mkdir \"$tmp\"" VF_CASE_FOLDER_SUFFIX " &&");
    for (guint i = 0; i < test_case->part_count; i++) {
        const VfCasePart *part = &test_case->parts[i];
        if (!is_given(job, part))
            continue;

        g_autofree char *path = vf_case_part_path(part, "\"$tmp\"");
        g_string_append(out, " printf ");
        append_format(out, part);
        g_string_append_printf(out, " >%s &&", path);
    }
}
