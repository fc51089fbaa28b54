#include "diagnostics.h"

#include <stdio.h>
#include <string.h>

/* Matches what comes before "library/" in the path of a standard library file, as a rendered
 * diagnostic shows it. */
#define TOOLCHAIN_PREFIX_PATTERN                                                                   \
    "(?:(?<=--> |::: )/.*?/lib/rustlib/src/rust|/rustc/[0-9a-f]{40})/(?=library/)"

/* A fixture's own files have relative names. The library's are under /rustc/HASH, or where rust-src
 * is installed. */
const char *library_file(const char *path, size_t length)
{
    if (length == 0 || *path != '/')
        return NULL;

    const char *found = g_strrstr_len(path, length, "/library/");
    return found ? found + 1 : NULL;
}

static const char *string_field(VfArena *arena, const VfJson *object, const char *key)
{
    const char *text = vf_json_string(arena, vf_json_get(object, key));
    return text ? text : "";
}

/* A span inside one of the library's macros is replaced by that of the macro's call.
 *
 *     {"file_name": "a.rs", "line_start": 2, "column_start": 5, "line_end": 2, "column_end": 8,
 *      "is_primary": true, "expansion": {"span": {…}}}
 */
static DiagnosticSpan *read_span(VfArena *arena, const VfJson *json)
{
    const char *file = string_field(arena, json, "file_name");
    const char *in_library = library_file(file, strlen(file));
    const VfJson *call = vf_json_get(vf_json_get(json, "expansion"), "span");
    if (in_library && call)
        return read_span(arena, call);

    DiagnosticSpan *span = VF_NEW(arena, DiagnosticSpan);
    *span = (DiagnosticSpan){
        .file = in_library ? in_library : file,
        .line = vf_json_int(vf_json_get(json, "line_start"), 0),
        .column = vf_json_int(vf_json_get(json, "column_start"), 0),
        .end_line = vf_json_int(vf_json_get(json, "line_end"), 0),
        .end_column = vf_json_int(vf_json_get(json, "column_end"), 0),
    };
    return span;
}

/* {"message": "…", "code": {"code": "E0308"}, "level": "error", "spans": […], "rendered": "…"} */
static Diagnostic *read_line(VfArena *arena, const char *line, size_t length)
{
    const VfJson *json = vf_json_parse(arena, line, length, NULL);
    Diagnostic *diagnostic = VF_NEW(arena, Diagnostic);
    *diagnostic = (Diagnostic){
        .is_error = g_str_equal(string_field(arena, json, "level"), "error"),
        .code = string_field(arena, vf_json_get(json, "code"), "code"),
        .message = string_field(arena, json, "message"),
        .rendered = string_field(arena, json, "rendered"),
    };
    if (!json)
        diagnostic->rendered = vf_arena_printf(arena, "%.*s\n", (int)length, line);

    const VfJson *spans = vf_json_get(json, "spans");
    VF_JSON_EACH (span, spans) {
        if (vf_json_is_true(vf_json_get(span, "is_primary")))
            vf_list_push(arena, &diagnostic->spans, read_span(arena, span));
    }
    return diagnostic;
}

VfList diagnostics_read(VfArena *arena, const GString *text)
{
    VfList diagnostics = {0};
    const char *line = text->str;
    while (*line) {
        size_t length = strcspn(line, "\n");
        vf_list_push(arena, &diagnostics, read_line(arena, line, length));

        line += length;
        if (*line == '\n')
            line++;
    }
    return diagnostics;
}

const Diagnostic *diagnostics_first_error(VfList diagnostics)
{
    for (guint i = 0; i < diagnostics.len; i++) {
        const Diagnostic *diagnostic = diagnostics.at[i];
        if (diagnostic->is_error)
            return diagnostic;
    }
    return NULL;
}

bool diagnostics_have_code(VfList diagnostics, const char *code)
{
    for (guint i = 0; i < diagnostics.len; i++) {
        const Diagnostic *diagnostic = diagnostics.at[i];
        if (g_str_equal(diagnostic->code, code))
            return true;
    }
    return false;
}

void diagnostics_show(VfList diagnostics, const char *scratch)
{
    if (diagnostics.len == 0)
        return;

    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < diagnostics.len; i++) {
        const Diagnostic *diagnostic = diagnostics.at[i];
        vf_text_append_visible(text, diagnostic->rendered, strlen(diagnostic->rendered),
                               /*multiline=*/true);
    }

    g_string_replace(text, scratch, "$TMPDIR", 0);
    g_autoptr(GRegex) toolchain = g_regex_new(TOOLCHAIN_PREFIX_PATTERN, 0, 0, NULL);
    g_autofree char *shown = g_regex_replace_literal(toolchain, text->str, -1, 0, "", 0, NULL);
    fputs(shown ? shown : text->str, stderr);
}
