/* What the shared library in an image offers: one Verilated weft_region. WEFT_ID_REGION versions this too. */
#ifndef WEFT_SIM_REGION_MODEL_H
#define WEFT_SIM_REGION_MODEL_H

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

/* What a model asks of the simulator. */
struct weft_region_host {
    /* Finds a file that the RTL reads, as with $readmemh. Returns NULL to leave it to the file system. */
    const void *(*find_file)(void *context, const char *name, size_t *bytes);
    /* Tells of a failed assertion, or its like, that no call will fail for. */
    void (*report_fault)(void *context, const char *text);
    void *context;
    bool wants_every_edge; /* no block may sleep */
};

/* Those that run the RTL return NULL, or why the model cannot go on. */
struct weft_region_model {
    const char *(*start)(struct weft_edge_pins *pins, const struct weft_region_host *host);
    /* One whole clock cycle, from its rising edge. */
    const char *(*edge)(void);
    /* Trades pins with the device, which has yet to take this edge, and runs a cycle. */
    const char *(*take_turn)(const struct weft_edge_pins *device, struct weft_region_turn *turn);
    /* That many cycles with an idle device. Once the kernels have come to rest, they cost nothing. */
    const char *(*rest)(uint64_t cycles);
    /* The text of the $fatal, $error, $finish or assertion that last halted a slot; "" if there is none. */
    const char *(*fault_message)(unsigned slot);
    /* The lines of formats/stall_line.h that a slot has printed since this was last called. */
    const char *(*take_stalls)(unsigned slot);
    /* Lets the kernels finish what they have begun, and runs their `final` blocks. Call it once. */
    void (*finish)(bool is_idle);
    void (*stop)(void);
    /* Only in a model from `weft link --traced`: a weft_wave_sampler. */
    char *(*sample)(void *unused);
};

#define WEFT_REGION_MODEL_SYMBOL "weft_region_model"

#endif
