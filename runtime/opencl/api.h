/* What the entry points share: the lock, ways to return, answers to queries, and common checks. */
#ifndef WEFT_API_H
#define WEFT_API_H

#include "runtime/core/enqueue/queue.h"

#include <CL/cl_icd.h>
#include <string.h>

#define WEFT_OPENCL_VERSION CL_MAKE_VERSION(3, 0, 0)
/* Programs search all of a version text for "1.0" and "1.1", so Weft's own number stays out of it. */
#define WEFT_OPENCL_VERSION_TEXT "OpenCL 3.0 Weft"

/* Holds the lock, and puts off the thread's cancellation, until the enclosing block ends. */
#define WEFT_ENTER() __attribute__((cleanup(weft_leave), unused)) const int cancel_state = weft_enter()
int weft_enter(void);
void weft_leave(const int *cancel_state);

/* For functions that return an object. These store the status, and return the object or NULL. */
void *weft_return(void *object, cl_int status, cl_int *errcode_ret);
void *weft_refuse(cl_int status, cl_int *errcode_ret);
/* A NULL object means that memory ran out. */
void *weft_return_new(void *object, cl_int *errcode_ret);

struct weft_query {
    cl_uint name;
    size_t capacity;
    void *value;
    size_t *size_ret;
};

struct weft_answer {
    cl_uint name;
    const void *data;
    size_t bytes;
};

#define WEFT_VALUE(name, type, value)                                                                        \
    { name, &(type){value}, sizeof(type) }
#define WEFT_TEXT(name, text)                                                                                \
    { name, text, strlen(text) + 1 }
#define WEFT_ARRAY(name, array)                                                                              \
    { name, array, sizeof(array) }
#define WEFT_EMPTY(name)                                                                                     \
    { name, NULL, 0 }

/* With NULL data it checks and reports the size, and leaves the value to the caller. */
cl_int weft_reply(struct weft_query query, const void *data, size_t bytes);
cl_int weft_look_up(struct weft_query query, const struct weft_answer *answers, size_t count);
#define WEFT_LOOK_UP(query, answers) weft_look_up(query, answers, WEFT_COUNT(answers))
#define WEFT_ANSWER(answers, ...) WEFT_LOOK_UP(((struct weft_query){__VA_ARGS__}), answers)

bool weft_is_platform(cl_platform_id platform);
bool weft_is_device_type(cl_device_type type);

/* Checks the queue and the wait list. */
cl_int weft_check_enqueue_args(const struct weft_enqueue_args *args);
/* Checks a buffer that a valid queue is to use. */
cl_int weft_check_buffer(cl_command_queue queue, cl_mem buffer);
/* Checks a list such as clWaitForEvents takes. With a NULL context, the events need only share one. */
cl_int weft_check_events(cl_context context, cl_uint count, const cl_event *events);

#endif
