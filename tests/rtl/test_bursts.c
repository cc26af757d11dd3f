/* The bursts of kernels in slots, as global memory's bus sees them. */
#include "formats/device_image.h"
#include "tests/rtl/bench.h"
#include "tests/support/files.h"

#include <stdlib.h>
#include <string.h>

enum {
    BURST_BYTES = 512,
    BURSTS = 16,
    BYTES = BURSTS * BURST_BYTES,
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

static struct weft_device_image *image;

struct call {
    struct bench bench;
    struct weft_job job;
    uint32_t body[MOST_WORDS];
    uint32_t *last_window;
};

/* Gives the kernel a new buffer of BYTES for each buffer argument, and `scalar` for any other. */
static void prepare(struct call *call, const char *name, uint32_t scalar) {
    uint32_t slot = 0;
    while (strcmp(image->binary->kernels[image->slots[slot].kernel].name, name) != 0)
        assert_true(++slot < image->slot_count);
    const struct weft_kernel_info *kernel = &image->binary->kernels[image->slots[slot].kernel];
    const struct weft_slot_kernel *control = &image->kernels[image->slots[slot].kernel];

    *call = (struct call){.bench = bench_open(0), .body = {[WEFT_CALL_MAX_CYCLES_LO] = MOST_CYCLES}};
    uint32_t parameters[WEFT_LIMIT_PARAMETER_WORDS] = {0}, words = WEFT_CALL_WORDS;
    for (uint32_t i = 0; i < kernel->argument_count; i++) {
        uint32_t *parameter = &parameters[kernel->arguments[i].word];
        *parameter = scalar;
        if (kernel->arguments[i].kind == WEFT_ARGUMENT_BUFFER) {
            uint32_t address = bench_buffer(&call->bench, NULL, BYTES + 2 * WEFT_PAGE_BYTES);
            *parameter = (address & -WEFT_PAGE_BYTES) + WEFT_PAGE_BYTES;
            call->last_window = call->body + words;
            call->last_window[WEFT_WINDOW_FIRST] = *parameter;
            call->last_window[WEFT_WINDOW_LIMIT] = *parameter + BYTES;
            words += WEFT_WINDOW_WORDS;
        }
    }
    for (uint32_t i = 0; i < control->register_count; i++) {
        const struct weft_register *entry = &control->registers[i];
        call->body[words++] = entry->offset;
        call->body[words++] =
            entry->source == WEFT_VALUE_PARAMETER ? parameters[entry->operand] : entry->operand;
    }
    call->job = (struct weft_job){.kind = WEFT_JOB_CALL,
                                  .call = {.image = image,
                                           .slot = slot,
                                           .max_cycles = MOST_CYCLES,
                                           .body = call->body,
                                           .body_words = words}};
}

static void expect_bursts(struct call *call, uint32_t reads, uint32_t writes) {
    struct bursts bursts = {0};
    call->bench.machine->observer = count_bursts;
    call->bench.machine->observer_context = &bursts;
    bench_run(&call->bench, &call->job, WEFT_FAULT_NONE);
    bench_close(&call->bench);
    assert_int_equal(bursts.reads, reads);
    assert_int_equal(bursts.writes, writes);
}

static void those_of_narrow_masters_are_as_long_as_the_bus_allows(void **state) {
    (void)state;
    struct call call;
    prepare(&call, "vadd", BYTES / sizeof(uint32_t));
    expect_bursts(&call, 2 * BURSTS, BURSTS);
}

static void so_are_those_of_wide_masters(void **state) {
    (void)state;
    struct call call;
    prepare(&call, "copy_wide", BYTES);
    expect_bursts(&call, BURSTS, BURSTS);
}

/* The kernel's one burst has more lines than its port can keep track of, and all but two are dropped. */
static void one_that_is_cut_short_leaves_at_once(void **state) {
    (void)state;
    struct call call;
    prepare(&call, "copy_wide", WEFT_PAGE_BYTES);
    call.last_window[WEFT_WINDOW_LIMIT] = call.last_window[WEFT_WINDOW_FIRST] + 2 * WEFT_LIMIT_LINE_BYTES;
    call.last_window[WEFT_WINDOW_MAPPING] = 1 << WEFT_MAPPING_LENIENT;
    expect_bursts(&call, WEFT_PAGE_BYTES / BURST_BYTES, 1);
}

/* The limit stops the kernel at each line of a burst in turn. */
static void one_that_has_begun_outlives_its_kernel(void **state) {
    (void)state;
    struct call call;
    prepare(&call, "copy_wide", BYTES);
    for (uint32_t limit = 160; limit < 200; limit++) {
        call.body[WEFT_CALL_MAX_CYCLES_LO] = limit;
        bench_run(&call.bench, &call.job, WEFT_FAULT_SLOT);
    }
    call.body[WEFT_CALL_MAX_CYCLES_LO] = MOST_CYCLES;
    expect_bursts(&call, BURSTS, BURSTS);
}

static int read_image(void **state) {
    (void)state;
    struct weft_writer file = file_contents(IMAGE);
    const char *problem = NULL;
    image = weft_device_image_parse(file.data, file.bytes, &problem);
    free(file.data);
    return !image;
}

static int free_image(void **state) {
    (void)state;
    weft_device_image_free(image);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(those_of_narrow_masters_are_as_long_as_the_bus_allows),
        cmocka_unit_test(so_are_those_of_wide_masters),
        cmocka_unit_test(one_that_is_cut_short_leaves_at_once),
        cmocka_unit_test(one_that_has_begun_outlives_its_kernel),
    };
    return cmocka_run_group_tests(tests, read_image, free_image);
}
