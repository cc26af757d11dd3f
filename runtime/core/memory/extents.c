/* Keeps a sorted array of extents, which split and merge as bytes move between locations. */
#include "runtime/core/memory/extents.h"

#include "base/array.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

bool weft_extents_init(struct weft_extents *extents, size_t bytes, uint32_t locations) {
    *extents = (struct weft_extents){.items = malloc(sizeof *extents->items), .count = 1, .capacity = 1};
    if (extents->items)
        extents->items[0] = (struct weft_extent){{0, bytes}, locations};
    return extents->items;
}

void weft_extents_free(struct weft_extents *extents) {
    free(extents->items);
}

/* The extent that contains `offset`, or the count if it is the block's end. */
static size_t locate(const struct weft_extents *extents, size_t offset) {
    size_t low = 0, high = extents->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (extents->items[middle].span.end <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool weft_extents_missing(const struct weft_extents *extents, struct weft_span within, uint32_t locations,
                          struct weft_extent *missing) {
    for (size_t i = locate(extents, within.start);
         i < extents->count && weft_spans_overlap(extents->items[i].span, within); i++) {
        const struct weft_extent *item = &extents->items[i];
        if (!(item->locations & locations)) {
            missing->span.start = MAX(item->span.start, within.start);
            missing->span.end = MIN(item->span.end, within.end);
            missing->locations = item->locations;
            return true;
        }
    }
    return false;
}

uint32_t weft_extents_common(const struct weft_extents *extents, struct weft_span span) {
    uint32_t locations = UINT32_MAX;
    WEFT_EACH_MISSING (extent, extents, span, 0)
        locations &= extent.locations;
    return locations;
}

/* Makes an extent start at `offset`, and returns its position. */
static size_t split(struct weft_extents *extents, size_t offset) {
    size_t i = locate(extents, offset);
    struct weft_extent *item = &extents->items[i];
    if (i == extents->count || item->span.start == offset)
        return i;
    memmove(item + 1, item, (extents->count++ - i) * sizeof *item);
    item[0].span.end = item[1].span.start = offset;
    return i + 1;
}

static void merge(struct weft_extents *extents, size_t first, size_t end) {
    struct weft_extent *items = extents->items;
    size_t last = first;
    for (size_t i = first + 1; i < end; i++) {
        if (items[i].locations == items[last].locations)
            items[last].span.end = items[i].span.end;
        else
            items[++last] = items[i];
    }
    memmove(items + last + 1, items + end, (extents->count - end) * sizeof *items);
    extents->count -= end - last - 1;
}

bool weft_extents_update(struct weft_extents *extents, struct weft_span span, uint32_t keep, uint32_t add) {
    size_t bytes = extents->items[extents->count - 1].span.end;
    assert(span.start <= span.end && span.end <= bytes);
    if (!WEFT_RESERVE(*extents, (size_t)(span.start > 0) + (span.end < bytes)))
        return false;
    size_t first = split(extents, span.start);
    size_t end = split(extents, span.end);
    for (size_t i = first; i < end; i++)
        extents->items[i].locations = (extents->items[i].locations & keep) | add;
    merge(extents, first ? first - 1 : 0, MIN(end + 1, extents->count));
    return true;
}

void weft_extents_forget(struct weft_extents *extents, uint32_t locations, uint32_t others) {
    for (size_t i = 0; i < extents->count; i++)
        if (extents->items[i].locations & others)
            extents->items[i].locations &= ~locations;
    merge(extents, 0, extents->count);
}

size_t weft_span_bytes(struct weft_span span) {
    return span.end - span.start;
}

bool weft_span_covers(struct weft_span whole, struct weft_span part) {
    return whole.start <= part.start && part.end <= whole.end;
}

bool weft_spans_overlap(struct weft_span a, struct weft_span b) {
    return MAX(a.start, b.start) < MIN(a.end, b.end);
}
