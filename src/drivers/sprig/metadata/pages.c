/* The documentation shows each source file of a crate as a page, CRATE/PATH.rs.html. */
#include "metadata/snapshot.h"

static const struct {
    const char *entity;
    char character;
} entities[] = {{"&lt;", '<'}, {"&gt;", '>'}, {"&amp;", '&'}, {"&quot;", '"'}, {"&#39;", '\''}};

/* Files from outside a crate's own folder: their pages are among the crate's all the same. */
static const char neighbours[] = "backtrace core portable-simd stdarch";

static const char *skip_markup(const char *at)
{
    const char *end = at + strcspn(at, ">");
    bool is_line_number =
        g_str_has_prefix(at, "<a ") && g_strstr_len(at, end - at, "data-nosnippet");
    if (is_line_number && *end)
        end += 1 + strcspn(end + 1, ">");
    return *end ? end + 1 : end;
}

static const char *decode_entity(GString *text, const char *at)
{
    for (size_t i = 0; i < G_N_ELEMENTS(entities); i++)
        if (strncmp(at, entities[i].entity, strlen(entities[i].entity)) == 0) {
            g_string_append_c(text, entities[i].character);
            return at + strlen(entities[i].entity);
        }
    g_string_append_c(text, *at);
    return at + 1;
}

static GString *text_of_page(const char *page)
{
    GString *text = g_string_new(NULL);
    const char *at = strstr(page, "<pre class=\"rust\">");
    const char *end = at ? strstr(at, "</code></pre>") : NULL;
    while (end && at < end) {
        size_t plain = strcspn(at, "<&");
        g_string_append_len(text, at, (gssize)plain);
        at += plain;
        at = *at == '<' ? skip_markup(at) : decode_entity(text, at);
    }
    return text;
}

static bool write_file(const char *path, const GString *text, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_mkdir_with_parents(folder, 0700);
    return g_file_set_contents_full(path, text->str, (gssize)text->len, G_FILE_SET_CONTENTS_NONE,
                                    0600, error);
}

static bool convert(const char *from, const char *to, GError **error);

static bool convert_folder(const char *from, const char *to, const char *beside, GError **error)
{
    g_autoptr(GDir) folder = g_dir_open(from, 0, error);
    if (!folder)
        return false;
    for (const char *name; (name = g_dir_read_name(folder));) {
        g_autofree char *page = g_build_filename(from, name, NULL);
        g_autofree char *file =
            g_build_filename(beside && vf_is_one_of(name, neighbours) ? beside : to, name, NULL);
        /* The snapshot leaves out the processors' intrinsics, which are a third of the pages. */
        if (!same_text(name, "stdarch") && !convert(page, file, error))
            return false;
    }
    return true;
}

static bool convert(const char *from, const char *to, GError **error)
{
    if (!g_str_has_suffix(from, ".html"))
        return convert_folder(from, to, NULL, error);
    g_autoptr(GString) page = vf_read_file(from, MAX_FILE_BYTES, error);
    if (!page)
        return false;
    g_autoptr(GString) text = text_of_page(page->str);
    g_autofree char *path = g_strndup(to, strlen(to) - strlen(".html"));
    return write_file(path, text, error);
}

bool pages_to_source(const char *pages, const char *folder, GError **error)
{
    static const char *const crates[] = {"core", "alloc", "std"};
    for (size_t i = 0; i < G_N_ELEMENTS(crates); i++) {
        g_autofree char *from = g_build_filename(pages, crates[i], NULL);
        g_autofree char *to = g_build_filename(folder, crates[i], "src", NULL);
        if (!convert_folder(from, to, folder, error))
            return false;
    }
    g_autofree char *intrinsics =
        g_build_filename(folder, "stdarch/crates/core_arch/src/mod.rs", NULL);
    g_autoptr(GString) nothing = g_string_new(NULL);
    return write_file(intrinsics, nothing, error);
}
