/* The buffers that have been lent to the kernels in slots. A loan is part of a context's state of an image,
   so it outlasts any one kernel or program. */
#ifndef WEFT_LOANS_H
#define WEFT_LOANS_H

#include "runtime/core/memory/buffer.h"
#include "runtime/core/memory/windows.h"

/* Buffers, each of them held, and where a kernel sees them. */
struct weft_lent {
    cl_uint count;
    cl_mem *buffers;
    struct weft_bound_buffer *bound;
    struct weft_window *windows;
    uint32_t window_count;
    char (*names)[sizeof "buffers[4294967295]"];
};

struct weft_loan {
    const struct weft_hardware *hardware;
    uint32_t image, slot;
    uint64_t owner;

    /* The slot may reach these until another loan's packet has ended, even if it is no longer open. */
    struct weft_lent lent;
    bool is_open, is_changing;
    uint32_t resets; /* of the device, when it opened */
    LIST_ENTRY(weft_loan) link;
};

/* The first returns NULL if there is none, and the second if memory ran out. */
struct weft_loan *weft_loan_find(const struct weft_hardware *hardware, const struct weft_device_image *image,
                                 uint32_t slot);
struct weft_loan *weft_loan_obtain(const struct weft_hardware *hardware,
                                   const struct weft_device_image *image, uint32_t slot);
/* Notes that the slot has ended its loan, or will. */
void weft_loan_close(const struct weft_hardware *hardware, const struct weft_device_image *image,
                     uint32_t slot);

/* Makes room for the buffers, and holds them. Returns false if memory ran out. */
bool weft_lent_create(struct weft_lent *lent, cl_uint count, const cl_mem *buffers);
void weft_lent_free(struct weft_lent *lent);

bool weft_loans_exist(const struct weft_hardware *hardware, const struct weft_device_image *image);
/* For an image that the device has forgotten. */
void weft_loans_forget(const struct weft_hardware *hardware, const struct weft_device_image *image);

#endif
