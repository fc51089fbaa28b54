#include "world.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    STACK_SIZE = 8 << 20
};

void vf_run_free(VfRun *run)
{
    vf_string_free(run->out);
    vf_string_free(run->err);
    g_free(run);
}

static bool copy_tree(const char *from, const char *to, GError **error)
{
    struct stat status;
    if (stat(from, &status) != 0)
        return vf_fail_errno(error, "%s", from);
    if (!S_ISDIR(status.st_mode)) {
        g_autoptr(GString) bytes = vf_read_file(from, VF_MAX_WRITTEN, error);
        return bytes &&
               g_file_set_contents_full(to, bytes->str, bytes->len, G_FILE_SET_CONTENTS_NONE,
                                        status.st_mode & S_IXUSR ? 0755 : 0644, error);
    }
    g_autoptr(GDir) folder = g_dir_open(from, 0, error);
    if (!folder)
        return false;
    if (mkdir(to, 0755) != 0)
        return vf_fail_errno(error, "%s", to);
    for (const char *name; (name = g_dir_read_name(folder));) {
        g_autofree char *source = vf_path_join(from, name);
        g_autofree char *target = vf_path_join(to, name);
        if (!copy_tree(source, target, error))
            return false;
    }
    return true;
}

static bool make_world(const VfLaunch *launch, const char *world, GError **error)
{
    g_autofree char *seed = g_strconcat(launch->fixture, ".world", NULL);
    vf_remove_tree(world);
    if (g_file_test(seed, G_FILE_TEST_IS_DIR))
        return copy_tree(seed, world, error);
    return mkdir(world, 0755) == 0 || vf_fail_errno(error, "%s", world);
}

/* Always a regular file, whose offset then tells how much was read. */
static int open_input(const VfLaunch *launch, GError **error)
{
    g_autofree char *given = g_strconcat(launch->fixture, ".stdin", NULL);
    g_autofree char *copy = vf_path_join(launch->scratch, "stdin");
    if (access(given, F_OK) == 0 && !copy_tree(given, copy, error))
        return -1;
    int fd = open(copy, O_RDONLY | O_CREAT | O_CLOEXEC, 0644);
    if (fd < 0)
        vf_fail_errno(error, "%s", given);
    return fd;
}

static char **make_environment(const char *scratch, const char *world)
{
    char **names = g_environ_unsetenv(g_get_environ(), "VERDICTFS_NOTES");
    g_autofree char *report = vf_path_join(scratch, VF_REPORT_NAME);
    g_autofree char *temporary = vf_path_join(scratch, "tmp");
    mkdir(temporary, 0700);
    names = g_environ_setenv(names, "VERDICTFS_EXEC_REPORT", report, TRUE);
    names = g_environ_setenv(names, "TMPDIR", temporary, TRUE);
    return g_environ_setenv(names, "PWD", world, TRUE);
}

static void set_limits(void *unused G_GNUC_UNUSED)
{
    struct rlimit stack;
    getrlimit(RLIMIT_STACK, &stack);
    stack.rlim_cur = MIN(stack.rlim_max, STACK_SIZE);
    setrlimit(RLIMIT_STACK, &stack);
    /* A core file would land in the world. */
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    umask(022);
}

static void collect_output(VfRun *run, int out, int err)
{
    struct pollfd pipes[] = {{out, POLLIN}, {err, POLLIN}};
    GString *streams[] = {run->out, run->err};
    while ((pipes[0].fd >= 0 || pipes[1].fd >= 0) && !run->flooded) {
        if (poll(pipes, 2, -1) < 0)
            continue;
        for (int i = 0; i < 2; i++) {
            if (!pipes[i].revents)
                continue;
            char buffer[1 << 16];
            ssize_t length = read(pipes[i].fd, buffer, sizeof buffer);
            if (length > 0)
                g_string_append_len(streams[i], buffer, length);
            else if (length == 0 || errno != EINTR)
                pipes[i].fd = -1;
            run->flooded |= streams[i]->len > VF_MAX_WRITTEN;
        }
    }
}

VfRun *vf_world_run(const VfLaunch *launch, GError **error)
{
    g_autofree char *world = vf_path_join(launch->scratch, "world");
    if (!make_world(launch, world, error))
        return NULL;
    VF_AUTO_FD int input = open_input(launch, error);
    if (input < 0)
        return NULL;

    g_auto(GStrv) environment = make_environment(launch->scratch, world);
    g_autoptr(GPtrArray) words = g_ptr_array_new_null_terminated(0, NULL, TRUE);
    g_ptr_array_add(words, (char *)launch->program);
    for (const char *const *word = launch->argv; *word; word++)
        g_ptr_array_add(words, (char *)*word);

    /* vf_process_run opens the input itself, and we need its offset. */
    VF_AUTO_FD int out = -1;
    VF_AUTO_FD int err = -1;
    GPid pid;
    if (!g_spawn_async_with_pipes_and_fds(
            world, (const char *const *)words->pdata, (const char *const *)environment,
            G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_FILE_AND_ARGV_ZERO, set_limits, NULL, input, -1, -1,
            NULL, NULL, 0, &pid, NULL, &out, &err, error))
        return NULL;

    VfRun *run = g_new(VfRun, 1);
    *run = (VfRun){g_string_new(""), g_string_new("")};
    collect_output(run, out, err);
    if (run->flooded)
        kill(pid, SIGKILL);
    while (waitpid(pid, &run->status, 0) < 0 && errno == EINTR)
        continue;
    run->input_consumed = lseek(input, 0, SEEK_CUR);
    vf_world_hide_path(run->out, launch->scratch);
    vf_world_hide_path(run->err, launch->scratch);
    return run;
}

void vf_world_hide_path(GString *bytes, const char *scratch)
{
    g_autoptr(GString) hidden = g_string_new("");
    const char *rest = bytes->str, *end = rest + bytes->len;
    size_t length = strlen(scratch);
    for (const char *at; (at = memmem(rest, end - rest, scratch, length)); rest = at + length)
        g_string_append(g_string_append_len(hidden, rest, at - rest), "$SCRATCH");
    g_string_append_len(hidden, rest, end - rest);
    g_string_append_len(g_string_truncate(bytes, 0), hidden->str, hidden->len);
}

typedef struct {
    VfJsonWriter *writer;
    const char *scratch;
    size_t budget;
} Walk;

static bool put_content(Walk *walk, const char *path, mode_t mode, GError **error)
{
    /* The program may have taken our rights away. */
    chmod(path, 0600);
    g_autoptr(GString) bytes = vf_read_file(path, walk->budget, error);
    if (!bytes)
        return false;
    walk->budget -= bytes->len;
    vf_world_hide_path(bytes, walk->scratch);
    vf_json_member(walk->writer, "kind", mode & S_IXUSR ? "executable" : "file");
    vf_json_key(walk->writer, "lines");
    vf_json_put_lines(walk->writer, bytes->str, bytes->len);
    return true;
}

static bool put_folder(Walk *walk, const char *folder, const char *prefix, GError **error)
{
    chmod(folder, 0700);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, error);
    if (!listing)
        return false;
    for (const char *name; (name = g_dir_read_name(listing));) {
        g_autofree char *path = vf_path_join(folder, name);
        g_autofree char *shown = vf_path_join(prefix, name);
        struct stat status;
        if (lstat(path, &status) != 0)
            return vf_fail_errno(error, "%s", shown);
        vf_json_key(walk->writer, shown);
        vf_json_open(walk->writer, '{');
        if (S_ISLNK(status.st_mode)) {
            g_autofree char *text = g_file_read_link(path, NULL);
            g_autoptr(GString) target = g_string_new(text);
            vf_world_hide_path(target, walk->scratch);
            vf_json_member(walk->writer, "kind", "link");
            vf_json_member(walk->writer, "target", target->str);
        } else if (!S_ISREG(status.st_mode)) {
            vf_json_member(walk->writer, "kind", S_ISDIR(status.st_mode) ? "folder" : "special");
        } else if (!put_content(walk, path, status.st_mode, error)) {
            return false;
        }
        vf_json_close(walk->writer, '}');
        if (S_ISDIR(status.st_mode) && !put_folder(walk, path, shown, error))
            return false;
    }
    return true;
}

bool vf_world_put_files(VfJsonWriter *writer, const char *scratch, GError **error)
{
    g_autofree char *world = vf_path_join(scratch, "world");
    vf_json_open(writer, '{');
    if (!put_folder(&(Walk){writer, scratch, VF_MAX_WRITTEN}, world, "", error))
        return false;
    vf_json_close(writer, '}');
    return true;
}
