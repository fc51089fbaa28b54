/* The directives of tests/debuginfo: a debugger's commands, and the versions that a test needs. */
#include "compiletest.h"

#include <stdlib.h>
#include <string.h>

enum {
    VERSION_PARTS = 3,
    VERSION_BASE = 10000,
    /* compiletest compares LLDB 19 with Apple's build numbers as 1900. */
    LLDB_BUILDS_PER_RELEASE = 100,
};

/* `inspect` is verdictfs-debugger's own, and that reads it. */
static const char DEBUGGER_DIRECTIVES[] =
    "cdb-check cdb-command disable-gdb-pretty-printers gdb-check gdb-command ignore-gdb-version "
    "inspect inspect-each lldb-check lldb-command min-apple-lldb-version min-cdb-version "
    "min-gdb-version min-lldb-version min-llvm-lldb-version ";

static const char NO_VERSION[] = "it names no version";
static const char TOO_OLD[] = "the debugger is older";

/* MAJOR[.MINOR[.PATCH]] as one number that orders them, or -1. */
static gint64 parse_version(const char *text)
{
    text += strspn(text, BLANKS);
    if (!g_ascii_isdigit(*text))
        return -1;

    gint64 version = 0;
    for (int i = 0; i < VERSION_PARTS; i++) {
        version *= VERSION_BASE;
        if (!g_ascii_isdigit(*text))
            continue;

        char *end = NULL;
        guint64 part = g_ascii_strtoull(text, &end, 10);
        version += (gint64)MIN(part, VERSION_BASE - 1);
        text = *end == '.' ? end + 1 : end;
    }
    return version;
}

static const char *apply_min_version(const Directive *directive)
{
    gint64 needed = parse_version(directive->value);
    if (needed < 0)
        return NO_VERSION;
    return parse_version(directive->mode.debugger->version) < needed ? TOO_OLD : NULL;
}

static const char *apply_min_lldb_build(const Directive *directive)
{
    if (!g_ascii_isdigit(*directive->value))
        return NO_VERSION;

    long release = strtol(directive->mode.debugger->version, NULL, 10);
    long needed = strtol(directive->value, NULL, 10);
    return release * LLDB_BUILDS_PER_RELEASE < needed ? TOO_OLD : NULL;
}

/* range = version ("-" version)? */
static const char *apply_ignored_versions(const Directive *directive)
{
    const char *dash = strchr(directive->value, '-');
    gint64 first = parse_version(directive->value);
    gint64 last = dash ? parse_version(dash + 1) : first;
    if (first < 0 || last < 0)
        return NO_VERSION;

    gint64 version = parse_version(directive->mode.debugger->version);
    return first <= version && version <= last ? "ignored here" : NULL;
}

static const char *apply_command(const Directive *directive)
{
    if (!directive->has_colon)
        return "it needs a colon after its name";
    if (!*directive->value)
        return NULL;

    RrDebuggerCommand *command = VF_NEW(directive->arena, RrDebuggerCommand);
    *command = (RrDebuggerCommand){
        .text = directive->value,
        .line = directive->line,
        .column = directive->column,
    };
    vf_list_push(directive->arena, &directive->build->debugger_commands, command);
    return NULL;
}

static const char *apply_disable_printers(const Directive *directive)
{
    directive->build->disables_printers = true;
    return NULL;
}

static const struct {
    const char *debugger, *name;
    const char *(*apply)(const Directive *directive);
} HANDLERS[] = {
    {.debugger = "gdb", .name = "gdb-command", .apply = apply_command},
    {.debugger = "gdb", .name = "min-gdb-version", .apply = apply_min_version},
    {.debugger = "gdb", .name = "ignore-gdb-version", .apply = apply_ignored_versions},
    {.debugger = "gdb", .name = "disable-gdb-pretty-printers", .apply = apply_disable_printers},
    {.debugger = "lldb", .name = "lldb-command", .apply = apply_command},
    {.debugger = "lldb", .name = "min-lldb-version", .apply = apply_min_lldb_build},
    {.debugger = "lldb", .name = "min-llvm-lldb-version", .apply = apply_min_version},
};

bool rr_is_debugger_directive(const char *name)
{
    return vf_is_one_of(name, DEBUGGER_DIRECTIVES);
}

const char *rr_apply_debugger_directive(const Directive *directive)
{
    for (size_t i = 0; i < G_N_ELEMENTS(HANDLERS); i++) {
        bool is_ours = g_str_equal(HANDLERS[i].debugger, directive->mode.debugger->name);
        if (is_ours && g_str_equal(HANDLERS[i].name, directive->name))
            return HANDLERS[i].apply(directive);
    }
    return NULL;
}
