/* The signature of `main`. */
#include "wellformed/declaration.h"

static void check_result(Program *p, Node *result)
{
    Infer in = {.program = p, .session = p->session};
    if (setjmp(in.abandoned)) {
        session_leave_unchecked(p->session, "signature of `main`");
        return;
    }

    Snapshot before = snapshot(&in);
    require(&in, lang_predicate(&in, "termination", instantiate_node(&in, result, (VfList){0})));
    prove_or_report(&in, before, result->span);
}

static bool is_plain_function(const Node *node)
{
    if (list_of(node->generics).len || node->list.len)
        return false;
    return !(node->flags & ~(F_CONST | F_SEMICOLON));
}

static bool has_wrong_type(const Def *entry)
{
    if (!def_is(entry, N_FN) || def_is_external(entry))
        return false;

    const Node *node = entry->node;
    if (node->generics || node->type || node->flags & (F_ASYNC | F_FOREIGN) || node->span.mark)
        return false;
    return node->list.len > 0 || abi_of(node) || node->flags & F_UNSAFE;
}

void check_main(Program *p, const Def *entry)
{
    const Node *node = entry->node;
    if (def_is(entry, N_FN) && entry->generics.len && has_parameters(node))
        session_error(p->session, node->generics->span, "`main` with generic parameters");
    else if (has_wrong_type(entry))
        session_error(p->session, header_span(p->session, node), "`main` of the wrong type");
    else if (!def_is(entry, N_FN) || !is_plain_function(node))
        session_leave_unchecked(p->session, "signature of `main`");
    else if (node->type)
        check_result(p, node->type);
}
