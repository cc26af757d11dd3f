/* What XRT's handles stand for. They are objects as the core's are, and a device's handle is the core's own.
 */
#ifndef WEFT_XRT_OBJECTS_H
#define WEFT_XRT_OBJECTS_H

#include "runtime/compute_units.h"
#include "runtime/core/graph/queue_state.h"

#define WEFT_XRT_XCLBIN ((enum weft_kind)(WEFT_DESTROYED + 0x100))
#define WEFT_XRT_BO ((enum weft_kind)(WEFT_DESTROYED + 0x101))
#define WEFT_XRT_KERNEL ((enum weft_kind)(WEFT_DESTROYED + 0x102))
#define WEFT_XRT_RUN ((enum weft_kind)(WEFT_DESTROYED + 0x103))

struct weft_xrt_xclbin {
    struct weft_object object;
    struct weft_device_image *image;
};

/* An xclbin that a device knows. */
struct weft_xrt_binding {
    struct weft_xrt_xclbin *xclbin;
    cl_program program; /* held while it is loaded */
    struct weft_xrt_binding *next;
};

struct weft_xrt_device {
    cl_command_queue queue; /* keeps no order, as XRT keeps none between runs and transfers */
    struct weft_xrt_binding *bindings;
    /* The buffers that are no parts, newest first: those whose address the host knows, and the others. */
    LIST_HEAD(, weft_xrt_bo) addressed, unaddressed;

    /* For loans.c. */
    uint32_t borrowers; /* a bit for each slot that has been lent buffers */
    uint64_t mentions, call_mentions[WEFT_LIMIT_SLOTS];
};

struct weft_xrt_bo {
    struct weft_object object;
    struct weft_xrt_device *device;
    struct weft_xrt_bo *whole; /* held, if this is a part */
    cl_mem buffer;
    char *host;  /* NULL if it is only on the device, or has not been needed yet */
    void *owned; /* the allocation that `host` lies in */
    uint32_t flags;
    cl_event transfer; /* the latest that was not waited for at once; it follows all earlier ones */

    /* Of a whole: the latest run that was given some of it, and those bytes. */
    cl_event run;
    struct weft_span run_span;

    /* Also of a whole. */
    LIST_ENTRY(weft_xrt_bo) link;
    uint64_t address;                    /* 0 until it is needed */
    uint64_t mentions[WEFT_LIMIT_SLOTS]; /* when an address in it was last written to each slot's registers */
};

struct weft_xrt_argument {
    struct weft_xrt_bo *bo; /* held */
    bool is_new;            /* it has been set since the kernel last got it */
};

struct weft_xrt_kernel {
    struct weft_object object;
    struct weft_xrt_device *device;
    struct weft_xrt_xclbin *xclbin;
    cl_kernel model; /* that its runs copy */
    struct weft_compute_units units;

    /* Left by a run that is gone, for the next: most hosts make a run for each call. */
    cl_kernel spare_call;
    struct weft_xrt_argument *spare_arguments;
};

struct weft_xrt_run {
    struct weft_object object;
    struct weft_xrt_kernel *kernel;
    cl_kernel call; /* has the arguments' values */
    struct weft_xrt_argument *arguments;
    cl_event event; /* of its latest start */
    bool restarts, is_aborted;
    struct weft_xrt_listener *listeners;
};

#endif
