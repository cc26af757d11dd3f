/* Hands out global memory in pages, lowest first, and knows whose bytes each page may hold. */
#ifndef WEFT_HEAP_H
#define WEFT_HEAP_H

#include "runtime/driver/job.h"
#include "transport/host_memory.h"

struct weft_heap {
    uint64_t *used;   /* a bit for each page */
    uint32_t *owners; /* of each page; 0 while it is all zeros */
    uint32_t pages, lowest_free;
};

/* The pages count as all zeros. The second is for memory that has had earlier users. */
bool weft_heap_create(struct weft_heap *heap, uint32_t pages);
void weft_heap_distrust(struct weft_heap *heap);
void weft_heap_destroy(struct weft_heap *heap);

/* The address is 0 if no gap is large enough. The second is for a user whose bytes are foreign to all. */
struct weft_block weft_heap_allocate_for(struct weft_heap *heap, uint64_t bytes, uint32_t owner);
uint32_t weft_heap_allocate(struct weft_heap *heap, uint64_t bytes);
void weft_heap_free(struct weft_heap *heap, uint32_t address, uint64_t bytes);

/* Notes a fill that has succeeded. */
void weft_heap_note_fill(struct weft_heap *heap, const struct weft_fill *fill);

#endif
