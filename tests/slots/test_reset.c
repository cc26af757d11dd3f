/* The slots at the level of packets: a reset stops a kernel in the midst of its traffic, and a packet for a
   slot that is not there is refused. */
#include "base/bytes.h"
#include "formats/device_image.h"
#include "runtime/driver/slots.h"
#include "sim/sim_transport.h"
#include "tests/slots/rig.h"
#include "tests/support/files.h"
#include "tests/support/shell.h"

#include <stdlib.h>

enum {
    RUN_CYCLES = 2000
};

static struct weft_transport *transport;
static struct weft_channel channel;
static struct weft_device_image *image;
static struct weft_message message;

static int open_device(void **state) {
    (void)state;
    struct weft_writer file = file_contents(IMAGE);
    struct weft_slots slots;
    const char *problem = NULL;
    image = weft_device_image_parse(file.data, file.bytes, &problem);
    free(file.data);
    transport = weft_sim_open(&message);
    assert_true(weft_channel_open(&channel, transport, &message));
    weft_slots_start(&slots, &channel);
    assert_int_equal(weft_slots_load(&slots, image), WEFT_IMAGE_LOADED);
    return 0;
}

static int close_device(void **state) {
    (void)state;
    weft_channel_close(&channel);
    transport->ops->close(transport);
    weft_device_image_free(image);
    return 0;
}

/* Slot 0 has the kernel `broken`. */
static void call_and_run(uint32_t slot, enum mode mode) {
    const uint32_t buffer = WEFT_ADDRESS_GLOBAL;
    const uint32_t body[] = {[WEFT_CALL_MAX_CYCLES_LO] = UINT32_MAX,
                             [WEFT_CALL_WORDS] = buffer,
                             buffer + 8,
                             0,
                             0x10,
                             buffer,
                             0x14,
                             0,
                             0x1c,
                             mode,
                             0,
                             1};
    struct weft_packet packet = {0};
    const struct weft_call call = {
        .image = image, .slot = slot, .body = body, .body_words = WEFT_COUNT(body)};
    weft_call_packet(&(struct weft_job){.kind = WEFT_JOB_CALL, .call = call}, &packet);
    weft_channel_send(&channel, &packet);
    transport->ops->wait_interrupt(transport, RUN_CYCLES);
}

static void check_works(void) {
    uint32_t tag = 0;
    struct weft_outcome outcome;
    call_and_run(0, WORKS);
    assert_int_equal(weft_channel_collect(&channel, &tag, &outcome), WEFT_COLLECTED);
    assert_int_equal(outcome.fault, WEFT_FAULT_NONE);
    assert_int_equal(outcome.counters.lines_read, 0);
    assert_int_equal(outcome.counters.lines_written, 1);
}

static void a_reset_stops_a_running_kernel(void **state) {
    (void)state;
    call_and_run(0, SPINS);
    assert_int_equal(weft_channel_read(&channel, WEFT_REG_BUSY_ENGINES), 1 << WEFT_ENGINE_SLOT);
    uint32_t before = weft_channel_read(&channel, WEFT_REG_CYCLE_LO);
    assert_true(weft_channel_reset(&channel, &message));
    /* A reset from outside, the last resort, would come far later, and restart the counter. */
    assert_in_range(weft_channel_read(&channel, WEFT_REG_CYCLE_LO), before, before + 10000);
    assert_int_equal(weft_channel_read(&channel, WEFT_REG_IMAGE), image->id);
    check_works();
}

static void a_packet_for_no_slot_is_malformed(void **state) {
    (void)state;
    assert_int_equal(weft_channel_read(&channel, WEFT_REG_SLOTS), image->slot_count);
    call_and_run(image->slot_count, WORKS);
    assert_false(weft_channel_check(&channel, &message));
    assert_contains(message.text, "malformed command packet");
    assert_true(weft_channel_reset(&channel, &message));
    check_works();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_reset_stops_a_running_kernel, open_device, close_device),
        cmocka_unit_test_setup_teardown(a_packet_for_no_slot_is_malformed, open_device, close_device),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
