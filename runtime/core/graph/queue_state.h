/* A command queue as the graph and the scheduler know it: its commands, and its claims on the engines. */
#ifndef WEFT_QUEUE_STATE_H
#define WEFT_QUEUE_STATE_H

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
    struct weft_event_list failed;     /* held until the program has been told: see unreported.h */
    unsigned stray_faults;             /* of its device, that it has no need to tell of */
    LIST_ENTRY(_cl_command_queue) released_link;
    bool is_overdue; /* it is among the released queues, and no call waits for it any more */
    struct weft_track track;
};

/* Queues that were released while they were busy, and whose commands were left for later. */
LIST_HEAD(weft_queue_list, _cl_command_queue);
extern struct weft_queue_list weft_released_queues;
/* Returns whether the queue was among them. */
bool weft_queue_leave_released(cl_command_queue queue);
/* Returns one of them that is overdue, or one that is not; NULL if there is none. */
cl_command_queue weft_queue_find_released(bool overdue);

bool weft_queue_is_in_order(cl_command_queue queue);
void weft_queue_set_properties(cl_command_queue queue, cl_command_queue_properties properties);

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

#endif
