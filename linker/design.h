/* What the linker knows of an image's kernels, and the steps that find it out, in their order. */
#ifndef WEFT_LINKER_DESIGN_H
#define WEFT_LINKER_DESIGN_H

#include "linker/image/image.h"
#include "linker/signals.h"
#include "linker/words.h"
#include "linker/workspace.h"

/* In the job's folder. */
#define LINK_COPIES "copies"
#define LINK_SOURCE_LIST "weft-sources.sv"
/* The kernels' RTL and the generated module, there and in a card's folder. */
#define LINK_KERNELS_FILE "weft_kernels.sv"
#define LINK_REGION_FILE "weft_region.sv"

#define LINK_DATA_EXTENSIONS ".mem .dat .hex .mif .txt"
#define LINK_SOURCE_EXTENSIONS ".v .sv .vh .svh .h .inc " LINK_DATA_EXTENSIONS
#define LINK_VHDL_EXTENSIONS ".vhd .vhdl"
#define LINK_VENDOR_EXTENSIONS ".xci .xcix .dcp .edf .edif .ngc .bd .vp .svp"

enum {
    LINK_MOST_FILES = 10000,  /* among the sources and headers, and in an archive */
    LINK_FIRST_OFFSET = 0x10, /* of an argument; below it are the control and interrupt registers */
    LINK_POINTER_BYTES = 8,
    LINK_WORD_BYTES = 4,
};

/* The values of kernel.xml's addressQualifier. */
enum link_space {
    LINK_SCALAR,
    LINK_GLOBAL,
    LINK_CONSTANT,
    LINK_LOCAL,
    LINK_STREAM,
};

struct link_argument {
    const char *name, *type;
    const char *port;  /* may be NULL */
    const char *value; /* for a hidden argument, what the runtime puts in it */
    enum link_space space;
    uint32_t offset, bytes, host_bytes;
    uint32_t alignment, type_qualifier;
};
typedef LINK_LIST(struct link_argument) link_arguments;

/* A port as kernel.xml declares it. */
struct link_declared_port {
    const char *name;
    enum link_port_kind kind; /* a master's is LINK_READ */
    bool either_way;          /* a stream whose direction is not given */
    uint32_t data_bits;       /* 0 if not given */
};

struct link_pin {
    const char *name;
    bool is_output, in_port;
    uint32_t bits;
};

/* A port as the RTL has it. An AXI master is two: its read channels, and its write channels. */
struct link_port {
    const char *name;
    enum link_port_kind kind;
    const struct link_pin *pins[LINK_MOST_SIGNALS]; /* as link_signals lists them; NULL where absent */
};

struct link_kernel {
    const char *name, *module, *attributes;
    const char *origin; /* where it was described */
    enum weft_control_protocol protocol;
    bool takes_range, is_pipeline;
    uint32_t local_bytes, local_limit, group_size[3];
    link_arguments arguments, hidden;
    LINK_LIST(struct link_declared_port) declared_ports;

    LINK_LIST(struct link_pin) pins;
    LINK_LIST(struct link_port) ports;
    struct link_port *control; /* not among `ports`; NULL if there is none */
};

struct link_slot {
    const char *name;
    size_t kernel;
    uint32_t group; /* a bit for each slot that streams link it to, itself included */
};

/* A source or a header, as Verilator gets it. */
struct link_copy {
    const char *original, *path;
    const char *place; /* the same for any spelling of `original` */
    const char *shown; /* `original`, in characters that Verilator can carry */
    const char *text;  /* of the original, decoded */
};

struct link_design {
    LINK_LIST(struct link_kernel) kernels;
    bool is_stored; /* it comes from an image, which has its sources only as `rtl` */
    link_words sources, includes, data_files, settings;
    link_words unusable; /* sources in archives that the linker cannot read */

    LINK_LIST(struct link_copy) copies;
    size_t source_copies;    /* these come first, and the rest are headers */
    struct weft_writer *rtl; /* all the sources, preprocessed */
    uint32_t fingerprint;    /* of that text and the data files */
    bool strict_verilog;     /* .v files use SystemVerilog's keywords as names */
    LINK_LIST(struct link_slot) slots;
    LINK_LIST(struct weft_image_stream) streams;
    LINK_LIST(struct weft_image_file) files;
};

static inline const struct link_kernel *link_kernel_in(const struct link_design *design, size_t slot) {
    return &design->kernels.items[design->slots.items[slot].kernel];
}

static inline uint32_t link_words_for_bytes(uint32_t bytes) {
    return bytes / LINK_WORD_BYTES + (bytes % LINK_WORD_BYTES != 0);
}

/* inputs.c, archive.c, description.c, declaration.c: sort the files, and read what describes kernels. */
void link_read_inputs(struct link_job *job, struct link_design *design);
void link_check_names(struct link_job *job, const struct link_design *design);
/* Has the folder of `file` searched for headers and data files. */
void link_add_include(struct link_job *job, struct link_design *design, const char *file);
void link_add_source(struct link_job *job, struct link_design *design, const char *path);
void link_read_archive(struct link_job *job, struct link_design *design, const char *path);
void link_read_description(struct link_job *job, struct link_design *design, const char *path,
                           const char *shown);
void link_declare_kernel(struct link_job *job, struct link_design *design,
                         const struct weft_link_kernel *given);
/* Fails the job if an image has no room for another. */
struct link_kernel *link_add_kernel(struct link_job *job, struct link_design *design, const char *origin);
enum weft_control_protocol link_protocol_named(struct link_job *job, const char *name, const char *origin);

/* copies.c, sources.c, data.c: make one text of the sources, and gather the files that they read. */
void link_copy_sources(struct link_job *job, struct link_design *design);
/* Puts the originals' names in place of the copies'. */
struct weft_writer *link_name_originals(struct link_job *job, const struct link_design *design,
                                        const char *text);
struct weft_writer *link_preprocess(struct link_job *job, const struct link_design *design,
                                    bool for_synthesis);
void link_gather_data(struct link_job *job, struct link_design *design);

/* pins.c, ports.c: elaborate each kernel, and hold its ports to its description. */
void link_find_pins(struct link_job *job, struct link_design *design);
void link_find_ports(struct link_job *job, struct link_kernel *kernel);
const struct link_pin *link_port_pin(const struct link_port *port, const char *signal);
uint32_t link_port_data_bits(const struct link_port *port);

/* network.c: give kernels their slots, and join their streams. */
void link_connect(struct link_job *job, struct link_design *design);

/* layout.c: say how the runtime calls each kernel. */
void link_lay_out(struct link_job *job, const struct link_design *design, struct weft_image *image);

/* region.c: write the module weft_region. An image that has no id gets one, from `fingerprint` and the
   wiring. */
struct weft_writer *link_write_region(struct link_job *job, const struct link_design *design,
                                      struct weft_image *image);

/* model.c: compile the image's sources into its model. */
void link_build_model(struct link_job *job, struct weft_image *image, const struct weft_writer *region);

/* stored.c: recover the design from an image, up to its connections. */
void link_recover_design(struct link_job *job, struct link_design *design, const struct weft_image *image);

/* card.c */
void link_write_card_sources(struct link_job *job, const struct link_design *design,
                             const struct weft_writer *region);

#endif
