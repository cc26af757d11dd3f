/* What the shared library in an image offers: one Verilated weft_region. WEFT_ID_REGION versions this too. */
#ifndef WEFT_SIM_REGION_MODEL_H
#define WEFT_SIM_REGION_MODEL_H

#include "region_monitor.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* One side of the edge between the device and its slot region. */
struct weft_edge_pins {
    void *in;
    const void *out;
    size_t in_bytes, out_bytes;
    uint64_t *cycle; /* the device's counter, which goes to the region */
};

struct weft_region_turn {
    /* For how many cycles the device would only count, if the region had nothing new for it. The region runs
       up to so many by itself first, and leaves the number that it ran. */
    uint64_t alone;
    bool has_changed; /* set if the device's inputs have */
};

/* The buses of the region's own banks of memory: arrays of `count`, laid out as in model.h. */
struct weft_bank_pins {
    const void *requests;
    void *responses;
    unsigned count;
};

/* The model stops for one after a cycle that the simulator has asked for, or in which a monitor had news. */
struct weft_region_look {
    uint64_t cycle;   /* that has just run */
    uint32_t running; /* a bit for each slot that has a call, or that streams link to such a one */
    /* The answer: the next cycle to look at, and the slots to halt until then. */
    uint64_t next_cycle;
    uint32_t halts;
};

/* A model's variables, and what its code does with them. */
struct weft_region_state {
    const uint8_t *bytes;
    size_t count;
    const void *logic;       /* as in formats/region_logic.h; NULL if the linker could not follow the code */
    const uint32_t *offsets; /* of the variables that the logic names */
};

/* What a model asks of the simulator. */
struct weft_region_host {
    /* Finds a file that the RTL reads, as with $readmemh. Returns NULL to leave it to the file system. */
    const void *(*find_file)(void *context, const char *name, size_t *bytes);
    /* Tells of a failed assertion, or its like, that no call will fail for. */
    void (*report_fault)(void *context, const char *text);
    /* Returns zeroed notes for the monitor in that scope, or NULL if memory ran out. */
    struct weft_monitor *(*add_monitor)(void *context, const char *scope, enum weft_monitor_kind kind);
    void (*look)(void *context, struct weft_region_look *look);
    void *context;
    bool wants_every_edge; /* no block may sleep */
    uint64_t seed;         /* of $random and of the registers' first values; with 0 those are zeros */
    const char *plusargs, *coverage_folder; /* either may be NULL */
};

/* Those that run the RTL return NULL, or why the model cannot go on. */
struct weft_region_model {
    const char *(*start)(struct weft_edge_pins *pins, const struct weft_region_host *host);
    /* One whole clock cycle, from its rising edge. Those that follow are counted on from `cycle`. */
    const char *(*edge)(uint64_t cycle);
    /* Trades pins with the device, which has yet to take this edge, and runs a cycle. */
    const char *(*take_turn)(const struct weft_edge_pins *device, struct weft_region_turn *turn);
    /* That many cycles with an idle device. Once the kernels have come to rest, they cost nothing. */
    const char *(*rest)(uint64_t cycles);
    /* The text of the $fatal, $error, $finish or assertion that last halted a slot; "" if there is none. */
    const char *(*fault_message)(unsigned slot);
    /* The lines of formats/stall_line.h that a slot has printed since this was last called. */
    const char *(*take_stalls)(unsigned slot);
    /* Leaves `pins` alone if the region has no banks. */
    void (*find_banks)(struct weft_bank_pins *pins);
    void (*find_state)(struct weft_region_state *state);
    /* Lets the kernels finish what they have begun, and runs their `final` blocks. Call it once. */
    void (*finish)(bool is_idle);
    void (*stop)(void);
    /* Only in a model from `weft link --traced`: a weft_wave_sampler. */
    char *(*sample)(void *unused);
};

#define WEFT_REGION_MODEL_SYMBOL "weft_region_model"

#endif
