/* The documentation shows each source file of a crate as a page, CRATE/PATH.rs.html. */
#include "metadata/pages.h"

#include "session/session.h"

static const struct {
    const char *entity;
    char character;
} entities[] = {{"&lt;", '<'}, {"&gt;", '>'}, {"&amp;", '&'}, {"&quot;", '"'}, {"&#39;", '\''}};

/* Files from outside a crate's own folder: their pages are among the crate's all the same. */
static const char neighbours[] = "backtrace core portable-simd stdarch";

/* A link that holds a line's number is skipped with its text. */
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
    for (size_t i = 0; i < G_N_ELEMENTS(entities); i++) {
        size_t length = strlen(entities[i].entity);
        if (strncmp(at, entities[i].entity, length) == 0) {
            g_string_append_c(text, entities[i].character);
            return at + length;
        }
    }

    g_string_append_c(text, *at);
    return at + 1;
}

static GString *text_of_page(const char *page)
{
    GString *text = g_string_new(NULL);
    const char *at = strstr(page, "<pre class=\"rust\">");
    if (!at)
        return text;

    const char *end = strstr(at, "</code></pre>");
    while (end && at < end) {
        size_t plain_length = strcspn(at, "<&");
        g_string_append_len(text, at, (gssize)plain_length);
        at += plain_length;

        if (*at == '<')
            at = skip_markup(at);
        else
            at = decode_entity(text, at);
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

static bool convert_page(const char *from, const char *to, GError **error)
{
    g_autoptr(GString) page = vf_read_file(from, MAX_FILE_BYTES, error);
    if (!page)
        return false;

    g_autoptr(GString) text = text_of_page(page->str);
    g_autofree char *path = g_strndup(to, strlen(to) - strlen(".html"));
    return write_file(path, text, error);
}

/* `library` is where the neighbours go. It is NULL below a crate's top folder. */
static bool convert_folder(const char *from, const char *to, const char *library, GError **error)
{
    g_autoptr(GDir) folder = g_dir_open(from, 0, error);
    if (!folder)
        return false;

    for (const char *name = g_dir_read_name(folder); name; name = g_dir_read_name(folder)) {
        bool is_neighbour = library && vf_is_one_of(name, neighbours);
        g_autofree char *source = g_build_filename(from, name, NULL);
        g_autofree char *target = g_build_filename(is_neighbour ? library : to, name, NULL);

        bool is_done = false;
        if (g_str_has_suffix(name, ".html"))
            is_done = convert_page(source, target, error);
        else
            is_done = convert_folder(source, target, NULL, error);
        if (!is_done)
            return false;
    }
    return true;
}

bool pages_to_source(const char *pages, const char *library, GError **error)
{
    static const char *const crates[] = {"core", "alloc", "std_detect", "std", "proc_macro"};
    for (size_t i = 0; i < G_N_ELEMENTS(crates); i++) {
        g_autofree char *from = g_build_filename(pages, crates[i], NULL);
        g_autofree char *to = g_build_filename(library, crates[i], "src", NULL);
        if (g_file_test(from, G_FILE_TEST_IS_DIR) && !convert_folder(from, to, library, error))
            return false;
    }
    return true;
}
