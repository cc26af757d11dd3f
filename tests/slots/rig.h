/* What the tests of kernel slots share: a device with the test kernels, and ways to run them. */
#ifndef WEFT_TEST_SLOTS_RIG_H
#define WEFT_TEST_SLOTS_RIG_H

#include "tests/support/messages.h"
#include "tests/support/opencl.h"

#include <stdbool.h>

/* The ways in which the kernel `broken` goes wrong. */
enum mode {
    WORKS,
    READS_OUTSIDE,
    WRITES_OUTSIDE,
    WRITES_NULL,
    CROSSES_PAGE,
    WRAPS,
    TOO_WIDE,
    LAST_EARLY,
    LAST_MISSING,
    CHANGES_ADDRESS,
    CHANGES_DATA,
    WITHHOLDS_DATA,
    HANGS,
    SPINS,
    FATAL,
    ASSERTS,
    FINISHES,
    GOES_DEAF,
    ENDS_EARLY,
};

/* `fixture.queue` is in order, and `loose` is not. `program` has all the built-in kernels. */
extern struct rig {
    struct fixture fixture;
    cl_command_queue loose;
    cl_program program;
} rig;

/* For cmocka. The first uses sim:IMAGE, with short limits, unless WEFT_DEVICES is set. */
int rig_setup(void **state);
int rig_teardown(void **state);

cl_program load_image(const char *path, cl_int expected);

/* Enqueues a kernel of rig.program. */
cl_event call(cl_command_queue queue, const char *name, const struct argument *arguments);
/* Waits, releases the event, and returns its status. */
cl_int finish(cl_event event);

/* Random stalls on the kernels' ports from now on; 0 for none. */
void set_stalls(unsigned seed);

/* These check their results, and return the event of the (last) kernel. */
cl_event check_vadd(cl_uint count);
cl_event check_copy_wide(cl_uint bytes);
cl_event check_pipeline(cl_uint beats);

/* Starts feed and drain together. `events` gets theirs. */
void start_pipeline(cl_mem from, cl_mem to, cl_uint beats, cl_event events[2]);

#endif
