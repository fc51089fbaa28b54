/* A lock that runs share, or that one of them holds alone. One that waits to be alone goes first,
 * or it would wait until all others are done. */
#include "runner.h"

static bool may_enter(const Gate *gate, bool alone)
{
    if (alone)
        return gate->running == 0;
    return !gate->is_held_alone && gate->waiting_to_be_alone == 0;
}

void vf_gate_enter(Gate *gate, bool alone)
{
    VF_LOCK_TO_END_OF_BLOCK(&gate->lock);
    if (alone)
        gate->waiting_to_be_alone++;
    while (!may_enter(gate, alone))
        g_cond_wait(&gate->changed, &gate->lock);

    if (alone)
        gate->waiting_to_be_alone--;
    gate->is_held_alone = alone;
    gate->running++;
}

void vf_gate_leave(Gate *gate)
{
    VF_LOCK_TO_END_OF_BLOCK(&gate->lock);
    gate->running--;
    gate->is_held_alone = false;
    g_cond_broadcast(&gate->changed);
}
