/* Prints the stamps of a fixed run of slot kernels, faults among them, counted from the first. With an
   argument, it prints instead whether a context can drain the beats that it, and then another, left in a
   stream. */
#include "tests/slots/rig.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static void print_stamps(const char *name, cl_event event) {
    static uint64_t origin;
    assert_cl(clWaitForEvents(1, &event));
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

/* The stamps of the call after it show when the fault was found. The later modes take long, or need a
   simulator. */
static void print_faults(cl_mem data) {
    const cl_uint works = WORKS;
    for (cl_uint mode = READS_OUTSIDE; mode <= CHANGES_DATA; mode++) {
        printf("broken %d\n", finish(call(rig.fixture.queue, "broken", ARGUMENTS(VALUE(data), VALUE(mode)))));
        take_messages();
        print_stamps("mended", call(rig.fixture.queue, "broken", ARGUMENTS(VALUE(data), VALUE(works))));
    }
}

/* Each waits in its slot's queue for the one before. Short ones leave most blocks asleep for most of the
   time. */
static void print_chain(cl_mem data) {
    const cl_uint skip = 3, place = 50, bytes = 21, count = 5;
    const cl_ulong wide = 1;
    const cl_uchar small = 2;
    cl_command_queue queue = rig.fixture.queue;
    cl_event narrow = call(queue, "copy_narrow",
                           ARGUMENTS(VALUE(data), VALUE(data), VALUE(skip), VALUE(place), VALUE(bytes)));
    cl_event atomics = call(queue, "show_range", ARGUMENTS(VALUE(data), VALUE(wide), VALUE(small), LOCAL(4)));
    cl_event sum = call(queue, "vadd", ARGUMENTS(VALUE(data), VALUE(data), VALUE(data), VALUE(count)));
    print_stamps("copy_narrow", narrow);
    print_stamps("show_range", atomics);
    print_stamps("vadd", sum);
}

int main(int argc, char **argv) {
    (void)argv;
    rig_setup(NULL);
    if (argc > 1) {
        print_what_is_drained();
        return 0;
    }
    for (unsigned seed = 0; seed < 2; seed++) {
        cl_mem data = make_buffer(&rig.fixture, 100, NULL);
        set_stalls(seed);
        print_stamps("vadd", check_vadd(300));
        print_stamps("copy_wide", check_copy_wide(5000));
        print_chain(data);
        print_faults(data);
        print_stamps("drain", check_pipeline(200));
        assert_cl(clReleaseMemObject(data));
    }
    return rig_teardown(NULL);
}
