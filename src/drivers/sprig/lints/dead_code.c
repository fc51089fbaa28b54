/* The lint `dead_code`: marks what is used, starting from what is public, and reports the rest. A
 * variant is used if it is constructed, and a field if it is named outside a literal. */
#include "lints/linter.h"

#include "traits/solve.h"

typedef struct {
    Linter *l;
    GHashTable *live;
    GHashTable *names; /* the last segment of each path in live code */
    VfList waiting;
    VfList trait_impls; /* those that may still have an item to mark */
} Marker;

static bool is_live(const Marker *m, const Def *def)
{
    return g_hash_table_contains(m->live, def);
}

static void mark(Marker *m, const Def *def)
{
    if (!def || def->kind != DEF_ITEM || def_is_external(def))
        return;
    if (g_hash_table_add(m->live, (void *)def))
        vf_list_push(m->l->session->arena, &m->waiting, def);
}

static const Def *def_of(const Marker *m, const Node *node)
{
    return node_def(m->l->session, node);
}

static const Def *target_of(const Marker *m, const Node *node)
{
    const Typed *result = find_typed(m->l->session, node);
    return result ? result->target : NULL;
}

static void mark_fields(Marker *m, const Node *owner)
{
    EACH (Node, member, owner->list) {
        if (member->kind == N_FIELD)
            mark(m, def_of(m, member));
        else
            mark_fields(m, member);
    }
}

static void mark_matched_fields(Marker *m, const Node *pattern)
{
    const Def *owner = target_of(m, pattern);
    EACH (Node, element, pattern->list) {
        const Node *inner = element->kind == N_PAT_FIELD ? element->pat : element;
        if (inner->kind == N_PAT_WILD || inner->kind == N_PAT_REST)
            continue;

        if (element->kind == N_PAT_FIELD) {
            mark(m, target_of(m, element));
        } else {
            guint position = find_typed(m->l->session, element)->position;
            mark(m, def_of(m, owner->node->list.at[position]));
        }
    }
}

static void mark_target(Marker *m, const Node *node)
{
    const Def *target = target_of(m, node);
    switch (node->kind) {
    case N_PAT_STRUCT:
    case N_PAT_TUPLE_STRUCT:
    case N_PAT_PATH:
        /* To match a variant is not to construct it. */
        mark(m, def_is(target, N_VARIANT) ? target->parent : target);
        mark_matched_fields(m, node);
        break;
    case N_PAT_FIELD:
        break;
    case N_FIELD_VALUE:
        /* What one field of a union is given, another may read. */
        if (def_is(target->parent, N_UNION) && target->parent->node->list.len > 1)
            mark(m, target);
        break;
    default:
        mark(m, target);
    }
}

static void mark_path(Marker *m, const Node *path)
{
    g_hash_table_add(m->names, (void *)path_segment(path, 0)->name.text);

    /* The expression around it tells whether a variant is constructed. */
    const Def *def = def_of(m, path);
    if (!def_is(def, N_VARIANT))
        mark(m, def);
}

static void scan(Marker *m, const Node *node);

static void scan_parts(Marker *m, const Node *node)
{
    for (int i = 0; i < NODE_CHILDREN; i++)
        scan(m, node->children[i]);
    EACH (Node, element, node->list)
        scan(m, element);
}

/* It keeps out of the items inside. */
static void scan(Marker *m, const Node *node)
{
    if (!node || node_is_item(node))
        return;

    if (node->kind == N_STD_MACRO && same_text(node->name.text, "offset_of"))
        m->l->is_complete = false;
    if (node->kind == N_PATH)
        mark_path(m, node);
    else if (target_of(m, node))
        mark_target(m, node);
    scan_parts(m, node);
}

/* rustc passes over a derived Clone or Debug. */
static void mark_by_derives(Marker *m, const Def *adt)
{
    EACH (Def, impl, adt->impls) {
        const char *trait = def_of(m, impl->node->path)->name;
        if (vf_is_one_of(trait, "PartialEq PartialOrd Ord Hash"))
            mark_fields(m, adt->node);
        if (!same_text(trait, "Default"))
            continue;

        EACH (Node, variant, adt->node->list)
            if (node_attribute(variant, "default"))
                mark(m, def_of(m, variant));
    }
}

static void scan_item(Marker *m, const Def *def)
{
    scan_parts(m, def->node);
    if (def_is_associated(def) || def_is(def, N_VARIANT))
        mark(m, def->parent);
    if (!def_is_adt(def))
        return;

    mark_by_derives(m, def);
    if (has_repr(def->node, "C transparent"))
        mark_fields(m, def->node);
}

static bool is_live_or_foreign(const Marker *m, const Def *def)
{
    return !def || def_is_external(def) || is_live(m, def);
}

static bool is_declaration_used(const Marker *m, const Def *trait, const Node *item)
{
    Symbol name = item->name.text;
    if (item->kind == N_ALIAS && g_hash_table_contains(m->names, name))
        return true;

    Namespace ns = item->kind == N_ALIAS ? NS_TYPE : NS_VALUE;
    return is_live_or_foreign(m, crate_member(m->l->program->crate, trait, name, ns));
}

/* To allow a trait to be dead is to allow its impls too. */
static bool waits_for_its_type(const Marker *m, const Def *impl, const Def *trait)
{
    if (!def_is_external(trait) && lint_is_allowed(m->l->session, trait->node, m->l->lint))
        return false;

    const Def *subject = impl_subject(m->l, impl->node);
    return def_is_adt(subject) && !is_live(m, subject);
}

/* An item of a trait's impl is used if the type is, and the trait's own item. */
static void mark_trait_impls(Marker *m)
{
    EACH (Def, impl, m->trait_impls) {
        const Def *trait = def_of(m, impl->node->path);
        if (!is_live_or_foreign(m, trait) || waits_for_its_type(m, impl, trait))
            continue;

        mark(m, impl);
        EACH (Node, item, impl->node->list)
            if (is_declaration_used(m, trait, item))
                mark(m, def_of(m, item));
    }
}

static bool is_seed(const Linter *l, const Def *def)
{
    const Node *node = def->node;
    if (def == l->program->crate->main || lint_is_allowed(l->session, node, l->lint))
        return true;
    if (node->kind == N_CONST && same_text(node->name.text, "_"))
        return true;

    static const char *const FOR_THE_LINKER[] = {"no_mangle", "export_name", "used",
                                                 "panic_handler", "global_allocator"};
    for (size_t i = 0; i < G_N_ELEMENTS(FOR_THE_LINKER); i++)
        if (node_attribute(node, FOR_THE_LINKER[i]))
            return true;
    return is_reachable(l, def);
}

static void mark_seeds(Marker *m, const Def *def)
{
    if (is_seed(m->l, def))
        mark(m, def);
    if (is_trait_impl(def->node))
        vf_list_push(m->l->session->arena, &m->trait_impls, def);

    if (def_is_adt(def) || def_is(def, N_VARIANT))
        EACH (Node, member, def->node->list)
            mark_seeds(m, def_of(m, member));
}

static void mark_all(Marker *m)
{
    EACH (Def, item, m->l->program->crate->items)
        mark_seeds(m, item);

    mark_trait_impls(m);
    while (m->waiting.len > 0) {
        scan_item(m, m->waiting.at[--m->waiting.len]);
        if (m->waiting.len == 0)
            mark_trait_impls(m);
    }
}

static void report_dead(Marker *m, const Node *node, Span span)
{
    if (!m->l->is_complete)
        doubt_lint(m->l, node);
    else if (!g_str_has_prefix(node->name.text, "_"))
        report_lint(m->l, node, span);
}

/* rustc passes over PhantomData, and over a positional field whose size is 0 or not known. */
static void report_field(Marker *m, const Node *field, const Node *owner)
{
    const Type *type = lower_type(m->l->program, field->type);
    if (type->kind == TY_ADT && is_lang(type->def, "phantom_data"))
        return;

    if (!(owner->flags & F_TUPLE) && type->kind != TY_ALIAS)
        report_dead(m, field, field->name.span);
    else if (type_is_scalar(type) || is_pointer_like(type))
        report_dead(m, field, field->span);
    else if (!is_unit(type) && type->kind != TY_PARAM)
        doubt_lint(m->l, field);
}

static void report_members(Marker *m, const Node *owner)
{
    EACH (Node, member, owner->list) {
        if (is_live(m, def_of(m, member)))
            report_members(m, member);
        else if (member->kind == N_FIELD)
            report_field(m, member, owner);
        else
            report_dead(m, member, member->name.span);
    }
}

static bool may_be_reported(const Marker *m, const Def *item)
{
    if (def_is(item->parent, N_TRAIT)) {
        bool is_named = def_is(item, N_ALIAS) && g_hash_table_contains(m->names, item->name);
        return is_live(m, item->parent) && !is_named;
    }
    if (def_is(item->parent, N_IMPL))
        return !is_trait_impl(item->parent->node);

    return def_is_adt(item) || def_is(item, N_FN) || def_is(item, N_CONST) ||
           def_is(item, N_STATIC) || def_is(item, N_ALIAS) || def_is(item, N_TRAIT);
}

/* An item in a dead one is not reported. Of one in a closure or a const expression, sprig can't
 * tell. */
static void report_item(Marker *m, const Node *item)
{
    for (guint steps = 0;; steps++) {
        const Node *outer = ancestor(m->l, steps);
        if (outer->kind == N_MOD)
            break;

        bool is_own_body = outer->kind == N_CLOSURE || outer->kind == N_VARIANT ||
                           outer->kind == N_TYPE_ARRAY || outer->kind == N_REPEAT ||
                           outer->kind == N_ARGUMENTS ||
                           (outer->kind == N_BLOCK && (outer->flags & (F_ASYNC | F_CONST)));
        if (is_own_body) {
            doubt_lint(m->l, item);
            return;
        }
        if (outer->body && node_is_item(outer)) {
            if (!is_live(m, def_of(m, outer)))
                return;
            break;
        }
    }
    report_dead(m, item, item->name.span);
}

/* The root is visited first, and then all is marked. */
void check_dead_code(Linter *l, const Node *node)
{
    bool is_root = l->ancestors.len == 0;
    if (is_root) {
        l->live = g_hash_table_new(NULL, NULL);
        l->live_names = g_hash_table_new(NULL, NULL);
    }

    Marker m = {.l = l, .live = l->live, .names = l->live_names};
    if (is_root)
        mark_all(&m);

    const Def *item = node_is_item(node) ? def_of(&m, node) : NULL;
    if (is_root || !item || item->node != node)
        return;

    if (is_live(&m, item) && def_is_adt(item))
        report_members(&m, node);
    else if (!is_live(&m, item) && may_be_reported(&m, item))
        report_item(&m, node);
}
