/* Keeps the callbacks that are due in a list, which one thread works through. */
#include "runtime/core/objects/callback.h"

#include "base/thread.h"
#include "runtime/core/objects/lock.h"

#include <assert.h>
#include <stdint.h>
#include <stdlib.h>

/* Short, since a callback may be waiting for something that the settling thread holds. */
#define SETTLE_SECONDS 0.1

static struct weft_callback_list due = STAILQ_HEAD_INITIALIZER(due);
static uint64_t posted, taken, delivered, given_up_on;
static size_t awaited;
static _Thread_local bool on_callback_thread;

static void call(const struct weft_callback *callback) {
    if (callback->on_event)
        callback->on_event(callback->subject, callback->status, callback->user_data);
    else if (callback->on_buffer)
        callback->on_buffer(callback->subject, callback->user_data);
    else if (callback->on_context)
        callback->on_context(callback->subject, callback->user_data);
    else
        callback->on_message(callback->subject, NULL, 0, callback->user_data);
}

static void deliver_first(void) {
    struct weft_callback *callback = STAILQ_FIRST(&due);
    STAILQ_REMOVE_HEAD(&due, link);
    taken++;
    assert(!weft_lock_is_reentered() && "the program's code runs with no lock held");
    weft_unlock();
    call(callback);
    weft_lock();
    if (callback->release)
        callback->release(callback->subject);
    free(callback);
    delivered = taken;
}

static bool any_is_due(void *unused) {
    (void)unused;
    return !STAILQ_EMPTY(&due);
}

static void *deliver_forever(void *unused) {
    on_callback_thread = true;
    weft_lock();
    for (;;) {
        weft_sleep_until(any_is_due, NULL);
        deliver_first();
    }
    return unused;
}

static struct weft_thread thread = {.main = deliver_forever};

struct weft_callback *weft_callback_create(const struct weft_callback *model) {
    struct weft_callback *callback = weft_thread_ensure(&thread) ? malloc(sizeof *callback) : NULL;
    if (callback)
        *callback = *model;
    return callback;
}

void weft_callback_await(struct weft_callback *callback) {
    awaited += !callback->awaited;
    callback->awaited = true;
}

bool weft_callbacks_awaited(void) {
    return awaited > 0;
}

void weft_callback_post(struct weft_callback *callback) {
    weft_assert_locked();
    awaited -= callback->awaited;
    posted++;
    STAILQ_INSERT_TAIL(&due, callback, link);
    weft_thread_ensure(&thread);
}

static bool are_delivered(void *count) {
    return delivered >= *(uint64_t *)count;
}

void weft_callbacks_settle(void) {
    if (delivered == posted || on_callback_thread || delivered < given_up_on || !weft_thread_ensure(&thread))
        return;
    uint64_t goal = posted;
    weft_sleep_at_most(SETTLE_SECONDS, are_delivered, &goal);
    given_up_on = goal;
}
