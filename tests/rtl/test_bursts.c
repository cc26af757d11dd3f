/* The bursts of kernels in slots, as global memory's bus sees them. */
#include "formats/device_image.h"
#include "tests/rtl/bench.h"
#include "tests/support/files.h"

#include <stdlib.h>
#include <string.h>

enum {
    BURST_BYTES = 512,
    BYTES = 16 * BURST_BYTES,
    MOST_WORDS = 64,
    MOST_CYCLES = 100000,
};

struct bursts {
    uint32_t reads, writes;
};

static void count_bursts(const struct weft_machine *machine, void *context) {
    struct bursts *bursts = context;
    const struct weft_axi_pins *bus = &machine->pins.memory;
    bursts->reads += bus->request->arvalid && bus->response->arready;
    bursts->writes += bus->request->awvalid && bus->response->awready;
}

/* Gives the kernel a new buffer of BYTES for each buffer argument, and `scalar` for any other. */
static struct bursts bursts_of(const char *name, uint32_t scalar) {
    struct weft_writer file = file_contents(IMAGE);
    const char *problem = NULL;
    struct weft_device_image *image = weft_device_image_parse(file.data, file.bytes, &problem);
    free(file.data);
    assert_non_null(image);
    uint32_t slot = 0;
    while (strcmp(image->binary->kernels[image->slots[slot].kernel].name, name) != 0)
        assert_true(++slot < image->slot_count);
    const struct weft_kernel_info *kernel = &image->binary->kernels[image->slots[slot].kernel];
    const struct weft_slot_kernel *control = &image->kernels[image->slots[slot].kernel];

    struct bench bench = bench_open(0);
    uint32_t parameters[WEFT_LIMIT_PARAMETER_WORDS] = {0}, body[MOST_WORDS] = {0}, words = WEFT_CALL_WORDS;
    body[WEFT_CALL_MAX_CYCLES_LO] = MOST_CYCLES;
    for (uint32_t i = 0; i < kernel->argument_count; i++) {
        uint32_t *parameter = &parameters[kernel->arguments[i].word];
        *parameter = scalar;
        if (kernel->arguments[i].kind == WEFT_ARGUMENT_BUFFER) {
            *parameter =
                (bench_buffer(&bench, NULL, BYTES + 2 * WEFT_PAGE_BYTES) | (WEFT_PAGE_BYTES - 1)) + 1;
            body[words + WEFT_WINDOW_FIRST] = *parameter;
            body[words + WEFT_WINDOW_LIMIT] = *parameter + BYTES;
            words += WEFT_WINDOW_WORDS;
        }
    }
    for (uint32_t i = 0; i < control->register_count; i++) {
        const struct weft_register *entry = &control->registers[i];
        body[words++] = entry->offset;
        body[words++] = entry->source == WEFT_VALUE_PARAMETER ? parameters[entry->operand] : entry->operand;
    }

    struct bursts bursts = {0};
    bench.machine->observer = count_bursts;
    bench.machine->observer_context = &bursts;
    bench_run(&bench,
              &(struct weft_job){.kind = WEFT_JOB_CALL, .call = {image, slot, MOST_CYCLES, body, words}},
              WEFT_FAULT_NONE);
    bench_close(&bench);
    weft_device_image_free(image);
    return bursts;
}

static void those_of_narrow_masters_are_as_long_as_the_bus_allows(void **state) {
    (void)state;
    struct bursts bursts = bursts_of("vadd", BYTES / sizeof(uint32_t));
    assert_int_equal(bursts.reads, 2 * BYTES / BURST_BYTES);
    assert_int_equal(bursts.writes, BYTES / BURST_BYTES);
}

static void so_are_those_of_wide_masters(void **state) {
    (void)state;
    struct bursts bursts = bursts_of("copy_wide", BYTES);
    assert_int_equal(bursts.reads, BYTES / BURST_BYTES);
    assert_int_equal(bursts.writes, BYTES / BURST_BYTES);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(those_of_narrow_masters_are_as_long_as_the_bus_allows),
        cmocka_unit_test(so_are_those_of_wide_masters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
