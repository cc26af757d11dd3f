/* Calls the program's callbacks, in order, on a thread of their own and with no lock held. */
#ifndef WEFT_CALLBACK_H
#define WEFT_CALLBACK_H

#include <CL/cl.h>
#include <stdbool.h>
#include <sys/queue.h>

typedef void(CL_CALLBACK *weft_event_function)(cl_event, cl_int, void *);
typedef void(CL_CALLBACK *weft_buffer_function)(cl_mem, void *);
typedef void(CL_CALLBACK *weft_context_function)(cl_context, void *);
typedef void(CL_CALLBACK *weft_message_function)(const char *, const void *, size_t, void *);

struct weft_callback {
    /* Exactly one is set. */
    weft_event_function on_event;
    weft_buffer_function on_buffer;
    weft_context_function on_context;
    weft_message_function on_message;

    void *subject;                  /* the handle or the message */
    void (*release)(void *subject); /* optional: called under the lock, once the callback has returned */
    void *user_data;
    cl_int status;
    bool awaited;
    STAILQ_ENTRY(weft_callback) link;
};

STAILQ_HEAD(weft_callback_list, weft_callback);

/* Copies `model`. Returns NULL when memory is short, or the thread will not start. */
struct weft_callback *weft_callback_create(const struct weft_callback *model);

/* Notes that the program may be waiting for this callback, so that the clock must run without being asked. */
void weft_callback_await(struct weft_callback *callback);
bool weft_callbacks_awaited(void);

/* Has the callback called, and then freed. */
void weft_callback_post(struct weft_callback *callback);

/* Gives the callbacks posted so far a moment to return: programs look for their effects right after a wait.
 */
void weft_callbacks_settle(void);

#endif
