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
};

/* What a slot's kernel adds to its weft_kernel_info, where a stream is a buffer with the pipe qualifier. */
struct weft_slot_kernel {
    const char *module;
    enum weft_control_protocol protocol;
    bool takes_range;
    bool is_pipeline;      /* Weft's HLS wrote it */
    uint32_t local_limit;  /* 0 for the device's */
    uint32_t address_bits; /* of its narrowest master or atomic port */
    uint32_t window_count; /* its buffer arguments and any printf buffer, and at least 1 */
    uint32_t register_count;
    const struct weft_register *registers; /* written in this order; the last starts the kernel */
    uint32_t port_count;
    /* As a slot's report numbers them. A space and the name of a channel may follow a stream's. */
    const char **port_names;
};

struct weft_device_image_slot {
    const char *name;
    uint32_t kernel;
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
    const void *model; /* a shared library: see sim/model/region_model.h */
    size_t model_bytes;
    uint32_t model_version; /* the WEFT_ID_REGION that it was built for; 0 fits none */

    /* Has the kernels of the same program that did not fit this one's slots. The driver swaps the two. */
    struct weft_device_image *next;

    uint64_t owner;   /* is not stored. Each owner's kernels have a state of their own; 0 is nobody yet. */
    const void *file; /* of an image that was parsed: all its bytes */
    size_t file_bytes;
    char *migrated_text; /* holds the names that a migration recovered */
};

/* Whether Weft's HLS wrote this module of the preprocessed RTL. */
bool weft_is_pipeline_module(const char *rtl, const char *module);

#endif
