/* Types the bodies that a snapshot keeps, so that they can be evaluated like the program's own. */
#include "consteval/machine.h"

/* An empty block stands for a body that was not kept. */
static bool is_kept(const Node *body)
{
    return body && !(body->kind == N_BLOCK && body->list.len == 0);
}

/* `item` is NULL for an anonymous const of that `type`. */
void require_external_body(Machine *m, const Def *item, Node *body, Type *type)
{
    if (!is_kept(body))
        give_up(m);

    /* The crate compiles, so what the checker objects to only means that sprig lacks something,
     * such as the traits that were in scope. */
    Session *session = m->session;
    Session before = *session;
    if (item)
        m->program->providers->check_item_body(m->program, item);
    else
        check_constant(m->program, body, type);

    session->errors.len = before.errors.len;
    session->late_errors.len = before.late_errors.len;
    session->gave_up = before.gave_up;
    session->unchecked = before.unchecked;

    if (!typed(session, body)->is_sound)
        give_up(m);
}
