/* Compares an array with the host's copy, block by block, and merges a device's bytes into both. */
#include "runtime/core/memory/mirror.h"

#include <string.h>
#include <sys/param.h>

enum {
    BLOCK_BYTES = 1024,
    MOST_RUNS = 16, /* that one comparison cuts an extent into, as each needs an upload of its own */
};

static uint64_t turn = 1;

void weft_mirror_suspect(void) {
    turn++;
}

/* The first changed blocks of `within`, with those that follow at less than `gap`. Empty if there are none.
 */
static struct weft_span next_change(const struct weft_storage *storage, struct weft_span within, size_t gap) {
    struct weft_span run = {within.end, within.end};
    for (size_t at = within.start; at < within.end && at <= run.end + gap; at += BLOCK_BYTES) {
        size_t end = MIN(at + BLOCK_BYTES, within.end);
        if (memcmp(storage->array + at, storage->host + at, end - at) != 0)
            run = (struct weft_span){MIN(run.start, at), end};
    }
    return run;
}

static bool absorb_extent(struct weft_storage *storage, struct weft_span rest) {
    size_t gap = weft_span_bytes(rest) / MOST_RUNS;
    for (struct weft_span run; weft_span_bytes(run = next_change(storage, rest, gap)); rest.start = run.end) {
        if (!weft_extents_update(&storage->extents, run, 0, WEFT_HOST_LOCATION))
            return false;
        memcpy(storage->host + run.start, storage->array + run.start, weft_span_bytes(run));
    }
    return true;
}

/* However many commands one wait runs, it compares an array once. */
bool weft_mirror_absorb(struct weft_storage *storage, struct weft_span span, bool migrates) {
    if (!migrates && storage->compared_turn == turn && weft_span_covers(storage->compared, span))
        return true;
    WEFT_EACH_MISSING (extent, &storage->extents, span, migrates ? 0 : WEFT_PINNED)
        if ((migrates || (extent.locations & WEFT_HOST_LOCATION)) && !absorb_extent(storage, extent.span))
            return false;
    storage->compared_turn = turn;
    storage->compared = span;
    return true;
}

/* Bytes that have not changed are not even stored to: another thread may be writing them, or the array may be
   read-only. */
void weft_mirror_merge(struct weft_storage *storage, struct weft_span span, const char *from_device) {
    char *known = storage->host + span.start, *array = storage->array + span.start;
    for (size_t at = 0, bytes = weft_span_bytes(span); at < bytes; at += BLOCK_BYTES) {
        size_t end = MIN(at + BLOCK_BYTES, bytes);
        if (memcmp(known + at, from_device + at, end - at) == 0)
            continue;
        for (size_t i = at; i < end; i++)
            if (known[i] != from_device[i])
                array[i] = known[i] = from_device[i];
    }
}
