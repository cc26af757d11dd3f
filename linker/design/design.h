/* What the linker knows of an image's kernels, and the steps that find it out, in their order. */
#ifndef WEFT_LINKER_DESIGN_H
#define WEFT_LINKER_DESIGN_H

#include "base/files.h"
#include "formats/device_image.h"
#include "linker/design/signals.h"
#include "linker/support/strings.h"
#include "linker/support/workspace.h"
#include "linker/verilog/outline.h"

/* In the job's folder. */
#define LINK_COPIES "copies"
#define LINK_SOURCE_LIST "weft-sources.sv"
/* The kernels' RTL and the generated module, there and in a card's folder. */
#define LINK_KERNELS_FILE "weft_kernels.sv"
#define LINK_REGION_FILE "weft_region.sv"
#define LINK_REGION_OPENING "// The slot region of one image, written by `weft link`.\n"

#define LINK_DATA_EXTENSIONS ".mem .dat .hex .mif .txt"
#define LINK_HEADER_EXTENSIONS ".vh .svh .h .inc"
#define LINK_SOURCE_EXTENSIONS ".v .sv " LINK_HEADER_EXTENSIONS " " LINK_DATA_EXTENSIONS
#define LINK_VHDL_EXTENSIONS ".vhd .vhdl"
#define LINK_VENDOR_EXTENSIONS ".xci .xcix .dcp .edf .edif .ngc .bd .vp .svp"

enum {
    LINK_MOST_FILES = 10000, /* among the sources and headers, and in an archive */
    LINK_POINTER_BYTES = 8,
    LINK_STRONGEST_CLAIM = WEFT_LIMIT_SLOTS + 2,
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
    bool never_written;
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

/* Where a file is, the same for any spelling of its path. */
struct link_place {
    const char *path;    /* an archive is like a folder in it */
    const char *archive; /* the folder that it was unpacked into, or NULL */
};

struct link_archive {
    const char *folder, *place;
};

/* A source or a header, as Verilator gets it. */
struct link_copy {
    const char *original;
    const char *name;  /* of the copy, in LINK_COPIES */
    const char *shown; /* `original`, in characters that Verilator can carry */
    const char *text;  /* of the original, decoded */
    struct link_place place;
    struct link_outline outline;
};
typedef LINK_LIST(const struct link_copy *) link_copies;

enum link_input_kind {
    LINK_SOURCE,
    LINK_HEADER,  /* whose macros count even where nothing includes it */
    LINK_INCLUDE, /* a header that counts only where it is included */
    LINK_DATA_FILE,
};

/* A file that the command line or an archive lists. */
struct link_input {
    const char *path;
    enum link_input_kind kind;
    struct link_place place;
    const struct link_copy *copy; /* NULL for data */
};

/* A file in the order of a kernel's compilation. */
struct link_part {
    const struct link_copy *copy;
    bool macros_only;
    link_names guards; /* to undefine after it, so that a later `include is not skipped */
};
typedef LINK_LIST(struct link_part) link_parts;

struct link_parameter {
    const char *name, *value; /* in Verilog */
};

/* A file that $readmemh or $readmemb reads. */
struct link_memory {
    const char *name; /* NULL if that is known only as the kernel runs */
    bool is_certain;  /* it is read at the start, under no condition */
};
typedef LINK_LIST(struct link_memory) link_memories;

struct link_kernel {
    const char *name, *module, *attributes;
    const char *origin; /* where it was described */
    const char *vlnv;   /* vendor, library, name and version of its IP; may be empty */
    enum weft_control_protocol protocol;
    bool takes_range, is_pipeline;
    uint32_t local_bytes, local_limit, group_size[3];
    link_arguments arguments, hidden;
    LINK_LIST(struct link_declared_port) declared_ports;
    LINK_LIST(struct link_parameter) parameters; /* of its module, from its archive; and so are the next */
    link_words defines;

    struct link_place home; /* of its description at first, and then of its top module */
    struct link_table headers;
    struct link_selection *selection;
    link_parts parts;
    bool strict_verilog; /* its .v files use SystemVerilog's keywords as names */
    const char *rtl;     /* its parts, preprocessed */
    link_memories memories;

    LINK_LIST(struct link_pin) pins;
    LINK_LIST(struct link_port) ports;
    struct link_port *control; /* not among `ports`; NULL if there is none */
};

struct link_slot {
    const char *name;
    size_t kernel;
    uint32_t group; /* a bit for each slot that streams link it to, itself included */
};

typedef LINK_LIST(struct weft_device_image_file) link_files;

/* The RTL of all the kernels as one text, for the simulator or for a card. */
struct link_circuit {
    struct weft_writer *rtl;
    const char *modules[WEFT_LIMIT_SLOTS]; /* what each kernel's top module is called there */
    link_files data;
};

struct link_design {
    LINK_LIST(struct link_kernel) kernels;
    bool is_stored; /* it comes from an image, and has no files but its kernels' `rtl` */
    LINK_LIST(struct link_input) inputs;
    struct link_table listed; /* their places */
    LINK_LIST(struct link_archive) archives;
    link_words folders; /* of the inputs and the headers */
    link_words settings;
    link_words unusable; /* sources in archives that the linker cannot read */

    link_copies copies;
    struct link_table copies_by_place, copies_by_shown;
    uint32_t fingerprint; /* of the simulator's circuit */
    LINK_LIST(struct link_slot) slots;
    LINK_LIST(struct weft_device_image_stream) streams;
};

static inline const struct link_kernel *link_kernel_in(const struct link_design *design, size_t slot) {
    return &design->kernels.items[design->slots.items[slot].kernel];
}

static inline bool link_is_stream(const struct link_port *port) {
    return port->kind == LINK_SENDER || port->kind == LINK_RECEIVER;
}

static inline uint32_t link_words_for_bytes(uint32_t bytes) {
    return bytes / WEFT_WORD_BYTES + (bytes % WEFT_WORD_BYTES != 0);
}

/* inputs.c, archive.c, component.c, description.c, declaration.c: sort the files, and read what describes
   kernels. */
void link_read_inputs(struct link_job *job, struct link_design *design);
void link_check_names(struct link_job *job, const struct link_design *design);
/* Has the folder of `file` searched for headers and data files. */
void link_add_folder(struct link_job *job, struct link_design *design, const char *file);
enum link_input_kind link_kind_by_extension(const char *path);
void link_add_input(struct link_job *job, struct link_design *design, const char *path,
                    enum link_input_kind kind);
void link_read_archive(struct link_job *job, struct link_design *design, const char *path);
void link_read_description(struct link_job *job, struct link_design *design, const char *path,
                           const char *shown);
void link_declare_kernel(struct link_job *job, struct link_design *design,
                         const struct weft_link_kernel *given);
/* Fails the job if an image has no room for another. */
struct link_kernel *link_add_kernel(struct link_job *job, struct link_design *design, const char *origin);
enum weft_control_protocol link_protocol_named(struct link_job *job, const char *name, const char *origin);

/* places.c: tell whose a file is, and find one by its name. */
struct link_place link_place_of(struct link_job *job, const struct link_design *design, const char *path);
size_t link_common_folders(struct link_place a, struct link_place b);
bool link_are_neighbours(struct link_place a, struct link_place b);
/* 0 if the file is nearer to another kernel, 1 if it is as near to all, and more the fewer share it. */
unsigned link_claim(const struct link_design *design, const struct link_kernel *kernel,
                    struct link_place place);
struct link_found {
    const char *path;  /* NULL if there is none */
    const char *rival; /* another that is as likely to be meant, or NULL */
    bool is_anothers;  /* it is nearer to another kernel */
    bool is_offered;   /* it does not merely lie beside another source */
};
/* `user` is the file that has the name, and may be NULL. */
struct link_found link_find_file(struct link_job *job, const struct link_design *design,
                                 const struct link_kernel *kernel, const struct link_copy *user,
                                 const char *name, bool is_data);

/* copies.c: read sources and headers, and write them out for one kernel at a time. */
struct link_copy *link_enlist(struct link_job *job, struct link_design *design, const char *path);
/* The file, and then all that it includes, directly or not. */
link_copies link_with_headers(struct link_job *job, struct link_design *design, struct link_kernel *kernel,
                              const struct link_copy *copy);
void link_write_copies(struct link_job *job, struct link_design *design, struct link_kernel *kernel);
/* Puts the originals' names in place of the copies'. */
struct weft_writer *link_name_originals(struct link_job *job, const struct link_design *design,
                                        const char *text);

/* selection.c: give each kernel its `parts`. */
void link_select_sources(struct link_job *job, struct link_design *design);
/* Adds the files whose use only a compiler could see. Returns false if there are none. */
bool link_widen_selection(struct link_kernel *kernel);

/* sources.c, parameters.c, clashes.c: make one text of a kernel's parts. */
bool link_is_defined_by_option(const struct link_job *job, struct link_name macro);
/* Returns NULL, with Verilator's messages, if that fails. */
const char *link_preprocess(struct link_job *job, struct link_design *design, struct link_kernel *kernel,
                            bool for_synthesis, const char **errors);
const char *link_set_parameters(struct link_job *job, const struct link_kernel *kernel, const char *text);
/* Returns the text with one copy of each module; or NULL, and why, if two files disagree. */
const char *link_drop_copies(struct link_job *job, const struct link_design *design,
                             const struct link_kernel *kernel, const char *text, const char **clash);

/* merge.c, data.c: make a circuit of a text for each kernel. Those texts are rewritten on the way. */
link_files link_gather_data(struct link_job *job, const struct link_design *design, const char **texts);
struct link_circuit link_merge(struct link_job *job, const struct link_design *design, const char **texts);

/* pins.c, ports.c: preprocess and elaborate each kernel, and hold its ports to its description. */
void link_find_pins(struct link_job *job, struct link_design *design);
void link_find_ports(struct link_job *job, struct link_kernel *kernel);
const struct link_pin *link_port_pin(const struct link_port *port, const char *signal);
uint32_t link_port_data_bits(const struct link_port *port);

/* network.c: give kernels their slots, and join their streams. */
void link_connect(struct link_job *job, struct link_design *design);

/* layout.c: say how the runtime calls each kernel. */
void link_lay_out(struct link_job *job, const struct link_design *design, struct weft_device_image *image);

/* region.c: write the module weft_region. An image that has no id gets one, from `fingerprint` and the
   wiring. */
struct weft_writer *link_write_region(struct link_job *job, const struct link_design *design,
                                      const struct link_circuit *circuit, struct weft_device_image *image);

/* model.c: compile the image's sources into its model. */
void link_build_model(struct link_job *job, struct weft_device_image *image,
                      const struct weft_writer *region);

/* stored.c: recover the design and the circuit from an image, whose RTL becomes the circuit's. */
struct link_circuit link_recover_design(struct link_job *job, struct link_design *design,
                                        struct weft_device_image *image);

/* card.c: prepare the sources for a card's build, and write them. */
typedef LINK_LIST(struct weft_file) link_outputs;
link_outputs link_prepare_card(struct link_job *job, struct link_design *design,
                               struct weft_device_image *image);
void link_write_card(struct link_job *job, link_outputs files);

#endif
