/* What the runtime's tests share: a context over all devices, a few kernels, and the context's messages. */
#ifndef WEFT_TEST_RIG_H
#define WEFT_TEST_RIG_H

#include "tests/support/messages.h"
#include "tests/support/opencl.h"

#include <stdatomic.h>
#include <stdbool.h>

enum {
    RIG_DEVICES = 8,
    IN_ORDER = 0,
    OUT_OF_ORDER = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE,
};

struct rig {
    struct fixture cl; /* on the first device */
    cl_device_id devices[RIG_DEVICES];
    cl_uint device_count;
    cl_program program;
    cl_kernel churn;
};

/* churn(data, rounds) does this to each word. mix_in(out, in, salt) stores out * 3 + in + salt. */
cl_uint churned(cl_uint word, cl_uint rounds);
extern const char rig_source[];

/* With no devices, it takes all that the platform has. */
void rig_open(struct rig *rig, const cl_device_id *devices, cl_uint count);
void rig_close(struct rig *rig);
int rig_setup(void **state);
int rig_teardown(void **state);

/* With profiling. */
cl_command_queue rig_queue(const struct rig *rig, cl_uint device, cl_command_queue_properties order);
cl_event rig_user_event(const struct rig *rig);
/* A buffer in which word i is i. */
cl_mem rig_counting_buffer(const struct rig *rig, size_t words);
cl_mem sub_buffer(cl_mem parent, size_t offset, size_t bytes);

/* `after` may be NULL. */
cl_event rig_churn(const struct rig *rig, cl_command_queue queue, cl_mem buffer, size_t words, cl_uint rounds,
                   cl_event after);
/* Checks a counting buffer whose first `words` words have had that many rounds in all. */
void assert_churned(cl_command_queue queue, cl_mem buffer, size_t words, cl_uint rounds);

/* A time on the host's clock that only a hang reaches. Any thread may ask. */
double hang_deadline(void);
bool has_passed(double deadline);

/* Makes no OpenCL call, and fails the test at that deadline. */
void await_count(atomic_int *counter, int value);
/* Polls until the event has reached or passed that status, and returns how many polls came too early. Fails
   the test at that deadline, or if the event fails. */
int await_status(cl_event event, cl_int wanted);

/* Callbacks that add 1 to an atomic_int. The first does not count a failure. */
void CL_CALLBACK count_event(cl_event event, cl_int status, void *counter);
void CL_CALLBACK count_context(cl_context context, void *counter);

/* Runs the function in a forked child, which a failed assertion or a hang ends. Returns its exit status, or
   128 plus a signal. */
int run_in_child(void (*function)(void));

/* The last three arguments of a clEnqueue call. */
#define NO_EVENTS 0, NULL, NULL

#define START(event) event_stamp(event, CL_PROFILING_COMMAND_START)
#define END(event) event_stamp(event, CL_PROFILING_COMMAND_END)

/* Releases objects of one kind. */
#define RELEASE(function, first, ...)                                                                        \
    do {                                                                                                     \
        __typeof__(first) handles[] = {first, __VA_ARGS__};                                                  \
        for (size_t handle = 0; handle < WEFT_COUNT(handles); handle++)                                      \
            assert_cl(function(handles[handle]));                                                            \
    } while (0)

#endif
