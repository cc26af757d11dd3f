/* Helpers for cmocka tests that use the OpenCL API. Each fails the running test when a call fails. */
#ifndef WEFT_TEST_OPENCL_H
#define WEFT_TEST_OPENCL_H

#include "tests/support/check.h"

#include <CL/cl.h>

#define assert_cl(call) assert_int_equal(call, CL_SUCCESS)

/* OpenCL C written in place. It cannot hold preprocessor lines, and the host's macros stay unexpanded. */
#define SOURCE(...) #__VA_ARGS__

/* A device with a context and an in-order, profiling queue. */
struct fixture {
    cl_platform_id platform;
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
};

/* Opens the first device of that type, on any platform. */
void fixture_open(struct fixture *fixture, cl_device_type type);
void fixture_close(struct fixture *fixture);

/* For cmocka, around a test or a group: *state becomes a fixture on the first device. */
int fixture_setup(void **state);
int fixture_teardown(void **state);

/* A device query whose answer is an integer of any width. */
uint64_t device_number(const struct fixture *fixture, cl_device_info query);

/* The caller frees the log. */
char *build_log(const struct fixture *fixture, cl_program program);
void assert_log_contains(const struct fixture *fixture, cl_program program, const char *part);
cl_program build_program(const struct fixture *fixture, const char *source, const char *options);
cl_kernel program_kernel(cl_program program, const char *name);
/* Builds with no options. The kernel holds the only reference to its program. */
cl_kernel build_kernel(const struct fixture *fixture, const char *source, const char *name);

/* `contents` may be NULL. */
cl_mem make_buffer(const struct fixture *fixture, size_t bytes, const void *contents);
void read_buffer(const struct fixture *fixture, cl_mem buffer, size_t bytes, void *destination);

/* The sizes in `global` that are not 0 give the dimensions. With no `local`, the runtime chooses. */
struct range {
    size_t global[3], local[3], offset[3];
};
#define RANGE(items, group) ((struct range){.global = {items}, .local = {group}})

struct argument {
    enum {
        ARGUMENT_END,
        ARGUMENT_VALUE,
        ARGUMENT_ARRAY
    } kind;
    size_t bytes;
    void *data;
};
/* A variable, such as an int or a cl_mem. */
#define VALUE(variable) ((struct argument){ARGUMENT_VALUE, sizeof(__typeof__(variable)), (void *)&(variable)})
#define LOCAL(bytes) ((struct argument){ARGUMENT_VALUE, bytes, NULL})
/* Host memory that run_kernel copies to a buffer, and back again afterwards. */
#define MEMORY(pointer, bytes) ((struct argument){ARGUMENT_ARRAY, bytes, pointer})
#define ARRAY(array) MEMORY(array, sizeof(array))
#define ARGUMENTS(...) ((const struct argument[]){__VA_ARGS__, {ARGUMENT_END, 0, NULL}})

/* Enqueues, and returns the event at once. Takes VALUE and LOCAL; NULL keeps the kernel's arguments. */
cl_event launch_kernel(cl_command_queue queue, cl_kernel kernel, struct range range,
                       const struct argument *arguments);
/* Runs to the end, and returns the event. */
cl_event run_kernel_event(const struct fixture *fixture, cl_kernel kernel, struct range range,
                          const struct argument *arguments);
void run_kernel(const struct fixture *fixture, cl_kernel kernel, struct range range,
                const struct argument *arguments);
void run_kernel_named(const struct fixture *fixture, cl_program program, const char *name, struct range range,
                      const struct argument *arguments);
/* Builds a source that holds a kernel named `test`, and runs that once. */
void run_source(const struct fixture *fixture, const char *source, struct range range,
                const struct argument *arguments);

cl_int event_status(cl_event event);
/* One of the CL_PROFILING_COMMAND_* stamps, in cycles of the device's clock. */
uint64_t event_stamp(cl_event event, cl_profiling_info stamp);
/* From start to end. */
uint64_t event_cycles(cl_event event);
/* One of the CL_PROFILING_*_WEFT counters. */
uint64_t event_counter(cl_event event, cl_profiling_info counter);

#endif
