/* A bitmap of pages, so that freeing needs no memory and cannot fail. */
#include "runtime/driver/heap.h"

#include "protocol/protocol.h"

#include <stdlib.h>
#include <sys/param.h>

#define UNKNOWN_OWNER UINT32_MAX

/* Blocks whose size is a multiple of 32 KB get a spare page. Otherwise the same element of each would fall on
   nearly the same cache line, and a kernel that walks them together would evict what it had just fetched. */
static uint64_t pages_for(uint64_t bytes) {
    uint64_t pages = bytes ? (bytes - 1) / WEFT_PAGE_BYTES + 1 : 1;
    return pages + (pages % 8 == 0);
}

static void mark(struct weft_heap *heap, uint32_t first, uint32_t count, bool used) {
    for (uint32_t page = first; page < first + count; page++) {
        uint64_t bit = UINT64_C(1) << page % 64;
        heap->used[page / 64] = used ? heap->used[page / 64] | bit : heap->used[page / 64] & ~bit;
    }
}

/* The first page in [page, end) that is in the given state, or `end`. */
static uint32_t find(const struct weft_heap *heap, uint32_t page, uint32_t end, bool used) {
    for (; page < end; page = (page / 64 + 1) * 64) {
        uint64_t matches = (used ? heap->used[page / 64] : ~heap->used[page / 64]) >> page % 64;
        if (matches) {
            page += __builtin_ctzll(matches);
            break;
        }
    }
    return page < end ? page : end;
}

bool weft_heap_create(struct weft_heap *heap, uint32_t pages) {
    *heap = (struct weft_heap){calloc(pages / 64 + 1, sizeof *heap->used),
                               calloc(pages + 1, sizeof *heap->owners), pages,
                               WEFT_ADDRESS_GLOBAL / WEFT_PAGE_BYTES};
    return heap->used && heap->owners;
}

void weft_heap_distrust(struct weft_heap *heap) {
    for (uint32_t page = 0; page < heap->pages; page++)
        heap->owners[page] = UNKNOWN_OWNER;
}

void weft_heap_destroy(struct weft_heap *heap) {
    free(heap->used);
    free(heap->owners);
}

/* A foreign page will hold the bytes of two owners, unless its new one clears it. */
static struct weft_block claim(struct weft_heap *heap, uint32_t first, uint64_t bytes, uint32_t owner) {
    struct weft_block block = {.address = first * WEFT_PAGE_BYTES};
    for (uint32_t page = first; page < first + howmany(bytes, WEFT_PAGE_BYTES); page++) {
        bool is_foreign = heap->owners[page] && heap->owners[page] != owner;
        heap->owners[page] = is_foreign ? UNKNOWN_OWNER : owner;
        if (is_foreign && !block.foreign.bytes)
            block.foreign.address = page * WEFT_PAGE_BYTES;
        if (is_foreign)
            block.foreign.bytes = (page + 1) * WEFT_PAGE_BYTES - block.foreign.address;
    }
    return block;
}

struct weft_block weft_heap_allocate_for(struct weft_heap *heap, uint64_t bytes, uint32_t owner) {
    uint64_t count = pages_for(bytes);
    heap->lowest_free = find(heap, heap->lowest_free, heap->pages, false);
    for (uint32_t first = heap->lowest_free; first + count <= heap->pages;) {
        uint32_t obstacle = find(heap, first, first + count, true);
        if (obstacle == first + count) {
            mark(heap, first, count, true);
            return claim(heap, first, bytes, owner ? owner : UNKNOWN_OWNER);
        }
        first = find(heap, obstacle, heap->pages, false);
    }
    return (struct weft_block){0};
}

uint32_t weft_heap_allocate(struct weft_heap *heap, uint64_t bytes) {
    return weft_heap_allocate_for(heap, bytes, UNKNOWN_OWNER).address;
}

void weft_heap_note_fill(struct weft_heap *heap, const struct weft_fill *fill) {
    uint32_t end = fill->new_owner ? (fill->address + fill->bytes) / WEFT_PAGE_BYTES : 0;
    for (uint32_t page = howmany(fill->address, WEFT_PAGE_BYTES); page < end; page++)
        heap->owners[page] = fill->new_owner;
}

void weft_heap_free(struct weft_heap *heap, uint32_t address, uint64_t bytes) {
    uint32_t first = address / WEFT_PAGE_BYTES;
    mark(heap, first, pages_for(bytes), false);
    if (first < heap->lowest_free)
        heap->lowest_free = first;
}
