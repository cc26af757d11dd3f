/* The frames of `weft vm`, on ports that fill up. */
#include "cli/vm/frames.h"
#include "tests/support/opencl.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

static char data[FRAME_MOST_BYTES];

static void a_guest_that_reads_nothing_is_given_up(void **state) {
    (void)state;
    int ends[2];
    const struct timeval deadline = {.tv_usec = 10000};
    assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM, 0, ends), 0);
    assert_int_equal(setsockopt(ends[0], SOL_SOCKET, SO_SNDTIMEO, &deadline, sizeof deadline), 0);
    while (frame_send(ends[0], FRAME_VARIABLE, data, sizeof data))
        continue;
    assert_int_equal(errno, EAGAIN);
    close(ends[0]);
    close(ends[1]);
}

static void *send_and_close(void *port) {
    frame_send(*(int *)port, FRAME_OUTPUT, data, sizeof data);
    close(*(int *)port);
    return NULL;
}

static void a_stream_that_does_not_block_loses_nothing(void **state) {
    (void)state;
    static struct frame frame;
    int ends[2];
    pthread_t sender;
    memset(data, 'x', sizeof data);
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(fcntl(ends[1], F_SETFL, O_NONBLOCK), 0);
    assert_true(fcntl(ends[1], F_SETPIPE_SZ, FRAME_INPUT_BYTES) > 0);
    assert_int_equal(pthread_create(&sender, NULL, send_and_close, &ends[1]), 0);
    assert_true(frame_receive(ends[0], &frame));
    assert_int_equal(frame.bytes, sizeof data);
    assert_memory_equal(frame.data, data, sizeof data);
    pthread_join(sender, NULL);
    close(ends[0]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_guest_that_reads_nothing_is_given_up),
        cmocka_unit_test(a_stream_that_does_not_block_loses_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
