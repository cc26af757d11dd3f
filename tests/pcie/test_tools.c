/* The bring-up tools on the simulator, and the command lines that need no machine to boot. */
#include "tests/support/shell.h"

#include <jansson.h>

static json_t *first_device(int status, const char *command) {
    json_auto_t *document = json_loads(run_shell(status, command), 0, NULL);
    int version = 0, ok = 0;
    json_t *device = NULL;
    assert_int_equal(
        json_unpack(document, "{si sb s[O]}", "version", &version, "ok", &ok, "devices", &device), 0);
    assert_int_equal(version, 1);
    assert_int_equal(ok, status == 0);
    return device;
}

static void the_selftest_passes_each_stage(void **state) {
    (void)state;
    static const char *const names[] = {"enumeration", "scratch register", "clock",         "interrupt",
                                        "DMA to host", "DMA to device",    "memory",        "FIFO",
                                        "kernel",      "bandwidth",        "launch latency"};
    json_auto_t *device = first_device(0, "weft selftest --json sim");
    json_t *stages = json_object_get(device, "stages");
    assert_int_equal(json_array_size(stages), WEFT_COUNT(names));
    for (size_t i = 0; i < WEFT_COUNT(names); i++) {
        assert_string_equal(json_string_value(json_object_get(json_array_get(stages, i), "name")), names[i]);
        assert_true(json_is_true(json_object_get(json_array_get(stages, i), "ok")));
    }
}

static double rate_to_device(const char *command) {
    json_auto_t *device = first_device(0, command);
    json_t *bandwidth = json_array_get(json_object_get(device, "stages"), 9);
    return json_real_value(json_object_get(json_object_get(bandwidth, "figures"), "to_device_gb_per_s"));
}

/* 16 bytes a cycle at 125 MHz are 2 GB/s. */
static void the_bandwidth_is_that_of_the_bus(void **state) {
    (void)state;
    assert_float_equal(rate_to_device("WEFT_SIM_HOST_BANDWIDTH=16 weft selftest --json sim"), 2, 0.05);
}

static void examine_and_reset_take_each_named_device(void **state) {
    (void)state;
    json_auto_t *device = first_device(0, "weft examine --json sim");
    const char *kind = NULL, *dma = NULL;
    assert_int_equal(json_unpack(device, "{s{ss} s{ss}}", "memory", "kind", &kind, "engines", "dma", &dma),
                     0);
    assert_string_equal(kind, "simulated");
    assert_string_equal(dma, "idle");
    assert_string_equal(run_shell(0, "WEFT_DEVICES=' sim , sim' weft reset"),
                        "sim\n  was reset, and answers\n\nsim\n  was reset, and answers\n");
}

/* No device has this id, so these find none even on a host with a card. */
#define NO_CARD "export WEFT_PCI_ID=ffff:ffff; unset WEFT_DEVICES; "

static void no_card_is_named_as_the_cause(void **state) {
    (void)state;
    json_auto_t *device = first_device(1, NO_CARD "weft selftest --json pcie");
    const char *expected = NULL, *seen = NULL, *remedy = NULL;
    assert_int_equal(json_unpack(device, "{s[{ss ss ss}!]}", "stages", "expected", &expected, "seen", &seen,
                                 "try", &remedy),
                     0);
    assert_string_equal(seen, "no card was found on the PCI bus");
    assert_contains(remedy, "bitstream");
    assert_shell_says(1, NO_CARD "WEFT_DEVICES=pcie:ffff:ff:1f.7 weft list", "no card is at ffff:ff:1f.7");
    assert_shell_says(0, NO_CARD "weft examine",
                      "No card was found on the PCI bus, so this is the simulator");
    assert_shell_says(0, NO_CARD "weft list", "sim: Weft simulator");
}

static void bad_input_is_refused(void **state) {
    (void)state;
    assert_shell_says(1, "weft examine pcie:3", "\"3\" is no PCI address");
    assert_shell_says(1, "weft reset abacus", "unknown device \"abacus\"");
    assert_shell_says(1, "weft examine --json \"$(printf 'caf\\351')\"", "\"device\": \"caf?\"");
    assert_shell_says(1, "WEFT_PCI_ID=12345:1 weft examine pcie", "must be VENDOR:DEVICE");
    assert_shell_says(1, "WEFT_PCI_ID=100001234:5746 weft examine pcie", "must be VENDOR:DEVICE");
    assert_shell_says(2, "weft vm", "vm needs a command");
    assert_shell_says(2, "weft vm --memory tape true", "no memory \"tape\"");
    assert_shell_says(2, "weft vm --fault gremlins true", "no fault \"gremlins\"");
    assert_shell_says(2, "weft vm --ram 1M true", "256 MB or more");
    assert_shell_says(2, "weft vm --user 'no one' true", "no user \"no one\"");
    assert_shell_says(125, "WEFT_CACHE_DIR=/dev/null/cache weft vm true", "set WEFT_CACHE_DIR");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_selftest_passes_each_stage),
        cmocka_unit_test(the_bandwidth_is_that_of_the_bus),
        cmocka_unit_test(examine_and_reset_take_each_named_device),
        cmocka_unit_test(no_card_is_named_as_the_cause),
        cmocka_unit_test(bad_input_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
