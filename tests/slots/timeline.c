/* Prints the stamps of a fixed run of slot kernels, faults among them, counted from the first. With an
   argument, it prints instead whether a context can drain the beats that it, and then another, left in a
   stream. */
#include "tests/slots/rig.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static void print_stamps(const char *name, cl_event event) {
    static uint64_t origin;
    if (!origin)
        origin = event_stamp(event, CL_PROFILING_COMMAND_QUEUED);
    printf("%s", name);
    for (cl_profiling_info stamp = CL_PROFILING_COMMAND_QUEUED; stamp <= CL_PROFILING_COMMAND_END; stamp++)
        printf(" %" PRIu64, event_stamp(event, stamp) - origin);
    printf("\n");
    assert_cl(finish(event));
}

static cl_int call_on_stream(const char *name) {
    const cl_uint beats = 4;
    cl_mem data = make_buffer(&rig.fixture, 1024, NULL);
    cl_int status = finish(call(rig.fixture.queue, name,
                                strcmp(name, "feed") != 0 ? ARGUMENTS(LOCAL(0), VALUE(data), VALUE(beats))
                                                          : ARGUMENTS(VALUE(data), VALUE(beats))));
    assert_cl(clReleaseMemObject(data));
    return status;
}

static void print_what_is_drained(void) {
    assert_cl(call_on_stream("feed"));
    printf("own %d\n", call_on_stream("drain"));
    assert_cl(call_on_stream("feed"));
    rig_setup(NULL);
    printf("another's %d\n", call_on_stream("drain"));
    assert_contains(take_messages(), "stream");
}

int main(int argc, char **argv) {
    (void)argv;
    rig_setup(NULL);
    if (argc > 1) {
        print_what_is_drained();
        return 0;
    }
    for (unsigned seed = 0; seed < 2; seed++) {
        const cl_uint mode = WRITES_OUTSIDE;
        cl_mem data = make_buffer(&rig.fixture, 100, NULL);
        set_stalls(seed);
        print_stamps("vadd", check_vadd(300));
        print_stamps("copy_wide", check_copy_wide(5000));
        printf("broken %d\n", finish(call(rig.fixture.queue, "broken", ARGUMENTS(VALUE(data), VALUE(mode)))));
        take_messages();
        print_stamps("drain", check_pipeline(200));
        assert_cl(clReleaseMemObject(data));
    }
    return rig_teardown(NULL);
}
