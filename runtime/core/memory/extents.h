/* Records, for each range of a block of bytes, the locations that have its present contents. */
#ifndef WEFT_EXTENTS_H
#define WEFT_EXTENTS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct weft_span {
    size_t start, end;
};

struct weft_extent {
    struct weft_span span;
    uint32_t locations; /* a bit for each */
};

/* In order and without gaps; neighbours differ in their locations. */
struct weft_extents {
    struct weft_extent *items;
    size_t count, capacity;
};

bool weft_extents_init(struct weft_extents *extents, size_t bytes, uint32_t locations);
void weft_extents_free(struct weft_extents *extents);

/* Finds the first part of `within` that none of `locations` has. */
bool weft_extents_missing(const struct weft_extents *extents, struct weft_span within, uint32_t locations,
                          struct weft_extent *missing);

/* Runs through such parts, which the loop's body may update. With no `locations`, those are all. */
#define WEFT_EACH_MISSING(extent, extents, within, locations)                                                \
    for (struct weft_extent extent = {.span.end = (within).start}; weft_extents_missing(                     \
             extents, (struct weft_span){(extent).span.end, (within).end}, locations, &(extent));)

/* The locations that have all of `span`. */
uint32_t weft_extents_common(const struct weft_extents *extents, struct weft_span span);

/* Over `span`, keeps only the locations in `keep`, and adds those in `add`. Changes nothing if memory is
 * short.
 */
bool weft_extents_update(struct weft_extents *extents, struct weft_span span, uint32_t keep, uint32_t add);

/* Takes `locations` away from every extent that one of `others` has. */
void weft_extents_forget(struct weft_extents *extents, uint32_t locations, uint32_t others);

size_t weft_span_bytes(struct weft_span span);
bool weft_spans_overlap(struct weft_span a, struct weft_span b);
bool weft_span_covers(struct weft_span whole, struct weft_span part);

#endif
