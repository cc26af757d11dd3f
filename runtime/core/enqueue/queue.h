/* Command queues: they turn the order of enqueueing into edges of the graph. */
#ifndef WEFT_QUEUE_H
#define WEFT_QUEUE_H

#include "runtime/core/graph/command.h"

struct _cl_command_queue {
    struct weft_object object;
    cl_context context;
    cl_device_id device;
    cl_command_queue_properties properties;
    cl_queue_properties property_list[3]; /* as given at creation */
    size_t property_length;
    unsigned claims;                   /* that it has on each engine of its device */
    struct weft_command_list commands; /* that have not ended, oldest first */
    struct weft_command *barrier;      /* the newest among them */
    uint64_t awaited;                  /* the newest sequence number that a thread has blocked on */
    TAILQ_HEAD(, _cl_event) failed;    /* held until the program has been told: see unreported.h */
    unsigned stray_faults;             /* of its device, that it has no need to tell of */
    LIST_ENTRY(_cl_command_queue) released_link;
    struct weft_track track;
};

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

void weft_queue_remove(cl_command_queue queue, struct weft_command *command);
/* For a released queue: gives up its claims on the engines. */
void weft_queue_withdraw(cl_command_queue queue);

struct weft_milestone {
    cl_command_queue queue;
    uint64_t sequence;
};

/* Whether all of the queue's commands up to that number have ended. */
bool weft_goal_milestone(void *argument);

/* Notes that a thread is about to block until the command with that number has ended. */
void weft_queue_await(cl_command_queue queue, uint64_t sequence);
/* Returns the error of a fault that the program has not learnt of, if there is one. */
cl_int weft_queue_finish(cl_command_queue queue);

#endif
