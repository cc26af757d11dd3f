/* Hands out global memory in pages, lowest first. */
#ifndef WEFT_HEAP_H
#define WEFT_HEAP_H

#include "runtime/device/host_memory.h"

struct weft_heap {
    uint64_t *used; /* a bit for each page */
    uint32_t pages, lowest_free;
};

bool weft_heap_create(struct weft_heap *heap, uint32_t pages);
void weft_heap_destroy(struct weft_heap *heap);

/* Returns 0 if no gap is large enough. */
uint32_t weft_heap_allocate(struct weft_heap *heap, uint64_t bytes);
void weft_heap_free(struct weft_heap *heap, uint32_t address, uint64_t bytes);

#endif
