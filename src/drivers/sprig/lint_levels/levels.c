#include "lint_levels/levels.h"

#include "expand/attributes.h"
#include "lint_levels/known.h"
#include "syntax/node_map.h"

typedef enum {
    LEVEL_ALLOW, /* also `expect` */
    LEVEL_WARN,
    LEVEL_DENY,
    LEVEL_FORBID,
} Level;

/* One name in a lint attribute. */
typedef struct Setting {
    const struct Setting *earlier; /* in the same attribute, on the same node, or around it */
    const char *name;
    Level level;
} Setting;

struct LintLevels {
    NodeMap latest; /* the last Setting that is in force at each node */
    VfList denied;  /* each Lint that some attribute denies */
};

static bool is_error(Level level)
{
    return level == LEVEL_DENY || level == LEVEL_FORBID;
}

static void leave_lints_unchecked(Session *session)
{
    session->missing_pass = "denied lints";
}

static const Setting *find_setting(const Setting *latest, const Lint *lint)
{
    const Setting *setting = latest;
    while (setting && !lint_is_covered_by(lint, setting->name))
        setting = setting->earlier;
    return setting;
}

static void note_denied(Session *session, const char *name)
{
    VfList *denied = &session->lint_levels->denied;
    bool is_known = false;
    for (const Lint *lint = LINTS; lint->name; lint++) {
        if (!lint_is_covered_by(lint, name))
            continue;

        is_known = true;
        if (!vf_list_has(*denied, lint))
            vf_list_push(session->arena, denied, lint);
    }

    if (!is_known)
        leave_lints_unchecked(session);
}

/* To lower a forbidden lint is an error, or through a group only a warning. */
static void check_not_forbidden(Session *session, const Setting *lowering)
{
    for (const Lint *lint = LINTS; lint->name; lint++) {
        if (!lint_is_covered_by(lint, lowering->name))
            continue;

        for (const Setting *setting = lowering->earlier; setting; setting = setting->earlier)
            if (setting->level == LEVEL_FORBID && lint_is_covered_by(lint, setting->name))
                leave_lints_unchecked(session);
    }
}

static const Setting *add_setting(Session *session, const Setting *earlier, const char *name,
                                  Level level)
{
    Setting *setting = VF_NEW(session->arena, Setting);
    *setting = (Setting){.earlier = earlier, .name = name, .level = level};

    if (is_error(level))
        note_denied(session, name);
    else if (session->lint_levels->denied.len > 0)
        check_not_forbidden(session, setting);
    return setting;
}

static bool read_level(const char *name, Level *level)
{
    static const struct {
        const char *name;
        Level level;
    } LEVELS[] = {
        {.name = "allow", .level = LEVEL_ALLOW},   {.name = "expect", .level = LEVEL_ALLOW},
        {.name = "warn", .level = LEVEL_WARN},     {.name = "deny", .level = LEVEL_DENY},
        {.name = "forbid", .level = LEVEL_FORBID},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(LEVELS); i++) {
        if (same_text(name, LEVELS[i].name)) {
            *level = LEVELS[i].level;
            return true;
        }
    }
    return false;
}

/* NULL for a tool's lint, such as `clippy::all`, and for `reason = "…"`. */
static const char *lint_name(TokenRange argument)
{
    const char *name = NULL;
    for (const Token *token = argument.begin; token < argument.end; token++) {
        if (token_is_any(token, ":: ="))
            return NULL;
        if (token->kind == TOKEN_IDENT)
            name = token->text;
    }
    return name;
}

static const Setting *read_attribute(Session *session, const Node *attribute, const Setting *latest)
{
    Level level;
    const Ident *name = path_single_name(attribute->path);
    if (!name || !read_level(name->text, &level))
        return latest;

    TokenRange rest = attribute_arguments(attribute);
    while (rest.begin < rest.end) {
        const char *lint = lint_name(take_argument(&rest));
        if (lint)
            latest = add_setting(session, latest, lint, level);
    }
    return latest;
}

static void read_node(Session *session, const Node *node, const Setting *latest)
{
    if (!node)
        return;

    EACH (Node, attribute, node->attributes)
        latest = read_attribute(session, attribute, latest);
    if (latest)
        node_map_put(session, &session->lint_levels->latest, node, latest);

    for (int i = 0; i < NODE_CHILDREN; i++)
        read_node(session, node->children[i], latest);
    EACH (Node, element, node->list)
        read_node(session, element, latest);
}

static const Setting *setting_at(const Session *session, const Node *node, const Lint *lint)
{
    return find_setting(node_map_get(&session->lint_levels->latest, node), lint);
}

static bool is_denied(const Session *session, const Node *node, const Lint *lint)
{
    if (!session->lint_levels)
        return false;

    const Setting *setting = setting_at(session, node, lint);
    if (!setting)
        return lint->is_denied_by_default;
    return is_error(setting->level);
}

/* An attribute may allow these by the group `future_incompatible`, whose other members sprig lacks.
 */
static bool names_future_incompatible(const Session *session, const Node *node)
{
    const Setting *setting = node_map_get(&session->lint_levels->latest, node);
    for (; setting; setting = setting->earlier)
        if (same_text(setting->name, "future_incompatible"))
            return true;
    return false;
}

static void report_buffered_lints(Session *session)
{
    EACH (BufferedLint, lint, session->buffered_lints) {
        if (!is_denied(session, lint->node, lint_named(lint->name)))
            continue;

        if (lint->span.lo == lint->span.hi || names_future_incompatible(session, lint->node))
            leave_lints_unchecked(session);
        else
            session_error(session, lint->span, lint->name);
    }
}

void lint_levels_read(Session *session, const Node *root)
{
    if (session->lints_are_capped)
        return;

    session->lint_levels = VF_NEW(session->arena, struct LintLevels);

    const Setting *latest = NULL;
    EACH (LintFlag, flag, session->lint_flags) {
        Level level;
        if (read_level(flag->level, &level))
            latest = add_setting(session, latest, flag->name, level);
        else
            leave_lints_unchecked(session);
    }
    read_node(session, root, latest);
    report_buffered_lints(session);
}

bool lint_is_denied_anywhere(const Session *session, const char *name)
{
    if (!session->lint_levels)
        return false;

    const Lint *lint = lint_named(name);
    return lint->is_denied_by_default || vf_list_has(session->lint_levels->denied, lint);
}

bool lint_is_allowed(const Session *session, const Node *node, const char *name)
{
    if (!session->lint_levels)
        return true;

    const Setting *setting = setting_at(session, node, lint_named(name));
    return setting && setting->level == LEVEL_ALLOW;
}

void lint_report(Session *session, const Node *node, const char *name, Span span)
{
    const Lint *lint = lint_named(name);
    if (!is_denied(session, node, lint))
        return;

    /* Each lint has its own rules for what a macro wrote. */
    if (span.mark || span.lo == span.hi)
        lint_doubt(session, node, name);
    else if (lint->is_late)
        session_late_error(session, span, lint->name);
    else
        session_error(session, span, lint->name);
}

void lint_doubt(Session *session, const Node *node, const char *name)
{
    const Lint *lint = lint_named(name);
    bool comes_too_late = lint->is_late && session->errors.len > 0;
    if (is_denied(session, node, lint) && !comes_too_late)
        leave_lints_unchecked(session);
}
