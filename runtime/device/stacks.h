/* Private memory for every work-item that the device can hold. A unit runs one launch at a time, so launches
   share it; it is replaced when one needs more, and freed with its last user. */
#ifndef WEFT_STACKS_H
#define WEFT_STACKS_H

#include "runtime/device/driver.h"
#include "runtime/device/heap.h"

struct weft_stacks {
    uint32_t address, item_bytes, unit_bytes;
    uint64_t bytes;
    size_t users;
};

/* Returns `*current`, enlarged if need be, with one more user; `*current` counts as a user too. */
struct weft_stacks *weft_stacks_acquire(struct weft_stacks **current, struct weft_heap *heap,
                                        const struct weft_device_shape *shape, uint32_t item_bytes,
                                        struct weft_message *error);
/* Takes NULL too. */
void weft_stacks_release(struct weft_stacks *stacks, struct weft_heap *heap);

#endif
