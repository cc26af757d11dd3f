/* Moves an event's status on, posts its callbacks, and notes whether its failure has been reported. */
#include "runtime/core/graph/event.h"

#include <stdlib.h>
#include <string.h>

void weft_event_destroy(void *object) {
    cl_event event = object;
    free(event->failure);
    weft_drop(event->cause);
    weft_drop(event->queue);
    weft_drop(event->context);
}

static const struct weft_class event_class = {
    .kind = WEFT_EVENT, .bytes = sizeof(struct _cl_event), .destroy = weft_event_destroy};

cl_event weft_event_create(cl_context context, cl_command_type type, const struct weft_class *class) {
    cl_event event = weft_object_create(class ? class : &event_class);
    if (!event)
        return NULL;
    event->context = weft_hold(context);
    event->type = type;
    event->status = type == CL_COMMAND_USER ? CL_SUBMITTED : CL_QUEUED;
    STAILQ_INIT(&event->callbacks);
    TAILQ_INIT(&event->dependants);
    return event;
}

bool weft_event_ended(cl_event event) {
    return event->status <= CL_COMPLETE;
}

cl_event weft_event_fault(cl_event event) {
    return event->cause ? event->cause : event;
}

cl_int weft_event_keep_failure(cl_event event, cl_int status) {
    free(event->failure);
    event->failure = weft_refusals_are_kept ? strdup(weft_last_refusal.sentence) : NULL;
    return status;
}

const char *weft_event_failure(cl_event event) {
    cl_event fault = weft_event_fault(event);
    if (fault->failure)
        return fault->failure;
    return fault->type == CL_COMMAND_USER ? "the program gave a user event an error as its status"
                                          : "the host had no memory left to keep the cause";
}

void weft_event_forget_failure(cl_event event) {
    TAILQ_REMOVE(event->failed_list, event, failed_link);
    event->failed_list = NULL;
    weft_drop(event);
}

void weft_event_mark_reported(cl_event event) {
    if (event->status >= CL_COMPLETE)
        return;
    weft_event_fault(event)->reported = true;
    if (event->failed_list)
        weft_event_forget_failure(event);
}

static void post(cl_event event, struct weft_callback *callback) {
    if (event->status < 0)
        callback->status = event->status;
    weft_event_mark_reported(event);
    weft_callback_post(callback);
}

cl_int weft_event_add_callback(cl_event event, cl_int status, weft_event_function function, void *user_data) {
    struct weft_callback *callback = weft_callback_create(&(struct weft_callback){.on_event = function,
                                                                                  .subject = event,
                                                                                  .release = weft_drop,
                                                                                  .user_data = user_data,
                                                                                  .status = status});
    if (!callback)
        return WEFT_NO_MEMORY("a callback, or for its thread");
    weft_hold(event);
    if (event->status <= status) {
        post(event, callback);
        weft_callbacks_settle();
    } else {
        weft_callback_await(callback);
        STAILQ_INSERT_TAIL(&event->callbacks, callback, link);
    }
    return CL_SUCCESS;
}

static void post_those_for(cl_event event, cl_int status) {
    struct weft_callback_list later = STAILQ_HEAD_INITIALIZER(later);
    while (!STAILQ_EMPTY(&event->callbacks)) {
        struct weft_callback *callback = STAILQ_FIRST(&event->callbacks);
        STAILQ_REMOVE_HEAD(&event->callbacks, link);
        if (callback->status == status)
            post(event, callback);
        else
            STAILQ_INSERT_TAIL(&later, callback, link);
    }
    STAILQ_CONCAT(&event->callbacks, &later);
}

void weft_event_advance(cl_event event, cl_int status) {
    if (status >= event->status)
        return;
    cl_int passed = event->status;
    event->status = status;
    while (--passed >= status && passed >= CL_COMPLETE)
        post_those_for(event, passed);
}
