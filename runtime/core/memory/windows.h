/* The addresses at which kernels see their buffers. An address alone does not tell which argument it came
   from, so each argument gets a window with unmapped space on both sides, and the hardware maps the window to
   global memory. Arguments that overlap share one. */
#ifndef WEFT_CORE_WINDOWS_H
#define WEFT_CORE_WINDOWS_H

#include "base/message.h"
#include "runtime/core/memory/extents.h"
#include "runtime/driver/job.h"

struct weft_storage;

/* A kernel's argument, if it is a buffer that is not null; else all zero. */
struct weft_bound_buffer {
    const char *name;
    const struct weft_storage *storage;
    struct weft_span span;
    uint32_t global_address;

    uint32_t address; /* as the kernel sees it */
    uint32_t window;  /* which of the launch's windows holds it */
};

struct weft_window_rules {
    uint32_t flags;        /* the single bits of the MAPPING word */
    bool short_reach;      /* for hand-written masters, which have no reason to read far outside */
    uint32_t address_bits; /* that the kernel has */
};

/* Whether the user wants stray writes dropped with a message, in the place of a failure. */
bool weft_overruns_allowed(void);

/* Fills in each buffer's address and window. `windows` has room for `count`. Returns false if they do not fit
   in the kernel's addresses. A buffer keeps its address from launch to launch while there is room, so that a
   pointer which one launch stores works in the next. */
bool weft_windows_assign(struct weft_bound_buffer *buffers, size_t count, struct weft_window_rules rules,
                         struct weft_window *windows, uint32_t *window_count);

/* Gives a whole storage an address that it keeps for life, or returns 0 if none is left. */
uint32_t weft_windows_pin(const struct weft_storage *storage, size_t bytes, uint32_t global_address);

/* Frees the addresses of a storage. */
void weft_windows_forget(const struct weft_storage *storage);

/* The window of a launch's printf buffer, which is never in the way of another. */
struct weft_window weft_printf_window(uint32_t global_address, uint32_t bytes);

/* Such as ", address 0xd11190, which is byte 400 of c, a buffer of 400 bytes", by the nearest buffer. */
struct weft_message weft_windows_describe(const struct weft_bound_buffer *buffers, size_t count,
                                          uint64_t address);

#endif
