/* Makes what a link gives: the parts of a device image, and the sources for a card. */
#ifndef WEFT_LINKER_WRITE_H
#define WEFT_LINKER_WRITE_H

#include "base/files.h"
#include "linker/design/design.h"

#define LINK_REGION_OPENING "// The slot region of one image, written by `weft link`.\n"

typedef WEFT_VECTOR(struct weft_device_image_file) link_image_files;

/* The RTL of all the kernels as one text, for the simulator or for a card. */
struct link_circuit {
    struct weft_writer *rtl;
    const char *modules[WEFT_LIMIT_SLOTS]; /* what each kernel's top module is called there */
    link_image_files data;
    uint32_t fingerprint; /* of `rtl` and `data` */
};

static inline struct weft_device_image_file link_rtl_file(const struct link_circuit *circuit) {
    return (struct weft_device_image_file){LINK_KERNELS_FILE, false, circuit->rtl->data, circuit->rtl->bytes};
}

/* data_files.c, merge.c: these take each kernel's `rtl`, and rewrite it on the way. */
link_image_files link_gather_data(struct linker *linker, struct link_design *design);
struct link_circuit link_merge(struct linker *linker, struct link_design *design);

/* layout.c: fills in all of the image but its id and its model. */
void link_lay_out(struct linker *linker, const struct link_design *design, const struct link_circuit *circuit,
                  struct weft_device_image *image);

/* It runs at numerator / denominator times the device's frequency. */
struct link_clock {
    uint32_t numerator, denominator;
};
typedef WEFT_VECTOR(struct link_clock) link_clocks;

struct link_region {
    struct weft_writer *text;
    size_t blocks;      /* that can sleep, each with a clock pin of its own */
    link_clocks clocks; /* of the pins kernel_clk0_i and so on */
    size_t banks;       /* in the pins banks_o and banks_i */
};

/* region.c: writes the module weft_region. An image that has no id gets one, from the circuit's fingerprint
   and the wiring. */
struct link_region link_write_region(struct linker *linker, const struct link_design *design,
                                     const struct link_circuit *circuit, struct weft_device_image *image);
/* The same for a card, which makes the kernels' further clocks inside it. */
struct weft_writer *link_write_card_region(struct linker *linker, const struct link_design *design,
                                           const struct link_circuit *circuit,
                                           struct weft_device_image *image);

/* model.c: compiles the circuit and weft_region into the image's model. */
void link_build_model(struct linker *linker, const struct link_circuit *circuit, struct link_region region,
                      struct weft_device_image *image);

/* card.c: prepares the sources for a card's build, and writes them. */
typedef WEFT_VECTOR(struct weft_file) link_outputs;
link_outputs link_prepare_card(struct linker *linker, struct link_design *design,
                               struct weft_device_image *image);
void link_write_card(struct linker *linker, link_outputs files);

#endif
