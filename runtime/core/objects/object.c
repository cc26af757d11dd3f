/* Counts the program's references and the runtime's holds, and destroys an object when both are gone. */
#include "runtime/core/objects/object.h"

#include "runtime/core/objects/lock.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(address, bytes)
#endif

enum {
    LOWEST_ADDRESS = 1 << 20
};

const struct _cl_icd_dispatch *weft_dispatch;

/* The loader reads a handle before the runtime sees it. The newest dead objects keep their heads, so that a
   second release is an error code rather than a crash. */
static void *graveyard[1024];
static size_t next_grave;

static void bury(struct weft_object *object) {
    ASAN_POISON_MEMORY_REGION(&object->holds, object->class->bytes - offsetof(struct weft_object, holds));
    free(graveyard[next_grave]);
    graveyard[next_grave] = object;
    next_grave = (next_grave + 1) % WEFT_COUNT(graveyard);
}

static void destroy_if_unused(struct weft_object *object) {
    weft_assert_locked();
    if (object->references || object->holds)
        return;
    object->kind = WEFT_DESTROYED;
    while (!STAILQ_EMPTY(&object->destructors)) {
        struct weft_callback *callback = STAILQ_FIRST(&object->destructors);
        STAILQ_REMOVE_HEAD(&object->destructors, link);
        weft_callback_post(callback);
    }
    object->class->destroy(object);
    bury(object);
}

void *weft_object_create(const struct weft_class *class) {
    weft_assert_locked();
    struct weft_object *object = calloc(1, class->bytes);
    if (!object)
        return NULL;
    *object =
        (struct weft_object){.dispatch = weft_dispatch, .kind = class->kind, .references = 1, .class = class};
    STAILQ_INIT(&object->destructors);
    return object;
}

bool weft_is(const void *handle, enum weft_kind kind) {
    const struct weft_object *object = handle;
    /* A small number that a program passes by mistake, as a kernel argument say, cannot be read. */
    bool plausible =
        (uintptr_t)handle >= LOWEST_ADDRESS && (uintptr_t)handle % _Alignof(struct weft_object) == 0;
    return object && plausible && !weft_lock_is_reentered() && object->dispatch == weft_dispatch &&
           object->kind == kind;
}

bool weft_retain(void *handle, enum weft_kind kind) {
    struct weft_object *object = handle;
    if (!weft_is(object, kind))
        return false;
    object->references++;
    return true;
}

bool weft_release(void *handle, enum weft_kind kind) {
    struct weft_object *object = handle;
    if (!weft_is(object, kind) || !object->references)
        return false;
    if (--object->references)
        return true;
    bool has_destructors = !STAILQ_EMPTY(&object->destructors);
    struct weft_callback *callback = NULL;
    STAILQ_FOREACH (callback, &object->destructors, link)
        weft_callback_await(callback);
    weft_hold(object);
    if (object->class->abandon)
        object->class->abandon(object);
    weft_drop(object);
    if (has_destructors)
        weft_callbacks_settle();
    return true;
}

void *weft_hold(void *handle) {
    struct weft_object *object = handle;
    if (object)
        object->holds++;
    return object;
}

void weft_drop(void *handle) {
    struct weft_object *object = handle;
    if (!object)
        return;
    assert(object->holds > 0);
    object->holds--;
    destroy_if_unused(object);
}

void *weft_discard(void *handle) {
    struct weft_object *object = handle;
    assert(object->references > 0);
    object->references--;
    destroy_if_unused(object);
    return NULL;
}

cl_uint weft_reference_count(const void *handle) {
    const struct weft_object *object = handle;
    return object->references ? object->references : 1;
}

cl_int weft_add_destructor(const struct weft_callback *model) {
    struct weft_object *object = model->subject;
    struct weft_callback *callback = weft_callback_create(model);
    if (!callback)
        return WEFT_NO_MEMORY("a callback, or for its thread");
    STAILQ_INSERT_HEAD(&object->destructors, callback, link);
    return CL_SUCCESS;
}

void *weft_duplicate(const void *data, size_t bytes) {
    void *copy = malloc(bytes ? bytes : 1);
    if (copy && bytes)
        memcpy(copy, data, bytes);
    return copy;
}
