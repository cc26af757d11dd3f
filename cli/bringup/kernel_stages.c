/* The stages that launch kernels. Their code is assembled here, so that the compiler cannot be the cause. */
#include "base/clock.h"
#include "cli/bringup/stage.h"

/* RISC-V's instruction formats. */
#define R_TYPE(opcode, funct3, funct7, rd, rs1, rs2)                                                         \
    ((funct7) << 25 | (rs2) << 20 | (rs1) << 15 | (funct3) << 12 | (rd) << 7 | (opcode))
#define I_TYPE(opcode, funct3, rd, rs1, immediate) R_TYPE(opcode, funct3, 0, rd, rs1, immediate)

#define WEFT(funct, rd, immediate) I_TYPE(WEFT_OPCODE_WEFT, WEFT_FUNCT_##funct, rd, 0, immediate)
#define SLLI(rd, rs1, shift) I_TYPE(0x13, 1, rd, rs1, shift)
#define ADD(rd, rs1, rs2) R_TYPE(0x33, 0, 0, rd, rs1, rs2)
#define MUL(rd, rs1, rs2) R_TYPE(0x33, 0, 1, rd, rs1, rs2)
#define LW(rd, base) I_TYPE(0x03, 2, rd, base, 0)
#define SW(source, base) R_TYPE(0x23, 2, 0, 0, base, source)

enum {
    ID = 10, /* registers */
    POINTER,
    WORD,

    PROGRAM_ADDRESS = WEFT_ADDRESS_GLOBAL,
    DATA_ADDRESS = PROGRAM_ADDRESS + 4096,
    ITEMS = 4096,
    GROUP_ITEMS = 8,
    MOST_CYCLES = 1 << 24,
    LAUNCHES = 32,
};

/* data[id] = data[id] * data[id] + id. The last instruction alone is the empty kernel. */
static const uint32_t code[] = {
    WEFT(ITEM, ID, WEFT_ITEM_GLOBAL_ID),
    WEFT(PARAMETER, POINTER, WEFT_PARAM_ARGUMENTS),
    SLLI(WORD, ID, 2),
    ADD(POINTER, POINTER, WORD),
    LW(WORD, POINTER),
    MUL(WORD, WORD, WORD),
    ADD(WORD, WORD, ID),
    SW(WORD, POINTER),
    WEFT(EXIT, 0, 0),
};

static bool launch(struct selftest *test, uint32_t entry, uint32_t groups, struct weft_outcome *outcome) {
    const uint32_t parameters[] = {[WEFT_PARAM_LOCAL_SIZE] = GROUP_ITEMS,
                                   1,
                                   1,
                                   [WEFT_PARAM_GROUP_COUNT] = groups,
                                   1,
                                   1,
                                   [WEFT_PARAM_WORK_DIM] = 1,
                                   [WEFT_PARAM_ARGUMENTS] = DATA_ADDRESS};
    struct weft_window data = weft_window_of(DATA_ADDRESS, ITEMS * sizeof(uint32_t), DATA_ADDRESS);
    struct weft_job job = {.kind = WEFT_JOB_LAUNCH,
                           .launch = {.program_address = PROGRAM_ADDRESS,
                                      .program_bytes = sizeof code,
                                      .entry = WEFT_ADDRESS_PROGRAM + entry,
                                      .unit_mask = (1U << weft_driver_shape(test->driver)->units) - 1,
                                      .max_cycles = MOST_CYCLES,
                                      .parameters = parameters,
                                      .parameter_words = WEFT_COUNT(parameters),
                                      .windows = &data,
                                      .window_count = 1}};
    bool well = stage_run_jobs(test, &job, 1);
    *outcome = job.outcome;
    return well;
}

static bool test_kernel(struct selftest *test) {
    static uint32_t data[ITEMS];
    struct weft_outcome outcome;
    stage_pattern(data, DATA_ADDRESS, sizeof data, 0);
    if (!stage_write(test, PROGRAM_ADDRESS, code, sizeof code) ||
        !stage_write(test, DATA_ADDRESS, data, sizeof data) ||
        !launch(test, 0, ITEMS / GROUP_ITEMS, &outcome))
        return false;
    for (uint32_t id = 0; id < ITEMS; id++)
        data[id] = data[id] * data[id] + id;
    double cycles = (double)(outcome.end - outcome.start);
    stage_figure(test, "cycles", cycles);
    return stage_verify(test, DATA_ADDRESS, data, sizeof data) &&
           stage_pass(test, "%d work-items are right, in %.0f cycles", ITEMS, cycles);
}

const struct stage kernel_stage = {"kernel", "a kernel that ends with the host's results",
                                   "check that the bitstream met timing, and the card's power and cooling",
                                   test_kernel};

static bool measure_latency(struct selftest *test) {
    if (!stage_write(test, PROGRAM_ADDRESS, code, sizeof code))
        return false;
    double cycles = 0, started = weft_host_seconds();
    for (int i = 0; i < LAUNCHES; i++) {
        struct weft_outcome outcome;
        if (!launch(test, sizeof code - sizeof *code, 1, &outcome))
            return false;
        cycles += (double)(outcome.end - outcome.accepted) / LAUNCHES;
    }
    double microseconds = (weft_host_seconds() - started) * 1e6 / LAUNCHES;
    stage_figure(test, "cycles", cycles);
    stage_figure(test, "wall_microseconds", microseconds);
    return stage_pass(test, "%.0f cycles in the device; %.1f us there and back", cycles, microseconds);
}

const struct stage latency_stage = {"launch latency", "empty kernels that end",
                                    "run `weft reset`, and try again", measure_latency};
