/* Keeps a queue's list of commands and its claims on the engines. */
#include "runtime/core/graph/queue_state.h"

#include <sys/param.h>

struct weft_queue_list weft_released_queues;

bool weft_queue_is_in_order(cl_command_queue queue) {
    return !(queue->properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
}

static void set_claims(cl_command_queue queue, unsigned claims) {
    uint32_t engines = WEFT_DMA_MASK | WEFT_SLOTS_MASK | queue->device->unit_mask << WEFT_ENGINE_UNIT;
    for (int engine = 0; engine < WEFT_ENGINE_COUNT; engine++)
        if (engines >> engine & 1)
            queue->device->hardware->engines[engine].claims += claims - queue->claims;
    queue->claims = claims;
}

void weft_queue_set_properties(cl_command_queue queue, cl_command_queue_properties properties) {
    queue->properties = properties;
    set_claims(queue, weft_queue_is_in_order(queue) ? 1 : 2);
}

void weft_queue_withdraw(cl_command_queue queue) {
    set_claims(queue, 0);
}

bool weft_goal_milestone(void *argument) {
    const struct weft_milestone *milestone = argument;
    const struct weft_command *oldest = TAILQ_FIRST(&milestone->queue->commands);
    return !oldest || oldest->sequence > milestone->sequence;
}

void weft_queue_await(cl_command_queue queue, uint64_t sequence) {
    queue->awaited = MAX(queue->awaited, sequence);
}

bool weft_queue_leave_released(cl_command_queue queue) {
    if (!queue->released_link.le_prev)
        return false;
    LIST_REMOVE(queue, released_link);
    queue->released_link.le_prev = NULL;
    queue->is_overdue = false;
    return true;
}

cl_command_queue weft_queue_find_released(bool overdue) {
    cl_command_queue queue = LIST_FIRST(&weft_released_queues);
    while (queue && queue->is_overdue != overdue)
        queue = LIST_NEXT(queue, released_link);
    return queue;
}

void weft_queue_remove(cl_command_queue queue, struct weft_command *command) {
    TAILQ_REMOVE(&queue->commands, command, queue_link);
    if (queue->barrier == command)
        queue->barrier = NULL;
    if (TAILQ_EMPTY(&queue->commands) && weft_queue_leave_released(queue))
        weft_queue_withdraw(queue);
}
