/* Command queues: they turn the order of enqueueing into edges of the graph. */
#ifndef WEFT_QUEUE_H
#define WEFT_QUEUE_H

#include "runtime/core/graph/queue_state.h"

/* What all the clEnqueue functions have in common. */
struct weft_enqueue_args {
    cl_command_queue queue;
    cl_command_type type;
    cl_bool blocking;
    cl_uint wait_count;
    const cl_event *waits;
    cl_event *event;
};

cl_command_queue weft_queue_create(cl_context context, cl_device_id device,
                                   cl_command_queue_properties properties);
/* A change of order first waits for the queue's commands. */
void weft_queue_change_properties(cl_command_queue queue, cl_command_queue_properties bits, bool enable);

struct weft_command *weft_queue_create_command(const struct weft_enqueue_args *args, size_t most_accesses);

/* Takes over `command`. One that is NULL or has failed is not enqueued, and gives the error to return. */
cl_int weft_enqueue(const struct weft_enqueue_args *args, struct weft_command *command);

/* Enqueues a command that only waits, such as a marker. */
cl_int weft_enqueue_nothing(const struct weft_enqueue_args *args);

/* Returns the error of a fault that the program has not learnt of, if there is one. */
cl_int weft_queue_finish(cl_command_queue queue);

#endif
