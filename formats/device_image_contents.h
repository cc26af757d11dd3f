/* What a device image holds, as it lies in memory. */
#ifndef WEFT_DEVICE_IMAGE_CONTENTS_H
#define WEFT_DEVICE_IMAGE_CONTENTS_H

#include "formats/binary.h"
#include "protocol/protocol.h"

enum {
    /* Buffers and words of arguments in one call, and the word that starts it. */
    WEFT_DEVICE_IMAGE_MOST_PAIRS = 253,
    WEFT_DEVICE_IMAGE_MOST_PORTS = 256,
    WEFT_DEVICE_IMAGE_MOST_IN_CHAIN = 16,
    WEFT_DEVICE_IMAGE_ADDRESS_BITS = 64,
    /* In a kernel's control port. Below it are the control and interrupt registers. */
    WEFT_FIRST_ARGUMENT_OFFSET = 0x10,
    WEFT_DEVICE_IMAGE_MOST_BANKS = 256,
    WEFT_MOST_CLOCK_RATIO = 16, /* of a kernel's clocks, either way */
    WEFT_FIRST_BASE_ADDRESS = 0x800000,
    WEFT_LEAST_CONTROL_SPACING = 0x10000,
};

#define WEFT_NO_PORT UINT32_MAX
#define WEFT_NO_BANK UINT32_MAX

/* The registers of Vitis's control block, and their bits. The last three exist only where declared. */
enum {
    WEFT_KERNEL_RESTART_COUNTER = 0x10,
    WEFT_KERNEL_INPUT_MAILBOX = 0x14,
    WEFT_KERNEL_OUTPUT_MAILBOX = 0x18,

    WEFT_KERNEL_START = 0x01,
    WEFT_KERNEL_AUTO_RESTART = 0x80,
    WEFT_KERNEL_MAILBOX_RELEASED = 0x01,
};

enum {
    WEFT_MAILBOX_IN = 1,
    WEFT_MAILBOX_OUT = 2,
};

/* Where the value of a control register comes from. */
enum weft_value_source {
    WEFT_VALUE_CONSTANT,     /* the operand itself */
    WEFT_VALUE_PARAMETER,    /* that word of the parameter block */
    WEFT_VALUE_LOCAL_OFFSET, /* the same, less the start of the local window */
    WEFT_VALUE_GLOBAL_SIZE,  /* in that dimension */
    WEFT_VALUE_LOCAL_BYTES,  /* of a work-group, arguments included */
    WEFT_VALUE_BUFFER_BYTES, /* of the buffer or local array in that argument; 0 if it has none */
    WEFT_VALUE_CHECKING,     /* 1 under WEFT_CHECK; a pipeline gets 2 more under WEFT_PROFILE */
};

struct weft_register {
    uint32_t offset, source, operand;
};

/* How a call starts a kernel and learns of its end. */
enum weft_control_protocol {
    WEFT_CONTROL_UNSTATED, /* never in an image */
    WEFT_CONTROL_HANDSHAKE,
    WEFT_CONTROL_CHAIN,
    WEFT_CONTROL_NONE,
    WEFT_CONTROL_USER, /* it has no calls: the host drives its registers */
};

/* Where an argument is in the RTL. A stream has no bytes. */
struct weft_slot_argument {
    uint32_t offset, bytes; /* in the control port */
    uint32_t port;          /* of a buffer or a stream, as in `port_names`; else WEFT_NO_PORT */
};

/* What a slot's kernel adds to its weft_kernel_info, where a stream is a buffer with the pipe qualifier. */
struct weft_slot_kernel {
    const char *module;
    enum weft_control_protocol protocol;
    bool takes_range;
    bool is_pipeline;      /* Weft's HLS wrote it */
    uint32_t local_limit;  /* 0 for the device's */
    uint32_t address_bits; /* of its narrowest master or atomic port */
    uint32_t window_count; /* at least 1: for its buffer arguments, any printf buffer, and any lent to it */
    uint32_t register_count;
    const struct weft_register *registers; /* written in this order; the last starts the kernel */
    uint32_t port_count;
    /* As a slot's report numbers them. A space and the name of a channel may follow a stream's. */
    const char **port_names;

    struct weft_slot_argument *arguments;
    uint32_t control_bytes; /* that its control port's addresses reach; 0 if it has none */
    uint32_t mailboxes;     /* WEFT_MAILBOX_* bits */
    bool counts_restarts, has_interrupt;
};

struct weft_device_image_slot {
    const char *name;
    uint32_t kernel;
    uint32_t base_address;    /* of its registers, as if all slots' shared one address space */
    uint32_t *port_banks;     /* one for each of its kernel's ports; NULL if all are on bank 0 */
    uint32_t *argument_banks; /* likewise; a master's arguments may lie in several */
};

/* As `sp=` names it, such as DDR[1] or HBM[0:3]. Bank 0 is that of the ports which name none. */
struct weft_device_image_bank {
    const char *name;
};
#define WEFT_DEFAULT_BANK "DDR[0]"

/* A clock pin that runs at numerator / denominator times the device's frequency. */
struct weft_device_image_clock {
    const char *pin;
    uint32_t slot, numerator, denominator;
};

struct weft_device_image_end {
    uint32_t slot, port;
};

struct weft_device_image_stream {
    struct weft_device_image_end sender, receiver;
    uint32_t depth;
};

struct weft_device_image_file {
    const char *name;
    bool is_data; /* the RTL reads it as it runs; else it is a source, and these are in compile order */
    const void *data;
    size_t bytes;
};

struct weft_device_image {
    uint32_t id; /* what REG_IMAGE reads; never 0 */
    struct weft_binary *binary;
    struct weft_slot_kernel *kernels; /* one for each of `binary` */
    uint32_t slot_count, stream_count, file_count;
    struct weft_device_image_slot slots[WEFT_LIMIT_SLOTS];
    struct weft_device_image_stream *streams;
    struct weft_device_image_file *files;
    uint32_t bank_count, clock_count;
    struct weft_device_image_bank *banks;
    struct weft_device_image_clock *clocks;
    bool has_one_channel; /* all its banks share the device's way to memory */
    const void *model;    /* a shared library: see sim/model/region_model.h */
    size_t model_bytes;
    uint32_t model_version; /* the WEFT_ID_REGION that it was built for; 0 fits none */

    /* Has the kernels of the same program that did not fit this one's slots. The driver swaps the two. */
    struct weft_device_image *next;

    uint64_t owner;   /* is not stored. Each owner's kernels have a state of their own; 0 is nobody yet. */
    const void *file; /* of an image that was parsed: all its bytes */
    size_t file_bytes;
    char *migrated_text; /* holds the names that a migration recovered */
};

static inline bool weft_is_started(enum weft_control_protocol protocol) {
    return protocol == WEFT_CONTROL_HANDSHAKE || protocol == WEFT_CONTROL_CHAIN;
}

/* Of the register with start and done, if the kernel has one. */
static inline uint32_t weft_control_offset(const struct weft_slot_kernel *kernel) {
    return weft_is_started(kernel->protocol) && kernel->register_count
               ? kernel->registers[kernel->register_count - 1].offset
               : 0;
}

/* The bank of a slot's argument; WEFT_NO_BANK if that is no buffer. */
uint32_t weft_device_image_bank(const struct weft_device_image *image, uint32_t slot, uint32_t argument);

/* Whether Weft's HLS wrote this module of the preprocessed RTL. */
bool weft_is_pipeline_module(const char *rtl, const char *module);

#endif
