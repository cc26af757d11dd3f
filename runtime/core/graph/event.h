/* An event: the status, stamps and callbacks of a command, or a status that the program sets. */
#ifndef WEFT_EVENT_H
#define WEFT_EVENT_H

#include "runtime/core/graph/track.h"
#include "runtime/core/objects/context.h"

/* In cycles. */
struct weft_stamps {
    uint64_t queued, submit, start, end;
};

struct _cl_event {
    struct weft_object object;
    cl_context context;
    cl_command_queue queue; /* NULL for a user event */
    cl_command_type type;
    cl_int status;
    bool profiled;
    struct weft_stamps stamps;
    struct weft_counters counters;
    struct weft_mark mark;
    struct weft_callback_list callbacks;
    struct weft_command *command; /* until it ends */
    TAILQ_HEAD(, weft_edge) dependants;
    uint64_t sequence; /* of its command */

    cl_event cause;            /* held, if its command was skipped: the event whose own failure began that */
    char *failure;             /* the sentence for its own error, if the log is on */
    bool reported;             /* the program has learnt of its failure from an event */
    bool reported_by_transfer; /* a wait for a later transfer has reported its failure */
    struct weft_event_list *failed_list; /* its queue's, while it is on that: see unreported.h */
    TAILQ_ENTRY(_cl_event) failed_link;

    unsigned interrupts; /* how often the user had pressed Ctrl-C when it joined the graph */
    TAILQ_ENTRY(_cl_event) open_link;
};

TAILQ_HEAD(weft_event_list, _cl_event);

/* `class` is for a user event, which must end when it is abandoned; else NULL. It destroys by the second. */
cl_event weft_event_create(cl_context context, cl_command_type type, const struct weft_class *class);
void weft_event_destroy(void *event);

bool weft_event_ended(cl_event event);
cl_int weft_event_add_callback(cl_event event, cl_int status, weft_event_function function, void *user_data);

/* Moves the status on, never back, and posts the callbacks that this makes due. */
void weft_event_advance(cl_event event, cl_int status);

/* For a failed event: itself, or the one for whose failure its command was skipped. */
cl_event weft_event_fault(cl_event event);
/* Takes an error from WEFT_REFUSAL, and keeps its sentence for the later call that will return it. Returns
 * it. */
cl_int weft_event_keep_failure(cl_event event, cl_int status);
/* The sentence of the event's fault. */
const char *weft_event_failure(cl_event event);
/* Notes that the program has been given the event's status. */
void weft_event_mark_reported(cl_event event);
/* Takes the event off its `failed_list`, which held it. */
void weft_event_forget_failure(cl_event event);

#endif
