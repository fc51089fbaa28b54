/* Finds out, for `init`, which files of a folder are fixtures and which go with them. */
#include "cli.h"

#include <string.h>

#define OUTPUT_EXTENSIONS                                                                          \
    ".out .expected .exp .expect .stdout .output .expected_output .reference_output .golden .ok "  \
    ".result .ref"
#define INPUT_EXTENSIONS ".in .stdin .input"
#define OTHER_EXTENSIONS ".md .stderr .toml .lock"

/* The file's extension with its dot, or NULL if the file can hardly be a fixture. */
static const char *fixture_extension(const char *path)
{
    const char *dot = strrchr(path, '.');
    if (!dot)
        return NULL;

    size_t length = strspn(dot + 1, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_+");
    if (length == 0 || length < strlen(dot + 1))
        return NULL;
    if (vf_is_one_of(dot, OUTPUT_EXTENSIONS " " OTHER_EXTENSIONS))
        return NULL;
    return dot;
}

static const char *commonest_extension(const GPtrArray *files)
{
    g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
    const char *commonest = ".rs";
    guint highest_count = 0;

    for (guint i = 0; i < files->len; i++) {
        const char *extension = fixture_extension(files->pdata[i]);
        if (!extension)
            continue;

        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, extension)) + 1;
        g_hash_table_insert(counts, (char *)extension, GUINT_TO_POINTER(count));

        /* Where there are as many programs as inputs, the programs are the fixtures. */
        bool wins_tie = count == highest_count && vf_is_one_of(commonest, INPUT_EXTENSIONS);
        if (count > highest_count || wins_tie) {
            commonest = extension;
            highest_count = count;
        }
    }
    return commonest;
}

typedef struct {
    VfArena *arena;
    GHashTable *files;
    GPtrArray *fixtures;
} Folder;

/* A path with a template variable, and how many fixtures have a file there. */
typedef struct {
    const char *path;
    guint count;
} Companion;

static guint count_companions(const Folder *folder, const char *path)
{
    guint count = 0;
    for (guint i = 0; i < folder->fixtures->len; i++) {
        const char *entry = folder->fixtures->pdata[i];
        g_autofree char *stem = g_strndup(entry, strrchr(entry, '.') - entry);
        const VfTemplateVariable variables[] = {
            {.name = VF_VAR_ENTRY, .value = entry},
            {.name = VF_VAR_STEM, .value = stem},
            {0},
        };

        g_autofree char *file = vf_template_expand(path, variables);
        if (!g_str_equal(file, entry) && g_hash_table_contains(folder->files, file))
            count++;
    }
    return count;
}

static Companion commonest_companion(const Folder *folder, const char *extensions)
{
    static const char *const STARTS[] = {VF_VAR_STEM, VF_VAR_ENTRY};

    Companion commonest = {0};
    g_auto(GStrv) endings = g_strsplit(extensions, " ", -1);
    for (char **ending = endings; *ending; ending++) {
        for (size_t i = 0; i < G_N_ELEMENTS(STARTS); i++) {
            const char *path = vf_arena_printf(folder->arena, "%s%s", STARTS[i], *ending);
            guint count = count_companions(folder, path);
            if (count > commonest.count)
                commonest = (Companion){.path = path, .count = count};
        }
    }
    return commonest;
}

Survey vf_survey_folder(VfArena *arena, const char *path)
{
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autoptr(GPtrArray) list = vf_folder_files(absolute);
    const char *extension = commonest_extension(list);

    g_autoptr(GHashTable) files = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) fixtures = g_ptr_array_new();
    for (guint i = 0; i < list->len; i++) {
        g_hash_table_add(files, list->pdata[i]);
        if (g_str_has_suffix(list->pdata[i], extension))
            g_ptr_array_add(fixtures, list->pdata[i]);
    }

    const Folder folder = {.arena = arena, .files = files, .fixtures = fixtures};
    Companion expected = commonest_companion(&folder, OUTPUT_EXTENSIONS);
    return (Survey){
        .glob = vf_arena_printf(arena, "*%s", extension),
        .expected = expected.path,
        .is_mostly_expected = 2 * expected.count > fixtures->len,
        .input = commonest_companion(&folder, INPUT_EXTENSIONS).path,
    };
}
