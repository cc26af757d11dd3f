/* The trace's rows, and places on them, as queues and events keep them. Both start zeroed. */
#ifndef WEFT_TRACK_H
#define WEFT_TRACK_H

#include <stdint.h>

enum {
    WEFT_TRACK_ROWS = 32
};

/* Slices on one row must not overlap, so a track has as many rows as it needs. */
struct weft_track {
    uint32_t number, rows;
    uint64_t free_from[WEFT_TRACK_ROWS];
};

/* The start of a slice. */
struct weft_mark {
    uint32_t process, thread; /* 0 until it is drawn */
    uint64_t nanoseconds;
};

#endif
