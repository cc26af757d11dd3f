/* Allocates the stacks in global memory, and counts their users. */
#include "runtime/device/stacks.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>

struct weft_stacks *weft_stacks_acquire(struct weft_stacks **current, struct weft_heap *heap,
                                        const struct weft_device_shape *shape, uint32_t item_bytes,
                                        struct weft_message *error) {
    if (!*current || (*current)->item_bytes < item_bytes) {
        struct weft_stacks *stacks = malloc(sizeof *stacks);
        if (!stacks) {
            weft_fail(error, "out of host memory");
            return NULL;
        }
        weft_stacks_release(*current, heap);
        *current = NULL;
        stacks->item_bytes = roundup(item_bytes, sizeof(uint32_t));
        stacks->unit_bytes = stacks->item_bytes * shape->lanes * shape->warps;
        stacks->bytes = (uint64_t)stacks->unit_bytes * shape->units;
        stacks->address = weft_heap_allocate(heap, stacks->bytes);
        stacks->users = 1;
        if (!stacks->address) {
            weft_fail(error,
                      "its private memory, %u bytes for each work-item, needs %" PRIu64
                      " bytes of global memory, which are not free",
                      item_bytes, stacks->bytes);
            free(stacks);
            return NULL;
        }
        *current = stacks;
    }
    (*current)->users++;
    return *current;
}

void weft_stacks_release(struct weft_stacks *stacks, struct weft_heap *heap) {
    if (!stacks || --stacks->users)
        return;
    weft_heap_free(heap, stacks->address, stacks->bytes);
    free(stacks);
}
