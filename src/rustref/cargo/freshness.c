/* Cargo rebuilds a dependency only if a source is newer than the product, and a vendored one never.
 * So beside each product we keep a hash of the sources that it was made from. To read them also
 * makes them inputs of every run, whether or not that run built anything. */
#include "internal.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void hash_path(const Cargo *cargo, VfHash *hash, const char *path);

/* As cargo does, this leaves out hidden files, other packages and folders of build products. */
static bool is_package_content(const char *path, const char *name)
{
    g_autofree char *cache_tag = vf_path_join(path, "CACHEDIR.TAG");
    g_autofree char *manifest = vf_path_join(path, "Cargo.toml");
    if (name[0] == '.' || access(cache_tag, F_OK) == 0 || access(manifest, F_OK) == 0)
        return false;

    bool may_loop =
        g_file_test(path, G_FILE_TEST_IS_SYMLINK) && g_file_test(path, G_FILE_TEST_IS_DIR);
    return !may_loop;
}

static void hash_folder(const Cargo *cargo, VfHash *hash, const char *path)
{
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    if (!folder)
        return;

    g_autoptr(GPtrArray) children = g_ptr_array_new();
    for (const char *name = g_dir_read_name(folder); name; name = g_dir_read_name(folder)) {
        char *child = vf_arena_printf(cargo->arena, "%s/%s", path, name);
        if (is_package_content(child, name))
            g_ptr_array_add(children, child);
    }

    g_ptr_array_sort(children, vf_text_compare);
    for (guint i = 0; i < children->len; i++)
        hash_path(cargo, hash, children->pdata[i]);
}

static void hash_path(const Cargo *cargo, VfHash *hash, const char *path)
{
    vf_hash_add_string(hash, path);
    if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
        hash_folder(cargo, hash, path);
        return;
    }

    if (!vf_path_below(path, cargo->build_folder))
        vf_list_push(cargo->arena, cargo->inputs, path);
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return;

    VF_AUTO_FD int fd = open(path, O_RDONLY | O_CLOEXEC);
    VfHash contents = {0};
    if (fd >= 0 && vf_hash_fd(fd, &contents))
        vf_hash_add(hash, &contents, sizeof contents);
}

static const char *resolve(VfArena *arena, const char *path, const char *folder)
{
    return g_path_is_absolute(path) ? vf_arena_strdup(arena, path)
                                    : vf_arena_printf(arena, "%s/%s", folder, path);
}

static GStrv read_lines(const char *path)
{
    g_autoptr(GString) text = vf_read_file(path, MAX_CARGO_FILE_SIZE, NULL);
    return g_strsplit(text ? text->str : "", "\n", -1);
}

/* The file `PRODUCT.SUFFIX` holds the product's time, which tells one build of it from the next,
 * and the hash of the sources when we first saw that build. */
static bool remove_if_stale(VfArena *arena, const char *product, const char *suffix, VfHash sources)
{
    struct stat status;
    if (stat(product, &status) != 0)
        return false;

    const char *path = vf_arena_printf(arena, "%s.%s", product, suffix);
    const char *build = vf_arena_printf(arena, "%lld.%ld ", (long long)status.st_mtim.tv_sec,
                                        status.st_mtim.tv_nsec);
    VfHashText digits = vf_hash_text(sources);
    const char *now = vf_arena_printf(arena, "%s%s", build, digits.text);

    g_autoptr(GString) before = vf_read_file(path, MAX_CARGO_FILE_SIZE, NULL);
    if (!before || !g_str_has_prefix(before->str, build)) {
        vf_replace_file(path, now, strlen(now), NULL);
        return false;
    }
    if (g_str_equal(before->str, now))
        return false;

    unlink(product);
    return true;
}

/* The file that rustc wrote. That is `deps/libNAME-HASH.rmeta` for a library. For a
 * build script cargo names a link, `PACKAGE-HASH/build-script-build`, to `NAME-HASH` beside it. */
static const char *find_product(VfArena *arena, const VfJson *artifact)
{
    const VfJson *files = vf_json_get(artifact, "filenames");
    const char *file = vf_json_string(arena, files ? files->first : NULL);
    const VfJson *target = vf_json_get(artifact, "target");
    if (!file || !cargo_list_has(vf_json_get(target, "kind"), "custom-build"))
        return file;

    g_autofree char *folder = g_path_get_dirname(file);
    g_autofree char *name = g_strdelimit(g_path_get_basename(file), "-", '_');
    const char *suffix = strrchr(folder, '-');
    return suffix ? vf_arena_printf(arena, "%s/%s%s", folder, name, suffix) : file;
}

/* `libNAME-HASH.rmeta` has its sources listed in `NAME-HASH.d`. */
static const char *find_dep_info(VfArena *arena, const char *product)
{
    g_autofree char *folder = g_path_get_dirname(product);
    const char *name = strrchr(product, '/') + 1;
    if (g_str_has_prefix(name, "lib"))
        name += strlen("lib");
    return vf_arena_printf(arena, "%s/%.*s.d", folder, (int)strcspn(name, "."), name);
}

static const char *text_of(VfArena *arena, const VfJson *message, const char *key)
{
    const char *text = vf_json_string(arena, vf_json_get(message, key));
    return text ? text : "";
}

/* A dep-info file is a makefile, with an empty rule for each source: `src/a\ b.rs:`. */
static bool check_artifact(const Cargo *cargo, const VfJson *artifact)
{
    VfArena *arena = cargo->arena;
    const char *product = find_product(arena, artifact);
    if (!product)
        return false;

    VfHash sources = {0};
    g_auto(GStrv) lines = read_lines(find_dep_info(arena, product));
    for (char **line = lines; *line; line++) {
        if (**line == '#' || !g_str_has_suffix(*line, ":"))
            continue;

        g_autoptr(GString) source = g_string_new_len(*line, (gssize)strlen(*line) - 1);
        g_string_replace(source, "\\ ", " ", 0);
        hash_path(cargo, &sources, resolve(arena, source->str, cargo->workspace_folder));
    }
    return remove_if_stale(arena, product, "sources", sources);
}

static bool has_procedural_macro(VfList messages)
{
    for (guint i = 0; i < messages.len; i++) {
        const VfJson *target = vf_json_get(messages.at[i], "target");
        if (cargo_list_has(vf_json_get(target, "kind"), "proc-macro"))
            return true;
    }
    return false;
}

/* Nothing lists the files that a procedural macro reads. They are most likely in the package that
 * calls it, and only a package on a path is edited. */
static bool check_package_folder(const Cargo *cargo, const VfJson *artifact)
{
    VfArena *arena = cargo->arena;
    const char *product = find_product(arena, artifact);
    if (!product || !strstr(text_of(arena, artifact, "package_id"), "path+"))
        return false;

    VfHash files = {0};
    g_autofree char *package = g_path_get_dirname(text_of(arena, artifact, "manifest_path"));
    hash_folder(cargo, &files, package);
    return remove_if_stale(arena, product, "package", files);
}

/* The manifest is named by the message about compiling the script, which comes earlier. */
static char *find_package_folder(VfArena *arena, VfList messages, const char *package_id)
{
    for (guint i = 0; i < messages.len; i++) {
        const char *manifest = text_of(arena, messages.at[i], "manifest_path");
        if (*manifest && g_str_equal(text_of(arena, messages.at[i], "package_id"), package_id))
            return g_path_get_dirname(manifest);
    }
    return NULL;
}

/* A build script depends on the paths that it names, or on its whole package if it names neither
 * paths nor variables. Cargo keeps what it printed in `output`, beside its OUT_DIR. */
static bool check_script_run(const Cargo *cargo, const VfJson *run, VfList messages)
{
    VfArena *arena = cargo->arena;
    g_autofree char *package =
        find_package_folder(arena, messages, text_of(arena, run, "package_id"));
    if (!package)
        return false;

    g_autofree char *folder = g_path_get_dirname(text_of(arena, run, "out_dir"));
    const char *product = vf_arena_printf(arena, "%s/output", folder);

    VfHash sources = {0};
    bool names_its_inputs = false;
    g_auto(GStrv) lines = read_lines(product);
    for (char **line = lines; *line; line++) {
        if (vf_is_one_of(*line, "cargo:rerun-if-* cargo::rerun-if-*"))
            names_its_inputs = true;
        if (vf_is_one_of(*line, "cargo:rerun-if-changed=* cargo::rerun-if-changed=*"))
            hash_path(cargo, &sources, resolve(arena, strchr(*line, '=') + 1, package));
    }
    if (!names_its_inputs)
        hash_folder(cargo, &sources, package);
    return remove_if_stale(arena, product, "sources", sources);
}

bool cargo_remove_stale_products(const Cargo *cargo, VfList messages)
{
    bool runs_macros = has_procedural_macro(messages);
    bool has_removed = false;
    for (guint i = 0; i < messages.len; i++) {
        const VfJson *message = messages.at[i];
        const char *reason = text_of(cargo->arena, message, "reason");
        const char *manifest = text_of(cargo->arena, message, "manifest_path");
        if (*manifest && !vf_path_below(manifest, cargo->build_folder))
            vf_list_push(cargo->arena, cargo->inputs, manifest);

        if (g_str_equal(reason, "compiler-artifact")) {
            has_removed |= check_artifact(cargo, message);
            if (runs_macros)
                has_removed |= check_package_folder(cargo, message);
        } else if (g_str_equal(reason, "build-script-executed")) {
            has_removed |= check_script_run(cargo, message, messages);
        }
    }
    return has_removed;
}
