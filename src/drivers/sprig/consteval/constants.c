/* Evaluates each const once, and reports those that fail. */
#include "consteval/machine.h"

typedef enum {
    CONST_IN_PROGRESS,
    CONST_KNOWN,
    CONST_UNKNOWN /* sprig gave up on it, or it has an error */
} ConstState;

/* A const, a static or an anonymous const. */
typedef struct ConstResult {
    ConstState state;
    Span span; /* what a cycle is blamed on */
    bool is_static;
    bool is_generic; /* then it is neither remembered nor reported: that depends on its use */
    Value value;
} ConstResult;

void give_up(Machine *m)
{
    abandon(m->in, "const that sprig can't evaluate");
}

void spend_steps(Machine *m, guint64 count)
{
    if (count > (guint64)m->steps_left)
        give_up(m);

    m->steps_left -= (gint64)count;

    /* Walks over types are bounded by inference's limit, which each step renews. */
    m->program->steps_left = STEPS_IN_RESERVE;
}

static ConstResult *innermost(const Machine *m)
{
    return m->constants.at[m->constants.len - 1];
}

void fail_at(Machine *m, const Node *node, const char *message)
{
    for (const Frame *frame = m->frame; frame->call; frame = frame->caller)
        node = frame->call;

    Span span = node->span;
    bool is_span_sure = node->kind != N_METHOD_CALL && !span.mark && span.lo < span.hi;
    if (is_span_sure && !innermost(m)->is_generic)
        session_error(m->session, span, message);
    else
        session_leave_unchecked(m->session, message);
    give_up(m);
}

void require_sound_body(Machine *m, const Def *item)
{
    if (def_is_external(item))
        require_external_body(m, item, item->node->body, NULL);
    if (!item->node->body)
        give_up(m);

    m->program->providers->check_item_body(m->program, item);
    if (!typed(m->session, item->node->body)->is_sound)
        give_up(m);
}

/* Whether the const is needed for its own value. A static on the way may only have been borrowed.
 */
static bool is_cycle(const Machine *m, const ConstResult *result)
{
    for (guint i = m->constants.len; i > 0; i--) {
        const ConstResult *outer = m->constants.at[i - 1];
        if (outer->is_static)
            return false;
        if (outer == result)
            return true;
    }
    return false;
}

/* `item` is NULL for an anonymous const. */
static Value *evaluate_body(Machine *m, const Node *item, Node *body, VfList args)
{
    Typed *known = typed(m->session, body);
    ConstResult *result = known->const_result;
    if (result && result->state == CONST_KNOWN)
        return &result->value;
    if (result && is_cycle(m, result))
        session_error(m->session, result->span, "const that needs itself");
    if (result)
        give_up(m);

    result = VF_NEW(m->session->arena, ConstResult);
    *result = (ConstResult){
        .state = CONST_IN_PROGRESS,
        .span = item ? span_join(item->span, item->type->span) : body->span,
        .is_static = item && item->kind == N_STATIC,
        .is_generic = args.len > 0,
    };
    if (!result->is_generic)
        known->const_result = result;
    vf_list_push(m->session->arena, &m->constants, result);

    Frame frame = {.caller = m->frame, .args = args};
    m->frame = &frame;
    result->value = evaluate(m, body);
    m->frame = frame.caller;

    result->state = CONST_KNOWN;
    m->constants.len--;
    return &result->value;
}

/* NULL if its syntax alone doesn't tell. */
static Value *folded(Machine *m, Node *expr, Type *type)
{
    Int128 number;
    if (!fold_constant(m->program, expr, type, &number))
        return NULL;
    return temporary(m, scalar(number));
}

static bool is_in_progress(const Machine *m, const Def *item)
{
    const ConstResult *result = typed(m->session, item->node->body)->const_result;
    return result && result->state == CONST_IN_PROGRESS;
}

/* `read` is NULL if only its address may be wanted. */
static void check_static_access(Machine *m, const Def *item, const Node *read)
{
    if (!is_in_progress(m, item))
        return;

    bool is_own = typed(m->session, item->node->body)->const_result == innermost(m);
    if (read && is_own)
        fail_at(m, read, "static that reads itself");
    give_up(m);
}

Value *item_value(Machine *m, const Def *item, VfList args, const Node *use)
{
    if (def_is(item->parent, N_TRAIT) && !resolve_instance(m->in, &item, &args))
        give_up(m);

    Node *node = item->node;
    if (node->kind == N_STATIC && node->flags & F_FOREIGN && use)
        fail_at(m, use, "const that reads an extern static");
    if (!node->body || !node->type)
        give_up(m);
    if (def_is_external(item)) {
        Value *value = folded(m, node->body, lower_type(m->program, node->type));
        if (value)
            return value;
    }

    require_sound_body(m, item);
    if (node->kind == N_STATIC)
        check_static_access(m, item, use);
    if (node->flags & F_MUTABLE && m->constants.len)
        give_up(m);
    return evaluate_body(m, node, node->body, args);
}

static Value *anonymous_value(Machine *m, Node *expr, Type *type)
{
    if (is_external_node(m->session, expr)) {
        Value *value = folded(m, expr, type);
        if (value)
            return value;
        require_external_body(m, NULL, expr, type);
    }

    check_constant(m->program, expr, type);
    if (!typed(m->session, expr)->is_sound)
        give_up(m);
    return evaluate_body(m, NULL, expr, (VfList){0});
}

Int128 discriminant_of(Machine *m, const Def *variant)
{
    const Node *enumeration = variant->parent->node;
    Type *type = discriminant_type(m->program, enumeration);

    /* It counts on from the last one that is written. */
    for (guint distance = 0; distance <= variant->index; distance++) {
        const Node *earlier = enumeration->list.at[variant->index - distance];
        spend_steps(m, 1);
        if (!earlier->discriminant)
            continue;

        Int128 given = scalar_of(m, anonymous_value(m, earlier->discriminant, type));
        return (Int128)((Uint128)given + distance);
    }
    return variant->index;
}

typedef enum {
    QUERY_ITEM,      /* item, args */
    QUERY_ANONYMOUS, /* expr, type */
    QUERY_LAYOUT     /* type */
} QueryKind;

typedef struct {
    QueryKind kind;
    const Def *item;
    VfList args;
    Node *expr;
    Type *type;

    /* The answers; NULL or zero if there is none. */
    const Value *value;
    Layout layout;
} Query;

static void answer(Machine *m, Query *query)
{
    if (setjmp(m->in->abandoned))
        return;

    switch (query->kind) {
    case QUERY_ITEM:
        query->value = item_value(m, query->item, query->args, NULL);
        break;
    case QUERY_ANONYMOUS:
        query->value = anonymous_value(m, query->expr, query->type);
        break;
    case QUERY_LAYOUT:
        query->layout = layout_of(m, query->type);
        break;
    }
}

static void run_query(Program *p, Query *query)
{
    Infer in = {.program = p, .session = p->session};
    gint64 allowed = MIN(MAX_STEPS_OF_A_CONST, MAX_CONST_STEPS - p->const_steps);
    Machine m = {.in = &in, .program = p, .session = p->session, .steps_left = allowed};

    gint64 inference_steps = p->steps_left;
    answer(&m, query);
    p->steps_left = inference_steps;
    p->const_steps += allowed - m.steps_left;

    EACH (ConstResult, unfinished, m.constants)
        unfinished->state = CONST_UNKNOWN;
}

static bool scalar_answer(Program *p, Query query, Int128 *value)
{
    run_query(p, &query);
    if (!query.value || query.value->kind != VALUE_SCALAR)
        return false;

    *value = scalar_of(NULL, query.value);
    return true;
}

bool constant_value(Program *p, Node *expr, Type *type, Int128 *value)
{
    return fold_constant(p, expr, type, value) ||
           scalar_answer(p, (Query){.kind = QUERY_ANONYMOUS, .expr = expr, .type = type}, value);
}

bool const_item_value(Program *p, const Def *item, VfList args, Int128 *value)
{
    return scalar_answer(p, (Query){.kind = QUERY_ITEM, .item = item, .args = args}, value);
}

void check_const_item(Program *p, const Def *item)
{
    run_query(p, &(Query){.kind = QUERY_ITEM, .item = item});
}

bool find_layout(Program *p, Type *type, Layout *layout)
{
    Query query = {.kind = QUERY_LAYOUT, .type = type};
    run_query(p, &query);
    *layout = query.layout;
    return layout->align > 0;
}

const char *value_text(Session *session, Int128 value)
{
    if (value >= 0)
        return integer_text(session, value);
    return vf_arena_printf(session->arena, "-%s", integer_text(session, -(Uint128)value));
}

static const char *char_text(Session *session, gunichar character)
{
    if (!character)
        return NULL;

    char text[sizeof "\U0010FFFF"] = "";
    g_unichar_to_utf8(character, text);
    return intern(session, text);
}

const char *constant_text(Program *p, Node *expr, Type *type)
{
    type = expand_aliases(p, type);
    Int128 value;
    if (!constant_value(p, expr, type, &value))
        return NULL;

    if (type->kind == TY_BOOL)
        return value ? "true" : "false";
    if (type->kind == TY_CHAR)
        return char_text(p->session, (gunichar)value);
    if (type->kind == TY_INT && !type_is_signed(type))
        return integer_text(p->session, (Uint128)value);
    return value_text(p->session, value);
}
